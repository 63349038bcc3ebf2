//! Putting loose cells on a workbench, however far away, once or as a row of any length.
//!
//! An endless row of copies repeats at every level of the tree, every so many nodes. So only one
//! repeat is kept, and two of them make one of the level above. The row is then cut to its length.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::canvas::{Canvas, NodePlace};
use super::{Figure, Leaf, Level, Node, Workbench};
use crate::error::Result;
use crate::geometry::{BigRect, Cell, Vector};
use crate::hash::HashMap;

impl Workbench<'_> {
    /// A canvas, moved by so many whole leaves.
    pub(crate) fn planted(&mut self, canvas: Canvas, [dx, dy]: [BigInt; 2]) -> Result<Figure> {
        canvas.plant(&mut self.tree, dx, dy)?;
        Ok(Figure { root: self.tree.root, level: self.tree.level })
    }

    /// Cells, moved by an offset.
    pub(crate) fn placed(&mut self, cells: &[Cell], offset: &[BigInt; 2]) -> Result<Figure> {
        let canvas = self.drawn(cells, offset, [(0, 0)])?;
        self.planted(canvas, offset.each_ref().map(|cells| cells >> Level::LEAF.0))
    }

    /// What lies in a window of cells that are moved by an offset, and by every multiple of a spacing.
    pub(crate) fn repeated(
        &mut self,
        cells: &[Cell],
        offset: &[BigInt; 2],
        (dx, dy): (i64, i64),
        window: &BigRect,
    ) -> Result<Figure> {
        let side = Leaf::SIDE as i64;
        let copies = side / side.gcd(&dx).gcd(&dy);
        let mut repeat = Repeat(dx * copies / side, dy * copies / side);
        let shifts = (0..copies).map(|copy| ((copy * dx).into(), (copy * dy).into()));
        let mut leaves = HashMap::<NodePlace, Leaf>::default();
        for (place, Leaf(rows)) in self.drawn(cells, offset, shifts)?.leaves {
            let Leaf(all) = leaves.entry(repeat.wrap(place)).or_default();
            all.iter_mut().zip(rows).for_each(|(all, row)| *all |= row);
        }
        let tree = &mut self.tree;
        let leaves = leaves.iter().map(|(&place, leaf)| Ok((place, tree.store.leaf(leaf)?)));
        let mut nodes = leaves.collect::<Result<Vec<_>>>()?;

        // The root's quadrants are so large that the window lies within them.
        let reach = |start: &BigInt, length: &BigUint| start.bits().max(length.bits());
        let half = reach(&window.x, &window.width).max(reach(&window.y, &window.height)) + 2;
        let half = offset.iter().map(BigInt::bits).fold(half, u64::max);
        tree.level = Level::LEAF;
        while u64::from(tree.level.0) < half {
            self.brake.check()?;
            if repeat.0.is_even() && repeat.1.is_even() {
                repeat = Repeat(repeat.0 / 2, repeat.1 / 2);
            } else {
                let first = nodes.len();
                nodes.extend_from_within(..);
                nodes[first..]
                    .iter_mut()
                    .for_each(|((x, y), _)| (*x, *y) = (*x + repeat.0, *y + repeat.1));
            }
            let bits = offset.each_ref().map(|cells| i64::from(cells.bit(tree.level.0.into())));
            nodes = tree.join(nodes, bits.into(), |place| repeat.wrap(place))?;
        }
        // All that is left of the offset is its sign.
        let [right, down] = offset.each_ref().map(|cells| -i64::from(*cells < BigInt::ZERO));
        let quadrants = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(x, y)| {
            let place = repeat.wrap((x - right, y - down));
            nodes.iter().find(|node| node.0 == place).map_or(Node::EMPTY, |node| node.1)
        });
        let row = Figure { root: tree.store.branch(quadrants)?, level: tree.level.up() };
        self.cropped(row, window)
    }

    /// Copies of cells, each moved by a shift and by what an offset has beyond whole leaves.
    fn drawn(
        &self,
        cells: &[Cell],
        offset: &[BigInt; 2],
        shifts: impl IntoIterator<Item = Vector>,
    ) -> Result<Canvas> {
        let [right, down] = offset.each_ref().map(|cells| i128::from(Leaf::place_of(cells)));
        let mut canvas = Canvas::new(self.tree.store.budget);
        for (dx, dy) in shifts {
            let (dx, dy) = (dx + right, dy + down);
            for cell in cells {
                canvas.draw_bits(i128::from(cell.x) + dx, i128::from(cell.y) + dy, 1)?;
            }
        }
        Ok(canvas)
    }
}

/// From a node of an endless row to the next one that is like it.
#[derive(Clone, Copy)]
struct Repeat(i64, i64);

impl Repeat {
    /// The one place near the origin that stands for all those like it.
    fn wrap(self, (x, y): NodePlace) -> NodePlace {
        let Self(dx, dy) = self;
        let repeats = if dx.abs() >= dy.abs() { x.div_euclid(dx) } else { y.div_euclid(dy) };
        (x - repeats * dx, y - repeats * dy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;
    use crate::platform::{Brake, Budget};
    use crate::quadtree::Tree;

    #[test]
    fn a_row_has_the_cells_of_its_copies() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut vector = |most: i64| (rng.i64(-most..=most), rng.i64(-most..=most));
            let cells = [vector(20), vector(20), vector(20)].map(Cell::from);
            let (offset, corner, scale) = (vector(300), vector(200), 1 << vector(6).0.abs());
            let spacing = Some(vector(5)).filter(|&it| it != (0, 0)).unwrap_or((0, 7));
            let spacing = (spacing.0 * scale, spacing.1 * scale);

            let window = crate::Rect::new(corner.0 - 200, corner.1 - 200, 400, 400);
            let copy = |at: i64| {
                cells.map(|it| (it.x + offset.0 + at * spacing.0, it.y + offset.1 + at * spacing.1))
            };
            let all = (-800..800).flat_map(copy).filter(|&cell| window.contains(cell));
            let budget = Budget::UNLIMITED;
            let expected = Canvas::of_cells(all.collect::<Pattern>(), budget).unwrap();

            let (mut bench, _) = Workbench::new(Tree::new(budget), budget, Brake::NONE);
            let offset = [offset.0.into(), offset.1.into()];
            let row = bench.repeated(&cells, &offset, spacing, &window.into()).unwrap();
            assert!(bench.view(row).has_the_cells_of(&expected.into_tree().unwrap()));
        }
    }
}
