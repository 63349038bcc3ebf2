//! The line `x = 3, y = 3, rule = B3/S23`, which a paste may have joined to its neighbours.

use crate::error::Result;
use crate::format::reader::Reader;
use crate::format::source::{LONGEST_LINE, first_line, to_text};
use crate::rule::Rule;

/// The key, and where its value starts, if the text starts with `key =`.
fn key(text: &[u8]) -> Option<(&[u8], usize)> {
    let (key, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let value = rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    (!key.is_empty()).then_some((key, text.len() - value.len()))
}

pub(in crate::format) fn is_header(line: &[u8]) -> bool {
    key(line).is_some_and(|(key, _)| key.eq_ignore_ascii_case(b"x"))
}

/// If the rest of the input is a whole RLE file on one line, comments first, their length.
pub(in crate::format) fn comments_before_header(ahead: &[u8]) -> Option<usize> {
    let line = first_line(ahead).trim_ascii_end();
    let is_all = ahead.len() < LONGEST_LINE && ahead[line.len()..].trim_ascii().is_empty();
    (line.starts_with(b"#") && line.ends_with(b"!") && is_all)
        .then(|| (1..line.len()).rfind(|&at| line[at - 1] == b' ' && is_header(&line[at..])))?
}

/// What a header says, if there is one.
#[derive(Default)]
pub(super) struct Declared {
    /// The width and height.
    pub(super) size: Option<(u64, u64)>,
    pub(super) has_rule: bool,
}

pub(super) fn read(reader: &mut Reader<'_>) -> Result<Declared> {
    if !is_header(reader.source.peek_line()?) {
        return Ok(Declared::default());
    }
    let (mut width, mut height, mut has_rule) = (0, 0, false);
    while let Some((key, start)) = key(reader.source.peek_line()?) {
        let key = key.to_ascii_lowercase();
        reader.source.consume(start);
        match &key[..] {
            b"x" => width = size(reader)?,
            b"y" => height = size(reader)?,
            b"rule" => has_rule |= rule(reader)?,
            _ => {
                let length = value(reader.source.peek_line()?).len();
                reader.source.consume(length);
            }
        }
        reader
            .source
            .skip_while(|byte| byte.is_ascii_whitespace() || byte == b',' || byte == b';')?;
    }
    Ok(Declared { size: Some((width, height)), has_rule })
}

fn size(reader: &mut Reader<'_>) -> Result<u64> {
    if !reader.source.peek(1)?.first().is_some_and(u8::is_ascii_digit) {
        return Err(reader.source.error("expected a size, as a whole number"));
    }
    let mut size = 0u64;
    reader.source.skip_while(|byte| {
        if byte.is_ascii_digit() {
            size = size.saturating_mul(10).saturating_add((byte - b'0').into());
        }
        byte.is_ascii_digit()
    })?;
    Ok(size)
}

/// The rest of the line up to the next key, or to a body that shares the line.
fn value(line: &[u8]) -> &[u8] {
    let next_key = (0..line.len())
        .find(|&at| line[at] == b',' && key(line[at + 1..].trim_ascii_start()).is_some());
    let body = || {
        let row_end = line.iter().position(|byte| b"$!".contains(byte))?;
        line[..row_end].iter().position(u8::is_ascii_whitespace)
    };
    &line[..next_key.or_else(body).unwrap_or(line.len())]
}

/// Reads the value of `rule`, and says whether there was one.
fn rule(reader: &mut Reader<'_>) -> Result<bool> {
    const MOST_WORDS: usize = 6;
    let line = reader.source.peek_line()?;
    let trimmed = |text: &[u8]| to_text(text).trim_end_matches([',', ';', ' ', '\t']).to_owned();

    // A rule may have spaces in it, and a body may follow: the longest start that parses wins.
    let ends =
        (0..=line.len()).filter(|&at| line.get(at).is_none_or(|byte| b" \t,".contains(byte)));
    let longest =
        ends.take(MOST_WORDS).filter(|&end| trimmed(&line[..end]).parse::<Rule>().is_ok()).last();
    let has_body = line.iter().any(|byte| b"$!".contains(byte));
    let length = longest.filter(|_| has_body).unwrap_or(value(line).len());
    let text = trimmed(&line[..length]);
    if !text.is_empty() {
        reader.set_rule(&text).map_err(|error| reader.source.error(error))?;
    }
    reader.source.consume(length);
    Ok(!text.is_empty())
}
