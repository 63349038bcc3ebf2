//! Any rule, as a short list of multiplexers that is run on whole blocks.

use fearless_simd::Simd;

use super::synthesis::{self, Gate, Signal};
use super::{Bits, Block, Evolve, Total};
use crate::rule::Table;

#[derive(Clone)]
pub(crate) struct Circuit {
    gates: Vec<Gate>,
    output: Signal,
    reads_neighbours: bool,
    reads_total: bool,
    /// The value of every signal. With one place for each `u8`, no index needs checking.
    signals: Box<[Block; 256]>,
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        let (gates, output) = synthesis::synthesise(table);
        let reads = |inputs: &[Signal]| {
            let operands =
                gates.iter().flat_map(|gate| [gate.condition, gate.then, gate.otherwise]);
            operands.chain([output]).any(|signal| inputs.contains(&signal))
        };
        let (reads_neighbours, reads_total) = (reads(&Signal::NEIGHBOURS), reads(&Signal::TOTAL));
        let mut signals = Box::new([Block::EMPTY; 256]);
        signals[Signal::ALIVE.index()] = Block::FULL;
        Self { gates, output, reads_neighbours, reads_total, signals }
    }
}

impl Evolve for Circuit {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>) -> Bits<S> {
        let signals = &mut *self.signals;
        signals[Signal::CENTRE.index()] = cells.store();
        if self.reads_neighbours {
            let (north, south) = (cells.north(), cells.south());
            let [nw, n, ne, w, e, sw, s, se] = Signal::NEIGHBOURS;
            signals[nw.index()] = north.west().store();
            signals[n.index()] = north.store();
            signals[ne.index()] = north.east().store();
            signals[w.index()] = cells.west().store();
            signals[e.index()] = cells.east().store();
            signals[sw.index()] = south.west().store();
            signals[s.index()] = south.store();
            signals[se.index()] = south.east().store();
        }
        if self.reads_total {
            let Total { ones, twos: [first, second], fours } = Total::of(cells);
            let [bit_0, bit_1, bit_2, bit_3] = Signal::TOTAL;
            signals[bit_0.index()] = ones.store();
            signals[bit_1.index()] = (first ^ second).store();
            signals[bit_2.index()] = (fours ^ (first & second)).store();
            signals[bit_3.index()] = (fours & first & second).store();
        }
        for gate in &self.gates {
            let condition = Bits::load(simd, &signals[gate.condition.index()]);
            let then = Bits::load(simd, &signals[gate.then.index()]);
            let otherwise = Bits::load(simd, &signals[gate.otherwise.index()]);
            signals[gate.output.index()] = condition.select(then, otherwise).store();
        }
        Bits::load(simd, &signals[self.output.index()])
    }
}
