//! The pairs that a node has fixed, kept transitively closed.

use crate::order::Order;

#[derive(Clone)]
pub struct Precedence {
    n: usize,
    words: usize,
    /// Row `a` holds the items that come after `a`.
    after: Vec<u64>,
}

impl Precedence {
    pub fn new(n: usize) -> Precedence {
        let words = n.div_ceil(64);
        Precedence { n, words, after: vec![0; n * words] }
    }

    /// From a relation that is transitive already.
    pub fn of(n: usize, before: impl Fn(usize, usize) -> bool) -> Precedence {
        let mut fixed = Precedence::new(n);
        for a in 0..n {
            (0..n).for_each(|b| fixed.after[a * fixed.words + b / 64] |= u64::from(before(a, b)) << (b % 64));
        }
        fixed
    }

    #[inline]
    pub fn holds(&self, a: usize, b: usize) -> bool {
        self.after[a * self.words + b / 64] >> (b % 64) & 1 == 1
    }

    fn row(&self, a: usize) -> &[u64] {
        &self.after[a * self.words..][..self.words]
    }

    /// Puts `first` before `second`, calling `added` for each pair that this settles. False if it is a cycle.
    pub fn insert(&mut self, first: usize, second: usize, mut added: impl FnMut(usize, usize)) -> bool {
        if self.holds(first, second) || self.holds(second, first) {
            return self.holds(first, second);
        }
        let mut later = self.row(second).to_vec();
        later[second / 64] |= 1 << (second % 64);
        for a in 0..self.n {
            if a == first || self.holds(a, first) {
                for (word, (own, &later)) in self.after[a * self.words..].iter_mut().zip(&later).enumerate() {
                    let mut new = later & !*own;
                    *own |= new;
                    while new != 0 {
                        added(a, word * 64 + new.trailing_zeros() as usize);
                        new &= new - 1;
                    }
                }
            }
        }
        true
    }

    /// How many fixed pairs `order` has the other way round: the least distance from it to the node.
    pub fn distance(&self, order: &Order) -> u64 {
        let mut earlier = vec![0u64; self.words];
        let mut swaps = 0;
        for &item in order.iter() {
            let against =
                self.row(item as usize).iter().zip(&earlier).map(|(after, earlier)| after & earlier);
            swaps += against.map(|word| u64::from(word.count_ones())).sum::<u64>();
            earlier[item as usize / 64] |= 1 << (item % 64);
        }
        swaps
    }
}
