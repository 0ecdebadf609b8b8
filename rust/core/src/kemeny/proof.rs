//! What a search records so that another program can check it.

/// Multipliers that bound every order of a node from below, in units of `gcd / denominator`.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub denominator: i64,
    /// No order has `a` before `b` before `c` before `a`.
    pub cycles: Vec<([u16; 3], i128)>,
    /// Each cut by its paths; see `relax::odd_cycles`.
    pub cuts: Vec<(Vec<[u16; 3]>, i128)>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Followed by the subtree that has these two items in this order, then by the one that has not.
    Branch([u16; 2]),
    Leaf(Leaf),
}

/// The proof for one component. Its steps number the items by their positions in `items`.
#[derive(Clone, Debug)]
pub struct Part {
    pub items: Vec<u32>,
    /// The branching tree, in preorder.
    pub steps: Vec<Step>,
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
