//! Splits a graph into pieces such that every cycle lies within one.

use crate::graph::Graph;

const UNSEEN: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// Depth-first search with low points, which finds strong components along the arcs (Tarjan) and blocks
/// if directions are ignored (Hopcroft and Tarjan). Each piece comes after those that it leads to.
fn pieces(graph: &Graph, directed: bool) -> Vec<Vec<u32>> {
    let (mut found, mut stack) = (Vec::new(), Vec::new());
    // An item's number is its place on `stack`.
    let mut numbers = vec![UNSEEN; graph.n()];
    // Each item on the path, the links that it has yet to follow, and its low point.
    let mut path = Vec::new();
    for root in (0..graph.n() as u32).rev() {
        let mut next = (numbers[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(item) = next.take() {
                numbers[item as usize] = stack.len() as u32;
                path.push((item, graph.links(item).iter(), stack.len() as u32));
                stack.push(item);
            }
            let Some((item, links, low)) = path.last_mut() else { break };
            for link in links.filter(|link| link.margin > 0 || !directed) {
                if numbers[link.other as usize] == UNSEEN {
                    next = Some(link.other);
                    break;
                }
                *low = numbers[link.other as usize].min(*low);
            }
            if next.is_none() {
                let (number, low) = (numbers[*item as usize], *low);
                path.pop();
                let cut = path
                    .last()
                    .map(|parent| parent.0)
                    .filter(|&parent| !directed && low >= numbers[parent as usize]);
                if cut.is_some() || (directed && low == number) {
                    stack[number as usize..].iter().for_each(|&item| numbers[item as usize] = DONE);
                    stack[number as usize..].sort_unstable();
                    found.push(cut.into_iter().chain(stack.drain(number as usize..)).collect());
                } else if let Some(parent) = path.last_mut() {
                    parent.2 = parent.2.min(low);
                }
            }
        }
    }
    found.reverse();
    found
}

/// The strong components, best first, each with its items in increasing order. Sorting any order by component
/// never raises its cost, so this keeps an optimum.
pub fn components(graph: &Graph) -> Vec<Vec<u32>> {
    pieces(graph, true)
}

/// The blocks of a connected graph. Each but the first opens with the one item that it shares with those before
/// it. Any orders of the blocks can be merged, so this keeps an optimum.
pub fn blocks(graph: &Graph) -> Vec<Vec<u32>> {
    pieces(graph, false)
}
