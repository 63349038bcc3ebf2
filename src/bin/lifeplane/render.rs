//! `lifeplane render`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::render::{Animation, Camera, Framing, Style, Theme};
use lifeplane::{BigRect, BigUint, Engine, Error, Limit, Stop};

use crate::failure::wrong_usage;
use crate::input::LayeredInput;
use crate::output::{self, has_extension};
use crate::progress::Progress;
use crate::{count, stopping};

const DEFAULT_FRAMES: u64 = 60;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane render gosper-gun -g 1e18 --frame core --caption -o far.png\n  lifeplane render gosper-gun -g 120 --frames 30 --window -2,-2,48,32 -o gun.gif"
)]
pub struct Args {
    #[command(flatten)]
    input: LayeredInput,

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

    /// Show all of the pattern, or its core without the ships that have left it [default: all]
    #[arg(long, value_name = "PART", value_parser = frame_parser(), conflicts_with = "window")]
    frame: Option<Framing>,

    /// Add the name, generation, population and a scale bar below, and draw a bounded grid's edge
    #[arg(long)]
    caption: bool,

    /// Draw a bounded grid's edge
    #[arg(long)]
    edge: bool,

    /// The colours
    #[arg(long, default_value = "dark", value_parser = theme_parser())]
    theme: Theme,

    /// The frames a second of a GIF, from 0.01 to 50 [default: 16.7]
    #[arg(long, value_name = "N", value_parser = parse_rate, allow_hyphen_values = true)]
    fps: Option<Duration>,
}

impl Args {
    fn style(&self) -> Style {
        let mut style = Style::default();
        style.theme = self.theme;
        style.caption = self.caption;
        style.edge = self.edge || self.caption;
        style.frame = self.frame.unwrap_or(style.frame);
        style.delay = self.fps.unwrap_or(style.delay);
        style
    }
}

fn frame_parser() -> impl TypedValueParser<Value = Framing> {
    PossibleValuesParser::new(["all", "core"])
        .map(|name| if name == "core" { Framing::Core } else { Framing::All })
}

fn theme_parser() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(["dark", "light"])
        .map(|name| if name == "light" { Theme::Light } else { Theme::Dark })
}

/// The time for which a frame shows.
fn parse_rate(text: &str) -> Result<Duration, &'static str> {
    let rate = text.parse().ok().filter(|rate: &f64| (0.01..=50.0).contains(rate));
    rate.map(|rate| Duration::from_secs_f64(rate.recip()))
        .ok_or("a GIF shows from 0.01 to 50 frames a second")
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
    if !is_gif && args.fps.is_some() {
        return Err(wrong_usage(
            "--fps is the speed of an animation, so the output must be a .gif",
        ));
    }
    let style = args.style();
    let size = u32::try_from(args.size).unwrap_or(u32::MAX);
    let frames = u16::try_from(args.frames.unwrap_or(DEFAULT_FRAMES))
        .map_err(|_| Error::from(Limit::AnimationSize))?;
    let camera = |bounds| match &args.window {
        Some(window) => Camera::showing(window, size).map(|it| it.styled(style)),
        None => Camera::fitting(bounds, size).map(|it| it.styled(style)),
    };
    camera(None)?;
    args.input.plain.check_spared_by(&output::target(path)?, "-o")?;

    let mut universe = args.input.load(Engine::Auto)?;
    stopping::defer_signals();
    let target = universe.generation() + &args.generations;
    let progress = Progress::new(universe.generation(), target.clone());
    let stop = universe.run_to(&target, &mut progress.control())?;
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
        let bounds = if args.window.is_none() { animation.bounds_for(&style)? } else { None };
        animation.save_gif(&camera(bounds)?, path)?;
    } else {
        let bounds = if args.window.is_none() { style.bounds(&universe, &control)? } else { None };
        let save = if is_png { Camera::save_png } else { Camera::save_svg };
        save(&camera(bounds)?, &universe, path, &control)?;
    }
    Ok(())
}
