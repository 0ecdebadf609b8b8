//! A search under rules that can be paused, written down and shared out.

use std::sync::Mutex;
use std::time::Instant;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rankwise_core::kemeny::feasible::Rule;
use rankwise_core::kemeny::tree::{self, Open};
use rankwise_core::margins::Wins;
use rankwise_core::search::Goal;

use crate::convert::{self, require};
use crate::job::Job;
use crate::kemeny::{PartRecord, record};

/// `rankwise.consensus.limits.Limit`, with the keys as unsigned numbers.
#[derive(FromPyObject)]
struct PyRule<'py>(PyReadonlyArray1<'py, u32>, Option<usize>, i64, i64);

/// Holds nothing if the rules evidently conflict.
#[pyclass(frozen, module = "rankwise._core.subtrees")]
struct Tree(Mutex<Option<tree::Tree>>);

impl Tree {
    fn with<R>(&self, read: impl FnOnce(&mut tree::Tree) -> R) -> Option<R> {
        self.0.lock().unwrap().as_mut().map(read)
    }
}

/// A search of the orders of the items in `start`; and the exception that cut its first local search short.
#[pyfunction]
#[pyo3(signature = (wins, start, rules, job, *, tolerance, seed, cutoff=None, certify=false))]
#[allow(clippy::too_many_arguments)]
fn plant(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    start: Vec<u32>,
    rules: Vec<PyRule>,
    job: Job,
    tolerance: i64,
    seed: u64,
    cutoff: Option<i64>,
    certify: bool,
) -> PyResult<(Tree, Option<PyErr>)> {
    let (cells, n) = convert::square(&wins)?;
    let distinct = std::collections::BTreeSet::from_iter(&start);
    let sound = distinct.len() == start.len() && distinct.last().is_some_and(|&&item| (item as usize) < n);
    require(sound, "the start must list distinct items")?;
    let rule = |&PyRule(ref keys, top, least, most): &PyRule| {
        let sound = top.is_none_or(|top| (1..start.len()).contains(&top)) && (0..=most).contains(&least);
        require(sound && most <= i32::MAX.into(), "a rule's limits are out of range")?;
        Ok(Rule { keys: keys.as_slice()?.to_vec(), top, least, most })
    };
    let (rules, goal) =
        (rules.iter().map(rule).collect::<PyResult<Vec<_>>>()?, Goal { slack: tolerance, certify, seed });
    let (tree, raised) = job.run_keeping(py, |control| {
        tree::Tree::new(&Wins { cells, n }, &start, &rules, cutoff, goal, control)
    });
    Ok((Tree(Mutex::new(tree)), raised))
}

#[pymethods]
impl Tree {
    /// Searches only these nodes, keeping at most about `room` of warm starts.
    #[pyo3(signature = (nodes, room=None))]
    fn restrict(&self, nodes: Vec<Open>, room: Option<usize>) -> PyResult<()> {
        self.with(|tree| room.map(|room| tree.set_room(room)));
        require(self.with(|tree| tree.restrict(&nodes)) != Some(false), "a node names an unknown item")
    }

    /// Runs until it is done, has an excess below `enough`, or ends an epoch after `pause` seconds. Returns the
    /// exception that stopped it, if any.
    fn run(&self, py: Python, job: Job, pause: f64, enough: i64) -> Option<PyErr> {
        let start = Instant::now();
        let ((), raised) = job.run_keeping(py, |control| {
            self.with(|tree| {
                while !tree.is_done() && !control.should_stop() && start.elapsed().as_secs_f64() < pause {
                    if let Some((_, excess)) = tree.best() {
                        control.report(tree.bound(), excess);
                        if excess < enough {
                            break;
                        }
                    }
                    tree.epoch(control);
                }
            });
        });
        raised
    }

    fn is_done(&self) -> bool {
        self.with(|tree| tree.is_done()) != Some(false)
    }

    /// The best order found, and its excess.
    fn best(&self) -> Option<(Vec<u32>, i64)> {
        self.with(|tree| tree.best()).flatten()
    }

    fn bound(&self) -> i64 {
        self.with(|tree| tree.bound()).unwrap_or(0)
    }

    fn open(&self) -> Vec<Open> {
        self.with(|tree| tree.open()).unwrap_or_default()
    }

    /// Nodes made, cut off by their decisions, and cut off by the bound; and the counted work.
    fn effort(&self) -> (u64, u64, u64, u64) {
        let effort = self.with(|tree| tree.effort()).unwrap_or_default();
        (effort.nodes, effort.cut_by_ball, effort.cut_by_bound, effort.work)
    }

    fn proof(&self) -> Option<PartRecord> {
        self.with(|tree| tree.proof()).flatten().map(record)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Tree>()?;
    module.add_function(wrap_pyfunction!(plant, module)?)
}
