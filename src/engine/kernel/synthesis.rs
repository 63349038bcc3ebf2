//! Turning a rule's table into a small circuit.
//!
//! The circuit is a decision diagram. Its inputs are the nine cells and the four bits of their
//! total. Most rules depend mainly on the total, and once that is fixed few neighbourhoods are
//! left to tell apart, so a signal that is right on those can be reused whatever it is elsewhere.

use std::cmp::Reverse;

use crate::rule::{Neighbourhood, Table};

/// How many orders of the inputs are tried. More rarely save a gate.
const TRIALS: u64 = 24;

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

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub(super) output: Signal,
    pub(super) condition: Signal,
    pub(super) then: Signal,
    pub(super) otherwise: Signal,
}

/// The gates in an order in which they can be run, and the signal that is the next generation.
pub(super) fn synthesise(rule: &Table) -> (Vec<Gate>, Signal) {
    let inputs = input_tables();
    let attempt = |inputs: &[Table], order: &[Signal], greedy| {
        let mut diagram =
            Diagram { rule: *rule, tables: inputs.to_vec(), gates: Vec::new(), greedy };
        let output = diagram.build(!Table::NONE, order)?;
        Some((diagram.gates, output))
    };

    // Deciding on the nine cells in a fixed order takes at most 141 gates, so it always fits.
    let mut without_total = inputs.clone();
    without_total[Signal::TOTAL[0].index()..].fill(Table::NONE);
    let cells = [&[Signal::CENTRE][..], &Signal::NEIGHBOURS].concat();
    let plain = attempt(&without_total, &cells, false).expect("141 gates fit in a byte");

    let shuffled = (0..TRIALS).filter_map(|trial| {
        let mut order = [&Signal::TOTAL[..], &cells].concat();
        let (summary, neighbours) = order.split_at_mut(Signal::TOTAL.len() + 1);
        for group in [summary, neighbours] {
            group.sort_by_key(|signal| scramble(trial << 8 | u64::from(signal.0)));
        }
        let skipped = if trial % 4 == 3 { Signal::TOTAL.len() + 1 } else { 0 };
        order.rotate_left(skipped);
        attempt(&inputs, &order, trial % 2 == 1)
    });
    let (gates, output) =
        shuffled.fold(plain, |best, other| if other.0.len() < best.0.len() { other } else { best });
    (in_layers(gates), output)
}

/// Puts each gate as far as can be from those that it reads, so that it need not wait for them.
fn in_layers(mut gates: Vec<Gate>) -> Vec<Gate> {
    let mut depths = [0u8; 256];
    for Gate { output, then, otherwise, .. } in &gates {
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
    tables
}

struct Diagram {
    rule: Table,
    /// For each signal so far, the neighbourhoods in which it is on.
    tables: Vec<Table>,
    gates: Vec<Gate>,
    /// Whether to leave the given order for any input that settles one side at once.
    greedy: bool,
}

impl Diagram {
    /// The oldest signal that agrees with the rule on all these cases.
    fn existing(&self, cases: Table) -> Option<Signal> {
        let agrees = |table: &Table| ((*table ^ self.rule) & cases).is_empty();
        self.tables.iter().position(agrees).map(|index| Signal(index as u8))
    }

    /// A signal that agrees with the rule on all these cases, unless signals run out.
    fn build(&mut self, cases: Table, order: &[Signal]) -> Option<Signal> {
        if let Some(signal) = self.existing(cases) {
            return Some(signal);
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
        self.gates.push(Gate { output, condition, then, otherwise });
        Some(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;

    #[test]
    fn common_rules_need_few_gates() {
        for (rule, most) in
            [("HighLife", 6), ("Day & Night", 6), ("B3/S2-i34q", 24), ("B2/S34H", 30)]
        {
            let (gates, _) = synthesise(rule.parse::<Rule>().unwrap().table());
            println!("{rule}: {}", gates.len());
            assert!(gates.len() <= most, "{rule} takes {} gates", gates.len());
        }
    }
}
