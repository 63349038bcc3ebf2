//! Catagolue's soups: from a name and a symmetry to cells.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::geometry::Cell;

/// The shape and symmetry of one of Catagolue's soups, such as `C1` or `D2_+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    /// The width of the oblong that the 256 random cells fill.
    width: i64,
    steps: &'static [SymmetryStep],
}

/// A mirror in one axis. It lies on the cells at 0, or just before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mirror {
    None,
    Odd,
    Even,
}

impl Mirror {
    fn image(self, at: i64) -> i64 {
        match self {
            Self::None => at,
            Self::Odd => -at,
            Self::Even => -1 - at,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SymmetryStep {
    /// Adds the image in a mirror for x and one for y.
    With(Mirror, Mirror),
    /// Adds the transpose, mirrored in x.
    WithQuarterTurn(Mirror),
    /// Transposes, unless the soup's name starts with `l_`.
    Transpose,
    /// Keeps the cells on and above the diagonal, with their transposes.
    Upper,
    /// The same, and likewise those on and below it, mirrored in x.
    UpperAndLower(Mirror),
}

impl SoupSymmetry {
    /// A 16×16 square with no symmetry.
    pub const C1: Self = Self::square("C1", &[]);

    /// All twenty, `C1` first.
    pub fn all() -> &'static [Self] {
        use Mirror::{Even, None, Odd};
        use SymmetryStep::{Transpose, Upper, UpperAndLower, With, WithQuarterTurn};
        const ALL: &[SoupSymmetry] = &[
            SoupSymmetry::C1,
            SoupSymmetry::square("C2_1", &[With(Odd, Odd)]),
            SoupSymmetry::square("C2_2", &[Transpose, With(Even, Odd)]),
            SoupSymmetry::square("C2_4", &[With(Even, Even)]),
            SoupSymmetry::square("C4_1", &[WithQuarterTurn(Odd), With(Odd, Odd)]),
            SoupSymmetry::square("C4_4", &[WithQuarterTurn(Even), With(Even, Even)]),
            SoupSymmetry::square("D2_+1", &[With(None, Odd)]),
            SoupSymmetry::square("D2_+2", &[With(None, Even)]),
            SoupSymmetry::square("D2_x", &[Upper]),
            SoupSymmetry::square("D4_+1", &[With(Odd, None), With(None, Odd)]),
            SoupSymmetry::square("D4_+2", &[With(Even, None), With(None, Odd)]),
            SoupSymmetry::square("D4_+4", &[With(Even, None), With(None, Even)]),
            SoupSymmetry::square("D4_x1", &[UpperAndLower(Odd), With(Odd, Odd)]),
            SoupSymmetry::square("D4_x4", &[UpperAndLower(Even), With(Even, Even)]),
            SoupSymmetry::square("D8_1", &[Upper, With(Odd, None), With(None, Odd)]),
            SoupSymmetry::square("D8_4", &[Upper, With(Even, None), With(None, Even)]),
            SoupSymmetry::oblong("8x32", 32),
            SoupSymmetry::oblong("4x64", 64),
            SoupSymmetry::oblong("2x128", 128),
            SoupSymmetry::oblong("1x256", 256),
        ];
        ALL
    }

    const fn square(name: &'static str, steps: &'static [SymmetryStep]) -> Self {
        Self { name, width: 16, steps }
    }

    const fn oblong(name: &'static str, width: i64) -> Self {
        Self { name, width, steps: &[] }
    }

    /// Puts the cells of the soup with this name in place of `cells`. Some may be listed twice.
    pub(super) fn fill(self, name: &str, cells: &mut Vec<Cell>) {
        cells.clear();
        let shift = self.width.ilog2();
        for (first, bytes) in (0..).step_by(64).zip(Sha256::digest(name).as_chunks().0) {
            let mut bits = u64::from_be_bytes(*bytes).reverse_bits();
            while bits != 0 {
                let index = first + i64::from(bits.trailing_zeros());
                cells.push(Cell::new(index & (self.width - 1), index >> shift));
                bits &= bits - 1;
            }
        }
        self.steps.iter().for_each(|step| step.apply(name, cells));
    }
}

impl SymmetryStep {
    fn apply(self, name: &str, cells: &mut Vec<Cell>) {
        let transposed = |cell: Cell| Cell::new(cell.y, cell.x);
        let mirrored =
            |cell: Cell, x: Mirror, y: Mirror| Cell::new(x.image(cell.x), y.image(cell.y));
        let with = |cells: &mut Vec<Cell>, image: &dyn Fn(Cell) -> Cell| {
            let first_image = cells.len();
            cells.extend_from_within(..);
            cells[first_image..].iter_mut().for_each(|cell| *cell = image(*cell));
        };
        match self {
            Self::With(x, y) => with(cells, &|cell| mirrored(cell, x, y)),
            Self::WithQuarterTurn(x) => {
                with(cells, &|cell| mirrored(transposed(cell), x, Mirror::None));
            }
            Self::Transpose if name.starts_with("l_") => {}
            Self::Transpose => cells.iter_mut().for_each(|cell| *cell = transposed(*cell)),
            Self::Upper => {
                cells.retain(|cell| cell.x >= cell.y);
                with(cells, &transposed);
            }
            Self::UpperAndLower(x) => {
                let lower = cells.iter().filter(|cell| cell.x <= cell.y);
                let lower = lower.flat_map(|&cell| [cell, transposed(cell)]);
                let lower: Vec<Cell> = lower.map(|cell| mirrored(cell, x, Mirror::None)).collect();
                Self::Upper.apply(name, cells);
                cells.extend(lower);
            }
        }
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::C1
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::all().iter().find(|it| it.name.eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| Error::UnknownSymmetry(name.into()))
    }
}
