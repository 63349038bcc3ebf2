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
fn streams_at_least_spacing_fly_until_they_are_eaten() {
    let mut rng = Rng::with_seed(1);
    for spacing in (14..24).chain([30, 46, 90]) {
        let gliders = stream(GLIDER, spacing, 24);
        let end = 24 * spacing as i64 / 4 + 60;
        let mut twins = Twins::new(&gliders | &at(&shape(EATER), end, end)).knowing(&[GLIDER]);
        twins.launch_all();
        twins.advance(8);
        assert_eq!(twins.tiles.ship_count(), 24, "at {spacing}");

        // With half of the stream eaten, only the one or two at the eater have had to land.
        twins.advance(240 + 12 * spacing);
        assert!(twins.tiles.field.population() < 25, "at {spacing}");
        twins.fly(14 * spacing, &mut rng);
        assert_eq!(twins.expected.population(), 7);
    }
    for spacing in [14, 15, 16, 20] {
        let ships = &stream(LIGHTWEIGHT, spacing, 12) | &at(&shape("2o$2o!"), 200, 0);
        assert!(Twins::new(ships).knowing(&[LIGHTWEIGHT]).fly(700, &mut rng) >= 6);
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
fn three_ships_that_neighbour_one_cell_do_not_all_fly() {
    let mut rng = Rng::with_seed(7);
    let known = Twins::new(Pattern::new()).knowing(&[GLIDER]).tiles.fleet;
    let gliders: Vec<_> = (0..4).map(|phase| after(shape(GLIDER), phase)).collect();
    for _ in 0..4000 {
        let mut near = |x, y| at(&gliders[rng.usize(..4)], x + rng.i64(0..3), y + rng.i64(0..3));
        let mut twins = Twins::new(&(&near(4, 4) | &near(8, 3)) | &near(5, 8));
        twins.tiles.fleet = known.clone();
        twins.launch_all();
        if twins.tiles.ship_count() == 3 {
            (0..4).for_each(|_| twins.advance(1));
        }
    }
}

#[test]
fn two_ships_meet_at_every_offset_and_phase() {
    let mirrored = |ship, x, y| mirrored(&shape(ship), x, y);
    let encounters = [
        (GLIDER, mirrored(GLIDER, -1, -1), (60, 60), (1, 0)),
        (GLIDER, mirrored(GLIDER, -1, 1), (60, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(HEAVYWEIGHT, -1, 1), (120, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(LOAFER, -1, 1), (50, 0), (0, 1)),
        (LIGHTWEIGHT, mirrored(GLIDER, 1, 1), (30, -30), (1, 0)),
    ];
    let known = Twins::new(Pattern::new()).knowing(&[GLIDER, LIGHTWEIGHT, HEAVYWEIGHT, LOAFER]);
    for (first, second, (x, y), (dx, dy)) in encounters {
        for (offset, phase) in (-14..=14).flat_map(|offset| (0..4).map(move |it| (offset, it))) {
            let second = at(&after(second.clone(), phase), x + offset * dx, y + offset * dy);
            let mut twins = Twins::new(&shape(first) | &second);
            twins.tiles.fleet = known.tiles.fleet.clone();
            twins.launch_all();
            twins.advance(12 + phase);
            assert!(twins.tiles.ship_count() >= 1);
            twins.advance(170);
        }
    }
}

#[test]
fn streams_graze_ash_and_explosions_on_every_instruction_set() {
    let mut rng = Rng::with_seed(3);
    for (round, simd) in (0..36).zip(crate::platform::simd_levels().into_iter().cycle()) {
        let (ship, (x, y)) = [(GLIDER, (130, 130)), (LIGHTWEIGHT, (260, 0))][round % 2];
        let obstacle = match round % 3 {
            0 => at(&shape(["2o$2o!", "3o!", "b2o$o2bo$b2o!"][rng.usize(..3)]), rng.i64(-9..9), 6),
            1 => at(&soup(&mut rng, 12), rng.i64(-30..30), rng.i64(-30..30)),
            _ => at(&shape("b2o$2o$bo!"), rng.i64(-60..60), rng.i64(-60..60)),
        };
        let scene = &stream(ship, rng.u64(14..40), 10) | &at(&obstacle, x, y);
        let scene = at(&turned(&scene, &mut rng), rng.i64(-200..200), rng.i64(-200..200));
        let mut twins = Twins::with(scene, Rule::LIFE, simd).knowing(&[GLIDER, LIGHTWEIGHT]);
        assert!(twins.fly(700, &mut rng) >= 5);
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
fn edits_in_mid_flight_land_only_the_ships_near_them() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..40 {
        let mut twins = Twins::new(stream(GLIDER, rng.u64(14..200), 16)).knowing(&[GLIDER]);
        twins.launch_all();
        twins.advance(rng.u64(1..40));
        for _ in 0..3 {
            let ships = twins.tiles.ship_count();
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
            assert!(twins.tiles.ship_count() + 4 >= ships);
            twins.advance(rng.u64(1..300));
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
        let fleet: Pattern = (0..6).flat_map(|i| at(&shape(ship), 61 * i, -97 * i)).collect();
        let mut twins = Twins::with(fleet, rule, Level::new());
        twins.advance(6000);
        assert_eq!(twins.tiles.ship_count(), 6, "{ship} under {rule}");
    }
    for rule in ["B36/S23", "B3/S2-i34q", "B368/S245", "B38/S23", "B3/S238", "B2n3/S23-q"] {
        let mut twins = Twins::with(soup(&mut rng, 40), rule.parse().unwrap(), Level::new());
        twins.advance(600);
        twins.fly(400, &mut rng);
    }
}

#[test]
fn a_gun_costs_the_same_however_long_its_stream() {
    let mut twins = Twins::new(shape(GUN));
    twins.advance(3000);
    let mut tiles = twins.tiles;
    tiles.advance(&mut 297_000, Brake::NONE).unwrap();
    assert_eq!(tiles.population(), 36 + 5 * 10_000);
    assert!(tiles.ship_count() > 9_900 && tiles.field.busy_tiles() < 100);
}

#[test]
fn ships_count_against_the_budget_and_stay_on_tiles_without_room() {
    let mut tiles = Twins::new(shape(GUN)).tiles;
    tiles.set_budget(Budget::new(200_000));
    let outcome = tiles.advance(&mut 300_000, Brake::NONE);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
    assert!(tiles.ship_count() > 300 && tiles.memory_used() <= 200_000);
    let generations = tiles.fleet.roster.time as u64;
    assert_eq!(
        tiles.population(),
        after(shape(GUN), generations % 30).population() as u64 + generations / 30 * 5
    );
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
