//! Signals and the time limit, which together make the one [`Control`] that all work obeys.
//!
//! A signal ends the process at once until [`defer_signals`] is called. The state is global
//! because signals are.

use std::io;
use std::process::ExitCode;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use lifeplane::{Control, Error, Stop};
use signal_hook::consts::signal::*;
use signal_hook::{SigId, flag, low_level};

/// By convention, the exit status is this plus the number of the signal.
const STATUS_BASE: i32 = 128;

const STOPPED_BY_TIME_LIMIT: u8 = 3;

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, SIGHUP, SIGXCPU];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

#[derive(Default)]
struct Signals {
    is_interrupt_fatal: Arc<AtomicBool>,
    are_others_fatal: Arc<AtomicBool>,
    /// The action that makes a second Ctrl-C fatal.
    rearming: OnceLock<SigId>,
    raised: Arc<AtomicBool>,
    status: Arc<AtomicUsize>,
    deadline: OnceLock<Instant>,
}

static STATE: LazyLock<Signals> = LazyLock::new(Signals::default);

pub fn install() -> io::Result<()> {
    for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        let is_fatal =
            if signal == SIGINT { &STATE.is_interrupt_fatal } else { &STATE.are_others_fatal };
        is_fatal.store(true, SeqCst);
        flag::register_conditional_shutdown(signal, STATUS_BASE + signal, is_fatal.clone())?;
        flag::register_usize(signal, STATE.status.clone(), (STATUS_BASE + signal) as usize)?;
        flag::register(signal, STATE.raised.clone())?;
        // A second Ctrl-C is fatal again. A second SIGTERM is not: supervisors often send two.
        if signal == SIGINT {
            let rearming = flag::register(signal, is_fatal.clone())?;
            STATE.rearming.get_or_init(|| rearming);
        }
    }
    // With this caught, a file that outgrows its limit is a failed write and not a crash.
    #[cfg(unix)]
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Whether the parent asked that a signal be ignored, as `nohup` and a script's `&` do.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_signal: i32) -> bool {
    false
}

/// From now on there is something to save or tidy, so a signal only stops the [`control`].
pub fn defer_signals() {
    STATE.is_interrupt_fatal.store(false, SeqCst);
    STATE.are_others_fatal.store(false, SeqCst);
}

/// Like [`defer_signals`], but for a second Ctrl-C too.
pub fn defer_repeated_signals() {
    if let Some(&rearming) = STATE.rearming.get() {
        low_level::unregister(rearming);
    }
    defer_signals();
}

/// Starts the clock, if there is a limit.
pub fn limit_time(limit: Option<Duration>) {
    if let Some(deadline) = limit.and_then(|limit| Instant::now().checked_add(limit)) {
        STATE.deadline.get_or_init(|| deadline);
    }
}

pub fn control() -> Control<'static> {
    let control = Control::new().cancel_flag(&STATE.raised);
    STATE.deadline.get().copied().into_iter().fold(control, Control::deadline)
}

pub fn is_requested() -> bool {
    control().check().is_err()
}

/// Whether the last signal was that of Ctrl-C.
pub fn is_interrupt() -> bool {
    STATE.status.load(SeqCst) == (STATUS_BASE + SIGINT) as usize
}

/// The stop that an error is only the result of. Ctrl-C ends a pipe's reader too.
pub fn behind(error: &anyhow::Error) -> Option<Stop> {
    let is_result = |link: &(dyn std::error::Error + 'static)| match link
        .downcast_ref::<io::Error>()
    {
        Some(cause) => matches!(cause.kind(), io::ErrorKind::TimedOut | io::ErrorKind::BrokenPipe),
        None => matches!(link.downcast_ref(), Some(Error::Stopped(_))),
    };
    control().check().err().filter(|_| error.chain().any(is_result))
}

/// What stopped a run early, as JSON has it and in words.
pub fn cause_of(stop: Stop) -> Option<(&'static str, &'static str)> {
    match stop {
        Stop::Finished => None,
        Stop::Deadline => Some(("time-limit", "the time limit")),
        _ => Some(("signal", "the signal")),
    }
}

/// The status to exit with. A signal decides it, however late that came.
pub fn status(stop: Stop) -> ExitCode {
    match (STATE.status.load(SeqCst), stop) {
        (0, Stop::Deadline) => STOPPED_BY_TIME_LIMIT.into(),
        (status, _) => (status as u8).into(),
    }
}
