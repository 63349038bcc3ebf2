//! Boards that are images.

use lifeplane::{Control, Error, Matrix, Options, Pattern, Universe, Warning};
use png::{BitDepth, ColorType};

use crate::support::{built_in, cells};

const GLIDER: [bool; 12] =
    [false, true, false, false, false, false, true, false, true, true, true, false];

/// The pixels of a glider in four columns and three rows.
fn pixels(dead: &[u8], live: &[u8]) -> Vec<u8> {
    GLIDER.map(|is_live| if is_live { live } else { dead }).concat()
}

fn png(kind: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 3);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if kind == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 0, 0, 0, 255][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn gliders() -> Vec<Vec<u8>> {
    vec![
        png(ColorType::Grayscale, BitDepth::One, &[0x40, 0x20, 0xE0]),
        png(ColorType::Grayscale, BitDepth::Eight, &pixels(&[0], &[1])),
        png(ColorType::Grayscale, BitDepth::Sixteen, &pixels(&[0, 0], &[0, 1])),
        png(ColorType::Rgb, BitDepth::Eight, &pixels(&[255, 0, 255], &[0, 200, 0])),
        png(ColorType::Indexed, BitDepth::Eight, &pixels(&[1], &[0])),
        png(ColorType::Rgba, BitDepth::Eight, &pixels(&[255, 255, 255, 0], &[0, 0, 0, 255])),
        b"P4\n# 1 is black\n4 3\n\x40\x20\xE0".into(),
        [b"P5 4 3 1\n", &pixels(&[0], &[1])[..]].concat(),
        [b"P6\n4 3\n255\n", &pixels(b"\r\n\0", b"`[>")[..]].concat(),
        b"P1\n4 3\n010000101110".into(),
    ]
}

fn read(file: &[u8], inverts: bool) -> Result<Universe, Error> {
    Universe::read_with(file, Options::new().invert(inverts))
}

#[test]
fn the_lighter_colour_is_live_unless_the_image_is_inverted() {
    for file in gliders() {
        let [plain, inverted] =
            [false, true].map(|it| read(&file, it).unwrap().to_pattern().unwrap());
        assert_eq!((plain, inverted), (built_in("glider"), cells("ob2o$2obo$3bo!")), "{file:?}");
    }
    assert_eq!(cells("P2\n2 1 255\n255 255"), cells("2o!"));
    assert_eq!(cells("P2\n2 1 255\n9 9"), Pattern::new());
}

#[test]
fn over_two_thirds_alive_gives_a_warning() {
    let warnings =
        |file: &str, inverts| read(file.as_bytes(), inverts).unwrap().warnings().to_vec();
    assert_eq!(warnings("P1\n3 1\n110", false), []);
    assert_eq!(warnings("P1\n4 1\n1110", false), [Warning::MostlyAlive]);
    assert_eq!(warnings("P1\n4 1\n1110", true), []);
}

#[test]
fn what_is_no_whole_image_of_two_colours_is_refused() {
    let refusal = |file: &[u8], inverts| read(file, inverts).unwrap_err().to_string();
    assert!(refusal(b"P2\n2 2 9\n0 9 0 5", false).contains("third colour at pixel (1, 1)"));
    assert!(refusal(b"010\n001", true).contains("only an image"));
    for file in gliders() {
        let end = file.len() - if file[0] == b'P' { 1 } else { 20 };
        assert!(refusal(&file[..end], false).contains("cut short"), "{file:?}");
    }
    let vast = Universe::read_with(&b"P4 99999 99999 \0"[..], Options::new().memory(1 << 20));
    assert!(matches!(vast, Err(Error::OutOfMemory { .. })), "{vast:?}");
}

#[test]
fn a_stepped_image_is_read_back_as_the_first_was() {
    for (inverts, expected) in [(false, "$obo$b2o!"), (true, "ob2o$2obo$2bo!")] {
        let (mut control, mut answer) = (Control::new(), Vec::new());
        let image = Matrix::read(&gliders()[0][..], Options::new().invert(inverts), &control);
        let next = image.unwrap().after(&1u8.into(), &mut control).unwrap();
        next.write(&mut answer, &control).unwrap();
        assert_eq!(read(&answer, inverts).unwrap().to_pattern().unwrap(), cells(expected));
    }
}
