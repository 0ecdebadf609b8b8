//! Weakest-link pruning: for every cost of a leaf, the subtree with the least impurity plus cost.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Splits that are cut together, once a leaf costs their mean gain.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub gain: f64,
    pub splits: usize,
}

impl Link {
    pub fn worth(&self) -> f64 {
        self.gain / self.splits as f64
    }
}

impl Ord for Link {
    fn cmp(&self, other: &Link) -> Ordering {
        self.worth().total_cmp(&other.worth())
    }
}

impl PartialOrd for Link {
    fn partial_cmp(&self, other: &Link) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Link) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Link {}

pub struct Pruning {
    /// A node stays split while it and every node above it are worth more than a leaf costs.
    pub worth: Vec<f64>,
    /// Weakest first.
    pub links: Vec<Link>,
}

/// Takes each node's left child and gain, or `None` for a leaf. Children come after their parent.
///
/// A split carries along the links below it that are stronger than itself, since they cannot outlive it.
pub fn weakest_links(nodes: &[Option<(usize, f64)>]) -> Pruning {
    let mut worth = vec![0.0; nodes.len()];
    let mut below = vec![BinaryHeap::<Link>::new(); nodes.len()];
    for (node, split) in nodes.iter().enumerate().rev() {
        let Some((left, gain)) = *split else { continue };
        let mut links = std::mem::take(&mut below[left]);
        links.append(&mut std::mem::take(&mut below[left + 1]));
        let mut own = Link { gain, splits: 1 };
        while let Some(&next) = links.peek().filter(|&&next| next >= own) {
            own = Link { gain: own.gain + next.gain, splits: own.splits + next.splits };
            links.pop();
        }
        worth[node] = own.worth();
        links.push(own);
        below[node] = links;
    }
    Pruning { worth, links: below.into_iter().next().unwrap_or_default().into_sorted_vec() }
}
