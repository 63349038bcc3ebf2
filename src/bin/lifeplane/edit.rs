//! `lifeplane edit`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgMatches;
use lifeplane::{BigInt, BigRect, Edit, Engine, Symmetry, Universe};

use crate::input::LayeredInput;
use crate::output::{self, Encoding, PatternOutput};
use crate::{count, stopping};

const EXAMPLES: &str =
    "The steps are made in the order given. P, OLD and NEW are patterns, where they lie.

Examples:
  lifeplane edit gun.mc --rotate 90 --shift 1e30,0 --or gun.mc -o pair.mc
  lifeplane edit ash.rle --replace block beehive -o swapped.rle
  lifeplane edit collision.rle --advance -100 -o synthesis.rle";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: LayeredInput,

    /// Write the result (.rle, .cells, .lif, .mc, .json, .csv or .npy, with an optional .gz), or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Write this format, whatever the extension: rle, cells, lif, mc, json, csv or npy
    #[arg(long, value_name = "F", value_parser = output::encoding)]
    format: Option<Encoding>,

    /// Move every cell rightwards and downwards
    #[arg(long, value_name = "DX,DY", value_parser = shift, allow_hyphen_values = true, help_heading = "Steps")]
    shift: Vec<(BigInt, BigInt)>,

    /// Turn clockwise about the cell (0, 0)
    #[arg(long, value_name = "90|180|270", value_parser = rotation, allow_hyphen_values = true, help_heading = "Steps")]
    rotate: Vec<Symmetry>,

    /// Negate that coordinate
    #[arg(long, value_name = "x|y", value_parser = flip, help_heading = "Steps")]
    flip: Vec<Symmetry>,

    /// Keep the cells inside, where they lie
    #[arg(long, value_name = "X,Y,W,H", value_parser = count::parse_window, allow_hyphen_values = true, help_heading = "Steps")]
    window: Vec<BigRect>,

    /// Add the cells of P
    #[arg(long, value_name = "P", help_heading = "Steps")]
    or: Vec<PathBuf>,

    /// Keep the cells that P has too
    #[arg(long, value_name = "P", help_heading = "Steps")]
    and: Vec<PathBuf>,

    /// Keep the cells that are in just one of the two
    #[arg(long, value_name = "P", help_heading = "Steps")]
    xor: Vec<PathBuf>,

    /// Take away the cells of P
    #[arg(long, value_name = "P", help_heading = "Steps")]
    minus: Vec<PathBuf>,

    /// Put NEW wherever OLD is found, turned as OLD is
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2, help_heading = "Steps")]
    replace: Vec<PathBuf>,

    /// Advance by N generations; if N is negative, run each still life, oscillator and ship backwards
    #[arg(long, value_name = "N", value_parser = count::parse_signed, allow_hyphen_values = true, help_heading = "Steps")]
    advance: Vec<BigInt>,

    /// Add every cell that lives in the next N generations
    #[arg(long, value_name = "N", value_parser = count::parse_u64, allow_hyphen_values = true, help_heading = "Steps")]
    envelope: Vec<u64>,
}

enum EditStep {
    Plain(Edit<'static>),
    Combine(fn(&Universe) -> Edit<'_>, PathBuf),
    Replace(PathBuf, PathBuf),
    Advance(BigInt),
    Envelope(u64),
}

/// The steps in the order given, which the derived parser does not keep.
fn steps(args: &Args, matches: &ArgMatches) -> Vec<EditStep> {
    let mut placed = Vec::new();
    let mut place = |flag: &str, steps: &mut dyn Iterator<Item = EditStep>| {
        let places = matches.indices_of(flag).into_iter().flatten();
        placed.extend(places.step_by(if flag == "replace" { 2 } else { 1 }).zip(steps));
    };
    let (turn, plain) = (|&it| EditStep::Plain(Edit::Transform(it)), EditStep::Plain);
    let with = |edit| move |other: &PathBuf| EditStep::Combine(edit, other.clone());
    let replace = |pair: &[PathBuf]| EditStep::Replace(pair[0].clone(), pair[1].clone());
    place("shift", &mut args.shift.iter().cloned().map(|(x, y)| plain(Edit::Translate(x, y))));
    place("rotate", &mut args.rotate.iter().map(turn));
    place("flip", &mut args.flip.iter().map(turn));
    place("window", &mut args.window.iter().cloned().map(Edit::Crop).map(plain));
    place("or", &mut args.or.iter().map(with(|it| Edit::Union(it))));
    place("and", &mut args.and.iter().map(with(|it| Edit::Intersection(it))));
    place("xor", &mut args.xor.iter().map(with(|it| Edit::SymmetricDifference(it))));
    place("minus", &mut args.minus.iter().map(with(|it| Edit::Difference(it))));
    place("replace", &mut args.replace.chunks(2).map(replace));
    place("advance", &mut args.advance.iter().cloned().map(EditStep::Advance));
    place("envelope", &mut args.envelope.iter().copied().map(EditStep::Envelope));
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, step)| step).collect()
}

fn shift(text: &str) -> Result<(BigInt, BigInt), &'static str> {
    let [dx, dy] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("expected two numbers: rightwards and downwards");
    };
    Ok((count::parse_signed(dx)?, count::parse_signed(dy)?))
}

fn rotation(text: &str) -> Result<Symmetry, &'static str> {
    match text {
        "90" | "-270" => Ok(Symmetry::Rotate90),
        "180" | "-180" => Ok(Symmetry::Rotate180),
        "270" | "-90" => Ok(Symmetry::Rotate270),
        _ => Err("expected 90, 180 or 270"),
    }
}

fn flip(text: &str) -> Result<Symmetry, &'static str> {
    match text {
        "x" | "X" => Ok(Symmetry::FlipHorizontal),
        "y" | "Y" => Ok(Symmetry::FlipVertical),
        _ => Err("expected x or y"),
    }
}

pub fn run(args: &Args, matches: &ArgMatches) -> Result<()> {
    let steps = steps(args, matches);
    let output = PatternOutput::new(&args.output, args.format)?;
    let mut universe = args.input.load(Engine::Auto)?;
    let (mut control, load) = (stopping::control(), |name| args.input.load_another(name));
    for step in &steps {
        universe = match step {
            EditStep::Plain(edit) => universe.edited(edit.clone(), &control),
            EditStep::Combine(edit, other) => universe.edited(edit(&load(other)?), &control),
            EditStep::Replace(old, new) => {
                let old = args.input.plain.load_object(old, &universe)?;
                let new = args.input.load_replacement(new, &universe)?;
                universe.edited(Edit::Replace(&old, &new), &control)
            }
            EditStep::Advance(by) if *by < BigInt::ZERO => {
                universe.rewound_controlled(by.magnitude().clone(), &mut control)
            }
            EditStep::Advance(by) => {
                universe.after_controlled(by.magnitude().clone(), &mut control)
            }
            EditStep::Envelope(generations) => universe.envelope_controlled(*generations, &control),
        }?;
    }
    stopping::defer_signals();
    let window = match steps.last() {
        Some(EditStep::Plain(Edit::Crop(window))) => Some(window),
        _ => None,
    };
    output.write(&universe, window)
}
