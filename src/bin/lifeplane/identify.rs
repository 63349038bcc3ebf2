//! `lifeplane identify`.

use std::ops::RangeInclusive;

use anyhow::Result;
use lifeplane::Engine;
use lifeplane::analysis::{Cycle, DEFAULT_LIMIT, Gun, Identity, Settled, Speed};
use serde_json::{Value, json};

use crate::input::Input;
use crate::progress::Progress;
use crate::text::{counted, grouped};
use crate::{count, standard, stopping};

/// Say what a pattern is, or what it becomes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane identify acorn\n  lifeplane identify gosper-gun --json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Look at most N generations ahead
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT, value_parser = count::parse_u64, allow_hyphen_values = true)]
    limit: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let universe = args.input.load(Engine::Auto)?;
    stopping::defer_signals();
    let identity = {
        let progress = Progress::new(0u8.into(), args.limit.into());
        universe.identify_with(args.limit, &mut progress.watch(stopping::control()))?
    };
    let lines = if args.json { vec![to_json(&identity).to_string()] } else { describe(&identity) };
    Ok(standard::print_line(&lines.join("\n"))?)
}

fn to_json(identity: &Identity) -> Value {
    let of_cycle = |kind: &str, cycle: &Cycle| {
        json!({
            "kind": kind, "period": cycle.period, "apgcode": cycle.apgcode, "name": cycle.name,
            "min_population": cycle.population.start().to_string(),
            "max_population": cycle.population.end().to_string(), "heat": cycle.heat,
        })
    };
    match identity {
        Identity::StillLife(cycle) => of_cycle("still-life", cycle),
        Identity::Oscillator(cycle) => of_cycle("oscillator", cycle),
        Identity::Spaceship(cycle) => {
            let mut report = of_cycle("spaceship", cycle);
            report["displacement"] = json!(cycle.displacement);
            report["speed"] = json!(cycle.speed().to_string());
            report
        }
        Identity::Dies { lifespan, .. } => json!({"kind": "dies", "lifespan": lifespan}),
        Identity::Settles(ash) => {
            let rows = ash
                .census
                .iter()
                .map(|row| json!({"apgcode": row.apgcode, "name": row.name, "count": row.count}));
            json!({"kind": "settles", "lifespan": ash.lifespan, "population": ash.population.to_string(), "census": Value::from_iter(rows)})
        }
        Identity::Gun(gun) => {
            let streams = gun.streams.iter().map(|stream| {
                json!({
                    "apgcode": stream.apgcode, "name": stream.name, "period": stream.period,
                    "displacement": stream.displacement, "count": stream.count,
                    "speed": stream.speed().to_string(), "direction": stream.speed().direction(),
                })
            });
            json!({
                "kind": "gun", "period": gun.period, "streams": Value::from_iter(streams),
                "population_period": gun.population_period,
                "min_growth": gun.growth.start(), "max_growth": gun.growth.end(),
            })
        }
        Identity::Undecided { searched, .. } => json!({"kind": "undecided", "searched": searched}),
        _ => json!({"kind": "undecided"}),
    }
}

fn describe(identity: &Identity) -> Vec<String> {
    match identity {
        Identity::StillLife(cycle) => describe_cycle("Still life".into(), cycle),
        Identity::Oscillator(cycle) => {
            describe_cycle(format!("Oscillator of period {}", grouped(cycle.period)), cycle)
        }
        Identity::Spaceship(cycle) => {
            let (period, (dx, dy)) = (grouped(cycle.period), cycle.displacement);
            describe_cycle(
                format!(
                    "Spaceship of period {period}, moving ({dx}, {dy}): {}",
                    course(cycle.speed())
                ),
                cycle,
            )
        }
        Identity::Dies { lifespan, .. } => {
            vec![format!("Dies at generation {}.", grouped(lifespan))]
        }
        Identity::Settles(ash) => describe_ash(ash),
        Identity::Gun(gun) => describe_gun(gun),
        Identity::Undecided { searched, .. } => {
            vec![format!("Undecided: nothing was proved in {}.", counted(*searched, "generation"))]
        }
        _ => vec!["Undecided.".into()],
    }
}

fn describe_cycle(kind: String, cycle: &Cycle) -> Vec<String> {
    let mut lines = vec![format!("{kind}.")];
    lines.extend(cycle.name.map(|name| format!("name        {name}")));
    lines.extend(cycle.apgcode.as_ref().map(|code| format!("apgcode     {code}")));
    lines.push(format!("population  {}", span(&cycle.population)));
    lines.push(format!("heat        {:.1}", cycle.heat));
    lines
}

fn describe_ash(ash: &Settled) -> Vec<String> {
    let (cells, objects) =
        (counted(ash.population, "cell"), counted(ash.objects.len() as u64, "object"));
    let width = ash.census.iter().filter_map(|row| row.name).map(str::len).fold(4, usize::max);
    let row = |count: &str, name: &str, code: &str| format!("{count:>7}  {name:width$}  {code}");
    let mut lines = vec![
        format!("Settles at generation {} into {objects}, with {cells}.", grouped(ash.lifespan)),
        String::new(),
        row("count", "name", "apgcode"),
    ];
    lines.extend(
        ash.census
            .iter()
            .map(|entry| row(&grouped(entry.count), entry.name.unwrap_or(""), &entry.apgcode)),
    );
    lines
}

fn describe_gun(gun: &Gun) -> Vec<String> {
    let period = grouped(gun.period);
    let mut lines = vec![format!(
        "Gun of period {period}, with {}:",
        counted(gun.streams.len() as u64, "stream")
    )];
    lines.extend(gun.streams.iter().map(|stream| {
        let ship = stream.name.unwrap_or(&stream.apgcode);
        format!("  {ship}, {}, {} every {period} generations", course(stream.speed()), stream.count)
    }));
    lines.push(format!(
        "It gains {} cells every {}.",
        span(&gun.growth),
        counted(gun.population_period, "generation")
    ));
    lines
}

fn course(speed: Speed) -> String {
    format!("{speed}, heading {}", speed.direction().unwrap_or("nowhere"))
}

fn span(range: &RangeInclusive<u64>) -> String {
    match (range.start(), range.end()) {
        (least, most) if least == most => grouped(least),
        (least, most) => format!("{} to {}", grouped(least), grouped(most)),
    }
}
