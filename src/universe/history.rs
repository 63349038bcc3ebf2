//! The layers of a universe: its envelope, marks, start and walls.

use num_bigint::BigUint;

use super::{Edit, Universe};
use crate::error::{Error, Result};
use crate::layers::{Layer, Layers, States, combined};
use crate::quadtree::SetOperation;

impl Universe {
    /// Whether it [records history](Self::set_history).
    pub fn has_history(&self) -> bool {
        self.simulation.records_history()
    }

    /// Starts to record history, or drops all the [layers](Layer) but the walls.
    ///
    /// With history, a run adds to the envelope, edits move the layers, pictures show them, and RLE
    /// and macrocell are written under a History rule. To keep a file's own layers, load it with
    /// [`Options::history`](crate::Options::history).
    ///
    /// History and walls need every generation, so they run only on tiles or the sparse engine. Whole
    /// periods are skipped once the cells have come round in place, and a run that would never end
    /// fails with [`Limit::HistoryLength`](crate::Limit::HistoryLength).
    ///
    /// ```
    /// use lifeplane::{Format, Layer, Universe};
    ///
    /// let mut blinker: Universe = "3o!".parse()?;
    /// blinker.set_history(true)?;
    /// blinker.set_layer(Layer::Marks, &"bo!".parse()?)?;
    /// blinker.advance(1_000_000_000_000)?;
    /// assert_eq!(blinker.layer(Layer::Envelope)?.to_string(), ".O.\nOOO\n.O.");
    /// let mut rle = Vec::new();
    /// blinker.write(&mut rle, Format::Rle)?;
    /// assert!(rle.ends_with(b"rule = LifeHistory\n.B$ACA$.B!\n"));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::History`] if the chosen engine cannot record, or [`Error::OutOfMemory`].
    pub fn set_history(&mut self, is_recorded: bool) -> Result<()> {
        if is_recorded != self.has_history() {
            self.simulation.set_layers(&self.simulation.layers()?, is_recorded)?;
            self.forget_origin();
        }
        Ok(())
    }

    /// A universe whose live cells are those of a layer, and which has no layers itself.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn layer(&self, layer: Layer) -> Result<Self> {
        let (layers, live) = (self.simulation.layers()?, self.board().as_tree()?);
        let live = if layer == Layer::Envelope { &[&*live][..] } else { &[] };
        let cells = combined(&layers[layer], SetOperation::Union, live, self.working_room())?;
        Ok(Self { is_flattened: false, ..self.derived(self.simulation.with_other_cells(cells)) })
    }

    /// Makes a layer of another universe's live cells, and [records history](Self::set_history).
    ///
    /// Each cell keeps to one state. So a new wall kills the cell under it, and clears its other
    /// layers. The start is always marked, and takes only cells that are alive.
    ///
    /// # Errors
    ///
    /// As for [`set_history`](Self::set_history), or [`Error::OutsideGrid`].
    pub fn set_layer(&mut self, layer: Layer, cells: &Self) -> Result<()> {
        let (edit, cells) = (Edit::Union(cells), cells.board().as_tree()?);
        self.check_within_grid(&cells, &edit)?;
        let mut layers = self.simulation.layers()?;
        let (live, room) = (self.board().as_tree()?, self.working_room());
        let walls = if layer == Layer::Walls { &[&*cells][..] } else { &[] };
        let live = combined(&live, SetOperation::Difference, walls, room)?;
        if layer == Layer::Marks {
            let start =
                combined(&layers[Layer::Start], SetOperation::Intersection, &[&cells], room);
            layers.set(Layer::Start, start?);
        }
        layers.set(layer, cells.into_owned());
        let mut changed = self.simulation.with_other_cells(live);
        changed.set_layers(&layers, true)?;
        self.simulation = changed;
        self.forget_origin();
        Ok(())
    }

    /// This universe, with the layers of another that is in the same place.
    pub(crate) fn with_layers_of(self, other: &Self) -> Result<Self> {
        let layers =
            other.simulation.has_layers().then(|| other.simulation.layers()).transpose()?;
        self.with_layers(layers.as_ref(), other.has_history())
    }

    /// This universe, which has none yet, with any layers.
    pub(super) fn with_layers(
        mut self,
        layers: Option<&Layers>,
        is_recorded: bool,
    ) -> Result<Self> {
        match layers {
            Some(layers) => self.simulation.set_layers(layers, is_recorded),
            None => self.set_history(is_recorded),
        }?;
        Ok(self)
    }

    /// The seven states, if it has any layers.
    pub(crate) fn states(&self) -> Result<Option<States>> {
        let states = || {
            self.simulation.layers()?.into_states(&*self.board().as_tree()?, self.working_room())
        };
        self.simulation.has_layers().then(states).transpose()
    }

    /// The same, if it records history. Only then are they drawn, or saved as a pattern.
    pub(crate) fn recorded_states(&self) -> Result<Option<States>> {
        if self.has_history() { self.states() } else { Ok(None) }
    }

    /// Announces the generation that it will reach in many short runs. With layers, those are then
    /// refused if the whole would be.
    pub(crate) fn plan_to_reach(&mut self, end: &BigUint) {
        self.simulation.plan(&self.distance_to(end).unwrap_or_default());
    }

    /// Fails if there are walls, which no proof takes into account.
    pub(crate) fn check_for_analysis(&self) -> Result<()> {
        let refusal = "identifying, listing objects and rewinding cannot obey walls; a copy that is \
                       saved without history has none";
        if self.simulation.has_walls() { Err(Error::History(refusal.into())) } else { Ok(()) }
    }
}
