//! The orders that a search may return: rules, as precedences and as rows over the pairs.
//!
//! A rule on the first `k` places needs a *line*: an extra item without margins, with `k` items held before it.

mod walk;

pub use self::walk::Walk;
use super::precedence::Precedence;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;

/// The key of an item that a rule does not speak of.
pub const NO_KEY: u32 = u32::MAX;

/// Limits a count. Without `top` it is the pairs of items that are ordered against their keys, the smaller key
/// belonging first. With `top` it is the items that have a key and are in the first so many places.
#[derive(Clone, Debug)]
pub struct Rule {
    pub keys: Vec<u32>,
    pub top: Option<usize>,
    pub least: i64,
    pub most: i64,
}

impl Rule {
    /// What it adds to the count of pairs when `item` passes `other` on its way to the front.
    #[inline(always)]
    pub fn passing(&self, item: usize, other: usize) -> i32 {
        let (own, other) = (self.keys[item], self.keys[other]);
        if own == NO_KEY || other == NO_KEY { 0 } else { own.cmp(&other) as i32 }
    }

    pub fn count(&self, order: &[u32]) -> i64 {
        let keyed = |items: &[u32]| -> Vec<u32> {
            items.iter().map(|&item| self.keys[item as usize]).filter(|&key| key != NO_KEY).collect()
        };
        if let Some(top) = self.top {
            return keyed(&order[..top]).len() as i64;
        }
        let mut earlier = Vec::new();
        let against = |key: u32| {
            let place = earlier.partition_point(|&other| other <= key);
            earlier.insert(place, key);
            (earlier.len() - 1 - place) as i64
        };
        keyed(order).into_iter().map(against).sum()
    }

    #[inline(always)]
    fn violation(&self, count: i64) -> i64 {
        (self.least - count).max(count - self.most).max(0)
    }

    /// The same rule with the items numbered by their positions in `items`. Any beyond the keys have none.
    pub fn along(&self, items: &[u32]) -> Rule {
        let keys =
            items.iter().map(|&item| self.keys.get(item as usize).copied().unwrap_or(NO_KEY)).collect();
        Rule { keys, ..*self }
    }

    /// Whether one item must precede another, as the reverse would also reverse a pair for each key between.
    fn forces(&self) -> impl Fn(usize, usize) -> bool {
        let mut sorted = self.keys.clone();
        sorted.sort_unstable();
        let span = |&key: &u32| [sorted.partition_point(|&k| k < key), sorted.partition_point(|&k| k <= key)];
        let spans = Vec::from_iter(self.keys.iter().map(span));
        move |a, b| self.keys[b] != NO_KEY && spans[b][0] as i64 - spans[a][1] as i64 >= self.most
    }
}

/// One side of a rule over pairs, or both if they are equal: `sign` times the reversed pairs' factors, to a limit.
pub struct Row {
    /// Its position in `Feasible::over_pairs`.
    pub rule: usize,
    pub sign: i32,
    pub limit: i32,
    pub equal: bool,
}

/// At most `most` of `members` come before `item`; or after it, unless `above`.
pub struct Pivot {
    pub item: usize,
    pub members: Vec<usize>,
    pub above: bool,
    pub most: i64,
}

/// What a rule says, if it counts the items that pass a single one.
fn pivots_of(rule: &Rule) -> Vec<Pivot> {
    let having = |key: u32| Vec::from_iter((0..rule.keys.len()).filter(|&item| rule.keys[item] == key));
    let (members, &[item]) = (having(1), &having(0)[..]) else { return Vec::new() };
    let sides = [(true, rule.most), (false, members.len() as i64 - rule.least)];
    let holds = |side: &(bool, i64)| (1..members.len() as i64).contains(&side.1);
    sides
        .into_iter()
        .filter(holds)
        .map(|(above, most)| Pivot { item, members: members.clone(), above, most })
        .collect()
}

pub struct Feasible {
    rules: Vec<Rule>,
    /// Each line, from the top: its item, and how many others come before it.
    lines: Vec<(u32, usize)>,
    /// The rules as counts of pairs, then one for each line.
    pub over_pairs: Vec<Rule>,
    pub rows: Vec<Row>,
    pub pivots: Vec<Pivot>,
    pub fixed: Precedence,
    /// For each rule, the penalty per unit at which local search last came to meet it.
    prices: Vec<f64>,
}

