//! The visible meshes, posed and skinned.

use std::collections::HashMap;
use std::sync::Arc;

use glamx::{Affine3A, DAffine3, DMat3, Pose3, Vec3};

use crate::bounds::Role;
use crate::error::Result;
use crate::graph::SceneMesh;
use crate::layout::Layout;
use crate::math::{columns, narrow_affine};
use crate::rig::check_reach;

/// One node's mesh, for drawing the model.
#[derive(Clone, Debug)]
pub struct ModelMesh {
    /// The node's place in the tree.
    pub(crate) place: usize,
    /// In the node's rigid frame, unless they are skinned.
    pub(crate) vertices: Arc<[Vec3]>,
    pub(crate) triangles: Arc<[[u32; 3]]>,
    /// Whether the tree and the solid get it.
    pub(crate) collides: bool,
    skin: Option<Skinning>,
}

#[derive(Clone, Debug)]
struct Skinning {
    /// Each joint's place in the tree, and what takes a vertex into that joint's rigid frame.
    joints: Vec<(usize, Affine3A)>,
    weights: Arc<[[(u16, f32); 4]]>,
    /// The same for a vertex with no weight, which stays with the mesh's node.
    unweighted: (usize, Affine3A),
}

impl ModelMesh {
    /// Three indices into the [`vertices`](Self::vertices) each.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Whether bones bend it. A skinned mesh is never tested for touches.
    pub fn is_skinned(&self) -> bool {
        self.skin.is_some()
    }

    /// The vertices in the model's space, with the nodes at the poses that [`Model::frames`](super::Model::frames) gave.
    pub fn vertices<'a>(&'a self, frames: &'a [Pose3]) -> impl ExactSizeIterator<Item = Vec3> + 'a {
        let placed = |place: usize, point: Vec3| frames.get(place).map_or(point, |frame| frame.transform_point(point));
        self.vertices.iter().enumerate().map(move |(index, &vertex)| {
            let Some(skin) = &self.skin else { return placed(self.place, vertex) };
            let carried = |(place, bind): &(usize, Affine3A)| placed(*place, bind.transform_point3(vertex));
            let shares = skin.shares(index).map(|(joint, share)| carried(joint) * share);
            shares.reduce(|sum, share| sum + share).unwrap_or_else(|| carried(&skin.unweighted))
        })
    }

    /// The places of the bones that carry a vertex, with shares that add up to one.
    pub(crate) fn bones(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        self.skin.iter().flat_map(move |skin| skin.shares(vertex).map(|(joint, share)| (joint.0, share)))
    }
}

impl Skinning {
    fn shares(&self, vertex: usize) -> impl Iterator<Item = (&(usize, Affine3A), f32)> {
        let weights = self.weights.get(vertex).into_iter().flatten().filter(|(_, weight)| *weight > 0.0);
        let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
        weights.map(move |&(joint, weight)| (&self.joints[usize::from(joint)], weight / total))
    }
}

/// Every mesh that is no proxy's, in the tree's order.
pub(crate) fn bake_meshes(layout: &Layout) -> Result<Vec<ModelMesh>> {
    let frames: Vec<_> = layout.kept.iter().map(|&node| crate::math::narrow(&layout.rests[node].frame)).collect();
    // Instances of one mesh at one scale share their vertices, and so their tree of boxes.
    let mut baked = HashMap::new();
    let mut meshes = Vec::new();
    for (place, &index) in layout.kept.iter().enumerate() {
        let (node, stretch) = (&layout.graph.nodes[index], &layout.rests[index].stretch);
        let is_shown = |mesh: &&SceneMesh| layout.roles[index] == Role::Plain && !mesh.triangles.is_empty();
        let Some(source) = node.mesh.as_ref().filter(is_shown) else { continue };
        let skin = node.skin.as_ref().map(|joints| {
            let bind = |node: usize, inverse_bind: DAffine3| {
                let bind = DAffine3::from_mat3(layout.rests[node].stretch) * inverse_bind;
                (layout.places[node].unwrap_or(place), narrow_affine(&bind))
            };
            let joints = joints.iter().map(|(joint, matrix)| bind(*joint, DAffine3::from_mat4(matrix.as_dmat4())));
            let unweighted = bind(index, DAffine3::IDENTITY);
            Skinning { joints: joints.collect(), weights: source.weights.clone(), unweighted }
        });
        let vertices = if skin.is_some() {
            source.vertices.clone()
        } else {
            let key = (source.vertices.as_ptr(), rounded(stretch));
            Arc::clone(baked.entry(key).or_insert_with(|| stretched(&source.vertices, stretch)))
        };
        let mesh = ModelMesh { place, vertices, triangles: source.triangles.clone(), collides: skin.is_none(), skin };
        let lengths = mesh.vertices(&frames).map(|vertex| vertex.as_dvec3().length());
        check_reach(lengths, "the size of its mesh").map_err(|problem| problem.in_node(&node.name))?;
        meshes.push(mesh);
    }
    Ok(meshes)
}

fn stretched(vertices: &[Vec3], stretch: &DMat3) -> Arc<[Vec3]> {
    vertices.iter().map(|vertex| (*stretch * vertex.as_dvec3()).as_vec3()).collect()
}

/// A key that is the same for stretches which differ by rounding alone.
fn rounded(stretch: &DMat3) -> (u32, [i32; 9]) {
    let size = columns(stretch).into_iter().map(|column| column.length()).fold(0.0, f64::max);
    ((size as f32).to_bits(), stretch.to_cols_array().map(|entry| (entry / size * 1e7).round() as i32))
}
