//! The PATTERN argument, and the options that say how to load it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, bail};
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::{Engine, Options, Universe, catalog};

use crate::failure::wrong_usage;
use crate::file_id::FileId;
use crate::target::{Target, is_standard_stream};
use crate::{standard, stopping, text};

pub const ENGINES: [Engine; 4] = [Engine::Sparse, Engine::Tiles, Engine::HashLife, Engine::Auto];

/// How alike two names must be for one to be suggested for the other.
const NEAR_MISS: f64 = 0.8;

#[derive(clap::Args)]
pub struct Input {
    /// A file, - for standard input, a built-in name, an apgcode or inline RLE
    pub pattern: PathBuf,

    /// Use this rule instead of the pattern's own, such as B36/S23 or B3/S23:T100,100
    #[arg(long, value_name = "R", display_order = 20)]
    rule: Option<String>,

    /// Use at most N threads [default: every core]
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
    PossibleValuesParser::new(["auto", "sparse", "tiles", "hashlife"])
        .try_map(|name| name.parse::<Engine>())
}

impl Input {
    /// The options, but for the rule.
    pub fn resources(&self, engine: Engine) -> Options {
        let options = Options::new().engine(engine).threads(self.threads.unwrap_or(0));
        self.memory.map_or(options, |bytes| options.memory(bytes))
    }

    /// The file that the pattern is read from, by name or through standard input.
    pub fn file(&self) -> Option<FileId> {
        if is_standard_stream(&self.pattern) {
            FileId::behind(io::stdin())
        } else {
            FileId::of(&self.pattern).filter(|_| self.pattern.exists())
        }
    }

    /// Refuses to put something that is not a pattern, which `flag` asks for, in its place.
    pub fn check_spared_by(&self, target: &Target, flag: &str) -> Result<()> {
        if target.overwrites(self.file()) {
            return Err(wrong_usage(&format!("{flag} would overwrite the pattern")));
        }
        Ok(())
    }

    /// Loads the pattern, and prints any warnings.
    pub fn load(&self, engine: Engine) -> Result<Universe> {
        let mut options = self.resources(engine);
        if let Some(rule) = &self.rule {
            options = options.rule(rule.parse()?);
        }
        load(&self.pattern, options)
    }

    /// Loads a further pattern, of which only the cells count.
    pub fn load_another(&self, pattern: &Path) -> Result<Universe> {
        load(pattern, self.resources(Engine::Auto))
    }
}

fn load(pattern: &Path, options: Options) -> Result<Universe> {
    let word = pattern.to_string_lossy();
    let (entry, control) = (catalog::find(&word), stopping::control());
    let universe = if word == "-" {
        Universe::read_controlled(standard::input()?, options, &control)?
    } else if pattern.exists() && (entry.is_none() || !pattern.is_dir()) {
        Universe::open_controlled(pattern, options, &control)?
    } else if let Some(entry) = entry {
        let mut universe = Universe::read_with(entry.rle().as_bytes(), options)?;
        universe.metadata_mut().name = Some(entry.name().into());
        universe
    } else if is_inline(&word) {
        Universe::read_with(word.as_bytes(), options)?
    } else if let Some(meant) = nearest(pattern) {
        bail!("{word}: no such file or built-in pattern; did you mean {meant}?");
    } else {
        bail!("{word}: no such file or built-in pattern; `lifeplane list` shows those");
    };
    text::warn(universe.warnings());
    Ok(universe)
}

/// Whether a word is meant as the cells themselves, and not as the name of something.
fn is_inline(word: &str) -> bool {
    let is_apgcode = word.split_once('_').is_some_and(|(prefix, code)| {
        let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        matches!(kind, "xs" | "xp" | "xq" | "yl" | "ov" | "zz") && !code.contains('.')
    });
    is_apgcode || word.contains(['!', '$', '\n']) || word.starts_with("[[")
}

/// The built-in name or neighbouring file that is most like a path that does not exist.
fn nearest(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_string_lossy().to_lowercase();
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let files =
        fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten().take(10_000);
    let files =
        files.map(|file| path.with_file_name(file.file_name())).filter(|file| file.is_file());
    let candidates = catalog::all().iter().map(|entry| PathBuf::from(entry.name())).chain(files);
    let likeness = |candidate: &PathBuf| {
        let name = candidate.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_a_word_of_it = name.split('-').any(|word| word == wanted);
        strsim::jaro_winkler(&wanted, &name).max(if is_a_word_of_it { NEAR_MISS } else { 0.0 })
    };
    let scored = candidates
        .map(|candidate| (likeness(&candidate), candidate))
        .filter(|(score, _)| *score >= NEAR_MISS);
    scored
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .map(|(_, name)| name.display().to_string())
}
