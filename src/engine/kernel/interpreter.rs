//! Any rule, as a short list of multiplexers that is run on whole blocks.

use std::sync::{Arc, OnceLock};

use fearless_simd::Simd;

use super::arrangement::Arrangement;
use super::synthesis::{self, Netlist, Signal};
use super::{Bits, Block, Total};
use crate::rule::Table;

/// A gate is run on so many blocks in turn. Its output for the first is then ready by the time that
/// the next gate reads it.
const LANES: usize = 4;

pub(crate) struct Interpreter {
    shared: Arc<Shared>,
    /// The value of every signal in each lane, once there is work to do.
    signals: Vec<[Block; LANES]>,
}

/// What all clones have in common. Synthesis is slow, so it waits for the first of them to run.
struct Shared {
    table: Table,
    program: OnceLock<Program>,
}

impl Interpreter {
    pub(super) fn new(table: &Table) -> Self {
        Self {
            shared: Arc::new(Shared { table: *table, program: OnceLock::new() }),
            signals: Vec::new(),
        }
    }

    /// Kept out of line, so that there is one copy for each instruction set.
    #[inline(never)]
    pub(super) fn advance<S: Simd>(&mut self, simd: S, blocks: &mut [Block], generations: u32) {
        let program = self.shared.program.get_or_init(|| Program::new(&self.shared.table));
        if self.signals.is_empty() {
            self.signals = program.blank_signals();
        }
        let signals = &mut self.signals[..];
        simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..generations {
                    for lanes in blocks.chunks_mut(LANES) {
                        program.next(simd, signals, lanes);
                    }
                }
            },
        );
    }
}

impl Clone for Interpreter {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), signals: Vec::new() }
    }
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

    #[cold]
    fn blank_signals(&self) -> Vec<[Block; LANES]> {
        let mut signals = vec![[Block::EMPTY; LANES]; Signal::INPUTS + self.netlist.gates.len()];
        signals[Signal::ALIVE.index()] = [Block::FULL; LANES];
        signals
    }

    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, signals: &mut [[Block; LANES]], blocks: &mut [Block]) {
        let inputs = signals.first_chunk_mut().expect("the inputs come first");
        for (lane, block) in (0..LANES).zip(&*blocks) {
            self.set_inputs(inputs, lane, Bits::load(simd, block));
        }
        if blocks.len() == 1 {
            self.run_gates::<S, 1>(simd, signals);
        } else {
            self.run_gates::<S, LANES>(simd, signals);
        }
        for (block, output) in blocks.iter_mut().zip(&signals[self.netlist.output.index()]) {
            *block = *output;
        }
    }

    #[inline(always)]
    fn run_gates<S: Simd, const USED: usize>(&self, simd: S, signals: &mut [[Block; LANES]]) {
        for gate in &self.netlist.gates {
            let (earlier, later) = signals.split_at_mut(gate.output.index());
            let [condition, then, otherwise] =
                [gate.condition, gate.then, gate.otherwise].map(|it| &earlier[it.index()]);
            for (lane, output) in later[0][..USED].iter_mut().enumerate() {
                let condition = Bits::load(simd, &condition[lane]);
                let then = Bits::load(simd, &then[lane]);
                *output = condition.select(then, Bits::load(simd, &otherwise[lane])).store();
            }
        }
    }

    #[inline(always)]
    fn set_inputs<S: Simd>(
        &self,
        signals: &mut [[Block; LANES]; Signal::INPUTS],
        lane: usize,
        cells: Bits<S>,
    ) {
        signals[Signal::CENTRE.index()][lane] = cells.store();
        if self.reads_neighbours {
            for (signal, cells) in Signal::NEIGHBOURS.iter().zip(neighbours(cells)) {
                signals[signal.index()][lane] = cells.store();
            }
        }
        // Written out, each fact is worked out only if it is read. A loop would have them all hoisted.
        macro_rules! work_out {
            ($($fact:ident),*) => {$(
                if self.reads_arrangements[Arrangement::$fact as usize] {
                    let holds = Arrangement::$fact.among(neighbours(cells));
                    signals[Signal::of(Arrangement::$fact).index()][lane] = holds.store();
                }
            )*};
        }
        work_out!(OddSides, TwoOrThreeSides, OppositeSides, OppositeCorners);
        work_out!(LiveBend, DeadBend, LiveLine, DeadLine, LivePair, DeadPair);
        if self.reads_total {
            let Total { ones, twos: [first, second], fours } = Total::of(cells);
            let [bit_0, bit_1, bit_2, bit_3] = Signal::TOTAL;
            signals[bit_0.index()][lane] = ones.store();
            signals[bit_1.index()][lane] = (first ^ second).store();
            signals[bit_2.index()][lane] = (fours ^ (first & second)).store();
            signals[bit_3.index()][lane] = (fours & first & second).store();
        }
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
        dispatch!(Level::new(), simd => clone.advance(simd, &mut [Block::EMPTY], 1));
        assert!(original.shared.program.get().is_some());
        assert!(original.signals.is_empty() && clone.clone().signals.is_empty());
    }
}
