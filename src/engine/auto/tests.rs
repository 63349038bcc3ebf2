//! The pilot's choices on made-up patterns, with their work told in seconds.

use super::{Decision, Gauges, Pilot, Sample, Slice, Spread, TilesReport, TreeSurvey};
use crate::geometry::Zone;

const SECONDS_PER_VISIT: f64 = 25e-9;

fn slice(seconds: f64, generations: f64) -> Slice {
    Slice { generations, work: seconds / SECONDS_PER_VISIT, ..Slice::default() }
}

/// A pattern, as far as the pilot can tell.
#[derive(Clone, Copy)]
struct Model {
    tiles: usize,
    ships: usize,
    visits_per_generation: f64,
    /// The share of its busy tiles whose cells keep coming back.
    familiar: f64,
    /// How many times as fast as tiles HashLife is, after it has run for so many seconds.
    speedup: fn(f64) -> f64,
    /// The population after so many seconds.
    population: fn(f64) -> u64,
    /// How many cells have left home after so many generations.
    leavers: fn(f64) -> u64,
    has_room_to_move: bool,
    /// How fast HashLife fills memory.
    bytes_per_second: f64,
}

const SOUP: Model = Model {
    tiles: 10_000,
    ships: 0,
    visits_per_generation: 2_500.0,
    familiar: 0.0,
    speedup: |_| 0.1,
    population: |_| 1_000_000,
    leavers: |generations| generations as u64,
    has_room_to_move: true,
    bytes_per_second: 0.0,
};

/// HashLife gets twice as fast every 50 µs.
const GUN: Model = Model {
    tiles: 20,
    visits_per_generation: 5.0,
    familiar: 1.0,
    speedup: |seconds| 0.1 * (seconds / 50e-6).exp2(),
    population: |_| 100,
    ..SOUP
};

const MACHINE: Model = Model { population: |_| 100_000, ..SOUP };

const STREAM_MACHINE: Model = Model { ships: 9_000, familiar: 1.0, ..SOUP };

impl Model {
    fn seconds_per_generation(&self) -> f64 {
        self.visits_per_generation * SECONDS_PER_VISIT
    }
}

/// Does for a model what steering does for a board.
struct Run {
    model: Model,
    pilot: Pilot,
    /// The cells, while they are on HashLife.
    tree: Option<TreeSurvey>,
    generations: f64,
    seconds: f64,
    seconds_on_hashlife: f64,
    /// What HashLife holds, running or parked, and the most that it has.
    bytes: f64,
    peak_bytes: f64,
    /// When the pilot asked for each engine.
    to_hashlife: Vec<f64>,
    to_tiles: Vec<f64>,
    /// The credit of each try at a skip, all of which fail.
    skips: Vec<u64>,
    rng: fastrand::Rng,
}

impl Gauges for Run {
    fn survey(&self) -> Option<TreeSurvey> {
        self.tree
    }

    fn live_cells(&self) -> u64 {
        (self.model.population)(self.seconds)
    }

    fn memory_used(&self) -> u64 {
        self.bytes as u64
    }

    fn spread(&self, _: Option<Zone>) -> Option<Spread> {
        Some(Spread { zone: Zone::at((0, 0)), leavers: (self.model.leavers)(self.generations) })
    }

    fn sample(&self) -> Sample {
        Sample { ships: self.model.ships as f64 / self.model.tiles as f64, still: 0.0 }
    }
}

impl Run {
    fn new(model: Model, tree: Option<TreeSurvey>) -> Self {
        Self {
            model,
            pilot: Pilot::default(),
            tree,
            generations: 0.0,
            seconds: 0.0,
            seconds_on_hashlife: 0.0,
            bytes: 0.0,
            peak_bytes: 0.0,
            to_hashlife: Vec::new(),
            to_tiles: Vec::new(),
            skips: Vec::new(),
            rng: fastrand::Rng::with_seed(1),
        }
    }

    /// A run that would take so many seconds on tiles alone.
    fn lasting(model: Model, seconds: f64) -> Self {
        Self::new(model, None).advance(seconds / model.seconds_per_generation())
    }

    fn advance(mut self, mut remaining: f64) -> Self {
        while remaining > 0.0 {
            _ = self.steer(remaining);
            remaining -= self.run_slice(remaining);
        }
        self
    }

