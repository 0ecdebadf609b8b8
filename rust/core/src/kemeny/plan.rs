//! Takes a problem apart into the parts that need a search, and puts their orders together again.

use super::part::Part;
use super::sparse::reduce::{self, END, Removal};
use super::sparse::split;
use super::{Options, subsets, twins, windows};
use crate::control::Control;
use crate::graph::Graph;
use crate::margins::{Margins, Source};
use crate::order::{Order, Ranks};
use crate::search::Goal;
use crate::tuning::{DENSE_SHARE, MOST_SPLITS, WINDOW};

/// How to order some items, numbered from 0.
pub enum Plan {
    Known(Order),
    /// By the part with this index.
    Search(usize),
    /// Each piece has some of the items, and a plan for them. It goes behind the pieces before it, or else around
    /// the one item that it shares with them. The removed items are then put back, the last one first.
    Join(usize, Vec<(Vec<u32>, Plan)>, Vec<Removal>),
}

/// A circular list of items, in which `END` is the last index.
struct Chain(Vec<[u32; 2]>);

impl Chain {
    fn holds(&self, item: u32) -> bool {
        self.0[item as usize][0] != END
    }

    fn insert(&mut self, Removal { item, anchor, behind }: Removal) {
        let (anchor, side) = (anchor.min(self.0.len() as u32 - 1), usize::from(behind));
        let beyond = std::mem::replace(&mut self.0[anchor as usize][side], item);
        self.0[beyond as usize][1 - side] = item;
        self.0[item as usize] = if behind { [anchor, beyond] } else { [beyond, anchor] };
    }
}

impl Plan {
    pub fn order(self, parts: &[Part]) -> Order {
        let (n, pieces, removals) = match self {
            Plan::Known(order) => return order,
            Plan::Search(part) => return parts[part].order(),
            Plan::Join(n, pieces, removals) => (n, pieces, removals),
        };
        let mut chain = Chain([vec![[END; 2]; n], vec![[n as u32; 2]]].concat());
        for (items, plan) in pieces {
            let order = if items.len() == 1 { items } else { plan.order(parts).of(&items) };
            let shared = order.iter().position(|&item| chain.holds(item)).unwrap_or(order.len());
            let anchor = order.get(shared).copied().unwrap_or(END);
            order[..shared].iter().for_each(|&item| chain.insert(Removal { item, anchor, behind: false }));
            order
                .iter()
                .skip(shared + 1)
                .rev()
                .for_each(|&item| chain.insert(Removal { item, anchor, behind: true }));
        }
        removals.into_iter().rev().for_each(|removal| chain.insert(removal));
        let after = |&item: &u32| Some(chain.0[item as usize][1]);
        Order(std::iter::successors(Some(n as u32), after).skip(1).take(n).collect())
    }
}

/// Makes plans. Its methods take the names that their items have in the whole problem.
pub struct Planner<'a> {
    options: &'a Options,
    control: &'a Control<'a>,
    /// The ranks of the order to start from.
    places: Option<Ranks>,
    /// Each item's share of the tolerance. A part has that of all its items but one, which it may share.
    slack: i64,
    pub parts: Vec<Part>,
    /// The excess outside the parts: what every order has, and what only this one may have.
    pub paid: i64,
    pub unproved: i64,
    pub short_of_memory: bool,
}

fn names_of(items: &[u32], names: &[u32]) -> Vec<u32> {
    items.iter().map(|&item| names[item as usize]).collect()
}

fn is_dense(n: usize, arcs: usize) -> bool {
    arcs as f64 >= DENSE_SHARE * (n * (n - 1) / 2) as f64
}

impl<'a> Planner<'a> {
    pub fn new(n: usize, options: &'a Options, control: &'a Control<'a>) -> Self {
        let (places, slack) =
            (options.center.as_ref().map(Order::ranks), options.tolerance / n.max(1) as i64);
        Planner {
            options,
            control,
            places,
            slack,
            parts: Vec::new(),
            paid: 0,
            unproved: 0,
            short_of_memory: false,
        }
    }

    fn start(&self, names: &[u32]) -> Option<Order> {
        let places = self.places.as_ref()?;
        Some(Order::by_score(&Vec::from_iter(names.iter().map(|&name| -i64::from(places[name as usize])))))
    }

    fn goal(&self, n: usize) -> Goal {
        Goal { slack: self.slack * (n as i64 - 1), certify: self.options.certify, seed: self.options.seed }
    }

    fn search(&mut self, part: Part) -> Plan {
        self.parts.push(part);
        Plan::Search(self.parts.len() - 1)
    }

