//! Checkpoints: macrocell files with one comment that says which pattern they came from.

use std::path::Path;

use super::{Control, Options, Universe};
use crate::error::{Error, Result};
use crate::format::Metadata;
use crate::rule::Rule;

/// The cells, generation and rule that a run started from, by which its checkpoints are known.
///
/// A checkpoint is a universe that was [marked](Universe::mark_origin), advanced and then
/// [saved](Universe::save) as macrocell (`.mc` or `.mc.gz`). Saving is atomic, so a crash leaves the
/// previous one whole. `lifeplane run --checkpoint` writes and resumes the same files; unlike the
/// command, the library takes no lock against a second run on the same path.
///
/// Any change of the cells, their place or the rule removes the mark, since the run would never
/// have come to that state.
///
/// ```
/// use lifeplane::Universe;
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("acorn.mc");
/// let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
/// let origin = acorn.mark_origin()?;
/// if path.exists() {
///     acorn = origin.resume(&path)?;
/// }
/// while acorn.generation() < 1000u32.into() {
///     acorn.advance(500)?;
///     acorn.save(&path)?;
/// }
/// assert_eq!(origin.resume(&path)?.generation(), acorn.generation());
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    comment: String,
    rule: Rule,
}

impl Origin {
    /// Opens a checkpoint, and makes sure that its run started here.
    ///
    /// # Errors
    ///
    /// As for [`Universe::open`], or [`Error::NotACheckpoint`] or [`Error::WrongCheckpoint`].
    pub fn resume(&self, path: impl AsRef<Path>) -> Result<Universe> {
        self.resume_controlled(path, Options::new(), &Control::new())
    }

    /// Like [`resume`](Self::resume), with options, unless `control` stops it. A rule among the
    /// options is ignored: the file must have the origin's.
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume) and [`Universe::open_controlled`].
    pub fn resume_controlled(
        &self,
        path: impl AsRef<Path>,
        mut options: Options,
        control: &Control<'_>,
    ) -> Result<Universe> {
        let path = path.as_ref();
        (options.rule, options.inverts) = (None, false);
        let saved = Universe::open_controlled(path, options, control)?;
        let reason = match saved.metadata.origin() {
            None => return Err(Error::NotACheckpoint(path.into())),
            Some(comment) if *comment != self.comment => "came from another pattern".into(),
            Some(_) if saved.rule() != self.rule => {
                format!("has the rule {}, not {}", saved.rule(), self.rule)
            }
            Some(_) => return Ok(saved),
        };
        Err(Error::WrongCheckpoint { path: path.into(), reason })
    }
}

impl Universe {
    /// Makes the present state the [`Origin`] of a run, in place of any earlier one. The mark is
    /// one of the [comments](Self::metadata), and so travels with every save until an edit.
    ///
    /// # Errors
    ///
    /// As for [`digest`](Self::digest).
    pub fn mark_origin(&mut self) -> Result<Origin> {
        let (mark, digest) = (Metadata::ORIGIN_MARK, self.digest()?);
        let comment = format!("{mark} digest {digest:016x} at generation {}", self.generation);
        self.forget_origin();
        self.metadata.comments.push(comment.clone());
        Ok(Origin { comment, rule: self.rule() })
    }

    /// Whether it bears the mark of an [`Origin`], as one that was loaded from a checkpoint does.
    pub fn has_origin(&self) -> bool {
        self.metadata.origin().is_some()
    }

    /// Removes the mark of its [`Origin`], so that it saves as a plain pattern.
    pub fn forget_origin(&mut self) {
        self.metadata.forget_origin();
    }
}
