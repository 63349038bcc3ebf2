//! Stepping over what lies between words, and remembering how it looked.

use super::words::{self, LONGEST_WORD, is_quote, is_separator};
use crate::error::{Error, Result};
use crate::format::source::Source;

/// Blanks are not remembered beyond so many bytes of a gap.
const ROOMY_GAP: usize = 1 << 10;

/// So much punctuation with no cell in it is no board.
const LONGEST_GAP: usize = 64 << 10;

/// What stops a scan, though otherwise it would be one more blank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScanLimit {
    Line,
    Quote,
    Text,
}

pub(super) struct Scanner<'s, 'a> {
    pub(super) source: &'s mut Source<'a>,
    /// What has been passed since this was last cleared, without comments.
    pub(super) gap: Vec<u8>,
    pub(super) in_quotes: bool,
}

impl<'s, 'a> Scanner<'s, 'a> {
    pub(super) fn new(source: &'s mut Source<'a>) -> Self {
        Self { source, gap: Vec::new(), in_quotes: false }
    }

    /// Passes over bytes that have been seen ahead.
    pub(super) fn pass(&mut self, count: usize) -> Result<()> {
        if self.gap.len() > LONGEST_GAP {
            return Err(self.source.error("expected a cell after so much punctuation"));
        }
        self.gap.extend_from_slice(&self.source.peek(count)?[..count]);
        self.source.consume(count);
        Ok(())
    }

    /// Passes over blanks, quotation marks and comments, and returns the byte after them.
    pub(super) fn skip(&mut self, reach: ScanLimit) -> Result<Option<u8>> {
        loop {
            let next = self.source.peek(1)?.first().copied();
            match next {
                Some(b'\n') if reach == ScanLimit::Line => return Ok(next),
                Some(byte) if reach == ScanLimit::Quote && is_quote(byte) => return Ok(next),
                Some(byte) if byte.is_ascii_whitespace() && self.gap.len() > ROOMY_GAP => {
                    self.source.consume(1);
                }
                Some(byte) if byte.is_ascii_whitespace() || is_quote(byte) => {
                    self.in_quotes = (self.in_quotes ^ is_quote(byte)) && byte != b'\n';
                    self.pass(1)?;
                }
                Some(b'#' | b'/') if self.is_at_comment()? => {
                    self.source.skip_while(|byte| byte != b'\n')?;
                }
                _ => return Ok(next),
            }
        }
    }

    /// A spreadsheet's `#N/A` stands for a cell, and is no comment.
    fn is_at_comment(&mut self) -> Result<bool> {
        let starts_line = self.gap.iter().rfind(|byte| !b" \t".contains(byte)) == Some(&b'\n');
        let rest = self.source.peek_line()?;
        Ok(match rest {
            [b'/', b'/', ..] | [b'#'] | [b'#', b' ', ..] => true,
            [b'#', ..] => starts_line && !words::resembles_row(rest),
            _ => false,
        })
    }

    /// Like [`skip`](Self::skip), and over one comma or semicolon.
    pub(super) fn skip_separator(&mut self, reach: ScanLimit) -> Result<Option<u8>> {
        if self.skip(reach)?.is_some_and(is_separator) {
            self.pass(1)?;
        }
        self.skip(reach)
    }

    /// Passes over a row's entry in the index of a table, and the separator after it.
    pub(super) fn pass_label(&mut self, separator: u8) -> Result<()> {
        let end = if self.in_quotes { b'"' } else { separator };
        let length = self.source.peek_line()?.iter().take_while(|&&byte| byte != end).count();
        self.pass(length)?;
        self.skip_separator(ScanLimit::Line).map(drop)
    }

    /// Passes over the rest of the line if it is only empty fields, and says whether it did.
    pub(super) fn skip_empty_fields(&mut self) -> Result<bool> {
        let line = self.source.peek_line()?;
        let is_empty = line
            .iter()
            .all(|&byte| is_separator(byte) || is_quote(byte) || byte.is_ascii_whitespace());
        let length = if is_empty { line.len() } else { 0 };
        self.source.consume(length);
        Ok(is_empty)
    }

    pub(super) fn word(&mut self) -> Result<&[u8]> {
        Ok(words::first_word(self.source.peek(LONGEST_WORD)?))
    }

    /// An error for finding something other than what was expected, or nothing.
    pub(super) fn expected(&mut self, what: impl std::fmt::Display) -> Error {
        const ABBREVIATED: &str = "the array was abbreviated with ... when it was printed; save it \
                                   whole, as numpy.save and numpy.savetxt do";
        let message = match self.source.peek(3) {
            Err(error) => return error,
            Ok([]) => format!("the board is cut short: expected {what}"),
            Ok([b'.', b'.', b'.', ..]) => ABBREVIATED.into(),
            Ok(_) => format!("expected {what}"),
        };
        self.source.error(message)
    }
}
