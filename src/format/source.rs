//! Clean text, a buffer at a time, with the place of every byte known.

use std::io::Read;

use super::clean::{Cleaner, LOOKAHEAD};
use crate::error::{Error, Limit, ParseError, Result, excerpt};
use crate::platform::Budget;

/// The most bytes that are read, after decompression, and so also the most that are written.
pub(super) const MAX_FILE_BYTES: u64 = 4 << 30;

const CHUNK: usize = 64 << 10;

/// The most of a line that is shown at once. Only comments and bodies are ever longer.
pub(super) const LONGEST_LINE: usize = 16 << 10;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    line: u64,
    column: u64,
}

impl Place {
    /// A place in a file that has no lines.
    pub(super) fn of_byte(offset: u64) -> Self {
        Self { line: 1, column: offset + 1 }
    }

    /// How many characters come before it on its line.
    pub(super) fn margin(self) -> u64 {
        self.column - 1
    }

    pub(super) fn after(self, text: &[u8]) -> Self {
        let characters =
            |text: &[u8]| text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u64;
        match memchr::memrchr(b'\n', text) {
            None => Self { column: self.column + characters(text), ..self },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text).count() as u64,
                column: 1 + characters(&text[last + 1..]),
            },
        }
    }

    /// An error about `text`, which starts at this place.
    pub(super) fn error(self, text: &[u8], message: impl ToString) -> Error {
        let found = excerpt(&to_text(first_line(&text[..text.len().min(200)])), 32);
        let (Self { line, column }, message) = (self, message.to_string());
        Box::new(ParseError { path: None, line, column, message, found }).into()
    }
}

pub(super) fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())]
}

/// The text from the start of each line that shows anything.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = std::iter::successors(Some(text), |rest| {
        Some(rest[first_line(rest).len()..].trim_ascii_start())
    });
    starts.take_while(|rest| !rest.is_empty())
}

/// Reads bytes as UTF-8, or failing that as Latin-1.
pub(super) fn to_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from)
}

pub(super) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    bytes_read: u64,
    ended: bool,
    raw: Vec<u8>,
    cleaner: Cleaner,
    text: Vec<u8>,
    /// The first byte of `text` that has not been consumed.
    start: usize,
    /// A byte of `text` at or before `start`, and its place. Lines are counted only on demand.
    known: (usize, Place),
}

impl<'a> Source<'a> {
    pub(super) fn new(input: Box<dyn Read + 'a>) -> Self {
        Self {
            input,
            bytes_read: 0,
            ended: false,
            raw: Vec::new(),
            cleaner: Cleaner::default(),
            text: Vec::new(),
            start: 0,
            known: (0, Place { line: 1, column: 1 }),
        }
    }

    /// The text ahead: at least `least` bytes of it, unless the input ends first.
    #[inline]
    pub(super) fn peek(&mut self, least: usize) -> Result<&[u8]> {
        while self.text.len() - self.start < least && !self.ended {
            self.refill()?;
        }
        Ok(&self.text[self.start..])
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.known = (0, self.place());
        self.text.drain(..std::mem::take(&mut self.start));
        let count = self.input.by_ref().take(CHUNK as u64).read_to_end(&mut self.raw)?;
        self.bytes_read += count as u64;
        if self.bytes_read > MAX_FILE_BYTES {
            return Err(Limit::InputSize.into());
        }
        self.ended = count < CHUNK;
        let end = if self.ended { self.raw.len() } else { self.raw.len() - LOOKAHEAD };
        let cleaned = self.cleaner.clean(&self.raw, end, &mut self.text);
        self.raw.drain(..cleaned);
        Ok(())
    }

    /// The next [`LONGEST_LINE`] bytes, or as many as there are.
    #[inline]
    pub(super) fn peek_ahead(&mut self) -> Result<&[u8]> {
        let text = self.peek(LONGEST_LINE)?;
        Ok(&text[..text.len().min(LONGEST_LINE)])
    }

    /// The rest of the line, or its first [`LONGEST_LINE`] bytes.
    #[inline]
    pub(super) fn peek_line(&mut self) -> Result<&[u8]> {
        self.peek_ahead().map(first_line)
    }

    #[inline]
    pub(super) fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// Consumes the bytes that `skipped` accepts, and returns the one after them.
    #[inline]
    pub(super) fn skip_while(&mut self, mut skipped: impl FnMut(u8) -> bool) -> Result<Option<u8>> {
        loop {
            let text = self.peek(1)?;
            let count = text.iter().take_while(|&&byte| skipped(byte)).count();
            let next = text.get(count).copied();
            self.consume(count);
            if next.is_some() || count == 0 {
                return Ok(next);
            }
        }
    }

    /// Consumes all that is left, if it takes no more than half of the budget.
    pub(super) fn rest(&mut self, budget: Budget) -> Result<Vec<u8>> {
        let most = usize::try_from(budget.bytes() / 2).unwrap_or(usize::MAX - 1);
        budget.check(2 * self.peek(most + 1)?.len() as u64)?;
        self.known = (0, self.place());
        self.text.drain(..std::mem::take(&mut self.start));
        Ok(std::mem::take(&mut self.text))
    }

    /// Skips blanks and line ends, and returns the byte after them.
    #[inline]
    pub(super) fn skip_space(&mut self) -> Result<Option<u8>> {
        self.skip_while(|byte| byte.is_ascii_whitespace())
    }

    pub(super) fn place(&mut self) -> Place {
        self.known = (self.start, self.known.1.after(&self.text[self.known.0..self.start]));
        self.known.1
    }

    /// An error about the text ahead.
    pub(super) fn error(&mut self, message: impl ToString) -> Error {
        self.place().error(&self.text[self.start..], message)
    }
}
