//! Branch and cut, for any `Relaxation`.
//!
//! The search moves in epochs. Each gives a turn to a batch of open nodes and to the explorers, all from the
//! same incumbent, and merges what they return in a fixed order. So the threads never change the answer.

mod branching;
pub mod lp;
mod node;
mod pace;
pub mod proof;
mod queue;
mod relaxation;
pub mod thirds;

use self::node::{Fate, Node, Turn, Warm, Workspace};
use self::proof::{Recorder, Step};
use self::queue::Queue;
pub use self::relaxation::{Active, Decision, Relaxation};
use crate::control::Control;
use crate::random::{self, Rng};
use crate::tuning::*;

/// A solution and its cost.
pub type Candidate<R> = (<R as Relaxation>::Solution, i64);

#[derive(Clone, Copy, Default)]
pub struct Goal {
    /// How far above the bound the answer may be.
    pub slack: i64,
    /// Cut nodes off by multipliers alone, and record them.
    pub certify: bool,
    pub seed: u64,
}

/// What a search did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub nodes: u64,
    /// Nodes whose decisions alone ruled them out, as by leaving a ball.
    pub cut_by_ball: u64,
    pub cut_by_bound: u64,
    pub work: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Effort) {
        self.nodes += other.nodes;
        self.cut_by_ball += other.cut_by_ball;
        self.cut_by_bound += other.cut_by_bound;
        self.work += other.work;
    }
}

/// A local search that runs beside the tree.
pub struct Explorer<R: Relaxation> {
    pub walker: Candidate<R>,
    pub rng: Rng,
    pub work: u64,
    /// The least cost that it has met.
    record: i64,
}

pub struct Search<R: Relaxation> {
    problem: R,
    goal: Goal,
    pub incumbent: Candidate<R>,
    pub effort: Effort,
    pub queue: Queue<R>,
    /// Where the root ended, and parked nodes start again.
    restart: Option<Warm<R>>,
    spaces: Vec<Workspace<R>>,
    explorers: Vec<Explorer<R>>,
    tree_work: u64,
    recorder: Recorder,
}

#[allow(clippy::large_enum_variant)] // nearly all tasks are nodes
enum Task<'a, R: Relaxation> {
    Node(Node<R>),
    Explore(&'a mut Explorer<R>),
}

impl<R: Relaxation> Search<R> {
    pub fn new(problem: R, incumbent: Candidate<R>, goal: Goal) -> Self {
        Search {
            queue: Queue::new(Node::new(&problem, 0, goal.seed)),
            problem,
            goal,
            incumbent,
            effort: Effort { nodes: 1, ..Effort::default() },
            restart: None,
            spaces: Vec::new(),
            explorers: Vec::new(),
            tree_work: 0,
            recorder: Recorder::default(),
        }
    }

    pub fn problem(&self) -> &R {
        &self.problem
    }

    pub fn is_done(&self) -> bool {
        self.queue.bound().is_none()
    }

    fn cutoff(&self) -> i64 {
        self.incumbent.1 - self.goal.slack
    }

    /// No feasible solution costs less.
    pub fn bound(&self) -> i64 {
        self.queue.bound().unwrap_or(i64::MAX).min(self.cutoff()).max(0)
    }

    /// The tree in preorder, once a certified search is done.
    pub fn proof(&mut self) -> Option<Vec<Step>> {
        std::mem::take(&mut self.recorder).finish()
    }

    /// Searches these nodes, each with its decisions and its bound, in place of those that are open.
    pub fn replace_open(&mut self, nodes: Vec<(Vec<Decision>, i64)>) {
        let (first, floor) = (self.effort.nodes, self.bound());
        self.effort.nodes += nodes.len() as u64;
        self.queue.replace(nodes.into_iter().zip(first..).map(|((decisions, bound), id)| Node {
            decisions,
            bound: bound.max(floor),
            ..Node::new(&self.problem, id, self.goal.seed)
        }));
    }

