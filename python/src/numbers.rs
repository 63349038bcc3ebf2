//! Python's integers, of any size. PyO3's own conversion is for another version of `num-bigint`.

use lifeplane::{BigInt, BigRect, BigUint};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

pub struct Int(pub BigInt);

/// `x`, `y`, width and height.
pub type Window = (Int, Int, Int, Int);

impl Int {
    /// The package has refused negative counts already.
    pub fn count(self) -> BigUint {
        self.0.into_parts().1
    }
}

impl From<BigUint> for Int {
    fn from(count: BigUint) -> Self {
        Self(count.into())
    }
}

pub fn rect((x, y, width, height): Window) -> BigRect {
    BigRect::new(x.0, y.0, width.count(), height.count())
}

pub fn window(BigRect { x, y, width, height, .. }: BigRect) -> Window {
    (Int(x), Int(y), width.into(), height.into())
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = object.extract::<i64>() {
            return Ok(Self(small.into()));
        }
        let py = object.py();
        let integer = py.import("operator")?.call_method1("index", (object,))?;
        let length = integer.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let signed = [("signed", true)].into_py_dict(py)?;
        let bytes = integer.call_method("to_bytes", (length, "little"), Some(&signed))?;
        Ok(Self(BigInt::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes())))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = i64::try_from(&self.0) {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        let signed = [("signed", true)].into_py_dict(py)?;
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}
