//! The runs of an RLE file, drawn straight into bitmaps.

use std::hint::select_unpredictable;

use crate::error::Result;
use crate::format::listing::LONGEST_SIDE;
use crate::format::metadata::HASH_MARKERS;
use crate::format::reader::Reader;
use crate::format::warning::Warning;
use crate::quadtree::Canvas;

const CUT_SHORT: &str = "the pattern is cut short: expected b, o or $ after a count";
const UNEXPECTED: &str = "unexpected character: expected a count, b, o, $ or !";
const TOO_LARGE: &str = "this count is too large: a row or column is limited to 2^64 cells";

/// Whether a byte is a blank or part of a two-state run.
fn is_ordinary(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"bo$.A".contains(&byte)
}

pub(super) struct RunReader {
    canvas: Canvas,
    origin: (i128, i128),
    /// The columns and rows that a bounded grid has room for.
    room: [Option<u64>; 2],
    overflowed_grid: bool,
    row: u64,
    /// The cells from `column` on that have been read but not drawn, and how many they are.
    column: u128,
    bits: u64,
    used: u64,
    /// The count read so far, or 0.
    count: u64,
}

impl RunReader {
    pub(super) fn new(reader: &Reader<'_>, origin: (i128, i128)) -> Self {
        let grid = reader.header.rule.topology();
        Self {
            canvas: Canvas::new(reader.budget),
            origin,
            room: [grid.x, grid.y].map(|extent| extent.size().map(u64::from)),
            overflowed_grid: false,
            row: 0,
            column: 0,
            bits: 0,
            used: 0,
            count: 0,
        }
    }

    /// Reads up to and including the `!`.
    pub(super) fn read(
        mut self,
        reader: &mut Reader<'_>,
        declared_rows: Option<u64>,
    ) -> Result<Canvas> {
        loop {
            let length = self.read_ordinary(reader.source.peek(1)?)?;
            reader.source.consume(length);
            let (length, state) = match *reader.source.peek(2)? {
                [] if self.count > 0 => return Err(reader.source.error(CUT_SHORT)),
                [] => {
                    let rows = self.row.saturating_add((self.column > 0 || self.used > 0).into());
                    if let Some(declared) = declared_rows.filter(|&declared| rows < declared) {
                        return Err(reader.source.error(format!(
                            "the pattern is cut short: it ends after {rows} of its {declared} rows, with no !"
                        )));
                    }
                    break;
                }
                [b'!', ..] => {
                    reader.source.consume(1);
                    break;
                }
                [b'#', ..] => {
                    let comment = reader.line()?;
                    reader.header.metadata.read(&comment.text, HASH_MARKERS);
                    continue;
                }
                [high @ b'p'..=b'y', low @ b'A'..=b'X', ..] => {
                    (2, 24 * u64::from(high - b'o') + u64::from(low - b'@'))
                }
                [letter @ b'B'..=b'X', ..] => (1, u64::from(letter - b'@')),
                [b'p'..=b'z', ..] => (1, 1),
                [b'0', ..] if self.count == 0 => {
                    return Err(reader.source.error("a count cannot start with 0"));
                }
                [byte, ..] if is_ordinary(byte) && length > 0 => continue,
                [byte, ..] if is_ordinary(byte) => return Err(reader.source.error(TOO_LARGE)),
                _ => return Err(reader.source.error(UNEXPECTED)),
            };
            let alive = reader.is_alive(state).map_err(|fault| reader.source.error(fault))?;
            if state > 1 {
                self.flush()?;
                let length = self.count.max(1).min(self.room_in_row());
                reader.draw_on_layers(state, self.cursor(), length)?;
            }
            if !self.run(alive)? {
                return Err(reader.source.error(TOO_LARGE));
            }
            reader.source.consume(length);
        }
        self.flush()?;
        if self.overflowed_grid {
            reader.warn(Warning::CellsOutsideGrid);
        }
        Ok(self.canvas)
    }

