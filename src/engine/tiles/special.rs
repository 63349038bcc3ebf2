//! Stepping the few tiles at the walls and seams of a bounded grid, and at the walls of a History
//! rule.

use fearless_simd::Simd;

use super::axis::Axis;
use super::layout::{MARGIN, Phase, Position, SPAN};
use super::step::Step;
use crate::engine::kernel::{Bits, Block, Evolve, SIDE};

/// Steps a tile that is cut short, reads one that is, or lies along a wall.
#[inline(always)]
pub(super) fn step_special<S: Simd>(
    simd: S,
    kernel: &mut impl Evolve,
    step: &Step<'_>,
    slot: usize,
    [own, across, vertical, diagonal]: &[Block; 4],
) -> Block {
    simd.vectorize(
        #[inline(always)]
        || {
            let Some(Position { x, y }) = step.positions[slot] else { return Block::EMPTY };
            let (x_axis, y_axis) = step.axes;
            let lengths =
                |axis: &Axis, tile| (axis.len(tile), axis.len(axis.neighbour(tile, step.phase)));
            let (columns, rows) = (lengths(x_axis, x), lengths(y_axis, y));

            let near = splice_columns(simd, own, across, columns, step.phase).to_rows();
            let far = splice_columns(simd, vertical, diagonal, columns, step.phase).to_rows();
            let mut window = Bits::from_rows(simd, &splice_rows(&near, &far, rows, step.phase));

            let open_columns = Bits::repeat(simd, x_axis.within_walls(x, step.phase));
            let open = open_columns & Bits::whole_rows(simd, y_axis.within_walls(y, step.phase));
            let mask = step.masks.and_then(|masks| masks.get(&(Position { x, y }, step.phase)));
            let open = open & !Bits::load(simd, mask.map_or(&Block::EMPTY, |it| &it.cells));
            let fatal = Bits::load(simd, mask.map_or(&Block::EMPTY, |it| &it.fatal));
            for ahead in 0..step.generations {
                window = kernel.next(simd, window, ahead) & open & !(window & fatal);
            }
            let kept = |(len, _): (u32, u32)| ((1 << len) - 1) << MARGIN;
            (window & Bits::repeat(simd, kept(columns)) & Bits::whole_rows(simd, kept(rows)))
                .store()
        },
    )
}

/// Lines up a tile's columns with eight of its neighbour's, repeated if it has fewer.
#[inline(always)]
fn splice_columns<S: Simd>(
    simd: S,
    own: &Block,
    neighbour: &Block,
    (own_len, neighbour_len): (u32, u32),
    phase: Phase,
) -> Bits<S> {
    let (own, neighbour) = (Bits::load(simd, own) >> MARGIN, Bits::load(simd, neighbour) >> MARGIN);
    let mut columns = if phase == Phase::Even { own } else { own << (2 * MARGIN) };
    let mut copied = 0;
    while copied < 2 * MARGIN {
        let next = copied + neighbour_len;
        columns = columns
            | match phase {
                Phase::Even => neighbour << (own_len + copied),
                Phase::Odd if next <= 2 * MARGIN => neighbour << (2 * MARGIN - next),
                Phase::Odd => neighbour >> (next - 2 * MARGIN),
            };
        copied = next;
    }
    columns
}

/// The same for rows.
#[inline(always)]
fn splice_rows(
    own: &[u32; SIDE],
    neighbour: &[u32; SIDE],
    (own_len, neighbour_len): (u32, u32),
    phase: Phase,
) -> [u32; SIDE] {
    const EDGE: usize = 2 * MARGIN as usize;
    let neighbour = &neighbour[MARGIN as usize..][..neighbour_len as usize];
    let own = &own[MARGIN as usize..][..SPAN as usize];
    let mut rows = [0; SIDE];
    if phase == Phase::Even {
        rows[..SPAN as usize].copy_from_slice(own);
        let edge = rows[own_len as usize..][..EDGE].iter_mut();
        edge.zip(neighbour.iter().cycle()).for_each(|(row, cells)| *row = *cells);
    } else {
        rows[EDGE..].copy_from_slice(own);
        let edge = rows[..EDGE].iter_mut().rev();
        edge.zip(neighbour.iter().rev().cycle()).for_each(|(row, cells)| *row = *cells);
    }
    rows
}
