//! Any rule, as a short list of multiplexers that is run on whole blocks.

use std::sync::{Arc, OnceLock};

use fearless_simd::Simd;

use super::arrangement::Arrangement;
use super::synthesis::{self, Netlist, Signal};
use super::{Bits, Block, Total};
use crate::rule::Table;

pub(crate) struct Interpreter {
    shared: Arc<Shared>,
    /// The value of every signal, once there is work to do. With one place for each `u8`, no index
    /// needs checking.
    signals: Option<Box<[Block; 256]>>,
}

/// What all clones have in common. Synthesis is slow, so it waits for the first of them to run.
struct Shared {
    table: Table,
    program: OnceLock<Program>,
}

impl Interpreter {
    pub(super) fn new(table: &Table) -> Self {
        Self { shared: Arc::new(Shared { table: *table, program: OnceLock::new() }), signals: None }
    }

    /// Kept out of line, so that there is one copy for each instruction set.
    #[inline(never)]
    pub(super) fn advance<S: Simd>(&mut self, simd: S, block: &mut Block, generations: u32) {
        let program = self.shared.program.get_or_init(|| Program::new(&self.shared.table));
        let signals = &mut **self.signals.get_or_insert_with(blank_signals);
        simd.vectorize(
            #[inline(always)]
            || {
                let mut cells = Bits::load(simd, block);
                for _ in 0..generations {
                    cells = program.next(simd, signals, cells);
                }
                *block = cells.store();
            },
        );
    }
}

impl Clone for Interpreter {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), signals: None }
    }
}

#[cold]
fn blank_signals() -> Box<[Block; 256]> {
    let mut signals: Box<[Block; 256]> = bytemuck::zeroed_box();
    signals[Signal::ALIVE.index()] = Block::FULL;
    signals
}

struct Program {
    netlist: Netlist,
    reads_neighbours: bool,
    reads_total: bool,
    reads_arrangements: [bool; Arrangement::ALL.len()],
}

impl Program {
    fn new(table: &Table) -> Self {
        let netlist = synthesis::synthesise(table);
        Self {
            reads_neighbours: netlist.reads(&Signal::NEIGHBOURS),
            reads_total: netlist.reads(&Signal::TOTAL),
            reads_arrangements: Arrangement::ALL.map(|fact| netlist.reads(&[Signal::of(fact)])),
            netlist,
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, signals: &mut [Block; 256], cells: Bits<S>) -> Bits<S> {
        signals[Signal::CENTRE.index()] = cells.store();
        if self.reads_neighbours {
            for (signal, cells) in Signal::NEIGHBOURS.iter().zip(neighbours(cells)) {
                signals[signal.index()] = cells.store();
            }
        }
        // Written out, each fact is worked out only if it is read. A loop would have them all hoisted.
        macro_rules! work_out {
            ($($fact:ident),*) => {$(
                if self.reads_arrangements[Arrangement::$fact as usize] {
                    let holds = Arrangement::$fact.among(neighbours(cells));
                    signals[Signal::of(Arrangement::$fact).index()] = holds.store();
                }
            )*};
        }
        work_out!(OddSides, TwoOrThreeSides, OppositeSides, OppositeCorners);
        work_out!(LiveBend, DeadBend, LiveLine, DeadLine, LivePair, DeadPair);
        if self.reads_total {
            let Total { ones, twos: [first, second], fours } = Total::of(cells);
            let [bit_0, bit_1, bit_2, bit_3] = Signal::TOTAL;
            signals[bit_0.index()] = ones.store();
            signals[bit_1.index()] = (first ^ second).store();
            signals[bit_2.index()] = (fours ^ (first & second)).store();
            signals[bit_3.index()] = (fours & first & second).store();
        }
        for gate in &self.netlist.gates {
            let condition = Bits::load(simd, &signals[gate.condition.index()]);
            let then = Bits::load(simd, &signals[gate.then.index()]);
            let otherwise = Bits::load(simd, &signals[gate.otherwise.index()]);
            signals[gate.output.index()] = condition.select(then, otherwise).store();
        }
        Bits::load(simd, &signals[self.netlist.output.index()])
    }
}

/// In reading order.
#[inline(always)]
fn neighbours<S: Simd>(cells: Bits<S>) -> [Bits<S>; 8] {
    let (north, south) = (cells.north(), cells.south());
    [
        north.west(),
        north,
        north.east(),
        cells.west(),
        cells.east(),
        south.west(),
        south,
        south.east(),
    ]
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::platform::dispatch;

    #[test]
    fn clones_share_one_synthesis_which_waits_until_it_is_needed() {
        let original = Interpreter::new(&Table::LIFE);
        let mut clone = original.clone();
        assert!(original.shared.program.get().is_none());
        dispatch!(Level::new(), simd => clone.advance(simd, &mut Block::default(), 1));
        assert!(original.shared.program.get().is_some());
        assert!(original.signals.is_none() && clone.clone().signals.is_none());
    }
}
