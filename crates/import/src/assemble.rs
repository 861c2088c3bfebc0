//! Puts a model together from a graph: its bounds, its tree, its meshes and its clips.

use hitmask_physics::{NodeId, TreeNode, VolumeTree};

use crate::bounds::{self, Bound, CollisionNames, Draft, Role};
use crate::error::{Problem, Result};
use crate::fit::Fit;
use crate::graph::SceneGraph;
use crate::layout::Layout;
use crate::model::{Model, ModelMesh, Proxy, Skeleton, bake_meshes, make_clips};
use crate::{advice, fit, rig, warning};

/// What an [`Importer`](crate::Importer) was told.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub scale: f32,
    pub fit: Option<Fit>,
    pub names: Option<CollisionNames>,
}

pub(crate) fn model(graph: &SceneGraph, options: &Options) -> Result<Model, Vec<Problem>> {
    let one = |problem| vec![problem];
    graph.check().map_err(one)?;
    let rests = rig::rest_pose(graph, options.scale.into()).map_err(one)?;
    let mut warnings = graph.warnings.clone();
    let found = bounds::find(graph, &rests, options.names, &mut warnings)?;
    let (layout, mut drafts) = Layout::new(graph, rests, found);

    let mut meshes = bake_meshes(&layout).map_err(one)?;
    let is_authored = drafts.iter().any(Option::is_some);
    if !is_authored {
        meshes.iter_mut().for_each(|mesh| mesh.collides = mesh.is_solid);
    }
    let mut model = finish(&layout, &drafts, meshes).map_err(one)?;
    (model.clips, model.tracks) = make_clips(&layout, &model).map_err(one)?;
    if let Some(fit) = options.fit.as_ref().filter(|fit| fit.keep_proxies || !is_authored) {
        fit::add_bounds(fit, &layout, &model, &mut drafts).map_err(one)?;
        if drafts.iter().any(Option::is_some) {
            model = Model {
                clips: model.clips,
                tracks: model.tracks,
                ..finish(&layout, &drafts, model.meshes).map_err(one)?
            };
        }
    }
    advice::check(&layout, &drafts, &model, &mut warnings);
    model.warnings = warning::gather(warnings);
    Ok(model)
}

fn finish(layout: &Layout, drafts: &[Option<Draft>], meshes: Vec<ModelMesh>) -> Result<Model> {
    let finish = |(place, draft): (usize, &Option<Draft>)| {
        draft.as_ref().map(Draft::finish).transpose().map_err(|problem| problem.in_node(layout.name(place)))
    };
    let bounds = drafts.iter().enumerate().map(finish).collect::<Result<Vec<_>>>()?;
    let tree = tree(layout, &bounds, &meshes)?;
    let graph = layout.graph;
    let proxy = |node: usize| Proxy { name: graph.nodes[node].name.clone(), file_index: graph.file_index(node) };
    let is_holder = |place: usize| {
        let (node, parent) = (layout.node(place), layout.parent(place));
        let has_own = node.instances.is_some() || node.extras.json().is_some();
        node.is_holder && !has_own && parent.is_some_and(|parent| layout.node(parent).mesh.is_none())
    };
    Ok(Model {
        ids: tree.nodes().collect(),
        tree,
        bounds,
        file: graph.name.clone(),
        skeleton: Skeleton::new(layout),
        holders: (0..drafts.len()).map(is_holder).collect(),
        file_indices: layout.kept.iter().map(|&node| graph.file_index(node)).collect(),
        extras: (0..drafts.len()).map(|place| layout.node(place).extras.clone()).collect(),
        proxies: (0..graph.nodes.len()).filter(|&node| layout.roles[node] != Role::Plain).map(proxy).collect(),
        meshes,
        clips: Vec::new(),
        tracks: Vec::new(),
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
