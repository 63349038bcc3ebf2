//! LifeHistory's layers in files, edits, checkpoints and pictures.

use lifeplane::run::{Run, RunOptions};
use lifeplane::{
    BigInt, BigRect, BigUint, Checkpoint, Control, Edit, Engine, Error, Format, Layer, Limit,
    Options, Pattern, Rect, Symmetry, Universe, Warning,
};

use crate::support::{built_in, cells, load, moved, stepped, ten_to, written};

/// A block in two marked states, a blinker, and a cell of each dead state.
const ALL_STATES: &str = "CE3.3A$EC2$B2.D5.F!";

fn with_history(text: &str) -> Universe {
    Universe::read_with(text.as_bytes(), Options::new().history(true)).unwrap()
}

fn file(body: &str) -> String {
    format!("x = 0, y = 0, rule = LifeHistory\n{body}")
}

fn body(universe: &Universe) -> String {
    written(universe, Format::Rle).lines().skip_while(|it| it.starts_with(['#', 'x'])).collect()
}

fn recording(cells: Pattern) -> Universe {
    Universe::new_with(cells, Default::default(), Options::new().history(true)).unwrap()
}

fn layers(universe: &Universe) -> [Universe; 4] {
    [Layer::Envelope, Layer::Marks, Layer::Start, Layer::Walls]
        .map(|it| universe.layer(it).unwrap())
}

#[test]
fn each_state_is_read_into_its_layers() {
    let expected = ["2o3b3o$2o2$o!", "2o$2o2$3bo!", "bo$o!", "3$9bo!"].map(load);
    assert_eq!(layers(&with_history(&file(ALL_STATES))), expected);
    let mcell = format!("#MCell 4.20\n#GOLLY LifeHistory\n#L {}", ALL_STATES.replace('!', ""));
    assert_eq!(layers(&with_history(&mcell)), expected);
}

#[test]
fn every_state_survives_rle_and_macrocell_under_any_rule_and_anywhere() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rule in ["LifeHistory", "B36/S23History", "B2/S34HHistory", "LifeHistory:T900,900"] {
        let run = |_| format!("{}{}", rng.u8(1..20), char::from(b".ABCDEF$$$"[rng.usize(..10)]));
        let runs: String = (0..90).map(run).collect();
        let first =
            with_history(&format!("#CXRLE Pos=-431,-450\nx = 0, y = 0, rule = {rule}\n{runs}!"));
        let shift = if rule.contains(':') { BigInt::from(3) } else { -BigInt::from(ten_to(30)) };
        for universe in [first.translated(shift, 5).unwrap(), first] {
            for format in [Format::Rle, Format::Macrocell] {
                let text = written(&universe, format);
                let back = with_history(&text);
                assert!(text.contains(rule) && back == universe, "{text}");
                assert_eq!((layers(&back), written(&back, format)), (layers(&universe), text));
            }
        }
    }
    assert_eq!(body(&with_history(&file(ALL_STATES))), ALL_STATES);
    assert_eq!(body(&with_history(&written(&with_history(&file("!")), Format::Macrocell))), "!");
}

#[test]
fn walls_are_obeyed_without_history_and_their_loss_is_told() {
    for text in [file("2A$2AF!"), file("2A$2AF!").replace("History", "Super")] {
        let block = load(&text);
        assert_eq!(block.warnings(), [Warning::WallsLost]);
        assert_eq!((body(&block), block.has_history()), ("2o$2o!".into(), false));
        assert_eq!(block.write(Vec::new(), Format::Rle).unwrap(), [Warning::StatesLost]);
        assert_eq!(block.after(2u8).unwrap(), Universe::default());
        assert_eq!(block.envelope(9).unwrap(), block);
    }
}

#[test]
fn what_cannot_be_kept_is_told() {
    let lost = |universe: &Universe, format| universe.write(Vec::new(), format).unwrap();
    let all = with_history(&file(ALL_STATES));
    assert_eq!((all.warnings(), lost(&all, Format::Rle)), (&[][..], vec![]));
    assert_eq!(lost(&all, Format::Life106), [Warning::StatesLost]);
    let flattened = with_history(&file("CDG!").replace("History", "Super"));
    assert_eq!(
        (body(&flattened), lost(&flattened, Format::Rle)),
        ("A.A!".into(), vec![Warning::StatesLost])
    );
}

