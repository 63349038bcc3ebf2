//! From a file's bytes to its text: gzip and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

/// The text of a file as a stream of bytes, in UTF-8 or some other extension of ASCII.
pub(super) fn decode<'a>(input: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let (start, stream) = peek(Box::new(input))?;
    let stream =
        if start.starts_with(&[0x1F, 0x8B]) { Box::new(Gunzip::new(stream)) } else { stream };
    // The usual buffer would take longer to clear than a small pattern does to read.
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build_with_buffer(stream, [0; 256])
}

/// The first few thousand bytes, and the whole stream with them put back.
pub(super) fn peek<'a>(
    mut stream: Box<dyn Read + 'a>,
) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    const BYTES: usize = 4096;
    let mut start = Vec::with_capacity(BYTES);
    stream.by_ref().take(BYTES as u64).read_to_end(&mut start)?;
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
        for _ in 0..MOST_PADDING {
            match rest.fill_buf()?.first() {
                None => return Ok(()),
                Some(b'\0' | b'\x1A' | b'\r' | b'\n' | b' ') => rest.consume(1),
                Some(_) => break,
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
