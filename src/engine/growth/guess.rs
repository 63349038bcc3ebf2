//! Guessing a formula from four pictures. A wrong guess is only a proof that fails.
//!
//! A cell *keeps* a vector if it was alive that far back in each earlier picture. The cells of a
//! core keep its vector. Those of a row keep one end's near that end, and both in between.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::formula::{self, Formula, RigidCore, Row, Strand, Travel, difference, dot, moved, wide};
use crate::flight::{self, Band, across_seams, floor_div};
use crate::geometry::{Cell, Zone};
use crate::hash::{HashMap, HashSet};
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::rule::Rule;

/// A pattern with more different velocities than this is taken for chaos.
const MOST_TRAVELS: usize = 24;

/// How many unexplained cells vote for the next vector: those nearest, and as many from all over.
const VOTERS: usize = 96;

/// Some of the vectors, as a bit each.
type Travels = u32;

/// The pictures are a period apart, and the formula starts from the last.
pub(super) fn formula(
    pictures: [&Pattern; 4],
    period: u64,
    rule: Rule,
    effort: &mut Effort<'_>,
) -> Option<Formula> {
    let history = History { pictures, cells: flight::sorted(pictures[3]) };
    let mut travels = history.travels(period, &rule, effort)?;
    let mut parts = Partition::of(&history, &travels, effort)?;
    let crossings = parts.crossings(&travels);
    if !crossings.is_empty() && travels.len() + crossings.len() <= Travels::BITS as usize {
        travels.extend(crossings);
        parts = Partition::of(&history, &travels, effort)?;
    }
    (!parts.rows.is_empty()).then(|| parts.assemble(&travels, period, rule))
}

struct History<'a> {
    pictures: [&'a Pattern; 4],
    /// The last picture, sorted, so that no guess depends on the order of a hash set.
    cells: Vec<Cell>,
}

impl History<'_> {
    fn keeps(&self, cell: Cell, travel: Travel) -> bool {
        (1..4).all(|back| self.pictures[3 - back].contains(moved(cell, travel, -(back as i64))))
    }

    /// Few vectors, such that every cell keeps one.
    fn travels(&self, period: u64, rule: &Rule, effort: &mut Effort<'_>) -> Option<Vec<Travel>> {
        let (mut unexplained, mut travels) = (self.cells.clone(), Vec::new());
        while let Some(&cell) = unexplained.first() {
            effort.spend(self.cells.len()).filter(|()| travels.len() < MOST_TRAVELS)?;
            let is_possible = |&travel: &Travel| {
                travel.0.unsigned_abs().max(travel.1.unsigned_abs()) <= period
                    && flight::free_part(travel, rule) == travel
                    && self.keeps(cell, travel)
            };
            let spread = unexplained.iter().step_by(unexplained.len().div_ceil(VOTERS));
            let voters: Vec<_> = unexplained.iter().take(VOTERS).chain(spread).collect();
            let votes = |&travel: &Travel| {
                let votes = voters.iter().filter(|&&&cell| self.keeps(cell, travel)).count();
                (votes, Reverse(dot(travel, travel)), travel)
            };
            let candidates =
                self.pictures[2].iter().map(|from| difference(cell.into(), from.into()));
            let possible = Vec::from_iter(candidates.filter(is_possible));
            effort.spend(possible.len() * voters.len())?;
            let travel = possible.into_iter().max_by_key(votes)?;
            unexplained.retain(|&cell| !self.keeps(cell, travel));
            travels.push(travel);
        }
        // One from the middle of a strand may have been chosen before those of its ends.
        for travel in travels.clone() {
            let others = || travels.iter().filter(|&&other| other != travel);
            let is_alone = |&cell: &Cell| others().all(|&other| !self.keeps(cell, other));
            if !self.cells.iter().any(is_alone) {
                travels.retain(|&other| other != travel);
            }
        }
        Some(travels)
    }
}

/// The cells of the last picture, sorted into rows and rigid cells. Vectors go by their index.
struct Partition {
    rows: Vec<([usize; 2], Row)>,
    rigid: Vec<(usize, Cell)>,
}

impl Partition {
    fn of(history: &History<'_>, travels: &[Travel], effort: &mut Effort<'_>) -> Option<Self> {
        effort.spend(history.cells.len() * travels.len())?;
        let indices = || 0..travels.len();
        let kept_by =
            |cell| indices().map(|it| Travels::from(history.keeps(cell, travels[it])) << it).sum();
        let kept: HashMap<Cell, Travels> =
            history.cells.iter().map(|&cell| (cell, kept_by(cell))).collect();
        let ambiguous: Vec<_> =
            history.cells.iter().filter(|cell| kept[*cell].count_ones() > 1).collect();

        // With the shortest first, a strand is cut wherever it passes the velocity of a core.
        let mut pairs: Vec<_> = indices().flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let spacing = |[a, b]: [usize; 2]| difference(travels[b], travels[a]);
        pairs.sort_by_key(|&pair| dot(spacing(pair), spacing(pair)));

        let (mut rows, mut in_rows) = (Vec::new(), HashSet::<Cell>::default());
        let mut refuted = HashMap::<Cell, Travels>::default();
        for pair in pairs {
            effort.spend(ambiguous.len())?;
            let (step, [a, b]) = (spacing(pair), pair.map(|index| 1 << index));
            let keeps = |cell: Cell| kept.get(&cell).map_or(0, |kept| kept & (a | b));
            for &&cell in &ambiguous {
                if keeps(cell) != a | b || keeps(moved(cell, step, -1)) == a | b {
                    continue;
                }
                let run = |way: i64| {
                    (1..).take_while(|it| keeps(moved(cell, step, way * it)) != 0).count() as i64
                };
                let (first, length) = (moved(cell, step, -run(-1)), run(-1) + 1 + run(1));
                let row = (0..length).map(|index| moved(first, step, index));
                // A row that does not grow loses the vector that is not its own at one end.
                match (keeps(first), keeps(moved(first, step, length - 1))) {
                    ends if ends == (a, b) && row.clone().any(|cell| !in_rows.contains(&cell)) => {
                        in_rows.extend(row);
                        rows.push((pair, Row { first, length }));
                    }
                    ends if ends == (a, a | b) => {
                        row.for_each(|it| *refuted.entry(it).or_default() |= b)
                    }
                    ends if ends == (a | b, b) => {
                        row.for_each(|it| *refuted.entry(it).or_default() |= a)
                    }
                    _ => {}
                }
            }
        }
        let rigid = history.cells.iter().filter(|cell| !in_rows.contains(*cell)).map(|cell| {
            let left = kept[cell] & !refuted.get(cell).unwrap_or(&0);
            (left != 0).then_some((left.trailing_zeros() as usize, *cell))
        });
        Some(Self { rows, rigid: rigid.collect::<Option<_>>()? })
    }

