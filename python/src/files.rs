//! Saving what Python holds.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::call::interruptible;

#[pyfunction]
pub fn save_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    interruptible(py, |control| {
        lifeplane::save_file(path, control, |file| Ok(file.write_all(contents)?))
    })
}
