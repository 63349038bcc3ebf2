//! From the bytes of a file to its cells, in their place.

use std::io::{self, Read};

use num_bigint::BigInt;

use super::array::{Array, Contents, NoSink, RowSink};
use super::clue::Syntax;
use super::dialect::Dialect;
use super::document::{Cells, Document};
use super::reader::{Corner, Preamble, Reader, Settings};
use super::source::{MAX_FILE_BYTES, Place};
use super::{
    apgcode, decode, detect, image, lif, listing, macrocell, matrix, mcell, npy, picture,
    plaintext, rle,
};
use crate::error::{Limit, Result};
use crate::geometry::{BigRect, Rect};
use crate::platform::transfer::{Braked, name_stop};
use crate::platform::{Brake, Budget};
use crate::quadtree::Canvas;
use crate::rule::Topology;

/// Reads a pattern in any format.
pub(crate) fn read(input: &mut dyn Read, settings: Settings, brake: Brake<'_>) -> Result<Document> {
    let (reader, cells) =
        read_cells(input, settings, brake, &mut NoSink).map_err(|error| name_stop(error, brake))?;
    let tree = match cells {
        Contents::Placed(tree) => tree,
        Contents::Drawn(canvas) => match canvas.few_cells() {
            Some(cells) => return Ok(reader.finish(Cells::Few(cells))),
            None => canvas.into_tree()?,
        },
        Contents::Framed(Array { canvas, corner: Some(corner), .. }) => {
            reader.place_at(canvas, corner)?
        }
        Contents::Framed(Array { canvas, width, height, .. }) => {
            reader.centre(canvas, width.into(), height.into())?
        }
    };
    Ok(reader.finish(Cells::Tree(tree)))
}

/// Places cells that come from no file as an array's would be: in their frame, or centred if the
/// grid is bounded. They are drawn from the frame's corner.
pub(crate) fn place(canvas: Canvas, frame: Rect, settings: Settings) -> Result<Document> {
    check_nothing_to_invert(settings)?;
    let reader = Reader::new(Box::new(io::empty()), settings);
    let tree = if reader.header.rule.is_bounded() {
        reader.centre(canvas, frame.width() as i128, frame.height() as i128)?
    } else {
        reader.place_at(canvas, (frame.x().into(), frame.y().into()))?
    };
    Ok(reader.finish(Cells::Tree(tree)))
}

/// Reads an array with a border: its rule is put on a grid that is the array exactly. Returns
/// where that lies, and how the array was written. If `sink` takes the rows, the tree is empty.
pub(crate) fn read_bordered(
    input: &mut dyn Read,
    settings: Settings,
    brake: Brake<'_>,
    sink: &mut dyn RowSink,
) -> Result<(Document, BigRect, Dialect)> {
    let read = read_cells(input, settings, brake, sink).map_err(|error| name_stop(error, brake))?;
    let (mut reader, Contents::Framed(array)) = read else {
        return Err(Place::of_byte(0).error(
            b"",
            "this format gives live cells but no border: step it as an infinite board, or give a \
             matrix, a picture, an image or .npy",
        ));
    };
    let (Array { canvas, width, height, dialect, .. }, rule) = (array, reader.header.rule);
    let grid = rule.topology();
    if !rule.is_bounded() && width > 0 && height > 0 {
        reader.header.rule = rule.on(Topology::walled(width, height).ok_or(Limit::OutputSize)?);
    } else if rule.is_bounded()
        && [grid.x, grid.y].map(|extent| extent.size().map(u64::from))
            != [Some(width), Some(height)]
    {
        let reason = format!("its grid must be the board's own size, as in :T{width},{height}");
        return Err(rule.refusal(&reason));
    }
    let [x, y] = [width, height].map(|side| -BigInt::from(side / 2));
    let tree = reader.centre(canvas, width.into(), height.into())?;
    Ok((reader.finish(Cells::Tree(tree)), BigRect::new(x, y, width, height), dialect))
}

