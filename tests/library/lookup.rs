//! Loading a pattern by whatever it is called.

use std::path::Path;

use lifeplane::analysis::Identity;
use lifeplane::{Control, Error, Options, Pattern, Universe, catalog};

use crate::support::{built_in, cells};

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
