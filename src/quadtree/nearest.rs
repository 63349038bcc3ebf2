//! Finding a live cell near a place, at a cost that follows the depth of the tree.

use num_bigint::BigInt;

use super::{FIRST_ROW, Level, Patch, Tree};

/// Only so many nodes of each level are searched. From far away, a long row has countless nodes
/// that are all but equally near.
const BEAM: usize = 32;

impl Tree {
    /// The nearest live cell, or one that is little further.
    pub(crate) fn nearest(&self, x: &BigInt, y: &BigInt) -> Option<(BigInt, BigInt)> {
        // The corners of nodes count from the place.
        let half = BigInt::from(1) << self.level.down().0;
        let mut beam = vec![(self.root, -&half - x, FIRST_ROW - half - y)];
        for level in (Level::LEAF.0..self.level.0).rev() {
            let side = BigInt::from(1) << level;
            let children = beam.iter().flat_map(|(node, x, y)| {
                let quadrants = (0u8..).zip(self.store.children(*node));
                let side = &side;
                quadrants
                    .filter(|(_, child)| !child.is_empty())
                    .map(move |(at, child)| (child, x + side * (at % 2), y + side * (at / 2)))
            });
            beam = children.collect();
            let gap = |start: &BigInt| start.clone().max(1 - start - &side).max(BigInt::ZERO);
            beam.sort_by_cached_key(|(_, x, y)| distance(&gap(x), &gap(y)));
            beam.truncate(BEAM);
        }
        let cells = beam.iter().flat_map(|(leaf, x, y)| {
            let rows = self.store.cells(*leaf).0.map(u32::from);
            Vec::from_iter(Patch { x: 0, y: 0, rows: &rows }.cells().map(|it| (x + it.0, y + it.1)))
        });
        cells.min_by_key(|(dx, dy)| distance(dx, dy)).map(|(dx, dy)| (x + dx, y + dy))
    }
}

/// Twice the true distance, to within an eighth, with no long multiplication.
fn distance(dx: &BigInt, dy: &BigInt) -> num_bigint::BigUint {
    let (dx, dy) = (dx.magnitude(), dy.magnitude());
    dx + dy + dx.max(dy)
}

#[cfg(test)]
mod tests {
    use crate::geometry::Cell;
    use crate::platform::Budget;
    use crate::quadtree::Canvas;

    #[test]
    fn the_cell_found_is_alive_and_about_the_nearest() {
        let mut rng = fastrand::Rng::with_seed(1);
        for reach in [3, 40, 1_000, 1 << 40].repeat(20) {
            let mut random = || Cell::new(rng.i64(-reach..reach), rng.i64(-reach..reach));
            let (cells, from) = (Vec::from_iter((0..200).map(|_| random())), random());
            let tree = Canvas::of_cells(cells.clone(), Budget::UNLIMITED).unwrap().into_tree();
            let (x, y) = tree.unwrap().nearest(&from.x.into(), &from.y.into()).unwrap();
            let found = Cell::new(x.try_into().unwrap(), y.try_into().unwrap());
            let far = |it: &Cell| ((it.x - from.x) as f64).hypot((it.y - from.y) as f64);
            assert!(cells.contains(&found));
            assert!(cells.iter().all(|cell| far(&found) <= 1.125 * far(cell)));
        }
    }
}
