//! The Kemeny solver and the distance bound.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use rankwise_core::kemeny::{self, Options, ball};
use rankwise_core::margins::{self, Margins};

use crate::convert;
use crate::job::Job;

/// The order, its cost, the bound, and the exception that ended the search, if any.
#[pyfunction]
fn solve(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    center: Option<Vec<u32>>,
    tolerance: i64,
    seed: u64,
    job: Job,
) -> PyResult<(Vec<u32>, i64, i64, Option<PyErr>)> {
    let (wins, n) = convert::square(&wins)?;
    let center = center.map(|center| convert::order(center, n)).transpose()?;
    let options = Options { seed, tolerance, center };
    let (best, raised) =
        job.run_keeping(py, |control| kemeny::solve(&Margins::from_wins(wins, n), &options, control));
    let cost = margins::cost(wins, &best.order);
    Ok((best.order.0, cost, cost - best.excess + best.bound, raised))
}

#[pyfunction]
fn distance_bound(py: Python, wins: PyReadonlyArray2<i64>, order: Vec<u32>) -> PyResult<(f64, u64, u64)> {
    let (wins, n) = convert::square(&wins)?;
    let order = convert::order(order, n)?;
    let ball = py.detach(|| ball::around(&Margins::from_wins(wins, n), &order));
    Ok((ball.cosine, ball.k_min, ball.radius))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(distance_bound, module)?)
}
