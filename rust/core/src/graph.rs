//! Margins as a directed graph, for data in which most pairs never met.

use crate::margins::Margins;
use crate::order::Order;
use crate::units;

/// `tail` beats `head` by `weight`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    pub tail: u32,
    pub head: u32,
    pub weight: i64,
}

/// An arc, as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub other: u32,
    pub arc: u32,
    /// Positive if the arc leaves this end.
    pub margin: i64,
}

/// Each pair has at most one arc, of positive weight. The weights sum to at most `MAX_TOTAL`.
#[derive(Clone)]
pub struct Graph {
    arcs: Vec<Arc>,
    starts: Vec<u32>,
    links: Vec<Link>,
}

impl Graph {
    /// From arcs of any kind: drops loops, adds up parallel arcs and cancels opposite ones.
    pub fn new(n: usize, arcs: impl Iterator<Item = Arc>) -> Graph {
        let signed = |Arc { tail, head, weight }| {
            let pair = u64::from(tail.min(head)) << 32 | u64::from(tail.max(head));
            (tail != head).then_some((pair, if tail < head { weight } else { -weight }))
        };
        let mut pairs = Vec::from_iter(arcs.filter_map(signed));
        pairs.sort_unstable_by_key(|pair| pair.0);
        let net = |same: &[(u64, i64)]| {
            let (low, high, margin) =
                ((same[0].0 >> 32) as u32, same[0].0 as u32, same.iter().map(|pair| pair.1).sum::<i64>());
            let (tail, head) = if margin > 0 { (low, high) } else { (high, low) };
            (margin != 0).then_some(Arc { tail, head, weight: margin.abs() })
        };
        Graph::of_distinct(n, pairs.chunk_by(|a, b| a.0 == b.0).filter_map(net).collect())
    }

    /// From arcs that need none of that.
    pub fn of_distinct(n: usize, arcs: Vec<Arc>) -> Graph {
        let mut starts = vec![0; n + 2];
        for arc in &arcs {
            starts[arc.tail as usize + 2] += 1;
            starts[arc.head as usize + 2] += 1;
        }
        (1..n + 2).for_each(|item| starts[item] += starts[item - 1]);
        let mut links = vec![Link::default(); 2 * arcs.len()];
        for (arc, &Arc { tail, head, weight }) in (0..).zip(&arcs) {
            for (own, other, margin) in [(tail, head, weight), (head, tail, -weight)] {
                let next = &mut starts[own as usize + 1];
                links[*next as usize] = Link { other, arc, margin };
                *next += 1;
            }
        }
        starts.pop();
        Graph { arcs, starts, links }
    }

    pub fn of_margins(margins: &Margins) -> Graph {
        let row = |tail: u32| {
            (0..).zip(margins.row(tail as usize)).map(move |(head, &weight)| Arc { tail, head, weight })
        };
        Graph::of_distinct(
            margins.n(),
            (0..margins.n() as u32).flat_map(row).filter(|arc| arc.weight > 0).collect(),
        )
    }

    pub fn to_margins(&self) -> Margins {
        let mut margins = Margins::zero(self.n());
        self.arcs.iter().for_each(|arc| margins.set(arc.tail as usize, arc.head as usize, arc.weight));
        margins
    }

    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn arcs(&self) -> &[Arc] {
        &self.arcs
    }

    #[inline(always)]
    pub fn links(&self, item: u32) -> &[Link] {
        &self.links[self.starts[item as usize] as usize..self.starts[item as usize + 1] as usize]
    }

    /// The graphs among some groups of items, each renumbered by its positions. Groups may share one item.
    pub fn select<'a>(&'a self, groups: &'a [Vec<u32>]) -> impl Iterator<Item = Graph> {
        let mut places = vec![u32::MAX; self.n()];
        groups.iter().map(move |items| {
            (0..).zip(items).for_each(|(place, &item)| places[item as usize] = place);
            let mut arcs = Vec::new();
            // The first item's arcs are found from their other ends: it may be a hub that many groups share.
            for (own, &item) in (0..).zip(items).skip(1) {
                for link in self.links(item).iter().filter(|link| places[link.other as usize] < own) {
                    let other = places[link.other as usize];
                    let (tail, head) = if link.margin > 0 { (own, other) } else { (other, own) };
                    arcs.push(Arc { tail, head, weight: link.margin.abs() });
                }
            }
            items.iter().for_each(|&item| places[item as usize] = u32::MAX);
            Graph::of_distinct(items.len(), arcs)
        })
    }

    /// The same graph, with the items numbered along `order`.
    pub fn along(&self, order: &Order) -> Graph {
        self.select(std::slice::from_ref(&order.0)).next().expect("one graph for one group")
    }

    /// The weight of the arcs that `order` goes against.
    pub fn excess(&self, order: &Order) -> i64 {
        let ranks = order.ranks();
        self.arcs
            .iter()
            .map(|arc| arc.weight * i64::from(ranks[arc.tail as usize] > ranks[arc.head as usize]))
            .sum()
    }

    pub fn total(&self) -> i64 {
        self.arcs.iter().map(|arc| arc.weight).sum()
    }

    /// Divides the weights by their greatest common divisor, and returns it.
    pub fn reduce(&mut self) -> i64 {
        let unit = units::gcd(&Vec::from_iter(self.arcs.iter().map(|arc| arc.weight)));
        if unit > 1 {
            self.arcs.iter_mut().for_each(|arc| arc.weight /= unit);
            self.links.iter_mut().for_each(|link| link.margin /= unit);
        }
        unit
    }
}
