//! `lifeplane render`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use lifeplane::render::{Animation, Camera};
use lifeplane::{BigRect, BigUint, Engine, Error, Limit, Stop};

use crate::failure::wrong_usage;
use crate::input::Input;
use crate::output::has_extension;
use crate::progress::Progress;
use crate::target::Target;
use crate::{count, stopping};

const DEFAULT_FRAMES: u64 = 60;

/// Draw a pattern as a PNG, an SVG or an animated GIF
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane render gosper-gun -g 1e18 -o far.png\n  lifeplane render gosper-gun -g 120 --frames 30 --window -2,-2,48,32 -o gun.gif"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// The picture to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Advance by N generations first
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = count::parse, allow_hyphen_values = true)]
    generations: BigUint,

    /// The number of frames in a GIF [default: 60]
    #[arg(long, value_name = "N", value_parser = count::parse_u64)]
    frames: Option<u64>,

    /// The generations between the frames of a GIF [default: 1]
    #[arg(long, value_name = "N", value_parser = count::parse_positive)]
    every: Option<BigUint>,

    /// The cells to show [default: the whole pattern]
    #[arg(long, value_name = "X,Y,W,H", value_parser = count::parse_window, allow_hyphen_values = true)]
    window: Option<BigRect>,

    /// The most pixels on the longer side
    #[arg(long, value_name = "PIXELS", default_value = "800", value_parser = count::parse_u64)]
    size: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let path = &args.output;
    let [is_png, is_svg, is_gif] =
        ["png", "svg", "gif"].map(|extension| has_extension(path, extension));
    if !(is_png || is_svg || is_gif) {
        bail!("{}: the name of a picture must end in .png, .svg or .gif", path.display());
    }
    if !is_gif && (args.frames.is_some_and(|frames| frames != 1) || args.every.is_some()) {
        return Err(wrong_usage(
            "--frames and --every make an animation, so the output must be a .gif",
        ));
    }
    let size = u32::try_from(args.size).unwrap_or(u32::MAX);
    let frames = u16::try_from(args.frames.unwrap_or(DEFAULT_FRAMES))
        .map_err(|_| Error::from(Limit::AnimationSize))?;
    let camera = |bounds| {
        args.window
            .as_ref()
            .map_or_else(|| Camera::fitting(bounds, size), |window| Camera::showing(window, size))
    };
    camera(None)?;
    args.input.check_spared_by(&Target::replaced(path)?, "-o")?;

    let mut universe = args.input.load(Engine::Auto)?;
    stopping::defer_signals();
    let target = universe.generation() + &args.generations;
    let progress = Progress::new(universe.generation(), target.clone());
    let stop = universe.run_to(&target, &mut progress.watch(stopping::control()))?;
    drop(progress);
    if stop != Stop::Finished {
        return Err(Error::Stopped(stop).into());
    }

    let control = stopping::control();
    if is_gif {
        // A snapshot leaves HashLife's memos behind, and so makes room for the frames' universe.
        universe = universe.clone();
        let every = args.every.clone().unwrap_or(1u8.into());
        let animation = Animation::new(&universe, frames, every).controlled(&control);
        let bounds = if args.window.is_none() { animation.bounds()? } else { None };
        animation.save_gif(&camera(bounds)?, path)?;
    } else if is_png {
        camera(universe.bounds())?.save_png(&universe, path, &control)?;
    } else {
        camera(universe.bounds())?.save_svg(&universe, path, &control)?;
    }
    Ok(())
}
