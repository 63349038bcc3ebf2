//! The forms of the `serde` feature, and what it refuses.

use std::fmt::Debug;

use lifeplane::{BigRect, Cell, Engine, Layer, Options, Pattern, Rect, Rule, Symmetry, Universe};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_str, to_string};

fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, json: &str) {
    assert_eq!(to_string(&value).unwrap(), json);
    assert_eq!(from_str::<T>(json).unwrap(), value);
}

#[test]
fn values_keep_their_forms() {
    check(Cell::new(1, -2), r#"{"x":1,"y":-2}"#);
    check(
        Rect::spanning((i64::MIN, 0), (i64::MAX, 1)),
        r#"{"x":-9223372036854775808,"y":0,"width":18446744073709551616,"height":2}"#,
    );
    check(BigRect::new(-1, 2, 3u8, 4u8), r#"{"x":"-1","y":"2","width":"3","height":"4"}"#);
    check(Pattern::from([(0, 1), (5, 0)]), "[[5,0],[0,1]]");
    check(Rule::LIFE, r#""B3/S23""#);
    check(Symmetry::FlipHorizontal, r#""flip-horizontal""#);
    check(Symmetry::Rotate90, r#""rotate90""#);
    check(Engine::HashLife, r#""hashlife""#);
}

#[test]
fn a_universe_comes_back_whole() {
    let mut glider: Universe =
        "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".parse().unwrap();
    glider.advance(u64::MAX).unwrap();
    let json = to_string(&glider).unwrap();
    let back: Universe = from_str(&json).unwrap();
    let state = |it: &Universe| (it.digest().unwrap(), it.rule(), it.generation());
    assert_eq!((state(&back), back.metadata()), (state(&glider), glider.metadata()));
    assert!(from_str::<Universe>(&json.replace("\\n#END", "")).is_err());
}

#[test]
fn invalid_values_are_refused() {
    assert!(from_str::<Rect>(r#"{"x":9223372036854775807,"y":0,"width":2,"height":1}"#).is_err());
    assert!(from_str::<BigRect>(r#"{"x":"0","y":"0","width":"-1","height":"1"}"#).is_err());
    assert!(from_str::<Rule>(r#""WireWorld""#).is_err());
    assert!(from_str::<Engine>(r#""quick""#).is_err());
}

#[test]
fn a_universe_keeps_its_walls_and_any_history() {
    for has_history in [false, true] {
        let (text, options) = ("x = 3, y = 2, rule = LifeHistory\n2AB$2AF!", Options::new());
        let block = Universe::read_with(text.as_bytes(), options.history(has_history)).unwrap();
        let back: Universe = from_str(&serde_json::to_string(&block).unwrap()).unwrap();
        let envelope = back.layer(Layer::Envelope).unwrap().population();
        assert_eq!(
            (back.has_history(), envelope),
            (has_history, (4 + u8::from(has_history)).into())
        );
        assert_eq!(back.after(2u8).unwrap(), Universe::default());
    }
}
