//! Each search on its own, from a poor start, against the dynamic program. Through `solve`, a good start or an
//! earlier method settles most small problems before the later ones run.

use super::costs::{Costs, Levels};
use super::fixings::Fixings;
use super::search::{self, Problem};
use super::{Plan, Solution, dominance, peel, shaped, subsets};
use crate::control::Control;
use crate::order::Order;
use crate::random::{self, Rng};

const N: usize = 9;

fn reversed(costs: &Costs, shape: &[usize]) -> Solution {
    let levels = Levels::cut(&(0..N as u32).rev().collect::<Vec<_>>(), shape);
    Solution { cost: costs.total(&levels), levels, bound: costs.floor() }
}

fn check(costs: &Costs, plan: Plan, found: &Solution) {
    let least = costs.total(&subsets::solve(costs, plan, 0).0);
    assert_eq!((costs.total(&found.levels), found.cost, found.bound), (least, least, least), "{plan:?}");
    match plan {
        Plan::Shape(shape) => assert_eq!(found.levels.shape(), shape),
        Plan::Count(count) => assert_eq!(found.levels.count(), count),
        Plan::Free => {}
    }
    assert!(!found.levels.shape().contains(&0));
}

fn scale(random: &mut Rng) -> i64 {
    [1, 2, 5, 100, 1 << 44][random.usize(..5)]
}

#[test]
fn searches_for_a_shape_or_a_count_are_exact() {
    let control = Control::new(1, None, None);
    for seed in 0..1500 {
        let mut random = random::stream(1, seed);
        let both = scale(&mut random);
        let upper: Vec<i64> = (0..N * N).map(|_| random.i64(0..=both)).collect();
        let costs = Costs::new(N, |i, j| if i < j { upper[i * N + j] } else { both - upper[j * N + i] });
        let costs = costs.select(&if random.bool() { costs.borda() } else { Order::identity(N) });
        let mut shape = vec![1; random.usize(3..N)];
        for _ in shape.len()..N {
            let bucket = random.usize(..shape.len());
            shape[bucket] += 1;
        }
        let (leaders, start) = (dominance::leaders(&costs, &control), reversed(&costs, &shape));
        for plan in [Plan::Shape(&shape), Plan::Count(shape.len())] {
            check(&costs, plan, &peel::solve(&costs, plan, &leaders, start.clone(), u64::MAX, &control));
        }
        let ((equations, fixings), plan) = (shaped::anchor(N, &shape, &leaders), Plan::Shape(&shape));
        let problem = Problem { costs: &costs, plan, equations: &equations, fixings, tolerance: 0 };
        check(&costs, plan, &search::solve(&problem, start, &control, &|_, _| {}));
    }
}

#[test]
fn the_free_search_is_exact_for_any_costs_and_its_bounds_hold() {
    let control = Control::new(1, None, None);
    for seed in 0..1500 {
        let mut random = random::stream(2, seed);
        let reach = scale(&mut random);
        let cells: Vec<i64> = (0..N * N).map(|_| random.i64(-reach..=reach)).collect();
        let costs = Costs::new(N, |i, j| cells[i * N + j]);
        let least = costs.total(&subsets::solve(&costs, Plan::Free, 0).0);
        let problem = Problem {
            costs: &costs,
            plan: Plan::Free,
            equations: &[],
            fixings: Fixings::new(N),
            tolerance: 0,
        };
        let watch = |bound: i64, cost: i64| assert!(bound <= least && least <= cost);
        check(&costs, Plan::Free, &search::solve(&problem, reversed(&costs, &[1; N]), &control, &watch));
    }
}
