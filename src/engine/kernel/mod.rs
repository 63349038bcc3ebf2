//! The bit-sliced kernel that the fast engines run: one generation of 32×32 cells.
//!
//! It is written once, over [`Bits`], and compiled for each instruction set. Callers dispatch
//! outside their hot loops. Each generation spoils one more cell round the border of the block,
//! so after `n` generations only the middle `32 - 2n` square is right.
//!
//! Life has instructions of its own. Other [`totalistic`] rules share its adders, and choose their
//! last few instructions at run time. Any other rule goes to the [`interpreter`], whose list of
//! gates is synthesised when it first runs, and shared between clones.

mod arrangement;
mod block;
mod circuit;
mod gate;
mod interpreter;
mod synthesis;
mod totalistic;

use fearless_simd::{Level, Simd};

pub(crate) use self::block::{Bits, Block, SIDE};
use self::circuit::Circuit;
use crate::platform::dispatch;
use crate::rule::Rule;

/// A rule, compiled.
#[derive(Clone)]
pub(crate) enum Kernel {
    Life(Life),
    Circuit(Circuit),
}

impl Kernel {
    pub(crate) fn new(rule: &Rule) -> Self {
        if rule.is_life() {
            Self::Life(Life)
        } else if rule.strobes() {
            Self::Circuit(Circuit::alternating(rule.table(), rule.after(1).table()))
        } else {
            Self::Circuit(Circuit::new(rule.table()))
        }
    }

    /// Moves on by a generation, and says whether that changes anything, as it does if the rule
    /// strobes. Running a block never moves it on.
    pub(crate) fn tick(&mut self) -> bool {
        if let Self::Circuit(circuit) = self { circuit.tick() } else { false }
    }

    /// One generation of rows in their natural order, for use outside the hot loops.
    pub(crate) fn next_rows(&mut self, level: Level, rows: &[u32; SIDE]) -> [u32; SIDE] {
        dispatch!(level, simd => self.next_rows_with(simd, rows))
    }

    /// The same, for a caller that has dispatched.
    #[inline(always)]
    pub(crate) fn next_rows_with<S: Simd>(&mut self, simd: S, rows: &[u32; SIDE]) -> [u32; SIDE] {
        self.next(simd, Bits::from_rows(simd, rows)).to_rows()
    }

    #[inline(always)]
    pub(crate) fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>) -> Bits<S> {
        Evolve::next(self, simd, cells, 0)
    }

    /// About what a visit to a tile and a result of HashLife cost, in visits under Life.
    pub(crate) fn costs(&self) -> (u64, u64) {
        match self {
            Self::Life(_) => (1, 5),
            Self::Circuit(_) => (2, 7),
        }
    }
}

/// One generation of a block.
pub(crate) trait Evolve {
    /// Whether a generation is so long a chain of instructions that the processor is left idle,
    /// unless it has other blocks to work on meanwhile.
    const IS_FASTER_IN_BATCHES: bool = false;

    /// The cells are so many generations `ahead` of the kernel, which matters if the rule strobes.
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>, ahead: u32) -> Bits<S>;

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, mut cells: Bits<S>, generations: u32) -> Bits<S> {
        for ahead in 0..generations {
            cells = self.next(simd, cells, ahead);
        }
        cells
    }

    /// Advances blocks that have nothing to do with one another.
    #[inline(always)]
    fn advance_batch<S: Simd>(&mut self, simd: S, blocks: &mut [Block], generations: u32) {
        for block in blocks {
            *block = self.advance(simd, Bits::load(simd, block), generations).store();
        }
    }
}

impl Evolve for Kernel {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>, ahead: u32) -> Bits<S> {
        match self {
            Self::Life(life) => life.next(simd, cells, ahead),
            Self::Circuit(circuit) => circuit.next(simd, cells, ahead),
        }
    }
}

/// B3/S23.
#[derive(Clone, Copy)]
pub(crate) struct Life;

