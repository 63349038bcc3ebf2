//! Memory: how much a universe may take, and the storage for its large tables.

mod bits;
mod budget;
mod buffer;
mod machine;

pub(crate) use self::bits::{gathered, ones, spread};
pub(crate) use self::budget::Budget;
pub(crate) use self::buffer::{Buffer, prefetch, prefetch_at};
pub(crate) use self::machine::AddressSpace;
