//! Timing the engines on one pattern, within this process, and checking that they agree cell for cell.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bytesize::ByteSize;
use lifeplane::{BigUint, Control, Engine, Stop, Universe};
use serde_json::{Value, json};

use super::Args;
use super::samples::Samples;
use crate::failure;
use crate::text::{approximate, brief};

pub const DISAGREEMENT: &str =
    "the engines disagree, which is a bug in lifeplane; please report it with this pattern";

/// An engine runs again until it has had so many runs, or they have taken this long together.
const MOST_RUNS: usize = 25;
const ENOUGH_TIME: Duration = Duration::from_secs(1);

/// How one engine did.
struct Trial {
    engine: Engine,
    /// The seconds that each run took.
    times: Samples,
    generations: BigUint,
    /// The most that its tables were seen to take.
    memory: u64,
    outcome: TrialEnd,
    /// Whether every run that finished gave the same cells.
    is_repeatable: bool,
    /// Whether the latest run finished.
    can_repeat: bool,
}

enum TrialEnd {
    Finished { population: BigUint, digest: u64 },
    TimeLimit,
    Failed(lifeplane::Error),
}

pub fn run(start: &Universe, generations: &BigUint, args: &Args) -> Result<()> {
    let trials = run_trials(start, generations, args);
    let digests: Vec<u64> = trials.iter().filter_map(Trial::digest).collect();
    let agree = digests.windows(2).all(|pair| pair[0] == pair[1])
        && trials.iter().all(|trial| trial.is_repeatable);
    let finished = trials.iter().filter(|trial| trial.digest().is_some());
    let best = finished.map(Trial::median).fold(f64::MAX, f64::min);

    let mut out = io::stdout().lock();
    if args.json {
        let engines = Value::from_iter(trials.iter().map(|trial| trial.to_json(best)));
        let (rule, generations) = (start.rule().to_string(), generations.to_string());
        let report =
            json!({"rule": rule, "generations": generations, "agree": agree, "engines": engines});
        writeln!(out, "{report}")?;
    } else {
        let titles = ["engine", "seconds", "spread", "runs", "generations/s", "memory", "vs best"];
        writeln!(out, "{}", row(titles.map(String::from)))?;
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
        bail!(DISAGREEMENT);
    }
    match trials.into_iter().next_back() {
        Some(Trial { outcome: TrialEnd::Failed(error), .. }) if digests.is_empty() => {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

/// The engines take turns, so that a busy spell on the machine slows them all alike.
fn run_trials(start: &Universe, generations: &BigUint, args: &Args) -> Vec<Trial> {
    let run = |engine| Trial::run(start, engine, generations, args.time_limit);
    let mut trials: Vec<Trial> = args.engines().map(run).collect();
    for _ in 1..MOST_RUNS {
        for trial in trials.iter_mut().filter(|trial| trial.is_worth_repeating(args)) {
            trial.absorb(run(trial.engine));
        }
    }
    trials
}

fn row([engine, seconds, spread, runs, speed, memory, ratio]: [String; 7]) -> String {
    format!("{engine:9}{seconds:>10}{spread:>8}{runs:>6}{speed:>18}{memory:>12}  {ratio}")
}

impl Trial {
    /// One run, on a copy that has learnt nothing from the others.
    fn run(start: &Universe, engine: Engine, generations: &BigUint, limit: Duration) -> Self {
        let mut universe = start.clone();
        let (first, mut memory, started) = (universe.generation(), 0, Instant::now());
        let measure = |universe: &Universe| memory = memory.max(universe.memory_used());
        let mut control = Control::new().progress(measure).time_limit(limit);
        let stop = universe
            .set_engine(engine)
            .and_then(|()| universe.run_to(&(&first + generations), &mut control));
        let seconds = started.elapsed().as_secs_f64().max(1e-9);
        drop(control);
        let outcome = stop.and_then(|stop| match stop {
            Stop::Finished => Ok(TrialEnd::Finished {
                population: universe.population(),
                digest: universe.digest()?,
            }),
            _ => Ok(TrialEnd::TimeLimit),
        });
        let (generations, memory) =
            (universe.generation() - first, memory.max(universe.memory_used()));
        Self {
            engine,
            times: Samples::new(seconds),
            generations,
            memory,
            is_repeatable: true,
            can_repeat: matches!(outcome, Ok(TrialEnd::Finished { .. })),
            outcome: outcome.unwrap_or_else(TrialEnd::Failed),
        }
    }

    fn is_worth_repeating(&self, args: &Args) -> bool {
        let total = self.times.sum() + self.median();
        self.can_repeat && total <= ENOUGH_TIME.min(args.time_limit).as_secs_f64()
    }

    /// Adds another run. One that did not finish has no time to compare, and is the last.
    fn absorb(&mut self, repeat: Self) {
        self.can_repeat = repeat.can_repeat;
        if repeat.can_repeat {
            self.is_repeatable &= repeat.digest() == self.digest();
            self.memory = self.memory.max(repeat.memory);
            self.times.add(repeat.median());
        }
    }

    fn median(&self) -> f64 {
        self.times.median()
    }

    fn digest(&self) -> Option<u64> {
        if let TrialEnd::Finished { digest, .. } = self.outcome { Some(digest) } else { None }
    }

    fn to_row(&self, best: f64) -> String {
        let verdict = match &self.outcome {
            TrialEnd::Finished { .. } => format!("{:.2}x", self.median() / best),
            TrialEnd::TimeLimit => {
                format!("time limit, after {} generations", brief(&self.generations))
            }
            TrialEnd::Failed(error) => {
                return format!("{:9} {}", self.engine, failure::describe(error));
            }
        };
        let speed = &self.generations * 1_000_000_000u32 / ((self.median() * 1e9) as u64).max(1);
        row([
            self.engine.to_string(),
            format!("{:.4}", self.median()),
            self.times.spread_in_words(),
            self.times.count().to_string(),
            brief(speed),
            ByteSize(self.memory).to_string(),
            verdict,
        ])
    }

    fn to_json(&self, best: f64) -> Value {
        let (status, population, error) = match &self.outcome {
            TrialEnd::Finished { population, .. } => {
                ("finished", Some(population.to_string()), None)
            }
            TrialEnd::TimeLimit => ("time-limit", None, None),
            TrialEnd::Failed(error) => ("failed", None, Some(failure::describe(error))),
        };
        json!({
            "engine": self.engine.to_string(), "status": status, "seconds": self.median(),
            "generations": self.generations.to_string(),
            "generations_per_second": approximate(&self.generations) / self.median(),
            "memory_bytes": self.memory, "ratio": self.digest().map(|_| self.median() / best),
            "population": population, "digest": self.digest().map(|digest| format!("{digest:016x}")),
            "error": error, "runs": self.times.count(), "fastest": self.times.quantile(0.0),
            "slowest": self.times.quantile(1.0), "spread": self.times.spread(),
        })
    }
}
