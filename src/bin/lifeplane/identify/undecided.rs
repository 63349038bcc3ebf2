//! What `identify` says when nothing was proved.

use lifeplane::Stop;
use lifeplane::analysis::{Identity, Observed, Reason};
use serde_json::{Value, json};

use crate::text::counted;

/// How the search ended, for the exit status.
pub fn stop(identity: &Identity) -> Stop {
    match identity {
        Identity::Undecided { reason: Reason::Time, .. } => Stop::Deadline,
        Identity::Undecided { reason: Reason::Cancelled, .. } => Stop::Cancelled,
        _ => Stop::Finished,
    }
}

pub fn to_json(searched: u64, reason: Reason, observed: Observed) -> Value {
    let observed = match observed {
        Observed::Bounded => "bounded",
        Observed::Linear => "linear",
        Observed::Quadratic => "quadratic",
        Observed::Sawtooth => "sawtooth",
        Observed::Irregular => "irregular",
        _ => "unknown",
    };
    json!({"kind": "undecided", "searched": searched, "reason": words(reason).0, "observed": observed})
}

pub fn describe(searched: u64, reason: Reason, observed: Observed) -> Vec<String> {
    let mut lines = vec![
        format!("Undecided: nothing was proved in {}.", counted(searched, "generation")),
        words(reason).1.into(),
    ];
    if observed != Observed::Unknown {
        lines.push(format!("Observed, but not proved: {observed}."));
    }
    lines
}

/// A word for programs, and a sentence for people.
fn words(reason: Reason) -> (&'static str, &'static str) {
    match reason {
        Reason::Limit => ("limit", "The search reached its limit; raise it with --limit."),
        Reason::Time => ("time", "The time ran out; allow more with --time-limit."),
        Reason::Size => {
            ("size", "The pattern is or grows too large; a higher --limit allows more cells.")
        }
        Reason::Memory => ("memory", "The memory ran out; allow more with --memory."),
        Reason::Cancelled => ("signal", "A signal stopped the search."),
        _ => ("other", "The search could not go on."),
    }
}
