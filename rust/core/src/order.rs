//! The two ways to write a strict ranking. They are inverse permutations, and distinct types on purpose.

use std::ops::Deref;

/// Items, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Order(pub Vec<u32>);

/// The place of each item, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranks(pub Vec<u32>);

impl Order {
    pub fn identity(n: usize) -> Order {
        Order((0..n as u32).collect())
    }

    /// `None` unless `items` lists each of `0..items.len()` once.
    pub fn checked(items: Vec<u32>) -> Option<Order> {
        let mut seen = vec![false; items.len()];
        let fresh = |&item: &u32| seen.get_mut(item as usize).is_some_and(|s| !std::mem::replace(s, true));
        items.iter().all(fresh).then_some(Order(items))
    }

    /// Highest score first; equal scores keep the order of the items.
    pub fn by_score<T: PartialOrd>(scores: &[T]) -> Order {
        let mut order = Order::identity(scores.len());
        order.0.sort_by(|&a, &b| scores[b as usize].partial_cmp(&scores[a as usize]).expect("no NaN score"));
        order
    }

    pub fn ranks(&self) -> Ranks {
        let mut ranks = vec![0; self.len()];
        for (place, &item) in self.iter().enumerate() {
            ranks[item as usize] = place as u32;
        }
        Ranks(ranks)
    }

    /// Reads this as an order of positions in `items`, and returns the items themselves.
    pub fn of(&self, items: &[u32]) -> Vec<u32> {
        self.iter().map(|&position| items[position as usize]).collect()
    }
}

impl Deref for Order {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl Deref for Ranks {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}
