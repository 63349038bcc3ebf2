//! What is said of a pattern, and what follows from that at any generation.

pub(super) mod census;
pub(super) mod departures;
pub(super) mod frame;
pub(super) mod identity;
pub(super) mod json;
pub(super) mod law;
pub(super) mod linear;
pub(super) mod names;
pub(super) mod prediction;
pub(super) mod speed;
pub(super) mod start;
pub(super) mod undecided;
#[cfg(feature = "viewer")]
pub(crate) mod words;
