//! The one way in which work is stopped.
//!
//! Whatever can take long is handed a [`Brake`], and asks it now and then whether to go on. To
//! give some work only a turn, hand it the same brake with an earlier deadline. Work that comes in
//! pieces too small to be worth a look at the clock asks through a [`Meter`].

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::Stop;

/// The one clock. It decides when work stops or changes hands, and never what an answer is.
pub(crate) fn now() -> Instant {
    Instant::now()
}

/// Says whether work is cancelled: an atomic flag, or a function that is asked.
pub(crate) trait CancelFlag: Sync + RefUnwindSafe {
    fn is_set(&self) -> bool;
}

impl CancelFlag for AtomicBool {
    fn is_set(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

impl<F: Fn() -> bool + Sync + RefUnwindSafe> CancelFlag for F {
    fn is_set(&self) -> bool {
        self()
    }
}

impl fmt::Debug for dyn CancelFlag + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CancelFlag")
    }
}

/// A deadline, a cancel flag and a limit on an engine's own count of its work, all optional.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brake<'a> {
    pub(crate) deadline: Option<Instant>,
    pub(crate) cancel_flag: Option<&'a dyn CancelFlag>,
    pub(crate) most_work: Option<u64>,
}

impl<'a> Brake<'a> {
    /// A brake that never comes on.
    pub(crate) const NONE: Self = Self { deadline: None, cancel_flag: None, most_work: None };

    /// The same brake, which also comes on at `deadline`.
    pub(crate) fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(self.deadline.map_or(deadline, |own| own.min(deadline))), ..self }
    }

    /// The same brake, with a deadline that is later by `grace`.
    pub(crate) fn extended(self, grace: Duration) -> Self {
        Self { deadline: self.deadline.map(|deadline| deadline + grace), ..self }
    }

    /// Says why to stop, if there is a reason.
    pub(crate) fn check(self) -> Result<(), Stop> {
        if self.cancel_flag.is_some_and(CancelFlag::is_set) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| now() >= deadline) {
            Err(Stop::Deadline)
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_on(self) -> bool {
        self.check().is_err()
    }

    /// The same for an engine that has done so much work.
    pub(crate) fn is_on_at(self, work: u64) -> bool {
        self.most_work.is_some_and(|most| work >= most) || self.is_on()
    }

    /// A meter that checks this brake once in every `interval` units of work.
    pub(crate) fn every(self, interval: usize) -> Meter<'a> {
        Meter { brake: self, interval, since_check: 0 }
    }
}

/// Counts work, and checks a brake when enough has been done.
#[derive(Debug)]
pub(crate) struct Meter<'a> {
    brake: Brake<'a>,
    interval: usize,
    since_check: usize,
}

impl Meter<'_> {
    #[inline]
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.since_check += work;
        if self.since_check < self.interval {
            return Ok(());
        }
        self.since_check = 0;
        self.brake.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_never_outlasts_the_deadline_that_it_was_cut_from() {
        let (now, later) = (Instant::now(), Instant::now() + Duration::from_secs(3600));
        assert_eq!(Brake::NONE.until(later).check(), Ok(()));
        assert_eq!(Brake::NONE.until(now).until(later).check(), Err(Stop::Deadline));
    }

    #[test]
    fn a_meter_notices_the_flag_within_its_interval() {
        let flag = AtomicBool::new(true);
        let mut meter = Brake { cancel_flag: Some(&flag), ..Brake::NONE }.every(10);
        assert_eq!([meter.spend(6), meter.spend(6)], [Ok(()), Err(Stop::Cancelled)]);
    }
}
