//! Chooses buckets from the front, remembering the cheapest way to each set of remaining items.
//!
//! As `cost(i, j) + cost(j, i)` is constant, a first bucket of a given size costs the sum of its items' rows
//! less a constant. So first buckets can be listed from the cheapest, and the best two buckets of any set are
//! a cut of its Borda order.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::costs::{Costs, Levels};
use super::{Plan, Solution};
use crate::control::Control;

/// Bytes past which no new set is remembered: more avoids repeats, less saves memory.
const MEMORY: usize = 1 << 29;
/// Work between looks at the clock, in cells read.
const CHECK_EVERY: u64 = 1 << 16;

struct Stopped;

struct Peel<'a> {
    costs: &'a Costs,
    plan: Plan<'a>,
    count: usize,
    /// For each item, one bit per item that is never after it.
    leaders: Vec<Vec<u64>>,
    /// Every pair with its cheaper cost, cheapest first.
    cheapest: Vec<(i64, u32, u32)>,
    /// One bit per remaining item, then a word for the number of buckets made.
    state: Vec<u64>,
    /// The items placed, and where each bucket starts among them.
    placed: Vec<u32>,
    starts: Vec<usize>,
    visited: HashMap<Vec<u64>, i64>,
    best: Solution,
    control: &'a Control<'a>,
    work: u64,
    next_check: u64,
    budget: u64,
}

/// A set of items by the sums of their rows, which is its Borda order.
struct Ranked {
    items: Vec<u32>,
    /// The running sums of the rows.
    sums: Vec<i64>,
    /// `cost(i, j) + cost(j, i)`.
    both: i64,
}

/// A bucket in the making.
#[derive(Clone, Copy)]
struct Partial {
    /// How many more items it takes, and the first place of the Borda order that may supply one.
    wanted: usize,
    from: usize,
    /// The cost of the earlier buckets and the rows picked, less the pairs inside the finished bucket.
    cost: i64,
    /// A lower bound on the later buckets.
    later: i64,
    /// A lower bound on the total: the cheapest pairs that will be separated, plus what the items picked cost
    /// above the cheaper order against those passed over.
    floor: i64,
}

impl Ranked {
    fn new(costs: &Costs, items: &[u32]) -> Ranked {
        let sum = |row: &[i64]| items.iter().map(|&other| row[other as usize]).sum::<i64>();
        let mut rows: Vec<_> = items.iter().map(|&item| (sum(costs.row(item as usize)), item)).collect();
        rows.sort_unstable();
        let mut sums = Vec::with_capacity(rows.len() + 1);
        sums.push(0);
        rows.iter().for_each(|row| sums.push(sums[sums.len() - 1] + row.0));
        Ranked {
            items: rows.iter().map(|row| row.1).collect(),
            sums,
            both: costs.get(0, 1) + costs.get(1, 0),
        }
    }

    /// What the pairs inside a bucket add to the sums of its rows.
    fn inside(&self, size: usize) -> i64 {
        self.both * pairs(size) as i64
    }

    /// The least cost of putting `size` of the items before the others.
    fn cut(&self, size: usize) -> i64 {
        self.sums[size] - self.inside(size)
    }
}

fn holds(set: &[u64], item: u32) -> bool {
    set[item as usize / 64] >> (item % 64) & 1 == 1
}

fn flip(set: &mut [u64], item: u32) {
    set[item as usize / 64] ^= 1 << (item % 64);
}

fn pairs(size: usize) -> usize {
    size * size.saturating_sub(1) / 2
}

