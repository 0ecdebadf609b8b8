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

/// Writes one bit for each margin of a row, set if it passes `test`.
#[inline(always)]
fn write_arcs(row: &[i64], bits: &mut [u64], test: impl Fn(i64) -> bool) {
    for (chunk, word) in row.chunks(64).zip(bits) {
        *word =
            chunk.iter().enumerate().fold(0, |word, (bit, &margin)| word | u64::from(test(margin)) << bit);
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
    let words = n.div_ceil(64);
    let (mut forward, mut backward) = (vec![0; n * words], vec![0; n * words]);
    margins.scan(|i, row| {
        simd::dispatch(
            #[inline(always)]
            || {
                write_arcs(row, &mut forward[i * words..], |margin| margin >= least);
                write_arcs(row, &mut backward[i * words..], |margin| margin <= -least);
            },
        );
        true
    });
    let mut unseen = vec![u64::MAX; words];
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
