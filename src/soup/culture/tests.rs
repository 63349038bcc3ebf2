use super::*;
use crate::analysis::Identity;
use crate::platform::Budget;
use crate::{Pattern, Symmetry, Universe, catalog};

fn placed(name: &str, x: i64, y: i64) -> Pattern {
    let universe: Universe = catalog::find(name).unwrap().rle().parse().unwrap();
    universe.to_pattern().unwrap().translated(x, y).unwrap()
}

fn specimens() -> Specimens {
    Specimens::new(Rule::LIFE, Budget::UNLIMITED)
}

fn assert_agrees_with_identify(culture: &mut Culture, specimens: &mut Specimens, soup: &Pattern) {
    let mut expected: Vec<String> =
        match Universe::new(soup.clone(), Rule::LIFE).identify().unwrap() {
            Identity::Settles(ash) => ash.objects.into_iter().map(|it| it.apgcode).collect(),
            Identity::Oscillator(it) | Identity::Spaceship(it) => it.apgcode.into_iter().collect(),
            Identity::Dies { .. } => Vec::new(),
            other => panic!("{other:?}"),
        };
    let (cells, mut found) = (soup.iter().collect::<Vec<_>>(), Vec::new());
    assert_eq!(culture.grow(&cells, specimens, &mut found, Brake::NONE).unwrap(), Ending::Settled);
    let mut found: Vec<_> = found.into_iter().map(|it| specimens.apgcode(it)).collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected, "{cells:?}");
}

fn assert_all_agree(soups: impl IntoIterator<Item = Pattern>) {
    let (culture, specimens) = (&mut Culture::new(&Rule::LIFE), &mut specimens());
    soups.into_iter().for_each(|soup| assert_agrees_with_identify(culture, specimens, &soup));
}

#[test]
fn a_lifted_ship_still_hits_or_grazes_what_lies_far_ahead() {
    let ahead = |name| (-8..=8).map(move |lane| placed(name, 200 + lane, 200));
    let targets = ahead("block").chain(ahead("blinker"));
    assert_all_agree(targets.map(|target| &target | &placed("glider", 0, 0)));
}

#[test]
fn ships_that_will_meet_far_away_are_not_both_lifted() {
    let crossing = |y| placed("glider", -300, y).transformed(Symmetry::FlipHorizontal).unwrap();
    assert_all_agree((-6..=6).map(|y| &crossing(y) | &placed("glider", 0, 0)));
}

#[test]
fn a_lifted_ship_flies_into_the_wreck_of_the_one_ahead() {
    let soups = (-4..=4).flat_map(|lane| (0..3).map(move |delay| (lane, 12 + 3 * delay)));
    assert_all_agree(soups.map(|(lane, behind)| {
        let gliders = &placed("glider", 0, 0) | &placed("glider", -behind - 4, -behind);
        &gliders | &placed("block", 150 + lane, 150)
    }));
}

#[test]
fn an_oscillator_is_one_object_in_the_phases_where_it_falls_apart() {
    let phases = |name| placed(name, 0, 0).generations(Rule::LIFE).take(15).map(Result::unwrap);
    assert_all_agree(phases("pentadecathlon").chain(phases("pulsar").take(3)));
}

/// A culture at its first survey.
fn surveyed(soup: &Pattern, specimens: &mut Specimens) -> Culture {
    let mut culture = Culture::new(&Rule::LIFE);
    culture.dish.set(soup.translated(Dish::MIDDLE, Dish::MIDDLE).unwrap(), true);
    culture.run_to(SURVEY_INTERVAL, Dish::run);
    culture.survey(specimens);
    culture
}

#[test]
fn a_period_that_is_only_suggested_proves_nothing() {
    let (specimens, found) = (&mut specimens(), &mut Vec::new());
    let mut culture = surveyed(&placed("glider", 0, 0), specimens);
    culture.dish.set(placed("lwss", Dish::MIDDLE - 200, Dish::MIDDLE), true);
    assert!(matches!(culture.prove(ROUND, specimens, found, Brake::NONE), Err(Some(_))));
}

#[test]
fn a_period_in_which_a_ship_was_eaten_proves_nothing() {
    let (specimens, found) = (&mut specimens(), &mut Vec::new());
    let mut culture = surveyed(&(&placed("glider", 0, 0) | &placed("eater", 50, 50)), specimens);
    // A pulsar keeps the dish awake for the whole period.
    culture.dish.set(placed("pulsar", Dish::MIDDLE - 200, Dish::MIDDLE), true);
    assert_eq!(culture.flights.len(), 1);
    assert!(matches!(culture.prove(240, specimens, found, Brake::NONE), Err(Some(_))));
    assert!(culture.dish.has_recurred() && culture.flights.is_empty());
}

#[test]
fn a_ship_that_is_put_back_takes_the_safety_of_those_beside_it() {
    let (specimens, mut culture) = (&mut specimens(), Culture::new(&Rule::LIFE));
    for x in [Dish::MIDDLE, Dish::MIDDLE + 9] {
        culture.dish.set(placed("glider", x, Dish::MIDDLE), true);
        let plot = Plot { min: [0; 2], max: [2; 2] }.moved([x as i32, Dish::MIDDLE as i32]);
        culture.lift(plot, specimens).unwrap();
    }
    culture.dish.set(placed("block", Dish::MIDDLE + 19, Dish::MIDDLE), true);
    assert!(culture.flights[0].safe_rounds(&culture.dish, 0) > 0);
    culture.check_flights();
    assert!(culture.flights.is_empty());
}
