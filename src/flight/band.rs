//! Things that stretch between two moving ends.

use std::ops::RangeInclusive;

use super::approach::{FOREVER, Time, floor_div};
use crate::geometry::{Vector, Zone};

/// Everything between two boxes, each of which moves by its own vector in each unit of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band(pub(crate) [(Zone, Vector); 2]);

impl Band {
    /// A band that does not stretch.
    pub(crate) fn rigid(zone: Zone, travel: Vector) -> Self {
        Self([(zone, travel); 2])
    }

    /// Times from 0 on, outside which the two are more than `margin` apart. They end at
    /// [`FOREVER`] unless a straight line parts the two for good.
    pub(crate) fn times_near(self, other: Self, margin: i128) -> Option<RangeInclusive<Time>> {
        let ([(_, a), (_, b)], [(_, c), (_, d)]) = (self.0, other.0);
        let normals = [(a, b), (c, d), (a, c), (b, d)].map(|(p, q)| (q.1 - p.1, p.0 - q.0));
        let (mut first, mut last) = (0, FOREVER);
        for (x, y) in [(1, 0), (0, 1)].into_iter().chain(normals).filter(|&it| it != (0, 0)) {
            for apart in [(x, y), (-x, -y)].map(|way| self.times_beyond(other, way, margin)) {
                if !apart.is_empty() && *apart.start() == 0 {
                    first = first.max(apart.end() + 1);
                }
                if !apart.is_empty() && *apart.end() == FOREVER {
                    last = last.min(apart.start() - 1);
                }
            }
        }
        (first <= last).then_some(first..=last)
    }

    /// When all of this lies more than `margin` beyond all of `other`, in one direction.
    fn times_beyond(self, other: Self, (x, y): Vector, margin: i128) -> RangeInclusive<Time> {
        let (mut first, mut last) = (0, FOREVER);
        for ((own, own_travel), (theirs, their_travel)) in
            self.0.into_iter().flat_map(|own| other.0.map(|theirs| (own, theirs)))
        {
            let theirs = theirs.inflated(margin);
            let lead = (x * (own.min.0 - theirs.max.0)).min(x * (own.max.0 - theirs.min.0))
                + (y * (own.min.1 - theirs.max.1)).min(y * (own.max.1 - theirs.min.1));
            // The lead must be at least 1.
            match x * (own_travel.0 - their_travel.0) + y * (own_travel.1 - their_travel.1) {
                0 if lead > 0 => {}
                0 => last = -1,
                gain @ 1.. => first = first.max(floor_div(-lead, gain) + 1),
                loss => last = last.min(floor_div(lead - 1, -loss)),
            }
        }
        first..=last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_is_near_what_it_grows_past() {
        let stream = Band([(Zone::at((0, 0)), (0, 0)), (Zone::at((0, 0)), (1, 1))]);
        let near = |x, y, travel| stream.times_near(Band::rigid(Zone::at((x, y)), travel), 2);
        assert_eq!(near(5000, 5004, (0, 0)), Some(5002..=FOREVER));
        assert_eq!(near(5000, 5005, (0, 0)), None);
        assert_eq!(near(-3, -3, (0, 0)), None);
        assert_eq!(near(10, 1000, (0, -5)), Some(198..=198));
        assert_eq!(near(100, 100, (2, 2)), None);
    }
}