    fn steer(&mut self, remaining: f64) -> Decision {
        let mut pilot = std::mem::take(&mut self.pilot);
        let credit = pilot.credit_to_skip(remaining, self);
        self.skips.extend(credit.map(|(_, credit)| credit));
        let decision = pilot.decide(remaining, self);
        self.pilot = pilot;
        match decision {
            Decision::Stay => return decision,
            Decision::MoveToTiles => self.to_tiles.push(self.seconds),
            Decision::MoveToHashLife => self.to_hashlife.push(self.seconds),
        }
        if !self.model.has_room_to_move {
            self.pilot.could_not_move();
        } else if self.tree.take().is_some() {
            if self.pilot.has_outgrown_allowance() {
                self.bytes = 0.0;
            }
            self.pilot.moved_to_tiles();
        } else {
            self.tree = Some(tree(self.model.tiles as f64, 1.0));
            self.pilot.moved_to_tree(self.model.tiles);
        }
        decision
    }

    /// Returns the generations that it made.
    fn run_slice(&mut self, remaining: f64) -> f64 {
        let Model { tiles, ships, familiar, speedup, .. } = self.model;
        let speedup = if self.tree.is_some() { speedup(self.seconds_on_hashlife) } else { 1.0 };
        let cost = self.model.seconds_per_generation() / speedup;
        let generations = (self.pilot.slice() * SECONDS_PER_VISIT / cost).min(remaining);
        let (seconds, slice) = (generations * cost, slice(generations * cost, generations));
        (self.seconds, self.generations) = (self.seconds + seconds, self.generations + generations);
        if self.tree.is_some() {
            self.seconds_on_hashlife += seconds;
            self.bytes += seconds * self.model.bytes_per_second;
            self.peak_bytes = self.peak_bytes.max(self.bytes);
            self.pilot.ran_on_hashlife(slice);
        } else {
            let report = TilesReport { slice, tiles, ships, is_on_signals: false };
            let rng = &mut self.rng;
            let sample = (0..200).map(|i| if rng.f64() < familiar { i % 8 } else { rng.u64(..) });
            self.pilot.ran_on_tiles(report, sample);
        }
        generations
    }
}

/// A tree whose leaves each occur so many times.
fn tree(occupied_leaves: f64, repeats: f64) -> TreeSurvey {
    let distinct_leaves = occupied_leaves / repeats;
    TreeSurvey { occupied_leaves, distinct_leaves }
}

fn first_decision(tree: TreeSurvey) -> Decision {
    Run::new(SOUP, Some(tree)).steer(1e6)
}

#[test]
fn a_soup_stays_on_tiles_with_a_bounded_loss() {
    for seconds in [0.1, 10.0, 1e3, 1e5] {
        let run = Run::lasting(SOUP, seconds);
        assert!(run.tree.is_none());
        assert!(run.seconds < 1.06 * seconds, "{} s for {seconds} s of work", run.seconds);
    }
}

#[test]
fn a_gun_asked_for_a_googol_goes_to_hashlife_within_milliseconds() {
    let run = Run::new(GUN, None).advance(1e100);
    assert!(run.to_hashlife[0] < 2e-3);
    assert!(run.to_tiles.is_empty() && run.seconds < 0.1);
}

#[test]
fn a_losing_turn_ends() {
    let run = Run::lasting(SOUP, 100.0);
    assert!(!run.to_hashlife.is_empty());
    assert_eq!(run.to_tiles.len(), run.to_hashlife.len());
}

#[test]
fn a_turn_that_never_lands_a_jump_ends() {
    let mut run = Run::new(SOUP, Some(tree(1e4, 100.0)));
    let has_left = (0..1000).any(|_| {
        let decision = run.steer(1e6);
        run.pilot.ran_on_hashlife(slice(1e-3, 0.0));
        decision == Decision::MoveToTiles
    });
    assert!(has_left);
}

#[test]
fn turns_get_rarer() {
    // A less hopeless HashLife earns each turn during the last, and they merge into one.
    let starts = Run::lasting(Model { speedup: |_| 0.01, ..SOUP }, 1e4).to_hashlife;
    let gaps: Vec<f64> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.len() >= 3, "{starts:?}");
    assert!(gaps.windows(2).all(|pair| pair[1] > 1.5 * pair[0]), "{starts:?}");
}

#[test]
fn a_machine_may_lose_a_third_and_a_soup_a_twentieth() {
    assert!((0.2..0.35).contains(&share_lost(MACHINE)), "{}", share_lost(MACHINE));
    assert!((0.03..0.06).contains(&share_lost(SOUP)), "{}", share_lost(SOUP));
}

