//! The visible meshes, posed and skinned.

use std::collections::HashMap;
use std::sync::Arc;

use glamx::{Affine3A, DAffine3, DMat3, DPose3, Pose3, Vec3};

use crate::error::Result;
use crate::graph::SceneMesh;
use crate::layout::Layout;
use crate::math::{columns, narrow, narrow_affine, nearest_rotation};
use crate::rig::check_reach;

/// One node's mesh, for drawing the model.
#[derive(Clone, Debug)]
pub struct ModelMesh {
    /// The node's place in the tree.
    pub(crate) place: usize,
    /// In the node's rigid frame, unless they are skinned.
    pub(crate) vertices: Arc<[Vec3]>,
    pub(crate) triangles: Arc<[[u32; 3]]>,
    /// Whether the tree gets it.
    pub(crate) collides: bool,
    /// Whether the model's solid gets it.
    pub(crate) is_solid: bool,
    /// If it is instanced, the pose of each copy on the node. The vertices hold all the copies, in this order.
    pub(crate) instances: Vec<Pose3>,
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

    /// Its surface, with the nodes at these frames.
    pub(super) fn area(&self, frames: &[Pose3]) -> f64 {
        let points: Vec<_> = self.vertices(frames).map(|point| point.as_dvec3()).collect();
        let corners = self.triangles.iter().map(|triangle| triangle.map(|vertex| points[vertex as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    /// Whether bones bend it. A skinned mesh is never tested for touches.
    pub fn is_skinned(&self) -> bool {
        self.skin.is_some()
    }

    /// The vertices in the model's space, with the nodes at the poses that
    /// [`Model::frames`](super::Model::frames) gave.
    pub fn vertices<'a>(&'a self, frames: &'a [Pose3]) -> impl ExactSizeIterator<Item = Vec3> + 'a {
        let placed = |place: usize, point: Vec3| frames.get(place).map_or(point, |frame| frame.transform_point(point));
        self.vertices.iter().enumerate().map(move |(index, &vertex)| {
            let Some(skin) = &self.skin else { return placed(self.place, vertex) };
            let carried = |(place, bind): &(usize, Affine3A)| placed(*place, bind.transform_point3(vertex));
            let shares = skin.shares(index).map(|(joint, share)| carried(joint) * share);
            shares.reduce(|sum, share| sum + share).unwrap_or_else(|| carried(&skin.unweighted))
        })
    }

    /// The places of its skin's joints.
    pub(crate) fn joints(&self) -> impl Iterator<Item = usize> {
        self.skin.iter().flat_map(|skin| skin.joints.iter().map(|&(place, _)| place))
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
    let frames: Vec<_> = layout.kept.iter().map(|&node| narrow(&layout.rests[node].frame)).collect();
    // Instances of one mesh at one scale share their vertices, and so their tree of boxes.
    let mut baked = HashMap::new();
    let under_root = layout.on_or_under(|place| layout.node(place).is_collision_root);
    let has_root = under_root.contains(&true);
    let mut meshes = Vec::new();
    for (place, &index) in layout.kept.iter().enumerate() {
        let (node, stretch) = (&layout.graph.nodes[index], &layout.rests[index].stretch);
        let is_shown = |mesh: &&SceneMesh| {
            layout.roles[index].keeps_mesh() && !mesh.triangles.is_empty() && node.instances().len() > 0
        };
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
        let copies = || node.instances().map(|instance| DAffine3::from_mat3(*stretch) * instance);
        let (vertices, triangles) = if skin.is_some() {
            (source.vertices.clone(), source.triangles.clone())
        } else if node.instances.is_some() {
            joined_instances(source, copies())
        } else {
            let key = (source.vertices.as_ptr(), rounded(stretch));
            let vertices = baked.entry(key).or_insert_with(|| stretched(&source.vertices, stretch));
            (Arc::clone(vertices), source.triangles.clone())
        };
        let collides = skin.is_none() && layout.exclusions[index].is_none();
        let is_solid = collides && (under_root[place] || !has_root);
        let pose = |copy: DAffine3| narrow(&DPose3::from_parts(copy.translation, nearest_rotation(&copy.matrix3)));
        let instances = node.instances.iter().flat_map(|_| copies().map(pose)).collect();
        let mesh = ModelMesh { place, vertices, triangles, collides, is_solid, instances, skin };
        let lengths = mesh.vertices(&frames).map(|vertex| vertex.as_dvec3().length());
        check_reach(lengths, "the size of its mesh").map_err(|problem| problem.in_node(&node.name))?;
        meshes.push(mesh);
    }
    Ok(meshes)
}

/// One copy of the mesh for each transform, one after the other.
fn joined_instances(mesh: &SceneMesh, transforms: impl Iterator<Item = DAffine3>) -> (Arc<[Vec3]>, Arc<[[u32; 3]]>) {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for transform in transforms {
        let first = vertices.len() as u32;
        triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        vertices.extend(mesh.vertices.iter().map(|vertex| transform.transform_point3(vertex.as_dvec3()).as_vec3()));
    }
    (vertices.into(), triangles.into())
}

fn stretched(vertices: &[Vec3], stretch: &DMat3) -> Arc<[Vec3]> {
    vertices.iter().map(|vertex| (*stretch * vertex.as_dvec3()).as_vec3()).collect()
}

/// A key that is the same for stretches which differ by rounding alone.
fn rounded(stretch: &DMat3) -> (u32, [i32; 9]) {
    let size = columns(stretch).into_iter().map(|column| column.length()).fold(0.0, f64::max);
    ((size as f32).to_bits(), stretch.to_cols_array().map(|entry| (entry / size * 1e7).round() as i32))
}
