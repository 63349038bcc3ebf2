//! What `lifeplane run` prints at the end.

use std::time::Duration;

use lifeplane::{Engine, Universe};
use serde_json::json;

use super::envelope::Envelope;
use super::settling::Fate;
use crate::text::{self, grouped, printable};

/// The largest pattern that is drawn, in columns and rows.
const PICTURE: (u32, u32) = (78, 32);

/// The universe that ran, the part of it to report on, and that part's envelope.
type Outcome<'a> = (&'a Universe, &'a Universe, Option<&'a Envelope>);

fn engines(universe: &Universe) -> Vec<String> {
    match (universe.engines_used(), universe.engine()) {
        ([], chosen) if chosen != Engine::Auto => vec![chosen.to_string()],
        (used, _) => used.iter().map(Engine::to_string).collect(),
    }
}

/// `stopped` says why the run ended early, if it did.
pub fn to_json(
    (universe, shown, envelope): Outcome<'_>,
    stopped: Option<&str>,
    fate: Option<&Fate>,
) -> String {
    let mut report = json!({
        "rule": universe.rule().to_string(),
        "generation": universe.generation().to_string(),
        "population": shown.population().to_string(),
        "engines": engines(universe),
        "bounds": text::bounds_as_json(shown.bounds().as_ref()),
        "stopped": stopped,
    });
    if let Some(Envelope { whole, gun }) = envelope {
        report["envelope"] = text::bounds_as_json(whole.as_ref());
        report["gun_envelope"] = text::bounds_as_json(gun.as_ref());
    }
    if let Some(fate) = fate {
        report["settled"] = fate.is_settled(universe).into();
        report["fate"] = fate.key().into();
    }
    report.to_string()
}

pub fn describe(
    (universe, shown, envelope): Outcome<'_>,
    took: Duration,
    fate: Option<&Fate>,
) -> String {
    let mut lines = Vec::from_iter(
        universe.metadata().name.iter().map(|name| format!("pattern     {}", printable(name))),
    );
    lines.push(format!("rule        {}", universe.rule()));
    let settled = fate
        .map_or("", |fate| if fate.is_settled(universe) { ", settled" } else { ", not settled" });
    lines.push(format!("generation  {}{settled}", grouped(universe.generation())));
    lines.push(format!("population  {}", grouped(shown.population())));
    let bounds = shown.bounds();
    lines.extend(bounds.iter().map(|bounds| format!("bounds      {}", text::bounds(bounds))));
    if let Some(Envelope { whole, gun }) = envelope {
        lines.extend(whole.iter().map(|it| format!("envelope    {}", text::bounds(it))));
        lines.extend(
            gun.iter().map(|it| format!("gun         {}, without its streams", text::bounds(it))),
        );
    }
    let engines = engines(universe);
    let on =
        if engines.is_empty() { String::new() } else { format!(" on {}", engines.join(" and ")) };
    lines.push(format!("time        {took:.1?}{on}"));
    if let Some(small) = bounds
        .filter(|bounds| bounds.width <= PICTURE.0.into() && bounds.height <= PICTURE.1.into())
        && let Ok(picture) = shown.window_big(&small)
    {
        lines.push(format!("\n{picture}"));
    }
    lines.join("\n")
}
