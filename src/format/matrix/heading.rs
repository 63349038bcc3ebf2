//! The line above a table: the names of its columns, its size, or the number of its pairs.
//!
//! Each is known by how it agrees with the rows below it.

use super::LOOKAHEAD;
use super::axis::{self, Axis};
use super::pairs::has_negative_pair;
use super::words::{self, is_separator, whole_number, words};
use crate::error::Result;
use crate::format::reader::{Line, Preamble, Reader};
use crate::format::source::{first_line, lines};

#[derive(Default)]
pub(super) struct Heading {
    line: Option<Line>,
    /// The separator after the first column, if that is an index.
    pub(super) index: Option<u8>,
    /// There is one if the columns are named as coordinates.
    pub(super) first_axis: Option<Axis>,
    pub(super) pair_count: Option<u64>,
    /// The rows and the columns, in either order.
    size: Option<[u64; 2]>,
}

impl Heading {
    /// Takes the heading from the end of the preamble or from the text ahead, if there is one.
    pub(super) fn read(reader: &mut Reader<'_>, preamble: &mut Preamble) -> Result<Self> {
        let ahead = reader.source.peek(LOOKAHEAD)?;
        if let Some(title) = preamble.lines.last()
            && !title.text.starts_with(['#', '!'])
            && let names = without_index_name(title.text.as_bytes(), ahead)
            && let index @ Some(_) = index(names, title.place.margin(), ahead)
        {
            let first_axis = axis::header(names);
            return Ok(Self { line: preamble.lines.pop(), index, first_axis, ..Self::default() });
        }

        let (line, rows) = (first_line(ahead), lines(ahead).nth(1).unwrap_or_default());
        let index = index(without_index_name(line, rows), preamble.margin, rows);
        let mut heading = Self { index, first_axis: axis::header(line), ..Self::default() };
        if index.is_none() && heading.first_axis.is_none() {
            let row = first_line(rows);
            match (&counts(line)[..], width(row)) {
                (&[count], _) if words(row).count() == 2 => heading.pair_count = Some(count),
                (counts, _) if has_negative_pair(ahead, None) => {
                    let is_size = counts == [lines(rows).count() as u64, 2];
                    if is_size || line.trim_ascii_end() == b"0,1" {
                        return Err(reader.source.error(
                            "this line could be a cell, or the size or column numbers of the \
                             list: put x,y above it, or in its place",
                        ));
                    }
                    return Ok(heading);
                }
                (&[side], Some(width @ 2..)) if side == width => heading.size = Some([side; 2]),
                (&[a, b], Some(width)) if a == width || b == width => heading.size = Some([a, b]),
                // Above two columns, `0,1` is itself a row unless theirs are spelt otherwise.
                (counts, Some(width))
                    if counts.iter().copied().eq(0..width) && (width > 2 || is_spelt_out(row)) => {}
                _ => return Ok(heading),
            }
        }
        heading.line = Some(reader.line()?);
        preamble.skip_blanks(&mut reader.source)?;
        Ok(heading)
    }

    /// The line as it was written, with its end.
    pub(super) fn text(&self) -> Vec<u8> {
        let Some(Line { place, text }) = &self.line else { return Vec::new() };
        let blank = self.index.filter(u8::is_ascii_whitespace);
        let indent = blank.map_or(Vec::new(), |blank| vec![blank; place.margin() as usize]);
        [&indent, text.as_bytes(), b"\n"].concat()
    }

    pub(super) fn check_size(&self, width: u64, height: u64) -> Result<()> {
        match self.size {
            Some(size) if size != [height, width] && size != [width, height] => self.refuse(format!(
                "this line looks like the size of the board, but {height} rows of {width} follow; \
                 if these are coordinates, put the line x,y above them"
            )),
            _ => Ok(()),
        }
    }

    /// Holds the count to the pairs that were found, which may be `could_be_rows` of a matrix.
    pub(super) fn check_pair_count(&self, found: u64, could_be_rows: bool) -> Result<()> {
        match self.pair_count {
            Some(count) if count != found => self
                .refuse(format!("this line looks like a count of the pairs, but {found} follow")),
            Some(_) if could_be_rows => self.refuse(format!(
                "this line could count pairs or the rows of a matrix: write x,y or {found} 2 in \
                 its place"
            )),
            _ => Ok(()),
        }
    }

