//! Loading and saving a universe.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Options, Universe};
use crate::error::{Error, Result};
use crate::format::{self, Document, Format, Header, Warning};
use crate::pattern::Pattern;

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
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::from);
        file.and_then(|file| Self::read_with(file, options)).map_err(|error| error.in_file(path))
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
    pub fn read_with(mut input: impl Read, options: Options) -> Result<Self> {
        let Document { tree, header, warnings } =
            format::read(&mut input, options.rule, options.budget())?;
        let Header { rule, generation, metadata } = header;
        let simulation = Self::new_with(Pattern::new(), rule, options)?.simulation;
        let mut universe =
            Self { simulation: simulation.with_tree(tree), generation, metadata, warnings };
        universe.set_engine(options.engine)?;
        Ok(universe)
    }

    /// What was lost in loading this universe.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Saves in the format that the extension names, gzipped if the name ends in `.gz`. Returns
    /// what the format could not hold.
    ///
    /// The file is written beside the target, synced and renamed, so an existing one survives any
    /// failure.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownFormat`], [`Error::Io`], or [`Error::Limit`] if the pattern is too large
    /// for the format.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        self.save_as(&path, Format::from_path(&path)?)
    }

    /// Like [`save`](Self::save), in a given format.
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save).
    pub fn save_as(&self, path: impl AsRef<Path>, format: Format) -> Result<Vec<Warning>> {
        let path = path.as_ref();
        format::save(path, |file| {
            if format::is_gzip_name(path) {
                self.write_gzip(file, format)
            } else {
                self.write(file, format)
            }
        })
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
        let header = Header {
            rule: self.rule(),
            generation: self.generation.clone(),
            metadata: self.metadata.clone(),
        };
        let mut output = BufWriter::with_capacity(64 << 10, output);
        let warnings = format::write(&mut output, format, &*self.board().as_tree()?, &header)?;
        output.flush()?;
        Ok(warnings)
    }

    /// Like [`write`](Self::write), gzipped.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_gzip(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        let mut encoder = GzEncoder::new(output, Compression::default());
        let warnings = self.write(&mut encoder, format)?;
        encoder.finish()?.flush()?;
        Ok(warnings)
    }
}

/// Reads a pattern in any supported format.
impl FromStr for Universe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}
