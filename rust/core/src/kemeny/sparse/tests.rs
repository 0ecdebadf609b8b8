//! The steps of the sparse solver against slow twins, and whole searches against the subset solver.

use super::exchange::Exchanger;
use super::*;
use crate::graph::Arc;
use crate::kemeny::{self, Options, subsets};
use crate::margins::Margins;
use crate::random::Rng;

fn random_graph(n: u32, arcs: u32, rng: &mut Rng) -> Graph {
    let top = [1, 1, 3, 100, 1 << 50][rng.usize(..5)];
    let arc = |_| Arc { tail: rng.u32(..n), head: rng.u32(..n), weight: rng.i64(1..=top) };
    Graph::new(n as usize, (0..arcs).map(arc))
}

fn least(graph: &Graph) -> i64 {
    graph.excess(&subsets::solve(&graph.to_margins()))
}

/// The shortest distances between all items, by Floyd and Warshall.
fn distances(graph: &Graph, length: impl Fn(u32, crate::graph::Link) -> f64) -> Vec<Vec<f64>> {
    let n = graph.n();
    let mut table = vec![vec![f64::INFINITY; n]; n];
    for item in 0..n as u32 {
        graph
            .links(item)
            .iter()
            .for_each(|&link| table[item as usize][link.other as usize] = length(item, link));
    }
    for (via, i, j) in (0..n * n * n).map(|at| (at / n / n, at / n % n, at % n)) {
        table[i][j] = table[i][j].min(table[i][via] + table[via][j]);
    }
    table
}

#[test]
fn components_are_strong_and_blocks_have_no_cut_vertex() {
    let mut cut = 0;
    for seed in 0..300 {
        let graph = random_graph(20, 20 + seed % 30, &mut random::stream(seed.into(), 0));
        let reach = distances(&graph, |_, link| if link.margin > 0 { 0.0 } else { f64::INFINITY });
        let groups = split::components(&graph);
        let group = |item: usize| groups.iter().position(|group| group.contains(&(item as u32))).unwrap();
        for (i, j) in (0..400).map(|at| (at / 20, at % 20)).filter(|(i, j)| i != j) {
            assert_eq!(group(i) == group(j), reach[i][j] + reach[j][i] == 0.0);
            assert!(reach[i][j] > 0.0 || group(i) <= group(j));
        }
        for own in graph.select(&groups).filter(|own| own.n() > 1) {
            let blocks = split::blocks(&own);
            cut += blocks.len() - 1;
            assert_eq!(blocks.iter().map(|block| block.len() - 1).sum::<usize>(), own.n() - 1);
            assert_eq!(own.select(&blocks).map(|block| block.total()).sum::<i64>(), own.total());
            for block in own.select(&blocks) {
                for gone in 0..block.n() {
                    let reach = distances(&block, |item, _| if item as usize == gone { 1.0 } else { 0.0 });
                    assert!(reach[(gone + 1) % block.n()].iter().all(|&length| length == 0.0));
                }
            }
        }
    }
    assert!(cut > 10);
}

#[test]
fn reductions_keep_the_optimum_and_plans_restore_an_order_that_has_it() {
    let (control, mut reduced) = (Control::new(1, None, None), 0);
    for seed in 0..3000 {
        let graph = random_graph(16, 20 + seed % 40, &mut random::stream(seed.into(), 0));
        let least = least(&graph);
        if let Some(rest) = reduce::reduce(&graph) {
            assert_eq!(rest.paid + self::least(&rest.graph), least);
            reduced += usize::from(rest.paid > 0);
        }
        let best = kemeny::solve_graph(&graph, &Options::default(), &control);
        let order = Order::checked(best.order.0).unwrap();
        assert_eq!((order.len(), graph.excess(&order), best.excess, best.bound), (16, least, least, least));
    }
    assert!(reduced > 1000);
}

