//! The `lifeplane` command: the only code that prints.

// Shared with the library as source, which keeps it out of the public API.
#[path = "../../atomic.rs"]
mod atomic;
mod bench;
mod convert;
mod count;
mod grid;
mod identify;
mod input;
mod list;
mod output;
mod progress;
mod render;
mod run;
mod signals;
mod text;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::signals::Signals;

/// Conway's Game of Life on an infinite board.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  lifeplane run gosper-gun -g 1e18")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Grid(grid::Args),
    Convert(convert::Args),
    Identify(identify::Args),
    Render(render::Args),
    View(view::Args),
    Bench(bench::Args),
    /// List the built-in patterns
    #[command(after_help = "Example:\n  lifeplane list")]
    List,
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
    match Cli::try_parse().map_err(Into::into).and_then(|cli| execute(cli.command)) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => report_usage(&usage),
            Err(error) => {
                text::tell(format_args!("error: {}", text::printable(&format!("{error:#}"))));
                ExitCode::FAILURE
            }
        },
    }
}

fn execute(command: Command) -> Result<ExitCode> {
    let signals = Signals::install()?;
    match command {
        Command::Run(args) => return run::run(&args, &signals),
        Command::Identify(args) => return identify::run(&args, &signals),
        Command::View(args) => return view::run(&args, &signals),
        Command::Grid(args) => grid::run(&args)?,
        Command::Convert(args) => convert::run(&args)?,
        Command::Render(args) => render::run(&args)?,
        Command::Bench(args) => bench::run(&args)?,
        Command::List => list::run()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lifeplane", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// An error that ends the program with the status for wrong usage.
fn wrong_usage(message: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message).into()
}

fn report_usage(usage: &clap::Error) -> ExitCode {
    if usage.kind() == ErrorKind::ValueValidation {
        text::tell(usage.to_string().lines().next().unwrap_or_default());
    } else {
        // If even this cannot be printed, the status is all that is left to give.
        let _ = usage.print();
    }
    ExitCode::from(usage.exit_code() as u8)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|link| match link.downcast_ref() {
        Some(lifeplane::Error::Io { cause, .. }) => cause.kind() == io::ErrorKind::BrokenPipe,
        _ => link
            .downcast_ref::<io::Error>()
            .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe),
    })
}
