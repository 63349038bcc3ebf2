//! Files that a release wrote, which every later one must open whole. Never regenerate them.

use lifeplane::{Layer, Options, Rule, Universe};

use crate::support::{built_in, stepped};

#[test]
fn files_from_the_first_release_open() {
    let expected = stepped(built_in("acorn"), Rule::LIFE, 100);
    let corner = expected.bounds().unwrap();
    for extension in ["rle", "mc", "mc.gz", "checkpoint.mc", "lif", "cells", "json"] {
        let path = format!("{}/tests/saved/acorn-100.{extension}", env!("CARGO_MANIFEST_DIR"));
        let universe = Universe::open(path).unwrap();
        let mut cells = universe.to_pattern().unwrap();
        if matches!(extension, "cells" | "json") {
            cells = cells.translated(corner.x(), corner.y()).unwrap();
        } else if extension != "lif" {
            assert_eq!(universe.generation(), 100u8.into());
        }
        assert_eq!(cells, expected, "{extension}");
        assert_eq!(universe.metadata().name.as_deref(), (extension != "json").then_some("acorn"));
    }
}

#[test]
fn files_with_history_open() {
    let path =
        |extension| format!("{}/tests/saved/history-100.{extension}", env!("CARGO_MANIFEST_DIR"));
    let options = Options::new().history(true);
    let text = "x = 9, y = 9, rule = LifeHistory\n.A4.2E$2.A3.2C$3A2$5.2D4$5.4F!";
    let mut start = Universe::read_with(text.as_bytes(), options).unwrap();
    let resumed = start.mark_origin().unwrap().resume(path("checkpoint.mc")).unwrap();
    let opened = ["rle", "mc"].map(|it| Universe::open_with(path(it), options).unwrap());
    let state = |it: &Universe| {
        let layers = [Layer::Envelope, Layer::Marks, Layer::Start, Layer::Walls];
        (it.clone(), it.generation(), layers.map(|layer| it.layer(layer).unwrap()))
    };
    for universe in opened.iter().chain([&resumed]) {
        assert_eq!(state(universe), state(&start.after(100u8).unwrap()));
    }
}
