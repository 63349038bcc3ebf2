//! The in-place methods, in cells a second.

use criterion::{BatchSize, Criterion, Throughput};
use lifeplane::{Error, Rect, game_of_life, grid};

use crate::support::soup;

type Method = fn(&mut [Vec<i32>]) -> Result<(), Error>;

/// The usual answer to the exercise: eight bounds-tested neighbours for each cell.
fn scalar(board: &mut [Vec<i32>]) -> Result<(), Error> {
    const AROUND: [(isize, isize); 8] =
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    let (height, width) = (board.len(), board[0].len());
    for y in 0..height {
        for x in 0..width {
            let mut neighbours = 0;
            for (dx, dy) in AROUND {
                let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                if x < width && y < height {
                    neighbours += board[y][x] & 1;
                }
            }
            if neighbours == 3 || (neighbours == 2 && board[y][x] == 1) {
                board[y][x] |= 2;
            }
        }
    }
    board.iter_mut().flatten().for_each(|cell| *cell >>= 1);
    Ok(())
}

pub fn in_place(criterion: &mut Criterion) {
    let board: Vec<Vec<i32>> = soup(1, 1024).to_grid(Rect::new(0, 0, 1024, 1024)).unwrap();
    let mut expected = board.clone();
    scalar(&mut expected).unwrap();

    let mut group = criterion.benchmark_group("grid");
    group.throughput(Throughput::Elements(1024 * 1024));
    let methods: [(&str, Method); 4] = [
        ("scalar loop", scalar),
        ("game_of_life", game_of_life),
        ("step_one_pass", grid::step_one_pass),
        ("step_sparse", grid::step_sparse),
    ];
    for (name, method) in methods {
        group.bench_function(name, |bencher| {
            let mut next = board.clone();
            method(&mut next).unwrap();
            assert!(next == expected);
            bencher.iter_batched_ref(
                || board.clone(),
                |board| method(board),
                BatchSize::PerIteration,
            );
        });
    }
}
