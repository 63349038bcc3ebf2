//! Any rule, as a short list of multiplexers that is run on whole blocks.

use fearless_simd::Simd;

use super::arrangement::Arrangement;
use super::synthesis::{self, Netlist, Signal};
use super::{Bits, Block, Evolve, Total};
use crate::rule::Table;

#[derive(Clone)]
pub(crate) struct Circuit {
    netlist: Netlist,
    reads_neighbours: bool,
    reads_total: bool,
    reads_arrangements: [bool; Arrangement::ALL.len()],
    /// The value of every signal. With one place for each `u8`, no index needs checking.
    signals: Box<[Block; 256]>,
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        let netlist = synthesis::synthesise(table);
        let mut signals = Box::new([Block::EMPTY; 256]);
        signals[Signal::ALIVE.index()] = Block::FULL;
        Self {
            reads_neighbours: netlist.reads(&Signal::NEIGHBOURS),
            reads_total: netlist.reads(&Signal::TOTAL),
            reads_arrangements: Arrangement::ALL.map(|fact| netlist.reads(&[Signal::of(fact)])),
            netlist,
            signals,
        }
    }
}

impl Evolve for Circuit {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>) -> Bits<S> {
        let signals = &mut *self.signals;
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
