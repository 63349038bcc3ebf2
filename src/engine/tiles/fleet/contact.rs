//! Whether a ship and the things right beside it evolve as they would apart, cell for cell.
//!
//! Only cells that neighbour the ship are judged. Any other cell is judged with another ship, or
//! sees nothing but tiles.

use num_integer::Integer;

use crate::engine::frame::Frame;
use crate::engine::ships::{Roster, Voyage};
use crate::engine::tiles::field::Field;
use crate::engine::tiles::layout::MARGIN;
use crate::flight::Time;
use crate::geometry::Vector;

/// Whether two sets of cells stay distinct, and together give what they would apart, within
/// `region`. They are given in one generation, and as each would be in the next.
fn are_independent(now: [Frame; 2], next: [Frame; 2], region: Frame, field: &mut Field) -> bool {
    let ([a, b], [next_a, next_b]) = (now, next);
    let interference = field.evolved(a | b) ^ (next_a | next_b);
    ((interference | (a & b) | (next_a & next_b)) & region).is_empty()
}

impl<W: Copy> Roster<W> {
    fn frame(&self, voyage: Voyage, time: Time, corner: Vector) -> Frame {
        Frame::of(self.catalogue.patch_at(voyage, time), corner)
    }

    /// Whether a ship can fly beside others of its velocity for ever, whichever of them land. So
    /// it must get on with each alone, and no cell may neighbour three of them.
    pub(super) fn can_join(&self, ship: Voyage, others: &[Voyage], field: &mut Field) -> bool {
        let period = |voyage: &Voyage| self.catalogue.kind(voyage.kind).period();
        let common = others.iter().fold(period(&ship), |common, other| common.lcm(&period(other)));
        others.is_empty()
            || (0..common as Time).all(|time| {
                let corner = Frame::corner_around(self.course(ship).zone_at(time));
                let [own, next] = [time, time + 1].map(|time| self.frame(ship, time, corner));
                let (aura, mut shared) = (own.aura(), Frame::EMPTY);
                others.iter().all(|&other| {
                    let [theirs, later] =
                        [time, time + 1].map(|time| self.frame(other, time, corner));
                    let between = aura & theirs.aura();
                    let is_third = !(between & shared).is_empty();
                    shared = shared | between;
                    !is_third && are_independent([own, theirs], [next, later], aura, field)
                })
            })
    }

    /// Whether a ship and its companions get on with the tiles for the longest step.
    pub(super) fn grazes(&self, ship: Voyage, field: &mut Field) -> bool {
        let (course, end) = (self.course(ship), self.time + Time::from(MARGIN));
        let corner = Frame::corner_around(course.zone_at(self.time).union(course.zone_at(end)));
        let flotilla = self.companions(course);
        let flotilla_at = |time| {
            flotilla.iter().fold(Frame::EMPTY, |cells, &it| cells | self.frame(it, time, corner))
        };
        let mut now = [field.frame_at(corner), flotilla_at(self.time)];
        (self.time..end).all(|time| {
            let next = [field.evolved(now[0]), flotilla_at(time + 1)];
            let aura = self.frame(ship, time, corner).aura();
            are_independent(std::mem::replace(&mut now, next), next, aura, field)
        })
    }
}
