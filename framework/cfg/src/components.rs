//! Strongly connected components, by Tarjan's algorithm.

/// The components of the graph in which node `i` leads to `edges[i]`, each after all that it reaches.
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut found, mut is_done) = (Vec::new(), vec![false; edges.len()]);
    // For a node whose component is open: its place in `open`, and the lowest that it reaches.
    let mut places: Vec<Option<(usize, usize)>> = vec![None; edges.len()];
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in 0..edges.len() {
        path.extend((!is_done[root]).then_some((root, 0)));
        while let Some((node, mut done)) = path.pop() {
            let (place, mut lowest) = *places[node].get_or_insert_with(|| {
                open.push(node);
                (open.len() - 1, open.len() - 1)
            });
            let mut unvisited = None;
            while let (None, Some(&next)) = (unvisited, edges[node].get(done)) {
                match places[next] {
                    _ if is_done[next] => done += 1,
                    Some((_, reached)) => (lowest, done) = (lowest.min(reached), done + 1),
                    None => unvisited = Some(next),
                }
            }
            places[node] = Some((place, lowest));
            if let Some(next) = unvisited {
                path.extend([(node, done), (next, 0)]);
            } else if lowest == place {
                let component = open.split_off(place);
                component.iter().for_each(|&member| is_done[member] = true);
                found.push(component);
            }
        }
    }
    found
}
