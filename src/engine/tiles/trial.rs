//! A quick guess at whether some cells are a ship, which spares the exact test most of its work.

use fearless_simd::Level;

use super::fleet::{LONGEST_PERIOD, LONGEST_SIDE};
use super::frame::Frame;
use crate::engine::kernel::{Kernel, SIDE};
use crate::flight::Vector;
use crate::quadtree::Patch;

/// Whether the first live cell of a square seems to be part of a ship that could fly.
pub(crate) fn starts_with_a_ship(rows: [u32; SIDE], kernel: &mut Kernel, simd: Level) -> bool {
    (0..).zip(rows).find(|&(_, row)| row != 0).is_some_and(|(y, row)| {
        let evolved = |cells: Frame| Frame(kernel.next_rows(simd, &cells.0));
        likely_ships(Frame(rows), (row.trailing_zeros().into(), y), evolved).next().is_some()
    })
}

/// The groups round a live cell that come back displaced, smallest first.
pub(super) fn likely_ships(
    frame: Frame,
    (x, y): Vector,
    mut evolved: impl FnMut(Frame) -> Frame,
) -> impl Iterator<Item = Frame> {
    let cell = Frame::of(Patch { x, y, rows: &[1] }, (0, 0));
    // Sparks may be a few cells from their ship.
    let mut groups: Vec<_> = (1..=3).map(|hop| frame.joined_to(cell, hop)).collect();
    groups.dedup();
    groups.into_iter().filter(move |&group| comes_back_displaced(group, &mut evolved) == Some(true))
}

fn comes_back_displaced(cells: Frame, mut evolved: impl FnMut(Frame) -> Frame) -> Option<bool> {
    let centred = |cells: Frame| {
        let zone = cells.patch((0, 0)).zone().filter(|zone| zone.side() <= LONGEST_SIDE)?;
        let corner = Frame::corner_around(zone);
        Some((Frame::of(cells.patch((0, 0)), corner), corner))
    };
    let (first, _) = centred(cells)?;
    let (mut cells, mut travel) = (first, (0, 0));
    for _ in 0..LONGEST_PERIOD {
        let (next, (dx, dy)) = centred(evolved(cells))?;
        (cells, travel) = (next, (travel.0 + dx, travel.1 + dy));
        if cells == first {
            return Some(travel != (0, 0));
        }
    }
    None
}
