//! Moves whole sets of items, which single moves cannot do along a chain of comparisons.
//!
//! To keep an arc that the order reverses, give up a minimum cut of the kept paths from its head to its tail.
//! What the head then still leads to goes behind the tail.

use crate::graph::{Arc, Graph};
use crate::order::Order;
use crate::tuning::LINK_WORK;

pub struct Exchanger<'a> {
    graph: &'a Graph,
    pub order: Order,
    ranks: Vec<u32>,
    /// Whether an arc counts as kept when it runs forward.
    pub counts: Vec<bool>,
    flows: Vec<i64>,
    flowing: Vec<u32>,
    /// The search that last reached each item, and by which arc.
    reached: Vec<(u64, u32)>,
    search: u64,
    queue: Vec<u32>,
    pub work: u64,
}

impl<'a> Exchanger<'a> {
    pub fn new(graph: &'a Graph, order: Order, counts: bool) -> Self {
        let (ranks, reached, m) = (order.ranks().0, vec![(0, 0); graph.n()], graph.arcs().len());
        let (counts, flows, work) = (vec![counts; m], vec![0; m], m as u64);
        Exchanger {
            graph,
            order,
            ranks,
            counts,
            flows,
            flowing: Vec::new(),
            reached,
            search: 0,
            queue: Vec::new(),
            work,
        }
    }

    #[inline]
    pub fn reverses(&self, arc: u32) -> bool {
        let Arc { tail, head, .. } = self.graph.arcs()[arc as usize];
        self.ranks[head as usize] < self.ranks[tail as usize]
    }

    /// Searches for a path with room for more flow, along the arcs if `sign` is 1 and against them if it is -1.
    fn connects(&mut self, source: u32, sink: u32, sign: i64) -> bool {
        let Exchanger { graph, ranks, counts, flows, reached, search, queue, work, .. } = self;
        let place = |item: u32| sign * i64::from(ranks[item as usize]);
        *search += 1;
        reached[source as usize].0 = *search;
        queue.clear();
        queue.push(source);
        let (mut next, last) = (0, place(sink));
        while let Some(&item) = queue.get(next) {
            let own = place(item);
            *work += LINK_WORK * (graph.links(item).len() as u64 + 1);
            for link in graph.links(item) {
                let (margin, flow, other) = (sign * link.margin, flows[link.arc as usize], place(link.other));
                let forward = (margin > flow) & (own < other) & (other <= last) & counts[link.arc as usize];
                if (forward | ((margin < 0) & (flow > 0))) && reached[link.other as usize].0 != *search {
                    reached[link.other as usize] = (*search, link.arc);
                    if link.other == sink {
                        return true;
                    }
                    queue.push(link.other);
                }
            }
            next += 1;
        }
        false
    }

    /// Sends what the path of the last search has room for, and returns that.
    fn augment(&mut self, source: u32, sink: u32, sign: i64) -> i64 {
        let Exchanger { graph, flows, flowing, reached, .. } = self;
        let step = |item: u32| {
            let (index, arc) = (reached[item as usize].1, graph.arcs()[reached[item as usize].1 as usize]);
            (item != source).then_some((
                index as usize,
                arc,
                (arc.head == item) == (sign > 0),
                arc.tail ^ arc.head ^ item,
            ))
        };
        let path = std::iter::successors(step(sink), |last| step(last.3));
        let room = path
            .clone()
            .map(|(index, arc, along, _)| if along { arc.weight - flows[index] } else { flows[index] });
        let amount = room.min().expect("the ends differ");
        for (index, _, along, _) in path {
            flows[index] += if along { amount } else { -amount };
            flowing.push(index as u32);
        }
        amount
    }

    /// Turns a reversed arc forward if that gives up a weight of at most `limit`, and returns the cost saved.
    /// With a `sign` of 1 the cut lies nearest to the head, and with -1 to the tail.
    pub fn turn(&mut self, arc: u32, limit: i64, sign: i64) -> Option<i64> {
        let Arc { tail, head, .. } = self.graph.arcs()[arc as usize];
        let (source, sink) = if sign > 0 { (head, tail) } else { (tail, head) };
        let mut flow = 0;
        while flow <= limit && self.connects(source, sink, sign) {
            flow += self.augment(source, sink, sign);
        }
        self.flowing.drain(..).for_each(|arc| self.flows[arc as usize] = 0);
        if flow > limit {
            return None;
        }
        let Exchanger { graph, order: Order(order), ranks, reached, search, queue, work, .. } = self;
        let (moves, place) = (
            |item: u32| reached[item as usize].0 == *search,
            |item: u32| sign * i64::from(ranks[item as usize]),
        );
        let passed = |&item: &u32| -> i64 {
            let between = |other: u32| !moves(other) && (place(item)..=place(sink)).contains(&place(other));
            graph.links(item).iter().filter(|link| between(link.other)).map(|link| -sign * link.margin).sum()
        };
        let saved = queue.iter().map(passed).sum();
        let (low, high) = (ranks[head as usize] as usize, ranks[tail as usize] as usize);
        queue.clear();
        queue.extend(order[low..=high].iter().filter(|&&item| moves(item) != (sign > 0)));
        queue.extend(order[low..=high].iter().filter(|&&item| moves(item) == (sign > 0)));
        order[low..=high].copy_from_slice(queue);
        (low as u32..).zip(queue).for_each(|(place, item)| ranks[*item as usize] = place);
        *work += LINK_WORK * (high - low) as u64;
        Some(saved)
    }
}
