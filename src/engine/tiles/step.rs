//! What all threads read during one step.

use fearless_simd::Level;

use super::axis::Axis;
use super::layout::{Phase, Position};
use super::map::Links;
use crate::engine::kernel::Block;

pub(super) struct Step<'a> {
    pub(super) simd: Level,
    pub(super) phase: Phase,
    pub(super) generations: u32,
    pub(super) source: &'a [Block],
    pub(super) links: &'a [Links],
    pub(super) positions: &'a [Option<Position>],
    pub(super) axes: (&'a Axis, &'a Axis),
}
