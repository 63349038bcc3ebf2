//! apgcodes such as `xq4_153`: Catagolue's names for objects, which also spell out their cells.
//!
//! The cells are cut into strips five rows high, and each column of a strip is one symbol.

use super::metadata::HASH_MARKERS;
use super::reader::{Preamble, Reader};
use crate::error::Result;
use crate::quadtree::{Canvas, Tree};

const SYMBOLS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: usize = 5;

/// Whether the line starts like an apgcode, of a kind that has cells or not.
pub(super) fn has_prefix(line: &[u8]) -> bool {
    match line {
        [b'x', b's' | b'p' | b'q', rest @ ..] | [b'y', b'l', rest @ ..] => {
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            digits > 0 && rest.get(digits) == Some(&b'_') && !line.contains(&b' ')
        }
        _ => line.starts_with(b"ov_") || line.starts_with(b"zz_"),
    }
}

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    reader.take_comments(preamble, HASH_MARKERS);
    let line = reader.line()?;
    let Some((prefix, rest)) = line.text.split_once('_').filter(|_| line.text.starts_with('x'))
    else {
        return Err(
            line.refusal("only apgcodes that start with xs, xp or xq spell out their cells")
        );
    };
    // Catagolue's addresses give the rule after a slash.
    let (code, rule) = rest.split_once('/').map_or((rest, None), |(code, rule)| (code, Some(rule)));
    rule.map_or(Ok(()), |rule| reader.set_rule_from(&line, rule))?;

    let mut canvas = Canvas::new(reader.budget);
    let (mut x, mut top, mut population) = (0, 0, 0u64);
    let mut symbols = code.char_indices().map(|(at, symbol)| {
        let value = SYMBOLS.iter().position(|&known| char::from(known) == symbol);
        value.ok_or_else(|| line.error(&code[at..], "expected a digit or a lower-case letter"))
    });
    let cut_short = || line.refusal("the apgcode is cut short");
    while let Some(value) = symbols.next().transpose()? {
        match SYMBOLS[value] {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += 4 + symbols.next().ok_or_else(cut_short)?? as i128,
            b'z' => (x, top) = (0, top + STRIP_HEIGHT as i128),
            _ => {
                (0..STRIP_HEIGHT).try_for_each(|row| {
                    canvas.draw_bits(x, top + row as i128, value as u64 >> row & 1)
                })?;
                (x, population) = (x + 1, population + u64::from(value.count_ones()));
            }
        }
    }
    if code.is_empty() {
        return Err(cut_short());
    }
    if prefix.strip_prefix("xs").is_some_and(|claimed| claimed.parse() != Ok(population)) {
        let fault = format!("expected xs{population}, since the code has that many cells");
        return Err(line.error(prefix, fault));
    }
    if reader.source.skip_space()?.is_some() {
        return Err(reader.source.error("expected nothing after the apgcode"));
    }
    reader.place_unpositioned(canvas)
}

/// Spells out cells that lie in a box of the given size.
pub(crate) fn encode(
    cells: impl Iterator<Item = (usize, usize)>,
    width: usize,
    height: usize,
) -> String {
    let mut columns = vec![0; width * height.div_ceil(STRIP_HEIGHT)];
    for (x, y) in cells {
        columns[y / STRIP_HEIGHT * width + x] |= 1 << (y % STRIP_HEIGHT);
    }
    let mut code = String::new();
    for (index, strip) in columns.chunks(width).enumerate() {
        if index > 0 {
            code.push('z');
        }
        let mut gap = 0;
        for &column in strip {
            if column == 0 {
                gap += 1;
                continue;
            }
            while gap > 39 {
                code.push_str("yz");
                gap -= 39;
            }
            match std::mem::take(&mut gap) {
                short @ 0..4 => code.push_str(["", "0", "w", "x"][short]),
                long => code.extend(['y', SYMBOLS[long - 4].into()]),
            }
            code.push(SYMBOLS[column].into());
        }
    }
    code
}
