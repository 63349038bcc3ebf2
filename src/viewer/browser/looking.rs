//! The requests that only look at the universe.

use std::time::Duration;

use num_bigint::BigInt;
use num_integer::Integer;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::reply::{Outcome, Refusal, Reply};
use super::site::Site;
use crate::analysis::{DEFAULT_LIMIT, Identity, Reason, Speed, words};
use crate::quadtree::Level;
use crate::render::{Camera, Framing, Style};
use crate::text::bounds_as_json;
use crate::viewer::search;

/// The most dots along a side of a frame, and the most pixels along that of a saved picture.
pub(super) const LONGEST_SIDE: u32 = 4096;

/// A watch is answered after so long even if nothing has changed.
const LONGEST_WATCH: Duration = Duration::from_secs(2);

const LONGEST_SEARCH: Duration = Duration::from_secs(10);

/// The state, once it is not that of a given edition.
pub(super) fn watch(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let edition = site.bulletin.after(arguments.up_to("edition", u32::MAX)?, LONGEST_WATCH);
    site.show(&edition.snapshot);
    Ok(edition.json.clone().into())
}

/// A picture of a window, and where that lies. To follow a ship, the window is first moved by as
/// much as the ship has since some generation.
pub(super) fn frame(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let (snapshot, (x, y)) = (site.shown(), arguments.place()?);
    let travel = |key| -> Result<BigInt, Refusal> {
        let Some(ship) = arguments.part("ship") else { return Ok(BigInt::ZERO) };
        let time = BigInt::from(snapshot.state.universe.generation()) - ship.signed("since")?;
        Ok((time * ship.signed(key)?).div_floor(&ship.positive("period")?.into()))
    };
    let (dx, dy) = (travel("dx")?, travel("dy")?);
    let (side, scale) = (|key| arguments.up_to(key, LONGEST_SIDE), Level::MAX.0);
    let (columns, rows, scale) =
        (side("columns")?, side("rows")?, arguments.up_to("scale", scale)?);
    let camera = Camera::new(x + &dx, y + &dy, columns, rows, scale)?.styled(arguments.style());
    let (png, is_empty) = snapshot.frame(&camera)?;
    let window = camera.window();
    let details = json!({
        "corner": place_as_json((window.x, window.y)), "travel": place_as_json((dx, dy)),
        "isEmpty": is_empty,
    });
    Ok(Reply::new("image/png", png).with_details(details))
}

/// The box round the whole pattern, or round its core.
pub(super) fn bounds(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let mut style = Style::default();
    style.frame = if arguments.flag("isCore") { Framing::Core } else { Framing::All };
    style.edge = true;
    let bounds = style.bounds(&*site.snapshot().universe()?, &site.control())?;
    Ok(bounds_as_json(bounds.as_ref()).into())
}

/// A place that was typed, in plain digits.
pub(super) fn place(_: &Site, arguments: Arguments<'_>) -> Outcome {
    let (x, y) = arguments.place()?;
    if x.bits().max(y.bits()) >= Level::MAX.0.into() {
        return Err("no cell can lie so far out".into());
    }
    Ok(place_as_json((x, y)).into())
}

pub(super) fn nearest(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let (x, y) = arguments.place()?;
    let cell = search::nearest(&*site.snapshot().universe()?, &x, &y)?;
    Ok(cell.map_or(Value::Null, place_as_json).into())
}

/// The object at a place.
pub(super) fn object(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let ((x, y), universe) = (arguments.place()?, site.snapshot().universe()?);
    let Some(object) = search::object_at(&universe, &x, &y)? else { return Ok(Value::Null.into()) };
    let (period, travel) = (object.period, object.displacement);
    let kind = match (period, travel) {
        (1, (0, 0)) => "still life".into(),
        (_, (0, 0)) => format!("oscillator of period {period}"),
        _ => format!("spaceship, {}", Speed::new(travel, period)),
    };
    let ship = motion(period, travel, &universe.generation().to_string());
    Ok(json!({"name": object.name.unwrap_or(&object.apgcode), "kind": kind, "ship": ship}).into())
}

/// What the pattern is, or what the cells of a selection would be on their own.
pub(super) fn identify(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let mut universe = site.snapshot().universe()?;
    if let Some(selection) = arguments.part("selection") {
        universe = universe.cropped(selection.rect()?)?.into();
    }
    let control = &mut site.control().time_limit(LONGEST_SEARCH);
    let identity = universe.identify_with(DEFAULT_LIMIT, control)?;
    let generation = universe.generation().to_string();
    let ship = match &identity {
        Identity::Spaceship(it) => motion(it.period, it.displacement, &generation),
        Identity::Puffer(it) | Identity::Rake(it) => {
            motion(it.period, it.displacement, &generation)
        }
        _ => Value::Null,
    };
    let lines = words::describe(&identity, |reason, _| match reason {
        Reason::Time => "The page searches for ten seconds; `lifeplane identify` takes longer.",
        Reason::Size => "The pattern is or grows too large; try a selection.",
        Reason::Memory => "The memory ran out.",
        _ => "`lifeplane identify --limit` can look further.",
    });
    Ok(json!({"lines": lines, "generation": generation, "ship": ship}).into())
}

/// What a frame needs to follow something, if it moves.
fn motion(period: u64, (dx, dy): (i64, i64), since: &str) -> Value {
    if (dx, dy) == (0, 0) {
        return Value::Null;
    }
    json!({"period": period.to_string(), "dx": dx.to_string(), "dy": dy.to_string(), "since": since})
}

fn place_as_json((x, y): (BigInt, BigInt)) -> Value {
    json!({"x": x.to_string(), "y": y.to_string()})
}
