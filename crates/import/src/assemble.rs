//! Puts a model together from a graph: its bounds, its tree, its meshes and its clips.

use hitmask_physics::{NodeId, TreeNode, VolumeTree};

use crate::bounds::{self, Bound, Draft, Role};
use crate::error::{Problem, Result};
use crate::graph::SceneGraph;
use crate::layout::Layout;
use crate::model::{Model, ModelMesh, Proxy, bake_meshes, make_clips};
use crate::{advice, fit, rig};

pub(crate) fn model(graph: &SceneGraph, scale: f64, fit: bool) -> Result<Model, Vec<Problem>> {
    let one = |problem| vec![problem];
    graph.check().map_err(one)?;
    let rests = rig::rest_pose(graph, scale).map_err(one)?;
    let roles = bounds::roles(graph);
    let mut warnings = graph.warnings.clone();
    let mut drafts = bounds::find(graph, &rests, &roles, &mut warnings)?;

    let layout = Layout::new(graph, rests, roles, &drafts);
    let mut drafts: Vec<_> = layout.kept.iter().map(|&node| drafts[node].take()).collect();

    let mut meshes = bake_meshes(&layout).map_err(one)?;
    if drafts.iter().all(Option::is_none) {
        keep_to_collision_roots(&layout, &mut meshes);
        if fit {
            drafts = fit::bounds(&layout, &meshes);
        }
    }
    let mut model = finish(&layout, &drafts, meshes).map_err(one)?;
    model.clips = make_clips(&layout, &mut warnings).map_err(one)?;
    advice::check(&layout, &drafts, &model, &mut warnings);
    model.warnings = warnings;
    Ok(model)
}

fn keep_to_collision_roots(layout: &Layout, meshes: &mut [ModelMesh]) {
    let mut under: Vec<bool> = Vec::with_capacity(layout.kept.len());
    for (place, &node) in layout.kept.iter().enumerate() {
        under.push(layout.graph.nodes[node].is_collision_root || layout.parent(place).is_some_and(|up| under[up]));
    }
    if under.contains(&true) {
        meshes.iter_mut().for_each(|mesh| mesh.collides &= under[mesh.place]);
    }
}

fn finish(layout: &Layout, drafts: &[Option<Draft>], meshes: Vec<ModelMesh>) -> Result<Model> {
    let finish = |(place, draft): (usize, &Option<Draft>)| {
        draft.as_ref().map(Draft::finish).transpose().map_err(|problem| problem.in_node(layout.name(place)))
    };
    let bounds = drafts.iter().enumerate().map(finish).collect::<Result<Vec<_>>>()?;
    let tree = tree(layout, &bounds, &meshes)?;
    let graph = layout.graph;
    let proxy = |node: usize| Proxy { name: graph.nodes[node].name.clone(), file_index: graph.file_index(node) };
    Ok(Model {
        ids: tree.nodes().collect(),
        tree,
        bounds,
        links: layout.kept.iter().map(|&node| layout.rests[node].link.clone()).collect(),
        file_indices: layout.kept.iter().map(|&node| graph.file_index(node)).collect(),
        proxies: (0..graph.nodes.len()).filter(|&node| layout.roles[node] != Role::Plain).map(proxy).collect(),
        meshes,
        clips: Vec::new(),
        warnings: Vec::new(),
    })
}

fn tree(layout: &Layout, bounds: &[Option<Bound>], meshes: &[ModelMesh]) -> Result<VolumeTree> {
    let mut builder = VolumeTree::builder();
    let mut ids: Vec<NodeId> = Vec::with_capacity(bounds.len());
    let mut meshes = meshes.iter().filter(|mesh| mesh.collides).peekable();
    for (place, bound) in bounds.iter().enumerate() {
        let mut node = TreeNode::new(layout.name(place)).at(layout.rest(place).link.rest);
        if let Some(bound) = bound {
            node = node.bound_at(bound.offset, bound.shape.clone(), bound.flag);
            node = if bound.own_mesh_only { node.own_mesh_only() } else { node };
        }
        if let Some(mesh) = meshes.next_if(|mesh| mesh.place == place) {
            node = node.mesh(mesh.vertices.clone(), mesh.triangles.clone());
        }
        ids.push(builder.add(layout.parent(place).map(|parent| ids[parent]), node));
    }
    builder.build().map_err(Problem::malformed)
}
