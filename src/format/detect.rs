//! Telling the formats apart by what a file holds.

use super::reader::{Line, Preamble, Reader};
use super::source::{LONGEST_LINE, first_line};
use super::{apgcode, plaintext, rle};
use crate::error::Result;

/// After so many lines of prose, a file is not a pattern with a title.
const MOST_TITLE_LINES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Rle,
    Plaintext,
    Lif,
    Macrocell,
    MCell,
    Apgcode,
    Json,
}

/// Reads up to the cells, and says what kind they are.
pub(super) fn detect(reader: &mut Reader<'_>) -> Result<(Kind, Preamble)> {
    let mut preamble = Preamble::default();
    let mut declared = None;
    let mut titles = Vec::new();
    loop {
        (preamble.blank_lines, preamble.indent) = (0, 0);
        let next = reader.source.skip_while(|byte| {
            preamble.blank_lines += u64::from(byte == b'\n');
            preamble.indent =
                if byte == b'\n' { 0 } else { preamble.indent + u64::from(byte == b' ') };
            byte.is_ascii_whitespace()
        })?;
        let ahead = reader.source.peek(LONGEST_LINE)?;
        let ahead = &ahead[..ahead.len().min(LONGEST_LINE)];
        let line = first_line(ahead).trim_ascii_end();
        let starts_with = |prefix: &str| {
            line.get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
        };

        if let Some(length) = rle::comments_before_header(ahead) {
            let comments = super::source::to_text(&ahead[..length]).replace(" #", "\n#");
            let place = reader.source.place();
            preamble
                .lines
                .extend(comments.lines().map(|text| Line { place, text: text.trim().into() }));
            reader.source.consume(length);
            return Ok((Kind::Rle, preamble));
        }
        let is_comment = matches!(next, Some(b'#' | b'!'));
        let kind = if starts_with("#MCell") {
            Some(Kind::MCell)
        } else if starts_with("#Life 1.0") {
            declared = Some(Kind::Lif);
            None
        } else if ahead.trim_ascii_end() == b"!" && declared.is_none() {
            Some(Kind::Rle)
        } else if is_comment {
            None
        } else if next.is_none() {
            declared
        } else {
            let has_corner = || preamble.lines.iter().any(|line| line.after("#P").is_some());
            match kind_of_cells(ahead, !titles.is_empty()) {
                Some(Kind::Rle) if rle::is_header(line) => Some(Kind::Rle),
                Some(Kind::Plaintext) if has_corner() => Some(Kind::Lif),
                kind => declared.or(kind),
            }
        };
        if let Some(kind) = kind {
            return Ok((kind, preamble));
        }

        if !is_comment {
            if line.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
                return Err(reader.source.error("this is binary data, not a pattern"));
            }
            if ["<!doctype", "<html", "<?xml", "<head"].into_iter().any(starts_with) {
                return Err(reader.source.error("this is a web page (HTML), not a pattern"));
            }
            if next.is_none() || titles.len() == MOST_TITLE_LINES || line.len() >= LONGEST_LINE - 1
            {
                let expected = "not a pattern in a recognised format: expected RLE, plaintext, Life \
                                1.05 or 1.06, macrocell, MCell, an apgcode or a JSON matrix";
                return Err(
                    match titles.first().map(|&index| -> &Line { &preamble.lines[index] }) {
                        Some(title) => title.error(&title.text, expected),
                        None if next.is_some() => reader.source.error(expected),
                        None if preamble.lines.is_empty() => {
                            reader.source.error("the input is empty")
                        }
                        None => reader
                            .source
                            .error("expected cells, but the input ends after its comments"),
                    },
                );
            }
            titles.push(preamble.lines.len());
        }
        preamble.lines.push(reader.line()?);
    }
}

/// The format in which the text ahead starts, unless its first line is more likely a title.
fn kind_of_cells(ahead: &[u8], after_prose: bool) -> Option<Kind> {
    let line = first_line(ahead).trim_ascii_end();
    if rle::is_header(line) {
        return Some(Kind::Rle);
    }
    if line.starts_with(b"[M2]") {
        return Some(Kind::Macrocell);
    }
    if let Some(rest) = ahead.strip_prefix(b"[")
        && matches!(rest.trim_ascii_start().first(), None | Some(b'[' | b']'))
    {
        return Some(Kind::Json);
    }
    if apgcode::has_prefix(line) {
        return Some(Kind::Apgcode);
    }
    // A line that is mostly cells is a damaged row, to be reported and not skipped as a title.
    let mostly = |text: &[u8], is_cell: fn(u8) -> bool| {
        let marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
        3 * marks.clone().filter(|&&byte| is_cell(byte)).count() >= 2 * marks.count()
    };
    let body = &line[..memchr::memchr(b'!', line).map_or(line.len(), |end| end + 1)];
    let is_run = |byte: u8| byte.is_ascii_digit() || b"bo$!.A".contains(&byte);
    let only_runs = body.iter().all(|&byte| is_run(byte) || byte.is_ascii_whitespace());
    let has = |bytes: &[u8]| body.iter().any(|byte| bytes.contains(byte));
    let counted = has(b"0123456789") && has(b"bo");
    if (has(b"$") && mostly(body, is_run)) || (only_runs && (counted || (has(b"!") && has(b"bo"))))
    {
        return Some(Kind::Rle);
    }
    let is_row = line.iter().all(|&byte| plaintext::is_cell(byte) || byte.is_ascii_whitespace());
    let is_picture = if after_prose {
        // An underline or an ellipsis is prose too.
        let rows =
            ahead.split(|&byte| byte == b'\n').take_while(|row| mostly(row, plaintext::is_cell));
        let marks = rows.flatten().filter(|&&byte| plaintext::is_cell(byte));
        marks.clone().any(|&byte| byte == b'.') && marks.clone().any(|&byte| byte != b'.')
    } else {
        is_row || line.contains(&b'.')
    };
    (is_picture && mostly(line, plaintext::is_cell)).then_some(Kind::Plaintext)
}
