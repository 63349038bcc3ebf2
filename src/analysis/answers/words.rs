//! An answer in words.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::analysis::{
    CensusEntry, Cycle, Growth, Identity, Observed, Puffer, Reason, Settled, Speed, Stream,
};
use crate::geometry::BigRect;
use crate::text::{self, counted, grouped};

/// Longer apgcodes are shortened.
const LONGEST_CODE: usize = 48;

/// The lines of an answer. If it is undecided, `advice` says what to do about the reason, given the
/// generations that were searched.
pub fn describe(identity: &Identity, advice: fn(Reason, u64) -> &'static str) -> Vec<String> {
    let mut lines = match identity {
        Identity::StillLife(cycle) => describe_cycle("Still life".into(), cycle),
        Identity::Oscillator(cycle) => {
            describe_cycle(format!("Oscillator of period {}", grouped(cycle.period)), cycle)
        }
        Identity::Spaceship(it) => {
            let motion = motion(it.period, it.displacement, it.speed());
            describe_cycle(format!("Spaceship of {motion}"), it)
        }
        Identity::Dies { lifespan, .. } => {
            vec![format!("Dies at generation {}.", grouped(lifespan))]
        }
        Identity::Settles(ash) => describe_ash(ash),
        Identity::Gun(gun) => {
            let streams = counted(gun.streams.len() as u64, "stream");
            let mut lines = vec![format!("Gun of period {}, with {streams}:", grouped(gun.period))];
            lines.extend(gun.streams.iter().flat_map(|it| describe_stream(it, gun.period, (0, 0))));
            lines.extend(law(identity, gun.population_period, &gun.growth, gun.since));
            lines
        }
        Identity::Puffer(it) | Identity::Rake(it) => describe_puffer(identity, it),
        Identity::Grows(it) => describe_growth(identity, it),
        Identity::Undecided { searched, reason, observed, .. } => {
            let generations = counted(*searched, "generation");
            let verdict = format!("Undecided: nothing was proved in {generations}.");
            let mut lines = vec![verdict, advice(*reason, *searched).into()];
            if *observed != Observed::Unknown {
                lines.push(format!("Observed, but not proved: {observed}."));
            }
            lines
        }
    };
    lines.extend(identity.envelope().map(|it| envelope(identity, it)));
    lines
}

fn describe_cycle(kind: String, cycle: &Cycle) -> Vec<String> {
    let mut lines = vec![format!("{kind}.")];
    lines.extend(cycle.name.map(|name| format!("name        {name}")));
    lines.extend(cycle.apgcode.as_ref().map(|code| format!("apgcode     {}", shortened(code))));
    lines.push(format!("population  {}", span(&cycle.population)));
    lines.push(format!("heat        {:.1}", cycle.heat));
    lines
}

fn describe_ash(ash: &Settled) -> Vec<String> {
    let (cells, objects) =
        (counted(ash.population, "cell"), counted(ash.objects.len() as u64, "object"));
    let headline =
        format!("Settles at generation {} into {objects}, with {cells}.", grouped(ash.lifespan));
    [vec![headline, String::new()], table(&ash.census)].concat()
}

fn table(census: &[CensusEntry]) -> Vec<String> {
    let width = census.iter().filter_map(|row| row.name).map(str::len).fold(4, usize::max);
    let row = |count: &str, name: &str, code: &str| format!("{count:>7}  {name:width$}  {code}");
    let entries = census
        .iter()
        .map(|it| row(&grouped(it.count), it.name.unwrap_or(""), &shortened(&it.apgcode)));
    [row("count", "name", "apgcode")].into_iter().chain(entries).collect()
}

fn describe_puffer(identity: &Identity, puffer: &Puffer) -> Vec<String> {
    let kind = if puffer.debris.is_empty() { "Rake" } else { "Puffer" };
    let (period, travel) = (puffer.period, puffer.displacement);
    let mut lines = vec![format!("{kind} of {}.", motion(period, travel, puffer.speed()))];
    if !puffer.streams.is_empty() {
        lines.push(format!("It has {}:", counted(puffer.streams.len() as u64, "stream")));
        lines.extend(puffer.streams.iter().flat_map(|it| describe_stream(it, period, travel)));
    }
    if !puffer.debris.is_empty() {
        lines.push("In each period it leaves:".into());
        lines.extend(table(&puffer.debris));
    }
    lines.extend(law(identity, puffer.population_period, &puffer.growth, puffer.since));
    lines
}

