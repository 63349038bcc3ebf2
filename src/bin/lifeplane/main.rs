//! The `lifeplane` command: the only code that prints.

mod bench;
mod census;
mod convert;
mod edit;
mod failure;
mod find;
mod grid;
mod identify;
mod input;
mod list;
mod long;
mod output;
mod progress;
mod render;
mod run;
mod standard;
mod stopping;
mod text;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use lifeplane::Stop;
use lifeplane::internal::count;

/// Conway's Game of Life on an infinite board.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  lifeplane run gosper-gun -g 1e18")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Advance a pattern
    Run(Box<run::Args>),
    /// Advance a matrix of 0 and 1, with everything outside it dead, and write it as it was given
    Grid(grid::Args),
    /// Write a pattern in another format
    Convert(convert::Args),
    /// Shift, turn, cut, combine and rewind patterns of any size
    Edit(Box<edit::Args>),
    /// Count an object in a pattern, and say where it is
    Find(find::Args),
    /// Say what a pattern is, or what it becomes
    Identify(identify::Args),
    /// Run random soups, and count what they leave
    Census(Box<census::Args>),
    /// Draw a pattern as a PNG, an SVG or an animated GIF
    Render(render::Args),
    /// Watch, draw and edit a pattern in the terminal or the browser; press ? there for the keys
    View(view::Args),
    /// Time the engines on patterns, or lifeplane against other programs, and check that they agree
    Bench(Box<bench::Args>),
    /// List the built-in patterns
    List(list::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  lifeplane completions bash > ~/.local/share/bash-completion/completions/lifeplane"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    match parse_arguments().map_err(Into::into).and_then(|matches| execute(&matches)) {
        Ok(stop) => stopping::status(stop),
        Err(error) => failure::report(&error),
    }
}

fn parse_arguments() -> Result<ArgMatches, clap::Error> {
    // A complaint quotes the arguments as they are, so it is taken from a printable copy.
    Cli::command().try_get_matches().map_err(|complaint| {
        let words = std::env::args_os().map(|word| text::printable(&word.to_string_lossy()));
        Cli::command().try_get_matches_from(words).err().unwrap_or(complaint)
    })
}

fn execute(matches: &ArgMatches) -> Result<Stop> {
    stopping::install()?;
    match Cli::from_arg_matches(matches)?.command {
        Command::Run(args) => return run::run(&args),
        Command::Identify(args) => return identify::run(&args),
        Command::Census(args) => return census::run(&args),
        Command::View(args) => view::run(&args)?,
        Command::Grid(args) => grid::run(&args)?,
        Command::Convert(args) => convert::run(&args)?,
        Command::Edit(args) => edit::run(&args, matches.subcommand().expect("it is edit").1)?,
        Command::Find(args) => find::run(&args)?,
        Command::Render(args) => render::run(&args)?,
        Command::Bench(args) => bench::run(&args)?,
        Command::List(args) => list::run(&args)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lifeplane", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(Stop::Finished)
}
