//! Ships in flight against the sparse engine. Ships are launched far more eagerly than would pay,
//! so that every way of landing is met.

use fastrand::Rng;

use super::*;
use crate::engine::scenes::*;
use crate::error::Error;
use crate::geometry::Symmetry;
use crate::pattern::Pattern;

/// The tile engine and the sparse one, side by side.
struct Twins {
    tiles: Tiles,
    expected: Pattern,
    rule: Rule,
}

impl Twins {
    fn new(pattern: Pattern) -> Self {
        Self::with(pattern, Rule::LIFE, Level::new())
    }

    fn with(expected: Pattern, rule: Rule, simd: Level) -> Self {
        let (kernel, threads) = (Kernel::new(&rule), Threads::default());
        let mut tiles = Tiles::new(&rule, Budget::UNLIMITED, kernel, threads, simd);
        expected.iter().for_each(|cell| tiles.draw(cell.into()).unwrap());
        Self { tiles, expected, rule }
    }

    /// Learns a ship beforehand, and so launches it from wherever it is seen.
    fn knowing(mut self, ships: &[&str]) -> Self {
        for ship in ships {
            for symmetry in Symmetry::ALL {
                let (mut frame, cells) = (Frame::EMPTY, shape(ship).transformed(symmetry).unwrap());
                cells.iter().for_each(|cell| frame.draw(cell.into(), (-16, -16)));
                self.tiles.fleet.roster.catalogue.learn(&frame, &self.rule);
            }
        }
        self
    }

    /// Launches every known ship, whatever is round it.
    fn launch_all(&mut self) {
        let Tiles { field, fleet, .. } = &mut self.tiles;
        for tile in field.map.iter().map(|(tile, _)| tile).collect::<Vec<_>>() {
            for (x, y) in (0..24).flat_map(|y| (0..32).map(move |x| (x, y))) {
                let (frame, corner) = field.frame_from(tile).unwrap();
                if frame.0[y] >> x & 1 == 1
                    && let Some(mut seen) = fleet.roster.catalogue.recognise(&frame, x, y)
                {
                    seen.corner = (corner.0 + seen.corner.0, corner.1 + seen.corner.1);
                    if fleet.launch(seen, field) {
                        field.erase(fleet.roster.catalogue.patch_of(seen)).unwrap();
                    }
                }
            }
        }
    }

    fn advance(&mut self, generations: u64) {
        self.tiles.advance(&mut { generations }, Brake::NONE).unwrap();
        (0..generations).for_each(|_| self.expected.step_with(&self.rule).unwrap());
        assert_eq!(self.tiles.checked_cells(), self.expected);
    }

    /// Runs in uneven stretches with launches between, and returns the most ships that flew one.
    fn fly(&mut self, generations: u64, rng: &mut Rng) -> usize {
        let (mut most, mut done) = (0, 0);
        while done < generations {
            self.launch_all();
            let stretch = [rng.u64(1..8), rng.u64(8..200), 8 * rng.u64(1..30)][rng.usize(..3)];
            self.advance(stretch);
            (most, done) = (most.max(self.tiles.ship_count()), done + stretch);
        }
        most
    }
}

#[test]
fn a_sparse_stream_flies_until_it_is_eaten_and_a_dense_one_lands() {
    let mut rng = Rng::with_seed(1);
    for (spacing, flying) in [(30, 0), (90, 0), (1000, 4)] {
        let end = 8 * spacing as i64 / 4 + 260;
        let scene = &stream(GLIDER, spacing, 8) | &at(&shape(EATER), end, end);
        let mut twins = Twins::new(scene).knowing(&[GLIDER]);
        twins.launch_all();
        twins.advance(8);
        assert_eq!(twins.tiles.ship_count(), 8, "at {spacing}");
        twins.advance(1000 + 4 * spacing);
        assert_eq!(twins.tiles.ship_count(), flying, "at {spacing}");
        twins.fly(100 + 5 * spacing, &mut rng);
        assert_eq!(twins.expected.population(), 7);
    }
}

#[test]
fn ships_that_are_too_near_to_fly_together_are_not_launched_together() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let mut near = || at(&after(shape(GLIDER), rng.u64(..4)), rng.i64(-6..7), rng.i64(-6..7));
        let cluster = &(&near() | &near()) | &(&near() | &near());
        Twins::new(cluster).knowing(&[GLIDER]).fly(20, &mut rng);
    }
}

