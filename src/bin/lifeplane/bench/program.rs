//! The programs that can be compared: how each is found, started and understood.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use lifeplane::{BigUint, Engine, Rule};
use serde_json::Value;

use super::lifelib;
use super::process::{self, GREETING_LIMIT, Installation};
use super::results::{Mark, Status, Usage};
use super::workload::Workload;
use crate::input::Loading;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Peer {
    Bgolly,
    Lifelib,
}

#[derive(Clone, Copy)]
enum Kind {
    Lifeplane(Engine),
    Peer(Peer),
}

pub struct Program {
    kind: Kind,
    pub version: Option<String>,
    pub executable: Result<PathBuf, Mark>,
    /// What it is told of memory and threads.
    limits: Vec<String>,
}

/// A run that has finished.
pub struct Answer {
    pub usage: Usage,
    pub population: BigUint,
}

impl Program {
    pub fn lifeplane(engine: Engine, loading: &Loading) -> Result<Self> {
        Ok(Self {
            kind: Kind::Lifeplane(engine),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            executable: Ok(env::current_exe()?),
            limits: loading.resource_flags(),
        })
    }

    /// A peer that may use so many bytes.
    pub fn peer(peer: Peer, memory: u64) -> Result<Self> {
        let found = match peer {
            Peer::Bgolly => find_bgolly()?,
            Peer::Lifelib => lifelib::find()?,
        };
        Ok(Self {
            kind: Kind::Peer(peer),
            version: found.as_ref().ok().and_then(|(version, _)| version.clone()),
            executable: found.map(|(_, executable)| executable),
            limits: vec![(memory >> 20).max(1).to_string()],
        })
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Lifeplane(_) => "lifeplane",
            Kind::Peer(Peer::Bgolly) => "bgolly",
            Kind::Peer(Peer::Lifelib) => "lifelib",
        }
    }

    pub fn engine(&self) -> Option<String> {
        if let Kind::Lifeplane(engine) = self.kind { Some(engine.to_string()) } else { None }
    }

    /// The ways in which it can run a pattern, of which there is at least one. The first is the
    /// likeliest to finish a long run.
    pub fn entrants<'a>(&'a self, work: &'a Workload) -> Result<Vec<Entrant<'a>>, Mark> {
        let executable = self.executable.as_deref().map_err(Mark::clone)?;
        let entrant = |algorithm: &str, file: &'a PathBuf| Entrant {
            program: self,
            algorithm: algorithm.into(),
            executable,
            file,
            first_generation: &work.generation,
        };
        Ok(match self.kind {
            Kind::Lifeplane(engine) => vec![entrant(&engine.to_string(), &work.file)],
            Kind::Peer(Peer::Bgolly) => {
                let quick = work.rle.iter().map(|rle| entrant("QuickLife", rle));
                [entrant("HashLife", &work.file)].into_iter().chain(quick).collect()
            }
            Kind::Peer(Peer::Lifelib) if work.rule != Rule::LIFE.to_string() => {
                let advice = "it is compared only under B3/S23, on the plane";
                return Err(Mark::new(Status::Unsupported, advice));
            }
            Kind::Peer(Peer::Lifelib) => {
                lifelib::ALGORITHMS.iter().map(|name| entrant(name, &work.file)).collect()
            }
        })
    }
}

fn find_bgolly() -> Result<Result<Installation, Mark>> {
    Ok(match process::run(Command::new("bgolly"), GREETING_LIMIT)? {
        Ok(exit) => {
            let mut words = exit.output.split_whitespace().skip_while(|&word| word != "bgolly");
            let version = words.nth(1).filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
            Ok((version.map(String::from), "bgolly".into()))
        }
        Err(Mark { status: Status::Missing, advice }) => {
            Err(Mark::new(Status::Missing, format!("{advice}; install Golly, with bgolly on PATH")))
        }
        Err(_) => Err(Mark::new(Status::Failed, "it does not end even with no pattern; check it")),
    })
}

/// One algorithm of a program, on one pattern.
pub struct Entrant<'a> {
    pub program: &'a Program,
    pub algorithm: String,
    executable: &'a Path,
    file: &'a Path,
    first_generation: &'a BigUint,
}

impl Entrant<'_> {
    pub fn run(&self, generations: &BigUint, limit: Duration) -> Result<Result<Answer, Mark>> {
        let Self { program, algorithm, file, .. } = self;
        let (count, end) = (generations.to_string(), self.first_generation + generations);
        let mut command = Command::new(self.executable);
        match program.kind {
            Kind::Lifeplane(_) => {
                command.args(["run", "--json", "--engine", algorithm, "-g", &count])
            }
            Kind::Peer(Peer::Bgolly) => {
                command.args(["-a", algorithm, "-m", &end.to_string(), "-M"])
            }
            Kind::Peer(Peer::Lifelib) if generations.bits() > lifelib::GENERATION_BITS => {
                let advice =
                    format!("it is run for under 2^{} generations", lifelib::GENERATION_BITS);
                return Ok(Err(Mark::new(Status::Unsupported, advice)));
            }
            Kind::Peer(Peer::Lifelib) => command.args([algorithm, &count]),
        };
        command.args(&program.limits).arg(file);
        Ok(process::run(command, limit)?.and_then(|exit| {
            let population = self.population(exit.last_line(), &end);
            let population = population.filter(|_| exit.status.success()).ok_or_else(|| {
                let advice = "check that it can run this pattern and rule by itself";
                Mark::new(Status::Failed, format!("{}; {advice}", exit.failure()))
            })?;
            Ok(Answer { usage: exit.usage, population })
        }))
    }

    /// Reads the last line of a run to the generation `end`.
    fn population(&self, line: &str, end: &BigUint) -> Option<BigUint> {
        let number = |text: &str| text.trim().replace(',', "").parse::<BigUint>().ok();
        match self.program.kind {
            Kind::Lifeplane(_) => {
                number(serde_json::from_str::<Value>(line).ok()?["population"].as_str()?)
            }
            Kind::Peer(Peer::Bgolly) => {
                let (generation, population) = line.split_once(':')?;
                number(population).filter(|_| number(generation).as_ref() == Some(end))
            }
            Kind::Peer(Peer::Lifelib) => number(line),
        }
    }

    /// Whether an answer of this program is the same as lifeplane's.
    pub fn agrees(&self, answer: &Answer, population: &BigUint) -> bool {
        match self.program.kind {
            Kind::Peer(Peer::Lifelib) => answer.population == population % lifelib::MODULUS,
            _ => answer.population == *population,
        }
    }
}
