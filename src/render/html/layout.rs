//! Places one group's skills on a grid: each connected component as trees that grow to the right, then the
//! skills with no links. It takes near-linear time and has no randomness.

use std::cmp::Reverse;
use std::collections::VecDeque;

pub const COLUMNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// `to` names `from` as its parent.
    pub is_declared: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
    /// The node to its left that it hangs from.
    pub trunk: Option<usize>,
}

/// A cell for each of `size` nodes, no two alike.
pub fn arrange(size: usize, links: &[Link]) -> Vec<Cell> {
    let mut forest = Forest::new(size, links);
    let components = components(size, links);
    let mut row = 0;
    for members in components.iter().filter(|members| members.len() > 1) {
        for root in forest.likeliest_roots_first(members) {
            if forest.grow(root) {
                row = forest.assign_rows(root, row);
            }
        }
    }
    for (index, alone) in components.iter().filter(|members| members.len() == 1).enumerate() {
        forest.cells[alone[0]] = Cell { column: index % COLUMNS, row: row + index / COLUMNS, trunk: None };
    }
    forest.cells
}

/// Largest first.
fn components(size: usize, links: &[Link]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); size];
    for link in links {
        neighbours[link.from].push(link.to);
        neighbours[link.to].push(link.from);
    }
    let mut is_seen = vec![false; size];
    let mut components = Vec::new();
    for start in 0..size {
        let (mut members, mut waiting) = (Vec::new(), vec![start]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                members.push(node);
                waiting.extend(&neighbours[node]);
            }
        }
        components.extend(Some(members).filter(|members| !members.is_empty()));
    }
    components.sort_by_key(|members| Reverse(members.len()));
    components
}

struct Forest {
    /// The nodes that each may take as branches. A node with a parent is left to that parent.
    candidates: Vec<Vec<usize>>,
    has_parent: Vec<bool>,
    is_called: Vec<bool>,
    is_placed: Vec<bool>,
    branches: Vec<Vec<usize>>,
    cells: Vec<Cell>,
}

impl Forest {
    fn new(size: usize, links: &[Link]) -> Self {
        let (mut has_parent, mut is_called) = (vec![false; size], vec![false; size]);
        let mut has_children = vec![false; size];
        for link in links.iter().filter(|link| link.is_declared) {
            (has_children[link.from], has_parent[link.to]) = (true, true);
        }
        let mut candidates = vec![Vec::new(); size];
        for link in
            links.iter().filter(|link| link.is_declared || !(has_parent[link.to] || has_children[link.to]))
        {
            candidates[link.from].push(link.to);
            is_called[link.to] = true;
        }
        let (is_placed, branches) = (vec![false; size], vec![Vec::new(); size]);
        Self { candidates, has_parent, is_called, is_placed, branches, cells: vec![Cell::default(); size] }
    }

    fn likeliest_roots_first(&self, members: &[usize]) -> Vec<usize> {
        let mut roots = members.to_vec();
        roots.sort_by_key(|&node| {
            (self.has_parent[node], self.is_called[node], Reverse(self.candidates[node].len()), node)
        });
        roots
    }

    /// Claims what the root leads to, as far as the last column. False if it is already in a tree.
    fn grow(&mut self, root: usize) -> bool {
        if std::mem::replace(&mut self.is_placed[root], true) {
            return false;
        }
        let mut waiting = VecDeque::from([root]);
        while let Some(node) = waiting.pop_front() {
            let column = self.cells[node].column + 1;
            for &next in self.candidates[node].iter().filter(|_| column < COLUMNS) {
                if !std::mem::replace(&mut self.is_placed[next], true) {
                    self.cells[next] = Cell { column, row: 0, trunk: Some(node) };
                    self.branches[node].push(next);
                    waiting.push_back(next);
                }
            }
        }
        true
    }

    /// Gives each leaf a row of its own, and returns the next free row.
    fn assign_rows(&mut self, node: usize, first: usize) -> usize {
        self.cells[node].row = first;
        let branches = std::mem::take(&mut self.branches[node]);
        branches.into_iter().fold(first, |row, branch| self.assign_rows(branch, row)).max(first + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn no_two_nodes_share_a_cell(ends in prop::collection::vec((0..30_usize, 0..30_usize, any::<bool>()), 0..60)) {
            let links: Vec<_> = ends.into_iter().map(|(from, to, is_declared)| Link { from, to, is_declared }).collect();
            let cells = arrange(30, &links);
            let distinct: std::collections::BTreeSet<_> = cells.iter().map(|cell| (cell.column, cell.row)).collect();
            prop_assert_eq!(distinct.len(), 30);
            prop_assert!(cells.iter().all(|cell| cell.column < COLUMNS));
        }
    }
}
