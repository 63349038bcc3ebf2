//! Signals against the sparse engine. Leftovers are folded, squares cooled and the memo flushed far
//! more often than would pay, so that each meets every kind of event.

use fastrand::Rng;

use super::bitmap::Bitmap;
use super::*;
use crate::engine::scenes::*;
use crate::flight::Time;
use crate::geometry::{Cell, Rect};
use crate::pattern::Pattern;
use crate::quadtree::{Canvas, Leaves, Patch};

fn load(cells: &Pattern, rule: Rule, simd: Level, budget: Budget, credit: u64) -> Option<Signals> {
    let canvas = Canvas::of_cells(cells, Budget::UNLIMITED).unwrap();
    Signals::new(rule, Kernel::new(&rule), simd, budget, credit).load(canvas.into(), Brake::NONE)
}

fn life(cells: &Pattern) -> Signals {
    load(cells, Rule::LIFE, Level::new(), Budget::UNLIMITED, u64::MAX).unwrap()
}

/// The signal engine and the sparse one, side by side.
struct Twins {
    signals: Signals,
    expected: Pattern,
    rule: Rule,
}

impl Twins {
    fn new(expected: Pattern) -> Self {
        Self { signals: life(&expected), expected, rule: Rule::LIFE }
    }

    fn knowing(known: &Signals, expected: Pattern) -> Self {
        let mut empty = life(&Pattern::new());
        empty.roster.catalogue = known.roster.catalogue.clone();
        let canvas = Canvas::of_cells(&expected, Budget::UNLIMITED).unwrap();
        Self {
            signals: empty.load(canvas.into(), Brake::NONE).unwrap(),
            expected,
            rule: Rule::LIFE,
        }
    }

    fn with(expected: Pattern, rule: &str, simd: Level) -> Self {
        let rule = rule.parse().unwrap();
        let signals = load(&expected, rule, simd, Budget::UNLIMITED, u64::MAX).unwrap();
        Self { signals, expected, rule }
    }

    fn advance_unchecked(&mut self, generations: u64) {
        let mut left = generations;
        self.signals.advance(&mut left, Brake::NONE);
        assert_eq!(left, 0);
        (0..generations).for_each(|_| self.expected.step_with(&self.rule).unwrap());
    }

    fn advance(&mut self, generations: u64) {
        self.advance_unchecked(generations);
        assert_eq!(self.signals.checked_cells(&self.rule), self.expected);
    }

    fn fold_all(&mut self) {
        self.signals.fold_those_quiet_for(0);
    }

    /// Runs in uneven stretches, with some upkeep after each.
    fn stir(&mut self, generations: u64, rng: &mut Rng) {
        let end = self.signals.roster.time + Time::from(generations);
        while self.signals.roster.time < end {
            self.advance([rng.u64(1..8), rng.u64(8..200)][rng.usize(..2)]);
            match rng.u8(..8) {
                0 => self.signals.flush(),
                1..=3 => self.signals.squares.cool(),
                _ => self.fold_all(),
            }
        }
    }
}

#[test]
fn gliders_enter_a_reflector_at_every_spacing() {
    let mut rng = Rng::with_seed(1);
    for spacing in (14..70).chain([128, 333]) {
        let scene = &stream(GLIDER, spacing, 6) | &reflector(spacing as i64 * 6 / 4 + 90);
        let scene = at(&turned(&scene, &mut rng), rng.i64(-200..200), rng.i64(-200..200));
        let mut twins = Twins::new(scene.clone());
        (0..6).for_each(|_| twins.advance(100 + spacing));
        let is_whole = twins.expected.population() == scene.population();
        assert!(is_whole || spacing < 43, "at {spacing}");
    }
}

#[test]
fn a_reflector_is_worked_out_once_however_many_gliders_pass() {
    let frames = |count| {
        let mut twins =
            Twins::new(&stream(GLIDER, 91, count) | &reflector(count as i64 * 23 + 200));
        twins.advance(91 * count as u64 + 2_000);
        assert_eq!(twins.signals.roster.len(), count);
        twins.signals.recorder.frames
    };
    assert!(frames(60) < 2 * frames(3));
}