    pub fn of_matrix(&mut self, margins: &impl Source, names: &[u32]) -> Plan {
        let mut pieces = Vec::new();
        for items in margins.components() {
            let (n, own_names) = (items.len(), || names_of(&items, names));
            let plan = if n == 1 {
                Plan::Known(Order::default())
            } else if windows::is_short_of_time(n, self.control) {
                pieces.extend(self.of_windows(margins, items, names));
                continue;
            } else if windows::is_short_of_memory(n) {
                self.short_of_memory = true;
                Plan::Known(Order::identity(n))
            } else {
                let own = margins.select(&items);
                if self.is_small(n) || is_dense(n, own.count_arcs()) {
                    self.of_dense(own, &own_names())
                } else {
                    self.of_component(Graph::of_margins(&own), &own_names(), MOST_SPLITS)
                }
            };
            pieces.push((items, plan));
        }
        Plan::Join(margins.n(), pieces, Vec::new())
    }

    fn of_windows(&mut self, margins: &impl Source, items: Vec<u32>, names: &[u32]) -> Vec<(Vec<u32>, Plan)> {
        let mut order = self.start(&names_of(&items, names)).map_or(items.clone(), |start| start.of(&items));
        self.unproved += windows::improve(margins, &mut order, self.control);
        let piece = |window: &[u32]| {
            let mut plan = Plan::Known(Order::identity(window.len()));
            if !self.control.should_stop() {
                let own = margins.select(window);
                self.unproved -= own.excess(&Order::identity(window.len()));
                plan = self.of_matrix(&own, &names_of(window, names));
            }
            (window.to_vec(), plan)
        };
        order.chunks(WINDOW).map(piece).collect()
    }

    fn is_small(&self, n: usize) -> bool {
        n <= subsets::FASTEST_UP_TO && !self.options.certify
    }

    fn of_dense(&mut self, margins: Margins, names: &[u32]) -> Plan {
        if self.is_small(margins.n()) {
            let order = subsets::solve(&margins);
            self.paid += margins.excess(&order);
            return Plan::Known(order);
        }
        let scores = margins.scores();
        if !self.options.certify
            && let Some(groups) = twins::groups(&margins, &scores)
        {
            let (merged, leaders) =
                (twins::merge(&margins, &groups), Vec::from_iter(groups.iter().map(|group| group[0])));
            drop(margins);
            let follow = |pair: &[u32]| Removal { item: pair[1], anchor: pair[0], behind: true };
            let removals = groups.iter().flat_map(|group| group.windows(2).rev().map(follow)).collect();
            let plan = self.of_dense(merged, &names_of(&leaders, names));
            return Plan::Join(names.len(), vec![(leaders, plan)], removals);
        }
        let start = self.start(names).unwrap_or_else(|| Order::by_score(&scores));
        self.search(Part::dense(margins, names, start, self.goal(names.len()), self.control))
    }

    /// `splits` limits how often the graph is reduced or split again.
    pub fn of_graph(&mut self, graph: &Graph, names: &[u32], splits: usize) -> Plan {
        self.of_pieces(graph, split::components(graph), names, splits)
    }

    fn of_pieces(&mut self, graph: &Graph, groups: Vec<Vec<u32>>, names: &[u32], splits: usize) -> Plan {
        let cyclic = Vec::from_iter(groups.iter().filter(|items| items.len() > 1).cloned());
        let mut graphs = graph.select(&cyclic);
        let piece = |items: Vec<u32>| {
            if items.len() == 1 {
                return (items, Plan::Known(Order::default()));
            }
            let own = graphs.next().expect("one graph for each group");
            let plan = self.of_component(own, &names_of(&items, names), splits);
            (items, plan)
        };
        Plan::Join(graph.n(), groups.into_iter().map(piece).collect(), Vec::new())
    }

    /// For a strongly connected graph. A certificate has no words for reductions or blocks.
    fn of_component(&mut self, graph: Graph, names: &[u32], splits: usize) -> Plan {
        let n = graph.n();
        if splits > 0 && !self.options.certify && !self.is_small(n) {
            if let Some(reduce::Reduced { items, graph, removals, paid }) = reduce::reduce(&graph) {
                self.paid += paid;
                let plan = self.of_graph(&graph, &names_of(&items, names), splits - 1);
                return Plan::Join(n, vec![(items, plan)], removals);
            }
            let blocks = split::blocks(&graph);
            if blocks.len() > 1 {
                return self.of_pieces(&graph, blocks, names, splits - 1);
            }
        }
        if self.is_small(n) || is_dense(n, graph.arcs().len()) {
            return self.of_dense(graph.to_margins(), names);
        }
        self.search(Part::sparse(&graph, names, self.start(names), self.goal(n), self.control))
    }
}
