//! `lifeplane find`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lifeplane::{BigInt, Engine, Match, Symmetry};

use crate::input::Input;
use crate::text::grouped;
use crate::{count, standard, stopping};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane find ash.rle block\n  lifeplane find far.mc glider --json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// The object to find, given as a pattern is
    object: PathBuf,

    /// Find it only in the phase and orientation given
    #[arg(long)]
    exact: bool,

    /// List the first N matches
    #[arg(long, value_name = "N", default_value = "20", value_parser = count::parse_u64)]
    first: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let universe = args.input.load(Engine::Auto)?;
    let (object, control) = (args.input.load_object(&args.object, &universe)?, stopping::control());
    ensure!(!object.is_empty(), "the object has no live cells");
    let found = if args.exact {
        universe.find_exact(&object, &control)
    } else {
        universe.find(&object, &control)
    }?;
    let (count, first) = (found.count(), found.iter().take(args.first as usize));
    if args.json {
        let rows = first.map(|found| {
            let Match { x, y, phase, symmetry, .. } = &found;
            let flight = flight(&found).map(|(direction, lane, time)| {
                format!(r#","direction":"{direction}","lane":"{lane}","time":"{time}""#)
            });
            let (symmetry, flight) = (name(*symmetry), flight.unwrap_or_default());
            format!(r#"{{"x":"{x}","y":"{y}","phase":{phase},"symmetry":"{symmetry}"{flight}}}"#)
        });
        let rows = Vec::from_iter(rows).join(",");
        return Ok(standard::print_line(&format!(r#"{{"count":"{count}","matches":[{rows}]}}"#))?);
    }
    let noun = if count == 1u8.into() { "match" } else { "matches" };
    standard::print_line(&format!("{} {noun}", grouped(&count)))?;
    for found in first {
        let Match { x, y, phase, symmetry, .. } = &found;
        let flight = flight(&found).map(|(direction, lane, time)| {
            format!(", heading {direction} on lane {lane}, time {time}")
        });
        let (symmetry, flight) = (name(*symmetry), flight.unwrap_or_default());
        standard::print_line(&format!("  at ({x}, {y}), phase {phase}, {symmetry}{flight}"))?;
    }
    if args.first > 0 && count > args.first.into() {
        standard::print_line(&format!("  and {} more", grouped(count - args.first)))?;
    }
    Ok(())
}

fn flight(found: &Match) -> Option<(&str, &BigInt, &BigInt)> {
    Some((found.direction?, found.lane.as_ref()?, found.time.as_ref()?))
}

fn name(symmetry: Symmetry) -> &'static str {
    match symmetry {
        Symmetry::Rotate90 => "rotate-90",
        Symmetry::Rotate180 => "rotate-180",
        Symmetry::Rotate270 => "rotate-270",
        Symmetry::FlipHorizontal => "flip-x",
        Symmetry::FlipVertical => "flip-y",
        Symmetry::Transpose => "transpose",
        Symmetry::AntiTranspose => "anti-transpose",
        _ => "identity",
    }
}
