//! Finds every way for two gliders to collide, and what each leaves behind:
//! `cargo run --release --example collisions`.

use std::collections::{BTreeMap, HashSet};

use lifeplane::analysis::Identity;
use lifeplane::{Error, Pattern, Symmetry, Universe};

/// How far each glider starts from the crossing. Much closer, and some pairs would start in
/// positions that no two gliders can fly into.
const RUN_UP: i64 = 12;
/// How far the second is moved off its course. Beyond this they miss.
const REACH: i64 = 9;

fn main() -> Result<(), Error> {
    let collisions = collisions()?;
    let mut outcomes = BTreeMap::<String, usize>::new();
    for collision in &collisions {
        *outcomes.entry(outcome(collision)?).or_default() += 1;
    }
    println!("{} collisions of two gliders:", collisions.len());
    for (outcome, count) in outcomes {
        println!("{count:>3}  {outcome}");
    }
    Ok(())
}

/// Each collision once, as it is just before the gliders first affect each other.
fn collisions() -> Result<HashSet<Pattern>, Error> {
    let glider = Pattern::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let first = glider.translated(-RUN_UP, -RUN_UP)?;
    let mut collisions = HashSet::new();
    // The second comes from the side or head on, in any of its four phases.
    for turn in [Symmetry::Rotate90, Symmetry::Rotate180] {
        for phase in 0..4 {
            let second = first.after(phase)?.transformed(turn)?;
            for (dx, dy) in (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| (x, y))) {
                if let Some(pair) = last_moment_apart(first.clone(), second.translated(dx, dy)?)? {
                    collisions.insert(pair.canonical()?);
                }
            }
        }
    }
    Ok(collisions)
}

/// The last generation in which the pair is just two gliders, unless they pass each other by.
fn last_moment_apart(mut a: Pattern, mut b: Pattern) -> Result<Option<Pattern>, Error> {
    for _ in 0..4 * (RUN_UP + REACH) {
        let pair = &a | &b;
        a.step()?;
        b.step()?;
        if pair.after(1)? != &a | &b {
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

fn outcome(collision: &Pattern) -> Result<String, Error> {
    Ok(match Universe::from(collision.clone()).identify()? {
        Identity::Dies { .. } => "nothing".into(),
        Identity::Settles(ash) => {
            let entries = ash.census.iter();
            let objects =
                entries.map(|it| format!("{} x{}", it.name.unwrap_or(&it.apgcode), it.count));
            objects.collect::<Vec<_>>().join(", ")
        }
        other => format!("{other:?}"),
    })
}

#[test]
fn there_are_the_known_71() {
    main().unwrap();
    assert_eq!(collisions().unwrap().len(), 71);
}
