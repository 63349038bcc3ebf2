//! What reading or writing a file can lose without failing.

use std::fmt;

/// Something that was lost, or will be, in reading or writing a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// Cells in state 6 of a History or Super rule were read as dead.
    WallsLost,
    /// Some cells lie outside the rule's bounded grid, where nothing lives.
    CellsOutsideGrid,
    /// The format cannot hold the rule.
    RuleNotSaved,
    /// The format cannot hold the position.
    PositionNotSaved,
    /// The format cannot hold the generation.
    GenerationNotSaved,
    /// The format cannot hold the name, author or comments.
    MetadataNotSaved,
    /// The file is right, but Golly would misread its coordinates, which pass 32 bits.
    TooFarForGolly,
    /// The file is right, but Golly would misread its rows, which pass 20,000 cells.
    TooWideForGolly,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self {
            Self::WallsLost => {
                return f.write_str(
                    "cells in state 6 (walls) were read as dead, which can change the evolution",
                );
            }
            Self::CellsOutsideGrid => {
                return f.write_str("cells outside the rule's bounded grid are dropped");
            }
            Self::TooFarForGolly => {
                return f.write_str("Golly would misread this file, whose coordinates pass 32 bits; it reads macrocell");
            }
            Self::TooWideForGolly => {
                return f.write_str(
                    "Golly would misread this file, whose rows pass 20,000 cells; it reads RLE",
                );
            }
            Self::RuleNotSaved => "rule",
            Self::PositionNotSaved => "position",
            Self::GenerationNotSaved => "generation",
            Self::MetadataNotSaved => "name, author or comments",
        };
        write!(f, "this format cannot hold the {what}; RLE and macrocell can")
    }
}