#[test]
fn two_ships_meet_at_every_offset_and_phase() {
    let mirrored = |ship, x, y| mirrored(&shape(ship), x, y);
    let encounters = [
        (GLIDER, mirrored(GLIDER, -1, -1), (160, 160), (1, 0)),
        (GLIDER, mirrored(GLIDER, -1, 1), (160, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(HEAVYWEIGHT, -1, 1), (320, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(LOAFER, -1, 1), (210, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(GLIDER, 1, 1), (80, -80), (1, 0)),
    ];
    let known = Twins::new(Pattern::new()).knowing(&[GLIDER, LIGHTWEIGHT, HEAVYWEIGHT, LOAFER]);
    for (first, second, (x, y), (dx, dy)) in encounters {
        for (offset, phase) in (-14..=14).flat_map(|offset| (0..4).map(move |it| (offset, it))) {
            let second = at(&after(second.clone(), phase), x + offset * dx, y + offset * dy);
            let mut twins = Twins::new(&shape(first) | &second);
            twins.tiles.fleet = known.tiles.fleet.clone();
            twins.launch_all();
            // A large ship may lie in no one frame.
            let launched = twins.tiles.ship_count().max(1);
            twins.advance(12 + phase);
            assert_eq!(twins.tiles.ship_count(), launched);
            twins.advance(370);
        }
    }
}

#[test]
fn streams_graze_ash_and_explosions_on_every_instruction_set() {
    let mut rng = Rng::with_seed(3);
    for (round, simd) in (0..36).zip(crate::platform::simd_levels().into_iter().cycle()) {
        let (ship, (x, y)) = [(GLIDER, (330, 330)), (LIGHTWEIGHT, (560, 0))][round % 2];
        let obstacle = match round % 3 {
            0 => at(&shape(["2o$2o!", "3o!", "b2o$o2bo$b2o!"][rng.usize(..3)]), rng.i64(-9..9), 6),
            1 => at(&soup(&mut rng, 12), rng.i64(-30..30), rng.i64(-30..30)),
            _ => at(&shape("b2o$2o$bo!"), rng.i64(-60..60), rng.i64(-60..60)),
        };
        let scene = &stream(ship, rng.u64(30..140), 4) | &at(&obstacle, x, y);
        let scene = at(&turned(&scene, &mut rng), rng.i64(-200..200), rng.i64(-200..200));
        let mut twins = Twins::with(scene, Rule::LIFE, simd).knowing(&[GLIDER, LIGHTWEIGHT]);
        assert!(twins.fly(1500, &mut rng) >= 2);
    }
}

#[test]
fn a_crash_in_open_space_catches_the_streams_that_pass() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..12 {
        let mut scene = Pattern::new();
        for _ in 0..6 {
            let gliders = at(&stream(GLIDER, rng.u64(60..250), 5), -400 + rng.i64(-12..12), -400);
            scene = &scene | &turned(&gliders, &mut rng);
        }
        let mut twins = Twins::new(scene).knowing(&[GLIDER]);
        twins.launch_all();
        (0..10).for_each(|_| twins.advance(170));
    }
}

#[test]
fn edits_in_mid_flight_land_the_ships_near_them() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..40 {
        let mut twins = Twins::new(stream(GLIDER, rng.u64(14..200), 16)).knowing(&[GLIDER]);
        twins.launch_all();
        twins.advance(rng.u64(1..40));
        for _ in 0..3 {
            let target =
                twins.expected.iter().nth(rng.usize(..twins.expected.population())).unwrap();
            let ahead = [0, rng.i64(0..30), rng.i64(0..150)][rng.usize(..3)];
            let block = at(&shape("2o$2o!"), target.x + ahead, target.y + ahead);
            let is_drawn = rng.u8(..4) > 0;
            for cell in block.iter() {
                assert_eq!(twins.tiles.get(cell), twins.expected.contains(cell));
                if is_drawn {
                    twins.tiles.draw(cell.into()).unwrap();
                    twins.expected.insert(cell);
                } else {
                    twins.tiles.erase(cell.into()).unwrap();
                    twins.expected.remove(cell);
                }
            }
            twins.advance(rng.u64(1..300));
        }
    }
}

#[test]
fn a_ship_finds_a_block_that_lies_in_two_districts_by_turns() {
    let known = Twins::new(Pattern::new()).knowing(&[LIGHTWEIGHT]);
    let flying = |x, others: &Pattern| {
        let mut twins = Twins::new(&at(&mirrored(&shape(LIGHTWEIGHT), -1, 1), x, 40) | others);
        twins.tiles.fleet = known.tiles.fleet.clone();
        twins.launch_all();
        twins
    };
    for (x, start) in Zone::new((93, 0), (100, 7)).points() {
        let block = at(&shape(BLOCK), x, 41);
        // Another ship looks at one of the districts first, in either phase.
        for y in [-60, -62] {
            let scout = shape(LIGHTWEIGHT).iter().map(|it| (150 + it.y, y + it.x)).collect();
            flying(300 + start, &(&block | &scout)).advance(420);
        }
        // The same, if it is drawn just before the ship gets there.
        for time in [16, 20] {
            let mut twins = flying(x + 7 + start + time / 2, &Pattern::new());
            twins.advance(time as u64);
            block.iter().for_each(|cell| twins.tiles.draw(cell.into()).unwrap());
            twins.expected |= &block;
            twins.advance(0);
            twins.advance(8);
        }
    }
}

#[test]
fn ships_are_found_by_observation_under_other_rules() {
    let mut rng = Rng::with_seed(6);
    for (rule, ship) in [
        ("B3/S23", LOAFER),
        ("B3/S23", HEAVYWEIGHT),
        ("B36/S23", GLIDER),
        ("B2/S", "b2o$o2bo!"),
        ("B3/S2-i34q", GLIDER),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let fleet: Pattern = (0..6).flat_map(|i| at(&shape(ship), 461 * i, -497 * i)).collect();
        let mut twins = Twins::with(fleet, rule, Level::new());
        twins.advance(20_000);
        assert_eq!(twins.tiles.ship_count(), 6, "{ship} under {rule}");
    }
    for rule in ["B36/S23", "B3/S2-i34q", "B368/S245", "B38/S23", "B3/S238", "B2n3/S23-q"] {
        let mut twins = Twins::with(soup(&mut rng, 40), rule.parse().unwrap(), Level::new());
        twins.advance(600);
        twins.fly(400, &mut rng);
    }
}

#[test]
fn the_gliders_of_a_methuselah_leave_the_tiles() {
    let mut twins = Twins::new(shape("bo$3bo$2o2b3o!"));
    twins.advance(12_000);
    let mut tiles = twins.tiles;
    assert_eq!((tiles.ship_count(), tiles.field.is_asleep()), (13, true));
    tiles.advance(&mut (1 << 60), Brake::NONE).unwrap();
    assert_eq!(tiles.checked_cells().population(), 633);
}

#[test]
fn ships_count_against_the_budget_and_stay_on_tiles_without_room() {
    let fleet: Pattern = (0..40).flat_map(|i| at(&shape(GLIDER), 300 * i, 0)).collect();
    let mut twins = Twins::new(fleet).knowing(&[GLIDER]);
    let budget = twins.tiles.memory_used() + 4_000;
    twins.tiles.set_budget(Budget::new(budget));
    twins.launch_all();
    assert!((1..40).contains(&twins.tiles.ship_count()) && twins.tiles.memory_used() <= budget);
    assert_eq!(twins.tiles.checked_cells(), twins.expected);
}

#[test]
fn a_ship_flies_to_the_edge_of_i64_and_stops_there() {
    for sign in [1, -1] {
        let glider: Pattern = shape(GLIDER).iter().map(|it| (sign * it.x, sign * it.y)).collect();
        let mut tiles = Twins::new(glider).tiles;
        let error = (0..3).find_map(|_| tiles.advance(&mut { u64::MAX }, Brake::NONE).err());
        assert!(matches!(error, Some(Error::CoordinateOverflow)));

        let (laps, phase) = (tiles.fleet.roster.time / 4, tiles.fleet.roster.time % 4);
        let place = |at: i64| i64::try_from(i128::from(sign) * (i128::from(at) + laps)).unwrap();
        let expected = after(shape(GLIDER), phase as u64);
        let expected: Pattern = expected.iter().map(|it| (place(it.x), place(it.y))).collect();
        assert_eq!(tiles.checked_cells(), expected);
        assert!({ expected }.step().is_err());
    }
}
