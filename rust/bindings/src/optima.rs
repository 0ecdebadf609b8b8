//! All optimal orders, and whether there is only one.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rankwise_core::kemeny::optima::{self, Optima};
use rankwise_core::margins::Margins;

use crate::convert;
use crate::job::Job;

/// The orders end to end, whether the search finished, each item's places, and whether those are final.
type Survey<'py> = (Bound<'py, PyArray1<u32>>, bool, Vec<[usize; 2]>, bool);

/// All optima, given one; and the exception that ended the search, if any.
#[pyfunction]
fn survey<'py>(
    py: Python<'py>,
    wins: PyReadonlyArray2<i64>,
    optimum: Vec<u32>,
    tolerance: i64,
    need: u32,
    job: Job,
) -> PyResult<(Survey<'py>, Option<PyErr>)> {
    let (wins, n) = convert::square(&wins)?;
    let optimum = convert::order(optimum, n)?;
    let (Optima { orders, finished, places, settled }, raised) = job.run_keeping(py, |control| {
        control.report(0, n as i64);
        optima::survey(Margins::from_wins(wins, n), &optimum, tolerance, need as usize, control)
    });
    let orders: Vec<u32> = orders.into_iter().flat_map(|order| order.0).collect();
    Ok(((orders.into_pyarray(py), finished, places, settled), raised))
}

#[pyfunction]
fn is_unique(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    optimum: Vec<u32>,
    tolerance: i64,
    job: Job,
) -> PyResult<Option<bool>> {
    let (wins, n) = convert::square(&wins)?;
    let optimum = convert::order(optimum, n)?;
    job.run(py, |control| Ok(optima::is_unique(Margins::from_wins(wins, n), &optimum, tolerance, control)))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(survey, module)?)?;
    module.add_function(wrap_pyfunction!(is_unique, module)?)
}
