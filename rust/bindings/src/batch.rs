//! Many Kemeny problems in one call.

use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rankwise_core::kemeny::batch::{self, Margin};

use crate::convert::{require, rows};
use crate::job::Job;

#[derive(FromPyObject)]
enum Problems<'py> {
    Real(PyReadonlyArray2<'py, f64>),
    Whole(PyReadonlyArray2<'py, i64>),
}

fn solve_as<M: Margin + numpy::Element>(
    py: Python,
    problems: PyReadonlyArray2<M>,
    seed: Option<u64>,
    mut out: PyReadwriteArray2<i64>,
    job: Job,
) -> PyResult<Option<usize>> {
    let (count, n) = (out.shape()[0], out.shape()[1]);
    require(n > 0 && problems.shape() == [count, n * (n - 1) / 2], "each problem needs one margin per pair")?;
    let (margins, out) = (rows(&problems)?.0, out.as_slice_mut()?);
    job.run(py, |control| batch::solve(margins, n, seed, out, control))
}

/// Fills `out` with ranks, and returns the first problem that is not finite or too large, if any.
#[pyfunction]
fn solve(
    py: Python,
    problems: Problems,
    seed: Option<u64>,
    out: PyReadwriteArray2<i64>,
    job: Job,
) -> PyResult<Option<usize>> {
    match problems {
        Problems::Real(problems) => solve_as(py, problems, seed, out, job),
        Problems::Whole(problems) => solve_as(py, problems, seed, out, job),
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(solve, module)?)
}
