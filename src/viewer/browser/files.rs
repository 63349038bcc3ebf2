//! The requests that bring patterns in or take them out, always by way of the browser.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::arguments::{Arguments, style};
use super::looking::LONGEST_SIDE;
use super::publisher::Order;
use super::reply::{Outcome, Refusal, Reply};
use super::routes::not_found;
use super::site::Site;
use crate::catalog;
use crate::format::{Format, Warning};
use crate::render::{Camera, Style};
use crate::rule::Topology;
use crate::text::{bounds_as_json, printable};
use crate::universe::Universe;
use crate::viewer::change::{Clip, without_blank_history};
use crate::viewer::session::Request;

const LARGEST_DOWNLOAD: usize = 256 << 20;
const LARGEST_COPY: usize = 16 << 20;

/// A clip with more cells is shown as a box until it is placed.
const MOST_CELLS_SHOWN: u32 = 20_000;

const THUMBNAIL_SIDE: u32 = 160;

/// The name and description of each built-in pattern, and then of each other named object.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let objects = catalog::objects().iter().filter(|it| catalog::find(it.name()).is_none());
    let patterns = catalog::all().iter().map(|it| (it.name(), it.description()));
    patterns.chain(objects.map(|it| (it.name(), it.apgcode())))
}

pub(super) fn catalog(_: &Site, _: Arguments<'_>) -> Outcome {
    let entry = |(name, description)| json!({"name": name, "description": description});
    Ok(Value::from_iter(entries().map(entry)).into())
}

/// The picture at a path such as `dark/7`, of the entry with that index in the catalog.
pub(super) fn thumbnail(site: &Site, path: &str) -> Outcome {
    let (theme, index) = path.split_once('/').ok_or_else(not_found)?;
    let (name, _) = index.parse().ok().and_then(|it| entries().nth(it)).ok_or_else(not_found)?;
    let (universe, mut png) = (parse(site, name)?, Vec::new());
    let camera = Camera::fitting(universe.bounds(), THUMBNAIL_SIDE)?.styled(style(theme));
    camera.picture(&universe)?.write_png(&mut png)?;
    Ok(Reply::new("image/png", png))
}

/// The pattern that a name or some pasted text stands for.
pub(super) fn parse(site: &Site, text: &str) -> Result<Universe, Refusal> {
    // A sealed macrocell file needs its last line end.
    let text = if text.trim().contains('\n') { text } else { text.trim() };
    let universe = Universe::named(text, site.resources.history(true), &site.control())?;
    let fault = "this is no pattern: give RLE, an apgcode, or a name from the library";
    Ok(without_blank_history(universe.ok_or(fault)?)?)
}

pub(super) fn open(site: &Site, arguments: Arguments<'_>) -> Outcome {
    replace(site, parse(site, arguments.text("text")?)?)
}

pub(super) fn upload(site: &Site, file: &[u8], arguments: Arguments<'_>) -> Outcome {
    let universe = Universe::read_controlled(file, site.resources.history(true), &site.control())?;
    let mut universe = without_blank_history(universe)?;
    let name = &mut universe.metadata_mut().name;
    *name = name.take().or(arguments.text("name").ok().map(printable));
    replace(site, universe)
}

fn replace(site: &Site, universe: Universe) -> Outcome {
    let warnings = in_words(universe.warnings());
    site.handle(Request::Open(universe.into()))?;
    Ok(warnings.into())
}

/// A pattern, turned, as the page holds it until it is pasted: as macrocell, with what to show.
pub(super) fn clip(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let source = parse(site, arguments.text("text")?)?;
    let bounds = Style::default().bounds(&source, &site.control())?;
    let clip = Clip::new(&source, &bounds.ok_or("this pattern has no cells")?)?;
    let Clip { cells, frame } = clip.turned(arguments.symmetry()?)?;
    let shown = (cells.population() <= MOST_CELLS_SHOWN.into()).then(|| cells.to_pattern().ok());
    let shown = shown.flatten().map(|it| Vec::from_iter(it.iter().map(|cell| [cell.x, cell.y])));
    let (text, _) = written(site, &cells, Format::Macrocell, LARGEST_DOWNLOAD)?;
    let reply = json!({
        "text": String::from_utf8_lossy(&text), "frame": bounds_as_json(Some(&frame)),
        "cells": shown, "rule": source.rule().to_string(),
    });
    Ok(reply.into())
}

/// The cells of a rectangle as RLE.
pub(super) fn copy(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let universe = site.snapshot().universe()?;
    let mut cells = universe.cropped(arguments.rect()?)?;
    let bounds = Style::default().bounds(&cells, &site.control())?;
    let bounds = bounds.ok_or("there are no cells in the selection")?;
    cells.set_rule(universe.rule().on(Topology::INFINITE))?;
    let cells = cells.translated(-bounds.x, -bounds.y)?;
    // Under a rule that strobes, the generation says what the cells stand for.
    let mut cells = cells.with_cells_of(&cells, universe.generation() % universe.rule().beat())?;
    *cells.metadata_mut() = Default::default();
    let (text, _) = written(site, &cells, Format::Rle, LARGEST_COPY)?;
    Ok(Reply::new("text/plain; charset=utf-8", text))
}

/// The whole pattern as a file, or a window of it as a picture.
pub(super) fn save(site: &Site, arguments: Arguments<'_>) -> Outcome {
    let (snapshot, format) = (site.snapshot(), arguments.text("format")?);
    let universe = snapshot.universe()?;
    let (file, warnings) = if let "png" | "svg" = format {
        let camera = Camera::showing(&arguments.rect()?, arguments.up_to("size", LONGEST_SIDE)?)?;
        let picture = camera.styled(arguments.style()).picture(&universe)?;
        let mut file = Download(Vec::new(), LARGEST_DOWNLOAD);
        if format == "png" { picture.write_png(&mut file) } else { picture.write_svg(&mut file) }?;
        (file.0, Vec::new())
    } else {
        let saved = written(site, &universe, format.parse()?, LARGEST_DOWNLOAD)?;
        if !(universe.has_history() && saved.1.contains(&Warning::StatesLost)) {
            site.send(Order::Saved(snapshot.state.edit));
        }
        saved
    };
    Ok(Reply::new("application/octet-stream", file).with_details(in_words(&warnings)))
}

fn written(
    site: &Site,
    universe: &Universe,
    format: Format,
    most: usize,
) -> Result<(Vec<u8>, Vec<Warning>), Refusal> {
    let mut file = Download(Vec::new(), most);
    let warnings = universe.write_controlled(&mut file, format, &site.control())?;
    Ok((file.0, warnings))
}

fn in_words(warnings: &[Warning]) -> Value {
    warnings.iter().map(ToString::to_string).collect()
}

/// Bytes, and the most that there may be.
struct Download(Vec<u8>, usize);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > self.1 {
            let limit = self.1 >> 20;
            return Err(io::Error::other(format!(
                "it would pass {limit} MiB; save it as macrocell"
            )));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
