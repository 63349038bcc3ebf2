//! When to look closely at a population, and what period it hints at.
//!
//! The population is sampled after each stride. It is *watched*, one generation at a time, briefly
//! when the samples look regular, and at length now and then. Guns and puffers can have any period,
//! so there is also a *record* of every fourth generation, which costs next to nothing.

use crate::engine::regularity::{is_regular, period_of};

pub(crate) const STRIDE: u64 = 32;

/// Long enough for the periods of common ash, up to 30. Each watch sees a period three times.
pub(crate) const SHORT_WATCH: u64 = 112;

const LONGEST_WATCH: u64 = 1 << 20;

/// The record is first read at this time, and has every so many generations: one step of the tiles.
const FIRST_READING: u64 = 256;
const RECORD_STRIDE: u64 = 4;

/// Samples look regular if they agree so many times at a lag of up to so many strides.
const AGREEMENTS: usize = 3;
const LAGS: usize = 15;

#[derive(Default)]
pub(crate) struct Schedule {
    limit: u64,
    /// The latest samples.
    samples: Vec<u64>,
    /// The populations since watching began.
    watched: Vec<u64>,
    record: Vec<u64>,
    next_reading: u64,
    /// When the watches under way end.
    short_watch: Option<u64>,
    long_watch: Option<u64>,
    next_short_watch: u64,
    /// The hints that were given lately, each with the time from which it may be given again.
    given: Vec<(u64, u64)>,
}

impl Schedule {
    pub(crate) fn new(limit: u64) -> Self {
        Self { limit, next_reading: FIRST_READING, ..Self::default() }
    }

    /// How many generations may pass before the next [`note`](Self::note).
    pub(crate) fn next_step(&self, time: u64) -> u64 {
        if self.is_watching() || time < STRIDE {
            return 1;
        }
        (RECORD_STRIDE - time % RECORD_STRIDE).min(self.limit - time)
    }

    /// Ends the long watch, for a population that no period can describe.
    pub(crate) fn forgo_long_watch(&mut self) {
        if self.long_watch.take().is_some() && !self.is_watching() {
            self.watched.clear();
        }
    }

    fn is_watching(&self) -> bool {
        self.short_watch.or(self.long_watch).is_some()
    }

    /// Takes in a population, and returns a hint if a proof is worth attempting. Being asked again
    /// means that the proof failed.
    pub(crate) fn note(&mut self, time: u64, population: u64) -> Option<u64> {
        if self.is_watching() {
            self.watched.push(population);
        }
        let hint = self.end_watches(time).or(self.keep_record(time, population));
        self.given.retain(|&(_, until)| time < until && time < self.limit);
        let hint = hint.filter(|hint| self.given.iter().all(|(given, _)| given != hint));
        self.given.extend(hint.map(|hint| (hint, time + time / 2)));
        if time.is_multiple_of(STRIDE) {
            self.sample(time, population);
        }
        hint
    }

    /// Adds to the record, and now and then reads a period of growth from its latest part.
    fn keep_record(&mut self, time: u64, population: u64) -> Option<u64> {
        if time < STRIDE || !time.is_multiple_of(RECORD_STRIDE) {
            return None;
        }
        self.record.push(population);
        if time < self.next_reading.min(self.limit - self.limit % RECORD_STRIDE) {
            return None;
        }
        self.next_reading = time + (time / 8).min(LONGEST_WATCH);
        self.record.drain(..self.record.len().saturating_sub(LONGEST_WATCH as usize));
        let all = self.record.len();
        let lag =
            [all / 8, all / 2].into_iter().find_map(|from| period_of(&self.record[from..]))?;
        (population > self.record[all - 1 - lag as usize]).then_some(lag * RECORD_STRIDE)
    }

    fn end_watches(&mut self, time: u64) -> Option<u64> {
        let is_over = |end: &mut u64| time >= self.limit.min(*end);
        let (short, long) = (self.short_watch.take_if(is_over), self.long_watch.take_if(is_over));
        short.or(long)?;
        self.next_short_watch = time + time / 16;

        // What has become regular only during a long watch shows in its later part.
        let all = self.watched.len();
        let lengths = [long.map(|_| all), long.map(|_| all / 2), Some(SHORT_WATCH as usize)];
        let hint = (lengths.into_iter().flatten())
            .find_map(|length| period_of(&self.watched[all.saturating_sub(length)..]));
        if !self.is_watching() {
            self.watched.clear();
        }
        hint
    }

    /// Keeps a sample, and starts the watches that are due.
    fn sample(&mut self, time: u64, population: u64) {
        if self.samples.len() == 2 * LAGS + AGREEMENTS {
            self.samples.remove(0);
        }
        self.samples.push(population);

        let length = if (time - STRIDE..time).contains(&(self.limit - self.limit / 4)) {
            Some(time / 3)
        } else {
            (time >= 2048 && time.is_power_of_two() && time.ilog2() % 2 == 1).then_some(time / 16)
        };
        let end = length.map(|length| time + length.clamp(SHORT_WATCH, LONGEST_WATCH));
        self.long_watch = self.long_watch.max(end);

        if self.short_watch.is_none()
            && time >= self.next_short_watch
            && (time == 4 * STRIDE || self.looks_regular())
        {
            self.short_watch = Some(time + SHORT_WATCH.saturating_sub(self.watched.len() as u64));
        }
    }

    fn looks_regular(&self) -> bool {
        (1..=LAGS).any(|lag| {
            let first = self.samples.len().checked_sub(2 * lag + AGREEMENTS);
            first.is_some_and(|first| is_regular(&self.samples[first..], lag))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hints for a population, each with its time.
    fn hints(limit: u64, population: impl Fn(u64) -> u64) -> Vec<(u64, u64)> {
        let (mut schedule, mut time, mut hints) = (Schedule::new(limit), 0, Vec::new());
        while time < limit {
            time += schedule.next_step(time);
            hints.extend(schedule.note(time, population(time)).map(|hint| (time, hint)));
        }
        hints
    }

    #[test]
    fn growth_is_hinted_at_early_whatever_its_period() {
        for period in [8, 46, 177, 1000, 2700] {
            let gain = |time| 9 + 3 * (time % period % 2);
            let found =
                hints(100_000, |time| time / period * gain(time) + (time % period).pow(3) % 101);
            // Part of a long period can look regular too, so other hints may come first.
            let is_early = |&(time, hint): &(u64, u64)| {
                [period, 2 * period, 4 * period].contains(&hint) && time < 32 * period
            };
            assert!(found.iter().any(is_early), "{period}: {found:?}");
        }
    }

    #[test]
    fn a_hint_that_failed_waits_until_the_time_has_grown_by_half_or_is_up() {
        let found = hints(10_000, |_| 5);
        let (last, earlier) = found.split_last().unwrap();
        assert!(earlier.windows(2).all(|pair| pair[1].0 >= pair[0].0 * 3 / 2), "{found:?}");
        assert_eq!(*last, (10_000, 1));
    }
}
