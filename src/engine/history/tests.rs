//! The layers are held to a plain step of seven states.

use fastrand::Rng;

use super::*;
use crate::engine::scenes::{GLIDER, shape};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::platform::simd_levels;

/// The state of each cell that is not in state 0.
type Cells = HashMap<(i64, i64), u8>;

fn tree_of(cells: &Cells, is_chosen: impl Fn(u8) -> bool) -> Tree {
    Canvas::of_cells(in_states(cells, is_chosen), Budget::UNLIMITED).unwrap().into_tree().unwrap()
}

fn in_states(cells: &Cells, is_chosen: impl Fn(u8) -> bool) -> Pattern {
    cells.iter().filter(|it| is_chosen(*it.1)).map(|it| *it.0).collect()
}

/// The cells that a wall touches.
fn touching(wall: Cell, rule: &Rule) -> Vec<Cell> {
    let is_neighbour =
        |cell: &Cell| match (rule.to_string().pop(), cell.x - wall.x, cell.y - wall.y) {
            (Some('H'), dx, dy) => dx * dy != -1,
            (Some('V'), dx, dy) => dx * dy == 0,
            _ => true,
        };
    rule.topology().around(wall).into_iter().filter(is_neighbour).collect()
}

fn advance(cells: &mut Cells, rule: &Rule, generations: u32) {
    let walls = in_states(cells, |state| state == 6);
    let fatal: Pattern = walls.iter().flat_map(|wall| touching(wall, rule)).collect();
    (0..generations).for_each(|_| step(cells, rule, &fatal));
}

fn step(cells: &mut Cells, rule: &Rule, fatal: &Pattern) {
    let mut next = in_states(cells, |state| state % 2 == 1);
    next.step_with(rule).unwrap();
    next.iter().for_each(|cell| _ = cells.entry(cell.into()).or_insert(0));
    for (&cell, state) in cells {
        let lives = next.contains(cell) && !(*state % 2 == 1 && fatal.contains(cell));
        *state = match (*state, lives) {
            (0..=2, true) => 1,
            (1, false) => 2,
            (4, true) => 3,
            (3 | 5, false) => 4,
            (state, _) => state,
        };
    }
}

fn simulation(cells: &Cells, rule: Rule, is_recorded: bool) -> Simulation {
    let live = in_states(cells, |state| state % 2 == 1);
    let mut simulation = Simulation::new(live, rule, Budget::UNLIMITED, None);
    let layers = Layers::blank().map(|layer, _| Ok(tree_of(cells, |it| layer.holds(it.into()))));
    simulation.set_layers(&layers.unwrap(), is_recorded).unwrap();
    simulation
}

fn assert_has(simulation: &Simulation, cells: &Cells) {
    let live = simulation.board.as_tree().unwrap();
    assert!(live.has_the_cells_of(&tree_of(cells, |it| it % 2 == 1)), "{}", simulation.rule());
    if simulation.records_history() {
        let states = simulation.layers().unwrap().into_states(&live, Budget::UNLIMITED).unwrap();
        for (state, tree) in (1..).zip(&states.each) {
            let expected = tree_of(cells, |it| it == state);
            assert!(tree.has_the_cells_of(&expected), "state {state} in {}", simulation.rule());
        }
    }
}

/// A soup of all states, with some walls in it and further out, on any grid.
fn scene(rule: &Rule, rng: &mut Rng) -> Cells {
    let reach = if rule.is_bounded() { 8 } else { 1 << rng.u32(..60) };
    let (x, y) = (rng.i64(-reach..reach), rng.i64(-reach..reach));
    let mut cells = Cells::default();
    for (count, radius, states) in
        [(330, 13, &[1, 1, 1, 2, 3, 4, 5, 5][..]), (rng.u32(..40), 26, &[6, 6, 4])]
    {
        for _ in 0..count {
            let cell = (x + rng.i64(-radius..radius), y + rng.i64(-radius..radius));
            cells.insert(cell, states[rng.usize(..states.len())]);
        }
    }
    cells.retain(|&cell, _| rule.topology().contains(cell.into()));
    cells
}

#[test]
fn every_engine_makes_the_seven_states_under_any_rule_and_on_any_grid() {
    let mut rng = Rng::with_seed(1);
    let rules = ["B3/S23", "B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B2/S013V"];
    let grids = ["T50,29", "T5,3", "T26,0", "P31,40", "K30*,27", "C28,30", "S27", "T40+3,30"];
    let rules = rules.map(String::from).into_iter().chain(grids.map(|it| format!("B3/S23:{it}")));
    for rule in rules.map(|it| it.parse::<Rule>().unwrap()) {
        for simd in simd_levels().into_iter().cycle().take(8) {
            let mut cells = scene(&rule, &mut rng);
            let mut simulation = simulation(&cells, rule, rng.u8(..4) > 0);
            simulation.converter.simd = simd;
            for _ in 0..6 {
                let generations = rng.u32(1..30);
                simulation
                    .choose([Engine::Auto, Engine::Tiles, Engine::Sparse][rng.usize(..3)])
                    .unwrap();
                simulation.advance(&mut generations.into(), Brake::NONE).unwrap();
                advance(&mut cells, &rule, generations);
                assert_has(&simulation, &cells);
            }
        }
    }
}

#[test]
fn a_long_run_keeps_to_them_while_tiles_sleep_and_periods_are_skipped() {
    let mut rng = Rng::with_seed(2);
    for rule in ["B3/S23", "B3/S23:T50,29", "B3/S23:P60,60"].map(|it| it.parse::<Rule>().unwrap()) {
        for is_recorded in [true, true, false] {
            let mut cells = scene(&rule, &mut rng);
            let mut simulation = simulation(&cells, rule, is_recorded);
            simulation.advance(&mut 4_321u32.into(), Brake::NONE).unwrap();
            advance(&mut cells, &rule, 4_321);
            assert_has(&simulation, &cells);
        }
    }
}

#[test]
fn a_ship_on_a_torus_is_recorded_until_it_is_back_in_place() {
    let rule = "B3/S23:T41,43".parse().unwrap();
    let glider = shape(GLIDER).iter().map(|cell| (cell.into(), 1)).collect();
    let mut simulation = simulation(&glider, rule, true);
    simulation.advance(&mut BigUint::from(10u8).pow(30), Brake::NONE).unwrap();
    assert_eq!(simulation.layers().unwrap()[Layer::Envelope].population(), (41 * 43 - 5u32).into());
}

#[test]
fn walls_outlast_the_compaction_of_tiles() {
    let dust = (0..6_000).map(|at| ((at % 80 * 48 - 4_000, at / 80 * 48), 1));
    let mut cells: Cells = shape(GLIDER).iter().map(|cell| (cell.into(), 1)).collect();
    cells.extend((0..20).map(|at| ((149_990 + at, 150_000), 6)).chain(dust));
    let mut simulation = simulation(&cells, Rule::LIFE, false);
    simulation.advance(&mut 1_000_000u32.into(), Brake::NONE).unwrap();
    assert!(simulation.memory_used() < 200_000, "{}", simulation.memory_used());
    assert!(simulation.board.bounds().is_none_or(|bounds| bounds.x < 150_010.into()));
}
