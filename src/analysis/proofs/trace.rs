//! Evolution that keeps track of which cells affect which.
//!
//! Every cell carries a label, which its descendants inherit. Labels are merged when their cells
//! touch, give birth together, or stop one another from giving birth. Whatever groups remain have
//! provably evolved just as each would have alone.

use crate::geometry::{Cell, Zone};
use crate::hash::{HashMap, HashSet};
use crate::platform::Effort;
use crate::rule::{Neighbourhood, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Label(u32);

const DEAD: Label = Label(u32::MAX);

/// The labels in a 3×3 square, in the order of a neighbourhood's bits from the lowest.
type Surroundings = [Label; 9];

/// The live cells in a 3×3 square. Nearly all squares hold one label, so that case is kept small.
struct Vicinity {
    live: Neighbourhood,
    first: Label,
    /// Where its `Surroundings` are, once it has met a second label.
    mixed: Option<u32>,
}

impl Vicinity {
    fn add(&mut self, bit: u32, label: Label, all_mixed: &mut Vec<Surroundings>) {
        if label != self.first && self.mixed.is_none() {
            self.mixed = Some(all_mixed.len() as u32);
            let is_live = |bit: usize| self.live.0 >> bit & 1 == 1;
            all_mixed.push(std::array::from_fn(|bit| if is_live(bit) { self.first } else { DEAD }));
        }
        if let Some(at) = self.mixed {
            all_mixed[at as usize][bit as usize] = label;
        }
        self.live.0 |= 1 << bit;
    }
}

/// The live cells of one generation.
pub(crate) type Labelled = Vec<(Cell, Label)>;

/// Which labels have been merged: a union-find forest.
struct Groups(Vec<Label>);

impl Groups {
    fn root(&mut self, mut label: Label) -> Label {
        while self.0[label.0 as usize] != label {
            let grandparent = self.0[self.0[label.0 as usize].0 as usize];
            self.0[label.0 as usize] = grandparent;
            label = grandparent;
        }
        label
    }

    fn merge(&mut self, a: Label, b: Label) -> Label {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b).0 as usize] = a.min(b);
        a.min(b)
    }

    fn merge_all(&mut self, labels: &Surroundings) -> Label {
        let live = labels.iter().copied().filter(|&label| label != DEAD);
        live.reduce(|a, b| if a == b { a } else { self.merge(a, b) }).unwrap_or(DEAD)
    }

    fn roots(&mut self, labels: Surroundings) -> Surroundings {
        labels.map(|label| if label == DEAD { DEAD } else { self.root(label) })
    }
}

fn cells_where(labels: &Surroundings, wanted: impl Fn(Label) -> bool) -> Neighbourhood {
    Neighbourhood((0..9).map(|bit| u16::from(wanted(labels[bit])) << bit).sum())
}

pub(crate) struct Trace {
    rule: Rule,
    /// The offsets at which a live cell can matter.
    influence: Vec<(i64, i64)>,
    pub(crate) cells: Labelled,
    groups: Groups,
    /// Where the cells with each label have been.
    zones: Vec<Zone>,
    /// Dead cells that stayed dead between different groups, and whether the rule was odd then.
    shared: HashSet<(Surroundings, bool)>,
    squares: HashMap<Cell, Vicinity>,
}