#[test]
fn what_cannot_obey_walls_or_record_refuses() {
    let (walled, recorded) = (load(&file("2A$2A3.F!")), recording(built_in("block")));
    for (mut universe, task) in
        [(walled.clone(), "obey walls"), (recorded.clone(), "record history")]
    {
        for engine in [Engine::HashLife, Engine::Signals] {
            let refusal = universe.set_engine(engine).unwrap_err().to_string();
            assert!(
                refusal.starts_with(&format!("the {engine} engine cannot {task}")),
                "{refusal}"
            );
        }
        universe.set_rule("B0/S8".parse().unwrap()).unwrap();
        assert!(matches!(universe.advance(1), Err(Error::History(_))));
    }
    assert!(matches!(walled.identify(), Err(Error::History(_))));
    assert!(matches!(walled.objects(), Err(Error::History(_))));
    assert!(matches!(walled.rewound(1u8), Err(Error::History(_))));
    assert_eq!(recorded.objects().unwrap().len(), 1);
    assert!(recorded.rewound(1u8).unwrap().has_history());
}

#[test]
fn a_series_obeys_walls_that_are_met_late() {
    let mut glider = Universe::from(built_in("glider"));
    let ancestor = glider.clone();
    glider.set_layer(Layer::Walls, &load("20o!").translated(4_990, 5_000).unwrap()).unwrap();
    glider.advance(1).unwrap();
    let last = glider.after(29_999u32).unwrap().population();
    let series = glider.series(&1u8.into(), &30_000u32.into()).unwrap().with_ancestor(ancestor);
    assert!(last != 5u8.into() && series.last().unwrap().unwrap().population == last);
}

#[test]
fn edits_move_and_cut_every_layer() {
    let all = with_history(&file(ALL_STATES));
    let edits = [
        Edit::Translate((-77).into(), ten_to(40).into()),
        Edit::Transform(Symmetry::Rotate90),
        Edit::Crop(Rect::new(1, 0, 5, 9).into()),
    ];
    for edit in edits {
        let edited = |it: &Universe| it.edited(edit.clone(), &Control::new()).unwrap();
        assert_eq!(layers(&edited(&all)), layers(&all).each_ref().map(edited));
    }
    let other = with_history(&file("4.FB$2$D8.A!"));
    assert_eq!(body(&(&all | &other).unwrap()), "CE2.F3A$EC2$D2.D5.A!");
    assert_eq!(body(&(&all ^ &other).unwrap()), "CE2.F3A$EC2$D2.D5.A!");
    let masked = (&all & &load(&file("2C$CD!"))).unwrap();
    assert_eq!(masked.write(Vec::new(), Format::Rle).unwrap(), []);
    assert_eq!(body(&(&all - &load("7o!")).unwrap()), "2D5.A$EC2$B2.D5.F!");
}

#[test]
fn each_cell_keeps_to_one_state_however_it_is_set() {
    let mut all = with_history(&file(ALL_STATES));
    for (cell, alive) in
        [((9, 3), true), ((3, 3), true), ((1, 0), false), ((1, 0), true), ((5, 0), false)]
    {
        all.set(cell, alive).unwrap();
    }
    assert_eq!(body(&all), "2C4.2A$EC2$B2.C5.A!");
    all.set_layer(Layer::Walls, &load("o3$o!")).unwrap();
    all.set_layer(Layer::Start, &load("5b2o!")).unwrap();
    all.set_layer(Layer::Envelope, &load("9o!")).unwrap();
    assert_eq!(body(&all), "FC3BDEAB$2C2$F2.C5.A!");
    all.set_layer(Layer::Marks, &Universe::default()).unwrap();
    assert_eq!(body(&all), "FA3B.2AB$2A2$F2.A5.A!");
    all.set_history(false).unwrap();
    assert_eq!(layers(&all).map(|it| it.population()), [7u8, 0, 0, 2].map(BigUint::from));

    all.set_rule("B3/S23:T40,40".parse().unwrap()).unwrap();
    assert!(matches!(all.set_layer(Layer::Marks, &load("30bo!")), Err(Error::OutsideGrid(_))));
}

