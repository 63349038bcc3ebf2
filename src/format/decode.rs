//! From a file's bytes to its text: gzip and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use flate2::bufread::GzDecoder;

/// Enough for a file that a download tool has compressed once more.
const GZIP_LAYERS: usize = 3;

/// The text of a file as a stream of bytes, in UTF-8 or some other extension of ASCII.
pub(super) fn decode<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (mut start, mut stream) = peek(Box::new(input))?;
    for _ in 0..GZIP_LAYERS {
        if start.starts_with(&[0x1F, 0x8B]) {
            (start, stream) = peek(Box::new(Gunzip::new(stream)))?;
        }
    }
    let unit = match start[..] {
        [0xFF, 0xFE, ..] | [1..128, 0, 1..128, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..128, 0, 1..128, ..] => u16::from_be_bytes,
        _ => return Ok(stream),
    };
    Ok(Box::new(Utf16 { input: BufReader::new(stream), unit, text: Cursor::default() }))
}

/// The first few thousand bytes, and the whole stream with them put back.
pub(super) fn peek<'a>(
    mut stream: Box<dyn Read + 'a>,
) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    stream.by_ref().take(4096).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Reads member after member, past the padding that tapes and transfers leave after them.
struct Gunzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Gunzip<R> {
    fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, input))))
    }

    /// Starts on the next member, if there is one.
    fn next_member(&mut self) -> io::Result<()> {
        const MOST_PADDING: usize = 16 << 20;
        let Some(mut rest) = self.0.take().map(GzDecoder::into_inner) else { return Ok(()) };
        let mut skipped = 0;
        loop {
            let ahead = rest.fill_buf()?;
            match ahead.iter().take_while(|byte| b"\0\x1A\r\n ".contains(byte)).count() {
                _ if ahead.is_empty() => return Ok(()),
                padding if padding > 0 && skipped < MOST_PADDING => {
                    rest.consume(padding);
                    skipped += padding;
                }
                _ => break,
            }
        }
        self.0 = Some(GzDecoder::new(rest));
        Ok(())
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            match member.read(buffer).map_err(blame_gzip)? {
                0 if !buffer.is_empty() => self.next_member()?,
                count => return Ok(count),
            }
        }
        Ok(0)
    }
}

/// Says that the data is at fault, unless the error came from further down.
fn blame_gzip(cause: io::Error) -> io::Error {
    match cause.kind() {
        kind @ (ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData) => {
            io::Error::new(kind, format!("the gzip data is truncated or damaged: {cause}"))
        }
        _ => cause,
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
