//! Voting rules.

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use rankwise_core::margins::Margins;
use rankwise_core::rules::{assignment, locking, places, tables};

use crate::convert::{self, PyProfile, Vector, require};
use crate::job::Job;

#[pyfunction]
fn points<'py>(
    py: Python<'py>,
    profile: PyProfile,
    points: PyReadonlyArray1<f64>,
    share_rest: bool,
    job: Job,
) -> PyResult<(Vector<'py, f64>, Vector<'py, i64>)> {
    let (profile, points) = (profile.view()?, points.as_slice()?);
    require(points.len() == profile.n, "each place needs its points")?;
    let (totals, listed) = job.run(py, |control| places::points(profile, points, share_rest, control))?;
    Ok((totals.into_pyarray(py), listed.into_pyarray(py)))
}

#[pyfunction]
fn medians<'py>(py: Python<'py>, profile: PyProfile, job: Job) -> PyResult<Vector<'py, f64>> {
    let profile = profile.view()?;
    Ok(job.run(py, |control| places::medians(profile, control))?.into_pyarray(py))
}

/// The units that an order goes against, counted ballot by ballot.
#[pyfunction]
fn cost(py: Python, profile: PyProfile, order: Vec<u32>, job: Job) -> PyResult<i128> {
    let profile = profile.view()?;
    let ranks = convert::order(order, profile.n)?.ranks();
    job.run(py, |control| profile.cost(&ranks, control))
}

/// Fills `out`, which is zero, with the table of `kind`.
#[pyfunction]
fn table(
    py: Python,
    profile: PyProfile,
    kind: &str,
    mut out: PyReadwriteArray2<f64>,
    job: Job,
) -> PyResult<()> {
    let (profile, out) = (profile.view()?, out.as_slice_mut()?);
    require(out.len() == profile.n * profile.n, "the table needs a row and a column per item")?;
    require(["footrule", "lehmer", "mc2", "mc3"].contains(&kind), "unknown kind of table")?;
    job.run(py, |control| match kind {
        "footrule" => tables::footrule(profile, out, control),
        "lehmer" => tables::lehmer(profile, out, control),
        _ => tables::steps(profile, kind == "mc3", out, control),
    })
}

#[pyfunction]
fn assign(py: Python, costs: PyReadonlyArray2<f64>, guess: Vec<u32>, job: Job) -> PyResult<(Vec<u32>, bool)> {
    let (costs, n) = convert::square(&costs)?;
    let guess = convert::order(guess, n)?;
    let (order, tied) = job.run(py, |control| assignment::solve(costs, &guess, control))?;
    Ok((order.0, tied))
}

#[pyfunction]
fn schulze(py: Python, wins: PyReadonlyArray2<i64>, least: i64, job: Job) -> PyResult<Vec<u32>> {
    let (wins, n) = convert::square(&wins)?;
    job.run(py, |control| locking::schulze(&Margins::from_wins(wins, n), least, control))
}

/// The depths are aligned with `priority`, the order that settles equal margins.
#[pyfunction]
fn ranked_pairs(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    least: i64,
    priority: Vec<u32>,
    job: Job,
) -> PyResult<(Vec<u32>, bool)> {
    let (wins, n) = convert::square(&wins)?;
    let priority = convert::order(priority, n)?;
    job.run(py, |control| {
        let margins = Margins::from_wins(wins, n);
        control.check()?;
        locking::ranked_pairs(&margins.select(&priority), least, control)
    })
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(cost, module)?)?;
    module.add_function(wrap_pyfunction!(points, module)?)?;
    module.add_function(wrap_pyfunction!(medians, module)?)?;
    module.add_function(wrap_pyfunction!(table, module)?)?;
    module.add_function(wrap_pyfunction!(assign, module)?)?;
    module.add_function(wrap_pyfunction!(schulze, module)?)?;
    module.add_function(wrap_pyfunction!(ranked_pairs, module)?)
}
