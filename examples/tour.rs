//! From the fixed array to a file, by way of the hash set and the fast engines.

use lifeplane::{BigUint, Engine, Pattern, Rect, Rule, Universe, game_of_life, grid};

fn main() -> Result<(), lifeplane::Error> {
    // The original problem: a fixed array, updated in place, dead beyond its border.
    let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
    let mut glider = Pattern::from_grid(&board)?; // board[y][x] is the cell (x, y)
    let mut twin = board.clone();
    game_of_life(&mut board)?;
    grid::step_sparse(&mut twin)?; // the same step, through the adapter and the hash set
    assert_eq!(twin, board);
    assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);

    // The same cells with no border.
    for _ in 0..400 {
        glider.step()?;
    }
    assert_eq!(glider.population(), 5);
    assert!(glider.contains((101, 100)));
    let view: Vec<Vec<i32>> = glider.to_grid(Rect::new(100, 100, 3, 3))?; // x, y, width, height
    assert_eq!(view, [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);

    // Any size, any distance in time.
    let mut universe = Universe::new(glider, Rule::LIFE);
    universe.set_engine(Engine::Tiles)?;
    universe.advance(1_000)?; // u64; advance_big takes a &BigUint
    assert_eq!(universe.population(), BigUint::from(5u32));
    assert!(universe.to_pattern()?.contains((351, 350)));

    let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
    acorn.advance(5_206)?;
    let path = std::env::temp_dir().join("acorn.rle");
    acorn.save(&path)?;
    assert_eq!(Universe::open(&path)?.population(), BigUint::from(633u32));
    Ok(())
}

#[test]
fn the_tour_passes() {
    main().unwrap();
}
