//! Merges the items that have the same margins to all others, as neighbours on only one of several lists do.
//!
//! What such an item costs against the others depends on its place alone, so some optimum has a whole group in
//! the best of its members' places. This keeps one optimum, not all.

use crate::margins::Margins;
use crate::order::Order;
use crate::simd;

/// The groups, each in an order that goes against no margin, or `None` if no two items are twins.
pub fn groups(margins: &Margins, scores: &[i64]) -> Option<Vec<Vec<u32>>> {
    let n = margins.n();
    let are_twins = |i: usize, j: usize| {
        let (a, b) = (margins.row(i), margins.row(j));
        a[..j] == b[..j] && a[j + 1..i] == b[j + 1..i] && a[i + 1..] == b[i + 1..]
    };
    // Each item's group, by its first member. Within one, the margins are all 0 or form a chain.
    let mut leaders = Vec::from_iter(0..n);
    simd::dispatch(
        #[inline(always)]
        || {
            for i in 1..n {
                // The scores of twins differ only by their own margin.
                let alike = |j: usize, margin: i64| scores[i] - scores[j] == 2 * margin;
                if margins.row(i)[..i]
                    .iter()
                    .zip(scores)
                    .fold(false, |any, (&margin, &other)| any | (scores[i] - other == 2 * margin))
                {
                    for j in (0..i).filter(|&j| alike(j, margins.get(i, j))) {
                        let (old, new) = (leaders[i].max(leaders[j]), leaders[i].min(leaders[j]));
                        if old != new && are_twins(i, j) {
                            leaders[..=i]
                                .iter_mut()
                                .filter(|leader| **leader == old)
                                .for_each(|leader| *leader = new);
                        }
                    }
                }
            }
        },
    );
    if leaders.iter().enumerate().all(|(item, &leader)| item == leader) {
        return None;
    }
    let mut groups = vec![Vec::new(); n];
    Order::by_score(scores).iter().for_each(|&item| groups[leaders[item as usize]].push(item));
    groups.retain(|group| !group.is_empty());
    Some(groups)
}

/// The summed margins between the groups.
pub fn merge(margins: &Margins, groups: &[Vec<u32>]) -> Margins {
    Margins::from_pairs(groups.len(), |a, b| {
        (groups[a].len() * groups[b].len()) as i64 * margins.get(groups[a][0] as usize, groups[b][0] as usize)
    })
}
