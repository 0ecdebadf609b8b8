//! Iterated local search on a graph: single moves, then exchanges of arcs that may lose a little.

use super::Cycles;
use super::exchange::Exchanger;
use super::moves::{self, Mover};
use crate::control::Control;
use crate::order::Order;
use crate::search::Explorer;
use crate::tuning::{EXCHANGE_HEAT, EXCHANGE_SWEEPS};

pub fn run(
    problem: &Cycles,
    explorer: &mut Explorer<Cycles>,
    budget: u64,
    control: &Control,
) -> Option<(Order, i64)> {
    let (Explorer { walker, rng, work, .. }, graph) = (explorer, &problem.graph);
    let (end, sweep, mut least, mut best) = (*work + budget, moves::sweep_work(graph), walker.1, None);
    while *work + 2 * sweep <= end && !control.should_stop() {
        let mut mover = Mover::new(graph, &walker.0);
        mover.sweep(rng, control);
        let (mut excess, mut exchanger) = (mover.excess, Exchanger::new(graph, mover.order(), true));
        let mut reversed =
            Vec::from_iter((0..graph.arcs().len() as u32).filter(|&arc| exchanger.reverses(arc)));
        rng.shuffle(&mut reversed);
        for arc in reversed {
            // Each halving of a uniform number allows a little more loss, as annealing would.
            let halvings = f64::from(rng.u32(..).leading_zeros()) + rng.f64();
            let loss = (EXCHANGE_HEAT * problem.mean * halvings) as i64;
            if exchanger.work > EXCHANGE_SWEEPS * sweep || control.should_stop() {
                break;
            } else if loss > 0 && excess < least {
                (least, best) = (excess, Some((exchanger.order.clone(), excess)));
            }
            if exchanger.reverses(arc) {
                let (limit, sign) =
                    (graph.arcs()[arc as usize].weight + loss, if rng.bool() { 1 } else { -1 });
                excess -= exchanger.turn(arc, limit, sign).unwrap_or(0);
            }
        }
        *work += mover.work + exchanger.work;
        *walker = (exchanger.order, excess);
        if excess < least {
            (least, best) = (excess, Some(walker.clone()));
        }
    }
    best
}
