//! `lifeplane identify`.

use std::time::Duration;

use anyhow::Result;
use lifeplane::analysis::{DEFAULT_LIMIT, Identity, Prediction, Reason};
use lifeplane::internal::describe;
use lifeplane::{BigUint, Engine, Stop};
use serde_json::{Value, json};

use crate::input::Input;
use crate::progress::Progress;
use crate::text::grouped;
use crate::{count, standard, stopping, text};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane identify acorn\n  lifeplane identify gosper-gun --at 1e18 --json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Look at most N generations ahead
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT, value_parser = count::parse_u64, allow_hyphen_values = true)]
    limit: u64,

    /// Also give the population, bounds and ships N generations from now
    #[arg(long, value_name = "N", value_parser = count::parse, allow_hyphen_values = true)]
    at: Option<BigUint>,

    /// Give up after this long, such as 500ms, 30s or 2h, with exit status 3
    #[arg(long, value_name = "T", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Stop> {
    stopping::limit_time(args.time_limit);
    let universe = args.input.load(Engine::Auto)?;
    stopping::defer_signals();
    let progress = Progress::new(0u8.into(), args.limit.into());
    let identity = universe.identify_with(args.limit, &mut progress.control())?;
    drop(progress);
    let prediction = match &args.at {
        Some(generation) => identity.at(generation, &mut stopping::control())?,
        None => None,
    };
    let at = args.at.as_ref().zip(prediction.as_ref());
    let answer = if args.json {
        let at = at.map(|(generation, it)| format!(r#""at":{},"#, to_json(generation, it)));
        let mut answer = identity.to_json();
        answer.insert_str(1, &at.unwrap_or_default());
        answer
    } else {
        let mut lines = describe(&identity, advice);
        at.iter().for_each(|(generation, it)| lines.extend(in_words(generation, it)));
        lines.join("\n")
    };
    standard::print_line(&answer)?;
    if let Some(generation) = &args.at {
        explain_omissions(&identity, generation, prediction.as_ref());
    }
    // How the search ended, for the exit status.
    Ok(match identity {
        Identity::Undecided { reason: Reason::Time, .. } => Stop::Deadline,
        Identity::Undecided { reason: Reason::Cancelled, .. } => Stop::Cancelled,
        _ => Stop::Finished,
    })
}

fn advice(reason: Reason, searched: u64) -> &'static str {
    match reason {
        Reason::Limit => "The search reached its limit; raise it with --limit.",
        Reason::Time => "The time ran out; allow more with --time-limit.",
        Reason::Size if searched == 0 => "The pattern is too large or too far out to be searched.",
        Reason::Size => "The pattern is or grows too large; a higher --limit allows more cells.",
        Reason::Memory => "The memory ran out; allow more with --memory.",
        Reason::Cancelled => "A signal stopped the search.",
        _ => "The search could not go on.",
    }
}

fn in_words(generation: &BigUint, prediction: &Prediction) -> Vec<String> {
    let mut lines = vec![format!("\ngeneration  {}", grouped(generation))];
    lines.push(format!("population  {}", grouped(&prediction.population)));
    lines.extend(prediction.bounds.iter().map(|it| format!("bounds      {}", text::bounds(it))));
    lines.extend(prediction.ships.iter().map(|ships| format!("ships       {}", grouped(ships))));
    lines
}

/// A prediction as JSON.
fn to_json(generation: &BigUint, prediction: &Prediction) -> Value {
    let mut at = json!({
        "generation": generation.to_string(), "population": prediction.population.to_string(),
        "bounds": text::bounds_as_json(prediction.bounds.as_ref()),
    });
    prediction.ships.iter().for_each(|ships| at["ships"] = json!(ships.to_string()));
    at
}

/// Says why `--at` gave less than it promises, if it did.
fn explain_omissions(identity: &Identity, generation: &BigUint, at: Option<&Prediction>) {
    let has_streams = match identity {
        Identity::Gun(gun) => !gun.streams.is_empty(),
        Identity::Puffer(it) | Identity::Rake(it) => !it.streams.is_empty(),
        _ => false,
    };
    match at {
        None => text::tell(format_args!(
            "warning: --at has no answer, since nothing was proved; compute that generation with \
             `lifeplane run PATTERN -g {generation}`"
        )),
        Some(at) if has_streams && at.ships.is_none() => text::tell(format_args!(
            "warning: the ships are not counted, since a stream has a gap or an irregular start, \
             and the count could not be exact"
        )),
        Some(_) => {}
    }
}
