//! Chooses buckets from the front, remembering what each set of remaining items costs.
//!
//! As `cost(i, j) + cost(j, i)` is constant, a first bucket of a given size costs the sum of its items' rows
//! less a constant. So first buckets can be listed from the cheapest, and the last two buckets are a cut of
//! the Borda order.

use std::collections::HashMap;

use super::costs::{Costs, Levels};
use super::{Plan, Solution};
use crate::control::Control;

/// Bytes of remembered sets past which bounds are forgotten: more avoids repeats, less saves memory.
const MEMORY: usize = 1 << 29;
/// Work between looks at the clock, in cells read.
const CHECK_EVERY: u64 = 1 << 16;

/// One bit per remaining item, then a word for the number of buckets to fill.
type State = Vec<u64>;

struct Known {
    bound: i64,
    /// The first bucket of an arrangement that attains the bound.
    first: Option<Vec<u32>>,
}

struct Stopped;

struct Peel<'a> {
    costs: &'a Costs,
    plan: Plan<'a>,
    leaders: Vec<Vec<u64>>,
    /// Every pair with its cheaper cost, cheapest first.
    cheapest: Vec<(i64, u32, u32)>,
    known: HashMap<State, Known>,
    control: &'a Control<'a>,
    work: u64,
    next_check: u64,
    budget: u64,
}

