//! The code round a matrix or a list: `board = np.array(…, dtype=int)`.

use super::object::is_object;
use super::scanner::{ScanLimit, Scanner};
use super::words::{self, first_word, is_closer, is_opener, is_quote};
use crate::error::Result;
use crate::format::source::first_line;

/// The most code that may come before the brackets, or after them.
const LONGEST_CODE: usize = 200;

/// What Rust puts before each pair of brackets.
pub(super) const VEC_MACRO: &[u8] = b"vec!";

/// Brackets with numbers in them.
#[derive(Clone, Copy)]
pub(in crate::format) struct Brackets {
    /// How many bytes of code come before them.
    pub(in crate::format) at: usize,
    pub(in crate::format) is_nested: bool,
    /// The first numbers are written `(x, y)` or `{"x": x, "y": y}`.
    pub(in crate::format) hold_pairs: bool,
}

/// The brackets that open on the first line of `text`, if they are a board's.
pub(in crate::format) fn find_brackets(text: &[u8]) -> Option<Brackets> {
    let line = first_line(text);
    let reach = if line.trim_ascii_end().ends_with(b"(") {
        text.len() + 1 - text[line.len()..].trim_ascii_start().len()
    } else {
        line.len()
    };
    (0..reach.min(text.len()).min(LONGEST_CODE))
        .filter(|&at| is_opener(text[at]) && leads_to_a_value(&text[..at], text[at]))
        .find_map(|at| look_inside(text, at))
}

/// Whether a bracket after this code opens a value, and not a subscript, a call or an aside.
fn leads_to_a_value(code: &[u8], opener: u8) -> bool {
    match code.trim_ascii_end() {
        [] | [.., b'=' | b':' | b'&'] | [.., b'<', b'-'] => true,
        [.., name, b'('] => name.is_ascii_alphanumeric(),
        // A type, as in `new int[][]{` and `[][]int{`.
        code => {
            code.ends_with(VEC_MACRO)
                || (opener == b'{' && code.windows(2).any(|pair| pair == b"[]"))
        }
    }
}

fn look_inside(text: &[u8], at: usize) -> Option<Brackets> {
    let (mut rest, mut depth, mut innermost) = (&text[at..], 0, text[at]);
    loop {
        rest = match rest.trim_ascii_start() {
            cell if depth == 1 && is_object(cell) => {
                return Some(Brackets { at, is_nested: true, hold_pairs: true });
            }
            [opener, rest @ ..] if is_opener(*opener) => {
                (depth, innermost) = (depth + 1, *opener);
                rest
            }
            [quote, rest @ ..] if is_quote(*quote) => rest,
            comment @ ([b'/', b'/', ..] | [b'#', b' ', ..]) => {
                &comment[first_line(comment).len()..]
            }
            rest if rest.starts_with(VEC_MACRO) => &rest[VEC_MACRO.len()..],
            _ => break,
        };
    }
    let rest = rest.trim_ascii_start();
    let group = rest.split(|&byte| is_closer(byte)).next().unwrap_or_default();
    let is_nested = depth > 1;
    let is_bare = at == 0 && (is_nested || group.is_empty());
    (is_bare || words::is_value(first_word(rest)) || (group.is_empty() && innermost == b'[')).then(
        || {
            let is_number = |word: &[u8]| !word[0].is_ascii_alphabetic();
            let mut words = words::words(group);
            let hold_pairs =
                innermost == b'(' && words.clone().count() == 2 && words.all(is_number);
            Brackets { at, is_nested, hold_pairs }
        },
    )
}

/// Passes over any code before the brackets, and says what they are like.
pub(super) fn pass_lead_in(scanner: &mut Scanner<'_, '_>) -> Result<Option<Brackets>> {
    let brackets = find_brackets(scanner.source.peek_ahead()?);
    scanner.pass(brackets.map_or(0, |brackets| brackets.at))?;
    Ok(brackets)
}

/// Passes over what may follow the last bracket, which must be all that is left.
pub(super) fn pass_ending(scanner: &mut Scanner<'_, '_>) -> Result<()> {
    if scanner.skip(ScanLimit::Text)? == Some(b',') {
        // The other arguments of a call.
        let ahead = scanner.source.peek(LONGEST_CODE)?.iter().take(LONGEST_CODE);
        let code: Vec<u8> = ahead.copied().take_while(|byte| !b"[{".contains(byte)).collect();
        let is_named = code[1..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic);
        let end = code.iter().rposition(|&byte| byte == b')').filter(|_| is_named);
        scanner.pass(end.unwrap_or(0))?;
    }
    loop {
        match scanner.skip(ScanLimit::Text)? {
            Some(b')' | b',' | b';') => scanner.pass(1)?,
            Some(_) => return Err(scanner.source.error("expected nothing after the board")),
            None => return Ok(()),
        }
    }
}