    fn refuse(&self, fault: String) -> Result<()> {
        self.line.as_ref().map_or(Ok(()), |line| Err(line.refusal(fault)))
    }
}

/// The numbers on a line, if it holds nothing else and none is negative.
fn counts(line: &[u8]) -> Vec<u64> {
    let is_bare = line.iter().all(|byte| byte.is_ascii_digit() || b" \t,;\"".contains(byte));
    let count = |word: &[u8]| match word {
        [b'0', _, ..] => None,
        _ => whole_number(word)?.try_into().ok().filter(|_| is_bare),
    };
    words(line).map(count).collect::<Option<_>>().unwrap_or_default()
}

/// How many cells a line has, if it is a row of a matrix.
fn width(row: &[u8]) -> Option<u64> {
    let cells = |word: &[u8]| if words::is_run_of_cells(word) { word.len() as u64 } else { 1 };
    words::is_row(row).then(|| words(row).map(cells).sum())
}

/// Whether the cells of a row are booleans or floats.
fn is_spelt_out(row: &[u8]) -> bool {
    words(row).all(|word| !word.iter().all(u8::is_ascii_digit))
}

fn counts_up<'a>(words: impl Iterator<Item = &'a [u8]>) -> bool {
    (0..).zip(words).all(|(at, word)| whole_number(word) == Some(at))
}

fn has_row_numbers(rows: &[u8]) -> bool {
    counts_up(lines(rows).take(3).filter_map(|row| words(row).next()))
}

/// A header without its first name, if that names an index: `index`, or a word before numbered
/// columns, as in `y,x0,x1`.
fn without_index_name<'a>(header: &'a [u8], rows: &[u8]) -> &'a [u8] {
    let end = header.iter().position(|&byte| is_separator(byte) || byte == b'\t');
    let (name, rest) = header.split_at(end.unwrap_or(0));
    let name = words(name).next().unwrap_or_default().to_ascii_lowercase();
    let is_numbered = |(at, word): (usize, &[u8])| word.ends_with(at.to_string().as_bytes());
    let is_index = matches!(&name[..], b"index" | b"id" | b"unnamed:")
        || (name.last().is_some_and(u8::is_ascii_alphabetic)
            && words(rest).count() > 1
            && words(rest).enumerate().all(is_numbered));
    if is_index && has_row_numbers(rows) { rest } else { header }
}

/// The separator of a table's columns, if the `header` names all of them but the first.
fn index(header: &[u8], indent: u64, rows: &[u8]) -> Option<u8> {
    let (header, row) = (header.strip_prefix(b"\"\"").unwrap_or(header), first_line(rows));
    let (separator, names) = match header {
        [mark, names @ ..] if is_separator(*mark) || *mark == b'\t' => (*mark, names),
        _ if indent == 0 => return None,
        _ if header.contains(&b'\t') => (b'\t', header),
        // A title may be indented too, so the first column must show that it is no cells.
        _ if has_row_numbers(rows) => (if row.contains(&b'\t') { b'\t' } else { b' ' }, header),
        _ => return None,
    };
    let (mut names, mut columns) = (fields(names, separator), fields(row, separator));
    if names.pop_if(|name| name.is_empty()).is_some() {
        columns.pop_if(|column| column.is_empty());
    }
    // In a spreadsheet, a row of cells may start with an empty field as well.
    let is_cells = names.iter().all(|name| words::is_row(name)) && !counts_up(words(header));
    let fits = names.len() + 1 == columns.len();
    (fits && !is_cells && !names.contains(&&b""[..])).then_some(separator)
}

fn fields(line: &[u8], separator: u8) -> Vec<&[u8]> {
    let mut in_quotes = false;
    let fields = line.trim_ascii_end().split(|&byte| {
        in_quotes ^= byte == b'"';
        byte == separator && !in_quotes
    });
    fields.filter(|field| separator != b' ' || !field.is_empty()).collect()
}
