//! Checkpoints: macrocell files with one comment that says which pattern they came from.

use std::path::Path;

use super::{Control, Options, Universe};
use crate::error::{Error, Result};
use crate::format::Metadata;
use crate::platform::Brake;
use crate::rule::Rule;

const WITH_HISTORY: &str = ", with history";
const WITH_WALLS: &str = ", with walls";

/// The cells, layers, generation and rule that a run started from, by which its checkpoints are known.
///
/// A checkpoint is a universe that was [marked](Universe::mark_origin), advanced and then
/// [saved](Universe::save) as macrocell (`.mc` or `.mc.gz`). Saving is atomic, so a crash leaves the
/// previous one whole. A [`Run`](crate::run::Run) does all of that, and also takes a lock.
///
/// Any change of the cells, their layers, their place or the rule removes the mark, since the run would never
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
        (options.rule, options.inverts, options.keeps_history) = (None, false, self.has_history());
        let saved = Universe::open_controlled(path, options, control)?;
        self.check(&saved, path).map(|()| saved)
    }

    fn has_history(&self) -> bool {
        self.comment.contains(WITH_HISTORY)
    }

    fn check(&self, saved: &Universe, path: &Path) -> Result<()> {
        let reason = match saved.origin().ok_or_else(|| Error::NotACheckpoint(path.into()))? {
            origin if origin.has_history() != self.has_history() => {
                let with = if origin.has_history() { "with" } else { "without" };
                format!("is of a run {with} history, and can only go on {with} history")
            }
            origin if self.comment.starts_with(&(origin.comment.clone() + WITH_WALLS)) => {
                "is of a run that did not obey the pattern's walls".into()
            }
            origin if origin.comment != self.comment && self.rule.is_bounded() => {
                "came from another pattern, or another place on the grid; to go on from it, give \
                 it as the pattern"
                    .into()
            }
            origin if origin.comment != self.comment => "came from another pattern".into(),
            Self { rule, .. } if rule != self.rule => {
                format!("has the rule {rule}, not {}", self.rule)
            }
            _ => return Ok(()),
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
        let mut comment = format!("{mark} digest {digest:016x} at generation {}", self.generation);
        if let Some(states) = self.states()? {
            let digest = states.each.iter().fold(0u64, |all, it| all.rotate_left(9) ^ it.digest());
            let kept = if self.has_history() { WITH_HISTORY } else { WITH_WALLS };
            comment += &format!("{kept} {digest:016x}");
        }
        self.forget_origin();
        self.metadata.comments.push(comment.clone());
        Ok(Origin { comment, rule: self.rule() })
    }

    /// Marks the present state, and goes on to a checkpoint that came from it, or from the origin
    /// that it had.
    pub(crate) fn resumed(mut self, path: &Path, brake: Brake<'_>) -> Result<Self> {
        let options = self.resources().engine(self.engine()).history(self.has_history());
        // Going on from it without its history would overwrite that.
        let earlier = self.origin().filter(|it| it.has_history() == self.has_history());
        let origin = self.mark_origin()?;
        // The two need not fit in memory together.
        drop(self);
        let saved = Self::open_controlled(path, options, &brake.into())?;
        let origin = earlier.filter(|it| saved.origin().as_ref() == Some(it)).unwrap_or(origin);
        origin.check(&saved, path)?;
        Ok(saved)
    }

    fn origin(&self) -> Option<Origin> {
        Some(Origin { comment: self.metadata.origin()?.clone(), rule: self.rule() })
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
