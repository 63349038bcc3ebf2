//! The calls that a search makes by the million, each on a different soup of about twenty cells.

use std::hint::black_box;

use criterion::Criterion;
use lifeplane::grid::Stepper;
use lifeplane::{Format, Pattern, Rect, Rule, Symmetry, Universe};

use crate::support::{file, soup};

/// Times a call on each input in turn, with the one after it.
fn each<T, R>(criterion: &mut Criterion, name: &str, inputs: &[T], call: impl Fn(&T, &T) -> R) {
    let mut pairs = inputs.windows(2).cycle();
    criterion.bench_function(&format!("small/{name}"), |bencher| {
        bencher.iter(|| pairs.next().map(|pair| call(black_box(&pair[0]), &pair[1])));
    });
}

pub fn calls(criterion: &mut Criterion) {
    let sets = Vec::from_iter((0..1000).map(|seed| soup(seed, 6)));
    let universes = Vec::from_iter(sets.iter().cloned().map(Universe::from));
    let texts = Vec::from_iter(universes.iter().map(|it| file(it, Format::Rle)));
    let ashes = Vec::from_iter(sets.iter().map(|it| it.after(10_000).unwrap()));

    each(criterion, "Pattern/translate", &sets, |it, _| it.translated(17, -5).unwrap());
    each(criterion, "Pattern/rotate", &sets, |it, _| it.transformed(Symmetry::Rotate90).unwrap());
    each(criterion, "Pattern/union", &sets, |a, b| a | b);
    each(criterion, "Pattern/compare", &sets, |a, b| a == b);
    each(criterion, "Pattern/after-1", &sets, |it, _| it.after(1).unwrap());
    each(criterion, "Pattern/after-256", &sets, |it, _| it.after(256).unwrap());
    each(criterion, "Pattern/canonical", &sets, |it, _| it.canonical().unwrap());
    each(criterion, "Pattern/components", &sets, |it, _| Pattern::components(it));
    each(criterion, "Pattern/envelope-64", &sets, |it, _| it.envelope(64).unwrap());
    each(criterion, "Pattern/objects", &ashes, |it, _| it.objects().unwrap());

    each(criterion, "Universe/parse", &texts, |it, _| Universe::read(&it[..]).unwrap());
    each(criterion, "Universe/translate", &universes, |it, _| it.translated(17, -5).unwrap());
    each(criterion, "Universe/rotate", &universes, |it, _| {
        it.transformed(Symmetry::Rotate90).unwrap()
    });
    each(criterion, "Universe/union", &universes, |a, b| (a | b).unwrap());
    each(criterion, "Universe/compare", &universes, |a, b| a == b);
    each(criterion, "Universe/after-1", &universes, |it, _| it.after(1u8).unwrap());
    each(criterion, "Universe/after-256", &universes, |it, _| it.after(256u16).unwrap());

    let mut torus = soup(1, 32).to_grid::<u8>(Rect::new(0, 0, 32, 32)).unwrap().concat();
    let mut stepper = Stepper::new(Rule::LIFE).unwrap().wrapping(true);
    criterion.bench_function("small/torus-32", |bencher| {
        bencher.iter(|| stepper.advance(&mut torus, 32, 1).unwrap())
    });
}
