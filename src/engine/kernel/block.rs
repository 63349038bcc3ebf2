//! A 32×32 square of cells, in memory and in vector registers.
//!
//! A row is a `u32` whose bit `x` is column `x`. Rows are dealt out to four groups of eight
//! lanes, so that the row above or below is nearly always the same lane of another group:
//!
//! ```text
//! even:  0 4 8 … 28 | 2 6 10 … 30
//! odd:   1 5 9 … 29 | 3 7 11 … 31
//! ```
//!
//! A group fills one AVX2 register, and a line of this sketch one AVX-512 register.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// The side of a block, in cells.
pub(crate) const SIDE: usize = 32;

/// A block at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([[u32; 16]; 2]);

/// Where row `y` is kept: which vector, and which lane of it.
#[inline(always)]
const fn home(y: usize) -> (usize, usize) {
    (y % 2, (y / 2 % 2) * 8 + y / 4)
}

impl Block {
    pub(crate) const EMPTY: Self = Self([[0; 16]; 2]);
    pub(crate) const FULL: Self = Self([[u32::MAX; 16]; 2]);

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> u32 {
        let (vector, lane) = home(y);
        self.0[vector][lane]
    }

    #[inline(always)]
    pub(crate) const fn row_mut(&mut self, y: usize) -> &mut u32 {
        let (vector, lane) = home(y);
        &mut self.0[vector][lane]
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    /// Brings the live cells of another block to life.
    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        let rows = self.0.as_flattened_mut().iter_mut();
        rows.zip(other.0.as_flattened()).for_each(|(row, other)| *row |= other);
    }

    /// Which columns and which rows hold a live cell, as a bit each.
    #[inline(always)]
    pub(crate) fn outline(&self) -> [u32; 2] {
        const ROW_BITS: Block = {
            let (mut bits, mut y) = (Block::EMPTY, 0);
            while y < SIDE {
                *bits.row_mut(y) = 1 << y;
                y += 1;
            }
            bits
        };
        let (mut columns, mut rows) = (0, 0);
        for (&row, &bit) in self.0.as_flattened().iter().zip(ROW_BITS.0.as_flattened()) {
            columns |= row;
            rows |= if row == 0 { 0 } else { bit };
        }
        [columns, rows]
    }

    #[inline(always)]
    pub(crate) fn population(&self) -> u64 {
        // A plain loop is certain to be inlined, and so to get the caller's instruction set.
        let mut population = 0;
        for word in self.words() {
            population += u64::from(word.count_ones());
        }
        population
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64; 16] {
        bytemuck::cast_ref(self)
    }
}

/// A block in registers. Its operators act on all 1,024 cells at once.
#[derive(Clone, Copy)]
pub(crate) struct Bits<S: Simd> {
    even: u32x16<S>,
    odd: u32x16<S>,
}

/// Picks lanes from `first` (0–15) and `second` (16–31). With constant lane numbers this
/// compiles to the best shuffle that the target has.
macro_rules! shuffle {
    ($first:expr, $second:expr, [$($lane:literal),*]) => {{
        let pair = [$first.to_array(), $second.to_array()];
        u32x16::load_array($first.simd, [$(pair[$lane / 16][$lane % 16]),*])
    }};
}

