//! A long search, which is saved on its way and can be resumed.

use std::hash::{BuildHasher, RandomState};
use std::ops::{ControlFlow, Range};

use super::census::Census;
use super::search::SearchOptions;
use super::symmetry::SoupSymmetry;
use crate::error::{Error, Result, Stop};
use crate::platform::files::{Checkpoint, CheckpointFile};
use crate::platform::{self, Brake};
use crate::rule::Rule;
use crate::universe::Control;

/// A [`Census`] on its way to covering some soups, with its checkpoint. `lifeplane census` and
/// Python's `census` are this, so each resumes the others' files.
///
/// ```
/// use lifeplane::soup::{CensusSearch, SearchOptions, SoupSymmetry};
/// use lifeplane::{Checkpoint, Control, Rule};
///
/// let folder = tempfile::tempdir()?;
/// for soups in [5, 8] {
///     let checkpoint = Some(Checkpoint::new(folder.path().join("census.json")).resume(true));
///     let mut search = CensusSearch::new(0..soups, None, SoupSymmetry::C1, Rule::LIFE, checkpoint)?;
///     assert_eq!(search.census().soups(), if soups == 5 { 0 } else { 5 });
///     let _stop = search.finish(SearchOptions::new(), &Control::new())?;
/// }
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Debug)]
pub struct CensusSearch {
    census: Census,
    soups: Range<u64>,
    checkpoint: Option<CheckpointFile>,
}

impl CensusSearch {
    /// Locks the checkpoint, and takes what that holds. Without a `seed` it takes the checkpoint's, or
    /// picks one.
    ///
    /// # Errors
    ///
    /// [`Error::CheckpointExists`], [`Error::InUse`], [`Error::WrongCheckpoint`] if it is of another
    /// search or has other soups, or as for [`Census::open`].
    pub fn new(
        soups: Range<u64>,
        seed: Option<&str>,
        symmetry: SoupSymmetry,
        rule: Rule,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self> {
        let mut checkpoint = checkpoint.map(CheckpointFile::claim).transpose()?;
        let Some(file) = checkpoint.as_mut().filter(|it| it.is_resumed) else {
            let census = Census::new(seed.map_or_else(random_seed, String::from), symmetry, rule);
            return Ok(Self { census, soups, checkpoint });
        };
        let saved = Census::open(&file.target.name)?;
        let mut census = Census::new(seed.unwrap_or(saved.seed()), symmetry, rule);
        let refusal = |reason| Error::WrongCheckpoint { path: file.target.name.clone(), reason };
        census.merge(&saved).map_err(|error| refusal(format!("is of another search: {error}")))?;
        if let Some(it) = saved.ranges().find(|it| it.start < soups.start || it.end > soups.end) {
            let (first, last) = (it.start, it.end - 1);
            return Err(refusal(format!("has soups {first} to {last}, beyond those asked for")));
        }
        file.saved = Some(census.soups().into());
        Ok(Self { census, soups, checkpoint })
    }

    /// The census so far.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// [Searches](Census::search) the soups that are missing. However that ends, they are saved.
    ///
    /// # Errors
    ///
    /// As for [`Census::search`] and [`Census::save`].
    pub fn finish(
        &mut self,
        mut options: SearchOptions<'_>,
        control: &Control<'_>,
    ) -> Result<Stop> {
        let (mut watcher, mut saving) = (options.watcher.take(), Ok(()));
        let options = options.watch(|so_far| {
            saving = save(&mut self.checkpoint, so_far, false);
            let flow =
                watcher.as_mut().map_or(ControlFlow::Continue(()), |watcher| watcher(so_far));
            if saving.is_ok() { flow } else { ControlFlow::Break(()) }
        });
        let outcome = self.census.search(self.soups.clone(), options, control);
        // A search that could not begin leaves no checkpoint in the way of a corrected one.
        if outcome.is_ok() || self.census.soups() > 0 {
            self.save()?;
        }
        saving.and(outcome)
    }

    /// Adds soups that were searched elsewhere, and saves them if that is due.
    ///
    /// # Errors
    ///
    /// As for [`Census::merge`] and [`Census::save`].
    pub fn add(&mut self, part: &Census) -> Result<()> {
        self.census.merge(part).and_then(|()| save(&mut self.checkpoint, &self.census, false))
    }

    /// Brings the checkpoint up to date.
    ///
    /// # Errors
    ///
    /// As for [`Census::save`].
    pub fn save(&mut self) -> Result<()> {
        save(&mut self.checkpoint, &self.census, true)
    }
}

fn save(checkpoint: &mut Option<CheckpointFile>, census: &Census, at_once: bool) -> Result<()> {
    let due = checkpoint
        .as_mut()
        .filter(|it| at_once || it.due.is_some_and(|due| platform::now() >= due));
    due.map_or(Ok(()), |it| it.save(census.soups().into(), Brake::NONE, |file| census.write(file)))
}

/// Letters only, so that it is plain where a soup's index starts.
fn random_seed() -> String {
    const LETTERS: &[u8] = b"abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    let random = RandomState::new();
    let letter = |at: u8| LETTERS[(random.hash_one(at) % LETTERS.len() as u64) as usize];
    "k_".chars().chain((0..12).map(letter).map(char::from)).collect()
}
