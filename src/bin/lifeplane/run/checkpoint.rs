//! Checkpoints: macrocell files with one comment that says which pattern they came from.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use lifeplane::{BigUint, Format, Universe};

use super::Args;
use crate::output::resolved;
use crate::wrong_usage;

/// How that comment starts. Saved files depend on it, so the rest must not change either.
const ORIGIN: &str = "lifeplane checkpoint 1:";

pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
    pub due: Option<Instant>,
    pub is_resumed: bool,
    saved_generation: Option<BigUint>,
}

impl Checkpoint {
    /// The checkpoint, and the universe to run: `start`, or the one that was saved.
    pub fn prepare(path: &Path, mut start: Universe, args: &Args) -> Result<(Self, Universe)> {
        let is_resumed = path.is_file();
        let universe = if is_resumed && resolved(path) == resolved(&args.input.pattern) {
            if origin_of(&start).is_none() {
                bail!(
                    "{} is the pattern and not a checkpoint, so it will not be overwritten",
                    path.display()
                );
            }
            if args.to.is_none() {
                return Err(wrong_usage(
                    "the pattern is its own checkpoint, so give the last generation with --to",
                ));
            }
            start
        } else {
            Self::forget_origin(&mut start);
            let origin = format!(
                "{ORIGIN} digest {:016x} at generation {}",
                start.digest()?,
                start.generation()
            );
            if is_resumed {
                resume(path, start, &origin, args)?
            } else {
                start.metadata_mut().comments.push(origin);
                start
            }
        };
        let interval = args.checkpoint_every.max(Duration::from_millis(1));
        let saved_generation = is_resumed.then(|| universe.generation());
        Ok((
            Self {
                path: path.into(),
                interval,
                due: Instant::now().checked_add(interval),
                is_resumed,
                saved_generation,
            },
            universe,
        ))
    }

    pub fn save(&mut self, universe: &Universe) -> Result<()> {
        if self.saved_generation != Some(universe.generation()) {
            universe
                .save_as(&self.path, Format::Macrocell)
                .context("cannot save the checkpoint")?;
            self.saved_generation = Some(universe.generation());
        }
        self.due = Instant::now().checked_add(self.interval);
        Ok(())
    }

    pub fn forget_origin(universe: &mut Universe) {
        universe.metadata_mut().comments.retain(|comment| !comment.starts_with(ORIGIN));
    }
}

fn origin_of(universe: &Universe) -> Option<&String> {
    universe.metadata().comments.iter().find(|comment| comment.starts_with(ORIGIN))
}

fn resume(path: &Path, start: Universe, origin: &str, args: &Args) -> Result<Universe> {
    let (name, rule) = (path.display(), start.rule());
    if !args.resume {
        bail!("the checkpoint {name} already exists; add --resume to go on from it, or remove it");
    }
    drop(start);
    let saved =
        Universe::open_with(path, args.input.resources(args.engine)).context("cannot resume")?;
    match origin_of(&saved) {
        None => bail!("cannot resume: {name} is not a checkpoint"),
        Some(other) if other != origin => {
            bail!("cannot resume: the checkpoint {name} came from another pattern")
        }
        Some(_) if saved.rule() != rule => {
            bail!("cannot resume: the checkpoint {name} has the rule {}, not {rule}", saved.rule())
        }
        Some(_) => Ok(saved),
    }
}

/// This very command, with `--resume`.
pub fn resume_command(args: &Args) -> String {
    let mut words: Vec<String> =
        std::env::args_os().map(|word| word.to_string_lossy().into()).collect();
    if !args.resume {
        let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_options, "--resume".into());
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}
