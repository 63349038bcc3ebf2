//! Loading a pattern by whatever it is called.

use std::path::Path;

use lifeplane::analysis::Identity;
use lifeplane::{Control, Error, Options, Pattern, Universe, catalog};

use crate::support::{built_in, cells, rule};

fn load(pattern: impl AsRef<Path>) -> Result<Universe, Error> {
    Universe::load(pattern, Options::new(), &Control::new())
}

fn loaded(pattern: impl AsRef<Path>) -> Pattern {
    load(pattern).unwrap().to_pattern().unwrap()
}

#[test]
fn every_named_object_loads_as_something_of_that_name() {
    assert_eq!(catalog::objects().len(), 302);
    for object in catalog::objects().iter().filter(|object| object.apgcode().starts_with('x')) {
        let (Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle)) =
            load(object.name()).unwrap().identify().unwrap()
        else {
            panic!("{object:?} does not repeat");
        };
        assert_eq!(cycle.name, Some(object.name()));
    }
}

#[test]
fn the_switch_engines_load_by_name_and_by_code() {
    let engines = catalog::objects().iter().filter(|object| object.apgcode().starts_with("yl"));
    for (object, period) in engines.zip([288, 384]) {
        assert_eq!(loaded(object.name()), loaded(object.apgcode()));
        let identity = load(object.name()).unwrap().identify().unwrap();
        assert!(matches!(identity, Identity::Puffer(it) if it.period == period), "{object:?}");
    }
}

#[test]
fn a_name_has_many_spellings() {
    let spellings = [
        ("CisBoat_with-tail", "xs9_178kc"),
        ("Bi-loaf 1", "xs14_g88m952z121"),
        ("half bakery", "xs14_g88m952z121"),
        ("Long long ship", "xs10_35ako"),
        ("Figure 8", "xp8_gk2gb3z11"),
        ("para-hook and R-mango", "xs16_259aczx6513"),
    ];
    for (name, code) in spellings {
        assert_eq!(loaded(name), cells(code), "{name}");
    }
    assert_eq!(loaded("Glider"), built_in("glider"));
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    let suggestion = |pattern: &Path| match load(pattern) {
        Err(Error::UnknownPattern { suggestion, .. }) => suggestion,
        other => panic!("{other:?}"),
    };
    assert_eq!(suggestion("gosper".as_ref()), Some("gosper-gun".into()));
    assert_eq!(suggestion("moose antler".as_ref()), Some("moose-antlers".into()));
    assert_eq!(suggestion("qqq".as_ref()), None);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("breeder.rle");
    std::fs::write(&file, "3o!").unwrap();
    assert_eq!(loaded(&file), cells("3o!"));
    assert_eq!(suggestion(&folder.path().join("breder.rle")), Some(file));
}

#[test]
fn what_comes_from_no_file_is_centred_on_a_bounded_grid() {
    let on_grid = |grid: &str| Options::new().rule(rule(&format!("B3/S23:{grid}")));
    let corner = |universe: Universe| {
        let bounds = universe.bounds().unwrap().to_rect().unwrap();
        (bounds.x(), bounds.y())
    };
    for (pattern, grid, expected) in [
        ("acorn", "P200,200", (-3, -1)),
        ("bo$3bo$2o2b3o!", "T200,200", (-3, -1)),
        ("x = 0, y = 0\nbo$3bo$2o2b3o!", "K200*,200", (-3, -1)),
        ("acorn", "T7,3", (-3, -1)),
        ("3bo$4bo$2b3o!", "T5,5", (0, -1)),
        ("acorn", "P0,200", (0, -1)),
        ("beehive", "P200,200", (-2, -1)),
        ("#CXRLE Pos=5,6\n3o!", "P200,200", (5, 6)),
    ] {
        let universe = Universe::load(pattern, on_grid(grid), &Control::new()).unwrap();
        assert_eq!(corner(universe), expected, "{pattern} on {grid}");
    }
    let acorn = Universe::load("acorn", on_grid("P200,200"), &Control::new()).unwrap();
    assert_eq!(acorn.after(300u32).unwrap().population(), 178u8.into());

    let file = Universe::read_with("3o!".as_bytes(), on_grid("P200,200")).unwrap();
    assert_eq!(corner(file), (-100, -100));
}
