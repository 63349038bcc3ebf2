//! [`Matrix`]: a board that keeps its shape, and the way it was written.

use std::io::{BufWriter, Read, Write};

use num_bigint::{BigInt, BigUint};

use super::streaming::Streaming;
use super::{Control, Options, Universe};
use crate::error::{Result, Stop};
use crate::format::{self, Dialect, Document, NoSink, Warning};
use crate::geometry::BigRect;
use crate::pattern::Pattern;
use crate::platform::transfer::{Braked, name_stop};

const OUTPUT_BUFFER: usize = 64 << 10;

/// A two-dimensional array from a file, to be stepped and written back as an array.
///
/// A [`Universe`] knows only its live cells. A matrix also keeps its dead rows and columns, and
/// its punctuation. It is packed into bits, and stays within [`Options::memory`].
///
/// ```
/// use lifeplane::{Control, Matrix, Options};
///
/// let mut control = Control::new();
/// let blinker = Matrix::read("0;0;0\n1;1;1\n0;0;0\n".as_bytes(), Options::new(), &control)?;
/// let mut text = Vec::new();
/// blinker.after(&1u8.into(), &mut control)?.write(&mut text, &control)?;
/// assert_eq!(text, b"0;1;0\n0;1;0\n0;1;0\n");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix {
    universe: Universe,
    /// The cells of the universe that the array had when it was read.
    frame: BigRect,
    edge: Edge,
}

#[derive(Clone, Debug)]
enum Edge {
    /// The rule's grid is the frame.
    Border(Dialect),
    /// The array grows. The universe's origin stands for this place.
    Open((BigInt, BigInt)),
}

impl Matrix {
    /// Reads a matrix, a picture or `.npy`. Everything beyond its border is dead, unless the rule
    /// in `options` is on a torus of the same size.
    ///
    /// # Errors
    ///
    /// As for [`Universe::read_controlled`]. A format that has no border is an
    /// [`Error::Parse`](crate::Error::Parse), and a grid of another size an
    /// [`Error::Rule`](crate::Error::Rule).
    pub fn read(mut input: impl Read, options: Options, control: &Control<'_>) -> Result<Self> {
        let (document, frame, dialect) =
            format::read_bordered(&mut input, options.for_reading(), control.brake, &mut NoSink)?;
        Self::new(document, frame, Edge::Border(dialect), options)
    }

    /// Passes a matrix from `input` to `output` a row at a time, so many generations later, as
    /// [`advance_rows`](crate::grid::advance_rows) does. It may be far larger than the memory.
    ///
    /// That cannot be done for a torus, a picture, a `.npy` in Fortran order, or more than 1,024
    /// generations or than have room for their rows. Then nothing is written, and the matrix is
    /// returned as [`read`](Self::read) gives it, still to be advanced.
    ///
    /// ```
    /// use lifeplane::{Control, Matrix, Options};
    ///
    /// let (input, mut text) = ("000\n111\n000\n".as_bytes(), Vec::new());
    /// let (one, mut control) = (1u8.into(), Control::new());
    /// if let Some(whole) = Matrix::stream_or_read(input, &mut text, &one, Options::new(), &control)? {
    ///     whole.after(&one, &mut control)?.write(&mut text, &control)?;
    /// }
    /// assert_eq!(text, b"010\n010\n010\n");
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read) and [`write`](Self::write). The first 4 MiB of output are held
    /// back, so only a fault late in a large matrix leaves some of it written.
    pub fn stream_or_read(
        mut input: impl Read,
        output: impl Write,
        generations: &BigUint,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Option<Self>> {
        let brake = control.brake;
        let mut output = BufWriter::with_capacity(OUTPUT_BUFFER, Braked::new(output, brake));
        let mut sink = Streaming::new(&mut output, generations, brake);
        let (document, frame, dialect) =
            format::read_bordered(&mut input, options.for_reading(), brake, &mut sink)?;
        if sink.finish(&dialect).map_err(|error| name_stop(error, brake))? {
            return Ok(None);
        }
        Self::new(document, frame, Edge::Border(dialect), options).map(Some)
    }

    /// Reads a pattern in any format, as an array that grows to hold its live cells.
    ///
    /// # Errors
    ///
    /// As for [`Universe::read_controlled`]. A bounded grid is an
    /// [`Error::Rule`](crate::Error::Rule).
    pub fn read_infinite(
        mut input: impl Read,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Self> {
        let (document, frame, origin) =
            format::read_unbordered(&mut input, options.for_reading(), control.brake)?;
        Self::new(document, frame, Edge::Open(origin), options)
    }

    fn new(document: Document, frame: BigRect, edge: Edge, options: Options) -> Result<Self> {
        let rule = document.header.rule;
        rule.check_for_a_board()?;
        let mut universe = Universe::new_with(Pattern::new(), rule, options.rule(rule))?;
        universe.simulation = universe.simulation_of(document.cells);
        universe.warnings = document.warnings;
        let universe = universe.with_layers(document.layers.as_deref(), false)?;
        Ok(Self { universe, frame, edge })
    }

    /// What was lost in loading this matrix.
    pub fn warnings(&self) -> &[Warning] {
        self.universe.warnings()
    }

    /// The matrix so many generations later. One with a border must repeat in the end, and from
    /// then on whole cycles are skipped.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`], or [`Error::Stopped`](crate::Error::Stopped).
    pub fn after(mut self, generations: &BigUint, control: &mut Control<'_>) -> Result<Self> {
        let universe = &mut self.universe;
        let stop = match self.edge {
            // An array with no cells has no grid either.
            Edge::Border(_) if !universe.rule().is_bounded() => Stop::Finished,
            Edge::Border(_) => universe.run_for(generations.clone(), control)?,
            Edge::Open(_) => universe.run_to(&(universe.generation() + generations), control)?,
        };
        stop.into_result().map(|()| self)
    }

    /// Writes a matrix with a border as it was given, but for comments. An infinite one is written
    /// as `{"x": 0, "y": -1, "board": [[0,1,0],[0,1,0],[0,1,0]]}`: the smallest array that covers
    /// both the original and the live cells, and where its corner lies.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), [`Error::Stopped`](crate::Error::Stopped), or
    /// [`Limit::OutputSize`](crate::Limit::OutputSize) before the first byte.
    pub fn write(&self, output: impl Write, control: &Control<'_>) -> Result<()> {
        let brake = control.brake;
        self.write_array(Braked::new(output, brake)).map_err(|error| name_stop(error, brake))
    }

    fn write_array(&self, output: impl Write) -> Result<()> {
        let mut output = BufWriter::with_capacity(OUTPUT_BUFFER, output);
        let tree = self.universe.board().as_tree()?;
        match &self.edge {
            Edge::Border(dialect) => dialect.write(&mut output, &tree, self.frame.clone())?,
            Edge::Open((x, y)) => {
                let window = tree.bounds().into_iter().fold(self.frame.clone(), BigRect::union);
                let corner = (x + &window.x, y + &window.y);
                Dialect::json(window.rows(), Some(corner)).write(&mut output, &tree, window)?;
            }
        }
        Ok(output.flush()?)
    }
}
