//! Saving what Python holds, and checkpoints.

use std::path::PathBuf;

use lifeplane::Checkpoint;
use pyo3::prelude::*;

use crate::call::{duration, interruptible};

/// A path, the seconds between saves, and whether to resume.
pub type CheckpointSettings = Option<(PathBuf, f64, bool)>;

pub fn checkpoint(settings: CheckpointSettings) -> Option<Checkpoint> {
    settings
        .map(|(path, every, resume)| Checkpoint::new(path).every(duration(every)).resume(resume))
}

#[pyfunction]
pub fn save_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    interruptible(py, |control| {
        lifeplane::save_file(path, control, |file| Ok(file.write_all(contents)?))
    })
}
