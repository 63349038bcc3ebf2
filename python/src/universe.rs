//! A pattern of any size, with its rule and generation.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::PathBuf;

use lifeplane::analysis::Sample;
use lifeplane::run::{LogAxes, Run, RunOptions};
use lifeplane::{Control, Edit, Error, Format, Layer, Options, Stop, Symmetry};
use parking_lot::ReentrantMutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::call::{
    OrRaise, Result, SIGNAL_INTERVAL, check_signals, finished, interruptible, limited, raise,
    reporting, texts,
};
use crate::cells::{self, SYMMETRIES, in_reading_order};
use crate::files::{CheckpointSettings, checkpoint};
use crate::identity::{Identity, Object, objects};
use crate::numbers::{Int, Window, rect, window};
use crate::pattern::Pattern;
use crate::pictures::{self, View};
use crate::rule::PresentRule;
use crate::viewer::Viewer;

/// A signal handler runs in the middle of a call, and may look at the same universe. The lock is
/// never waited for with the GIL, which the thread that has it may need.
#[pyclass(frozen, module = "lifeplane._native")]
pub struct Universe(ReentrantMutex<RefCell<lifeplane::Universe>>);

/// The rule, the engine, the threads, the memory, and whether to invert an image and keep history.
type Settings = (Option<String>, String, usize, Option<u64>, bool, bool);

/// The series, its interval, the plot, and the index of its logarithmic axes.
type Samples = (Option<PathBuf>, Option<Int>, Option<PathBuf>, Option<usize>);

/// A place, a phase, a symmetry, and a ship's direction, lane and time.
type Match = (Int, Int, u64, &'static str, Option<&'static str>, Option<Int>, Option<Int>);

fn options((rule, engine, threads, memory, invert, history): Settings) -> Result<Options> {
    let options =
        Options::new().engine(engine.parse()?).threads(threads).invert(invert).history(history);
    let options = memory.map_or(options, |bytes| options.memory(bytes));
    rule.map_or(Ok(options), |rule| Ok(options.rule(rule.parse()?)))
}

fn layer(py: Python<'_>, name: &str) -> PyResult<Layer> {
    match name {
        "envelope" => Ok(Layer::Envelope),
        "marks" => Ok(Layer::Marks),
        "start" => Ok(Layer::Start),
        "walls" => Ok(Layer::Walls),
        _ => Err(raise(
            py,
            "InputError",
            format!("there is no layer {name:?}: use envelope, marks, start or walls"),
        )),
    }
}

fn numbers(sample: Sample) -> (Int, Int) {
    (sample.generation.into(), sample.population.into())
}

impl From<lifeplane::Universe> for Universe {
    fn from(universe: lifeplane::Universe) -> Self {
        Self(RefCell::new(universe).into())
    }
}

impl Universe {
    /// For work that is never long.
    fn quickly<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&lifeplane::Universe) -> T + Send,
    ) -> T {
        py.detach(|| work(&self.0.lock().borrow()))
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&lifeplane::Universe, &mut Control<'_>) -> Result<T> + Send,
    ) -> PyResult<T> {
        interruptible(py, |control| work(&self.0.lock().borrow(), control))
    }

    /// The GIL must not be held. No signal handler runs during the change.
    fn change<T>(&self, change: impl FnOnce(&mut lifeplane::Universe) -> Result<T>) -> PyResult<T> {
        let is_in_use = |_| PyRuntimeError::new_err("a universe cannot change during a call on it");
        change(&mut *self.0.lock().try_borrow_mut().map_err(is_in_use)?).or_raise()
    }

    fn turned(&self, py: Python<'_>, symmetry: Symmetry) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.edited(Edit::Transform(symmetry), control)?.into()))
    }

    /// A second operand is copied, so that no call holds two locks.
    fn snapshot(&self, py: Python<'_>) -> lifeplane::Universe {
        self.quickly(py, |it| it.clone())
    }
}

#[pymethods]
impl Universe {
    #[staticmethod]
    fn load(py: Python<'_>, pattern: PathBuf, settings: Settings) -> PyResult<Self> {
        interruptible(py, |control| {
            Ok(lifeplane::Universe::load(pattern, options(settings)?, control)?.into())
        })
    }

    #[staticmethod]
    fn read(py: Python<'_>, data: &[u8], settings: Settings) -> PyResult<Self> {
        interruptible(py, |control| {
            Ok(lifeplane::Universe::read_controlled(data, options(settings)?, control)?.into())
        })
    }

    #[staticmethod]
    fn of_pattern(py: Python<'_>, pattern: &Pattern, settings: Settings) -> PyResult<Self> {
        py.detach(|| pattern.universe_with(options(settings)?)).map(Self::from).or_raise()
    }

    fn to_pattern(&self, py: Python<'_>) -> PyResult<Pattern> {
        self.quickly(py, Pattern::of).or_raise()
    }

