//! Stopping a run, and going on with it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lifeplane::{Control, Engine, Error, Stop};

use crate::support::{ENGINES, on, soup, ten_to};

#[test]
fn a_cancelled_run_is_at_an_exact_generation_and_can_go_on() {
    for engine in ENGINES {
        let (mut universe, cancel) = (on(engine, soup(7, 400)), AtomicBool::new(false));
        let mut control = Control::new().cancel_flag(&cancel).progress(|universe| {
            cancel.store(universe.generation() > 0u8.into(), Ordering::Relaxed);
        });
        assert_eq!(universe.run_to(&ten_to(1000), &mut control).unwrap(), Stop::Cancelled);

        universe.advance(3).unwrap();
        let mut unbroken = on(Engine::Auto, soup(7, 400));
        unbroken.advance_big(&universe.generation()).unwrap();
        assert_eq!(universe.digest().unwrap(), unbroken.digest().unwrap(), "{engine}");
    }
}

#[test]
fn many_short_deadlines_add_up_to_the_whole_run() {
    let digests = ENGINES.map(|engine| {
        let mut universe = on(engine, soup(8, 64));
        let soon = || Control::new().deadline(Instant::now() + Duration::from_micros(200));
        while universe.run_to(&ten_to(3), &mut soon()).unwrap() == Stop::Deadline {}
        universe.digest().unwrap()
    });
    assert_eq!(digests, [digests[0]; 4]);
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