    /// Reads two-state runs and blanks, and returns how many bytes it took before something else,
    /// or a count that is out of range.
    fn read_ordinary(&mut self, text: &[u8]) -> Result<usize> {
        let mut at = 0;
        loop {
            at += self.read_short_runs(&text[at..]);
            let accepted = match text.get(at) {
                Some(&digit @ b'0'..=b'9') => {
                    let count = self.count.checked_mul(10);
                    let count = count.and_then(|tens| tens.checked_add((digit - b'0').into()));
                    self.count = count.unwrap_or(self.count);
                    count.is_some_and(|count| count > 0)
                }
                Some(b'b' | b'.') => self.run(false)?,
                Some(b'o' | b'A') => self.run(true)?,
                Some(b'$') => self.end_rows()?,
                Some(byte) if byte.is_ascii_whitespace() => {
                    at +=
                        text[at + 1..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                    true
                }
                _ => false,
            };
            if !accepted {
                return Ok(at);
            }
            at += 1;
        }
    }

    /// Takes runs for as long as they fit in `bits`. In a soup nothing predicts whether a digit
    /// or a letter comes next, so this loop does not branch on it.
    #[inline]
    fn read_short_runs(&mut self, text: &[u8]) -> usize {
        if self.count >= 64 {
            return 0;
        }
        let Self { mut bits, mut used, mut count, .. } = *self;
        let mut taken = 0;
        for &byte in text {
            let digit = u64::from(byte.wrapping_sub(b'0'));
            let is_tag = (byte == b'b') | (byte == b'o');
            let longer = count * 10 + digit;
            let run = select_unpredictable(is_tag, count.max(1), 0);
            let bad_count = longer.wrapping_sub(1) | u64::from(digit > 9) << 6;
            let excess = select_unpredictable(is_tag, used + run, bad_count);
            if excess >= 63 {
                break;
            }
            bits |= (u64::from(byte == b'o') << run).saturating_sub(1) << used;
            (used, count) = (used + run, select_unpredictable(is_tag, 0, longer));
            taken += 1;
        }
        (self.bits, self.used, self.count) = (bits, used, count);
        taken
    }

    /// Takes a run of any length, unless it makes the row too long.
    fn run(&mut self, alive: bool) -> Result<bool> {
        self.flush()?;
        let length = self.count.max(1);
        if self.column + u128::from(length) > LONGEST_SIDE {
            return Ok(false);
        }
        self.count = 0;
        if length < 32 {
            (self.bits, self.used) = (u64::from(alive) * ((1 << length) - 1), length);
            return Ok(true);
        }
        if alive {
            let kept = length.min(self.room_in_row());
            self.overflowed_grid |= kept < length;
            let (x, y) = self.cursor();
            self.canvas.draw_run(x, y, kept)?;
        }
        self.column += u128::from(length);
        Ok(true)
    }

    fn end_rows(&mut self) -> Result<bool> {
        self.flush()?;
        let Some(row) = self.row.checked_add(self.count.max(1)) else { return Ok(false) };
        (self.row, self.column, self.count) = (row, 0, 0);
        Ok(true)
    }

    fn cursor(&self) -> (i128, i128) {
        (self.origin.0 + self.column as i128, self.origin.1 + i128::from(self.row))
    }

    fn room_in_row(&self) -> u64 {
        match self.room {
            [_, Some(rows)] if self.row >= rows => 0,
            [Some(columns), _] => u128::from(columns).saturating_sub(self.column) as u64,
            [None, _] => u64::MAX,
        }
    }

    #[inline]
    fn flush(&mut self) -> Result<()> {
        if self.bits != 0 {
            let kept = self.bits & ((1 << self.room_in_row().min(63)) - 1);
            self.overflowed_grid |= kept != self.bits;
            let (x, y) = self.cursor();
            self.canvas.draw_bits(x, y, kept)?;
        }
        (self.column, self.bits, self.used) = (self.column + u128::from(self.used), 0, 0);
        Ok(())
    }
}
