//! Any picture of a formula as a tree, at a cost that follows the digits of its number.
//!
//! Each row is drawn twice as it is in the first picture: once moved with its first cell, and once
//! with its last. What lies between is a stretch of an endless row, and is cut from one.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::formula::{Formula, Strand, Travel, moved};
use crate::error::Result;
use crate::geometry::{BigRect, Cell};
use crate::platform::{Brake, Budget};
use crate::quadtree::{Figure, SetOperation, Tree, Workbench};

impl Formula {
    pub(super) fn tree(self, picture: &BigUint, budget: Budget, brake: Brake<'_>) -> Result<Tree> {
        let lead = self.strands.iter().map(|it| self.periods_to_overlap(it)).max().unwrap_or(0);
        let lead = picture.to_u64().map_or(lead, |picture| picture.min(lead));
        let (formula, periods) = (self.after(lead as i64), BigInt::from(picture - lead));
        let offset = |(dx, dy): Travel| [&periods * dx, &periods * dy];

        let (mut bench, mut all) = Workbench::new(Tree::new(budget), budget, brake);
        let mut rigid = BTreeMap::<Travel, Vec<Cell>>::new();
        for core in &formula.cores {
            rigid.entry(core.travel).or_default().extend(&core.cells);
        }
        for strand in &formula.strands {
            let (ends, spacing) = (formula.ends(strand), formula.spacing(strand));
            let rows = strand.rows.iter();
            let cells =
                rows.flat_map(|row| (0..row.length).map(move |at| moved(row.first, spacing, at)));
            ends.iter().for_each(|&end| rigid.entry(end).or_default().extend(cells.clone()));
            let middle = formula.middle(strand, ends.map(offset), &mut bench)?;
            all = bench.combined(all, SetOperation::Union, middle)?;
        }
        for (travel, cells) in rigid {
            let cells = bench.placed(&cells, &offset(travel))?;
            all = bench.combined(all, SetOperation::Union, cells)?;
        }
        bench.into_tree(all)
    }

    /// The periods after which each row of a strand ends beyond where any starts.
    fn periods_to_overlap(&self, strand: &Strand) -> u64 {
        let (axis, step) = self.main_axis(strand);
        let [starts, ends] = strand.band.0.map(|(tips, _)| tips.along(axis));
        let gap = if step > 0 { starts.1 - ends.0 } else { ends.1 - starts.0 };
        (gap.max(0) as u64).div_ceil(step.unsigned_abs())
    }

    /// The part of a strand that all its rows pass through, once its ends have moved so far.
    fn middle(
        &self,
        strand: &Strand,
        offsets: [[BigInt; 2]; 2],
        bench: &mut Workbench<'_>,
    ) -> Result<Figure> {
        let (main, step) = self.main_axis(strand);
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let [starts, ends] = [0, 1].map(|end| {
                let (least, most) = strand.band.0[end].0.along(axis);
                (&offsets[end][axis] + least, &offsets[end][axis] + most)
            });
            let (first, last) = match step {
                _ if axis != main => (starts.0.min(ends.0), starts.1.max(ends.1)),
                1.. => (starts.1, ends.0),
                _ => (ends.1, starts.0),
            };
            let length = (last - &first + 1u8).to_biguint().unwrap_or_default();
            (first, length)
        });
        let firsts = Vec::from_iter(strand.rows.iter().map(|row| row.first));
        bench.repeated(&firsts, &offsets[0], self.spacing(strand), &BigRect { x, y, width, height })
    }

    /// The axis along which a strand's spacing is longer, and the spacing along it.
    fn main_axis(&self, strand: &Strand) -> (usize, i64) {
        let (dx, dy) = self.spacing(strand);
        if dx.abs() >= dy.abs() { (0, dx) } else { (1, dy) }
    }
}
