//! Stopping a run, and going on with it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use lifeplane::{Control, Engine, Error, Format, Options, Stop, Universe};

use crate::support::{ENGINES, moved, on, soup, ten_to};

#[test]
fn a_cancelled_run_is_at_an_exact_generation_and_can_go_on() {
    // Without the gun, tiles would skip to the end of `i64` at once.
    let endless = || &soup(7, 400) | &moved("gosper-gun", 5000, 0);
    for engine in ENGINES {
        let (mut universe, cancel) = (on(engine, endless()), AtomicBool::new(false));
        let mut control = Control::new().cancel_flag(&cancel).progress(|universe| {
            cancel.store(universe.generation() > 0u8.into(), Ordering::Relaxed);
        });
        assert_eq!(universe.run_to(&ten_to(1000), &mut control).unwrap(), Stop::Cancelled);

        universe.advance(3).unwrap();
        let mut unbroken = on(Engine::Auto, endless());
        unbroken.advance_big(&universe.generation()).unwrap();
        assert_eq!(universe.digest().unwrap(), unbroken.digest().unwrap(), "{engine}");
    }
}

#[test]
fn a_function_cancels_work_as_a_flag_does() {
    let asked = AtomicUsize::new(0);
    let is_cancelled = || asked.fetch_add(1, Ordering::Relaxed) >= 5;
    let control = || Control::new().cancel_when(&is_cancelled);
    let gun = Universe::from(moved("gosper-gun", 0, 0));
    let stopped = [
        gun.envelope_controlled(u64::MAX, &control()).err(),
        gun.after_controlled(ten_to(100), &mut control()).err(),
        gun.rewound_controlled(1u8, &mut control()).err(),
    ];
    assert!(stopped.iter().all(|error| matches!(error, Some(Error::Stopped(Stop::Cancelled)))));
}

#[test]
fn many_short_deadlines_add_up_to_the_whole_run() {
    let digests = ENGINES.map(|engine| {
        let mut universe = on(engine, soup(8, 64));
        let soon = || Control::new().deadline(Instant::now() + Duration::from_micros(200));
        while universe.run_to(&ten_to(3), &mut soon()).unwrap() == Stop::Deadline {}
        universe.digest().unwrap()
    });
    assert_eq!(digests, [digests[0]; ENGINES.len()]);
}

#[test]
fn a_past_deadline_or_generation_changes_nothing() {
    let mut universe = on(Engine::Auto, soup(9, 8));
    universe.advance(20).unwrap();
    let mut late = Control::new().deadline(Instant::now());
    assert_eq!(universe.run_to(&ten_to(2), &mut late).unwrap(), Stop::Deadline);
    assert!(matches!(universe.run_to(&ten_to(1), &mut late), Err(Error::PastGeneration { .. })));
    assert_eq!(universe.generation(), 20u8.into());
}

#[test]
fn loading_and_saving_stop_and_cost_no_file() {
    let (universe, folder) = (on(Engine::Auto, soup(10, 1200)), tempfile::tempdir().unwrap());
    let late = Control::new().deadline(Instant::now());
    for name in ["soup.cells", "soup.mc.gz"] {
        let path = folder.path().join(name);
        universe.save(&path).unwrap();
        let saved = std::fs::read(&path).unwrap();
        let loading = Universe::open_controlled(&path, Options::new(), &late).map(drop);
        let saving = universe.save_controlled(&path, Format::Rle, &late).map(drop);
        for outcome in [loading, saving] {
            assert!(matches!(outcome, Err(Error::Stopped(Stop::Deadline))), "{name}: {outcome:?}");
        }
        assert!(std::fs::read(&path).unwrap() == saved);
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn rows_too_long_for_the_budget_are_refused_before_the_first_byte() {
    let doubled = |level| format!("{level} {0} {0} 0 0\n", level - 3);
    let row_of_blocks = format!("[M2]\n$.**$.**$\n{}", String::from_iter((4..=26).map(doubled)));
    let row = Universe::read_with(row_of_blocks.as_bytes(), Options::new().memory(16 << 20));
    let mut file = Vec::new();
    let error = row.unwrap().write(&mut file, Format::Rle).unwrap_err();
    assert_eq!(error.to_string(), "the pattern does not fit in the memory limit of 16.0 MiB");
    assert!(file.is_empty());
}

#[test]
fn a_failure_to_read_has_a_source() {
    let error = Universe::open("no/such.rle").unwrap_err();
    let source = std::error::Error::source(&error).and_then(|source| source.downcast_ref());
    assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
