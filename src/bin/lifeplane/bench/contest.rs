//! Timing every program on one pattern.
//!
//! Each first has a *trial* that is not counted, in which all its algorithms run. Those that are
//! clearly slower than its best are dropped. The rest then run in turn with those of the other
//! programs, so that a busy spell slows all alike, and the one with the least median is reported.

use std::time::Duration;

use anyhow::Result;
use lifeplane::BigUint;

use super::program::{Answer, Entrant, Program};
use super::results::{Mark, Row, Status, Timing};
use super::workload::Workload;
use crate::text::brief;

/// A length is worth timing if it is the longest of 2^4, 2^7 and so on that some rival runs in this
/// time, up to 2^40. If there is none, it is 2.
const WORTHWHILE: Duration = Duration::from_millis(500);
const LONGEST_EXPONENT: u64 = 40;

/// An algorithm that suits a pattern badly would use up the whole limit. So a trial starts with a
/// short one, which grows by a factor until some algorithm finishes.
const FIRST_LIMIT: Duration = Duration::from_millis(150);
const LIMIT_GROWTH: u32 = 4;

/// An algorithm, and how its run in the trial ended.
type Tried<'a> = (Entrant<'a>, Result<Answer, Mark>);

/// The time within which an algorithm may be as fast as the best so far, but for noise.
fn reach(tried: &[Tried<'_>]) -> Option<Duration> {
    let best = tried.iter().flat_map(|(_, outcome)| outcome).map(|it| it.usage.wall).min()?;
    Some(best * 3 / 2 + Duration::from_millis(10))
}

/// A length that the rivals' times choose, if any of them can start on the pattern.
pub fn length(rivals: &[Program], work: &Workload, limit: Duration) -> Result<Option<BigUint>> {
    let mut entrants = rivals.iter().filter_map(|it| it.entrants(work).ok()).flatten();
    let Some(mut entrant) = entrants.next() else { return Ok(None) };
    let mut reached = BigUint::from(2u8);
    while reached.bits() <= LONGEST_EXPONENT {
        let longer = &reached * 8u8;
        if entrant.run(&longer, WORTHWHILE.min(limit))?.is_ok() {
            reached = longer;
        } else if let Some(next) = entrants.next() {
            entrant = next;
        } else {
            break;
        }
    }
    Ok(Some(reached))
}

pub struct Contest<'a> {
    pub work: &'a Workload,
    pub generations: &'a BigUint,
    pub limit: Duration,
    /// What the first program, which is lifeplane, has counted.
    pub population: Option<BigUint>,
}

/// An algorithm, with its runs so far or the mark that has ended them.
type Record<'a> = (Entrant<'a>, Result<Option<Timing>, Mark>);

impl<'a> Contest<'a> {
    /// A row for each program.
    pub fn run(&mut self, programs: &'a [Program], runs: usize) -> Result<Vec<Row>> {
        let mut teams: Vec<Result<Vec<Record<'_>>, Mark>> = Vec::new();
        for program in programs {
            let trial = match program.entrants(self.work) {
                Ok(entrants) => Ok(self.trial(entrants)?),
                Err(mark) => Err(mark),
            };
            if teams.is_empty() {
                let mut answers = trial.iter().flatten().flat_map(|(_, outcome)| outcome);
                self.population = answers.next().map(|answer| answer.population.clone());
            }
            let untimed = |(entrant, outcome): Tried<'a>| (entrant, outcome.map(|_| None));
            teams.push(trial.map(|tried| tried.into_iter().map(untimed).collect()));
        }
        for _ in 0..runs {
            for (entrant, record) in teams.iter_mut().flatten().flatten() {
                let Ok(timing) = record else { continue };
                match self.checked(entrant, self.limit)? {
                    Ok(answer) => Timing::add(timing, answer.usage),
                    Err(mark) => *record = Err(mark),
                }
            }
        }
        let row = |(program, team): (&Program, Result<_, _>)| match team {
            Ok(records) => self.row(records),
            Err(mark) => Row::marked(program.name(), None, mark),
        };
        Ok(programs.iter().zip(teams).map(row).collect())
    }

    /// The algorithms that may be a program's best, and those that went wrong.
    fn trial(&self, mut pending: Vec<Entrant<'a>>) -> Result<Vec<Tried<'a>>> {
        let mut limit = if pending.len() > 1 { FIRST_LIMIT } else { self.limit };
        let mut tried = Vec::new();
        while !pending.is_empty() {
            let is_last = limit >= self.limit;
            for entrant in std::mem::take(&mut pending) {
                match self.checked(&entrant, reach(&tried).unwrap_or(limit).min(self.limit))? {
                    Err(Mark { status: Status::TimeLimit, .. }) if !is_last => {
                        pending.push(entrant)
                    }
                    Err(Mark { status: Status::TimeLimit, .. }) if reach(&tried).is_some() => {}
                    outcome => tried.push((entrant, outcome)),
                }
            }
            limit = match reach(&tried) {
                Some(reach) if reach <= limit => break,
                // One that was cut short before the best was known may still be within reach.
                Some(reach) => reach,
                None => limit.saturating_mul(LIMIT_GROWTH),
            };
        }
        let reach = reach(&tried).unwrap_or_default();
        tried.retain(|(_, outcome)| !outcome.as_ref().is_ok_and(|it| it.usage.wall > reach));
        Ok(tried)
    }

    fn checked(&self, entrant: &Entrant<'_>, limit: Duration) -> Result<Result<Answer, Mark>> {
        Ok(entrant.run(self.generations, limit)?.and_then(|answer| match &self.population {
            Some(ours) if !entrant.agrees(&answer, ours) => {
                let (theirs, ours) = (&answer.population, brief(ours));
                let advice = format!("it counts {} cells, and lifeplane {ours}", brief(theirs));
                let advice = advice + "; check the rule, and that `lifeplane bench` alone agrees";
                Err(Mark::new(Status::Disagrees, advice))
            }
            _ => Ok(answer),
        }))
    }

    /// The best of a program's algorithms. If none has a time, a wrong answer is what matters most.
    fn row(&self, mut records: Vec<Record<'_>>) -> Row {
        let rank = |(_, record): &Record<'_>| match record {
            Ok(timing) => timing.as_ref().map_or(0.0, |timing| timing.wall.median()),
            Err(mark) if mark.status == Status::Disagrees => f64::MAX,
            Err(_) => f64::INFINITY,
        };
        records.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let (Entrant { program, algorithm, .. }, best) = records.remove(0);
        let (timing, mark) = match best {
            Ok(timing) if self.population.is_some() => (timing, None),
            Ok(timing) => (timing, Some(Mark::new(Status::Unchecked, "lifeplane did not finish"))),
            Err(mark) => (None, Some(mark)),
        };
        let note = |(entrant, record): Record<'_>| {
            let is_news = |other: &Mark| mark.as_ref().is_none_or(|it| it.advice != other.advice);
            let other = record.err().filter(is_news)?;
            Some(format!("{} {}: {}", entrant.algorithm, other.status.name(), other.advice))
        };
        let notes = records.into_iter().filter_map(note).collect();
        Row { program: program.name(), algorithm: Some(algorithm), timing, mark, notes }
    }
}
