use super::*;
use crate::analysis::{Identity, built_in};
use crate::platform::Budget;
use crate::{Pattern, Symmetry, Universe};

fn cache() -> ObjectCache {
    ObjectCache::new(Rule::LIFE, Budget::UNLIMITED)
}

fn assert_agrees_with_identify(run: &mut SoupRun, cache: &mut ObjectCache, soup: &Pattern) {
    let mut expected: Vec<String> =
        match Universe::new(soup.clone(), Rule::LIFE).identify().unwrap() {
            Identity::Settles(ash) => ash.objects.into_iter().map(|it| it.apgcode).collect(),
            Identity::Oscillator(it) | Identity::Spaceship(it) => it.apgcode.into_iter().collect(),
            Identity::Dies { .. } => Vec::new(),
            other => panic!("{other:?}"),
        };
    let (cells, mut found) = (soup.iter().collect::<Vec<_>>(), Vec::new());
    assert_eq!(run.settle(&cells, cache, &mut found, Brake::NONE).unwrap(), Ending::Settled);
    let mut found: Vec<_> = found.into_iter().map(|it| cache.apgcode(it)).collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected, "{cells:?}");
}

fn assert_all_agree(soups: impl IntoIterator<Item = Pattern>) {
    let (run, cache) = (&mut SoupRun::new(&Rule::LIFE), &mut cache());
    soups.into_iter().for_each(|soup| assert_agrees_with_identify(run, cache, &soup));
}

#[test]
fn a_lifted_ship_still_hits_or_grazes_what_lies_far_ahead() {
    let ahead = |name| (-8..=8).map(move |lane| built_in(name, 200 + lane, 200));
    let targets = ahead("block").chain(ahead("blinker"));
    assert_all_agree(targets.map(|target| &target | &built_in("glider", 0, 0)));
}

#[test]
fn ships_that_will_meet_far_away_are_not_both_lifted() {
    let crossing = |y| built_in("glider", -300, y).transformed(Symmetry::FlipHorizontal).unwrap();
    assert_all_agree((-6..=6).map(|y| &crossing(y) | &built_in("glider", 0, 0)));
}

#[test]
fn a_lifted_ship_flies_into_the_wreck_of_the_one_ahead() {
    let soups = (-4..=4).flat_map(|lane| (0..3).map(move |delay| (lane, 12 + 3 * delay)));
    assert_all_agree(soups.map(|(lane, behind)| {
        let gliders = &built_in("glider", 0, 0) | &built_in("glider", -behind - 4, -behind);
        &gliders | &built_in("block", 150 + lane, 150)
    }));
}

#[test]
fn an_oscillator_is_one_object_in_the_phases_where_it_falls_apart() {
    let phases = |name| built_in(name, 0, 0).generations(Rule::LIFE).take(15).map(Result::unwrap);
    assert_all_agree(phases("pentadecathlon").chain(phases("pulsar").take(3)));
}

/// A soup at its first survey.
fn surveyed(soup: &Pattern, cache: &mut ObjectCache) -> SoupRun {
    let mut run = SoupRun::new(&Rule::LIFE);
    run.arena.set(soup.translated(Arena::MIDDLE, Arena::MIDDLE).unwrap(), true);
    run.run_to(SURVEY_INTERVAL, Arena::run);
    run.survey(cache);
    run
}

#[test]
fn a_period_that_is_only_suggested_proves_nothing() {
    let (cache, found) = (&mut cache(), &mut Vec::new());
    let mut run = surveyed(&built_in("glider", 0, 0), cache);
    run.arena.set(built_in("lwss", Arena::MIDDLE - 200, Arena::MIDDLE), true);
    assert!(matches!(run.prove(ROUND, cache, found, Brake::NONE), Err(Some(_))));
}

#[test]
fn a_period_in_which_a_ship_was_eaten_proves_nothing() {
    let (cache, found) = (&mut cache(), &mut Vec::new());
    let mut run = surveyed(&(&built_in("glider", 0, 0) | &built_in("eater", 50, 50)), cache);
    // A pulsar keeps the arena awake for the whole period.
    run.arena.set(built_in("pulsar", Arena::MIDDLE - 200, Arena::MIDDLE), true);
    assert_eq!(run.flights.len(), 1);
    assert!(matches!(run.prove(240, cache, found, Brake::NONE), Err(Some(_))));
    assert!(run.arena.has_recurred() && run.flights.is_empty());
}

#[test]
fn a_ship_that_is_put_back_takes_the_safety_of_those_beside_it() {
    let (cache, mut run) = (&mut cache(), SoupRun::new(&Rule::LIFE));
    for x in [Arena::MIDDLE, Arena::MIDDLE + 9] {
        run.arena.set(built_in("glider", x, Arena::MIDDLE), true);
        let zone = Zone::new([0; 2], [2; 2]).moved([x as i32, Arena::MIDDLE as i32]);
        run.lift(zone, cache).unwrap();
    }
    run.arena.set(built_in("block", Arena::MIDDLE + 19, Arena::MIDDLE), true);
    assert!(run.flights[0].safe_rounds(&run.arena, 0) > 0);
    run.check_flights();
    assert!(run.flights.is_empty());
}
