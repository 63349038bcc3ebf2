//! A page on this machine that shows a universe.

use lifeplane::viewer::Server;
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::call::OrRaise;
use crate::universe::Universe;

#[pyclass(frozen, module = "lifeplane._native")]
pub struct Viewer {
    #[pyo3(get)]
    address: String,
    state: Mutex<State>,
}

enum State {
    Open(Server),
    /// With the universe that the page last had.
    Closed(Box<lifeplane::Universe>),
}

impl Viewer {
    pub fn start(py: Python<'_>, universe: lifeplane::Universe, port: u16) -> PyResult<Self> {
        let server = py.detach(|| Server::start(universe, port)).or_raise()?;
        Ok(Self { address: server.address(), state: State::Open(server).into() })
    }
}

#[pymethods]
impl Viewer {
    fn universe(&self, py: Python<'_>) -> Universe {
        py.detach(|| match &*self.state.lock() {
            State::Open(server) => server.universe().into(),
            State::Closed(universe) => lifeplane::Universe::clone(universe).into(),
        })
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| {
            let mut state = self.state.lock();
            if let State::Open(server) = &*state {
                *state = State::Closed(server.universe().into());
            }
        });
    }
}
