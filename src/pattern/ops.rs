//! Union, intersection, symmetric difference and difference, owned, borrowed and assigning.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::Pattern;

macro_rules! set_operator {
    ($operator:ident::$method:ident, $assigning:ident::$assign:ident) => {
        impl $assigning<&Pattern> for Pattern {
            fn $assign(&mut self, other: &Pattern) {
                self.cells.$assign(&other.cells);
            }
        }

        impl $assigning for Pattern {
            fn $assign(&mut self, other: Pattern) {
                self.$assign(&other);
            }
        }

        impl $operator<&Pattern> for &Pattern {
            type Output = Pattern;

            fn $method(self, other: &Pattern) -> Pattern {
                Pattern { cells: self.cells.$method(&other.cells), ..Pattern::new() }
            }
        }

        impl $operator<Pattern> for &Pattern {
            type Output = Pattern;

            fn $method(self, other: Pattern) -> Pattern {
                self.$method(&other)
            }
        }

        impl $operator<&Pattern> for Pattern {
            type Output = Pattern;

            fn $method(mut self, other: &Pattern) -> Pattern {
                self.$assign(other);
                self
            }
        }

        impl $operator for Pattern {
            type Output = Pattern;

            fn $method(self, other: Pattern) -> Pattern {
                self.$method(&other)
            }
        }
    };
}

set_operator!(BitOr::bitor, BitOrAssign::bitor_assign);
set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign);
set_operator!(Sub::sub, SubAssign::sub_assign);
