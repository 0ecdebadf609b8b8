//! A certificate's parts. docs/consensus.md says what each row means.

/// Multipliers that bound every order of a node from below, in units of `gcd / denominator`.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub denominator: i64,
    /// No order has `a` before `b` before `c` before `a`.
    pub cycles: Vec<([u16; 3], i128)>,
    /// Each cut by its paths; see `dense::odd_cycles`.
    pub cuts: Vec<(Vec<[u16; 3]>, i128)>,
    /// Each rule by its position: a positive multiplier for its upper limit, a negative one for its lower.
    pub rules: Vec<[i128; 2]>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Followed by the subtree that has these two items in this order, then by the one that has not.
    Branch([u32; 2]),
    Leaf(Leaf),
    /// Each row by its groups of items: one cycle, or the cycles and pairs whose sum it halves.
    SparseLeaf {
        denominator: i64,
        rows: Vec<(Vec<Vec<u32>>, i128)>,
    },
}

/// The proof for one component: its tree in preorder, with the items numbered by their positions in `items`.
#[derive(Clone, Debug)]
pub struct Part {
    pub items: Vec<u32>,
    pub steps: Vec<Step>,
}