#[test]
fn two_ships_meet_at_every_offset_in_open_space_and_beside_the_background() {
    let encounters = [
        (GLIDER, mirrored(&shape(GLIDER), -1, -1), (120, 120), (1, 0), (60_i64, 60)),
        (GLIDER, mirrored(&shape(GLIDER), -1, 1), (120, 0), (0, 1), (60, 60)),
        (LIGHTWEIGHT, mirrored(&shape(HEAVYWEIGHT), -1, 1), (240, 0), (0, 1), (120, 0)),
        (LIGHTWEIGHT, shape(GLIDER), (60, -60), (1, 0), (120, 0)),
    ];
    let mut rng = Rng::with_seed(2);
    for (first, second, (x, y), (dx, dy), place) in encounters {
        for (offset, phase) in (-12..=12).flat_map(|offset| (0..4).map(move |it| (offset, it))) {
            let second = at(&after(second.clone(), phase), x + offset * dx, y + offset * dy);
            let mut scene = &shape(first) | &second;
            if rng.bool() {
                // It heats the squares where they meet, or some of them.
                scene = &scene | &at(&shape(BLOCK), place.0 + rng.i64(-9..9), place.1 + 40);
            }
            let mut twins = Twins::new(at(&scene, rng.i64(-64..0), rng.i64(-64..0)));
            twins.advance(225 + phase);
            twins.advance(60);
        }
    }
}

#[test]
fn three_gliders_meet_at_every_offset() {
    let mut rng = Rng::with_seed(3);
    let glider = |phase, x: i64, y: i64| at(&after(shape(GLIDER), phase), x - 50, y - 50);
    for (x, y) in Zone::new((-6, -6), (6, 6)).points() {
        let second = mirrored(&glider(rng.u64(..4), rng.i64(-3..3), 0), -1, 1);
        let third = mirrored(&glider(rng.u64(..4), x, y), -1, -1);
        let scene = &(&glider(0, 0, 0) | &second) | &third;
        let mut twins = Twins::new(at(&scene, rng.i64(-64..0), rng.i64(-64..0)));
        twins.advance(180);
        twins.stir(60, &mut rng);
    }
}

#[test]
fn ships_of_one_heading_that_start_too_near_each_other_crash() {
    let mut rng = Rng::with_seed(4);
    for ship in [GLIDER, LIGHTWEIGHT] {
        for (x, y) in Zone::new((0, -8), (9, 8)).points() {
            let pair = &shape(ship) | &at(&after(shape(ship), rng.u64(..4)), x, y);
            // In open space, or on legs.
            for block in [-900, 44] {
                let others = &at(&shape(ship), -300, -100) | &at(&shape(BLOCK), 8, block);
                let mut twins = Twins::new(&pair | &others);
                twins.advance(rng.u64(1..6));
                twins.advance(20);
            }
        }
    }
}

#[test]
fn gliders_abreast_touch_just_after_the_ends_of_their_first_legs() {
    // They heat every square on the way, so that neither glider is in the roster.
    let blocks = Zone::new((0, 0), (1, 1)).points();
    let blocks: Pattern = blocks.flat_map(|(x, y)| at(&shape(BLOCK), 126 * x, 126 * y)).collect();
    // A leg ends in the phase in which its ship was first seen.
    let known = life(&shape(GLIDER));
    for y in [4, 5] {
        for phase in 0..16 {
            let glider = |phase| after(shape(GLIDER), phase);
            let pair = &glider(phase % 4) | &at(&glider(phase / 4), 0, y);
            for x in 20..52 {
                let mut twins = Twins::knowing(&known, &at(&pair, x, 20) | &blocks);
                (0..3).for_each(|_| twins.advance(1));
            }
        }
    }
}

#[test]
fn a_reflector_is_destroyed_and_its_eater_rebuilt() {
    // Two gliders that make a block on the lane, after the first glider of the lane has passed.
    let makers = &at(&shape("2bo$obo$b2o!"), -200, -200) | &at(&shape("bo$2o$obo!"), 203, 202);
    let makers = at(&mirrored(&makers, -1, 1), 520, 520);
    let mut rng = Rng::with_seed(5);
    for offset in -6..=6 {
        let lane = at(&stream(GLIDER, 500, 5), offset - 100, -100);
        let scene = &(&lane | &makers) | &at(&shape(BLOCK), 460, 460);
        let mut twins = Twins::new(&scene | &reflector(600));
        (0..30).for_each(|_| {
            twins.advance(rng.u64(90..110));
            twins.fold_all();
        });
    }
}

#[test]
fn a_leftover_is_folded_in_any_generation_of_a_crash_into_it() {
    // Three cells that become a block, which is a signal until it is folded.
    for (offset, time) in (-6..=6).flat_map(|offset| (40..90).map(move |time| (offset, time))) {
        let mut twins = Twins::new(&stream(GLIDER, 40, 2) | &at(&shape("2o$o!"), 28 + offset, 28));
        twins.advance_unchecked(time);
        twins.fold_all();
        twins.advance(120 - time);
    }
}

