//! What is kept of a ship in flight.

use super::catalogue::Voyage;
use crate::flight::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ShipId(pub(crate) u32);

/// A ship, with what its engine notes of it as `W`.
#[derive(Clone, Copy)]
pub(crate) struct Ship<W> {
    pub(crate) voyage: Voyage,
    /// Before this time it is clear of the ships that were flying when it last asked.
    pub(crate) meeting: Time,
    /// When it must next look at the cells that are not ships.
    pub(crate) inspection: Time,
    pub(crate) watch: W,
}

impl<W> Ship<W> {
    pub(crate) fn due(&self) -> Time {
        self.meeting.min(self.inspection)
    }

    /// Has it look at those cells no later than `time`, and returns whether it is now due sooner.
    pub(crate) fn hasten(&mut self, time: Time) -> bool {
        let is_sooner = time < self.due();
        self.inspection = self.inspection.min(time);
        is_sooner
    }
}
