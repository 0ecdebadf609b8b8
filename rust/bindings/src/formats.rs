//! Parsing and writing the text formats.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankwise_core::control::{Cancelled, Control};
use rankwise_core::formats::{Error, lolib, preflib};

use crate::ballots::{ListArrays, list_arrays};
use crate::convert::PyLists;
use crate::job::Job;

type Ints<'py> = Bound<'py, PyArray1<i64>>;

fn parse<R: Send>(
    py: Python,
    job: Job,
    work: impl FnOnce(&Control) -> Result<R, Error> + Send,
) -> PyResult<R> {
    let outcome = job.run(py, |control| match work(control) {
        Ok(parsed) => Ok(Ok(parsed)),
        Err(Error::Invalid(problem)) => Ok(Err(problem)),
        Err(Error::Cancelled) => Err(Cancelled),
    });
    outcome?.map_err(PyValueError::new_err)
}

/// The items' numbers and names, the ballots and their counts.
#[pyfunction]
fn parse_preflib<'py, 'a>(
    py: Python<'py>,
    text: &'a str,
    max_items: usize,
    job: Job,
) -> PyResult<(Vec<u64>, Vec<&'a str>, ListArrays<'py>, Ints<'py>)> {
    let profile = parse(py, job, |control| preflib::parse(text, max_items, control))?;
    Ok((profile.numbers, profile.names, list_arrays(py, profile.lists), profile.counts.into_pyarray(py)))
}

#[pyfunction]
fn preflib_body(
    py: Python,
    lists: PyLists,
    counts: PyReadonlyArray1<i64>,
    job: Job,
) -> PyResult<(String, usize)> {
    let (lists, counts) = (lists.view()?, counts.as_slice()?);
    job.run(py, |control| preflib::body(lists, counts, control))
}

#[pyfunction]
fn parse_lolib<'py>(py: Python<'py>, text: &str, max_items: usize, job: Job) -> PyResult<(usize, Ints<'py>)> {
    let (n, cells) = parse(py, job, |control| lolib::parse(text, max_items, control))?;
    Ok((n, cells.into_pyarray(py)))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(parse_preflib, module)?)?;
    module.add_function(wrap_pyfunction!(preflib_body, module)?)?;
    module.add_function(wrap_pyfunction!(parse_lolib, module)?)
}
