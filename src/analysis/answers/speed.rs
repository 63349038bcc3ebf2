//! Velocities, as Life users write them.

use std::fmt;

use num_integer::Integer;

use crate::flight::compass;

/// A velocity. It displays as Life users write it: `c/4 diagonal`, `2c/5 orthogonal`, `(23,5)c/79`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed {
    displacement: (i64, i64),
    period: u64,
}

impl Speed {
    pub(crate) fn new(displacement: (i64, i64), period: u64) -> Self {
        Self { displacement, period }
    }

    /// The nearest point of the compass, with north at the top, or `None` if it does not move.
    /// Any motion along both axes counts as diagonal.
    pub fn direction(&self) -> Option<&'static str> {
        compass((self.displacement.0.signum(), self.displacement.1.signum()))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dx, dy) = (self.displacement.0.unsigned_abs(), self.displacement.1.unsigned_abs());
        let common = dx.gcd(&dy).gcd(&self.period);
        let (major, minor, period) =
            (dx.max(dy) / common, dx.min(dy) / common, self.period / common);
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        let cells = if major == 1 { String::new() } else { major.to_string() };
        f.pad(&match minor {
            _ if major == 0 => "0".into(),
            0 => format!("{cells}c{per} orthogonal"),
            _ if minor == major => format!("{cells}c{per} diagonal"),
            _ => format!("({major},{minor})c{per}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_read_as_life_users_write_them() {
        let written = |displacement, period| Speed { displacement, period }.to_string();
        assert_eq!(written((-1, 1), 4), "c/4 diagonal");
        assert_eq!(written((0, -2), 4), "c/2 orthogonal");
        assert_eq!(written((2, 0), 5), "2c/5 orthogonal");
        assert_eq!(written((1, 0), 1), "c orthogonal");
        assert_eq!(written((10, -46), 158), "(23,5)c/79");
    }
}
