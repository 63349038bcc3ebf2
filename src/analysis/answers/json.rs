//! An answer as JSON.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::census::{CensusEntry, Object};
use super::identity::{Cycle, Identity, Settled};
use super::linear::{Core, Stream};
use super::undecided::{Observed, Reason};
use crate::text::bounds_as_json;

impl Identity {
    /// The object that `lifeplane identify --json` prints. Later releases may add keys.
    ///
    /// ```
    /// let blinker: lifeplane::Universe = "3o!".parse()?;
    /// assert!(blinker.identify()?.to_json().contains(r#""kind":"oscillator""#));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let mut json = to_value(self);
        if let envelope @ Some(_) = self.envelope() {
            json["envelope"] = bounds_as_json(envelope);
        }
        let mut json = json.to_string();
        if let Self::Settles(ash) = self {
            // They may be millions, which as one `Value` would take ten times the memory of text.
            let objects = Vec::from_iter(ash.objects.iter().map(|it| object(it, ash).to_string()));
            json.insert_str(json.len() - 1, &format!(r#","objects":[{}]"#, objects.join(",")));
        }
        json
    }
}

fn to_value(identity: &Identity) -> Value {
    let of_cycle = |kind: &str, cycle: &Cycle| {
        json!({
            "kind": kind, "period": cycle.period, "apgcode": cycle.apgcode, "name": cycle.name,
            "min_population": cycle.population.start().to_string(),
            "max_population": cycle.population.end().to_string(), "heat": cycle.heat,
        })
    };
    match identity {
        Identity::StillLife(cycle) => of_cycle("still-life", cycle),
        Identity::Oscillator(cycle) => of_cycle("oscillator", cycle),
        Identity::Spaceship(cycle) => {
            let mut report = of_cycle("spaceship", cycle);
            report["displacement"] = json!(cycle.displacement);
            report["speed"] = json!(cycle.speed().to_string());
            report
        }
        Identity::Dies { lifespan, .. } => json!({"kind": "dies", "lifespan": lifespan}),
        Identity::Settles(ash) => json!({
            "kind": "settles", "lifespan": ash.lifespan, "population": ash.population.to_string(),
            "census": census(&ash.census),
        }),
        Identity::Gun(gun) => {
            let answer =
                json!({"kind": "gun", "period": gun.period, "streams": streams(&gun.streams)});
            with_law(answer, gun.population_period, &gun.growth, gun.since)
        }
        Identity::Puffer(it) | Identity::Rake(it) => {
            let answer = json!({
                "kind": if it.debris.is_empty() { "rake" } else { "puffer" }, "period": it.period,
                "displacement": it.displacement, "speed": it.speed().to_string(),
                "streams": streams(&it.streams), "debris": census(&it.debris),
            });
            with_law(answer, it.population_period, &it.growth, it.since)
        }
        Identity::Grows(it) => {
            let answer =
                json!({"kind": "grows", "period": it.period, "engines": engines(&it.engines)});
            with_law(answer, it.population_period, &it.growth, it.since)
        }
        Identity::Undecided { searched, reason, observed, .. } => {
            undecided(*searched, *reason, *observed)
        }
    }
}

fn with_law(mut answer: Value, period: u64, growth: &RangeInclusive<u64>, since: u64) -> Value {
    answer["population_period"] = json!(period);
    answer["min_growth"] = json!(growth.start());
    answer["max_growth"] = json!(growth.end());
    answer["since"] = json!(since);
    answer
}

fn object(it: &Object, Settled { corner: (x, y), .. }: &Settled) -> Value {
    let place = it.cells.bounds().map(|at| ((x + at.x()).to_string(), (y + at.y()).to_string()));
    let (x, y) = place.unzip();
    json!({
        "apgcode": it.apgcode, "name": it.name, "period": it.period,
        "displacement": it.displacement, "x": x, "y": y,
    })
}

fn census(entries: &[CensusEntry]) -> Value {
    let row = |it: &CensusEntry| json!({"apgcode": it.apgcode, "name": it.name, "count": it.count});
    entries.iter().map(row).collect()
}

fn engines(engines: &[Core]) -> Value {
    let row = |it: &Core| {
        let speed = it.speed().to_string();
        json!({"period": it.period, "displacement": it.displacement, "speed": speed})
    };
    engines.iter().map(row).collect()
}

fn streams(streams: &[Stream]) -> Value {
    let row = |it: &Stream| {
        let cells = it.ship.in_reading_order();
        let ship = cells.iter().map(|cell| json!([cell.x.to_string(), cell.y.to_string()]));
        json!({
            "apgcode": it.apgcode, "name": it.name, "period": it.period,
            "displacement": it.displacement, "count": it.count,
            "speed": it.speed().to_string(), "direction": it.speed().direction(),
            "spacing": it.spacing, "phase": it.phase, "lane": it.lane.to_string(),
            "ship": Value::from_iter(ship),
        })
    };
    streams.iter().map(row).collect()
}

fn undecided(searched: u64, reason: Reason, observed: Observed) -> Value {
    let observed = match observed {
        Observed::Bounded => "bounded",
        Observed::Linear => "linear",
        Observed::Quadratic => "quadratic",
        Observed::Sawtooth => "sawtooth",
        Observed::Irregular => "irregular",
        Observed::Unknown => "unknown",
    };
    let reason = match reason {
        Reason::Limit => "limit",
        Reason::Time => "time",
        Reason::Size => "size",
        Reason::Memory => "memory",
        Reason::Cancelled => "signal",
    };
    json!({"kind": "undecided", "searched": searched, "reason": reason, "observed": observed})
}
