//! Reading one pair of coordinates after another, however they are bracketed.

use super::object::{self, is_object};
use super::scanner::{ScanLimit, Scanner};
use super::words::{self, closer_of, is_closer, is_opener, is_separator};
use super::wrapping::{self, VEC_MACRO};
use crate::error::Result;
use crate::format::source::Source;

/// Whether the text reads as pairs for long enough to show a negative number.
pub(super) fn has_negative_pair(text: &[u8], index: Option<u8>) -> bool {
    let mut is_negative = false;
    // Any fault is met again, and reported, when the text is really read.
    let _ = for_each_pair(&mut Scanner::new(&mut Source::new(Box::new(text))), index, |pair| {
        is_negative |= pair.first.min(pair.second) < 0;
        Ok(())
    });
    is_negative
}

pub(super) struct Pair {
    pub(super) first: i64,
    pub(super) second: i64,
    /// Whether the numbers were named, and so are x and y.
    pub(super) has_keys: bool,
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
        self.has_integer |= word.iter().all(|byte| byte.is_ascii_digit() || b"+-_".contains(byte));
        self.has_three_places |= word.ends_with(b".000");
        self.has_integer && self.has_three_places
    }
}

/// Reads a list, and says whether it was a tuple of pairs.
pub(super) fn for_each_pair(
    scanner: &mut Scanner<'_, '_>,
    index: Option<u8>,
    mut visit: impl FnMut(Pair) -> Result<()>,
) -> Result<bool> {
    scanner.skip(ScanLimit::Text)?;
    let is_nested = wrapping::pass_lead_in(scanner)?.is_some_and(|brackets| brackets.is_nested);
    let is_tuple = is_nested && scanner.skip(ScanLimit::Text)? == Some(b'(');
    // The brackets that are open: at most those of the list, and those of a pair.
    let mut closers = Vec::new();
    let mut numerals = Numerals::default();
    let most_open = 1 + usize::from(is_nested);
    loop {
        match scanner.skip(ScanLimit::Text)? {
            Some(byte) if is_separator(byte) => scanner.pass(1)?,
            Some(b'{') if is_object(scanner.source.peek_ahead()?) => {
                let (first, second) = object::read_cell(scanner)?;
                visit(Pair { first, second, has_keys: true })?;
            }
            Some(byte) if is_opener(byte) && closers.len() < most_open => {
                closers.push(closer_of(byte));
                scanner.pass(1)?;
            }
            Some(byte) if closers.last() == Some(&byte) => {
                closers.pop();
                scanner.pass(1)?;
                if is_nested && closers.is_empty() {
                    return Ok(is_tuple);
                }
            }
            None | Some(b')' | b'}') if closers.is_empty() => return Ok(is_tuple),
            Some(b'v') if scanner.word()? == VEC_MACRO => scanner.pass(VEC_MACRO.len())?,
            // Directly inside a list of pairs, a number is no pair.
            Some(_) if closers.len() == most_open || closers.is_empty() => {
                index.map_or(Ok(()), |separator| scanner.pass_label(separator))?;
                let (first, second) = pair(scanner, &mut numerals, !closers.is_empty())?;
                visit(Pair { first, second, has_keys: false })?;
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
        let number = number.ok_or_else(|| scanner.expected(words::COORDINATE))?;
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
