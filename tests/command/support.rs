//! Running the command in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifeplane");

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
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
