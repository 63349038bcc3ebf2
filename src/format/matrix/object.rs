//! JSON objects: one round a board or a list, and those that are each a cell. Python's dictionaries
//! and JavaScript's literals differ only in their quotation marks.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::LOOKAHEAD;
use super::axis::{Axis, axis};
use super::scanner::{ScanLimit, Scanner};
use super::words::{self, ends_word};
use crate::error::{Error, MOST_DIGITS, Result, excerpt};
use crate::format::reader::{Corner, Line};
use crate::format::source::{Place, first_line, to_text};

/// The length of the key or value that `text` starts with, and what it says. An array is neither.
fn token(text: &[u8]) -> Option<(usize, String)> {
    match text {
        [b'"' | b'{', ..] => {
            let mut values = Deserializer::from_slice(text).into_iter();
            let said = match values.next()?.ok()? {
                Value::String(string) => string,
                object => object.to_string(),
            };
            Some((values.byte_offset(), said))
        }
        [b'\'', rest @ ..] => {
            memchr::memchr(b'\'', first_line(rest)).map(|end| (end + 2, to_text(&rest[..end])))
        }
        _ => {
            let word = text.split(|&byte| ends_word(byte) || byte == b':').next()?;
            (!word.is_empty()).then(|| (word.len(), to_text(word)))
        }
    }
}

/// Whether the text starts with a brace, a key and a colon.
pub(in crate::format) fn is_object(text: &[u8]) -> bool {
    let Some(members) = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start) else { return false };
    !members.starts_with(b"{")
        && token(members)
            .is_some_and(|(end, _)| members[end..].trim_ascii_start().starts_with(b":"))
}

fn read_token(scanner: &mut Scanner<'_, '_>, expected: &str) -> Result<Line> {
    let place = scanner.source.place();
    let Some((length, text)) = token(scanner.source.peek_ahead()?) else {
        return Err(scanner.expected(expected));
    };
    scanner.pass(length)?;
    Ok(Line { place, text })
}

/// Reads the next key and goes to its value, or else goes to the closing brace.
fn next_key(scanner: &mut Scanner<'_, '_>) -> Result<Option<Line>> {
    if scanner.skip_separator(ScanLimit::Quote)? == Some(b'}') {
        return Ok(None);
    }
    let key = read_token(scanner, "a key, or }")?;
    if scanner.skip(ScanLimit::Quote)? != Some(b':') {
        return Err(scanner.expected(": after a key"));
    }
    scanner.pass(1)?;
    scanner.skip(ScanLimit::Quote)?;
    Ok(Some(key))
}

fn set_once<T>(slot: &mut Option<T>, value: T, key: &Line) -> Result<()> {
    slot.replace(value).map_or(Ok(()), |_| Err(key.refusal("expected this key only once")))
}

/// Reads a cell such as `{"x": 3, "y": 4}`.
pub(super) fn read_cell(scanner: &mut Scanner<'_, '_>) -> Result<(i64, i64)> {
    let (mut x, mut y) = (None, None);
    scanner.pass(1)?;
    while let Some(key) = next_key(scanner)? {
        let value = read_token(scanner, "a number")?;
        let name = key.text.to_ascii_lowercase();
        let slot = match axis(name.as_bytes()) {
            Some(Axis::X) => &mut x,
            Some(Axis::Y) => &mut y,
            _ if matches!(&*name, "id" | "index") => continue,
            _ if words::cell(value.text.as_bytes()) == Some(1) && !name.contains("dead") => {
                continue;
            }
            _ => {
                let fault = "this key could say that the cell is dead: list only the live cells, \
                             each with x and y alone";
                return Err(key.refusal(fault));
            }
        };
        let number = words::whole_number(value.text.as_bytes())
            .ok_or_else(|| value.refusal(format!("expected {}", words::COORDINATE)))?;
        set_once(slot, number, &key)?;
    }
    let cell = x.zip(y).ok_or_else(|| scanner.expected(r#"both "x" and "y" in each cell"#))?;
    scanner.pass(1)?;
    scanner.gap.clear();
    Ok(cell)
}

/// The members of an object round a board or a list, as far as they have been read. Exactly one is
/// an array. Of the rest, only the corner and the rule count.
#[derive(Default)]
pub(super) struct Wrapper {
    array_key: Option<String>,
    x: Option<BigInt>,
    y: Option<BigInt>,
    pub(super) rule: Option<Line>,
}

impl Wrapper {
    /// Reads up to the array.
    pub(super) fn open(scanner: &mut Scanner<'_, '_>) -> Result<Self> {
        // Without a look ahead, the first of two arrays might be refused for what it holds.
        let (place, ahead) = (scanner.source.place(), scanner.source.peek(LOOKAHEAD)?);
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_slice(ahead).unwrap_or_default();
        let mut arrays = members.iter().filter(|(_, value)| value.get().starts_with('['));
        if let Some(((first, _), (second, _))) = arrays.next().zip(arrays.next()) {
            return Err(two_arrays(place, first, second));
        }

        let mut wrapper = Self::default();
        scanner.pass(1)?;
        wrapper.read_members(scanner)?;
        match wrapper.array_key {
            Some(_) => Ok(wrapper),
            None => Err(scanner.expected("a board or a list of cells as an array in this object")),
        }
    }

    /// Reads what follows the array. Returns the corner, if there is one.
    pub(super) fn close(&mut self, scanner: &mut Scanner<'_, '_>) -> Result<Option<Corner>> {
        self.read_members(scanner)?;
        if self.x.is_some() != self.y.is_some() {
            return Err(scanner.expected(r#"both "x" and "y", or neither"#));
        }
        scanner.pass(1)?;
        Ok(self.x.take().zip(self.y.take()))
    }

    /// Reads up to the array or the closing brace.
    fn read_members(&mut self, scanner: &mut Scanner<'_, '_>) -> Result<()> {
        while let Some(key) = next_key(scanner)? {
            if scanner.source.peek(1)?.starts_with(b"[") {
                let earlier = self.array_key.replace(key.text.clone());
                return earlier
                    .map_or(Ok(()), |first| Err(two_arrays(key.place, &first, &key.text)));
            }
            let value = read_token(scanner, "a value")?;
            match &*key.text.to_ascii_lowercase() {
                "x" => set_once(&mut self.x, big_number(&value)?, &key)?,
                "y" => set_once(&mut self.y, big_number(&value)?, &key)?,
                _ if matches!(&*value.text, "null" | "None") => {}
                "rule" | "rules" | "rulestring" => set_once(&mut self.rule, value, &key)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn big_number(value: &Line) -> Result<BigInt> {
    let word = Some(value.text.as_bytes()).filter(|word| word.len() <= MOST_DIGITS);
    word.and_then(|word| {
        BigInt::parse_bytes(word, 10).or(words::whole_number(word).map(From::from))
    })
    .ok_or_else(|| value.refusal("expected a whole number"))
}

fn two_arrays(place: Place, first: &str, second: &str) -> Error {
    let [first, second] = [first, second].map(|key| excerpt(key, 32));
    place.error(b"", format!(r#"both "{first}" and "{second}" are arrays: keep only the cells"#))
}
