//! Samplers and likelihoods of ranking models.

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use rankwise_core::models::luce::{self, Want};
use rankwise_core::models::mallows;
use rankwise_core::models::paired;
use rankwise_core::signs;

use crate::convert::{self, PyLists, PyProfile, Vector, require};
use crate::job::Job;

#[pyfunction]
fn sample_mallows(
    py: Python,
    center: Vec<u32>,
    phi: PyReadonlyArray1<f64>,
    seed: u64,
    mut out: PyReadwriteArray2<u32>,
    job: Job,
) -> PyResult<()> {
    let (phi, out) = (phi.as_slice()?, out.as_slice_mut()?);
    let center = convert::order(center, phi.len() + 1)?;
    require(out.len() % center.len() == 0, "each row needs a place per item")?;
    job.run(py, |control| mallows::sample(&center, phi, seed, out, control))
}

#[pyfunction]
fn setbacks<'py>(py: Python<'py>, lists: PyLists, center: Vec<u32>, job: Job) -> PyResult<Vector<'py, u32>> {
    let (lists, n) = (lists.view()?, center.len());
    let center = convert::order(center, n)?.ranks();
    Ok(job.run(py, |control| mallows::setbacks(lists, &center, control))?.into_pyarray(py))
}

/// Each ballot's log-probability, and for each item in turn its gradient and its information. Given a
/// `vector`: nothing, and for each item the information matrix times the vector, and zero.
#[pyfunction]
fn luce_pass<'py>(
    py: Python<'py>,
    profile: PyProfile,
    log_worths: PyReadonlyArray1<f64>,
    vector: Option<PyReadonlyArray1<f64>>,
    job: Job,
) -> PyResult<(Vector<'py, f64>, Vector<'py, f64>)> {
    let (profile, log_worths) = (profile.view()?, log_worths.as_slice()?);
    let vector = vector.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
    let aligned = log_worths.len() == profile.n && vector.is_none_or(|vector| vector.len() == profile.n);
    require(aligned, "each item needs one value")?;
    let want = vector.map_or(Want::Slope, Want::Product);
    let sums = job.run(py, |control| luce::pass(profile, log_worths, want, control))?;
    Ok((sums.log_probs.into_pyarray(py), sums.by_item.into_flattened().into_pyarray(py)))
}

/// For each entry of each ballot in turn: its wins beyond those that the worths expect, and their variance.
#[pyfunction]
fn surprises<'py>(
    py: Python<'py>,
    profile: PyProfile,
    worths: PyReadonlyArray1<f64>,
    job: Job,
) -> PyResult<Vector<'py, f64>> {
    let (profile, worths) = (profile.view()?, worths.as_slice()?);
    require(worths.len() == profile.n, "each item needs one value")?;
    Ok(job.run(py, |control| paired::surprises(profile, worths, control))?.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn sign_tests<'py>(
    py: Python<'py>,
    wins: PyReadonlyArray1<f64>,
    losses: PyReadonlyArray1<f64>,
) -> PyResult<Vector<'py, f64>> {
    let (wins, losses) = (wins.as_slice()?, losses.as_slice()?);
    require(
        wins.iter().chain(losses).all(|count| (0.0..f64::INFINITY).contains(count)),
        "counts must be finite",
    )?;
    Ok(py.detach(|| signs::p_values(wins, losses)).into_pyarray(py))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(surprises, module)?)?;
    module.add_function(wrap_pyfunction!(sign_tests, module)?)?;
    module.add_function(wrap_pyfunction!(sample_mallows, module)?)?;
    module.add_function(wrap_pyfunction!(setbacks, module)?)?;
    module.add_function(wrap_pyfunction!(luce_pass, module)?)
}
