//! Branch and bound on one component.
//!
//! The search moves in epochs. Each gives a turn to a batch of open nodes and to the explorers, all from the
//! same incumbent, and merges what they return in a fixed order. So the threads never change the answer.

mod node;
mod pace;

use self::node::{Fate, Node, Turn};
use self::pace::Pace;
use super::explore::Explorer;
use super::proof::{Recorder, Step};
use super::relax::Workspace;
use super::{Effort, ball};
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random;

/// Work (a nanosecond or two each) in one turn: longer repays threads, shorter shares news sooner.
const TURN: u64 = 2_000_000;
/// Nodes per epoch, and so the most threads that can help.
const BATCH: usize = 64;
/// Past this total `Relaxation::size` of the open nodes (under 100 bytes each) the deepest go first, and
/// past three times it the shallowest lose their multipliers. Unit tests run short of it at once.
const ROOM: usize = if cfg!(test) { 40 } else { 1_000_000 };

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
    open: Vec<Node>,
    spaces: Vec<Workspace>,
    explorers: Vec<Explorer>,
    tree_work: u64,
    explorer_work: u64,
    recorder: Recorder,
}

enum Task<'a> {
    Node(Node),
    Explore(&'a mut Explorer),
}

impl Search {
    /// The items must be numbered along a feasible order, the better the faster.
    pub fn new(margins: Margins, goal: Goal, seed: u64) -> Search {
        let order = Order::identity(margins.n());
        let mut search = Search {
            incumbent: Incumbent { excess: margins.excess(&order), order, radius: None },
            margins,
            goal,
            seed,
            effort: Effort::default(),
            open: Vec::new(),
            spaces: Vec::new(),
            explorers: Vec::new(),
            tree_work: 0,
            explorer_work: 0,
            recorder: Recorder::default(),
        };
        search.add_node();
        search
    }

    fn add_node(&mut self) -> &mut Node {
        let id = self.effort.nodes;
        self.effort.nodes += 1;
        let (pace, rng) = (Pace::new(false), random::stream(self.seed, id));
        self.open.push(Node {
            id,
            decisions: Vec::new(),
            bound: 0,
            estimate: 0.0,
            relaxation: None,
            pace,
            rng,
        });
        self.open.last_mut().expect("just pushed")
    }

    pub fn is_done(&self) -> bool {
        self.open.is_empty()
    }

    /// No feasible order has a smaller excess.
    pub fn bound(&self) -> i64 {
        self.open.iter().map(|node| node.bound).fold(self.incumbent.excess - self.goal.slack, i64::min).max(0)
    }

    pub fn proof(self) -> Option<Vec<Step>> {
        self.recorder.finish()
    }

    /// Takes the nodes of the next epoch: the lowest while memory allows, so that the bound rises.
    fn next_batch(&mut self) -> Vec<Node> {
        let mut held: usize = self.open.iter().map(Node::size).sum();
        let warm = self.open.iter().filter(|node| node.relaxation.is_some()).count();
        let count = (ROOM / 8 * warm / held.max(1)).clamp(2, BATCH).min(self.open.len());
        let deepest_last = held > ROOM || warm < self.open.len();
        let depth = |node: &Node| if deepest_last { node.decisions.len() } else { 0 };
        self.open.sort_by(|a, b| depth(a).cmp(&depth(b)).then(b.estimate.total_cmp(&a.estimate)));
        let batch = self.open.drain(self.open.len() - count..).rev().collect();
        for node in &mut self.open {
            if held > 3 * ROOM {
                held -= node.size();
                node.relaxation = None;
            }
        }
        batch
    }

    /// The work that each explorer gets now. At first it is half the tree's in all; later it grows with the
    /// gap, from a few per cent to three times the tree's where a proof is out of reach.
    fn explorer_budget(&self) -> u64 {
        let (n, tree) = (self.margins.n() as f64, self.tree_work as f64);
        let gap = 1.0 - self.bound() as f64 / self.incumbent.excess.max(1) as f64;
        let share = (gap * n / 10.0).powi(2).clamp(0.03, 3.0);
        let due = tree * share + 0.5 * tree.min(1000.0 * n * n) - self.explorer_work as f64;
        if self.goal.radius.is_some() { 0 } else { (due / 2.0) as u64 }
    }

    /// Two explorers: the first moves to any better incumbent, the second keeps to its own path.
    fn ready_explorers(&mut self) {
        let Incumbent { order, excess, .. } = &self.incumbent;
        let new = |index: u64| {
            Explorer::new(order.clone(), *excess, random::stream(!self.seed, self.tree_work + index))
        };
        match self.explorers.first_mut() {
            None => self.explorers.extend([new(0), new(1)]),
            Some(first) if first.record() > *excess => *first = new(0),
            Some(_) => {}
        }
    }

