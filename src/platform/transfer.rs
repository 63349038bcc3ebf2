//! Loading and saving under a [`Brake`].

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::files::atomic;
use super::files::destination::Destination;
use super::files::stream::Conduit;
use super::stop::{Brake, Meter};
use crate::error::{Error, Result};

/// The brake is looked at once in so many bytes, so a small file always gets through.
const BYTES_PER_CHECK: usize = 128 << 10;

/// A reader or writer that fails once the brake is on, as a stalled [`Conduit`] does.
pub(crate) struct Braked<'a, T> {
    inner: T,
    meter: Meter<'a>,
    /// The bytes of the latest call. They are paid for by the next, so the last are free.
    unpaid: usize,
}

impl<'a, T> Braked<'a, T> {
    pub(crate) fn new(inner: T, brake: Brake<'a>) -> Self {
        Self { inner, meter: brake.every(BYTES_PER_CHECK), unpaid: 0 }
    }

    fn pass(&mut self, transfer: impl FnOnce(&mut T) -> io::Result<usize>) -> io::Result<usize> {
        self.meter.spend(self.unpaid).map_err(|_| io::ErrorKind::TimedOut)?;
        self.unpaid = transfer(&mut self.inner)?;
        Ok(self.unpaid)
    }
}

impl<R: Read> Read for Braked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass(|reader| reader.read(buffer))
    }
}

impl<W: Write> Write for Braked<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Turns the error of a transfer that the brake ended into [`Error::Stopped`].
pub(crate) fn name_stop(error: Error, brake: Brake<'_>) -> Error {
    match (&error, brake.check()) {
        (Error::Io { cause, .. }, Err(stop)) if cause.kind() == io::ErrorKind::TimedOut => {
            stop.into()
        }
        _ => error,
    }
}

/// Has `write` give what `output` gets compressed.
pub fn gzipped<T>(
    output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let mut encoder = flate2::write::GzEncoder::new(output, flate2::Compression::default());
    let written = write(&mut encoder)?;
    Ok(encoder.finish()?.flush().map(|()| written)?)
}

/// The first names in a folder.
pub(crate) fn names_in(folder: &Path) -> impl Iterator<Item = OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().take(10_000).map(|entry| entry.file_name())
}

/// Has `read` take the contents of `path`, which is named in any error.
pub(crate) fn load<T>(
    path: &Path,
    brake: Brake<'_>,
    read: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let mut options = File::options();
    // Then a named pipe opens at once, and it is the stream that waits for a writer.
    #[cfg(target_os = "linux")]
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        use std::os::unix::fs::OpenOptionsExt;
        options.custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32);
    }
    let file = options.read(true).open(path).map_err(Error::from);
    file.and_then(|file| read(&mut Conduit::new(file, brake)))
        .map_err(|error| name_stop(error, brake).in_file(path))
}

/// Has `write` give the contents of `path`, which is named in any error. If it fails, a regular
/// file stays as it was.
pub(crate) fn save<T>(
    path: &Path,
    brake: Brake<'_>,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let written = Destination::of(path).map_err(Error::from).and_then(|place| match place {
        Destination::Outlet(outlet) => write(&mut outlet.open(brake)?),
        Destination::File(target) => atomic::replace(&target, write),
    });
    written.map_err(|error| name_stop(error, brake).in_file(path))
}
