//! Ships that an engine moves by arithmetic: their kinds, where they are, and when each is due.

mod agenda;
mod catalogue;
mod roster;
mod ship;
mod trial;

pub(crate) use self::agenda::Agenda;
pub(crate) use self::catalogue::{
    Catalogue, KindId, LONGEST_PERIOD, LONGEST_SIDE, Sighting, Voyage, Way,
};
pub(crate) use self::roster::Roster;
pub(crate) use self::ship::{Ship, ShipId};
pub(crate) use self::trial::{likely_ship, likely_ships, starts_with_a_ship};
