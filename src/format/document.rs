//! What a file holds, whatever its format.

use num_bigint::BigUint;

use super::metadata::Metadata;
use super::warning::Warning;
use crate::layers::{Layers, States};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::Rule;

/// All that a file says besides its cells.
#[derive(Clone, Default)]
pub(crate) struct Header {
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
    /// Whether it had states that are not among its cells and layers.
    pub(crate) is_flattened: bool,
}

impl Header {
    /// The rule of a file that has these states, or only two.
    pub(super) fn rule_name(&self, states: Option<&States>) -> String {
        states.map_or_else(|| self.rule.to_string(), |_| self.rule.history_name())
    }
}

/// The cells of a file, where they lie.
pub(crate) enum Cells {
    Tree(Tree),
    /// They are too few to be worth a tree, and on the infinite grid.
    Few(Pattern),
}

/// A file that has been read.
pub(crate) struct Document {
    pub(crate) cells: Cells,
    pub(crate) layers: Option<Box<Layers>>,
    pub(crate) header: Header,
    pub(crate) warnings: Vec<Warning>,
}
