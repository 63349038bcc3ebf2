//! The operations on a universe, against those on a set of cells.

use std::sync::atomic::AtomicBool;

use lifeplane::{
    BigInt, BigRect, Control, Edit, Error, Format, Limit, Options, Pattern, Rect, Rule, Symmetry,
    Universe,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{ENGINES, built_in, cells, moved, on, rule, seeded, soup, stepped, ten_to};

/// Ash with gliders, across zero, in one engine's storage.
fn scene() -> impl Strategy<Value = (Universe, Pattern)> {
    (any::<u64>(), select(&ENGINES[..]), -70..40i64, -70..40i64).prop_map(|(seed, engine, x, y)| {
        let mut universe = on(engine, soup(seed, 45).translated(x, y).unwrap());
        universe.advance(60 + seed % 8).unwrap();
        let cells = universe.to_pattern().unwrap();
        (universe, cells)
    })
}

fn listed(universe: Result<Universe, Error>) -> Pattern {
    universe.unwrap().to_pattern().unwrap()
}

/// The top left corners of an object's copies that touch nothing else.
fn copies(object: &Pattern, pattern: &Pattern) -> Vec<(i64, i64)> {
    let (bounds, first) = (object.bounds().unwrap(), object.iter().min().unwrap());
    let copies = pattern.iter().filter_map(|cell| {
        let (dx, dy) = (cell.x - first.x, cell.y - first.y);
        let copy = object.translated(dx, dy).unwrap();
        let mut around =
            copy.iter().flat_map(|it| (0..9).map(move |i| (it.x + i % 3 - 1, it.y + i / 3 - 1)));
        around
            .all(|it| copy.contains(it) == pattern.contains(it))
            .then(|| (bounds.x() + dx, bounds.y() + dy))
    });
    let mut copies: Vec<_> = copies.collect();
    copies.sort_unstable();
    copies
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_operation_gives_the_sets_cells(
        (a, cells_a) in scene(),
        (b, cells_b) in scene(),
        (dx, dy) in (-300..300i64, -300..300i64),
        (width, height) in (0..90u64, 0..90u64),
    ) {
        prop_assert_eq!(listed(a.translated(dx, dy)), cells_a.translated(dx, dy).unwrap());
        for symmetry in Symmetry::ALL {
            prop_assert_eq!(listed(a.transformed(symmetry)), cells_a.transformed(symmetry).unwrap());
        }
        prop_assert_eq!(listed(&a | &b), &cells_a | &cells_b);
        prop_assert_eq!(listed(&a & &b), &cells_a & &cells_b);
        prop_assert_eq!(listed(&a ^ &b), &cells_a ^ &cells_b);
        prop_assert_eq!(listed(&a - &b), &cells_a - &cells_b);
        let window = Rect::new(dx / 4, dy / 4, width, height);
        prop_assert_eq!(listed(a.cropped(window)), a.window(window).unwrap());
        prop_assert_eq!(listed(a.after(5u8)), stepped(cells_a.clone(), Rule::LIFE, 5));
        prop_assert!(a == Universe::from(cells_a) && a != b && a != a.translated(0, 1).unwrap());
    }

    #[test]
    fn objects_are_found_where_a_search_of_the_cells_finds_them((universe, cells) in scene(), pick in 0..400usize) {
        // Two small groups that lie far apart make an object of several pieces.
        let first = cells.iter().min().unwrap();
        let group = |x, y| universe.window(Rect::new(x - 3, y - 3, 7, 7)).unwrap();
        let other = cells.iter().nth(pick % cells.population()).unwrap();
        for object in [built_in("block"), built_in("blinker"), cells.clone(), group(first.x, first.y) | group(other.x, other.y)] {
            let found = universe.find_exact(&object, &Control::new()).unwrap();
            let mut places: Vec<(i64, i64)> = found.iter().map(|it| (it.x.try_into().unwrap(), it.y.try_into().unwrap())).collect();
            places.sort_unstable();
            prop_assert_eq!(found.count(), places.len().into());
            prop_assert_eq!(places, copies(&object, &cells));
        }
    }

    #[test]
    fn a_replacement_is_turned_and_advanced_as_the_old_object_was(
        symmetry in select(&Symmetry::ALL[..]),
        (x, y, phase) in (-50..50i64, -50..50i64, 0..2u64),
    ) {
        let (old, new) = (built_in("glider"), moved("toad", -20, 33));
        let place = |it: &Pattern| stepped(it.clone(), Rule::LIFE, phase).transformed(symmetry).unwrap().translated(x, y).unwrap();
        let bystander = moved("block", 200, 0);
        let before = Universe::from(&place(&old) | &bystander);
        prop_assert_eq!(before.find(&old, &Control::new()).unwrap().count(), 1u8.into());
        prop_assert_eq!(listed(before.edited(Edit::Replace(&old, &new), &Control::new())), &place(&new) | &bystander);
    }
}

#[test]
fn coordinates_may_be_of_any_size_up_to_the_depth_limit() {
    let (glider, far) = (Universe::from(built_in("glider")), BigInt::from(ten_to(1000)));
    let away = glider.translated(far.clone(), -far.clone()).unwrap();
    assert_eq!(away.bounds(), Some(BigRect::new(far.clone(), -far.clone(), 3u8, 3u8)));
    assert_eq!(
        away.cropped(BigRect::new(0, -far.clone(), ten_to(1001), 1u8)).unwrap().population(),
        1u8.into()
    );
    assert_eq!(away.translated(-far.clone(), far.clone()).unwrap(), glider);
    assert!(matches!(glider.translated(far.pow(2), 0), Err(Error::Limit(Limit::Depth))));
}

#[test]
fn the_result_is_under_the_first_universes_rule_and_within_its_grid() {
    let torus = Universe::new(built_in("glider"), rule("B36/S23:T20,20")).after(4u8).unwrap();
    let both = (&torus | &Universe::from(moved("block", -8, -8))).unwrap();
    assert_eq!((both.rule(), both.generation()), (torus.rule(), 4u8.into()));
    assert!(matches!(torus.translated(9, 0), Err(Error::OutsideGrid(_))));
}

#[test]
fn the_budget_and_the_control_apply() {
    let cancel = AtomicBool::new(true);
    let stopped =
        Universe::from(soup(1, 20)).find(&built_in("block"), &Control::new().cancel_flag(&cancel));
    assert!(matches!(stopped, Err(Error::Stopped(_))));

    // Each round doubles the distinct parts.
    let mut universe =
        Universe::new_with(soup(2, 400), Rule::LIFE, Options::new().memory(16 << 20)).unwrap();
    let error = (0..16).find_map(|round| {
        let doubled =
            universe.translated(997 << round | 1, round + 1).and_then(|it| &it | &universe);
        doubled.map(|it| universe = it).err()
    });
    assert!(matches!(error, Some(Error::OutOfMemory { .. })));
}

#[test]
fn a_window_is_the_shape_of_a_matrix() {
    let (blinker, mut csv) = (Universe::from(cells("3o!")), Vec::new());
    blinker
        .write_window(&mut csv, Format::Csv, &BigRect::new(1, -1, 3u8, 2u8), &Control::new())
        .unwrap();
    assert_eq!(csv, b"0,0,0\n1,1,0\n");
}