fn describe_growth(identity: &Identity, growth: &Growth) -> Vec<String> {
    let engines = counted(growth.engines.len() as u64, "engine");
    let mut lines =
        vec![format!("Grows linearly with period {}, by {engines}:", grouped(growth.period))];
    lines.extend(growth.engines.iter().map(|engine| match engine.displacement {
        (0, 0) => format!("  period {}, at rest", grouped(engine.period)),
        displacement => format!("  {}", motion(engine.period, displacement, engine.speed())),
    }));
    lines.extend(law(identity, growth.population_period, &growth.growth, growth.since));
    lines
}

/// A stream from an engine that moves by `(dx, dy)` in its `period`.
fn describe_stream(stream: &Stream, period: u64, (dx, dy): (i64, i64)) -> Vec<String> {
    let ship = stream.name.map_or_else(|| shortened(&stream.apgcode), String::from);
    let (course, count, every) = (course(stream.speed()), stream.count, grouped(period));
    let mut lines = vec![format!("  {ship}, {course}, {count} every {every} generations")];
    match stream.spacing {
        Some(spacing) if spacing < period => {
            let every = counted(spacing, "generation");
            lines.push(format!("    pseudo-period: the stream repeats every {every}"));
        }
        Some(_) => {}
        None => lines.push("    unevenly spaced".into()),
    }
    if let Some(bounds) = stream.ship.bounds() {
        let coordinate = |at: i64, step: i64| match step {
            0 => at.to_string(),
            _ => format!("{at} {} {}n", if step < 0 { '-' } else { '+' }, step.unsigned_abs()),
        };
        let (x, y) = (coordinate(bounds.x(), dx), coordinate(bounds.y(), dy));
        let place = format!("at generation {} + {period}n one is at ({x}, {y})", stream.phase);
        let lane = ((dx, dy) == (0, 0)).then(|| format!("on the lane {}; ", lane(stream)));
        let rows = (bounds.width() * bounds.height() <= 64)
            .then(|| format!(", as {}", stream.ship.to_string().trim_end().replace('\n', "/")));
        lines.push(format!("    {}{place}{}", lane.unwrap_or_default(), rows.unwrap_or_default()));
    }
    lines
}

/// The line on which the top left corner of a ship travels, such as `x - y = 14`.
fn lane(stream: &Stream) -> String {
    let (dx, dy) = stream.displacement;
    let sign = if dy == 0 { -dx.signum() } else { dy.signum() };
    let term = |factor: i64, name: &str| match factor.abs() / dx.gcd(&dy) {
        1 => name.to_string(),
        factor => format!("{factor}{name}"),
    };
    let left = match (dy, dx * sign) {
        (0, _) => "y".into(),
        (_, 0) => "x".into(),
        (_, across) => {
            format!("{} {} {}", term(dy, "x"), if across > 0 { '-' } else { '+' }, term(dx, "y"))
        }
    };
    format!("{left} = {}", stream.lane * i128::from(sign))
}

/// The rate of growth, and the closed form for the multiples of its period.
fn law(identity: &Identity, period: u64, growth: &RangeInclusive<u64>, since: u64) -> Vec<String> {
    let mut lines =
        vec![format!("It gains {} cells every {}.", span(growth), counted(period, "generation"))];
    let first = since.div_ceil(period);
    let at = |n: u64| i128::try_from(identity.population_at(&(n * period).into())?).ok();
    if let Some((now, next)) = at(first).zip(at(first + 1)) {
        let (gain, rest) = (next - now, now - (next - now) * i128::from(first));
        let sign = if rest < 0 { '-' } else { '+' };
        lines.push(format!(
            "At generation {period}n it has {gain}n {sign} {} cells, for n from {first} on.",
            rest.abs()
        ));
    }
    lines
}

fn envelope(identity: &Identity, envelope: &BigRect) -> String {
    match identity {
        Identity::Gun(_) => {
            format!("Without its streams, its envelope is {}.", text::bounds(envelope))
        }
        _ => format!("envelope    {}", text::bounds(envelope)),
    }
}

fn shortened(apgcode: &str) -> String {
    match apgcode.get(..LONGEST_CODE - 8).filter(|_| apgcode.len() > LONGEST_CODE) {
        Some(start) => format!("{start}… ({} characters)", apgcode.len()),
        None => apgcode.into(),
    }
}

fn motion(period: u64, (dx, dy): (i64, i64), speed: Speed) -> String {
    format!("period {}, moving ({dx}, {dy}): {}", grouped(period), course(speed))
}

fn course(speed: Speed) -> String {
    format!("{speed}, heading {}", speed.direction().unwrap_or("nowhere"))
}

fn span(range: &RangeInclusive<u64>) -> String {
    match (range.start(), range.end()) {
        (least, most) if least == most => grouped(least),
        (least, most) => format!("{} to {}", grouped(least), grouped(most)),
    }
}
