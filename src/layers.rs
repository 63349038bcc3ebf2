//! The four sets of cells that a History rule keeps beside the live ones, and its seven states.

use std::ops::Index;

use crate::error::Result;
use crate::platform::{Brake, Budget};
use crate::quadtree::SetOperation::{self, Difference, Intersection, Union};
use crate::quadtree::{Tree, Workbench};

/// A set of cells that LifeHistory keeps beside the live ones: see
/// [`Universe::layer`](crate::Universe::layer).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// The cells that are alive, and those in state 2: once alive, and neither marked nor walls.
    Envelope,
    /// The cells in states 3, 4 and 5, which stay marked whether they live or die.
    Marks,
    /// The cells in state 5: marked, and alive ever since the start.
    Start,
    /// The cells in state 6. They are never born, and a live cell that touches one dies.
    Walls,
}

impl Layer {
    pub(crate) const ALL: [Self; 4] = [Self::Envelope, Self::Marks, Self::Start, Self::Walls];

    /// Whether a cell in this state is stored in the layer. The envelope is stored without live cells.
    pub(crate) fn holds(self, state: u64) -> bool {
        match self {
            Self::Envelope => state == 2,
            Self::Marks => (3..=5).contains(&state),
            Self::Start => state == 5,
            Self::Walls => state == 6,
        }
    }
}

/// A tree for each layer.
#[derive(Clone)]
pub(crate) struct Layers([Tree; 4]);

impl Layers {
    pub(crate) fn blank() -> Self {
        Self(Layer::ALL.map(|_| Tree::new(Budget::UNLIMITED)))
    }

    /// Other layers, each made from the one here.
    pub(crate) fn map(&self, mut change: impl FnMut(Layer, &Tree) -> Result<Tree>) -> Result<Self> {
        let mut layers = Self::blank();
        for layer in Layer::ALL {
            layers.set(layer, change(layer, &self[layer])?);
        }
        Ok(layers)
    }

    pub(crate) fn set(&mut self, layer: Layer, cells: Tree) {
        self.0[layer as usize] = cells;
    }

    pub(crate) fn has(&self, layer: Layer) -> bool {
        !self[layer].root.is_empty()
    }

    pub(crate) fn only_walls(&self) -> Self {
        let mut layers = Self::blank();
        layers.set(Layer::Walls, self[Layer::Walls].clone());
        layers
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.0.iter().map(|tree| tree.store.memory_used()).sum()
    }

    /// The layers with each cell in just one state. Life comes first, then walls, marks and the
    /// envelope.
    pub(crate) fn beside(&self, live: &Tree, budget: Budget) -> Result<Self> {
        let ([envelope, marks, start, walls], mut combined) = (&self.0, sharing(budget));
        let walls = combined(walls, Difference, &[live])?;
        let marks = combined(marks, Union, &[start])?;
        let marks = combined(&marks, Difference, &[&walls])?;
        let start = combined(start, Intersection, &[live])?;
        let envelope = combined(envelope, Difference, &[live, &marks, &walls])?;
        Ok(Self([envelope, marks, start, walls]))
    }

    /// The states of layers that are [beside](Self::beside) these live cells.
    pub(crate) fn into_states(self, live: &Tree, budget: Budget) -> Result<States> {
        let mut combined = sharing(budget.less(self.memory_used()));
        let Self([envelope, marks, start, walls]) = self;
        let mut all = combined(live, Union, &[&envelope, &marks, &walls])?;
        let unmarked = combined(live, Difference, &[&marks])?;
        let marked = combined(live, Difference, &[&unmarked, &start])?;
        let marked_dead = combined(&marks, Difference, &[live])?;
        let mut each = [unmarked, envelope, marked, marked_dead, start, walls];
        all.set_level(all.occupied_level())?;
        each.iter_mut().try_for_each(|tree| tree.set_level(all.level))?;
        Ok(States { all, each })
    }
}

impl Index<Layer> for Layers {
    type Output = Tree;

    fn index(&self, layer: Layer) -> &Tree {
        &self.0[layer as usize]
    }
}

/// The cells in any state but 0, and those in each of the states from 1 to 6. The trees have one
/// level.
pub(crate) struct States {
    pub(crate) all: Tree,
    pub(crate) each: [Tree; 6],
}

/// Like [`combined`], for trees that must all fit in one budget.
fn sharing(mut budget: Budget) -> impl FnMut(&Tree, SetOperation, &[&Tree]) -> Result<Tree> {
    move |first, operation, others| {
        let tree = combined(first, operation, others, budget)?;
        budget = budget.less(tree.store.memory_used());
        Ok(tree)
    }
}

/// A tree after an operation with each of some others in turn.
pub(crate) fn combined(
    first: &Tree,
    operation: SetOperation,
    others: &[&Tree],
    budget: Budget,
) -> Result<Tree> {
    // Most layers are empty, and most operations with those change nothing.
    let changes = |other: &&&Tree| match operation {
        Union | SetOperation::SymmetricDifference => !other.root.is_empty(),
        Intersection => !first.root.is_empty(),
        Difference => !first.root.is_empty() && !other.root.is_empty(),
    };
    if !others.iter().any(|other| changes(&other)) {
        return Ok(first.clone());
    }
    let (mut bench, mut figure) = Workbench::new(first.clone(), budget, Brake::NONE);
    for other in others.iter().filter(changes) {
        let other = bench.import(other)?;
        figure = bench.combined(figure, operation, other)?;
    }
    bench.export(figure)
}