#[test]
fn familiar_tiles_get_a_turn_though_most_of_them_sleep() {
    let filler = Model { visits_per_generation: 50.0, speedup: |_| 100.0, ..SOUP };
    assert!(Run::lasting(filler, 0.1).tree.is_none());
    assert!(Run::lasting(Model { familiar: 1.0, ..filler }, 0.1).tree.is_some());
}

#[test]
fn a_methuselah_gets_one_short_turn_and_then_a_long_rest() {
    let run_from = |seed, familiar| {
        let mut run = Run::new(Model { speedup: |_| 0.2, familiar, ..GUN }, None);
        run.pilot.starts_from(seed);
        while run.seconds < 0.05 {
            _ = run.steer(1e12);
            run.run_slice(1e12);
        }
        run
    };
    let Run { to_hashlife, to_tiles, .. } = run_from(10, 0.0);
    assert!(to_hashlife[0] < 1e-3 && to_tiles[0] < 3e-3 && to_hashlife[1] > 10e-3);
    assert!(run_from(100, 0.0).to_tiles.is_empty());
    let puffer = run_from(10, 0.1);
    assert!(puffer.seconds - puffer.seconds_on_hashlife < 3e-3);
}

#[test]
fn a_skip_is_tried_only_on_steady_cells_and_ever_more_seldom() {
    let skips =
        |leavers, seconds| Run::lasting(Model { leavers, speedup: |_| 1.0, ..GUN }, seconds).skips;
    let steady = skips(|_| 50, 10.0);
    assert!(steady.len() >= 4 && steady[0] < 50_000, "{steady:?}");
    assert!(steady.iter().sum::<u64>() as f64 * SECONDS_PER_VISIT < 0.02 * 10.0, "{steady:?}");
    assert!(skips(|_| 50, 0.01).is_empty());
    assert!(skips(GUN.leavers, 10.0).is_empty());
}

#[test]
fn growth_is_tried_only_in_an_enormous_run_and_again_only_in_a_far_longer_one() {
    let mut run = Run::new(GUN, None);
    for remaining in [1e15, 1e20, 1e20, 1e100, 1e99] {
        _ = run.steer(remaining);
    }
    assert_eq!(run.skips, [33_219, 166_096]);
}

#[test]
fn a_very_long_run_starts_on_hashlife_unless_it_is_a_soup() {
    let first = |model| Run::new(model, Some(tree(1e4, 1.0))).steer(1e12);
    assert_eq!([first(MACHINE), first(SOUP)], [Decision::Stay, Decision::MoveToTiles]);
}

#[test]
fn turns_come_later_while_the_population_dies_down() {
    let dying = Model { population: |seconds| (1e4 / seconds) as u64, ..SOUP };
    let [dying, steady] = [dying, SOUP].map(|model| Run::lasting(model, 100.0).to_hashlife[0]);
    assert!(dying > 10.0 * steady);
}

#[test]
fn a_regular_tree_starts_on_hashlife_and_an_irregular_one_on_tiles() {
    assert_eq!(first_decision(tree(1e4, 4.0)), Decision::Stay);
    assert_eq!(first_decision(tree(1e4, 3.9)), Decision::MoveToTiles);
    let endless = TreeSurvey { occupied_leaves: f64::INFINITY, ..tree(10.0, 1.0) };
    assert_eq!(first_decision(endless), Decision::Stay);
}

#[test]
fn an_engine_without_room_is_seldom_asked_again() {
    let cramped = Model { has_room_to_move: false, ..SOUP };
    let on_tiles = Run::lasting(cramped, 100.0);
    assert_eq!(on_tiles.seconds_on_hashlife, 0.0);
    let on_hashlife = Run::new(cramped, Some(tree(1e4, 1.0))).advance(1e6);
    assert_eq!(on_hashlife.seconds_on_hashlife, on_hashlife.seconds);
    for requests in [on_tiles.to_hashlife, on_hashlife.to_tiles] {
        assert!(requests.len() >= 2, "{requests:?}");
        assert!(requests.windows(2).all(|pair| pair[1] > 2.0 * pair[0]), "{requests:?}");
    }
}

