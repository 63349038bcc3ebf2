//! `lifeplane.Pattern`: the hash set itself.
//!
//! Scripts make millions of calls on these, so no Python code lies in the way of one that is quick.
//! The others are those of `lifeplane.Universe`, which `_pattern.py` lends to the class.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::OnceLock;

use lifeplane::analysis::{DEFAULT_LIMIT, Identity};
use lifeplane::{BigRect, BigUint, Control, Format, Options, Rule, Universe, Warning};
use numpy::PyArray2;
use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFrozenSet, PyIterator, PyList, PySet, PyString, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::call::{OrRaise, Result, finished, interruptible, raise};
use crate::cells::{self, beyond_i64, or_advise};
use crate::numbers::{Int, window};
use crate::rule::PresentRule;

type Cells = lifeplane::Pattern;
type Any<'py> = Bound<'py, PyAny>;

/// Work on so many cells is too short to be worth letting go of the GIL.
const FEW_CELLS: usize = 4096;

/// Nor is a run of so many generations, however it grows.
const FEW_GENERATIONS: u64 = 4;

/// An immutable, hashable set of live cells `(x, y)`, with a rule.
///
/// `cells` is a file, a name, an apgcode, inline RLE or a soup, as for a `Universe`; or it is pairs,
/// an N x 2 array of them, or a `Universe`. `rule` replaces any that it has.
///
/// It compares and hashes as the `frozenset` of its cells, whatever its rule, and gives them in
/// reading order. The operators also take a set of cells, and keep the rule of the left pattern.
#[pyclass(frozen, module = "lifeplane")]
pub struct Pattern {
    cells: Cells,
    rule: PresentRule,
    hash: OnceLock<isize>,
}

impl Pattern {
    pub fn under(rule: PresentRule, cells: Cells) -> Self {
        Self { cells, rule, hash: OnceLock::new() }
    }

    pub fn of(universe: &Universe) -> Result<Self> {
        Ok(Self::under(PresentRule::of(universe), universe.to_pattern()?))
    }

    /// A step would drop cells outside the grid without a word, so those are refused.
    pub fn universe_with(&self, options: Options) -> Result<Universe> {
        let universe = self.rule.universe(&self.cells, options)?;
        if universe.rule().is_bounded() { universe.translated(0, 0) } else { Ok(universe) }
    }

    /// The pattern that a universe is, once its warnings are given.
    fn loaded(
        py: Python<'_>,
        load: impl FnOnce(&Control<'_>) -> Result<Universe> + Send,
    ) -> PyResult<Self> {
        let (pattern, warnings) = interruptible(py, |control| {
            let universe = load(control)?;
            let text = |warning: &Warning| match warning {
                Warning::WallsLost => {
                    "a Pattern has no walls, which can change the evolution; a Universe obeys them"
                        .into()
                }
                _ => warning.to_string(),
            };
            Ok((Self::of(&universe), Vec::from_iter(universe.warnings().iter().map(text))))
        })?;
        for warning in warnings {
            let class = py.import("lifeplane._errors")?.getattr("LossWarning")?;
            PyErr::warn(py, &class, &CString::new(warning)?, 1)?;
        }
        or_advise(py, pattern)
    }

    /// The pattern that some work makes of a universe of this one.
    fn by_universe(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Universe, &mut Control<'_>) -> Result<Universe> + Send,
    ) -> PyResult<Self> {
        let pattern = interruptible(py, |control| {
            work(self.universe_with(Options::new())?, control).map(|it| Self::of(&it))
        });
        or_advise(py, pattern?)
    }

    /// Does work that follows the number of cells, without the GIL if they are many.
    fn read<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Cells) -> T + Send) -> T {
        if self.cells.population() <= FEW_CELLS {
            work(&self.cells)
        } else {
            py.detach(|| work(&self.cells))
        }
    }

    fn moved(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Cells) -> Result<Cells> + Send,
    ) -> PyResult<Self> {
        Ok(Self::under(self.rule, or_advise(py, self.read(py, work))?))
    }

    fn combined<'py>(
        &self,
        other: &Any<'py>,
        operation: fn(&Cells, &Cells) -> Cells,
    ) -> PyResult<Any<'py>> {
        let py = other.py();
        let with =
            |other: &Cells| Self::under(self.rule, self.read(py, |own| operation(own, other)));
        match other.cast::<Self>() {
            Ok(other) => with(&other.get().cells).into_bound_py_any(py),
            Err(_) if other.is_instance(abstract_set(py)?)? => {
                with(&cells::of_pairs(other)?).into_bound_py_any(py)
            }
            Err(_) => Ok(py.NotImplemented().into_bound(py)),
        }
    }

    fn written(&self, py: Python<'_>, format: Format) -> PyResult<Vec<u8>> {
        interruptible(py, |control| {
            let universe = match format {
                // It holds cells outside the grid, which a reader of RLE would cut off.
                Format::Macrocell => self.rule.universe(&self.cells, Options::new()),
                _ => self.universe_with(Options::new()),
            };
            let mut data = Vec::new();
            universe?.write_controlled(&mut data, format, control).map(|_| data)
        })
    }
}

