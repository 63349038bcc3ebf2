//! Taking a canvas apart into clusters: the groups of cells that are joined by hops of at most two.

use std::array::from_fn;
use std::ops::ControlFlow;

use super::Leaf;
use super::canvas::{Canvas, NodePlace, Patch, corner_of};
use crate::geometry::Zone;

const SIDE: usize = Leaf::SIDE;

/// The cells that a cluster has in each leaf. A leaf may come more than once.
#[derive(Default)]
pub(crate) struct Cluster(Vec<(NodePlace, [u32; SIDE])>);

impl Cluster {
    pub(crate) fn zone(&self) -> Zone {
        self.patches().filter_map(Patch::zone).reduce(Zone::union).expect("it has a cell")
    }

    pub(crate) fn patches(&self) -> impl Iterator<Item = Patch<'_>> + Clone {
        self.0.iter().map(|(place, rows)| {
            let (x, y) = corner_of(*place);
            Patch { x, y, rows }
        })
    }
}

impl Canvas {
    /// Visits each cluster, or breaks off at one of more than `most` patches.
    pub(crate) fn for_each_cluster(
        mut self,
        most: usize,
        mut visit: impl FnMut(&Cluster) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut places = Vec::from_iter(self.leaves.keys().copied());
        places.sort_unstable();
        let (mut cluster, mut seeds) = (Cluster::default(), Vec::new());
        for place in places {
            while let Some(seed) = first_cell(&self.leaves[&place]) {
                cluster.0.clear();
                seeds.push((place, seed));
                while let Some((place, seed)) = seeds.pop() {
                    let Some(part) = self.leaves.get_mut(&place).and_then(|it| take(it, seed))
                    else {
                        continue;
                    };
                    if cluster.0.len() == most {
                        return ControlFlow::Break(());
                    }
                    cluster.0.push((place, part.0.map(u32::from)));
                    spill(place, &part, &mut seeds);
                }
                visit(&cluster)?;
            }
        }
        ControlFlow::Continue(())
    }
}

fn first_cell(leaf: &Leaf) -> Option<Leaf> {
    let (mut cell, y) = (Leaf::default(), leaf.0.iter().position(|&row| row != 0)?);
    cell.0[y] = 1 << leaf.0[y].trailing_zeros();
    Some(cell)
}

/// Takes from a leaf the cells that lie in `seed`, and all that are joined to them there.
#[inline]
fn take(leaf: &mut Leaf, mut seed: Leaf) -> Option<Leaf> {
    let mut part = Leaf::default();
    loop {
        let grown = Leaf(from_fn(|y| leaf.0[y] & seed.0[y]));
        if std::mem::replace(&mut part, grown) == grown || grown == *leaf {
            *leaf = Leaf(from_fn(|y| leaf.0[y] ^ part.0[y]));
            return Some(part).filter(|&it| it != Leaf::default());
        }
        seed = lengthened(part.0.map(widened), 0);
    }
}

fn widened(row: u16) -> u16 {
    row | row << 1 | row << 2 | row >> 1 | row >> 2
}

/// The places within two rows of some cells, in the same leaf or the one above or below.
#[inline]
fn lengthened(rows: [u16; SIDE], down: i64) -> Leaf {
    let mut padded = [0; 3 * SIDE + 4];
    padded[SIDE + 2..][..SIDE].copy_from_slice(&rows);
    let near = &padded[(down + 1) as usize * SIDE..][..SIDE + 4];
    Leaf(from_fn(|y| near[y] | near[y + 1] | near[y + 2] | near[y + 3] | near[y + 4]))
}

/// Lists the places in the leaves around that are within two of a part.
#[inline]
fn spill((column, row): NodePlace, Leaf(part): &Leaf, seeds: &mut Vec<(NodePlace, Leaf)>) {
    let columns = part.iter().fold(0, |any, row| any | row);
    let reach = |first: u16, last: u16| -i64::from(first != 0)..i64::from(last != 0) + 1;
    for right in reach(columns << 14, columns >> 14) {
        for down in reach(part[0] | part[1], part[SIDE - 2] | part[SIDE - 1]) {
            let rows = match (right, down) {
                (0, 0) => continue,
                (0, _) => part.map(widened),
                (1, _) => part.map(|row| row >> 14 | row >> 15),
                _ => part.map(|row| row << 14 | row << 15),
            };
            seeds.push(((column + right, row + down), lengthened(rows, down)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Cell;
    use crate::platform::Budget;

    #[test]
    fn clusters_are_the_groups_that_hops_of_two_join() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cells = Vec::from_iter((0..900).map(|_| (rng.i64(-45..45), rng.i64(-45..45))));
        let canvas = Canvas::of_cells(cells.iter().map(|&it| Cell::from(it)), Budget::UNLIMITED);
        _ = canvas.unwrap().for_each_cluster(usize::MAX, |cluster| {
            let found = cluster.patches().flat_map(Patch::narrowed_cells);
            let mut found = Vec::from_iter(found.map(|Cell { x, y }| (x, y)));
            let (mut expected, mut done) = (vec![found[0]], 0);
            while let Some(&cell) = expected.get(done) {
                let is_near = |it: &mut _| Zone::at(*it).distance(Zone::at(cell)) <= 2;
                expected.extend(cells.extract_if(.., is_near));
                done += 1;
            }
            found.sort_unstable();
            expected.sort_unstable();
            expected.dedup();
            assert_eq!(found, expected);
            ControlFlow::Continue(())
        });
        assert_eq!(cells, []);
    }
}
