//! Removes the items whose place follows from a neighbour's. Each rule keeps one optimum, not all.
//!
//! An item that no arc enters may go first. If one arc enters and weighs as much as all that leave, the item
//! loses nothing by standing right behind that arc's tail, which so takes over its arcs. Likewise backwards.

use foldhash::HashMap;

use crate::graph::{Arc, Graph};
use crate::tuning::FREE_MERGES;

/// Stands for the place before the first item and after the last.
pub const END: u32 = u32::MAX;

/// A removed item, and the neighbour that it goes right behind, or else right before.
#[derive(Clone, Copy)]
pub struct Removal {
    pub item: u32,
    pub anchor: u32,
    pub behind: bool,
}

pub struct Reduced {
    /// The items that stay, and the graph among them.
    pub items: Vec<u32>,
    pub graph: Graph,
    pub removals: Vec<Removal>,
    /// What opposite arcs cancelled, which every order pays.
    pub paid: i64,
}

/// The arcs that leave an item, or those that enter it.
#[derive(Clone, Copy, Default)]
struct Side {
    count: u32,
    weight: i64,
    /// The exclusive or of their other ends, which is that end if there is one arc.
    ends: u32,
}

const NONE: u32 = u32::MAX;

/// Arcs in linked lists, so that one item can take over another's.
struct Shrinking {
    /// Those of weight 0 are gone.
    arcs: Vec<Arc>,
    /// The first arc of each item, and the next of each arc at its tail and at its head.
    first: Vec<u32>,
    next: Vec<[u32; 2]>,
    /// The arc of each pair, the lower item first.
    index: HashMap<[u32; 2], u32>,
    /// What leaves each item, and what enters it.
    sides: Vec<[Side; 2]>,
    paid: i64,
}

impl Shrinking {
    fn tally(&mut self, Arc { tail, head, weight }: Arc, sign: i32) {
        for (side, own, other) in [(0, tail, head), (1, head, tail)] {
            let side = &mut self.sides[own as usize][side];
            side.count = side.count.wrapping_add_signed(sign);
            side.weight += i64::from(sign) * weight;
            side.ends ^= other;
        }
    }

    /// Removes an arc, and returns it unless it was gone.
    fn take(&mut self, arc: u32) -> Option<Arc> {
        let old = Some(self.arcs[arc as usize]).filter(|old| old.weight > 0)?;
        self.arcs[arc as usize].weight = 0;
        self.tally(old, -1);
        Some(old)
    }

    /// Adds an arc to whatever joins its ends.
    fn add(&mut self, mut new: Arc) {
        let (pair, arc) = ([new.tail.min(new.head), new.tail.max(new.head)], self.arcs.len() as u32);
        if let Some(old) = self.index.insert(pair, arc).and_then(|old| self.take(old)) {
            if old.tail == new.tail {
                new.weight += old.weight;
            } else {
                self.paid += old.weight.min(new.weight);
                new = Arc {
                    weight: (old.weight - new.weight).abs(),
                    ..if old.weight > new.weight { old } else { new }
                };
            }
        }
        self.arcs.push(new);
        self.next.push([new.tail, new.head].map(|end| std::mem::replace(&mut self.first[end as usize], arc)));
        if new.weight > 0 {
            self.tally(new, 1);
        }
    }

    fn removal(&self, item: u32) -> Option<Removal> {
        let [leaving, entering] = self.sides[item as usize];
        [(entering, leaving, true), (leaving, entering, false)].into_iter().find_map(
            |(own, other, behind)| {
                let held = own.count == 1 && own.weight >= other.weight && other.count > 0;
                (own.count == 0 || held).then_some(Removal {
                    item,
                    anchor: if held { own.ends } else { END },
                    behind,
                })
            },
        )
    }
}

/// `None` if no rule applies.
pub fn reduce(graph: &Graph) -> Option<Reduced> {
    let (n, m) = (graph.n(), graph.arcs().len());
    let mut rest = Shrinking {
        arcs: Vec::with_capacity(2 * m),
        first: vec![NONE; n],
        next: Vec::with_capacity(2 * m),
        index: HashMap::default(),
        sides: vec![Default::default(); n],
        paid: 0,
    };
    graph.arcs().iter().for_each(|&arc| rest.tally(arc, 1));
    let mut pending = Vec::from_iter((0..n as u32).rev().filter(|&item| rest.removal(item).is_some()));
    if pending.is_empty() {
        return None;
    }
    rest.sides.fill(Default::default());
    rest.index.reserve(2 * m);
    graph.arcs().iter().for_each(|&arc| rest.add(arc));
    let (mut removals, mut stays) = (Vec::new(), vec![true; n]);
    while let Some(item) = pending.pop() {
        let Some(removal) = rest.removal(item).filter(|_| stays[item as usize]) else { continue };
        let (anchor, mut arc) = (removal.anchor, rest.first[item as usize]);
        // Along a chain, one item's arcs could be handed on again and again. From the smaller to the larger,
        // each is handed on only a few times.
        let degree = |item: u32| rest.sides[item as usize][0].count + rest.sides[item as usize][1].count;
        if rest.arcs.len() > FREE_MERGES * m && anchor != END && degree(item) > degree(anchor) {
            continue;
        }
        while arc != NONE {
            let leaves = rest.arcs[arc as usize].tail == item;
            if let Some(old) = rest.take(arc) {
                let other = old.tail ^ old.head ^ item;
                if anchor != END && other != anchor {
                    rest.add(if leaves { Arc { tail: anchor, ..old } } else { Arc { head: anchor, ..old } });
                }
                pending.push(other);
            }
            arc = rest.next[arc as usize][usize::from(!leaves)];
        }
        stays[item as usize] = false;
        removals.push(removal);
    }
    let (items, mut places) =
        (Vec::from_iter((0..n as u32).filter(|&item| stays[item as usize])), rest.first);
    (0..).zip(&items).for_each(|(place, &item)| places[item as usize] = place);
    let renumber =
        |arc: &Arc| Arc { tail: places[arc.tail as usize], head: places[arc.head as usize], ..*arc };
    let graph = Graph::of_distinct(
        items.len(),
        rest.arcs.iter().filter(|arc| arc.weight > 0).map(renumber).collect(),
    );
    Some(Reduced { items, graph, removals, paid: rest.paid })
}