    /// The whole vectors by which the places move where strands with no common end cross.
    fn crossings(&self, travels: &[Travel]) -> Vec<Travel> {
        let mut pairs: Vec<_> =
            self.rows.iter().map(|(pair, _)| pair.map(|it| travels[it])).collect();
        pairs.dedup();
        let cross = |p: Travel, q: Travel| dot(p, (q.1, -q.0));
        let crossing = |[a, b]: [Travel; 2], [c, d]: [Travel; 2]| {
            let (own, theirs, offset) = (difference(b, a), difference(d, c), difference(c, a));
            let (whole, part) = (cross(own, theirs), cross(offset, theirs));
            let is_inside = |part: i128| whole > 0 && 0 < part && part < whole;
            let along = |step: i64| {
                let way = i128::from(step) * part;
                (way % whole == 0).then(|| (way / whole) as i64)
            };
            (is_inside(part) && is_inside(cross(offset, own)))
                .then(|| Some((a.0 + along(own.0)?, a.1 + along(own.1)?)))?
        };
        let all = pairs
            .iter()
            .flat_map(|&own| pairs.iter().filter_map(move |&theirs| crossing(own, theirs)));
        let mut new: Vec<_> = all.filter(|travel| !travels.contains(travel)).collect();
        new.sort_unstable();
        new.dedup();
        new
    }

    fn assemble(&self, travels: &[Travel], period: u64, rule: Rule) -> Formula {
        let tips = |&([a, b], Row { first, length }): &([usize; 2], Row)| {
            [(a, first), (b, moved(first, difference(travels[b], travels[a]), length - 1))]
        };
        let members = || self.rigid.iter().copied().chain(self.rows.iter().flat_map(tips));
        let clusters =
            Clusters::of(members(), 2 * formula::horizon(period, travels.iter().copied()), &rule);

        let mut cores = Vec::<RigidCore>::new();
        for member @ (travel, cell) in members() {
            let zone = across_seams(Zone::of(cell), &rule);
            match cores.get_mut(clusters.number(member)) {
                Some(core) => core.zone = core.zone.union(zone),
                None => cores.push(RigidCore { travel: travels[travel], cells: Vec::new(), zone }),
            }
        }
        self.rigid.iter().for_each(|&member| cores[clusters.number(member)].cells.push(member.1));

        let mut strands = BTreeMap::new();
        for row in &self.rows {
            let cores = tips(row).map(|tip| clusters.number(tip));
            let ends = tips(row)
                .map(|(it, tip)| (across_seams(Zone::of(tip), &rule), wide(travels[it], 1)));
            let new = Strand { cores, rows: Vec::new(), band: Band(ends) };
            let strand = strands.entry(cores).or_insert(new);
            strand.rows.push(row.1);
            strand.band.0.iter_mut().zip(ends).for_each(|(end, tip)| end.0 = end.0.union(tip.0));
        }
        Formula { rule, period, cores, strands: strands.into_values().collect() }
    }
}

/// Groups of cells with one vector, such that any two within some distance are in the same.
struct Clusters {
    side: i128,
    rule: Rule,
    numbers: HashMap<Precinct, usize>,
}

/// A vector's index, and a column and row of squares.
type Precinct = (usize, i128, i128);

impl Clusters {
    fn of(members: impl Iterator<Item = (usize, Cell)>, side: i128, rule: &Rule) -> Self {
        let mut clusters = Self { side, rule: *rule, numbers: HashMap::default() };
        let squares: Vec<_> = members.map(|member| clusters.square(member)).collect();
        let mut unnumbered: HashSet<_> = squares.iter().copied().collect();
        let mut count = 0;
        for first in squares {
            let mut found = Vec::from_iter(unnumbered.take(&first));
            let number = count;
            count += found.len();
            while let Some(square @ (travel, x, y)) = found.pop() {
                clusters.numbers.insert(square, number);
                let around = (0..9).map(|it| (travel, x + it % 3 - 1, y + it / 3 - 1));
                found.extend(around.filter_map(|square| unnumbered.take(&square)));
            }
        }
        clusters
    }

    fn square(&self, (travel, cell): (usize, Cell)) -> Precinct {
        let (x, y) = flight::free_part(cell.into(), &self.rule);
        (travel, floor_div(x.into(), self.side), floor_div(y.into(), self.side))
    }

    /// They count from 0, in the order of their first members, with none left out.
    fn number(&self, member: (usize, Cell)) -> usize {
        self.numbers[&self.square(member)]
    }
}
