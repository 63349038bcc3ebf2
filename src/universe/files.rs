//! Loading and saving a universe.

use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::{Control, Edit, Options, Universe};
use crate::engine::Simulation;
use crate::error::{Error, Limit, Result};
use crate::format::{self, Cells, Document, Format, Header, Settings, Warning};
use crate::geometry::{BigRect, Rect};
use crate::layers::{Layers, States};
use crate::pattern::Pattern;
use crate::platform::transfer::{Braked, gzipped, name_stop};
use crate::platform::{Brake, Budget, transfer};
use crate::quadtree::{Canvas, Tree};

impl Universe {
    /// Loads a pattern file in any supported format, gzipped or not. The content decides which.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::Parse`], [`Error::OutOfMemory`] or [`Error::Limit`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Options::new())
    }

    /// Like [`open`](Self::open), with options.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open) and [`set_engine`](Self::set_engine).
    pub fn open_with(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        Self::open_controlled(path, options, &Control::new())
    }

    /// Like [`open_with`](Self::open_with), unless `control` stops it. On Linux that also ends the
    /// wait for a stalled pipe.
    ///
    /// # Errors
    ///
    /// As for [`open_with`](Self::open_with), or [`Error::Stopped`].
    pub fn open_controlled(
        path: impl AsRef<Path>,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Self> {
        transfer::load(path.as_ref(), control.brake, |file| {
            Self::read_controlled(file, options, control)
        })
    }

    /// Loads a pattern from any reader. To load one from a string, [`parse`](str::parse) it.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn read(input: impl Read) -> Result<Self> {
        Self::read_with(input, Options::new())
    }

    /// Like [`read`](Self::read), with options.
    ///
    /// # Errors
    ///
    /// As for [`open_with`](Self::open_with).
    pub fn read_with(input: impl Read, options: Options) -> Result<Self> {
        Self::read_controlled(input, options, &Control::new())
    }

    /// Like [`read_with`](Self::read_with), unless `control` stops it. That is looked at between
    /// reads, once in about 128 KiB of text.
    ///
    /// # Errors
    ///
    /// As for [`open_controlled`](Self::open_controlled).
    pub fn read_controlled(
        mut input: impl Read,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Self> {
        let document = format::read(&mut input, options.for_reading(), control.brake)?;
        Self::of_document(document, options)
    }

    /// Reads cells that come from no file. With no position, they are centred on a bounded grid.
    pub(crate) fn read_inline(text: &str, options: Options) -> Result<Self> {
        let settings = Settings { is_inline: true, ..options.for_reading() };
        Self::of_document(format::read(&mut text.as_bytes(), settings, Brake::NONE)?, options)
    }

    /// A universe of the cells that `draw` makes within the budget, counted from the corner of
    /// `frame`. On a bounded grid the frame is centred.
    pub(crate) fn drawn(
        frame: Rect,
        options: Options,
        draw: impl FnOnce(Budget) -> Result<Canvas>,
    ) -> Result<Self> {
        let settings = options.for_reading();
        Self::of_document(format::place(draw(settings.budget)?, frame, settings)?, options)
    }

    fn of_document(document: Document, options: Options) -> Result<Self> {
        let Document { cells, layers, header, warnings } = document;
        let Header { rule, generation, metadata, is_flattened } = header;
        let blank = Self::new_with(Pattern::new(), rule, options)?;
        let simulation = blank.simulation_of(cells).starting_at(&generation);
        let mut universe = Self { simulation, generation, metadata, warnings, is_flattened };
        universe.set_engine(options.engine)?;
        if layers.is_some() || options.keeps_history {
            let layers = layers.map_or_else(Layers::blank, |layers| *layers);
            universe.simulation.set_layers(&layers, options.keeps_history)?;
        }
        Ok(universe)
    }

    /// This universe's settings, with the cells of a file.
    pub(super) fn simulation_of(&self, cells: Cells) -> Simulation {
        match cells {
            Cells::Few(cells) => self.simulation.with_pattern(cells),
            Cells::Tree(tree) => self.simulation.with_other_cells(tree),
        }
    }

    /// What was lost in loading this universe.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Saves in the format that the extension names, gzipped if the name ends in `.gz`. Returns
    /// what the format could not hold.
    ///
    /// The file is written beside the target, synced and renamed, so an existing one survives any
    /// failure. Links are followed. A pipe, a device or a descriptor such as `/dev/stdout` is
    /// written through.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownFormat`], [`Error::Io`], [`Error::Limit`] if the pattern is too large for
    /// the format, or [`Error::OutOfMemory`] if its rows are too long to list within the budget.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        self.save_as(&path, Format::from_path(&path)?)
    }

    /// Like [`save`](Self::save), in a given format.
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save).
    pub fn save_as(&self, path: impl AsRef<Path>, format: Format) -> Result<Vec<Warning>> {
        self.save_controlled(path, format, &Control::new())
    }

    /// Like [`save_as`](Self::save_as), unless `control` stops it, which leaves an existing file as
    /// it was. On Unix that also ends the wait for a stalled pipe.
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save), or [`Error::Stopped`].
    pub fn save_controlled(
        &self,
        path: impl AsRef<Path>,
        format: Format,
        control: &Control<'_>,
    ) -> Result<Vec<Warning>> {
        let path = path.as_ref();
        let write = |text: &mut dyn Write| self.write_controlled(text, format, control);
        transfer::save(path, control.brake, |file| write_for(path, file, write))
    }

    /// Writes macrocell from which a run can go on, and so with any walls. It cannot be stopped.
    pub(crate) fn write_whole(&self, output: &mut dyn Write) -> Result<Vec<Warning>> {
        self.write_framed(output, Format::Macrocell, None, Self::states, Brake::NONE)
    }

    /// Writes to any writer, which need not be buffered. Returns what the format could not hold.
    ///
    /// ```
    /// use lifeplane::{Format, Universe};
    ///
    /// let glider: Universe = ".O.\n..O\nOOO".parse()?;
    /// let mut rle = Vec::new();
    /// glider.write(&mut rle, Format::Rle)?;
    /// assert_eq!(rle, b"#CXRLE Pos=0,0 Gen=0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save). A pattern that is too large is refused before the first byte.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        self.write_controlled(output, format, &Control::new())
    }

    /// Like [`write`](Self::write), unless `control` stops it. That is looked at between writes,
    /// once in about 128 KiB.
    ///
    /// # Errors
    ///
    /// As for [`save_controlled`](Self::save_controlled).
    pub fn write_controlled(
        &self,
        mut output: impl Write,
        format: Format,
        control: &Control<'_>,
    ) -> Result<Vec<Warning>> {
        self.write_framed(&mut output, format, None, Self::recorded_states, control.brake)
    }

    /// Like [`write_controlled`](Self::write_controlled), with only the cells in a window. They keep
    /// their places, and a JSON, CSV or `.npy` matrix has the window's shape.
    ///
    /// # Errors
    ///
    /// As for [`save_controlled`](Self::save_controlled).
    pub fn write_window(
        &self,
        mut output: impl Write,
        format: Format,
        window: &BigRect,
        control: &Control<'_>,
    ) -> Result<Vec<Warning>> {
        let cropped = self.edited(Edit::Crop(window.clone()), control)?;
        cropped.write_framed(
            &mut output,
            format,
            Some(window),
            Self::recorded_states,
            control.brake,
        )
    }

    fn write_framed(
        &self,
        output: &mut dyn Write,
        format: Format,
        frame: Option<&BigRect>,
        states: fn(&Self) -> Result<Option<States>>,
        brake: Brake<'_>,
    ) -> Result<Vec<Warning>> {
        let (tree, mut header) = (self.board().as_tree()?, self.header());
        let states = if format.has_header() { states(self)? } else { None };
        header.is_flattened |= self.simulation.has_layers() && states.is_none();
        if format != Format::Macrocell {
            check_room_for_rows(states.as_ref().map_or(&tree, |it| &it.all), self.working_room())?;
        }
        let mut output = BufWriter::with_capacity(64 << 10, Braked::new(output, brake));
        format::write(&mut output, format, (&tree, states.as_ref()), &header, frame)
            .and_then(|warnings| Ok(output.flush().map(|()| warnings)?))
            .map_err(|error| name_stop(error, brake))
    }

    pub(crate) fn header(&self) -> Header {
        let (generation, metadata) = (self.generation.clone(), self.metadata.clone());
        Header { rule: self.rule(), generation, metadata, is_flattened: self.is_flattened }
    }

    /// Like [`write`](Self::write), gzipped.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_gzip(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        gzipped(output, |text| self.write(text, format))
    }

    /// What the storage leaves of the budget for writing or drawing the pattern.
    pub(crate) fn working_room(&self) -> Budget {
        self.budget().less(self.memory_used()).with_buffer_allowance()
    }
}

