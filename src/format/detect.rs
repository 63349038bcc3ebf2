//! Telling the formats apart by what a file holds.
//!
//! Lines are set aside as comments and titles until one starts the cells. A line that could be
//! cells is set aside only if a later one shows a format in which it cannot be.

use super::clue::{Clue, Syntax, clue, starts_with};
use super::reader::{Line, Preamble, Reader};
use super::source::{LONGEST_LINE, Source, first_line, lines, to_text};
use super::{picture, rle};
use crate::error::Result;

/// After so many lines of prose, a file is not a pattern with a title.
const MOST_TITLE_LINES: usize = 200;

/// How far a line that settles a doubt is sought. With none, the doubtful line is cells, and
/// whatever follows them is an error if it does not fit.
const FURTHEST_CLUE: usize = 1 << 20;

/// Reads up to the cells, and says what kind they are.
pub(super) fn detect(reader: &mut Reader<'_>) -> Result<(Syntax, Preamble)> {
    let mut preamble = Preamble::default();
    let (mut declared, mut settling) = (None, None);
    let mut titles = Vec::new();
    loop {
        let has_ended = preamble.skip_blanks(&mut reader.source)?;
        let ahead = reader.source.peek_ahead()?;
        if let Some(length) = rle::comments_before_header(ahead) {
            let comments = to_text(&ahead[..length]).replace(" #", "\n#");
            let place = reader.source.place();
            preamble
                .lines
                .extend(comments.lines().map(|text| Line { place, text: text.trim().into() }));
            reader.source.consume(length);
            return Ok((Syntax::Rle, preamble));
        }
        let is_marked = matches!(ahead.first(), Some(b'#' | b'!'));
        let has_corner = || preamble.lines.iter().any(|line| line.after("#P").is_some());
        let kind = match clue(ahead) {
            Clue::Header(Syntax::Lif) => {
                declared = Some(Syntax::Lif);
                None
            }
            Clue::Header(kind) => Some(kind),
            Clue::Doubtful(_) if is_marked && declared.is_some() => declared
                .filter(|_| preamble.lines.last().is_some_and(|line| line.after("#P").is_some())),
            _ if declared.is_some() => declared.filter(|_| !is_marked),
            Clue::Comment if ahead.trim_ascii_end() == b"!" => Some(Syntax::Rle),
            Clue::Comment | Clue::Prose => None,
            Clue::Cells(Syntax::Rle) => Some(runs_or_counted_rows(&mut reader.source, &preamble)?),
            Clue::Cells(kind) => Some(kind),
            Clue::Doubtful(kind) => {
                if settling.is_none() {
                    settling = Some(settling_clue(reader.source.peek(FURTHEST_CLUE)?));
                }
                let after_prose =
                    titles.last().is_some_and(|index| index + 1 == preamble.lines.len());
                let ahead = reader.source.peek_ahead()?;
                let is_ornament = kind == Syntax::Plaintext && is_ornament(ahead, after_prose);
                (!is_ornament && stands(kind, first_line(ahead), settling.flatten()))
                    .then_some(kind)
            }
        };
        match kind {
            Some(Syntax::Plaintext) if has_corner() => return Ok((Syntax::Lif, preamble)),
            Some(kind) => return Ok((kind, preamble)),
            None if is_marked => {}
            None => {
                let first_title = titles.first().map(|&index| &preamble.lines[index]);
                let gives_up = has_ended || titles.len() == MOST_TITLE_LINES;
                check_title(&mut reader.source, &preamble, first_title, gives_up)?;
                titles.push(preamble.lines.len());
            }
        }
        preamble.lines.push(reader.line()?);
    }
}

/// The first clue in the text that leaves no doubt.
fn settling_clue(text: &[u8]) -> Option<Clue> {
    let clue = |ahead: &[u8]| {
        if ahead.starts_with(b"#P ") {
            Clue::Header(Syntax::Lif)
        } else {
            clue(&ahead[..ahead.len().min(LONGEST_LINE)])
        }
    };
    lines(text).map(clue).find(|clue| matches!(clue, Clue::Header(_) | Clue::Cells(_)))
}

/// Whether a doubtful line is the start of the cells, given what comes later.
fn stands(kind: Syntax, line: &[u8], later: Option<Clue>) -> bool {
    match (kind, later) {
        (_, Some(Clue::Header(_))) => false,
        // `#####` above a matrix is a banner, but `#.#` is not.
        (Syntax::Plaintext, Some(Clue::Cells(Syntax::Matrix))) => {
            line.contains(&b'.') && picture::is_row(line) && picture::variety(line) > 1
        }
        (_, Some(Clue::Cells(later))) => later == kind,
        _ => kind != Syntax::Rle,
    }
}

/// Whether a line of dead cells is an ellipsis before prose, or underlines it.
fn is_ornament(ahead: &[u8], after_prose: bool) -> bool {
    let line = first_line(ahead);
    let has_dots =
        |rest: &[u8]| picture::is_row(first_line(rest)) && first_line(rest).contains(&b'.');
    let is_underline = || after_prose && !line.contains(&b'.') && lines(ahead).any(has_dots);
    line.iter().all(|&byte| picture::is_dead(byte) || byte.is_ascii_whitespace())
        && (lines(ahead).nth(1).map(clue) == Some(Clue::Prose) || is_underline())
}

/// `2o` is a run of RLE, in which a line end means nothing, and a row of dblife.
fn runs_or_counted_rows(source: &mut Source<'_>, preamble: &Preamble) -> Result<Syntax> {
    let rows = lines(source.peek_ahead()?).map(|rest| first_line(rest).trim_ascii_end());
    let rows: Vec<&[u8]> = rows.filter(|row| row.len() == 1 || !row.starts_with(b"!")).collect();
    if rows.len() == 1 || !rows.iter().all(|row| picture::is_counted_row(row)) {
        Ok(Syntax::Rle)
    } else if preamble.lines.iter().any(|line| line.text.starts_with('!')) {
        Ok(Syntax::Plaintext)
    } else {
        Err(source.error(
            "these lines could be one row of RLE or several of dblife: end RLE with !, or put a \
             line that starts with ! above dblife",
        ))
    }
}

/// Refuses a file in which the line ahead is not even a title, or is one too many.
fn check_title(
    source: &mut Source<'_>,
    preamble: &Preamble,
    first_title: Option<&Line>,
    gives_up: bool,
) -> Result<()> {
    const UNKNOWN: &str = "not a pattern in a recognised format: expected RLE, plaintext, Life 1.05 \
                           or 1.06, macrocell, MCell, an apgcode, a matrix, a list of cells, .npy \
                           or an image";
    let line = source.peek_line()?;
    let fault = if line.starts_with(b"PK\x03\x04") {
        "this is a zip archive, not a pattern: unzip it, or save a .npz or .xlsx as .npy or .csv"
    } else if line.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        "this is binary data, not a pattern"
    } else if ["<!doctype", "<html", "<?xml", "<head"].iter().any(|tag| starts_with(line, tag)) {
        "this is a web page (HTML), not a pattern"
    } else if !gives_up && line.len() < LONGEST_LINE - 1 {
        return Ok(());
    } else if let Some(title) = first_title {
        return Err(title.refusal(UNKNOWN));
    } else if !line.is_empty() {
        UNKNOWN
    } else if preamble.lines.is_empty() {
        "the input is empty"
    } else {
        "expected cells, but the input ends after its comments"
    };
    Err(source.error(fault))
}