#[test]
fn streams_of_any_ship_fly_and_lay_no_tracks() {
    for (rule, ship) in [
        ("B3/S23", LOAFER),
        ("B3/S23", HEAVYWEIGHT),
        ("B3/S23", LIGHTWEIGHT),
        ("B36/S23", GLIDER),
        ("B2/S", "b2o$o2bo!"),
        ("B3/S2-i34q", GLIDER),
    ] {
        let fleet: Pattern = (0..6).flat_map(|i| at(&shape(ship), 61 * i, -97 * i)).collect();
        let mut twins = Twins::with(fleet, rule, Level::new());
        twins.advance(3_000);
        let tracks = twins.signals.memo.tracks.len();
        twins.signals.advance(&mut (1 << 50), Brake::NONE);
        let outcome = (twins.signals.roster.len(), twins.signals.memo.tracks.len());
        assert_eq!(outcome, (6, tracks), "{ship} under {rule}");
    }
}

#[test]
fn streams_graze_ash_and_explosions_on_every_instruction_set() {
    let mut rng = Rng::with_seed(6);
    for (round, simd) in (0..36).zip(crate::platform::simd_levels().into_iter().cycle()) {
        let (ship, (x, y)) = [(GLIDER, (160, 160)), (LIGHTWEIGHT, (320, 0))][round % 2];
        let obstacle = match round % 3 {
            0 => at(&shape([BLOCK, "3o!", EATER][rng.usize(..3)]), rng.i64(-9..9), 6),
            1 => at(&soup(&mut rng, 12), rng.i64(-30..30), rng.i64(-30..30)),
            _ => at(&shape("b2o$2o$bo!"), rng.i64(-60..60), rng.i64(-60..60)),
        };
        let scene = &stream(ship, rng.u64(14..40), 10) | &at(&obstacle, x, y);
        let scene = at(&turned(&scene, &mut rng), rng.i64(-200..200), rng.i64(-200..200));
        Twins::with(scene, "B3/S23", simd).stir(800, &mut rng);
    }
}

#[test]
fn a_crash_in_open_space_catches_the_streams_that_pass() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..12 {
        let mut scene = Pattern::new();
        for _ in 0..6 {
            let gliders = at(&stream(GLIDER, rng.u64(60..250), 5), -400 + rng.i64(-12..12), -400);
            scene = &scene | &turned(&gliders, &mut rng);
        }
        let mut twins = Twins::new(scene);
        twins.advance(500);
        twins.stir(1_200, &mut rng);
    }
}

#[test]
fn a_glider_that_has_passed_a_whole_stream_still_meets_the_one_in_its_way() {
    let oncoming =
        |distance, lane| at(&mirrored(&shape(GLIDER), -1, -1), distance - lane, distance);
    // Its spark delays its flight until the others have looked ahead, so it must find them.
    let late = &shape(GLIDER) | &Pattern::from_iter([(-1, -2)]);
    for lane in [-7, 9] {
        let stream = (0..100).flat_map(|i| oncoming(300 + 12 * i, lane));
        let mut twins = Twins::new(&(&late | &stream.collect()) | &oncoming(1_600, 0));
        twins.advance(3_100);
        assert_eq!(twins.signals.roster.len(), 102);
        twins.advance(200);
    }
}

#[test]
fn a_ship_that_misses_another_may_touch_the_next_on_that_lane() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..40 {
        let (ship, lane) = ([LIGHTWEIGHT, HEAVYWEIGHT][rng.usize(..2)], rng.i64(5..9));
        let oncoming = |i: i64| at(&after(shape(ship), rng.u64(..4)), -100 - 20 * i, lane);
        let oncoming = mirrored(&(0..4).flat_map(oncoming).collect(), -1, 1);
        let mut roster = life(&(&shape(LIGHTWEIGHT) | &oncoming)).roster;
        roster.ships.iter_mut().flatten().for_each(|ship| ship.meeting = FOREVER);
        let voyages = Vec::from_iter(roster.iter().map(|(id, ship)| (id, ship.voyage)));
        for &(id, own) in &voyages {
            let cells = |voyage, time| Bitmap::of_ship(roster.catalogue.patch_at(voyage, time));
            let touches = |&time: &Time| {
                let mut others = voyages.iter().filter(|it| it.0 != id);
                others.any(|it| cells(own, time).touches(&cells(it.1, time)))
            };
            let first = (0..200).find(touches).unwrap_or(200);
            assert_eq!(meetings::next_meeting(&mut roster, id, 200).0, first);
        }
    }
}

