//! The PATTERN argument, and the options that say how to load it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::internal::{Target, is_standard_stream};
use lifeplane::{Engine, Error, Layer, Limit, Options, Pattern, Rule, Universe, Warning};

use crate::failure::wrong_usage;
use crate::{standard, stopping, text};

pub const ENGINES: [Engine; 5] =
    [Engine::Sparse, Engine::Tiles, Engine::HashLife, Engine::Signals, Engine::Auto];

#[derive(clap::Args)]
pub struct Input {
    /// A file, - for standard input, a name from `lifeplane list`, an apgcode, inline RLE, or a
    /// soup such as soup:C1:k_abc12 or soup:1024x1024:7
    pub pattern: PathBuf,

    #[command(flatten)]
    loading: Loading,
}

// For the subcommands that can keep history. A doc comment would replace their descriptions.
#[derive(clap::Args)]
pub struct LayeredInput {
    #[command(flatten)]
    pub plain: Input,

    /// Keep LifeHistory's envelope, marks and walls, and add to the envelope in each generation
    #[arg(long, display_order = 19)]
    history: bool,
}

#[derive(clap::Args)]
pub struct Loading {
    /// Use this rule instead of the pattern's own, such as B36/S23 or B3/S23:T100,100
    #[arg(long, value_name = "R", display_order = 20)]
    rule: Option<String>,

    /// Read PATTERN, an image, with its colours the other way round, so that the darker is live
    #[arg(long, display_order = 21)]
    invert: bool,

    /// Use up to N threads [default: every core]
    #[arg(long, value_name = "N", display_order = 22)]
    threads: Option<usize>,

    /// Use at most this much memory, such as 256MiB or 4GB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size, display_order = 23)]
    memory: Option<u64>,
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    text.parse().map(|ByteSize(bytes)| bytes).map_err(|_| "expected a size such as 256MiB or 4GB")
}

pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["auto", "sparse", "tiles", "hashlife", "signals"])
        .try_map(|name| name.parse::<Engine>())
}

impl Loading {
    fn resources(&self, engine: Engine) -> Options {
        let options = Options::new().engine(engine).threads(self.threads.unwrap_or(0));
        self.memory.map_or(options, |bytes| options.memory(bytes))
    }

    fn options(&self, engine: Engine) -> Result<Options> {
        let options = self.resources(engine).invert(self.invert);
        Ok(match &self.rule {
            Some(rule) => options.rule(rule.parse()?),
            None => options,
        })
    }

    /// The flags that give another lifeplane process the same threads and memory.
    pub fn resource_flags(&self) -> Vec<String> {
        let threads = self.threads.map(|count| format!("--threads={count}"));
        threads.into_iter().chain(self.memory.map(|bytes| format!("--memory={bytes}"))).collect()
    }

    /// Those, and the flags that have it read a pattern in the same way.
    pub fn flags(&self) -> Vec<String> {
        let rule = self.rule.iter().map(|rule| format!("--rule={rule}"));
        rule.chain(self.invert.then(|| "--invert".into())).chain(self.resource_flags()).collect()
    }

    /// Loads the pattern, or with none makes an empty board.
    pub fn load_or_empty(&self, pattern: Option<&Path>, history: bool) -> Result<Universe> {
        let options = self.options(Engine::Auto)?.history(history);
        match pattern {
            Some(pattern) => load(pattern, options),
            None => Ok(Universe::new_with(Pattern::new(), Rule::default(), options)?),
        }
    }
}

impl Input {
    /// Refuses to put something that is not a pattern, which `flag` asks for, in its place.
    pub fn check_spared_by(&self, target: &Target, flag: &str) -> Result<()> {
        if target.overwrites(&self.pattern) {
            return Err(wrong_usage(&format!("{flag} would overwrite the pattern")));
        }
        Ok(())
    }

    /// Loads the pattern, and prints any warnings.
    pub fn load(&self, engine: Engine) -> Result<Universe> {
        load(&self.pattern, self.loading.options(engine)?)
    }

    /// Loads a pattern that is to be found.
    pub fn load_object(&self, pattern: &Path, beside: &Universe) -> Result<Pattern> {
        cells_of(&self.load_small(pattern, beside, false)?)
    }

    /// Loads a further pattern in half of the memory.
    fn load_small(&self, pattern: &Path, beside: &Universe, history: bool) -> Result<Universe> {
        let options = self.loading.resources(Engine::Auto).memory(beside.memory_limit() / 2);
        load(pattern, options.history(history)).map_err(of_object)
    }
}

impl LayeredInput {
    /// Loads the pattern, and prints any warnings.
    pub fn load(&self, engine: Engine) -> Result<Universe> {
        let options = self.plain.loading.options(engine)?.history(self.history);
        let universe = load(&self.plain.pattern, options)?;
        text::warn(universe.warnings().iter().filter(|&&it| it == Warning::WallsLost));
        Ok(universe)
    }

    /// Loads a further pattern, of which only the cells and layers count.
    pub fn load_another(&self, pattern: &Path) -> Result<Universe> {
        load(pattern, self.plain.loading.resources(Engine::Auto).history(self.history))
    }

    /// Loads a pattern that is to replace another, and warns if it has more than live cells.
    pub fn load_replacement(&self, pattern: &Path, beside: &Universe) -> Result<Pattern> {
        let object = self.plain.load_small(pattern, beside, true)?;
        let has = |layer| object.layer(layer).map(|cells| cells.bounds().is_some());
        if has(Layer::Walls)? || has(Layer::Marks)? || object.layer(Layer::Envelope)? != object {
            text::tell("warning: --replace puts in only the live cells of NEW, and no other state");
        }
        cells_of(&object)
    }
}

fn cells_of(object: &Universe) -> Result<Pattern> {
    object.to_pattern().map_err(|error| of_object(error.into()))
}

fn of_object(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Limit(Limit::OutputSize) | Error::OutOfMemory { .. }) => {
            anyhow!("the object has too many cells for the memory limit; raise it with --memory")
        }
        _ => error,
    }
}

fn load(pattern: &Path, options: Options) -> Result<Universe> {
    let control = stopping::control();
    let universe = if is_standard_stream(pattern) {
        Universe::read_controlled(standard::input()?, options, &control)?
    } else {
        Universe::load(pattern, options, &control)?
    };
    // That warning is true only of the main pattern of a subcommand that saves or draws.
    text::warn(universe.warnings().iter().filter(|&&it| it != Warning::WallsLost));
    Ok(universe)
}
