//! The triangle relaxation's kernels against slow twins, and whole searches against the subset solver.

use std::collections::BTreeMap;

use super::*;
use crate::kemeny::feasible::{NO_KEY, Rule};
use crate::kemeny::subsets;
use crate::kemeny::tree::Tree;
use crate::random::{self, Rng};

fn noise(n: usize, rng: &mut Rng, size: impl Fn(&mut Rng) -> i64) -> Margins {
    Margins::from_pairs(n, |_, _| size(rng) * if rng.bool() { 1 } else { -1 })
}

/// Calls `test` on a root whose point is drawn from `z`, with no rows.
fn at_point(n: usize, seed: u64, z: impl Fn(&mut Rng) -> f64, test: impl FnOnce(&mut Node)) {
    let problem = &Triangles { margins: Margins::from_pairs(n, |_, _| -1), feasible: None, ball: None };
    let ((lp, state), control) = (problem.root(), &Control::new(1, None, None));
    let (space, rng) = (&mut Space::default(), &mut random::stream(seed, 0));
    let mut node = Active { problem, lp, state, space, rng, control, certify: true, work: 0 };
    Triangles::load(&mut node, false);
    node.lp.z.fill_with(|| z(node.rng));
    test(&mut node);
}

#[test]
fn scans_find_only_violated_triangles_and_the_worst_of_all() {
    let mut violated = 0;
    for seed in 0..200 {
        let (n, share) = (3 + seed as usize % 35, [0.02, 0.2, 1.0][seed as usize % 3]);
        let z = |rng: &mut Rng| if rng.f64() < share { f64::from(rng.u8(..=8)) / 8.0 } else { 0.0 };
        at_point(n, seed, z, |node| {
            let (z, index) = (node.lp.z.clone(), node.space.index.clone());
            let at = |i: usize, j: usize| z[index[i * n + j] as usize];
            let excess = |a: f64, b: f64, c: f64| (a + b - c - 0.5).abs() - 0.5;
            let triples = (0..n).flat_map(|k| (0..k).flat_map(move |j| (0..j).map(move |i| (i, j, k))));
            let worst = triples.map(|(i, j, k)| excess(at(i, j), at(j, k), at(i, k))).fold(0.0, f64::max);
            // A hash collision may delay a triangle, so scan a few times.
            (0..5).for_each(|_| node.add_triangles(0.0));
            let found = node.lp.triangles().iter().map(|row| row.vars.map(|var| z[var as usize]));
            let found = Vec::from_iter(found.map(|[a, b, c]| excess(a, b, c)));
            assert!(found.iter().all(|&excess| excess > 0.0));
            assert_eq!(found.into_iter().fold(0.0, f64::max), worst, "{seed}");
            violated += usize::from(worst > 0.0);
        });
    }
    assert!((100..200).contains(&violated));
}

#[test]
fn no_order_violates_a_cut() {
    let mut cuts = 0;
    for seed in 0..100 {
        at_point(
            9,
            seed,
            |rng| [0.0, 0.5, 0.5, 1.0][rng.usize(..4)],
            |node| {
                node.add_odd_cycles(0.1);
                for (terms, limit) in node.lp.rows() {
                    // The order that makes the row's sum largest is a consensus.
                    let factors = BTreeMap::from_iter(
                        terms.iter().map(|&(var, factor)| (node.state.pairs[var as usize], factor)),
                    );
                    let factor =
                        |i: usize, j: usize| i64::from(*factors.get(&[i as u16, j as u16]).unwrap_or(&0));
                    let ranks = subsets::solve(&Margins::from_pairs(9, |i, j| -factor(i, j))).ranks();
                    let pairs = (0..9).flat_map(|j| (0..j).map(move |i| (i, j)));
                    let sum: i64 =
                        pairs.filter(|&(i, j)| ranks[i] > ranks[j]).map(|(i, j)| factor(i, j)).sum();
                    assert!(sum <= limit.into());
                    cuts += 1;
                }
            },
        );
    }
    assert!(cuts > 100);
}