#[test]
fn moves_and_exchanges_know_what_they_save() {
    let (control, mut turned) = (Control::new(1, None, None), 0);
    for seed in 0..200 {
        let rng = &mut random::stream(seed, 0);
        let graph = random_graph(30, 100, rng);
        let mut mover = Mover::new(&graph, &Order::identity(30));
        let before = mover.excess;
        mover.sweep(rng, &control);
        assert!(mover.excess < before && mover.excess == graph.excess(&mover.order()));
        let (mut excess, mut exchanger) = (mover.excess, Exchanger::new(&graph, mover.order(), true));
        for (arc, own) in (0..).zip(graph.arcs()) {
            if exchanger.reverses(arc)
                && let Some(saved) = exchanger.turn(arc, 2 * own.weight, [1, -1][rng.usize(..2)])
            {
                (excess, turned) = (excess - saved, turned + 1);
                assert!(
                    saved >= -own.weight
                        && !exchanger.reverses(arc)
                        && excess == graph.excess(&exchanger.order)
                );
            }
        }
    }
    assert!(turned > 1000);
}

#[test]
fn separation_finds_the_shortest_cycle_and_no_order_violates_a_row() {
    let (control, mut cuts) = (&Control::new(1, None, None), 0);
    for seed in 0..300 {
        let rng = &mut random::stream(seed, 0);
        let problem = &Cycles { graph: random_graph(12, 50, rng), mean: 1.0 };
        let (graph, (mut lp, state), space) = (&problem.graph, problem.root(), &mut Space::default());
        lp.z.fill_with(|| [0.0, 0.0, 0.5, 0.5, 0.5, 0.75, 1.0][rng.usize(..7)]);
        let z = lp.z.clone();
        let table = distances(graph, |_, link| match z[link.arc as usize] {
            z if link.margin > 0 => z,
            z => Some(1.0 - z).filter(|&length| length < LONGEST_AGAINST).unwrap_or(1.0),
        });
        let mut node = Active { problem, lp, state, space, rng, control, certify: false, work: 0 };
        node.add_cycles(0.01);
        let length = |(terms, limit): (&[Term], i32)| {
            f64::from(1 + limit)
                - terms.iter().map(|&(arc, factor)| f64::from(factor) * z[arc as usize]).sum::<f64>()
        };
        assert_eq!(
            node.lp.rows().map(length).fold(1.0, f64::min),
            (0..12).map(|i| table[i][i]).fold(1.0, f64::min)
        );
        node.surround(&[0, 1, 2, 3]);
        let cycles = node.lp.rows().count();
        (0..2).for_each(|_| node.add_parity_cuts(0.1));
        cuts += node.lp.rows().count() - cycles;
        for (terms, limit) in node.lp.rows() {
            // The order that makes the row's sum largest is a consensus.
            let mut margins = Margins::zero(12);
            let ends = |arc: u32| [1, -1].map(|factor| problem.end((arc, factor)) as usize);
            terms.iter().for_each(|&(arc, factor)| margins.set(ends(arc)[1], ends(arc)[0], factor.into()));
            let ranks = subsets::solve(&margins).ranks();
            let reversed = terms.iter().filter(|term| ranks[ends(term.0)[0]] > ranks[ends(term.0)[1]]);
            assert!(reversed.map(|term| term.1).sum::<i32>() <= limit);
        }
    }
    assert!(cuts > 100);
}

#[test]
fn the_cycles_prove_what_the_triangles_do_even_short_of_memory() {
    let (control, mut branched) = (Control::new(2, None, None), 0);
    for seed in 0..400 {
        let n = 10 + seed as u32 % 30;
        let graph = random_graph(n, n * n / 3, &mut random::stream(seed, 0));
        let mut dense = kemeny::dense::search(graph.to_margins(), None, Goal::default());
        while !dense.is_done() {
            dense.epoch(&control);
        }
        let mut sparse = search(graph.clone(), Goal { certify: seed % 2 == 0, seed, slack: 0 });
        sparse.queue.room = 200;
        while !sparse.is_done() {
            sparse.epoch(&control);
            assert!(sparse.bound() <= dense.incumbent.1);
        }
        assert_eq!(
            (graph.excess(&sparse.incumbent.0), sparse.incumbent.1),
            (dense.incumbent.1, dense.incumbent.1)
        );
        assert_eq!(sparse.proof().is_some(), seed % 2 == 0);
        branched += usize::from(sparse.effort.nodes > 1);
    }
    assert!(branched > 10);
}
