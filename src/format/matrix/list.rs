//! Lists of live cells: `(x, y)` pairs, or pairs of any kind under the header `x,y`.

use super::scanner::{ScanLimit, Scanner};
use super::words::{self, closer_of, is_closer, is_opener, is_separator};
use super::wrapping::{self, VEC_MACRO};
use crate::error::Result;
use crate::format::metadata::HASH_MARKERS;
use crate::format::reader::{Preamble, Reader};
use crate::quadtree::{Canvas, Tree};

/// Which coordinate comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Order {
    XFirst,
    YFirst,
}

/// The order that a line such as `x,y` or `row,col` gives. numpy puts a `#` before it.
pub(in crate::format) fn header(line: &[u8]) -> Option<Order> {
    let names = line.strip_prefix(b"#").unwrap_or(line);
    let mut names = words::words(names).map(<[u8]>::to_ascii_lowercase);
    let order = match (&names.next()?[..], &names.next()?[..]) {
        (b"x", b"y") | (b"col" | b"column", b"row") => Order::XFirst,
        (b"y", b"x") | (b"row", b"col" | b"column") => Order::YFirst,
        _ => return None,
    };
    // A table with more columns is a list too, and its rows are refused. A sentence is not.
    let is_table = !line.starts_with(b"#") && !line.contains(&b' ');
    (names.next().is_none() || is_table).then_some(order)
}

pub(in crate::format) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    preamble.lines.iter().for_each(|line| reader.header.metadata.read(&line.text, HASH_MARKERS));
    let order = header(reader.source.peek_line()?);
    if order.is_some() {
        reader.line()?;
    }
    let mut canvas = Canvas::new(reader.budget);
    let mut scanner = Scanner::new(&mut reader.source);
    scanner.skip(ScanLimit::Text)?;
    let start = scanner.source.place();
    let is_nested =
        wrapping::pass_lead_in(&mut scanner)?.is_some_and(|brackets| brackets.is_nested);
    let is_tuple = is_nested && scanner.skip(ScanLimit::Text)? == Some(b'(');

    // Pairs of 0 and 1 are also the rows of a narrow matrix. One that comes twice suggests that.
    let (mut are_cells, mut seen, mut repeats) = (true, [[false; 2]; 2], false);
    for_each_pair(&mut scanner, is_nested, order.is_some(), |first, second| {
        match (first, second) {
            (0 | 1, 0 | 1) => {
                repeats |= std::mem::replace(&mut seen[first as usize][second as usize], true)
            }
            _ => are_cells = false,
        }
        let (x, y) = if order == Some(Order::YFirst) { (second, first) } else { (first, second) };
        canvas.draw_bits(x.into(), y.into(), 1)
    })?;
    wrapping::pass_ending(&mut scanner)?;
    if order.is_none() && are_cells && (repeats || is_tuple) {
        return Err(start.error(
            b"",
            "these pairs could be coordinates or the rows of a matrix: for coordinates put the line \
             x,y above them, and for a matrix use [ ] in place of ( )",
        ));
    }
    canvas.into_tree()
}

/// How the coordinates have been written so far.
#[derive(Default)]
struct Numerals {
    has_integer: bool,
    /// There was one like `12.000`, which only a list of floats shows to be twelve.
    has_three_places: bool,
}

impl Numerals {
    fn disagree_after(&mut self, word: &[u8]) -> bool {
        self.has_integer |= word.iter().all(|byte| byte.is_ascii_digit() || b"+-".contains(byte));
        self.has_three_places |= word.ends_with(b".000");
        self.has_integer && self.has_three_places
    }
}

fn for_each_pair(
    scanner: &mut Scanner<'_, '_>,
    is_nested: bool,
    has_header: bool,
    mut visit: impl FnMut(i64, i64) -> Result<()>,
) -> Result<()> {
    // The brackets that are open: at most those of the list, and those of a pair.
    let mut closers = Vec::new();
    let mut numerals = Numerals::default();
    let most_open = 1 + usize::from(is_nested);
    loop {
        match scanner.skip(ScanLimit::Text)? {
            Some(byte) if is_separator(byte) => scanner.pass(1)?,
            Some(byte) if is_opener(byte) && closers.len() < most_open => {
                closers.push(closer_of(byte));
                scanner.pass(1)?;
            }
            Some(byte) if closers.last() == Some(&byte) => {
                closers.pop();
                scanner.pass(1)?;
                if is_nested && closers.is_empty() {
                    return Ok(());
                }
            }
            None | Some(b')') if closers.is_empty() => return Ok(()),
            Some(b'v') if scanner.word()? == VEC_MACRO => scanner.pass(VEC_MACRO.len())?,
            _ if closers.last() == Some(&b')') || has_header => {
                let (first, second) = pair(scanner, &mut numerals, !closers.is_empty())?;
                visit(first, second)?;
            }
            _ => return Err(scanner.expected("a pair such as (3, 4), or the end of the list")),
        }
    }
}

/// Reads two numbers, which must be all that their brackets or their line hold.
fn pair(
    scanner: &mut Scanner<'_, '_>,
    numerals: &mut Numerals,
    is_bracketed: bool,
) -> Result<(i64, i64)> {
    let reach = if is_bracketed { ScanLimit::Text } else { ScanLimit::Line };
    let mut coordinate = || {
        let word = scanner.word()?;
        let (length, number) = (word.len(), words::whole_number(word));
        if numerals.disagree_after(word) {
            return Err(scanner.source.error(
                "among plain integers, the point in a number like 1.000 could mark thousands or \
                 decimals: write every coordinate without one",
            ));
        }
        let number = number
            .ok_or_else(|| scanner.expected("a coordinate: a whole number within 64 bits"))?;
        scanner.source.consume(length);
        scanner.gap.clear();
        scanner.skip_separator(reach).map(|next| (number, next))
    };
    let ((first, _), (second, next)) = (coordinate()?, coordinate()?);
    let is_all =
        if is_bracketed { next.is_some_and(is_closer) } else { scanner.skip_empty_fields()? };
    if is_all {
        Ok((first, second))
    } else {
        Err(scanner.expected("the end of the pair, after x and y"))
    }
}
