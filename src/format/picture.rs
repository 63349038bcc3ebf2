//! The rows of a picture, a symbol to a cell, which plaintext and Life 1.05 share.

use super::source::Source;
use crate::error::Result;
use crate::quadtree::Canvas;

const DEAD: &[u8] = b".-_";
const ALIVE: &[u8] = b"Oo*Xx#";

/// For each byte, its bit in a set of [`Symbols`], with those for dead cells lowest.
const BITS: [u16; 256] = {
    let (mut bits, mut index) = ([0; 256], 0);
    while index < DEAD.len() + ALIVE.len() {
        let symbol = if index < DEAD.len() { DEAD[index] } else { ALIVE[index - DEAD.len()] };
        bits[symbol as usize] = 1 << index;
        index += 1;
    }
    bits
};

pub(super) fn is_symbol(byte: u8) -> bool {
    BITS[usize::from(byte)] != 0
}

pub(super) fn is_alive(byte: u8) -> bool {
    BITS[usize::from(byte)] >> DEAD.len() != 0
}

pub(super) fn is_dead(byte: u8) -> bool {
    is_symbol(byte) && !is_alive(byte)
}

/// A set of symbols.
#[derive(Clone, Copy, Default)]
pub(super) struct Symbols(u16);

impl Symbols {
    fn first_of(self, symbols: &[u8]) -> Option<u8> {
        symbols.iter().copied().find(|&symbol| self.0 & BITS[usize::from(symbol)] != 0)
    }

    /// Its symbols for a dead cell and for a live one, or else the usual ones.
    pub(super) fn dead_and_alive(self) -> [u8; 2] {
        [self.first_of(DEAD).unwrap_or(b'.'), self.first_of(ALIVE).unwrap_or(b'O')]
    }

    pub(super) fn has_live_symbol_besides_hash(self) -> bool {
        self.first_of(ALIVE).is_some_and(|symbol| symbol != b'#')
    }
}

/// Whether two thirds of what shows are bytes of one kind.
pub(super) fn mostly(text: &[u8], is_of_kind: fn(u8) -> bool) -> bool {
    let marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    3 * marks.clone().filter(|&&byte| is_of_kind(byte)).count() >= 2 * marks.count()
}

/// How many different characters show.
pub(super) fn variety(text: &[u8]) -> usize {
    let mut marks: Vec<char> =
        String::from_utf8_lossy(text).split_whitespace().flat_map(str::chars).collect();
    marks.sort_unstable();
    marks.dedup();
    marks.len()
}

/// Whether a line holds only symbols and blanks. `#O` marks an author.
pub(super) fn is_row(line: &[u8]) -> bool {
    !line.starts_with(b"#O ")
        && line.iter().all(|&byte| is_symbol(byte) || byte.is_ascii_whitespace())
}

/// Whether a line is a row with dblife's counts, such as `2.3O`.
pub(super) fn is_counted_row(line: &[u8]) -> bool {
    line.iter().all(|byte| byte.is_ascii_digit() || b".Oo*".contains(byte))
        && !line.starts_with(b"0")
        && line.last().is_some_and(|&byte| is_symbol(byte))
}

/// Whether a line is a row, or one with something wrong in it, and so is no mere comment.
pub(super) fn resembles_row(line: &[u8]) -> bool {
    let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_letter = |&byte: &u8| byte.is_ascii_alphabetic() && !is_symbol(byte);
    // A row with a note after it, but not the rule of `### Title` or `#--- Title`.
    let starts_with_row = word.len() > 2
        && is_row(word)
        && word.iter().any(|&byte| is_alive(byte))
        && word.iter().any(|byte| !b"#*-_".contains(byte));
    let is_damaged_word = word.len() == line.len()
        && word.len() > 2
        && mostly(word, is_symbol)
        && (!word.iter().any(is_letter) || (word.len() > 3 && variety(word) <= 2));
    let is_damaged_row = !line.starts_with(b"#") || word.len() == line.len();
    let is_damaged_row = is_damaged_row && line.contains(&b'.') && mostly(line, is_symbol);
    is_row(line) || starts_with_row || is_damaged_word || is_damaged_row
}

/// Draws rows, and notes which symbols they use.
#[derive(Default)]
pub(super) struct Pen {
    pub(super) blanks_are_dead: bool,
    pub(super) symbols: Symbols,
    pub(super) has_counts: bool,
}

impl Pen {
    /// Draws a row up to its line end, and returns the column after its last symbol.
    pub(super) fn draw_row(
        &mut self,
        source: &mut Source<'_>,
        canvas: &mut Canvas,
        (mut x, y): (i128, i128),
    ) -> Result<i128> {
        let mut end = x;
        loop {
            let (mut bits, mut used, mut shown) = (0u64, 0, 0);
            let next = source.skip_while(|byte| {
                let is_blank = byte == b' ' || byte == b'\t';
                let taken = used < 64 && (is_symbol(byte) || is_blank);
                if taken && (!is_blank || (self.blanks_are_dead && byte == b' ')) {
                    self.symbols.0 |= BITS[usize::from(byte)];
                    bits |= u64::from(is_alive(byte)) << used;
                    used += 1;
                    shown = if is_blank { shown } else { used };
                }
                taken
            })?;
            canvas.draw_bits(x, y, bits)?;
            end = if shown > 0 { x + shown } else { end };
            x += used;
            match next {
                None | Some(b'\n') => return Ok(end),
                Some(_) if used == 64 => {}
                Some(_) => {
                    // All but the last of the repeats, which is read as any other symbol is.
                    let (repeats, symbol) = read_count(source, x)?;
                    canvas.draw_run(x, y, if is_alive(symbol) { repeats - 1 } else { 0 })?;
                    x += i128::from(repeats - 1);
                    self.has_counts = true;
                }
            }
        }
    }
}

/// Reads one of dblife's counts at column `x`, and returns it with the symbol that it repeats.
fn read_count(source: &mut Source<'_>, x: i128) -> Result<(u64, u8)> {
    const LONGEST: usize = 32;
    let ahead = source.peek(LONGEST + 1)?;
    let digits = ahead.iter().take(LONGEST).take_while(|byte| byte.is_ascii_digit()).count();
    // No count is 0 or 1, so those digits are cells of some other kind of picture.
    let is_count = !matches!(ahead[..digits], [] | [b'0', ..] | [b'1']);
    let Some(symbol) = ahead.get(digits).copied().filter(|byte| is_count && b".Oo*".contains(byte))
    else {
        return Err(source.error(
            "unexpected character: expected . or - for a dead cell, or O, *, X or # for a live one",
        ));
    };
    let count = str::from_utf8(&ahead[..digits]).ok().and_then(|digits| digits.parse::<u64>().ok());
    let count = count.filter(|&count| x + i128::from(count) <= i64::MAX.into());
    let count =
        count.ok_or_else(|| source.error("this count is too large: the limit is 2^63 - 1"))?;
    source.consume(digits);
    Ok((count, symbol))
}
