//! Running another program to its end, and measuring it.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use lifeplane::Error;
use wait4::Wait4;

use super::results::{Mark, Status, Usage};
use crate::stopping;

pub const NO_LIMIT: Duration = Duration::MAX;

/// How long a peer may take to say which version it is.
pub const GREETING_LIMIT: Duration = Duration::from_secs(30);

/// The version of a peer if it says, and what to start.
pub type Installation = (Option<String>, PathBuf);

/// How soon a signal or the limit is noticed.
const POLL: Duration = Duration::from_millis(10);

/// Only so much of the end of a program's output is read.
const TAIL_BYTES: u64 = 64 << 10;

/// A process that has ended by itself.
pub struct Exit {
    pub status: ExitStatus,
    pub usage: Usage,
    /// The end of its standard output and error.
    pub output: String,
}

impl Exit {
    pub fn last_line(&self) -> &str {
        self.output.trim_end().lines().next_back().unwrap_or_default()
    }

    /// Its status and its last words.
    pub fn failure(&self) -> String {
        format!("{} ({})", self.last_line(), self.status).trim_start().into()
    }
}

/// Runs a command, and gives a mark if that cannot start or passes the limit. A signal is an error.
/// In every case, nothing that it has started is left running.
pub fn run(mut command: Command, limit: Duration) -> Result<Result<Exit, Mark>> {
    // A pipe would need a reader, which would compete with the program for a core.
    let mut log = tempfile::tempfile()?;
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    // A pattern may be piped in, but a process in a group of its own cannot read the terminal.
    command.stdin(if io::stdin().is_terminal() { Stdio::null() } else { Stdio::inherit() });
    group::lead(&mut command);

    let started = Instant::now();
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(cause) => {
            let program = command.get_program().display();
            return Ok(Err(Mark::new(Status::Missing, format!("cannot start {program}: {cause}"))));
        }
    };
    let (leader, (running, ended)) = (child.id(), mpsc::channel::<()>());
    let (exit, wall) = thread::scope(|scope| {
        scope.spawn(move || {
            let may_go_on = || started.elapsed() < limit && !stopping::is_requested();
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) && may_go_on() {}
            group::kill(leader);
        });
        let measured = (child.wait4(), started.elapsed());
        drop(running);
        measured
    });
    stopping::control().check().map_err(Error::Stopped)?;
    let wait4::ResUse { status, rusage } = exit?;
    if wall >= limit {
        let advice = format!("over {}; raise --time-limit", humantime::format_duration(limit));
        return Ok(Err(Mark::new(Status::TimeLimit, advice)));
    }
    let usage = Usage { wall, cpu: rusage.utime + rusage.stime, peak_bytes: rusage.maxrss };
    Ok(Ok(Exit { status, usage, output: tail(&mut log)? }))
}

fn tail(log: &mut File) -> io::Result<String> {
    log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    log.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A process together with all that it starts, as a script or a compiler does.
#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::{Pid, Signal};

    /// The hook also has the child forked. One that borrowed our address space until it started
    /// would be charged with our own peak of memory.
    #[allow(unsafe_code)]
    pub fn lead(command: &mut Command) {
        let die_with_parent = || {
            #[cfg(target_os = "linux")]
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            Ok(())
        };
        // SAFETY: the hook makes one system call, and neither allocates nor takes a lock.
        unsafe { command.process_group(0).pre_exec(die_with_parent) };
    }

    pub fn kill(leader: u32) {
        // It fails only if none of them is left.
        _ = Pid::from_raw(leader as i32)
            .map(|group| rustix::process::kill_process_group(group, Signal::KILL));
    }
}

#[cfg(not(unix))]
mod group {
    use std::process::Command;

    pub fn lead(_: &mut Command) {}

    pub fn kill(leader: u32) {
        // It fails only if none of them is left.
        _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
    }
}
