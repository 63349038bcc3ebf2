//! `lifeplane._native`: the crate's public API in Python's types. The package beside it gives that
//! a Python programmer's names and defaults.

mod board;
mod call;
mod cells;
mod census;
mod files;
mod identity;
mod numbers;
mod pattern;
mod pictures;
mod rule;
mod universe;
mod viewer;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        board::{advance_array, advance_matrix},
        census::{Census, Search},
        files::save_file,
        identity::Identity,
        pattern::Pattern,
        universe::Universe,
        viewer::Viewer,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
