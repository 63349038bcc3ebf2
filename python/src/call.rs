//! Calling the crate with Python's manners: without the GIL, open to Ctrl-C, and with exceptions.

use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use lifeplane::{Control, Error, Stop, Warning};
use parking_lot::Mutex;
use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

/// Taking the GIL from a busy thread can take 5 ms, so this is ten times that.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub type Result<T> = std::result::Result<T, Error>;

/// Does some work on this thread without the GIL, and runs Python's signal handlers now and then.
/// If one of those raises, the work is cancelled.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut Control<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    // Only the main thread has signals, so no other need wait for the GIL again.
    let poll = |py: Python<'_>| {
        py.check_signals()?;
        let threading = py.import("threading")?;
        Ok(threading.call_method0("current_thread")?.is(threading.call_method0("main_thread")?))
    };
    polling(py, &poll, work)
}

/// The same, for work that leaves news in a slot. The latest is passed on to `report`.
pub fn reporting<T: Send, News: Send + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(&mut Control<'_>, &Mutex<Option<News>>) -> Result<T> + Send,
) -> PyResult<T> {
    let slot = Mutex::new(None);
    let poll = |py: Python<'_>| {
        py.check_signals()?;
        let news = slot.lock().take();
        news.map_or(Ok(true), |news| report.call1(py, (news,)).map(|_| true))
    };
    polling(py, &poll, |control| work(control, &slot))
}

/// Says whether it is to be called again.
type Poll<'a> = &'a (dyn Fn(Python<'_>) -> PyResult<bool> + Sync);

fn polling<T: Send>(
    py: Python<'_>,
    poll: Poll<'_>,
    work: impl FnOnce(&mut Control<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    let (caller, due) = (thread::current().id(), Some(Instant::now() + SIGNAL_INTERVAL).into());
    let poller = AssertUnwindSafe(Poller { poll, caller, due, raised: OnceLock::new() });
    let is_cancelled = || poller.has_raised();
    let outcome = py.detach(|| work(&mut Control::new().cancel_when(&is_cancelled)));
    poller.0.raised.into_inner().map_or_else(|| outcome.or_raise(), Err)
}

struct Poller<'a> {
    poll: Poll<'a>,
    caller: ThreadId,
    due: Mutex<Option<Instant>>,
    raised: OnceLock<PyErr>,
}

impl Poller<'_> {
    /// Polls if that is due. The engines' own threads ask too, and never poll.
    fn has_raised(&self) -> bool {
        if thread::current().id() == self.caller
            && self.due.lock().take_if(|due| Instant::now() >= *due).is_some()
        {
            match attached(self.poll) {
                Ok(goes_on) => *self.due.lock() = goes_on.then(|| Instant::now() + SIGNAL_INTERVAL),
                Err(error) => _ = self.raised.set(error),
            }
        }
        self.raised.get().is_some()
    }
}

/// Runs Python's signal handlers, from a thread that has let go of the GIL.
pub fn check_signals() -> PyResult<()> {
    attached(|py| py.check_signals())
}

/// Takes the GIL for a call. A daemon thread may outlive the interpreter, and then gets an error.
fn attached<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> PyResult<T> {
    Python::try_attach(call).unwrap_or_else(|| Err(PySystemExit::new_err(())))
}

/// Turns an early stop into the error that it is here.
pub fn finished(stop: Stop) -> Result<()> {
    if stop == Stop::Finished { Ok(()) } else { Err(stop.into()) }
}

/// The same control, which also stops so many seconds from now.
pub fn limited<'a>(control: &mut Control<'a>, seconds: f64) -> Control<'a> {
    std::mem::take(control).time_limit(duration(seconds))
}

pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

pub fn texts(warnings: &[Warning]) -> Vec<String> {
    let advice = |warning: &Warning| match warning {
        Warning::WallsLost => " without history=True",
        Warning::StatesLost => "; history=True keeps those of LifeHistory, in RLE and macrocell",
        _ => "",
    };
    warnings.iter().map(|it| format!("{it}{}", advice(it))).collect()
}

/// One of the package's exceptions.
pub fn raise(py: Python<'_>, class: &str, message: impl ToString) -> PyErr {
    let exception =
        || py.import("lifeplane._errors")?.getattr(class)?.call1((message.to_string(),));
    exception().map_or_else(|error| error, PyErr::from_value)
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| attached(|py| exception(py, &error)).unwrap_or_else(|it| it))
    }
}

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let (class, number) = match error {
        Error::Io { cause, .. } if cause.kind() == std::io::ErrorKind::NotFound => {
            ("NotFoundError", cause.raw_os_error())
        }
        Error::Io { cause, .. } => ("FileError", cause.raw_os_error()),
        Error::InUse(_) => ("FileError", None),
        Error::UnknownPattern { .. } => ("NotFoundError", None),
        Error::OutOfMemory { .. } => ("OutOfMemoryError", None),
        Error::CoordinateOverflow | Error::Limit(_) | Error::EndlessSeries { .. } => {
            ("LimitError", None)
        }
        _ => ("InputError", None),
    };
    let advice = match error {
        Error::CheckpointExists(_) => "; pass resume=True, or remove it",
        Error::EndlessSeries { .. } => "; raise `every`, or give a `time_limit`",
        _ => "",
    };
    let exception = raise(py, class, format_args!("{error}{advice}"));
    if let Some(number) = number {
        exception.value(py).setattr("errno", number)?;
    }
    Ok(exception)
}