impl Life {
    /// With any function of three inputs to hand, the last stage takes three instructions for
    /// four. A search found these; with plain logic they would take more than the other form.
    #[inline(always)]
    fn in_three_instructions<S: Simd>(
        ones: Bits<S>,
        first: Bits<S>,
        second: Bits<S>,
        fours: Bits<S>,
        cells: Bits<S>,
    ) -> Option<Bits<S>> {
        let twos_not_zero_or_two = Bits::fused::<0b1011_1100>(first, second, fours)?;
        let odd_below_four_or_even_and_alive = Bits::fused::<0b0011_1010>(ones, fours, cells)?;
        Bits::fused::<0b1000_0100>(ones, odd_below_four_or_even_and_alive, twos_not_zero_or_two)
    }
}

impl Evolve for Life {
    /// A cell lives if its 3×3 square holds three live cells, or four with itself among them.
    #[inline(always)]
    fn next<S: Simd>(&mut self, _: S, cells: Bits<S>, _ahead: u32) -> Bits<S> {
        let Total { ones, twos: [first, second], fours } = Total::of(cells);
        if let Some(next) = Self::in_three_instructions(ones, first, second, fours, cells) {
            return next;
        }
        let from_two_to_five = fours ^ (first | second);
        let neither_two_nor_five = !Bits::parity(first, second, ones);
        (ones | cells) & from_two_to_five & neither_two_nor_five
    }
}

/// The number of live cells in each 3×3 square, with one carry still to be made.
struct Total<S: Simd> {
    ones: Bits<S>,
    twos: [Bits<S>; 2],
    fours: Bits<S>,
}

impl<S: Simd> Total<S> {
    /// Sums each row of three once, and then three such sums.
    #[inline(always)]
    fn of(cells: Bits<S>) -> Self {
        let (row_ones, row_twos) = full_adder(cells.west(), cells.east(), cells);
        let (ones, carried_twos) = add_rows(row_ones);
        let (twos, fours) = add_rows(row_twos);
        Self { ones, twos: [carried_twos, twos], fours }
    }
}

/// The sum and the carry.
#[inline(always)]
fn full_adder<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> (Bits<S>, Bits<S>) {
    (Bits::parity(a, b, c), Bits::majority(a, b, c))
}

