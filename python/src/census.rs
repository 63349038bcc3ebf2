//! The census of many soups.

use std::ops::ControlFlow;
use std::path::PathBuf;

use lifeplane::Control;
use lifeplane::soup::{self, SearchOptions};
use pyo3::prelude::*;

use crate::call::{OrRaise, attached, check_signals};

#[pyclass(frozen, eq, str = "{0}", module = "lifeplane._native")]
#[derive(PartialEq)]
pub struct Census(soup::Census);

/// An apgcode, a name, a count, and the indices of some soups that gave it.
type Row<'a> = (&'a str, Option<&'static str>, u64, &'a [u64]);

#[pymethods]
impl Census {
    #[new]
    fn new(seed: &str, symmetry: &str, rule: &str) -> PyResult<Self> {
        Ok(Self(soup::Census::new(seed, symmetry.parse().or_raise()?, rule.parse().or_raise()?)))
    }

    #[staticmethod]
    fn read(json: &[u8]) -> PyResult<Self> {
        soup::Census::read(json).map(Self).or_raise()
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| soup::Census::open(path)).map(Self).or_raise()
    }

    fn write(&self) -> PyResult<Vec<u8>> {
        let mut json = Vec::new();
        self.0.write(&mut json).map(|()| json).or_raise()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).or_raise()
    }

    /// Its seed, symmetry and rule.
    fn kind(&self) -> (&str, String, String) {
        (self.0.seed(), self.0.symmetry().to_string(), self.0.rule().to_string())
    }

    /// How many soups it has, how many of those are unsettled, and how many exploded.
    fn totals(&self) -> (u64, u64, u64) {
        (self.0.soups(), self.0.unsettled(), self.0.exploded())
    }

    fn rows(&self) -> Vec<Row<'_>> {
        self.0.rows().into_iter().map(|it| (it.apgcode, it.name, it.count, it.samples)).collect()
    }

    fn ranges(&self) -> Vec<(u64, u64)> {
        self.0.ranges().map(|it| (it.start, it.end)).collect()
    }

    fn undecided(&self) -> Vec<(u64, u64)> {
        self.0.undecided().map(|it| (it.start, it.end)).collect()
    }

    fn missing(&self, start: u64, end: u64) -> Vec<(u64, u64)> {
        self.0.missing(start..end).into_iter().map(|it| (it.start, it.end)).collect()
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut both = self.0.clone();
        both.merge(&other.0).map(|()| Self(both)).or_raise()
    }

    /// Searches the soups of a range that it lacks. `watch` is shown the census so far now and then,
    /// on this thread, and once more at the end, unless it has raised.
    fn search(
        &self,
        py: Python<'_>,
        start: u64,
        end: u64,
        threads: usize,
        watch: Py<PyAny>,
    ) -> PyResult<()> {
        let (mut census, mut signals, mut watched) = (self.0.clone(), Ok(()), Ok(()));
        let outcome = py.detach(|| {
            let options = SearchOptions::new().threads(threads).watch(|so_far| {
                signals = check_signals();
                if signals.is_ok() {
                    watched = attached(|py| watch.call1(py, (Self(so_far.clone()),)).map(drop));
                }
                let goes_on = signals.is_ok() && watched.is_ok();
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            census.search(start..end, options, &Control::new()).map(drop)
        });
        watched?;
        watch.call1(py, (Self(census),))?;
        signals.and_then(|()| outcome.or_raise())
    }
}
