//! Pictures, decoded and compared with cells.

use std::io::Cursor;
use std::sync::atomic::AtomicBool;

use lifeplane::render::{Animation, Camera, Framing, Style, Theme};
use lifeplane::{BigRect, Control, Error, Limit, Options, Pattern, Rule, Stop, Universe};

use crate::support::{ENGINES, built_in, moved, on, soup, stepped, ten_to};

const SIDE: usize = 20;
const CELL: usize = 8;

fn close_up() -> Camera {
    Camera::showing(&BigRect::new(-4, -4, SIDE, SIDE), (SIDE * CELL) as u32).unwrap()
}

/// The cells whose middles are bright, in a picture from `close_up`.
fn bright_cells(pixels: &[u8], palette: &[u8]) -> Pattern {
    let green = |x: usize, y: usize| {
        palette
            [3 * usize::from(pixels[(y * CELL + CELL / 2) * SIDE * CELL + x * CELL + CELL / 2]) + 1]
    };
    let dots = (0..SIDE * SIDE).map(|i| (i % SIDE, i / SIDE));
    dots.filter(|&(x, y)| green(x, y) > 128).map(|(x, y)| (x as i64 - 4, y as i64 - 4)).collect()
}

#[test]
fn a_png_shows_the_cells_on_every_engine() {
    for engine in ENGINES {
        let (mut universe, mut file) = (on(engine, soup(11, 10)), Vec::new());
        universe.advance(3).unwrap();
        close_up().picture(&universe).unwrap().write_png(&mut file).unwrap();

        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let shown = bright_cells(&pixels, reader.info().palette.as_ref().unwrap());
        assert_eq!(shown, stepped(soup(11, 10), Rule::LIFE, 3), "{engine}");
    }
}

