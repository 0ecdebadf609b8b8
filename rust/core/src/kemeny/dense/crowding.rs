//! Cuts for a limit on the items before a pivot, such as a quota's line.
//!
//! If at most `most` items of a set come before the pivot, an item that does so passes all but `most` of any part of
//! the set. The rule's own row allows a mixture of orders with the pivot far up and far down; these cuts do not.

use super::Node;
use crate::kemeny::feasible::Feasible;
use crate::search::lp::{Kind, Term, key_of};
use crate::tuning::{CROWDING_CUTS, CROWDING_VIOLATION};

impl Node<'_> {
    pub(super) fn add_crowding_cuts(&mut self) {
        let Some(Feasible { pivots, .. }) = &self.problem.feasible else { return };
        let n = self.problem.margins.n();
        if pivots.is_empty() || self.certify {
            return;
        }
        let mut before = Vec::from_iter((0..n * n).map(|cell| f64::from(cell / n < cell % n)));
        for (&[i, j], &z) in self.state.pairs.iter().zip(&self.lp.z) {
            let (i, j) = (usize::from(i), usize::from(j));
            (before[i * n + j], before[j * n + i]) = (1.0 - z, z);
        }
        let mut found = Vec::new();
        for pivot in pivots {
            let ahead = |a: usize, b: usize| if pivot.above { before[a * n + b] } else { before[b * n + a] };
            for item in (0..n).filter(|&item| item != pivot.item) {
                let (share, spare) =
                    (ahead(item, pivot.item), pivot.most - i64::from(pivot.members.contains(&item)));
                if share < CROWDING_VIOLATION {
                    continue;
                }
                let part = pivot
                    .members
                    .iter()
                    .copied()
                    .filter(|&other| other != item && ahead(item, other) < share - 1e-3);
                let (size, passed) =
                    part.clone().fold((0, 0.0), |sum, other| (sum.0 + 1, sum.1 + ahead(item, other)));
                let factor = size - spare;
                let violation = (factor as f64 * share - passed) / ((factor * factor + size) as f64).sqrt();
                if factor > 0 && violation > CROWDING_VIOLATION {
                    found.push((violation, pivot, item, factor as i32, Vec::from_iter(part)));
                }
            }
            self.work += (n * pivot.members.len()) as u64;
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let known = self.lp.row_keys();
        for (_, pivot, item, factor, part) in found.into_iter().take(CROWDING_CUTS) {
            let mut limit = 0;
            let term = |(other, factor): (usize, i32)| -> Term {
                // With the pair in its numbered order, being ahead is `1 - z`.
                let kept = (item < other) == pivot.above;
                limit -= factor * i32::from(kept);
                (self.variable(item.min(other), item.max(other)), if kept { -factor } else { factor })
            };
            let terms = Vec::from_iter(
                part.into_iter().map(|other| (other, -1)).chain([(pivot.item, factor)]).map(term),
            );
            if !known.contains(&key_of(&terms)) {
                self.lp.push_row(&terms, Kind::Cut, limit, 0.0, None);
            }
        }
    }
}
