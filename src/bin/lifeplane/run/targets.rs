//! All that a run will write, checked before it starts.

use anyhow::{Result, bail};
use lifeplane::Format;

use super::args::Args;
use crate::failure::wrong_usage;
use crate::output::{PatternOutput, has_extension};
use crate::target::{Target, is_standard_stream};

pub struct Targets {
    pub result: Option<PatternOutput>,
    pub checkpoint: Option<PatternOutput>,
    pub series: Option<Target>,
    pub plot: Option<Target>,
}

impl Targets {
    /// Fails now if a file could not be written later, or would overwrite another.
    pub fn check(args: &Args) -> Result<Self> {
        let [result, checkpoint, series, plot] =
            [&args.output, &args.checkpoint, &args.series, &args.plot].map(Option::as_deref);
        if result.is_some_and(is_standard_stream) && series.is_some_and(is_standard_stream) {
            return Err(wrong_usage("-o and --series cannot both write to standard output"));
        }
        if checkpoint.is_some_and(is_standard_stream) {
            return Err(wrong_usage("--checkpoint needs a file"));
        }
        if let Some(plot) = plot.filter(|plot| !has_extension(plot, "svg")) {
            bail!("{}: the name of a plot must end in .svg", plot.display());
        }
        let macrocell = Some(Format::Macrocell.into());
        let targets = Self {
            result: result
                .map(|path| PatternOutput::new(path, args.format))
                .transpose()?
                .map(|it| it.framed(args.window.clone())),
            checkpoint: checkpoint.map(|path| PatternOutput::new(path, macrocell)).transpose()?,
            series: series.map(Target::in_place).transpose()?,
            plot: plot.map(Target::replaced).transpose()?,
        };
        targets.check_apart()?;
        for (flag, target) in [("--series", &targets.series), ("--plot", &targets.plot)] {
            target.iter().try_for_each(|target| args.input.check_spared_by(target, flag))?;
        }
        Ok(targets)
    }

    fn all(&self) -> impl Iterator<Item = &Target> {
        let patterns = self.result.iter().chain(&self.checkpoint).map(|output| &output.target);
        patterns.chain(&self.series).chain(&self.plot)
    }

    fn check_apart(&self) -> Result<()> {
        for target in self.all() {
            let mut others = self.all().filter(|&other| !std::ptr::eq(other, target));
            if others.any(|other| target.overwrites(other.id())) {
                let name = target.name.display();
                return Err(wrong_usage(&format!("{name} is named for two different outputs")));
            }
        }
        Ok(())
    }

    pub fn take_standard_output(&self) -> bool {
        self.all().any(Target::is_standard_output)
    }
}
