//! Building a program from the headers of python-lifelib.
//!
//! Through Python, lifelib would pay for the interpreter, and would lack its fastest algorithm for
//! chaos. It needs a C++ compiler in any case.

use std::fs;
use std::hash::BuildHasher;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use etcetera::BaseStrategy;
use lifeplane::internal::hardware;
use rustc_hash::FxBuildHasher;
use tempfile::TempDir;

use super::process::{self, Exit, GREETING_LIMIT, Installation, NO_LIMIT};
use super::results::{Mark, Status};
use crate::text;

pub const ALGORITHMS: [&str; 3] = ["HashLife", "StreamLife", "tiles"];

/// It takes a signed word, and counts cells modulo a number of 32 bits. This one is prime.
pub const GENERATION_BITS: u64 = 63;
pub const MODULUS: u32 = 2_147_483_647;

const SOURCE: &str = include_str!("lifelib.cpp");

pub fn find() -> Result<Result<Installation, Mark>> {
    let question = python("print(lifelib.__version__, lifelib.lifelib_dir)");
    let exit = match succeeding(process::run(question, GREETING_LIMIT)?) {
        Ok(exit) => exit,
        Err(cause) => {
            let advice = format!("{cause}; run `python3 -m pip install python-lifelib`");
            return Ok(Err(Mark::new(Status::Missing, advice)));
        }
    };
    let (version, headers) = exit.last_line().split_once(' ').unwrap_or_default();

    // It is compiled for this very processor.
    let key = FxBuildHasher.hash_one((SOURCE, version, headers, hardware()));
    let cache = etcetera::choose_base_strategy()?.cache_dir().join("lifeplane");
    let executable = cache.join(format!("lifelib-{key:016x}{}", std::env::consts::EXE_SUFFIX));
    if !executable.exists() {
        text::tell(format_args!("Compiling lifelib, once, into {}", cache.display()));
        let built = match fs::create_dir_all(&cache).and_then(|()| TempDir::new_in(&cache)) {
            Ok(folder) => build(headers, folder.path(), &executable)?
                .map_err(|cause| format!("cannot compile it: {cause}; it needs g++, on x86-64")),
            Err(cause) => {
                Err(format!("cannot write in {}: {cause}; set XDG_CACHE_HOME", cache.display()))
            }
        };
        if let Err(advice) = built {
            return Ok(Err(Mark::new(Status::Failed, advice)));
        }
    }
    Ok(Ok((Some(version.into()), executable)))
}

fn build(headers: &str, folder: &Path, executable: &Path) -> Result<Result<(), String>> {
    let [source, draft] = ["main.cpp", "main.exe"].map(|name| folder.join(name));
    fs::write(&source, SOURCE)?;
    let mut compiling = Command::new("g++");
    compiling.args(["-std=c++11", "-O3", "-march=native", "-w", &format!("-DMODULUS={MODULUS}")]);
    compiling.args(["-I", headers]).arg(source).arg("-o").arg(&draft);
    // lifelib generates the headers of a rule, and leaves those of Life whenever it has compiled.
    for step in [python("lifelib.reset_tree()"), compiling] {
        if let Err(cause) = succeeding(process::run(step, NO_LIMIT)?) {
            return Ok(Err(cause));
        }
    }
    Ok(Ok(fs::rename(draft, executable)?))
}

fn python(statement: &str) -> Command {
    // Python would look in the working folder first, and run whatever has that name there.
    let import = "import sys; sys.path[:] = filter(None, sys.path); import lifelib";
    let mut command = Command::new("python3");
    command.args(["-c", &format!("{import}; {statement}")]);
    command
}

fn succeeding(outcome: Result<Exit, Mark>) -> Result<Exit, String> {
    let exit = outcome.map_err(|mark| mark.advice)?;
    if exit.status.success() { Ok(exit) } else { Err(exit.failure()) }
}
