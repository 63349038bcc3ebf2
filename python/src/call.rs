//! Calling the crate with Python's manners: without the GIL, open to Ctrl-C, and with exceptions.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use lifeplane::{Control, Error, Stop};
use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 8 << 20;

pub type Result<T> = std::result::Result<T, Error>;

/// Does some work on a thread of its own, while this one waits without the GIL and runs Python's
/// signal handlers. If one of those raises, the work is cancelled.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut Control<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    polling(py, check_signals, work)
}

/// The same, for work that leaves news in a slot. This thread passes the latest on to `report`.
pub fn reporting<T: Send, News: Send + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(&mut Control<'_>, &Mutex<Option<News>>) -> Result<T> + Send,
) -> PyResult<T> {
    let slot = Mutex::new(None);
    let poll = || {
        let news = lock(&slot).take();
        check_signals()?;
        news.map_or(Ok(()), |news| attached(|py| report.call1(py, (news,)).map(drop)))
    };
    polling(py, poll, |control| work(control, &slot))
}

fn polling<T: Send>(
    py: Python<'_>,
    poll: impl Fn() -> PyResult<()> + Sync,
    work: impl FnOnce(&mut Control<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    let (is_cancelled, is_done, caller) =
        (AtomicBool::new(false), AtomicBool::new(false), thread::current());
    let outcome = py.detach(|| {
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let outcome = work(&mut Control::new().cancel_flag(&is_cancelled));
                    is_done.store(true, Relaxed);
                    caller.unpark();
                    outcome
                })?;
            let mut signals = Ok(());
            thread::park_timeout(SIGNAL_INTERVAL);
            while signals.is_ok() && !is_done.load(Relaxed) && !worker.is_finished() {
                signals = poll();
                is_cancelled.store(signals.is_err(), Relaxed);
                thread::park_timeout(SIGNAL_INTERVAL);
            }
            let outcome = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signals.map(|()| outcome)
        })
    });
    outcome?.or_raise()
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

/// The GIL must not be held, since the thread that has the lock may be waiting for it.
pub fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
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
    let exception =
        py.import("lifeplane._errors")?.getattr(class)?.call1((format!("{error}{advice}"),))?;
    if let Some(number) = number {
        exception.setattr("errno", number)?;
    }
    Ok(PyErr::from_value(exception))
}