#[test]
fn a_resumed_run_ends_with_the_layers_of_an_unbroken_one() {
    let (folder, text) = (tempfile::tempdir().unwrap(), file(".CE$2A6.D$.A$4.B2$9.3F!"));
    let run = |start: &Universe, end: u32| {
        let checkpoint = Checkpoint::new(folder.path().join("saved.mc")).resume(true);
        let options = RunOptions::to(end).checkpoint(checkpoint);
        let mut run = Run::new(start.clone(), options, &Control::new())?;
        run.finish().map(|_| run.into_universe())
    };
    for (start, other) in [(load(&text), with_history(&text)), (with_history(&text), load(&text))] {
        let resumed = [7, 50, 900].map(|end| run(&start, end).unwrap());
        let unbroken = start.after(900u32).unwrap();
        assert_eq!((&resumed[2], layers(&resumed[2])), (&unbroken, layers(&unbroken)));
        assert!(run(&other, 999).unwrap_err().to_string().ends_with("history"));
        let fewer_walls = start.cropped(Rect::new(0, 0, 11, 11)).unwrap();
        assert!(run(&fewer_walls, 999).unwrap_err().to_string().ends_with("another pattern"));
        std::fs::remove_file(folder.path().join("saved.mc")).unwrap();
    }
}

#[test]
fn a_run_that_would_never_end_is_refused_with_its_history_whole() {
    let mut gliders = recording((0..200).flat_map(|at| moved("glider", 0, 48 * at)).collect());
    let unbroken = gliders.clone();
    assert!(matches!(gliders.advance(u64::MAX), Err(Error::Limit(Limit::HistoryLength))));
    assert_eq!(layers(&gliders), layers(&unbroken.after(gliders.generation()).unwrap()));
}

#[test]
fn a_record_that_no_memory_would_hold_is_not_blamed_on_the_memory() {
    let options = Options::new().history(true).memory(16 << 20);
    let mut glider = Universe::new_with(built_in("glider"), Default::default(), options).unwrap();
    assert!(matches!(glider.advance(u64::MAX), Err(Error::Limit(Limit::HistoryLength))));
}

#[test]
fn a_run_that_comes_round_just_before_a_look_is_not_refused() {
    // Each is periodic from about generation 80,000, and is looked at in generation 122,880.
    for (source, shift, memory) in [("gosper-gun", 20_014, 1 << 30), ("glider", 20_000, 4 << 20)] {
        let cells = &built_in(source) | &moved("eater", shift, 20_000);
        let options = Options::new().history(true).memory(memory);
        Universe::new_with(cells, Default::default(), options).unwrap().advance(1 << 30).unwrap();
    }
}

#[test]
fn an_endless_run_is_refused_even_in_short_steps() {
    let options = Options::new().memory(16 << 20).history(true);
    let glider = Universe::read_with(file(".A$2.A$3A9$F!").as_bytes(), options).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = RunOptions::to(ten_to(15)).series(folder.path().join("rows.csv")).every(1_000u32);
    let mut run = Run::new(glider, options, &Control::new()).unwrap();
    assert!(matches!(run.finish(), Err(Error::Limit(Limit::HistoryLength))));
    // The plan ended with the run.
    let mut glider = run.into_universe();
    let so_far = u64::try_from(glider.generation()).unwrap();
    assert!(!matches!(glider.advance(so_far), Err(Error::Limit(_))));
}

#[test]
fn an_end_beyond_any_float_is_not_blamed_on_the_memory() {
    let options = Options::new().history(true).memory(2 << 20);
    let glider = Universe::new_with(built_in("glider"), Default::default(), options).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = RunOptions::to(ten_to(400)).series(folder.path().join("rows.csv"));
    let mut run = Run::new(glider, options.every(ten_to(394)), &Control::new()).unwrap();
    assert!(matches!(run.finish(), Err(Error::Limit(Limit::HistoryLength))));
}

#[test]
fn history_that_outgrows_the_memory_is_whole_up_to_where_it_stops() {
    let options = Options::new().history(true).memory(1 << 20);
    let mut glider = Universe::new_with(built_in("glider"), Default::default(), options).unwrap();
    assert!(matches!(glider.advance(1_000_000), Err(Error::OutOfMemory { .. })));
    let generations = u64::try_from(glider.generation()).unwrap();
    let expected = Universe::from(built_in("glider")).envelope(generations).unwrap();
    assert_eq!(glider.layer(Layer::Envelope).unwrap(), expected);
}

