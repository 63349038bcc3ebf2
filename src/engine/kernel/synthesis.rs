//! Turning a rule's table into a small circuit.
//!
//! The circuit is a decision diagram. Its inputs are the nine cells, the four bits of their total,
//! and the facts of their [`Arrangement`]. Most rules depend mainly on the total, and once that is
//! fixed few neighbourhoods are left to tell apart, so a signal that is right on those can be
//! reused whatever it is elsewhere.

use std::cmp::Reverse;

use super::arrangement::Arrangement;
use crate::rule::{Neighbourhood, Table};

/// How many orders of the inputs are tried. More rarely save a gate.
const TRIALS: u64 = 32;

/// An input of a circuit, or the output of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signal(u8);

impl Signal {
    pub(super) const ALIVE: Self = Self(1);
    pub(super) const CENTRE: Self = Self(2);
    /// In reading order.
    pub(super) const NEIGHBOURS: [Self; 8] =
        [Self(3), Self(4), Self(5), Self(6), Self(7), Self(8), Self(9), Self(10)];
    /// The number of live cells among all nine, lowest bit first.
    pub(super) const TOTAL: [Self; 4] = [Self(11), Self(12), Self(13), Self(14)];

    /// How many signals come before those of the gates.
    pub(super) const INPUTS: usize = 15 + Arrangement::ALL.len();

