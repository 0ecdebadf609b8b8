//! What a search records so that another program can check it.

use std::sync::Arc;

/// Whole multipliers that bound every solution of a node from below, in units of `1 / denominator`.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub denominator: i64,
    /// Each by the names of its variables.
    pub triangles: Vec<([u32; 3], i128)>,
    /// Each by its origin.
    pub cuts: Vec<(Arc<[u32]>, i128)>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Followed by the subtree that has the variable of this name at 0, then by the one that has it at 1.
    Branch(u32),
    Leaf(Leaf),
}

/// Collects steps in whatever order the nodes finish. Node 0 is the root.
#[derive(Default)]
pub struct Recorder {
    /// Each node's step, and the first of its two consecutive children.
    nodes: Vec<Option<(Step, usize)>>,
}

impl Recorder {
    pub fn record(&mut self, node: u64, step: Step, first_child: u64) {
        self.nodes.resize(self.nodes.len().max(node as usize + 1), None);
        self.nodes[node as usize] = Some((step, first_child as usize));
    }

    /// The steps in preorder, or `None` while a node is open.
    pub fn finish(mut self) -> Option<Vec<Step>> {
        let (mut steps, mut pending) = (Vec::new(), vec![0]);
        while let Some(node) = pending.pop() {
            let (step, child) = self.nodes.get_mut(node)?.take()?;
            if matches!(step, Step::Branch(_)) {
                pending.extend([child + 1, child]);
            }
            steps.push(step);
        }
        Some(steps)
    }
}
