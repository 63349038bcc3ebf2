//! What a path names, and how each kind is read and written.
//!
//! A regular file is replaced whole. A pipe, a device or an open descriptor is written through.
//! The command includes this module as source, so it imports nothing from the rest of the crate.

pub(crate) mod atomic;
#[cfg(unix)]
mod descriptor;
pub(crate) mod destination;
pub(crate) mod stream;