    pub(super) const fn of(arrangement: Arrangement) -> Self {
        Self(15 + arrangement as u8)
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Multiplexer {
    pub(super) output: Signal,
    pub(super) condition: Signal,
    pub(super) then: Signal,
    pub(super) otherwise: Signal,
}

/// Gates in an order in which they can be run, and the signal that is the next generation.
#[derive(Clone)]
pub(super) struct Netlist {
    pub(super) gates: Vec<Multiplexer>,
    pub(super) output: Signal,
}

impl Netlist {
    pub(super) fn reads(&self, inputs: &[Signal]) -> bool {
        let operands =
            self.gates.iter().flat_map(|gate| [gate.condition, gate.then, gate.otherwise]);
        operands.chain([self.output]).any(|signal| inputs.contains(&signal))
    }

    /// Roughly the time that it takes, in gates.
    fn cost(&self) -> usize {
        let arrangements =
            Arrangement::ALL.into_iter().filter(|&fact| self.reads(&[Signal::of(fact)]));
        self.gates.len()
            + arrangements.count()
            + 3 * usize::from(self.reads(&Signal::NEIGHBOURS))
            + 3 * usize::from(self.reads(&Signal::TOTAL))
    }
}

pub(super) fn synthesise(rule: &Table) -> Netlist {
    let inputs = input_tables();
    // Inputs that are left out are blanked, so that nothing is found to match them.
    let attempt = |order: &[Signal], greedy, most_gates| {
        let offered =
            |index| index <= Signal::ALIVE.index() || order.contains(&Signal(index as u8));
        let tables = inputs
            .iter()
            .enumerate()
            .map(|(index, &table)| if offered(index) { table } else { Table::NONE });
        let mut diagram = Diagram {
            rule: *rule,
            tables: tables.collect(),
            gates: Vec::new(),
            most_gates,
            greedy,
        };
        let output = diagram.build(!Table::NONE, order)?;
        Some(Netlist { gates: diagram.gates, output })
    };

    // Deciding on the nine cells in a fixed order takes at most 141 gates, so it always fits.
    let cells = [&[Signal::CENTRE][..], &Signal::NEIGHBOURS].concat();
    let plain = attempt(&cells, false, usize::MAX).expect("141 gates fit in a byte");

    let shuffled = |trial: u64, most_gates| {
        let mut summary = [&Signal::TOTAL[..], &[Signal::CENTRE]].concat();
        let (mut facts, mut neighbours) = (Arrangement::ALL.map(Signal::of), Signal::NEIGHBOURS);
        for group in [&mut summary[..], &mut facts, &mut neighbours] {
            group.sort_by_key(|signal| scramble(trial << 8 | u64::from(signal.0)));
        }
        let greedy = trial % 2 == 1;
        match trial % 8 {
            ..6 => attempt(&[&summary[..], &facts].concat(), greedy, most_gates),
            6 => attempt(&[&summary[..], &neighbours].concat(), trial % 16 == 6, most_gates),
            _ => attempt(&[&neighbours[..], &summary].concat(), greedy, most_gates),
        }
    };
    let best = (0..TRIALS).fold(plain, |best, trial| {
        shuffled(trial, best.cost()).filter(|other| other.cost() < best.cost()).unwrap_or(best)
    });
    Netlist { gates: in_layers(best.gates), ..best }
}

/// Puts each gate as far as can be from those that it reads, so that it need not wait for them.
fn in_layers(mut gates: Vec<Multiplexer>) -> Vec<Multiplexer> {
    let mut depths = [0u8; 256];
    for Multiplexer { output, then, otherwise, .. } in &gates {
        depths[output.index()] = 1 + depths[then.index()].max(depths[otherwise.index()]);
    }
    gates.sort_by_key(|gate| depths[gate.output.index()]);
    gates
}

fn scramble(seed: u64) -> u64 {
    (0..2).fold(seed, |value, _| (value ^ value >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

/// For each input signal, the neighbourhoods in which it is on.
fn input_tables() -> Vec<Table> {
    let cell = |(dx, dy)| Table::from_fn(|cells| cells.has(Neighbourhood::only(dx, dy)));
    let mut tables = vec![Table::NONE, !Table::NONE, cell((0, 0))];
    tables.extend(Neighbourhood::OFFSETS.into_iter().filter(|&offset| offset != (0, 0)).map(cell));
    tables.extend((0..4).map(|bit| Table::from_fn(|cells| cells.0.count_ones() >> bit & 1 == 1)));
    let neighbours = Signal::NEIGHBOURS.map(|signal| tables[signal.index()]);
    tables.extend(Arrangement::ALL.map(|fact| fact.among(neighbours)));
    tables
}

struct Diagram {
    rule: Table,
    /// For each signal so far, the neighbourhoods in which it is on.
    tables: Vec<Table>,
    gates: Vec<Multiplexer>,
    /// With more, it could not beat the best so far.
    most_gates: usize,
    /// Whether to leave the given order for any input that settles one side at once.
    greedy: bool,
}

impl Diagram {
    /// The oldest signal that agrees with the rule on all these cases.
    fn existing(&self, cases: Table) -> Option<Signal> {
        let agrees = |&table: &Table| ((table ^ self.rule) & cases).is_empty();
        self.tables.iter().position(agrees).map(|index| Signal(index as u8))
    }

    /// A signal that agrees with the rule on all these cases, unless gates run out or the inputs
    /// cannot tell the cases apart.
    fn build(&mut self, cases: Table, order: &[Signal]) -> Option<Signal> {
        if let Some(signal) = self.existing(cases) {
            return Some(signal);
        } else if self.gates.len() >= self.most_gates {
            return None;
        }
        let splits = order.iter().filter_map(|&input| {
            let table = self.tables[input.index()];
            let sides = [cases & table, cases & !table];
            sides.iter().all(|side| !side.is_empty()).then_some((input, sides))
        });
        let settled = |sides: &[Table; 2]| {
            sides.iter().filter(|&&side| self.existing(side).is_some()).count()
        };
        let candidates = splits.take(if self.greedy { order.len() } else { 1 });
        let (condition, [on, off]) = candidates.min_by_key(|(_, sides)| Reverse(settled(sides)))?;

        let (then, otherwise) = (self.build(on, order)?, self.build(off, order)?);
        let output = Signal(self.tables.len().try_into().ok()?);
        let [when, a, b] = [condition, then, otherwise].map(|signal| self.tables[signal.index()]);
        self.tables.push((when & a) | (!when & b));
        self.gates.push(Multiplexer { output, condition, then, otherwise });
        Some(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;

    #[test]
    fn common_rules_need_few_gates() {
        for (rule, most) in [
            ("HighLife", 6),
            ("Day & Night", 6),
            ("tlife", 8),
            ("Just Friends", 5),
            ("B2/S34H", 20),
            ("B2cin3-ajy4kqtw5cjr6ak7e/S1c2-k3einq4-anz5-ky6-in7c8", 30),
        ] {
            let gates = synthesise(rule.parse::<Rule>().unwrap().table()).gates.len();
            println!("{rule}: {gates}");
            assert!(gates <= most, "{rule} takes {gates} gates");
        }
    }

    #[test]
    fn the_total_and_the_arrangements_tell_all_of_hensels_letters_apart() {
        let inputs = input_tables();
        let signals =
            [&Signal::TOTAL[..], &[Signal::CENTRE], &Arrangement::ALL.map(Signal::of)].concat();
        let facts = |cells| {
            Vec::from_iter(signals.iter().map(|signal| inputs[signal.index()].lives(cells)))
        };
        let classes: std::collections::BTreeSet<_> = Neighbourhood::all().map(facts).collect();
        assert_eq!(classes.len(), 102);
    }
}
