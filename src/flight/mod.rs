//! Ships, lanes, and when two moving things meet.
//!
//! A *ship* is a set of cells that comes back displaced. Its [`Shape`] is one period of it, found
//! by running it. Left alone it needs no more computing: it is a line in space-time. The
//! engines use that to skip ships, and the proofs to reason about them. Both ask the same
//! question: when can this stop being left alone?
//!
//! **Courses.** Round the line we put a tube: a box that slides at the ship's exact [`Velocity`]
//! and holds all its cells at all times. That is its [`Course`]. Anything that stays put has a
//! course too, of velocity zero. Two sets of cells can affect each other only through a cell that
//! neighbours both, so only when they are within [`REACH`]. The times at which two courses are
//! that near form one interval, which takes four divisions to find.
//!
//! **Lanes.** Courses of one velocity never move relative to each other. Seen from them, any
//! other course is a box that sweeps along a straight line. Its distance from the parallel line
//! through the origin never changes, and is called its *lane*. Only courses on nearly the same
//! lane can be hit, and they are hit in the order in which they lie along it. [`Traffic`] keeps
//! courses sorted that way, once for each direction of approach, so that the next meeting costs a
//! few look-ups however many ships there are.
//!
//! **Why a ship is never landed late.** Every estimate here errs early. A course holds more than
//! its ship, and [`Traffic`] only ever enlarges one. So no cell has two things among its
//! neighbours before the time that is reported, and until then each evolves as if alone. It
//! remains to ask about every pair. Whichever of the two arrives later asks when it first meets
//! *anything*, and asks again when that time comes. Its answer covers the earlier one. Something
//! that leaves makes the others' answers too early, which costs only another question.

mod approach;
mod band;
mod course;
mod heading;
mod leg;
mod shape;
mod ships;
mod traffic;

pub(crate) use self::approach::{FOREVER, REACH, Time, floor_div};
pub(crate) use self::band::Band;
pub(crate) use self::course::{Course, Velocity};
pub(crate) use self::heading::{compass, lane, lane_and_time};
pub(crate) use self::leg::Leg;
pub(crate) use self::shape::{Shape, across_seams, displacement, free_part, shifted, sorted};
pub(crate) use self::ships::{Body, Shapes, seems_a_ship};
pub(crate) use self::traffic::{Onward, Traffic};