/// Improves `start`, which has over two buckets, until it is proved, the job stops or `budget` cells are read.
pub fn solve(
    costs: &Costs,
    plan: Plan,
    leaders: &[Vec<u32>],
    start: Solution,
    budget: u64,
    control: &Control,
) -> Solution {
    let n = costs.n();
    let set_of = |items: &[u32]| {
        let mut set = vec![0; n.div_ceil(64)];
        items.iter().for_each(|&item| flip(&mut set, item));
        set
    };
    let cheaper = |i: usize, j: usize| (costs.get(i, j).min(costs.get(j, i)), i as u32, j as u32);
    let mut cheapest: Vec<_> = (0..n).flat_map(|i| (0..i).map(move |j| cheaper(i, j))).collect();
    cheapest.sort_unstable_by_key(|pair| pair.0);
    let mut peel = Peel {
        costs,
        plan,
        count: start.levels.count(),
        leaders: leaders.iter().map(|items| set_of(items)).collect(),
        cheapest,
        state: [set_of(&(0..n as u32).collect::<Vec<_>>()), vec![0]].concat(),
        placed: Vec::new(),
        starts: Vec::new(),
        visited: HashMap::new(),
        best: start,
        control,
        work: 0,
        next_check: CHECK_EVERY,
        budget,
    };
    if peel.extend(0).is_ok() {
        peel.best.bound = peel.best.cost;
    }
    peel.best
}

