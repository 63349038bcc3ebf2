//! The fast engines against the sparse one, on every instruction set that this machine has.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::auto::Familiarity;
use super::scenes::{BLOCK, GLIDER, at, reflector, shape, stream, turned};
use super::{Board, Engine, Simulation};
use crate::analysis::built_in;
use crate::error::Error;
use crate::format::Format;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget};
use crate::rule::Rule;
use crate::universe::{Options, Universe};

fn advance(simulation: &mut Simulation, generations: u64, pause: Duration) {
    let mut remaining = BigUint::from(generations);
    while !remaining.is_zero() {
        simulation.advance(&mut remaining, Brake::NONE.until(Instant::now() + pause)).unwrap();
    }
}

fn cells(simulation: &Simulation) -> Pattern {
    simulation.board.to_pattern(Rect::EVERYTHING, Budget::UNLIMITED).unwrap()
}

fn soup(rng: &mut fastrand::Rng, side: i64) -> Pattern {
    let (x, y) = (rng.i64(-40..10), rng.i64(-40..10));
    (0..side * side).filter(|_| rng.bool()).map(|i| (x + i % side, y + i / side)).collect()
}

#[test]
fn every_instruction_set_gives_the_sparse_engines_cells() {
    let mut rng = fastrand::Rng::with_seed(2);
    for level in crate::platform::simd_levels() {
        for rule in ["B3/S23", "B3/S2-i34q", "B3/S23:T53,29", "B36/S23:P61,0"] {
            let rule: Rule = rule.parse().unwrap();
            for engine in [Engine::Tiles, Engine::HashLife] {
                let mut expected = soup(&mut rng, 40);
                let mut simulation =
                    Simulation::new(expected.clone(), rule, Budget::UNLIMITED, None);
                simulation.converter.simd = level;
                if engine == Engine::HashLife && rule.is_bounded() {
                    assert!(matches!(simulation.choose(engine), Err(Error::BoundedHashLife)));
                    continue;
                }
                simulation.choose(engine).unwrap();
                for generations in [1, 8, 3, 64, 21] {
                    advance(&mut simulation, generations, Duration::from_secs(1));
                    (0..generations).for_each(|_| expected.step_with(&rule).unwrap());
                    assert_eq!(cells(&simulation), expected, "{engine} under {rule} on {level:?}");
                }
            }
        }
    }
}

#[test]
fn a_jump_that_is_paused_at_every_chance_lands_on_the_same_cells() {
    let start = soup(&mut fastrand::Rng::with_seed(3), 100);
    let [paused, unbroken] =
        [(Engine::HashLife, 0), (Engine::Tiles, 9)].map(|(engine, seconds)| {
            let mut simulation =
                Simulation::new(start.clone(), Rule::LIFE, Budget::new(1 << 20), None);
            simulation.choose(engine).unwrap();
            advance(&mut simulation, 1_999, Duration::from_secs(seconds));
            cells(&simulation)
        });
    assert_eq!(paused, unbroken);
}

#[test]
fn auto_does_the_same_work_however_often_the_clock_pauses_it() {
    let circuit = &stream(GLIDER, 61, 300) | &reflector(5_000);
    for (start, generations, engines) in [
        (built_in("gosper-gun", 0, 0), 10_000, &[Engine::Tiles, Engine::HashLife][..]),
        (built_in("rabbits", 0, 0), 1 << 40, &[Engine::HashLife, Engine::Tiles]),
        (soup(&mut fastrand::Rng::with_seed(6), 300), 3_000, &[Engine::Tiles]),
        (circuit, 300_000, &[Engine::Tiles, Engine::HashLife]),
    ] {
        let [paused, unbroken] = [0, 999].map(|seconds| {
            let mut simulation =
                Simulation::new(start.clone(), Rule::LIFE, Budget::UNLIMITED, 1.try_into().ok());
            advance(&mut simulation, generations, Duration::from_secs(seconds));
            (simulation.used, simulation.pilot.work())
        });
        assert_eq!(paused, unbroken);
        assert_eq!(paused.0, engines);
    }
}

#[test]
fn a_pattern_that_fills_the_plane_leaves_tiles_before_they_outgrow_the_budget() {
    let rule = "B1357/S1357".parse().unwrap();
    let mut simulation = Simulation::new(shape(GLIDER), rule, Budget::new(8 << 20), None);
    advance(&mut simulation, 8_192, Duration::from_secs(9));
    assert_eq!(simulation.used, [Engine::Tiles, Engine::HashLife]);
    assert_eq!(simulation.board.population(), 40u8.into());
}

#[test]
fn a_gun_becomes_familiar_and_a_soup_does_not() {
    let familiarity = |pattern: Pattern| {
        let mut simulation = Simulation::new(pattern, Rule::LIFE, Budget::UNLIMITED, None);
        simulation.choose(Engine::Tiles).unwrap();
        let mut familiarity = Familiarity::default();
        for _ in 0..100 {
            advance(&mut simulation, 28, Duration::from_secs(9));
            let Board::Tiles(tiles) = &simulation.board else { panic!("tiles were chosen") };
            familiarity.observe(tiles.sample(200));
        }
        familiarity.share
    };
    assert!(familiarity(built_in("gosper-gun", 0, 0)) > 0.8);
    assert!(familiarity(soup(&mut fastrand::Rng::with_seed(4), 400)) < 0.4);
}

