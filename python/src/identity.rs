//! What a pattern has been proved to be.

use lifeplane::analysis;
use pyo3::prelude::*;

use crate::call::interruptible;
use crate::numbers::{Int, Window, window};

#[pyclass(frozen, module = "lifeplane._native")]
pub struct Identity(pub analysis::Identity);

#[pymethods]
impl Identity {
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// The population, bounds and ships at a generation, unless it is undecided.
    fn at(&self, py: Python<'_>, generation: Int) -> PyResult<Option<Prediction>> {
        let prediction = interruptible(py, |control| self.0.at(&generation.count(), control))?;
        Ok(prediction
            .map(|it| (it.population.into(), it.bounds.map(window), it.ships.map(Int::from))))
    }
}

type Prediction = (Int, Option<Window>, Option<Int>);
