//! What a path names, and how each kind is read and written.
//!
//! A regular file is replaced whole. A pipe, a device or an open descriptor is written through.

pub(super) mod atomic;
mod checkpoint;
#[cfg(unix)]
mod descriptor;
pub(super) mod destination;
mod lock;
pub(super) mod stream;
mod target;

pub use self::checkpoint::Checkpoint;
pub(crate) use self::checkpoint::CheckpointFile;
pub use self::target::Target;
#[cfg(feature = "cli")]
pub use self::{stream::stoppable, target::is_standard_stream};
