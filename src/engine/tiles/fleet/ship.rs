//! What is kept of a ship in flight.

use super::catalogue::KindId;
use crate::flight::Time;
use crate::geometry::Vector;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ShipId(pub(crate) u32);

/// A ship's whole path: its kind, its phase at time 0, and how far it then lay from the kind's own
/// cells of that phase.
#[derive(Clone, Copy)]
pub(crate) struct Voyage {
    pub(crate) kind: KindId,
    pub(crate) lead: u8,
    pub(crate) offset: Vector,
}

/// How a ship is kept from the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// It relies on warnings, and on knowing the first district in its way.
    Cruising,
    /// It looks at the tiles ahead of it.
    Close,
    /// It is close, and so near to a change that it looks only at the cells round it.
    Wary,
}

#[derive(Clone, Copy)]
pub(crate) struct Ship {
    pub(crate) voyage: Voyage,
    /// Before this time it is clear of the ships that were flying when it last asked.
    pub(crate) meeting: Time,
    /// When it must next look at the tiles.
    pub(crate) inspection: Time,
    pub(crate) watch: Watch,
}

impl Ship {
    pub(crate) fn due(&self) -> Time {
        self.meeting.min(self.inspection)
    }

    /// Has it look at the tiles no later than `time`, and returns whether it is now due sooner.
    pub(crate) fn hasten(&mut self, time: Time) -> bool {
        let is_sooner = time < self.due();
        self.inspection = self.inspection.min(time);
        is_sooner
    }
}
