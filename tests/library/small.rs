//! A small universe, which stays in its hash set, and small boards by the thousand.

use lifeplane::grid::Stepper;
use lifeplane::{BigInt, BigRect, Error, Pattern, Rect, Rule, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, load, moved, rule, seeded, soup, stepped};

#[test]
fn a_small_universe_takes_about_what_its_cells_do() {
    let loaded = load("b2o$2o$bo!");
    let edited = (&loaded | &loaded.translated(40, 0).unwrap()).unwrap();
    let far = Universe::from(built_in("glider")).after(10u64.pow(12)).unwrap();
    for universe in [loaded.after(256u16).unwrap(), far, edited, loaded] {
        let cells = u64::try_from(universe.population()).unwrap();
        assert!(universe.memory_used() <= 60 * cells, "{} bytes", universe.memory_used());
    }
}

#[test]
fn an_edit_may_take_a_small_universe_beyond_64_bits_and_back() {
    let edge = Universe::from(moved("block", i64::MAX - 1, i64::MIN));
    let beyond = edge.translated(1, -1).unwrap();
    assert_eq!(beyond.bounds(), Some(BigRect::new(i64::MAX, BigInt::from(i64::MIN) - 1, 2u8, 2u8)));
    let blinker = Universe::from(moved("blinker", 0, i64::MIN));
    assert_eq!(blinker.after(2u8).unwrap(), blinker);
    assert_eq!(beyond.after(2u8).unwrap().translated(-1, 1).unwrap(), edge);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_small_universe_goes_on_from_where_it_was_kept(
        seed: u64,
        strides in prop::collection::vec(0..70u64, 1..5),
        name in select(&["B3/S23", "B36/S23:T30,31", "B017/S01"][..]),
    ) {
        let (start, rule) = (soup(seed, 6), rule(name));
        let first = Universe::new(start.clone(), rule);
        let last = strides.iter().fold(first, |universe, &stride| universe.after(stride).unwrap());
        let expected = start.generations(rule).nth(strides.iter().sum::<u64>() as usize).unwrap();
        prop_assert_eq!(last.to_pattern().unwrap(), expected.unwrap());
    }

    #[test]
    fn a_stepper_agrees_with_the_sparse_engine_on_boards_of_any_size(
        sizes in prop::collection::vec((1..70u64, 1..70u64, any::<u64>()), 1..4),
        name in select(&["B3/S23", "B1357/S02468", "B2-a/S12"][..]),
        wraps: bool,
        generations in 0..5u64,
    ) {
        let mut stepper = Stepper::new(rule(name)).unwrap().wrapping(wraps);
        for (width, height, seed) in sizes {
            let grid = rule(&format!("{name}:{}{width},{height}", if wraps { 'T' } else { 'P' }));
            let area = Rect::new(-(width as i64 / 2), -(height as i64 / 2), width, height);
            let mut cells: Pattern = soup(seed, 70).translated(-35, -35).unwrap();
            cells.retain(|cell| area.contains(cell));
            let mut board = cells.to_grid::<u8>(area).unwrap().concat();
            stepper.advance(&mut board, width as usize, generations).unwrap();
            prop_assert_eq!(board, stepped(cells, grid, generations).to_grid::<u8>(area).unwrap().concat());
        }
    }
}

#[test]
fn a_stepper_refuses_a_bad_board_and_leaves_it_alone() {
    let (mut stepper, mut board) = (Stepper::new(Rule::LIFE).unwrap(), [1, 1, 1, 0, 2, 0]);
    assert!(matches!(
        stepper.advance(&mut board, 3, 1),
        Err(Error::InvalidCell { row: 1, column: 1, .. })
    ));
    assert!(matches!(stepper.advance(&mut board[..4], 3, 1), Err(Error::RaggedRow { row: 1, .. })));
    assert!(matches!(stepper.advance(&mut board, 0, 1), Err(Error::RaggedRow { row: 0, .. })));
    assert_eq!(board, [1, 1, 1, 0, 2, 0]);
    assert!(["B3/S23:T3,2", "B017/S01"].iter().all(|name| Stepper::new(rule(name)).is_err()));
}