#[test]
fn a_run_that_is_nearly_over_stays_put() {
    let mut on_tiles = Run::lasting(SOUP, 0.1);
    assert!(on_tiles.to_hashlife.is_empty());
    assert_eq!(on_tiles.steer(10.0), Decision::Stay);
    assert_eq!(on_tiles.steer(1e9), Decision::MoveToHashLife);

    // Overdrawn, but what is left takes less time than the move.
    for (remaining, decision) in [(1.0, Decision::Stay), (1e3, Decision::MoveToTiles)] {
        let mut on_hashlife = Run::new(SOUP, Some(tree(1e6, 100.0)));
        assert_eq!(on_hashlife.steer(remaining), Decision::Stay);
        on_hashlife.pilot.ran_on_hashlife(slice(4.0, 0.0));
        (0..50).for_each(|_| {
            on_hashlife.pilot.ran_on_hashlife(slice(3e-3, 1.0));
        });
        assert_eq!(on_hashlife.steer(remaining), decision);
    }
}

const HUNGRY: Model = Model { bytes_per_second: 300e6, ..MACHINE };

#[test]
fn a_vain_turn_ends_at_its_allowance_and_keeps_no_memos() {
    for (population, bytes) in [(SOUP.population, 25e6..45e6), (MACHINE.population, 50e6..90e6)] {
        let run = Run::lasting(Model { population, ..HUNGRY }, 10.0);
        assert!(run.tree.is_none() && run.bytes == 0.0);
        assert!(bytes.contains(&run.peak_bytes), "{} bytes", run.peak_bytes);
    }
}

#[test]
fn a_turn_that_starts_above_its_allowance_still_gets_a_try() {
    let mut run = Run::new(MACHINE, Some(tree(1e4, 100.0)));
    assert_eq!(run.steer(1e5), Decision::Stay);
    run.bytes = 100e6;
    for (seconds, decision) in [(1e-4, Decision::Stay), (0.1, Decision::MoveToTiles)] {
        run.pilot.ran_on_hashlife(slice(seconds, 0.0));
        assert_eq!(run.steer(1e5), decision);
    }
}

#[test]
fn a_promising_turn_may_take_more_memory() {
    let promising = Run::lasting(Model { speedup: |_| 0.7, ..HUNGRY }, 10.0);
    assert!(promising.peak_bytes > 120e6, "{} bytes", promising.peak_bytes);
}

#[test]
fn memory_ends_neither_a_winning_turn_nor_the_warm_up_of_a_long_run() {
    assert!(Run::lasting(Model { speedup: |_| 1.5, ..HUNGRY }, 10.0).to_tiles.is_empty());

    let speedup = |seconds| if seconds < 5.0 { 0.01 } else { 1e6 };
    let [hungry, frugal] = [HUNGRY.bytes_per_second, 0.0]
        .map(|bytes_per_second| Run::lasting(Model { speedup, bytes_per_second, ..HUNGRY }, 1e3));
    assert!(hungry.tree.is_some());
    assert_eq!(hungry.seconds, frugal.seconds);
}

/// The share of a long run that is lost to HashLife.
fn share_lost(model: Model) -> f64 {
    Run::lasting(model, 1e3).seconds / 1e3 - 1.0
}

#[test]
fn a_stream_machine_loses_a_hundredth() {
    let lost = share_lost(STREAM_MACHINE);
    assert!((0.005..0.012).contains(&lost), "{lost}");
}

#[test]
fn a_stream_machine_has_many_ships_and_little_else() {
    let is_stream_machine =
        |ships, tiles| share_lost(Model { ships, tiles, ..STREAM_MACHINE }) < 0.02;
    assert!(is_stream_machine(1_000, 1_999));
    assert!(!is_stream_machine(1_000, 2_000));
    assert!(!is_stream_machine(999, 1_000));
}

#[test]
fn a_stream_machine_whose_ships_have_landed_gets_the_usual_credit() {
    let mut run = Run::lasting(STREAM_MACHINE, 1.0);
    assert_eq!(run.steer(1e4), Decision::Stay);
    run.model.ships = 0;
    run.run_slice(1.0);
    assert_eq!(run.steer(1e4), Decision::MoveToHashLife);
}

#[test]
fn a_very_long_run_of_a_stream_machine_still_reaches_hashlife() {
    let speedup = |seconds| if seconds < 60.0 { 0.01 } else { 1e9 };
    let run = Run::lasting(Model { speedup, ..STREAM_MACHINE }, 1e9);
    assert!(run.tree.is_some() && run.seconds < 200.0, "{} s", run.seconds);
}

#[test]
fn a_stream_machine_is_not_judged_by_its_first_generations() {
    let busy = Model { visits_per_generation: 1_000.0, ..STREAM_MACHINE };
    let mut run = Run::new(busy, None);
    while run.seconds < 0.1 {
        assert_eq!(run.steer(1e7), Decision::Stay);
        run.run_slice(1e7);
    }
    run.model.visits_per_generation = 10.0;
    assert!(run.advance(1e7).to_hashlife.is_empty());
}