impl<S: Simd> Bits<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, block: &Block) -> Self {
        let [even, odd] = &block.0;
        Self { even: u32x16::load_array_ref(simd, even), odd: u32x16::load_array_ref(simd, odd) }
    }

    #[inline(always)]
    pub(crate) fn store(self) -> Block {
        Block([self.even.to_array(), self.odd.to_array()])
    }

    /// The same row, 32 times.
    #[inline(always)]
    pub(crate) fn repeat(simd: S, row: u32) -> Self {
        Self { even: u32x16::splat(simd, row), odd: u32x16::splat(simd, row) }
    }

    /// Takes rows 0–15 and 16–31 in their natural order.
    #[inline(always)]
    pub(crate) fn from_halves(top: u32x16<S>, bottom: u32x16<S>) -> Self {
        Self {
            even: shuffle!(
                top,
                bottom,
                [0, 4, 8, 12, 16, 20, 24, 28, 2, 6, 10, 14, 18, 22, 26, 30]
            ),
            odd: shuffle!(top, bottom, [1, 5, 9, 13, 17, 21, 25, 29, 3, 7, 11, 15, 19, 23, 27, 31]),
        }
    }

    #[inline(always)]
    pub(crate) fn from_rows(simd: S, rows: &[u32; SIDE]) -> Self {
        Self::from_halves(
            u32x16::from_slice(simd, &rows[..16]),
            u32x16::from_slice(simd, &rows[16..]),
        )
    }

    #[inline(always)]
    pub(crate) fn to_rows(self) -> [u32; SIDE] {
        let Self { even, odd } = self;
        let top = shuffle!(even, odd, [0, 16, 8, 24, 1, 17, 9, 25, 2, 18, 10, 26, 3, 19, 11, 27]);
        let bottom =
            shuffle!(even, odd, [4, 20, 12, 28, 5, 21, 13, 29, 6, 22, 14, 30, 7, 23, 15, 31]);
        bytemuck::cast([top.to_array(), bottom.to_array()])
    }

    /// Row `y` is all alive if bit `y` of `rows` is set, and otherwise all dead.
    #[inline(always)]
    pub(crate) fn whole_rows(simd: S, rows: u32) -> Self {
        Self::from_rows(simd, &std::array::from_fn(|y| (rows >> y & 1).wrapping_neg()))
    }

    /// Rows 8–23 in their natural order.
    #[inline(always)]
    pub(crate) fn middle_rows(self) -> u32x16<S> {
        shuffle!(self.even, self.odd, [2, 18, 10, 26, 3, 19, 11, 27, 4, 20, 12, 28, 5, 21, 13, 29])
    }

    /// Rows 4–27 of `self`, then rows 4–11 of `below`.
    #[inline(always)]
    pub(crate) fn extended_down(self, below: Self) -> Self {
        macro_rules! join {
            ($half:ident) => {
                shuffle!(
                    self.$half,
                    below.$half,
                    [1, 2, 3, 4, 5, 6, 17, 18, 9, 10, 11, 12, 13, 14, 25, 26]
                )
            };
        }
        Self { even: join!(even), odd: join!(odd) }
    }

    /// Rows 20–27 of `above`, then rows 4–27 of `self`.
    #[inline(always)]
    pub(crate) fn extended_up(self, above: Self) -> Self {
        macro_rules! join {
            ($half:ident) => {
                shuffle!(
                    self.$half,
                    above.$half,
                    [21, 22, 1, 2, 3, 4, 5, 6, 29, 30, 9, 10, 11, 12, 13, 14]
                )
            };
        }
        Self { even: join!(even), odd: join!(odd) }
    }

    /// Each cell's northern neighbour. Row 0 gets junk.
    ///
    /// The junk is from the other group, here and in [`south`](Self::south). A group that was
    /// rotated would take one shuffle on AVX2, but a slower one than the two that this takes.
    #[inline(always)]
    pub(crate) fn north(self) -> Self {
        let even =
            shuffle!(self.odd, self.odd, [7, 8, 9, 10, 11, 12, 13, 14, 0, 1, 2, 3, 4, 5, 6, 7]);
        Self { even, odd: self.even }
    }

    /// Each cell's southern neighbour. Row 31 gets junk.
    #[inline(always)]
    pub(crate) fn south(self) -> Self {
        let odd =
            shuffle!(self.even, self.even, [8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 3, 4, 5, 6, 7, 8]);
        Self { even: self.odd, odd }
    }

    /// Each cell's northern and southern neighbours, sorted another way: first the one in its own
    /// pair of rows (0 and 1, 2 and 3, …), then the other.
    #[inline(always)]
    pub(crate) fn vertical_neighbours(self) -> (Self, Self) {
        let (north, south) = (self.north(), self.south());
        (Self { even: south.even, odd: north.odd }, Self { even: north.even, odd: south.odd })
    }

    /// Each cell's western neighbour.
    #[inline(always)]
    pub(crate) fn west(self) -> Self {
        self << 1
    }

    /// Each cell's eastern neighbour.
    #[inline(always)]
    pub(crate) fn east(self) -> Self {
        self >> 1
    }

    /// Bit `i` tells whether rows `4i` to `4i + 3` hold a live cell in any of `columns`.
    #[inline(always)]
    pub(crate) fn occupied_bands(self, columns: u32) -> u8 {
        let (low, high) = (self.even | self.odd).split();
        !((low | high) & columns).simd_eq(0).to_bitmask() as u8
    }

    /// Whether an odd number of the three are alive.
    #[inline(always)]
    pub(crate) fn parity(a: Self, b: Self, c: Self) -> Self {
        Self::fused::<0b1001_0110>(a, b, c).unwrap_or(a ^ b ^ c)
    }

    /// Whether at least two of the three are alive.
    #[inline(always)]
    pub(crate) fn majority(a: Self, b: Self, c: Self) -> Self {
        Self::fused::<0b1110_1000>(a, b, c).unwrap_or((a & b) | ((a ^ b) & c))
    }

    /// `then` where `self` is alive, and `otherwise` elsewhere.
    #[inline(always)]
    pub(crate) fn select(self, then: Self, otherwise: Self) -> Self {
        otherwise ^ (self & (then ^ otherwise))
    }

    /// Any function of three inputs in one instruction, given its truth table, where the
    /// processor has that. The compiler misses it when functions share a term, which costs the
    /// Life kernel half as many instructions again.
    #[inline(always)]
    pub(super) fn fused<const TABLE: i32>(a: Self, b: Self, c: Self) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = a.even.simd.level().as_avx512() {
            use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};

            fearless_simd::kernel!(
                #[inline(always)]
                fn logic<const TABLE: i32>(_proof: Avx512, inputs: [__m512i; 3]) -> __m512i {
                    _mm512_ternarylogic_epi32::<TABLE>(inputs[0], inputs[1], inputs[2])
                }
            );
            let (a, b, c, simd) = (a.store().0, b.store().0, c.store().0, a.even.simd);
            let even = logic::<TABLE>(avx512, bytemuck::cast([a[0], b[0], c[0]]));
            let odd = logic::<TABLE>(avx512, bytemuck::cast([a[1], b[1], c[1]]));
            return Some(Self::load(simd, &Block(bytemuck::cast([even, odd]))));
        }
        let _ = (a, b, c);
        None
    }
}

/// Has the compiler simplify an operator once, and then inline it. Otherwise each use starts as all
/// the layers of `fearless_simd`, and the gates alone take a minute to build.
macro_rules! operation {
    ($bits:ident, $even:expr, $odd:expr) => {
        $bits.even.simd.vectorize(
            #[inline(always)]
            move || Self { even: $even, odd: $odd },
        )
    };
}

macro_rules! cellwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Simd> $operator for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                operation!(self, self.even.$method(other.even), self.odd.$method(other.odd))
            }
        }
    )*};
}
cellwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

macro_rules! rowwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Simd> $operator<u32> for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, columns: u32) -> Self {
                Self { even: self.even.$method(columns), odd: self.odd.$method(columns) }
            }
        }
    )*};
}
rowwise!(Shl::shl, Shr::shr);

impl<S: Simd> Not for Bits<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        operation!(self, !self.even, !self.odd)
    }
}
