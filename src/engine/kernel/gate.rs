//! A function of three inputs that is chosen at run time, yet works in registers.
//!
//! Each function has its own few instructions, in an arm of one `match`. A rule always takes the
//! same arm, so the processor predicts the jump.

use fearless_simd::Simd;

use super::Bits;

/// Has a copy of `$body` for each arm, in which `$table` is its truth table.
macro_rules! arms {
    ($arm:expr, $table:ident => $body:expr) => {
        arms! { $arm, $table, $body,
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90
            91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114
            115 116 117 118 119 120 121 122 123 124 125 126 127
        }
    };
    ($arm:expr, $table:ident, $body:expr, $($each:literal)*) => {
        match $arm % 128 {
            $($each => { const $table: i32 = 2 * $each; $body })*
            _ => unreachable!(),
        }
    };
}

/// A function that is off when all its inputs are. The others are the complements of these.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// The truth table without its lowest bit.
    arm: u8,
}

impl Gate {
    /// Bit `4a + 2b + c` of `table` is the output for inputs `a`, `b` and `c`.
    pub(super) fn new(table: u8) -> Self {
        assert_eq!(table & 1, 0);
        Self { arm: table >> 1 }
    }

    /// Every use is a copy of all the arms.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, simd: S, inputs: &[Bits<S>; 3]) -> Bits<S> {
        // Deciding on a constant spares the compiler both forms of every arm.
        if const { cfg!(target_arch = "x86_64") && size_of::<S::u32s>() == 64 } {
            #[cfg(target_arch = "x86_64")]
            return self.fused(simd, inputs);
        }
        arms!(self.arm, TABLE => plain::<S, TABLE>(simd, inputs))
    }

    /// One instruction, on AVX-512.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn fused<S: Simd>(self, simd: S, inputs: &[Bits<S>; 3]) -> Bits<S> {
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32 as logic};

        use bytemuck::cast;

        // The arms stay outside, since only a small kernel is inlined.
        fearless_simd::kernel!(
            #[inline(always)]
            fn both<const TABLE: i32>(_proof: Avx512, inputs: &[[__m512i; 2]; 3]) -> [__m512i; 2] {
                let [[a0, a1], [b0, b1], [c0, c1]] = *inputs;
                [logic::<TABLE>(a0, b0, c0), logic::<TABLE>(a1, b1, c1)]
            }
        );
        let avx512 = simd.level().as_avx512().expect("only AVX-512 is so wide");
        let inputs = cast([inputs[0].store(), inputs[1].store(), inputs[2].store()]);
        Bits::load(simd, &cast(arms!(self.arm, TABLE => both::<TABLE>(avx512, &inputs))))
    }
}

/// A few instructions, where the processor has none for any function of three inputs.
#[inline(always)]
fn plain<S: Simd, const TABLE: i32>(simd: S, inputs: &[Bits<S>; 3]) -> Bits<S> {
    let [pivot, x, y] = match const { Split::cheapest(TABLE as u8).pivot } {
        0 => *inputs,
        1 => [inputs[1], inputs[2], inputs[0]],
        _ => [inputs[2], inputs[0], inputs[1]],
    };
    // Matching on a constant keeps the other arms out of the code from the start.
    macro_rules! of_two {
        ($table:ident) => {
            match const { without_complement(Split::cheapest(TABLE as u8).$table) } {
                0b0000 => Bits::repeat(simd, 0),
                0b0010 => !x & y,
                0b0100 => x & !y,
                0b0110 => x ^ y,
                0b1000 => x & y,
                0b1010 => y,
                0b1100 => x,
                _ => x | y,
            }
        };
    }
    let (base, change) = (of_two!(base), of_two!(change));
    let change =
        if const { Split::cheapest(TABLE as u8).change & 1 == 1 } { !change } else { change };
    let side = if const { Split::cheapest(TABLE as u8).is_base_on } { !pivot } else { pivot };
    base ^ (change & side)
}

/// A function as two functions of two inputs: its value on one side of the third, the pivot, and
/// where the other side differs.
#[derive(Clone, Copy)]
struct Split {
    pivot: usize,
    is_base_on: bool,
    base: u8,
    change: u8,
}

impl Split {
    const fn cheapest(table: u8) -> Self {
        let (mut best, mut choice) = (Self::new(table, 0, false), 1);
        while choice < 6 {
            let other = Self::new(table, choice / 2, choice % 2 == 1);
            // A complemented base would take another instruction.
            if other.base & 1 == 0 && other.instructions() < best.instructions() {
                best = other;
            }
            choice += 1;
        }
        best
    }

    const fn new(table: u8, pivot: usize, is_base_on: bool) -> Self {
        let (mut sides, mut case) = ([0; 2], 0);
        while case < 8 {
            let rotated = (case << pivot | case >> (3 - pivot)) % 8;
            sides[rotated / 4] |= (table >> case & 1) << (rotated % 4);
            case += 1;
        }
        Self { pivot, is_base_on, base: sides[is_base_on as usize], change: sides[0] ^ sides[1] }
    }

    const fn instructions(self) -> u8 {
        const fn of_two(table: u8) -> u8 {
            match without_complement(table) {
                0b0000 => 0,
                0b1010 | 0b1100 => 1,
                _ => 2,
            }
        }
        of_two(self.base) + of_two(self.change)
    }
}

/// A function of two inputs or its complement, whichever is off when they both are.
const fn without_complement(table: u8) -> u8 {
    if table & 1 == 1 { table ^ 0b1111 } else { table }
}
