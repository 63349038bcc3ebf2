//! What is said when something goes wrong, and the status that goes with it.

use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;
use lifeplane::internal::AddressSpace;
use lifeplane::{Error, Stop};

use crate::text::printable;
use crate::{stopping, text};

const WRONG_USAGE: u8 = 2;

/// An error that ends the program with the status for wrong usage.
pub fn wrong_usage(message: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, printable(message)).into()
}

pub fn report(error: &anyhow::Error) -> ExitCode {
    if let Some(stop) = stopping::behind(error) {
        if stop == Stop::Deadline {
            text::tell("Stopped by the time limit.");
        }
        stopping::status(stop)
    } else if is_closed_pipe(error) {
        ExitCode::SUCCESS
    } else if let Some(usage) = error.downcast_ref() {
        report_usage(usage)
    } else {
        text::tell(format_args!("error: {}", describe_chain(error)));
        if let Some(Error::SameFile(_)) = error.downcast_ref() {
            WRONG_USAGE.into()
        } else {
            ExitCode::FAILURE
        }
    }
}

/// An error of the library, with the command's advice on it.
pub fn describe(error: &Error) -> String {
    match error {
        Error::OutOfMemory { .. } if AddressSpace::limited().is_some() => {
            format!("{error}; raise it with --memory, within what ulimit allows")
        }
        Error::OutOfMemory { .. } => format!("{error}; raise it with --memory"),
        Error::UnknownPattern { suggestion: None, .. } => {
            format!("{error}; `lifeplane list` shows those")
        }
        Error::CheckpointExists(_) => {
            format!("{error}; add --resume to go on from it, or remove it")
        }
        Error::EndlessSeries { generations, .. } => {
            let exponent = generations.to_string().len() - 7;
            format!(
                "{error}; take fewer, as with --every 1e{exponent}, or end it with --time-limit"
            )
        }
        _ => error.to_string(),
    }
}

fn describe_chain(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for link in error.chain() {
        if let Some(error) = link.downcast_ref() {
            // The library's messages already include their causes.
            parts.push(describe(error));
            break;
        }
        parts.push(link.to_string());
    }
    parts.join(": ")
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

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|link| link.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