    pub fn epoch(&mut self, control: &Control) {
        let branched = self.effort.nodes > 1;
        if branched && !self.goal.certify && self.incumbent.radius.is_none() {
            self.incumbent.radius = Some(ball::around(&self.margins, &self.incumbent.order).radius);
        }
        let explore = self.explorer_budget();
        if explore > 0 {
            self.ready_explorers();
            self.explorer_work += 2 * explore;
        }
        // The root's first turns are short, so that a better incumbent can end an easy search early.
        let budget = if branched { TURN } else { TURN.min(self.tree_work / 3) };
        let nodes = self.next_batch().into_iter().map(Task::Node);
        let explorers = self.explorers.iter_mut().filter(|_| explore > 0).map(Task::Explore);
        let tasks: Vec<Task> =
            if branched { explorers.chain(nodes).collect() } else { nodes.chain(explorers).collect() };
        self.spaces
            .resize_with(self.spaces.len().max(control.threads().min(tasks.len())), Workspace::default);
        let (margins, goal, incumbent) = (&self.margins, self.goal, &self.incumbent);
        let results = control.run(&mut self.spaces, tasks.into_iter(), |space, task| match task {
            Task::Explore(explorer) => (explorer.run(margins, explore, incumbent.excess, control), None),
            Task::Node(mut node) => {
                let mut turn = Turn { margins, goal, incumbent, control, found: None, work: 0 };
                let fate = turn.advance(&mut node, budget, space);
                (turn.found, Some((node, fate, turn.work)))
            }
        });
        for (found, outcome) in results {
            if let Some((order, excess)) = found.filter(|found| found.1 < self.incumbent.excess) {
                self.incumbent = Incumbent { order, excess, radius: None };
            }
            if let Some((node, fate, work)) = outcome {
                self.tree_work += work;
                self.settle(node, fate);
            }
        }
        // A certificate needs each leaf's own multipliers, so there an inherited bound cuts nothing off.
        if !self.goal.certify {
            let (cutoff, before) = (self.incumbent.excess - self.goal.slack, self.open.len());
            self.open.retain(|node| node.bound < cutoff);
            self.effort.cut_by_bound += (before - self.open.len()) as u64;
        }
        if self.open.is_empty() {
            self.spaces.clear();
        }
    }

    fn settle(&mut self, node: Node, fate: Fate) {
        match fate {
            Fate::Unfinished => self.open.push(node),
            Fate::OutsideBall => self.effort.cut_by_ball += 1,
            Fate::Bounded(leaf) => {
                self.effort.cut_by_bound += 1;
                leaf.into_iter().for_each(|leaf| self.recorder.record(node.id, Step::Leaf(leaf), 0));
            }
            Fate::Branched(sides) => {
                if self.goal.certify {
                    self.recorder.record(node.id, Step::Branch(sides[0].decision), self.effort.nodes);
                }
                for side in sides {
                    let child = self.add_node();
                    child.decisions = [&node.decisions[..], &[side.decision]].concat();
                    (child.bound, child.estimate) = (node.bound, node.estimate + side.gain);
                    child.relaxation = Some(side.relaxation);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kemeny::subsets;

    #[test]
    fn nodes_that_lost_their_multipliers_still_prove_the_optimum() {
        let (control, mut restarted) = (Control::new(2, None, None), false);
        for seed in 0..300 {
            let mut rng = random::stream(seed, 0);
            let margins = Margins::from_pairs(16, |_, _| rng.i64(20..23) * if rng.bool() { 1 } else { -1 });
            let least = margins.excess(&subsets::solve(&margins));
            let mut search = Search::new(margins, Goal { slack: 0, radius: None, certify: false }, seed);
            while !search.is_done() {
                search.epoch(&control);
                assert!(search.bound() <= least);
                restarted |= search.open.iter().any(|node| node.relaxation.is_none());
            }
            assert_eq!(search.incumbent.excess, least);
        }
        assert!(restarted);
    }

    #[test]
    fn margins_far_beyond_the_lanes_range_still_prove_the_optimum() {
        let (control, mut branched) = (Control::new(1, None, None), 0);
        for seed in 0..300 {
            let mut rng = random::stream(seed, 1);
            let margins = Margins::from_pairs(16, |_, _| {
                let size = rng.i64(20..23) << [0, 20, 20, 20, 20, 20, 20, 27][rng.usize(..8)];
                if rng.bool() { size } else { -size }
            });
            let least = margins.excess(&subsets::solve(&margins));
            let mut search = Search::new(margins, Goal { slack: 0, radius: None, certify: false }, seed);
            while !search.is_done() {
                search.epoch(&control);
            }
            assert_eq!(search.incumbent.excess, least);
            branched += usize::from(search.effort.nodes > 1);
        }
        assert!(branched > 0);
    }
}
