//! Finding the patterns of a comparison, and making the copy of each that every program reads.
//!
//! A child process makes the copy. This one must stay small, since its memory would count towards
//! that of every program that it starts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use lifeplane::{BigUint, Format, Warning};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::export;
use super::process::{self, NO_LIMIT};
use super::results::{Mark, Status};
use crate::input::Loading;
use crate::text::{self, counted};

/// A macrocell file with more cells than this is not also written as RLE.
const MOST_CELLS_IN_RLE: u32 = 20_000_000;

/// A pattern, as the user named it or as it was found in a folder.
pub struct Source {
    pub name: String,
    pub path: PathBuf,
}

/// Each path, or for a folder all the files below it that have the name of a pattern format.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if !path.is_dir() {
            sources.push(Source { name: path.display().to_string(), path: path.clone() });
            continue;
        }
        // The way to a folder is left out of the names, unless it tells two apart.
        let way = path.parent().filter(|_| paths.len() == 1).unwrap_or("".as_ref());
        let (earlier, mut others) = (sources.len(), 0);
        for entry in WalkDir::new(path).min_depth(1).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_dir() {
                continue;
            }
            let file = PathBuf::from_iter(entry.path().components());
            if Format::from_path(&file).is_ok() && !export::is_csv(&file) {
                let name = file.strip_prefix(way)?.display().to_string();
                sources.push(Source { name, path: file });
            } else {
                others += 1;
            }
        }
        ensure!(sources.len() > earlier, "{}: there are no pattern files in it", path.display());
        if others > 0 {
            let (path, others) = (path.display(), counted(others, "file"));
            text::tell(format_args!("warning: {path}: left out {others} of another kind"));
        }
    }
    Ok(sources)
}

/// A pattern in a plain file with a plain name. It is RLE, unless it was macrocell or Golly would
/// misread that.
pub struct Workload {
    pub file: PathBuf,
    /// For an algorithm that cannot read macrocell.
    pub rle: Option<PathBuf>,
    pub rule: String,
    pub generation: BigUint,
    _folder: TempDir,
}

impl Workload {
    pub fn new(source: &Source, loading: &Loading) -> Result<Result<Self, Mark>> {
        let folder = TempDir::new()?;
        let [macrocell, rle] = ["pattern.mc", "pattern.rle"].map(|name| folder.path().join(name));
        let original = &source.path;
        let is_macrocell = matches!(Format::from_path(original), Ok(Format::Macrocell));
        let first = if is_macrocell { &macrocell } else { &rle };

        let exit = match process::run(copying(original, first, loading.flags())?, NO_LIMIT)? {
            Ok(exit) if exit.status.success() => exit,
            Ok(exit) => {
                let cause = exit.last_line().trim_start_matches("error: ");
                return Ok(Err(Mark::new(Status::Unreadable, cause)));
            }
            Err(mark) => return Ok(Err(mark)),
        };
        if exit.output.contains(&Warning::WallsLost.to_string()) {
            let advice = "its copy would lose its walls; to do without them, convert it first";
            return Ok(Err(Mark::new(Status::Unsupported, advice)));
        }
        let too_far = Warning::TooFarForGolly.to_string();
        for warning in exit.output.lines().filter_map(|line| line.strip_prefix("warning: ")) {
            if !warning.contains(&too_far) {
                text::tell(format_args!("warning: {}: {warning}", source.name));
            }
        }
        let report: Value = serde_json::from_str(exit.last_line())?;
        let field = |key: &str| report[key].as_str().context("the copy has no report");

        let also_as = |second: &Path| -> Result<bool> {
            let copy = process::run(copying(first, second, loading.resource_flags())?, NO_LIMIT)?;
            Ok(copy.is_ok_and(|exit| exit.status.success() && !exit.output.contains(&too_far)))
        };
        let is_too_far = exit.output.contains(&too_far);
        let has_macrocell = is_macrocell || (is_too_far && also_as(&macrocell)?);
        let has_rle = if is_macrocell {
            field("population")?.parse::<BigUint>()? <= MOST_CELLS_IN_RLE.into() && also_as(&rle)?
        } else {
            !is_too_far
        };
        let file = if has_macrocell { macrocell } else { rle.clone() };
        let (rule, generation) = (field("rule")?.into(), field("generation")?.parse()?);
        Ok(Ok(Self { file, rle: has_rle.then_some(rle), rule, generation, _folder: folder }))
    }
}

fn copying(from: &Path, to: &Path, flags: Vec<String>) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["run", "-g", "0", "--json"]).args(flags).arg("-o").arg(to).arg("--").arg(from);
    Ok(command)
}