impl Trace {
    /// The cells must be well within the range of `i64`.
    pub(crate) fn new(cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Self {
        let cells: Labelled = cells.into_iter().zip((0..).map(Label)).collect();
        let inputs = Neighbourhood(rule.table().inputs().0 | Neighbourhood::CENTRE.0);
        let matters = |&(dx, dy): &(i64, i64)| inputs.has(Neighbourhood::only(-dx, -dy));
        Self {
            rule,
            influence: Neighbourhood::OFFSETS.into_iter().filter(matters).collect(),
            groups: Groups(cells.iter().map(|&(_, label)| label).collect()),
            zones: cells.iter().map(|&(cell, _)| Zone::of(cell)).collect(),
            squares: HashMap::with_capacity_and_hasher(5 * cells.len(), Default::default()),
            cells,
            shared: HashSet::default(),
        }
    }

    /// Advances one generation, unless that takes too much effort.
    pub(crate) fn step(&mut self, effort: &mut Effort<'_>) -> Option<()> {
        effort.trace(self.cells.len() + self.shared.len() / 8)?;
        let (grid, bounded) = (self.rule.topology(), self.rule.is_bounded());
        let mut all_mixed = Vec::new();
        for (cell, label) in self.cells.drain(..) {
            let label = self.groups.root(label);
            let mut reach = |neighbour: Option<Cell>, (dx, dy): (i64, i64)| {
                if let Some(neighbour) = neighbour {
                    let bit = Neighbourhood::only(-dx, -dy).0.trailing_zeros();
                    let empty = Vicinity { live: Neighbourhood::EMPTY, first: label, mixed: None };
                    self.squares.entry(neighbour).or_insert(empty).add(bit, label, &mut all_mixed);
                }
            };
            if bounded {
                grid.for_each_reader(cell, |(x, y), way| {
                    reach(Cell::narrowed(x, y).filter(|_| self.influence.contains(&way)), way);
                });
            } else {
                self.influence.iter().for_each(|&(dx, dy)| reach(cell.offset(dx, dy), (dx, dy)));
            }
        }
        for (cell, Vicinity { live, first, mixed }) in self.squares.drain() {
            let mixed = mixed.map(|at| &all_mixed[at as usize]);
            if self.rule.table().lives(live) {
                let label = mixed.map_or(first, |labels| self.groups.merge_all(labels));
                let zone = &mut self.zones[label.0 as usize];
                *zone = zone.union(Zone::of(cell));
                self.cells.push((cell, label));
            } else if let Some(labels) = mixed {
                if live.is_alive() {
                    self.groups.merge_all(labels);
                } else {
                    self.shared.insert((*labels, self.rule.is_odd()));
                }
            }
        }
        self.rule = self.rule.after(1);
        Some(())
    }

    pub(crate) fn merge(&mut self, a: Label, b: Label) -> Label {
        self.groups.merge(a, b)
    }

    /// Merges each group that would have given birth alone with those that prevented it. It goes
    /// in rounds, so that the result does not depend on any order.
    pub(crate) fn resolve(&mut self) {
        let tables = [false, true].map(|is_odd| *self.rule.at(is_odd).table());
        loop {
            let regroup = |(labels, is_odd)| (self.groups.roots(labels), is_odd);
            let regrouped: Vec<_> = self.shared.drain().map(regroup).collect();
            let mut merged = false;
            for (labels, is_odd) in regrouped {
                let table = &tables[usize::from(is_odd)];
                let parts = || labels.iter().filter(|&&label| label != DEAD);
                if parts().any(|&part| table.lives(cells_where(&labels, |label| label == part))) {
                    self.groups.merge_all(&labels);
                    merged = true;
                } else if parts().min() != parts().max() {
                    self.shared.insert((labels, is_odd));
                }
            }
            if !merged {
                return;
            }
        }
    }

    /// The cells of one generation by group, each group sorted.
    pub(crate) fn grouped(&mut self, cells: &Labelled) -> HashMap<Label, Vec<Cell>> {
        let mut groups = HashMap::<Label, Vec<Cell>>::default();
        for &(cell, label) in cells {
            groups.entry(self.groups.root(label)).or_default().push(cell);
        }
        groups.values_mut().for_each(|cells| cells.sort_unstable());
        groups
    }

    /// A box round everywhere that some groups have been.
    pub(crate) fn zone_of(&mut self, groups: &HashSet<Label>) -> Option<Zone> {
        let labelled = (0..).map(Label).zip(&self.zones);
        let chosen = labelled.filter(|&(label, _)| groups.contains(&self.groups.root(label)));
        chosen.map(|(_, &zone)| zone).reduce(Zone::union)
    }
}
