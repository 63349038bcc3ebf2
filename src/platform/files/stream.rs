//! Reading and writing that does not hang on a stalled pipe once the work has been stopped.
//!
//! Only waiting is ever given up, with [`io::ErrorKind::TimedOut`]. While the other end keeps up,
//! bytes still pass, so that stopped work can deliver what it has.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::platform::stop::Brake;

/// A standard stream, in a form that the brake can get out of. It is not buffered.
#[cfg(unix)]
pub fn stoppable<'a>(stream: impl std::os::fd::AsFd, brake: Brake<'a>) -> io::Result<Conduit<'a>> {
    Ok(Conduit::new(stream.as_fd().try_clone_to_owned()?.into(), brake))
}

/// The stream itself, since here a transfer simply blocks.
#[cfg(not(unix))]
pub fn stoppable<T>(stream: T, _: Brake<'_>) -> io::Result<T> {
    Ok(stream)
}

#[derive(Debug)]
pub struct Conduit<'a> {
    file: File,
    brake: Brake<'a>,
    may_stall: bool,
    has_given_up: bool,
}

#[derive(Clone, Copy)]
enum Direction {
    In,
    Out,
}

impl<'a> Conduit<'a> {
    pub(crate) fn new(file: File, brake: Brake<'a>) -> Self {
        let may_stall = !file.metadata().is_ok_and(|file| file.is_file());
        #[cfg(target_os = "linux")]
        let file = system::reopen_terminal(&file).unwrap_or(file);
        Self { file, brake, may_stall, has_given_up: false }
    }

    /// Opens something that exists, and keeps whatever it holds.
    pub(super) fn open_for_writing(path: &Path, brake: Brake<'a>) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true).append(fs::metadata(path)?.is_file());
        loop {
            match system::open(&mut options, path)? {
                Some(file) => return Ok(Self::new(file, brake)),
                None if brake.is_on() => return Err(io::ErrorKind::TimedOut.into()),
                None => {}
            }
        }
    }

    fn when_ready(
        &mut self,
        direction: Direction,
        mut transfer: impl FnMut(&mut File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        while !self.has_given_up {
            if !self.may_stall || system::becomes_ready(&self.file, direction)? {
                match transfer(&mut self.file) {
                    Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                    outcome => return outcome,
                }
            }
            self.has_given_up = self.brake.is_on();
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

impl Read for Conduit<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(Direction::In, |file| file.read(buffer))
    }
}

impl Write for Conduit<'_> {
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        if self.may_stall && bytes.len() > system::WRITTEN_AT_ONCE {
            // Whole lines go, so that giving up does not leave half a number in the pipe.
            bytes = &bytes[..system::WRITTEN_AT_ONCE];
            bytes = memchr::memrchr(b'\n', bytes).map_or(bytes, |last| &bytes[..=last]);
        }
        self.when_ready(Direction::Out, |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::fs::OFlags;
    use rustix::io::Errno;

    use super::*;

    /// A pipe that is ready takes this much without blocking. An inherited one cannot be made
    /// non-blocking, since other processes share that setting.
    pub(super) const WRITTEN_AT_ONCE: usize = rustix::pipe::PIPE_BUF;

    /// The other end counts as stalled after this long.
    const PATIENCE: Duration = Duration::from_millis(100);

    /// Opens a file, or gives `None` after a pause if it is a pipe that nobody reads yet.
    pub(super) fn open(options: &mut fs::OpenOptions, path: &Path) -> io::Result<Option<File>> {
        match options.custom_flags((OFlags::NONBLOCK | OFlags::NOCTTY).bits() as i32).open(path) {
            Err(cause)
                if Errno::from_io_error(&cause) == Some(Errno::NXIO)
                    && fs::metadata(path)?.file_type().is_fifo() =>
            {
                std::thread::sleep(PATIENCE / 10);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// A terminal that is ready may still block, so it is opened anew, as non-blocking.
    #[cfg(target_os = "linux")]
    pub(super) fn reopen_terminal(file: &File) -> Option<File> {
        use std::io::IsTerminal;
        use std::os::fd::AsRawFd;
        use std::os::unix::fs::MetadataExt;

        // Opening the master's end again would make a new terminal.
        let master = rustix::fs::makedev(5, 2);
        if !file.is_terminal() || file.metadata().ok()?.rdev() == master {
            return None;
        }
        let alias = format!("/proc/self/fd/{}", file.as_raw_fd());
        open(File::options().read(true).write(true), alias.as_ref()).ok()?
    }

    pub(super) fn becomes_ready(file: &File, direction: Direction) -> io::Result<bool> {
        let event = match direction {
            Direction::In => PollFlags::IN,
            Direction::Out => PollFlags::OUT,
        };
        let timeout = PATIENCE.try_into().ok();
        let wait = || poll(&mut [PollFd::new(file, event)], timeout.as_ref());
        Ok(rustix::io::retry_on_intr(wait)? > 0)
    }
}

/// Here a transfer simply blocks.
#[cfg(not(unix))]
mod system {
    use super::*;

    pub(super) const WRITTEN_AT_ONCE: usize = usize::MAX;

    pub(super) fn open(options: &mut fs::OpenOptions, path: &Path) -> io::Result<Option<File>> {
        options.open(path).map(Some)
    }

    pub(super) fn becomes_ready(_file: &File, _direction: Direction) -> io::Result<bool> {
        Ok(true)
    }
}
