//! Naming objects: canonical apgcodes, and the common names of Conway's Life.

use crate::catalog::{self, NamedObject};
use crate::flight::Shape;
use crate::format::apgcode::encode;
use crate::geometry::{Cell, Rect};
use crate::rule::{Extent, Neighbourhood, Rule, Table};

/// An object whose boxes, over all its phases, have more cells than this gets no apgcode.
pub(crate) const LARGEST_AREA: u64 = 4_000_000;
const LONGEST_SIDE: usize = 1024;

/// What the community calls the object with this code, if the rule is Conway's.
pub(crate) fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let known = catalog::object_with_code(apgcode);
    known.filter(|_| rule.is_life()).map(NamedObject::name)
}

/// `s` and the population, `p` and the period, or for a ship `q` and the period.
pub(crate) fn prefix(period: u64, displacement: (i64, i64), population: usize) -> String {
    match (period, displacement) {
        (1, (0, 0)) => format!("s{population}"),
        (_, (0, 0)) => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

fn prefix_of(shape: &Shape) -> String {
    prefix(shape.period(), shape.displacement, shape.phases[0].len())
}

/// The shortest and then first code, over all phases and the symmetries that the rule has.
pub(crate) fn apgcode(shape: &Shape, rule: &Rule) -> Option<String> {
    let (grid, orientations) = (rule.topology(), orientations(rule));
    let (mut best, mut area) = (None::<String>, 0);
    // Under a rule that strobes, a code is read as an even generation.
    for cells in shape.phases.iter().skip(rule.is_odd().into()).step_by(rule.beat() as usize) {
        let (xs, width) =
            from_corner(cells.iter().map(|cell| cell.x).collect(), grid.x, grid.is_twisted())?;
        let (ys, height) =
            from_corner(cells.iter().map(|cell| cell.y).collect(), grid.y, grid.is_twisted())?;
        area += (width * height) as u64;
        if area > LARGEST_AREA {
            return None;
        }
        for [(xx, xy), (yx, yy)] in &orientations {
            let images =
                xs.iter().zip(&ys).map(|(x, y)| Cell::new(xx * x + xy * y, yx * x + yy * y));
            let bounds = Rect::enclosing(images.clone())?;
            let placed =
                images.map(|Cell { x, y }| ((x - bounds.x()) as usize, (y - bounds.y()) as usize));
            let code = encode(placed, bounds.width() as usize, bounds.height() as usize);
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                best = Some(code);
            }
        }
    }
    Some(format!("x{}_{}", prefix_of(shape), best?))
}

/// A linear map of the grid, as the rows of its matrix.
type Orientation = [(i64, i64); 2];

/// The turns and reflections that the rule has: up to twelve if it is hexagonal, or else eight.
fn orientations(rule: &Rule) -> Vec<Orientation> {
    let square = rule.symmetries().into_iter().map(|symmetry| {
        let ((xx, yx), (xy, yy)) = (symmetry.map(1, 0), symmetry.map(0, 1));
        [(xx as i64, xy as i64), (yx as i64, yy as i64)]
    });
    let mut orientations: Vec<Orientation> = square.collect();
    let table = rule.table();
    let corners = Neighbourhood(Neighbourhood::only(1, -1).0 | Neighbourhood::only(-1, 1).0);
    if *table == Table::LIFE || rule.is_bounded() || table.inputs().has(corners) {
        return orientations;
    }
    // A sixth of a turn takes (x, y) to (x - y, x).
    let turned = |&[x, y]: &Orientation| Some([(x.0 - y.0, x.1 - y.1), x]);
    let turns = std::iter::successors(Some([(1, 0), (0, 1)]), turned).take(6);
    let is_respected = |&[x, y]: &Orientation| {
        Neighbourhood::all().filter(|cells| !cells.has(corners)).all(|cells| {
            let live = Neighbourhood::OFFSETS
                .into_iter()
                .filter(|&(dx, dy)| cells.has(Neighbourhood::only(dx, dy)));
            let image = live
                .map(|(dx, dy)| Neighbourhood::only(x.0 * dx + x.1 * dy, y.0 * dx + y.1 * dy).0);
            table.lives(cells) == table.lives(Neighbourhood(image.sum()))
        })
    };
    orientations.extend(turns.flat_map(|[x, y]| [[x, y], [y, x]]).filter(is_respected));
    orientations
}

/// Coordinates counted from the first, and how many places they span, unless that is too many. On
/// a wrapped axis the first is the one after the widest gap, and a twisted seam may not be crossed.
fn from_corner(
    mut coordinates: Vec<i64>,
    extent: Extent,
    is_twisted: bool,
) -> Option<(Vec<i64>, usize)> {
    let mut occupied = coordinates.clone();
    occupied.sort_unstable();
    let (mut first, last) = (*occupied.first()?, *occupied.last()?);
    let mut size = i64::MAX;
    if let Extent::Wrapped(wrap) = extent {
        size = wrap.into();
        let gaps = occupied.windows(2).map(|pair| (pair[1] - pair[0], pair[1]));
        first = gaps.chain([(first + size - last, first)]).max_by_key(|&(gap, _)| gap)?.1;
        (!is_twisted || first == occupied[0]).then_some(())?;
    }
    coordinates.iter_mut().for_each(|at| *at = (*at - first).rem_euclid(size));
    let span = usize::try_from(*coordinates.iter().max()? + 1).ok()?;
    (span <= LONGEST_SIDE).then_some((coordinates, span))
}

/// The apgcode, or failing that one without cells, and the common name.
pub(crate) fn describe(shape: &Shape, rule: &Rule) -> (String, Option<&'static str>) {
    let code = apgcode(shape, rule).unwrap_or_else(|| format!("ov_{}", prefix_of(shape)));
    let name = common_name(&code, rule);
    (code, name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Universe;

    #[test]
    fn every_named_code_is_the_canonical_code_of_its_own_cells() {
        let objects = catalog::objects().iter().map(|object| (object.apgcode(), object.name()));
        for (code, name) in objects.filter(|(code, _)| !code.starts_with("yl")) {
            let cells = code.parse::<Universe>().unwrap().to_pattern().unwrap();
            let found = crate::analysis::apgcode(&cells, Rule::LIFE).unwrap();
            assert_eq!(found.as_deref(), Some(code), "{name}");
        }
    }

    #[test]
    fn switch_engines_are_named_under_conways_rule_alone() {
        let code = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
        assert_eq!(common_name(code, &Rule::LIFE), Some("block-laying switch engine"));
        assert_eq!(common_name(code, &"B36/S23".parse().unwrap()), None);
    }
}
