//! What `run` and `census` share: the flags for long work, and saying how to go on after a stop.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use lifeplane::Checkpoint;
use lifeplane::internal::{Target, is_standard_stream};

use crate::failure::wrong_usage;
use crate::{output, text};

#[derive(clap::Args)]
#[group(id = "long")]
pub struct LongWork {
    /// Stop after this long, such as 500ms, 30s or 2h, with exit status 3
    #[arg(long, value_name = "T", value_parser = humantime::parse_duration, help_heading = "Long runs")]
    pub time_limit: Option<Duration>,

    /// Save the work now and then, and whenever it stops
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "T", default_value = "60s", value_parser = humantime::parse_duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,

    /// Go on from the checkpoint, if there is one
    #[arg(long, requires = "checkpoint", help_heading = "Long runs")]
    resume: bool,
}

impl LongWork {
    pub fn target(&self) -> Result<Option<Target>> {
        if self.checkpoint.as_deref().is_some_and(is_standard_stream) {
            return Err(wrong_usage("--checkpoint needs a file"));
        }
        self.checkpoint.as_deref().map(output::target).transpose()
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let checkpoint = Checkpoint::new(self.checkpoint.as_ref()?);
        Some(checkpoint.every(self.checkpoint_every).resume(self.resume))
    }

    /// Says where the work stopped, and gives this very command with `--resume`.
    pub fn explain_stop(&self, place: &str, is_saved: bool) {
        let Some(path) = &self.checkpoint else {
            return text::tell(format_args!(
                "{place}. Nothing was saved; --checkpoint FILE would keep the work."
            ));
        };
        if !is_saved {
            return text::tell(format_args!("{place}. The checkpoint could not be written."));
        }
        let mut words: Vec<String> =
            std::env::args_os().map(|it| it.to_string_lossy().into()).collect();
        if !self.resume {
            let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.insert(end_of_options, "--resume".into());
        }
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        text::tell(format_args!("{place}, and saved in {}. To go on:", path.display()));
        text::tell(format_args!("  {command}"));
    }
}