    /// Readies two explorers, and returns the work due to each. The first moves to any better incumbent; the
    /// second keeps to its own path.
    fn ready_explorers(&mut self) -> u64 {
        let Some(n) = self.problem.explorable() else { return 0 };
        let (n, tree, cost) = (n as f64, self.tree_work as f64, self.incumbent.1);
        let gap = 1.0 - self.bound() as f64 / cost.max(1) as f64;
        let share = (gap * n / EXPLORE_ITEMS).powi(2).clamp(EXPLORE_SHARES.0, EXPLORE_SHARES.1);
        let due = tree * share + EXPLORE_EARLY.0 * tree.min(EXPLORE_EARLY.1 * n * n);
        let each = ((due - (self.effort.work - self.tree_work) as f64) / 2.0) as u64;
        let new = |index: u64| {
            let rng = random::stream(!self.goal.seed, self.tree_work + index);
            Explorer { walker: self.incumbent.clone(), rng, work: 0, record: cost }
        };
        match self.explorers.first_mut() {
            None if each > 0 => self.explorers.extend([new(0), new(1)]),
            Some(first) if each > 0 && first.record > cost => {
                *first = Explorer { work: first.work, ..new(0) }
            }
            _ => {}
        }
        each
    }

    pub fn epoch(&mut self, control: &Control) {
        let branched = self.effort.nodes > 1;
        if branched && !self.goal.certify {
            self.problem.notice(&self.incumbent.0);
        }
        let explore = self.ready_explorers();
        let budget = if branched { TURN } else { TURN.min(self.tree_work / ROOT_TURNS) };
        let nodes = self.queue.next_batch().into_iter().map(Task::Node);
        let explorers = self.explorers.iter_mut().filter(|_| explore > 0).map(Task::Explore);
        let tasks: Vec<Task<R>> =
            if branched { explorers.chain(nodes).collect() } else { nodes.chain(explorers).collect() };
        self.spaces.resize_with(self.spaces.len().max(control.threads().min(tasks.len())), Default::default);
        let (problem, restart, goal, best) = (&self.problem, &self.restart, self.goal, self.incumbent.1);
        let results = control.run(&mut self.spaces, tasks.into_iter(), |space, task| match task {
            Task::Explore(explorer) => {
                let found = problem.explore(explorer, explore, control);
                explorer.record = found.as_ref().map_or(i64::MAX, |found| found.1).min(explorer.record);
                (found, None)
            }
            Task::Node(mut node) => {
                let mut turn = Turn { problem, restart, goal, best, control, budget, found: None };
                let (fate, work) = turn.advance(&mut node, space);
                (turn.found, Some((node, fate, work)))
            }
        });
        let mut index = 0;
        for (found, outcome) in results {
            if let Some(found) = found.filter(|found| found.1 < self.incumbent.1) {
                self.incumbent = found;
            }
            if let Some((node, fate, work)) = outcome {
                self.tree_work += work;
                self.queue.charge(index, work);
                index += 1;
                self.settle(node, fate);
            }
        }
        self.effort.work = self.tree_work + self.explorers.iter().map(|explorer| explorer.work).sum::<u64>();
        // A certificate needs each leaf's own multipliers, so there an inherited bound cuts nothing off.
        if !self.goal.certify {
            self.effort.cut_by_bound += self.queue.prune(self.cutoff()) as u64;
        }
        if self.is_done() {
            (self.spaces, self.restart) = (Vec::new(), None);
        }
    }

    fn settle(&mut self, node: Node<R>, fate: Fate<R>) {
        match fate {
            Fate::Unfinished => self.queue.push(node),
            Fate::Excluded => self.effort.cut_by_ball += 1,
            Fate::Bounded(leaf) => {
                self.effort.cut_by_bound += 1;
                leaf.into_iter().for_each(|leaf| self.recorder.record(node.id, Step::Leaf(leaf), 0));
            }
            Fate::Branched(name, sides) => {
                if self.goal.certify {
                    self.recorder.record(node.id, Step::Branch(name), self.effort.nodes);
                }
                self.restart.get_or_insert_with(|| sides[0].0.clone());
                for ((warm, gain), value) in sides.into_iter().zip([false, true]) {
                    self.queue.push(Node {
                        decisions: [&node.decisions[..], &[(name, value)]].concat(),
                        bound: node.bound,
                        estimate: node.estimate + gain,
                        warm: Some(warm),
                        ..Node::new(&self.problem, self.effort.nodes, self.goal.seed)
                    });
                    self.effort.nodes += 1;
                }
            }
        }
    }
}