/// Whether a text is short RLE with no header, such as `bo$2bo$3o!`.
fn is_bare_rle(text: &str) -> bool {
    let is_runs =
        |runs: &str| runs.bytes().all(|it| matches!(it, b'0'..=b'9' | b'b' | b'o' | b'$'));
    text.len() < 256 && text.strip_suffix('!').is_some_and(is_runs)
}

/// `collections.abc.Set`, whose methods compare any two sets cell by cell.
fn abstract_set(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static SET: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    SET.import(py, "collections.abc", "Set")
}

fn count(py: Python<'_>, Int(generations): Int, advice: &str) -> PyResult<BigUint> {
    let refusal =
        |_| raise(py, "InputError", format_args!("generations must be at least 0{advice}"));
    generations.try_into().map_err(refusal)
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (cells = None, *, rule = None))]
    fn new(py: Python<'_>, cells: Option<&Any<'_>>, rule: Option<&str>) -> PyResult<Self> {
        let given = rule.map(str::parse).transpose().or_raise()?;
        let plain = |cells| Self::under(PresentRule::default().replaced(given), cells);
        let Some(cells) = cells else { return Ok(plain(Cells::new())) };
        if cells.is_instance_of::<PyString>() {
            let name: PathBuf = cells.extract()?;
            let options = given.into_iter().fold(Options::new(), Options::rule);
            // To look for a file of that name would take as long as all the rest.
            match name.to_str().filter(|text| given.is_none() && is_bare_rle(text)) {
                Some(text) => Self::loaded(py, |_| text.parse()),
                None => Self::loaded(py, |control| Universe::load(&name, options, control)),
            }
        } else if let Ok(other) = cells.cast::<Self>().map(Bound::get) {
            Ok(Self::under(other.rule.replaced(given), other.cells.clone()))
        } else if cells.is_instance_of::<PyList>() || cells.is_instance_of::<PySet>() {
            cells::of_pairs(cells).map(plain)
        } else if let Some(array) = cells::as_coordinates(cells) {
            cells::of_coordinates(array).map(plain)
        } else {
            let cells = py.import("lifeplane._cells")?.call_method1("for_pattern", (cells,))?;
            Self::new(py, Some(&cells), rule)
        }
    }

    /// Reads the contents of a pattern file, in any format.
    #[classmethod]
    fn from_bytes(class: &Bound<'_, PyType>, data: &[u8]) -> PyResult<Self> {
        Self::loaded(class.py(), |control| Universe::read_controlled(data, Options::new(), control))
    }

    /// The number of live cells.
    #[getter]
    fn population(&self) -> usize {
        self.cells.population()
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        static RECT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let (class, bounds) = (RECT.import(py, "lifeplane", "Rect")?, self.read(py, Cells::bounds));
        bounds.map(|bounds| class.call1(window(BigRect::from(bounds)))).transpose()
    }

    /// The rule, in its standard spelling.
    #[getter]
    fn rule(&self) -> String {
        self.rule.rule.to_string()
    }

    /// The same cells under another rule.
    fn with_rule(slf: &Bound<'_, Self>, rule: &str) -> PyResult<Self> {
        Self::new(slf.py(), Some(slf), Some(rule))
    }

    /// The same cells, moved rightwards and downwards.
    fn translated(&self, py: Python<'_>, dx: &Any<'_>, dy: &Any<'_>) -> PyResult<Self> {
        let [dx, dy] = [dx, dy].map(|by| by.extract().map_err(|error| beyond_i64(py, error)));
        let (dx, dy) = (dx?, dy?);
        self.moved(py, |cells| cells.translated(dx, dy))
    }

    /// The cells turned or mirrored about (0, 0), by a symmetry of `Universe.transformed`.
    fn transformed(&self, py: Python<'_>, symmetry: &str) -> PyResult<Self> {
        let symmetry = cells::symmetry(py, symmetry)?;
        self.moved(py, |cells| cells.transformed(symmetry))
    }

    /// The cells turned clockwise about (0, 0), by a multiple of 90 degrees.
    fn rotated(&self, py: Python<'_>, degrees: Int) -> PyResult<Self> {
        let turn = cells::rotation(py, degrees)?;
        self.moved(py, |cells| cells.transformed(turn))
    }

    /// The one form that it shares with its translations, rotations and reflections, at (0, 0).
    ///
    /// Other phases of an oscillator may have other forms; `apgcode` is the same for all.
    fn canonical(&self, py: Python<'_>) -> PyResult<Self> {
        self.moved(py, Cells::canonical)
    }

    /// The groups of cells that touch by an edge or a corner, where they lie, in reading order.
    fn components(&self, py: Python<'_>) -> Vec<Self> {
        self.read(py, Cells::components)
            .into_iter()
            .map(|cells| Self::under(self.rule, cells))
            .collect()
    }

    /// This pattern so many generations later.
    #[pyo3(signature = (generations = Int(1.into())), text_signature = "($self, generations=1)")]
    fn after(&self, py: Python<'_>, generations: Int) -> PyResult<Self> {
        let generations = count(py, generations, "; rewound goes backwards")?;
        let rule = &self.rule.rule;
        let is_plain =
            self.cells.population() <= FEW_CELLS && !rule.is_bounded() && !rule.strobes();
        match u64::try_from(&generations) {
            Ok(few @ ..=FEW_GENERATIONS) if is_plain => {
                self.moved(py, |it| it.after_with(few, rule))
            }
            _ => self.by_universe(py, |mut universe, control| {
                let end = generations + universe.generation();
                finished(universe.run_to(&end, control)?).map(|()| universe)
            }),
        }
    }

    /// This pattern so many generations earlier: see `Universe.rewound`.
    #[pyo3(signature = (generations = Int(1.into())), text_signature = "($self, generations=1)")]
    fn rewound(&self, py: Python<'_>, generations: Int) -> PyResult<Self> {
        let generations = count(py, generations, "; after goes forwards")?;
        self.by_universe(py, |universe, control| universe.rewound_controlled(generations, control))
    }

    /// Every cell that is alive now or in any of the next so many generations.
    fn envelope(&self, py: Python<'_>, generations: Int) -> PyResult<Self> {
        let too_many = |_| raise(py, "LimitError", "generations must be less than 2**64");
        let generations = count(py, generations, "")?.try_into().map_err(too_many)?;
        self.by_universe(py, |universe, control| universe.envelope_controlled(generations, control))
    }

    /// Catagolue's code for a still life, oscillator or spaceship, and otherwise `None`.
    fn apgcode(&self, py: Python<'_>) -> PyResult<Option<String>> {
        interruptible(py, |control| {
            Ok(match self.universe_with(Options::new())?.identify_with(DEFAULT_LIMIT, control)? {
                Identity::StillLife(it) | Identity::Oscillator(it) | Identity::Spaceship(it) => {
                    it.apgcode
                }
                _ => None,
            })
        })
    }

    /// The `(x, y)` of each live cell, in reading order.
    fn cells(&self, py: Python<'_>) -> Vec<(i64, i64)> {
        self.read(py, cells::in_reading_order)
    }

    /// The same as an N x 2 array of `int64`.
    fn coordinates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        cells::to_coordinates(py, self.cells(py))
    }

    /// The text of an RLE file, with its place and rule.
    fn to_rle(&self, py: Python<'_>) -> PyResult<String> {
        Ok(String::from_utf8(self.written(py, Format::Rle)?)?)
    }

    /// Whether it has no cell in common with some others.
    fn isdisjoint(slf: &Bound<'_, Self>, other: &Any<'_>) -> PyResult<bool> {
        let (py, own) = (slf.py(), slf.get());
        match other.cast::<Self>().map(Bound::get) {
            Ok(other) => Ok(own.read(py, |own| (own & &other.cells).is_empty())),
            Err(_) => abstract_set(py)?.call_method1("isdisjoint", (slf, other))?.extract(),
        }
    }

    fn __or__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| own | other)
    }

    fn __and__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| own & other)
    }

    fn __xor__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| own ^ other)
    }

    fn __sub__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| own - other)
    }

    fn __ror__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| other | own)
    }

    fn __rand__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| other & own)
    }

    fn __rxor__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| other ^ own)
    }

    fn __rsub__<'py>(&self, other: &Any<'py>) -> PyResult<Any<'py>> {
        self.combined(other, |own, other| other - own)
    }

    fn __richcmp__<'py>(
        slf: &Bound<'py, Self>,
        other: &Any<'py>,
        comparison: CompareOp,
    ) -> PyResult<Any<'py>> {
        let py = other.py();
        let Ok(Self { cells: other, .. }) = other.cast::<Self>().map(Bound::get) else {
            let method =
                ["__lt__", "__le__", "__eq__", "__eq__", "__gt__", "__ge__"][comparison as usize];
            let answer = abstract_set(py)?.getattr(method)?.call1((slf, other))?;
            return match (comparison, answer.extract::<bool>()) {
                (CompareOp::Ne, Ok(is_equal)) => (!is_equal).into_bound_py_any(py),
                _ => Ok(answer),
            };
        };
        let holds = slf.get().read(py, |own| match comparison {
            CompareOp::Eq => own == other,
            CompareOp::Ne => own != other,
            CompareOp::Le => own.is_subset(other),
            CompareOp::Ge => other.is_subset(own),
            CompareOp::Lt => own.population() < other.population() && own.is_subset(other),
            CompareOp::Gt => own.population() > other.population() && other.is_subset(own),
        });
        holds.into_bound_py_any(py)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        if let Some(&hash) = self.hash.get() {
            return Ok(hash);
        }
        let hash = PyFrozenSet::new(py, self.cells.iter().map(<(i64, i64)>::from))?.hash()?;
        Ok(*self.hash.get_or_init(|| hash))
    }

    fn __contains__(&self, cell: &Any<'_>) -> PyResult<bool> {
        if cell.is_instance_of::<Self>() {
            return Err(PyTypeError::new_err("`in` takes a cell: for a pattern, use <= or find"));
        }
        Ok(cells::equal_cell(cell).is_some_and(|cell| self.cells.contains(cell)))
    }

    fn __len__(&self) -> usize {
        self.cells.population()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.cells(py))?.try_iter()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Any<'py>, (Any<'py>,))> {
        let (py, class, pattern) = (slf.py(), slf.get_type().into_any(), slf.get());
        if pattern.rule.rule == Rule::LIFE {
            return Ok((class, (pattern.cells(py).into_bound_py_any(py)?,)));
        }
        let data = pattern.written(py, Format::Macrocell)?.into_bound_py_any(py)?;
        Ok((class.getattr(intern!(py, "from_bytes"))?, (data,)))
    }

    fn __str__(&self) -> String {
        self.cells.to_string()
    }

    fn __repr__(&self) -> String {
        let place = self
            .cells
            .bounds()
            .map(|it| format!(" in {} x {} at ({}, {})", it.width(), it.height(), it.x(), it.y()));
        let (rule, cells) = (self.rule.rule, self.cells.population());
        format!("<Pattern under {rule}: {cells} cells{}>", place.unwrap_or_default())
    }
}
