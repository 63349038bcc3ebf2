//! numpy's `.npy`: a short header, which is a Python dictionary, and then the array's memory.

use std::io::{BufReader, Read};

use super::array::{Array, RowSink, draw_cells};
use super::dialect::Dialect;
use super::source::{MAX_FILE_BYTES, Place};
use crate::error::{Error, Limit, Result};
use crate::platform::Budget;
use crate::quadtree::Canvas;
use crate::rule::Rule;

pub(super) const MAGIC: &[u8; 6] = b"\x93NUMPY";

/// numpy itself refuses a header of more than 10,000 bytes.
const LONGEST_HEADER: u64 = 1 << 16;

/// The type of an array's items, known by the bytes of the only two values that it may hold.
struct Item {
    name: String,
    one: Vec<u8>,
    /// A float has a second zero.
    negative_zero: Option<Vec<u8>>,
}

impl Item {
    /// Reads a type such as `<i8`: byte order, kind and size.
    fn named(name: &str) -> Option<Self> {
        let code = name.strip_prefix(['<', '>', '|', '=']).unwrap_or(name);
        let (one, size): (u64, usize) = match code {
            "b1" | "i1" | "u1" => (1, 1),
            "i2" | "u2" => (1, 2),
            "i4" | "u4" => (1, 4),
            "i8" | "u8" => (1, 8),
            "f2" => (0x3C00, 2),
            "f4" => (1f32.to_bits().into(), 4),
            "f8" => (1f64.to_bits(), 8),
            _ => return None,
        };
        let bytes = |bits: u64| {
            if name.starts_with('>') {
                bits.to_be_bytes()[8 - size..].to_vec()
            } else {
                bits.to_le_bytes()[..size].to_vec()
            }
        };
        let negative_zero = code.starts_with('f').then(|| bytes(1 << (8 * size - 1)));
        Some(Self { name: name.into(), one: bytes(one), negative_zero })
    }

    fn cell(&self, bytes: &[u8]) -> Option<u8> {
        if bytes.iter().all(|&byte| byte == 0) || self.negative_zero.as_deref() == Some(bytes) {
            Some(0)
        } else {
            bytes.iter().eq(&self.one).then_some(1)
        }
    }

    /// Replaces `cells` by those of the items, up to the first that is neither 0 nor 1.
    fn read_cells(&self, items: &[u8], cells: &mut Vec<u8>) {
        cells.clear();
        if self.one == [1] && items.iter().fold(0, |bits, byte| bits | byte) <= 1 {
            cells.extend_from_slice(items);
        } else if self.name.ends_with("b1") {
            // To numpy any byte but 0 is true, and Pillow gives it 255.
            cells.extend(items.iter().map(|&byte| u8::from(byte != 0)));
        } else {
            cells.extend(items.chunks(self.one.len()).map_while(|bytes| self.cell(bytes)));
        }
    }

    fn dialect(&self, width: u64, height: u64) -> Dialect {
        let mut header = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({height}, {width}), }}",
            self.name
        );
        // With the ten bytes before it and a line end, it fills whole blocks of 64 bytes.
        let length = (header.len() + 11).next_multiple_of(64) - 10;
        header = format!("{header:0$}\n", length - 1);
        let opening =
            [&MAGIC[..], &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat();
        let cells = [vec![0; self.one.len()], self.one.clone()];
        Dialect { opening, cells, ..Dialect::default() }
    }
}

/// An array of `uint8`.
pub(super) fn dialect(width: u64, height: u64) -> Dialect {
    Item { name: "|u1".into(), one: vec![1], negative_zero: None }.dialect(width, height)
}

/// The bytes of the file, counted, so that a fault has a place.
struct Bytes<R> {
    input: BufReader<R>,
    /// The last that were taken, and how many came before them.
    taken: Vec<u8>,
    offset: u64,
}

impl<R: Read> Bytes<R> {
    /// The next `count` bytes, or as many as there are.
    fn take_up_to(&mut self, count: u64) -> Result<&[u8]> {
        self.offset += self.taken.len() as u64;
        self.taken.clear();
        self.input.by_ref().take(count).read_to_end(&mut self.taken)?;
        Ok(&self.taken)
    }

    fn take(&mut self, count: u64) -> Result<&[u8]> {
        if (self.take_up_to(count)?.len() as u64) < count {
            return Err(self.error(self.taken.len(), "the .npy file is cut short"));
        }
        Ok(&self.taken)
    }

