//! The first multipliers: a greedy packing of cycles.
//!
//! Each arc that the numbering reverses is charged to shortest paths of forward arcs that span it. If the
//! numbering is optimal and the relaxation tight, some packing of such cycles proves it.

use super::Node;
use crate::graph::Arc;
use crate::tuning::*;

impl Node<'_> {
    pub(super) fn pack_cycles(&mut self) {
        let graph = &self.problem.graph;
        let mut left = Vec::from_iter(graph.arcs().iter().map(|arc| arc.weight));
        let mut reversed = Vec::from_iter((0..).zip(graph.arcs()).filter(|(_, arc)| arc.tail > arc.head));
        // Short spans first, as they have the fewest paths to choose from.
        reversed.sort_by_key(|(_, arc)| arc.tail - arc.head);
        // The search that last reached each item, and by which arc.
        let (mut reached, mut search) = (vec![(0, 0); graph.n()], 0);
        let (mut queue, mut cycle) = (Vec::new(), Vec::new());
        for (count, &(arc, &Arc { tail, head, .. })) in reversed.iter().enumerate() {
            if self.control.stops_at(count, CHECK_ROWS) {
                return;
            }
            for _ in 0..MOST_PATHS {
                search += 1;
                queue.clear();
                queue.push(head);
                let (mut next, mut looked) = (0, 0);
                while next < queue.len() && looked < MOST_LOOKED && reached[tail as usize].0 != search {
                    let (item, links) = (queue[next], graph.links(queue[next]));
                    for link in
                        links.iter().filter(|link| link.margin > 0 && item < link.other && link.other <= tail)
                    {
                        if left[link.arc as usize] > 0 && reached[link.other as usize].0 != search {
                            reached[link.other as usize] = (search, link.arc);
                            queue.push(link.other);
                        }
                    }
                    (next, looked) = (next + 1, looked + links.len());
                }
                self.work += LINK_WORK * looked as u64;
                if reached[tail as usize].0 != search {
                    break;
                }
                cycle.clear();
                cycle.push((arc, -1));
                let mut item = tail;
                while item != head {
                    cycle.push((reached[item as usize].1, -1));
                    item = graph.arcs()[reached[item as usize].1 as usize].tail;
                }
                let flow = cycle.iter().fold(i64::MAX, |least, term| least.min(left[term.0 as usize]));
                cycle.iter().for_each(|term| left[term.0 as usize] -= flow);
                self.push_cycle(&mut cycle, flow as f64);
                if left[arc as usize] == 0 {
                    break;
                }
            }
        }
    }
}
