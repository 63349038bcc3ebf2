//! The requests that play or edit the universe.

use std::time::Duration;

use serde_json::Value;

use super::arguments::Arguments;
use super::files;
use super::reply::{Outcome, Refusal};
use super::routes::not_found;
use super::site::Site;
use crate::viewer::brush::Brush;
use crate::viewer::change::Change;
use crate::viewer::session::{Request, Speed};

const LONGEST_INTERVAL_MS: u32 = 60_000;

/// No screen is so many cells wide while they can be drawn.
const LONGEST_SWEEP: u64 = 16_384;

pub(super) fn obey(site: &Site, arguments: Arguments<'_>) -> Outcome {
    site.handle(request(site, arguments)?)?;
    Ok(Value::Null.into())
}

fn request(site: &Site, arguments: Arguments<'_>) -> Result<Request, Refusal> {
    let exponent = || arguments.up_to("exponent", Speed::LARGEST_EXPONENT);
    let brush = || arguments.cell().map(|corner| Brush { corner, size: (1, 1) });
    let (window, change) = (|| arguments.rect(), |it: Change| Request::Change(it.into()));
    Ok(match arguments.text("action")? {
        "play" => Request::Play(Speed {
            exponent: (!arguments.flag("doubles")).then(exponent).transpose()?,
            interval: Duration::from_millis(
                arguments.up_to("interval", LONGEST_INTERVAL_MS)?.into(),
            ),
        }),
        "pause" => Request::Pause,
        "step" => Request::Step(exponent()?),
        "go" => Request::GoTo(arguments.count("generation")?),
        "back" => Request::Back,
        "rewind" => Request::Rewind,
        "undo" => Request::Undo,
        "redo" => Request::Redo,
        "toggle" => Request::Toggle(brush()?),
        "erase" => Request::Erase(brush()?),
        "sweep" => {
            let (brush, end) = (brush()?, arguments.required("to")?.cell()?);
            if end.x.abs_diff(brush.corner.x).max(end.y.abs_diff(brush.corner.y)) > LONGEST_SWEEP {
                return Err("zoom in to draw".into());
            }
            Request::Sweep(brush, end)
        }
        "clear" => change(Change::Clear(window()?)),
        "move" => {
            let corner = arguments.required("to")?.place()?;
            change(Change::Move(window()?, arguments.symmetry()?, corner))
        }
        "paste" => {
            let ((x, y), cells) =
                (arguments.place()?, files::parse(site, arguments.text("text")?)?);
            change(Change::Paste(cells.translated(x, y)?.into()))
        }
        "rule" => change(Change::Rule(Box::new(arguments.text("rule")?.trim().parse()?))),
        "history" => Request::History(arguments.flag("isRecorded")),
        _ => return Err(not_found()),
    })
}
