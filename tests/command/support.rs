//! Running the command in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifeplane");

#[cfg(unix)]
pub use self::unix::*;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        #[cfg(unix)]
        unix::stop_ignoring_signals();
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// The command with these arguments, which blanks separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// The standard output of a run that succeeds.
    pub fn output(&self, arguments: &str) -> String {
        self.piped("", arguments)
    }

    pub fn piped(&self, input: &str, arguments: &str) -> String {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(input).assert().success().get_output().clone();
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    /// The standard error of a run that ends with this status.
    pub fn complaint(&self, status: i32, arguments: &str) -> String {
        let output = self.command(arguments).assert().code(status).get_output().clone();
        String::from_utf8(output.stderr).unwrap()
    }
}

#[cfg(unix)]
mod unix {
    use std::process::{Child, Stdio};
    use std::sync::{Arc, Once};
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGHUP, SIGINT};

    use super::*;

    /// A run that never ends by itself.
    pub const ENDLESS: &str = "run infinite-growth -g 1e30 --engine tiles";

    impl Folder {
        /// A shell script, in which both `lifeplane` and `$0` are the command.
        pub fn shell(&self, script: &str) -> Command {
            let script = format!(r#"lifeplane() {{ "$0" "$@"; }}; {script}"#);
            let mut command = Command::new("sh");
            command.current_dir(&self.0).args(["-c", &script, PROGRAM]);
            command
        }

        /// The generation of a checkpoint, or 0 if there is none yet.
        pub fn generation_in(&self, name: &str) -> u64 {
            let text = fs::read_to_string(self.path(name)).unwrap_or_default();
            text.lines().find_map(|line| line.strip_prefix("#G ")?.parse().ok()).unwrap_or(0)
        }

        pub fn file_count(&self) -> usize {
            fs::read_dir(&self.0).unwrap().count()
        }
    }

    /// If the tests were started in the background or under `nohup`, the command would inherit
    /// that these signals are ignored. A handler is not inherited.
    pub(super) fn stop_ignoring_signals() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            for signal in [SIGINT, SIGHUP] {
                signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()))
                    .unwrap();
            }
        });
    }

    pub fn spawn(mut command: Command) -> Child {
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn signal(child: &Child, signal: Signal) {
        kill_process(Pid::from_child(child), signal).unwrap();
    }

    /// The time-out only turns a hang into a failure, so it is far more than any wait needs.
    #[track_caller]
    pub fn wait_until(mut condition: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !condition() {
            assert!(Instant::now() < deadline, "what the test waits for never happened");
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
