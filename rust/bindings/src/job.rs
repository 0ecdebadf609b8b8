//! Runs core code without the GIL, while still answering Ctrl-C and showing progress.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use rankwise_core::control::{Cancelled, Control, Progress};

/// How to run a call: `rankwise._job.Job` on the Python side.
#[derive(FromPyObject)]
pub struct Job(usize, Option<f64>, Option<Py<PyAny>>);

impl Job {
    /// The work's result, and the exception (Ctrl-C, as a rule) that cancelled it, if one did.
    pub fn run_keeping<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Control) -> R + Send,
    ) -> (R, Option<PyErr>) {
        let Job(threads, seconds, show) = self;
        let raised = Mutex::new(None);
        let watcher = |progress: Option<Progress>| {
            let outcome = Python::attach(|py| {
                py.check_signals()?;
                match (show, progress) {
                    (Some(show), Some(Progress { reached, goal })) => {
                        show.call1(py, (reached, goal)).map(drop)
                    }
                    _ => Ok(()),
                }
            });
            outcome.map_err(|error| *raised.lock().unwrap() = Some(error)).is_ok()
        };
        let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
        let result = py.detach(|| work(&Control::new(*threads, limit, Some(&watcher))));
        (result, raised.into_inner().unwrap())
    }

    /// For work that has nothing to show once cancelled.
    pub fn run<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Control) -> Result<R, Cancelled> + Send,
    ) -> PyResult<R> {
        match self.run_keeping(py, work) {
            (_, Some(error)) => Err(error),
            (result, None) => Ok(result.expect("only an exception cancels a job")),
        }
    }
}
