//! The consensus of a list of arcs, in time and memory that follow their number.

use super::{Meeting, by_strength, rename, settle};
use crate::control::Control;
use crate::graph::{Arc, Graph, Link};
use crate::kemeny::{self, Options, Solution};
use crate::order::Order;
use crate::units::NOISE_SHARE;

/// The items, strongest first. For that, each arc counts with its weight plus its entry of `draws`.
fn of_arcs(arcs: &[Arc], draws: &[f64], by_label: &Order) -> Order {
    let labels = by_label.ranks();
    let meeting = |(arc, draws): (&Arc, &f64)| {
        let (tail, head, won) =
            (labels[arc.tail as usize], labels[arc.head as usize], arc.weight as f64 + draws);
        let wins = if tail < head { [won, 0.0] } else { [0.0, won] };
        (tail != head && won > 0.0).then_some(Meeting { items: [tail.min(head), tail.max(head)], wins })
    };
    let mut meetings = Vec::from_iter(arcs.iter().zip(draws).filter_map(meeting));
    meetings.sort_by_key(|pair| u64::from(pair.items[0]) << 32 | u64::from(pair.items[1]));
    meetings.dedup_by(|next, pair| {
        if next.items == pair.items {
            pair.wins = [pair.wins[0] + next.wins[0], pair.wins[1] + next.wins[1]];
        }
        next.items == pair.items
    });
    Order(by_strength(by_label.len(), &meetings).of(by_label))
}

/// `kemeny::solve_graph`, and whether a proved answer is the only one, if that is evident. Without `draws`, ties
/// go by label alone.
pub fn solve(
    arcs: &[Arc],
    (draws, by_label): (Option<&[f64]>, &Order),
    mut options: Options,
    control: &Control,
) -> (Solution, Option<bool>) {
    let items = draws.map_or_else(|| by_label.clone(), |draws| of_arcs(arcs, draws, by_label));
    let ranks = items.ranks();
    let renumber = |arc: &Arc| Arc { tail: ranks[arc.tail as usize], head: ranks[arc.head as usize], ..*arc };
    let graph = Graph::new(items.len(), arcs.iter().map(renumber));
    options.center = options.center.map(|center| Order(center.of(&ranks)));
    let mut best = kemeny::solve_graph(&graph, &options, control);
    if options.center.as_ref() != Some(&best.order) {
        best.order = settle(&best.order, |item, visit| {
            graph.links(item).iter().filter(|link| link.margin > 0).for_each(|link| visit(link.other));
        });
        best.excess = graph.excess(&best.order);
    }
    // Neighbours with no margin between them can swap.
    let swaps = |pair: &[u32]| {
        let holds = |link: &Link| link.other == pair[1] && link.margin > options.tolerance / NOISE_SHARE;
        !graph.links(pair[0]).iter().any(holds)
    };
    let unique =
        if best.order.windows(2).any(swaps) { Some(false) } else { (best.excess == 0).then_some(true) };
    let proved = best.excess - best.bound <= options.tolerance;
    rename(&mut best, &items);
    (best, unique.filter(|_| proved))
}
