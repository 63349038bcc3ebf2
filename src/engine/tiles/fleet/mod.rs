//! Ships that fly by arithmetic, off the tiles.
//!
//! The board is the cells on tiles together with the ships, and each part evolves as if it were
//! alone. A ship is *launched* on sight, without any care. All the care is in the patrol before
//! each step, which *lands* every ship that might touch anything during it. [`crate::flight`]
//! explains when ships meet each other, and `patrol` how they are kept from the tiles.

mod contact;
mod observers;
mod patrol;

pub(super) use self::patrol::Fleet;
#[cfg(test)]
pub(super) use self::patrol::Watch;