#[test]
fn a_gif_loops_through_the_generations() {
    let (glider, mut file) = (Universe::from(built_in("glider")), Vec::new());
    Animation::new(&glider, 5, 3u8.into()).write_gif(&close_up(), &mut file).unwrap();

    let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
    let palette = decoder.global_palette().unwrap().to_vec();
    for generation in [0, 3, 6, 9, 12] {
        let shown = bright_cells(&decoder.read_next_frame().unwrap().unwrap().buffer, &palette);
        assert_eq!(shown, stepped(built_in("glider"), Rule::LIFE, generation));
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
}

#[test]
fn at_every_scale_a_dot_is_shaded_exactly_if_it_holds_a_cell() {
    let pattern = soup(12, 50) | moved("glider", -3000, 700) | moved("block", 1 << 40, -9);
    let expected = stepped(pattern.clone(), Rule::LIFE, 1);
    for engine in ENGINES {
        let mut universe = on(engine, pattern.clone());
        universe.advance(1).unwrap();
        for scale in [1, 2, 4, 5, 7, 12, 36] {
            let corner = -(32i64 << scale) + 1;
            let camera = Camera::new(corner.into(), corner.into(), 64, 64, scale).unwrap();
            let (picture, window) =
                (camera.picture(&universe).unwrap(), camera.window().to_rect().unwrap());
            let seen = expected.iter().filter(|&cell| window.contains(cell));
            let occupied =
                seen.map(|cell| ((cell.x - window.x()) >> scale, (cell.y - window.y()) >> scale));
            let dots = (0..64 * 64).map(|i| (i % 64, i / 64));
            let shaded =
                dots.filter(|&(x, y)| picture.shade(x, y) > 0).map(|(x, y)| (x.into(), y.into()));
            assert_eq!(
                shaded.collect::<Pattern>(),
                occupied.collect(),
                "{engine} at scale {scale}"
            );
        }
    }
}

#[test]
fn a_guns_stream_is_a_diagonal_however_long() {
    let mut gun = Universe::from(built_in("gosper-gun"));
    gun.advance_big(&ten_to(400)).unwrap();
    let camera = Camera::fitting(gun.bounds(), 200).unwrap();
    let (picture, middle) = (camera.picture(&gun).unwrap(), camera.size().0 / 2);
    assert!(picture.shade(middle, middle) > 0 && picture.shade(middle, middle / 2) == 0);
}

#[test]
fn an_empty_board_is_blank_and_a_name_stays_text() {
    let (mut empty, mut svg) = (Universe::default(), Vec::new());
    empty.metadata_mut().name = Some("</title><script>&".into());
    let picture = Camera::fitting(empty.bounds(), 40).unwrap().picture(&empty).unwrap();
    assert!((0..1600).all(|i| picture.shade(i % 40, i / 40) == 0));
    picture.write_svg(&mut svg).unwrap();
    assert!(String::from_utf8(svg).unwrap().contains("&lt;/title&gt;&lt;script&gt;&amp;"));
    assert!(matches!(Camera::fitting(None, 1 << 30), Err(Error::Limit(Limit::PictureSize))));
}

#[test]
fn a_picture_of_many_bands_is_shaded_as_a_small_one() {
    for (engine, scale) in ENGINES.into_iter().flat_map(|e| [0, 1, 5].map(|scale| (e, scale))) {
        let mut universe = on(engine, soup(13, 100 << scale.min(2)) | moved("block", 9, 3000));
        universe.advance(1).unwrap();
        let [narrow, wide] = [256, 16_384].map(|columns| {
            let camera = Camera::new((-64).into(), (-64).into(), columns, 200, scale).unwrap();
            let picture = camera.picture(&universe).unwrap();
            Vec::from_iter((0..256 * 200).map(|i| picture.shade(i % 256, i / 256)))
        });
        assert!(narrow == wide && narrow.contains(&255), "{engine} at scale {scale}");
    }
}

#[test]
fn drawing_obeys_the_control_and_the_budget() {
    let options = Options::new().memory(1 << 20);
    let glider = Universe::new_with(built_in("glider"), Rule::LIFE, options).unwrap();
    let (folder, cancel) = (tempfile::tempdir().unwrap(), AtomicBool::new(true));
    let (path, control) = (folder.path().join("picture"), Control::new().cancel_flag(&cancel));
    let animation = Animation::new(&glider, 5, 1u8.into());
    for outcome in [
        close_up().save_png(&glider, &path, &control),
        close_up().save_svg(&glider, &path, &control),
        animation.clone().controlled(&control).save_gif(&close_up(), &path),
        animation.clone().controlled(&control).bounds().map(drop),
    ] {
        assert!(matches!(outcome, Err(Error::Stopped(Stop::Cancelled))), "{outcome:?}");
    }
    let huge = Camera::new(0.into(), 0.into(), 8192, 8192, 0).unwrap();
    for outcome in [huge.picture(&glider).map(drop), animation.save_gif(&huge, &path)] {
        assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{outcome:?}");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

fn styled(change: impl FnOnce(&mut Style)) -> Style {
    let mut style = Style::default();
    change(&mut style);
    style
}

fn core_of(universe: &Universe) -> Option<BigRect> {
    styled(|style| style.frame = Framing::Core).bounds(universe, &Control::new()).unwrap()
}

#[test]
fn the_core_leaves_out_ships_on_every_side() {
    let mut cells = built_in("pulsar");
    let core = Universe::new(cells.clone(), Rule::LIFE).bounds();
    for (name, x, y) in
        [("glider", -300, 9), ("lwss", 500, -7), ("hwss", 3, 90), ("glider", 0, -77)]
    {
        cells.extend(built_in(name).translated(x, y).unwrap().iter());
    }
    assert_eq!(core_of(&Universe::new(cells, Rule::LIFE)), core);
    for only in [built_in("glider"), Pattern::new()] {
        let universe = Universe::new(only, Rule::LIFE);
        assert_eq!(core_of(&universe), universe.bounds());
    }
}

#[test]
fn the_core_of_a_gun_is_the_gun_and_the_start_of_its_stream() {
    let gun = Universe::new(built_in("gosper-gun"), Rule::LIFE).after(ten_to(18)).unwrap();
    let core = core_of(&gun).unwrap().to_rect().unwrap();
    assert!((36..70).contains(&core.width()) && (30..45).contains(&core.height()), "{core:?}");
}

#[test]
fn an_edge_lies_just_outside_the_grid_and_a_caption_below_it() {
    let universe = Universe::new(Pattern::new(), "B3/S23:T10,6".parse().unwrap());
    let style = styled(|it| (it.edge, it.caption, it.theme) = (true, true, Theme::Light));
    assert_eq!(
        style.bounds(&universe, &Control::new()).unwrap(),
        Some(BigRect::new(-5, -3, 10u8, 6u8))
    );
    let camera = Camera::showing(&BigRect::new(-10, -10, 20u8, 20u8), 20).unwrap().styled(style);
    assert_eq!(camera.size(), (480, 74));
    let mut file = Vec::new();
    camera.picture(&universe).unwrap().write_png(&mut file).unwrap();
    let mut pixels = vec![0; 480 * 74];
    png::Decoder::new(Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let marked: Vec<usize> = (0..480).filter(|x| pixels[10 * 480 + x] != 0).collect();
    assert_eq!(marked, [234, 245]);
    assert!(pixels[20 * 480..].iter().all(|&pixel| pixel != 0));
}

#[test]
fn a_frame_has_the_caption_of_a_still_picture() {
    let mut universe = Universe::new(built_in("glider"), Rule::LIFE).after(7u8).unwrap();
    universe.metadata_mut().name = Some("late".into());
    let camera = close_up().styled(styled(|style| style.caption = true));
    let (mut still, mut moving) = (Vec::new(), Vec::new());
    camera.picture(&universe).unwrap().write_png(&mut still).unwrap();
    Animation::new(&universe, 1, 1u8.into()).write_gif(&camera, &mut moving).unwrap();
    let mut pixels = vec![0; (camera.size().0 * camera.size().1) as usize];
    png::Decoder::new(Cursor::new(still)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let mut frames = gif::Decoder::new(&moving[..]).unwrap();
    assert!(frames.read_next_frame().unwrap().unwrap().buffer == pixels);
}
