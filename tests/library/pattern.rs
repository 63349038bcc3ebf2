//! The hash set, as a collection and as an engine.

use lifeplane::{Error, Pattern, Rect, Rule, Symmetry};

use crate::support::{built_in, moved, rule, soup, stepped};

#[test]
fn it_is_a_collection_with_set_algebra() {
    let (a, b) = (Pattern::from([(0, 0), (1, 0)]), Pattern::from([(1, 0), (2, 0)]));
    assert_eq!(&a | &b, Pattern::from([(0, 0), (1, 0), (2, 0)]));
    assert_eq!(&a & &b, Pattern::from([(1, 0)]));
    assert_eq!(&a ^ &b, Pattern::from([(0, 0), (2, 0)]));
    assert_eq!(&a - &b, Pattern::from([(0, 0)]));

    let mut both = a.clone();
    both.extend(&b);
    assert_eq!(both.clone().into_iter().collect::<Pattern>(), a | b);
    assert_eq!(both.bounds(), Some(Rect::new(0, 0, 3, 1)));
    assert!(both.remove((1, 0)) && !both.remove((1, 0)) && both.insert((1, 0)));
}

#[test]
fn the_eight_symmetries_differ_and_commute_with_life() {
    let start = soup(1, 12);
    let images = Symmetry::ALL.map(|symmetry| start.transformed(symmetry).unwrap());
    for (at, (symmetry, image)) in Symmetry::ALL.into_iter().zip(&images).enumerate() {
        assert!(!images[..at].contains(image));
        let expected = stepped(start.clone(), Rule::LIFE, 9).transformed(symmetry).unwrap();
        assert_eq!(stepped(image.clone(), Rule::LIFE, 9), expected);
    }
}

#[test]
fn distance_costs_nothing() {
    let far = 1 << 62;
    let later = stepped(moved("glider", far, far) | moved("glider", -far, 0), Rule::LIFE, 4);
    assert_eq!(later, moved("glider", far + 1, far + 1) | moved("glider", 1 - far, 1));
}

#[test]
fn a_step_past_the_edge_of_i64_fails_and_changes_nothing() {
    let mut blinker = moved("blinker", 0, i64::MIN);
    assert!(matches!(blinker.step(), Err(Error::CoordinateOverflow)));
    assert_eq!(blinker, moved("blinker", 0, i64::MIN));

    let block = moved("block", i64::MAX - 1, i64::MAX - 1);
    assert_eq!(stepped(block.clone(), Rule::LIFE, 2), block);
    assert!(block.translated(1, 0).is_err());
}

#[test]
fn bounds_can_span_all_of_i64() {
    let corners = Pattern::from([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]);
    assert_eq!(corners.bounds().unwrap().width(), 1 << 64);
    assert_eq!(Rect::new(i64::MAX - 1, 0, 10, 1).width(), 2);
    assert!(corners.to_string().len() < 20_000, "the picture is cropped");
}

#[test]
fn a_lone_cell_survives_under_s0() {
    let lone = Pattern::from([(3, -3)]);
    assert_eq!(stepped(lone.clone(), rule("B3/S0"), 5), lone);
    assert!(stepped(lone, Rule::LIFE, 1).is_empty());
}

#[test]
fn generations_start_with_the_pattern_itself() {
    let seen: Vec<_> = built_in("glider").generations(Rule::LIFE).take(5).flatten().collect();
    assert_eq!((&seen[0], &seen[4]), (&built_in("glider"), &moved("glider", 1, 1)));
}