    /// An error about one of the bytes last taken.
    fn error(&self, index: usize, message: impl ToString) -> Error {
        Place::of_byte(self.offset + index as u64).error(b"", message)
    }
}

struct ArrayHeader {
    item: Item,
    by_columns: bool,
    width: u64,
    height: u64,
}

impl ArrayHeader {
    /// Reads `{'descr': '|u1', 'fortran_order': False, 'shape': (3, 4), }`.
    fn parse(header: &str) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the .npy header should give descr, fortran_order and shape";
        let header: String = header.replace('"', "'").split_whitespace().collect();
        let value = |key: &str| {
            header.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or(DAMAGED)
        };
        let enclosed = |key, open, close| {
            value(key).map(|text| Some(text.strip_prefix(open)?.split_once(close)?.0))
        };
        let item = enclosed("descr", '\'', '\'')?.and_then(Item::named).ok_or(
            "the .npy array should hold booleans, integers or floats; save board.astype('uint8')",
        )?;
        let by_columns = match value("fortran_order")?.split([',', '}']).next() {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(DAMAGED),
        };
        // Python 2 wrote an L after a long integer.
        let sides = enclosed("shape", '(', ')')?.ok_or(DAMAGED)?.split_terminator(',');
        let sides = sides.map(|side| side.trim_end_matches('L').parse().map_err(|_| DAMAGED));
        match sides.collect::<Result<Vec<u64>, _>>()?[..] {
            [height, width] => Ok(Self { item, by_columns, width, height }),
            _ => Err("the .npy array should have two dimensions, rows and columns"),
        }
    }

    fn read(bytes: &mut Bytes<impl Read>) -> Result<Self> {
        let length_bytes = match bytes.take(8)?[MAGIC.len()] {
            1 => 2,
            2 | 3 => 4,
            _ => return Err(bytes.error(MAGIC.len(), "expected version 1, 2 or 3 of .npy")),
        };
        let length =
            bytes.take(length_bytes)?.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        if length > LONGEST_HEADER {
            return Err(bytes.error(0, "the .npy header is too long"));
        }
        Self::parse(&String::from_utf8_lossy(bytes.take(length)?))
            .map_err(|fault| bytes.error(0, fault))
    }
}

pub(super) fn read(
    input: impl Read,
    rule: &Rule,
    budget: Budget,
    sink: &mut dyn RowSink,
) -> Result<Array> {
    const ITEMS_AT_ONCE: u64 = 4096;
    let mut bytes = Bytes { input: BufReader::new(input), taken: Vec::new(), offset: 0 };
    let ArrayHeader { item, by_columns, width, height } = ArrayHeader::read(&mut bytes)?;
    let size = item.one.len();
    if width.max(1).saturating_mul(height.max(1)).saturating_mul(size as u64) > MAX_FILE_BYTES {
        return Err(Limit::InputSize.into());
    }

    let (mut canvas, mut cells) = (Canvas::new(budget), Vec::new());
    let (dialect, mut row) = (item.dialect(width, height), Vec::new());
    let is_diverted = !by_columns && height > 0 && sink.accepts(width, rule, budget);
    let (lines, length) = if by_columns { (width, height) } else { (height, width) };
    for line in 0..if length == 0 { 0 } else { lines } {
        for start in (0..length).step_by(ITEMS_AT_ONCE as usize) {
            let count = ITEMS_AT_ONCE.min(length - start);
            item.read_cells(bytes.take(count * size as u64)?, &mut cells);
            if (cells.len() as u64) < count {
                let at = start + cells.len() as u64;
                let (row, column) = if by_columns { (at, line) } else { (line, at) };
                let fault = format!("expected 0 or 1 in row {row}, column {column}");
                return Err(bytes.error(cells.len() * size, fault));
            }
            if by_columns {
                (start..)
                    .zip(cells.chunks(1))
                    .try_for_each(|(y, cell)| draw_cells(&mut canvas, line, y, cell))?;
            } else if is_diverted {
                row.extend_from_slice(&cells);
            } else {
                draw_cells(&mut canvas, start, line, &cells)?;
            }
        }
        if is_diverted {
            sink.take(&row, &dialect)?;
            row.clear();
        }
    }
    if !bytes.take_up_to(1)?.is_empty() {
        return Err(bytes.error(0, "expected nothing after the .npy array"));
    }
    Ok(Array::new(canvas, width, height, dialect))
}
