//! Branch and bound on one component.
//!
//! The search moves in epochs. Each gives a turn to a batch of open nodes and to the explorers, all from the
//! same incumbent, and merges what they return in a fixed order. So the threads never change the answer.

mod node;

use self::node::{Fate, Node, Turn};
use super::explore::Explorer;
use super::proof::{Recorder, Step};
use super::relax::{Relaxation, Workspace};
use super::{Effort, ball};
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random;

/// Work (about a nanosecond or two each) in one turn: longer repays threads, shorter shares news sooner.
const TURN: u64 = 2_000_000;
/// Nodes per epoch, and so the most threads that can help.
const BATCH: usize = 64;
/// Past this total `Relaxation::size` of the open nodes (some 60 bytes each), the deepest go first.
const ROOM: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Goal {
    /// How far above the bound the answer may be.
    pub slack: i64,
    /// Allow only orders within this many swaps of the numbering.
    pub radius: Option<u64>,
    /// Cut nodes off by multipliers alone, and record them.
    pub certify: bool,
}

pub struct Incumbent {
    pub order: Order,
    pub excess: i64,
    /// Every order at least as good lies within this many swaps. Computed once the search branches.
    radius: Option<u64>,
}

pub struct Search {
    margins: Margins,
    goal: Goal,
    seed: u64,
    pub incumbent: Incumbent,
    pub effort: Effort,
    #[allow(clippy::vec_box)] // nodes are sorted every epoch
    open: Vec<Box<Node>>,
    spaces: Vec<Workspace>,
    explorers: Vec<Explorer>,
    tree_work: u64,
    explorer_work: u64,
    recorder: Recorder,
}

enum Task<'a> {
    Node(Box<Node>),
    Explore(&'a mut Explorer),
}

impl Search {
    /// The items must be numbered along a feasible order, the better the faster.
    pub fn new(margins: Margins, goal: Goal, seed: u64) -> Search {
        let order = Order::identity(margins.n());
        let incumbent = Incumbent { excess: margins.excess(&order), order, radius: None };
        Search {
            margins,
            goal,
            seed,
            incumbent,
            effort: Effort::default(),
            open: Vec::new(),
            spaces: Vec::new(),
            explorers: Vec::new(),
            tree_work: 0,
            explorer_work: 0,
            recorder: Recorder::default(),
        }
    }

    fn open_node(&mut self, relaxation: Relaxation, decision: Option<(usize, usize)>, depth: u32, bound: i64, estimate: f64) {
        let id = self.effort.nodes;
        self.effort.nodes += 1;
        let rng = random::stream(self.seed, id);
        self.open.push(Box::new(Node { id, depth, bound, estimate, relaxation, decision, rng, history: Vec::new(), moves: (0.0, 0.0) }));
    }

    pub fn is_done(&self) -> bool {
        self.effort.nodes > 0 && self.open.is_empty()
    }

    /// No feasible order has a smaller excess.
    pub fn bound(&self) -> i64 {
        let closed = if self.effort.nodes == 0 { 0 } else { self.incumbent.excess - self.goal.slack };
        self.open.iter().map(|node| node.bound).fold(closed, i64::min).max(0)
    }

    pub fn proof(self) -> Option<Vec<Step>> {
        self.recorder.finish()
    }

