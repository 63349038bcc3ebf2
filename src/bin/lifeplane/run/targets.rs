//! All that a run will write, checked before it starts.

use anyhow::{Result, anyhow};
use lifeplane::internal::{Target, is_standard_stream};

use super::args::Args;
use crate::failure::wrong_usage;
use crate::output::{self, PatternOutput};

pub struct Targets {
    pub result: Option<PatternOutput>,
    pub take_standard_output: bool,
    pub is_pattern_the_checkpoint: bool,
}

impl Targets {
    /// Fails before the pattern is loaded if a file could not be written, or would overwrite another.
    pub fn check(args: &Args) -> Result<Self> {
        let [result, series, plot] = [&args.output, &args.series, &args.plot].map(Option::as_deref);
        if result.is_some_and(is_standard_stream) && series.is_some_and(is_standard_stream) {
            return Err(wrong_usage("-o and --series cannot both write to standard output"));
        }
        plot.map(output::check_plot_name).transpose()?;
        let result = result.map(|path| PatternOutput::new(path, args.format)).transpose()?;
        let (checkpoint, plot) = (args.long.target()?, plot.map(output::target).transpose()?);
        let series =
            series.map(Target::in_place).transpose().map_err(|it| anyhow!("cannot write {it}"))?;
        let all = result.iter().map(|it| &it.target).chain(&checkpoint).chain(&series).chain(&plot);
        Target::check_apart(all.clone())?;
        for (flag, target) in [("--series", &series), ("--plot", &plot)] {
            target.iter().try_for_each(|target| args.input.plain.check_spared_by(target, flag))?;
        }
        let is_the_pattern = |it: &Target| it.overwrites(&args.input.plain.pattern);
        Ok(Self {
            take_standard_output: all.clone().any(Target::is_standard_output),
            is_pattern_the_checkpoint: checkpoint.iter().any(is_the_pattern),
            result,
        })
    }
}