/// The search for the first bucket of one state.
struct Choice {
    /// The remaining items with the sums of their rows, cheapest first.
    rows: Vec<(i64, u32)>,
    /// Running sums of `rows`.
    sums: Vec<i64>,
    /// The state after the items picked so far.
    rest: State,
    picked: Vec<u32>,
    /// A lower bound on what the later buckets cost.
    later: i64,
    /// Only arrangements cheaper than this matter.
    limit: i64,
    first: Option<Vec<u32>>,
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

/// Improves `start` to an optimum. If the job stops or `budget` cells are read first, only its bound improves.
pub fn solve(
    costs: &Costs,
    plan: Plan,
    leaders: &[Vec<u32>],
    start: Solution,
    budget: u64,
    control: &Control,
) -> Solution {
    let (n, count) = (costs.n(), start.levels.count());
    let set_of = |items: &mut dyn Iterator<Item = u32>| {
        let mut set = vec![0; n.div_ceil(64)];
        items.for_each(|item| flip(&mut set, item));
        set
    };
    let cheaper = |i: usize, j: usize| (costs.get(i, j).min(costs.get(j, i)), i as u32, j as u32);
    let mut cheapest: Vec<_> = (0..n).flat_map(|i| (0..i).map(move |j| cheaper(i, j))).collect();
    cheapest.sort_unstable_by_key(|pair| pair.0);
    let leaders = leaders.iter().map(|items| set_of(&mut items.iter().copied())).collect();
    let known = HashMap::new();
    let mut peel = Peel { costs, plan, leaders, cheapest, known, control, work: 0, next_check: 0, budget };
    let mut state = set_of(&mut (0..n as u32));
    state.push(count as u64);
    let choice = peel.choice(&state, 0);
    let bound = start.bound.max(peel.floor(&choice, &peel.least_sums(&state, pairs(n)), count));
    control.report(bound, start.cost);
    match peel.least(&state, start.cost) {
        Err(Stopped) => Solution { bound, ..start },
        Ok(cost) if cost >= start.cost => Solution { bound: start.cost, ..start },
        Ok(_) => {
            let mut levels = vec![count as u32 - 1; n];
            for level in 0..count as u32 - 1 {
                for &item in peel.known[&state].first.as_ref().expect("an optimum was found") {
                    levels[item as usize] = level;
                    flip(&mut state, item);
                }
                state[n.div_ceil(64)] -= 1;
            }
            Solution::proved(costs, Levels(levels))
        }
    }
}

impl Peel<'_> {
    fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work as u64;
        if self.work >= self.next_check {
            self.next_check = self.work + CHECK_EVERY;
            if self.work > self.budget || self.control.should_stop() {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    fn choice(&self, state: &State, limit: i64) -> Choice {
        let items: Vec<u32> = (0..self.costs.n() as u32).filter(|&item| holds(state, item)).collect();
        let sum = |row: &[i64]| items.iter().map(|&other| row[other as usize]).sum::<i64>();
        let mut rows: Vec<_> = items.iter().map(|&item| (sum(self.costs.row(item as usize)), item)).collect();
        rows.sort_unstable();
        let mut sums = vec![0];
        rows.iter().for_each(|row| sums.push(sums[sums.len() - 1] + row.0));
        let mut rest = state.clone();
        rest[state.len() - 1] -= 1;
        Choice { rows, sums, rest, picked: Vec::new(), later: 0, limit, first: None }
    }

    /// What the pairs inside a bucket add to the sums of its rows.
    fn inside(&self, size: usize) -> i64 {
        (self.costs.get(0, 1) + self.costs.get(1, 0)) * pairs(size) as i64
    }

    /// The fewest pairs that the last `count` buckets, of `size` items in all, separate.
    fn separated(&self, size: usize, count: usize) -> usize {
        match self.plan {
            Plan::Shape(shape) => {
                pairs(size) - shape[shape.len() - count..].iter().map(|&s| pairs(s)).sum::<usize>()
            }
            _ => pairs(size) - pairs(size + 1 - count),
        }
    }

    /// Running sums of the `most` cheapest pairs among the remaining items.
    fn least_sums(&self, state: &State, most: usize) -> Vec<i64> {
        let mut sums = Vec::with_capacity(most + 1);
        sums.push(0);
        let within = self.cheapest.iter().filter(|&&(_, i, j)| holds(state, i) & holds(state, j));
        within.take(most).for_each(|pair| sums.push(sums[sums.len() - 1] + pair.0));
        sums
    }

    /// A lower bound on a state: its cheapest pairs, or the dearest of the `count - 1` cuts that it must make.
    fn floor(&self, choice: &Choice, least_sums: &[i64], count: usize) -> i64 {
        let size = choice.rows.len();
        let cut = |place: usize| choice.sums[place] - self.inside(place);
        let dearest = match self.plan {
            Plan::Shape(shape) => {
                let places = shape[shape.len() - count..].iter().scan(0, |place, size| {
                    *place += size;
                    Some(*place)
                });
                places.map(cut).max().unwrap_or(0)
            }
            _ => *(1..size).map(cut).collect::<Vec<_>>().select_nth_unstable(count - 2).1,
        };
        dearest.max(least_sums[self.separated(size, count)])
    }

    /// The least cost of a state if that is below `limit`, and else a lower bound of at least `limit`.
    fn least(&mut self, state: &State, limit: i64) -> Result<i64, Stopped> {
        if let Some(known) =
            self.known.get(state).filter(|known| known.first.is_some() || known.bound >= limit)
        {
            return Ok(known.bound);
        }
        let (mut choice, count) = (self.choice(state, limit), state[state.len() - 1] as usize);
        let size = choice.rows.len();
        self.spend(size * size + self.cheapest.len())?;
        let sizes = match self.plan {
            Plan::Shape(shape) => shape[shape.len() - count]..=shape[shape.len() - count],
            _ => 1..=size + 1 - count,
        };
        let known = if count == 2 {
            let cuts = sizes.map(|place| (choice.sums[place] - self.inside(place), place));
            let (bound, place) = cuts.min().expect("two buckets fit");
            Known {
                bound,
                first: (bound < limit).then(|| choice.rows[..place].iter().map(|row| row.1).collect()),
            }
        } else {
            let least_sums = self.least_sums(state, self.separated(size, count));
            let floor = self.floor(&choice, &least_sums, count);
            let later = |first: usize| (first, least_sums[self.separated(size - first, count - 1)]);
            let options: Vec<_> = sizes.take_while(|_| floor < limit).map(later).collect();
            drop(least_sums);
            for (first, later) in options {
                choice.later = later;
                self.pick(&mut choice, 0, first, -self.inside(first))?;
            }
            Known { bound: choice.limit.max(floor), first: choice.first }
        };
        let bound = known.bound;
        if known.first.is_some() || self.known.len() * (160 + 8 * state.len()) < MEMORY {
            self.known.insert(state.clone(), known);
        }
        Ok(bound)
    }

    /// Adds `wanted` more items, from `rows[from..]`, to a first bucket that costs `cost` so far.
    fn pick(&mut self, choice: &mut Choice, from: usize, wanted: usize, cost: i64) -> Result<(), Stopped> {
        if wanted == 0 {
            let total = cost + self.least(&choice.rest, choice.limit - cost)?;
            if total < choice.limit {
                (choice.limit, choice.first) = (total, Some(choice.picked.clone()));
            }
            return Ok(());
        }
        for place in from..=choice.rows.len() - wanted {
            if cost + choice.sums[place + wanted] - choice.sums[place] + choice.later >= choice.limit {
                break;
            }
            self.spend(8)?;
            // An item's leaders have rows no dearer than its own among any remaining items, so they come first.
            let (row, item) = choice.rows[place];
            if self.leaders[item as usize].iter().zip(&choice.rest).all(|(leaders, rest)| leaders & rest == 0)
            {
                flip(&mut choice.rest, item);
                choice.picked.push(item);
                self.pick(choice, place + 1, wanted - 1, cost + row)?;
                choice.picked.pop();
                flip(&mut choice.rest, item);
            }
        }
        Ok(())
    }
}
