//! Lehmer codes and the Kemeny embedding. Each function fills `out`, and names its fault if it has one.

use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rankwise_core::codes::lehmer::{self, Ties};
use rankwise_core::codes::{self, Fault, pairs};
use rankwise_core::control::{Cancelled, Control};

use crate::convert::{require, rows};
use crate::job::Job;

pub type Outcome = PyResult<Option<&'static str>>;

pub fn run(py: Python, job: Job, work: impl FnOnce(&Control) -> Result<(), Fault> + Send) -> Outcome {
    job.run(py, |control| match work(control) {
        Ok(()) => Ok(None),
        Err(Fault::Range) => Ok(Some("range")),
        Err(Fault::Tie) => Ok(Some("tie")),
        Err(Fault::Cancelled) => Err(Cancelled),
    })
}

/// A table, and one of the same shape and type to fill.
#[derive(FromPyObject)]
enum Tables<'py> {
    I64(PyReadonlyArray2<'py, i64>, PyReadwriteArray2<'py, i64>),
    I32(PyReadonlyArray2<'py, i32>, PyReadwriteArray2<'py, i32>),
    I16(PyReadonlyArray2<'py, i16>, PyReadwriteArray2<'py, i16>),
    I8(PyReadonlyArray2<'py, i8>, PyReadwriteArray2<'py, i8>),
}

/// Evaluates `$body` with the cells of both tables and their number of columns, whichever type they have.
macro_rules! each_type {
    ($tables:expr, |$given:ident, $n:ident, $out:ident| $body:expr) => {
        each_type!($tables, $given, $n, $out, $body, I64, I32, I16, I8)
    };
    ($tables:expr, $given:ident, $n:ident, $out:ident, $body:expr, $($kind:ident),*) => {
        match $tables {$(
            Tables::$kind(given, mut out) => {
                require(given.shape() == out.shape() && out.shape()[1] > 0, "each item needs one digit")?;
                let (($given, $n), $out) = (rows(&given)?, out.as_slice_mut()?);
                $body
            }
        )*}
    };
}

#[pyfunction]
fn lehmer_encode(py: Python, tables: Tables, count_ties: Option<bool>, job: Job) -> Outcome {
    let ties = count_ties.map_or(Ties::Refuse, |count| if count { Ties::Count } else { Ties::Skip });
    each_type!(tables, |levels, n, out| run(py, job, |control| lehmer::encode(levels, n, ties, out, control)))
}

#[pyfunction]
fn lehmer_decode(py: Python, tables: Tables, job: Job) -> Outcome {
    each_type!(tables, |codes, n, out| run(py, job, |control| lehmer::decode(codes, n, out, control)))
}

#[pyfunction]
fn kemeny_embed(
    py: Python,
    levels: PyReadonlyArray2<i64>,
    gaps: bool,
    mut out: PyReadwriteArray2<f64>,
    job: Job,
) -> Outcome {
    let (count, (levels, n)) = (levels.shape()[0], rows(&levels)?);
    require(n > 1 && out.shape() == [count, n * (n - 1) / 2], "each pair needs one sign")?;
    let out = out.as_slice_mut()?;
    run(py, job, |control| pairs::embed(levels, n, gaps, out, control))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("UNKNOWN", codes::UNKNOWN)?;
    module.add_function(wrap_pyfunction!(lehmer_encode, module)?)?;
    module.add_function(wrap_pyfunction!(lehmer_decode, module)?)?;
    module.add_function(wrap_pyfunction!(kemeny_embed, module)?)
}