/// Adds each row to those above and below. Partners come first, so that a pair of rows shares
/// the first half of the adder.
#[inline(always)]
fn add_rows<S: Simd>(rows: Bits<S>) -> (Bits<S>, Bits<S>) {
    let (partner, outsider) = rows.vertical_neighbours();
    full_adder(rows, partner, outsider)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::interpreter::Interpreter;
    use super::*;
    use crate::rule::{Neighbourhood, Table};

    impl Evolve for Interpreter {
        #[inline(always)]
        fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>, _ahead: u32) -> Bits<S> {
            let mut blocks = [cells.store()];
            Interpreter::advance(self, simd, &mut blocks, 1);
            Bits::load(simd, &blocks[0])
        }
    }

    /// Every instruction set that this machine can run, down to the portable fallback.
    fn simd_levels() -> Vec<Level> {
        [crate::platform::simd_levels(), vec![Level::fallback()]].concat()
    }

    fn assert_follows_table(table: &Table, kernel: &mut impl Evolve, rng: &mut fastrand::Rng) {
        for level in simd_levels() {
            for _ in 0..8 {
                let mut before = Block::EMPTY;
                (0..SIDE).for_each(|y| *before.row_mut(y) = rng.u32(..));
                let after = dispatch!(level, simd => {
                    kernel.next(simd, Bits::load(simd, &before), 0).store()
                });
                for (x, y) in (1..31).flat_map(|x| (1..31).map(move |y| (x, y))) {
                    let live = Neighbourhood::OFFSETS
                        .into_iter()
                        .filter(|(dx, dy)| before.row((y + dy) as usize) >> (x + dx) & 1 == 1);
                    let cells =
                        Neighbourhood(live.map(|(dx, dy)| Neighbourhood::only(dx, dy).0).sum());
                    let lives = after.row(y as usize) >> x & 1 == 1;
                    assert_eq!(lives, table.lives(cells), "{level:?}");
                }
            }
        }
    }

    #[test]
    fn every_instruction_set_follows_the_rule_table() {
        println!("instruction sets tested: {:?}", simd_levels());
        let mut rng = fastrand::Rng::with_seed(1);
        assert_follows_table(&Table::LIFE, &mut Life, &mut rng);
        let named = [
            "B/S",
            "B/S012345678",
            "B3678/S34678",
            "B2/S34H",
            "B13/S012V",
            "B3/S2-i34q",
            "B2cin3-ajy4kqtw5cjr6ak7e/S1c2-k3einq4-anz5-ky6-in7c8",
        ];
        let mut tables = named.map(|rule| *rule.parse::<Rule>().unwrap().table()).to_vec();
        tables.extend((1..12).map(|density| Table::from_fn(|_| rng.u8(..12) < density)));
        for table in tables {
            assert_follows_table(&table, &mut Interpreter::new(&table), &mut rng);
        }
    }

    #[test]
    fn a_batch_of_any_length_gives_each_block_what_it_would_get_alone() {
        let mut rng = fastrand::Rng::with_seed(2);
        for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B012i/S1e4"] {
            let mut kernel = Kernel::new(&rule.parse().unwrap());
            for (level, length) in
                simd_levels().into_iter().flat_map(|it| (0..10).map(move |n| (it, n)))
            {
                let mut batch = vec![Block::EMPTY; length];
                bytemuck::cast_slice_mut(&mut batch).fill_with(|| rng.u32(..));
                let alone = |block| {
                    dispatch!(level, simd => {
                        kernel.advance(simd, Bits::load(simd, block), 3).store()
                    })
                };
                let expected = Vec::from_iter(batch.iter().map(alone));
                match &mut kernel {
                    Kernel::Life(it) => {
                        dispatch!(level, simd => it.advance_batch(simd, &mut batch, 3))
                    }
                    Kernel::Circuit(it) => {
                        dispatch!(level, simd => it.advance_batch(simd, &mut batch, 3))
                    }
                }
                assert_eq!(batch, expected, "{rule} {level:?}");
            }
        }
    }

    /// Random blocks rarely hold the extreme counts, so this lays out a square for each.
    fn assert_follows_counts(table: &Table, kernel: &mut Circuit) {
        let squares = || (0..100).map(|index| (1 + index % 10 * 3, 1 + index / 10 * 3, index));
        let square = |index: usize| {
            let ring = (1u16 << (index / 2 % 9)) - 1;
            let ring = u16::from((ring as u8).rotate_left(index as u32 / 18));
            Neighbourhood((ring & 0xF0) << 1 | (index as u16 % 2) << 4 | ring & 0x0F)
        };
        let mut before = Block::EMPTY;
        for (x, y, index) in squares() {
            for row in 0..3 {
                *before.row_mut(y - 1 + row) |=
                    u32::from(square(index).0 >> (3 * row) & 7) << (x - 1);
            }
        }
        for level in crate::platform::simd_levels() {
            let after = crate::platform::dispatch!(level, simd => kernel.next(simd, Bits::load(simd, &before), 0).store());
            for (x, y, index) in squares() {
                assert_eq!(after.row(y) >> x & 1 == 1, table.lives(square(index)), "{level:?}");
            }
        }
    }

    #[test]
    fn every_totalistic_rule_follows_the_rule_table_without_synthesis() {
        for counts in 0..1u32 << 17 {
            let table = Table::from_fn(|cells| {
                counts << 1 >> (cells.count() + 9 * u32::from(cells.is_alive())) & 1 == 1
            });
            let mut kernel = Circuit::new(&table);
            assert!(kernel.is_totalistic());
            assert_follows_counts(&table, &mut kernel);
        }
    }
}
