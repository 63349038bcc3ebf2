//! Where a pattern is to be written, and in which format.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use lifeplane::internal::{Target, gzipped};
use lifeplane::{BigRect, Format, Universe};

use crate::{stopping, text};

/// The value of `--format`.
#[derive(Clone, Copy)]
pub struct Encoding {
    format: Format,
    gzip: bool,
}

pub fn encoding(name: &str) -> Result<Encoding, lifeplane::Error> {
    let plain = name.strip_suffix(".gz");
    let format = plain.unwrap_or(name).trim_start_matches('.').parse()?;
    Ok(Encoding { format, gzip: plain.is_some() })
}

pub struct PatternOutput {
    pub target: Target,
    encoding: Encoding,
}

impl PatternOutput {
    pub fn new(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let target = target(path)?;
        let (is_file, has_gzip_name) = (target.file().is_some(), has_extension(path, "gz"));
        let Encoding { format, gzip } = match (encoding, Format::from_path(path)) {
            (Some(encoding), _) => encoding,
            (None, Err(_)) if !is_file => Encoding { format: Format::Rle, gzip: false },
            (None, named) => Encoding { format: named?, gzip: false },
        };
        if gzip && is_file && !has_gzip_name {
            bail!("{}: the name of a gzipped file must end in .gz", path.display());
        }
        let encoding = Encoding { format, gzip: gzip || has_gzip_name };
        Ok(Self { target, encoding })
    }

    /// Writes the pattern, or only the cells in a window if there is one, and prints any warnings.
    pub fn write(&self, universe: &Universe, window: Option<&BigRect>) -> Result<()> {
        let control = &stopping::control();
        let Encoding { format, gzip } = self.encoding;
        let write = |out: &mut dyn Write| match window {
            Some(window) => universe.write_window(out, format, window, control),
            None => universe.write_controlled(out, format, control),
        };
        let fill = |out: &mut dyn Write| if gzip { gzipped(out, write) } else { write(out) };
        text::warn(&self.target.write(control.into(), fill)?);
        Ok(())
    }
}

/// A path that is to be replaced, checked before the work starts.
pub fn target(path: &Path) -> Result<Target> {
    Target::replaced(path).map_err(|error| anyhow!("cannot write {error}"))
}

pub fn check_plot_name(path: &Path) -> Result<()> {
    ensure!(has_extension(path, "svg"), "{}: the name of a plot must end in .svg", path.display());
    Ok(())
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
