//! Distances between rankings. Each function fills `out`, and names its fault if it has one.

use numpy::{PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankwise_core::distances::{self, Batches, Metric, OnPairs};

use crate::codes::{Outcome, run};
use crate::convert::{require, rows};
use crate::job::Job;

/// A metric's name, and the penalty for ties.
#[derive(FromPyObject)]
struct Named(String, f64);

impl Named {
    fn metric(&self) -> PyResult<Metric> {
        Ok(match self.0.as_str() {
            "kendall" => Metric::Pairs(OnPairs::Kendall(self.1)),
            "tau" => Metric::Pairs(OnPairs::TauB),
            "tau_x" => Metric::Pairs(OnPairs::TauX),
            "agreement" => Metric::Pairs(OnPairs::Agreement),
            "footrule" => Metric::Footrule,
            "spearman" => Metric::Spearman,
            "hamming" => Metric::Hamming,
            "max_difference" => Metric::MaxDifference,
            "cayley" => Metric::Cayley,
            "ulam" => Metric::Ulam,
            _ => return Err(PyValueError::new_err("unknown metric")),
        })
    }
}

fn batches<'a>(
    a: &'a PyReadonlyArray2<i64>,
    b: &'a PyReadonlyArray2<i64>,
    gaps: bool,
) -> PyResult<Batches<'a>> {
    let ((a, n), (b, other)) = (rows(a)?, rows(b)?);
    require(n == other && n > 0, "the rankings must have the same items")?;
    Ok(Batches { a, b, n, gaps })
}

#[pyfunction]
fn paired(
    py: Python,
    a: PyReadonlyArray2<i64>,
    b: PyReadonlyArray2<i64>,
    gaps: bool,
    metric: Named,
    mut out: PyReadwriteArray1<f64>,
    job: Job,
) -> Outcome {
    let (rows, metric, out) = (batches(&a, &b, gaps)?, metric.metric()?, out.as_slice_mut()?);
    require([&a, &b].iter().all(|side| [1, out.len()].contains(&side.shape()[0])), "the rows must pair up")?;
    run(py, job, |control| distances::paired(rows, metric, out, control))
}

#[pyfunction]
fn matrix(
    py: Python,
    a: PyReadonlyArray2<i64>,
    b: PyReadonlyArray2<i64>,
    gaps: bool,
    metric: Named,
    mut out: PyReadwriteArray2<f64>,
    job: Job,
) -> Outcome {
    require(out.shape() == [a.shape()[0], b.shape()[0]], "each pair of rows needs one cell")?;
    let (rows, metric, out) = (batches(&a, &b, gaps)?, metric.metric()?, out.as_slice_mut()?);
    run(
        py,
        job,
        |control| if out.is_empty() { Ok(()) } else { distances::matrix(rows, metric, out, control) },
    )
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(paired, module)?)?;
    module.add_function(wrap_pyfunction!(matrix, module)?)
}