    /// Takes the nodes of the next epoch: the lowest while memory allows, so that the bound rises.
    fn next_batch(&mut self) -> Vec<Task<'static>> {
        let held: usize = self.open.iter().map(|node| node.relaxation.size()).sum();
        let lowest_last = |a: &Node, b: &Node| b.estimate.total_cmp(&a.estimate).then(a.id.cmp(&b.id));
        if held > ROOM {
            self.open.sort_unstable_by(|a, b| a.depth.cmp(&b.depth).then(lowest_last(a, b)));
        } else {
            self.open.sort_unstable_by(|a, b| lowest_last(a, b));
        }
        let count = (ROOM / 8 * self.open.len() / held.max(1)).clamp(2, BATCH).min(self.open.len());
        self.open.drain(self.open.len() - count..).rev().map(Task::Node).collect()
    }

    pub fn epoch(&mut self, control: &Control) {
        if self.effort.nodes == 0 {
            self.open_node(Relaxation::new(&self.margins, self.goal.radius), None, 0, 0, 0.0);
        }
        if self.effort.nodes > 1 && !self.goal.certify && self.incumbent.radius.is_none() {
            self.incumbent.radius = Some(ball::around(&self.margins, &self.incumbent.order).radius);
        }
        let mut tasks = self.next_batch();
        let gap = (self.incumbent.excess - self.bound().max(tasks.iter().map(|t| if let Task::Node(n) = t { n.bound } else { 0 }).min().unwrap_or(0))) as f64 / self.incumbent.excess.max(1) as f64;
        let share = (knob!("SHARE", 1.0) * gap * self.margins.n() as f64 / 10.0).powi(2).clamp(0.03, 3.0);
        let mut explorers = std::mem::take(&mut self.explorers);
        let due = (self.tree_work as f64 * share + (self.tree_work as f64).min(knob!("EARLYW", 300.0) * (self.margins.n() as f64).powi(2) * 3.0) * knob!("EARLYS", 0.5)) - self.explorer_work as f64;
        let explorer_budget = (due / 2.0).max(0.0) as u64;
        if self.goal.radius.is_none() && explorer_budget > 0 {
            if explorers.is_empty() {
                let Incumbent { order, excess, .. } = &self.incumbent;
                explorers = (0..2).map(|k| Explorer::new(order.clone(), *excess, random::stream(!self.seed, k))).collect();
            }
            if explorers[0].record > self.incumbent.excess {
                explorers[0] = Explorer::new(self.incumbent.order.clone(), self.incumbent.excess, random::stream(!self.seed, self.tree_work));
            }
            self.explorer_work += 2 * explorer_budget;
            self.effort.work += 2 * explorer_budget;
            tasks.splice(0..0, explorers.iter_mut().map(Task::Explore));
        }
        self.spaces.resize_with(self.spaces.len().max(control.threads().min(tasks.len())), Workspace::default);
        let (margins, goal, incumbent) = (&self.margins, self.goal, &self.incumbent);
        let budget = if self.effort.nodes == 1 { (self.tree_work / 3).min(TURN) } else { TURN };
        let results = control.run(&mut self.spaces, tasks.into_iter(), |space, task| match task {
            Task::Explore(explorer) => (explorer.run(margins, explorer_budget, incumbent.excess, control), None),
            Task::Node(node) => {
                let mut turn = Turn { margins, goal, incumbent, control, found: None, work: 0 };
                let (id, depth) = (node.id, node.depth);
                let fate = turn.advance(node, budget, space);
                (turn.found, Some((id, depth, fate, turn.work)))
            }
        });
        self.explorers = explorers;
        for (found, outcome) in results {
            if let Some((order, excess)) = found.filter(|found| found.1 < self.incumbent.excess) {
                self.incumbent = Incumbent { order, excess, radius: None };
            }
            if let Some((id, depth, fate, work)) = outcome {
                self.tree_work += work;
                self.effort.work += work;
                self.settle(id, depth, fate);
            }
        }
        if !self.goal.certify {
            let (cutoff, before) = (self.incumbent.excess - self.goal.slack, self.open.len());
            self.open.retain(|node| node.bound < cutoff);
            self.effort.cut_by_bound += (before - self.open.len()) as u64;
        }
        if self.open.is_empty() {
            self.spaces.clear();
        }
    }

    fn settle(&mut self, id: u64, depth: u32, fate: Fate) {
        match fate {
            Fate::Unfinished(node) => self.open.push(node),
            Fate::OutsideBall => self.effort.cut_by_ball += 1,
            Fate::Bounded(leaf) => {
                self.effort.cut_by_bound += 1;
                leaf.into_iter().for_each(|leaf| self.recorder.record(id, Step::Leaf(leaf), 0));
            }
            Fate::Branched(sides, bound, estimate) => {
                if self.goal.certify {
                    let step = Step::Branch([sides[0].first as u16, sides[0].second as u16]);
                    self.recorder.record(id, step, self.effort.nodes);
                }
                for side in *sides {
                    self.open_node(side.relaxation, Some((side.first, side.second)), depth + 1, bound, estimate + side.gain);
                }
            }
        }
    }
}
