//! When a ship first touches another, cell for cell.

use num_integer::Integer;

use super::bitmap::Bitmap;
use crate::engine::ships::{Catalogue, Roster, ShipId, Voyage};
use crate::flight::{Onward, Time};

/// A ship may pass a whole stream on the next lane. So after this many others, it looks no further
/// than so many generations.
const MOST_TRIED: u32 = 64;
const LOOKAHEAD: Time = 1024;

/// A time, at most `horizon`, before which a ship touches no other, unless that one looks again
/// first. With it comes the one that it touches then, if that is known.
pub(super) fn next_meeting<W: Copy>(
    roster: &mut Roster<W>,
    id: ShipId,
    horizon: Time,
) -> (Time, Option<ShipId>) {
    let Roster { traffic, ships, catalogue, time: now, .. } = roster;
    let ship = |id: ShipId| ships[id.0 as usize].as_ref().expect("it is enrolled");
    let period = |id: ShipId| catalogue.kind(ship(id).voyage.kind).period();
    let touch = |other: ShipId, first: Time, last: Time| {
        let last = last.min(ship(other).meeting - 1);
        contact(catalogue, [ship(id).voyage, ship(other).voyage], first, last)
            .map(|time| (time, Some(other)))
    };
    let (course, mut first, mut tried) = (catalogue.course(ship(id).voyage), (horizon, None), 0);
    traffic.companions(course, |other| {
        if other != id {
            // The two are back as they were after both their periods.
            let end = *now + period(id).lcm(&period(other)) as Time;
            first = touch(other, *now, end.min(first.0) - 1).unwrap_or(first);
        }
    });
    traffic.meetings(course, *now..=first.0, |other, near| {
        tried += 1;
        if near < first.0 && tried > MOST_TRIED && near > *now + LOOKAHEAD {
            first = (near, None);
        }
        first = touch(other, near, first.0 - 1).unwrap_or(first);
        if near < first.0 { Onward::AlongLane } else { Onward::ToNextLane }
    });
    first
}

/// The first time from `first` to `last` at which two ships touch.
fn contact(catalogue: &Catalogue, voyages: [Voyage; 2], first: Time, last: Time) -> Option<Time> {
    let [a, b] = Some(voyages).filter(|_| first <= last)?.map(|voyage| catalogue.course(voyage));
    a.times_near(b, first..=last)?.find(|&time| {
        let [a, b] = voyages.map(|voyage| Bitmap::of_ship(catalogue.patch_at(voyage, time)));
        a.touches(&b)
    })
}
