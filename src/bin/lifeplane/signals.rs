//! Ctrl-C and SIGTERM: an exit at once, unless some work wants the chance to stop cleanly.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// By convention, the exit status is this plus the number of the signal.
const STATUS_BASE: i32 = 128;

#[derive(Default)]
pub struct Signals {
    /// Whether SIGINT, and whether SIGTERM, ends the process at once.
    is_fatal: [Arc<AtomicBool>; 2],
    raised: Arc<AtomicBool>,
    status: Arc<AtomicUsize>,
}

impl Signals {
    pub fn install() -> io::Result<Self> {
        let signals = Self::default();
        for (signal, is_fatal) in [SIGINT, SIGTERM].into_iter().zip(&signals.is_fatal) {
            is_fatal.store(true, SeqCst);
            flag::register_conditional_shutdown(signal, STATUS_BASE + signal, is_fatal.clone())?;
            flag::register_usize(signal, signals.status.clone(), (STATUS_BASE + signal) as usize)?;
            flag::register(signal, signals.raised.clone())?;
        }
        // A second Ctrl-C is fatal again. A second SIGTERM is not: supervisors often send two.
        flag::register(SIGINT, signals.is_fatal[0].clone())?;
        // With this caught, a file that outgrows its limit is a failed write and not a crash.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// From now on a signal only sets the flag that this returns.
    pub fn catch(&self) -> &AtomicBool {
        self.is_fatal.iter().for_each(|is_fatal| is_fatal.store(false, SeqCst));
        &self.raised
    }

    /// The status to exit with: success, unless a signal has come.
    pub fn status(&self) -> ExitCode {
        ExitCode::from(self.status.load(SeqCst) as u8)
    }
}
