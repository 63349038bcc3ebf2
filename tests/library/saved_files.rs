//! Files that a release wrote, which every later one must open whole. Never regenerate them.

use lifeplane::{Rule, Universe};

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
