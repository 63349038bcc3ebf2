//! For each condition of the proof, something that only it rejects.

use super::formula::{RigidCore, Row, Strand, Travel, wide};
use super::*;
use crate::engine::Simulation;
use crate::engine::scenes::{GUN, after, at, shape};
use crate::flight::Band;
use crate::geometry::{Cell, Zone};
use crate::platform::{Brake, Budget};
use crate::rule::Rule;

const REACH: Reach = Reach { generations: 100_000, population: 100_000 };

fn effort() -> Effort<'static> {
    Effort::new(Brake::NONE, Budget::UNLIMITED)
}

fn cells(rle: &str, x: i64, y: i64) -> Pattern {
    at(&shape(rle), x, y)
}

fn scout(cells: Pattern) -> Scout {
    Scout::new(Simulation::new(cells, Rule::LIFE, Budget::UNLIMITED, None), REACH)
}

/// Its gliders have their top left corners on the line `x - y = 14`.
fn gun() -> Pattern {
    shape(GUN)
}

fn is_proved(pattern: Pattern) -> bool {
    matches!(prove(&mut scout(pattern), 60, &mut effort()), Ok(Verdict::Proved(..)))
}

/// The gun's formula, and the gun at its first picture.
fn guessed() -> (Formula, Pattern) {
    let mut run = scout(gun());
    let [a, b, c, d] =
        PICTURES.map(|it| run.picture(60 * it as u64, &mut effort()).unwrap().unwrap());
    (guess::formula([&a, &b, &c, &d], 60, Rule::LIFE, &mut effort()).unwrap(), d)
}

fn is_verified(formula: &Formula, start: Pattern) -> bool {
    matches!(verify(formula.clone(), scout(start), &mut effort()), Ok(Verdict::Proved(..)))
}

fn core(travel: Travel, cell: Cell) -> RigidCore {
    RigidCore { travel, cells: vec![cell], zone: Zone::of(cell) }
}

#[test]
fn a_meeting_that_comes_soon_is_waited_for() {
    for block in [cells("2o$2o!", 430, 400), cells("2o$2o!", 415, 401)] {
        let mut run = scout(&gun() | &block);
        let Ok(Verdict::Proved(formula, first)) = prove(&mut run, 60, &mut effort()) else {
            panic!("it is not proved");
        };
        let periods = 50_000 / formula.period;
        let later = run.picture(first.time + periods * formula.period, &mut effort());
        assert!(formula.is(periods as i64, &later.unwrap().unwrap()));
    }
}

#[test]
fn a_meeting_that_comes_late_is_run_where_it_happens() {
    let far = 1 << 50;
    assert!(is_proved(&gun() | &cells("2o$2o!", far + 30, far)));
    assert!(!is_proved(&gun() | &cells("2o$2o!", far + 15, far + 1)));
}

#[test]
fn a_late_spark_counts_although_it_leaves_no_trace() {
    let ships = |side: i64| {
        &cells("b6o$o5bo$6bo$o4bo$2b2o!", 0, -900)
            | &cells("3bo$bo3bo$o$o4bo$5o!", 1_000_011, side - 900)
    };
    assert!(is_proved(&gun() | &ships(12)));
    assert!(!is_proved(&gun() | &ships(6)));
}

#[test]
fn a_thing_may_reach_out_between_the_pictures() {
    // In the pictures this pentadecathlon is a row of ten, five cells from the stream.
    assert!(!is_proved(&gun() | &cells("10o!", 5021, 5000)));
    assert!(is_proved(&gun() | &cells("10o!", 5030, 5000)));
}

#[test]
fn both_pictures_from_which_the_induction_starts_must_agree() {
    let (formula, start) = guessed();
    let formula = formula.after(40);
    let start = after(start, 40 * 60);
    assert!(is_verified(&formula, start.clone()));

    let spark = Cell::new(-1000, 0);
    let with_spark = &start | &[spark].into_iter().collect();
    assert!(!is_verified(&formula, with_spark.clone()));
    let mut lasting = formula;
    lasting.cores.push(core((0, 0), spark));
    assert!(!is_verified(&lasting, with_spark));
}

/// A formula that has a strand between each given pair of cores, all from the origin.
fn web(travels: &[Travel], pairs: &[[usize; 2]]) -> Formula {
    let origin = Cell::new(0, 0);
    let strand = |&cores: &[usize; 2]| Strand {
        cores,
        rows: vec![Row { first: origin, length: 1 }],
        band: Band(cores.map(|it| (Zone::of(origin), wide(travels[it], 1)))),
    };
    let cores = travels.iter().map(|&travel| core(travel, origin)).collect();
    Formula { rule: Rule::LIFE, period: 4, cores, strands: pairs.iter().map(strand).collect() }
}

fn has_a_timetable(formula: &Formula) -> bool {
    Timetable::of(formula, 1000, &mut effort()).is_some()
}

#[test]
fn three_strands_may_not_share_their_ends_in_a_ring() {
    let corners = [(0, 0), (2, 0), (1, 1)];
    assert!(has_a_timetable(&web(&corners, &[[0, 1], [1, 2]])));
    assert!(!has_a_timetable(&web(&corners, &[[0, 1], [1, 2], [0, 2]])));
}

#[test]
fn things_that_share_no_vector_must_get_clear_of_each_other() {
    let cross = [(0, 0), (2, 2), (2, 0), (0, 2)];
    assert!(has_a_timetable(&web(&cross, &[[0, 2], [1, 3]])));
    assert!(!has_a_timetable(&web(&cross, &[[0, 1], [2, 3]])));
}