#[test]
fn signals_go_first_on_a_circuit_unless_the_run_is_very_short_or_very_long() {
    let run = Run::new(STREAM_MACHINE, Some(tree(1e4, 1.0)));
    assert_eq!([1e2, 1e6, 1e12].map(|it| run.pilot.is_circuit(it, &run)), [false, true, false]);
}

#[test]
fn a_tree_of_streams_leaves_hashlife_soon_unless_it_is_fast_there() {
    let start = Some(tree(STREAM_MACHINE.tiles as f64, 100.0));
    let generations = 10.0 / STREAM_MACHINE.seconds_per_generation();
    let uneven =
        Run::new(Model { speedup: |_| 0.01, ..STREAM_MACHINE }, start).advance(generations);
    assert!(uneven.tree.is_none() && uneven.to_hashlife.is_empty());
    assert!(uneven.seconds_on_hashlife < 0.05, "{} s", uneven.seconds_on_hashlife);

    let speedup = |seconds| if seconds < 0.004 { 0.01 } else { 1e6 };
    let even = Run::new(Model { speedup, ..STREAM_MACHINE }, start).advance(generations);
    assert!(even.to_tiles.is_empty());
}

#[test]
fn hashlife_gets_no_turn_while_ships_are_being_launched() {
    let mut run = Run::new(STREAM_MACHINE, Some(tree(STREAM_MACHINE.tiles as f64, 1.0)));
    assert_eq!(run.steer(1e7), Decision::MoveToTiles);
    let Model { tiles, ships, .. } = run.model;
    for generations in [0.0, 100.0] {
        let report =
            TilesReport { slice: slice(1.0, generations), tiles, ships, is_on_signals: true };
        run.pilot.ran_on_tiles(report, std::iter::empty());
        assert_eq!(run.steer(1e7), Decision::Stay);
    }
}

#[test]
fn small_steps_are_judged_by_their_mean_and_not_by_the_dearest() {
    let (mut run, mut work) = (Run::new(MACHINE, None), 0.0);
    for generation in 0..20_000 {
        _ = run.steer(1.0);
        // HashLife is slower than the mean of tiles, and faster than they are now and then.
        let on_tiles = if generation % 100 == 99 { 10_000.0 } else { 1_000.0 };
        let slice = |work| Slice { generations: 1.0, work, ..Slice::default() };
        if run.tree.is_some() {
            work += 5_000.0;
            run.pilot.ran_on_hashlife(slice(5_000.0));
        } else {
            work += on_tiles;
            let (tiles, ships) = (MACHINE.tiles, 0);
            let report = TilesReport { slice: slice(on_tiles), tiles, ships, is_on_signals: false };
            run.pilot.ran_on_tiles(report, std::iter::empty());
        }
    }
    let on_tiles_alone = 20_000.0 * 1_090.0;
    assert!(work < 1.5 * on_tiles_alone, "{}", work / on_tiles_alone);
}

#[test]
fn tiles_are_not_judged_before_they_can_have_fallen_asleep() {
    let mut run = Run::new(MACHINE, Some(tree(1e4, 1.0)));
    assert_eq!(run.steer(1e4), Decision::MoveToTiles);
    for slice in [slice(1e-3, 4.0), slice(1e-3, 8.0), slice(1e-3, 1e4)] {
        assert_eq!(run.steer(1e4), Decision::Stay);
        let report = TilesReport { slice, tiles: 1_000, ships: 0, is_on_signals: false };
        run.pilot.ran_on_tiles(report, std::iter::empty());
    }
    assert_eq!(run.steer(1e4), Decision::Stay);
}

#[test]
fn familiar_tiles_get_no_turn_that_is_too_short_to_learn_from() {
    let machine = Model { familiar: 1.0, visits_per_generation: 4_000.0, ..MACHINE };
    let turns = [1_000.0, 1_500.0].map(|it| Run::new(machine, None).advance(it).to_hashlife.len());
    assert_eq!(turns, [0, 1]);
}

#[test]
fn an_old_methuselah_in_small_steps_is_still_chaos() {
    let mut run = Run::new(Model { speedup: |_| 0.2, familiar: 0.0, ..GUN }, None);
    run.pilot.starts_from(10);
    let run = (0..1_000).fold(run, |run, _| run.advance(1_000.0));
    assert!(run.seconds > 0.1 && run.seconds_on_hashlife < 0.1 * run.seconds);
}
