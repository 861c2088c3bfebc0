//! Finds the nodes of the scene, parents first.

use super::document::{Document, entry};
use crate::error::{Problem, Result};

pub(super) struct Hierarchy {
    /// By the index in the file, as are `places`.
    pub parents: Vec<Option<usize>>,
    /// Each node's index in the graph, if it is in the scene.
    pub places: Vec<Option<usize>>,
    /// The nodes of the scene in the graph's order.
    pub order: Vec<usize>,
}

fn children(document: &Document, node: usize) -> impl DoubleEndedIterator<Item = usize> {
    document.nodes[node].children.iter().flatten().copied()
}

/// A node and all under it, depth first. There must be no cycle under it.
fn descendants(document: &Document, root: usize) -> impl Iterator<Item = usize> {
    let mut stack = vec![root];
    std::iter::from_fn(move || stack.pop().inspect(|&node| stack.extend(children(document, node).rev())))
}

impl Hierarchy {
    /// Takes the given scene, or else the default one, or else the first, or else every node.
    pub fn of(document: &Document, scene: Option<usize>) -> Result<Self> {
        let parents = parents(document)?;
        let roots = roots_above(document, &parents)?;
        let mut wanted: Vec<usize> = match scene.or(document.scene).or((!document.scenes.is_empty()).then_some(0)) {
            Some(scene) => entry(&document.scenes, scene, "scene")?.nodes.clone(),
            None => (0..parents.len()).collect(),
        };
        let mut hierarchy = Self { places: vec![None; parents.len()], parents, order: Vec::new() };
        let mut skins: Vec<_> = document.skins.iter().map(Some).collect();
        let mut next = 0;
        while let Some(&node) = wanted.get(next) {
            next += 1;
            let root = *entry(&roots, node, "node")?;
            if hierarchy.places[root].is_some() {
                continue;
            }
            for node in descendants(document, root) {
                hierarchy.places[node] = Some(hierarchy.order.len());
                hierarchy.order.push(node);
                // Some exporters list a skinned mesh in the scene, but not its skeleton.
                let skin = document.nodes[node].skin.and_then(|skin| skins.get_mut(skin)?.take());
                wanted.extend(skin.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()));
            }
        }
        Ok(hierarchy)
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for parent in 0..parents.len() {
        for child in children(document, parent) {
            entry(&parents, child, "node").map_err(|problem| problem.in_node(&document.node_name(parent)))?;
            if parents[child].replace(parent).is_some() {
                let problem = Problem::malformed("it is linked as a child twice, so the nodes form a cycle or no tree");
                return Err(problem.in_node(&document.node_name(child)));
            }
        }
    }
    Ok(parents)
}

/// The root above each node. Since each has one parent at most, a node under no root hangs from a cycle.
fn roots_above(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut roots = vec![None; parents.len()];
    for root in (0..parents.len()).filter(|&node| parents[node].is_none()) {
        descendants(document, root).for_each(|node| roots[node] = Some(root));
    }
    let in_cycle = |node: usize| {
        let on_cycle = std::iter::successors(Some(node), |&node| parents[node]).nth(parents.len()).unwrap_or(node);
        Problem::malformed("it is its own ancestor: the nodes form a cycle").in_node(&document.node_name(on_cycle))
    };
    roots.into_iter().enumerate().map(|(node, root)| root.ok_or_else(|| in_cycle(node))).collect()
}