impl Peel<'_> {
    fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work as u64;
        if self.work >= self.next_check {
            self.next_check = self.work + CHECK_EVERY;
            self.control.report(self.best.bound, self.best.cost);
            if self.work > self.budget || self.control.should_stop() {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    /// The sizes that bucket `index` may have, when it and the next `more` hold `size` items.
    fn sizes(&self, index: usize, more: usize, size: usize) -> RangeInclusive<usize> {
        if let Plan::Shape(shape) = self.plan { shape[index]..=shape[index] } else { 1..=size - more }
    }

    /// The fewest pairs that the buckets from `index` on, of `size` items in all, separate.
    fn separated(&self, index: usize, size: usize) -> usize {
        match self.plan {
            Plan::Shape(shape) => pairs(size) - shape[index..].iter().map(|&size| pairs(size)).sum::<usize>(),
            _ => pairs(size) - pairs(size + 1 + index - self.count),
        }
    }

    /// A lower bound on the remaining buckets, and an empty next bucket of each size, after `cost` so far.
    /// They cost at least their cheapest pairs, and at least the dearest of the cuts that they must make.
    fn bounds(&self, rest: &Ranked, cost: i64) -> (i64, Vec<Partial>) {
        let (index, size) = (self.starts.len(), rest.items.len());
        let mut sums = Vec::with_capacity(pairs(size) + 1);
        sums.push(0);
        let within = self.cheapest.iter().filter(|&&(_, i, j)| holds(&self.state, i) & holds(&self.state, j));
        within.for_each(|pair| sums.push(sums[sums.len() - 1] + pair.0));
        let more = self.count - index - 1;
        let dearest = match self.plan {
            Plan::Shape(shape) => {
                let further =
                    |(end, cost): (usize, i64), size: &usize| (end + size, cost.max(rest.cut(end + size)));
                shape[index..].iter().fold((0, 0), further).1
            }
            _ => *(1..size).map(|end| rest.cut(end)).collect::<Vec<_>>().select_nth_unstable(more - 1).1,
        };
        let start = |wanted: usize| {
            let after = self.separated(index + 1, size - wanted);
            let floor = cost + sums[after + wanted * (size - wanted)];
            Partial { wanted, from: 0, cost: cost - rest.inside(wanted), later: sums[after], floor }
        };
        (dearest.max(sums[self.separated(index, size)]), self.sizes(index, more, size).map(start).collect())
    }

    /// Tries every way to go on from the buckets made, which cost `cost`.
    fn extend(&mut self, cost: i64) -> Result<(), Stopped> {
        let items: Vec<u32> = (0..self.costs.n() as u32).filter(|&item| holds(&self.state, item)).collect();
        let (rest, index) = (Ranked::new(self.costs, &items), self.starts.len());
        if index + 2 == self.count {
            let cuts = self.sizes(index, 1, items.len()).map(|size| (cost + rest.cut(size), size));
            if let Some((cost, size)) = cuts.min().filter(|cut| cut.0 < self.best.cost) {
                let placed = self.placed.len();
                let ends = [&self.starts[..], &[placed, placed + size, self.costs.n()]].concat();
                let shape: Vec<usize> = ends.windows(2).map(|ends| ends[1] - ends[0]).collect();
                self.best.levels = Levels::cut(&[&self.placed[..], &rest.items].concat(), &shape);
                self.best.cost = cost;
            }
            return self.spend(items.len() * items.len());
        }
        let (floor, options) = self.bounds(&rest, cost);
        if index == 0 {
            self.best.bound = floor;
        }
        self.spend(items.len() * items.len() + self.cheapest.len())?;
        let word = self.state.len() - 1;
        self.starts.push(self.placed.len());
        self.state[word] += 1;
        for bucket in options {
            if cost + floor < self.best.cost {
                self.pick(&rest, bucket)?;
            }
        }
        self.starts.pop();
        self.state[word] -= 1;
        Ok(())
    }

    /// Tries every way to finish the newest bucket.
    fn pick(&mut self, rest: &Ranked, bucket: Partial) -> Result<(), Stopped> {
        let Partial { wanted, from, cost, later, mut floor } = bucket;
        let (costs, start) = (self.costs, self.starts[self.starts.len() - 1]);
        let regret = |i: u32, j: u32| (2 * costs.get(i as usize, j as usize) - rest.both).max(0);
        let against = |picked: &[u32], item: u32| picked.iter().map(|&own| regret(own, item)).sum::<i64>();
        if wanted == 0 {
            self.spend(costs.n() * (self.placed.len() - start))?;
            floor += rest.items[from..].iter().map(|&item| against(&self.placed[start..], item)).sum::<i64>();
            if floor >= self.best.cost
                || self.visited.get(&self.state).is_some_and(|&known| known <= cost)
                || self.is_improvable(rest)
            {
                return Ok(());
            }
            if self.visited.len() * (100 + 8 * self.state.len()) < MEMORY {
                self.visited.insert(self.state.clone(), cost);
            }
            return self.extend(cost);
        }
        for place in from..=rest.items.len() - wanted {
            if floor.max(cost + rest.sums[place + wanted] - rest.sums[place] + later) >= self.best.cost {
                break;
            }
            self.spend(8 + place)?;
            // An item's leaders have rows no dearer than its own within any set, so they were offered first.
            let (item, row) = (rest.items[place], rest.sums[place + 1] - rest.sums[place]);
            if self.leaders[item as usize].iter().zip(&self.state).all(|(leaders, left)| leaders & left == 0)
            {
                let passed = rest.items[..place].iter().filter(|&&other| holds(&self.state, other));
                let floor = floor + passed.map(|&other| regret(item, other)).sum::<i64>();
                flip(&mut self.state, item);
                self.placed.push(item);
                self.pick(
                    rest,
                    Partial { wanted: wanted - 1, from: place + 1, cost: cost + row, later, floor },
                )?;
                self.placed.pop();
                flip(&mut self.state, item);
            }
            floor += against(&self.placed[start..], item);
        }
        Ok(())
    }

    /// Whether it would strictly pay, whatever follows, to move the newest bucket or to cut it and the one
    /// before it anew. No optimum starts like that.
    fn is_improvable(&self, rest: &Ranked) -> bool {
        let index = self.starts.len() - 1;
        let (earlier, newest) = self.placed.split_at(self.starts[index]);
        let before = |first: &[u32], second: &[u32]| -> i64 {
            first
                .iter()
                .flat_map(|&i| second.iter().map(move |&j| self.costs.get(i as usize, j as usize)))
                .sum()
        };
        // What it saves to put the newest bucket before these items rather than after them.
        let lead =
            |items: &[u32]| rest.both * (items.len() * newest.len()) as i64 - 2 * before(newest, items);
        if let Plan::Count(_) = self.plan {
            let mut saved = 0;
            let pays = |ends: &[usize]| {
                saved += lead(&earlier[ends[0]..ends[1]]);
                saved > 0
            };
            // Against its own items, the bucket's lead is `both` per item, from the diagonal.
            if self.starts.windows(2).rev().any(pays) || lead(&rest.items) < rest.both * newest.len() as i64 {
                return true;
            }
        }
        index > 0 && {
            let union = &self.placed[self.starts[index - 1]..];
            let (now, ranked) =
                (before(&earlier[self.starts[index - 1]..], newest), Ranked::new(self.costs, union));
            self.sizes(index - 1, 1, union.len()).any(|size| ranked.cut(size) < now)
        }
    }
}
