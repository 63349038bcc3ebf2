//! What `identify` says when nothing was proved.

use lifeplane::analysis::{Observed, Reason};

use crate::text::counted;

pub fn describe(searched: u64, reason: Reason, observed: Observed) -> Vec<String> {
    let mut lines = vec![
        format!("Undecided: nothing was proved in {}.", counted(searched, "generation")),
        advice(reason, searched).into(),
    ];
    if observed != Observed::Unknown {
        lines.push(format!("Observed, but not proved: {observed}."));
    }
    lines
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