#[test]
fn more_threads_than_cores_land_on_the_same_cells_through_pauses_and_collections() {
    let start = soup(&mut fastrand::Rng::with_seed(5), 280);
    let run = |engine, threads: usize, budget, pause, simd| {
        let mut simulation =
            Simulation::new(start.clone(), Rule::LIFE, budget, threads.try_into().ok());
        simulation.converter.simd = simd;
        simulation.choose(engine).unwrap();
        advance(&mut simulation, 3_001, Duration::from_micros(pause));
        let workers =
            if let Board::Tree(life) = &simulation.board { life.most_workers() } else { 1 };
        (cells(&simulation), simulation.board.population(), workers)
    };
    let many = 2 * std::thread::available_parallelism().unwrap().get().min(4) + 1;
    for simd in crate::platform::simd_levels() {
        let (expected, population, _) = run(Engine::Tiles, 1, Budget::UNLIMITED, 1_000_000, simd);
        for (threads, budget, pause) in [
            (many, Budget::UNLIMITED, 1_000_000),
            (many, Budget::UNLIMITED, 200),
            (2, Budget::new(16 << 20), 1_000_000),
        ] {
            let (cells, count, workers) = run(Engine::HashLife, threads, budget, pause, simd);
            assert!((&cells, &count) == (&expected, &population), "{threads} on {simd:?}");
            assert_eq!(workers, threads);
        }
    }
}

#[test]
fn a_move_to_tiles_stops_at_a_deadline_only_once() {
    let blocks = (0..40_000).map(|at| (at / 4 * 16 + at % 2, at % 4 / 2)).collect();
    let mut simulation = Simulation::new(blocks, Rule::LIFE, Budget::UNLIMITED, None);
    simulation.converter.move_to_tree(&mut simulation.board).unwrap();
    simulation.choose(Engine::Tiles).unwrap();
    let (one, late) = (1u8.into(), Brake::NONE.until(Instant::now()));
    assert!(matches!(simulation.prepare(&one, late), Err(Error::Stopped(_))));
    simulation.prepare(&one, late).unwrap();
    assert!(matches!(simulation.board, Board::Tiles(_)));
    assert_eq!(cells(&simulation).population(), 40_000);
}

/// Reflectors with their streams, no two of which lie alike on the leaves of a tree.
fn circuits(options: Options) -> Universe {
    let mut rng = fastrand::Rng::with_seed(5);
    let circuit = |i: i64| {
        let circuit = &stream(GLIDER, rng.u64(50..100), 8) | &reflector(rng.i64(300..400));
        at(&turned(&circuit, &mut rng), 10_001 * i, rng.i64(-99..99))
    };
    let mut file = Vec::new();
    Universe::from(Pattern::from_iter((0..12).flat_map(circuit)))
        .write(&mut file, Format::Rle)
        .unwrap();
    Universe::read_with(&*file, options).unwrap()
}

#[test]
fn auto_takes_a_circuit_straight_to_signals() {
    let [mut auto, mut reference] =
        [Engine::Auto, Engine::HashLife].map(|engine| circuits(Options::new().engine(engine)));
    auto.advance(30_000).unwrap();
    reference.advance(30_000).unwrap();
    assert_eq!(auto.engines_used()[0], Engine::Signals);
    assert_eq!(auto.to_pattern().unwrap(), reference.to_pattern().unwrap());
}

#[test]
fn a_move_to_signals_stops_at_a_deadline_only_once() {
    let block = shape(BLOCK);
    let blocks = (0..40_000).flat_map(|i| at(&block, i % 200 * 16, i / 200 * 16));
    let mut simulation = Simulation::new(blocks.collect(), Rule::LIFE, Budget::UNLIMITED, None);
    simulation.converter.move_to_tree(&mut simulation.board).unwrap();
    simulation.choose(Engine::Signals).unwrap();
    let (late, generations) = (Brake::NONE.until(Instant::now()), 1u8.into());
    assert!(matches!(simulation.prepare(&generations, late), Err(Error::Stopped(_))));
    simulation.prepare(&generations, late).unwrap();
    assert!(matches!(simulation.board, Board::Signals(_)));
}

#[test]
fn circuits_are_edited_in_mid_run_under_any_budget() {
    let digests =
        [(Engine::HashLife, 1 << 30), (Engine::Signals, 1 << 30), (Engine::Signals, 400_000)].map(
            |(engine, memory)| {
                let mut universe = circuits(Options::new().engine(engine).memory(memory));
                for turn in 0..8 {
                    universe.advance(333).unwrap();
                    let cell = universe.to_pattern().unwrap().iter().min().unwrap();
                    universe.set((cell.x + turn % 2, cell.y), turn % 2 == 1).unwrap();
                }
                assert_eq!(universe.engines_used()[0], engine);
                universe.digest().unwrap()
            },
        );
    assert_eq!(digests, [digests[0]; 3]);
}
