//! The census of many soups.

use std::ops::ControlFlow;
use std::path::PathBuf;

use lifeplane::soup::{self, CensusSearch, SearchOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{OrRaise, reporting};
use crate::files::{CheckpointSettings, checkpoint};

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
}

/// A search, until it is closed.
#[pyclass(module = "lifeplane._native")]
pub struct Search(Option<CensusSearch>);

impl Search {
    fn open(&mut self) -> PyResult<&mut CensusSearch> {
        self.0.as_mut().ok_or_else(|| PyValueError::new_err("the search is closed"))
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(
        soups: (u64, u64),
        kind: (Option<String>, String, String),
        settings: CheckpointSettings,
    ) -> PyResult<Self> {
        let (symmetry, rule) = (kind.1.parse().or_raise()?, kind.2.parse().or_raise()?);
        let (seed, soups) = (kind.0.as_deref(), soups.0..soups.1);
        let search = CensusSearch::new(soups, seed, symmetry, rule, checkpoint(settings));
        Ok(Self(Some(search.or_raise()?)))
    }

    fn census(&mut self) -> PyResult<Census> {
        Ok(Census(self.open()?.census().clone()))
    }

    fn finish(&mut self, py: Python<'_>, threads: usize, report: Py<PyAny>) -> PyResult<()> {
        let search = self.open()?;
        reporting(py, &report, |control, news| {
            let options = SearchOptions::new().threads(threads).watch(|so_far| {
                *news.lock() = Some(Census(so_far.clone()));
                ControlFlow::Continue(())
            });
            search.finish(options, control).map(drop)
        })
    }

    fn add(&mut self, part: &Census) -> PyResult<()> {
        self.open()?.add(&part.0).or_raise()
    }

    /// Lets go of the checkpoint. A search that could not begin leaves none in the way of another.
    fn close(&mut self, saves: bool) -> PyResult<()> {
        let search = self.0.take().filter(|search| saves && search.census().soups() > 0);
        search.map_or(Ok(()), |mut search| search.save().or_raise())
    }
}
