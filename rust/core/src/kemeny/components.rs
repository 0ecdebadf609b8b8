//! Splits a problem into the strongly connected components of its majority graph.
//!
//! No margin points from a later component to an earlier one, so sorting any order by component never raises
//! its cost. `Keep::One` follows the arcs `m > 0` and keeps an optimum; `Keep::All` also follows `m = 0` both
//! ways, and keeps every optimum.

use crate::margins::Source;
use crate::simd;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    One,
    All,
}

/// Appends one bit for each margin of a row, set if it passes `test`.
#[inline(always)]
fn push_arcs(row: &[i64], bits: &mut Vec<u64>, test: impl Fn(i64) -> bool) {
    for chunk in row.chunks(64) {
        let mut word = 0;
        for (bit, &margin) in chunk.iter().enumerate() {
            word |= u64::from(test(margin)) << bit;
        }
        bits.push(word);
    }
}

/// Appends the `unseen` items that `start` reaches to `finished`, each after all that it reaches first.
fn visit(arcs: &[u64], start: usize, unseen: &mut [u64], finished: &mut Vec<u32>) {
    let words = unseen.len();
    let mut path = Vec::new();
    let mut next = Some(start).filter(|_| unseen[start / 64] >> (start % 64) & 1 == 1);
    loop {
        match next {
            Some(item) => {
                unseen[item / 64] &= !(1 << (item % 64));
                path.push(item);
            }
            None => finished.extend(path.pop().map(|item| item as u32)),
        }
        let Some(&item) = path.last() else { return };
        let mut open = arcs[item * words..][..words].iter().zip(&*unseen).map(|(a, b)| a & b).enumerate();
        next = open.find(|&(_, word)| word != 0).map(|(w, word)| w * 64 + word.trailing_zeros() as usize);
    }
}

/// The components, best first, each with its items in increasing order (Kosaraju's method on bit rows).
pub fn split(margins: &impl Source, keep: Keep) -> Vec<Vec<u32>> {
    let n = margins.n();
    let least = i64::from(keep == Keep::One);
    let (mut forward, mut backward, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
    simd::dispatch(
        #[inline(always)]
        || {
            for i in 0..n {
                let row = margins.row_in(i, &mut buffer);
                push_arcs(row, &mut forward, |margin| margin >= least);
                push_arcs(row, &mut backward, |margin| margin <= -least);
            }
        },
    );
    let mut unseen = vec![u64::MAX; n.div_ceil(64)];
    let mut finished = Vec::with_capacity(n);
    // Starting from the back leaves items that no arc separates in their given order.
    (0..n).rev().for_each(|item| visit(&forward, item, &mut unseen, &mut finished));
    unseen.fill(u64::MAX);
    let component = |&item: &u32| {
        let mut members = Vec::new();
        visit(&backward, item as usize, &mut unseen, &mut members);
        members.sort_unstable();
        Some(members).filter(|members| !members.is_empty())
    };
    finished.iter().rev().filter_map(component).collect()
}
