//! Parsing and writing the text formats.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rankwise_core::control::{Cancelled, Control};
use rankwise_core::formats::{Error, cells, lolib, numbers, orders, preflib};

use crate::ballots::{ListArrays, list_arrays};
use crate::convert::{PyLists, require};
use crate::job::Job;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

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
) -> PyResult<(Vec<u64>, Vec<&'a str>, ListArrays<'py>, Vector<'py, i64>)> {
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
fn parse_lolib<'py>(
    py: Python<'py>,
    text: &str,
    max_items: usize,
    job: Job,
) -> PyResult<(usize, Vector<'py, i64>)> {
    let (n, cells) = parse(py, job, |control| lolib::parse(text, max_items, control))?;
    Ok((n, cells.into_pyarray(py)))
}

/// The distinct texts, the codes and their width, each row's size and line, and the text left over.
type Cells<'py, 'a> = (Vec<String>, Vector<'py, u32>, usize, Vector<'py, u32>, Vector<'py, u32>, &'a str);

/// Without a separator, cells end at white space.
#[pyfunction]
fn split_cells<'py, 'a>(
    py: Python<'py>,
    text: &'a str,
    separator: Option<u8>,
    lines_before: usize,
    job: Job,
) -> PyResult<Cells<'py, 'a>> {
    require(text.len() < u32::MAX as usize, "the text must be shorter than 4 GiB")?;
    let cells = parse(py, job, |control| match separator {
        Some(separator) => cells::delimited(text, separator, lines_before, control),
        None => cells::spaced(text, control),
    })?;
    let [codes, sizes, lines] = [cells.codes, cells.sizes, cells.lines].map(|values| values.into_pyarray(py));
    Ok((cells.words.texts, codes, cells.width, sizes, lines, &text[cells.consumed..]))
}

/// Each text's kind, and its values with a decimal point and a decimal comma.
#[pyfunction]
fn read_numbers(
    py: Python<'_>,
    texts: Vec<PyBackedStr>,
    job: Job,
) -> PyResult<(Vector<'_, u8>, Vector<'_, f64>, Vector<'_, f64>)> {
    /// Texts in one task.
    const BATCH: usize = 1 << 14;
    let read = |batch: &[PyBackedStr]| batch.iter().map(|text| numbers::read(text)).collect::<Vec<_>>();
    let batches = job.run(py, |control| control.map(texts.chunks(BATCH), read))?;
    let (kinds, points, commas): (Vec<_>, Vec<_>, Vec<_>) =
        batches.into_iter().flatten().map(|(kind, point, comma)| (kind as u8, point, comma)).collect();
    Ok((kinds.into_pyarray(py), points.into_pyarray(py), commas.into_pyarray(py)))
}

#[pyfunction]
fn split_orders<'py>(
    py: Python<'py>,
    texts: Vec<PyBackedStr>,
    before: &str,
    tie: Option<&str>,
    job: Job,
) -> PyResult<(ListArrays<'py>, Vec<String>)> {
    let (lists, names) = job.run(py, |control| orders::split(&texts, before, tie, control))?;
    Ok((list_arrays(py, lists), names.texts))
}

#[pyfunction]
fn first_mentions<'py>(py: Python<'py>, lists: PyLists, n: usize) -> PyResult<Vector<'py, bool>> {
    let lists = lists.view()?;
    Ok(py.detach(|| orders::first_mentions(lists, n)).into_pyarray(py))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(split_cells, module)?)?;
    module.add_function(wrap_pyfunction!(read_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(split_orders, module)?)?;
    module.add_function(wrap_pyfunction!(first_mentions, module)?)?;
    module.add_function(wrap_pyfunction!(parse_preflib, module)?)?;
    module.add_function(wrap_pyfunction!(preflib_body, module)?)?;
    module.add_function(wrap_pyfunction!(parse_lolib, module)?)
}
