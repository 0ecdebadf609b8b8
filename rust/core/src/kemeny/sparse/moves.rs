//! Local search on a graph. A move costs the item's degree: places are real numbers, so no other item shifts.

use crate::control::Control;
use crate::graph::Graph;
use crate::order::Order;
use crate::random::Rng;
use crate::tuning::*;

/// An order in which single items move.
pub struct Mover<'a> {
    graph: &'a Graph,
    /// Each item's place, with the item in the low bits so that no two are equal.
    places: Vec<u64>,
    /// The low bits.
    mask: u64,
    pub excess: i64,
    pub work: u64,
    neighbours: Vec<u64>,
    sorted: Vec<u64>,
}

impl<'a> Mover<'a> {
    pub fn new(graph: &'a Graph, order: &Order) -> Self {
        let mask = graph.n().next_power_of_two() as u64 - 1;
        let (places, excess) = (vec![0; graph.n()], graph.excess(order));
        let sorted = order.iter().map(|&item| item.into()).collect();
        let mut mover = Mover { graph, places, mask, excess, work: 0, neighbours: Vec::new(), sorted };
        mover.spread();
        mover
    }

    /// Spaces the items of `sorted` evenly.
    fn spread(&mut self) {
        let step = (u64::MAX / (self.places.len() as u64 + 2)) & !self.mask;
        for (place, key) in (1..).zip(&self.sorted) {
            self.places[(key & self.mask) as usize] = (place * step) | (key & self.mask);
        }
    }

    pub fn order(&self) -> Order {
        Order(self.sorted.iter().map(|key| (key & self.mask) as u32).collect())
    }

    /// Moves an item to a random place in one of its cheapest gaps between neighbours. Drifting at no cost is
    /// what opens the moves that gain.
    #[inline]
    fn shift(&mut self, item: u32, rng: &mut Rng) {
        let (links, own, mask) = (self.graph.links(item), self.places[item as usize], self.mask);
        // The low bits now hold the link. A tie between two neighbours leaves no gap, so their order is no matter.
        self.neighbours.clear();
        let mut now = 0;
        for (index, link) in (0..).zip(links) {
            let place = self.places[link.other as usize];
            now += if place < own { link.margin } else { 0 };
            self.neighbours.push(place & !mask | index);
        }
        self.neighbours.sort_unstable();
        self.neighbours.push(!mask);
        let (mut cost, mut low, mut best) = (0, 0, ((now, 0), None));
        for &next in &self.neighbours {
            let (high, score) = (next & !mask, (cost, rng.i32(..0)));
            if score < best.0 && high - low > 2 * (mask + 1) {
                best = (score, Some(low + mask + 1..high));
            }
            cost += links.get((next & mask) as usize).map_or(0, |link| link.margin);
            low = high;
        }
        if let ((cost, _), Some(gap)) = best {
            self.places[item as usize] = rng.u64(gap) & !mask | u64::from(item);
            self.excess += cost - now;
        }
    }

    /// Moves every item once.
    pub fn sweep(&mut self, rng: &mut Rng, control: &Control) {
        for item in (0..self.places.len()).take_while(|&item| !control.stops_at(item, CHECK_EVERY)) {
            self.shift(item as u32, rng);
        }
        self.sorted.clone_from(&self.places);
        self.sorted.sort_unstable();
        self.spread();
        self.work += sweep_work(self.graph);
    }

    /// Sweeps until `IDLE_SWEEPS` in a row have gained nothing.
    pub fn descend(&mut self, rng: &mut Rng, control: &Control) {
        let mut idle = 0;
        for _ in 0..DESCENT_SWEEPS {
            let before = self.excess;
            self.sweep(rng, control);
            idle = if self.excess < before { 0 } else { idle + 1 };
            if idle == IDLE_SWEEPS || control.should_stop() {
                break;
            }
        }
    }
}

pub fn sweep_work(graph: &Graph) -> u64 {
    MOVE_WORK * (graph.n() + graph.arcs().len()) as u64
}