#[test]
fn the_box_of_a_gun_holds_all_but_the_ships_that_have_left() {
    let envelope = |universe: Universe| universe.identify().unwrap().envelope().cloned();
    let (gun, far) = (Universe::from(built_in("gosper-gun")), BigInt::from(ten_to(30)));
    let turned = gun.after(1_001u32).unwrap().transformed(Symmetry::Rotate90).unwrap();
    assert_eq!(
        envelope(turned.translated(far.clone(), 0).unwrap()),
        Some(BigRect::new(far - 8, 0, 9u8, 36u8))
    );
    assert_eq!(
        envelope((&gun | &load("2o$2o!").translated(-50, -9).unwrap()).unwrap()),
        Some(BigRect::new(-50, -9, 86u8, 18u8))
    );
    assert_eq!(envelope(load("3o!")), Some(BigRect::new(0, -1, 3u8, 3u8)));
    assert_eq!(
        envelope(stepped(cells("10o!"), Default::default(), 2).into()).unwrap().height,
        9u8.into()
    );
    assert_eq!(envelope(built_in("glider").into()), None);
}

#[cfg(feature = "render")]
#[test]
fn a_picture_has_a_colour_for_each_state_and_shades_only_live_cells() {
    use lifeplane::render::{Camera, Style};

    let colours = |universe: &Universe, scale| {
        let picture =
            Camera::new(0.into(), 0.into(), 10, 4, scale).unwrap().picture(universe).unwrap();
        let mut svg = Vec::new();
        picture.write_svg(&mut svg).unwrap();
        (
            String::from_utf8(svg).unwrap().matches("<path fill").count(),
            [0, 1, 3].map(|row| picture.shade(0, row)),
        )
    };
    let all = with_history(&file(ALL_STATES));
    assert_eq!(colours(&all, 0), (6, [255, 255, 0]));
    assert_eq!(colours(&load(&file(ALL_STATES)), 0), (1, [255, 255, 0]));
    assert_eq!(colours(&with_history(&file("B3.D3.F3.A!")), 2).0, 4);
    assert_eq!(
        Style::default().bounds(&all, &Control::new()).unwrap(),
        Some(BigRect::new(0, 0, 10u8, 4u8))
    );
}

#[test]
fn layers_outlast_a_second_rule_line() {
    let both = with_history("[M2]\n#R LifeHistory\n1 2 6 0 0\n#R Life\n2 0 0 0 1");
    assert_eq!(body(&both), "BF!");
}

#[test]
fn a_wall_may_leave_the_grid_only_if_it_would_not_be_saved() {
    let text = "#CXRLE Pos=-10,0\nx = 6, y = 1, rule = LifeHistory:P20,20\nF2.3A!";
    assert_eq!(body(&load(text).translated(-1, 0).unwrap()), "3o!");
    assert!(matches!(with_history(text).translated(-1, 0), Err(Error::OutsideGrid(_))));
    assert_eq!(with_history(&text.replace("-10", "-11")).warnings(), [Warning::CellsOutsideGrid]);
}

#[test]
fn a_checkpoint_that_ignored_the_walls_is_not_resumed() {
    let (folder, mut flat) = (tempfile::tempdir().unwrap(), load("3o!"));
    let path = folder.path().join("flat.mc");
    flat.mark_origin().and_then(|_| flat.save(&path)).unwrap();
    let refusal = load(&file("3AF!")).mark_origin().unwrap().resume(&path).unwrap_err();
    assert!(refusal.to_string().ends_with("did not obey the pattern's walls"), "{refusal}");
}

#[test]
fn the_sparse_engine_is_refused_an_endless_run_too() {
    let mut gliders = recording((0..30).flat_map(|at| moved("glider", 0, 48 * at)).collect());
    gliders.set_engine(Engine::Sparse).unwrap();
    assert!(matches!(gliders.advance(u64::MAX), Err(Error::Limit(Limit::HistoryLength))));
}
