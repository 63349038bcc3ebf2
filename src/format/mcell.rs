//! MCell (`.mcl`), which can only be read.

use super::lif::MARKERS;
use super::reader::{Line, Preamble, Reader};
use crate::error::Result;
use crate::quadtree::{Canvas, Tree};

const UNEXPECTED: &str = "unexpected character: expected a count, ., A to X or $";
const DISPLAY_ONLY: [&str; 6] = ["#MCell", "#SPEED", "#CCOLORS", "#COLORING", "#PALETTE", "#DIV"];

/// Where the next run goes, and its count so far.
#[derive(Default)]
struct Cursor {
    x: u64,
    y: u64,
    count: u64,
}

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    reader.take_comments(preamble, MARKERS);
    let (mut canvas, mut cursor) = (Canvas::new(reader.budget), Cursor::default());
    let (mut board, mut wraps, mut has_gollys_rule) = (None::<Line>, false, false);
    while let Some(first) = reader.source.skip_space()? {
        if reader.source.peek(2)?.starts_with(b"#L") {
            reader.source.consume(2);
            read_runs(reader, &mut canvas, &mut cursor)?;
            continue;
        }
        let line = reader.line()?;
        if first != b'#' {
            return Err(line.refusal("expected a line that starts with #, such as #L"));
        } else if let Some(game) = line.after("#GAME") {
            if !game.eq_ignore_ascii_case("Life") {
                return Err(line.error(game, "only the Life family of rules is supported"));
            }
        } else if let Some(rule) = line.after("#GOLLY").or(line.after("#RULE")) {
            // `#GOLLY` says in full what `#RULE` can only say in MCell's own terms.
            let is_gollys = line.after("#GOLLY").is_some();
            if is_gollys || !has_gollys_rule {
                reader.set_rule_from(&line, rule)?;
            }
            has_gollys_rule |= is_gollys;
            if reader.last_state > 1 && canvas.leaf_count() > 0 {
                return Err(line.error(rule, "a rule with states must come before the cells"));
            }
        } else if let Some(wrap) = line.after("#WRAP") {
            wraps = wrap == "1";
        } else if line.after("#BOARD").is_some() {
            board = Some(line);
        } else if DISPLAY_ONLY.iter().all(|keyword| line.after(keyword).is_none()) {
            reader.header.metadata.read(&line.text, MARKERS);
        }
    }
    if cursor.count > 0 {
        return Err(reader.source.error("the pattern is cut short: expected a cell after a count"));
    }
    if let Some(line) = board.filter(|_| !reader.header.rule.is_bounded()) {
        let (size, letter) =
            (line.after("#BOARD").unwrap_or_default(), if wraps { 'T' } else { 'P' });
        let rule = format!("{}:{letter}{}", reader.header.rule, size.replace(['x', 'X'], ","));
        reader.set_rule(&rule).map_err(|error| line.error(size, error))?;
    }
    reader.place_unpositioned(canvas)
}

/// Reads the rest of an `#L` line. Under a two-state rule, every state but 0 is a colour of live
/// cell.
fn read_runs(reader: &mut Reader<'_>, canvas: &mut Canvas, cursor: &mut Cursor) -> Result<()> {
    let mut prefix = 0;
    while let Some(byte) = reader.source.skip_while(|byte| {
        if let b'a'..=b'j' = byte {
            prefix = 24 * u64::from(byte - b'a' + 1);
        }
        matches!(byte, b' ' | b'\t' | b'a'..=b'j')
    })? {
        let length = cursor.count.max(1);
        let before = (cursor.x, cursor.y);
        *cursor = match byte {
            b'\n' => break,
            b'0'..=b'9' => Cursor {
                count: cursor.count.saturating_mul(10).saturating_add((byte - b'0').into()),
                ..*cursor
            },
            b'$' => Cursor { x: 0, y: cursor.y + length, count: 0 },
            b'.' | b'A'..=b'X' => Cursor { x: cursor.x + length, y: cursor.y, count: 0 },
            _ => return Err(reader.source.error(UNEXPECTED)),
        };
        if cursor.x.max(cursor.y).max(cursor.count) > i64::MAX as u64 {
            return Err(reader.source.error("this count is too large: the limit is 2^63 - 1"));
        }
        if byte.is_ascii_uppercase() {
            let state = std::mem::take(&mut prefix) + u64::from(byte - b'@');
            let state = if reader.last_state > 1 { state } else { 1 };
            if reader.is_alive(state).map_err(|fault| reader.source.error(fault))? {
                canvas.draw_run(before.0.into(), before.1.into(), length)?;
            }
            reader.draw_on_layers(state, (before.0.into(), before.1.into()), length)?;
        }
        reader.source.consume(1);
    }
    Ok(())
}
