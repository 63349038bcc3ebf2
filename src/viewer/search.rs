//! What lies near a place.

use num_bigint::BigInt;

use crate::analysis::{self, Identity, Object};
use crate::error::Result;
use crate::geometry::{BigRect, Cell};
use crate::pattern::Pattern;
use crate::rule::Topology;
use crate::universe::{Control, Universe};

/// An object is named if it lies within so many cells of the place.
const RADIUS: i64 = 64;

/// The place may be so far from its nearest cell.
const NEAR: i64 = 2;

/// The widest gaps that are tried between the parts of one object.
const GAPS: [i64; 3] = [2, 4, 8];

const MOST_CELLS: usize = 1_000;
const LONGEST_PERIOD: u64 = 512;

/// The live cell that is nearest to a place, or one that is little further.
///
/// # Errors
///
/// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
pub fn nearest(universe: &Universe, x: &BigInt, y: &BigInt) -> Result<Option<(BigInt, BigInt)>> {
    Ok(universe.board().as_tree()?.nearest(x, y))
}

/// The still life, oscillator or ship that the cells at a place would be on their own.
pub(super) fn object_at(universe: &Universe, x: &BigInt, y: &BigInt) -> Result<Option<Object>> {
    let side = 2 * RADIUS.unsigned_abs() + 1;
    let around = universe.window_big(&BigRect::new(x - RADIUS, y - RADIUS, side, side))?;
    let middle = Cell::new(RADIUS, RADIUS);
    let seed = within(&around, middle, NEAR)
        .min_by_key(|cell| (cell.x - RADIUS).pow(2) + (cell.y - RADIUS).pow(2));
    let Some(seed) = seed else { return Ok(None) };
    let rule = universe.present_rule().on(Topology::INFINITE);
    for cells in GAPS.into_iter().map_while(|gap| cluster(&around, seed, gap)) {
        let alone = Universe::new_with(cells.clone(), rule, universe.resources().threads(1))?;
        if let Identity::StillLife(it) | Identity::Oscillator(it) | Identity::Spaceship(it) =
            alone.identify_with(LONGEST_PERIOD, &mut Control::new())?
        {
            let objects = analysis::objects_of(&cells, rule, it.period).unwrap_or_default();
            return Ok(objects.into_iter().find(|object| object.cells.contains(seed)));
        }
    }
    Ok(None)
}

fn within(cells: &Pattern, Cell { x, y }: Cell, reach: i64) -> impl Iterator<Item = Cell> {
    let square = (y - reach..=y + reach)
        .flat_map(move |y| (x - reach..=x + reach).map(move |x| Cell::new(x, y)));
    square.filter(|&cell| cells.contains(cell))
}

/// The cells that are joined to one by steps of at most `gap`, unless they may go on outside.
fn cluster(cells: &Pattern, seed: Cell, gap: i64) -> Option<Pattern> {
    let (mut found, mut waiting) = (Pattern::from_iter([seed]), vec![seed]);
    while let Some(cell) = waiting.pop() {
        let is_inside = [cell.x, cell.y].iter().all(|at| (gap..=2 * RADIUS - gap).contains(at));
        (is_inside && found.population() <= MOST_CELLS).then_some(())?;
        waiting.extend(within(cells, cell, gap).filter(|&next| found.insert(next)));
    }
    Some(found)
}
