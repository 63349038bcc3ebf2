//! From a file's bytes to its text: gzip and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;

/// Enough for a file that a download tool has compressed once more.
const GZIP_LAYERS: usize = 3;

/// The text of a file as a stream of bytes, in UTF-8 or some other extension of ASCII.
pub(super) fn decode<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (mut start, mut stream) = peek(Box::new(input))?;
    for _ in 0..GZIP_LAYERS {
        if start.starts_with(&[0x1F, 0x8B]) {
            (start, stream) = peek(Box::new(Gunzip(MultiGzDecoder::new(stream))))?;
        }
    }
    let unit = match start[..] {
        [0xFF, 0xFE, ..] | [1..128, 0, 1..128, 0] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..128, 0, 1..128] => u16::from_be_bytes,
        _ => return Ok(stream),
    };
    Ok(Box::new(Utf16 { input: BufReader::new(stream), unit, text: Cursor::default() }))
}

/// The first four bytes, and the whole stream with them put back.
fn peek<'a>(mut stream: Box<dyn Read + 'a>) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Says in its errors that it is the gzip data that is at fault.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| {
            io::Error::new(cause.kind(), format!("the gzip data is truncated or damaged: {cause}"))
        })
    }
}

struct Utf16<R> {
    input: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
    text: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    fn next_units(&mut self, count: u64) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(2 * count).read_to_end(&mut bytes)?;
        match bytes.as_chunks() {
            (pairs, []) => Ok(pairs.iter().copied().map(self.unit).collect()),
            _ => Err(io::Error::other("the UTF-16 text is cut short in the middle of a character")),
        }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const HIGH_SURROGATES: std::ops::Range<u16> = 0xD800..0xDC00;
        if self.text.fill_buf()?.is_empty() {
            let mut units = self.next_units(8192)?;
            if units.last().is_some_and(|unit| HIGH_SURROGATES.contains(unit)) {
                units.extend(self.next_units(1)?);
            }
            self.text = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.text.read(buffer)
    }
}
