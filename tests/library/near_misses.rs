//! Ships that only just miss each other, or some ash: the series and the lifespan stay exact.

use lifeplane::analysis::{Identity, Settled};
use lifeplane::{Control, Engine, Pattern, Rule, Symmetry, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, cells, on, seeded, stepped};

const MIDDLEWEIGHT: &str = "2bo$o3bo$5bo$o4bo$b5o!";
const HEAVYWEIGHT: &str = "2b2o$o4bo$6bo$o5bo$b6o!";
const GLIDER: &str = "bo$2bo$3o!";

/// The final objects at a generation that may be before the lifespan.
fn objects_at(ash: &Settled, generation: u64) -> Pattern {
    let at_generation = ash.objects.iter().flat_map(|object| {
        let (time, period) = (generation as i64 - ash.lifespan as i64, object.period as i64);
        let (periods, (dx, dy)) = (time.div_euclid(period), object.displacement);
        let phase = stepped(object.cells.clone(), Rule::LIFE, time.rem_euclid(period) as u64);
        phase.translated(periods * dx, periods * dy).unwrap()
    });
    at_generation.collect()
}

/// Holds the lifespan, the closed form and the series to the sparse engine's first generations.
fn assert_exact(start: &Pattern, generations: u64) {
    let identity = Universe::from(start.clone()).identify_with(2000, &mut Control::new()).unwrap();
    let mut universe = on(Engine::Auto, start.clone());
    let series = universe.series(&1u8.into(), &generations.into()).unwrap();
    let mut sparse = start.clone();
    for (generation, sample) in (0u64..).zip(series) {
        let population = sparse.population().into();
        assert_eq!(sample.unwrap().population, population);
        let predicted = identity.population_at(&generation.into());
        assert!(predicted.is_none_or(|predicted| predicted == population), "at {generation}");
        if let Identity::Settles(ash) = &identity
            && generation + 1 >= ash.lifespan
        {
            let is_explained = objects_at(ash, generation) == sparse;
            assert_eq!(is_explained, generation >= ash.lifespan, "at {generation}");
        }
        sparse.step().unwrap();
    }
}

#[test]
fn ships_that_exchange_a_spark_have_not_settled_until_it_is_gone() {
    let pair = |gap: i64| {
        let oncoming = cells("3bo$bo3bo$o$o4bo$5o!").translated(gap + 11, 6).unwrap();
        cells("b6o$o5bo$6bo$o4bo$2b2o!") | oncoming
    };
    for gap in [100, 300, 700] {
        let Ok(Identity::Settles(ash)) = Universe::from(pair(gap)).identify() else { panic!() };
        assert!(ash.lifespan > gap as u64 && ash.objects.len() == 2);
        assert_exact(&pair(gap), gap as u64 + 60);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_ship_that_grazes_something_is_followed_exactly(
        ship in select(&[MIDDLEWEIGHT, HEAVYWEIGHT]),
        other in select(&[MIDDLEWEIGHT, HEAVYWEIGHT, GLIDER, "2o$2o!", "3o!", "b2o$o2bo$b2o!"]),
        symmetry in select(&[Symmetry::FlipHorizontal, Symmetry::Rotate180]),
        (distance, clearance, phase) in (60..100i64, 0..4i64, 0..4u64),
    ) {
        let other = stepped(cells(other).transformed(symmetry).unwrap(), Rule::LIFE, phase);
        let bounds = other.bounds().unwrap();
        let above = -bounds.y() - bounds.height() as i64 - clearance;
        let bystander = built_in("block").translated(0, 40).unwrap();
        assert_exact(&(cells(ship) | other.translated(distance, above).unwrap() | bystander), 260);
    }
}
