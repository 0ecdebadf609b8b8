//! Threads, deadlines and cancellation. No other module starts a thread.
//!
//! Threads are scoped, never pooled, so a forked child inherits no dead workers. The watcher runs on the
//! calling thread alone, which is where Python sees Ctrl-C.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// Time between calls of the watcher: shorter answers Ctrl-C sooner, longer takes the GIL less often.
const WATCH_EVERY: Duration = Duration::from_millis(40);

/// How far a job has come: `reached` moves towards `goal`, as a bound does to a cost or steps to their count.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub reached: i64,
    pub goal: i64,
}

/// Sees the latest progress, and returns false to cancel the job.
pub type Watcher<'a> = &'a (dyn Fn(Option<Progress>) -> bool + Sync);

/// The watcher cancelled the job before it had a result.
#[derive(Clone, Copy, Debug)]
pub struct Cancelled;

pub struct Control<'a> {
    threads: usize,
    start: Instant,
    time_limit: Option<Duration>,
    watcher: Option<Watcher<'a>>,
    parent: Option<&'a Control<'a>>,
    caller: ThreadId,
    next_watch_micros: AtomicU64,
    cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl<'a> Control<'a> {
    pub fn new(threads: usize, time_limit: Option<Duration>, watcher: Option<Watcher<'a>>) -> Self {
        Control {
            threads: threads.max(1),
            start: Instant::now(),
            time_limit,
            watcher,
            parent: None,
            caller: thread::current().id(),
            next_watch_micros: AtomicU64::new(WATCH_EVERY.as_micros() as u64),
            cancelled: AtomicBool::new(false),
            progress: Mutex::new(None),
        }
    }

    /// For a job inside this one: it stops when this one does, and its progress is not shown.
    pub fn inner(&'a self, threads: usize) -> Control<'a> {
        Control { parent: Some(self), ..Control::new(threads, None, None) }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Infinite without a time limit.
    pub fn seconds_left(&self) -> f64 {
        let own = self
            .time_limit
            .map_or(f64::INFINITY, |limit| limit.saturating_sub(self.start.elapsed()).as_secs_f64());
        self.parent.map_or(own, Control::seconds_left)
    }

    pub fn report(&self, reached: i64, goal: i64) {
        *self.progress.lock().unwrap() = Some(Progress { reached, goal });
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.parent.is_some_and(Control::is_cancelled)
    }

    /// Whether the job is cancelled or out of time. Long loops call it at least every few milliseconds.
    pub fn should_stop(&self) -> bool {
        if let Some(parent) = self.parent {
            return parent.should_stop();
        }
        let elapsed = self.start.elapsed();
        if let Some(watcher) = self.watcher
            && elapsed.as_micros() as u64 >= self.next_watch_micros.load(Relaxed)
            && thread::current().id() == self.caller
            && !self.is_cancelled()
        {
            let progress = *self.progress.lock().unwrap();
            self.cancelled.store(!watcher(progress), Relaxed);
            self.next_watch_micros.store((self.start.elapsed() + WATCH_EVERY).as_micros() as u64, Relaxed);
        }
        self.is_cancelled() || self.time_limit.is_some_and(|limit| elapsed >= limit)
    }

    /// `should_stop` for a loop of short steps, which reads the clock only at every `every`-th `count`.
    #[inline(always)]
    pub fn stops_at(&self, count: usize, every: usize) -> bool {
        count % every == every - 1 && self.should_stop()
    }

    /// For work that has no partial result: fails once the job is cancelled, whatever the time limit.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.should_stop() && self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Runs every task, with one thread and one entry of `states` per worker. Results keep the tasks' order.
    pub fn run<S: Send, T, R: Send>(
        &self,
        states: &mut [S],
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(&mut S, T) -> R + Sync,
    ) -> Vec<R> {
        let workers = self.threads.min(states.len()).min(tasks.len());
        let (own, others) = states.split_first_mut().expect("one state for the calling thread");
        if workers <= 1 {
            return tasks.map(|task| work(own, task)).collect();
        }
        let queue = Mutex::new(tasks.enumerate());
        let next = || queue.lock().unwrap().next();
        let drain = |state: &mut S| -> Vec<(usize, R)> {
            std::iter::from_fn(next).map(|(index, task)| (index, work(state, task))).collect()
        };
        let mut results = thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for state in &mut others[..workers - 1] {
                let (sender, drain) = (sender.clone(), &drain);
                // Where the system refuses a thread, the others take its share.
                let _ = thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(drain(state))));
            }
            drop(sender);
            let mut results = drain(own);
            loop {
                match receiver.recv_timeout(WATCH_EVERY) {
                    Ok(more) => results.extend(more),
                    Err(RecvTimeoutError::Timeout) => _ = self.should_stop(),
                    Err(RecvTimeoutError::Disconnected) => return results,
                }
            }
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Like `run`, but drops the remaining tasks once cancelled. A task should take 0.05 to 50 ms.
    pub fn map_with<S: Send, T, R: Send>(
        &self,
        new_state: impl Fn() -> S,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(&mut S, T) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let mut states: Vec<S> = (0..self.threads.min(tasks.len()).max(1)).map(|_| new_state()).collect();
        self.run(&mut states, tasks, |state, task| self.check().map(|()| work(state, task)))
            .into_iter()
            .collect()
    }

    pub fn map<T, R: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        self.map_with(|| (), tasks, |(), task| work(task))
    }
}
