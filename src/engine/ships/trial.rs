//! Picking out the groups of cells that may be ships.

use fearless_simd::Level;

use super::catalogue::{LONGEST_PERIOD, LONGEST_SIDE};
use crate::engine::frame::Frame;
use crate::engine::kernel::{Kernel, SIDE};
use crate::flight::seems_a_ship;
use crate::geometry::Vector;
use crate::quadtree::Patch;

/// Whether the first live cell of a square seems to be part of a ship that could fly.
pub(crate) fn starts_with_a_ship(rows: [u32; SIDE], kernel: &mut Kernel, simd: Level) -> bool {
    (0..).zip(rows).find(|&(_, row)| row != 0).is_some_and(|(y, row)| {
        let evolved = |cells: Frame| Frame(kernel.next_rows(simd, &cells.0));
        likely_ships(Frame(rows), (row.trailing_zeros().into(), y), evolved).next().is_some()
    })
}

/// The groups round a live cell that come back displaced, smallest first.
pub(crate) fn likely_ships(
    frame: Frame,
    (x, y): Vector,
    mut evolved: impl FnMut(Frame) -> Frame,
) -> impl Iterator<Item = Frame> {
    let cell = Frame::of(Patch { x, y, rows: &[1] }, (0, 0));
    // Sparks may be a few cells from their ship.
    let mut groups: Vec<_> = (1..=3).map(|hop| frame.joined_to(cell, hop)).collect();
    groups.dedup();
    groups.into_iter().filter(move |&group| likely_ship(group, &mut evolved))
}

/// Whether all the cells of a frame seem to come back displaced.
pub(crate) fn likely_ship(frame: Frame, mut evolved: impl FnMut(Frame) -> Frame) -> bool {
    seems_a_ship(frame.0, (LONGEST_PERIOD, LONGEST_SIDE as u32), |&rows| evolved(Frame(rows)).0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd_level;
    use crate::rule::Rule;

    #[test]
    fn junk_on_the_border_does_not_hide_the_tallest_ship() {
        let mut gliders = [0; SIDE];
        for top in [0, 25] {
            gliders[top..top + 3].copy_from_slice(&[0b010, 0b100, 0b111]);
        }
        let mut kernel = Kernel::new(&Rule::LIFE);
        assert!(seems_a_ship(gliders, (4, 28), |rows| kernel.next_rows(simd_level(), rows)));
    }
}
