//! A part of a problem with its own search, whatever its relaxation.

use super::{dense, local, proof, sparse};
use crate::control::Control;
use crate::graph::Graph;
use crate::margins::Margins;
use crate::order::Order;
use crate::search::{Effort, Goal, Search};

enum Tree {
    Dense(Search<dense::Triangles>),
    Sparse(Search<sparse::Cycles>),
}

/// Evaluates `$body` with the search, of either type.
macro_rules! with {
    ($tree:expr, $search:ident => $body:expr) => {
        match $tree {
            Tree::Dense($search) => $body,
            Tree::Sparse($search) => $body,
        }
    };
}

pub struct Part {
    /// The order along which the search numbers the items, and their names in that order.
    start: Order,
    names: Vec<u32>,
    /// The greatest common divisor of the margins, which the search takes as its unit.
    unit: i64,
    tree: Tree,
}

impl Part {
    pub fn dense(
        mut margins: Margins,
        names: &[u32],
        mut start: Order,
        goal: Goal,
        control: &Control,
    ) -> Part {
        local::improve(&margins, &mut start, control);
        margins.renumber(&start);
        let unit = margins.reduce();
        let tree = Tree::Dense(dense::search(margins, None, Goal { slack: goal.slack / unit, ..goal }));
        Part { names: start.of(names), start, unit, tree }
    }

    pub fn sparse(graph: &Graph, names: &[u32], start: Option<Order>, goal: Goal, control: &Control) -> Part {
        let start = sparse::start(graph, start, goal.seed, control);
        let mut graph = graph.along(&start);
        let unit = graph.reduce();
        let tree = Tree::Sparse(sparse::search(graph, Goal { slack: goal.slack / unit, ..goal }));
        Part { names: start.of(names), start, unit, tree }
    }

    pub fn is_done(&self) -> bool {
        with!(&self.tree, search => search.is_done())
    }

    pub fn epoch(&mut self, control: &Control) {
        with!(&mut self.tree, search => search.epoch(control))
    }

    pub fn order(&self) -> Order {
        Order(with!(&self.tree, search => search.incumbent.0.of(&self.start)))
    }

    pub fn excess(&self) -> i64 {
        self.unit * with!(&self.tree, search => search.incumbent.1)
    }

    pub fn bound(&self) -> i64 {
        self.unit * with!(&self.tree, search => search.bound())
    }

    pub fn effort(&self) -> Effort {
        with!(&self.tree, search => search.effort)
    }

    /// `None` unless a certified search is done.
    pub fn proof(&mut self) -> Option<proof::Part> {
        let steps = with!(&mut self.tree, search => search.proof())?;
        let steps = match &self.tree {
            Tree::Dense(_) => steps.into_iter().map(dense::certify).collect(),
            Tree::Sparse(search) => steps.into_iter().map(|step| search.problem().certify(step)).collect(),
        };
        Some(proof::Part { items: self.names.clone(), steps })
    }
}