/// The distinct numbers of places that rules speak of, rising.
pub fn tops(rules: &[Rule]) -> Vec<usize> {
    std::collections::BTreeSet::from_iter(rules.iter().filter_map(|rule| rule.top)).into_iter().collect()
}

impl Feasible {
    /// For `n` items, lines included. The lines must be at their places in the numbering. `None` if the
    /// precedences form a cycle.
    pub fn new(n: usize, rules: Vec<Rule>, prices: Vec<f64>) -> Option<Feasible> {
        let lines =
            Vec::from_iter(tops(&rules).into_iter().zip(0..).map(|(top, above)| (top as u32 + above, top)));
        let before_line = |mut keys: Vec<u32>, top: usize| {
            keys.iter_mut().filter(|key| **key != NO_KEY).for_each(|key| *key = 1);
            lines.iter().for_each(|&(line, own)| keys[line as usize] = if own == top { 0 } else { NO_KEY });
            keys
        };
        let as_pairs = |rule: &Rule| match rule.top {
            Some(top) => Rule { keys: before_line(rule.keys.clone(), top), top: None, ..*rule },
            None => rule.clone(),
        };
        let hold = |&(_, top): &(u32, usize)| Rule {
            keys: before_line(vec![1; n], top),
            top: None,
            least: top as i64,
            most: top as i64,
        };
        let over_pairs = Vec::from_iter(rules.iter().map(as_pairs).chain(lines.iter().map(hold)));
        let (mut rows, numbering) = (Vec::new(), Order::identity(n));
        let mut fixed =
            over_pairs.last().map_or_else(|| Precedence::new(n), |rule| Precedence::of(n, rule.forces()));
        for (index, rule) in over_pairs.iter().enumerate() {
            let (keyed, forces) = (Vec::from_iter((0..n).filter(|&i| rule.keys[i] != NO_KEY)), rule.forces());
            for &a in &keyed {
                if !keyed.iter().all(|&b| !forces(a, b) || fixed.insert(a, b, |_, _| {})) {
                    return None;
                }
            }
            let (count, equal) = (rule.count(&numbering), rule.least == rule.most);
            let all = rule.count(&Order::by_score(&rule.keys));
            let mut side = |sign: i32, limit: i64| {
                rows.push(Row { rule: index, sign, limit: sign * (limit - count) as i32, equal });
            };
            if rule.most > 0 && (equal || rule.most < all) {
                side(1, rule.most);
            }
            if rule.least > 0 && !equal {
                side(-1, rule.least);
            }
        }
        // A quota on a group is one on all the other items too.
        let others = rules.iter().filter_map(|rule| {
            let (top, keys) =
                (rule.top?, rule.keys.iter().map(|&key| if key == NO_KEY { 1 } else { NO_KEY }));
            Some(as_pairs(&Rule {
                keys: keys.collect(),
                top: Some(top),
                least: top as i64 - rule.most,
                most: top as i64 - rule.least,
            }))
        });
        let pivots = over_pairs.iter().cloned().chain(others).flat_map(|rule| pivots_of(&rule)).collect();
        Some(Feasible { rules, lines, over_pairs, rows, pivots, fixed, prices })
    }

    /// Puts the lines into an order of the other items.
    fn with_lines(&self, mut items: Vec<u32>) -> Order {
        self.lines.iter().rev().for_each(|&(line, top)| items.insert(top, line));
        Order(items)
    }

    /// Searches locally from `order`, for about `budget` work after a first descent. Returns the best feasible order
    /// that it met, if any, and the work done.
    pub fn improve(
        &self,
        margins: &Margins,
        order: &Order,
        budget: u64,
        rng: &mut Rng,
        control: &Control,
    ) -> (Option<Order>, u64) {
        let items = order.iter().copied().filter(|&item| self.lines.iter().all(|line| line.0 != item));
        let mut walk = Walk::new(margins, &self.rules, items.collect(), self.prices.clone());
        walk.explore(budget, rng, control);
        (walk.best.map(|(items, _)| self.with_lines(items)), walk.work)
    }
}