/// Saves what `write` gives, in the way that this crate saves everything. A file is replaced only
/// once the new contents are whole and on the disk. A pipe or a device is written through.
///
/// ```
/// use lifeplane::{Control, save_file};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
/// save_file(&path, &Control::new(), |file| Ok(file.write_all(b"period 30")?))?;
/// assert_eq!(std::fs::read(path)?, b"period 30");
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Io`], whatever `write` fails with, or [`Error::Stopped`] if `control` ends the wait for
/// a stalled pipe.
pub fn save_file<T>(
    path: impl AsRef<Path>,
    control: &Control<'_>,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    transfer::save(path.as_ref(), control.brake, write)
}

/// Has `write` fill a file of some name, which says whether it is gzipped.
pub(crate) fn write_for<T>(
    name: &Path,
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if format::is_gzip_name(name) { gzipped(file, write) } else { write(file) }
}

/// Cells are listed from one row of the tree's nodes at a time, with every repeat written out.
fn check_room_for_rows(tree: &Tree, room: Budget) -> Result<()> {
    const BYTES_PER_NODE: f64 = 80.0;
    /// With more in one row, no format takes the pattern, and that is the refusal to give.
    const TOO_MANY_TO_LIST: f64 = (1u64 << 32) as f64;
    let fits = |nodes: f64| room.check((nodes * BYTES_PER_NODE) as u64);
    fits(f64::from(tree.level.0 - 3).exp2()).or_else(|_| match tree.nodes_in_fullest_row() {
        TOO_MANY_TO_LIST.. => Err(Limit::OutputSize.into()),
        nodes => fits(nodes),
    })
}

/// Reads a pattern in any supported format.
impl FromStr for Universe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}