#[test]
fn soups_run_under_other_rules() {
    let mut rng = Rng::with_seed(8);
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B368/S245", "B3678/S34678", "B2n3/S23-q"];
    for rule in rules {
        Twins::with(soup(&mut rng, 24), rule, Level::new()).stir(600, &mut rng);
    }
    for rule in ["B1/S012345678", "B2/S", "B3/S012345678"] {
        Twins::with(soup(&mut rng, 8), rule, Level::new()).stir(20, &mut rng);
    }
}

#[test]
fn cells_and_windows_are_read_in_mid_run() {
    let mut rng = Rng::with_seed(9);
    let mut twins = Twins::new(&stream(GLIDER, 50, 12) | &reflector(260));
    for _ in 0..20 {
        twins.advance(rng.u64(1..120));
        for Cell { x, y } in twins.expected.iter().step_by(7) {
            let beside = Cell { x: x + 1, y };
            assert_eq!(twins.signals.get(beside), twins.expected.contains(beside));
            let (mut seen, window) = (Pattern::new(), Rect::new(x - 3, y - 3, 70, 9));
            let mut add = |patch: Patch<'_>| {
                seen.extend(patch.narrowed_cells());
                Ok(())
            };
            twins.signals.for_each_patch(Some(window), &mut add).unwrap();
            assert!(window.cells().all(|it| seen.contains(it) == twins.expected.contains(it)));
        }
    }
}

#[test]
fn a_tight_budget_is_kept_by_flushing() {
    let scene = &stream(GLIDER, 60, 12) | &at(&soup(&mut Rng::with_seed(10), 30), 200, 200);
    let (mut roomy, mut tight) = (Twins::new(scene.clone()), Twins::new(scene));
    tight.signals.set_budget(Budget::new(280_000));
    for _ in 0..20 {
        roomy.advance(100);
        tight.advance(100);
        assert!(tight.signals.memory_used() < 280_000);
    }
    assert!(roomy.signals.memory_used() > 360_000);
}

#[test]
fn a_load_counts_the_leaves_and_the_growth_of_the_background() {
    // The last of so many frames doubles their table.
    let places = (0..3_585).map(|at| (at % 60 * 32, at / 60 * 32));
    let blocks = places.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
    let blocks = at(&blocks.collect(), 4, 4);
    let loaded = life(&blocks);
    let leaves = Leaves::from(Canvas::of_cells(&blocks, Budget::UNLIMITED).unwrap());
    let peak = loaded.memory_used() + loaded.background.memory_used() / 2 + leaves.memory_used();
    let fits = |bytes| load(&blocks, Rule::LIFE, Level::new(), Budget::new(bytes), 0).is_some();
    assert_eq!([fits(peak - 50_000), fits(peak + 50_000)], [false, true]);
}

#[test]
fn it_gives_up_if_ships_alone_exceed_the_budget() {
    let mut signals = life(&stream(GLIDER, 100, 500));
    signals.flush();
    signals.set_budget(Budget::new(signals.memory_used() / 2));
    signals.keep_within_limits();
    assert!(signals.has_given_up());
}

#[test]
fn it_gives_up_on_chaos_or_a_large_signal_and_keeps_the_cells() {
    let chaos = soup(&mut Rng::with_seed(11), 60);
    for (cells, rule, credit) in [(chaos, "B3/S23", 100_000), (shape(BLOCK), "B1/S1234", u64::MAX)]
    {
        let (rule, mut left) = (rule.parse().unwrap(), 1_000);
        let mut signals = load(&cells, rule, Level::new(), Budget::UNLIMITED, credit).unwrap();
        signals.advance(&mut left, Brake::NONE);
        assert!(signals.has_given_up() && left > 0);
        let mut expected = cells;
        (left..1_000).for_each(|_| expected.step_with(&rule).unwrap());
        assert_eq!(signals.checked_cells(&rule), expected);
    }
}

#[test]
fn a_circuit_works_near_the_ends_of_i64_and_its_glider_stops_short_of_them() {
    let scene = &stream(GLIDER, 50, 3) | &reflector(200);
    for (x, y) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let far = i64::MAX - 100_000;
        let mut twins = Twins::new(at(&scene, x * far, y * far));
        twins.advance(1_500);
        let mut left = u64::MAX;
        twins.signals.advance(&mut left, Brake::NONE);
        assert!(twins.signals.has_given_up() || (x, y) == (-1, 1) || (x, y) == (1, -1));
        assert_eq!(twins.signals.checked_cells(&Rule::LIFE).population(), scene.population());
    }
    for outside in [at(&scene, i64::MAX - 1_000, 0), at(&shape(BLOCK), 0, i64::MIN)] {
        assert!(load(&outside, Rule::LIFE, Level::new(), Budget::UNLIMITED, u64::MAX).is_none());
    }
}
