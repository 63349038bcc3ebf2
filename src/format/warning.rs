//! What reading or writing a file can lose without failing.

use std::fmt;

/// Something that was lost, or will be, in reading or writing a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// The file has [walls](crate::Layer::Walls). They are obeyed, but only
    /// [history](crate::Options::history) keeps them in what is saved.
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
    /// Over two thirds of an image's pixels were read as alive, so it may be meant
    /// [the other way round](crate::Options::invert).
    MostlyAlive,
    /// What is written lacks the [layers](crate::Layer), or other states of the file that was loaded.
    StatesLost,
    /// The file is right, but Golly refuses macrocell under a rule with B0 and without S8.
    StrobesForGolly,
    /// The plot of a resumed run lacks its samples from before the checkpoint.
    PlotStartsLate,
    /// It has them, but at the intervals of the earlier run.
    PlotKeepsSpacing,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::WallsLost => {
                "the cells in state 6 (walls) are obeyed, but pattern files and pictures lack them"
            }
            Self::StatesLost => "some states are not saved, such as an envelope, marks or walls",
            Self::CellsOutsideGrid => "cells outside the rule's bounded grid are dropped",
            Self::MostlyAlive => {
                "over two thirds of the image is alive; if its other colour is meant, invert it"
            }
            Self::TooFarForGolly => {
                "Golly would misread this file, whose coordinates pass 32 bits; it reads macrocell"
            }
            Self::TooWideForGolly => {
                "Golly would misread this file, whose rows pass 20,000 cells; it reads RLE"
            }
            Self::StrobesForGolly => {
                "Golly cannot open macrocell under a rule that strobes; it reads RLE"
            }
            Self::PlotStartsLate => {
                "the plot has no earlier samples, and so starts at the checkpoint"
            }
            Self::PlotKeepsSpacing => {
                "the plot keeps an earlier run's spacing up to the checkpoint"
            }
            Self::RuleNotSaved => return not_saved(f, "rule"),
            Self::PositionNotSaved => return not_saved(f, "position"),
            Self::GenerationNotSaved => return not_saved(f, "generation"),
            Self::MetadataNotSaved => return not_saved(f, "name, author or comments"),
        };
        f.write_str(text)
    }
}

fn not_saved(f: &mut fmt::Formatter<'_>, what: &str) -> fmt::Result {
    write!(f, "this format cannot hold the {what}; RLE and macrocell can")
}
