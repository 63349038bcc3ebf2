//! When things that share no vector are near each other, so that the induction does not hold.

use std::ops::RangeInclusive;

use super::formula::{Formula, Travel, wide};
use crate::flight::{Band, Time};
use crate::platform::Effort;

/// A meeting that is over within so many periods is waited for, which is simplest.
const SOON: Time = 64;

/// No coordinate overflows before this generation.
const LATEST_GENERATION: Time = 1 << 61;

pub(super) struct Timetable {
    /// The picture from which on only visitors meet anything.
    pub(super) calm: i64,
    /// The cores without strands that do, and in which pictures.
    pub(super) visits: Vec<(usize, RangeInclusive<i64>)>,
}

/// A core or a strand.
struct Thing {
    band: Band,
    allowed: [Travel; 2],
    /// Its index, if it is a core without strands.
    loner: Option<usize>,
}

impl Thing {
    fn allows(&self, travel: &Travel) -> bool {
        self.allowed.contains(travel)
    }
}

impl Timetable {
    /// There is none if something never gets clear, or if the calm comes after picture `latest`.
    pub(super) fn of(formula: &Formula, latest: i64, effort: &mut Effort<'_>) -> Option<Self> {
        let things = things(formula);
        // Two things that are both near one cell are no further apart than this.
        let margin = 2 * formula.horizon();
        if has_a_triangle(&things[formula.cores.len()..], margin, effort)? {
            return None;
        }
        let (mut calm, mut later) = (0, Vec::new());
        for (index, one) in things.iter().enumerate() {
            effort.spend(index)?;
            for other in
                things[..index].iter().filter(|it| !it.allowed.iter().any(|v| one.allows(v)))
            {
                match (one.band.times_near(other.band, margin), one.loner.or(other.loner)) {
                    (Some(times), Some(visitor)) if *times.end() > SOON => {
                        later.push((visitor, times))
                    }
                    (Some(times), _) => calm = calm.max(times.end() + 1),
                    (None, _) => {}
                }
            }
        }
        later.sort_by_key(|(_, times)| *times.start());
        let mut visits = Vec::new();
        for (visitor, times) in later {
            if *times.start() <= calm + 1 {
                calm = calm.max(times.end() + 1);
            } else if *times.end() < LATEST_GENERATION / Time::from(formula.period) {
                visits.push((visitor, *times.start() as i64..=*times.end() as i64));
            } else {
                return None;
            }
        }
        (calm <= latest.into()).then_some(Self { calm: calm as i64, visits })
    }
}

/// The cores, and then the strands.
fn things(formula: &Formula) -> Vec<Thing> {
    let cores = formula.cores.iter().enumerate().map(|(index, core)| Thing {
        band: Band::rigid(core.zone, wide(core.travel, 1)),
        allowed: [core.travel; 2],
        loner: formula.strands.iter().all(|it| !it.cores.contains(&index)).then_some(index),
    });
    let strands = formula.strands.iter().map(|strand| Thing {
        band: strand.band,
        allowed: formula.ends(strand),
        loner: None,
    });
    cores.chain(strands).collect()
}

/// Whether three strands may be near one cell, each sharing a vector with each, but none with both.
fn has_a_triangle(strands: &[Thing], margin: i128, effort: &mut Effort<'_>) -> Option<bool> {
    // The ends that two strands do not share, if they share just one and come near.
    let open_ends = |one: &Thing, other: &Thing| {
        let lone =
            |one: &Thing, other: &Thing| one.allowed.into_iter().find(|it| !other.allows(it));
        let ends = lone(one, other).zip(lone(other, one))?;
        let shares = one.allowed.iter().any(|it| other.allows(it));
        (shares && one.band.times_near(other.band, margin).is_some()).then_some(ends)
    };
    for (index, one) in strands.iter().enumerate() {
        for other in &strands[..index] {
            let Some((a, b)) = open_ends(one, other) else { continue };
            effort.spend(strands.len())?;
            let mut closing = strands.iter().filter(|third| third.allows(&a) && third.allows(&b));
            if closing.any(|third| open_ends(third, one).and(open_ends(third, other)).is_some()) {
                return Some(true);
            }
        }
    }
    Some(false)
}
