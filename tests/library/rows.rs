//! Boards that pass through a row at a time.

use lifeplane::grid::{advance_rows, step_rows};
use lifeplane::{Control, Error, Matrix, Options, Rule, game_of_life};

use crate::support::rule;

fn board(width: usize, height: usize) -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed((1000 * width + height) as u64);
    (0..height).map(|_| (0..width).map(|_| random.u8(0..2)).collect()).collect()
}

fn text(board: &[Vec<u8>], [open, cells, rows, close]: [&str; 4]) -> Vec<u8> {
    let row = |row: &Vec<u8>| {
        row.iter().map(|&cell| ["0", "1"][usize::from(cell)]).collect::<Vec<_>>().join(cells)
    };
    format!("{open}{}{close}", board.iter().map(row).collect::<Vec<_>>().join(rows)).into()
}

fn npy(board: &[Vec<u8>]) -> Vec<u8> {
    let shape = (board.len(), board[0].len());
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape:?}, }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), &board.concat()].concat()
}

const CSV: [&str; 4] = ["", ",", "\n", "\n"];
const JSON: [&str; 4] = ["[[", ", ", "],\n [", "]]\n"];
const DIGITS: [&str; 4] = ["", "", "\n", "\n"];

/// Whether the board was streamed, and what was written.
fn stream(input: &[u8], options: Options, generations: u32) -> (Result<bool, Error>, Vec<u8>) {
    let (mut output, control) = (Vec::new(), Control::new());
    let left = Matrix::stream_or_read(input, &mut output, &generations.into(), options, &control);
    (left.map(|matrix| matrix.is_none()), output)
}

fn whole(input: &[u8], options: Options, generations: u32) -> Result<Vec<u8>, Error> {
    let (mut output, mut control) = (Vec::new(), Control::new());
    let matrix = Matrix::read(input, options, &control)?;
    matrix.after(&generations.into(), &mut control)?.write(&mut output, &control)?;
    Ok(output)
}

#[test]
fn rows_agree_with_the_whole_board() {
    for width in [0, 1, 2, 29, 30, 31, 60, 299, 300, 301, 601] {
        for height in [0, 1, 2, 3, 17] {
            let start = board(width, height);
            let mut expected = start.clone();
            for generations in 0..6 {
                let rows: Result<Vec<_>, _> =
                    advance_rows(&start, Rule::LIFE, generations).collect();
                assert_eq!(rows.unwrap(), expected, "{width}x{height} after {generations}");
                game_of_life(&mut expected).unwrap();
            }
        }
    }
}

#[test]
fn a_bad_row_is_named_and_is_the_last() {
    let rows: Vec<_> = step_rows([&[1, 1][..], &[1, 1], &[1], &[0, 0]]).collect();
    assert!(matches!(
        rows[..],
        [Ok(_), Err(Error::RaggedRow { row: 2, found: 1, expected: 2, .. })]
    ));
    let rows: Vec<_> = step_rows([[1, 1], [1, -7], [0, 0]]).collect();
    assert!(matches!(rows[..], [Err(Error::InvalidCell { row: 1, column: 1, value: -7, .. })]));
    let rows: Vec<_> = advance_rows([[1]], rule("B3/S23:T1,1"), 1).collect();
    assert!(matches!(rows[..], [Err(Error::Rule { .. })]));
    let rows: Vec<_> = advance_rows([[1]], Rule::LIFE, usize::MAX).collect();
    assert!(matches!(rows[..], [Err(Error::OutOfMemory { .. })]));
}

#[test]
fn a_stream_is_answered_as_a_matrix_is() {
    let start = board(331, 20);
    let inputs = [text(&start, CSV), text(&start, JSON), text(&start, DIGITS), npy(&start)];
    for name in ["B3/S23", "B36/S23", "B2-a/S12", "B2/S34H", "B1/S0V", "B3/S23:P331,20"] {
        let options = Options::new().rule(rule(name));
        for (input, generations) in inputs.iter().zip([0, 1, 7, 30]) {
            let (streamed, output) = stream(input, options, generations);
            assert!(streamed.unwrap());
            assert!(output == whole(input, options, generations).unwrap(), "{name}");
        }
    }
}

#[test]
fn what_cannot_be_streamed_is_read() {
    let csv = text(&board(8, 8), CSV);
    let torus = Options::new().rule(rule("B3/S23:T8,8"));
    for (input, options, generations) in
        [(&csv[..], torus, 1), (&csv, Options::new(), 1 << 20), (b".O.\nOOO\n", Options::new(), 1)]
    {
        let (streamed, output) = stream(input, options, generations);
        assert!(!streamed.unwrap() && output.is_empty());
    }
}

#[test]
fn a_small_board_with_a_fault_writes_nothing() {
    for input in ["0,1\n1,1\n1,1\n1,2\n", "[[0,1],[1,1],[1,1]] x", "010\n011\n011\n01\n"] {
        let (streamed, output) = stream(input.as_bytes(), Options::new(), 1);
        let expected = whole(input.as_bytes(), Options::new(), 1).unwrap_err();
        assert_eq!((streamed.unwrap_err().to_string(), output), (expected.to_string(), vec![]));
    }
}

#[test]
fn a_large_board_passes_through_little_memory_and_a_late_fault_has_its_place() {
    let (mut cells, options) = (board(1500, 1500), Options::new().memory(64 << 10));
    let mut input = text(&cells, CSV);
    game_of_life(&mut cells).unwrap();
    let expected = text(&cells, CSV);
    assert!(stream(&input, options, 1).1 == expected);

    let last_cell = input.len() - 2;
    input[last_cell] = b'2';
    let (streamed, output) = stream(&input, options, 1);
    assert!(streamed.unwrap_err().to_string().contains("row 1499, column 1499"));
    assert!(!output.is_empty() && expected.starts_with(&output));
}
