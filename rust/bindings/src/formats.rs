//! Parsing and writing the text formats.

use std::borrow::Cow;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyUnicodeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyTuple;
use rankwise_core::control::{Cancelled, Control};
use rankwise_core::formats::{Error, cells, decode, lolib, numbers, orders, preflib, texts, trec};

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
type Profile<'py, 'a> = (Vec<u64>, Vec<&'a str>, ListArrays<'py>, Vector<'py, i64>);

#[pyfunction]
fn parse_preflib<'py, 'a>(
    py: Python<'py>,
    text: &'a str,
    max_items: usize,
    job: Job,
) -> PyResult<Profile<'py, 'a>> {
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
type Cells<'py, 'a> = (Texts, Vector<'py, u32>, usize, Vector<'py, u32>, Vector<'py, u32>, &'a str);

#[pyfunction]
fn split_cells<'py, 'a>(
    py: Python<'py>,
    text: &'a str,
    separator: u8,
    lines_before: usize,
    job: Job,
) -> PyResult<Cells<'py, 'a>> {
    require(text.len() < u32::MAX as usize, "the text must be shorter than 4 GiB")?;
    let cells = parse(py, job, |control| cells::delimited(text, separator, lines_before, control))?;
    let [codes, sizes, lines] = [cells.codes, cells.sizes, cells.lines].map(|values| values.into_pyarray(py));
    Ok((Texts(cells.interner.texts), codes, cells.width, sizes, lines, &text[cells.consumed..]))
}

/// The texts that a table's codes stand for, kept out of Python until one is asked for.
#[pyclass(frozen, sequence, module = "rankwise._core.formats")]
struct Texts(texts::Texts);

#[pymethods]
impl Texts {
    #[new]
    fn new(texts: Vec<PyBackedStr>) -> Self {
        let mut all = texts::Texts::default();
        texts.iter().for_each(|text| _ = all.push(text));
        Texts(all)
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __getitem__(&self, code: usize) -> PyResult<&str> {
        self.0.get(code).ok_or_else(|| PyIndexError::new_err("no text has this code"))
    }

    fn take(&self, codes: Vec<usize>) -> PyResult<Vec<&str>> {
        codes.into_iter().map(|code| self.__getitem__(code)).collect()
    }

    /// The codes of the texts that are one of these, but for the case of ASCII letters.
    fn find(&self, wanted: Vec<PyBackedStr>) -> Vec<usize> {
        let listed = |text: &str| wanted.iter().any(|one| one.eq_ignore_ascii_case(text));
        (0..self.0.count()).filter(|&code| self.0.get(code).is_some_and(listed)).collect()
    }

    /// Each text's kind, and its values with a decimal point and a decimal comma.
    fn numbers<'py>(
        &self,
        py: Python<'py>,
        lexicon: [Vec<String>; 5],
        job: Job,
    ) -> PyResult<(Vector<'py, u8>, Vector<'py, f64>, Vector<'py, f64>)> {
        let [gaps, errors, nouns, ordinals, ends] = lexicon;
        let lexicon = numbers::Lexicon { gaps, errors, nouns, ordinals, ends };
        let (kinds, points, commas) = job.run(py, |control| numbers::read_all(&self.0, &lexicon, control))?;
        Ok((kinds.into_pyarray(py), points.into_pyarray(py), commas.into_pyarray(py)))
    }

    /// The orders in the texts with these codes, and their names.
    fn orders<'py>(
        &self,
        py: Python<'py>,
        codes: Vec<usize>,
        before: &str,
        tie: Option<&str>,
        job: Job,
    ) -> PyResult<(ListArrays<'py>, Texts)> {
        let texts = self.take(codes)?;
        let (lists, names) = job.run(py, |control| orders::split(&texts, before, tie, control))?;
        Ok((list_arrays(py, lists), Texts(names.texts)))
    }
}

/// The ballots, each item's uses and repeats, and the blanks that a choice follows.
#[pyfunction]
fn clean_orders<'py>(
    py: Python<'py>,
    written: PyLists,
    meanings: PyReadonlyArray1<i64>,
    n: usize,
    stop_at_overvote: bool,
) -> PyResult<(ListArrays<'py>, Vector<'py, i64>, Vector<'py, i64>, usize)> {
    let (written, meanings) = (written.view()?, meanings.as_slice()?);
    let done = py.detach(|| orders::clean(written, meanings, n, stop_at_overvote));
    Ok((list_arrays(py, done.lists), done.uses.into_pyarray(py), done.repeats.into_pyarray(py), done.skipped))
}

/// A topic's name, documents, runs and ballots, and the repeated lines left out.
type Topic<'py> = (String, Bound<'py, PyTuple>, Vec<(usize, String)>, ListArrays<'py>, usize);

/// `files` has the text of each file, after the words with which an error there starts.
#[pyfunction]
fn parse_runs(py: Python, files: Vec<(PyBackedStr, PyBackedStr)>, job: Job) -> PyResult<Vec<Topic>> {
    let topics = parse(py, job, |control| {
        let mut runs = trec::Runs::default();
        for (file, (place, text)) in files.iter().enumerate() {
            runs.add(file, text, control).map_err(|error| match error {
                Error::Invalid(problem) => Error::Invalid(format!("{place}{problem}")),
                cancelled => cancelled,
            })?;
        }
        runs.finish(control)
    })?;
    let convert = |topic: trec::Topic| {
        let runs = topic.runs.iter().map(|&(file, tag)| (file, tag.to_owned())).collect();
        let documents = PyTuple::new(py, topic.documents)?;
        Ok((topic.name.to_owned(), documents, runs, list_arrays(py, topic.lists), topic.repeats))
    };
    topics.into_iter().map(convert).collect()
}

/// An incremental decoder, like Python's, for the encoding that its first bytes suggest.
#[pyclass(module = "rankwise._core.formats")]
struct Decoder(decode::Decoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(opening: &[u8]) -> Self {
        Decoder(decode::Decoder::new(opening))
    }

    #[getter]
    fn encoding(&self) -> &'static str {
        self.0.encoding()
    }

    fn decode<'a>(&mut self, py: Python, bytes: &'a [u8], last: bool) -> PyResult<Cow<'a, str>> {
        self.0.decode(bytes, last).or_else(|start| {
            let error = PyUnicodeError::new_err("malformed bytes");
            error.value(py).setattr("start", start)?;
            Err(error)
        })
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(split_cells, module)?)?;
    module.add_class::<Texts>()?;
    module.add_class::<Decoder>()?;
    module.add_function(wrap_pyfunction!(clean_orders, module)?)?;
    module.add_function(wrap_pyfunction!(parse_runs, module)?)?;
    module.add_function(wrap_pyfunction!(parse_preflib, module)?)?;
    module.add_function(wrap_pyfunction!(preflib_body, module)?)?;
    module.add_function(wrap_pyfunction!(parse_lolib, module)?)
}
