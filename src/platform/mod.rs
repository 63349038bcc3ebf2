//! All that touches the machine: its clock, threads, vector instructions, memory and files, and the
//! way in which work is stopped.

mod bits;
mod budget;
mod buffer;
mod effort;
pub(crate) mod files;
#[cfg(feature = "cli")]
mod hardware;
mod machine;
mod simd;
mod stop;
mod threads;
pub(crate) mod transfer;

pub(crate) use self::bits::{gathered, ones, ones_of, spread};
pub(crate) use self::budget::Budget;
pub(crate) use self::buffer::{Buffer, prefetch, prefetch_at};
pub(crate) use self::effort::Effort;
#[cfg(feature = "cli")]
pub use self::hardware::hardware;
pub use self::machine::AddressSpace;
#[cfg(test)]
pub(crate) use self::simd::simd_levels;
pub(crate) use self::simd::{dispatch, simd_level};
pub(crate) use self::stop::{Brake, Meter, now};
pub(crate) use self::threads::{
    ThreadPool, Threads, alongside, cores, current_num_threads, join, yield_now,
};