#[test]
fn precedences_stay_closed() {
    let mut rng = random::stream(0, 0);
    for n in [5, 64, 70] {
        let (mut fixed, mut slow) = (Precedence::new(n), vec![vec![false; n]; n]);
        for _ in 0..2 * n {
            let (a, mut added) = (rng.usize(..n), Vec::new());
            let b = (a + rng.usize(1..n)) % n;
            assert_eq!(fixed.insert(a, b, |i, j| added.push((i, j))), !slow[b][a]);
            let (before, pairs) = (slow.clone(), (0..n).flat_map(|i| (0..n).map(move |j| (i, j))));
            slow[a][b] = !slow[b][a];
            for via in 0..n {
                pairs.clone().for_each(|(i, j)| slow[i][j] |= slow[i][via] && slow[via][j]);
            }
            assert!(pairs.clone().all(|(i, j)| fixed.holds(i, j) == slow[i][j]));
            assert_eq!(added, Vec::from_iter(pairs.clone().filter(|&(i, j)| slow[i][j] && !before[i][j])));
            assert_eq!(
                fixed.distance(&Order::identity(n)),
                pairs.filter(|&(i, j)| slow[i][j] && i > j).count() as u64
            );
        }
    }
}

/// Runs a search to its end, and checks every bound on the way.
fn proves(mut search: Search<Triangles>, least: i64) -> Search<Triangles> {
    let control = Control::new(2, None, None);
    while !search.is_done() {
        search.epoch(&control);
        assert!(search.bound() <= least);
    }
    assert_eq!(search.incumbent.1, least);
    search
}

#[test]
fn a_search_short_of_memory_or_with_margins_beyond_the_lanes_is_exact() {
    let mut branched = [0, 0];
    for seed in 0..600 {
        let (mut rng, wide) = (random::stream(seed, 0), seed as usize % 2);
        let margins = noise(16, &mut rng, |rng| {
            rng.i64(20..23) << (wide * [0, 20, 20, 20, 20, 20, 20, 27][rng.usize(..8)])
        });
        let least = margins.excess(&subsets::solve(&margins));
        let mut search = search(margins, None, Goal { seed, ..Goal::default() });
        search.queue.room = 40;
        branched[wide] += usize::from(proves(search, least).effort.nodes > 1);
    }
    assert!(branched[0] > 0 && branched[1] > 0);
}

#[test]
fn the_bound_keeps_rising_after_memory_is_full() {
    let (control, rng) = (Control::new(1, None, None), &mut random::stream(0, 0));
    let mut search = search(noise(60, rng, |rng| rng.i64(0..1000)), None, Goal::default());
    search.queue.room = 10_000;
    let bounds = [40, 100, 300].map(|epochs| {
        (0..epochs).for_each(|_| search.epoch(&control));
        search.bound()
    });
    assert!(bounds[0] < bounds[1] && bounds[1] < bounds[2] && !search.is_done(), "{bounds:?}");
}

fn orders(n: u32) -> Vec<Order> {
    let longer = |orders: Vec<Vec<u32>>, item: u32| {
        let places =
            orders.iter().flat_map(|order| (0..=order.len()).map(move |place| order.split_at(place)));
        places.map(|(front, back)| [front, &[item], back].concat()).collect()
    };
    (0..n).fold(vec![Vec::new()], longer).into_iter().map(Order).collect()
}

#[test]
fn a_search_under_rules_finds_the_best_feasible_order_also_when_it_is_handed_over() {
    let (all, control) = (orders(6), Control::new(1, None, None));
    for seed in 0..600 {
        let mut rng = random::stream(seed, 0);
        let margins = noise(6, &mut rng, |rng| rng.i64(0..9));
        let rule = |_| {
            let keys = Vec::from_iter((0..6).map(|_| [0, 1, 2, NO_KEY][rng.usize(..4)]));
            let (top, least) = (rng.bool().then(|| rng.usize(1..6)), rng.i64(0..3));
            Rule { keys, top, least, most: least + rng.i64(0..3) }
        };
        let rules = Vec::from_iter((0..=seed % 3).map(rule));
        let admits =
            |order: &[u32]| rules.iter().all(|rule| (rule.least..=rule.most).contains(&rule.count(order)));
        let least = all.iter().filter(|order| admits(order)).map(|order| margins.excess(order)).min();
        let new = |start: &[u32]| Tree::new(&margins, start, &rules, None, Goal::default(), &control);
        let Some(mut tree) = new(&Order::identity(6)) else {
            assert_eq!(least, None);
            continue;
        };
        for _ in 0..seed % 5 {
            if !tree.is_done() {
                tree.epoch(&control);
            }
        }
        let open = tree.open();
        tree = new(&tree.best().map_or(Order::identity(6).0, |best| best.0)).unwrap();
        assert!(tree.restrict(&open));
        while !tree.is_done() {
            tree.epoch(&control);
        }
        assert_eq!(tree.best().map(|best| best.1), least, "seed {seed}");
        assert!(tree.best().is_none_or(|best| admits(&best.0) && tree.bound() == best.1));
    }
}
