//! `lifeplane bench`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bytesize::ByteSize;
use lifeplane::{BigUint, Control, Engine, Stop, Universe};
use serde_json::{Value, json};

use crate::input::{ENGINES, Input};
use crate::text::{approximate, brief};
use crate::{count, failure};

/// Time every engine on a pattern, and check that they agree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplane bench acorn -g 10000")]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Advance by N generations
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_hyphen_values = true)]
    generations: BigUint,

    /// Stop each engine after this long
    #[arg(long, value_name = "T", default_value = "10s", value_parser = humantime::parse_duration)]
    time_limit: Duration,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// How one engine did.
struct Trial {
    engine: Engine,
    seconds: f64,
    generations: BigUint,
    /// The most that its tables were seen to take.
    memory: u64,
    outcome: Outcome,
}

enum Outcome {
    Finished { population: BigUint, digest: u64 },
    TimeLimit,
    Failed(lifeplane::Error),
}

pub fn run(args: &Args) -> Result<()> {
    let start = args.input.load(Engine::Auto)?;
    let trials = ENGINES.map(|engine| Trial::run(start.clone(), engine, args));
    let digests: Vec<u64> = trials.iter().filter_map(Trial::digest).collect();
    let agree = digests.windows(2).all(|pair| pair[0] == pair[1]);
    let best = trials
        .iter()
        .filter(|trial| trial.digest().is_some())
        .map(|trial| trial.seconds)
        .fold(f64::MAX, f64::min);

    let mut out = io::stdout().lock();
    if args.json {
        let engines = Value::from_iter(trials.iter().map(|trial| trial.to_json(best)));
        let (rule, generations) = (start.rule().to_string(), args.generations.to_string());
        writeln!(
            out,
            "{}",
            json!({"rule": rule, "generations": generations, "agree": agree, "engines": engines})
        )?;
    } else {
        writeln!(
            out,
            "{}",
            row(["engine", "seconds", "generations/s", "memory", "vs best"].map(String::from))
        )?;
        trials.iter().try_for_each(|trial| writeln!(out, "{}", trial.to_row(best)))?;
        match digests.len() {
            0 | 1 => {
                writeln!(out, "\nFewer than two engines finished, so there is nothing to compare.")?
            }
            count if agree => writeln!(
                out,
                "\nThe {count} engines that finished agree cell for cell (digest {:016x}).",
                digests[0]
            )?,
            _ => {}
        }
    }
    if !agree {
        bail!(
            "the engines disagree, which is a bug in lifeplane; please report it with this pattern"
        );
    }
    match trials.into_iter().next_back() {
        Some(Trial { outcome: Outcome::Failed(error), .. }) if digests.is_empty() => {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

fn row([engine, seconds, speed, memory, ratio]: [String; 5]) -> String {
    format!("{engine:9}{seconds:>10}{speed:>18}{memory:>12}  {ratio}")
}

impl Trial {
    fn run(mut universe: Universe, engine: Engine, args: &Args) -> Self {
        let (first, mut memory, started) = (universe.generation(), 0, Instant::now());
        let mut control =
            Control::new().progress(|universe| memory = memory.max(universe.memory_used()));
        if let Some(deadline) = started.checked_add(args.time_limit) {
            control = control.deadline(deadline);
        }
        let stop = universe
            .set_engine(engine)
            .and_then(|()| universe.run_to(&(&first + &args.generations), &mut control));
        let seconds = started.elapsed().as_secs_f64().max(1e-9);
        drop(control);
        let outcome = stop.and_then(|stop| match stop {
            Stop::Finished => Ok(Outcome::Finished {
                population: universe.population(),
                digest: universe.digest()?,
            }),
            _ => Ok(Outcome::TimeLimit),
        });
        let (generations, memory) =
            (universe.generation() - first, memory.max(universe.memory_used()));
        Self {
            engine,
            seconds,
            generations,
            memory,
            outcome: outcome.unwrap_or_else(Outcome::Failed),
        }
    }

    fn digest(&self) -> Option<u64> {
        if let Outcome::Finished { digest, .. } = self.outcome { Some(digest) } else { None }
    }

    fn to_row(&self, best: f64) -> String {
        let verdict = match &self.outcome {
            Outcome::Finished { .. } => format!("{:.2}x", self.seconds / best),
            Outcome::TimeLimit => {
                format!("time limit, after {} generations", brief(&self.generations))
            }
            Outcome::Failed(error) => {
                return format!("{:9} {}", self.engine, failure::describe(error));
            }
        };
        let speed = &self.generations * 1_000_000_000u32 / ((self.seconds * 1e9) as u64).max(1);
        row([
            self.engine.to_string(),
            format!("{:.4}", self.seconds),
            brief(speed),
            ByteSize(self.memory).to_string(),
            verdict,
        ])
    }

    fn to_json(&self, best: f64) -> Value {
        let (status, population, error) = match &self.outcome {
            Outcome::Finished { population, .. } => {
                ("finished", Some(population.to_string()), None)
            }
            Outcome::TimeLimit => ("time-limit", None, None),
            Outcome::Failed(error) => ("failed", None, Some(failure::describe(error))),
        };
        json!({
            "engine": self.engine.to_string(), "status": status, "seconds": self.seconds,
            "generations": self.generations.to_string(),
            "generations_per_second": approximate(&self.generations) / self.seconds,
            "memory_bytes": self.memory, "ratio": self.digest().map(|_| self.seconds / best),
            "population": population, "digest": self.digest().map(|digest| format!("{digest:016x}")),
            "error": error,
        })
    }
}
