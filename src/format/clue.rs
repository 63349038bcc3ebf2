//! What one line says about the format of its file.

use super::matrix::{axis, object, words, wrapping};
use super::picture::{self, mostly};
use super::source::{first_line, lines};
use super::{apgcode, image, rle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Plaintext,
    Lif,
    Macrocell,
    MCell,
    Apgcode,
    /// A matrix or a list of cells.
    Matrix,
    /// PBM, PGM or PPM, as text.
    Netpbm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    Comment,
    /// Words with no comment mark: a title, or no pattern at all.
    Prose,
    /// A header, which names the format.
    Header(Syntax),
    /// Cells, and nothing else could look so.
    Cells(Syntax),
    /// Cells, perhaps damaged ones, unless what follows is in another format: `###` may be a row
    /// or a banner, and `2024` a title or a matrix with a wrong value.
    Doubtful(Syntax),
}

pub(super) fn starts_with(line: &[u8], prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The clue in the first line of `ahead`, which starts with something other than a blank.
pub(super) fn clue(ahead: &[u8]) -> Clue {
    let line = first_line(ahead).trim_ascii_end();
    match line.first() {
        None | Some(b'!') => Clue::Comment,
        Some(b'#') => clue_after_hash(line),
        // Scripts read these by the million, and the search for numbers would find none.
        Some(_) if is_one_line_of_runs(ahead.trim_ascii_end()) => Clue::Cells(Syntax::Rle),
        Some(_) => clue_in_numbers(ahead, line)
            .or_else(|| clue_in_runs(line))
            .or_else(|| clue_in_symbols(line))
            .or_else(|| words::resembles_row(line).then_some(Clue::Doubtful(Syntax::Matrix)))
            .unwrap_or(Clue::Prose),
    }
}

fn is_one_line_of_runs(text: &[u8]) -> bool {
    let is_run = |byte: &u8| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$');
    text.strip_suffix(b"!").is_some_and(|runs| runs.iter().all(is_run) && runs.contains(&b'$'))
}

fn clue_after_hash(line: &[u8]) -> Clue {
    if starts_with(line, "#MCell") {
        Clue::Header(Syntax::MCell)
    } else if starts_with(line, "#Life 1.0") {
        Clue::Header(Syntax::Lif)
    } else if picture::resembles_row(line) {
        Clue::Doubtful(Syntax::Plaintext)
    } else if axis::header(line).is_some() || words::resembles_row(line) {
        Clue::Doubtful(Syntax::Matrix)
    } else {
        Clue::Comment
    }
}

/// Headers, matrices and lists. `x = [[0, 1]]` is no RLE, and `x = 3, at = (0, 1)` no list.
fn clue_in_numbers(ahead: &[u8], line: &[u8]) -> Option<Clue> {
    let is_header = rle::is_header(line);
    let value = || line.split(|&byte| byte == b'=').nth(1).unwrap_or_default();
    let has_size = is_header && value().trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
    Some(match wrapping::find_brackets(ahead).filter(|_| !has_size) {
        _ if object::is_object(ahead) => Clue::Cells(Syntax::Matrix),
        Some(brackets) if brackets.is_nested || words::is_row(line) => Clue::Cells(Syntax::Matrix),
        Some(_) => Clue::Doubtful(Syntax::Matrix),
        None if is_header => Clue::Header(Syntax::Rle),
        None if line.starts_with(b"[M2]") => Clue::Header(Syntax::Macrocell),
        None if apgcode::has_prefix(line) => Clue::Cells(Syntax::Apgcode),
        None if matches!(image::netpbm_number(ahead), Some(1..=3)) => Clue::Header(Syntax::Netpbm),
        None if words::is_row(line) && is_size_of_a_picture(ahead) => Clue::Prose,
        None if words::is_row(line) || axis::header(line).is_some() => Clue::Cells(Syntax::Matrix),
        None => return None,
    })
}

/// Whether the first line gives the width of a picture below it, though `10 10` looks like cells.
fn is_size_of_a_picture(ahead: &[u8]) -> bool {
    let Some(row) = lines(ahead).nth(1).map(|it| first_line(it).trim_ascii_end()) else {
        return false;
    };
    let sides = words::words(first_line(ahead));
    sides.clone().nth(2).is_none()
        && picture::is_row(row)
        && sides.into_iter().any(|side| side == row.len().to_string().as_bytes())
}

/// RLE with no header.
fn clue_in_runs(line: &[u8]) -> Option<Clue> {
    let body = &line[..memchr::memchr(b'!', line).map_or(line.len(), |end| end + 1)];
    let is_run = |byte: u8| byte.is_ascii_digit() || b"bo$!.A".contains(&byte);
    let only_runs = body.iter().all(|&byte| is_run(byte) || byte.is_ascii_whitespace());
    let has = |bytes: &[u8]| body.iter().any(|byte| bytes.contains(byte));
    if (has(b"$") && mostly(body, is_run)) || (only_runs && has(b"0123456789!") && has(b"bo")) {
        Some(Clue::Cells(Syntax::Rle))
    } else {
        (only_runs && has(b"bA")).then_some(Clue::Doubtful(Syntax::Rle))
    }
}

fn clue_in_symbols(line: &[u8]) -> Option<Clue> {
    let is_ornament = picture::variety(line) == 1 && !line[0].is_ascii_alphabetic();
    let has_live_cell = line.iter().any(|&byte| picture::is_alive(byte));
    let is_row = picture::is_row(line) || picture::is_counted_row(line);
    if is_row && has_live_cell && !is_ornament {
        Some(Clue::Cells(Syntax::Plaintext))
    } else {
        let is_numeric = || words::resembles_row(line) && line.iter().any(u8::is_ascii_digit);
        (is_row || (picture::resembles_row(line) && !is_numeric()))
            .then_some(Clue::Doubtful(Syntax::Plaintext))
    }
}