    fn copy(&self, py: Python<'_>) -> Self {
        self.snapshot(py).into()
    }

    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        self.quickly(py, |it| texts(it.warnings()))
    }

    fn generation(&self, py: Python<'_>) -> Int {
        self.quickly(py, |it| it.generation().into())
    }

    fn population(&self, py: Python<'_>) -> Int {
        self.quickly(py, |it| it.population().into())
    }

    fn bounds(&self, py: Python<'_>) -> Option<Window> {
        self.quickly(py, |it| it.bounds().map(window))
    }

    fn rule(&self, py: Python<'_>) -> String {
        self.quickly(py, |it| it.rule().to_string())
    }

    fn set_rule(&self, py: Python<'_>, rule: &str) -> PyResult<()> {
        py.detach(|| self.change(|it| it.set_rule(rule.parse()?)))
    }

    fn set(&self, py: Python<'_>, cell: (i64, i64), alive: bool) -> PyResult<()> {
        py.detach(|| self.change(|it| it.set(cell, alive)))
    }

    fn has_history(&self, py: Python<'_>) -> bool {
        self.quickly(py, |it| it.has_history())
    }

    fn set_history(&self, py: Python<'_>, is_recorded: bool) -> PyResult<()> {
        py.detach(|| self.change(|it| it.set_history(is_recorded)))
    }

    fn layer(&self, py: Python<'_>, name: &str) -> PyResult<Self> {
        let layer = layer(py, name)?;
        self.quickly(py, |it| it.layer(layer)).map(Self::from).or_raise()
    }

    fn set_layer(&self, py: Python<'_>, name: &str, cells: &Self) -> PyResult<()> {
        let (layer, cells) = (layer(py, name)?, cells.snapshot(py));
        py.detach(|| self.change(|it| it.set_layer(layer, &cells)))
    }

    fn name(&self, py: Python<'_>) -> Option<String> {
        self.quickly(py, |it| it.metadata().name.clone())
    }

    fn text(&self, py: Python<'_>) -> String {
        self.quickly(py, |it| it.to_string())
    }

    fn equals(&self, py: Python<'_>, other: &Self) -> bool {
        let other = other.snapshot(py);
        self.quickly(py, |it| *it == other)
    }

    /// The live cells of a window, counted from its corner, in reading order.
    fn cells(&self, py: Python<'_>, window: Window) -> PyResult<Vec<(i64, i64)>> {
        let pattern = self.quickly(py, |it| it.window_big(&rect(window))).or_raise()?;
        Ok(in_reading_order(&pattern))
    }

    /// It goes in turns, so that a signal handler finds the universe between two generations.
    fn advance(&self, py: Python<'_>, generations: Int) -> PyResult<()> {
        py.detach(|| {
            let whole_call = self.0.lock();
            let end = whole_call.borrow().generation() + generations.count();
            let turn = || Control::new().time_limit(SIGNAL_INTERVAL);
            while self.change(|it| it.run_to(&end, &mut turn()))? != Stop::Finished {
                check_signals()?;
            }
            Ok(())
        })
    }

    fn after(&self, py: Python<'_>, generations: Int) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.after_controlled(generations.count(), control)?.into()))
    }

    fn rewound(&self, py: Python<'_>, generations: Int) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.rewound_controlled(generations.count(), control)?.into()))
    }

    fn envelope(&self, py: Python<'_>, generations: u64) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.envelope_controlled(generations, control)?.into()))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<Vec<Object>> {
        self.with(py, |it, control| {
            Ok(objects(it.objects_controlled(control)?, PresentRule::of(it)))
        })
    }

    fn translated(&self, py: Python<'_>, dx: Int, dy: Int) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.edited(Edit::Translate(dx.0, dy.0), control)?.into()))
    }

    fn transformed(&self, py: Python<'_>, symmetry: &str) -> PyResult<Self> {
        self.turned(py, cells::symmetry(py, symmetry)?)
    }

    fn rotated(&self, py: Python<'_>, degrees: Int) -> PyResult<Self> {
        self.turned(py, cells::rotation(py, degrees)?)
    }

    fn cropped(&self, py: Python<'_>, window: Window) -> PyResult<Self> {
        self.with(py, |it, control| Ok(it.edited(Edit::Crop(rect(window)), control)?.into()))
    }

    fn combined(&self, py: Python<'_>, operator: char, other: &Self) -> PyResult<Self> {
        let other = other.snapshot(py);
        self.with(py, move |it, control| {
            let edit = match operator {
                '|' => Edit::Union(&other),
                '&' => Edit::Intersection(&other),
                '^' => Edit::SymmetricDifference(&other),
                _ => Edit::Difference(&other),
            };
            Ok(it.edited(edit, control)?.into())
        })
    }

    fn replaced(&self, py: Python<'_>, old: &Self, new: &Self) -> PyResult<Self> {
        let [old, new] = [old, new].map(|it| it.quickly(py, |it| it.to_pattern()));
        self.with(py, |it, control| Ok(it.edited(Edit::Replace(&old?, &new?), control)?.into()))
    }

    /// How many matches there are, and the first of them.
    fn find(
        &self,
        py: Python<'_>,
        object: &Self,
        exact: bool,
        most: usize,
    ) -> PyResult<(Int, Vec<Match>)> {
        let object = object.quickly(py, |it| it.to_pattern()).or_raise()?;
        self.with(py, |it, control| {
            let matches =
                if exact { it.find_exact(&object, control) } else { it.find(&object, control) }?;
            let listed = matches.iter().take(most).map(|found| {
                control.check()?;
                let symmetry = SYMMETRIES[found.symmetry as usize];
                let (lane, time) = (found.lane.map(Int), found.time.map(Int));
                Ok((Int(found.x), Int(found.y), found.phase, symmetry, found.direction, lane, time))
            });
            Ok((matches.count().into(), listed.collect::<Result<_>>()?))
        })
    }

    fn identify(&self, py: Python<'_>, limit: u64, seconds: f64) -> PyResult<Identity> {
        self.with(py, |it, control| {
            Ok(Identity(
                it.identify_with(limit, &mut limited(control, seconds))?,
                PresentRule::of(it),
            ))
        })
    }

    /// Runs a copy. Returns that, whether it finished, and any warnings.
    fn run(
        &self,
        py: Python<'_>,
        until: (Int, f64),
        settings: CheckpointSettings,
        samples: Samples,
        report: Py<PyAny>,
    ) -> PyResult<(Self, bool, Vec<String>)> {
        let ((end, seconds), (series, every, plot, log)) = (until, samples);
        let mut options = checkpoint(settings)
            .into_iter()
            .fold(RunOptions::to(end.count()), RunOptions::checkpoint);
        options = series.into_iter().fold(options, RunOptions::series);
        options = every.into_iter().map(Int::count).fold(options, RunOptions::every);
        let log = log.and_then(|at| [LogAxes::X, LogAxes::Y, LogAxes::Both].get(at).copied());
        options = plot.into_iter().fold(options, |options, path| options.plot(path, log));
        let start = self.snapshot(py);
        let outcome = reporting(py, &report, |control, news| {
            let mut run = match Run::new(start, options, &limited(control, seconds)) {
                Err(Error::Stopped(_)) => return Ok(None),
                run => run?.watch(|at, _| *news.lock() = Some(numbers(at.clone()))),
            };
            let (is_finished, warnings) = (run.finish()? == Stop::Finished, texts(run.warnings()));
            Ok(Some((run.into_universe().into(), is_finished, warnings)))
        })?;
        Ok(outcome.unwrap_or_else(|| (self.copy(py), false, Vec::new())))
    }

    /// The generations and populations of a copy, from now on.
    fn series(
        &self,
        py: Python<'_>,
        generations: Int,
        every: Int,
    ) -> PyResult<(Vec<Int>, Vec<Int>)> {
        let mut universe = self.snapshot(py);
        interruptible(py, move |control| {
            let end = universe.generation() + generations.count();
            let (mut series, mut columns) =
                (universe.series(&every.count(), &end)?, (Vec::new(), Vec::new()));
            loop {
                control.check()?;
                match series.next_with(control)? {
                    ControlFlow::Continue(sample) => columns.extend([numbers(sample)]),
                    ControlFlow::Break(stop) => return finished(stop).map(|()| columns),
                }
            }
        })
    }

    /// Returns what the format could not hold.
    fn save(&self, py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
        let format = format.map_or_else(|| Format::from_path(&path), str::parse).or_raise()?;
        self.with(py, |it, control| Ok(texts(&it.save_controlled(path, format, control)?)))
    }

    fn write(
        &self,
        py: Python<'_>,
        format: &str,
        window: Option<Window>,
    ) -> PyResult<(Vec<u8>, Vec<String>)> {
        self.with(py, |it, control| {
            let (format, mut data) = (format.parse()?, Vec::new());
            let warnings = match window {
                Some(window) => it.write_window(&mut data, format, &rect(window), control),
                None => it.write_controlled(&mut data, format, control),
            };
            Ok((data, texts(&warnings?)))
        })
    }

    fn picture(&self, py: Python<'_>, is_svg: bool, view: View) -> PyResult<Vec<u8>> {
        self.with(py, |it, control| pictures::picture(it, is_svg, view, control))
    }

    fn view(&self, py: Python<'_>, port: u16) -> PyResult<Viewer> {
        Viewer::start(py, self.snapshot(py), port)
    }

    fn gif(&self, py: Python<'_>, frames: u64, every: Int, view: View) -> PyResult<Vec<u8>> {
        self.with(py, |it, control| pictures::gif(it, frames, every.count(), view, control))
    }
}
