//! What a pattern has been proved to be.

use lifeplane::analysis;
use pyo3::prelude::*;

use crate::call::interruptible;
use crate::numbers::{Int, Window, window};
use crate::pattern::Pattern;
use crate::rule::PresentRule;

#[pyclass(frozen, module = "lifeplane._native")]
pub struct Identity(pub analysis::Identity, pub PresentRule);

/// Its cells, name, apgcode, period and displacement.
pub type Object = (Pattern, Option<&'static str>, String, u64, (i64, i64));

pub fn objects(objects: Vec<analysis::Object>, rule: PresentRule) -> Vec<Object> {
    let row = |it: analysis::Object| {
        (Pattern::under(rule, it.cells), it.name, it.apgcode, it.period, it.displacement)
    };
    objects.into_iter().map(row).collect()
}

#[pymethods]
impl Identity {
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn envelope(&self) -> Option<Window> {
        self.0.envelope().cloned().map(window)
    }

    /// Those of its ash, unless some lie beyond `i64`.
    fn objects(&self) -> Option<Vec<Object>> {
        let analysis::Identity::Settles(ash) = &self.0 else { return Some(Vec::new()) };
        let (x, y) = i64::try_from(&ash.corner.0).ok().zip(i64::try_from(&ash.corner.1).ok())?;
        let mut placed = ash.objects.clone();
        for object in &mut placed {
            object.cells = object.cells.translated(x, y).ok().filter(|it| !it.is_empty())?;
        }
        Some(objects(placed, self.1.after(ash.lifespan)))
    }

    /// The population, bounds and ships at a generation, unless it is undecided.
    fn at(&self, py: Python<'_>, generation: Int) -> PyResult<Option<Prediction>> {
        let prediction = interruptible(py, |control| self.0.at(&generation.count(), control))?;
        Ok(prediction
            .map(|it| (it.population.into(), it.bounds.map(window), it.ships.map(Int::from))))
    }
}

type Prediction = (Int, Option<Window>, Option<Int>);
