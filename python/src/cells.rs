//! Cells from Python's pairs and to them, and the names of their symmetries.

use lifeplane::{Cell, Error, Limit, Pattern, Rect, Symmetry};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::call::{OrRaise, Result, raise};
use crate::numbers::Int;

/// The cells of an iterable of `(x, y)`.
pub fn of_pairs(pairs: &Bound<'_, PyAny>) -> PyResult<Pattern> {
    let py = pairs.py();
    let cell = |index: usize, pair: Bound<'_, PyAny>| {
        if let Ok(cell) = pair.extract::<(i64, i64)>() {
            return Ok(cell);
        }
        let Some(numbers) = pair.try_iter().ok().filter(|_| !pair.is_instance_of::<PyString>())
        else {
            let kind = pair.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "cell {index} is {kind}, and not a pair (x, y)"
            )));
        };
        let numbers = numbers.map(|number| number?.extract()).collect::<PyResult<Vec<i64>>>();
        match numbers.map_err(|error| beyond_i64(py, error))?[..] {
            [x, y] => Ok((x, y)),
            ref other => {
                let count = other.len();
                let advice = "for a board of 0s and 1s, use from_array";
                Err(raise(
                    py,
                    "InputError",
                    format!("cell {index} has {count} coordinates, and not 2; {advice}"),
                ))
            }
        }
    };
    let cells = pairs.try_iter()?.enumerate().map(|(index, pair)| cell(index, pair?));
    Ok(cells.collect::<PyResult<Vec<_>>>()?.into_iter().collect())
}

/// The object as an array with the columns `x` and `y`, if it is one that can be read as it lies.
pub fn as_coordinates<'a, 'py>(
    object: &'a Bound<'py, PyAny>,
) -> Option<&'a Bound<'py, PyArray2<i64>>> {
    object.cast_exact::<PyArray2<i64>>().ok().filter(|it| it.shape()[1] == 2 && it.is_aligned())
}

pub fn of_coordinates(array: &Bound<'_, PyArray2<i64>>) -> PyResult<Pattern> {
    let (py, array) = (array.py(), array.try_readonly()?);
    let cells: Pattern = array.as_array().rows().into_iter().map(|row| (row[0], row[1])).collect();
    if cells.population() < array.shape()[0]
        && cells.iter().all(|it| Rect::new(0, 0, 2, 2).contains(it))
    {
        let fault =
            "this looks like a board of two columns: use from_array, or give each cell once";
        return Err(raise(py, "InputError", fault));
    }
    Ok(cells)
}

/// The cell that an object is or equals, as `(1.0, 2.0)` does.
pub fn equal_cell(object: &Bound<'_, PyAny>) -> Option<(i64, i64)> {
    let whole = |number: Bound<'_, PyAny>| {
        let of_another_type = || {
            let near: i64 = number.call_method0("__int__").ok()?.extract().ok()?;
            number.eq(near).ok()?.then_some(near)
        };
        number.extract().ok().or_else(of_another_type)
    };
    let [x, y] = object
        .extract::<[Bound<'_, PyAny>; 2]>()
        .ok()
        .filter(|_| !object.is_instance_of::<PyBytes>())?;
    whole(x).zip(whole(y))
}

/// Raises an error in making a set of cells, and names the class that goes further.
pub fn or_advise<T>(py: Python<'_>, outcome: Result<T>) -> PyResult<T> {
    match outcome {
        Err(Error::CoordinateOverflow) => Err(too_far(py)),
        Err(Error::Limit(Limit::OutputSize)) => Err(raise(
            py,
            "LimitError",
            "the cells are too many for a Pattern; a Universe holds them",
        )),
        outcome => outcome.or_raise(),
    }
}

/// Words a failure to take a number as an `i64`.
pub fn beyond_i64(py: Python<'_>, error: PyErr) -> PyErr {
    if error.is_instance_of::<PyOverflowError>(py) { too_far(py) } else { error }
}

fn too_far(py: Python<'_>) -> PyErr {
    raise(py, "LimitError", "a Pattern has 64-bit coordinates; a Universe goes further")
}

pub fn in_reading_order(pattern: &Pattern) -> Vec<(i64, i64)> {
    let mut cells: Vec<_> = pattern.iter().map(|Cell { x, y }| (x, y)).collect();
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
    cells
}

pub fn to_coordinates(
    py: Python<'_>,
    cells: Vec<(i64, i64)>,
) -> PyResult<Bound<'_, PyArray2<i64>>> {
    let rows = cells.len();
    PyArray1::from_iter(py, cells.into_iter().flat_map(<[i64; 2]>::from)).reshape([rows, 2])
}

/// The names of the symmetries, in the crate's order.
pub const SYMMETRIES: [&str; 8] = [
    "identity",
    "rotate90",
    "rotate180",
    "rotate270",
    "flip-horizontal",
    "flip-vertical",
    "transpose",
    "anti-transpose",
];

pub fn symmetry(py: Python<'_>, name: &str) -> PyResult<Symmetry> {
    let refusal = || format!("there is no symmetry '{name}': use {}", SYMMETRIES.join(", "));
    // The command has other names for some.
    let plain = match name {
        "flip-x" => "flip-horizontal".into(),
        "flip-y" => "flip-vertical".into(),
        _ => name.replacen("rotate-", "rotate", 1),
    };
    let index = SYMMETRIES.iter().position(|&known| known == plain);
    index.map(|index| Symmetry::ALL[index]).ok_or_else(|| raise(py, "InputError", refusal()))
}

/// The clockwise turn by so many degrees.
pub fn rotation(py: Python<'_>, Int(degrees): Int) -> PyResult<Symmetry> {
    match i64::try_from(&degrees % 360) {
        Ok(turn) if turn % 90 == 0 => Ok(Symmetry::ALL[(turn / 90).rem_euclid(4) as usize]),
        _ => {
            Err(raise(py, "InputError", format_args!("{degrees} degrees is not a multiple of 90")))
        }
    }
}
