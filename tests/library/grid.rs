//! The fixed array.

use lifeplane::{Cell, Error, Pattern, Rect, game_of_life, grid};
use proptest::prelude::*;

use crate::support::seeded;

type Board = Vec<Vec<i32>>;
type Method = fn(&mut [Vec<i32>]) -> Result<(), Error>;

const METHODS: [Method; 3] = [game_of_life, grid::step_one_pass, grid::step_sparse];

fn by_the_rules(board: &Board) -> Board {
    let at = |x: usize, y: usize| board.get(y).and_then(|row| row.get(x)).copied().unwrap_or(0);
    let lives = |x: usize, y: usize| {
        let square = (0..9).map(|i| at((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)));
        matches!((at(x, y), square.sum::<i32>() - at(x, y)), (1, 2) | (_, 3))
    };
    (0..board.len()).map(|y| (0..board[y].len()).map(|x| lives(x, y).into()).collect()).collect()
}

fn assert_all_methods_follow_the_rules(board: &Board) {
    let expected = by_the_rules(board);
    for method in METHODS {
        let mut next = board.clone();
        method(&mut next).unwrap();
        assert_eq!(next, expected, "from {board:?}");
    }
}

#[test]
fn the_methods_agree_on_every_board_up_to_four_by_four() {
    for (rows, columns) in (0..=4).flat_map(|rows| (0..=4).map(move |columns| (rows, columns))) {
        for bits in 0..1 << (rows * columns) {
            let row = |y| (0..columns).map(|x| bits >> (y * columns + x) & 1).collect();
            assert_all_methods_follow_the_rules(&(0..rows).map(row).collect());
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_methods_agree_on_random_boards(
        seed: u64,
        rows in 1..12usize,
        columns in prop_oneof![1..70usize, 509..516usize, 1022..1027usize],
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let board = (0..rows).map(|_| (0..columns).map(|_| rng.i32(0..2)).collect()).collect();
        assert_all_methods_follow_the_rules(&board);
    }
}

#[test]
fn arrays_of_bytes_work() {
    let mut board = [[0u8, 0, 0], [1, 1, 1], [0, 0, 0]];
    game_of_life(&mut board).unwrap();
    assert_eq!(board, [[0, 1, 0]; 3]);
}

#[test]
fn a_bad_board_is_named_and_left_untouched() {
    let cases = [
        (vec![vec![1, 1, 1], vec![1, 1, 2]], "row 1, column 2 holds 2"),
        (vec![vec![1, 1], vec![1, 1], vec![-1, 0]], "row 2, column 0 holds -1"),
        (vec![vec![1, 1, 1], vec![1, 1]], "row 1 has 2 columns but row 0 has 3"),
    ];
    for (board, complaint) in cases {
        for method in METHODS {
            let mut tried = board.clone();
            let error = method(&mut tried).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
            assert_eq!(tried, board);
        }
    }
}

#[test]
fn the_adapter_works_at_any_origin() {
    let board = vec![vec![1, 0, 0], vec![0, 0, 1]];
    let pattern = Pattern::from_grid_at(&board, (-7, i64::MAX - 1)).unwrap();
    assert_eq!(pattern, Pattern::from([(-7, i64::MAX - 1), (-5, i64::MAX)]));
    assert_eq!(pattern.to_grid::<i32>(Rect::new(-7, i64::MAX - 1, 3, 2)).unwrap(), board);
    assert!(matches!(Pattern::from_grid_at(&board, (0, i64::MAX)), Err(Error::CoordinateOverflow)));
    assert!(matches!(
        pattern.to_grid::<u8>(Rect::new(0, 0, 1 << 40, 1 << 40)),
        Err(Error::Limit(_))
    ));
}

#[test]
fn a_board_with_no_border_grows_and_never_shrinks() {
    let grown = grid::step_infinite(&[[1, 0], [1, 0], [1, 0]]).unwrap();
    assert_eq!(grown.origin, Cell::new(-1, 0));
    assert_eq!(grown.board, [[0, 0, 0], [1, 1, 1], [0, 0, 0]]);
}