/// Reads a pattern for an infinite board. Returns its frame, which is the array or else the
/// bounds, and the place that the origin of the cells stands for.
pub(crate) fn read_unbordered(
    input: &mut dyn Read,
    settings: Settings,
    brake: Brake<'_>,
) -> Result<(Document, BigRect, Corner)> {
    let (reader, cells) =
        read_cells(input, settings, brake, &mut NoSink).map_err(|error| name_stop(error, brake))?;
    if reader.header.rule.is_bounded() {
        return Err(reader.header.rule.refusal("an infinite board has no bounded grid"));
    }
    let placed = |tree| listing::bounds_of(&tree).map(|bounds| (bounds, None, tree));
    let (frame, corner, tree) = match cells {
        Contents::Placed(tree) => placed(tree)?,
        Contents::Drawn(canvas) => placed(canvas.into_tree()?)?,
        Contents::Framed(Array { canvas, width, height, corner, .. }) => {
            (BigRect::new(0, 0, width, height), corner, canvas.into_tree()?)
        }
    };
    Ok((reader.finish(Cells::Tree(tree)), frame, corner.unwrap_or_default()))
}

fn read_cells<'a>(
    input: &'a mut dyn Read,
    settings: Settings,
    brake: Brake<'a>,
    sink: &mut dyn RowSink,
) -> Result<(Reader<'a>, Contents)> {
    let (start, stream) = decode::peek(Box::new(Braked::new(decode::decode(input)?, brake)))?;
    let without_text = || Reader::new(Box::new(io::empty()), settings);
    if image::is_binary(&start) {
        let mut reader = without_text();
        let file = read_whole(stream, settings.budget)?;
        let array = image::read(&mut reader, &file, settings.inverts)?;
        return Ok((reader, Contents::Framed(array)));
    }
    if start.starts_with(npy::MAGIC) {
        check_nothing_to_invert(settings)?;
        let array = npy::read(stream, &settings.rule.unwrap_or_default(), settings.budget, sink)?;
        return Ok((without_text(), Contents::Framed(array)));
    }
    let mut reader = Reader::new(stream, settings);
    let (kind, mut preamble) = detect::detect(&mut reader)?;
    if kind != Syntax::Netpbm {
        check_nothing_to_invert(settings)?;
    }
    let cells = match kind {
        Syntax::Rle => rle::read(&mut reader, &preamble)?,
        Syntax::Lif => Contents::Placed(lif::read(&mut reader, &preamble)?),
        Syntax::Macrocell => Contents::Placed(macrocell::read(&mut reader, &preamble)?),
        Syntax::MCell => Contents::Placed(mcell::read(&mut reader, &preamble)?),
        Syntax::Apgcode => Contents::Placed(apgcode::read(&mut reader, &preamble)?),
        Syntax::Plaintext => Contents::Framed(plaintext::read(&mut reader, &preamble)?),
        Syntax::Matrix => matrix::read(&mut reader, &mut preamble, sink)?,
        Syntax::Netpbm => {
            let file = reader.source.rest(reader.budget)?;
            Contents::Framed(image::read(&mut reader, &file, settings.inverts)?)
        }
    };
    if let Contents::Framed(array) = &cells {
        check_no_row_is_a_title(array, &preamble)?;
    }
    Ok((reader, cells))
}

fn read_whole(input: impl Read, budget: Budget) -> Result<Vec<u8>> {
    let (mut file, most) = (Vec::new(), MAX_FILE_BYTES.min(budget.bytes() / 2));
    match input.take(most + 1).read_to_end(&mut file)? as u64 {
        length if length > MAX_FILE_BYTES => Err(Limit::InputSize.into()),
        length => budget.check(2 * length).map(|()| file),
    }
}

fn check_nothing_to_invert(settings: Settings) -> Result<()> {
    let fault = "only an image can be inverted, and this is none";
    if settings.inverts { Err(Place::of_byte(0).error(b"", fault)) } else { Ok(()) }
}

/// If live cells are drawn with an unknown symbol, their rows pass for titles and only dead rows
/// are left to read.
fn check_no_row_is_a_title(array: &Array, preamble: &Preamble) -> Result<()> {
    let is_row = |text: &str| {
        let marks = text.split_whitespace().flat_map(str::chars).count() as u64;
        !text.starts_with('!') && marks == array.width && picture::variety(text.as_bytes()) <= 2
    };
    let is_dead = array.canvas.leaf_count() == 0 && !array.gave_live_cells;
    let fault = "this line could be a title or a row of cells: draw cells as . and O or as 0 and \
                 1, and start a title with !";
    let row = preamble.lines.iter().find(|line| is_dead && is_row(&line.text));
    row.map_or(Ok(()), |line| Err(line.refusal(fault)))
}
