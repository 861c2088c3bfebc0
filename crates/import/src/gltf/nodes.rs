//! Reads the nodes of the scene, with their meshes and skins.

use std::collections::HashMap;

use glamx::{Mat4, Quat, Vec3};
use gltf::json;

use super::accessors::Accessors;
use super::document::{Document, Instancing, Node, entry};
use super::hierarchy::Hierarchy;
use super::mesh::{self, ReadMesh};
use super::primitive::{Mesh, Topology};
use super::{extras, instances};
use crate::error::{Problem, Result};
use crate::graph::{SceneGraph, SceneMesh, SceneNode, Skin};
use crate::limits;
use crate::warning::{Warning, WarningKind};

struct NodeReader<'a, 'f> {
    document: &'f Document,
    hierarchy: &'a Hierarchy,
    accessors: &'a mut Accessors<'f>,
    /// For each mesh, the first one that has the same geometry.
    originals: Vec<usize>,
    /// By the original's index, and the node's if that has morph weights of its own.
    meshes: HashMap<(usize, Option<usize>), ReadMesh>,
    skins: HashMap<usize, Skin>,
    /// The triangles and the vertices so far, counting each instance.
    totals: [usize; 2],
    warnings: Vec<Warning>,
}

pub(super) fn read<'f>(
    document: &'f Document,
    hierarchy: &Hierarchy,
    accessors: &mut Accessors<'f>,
    graph: &mut SceneGraph,
) -> Result<()> {
    check_stated_triangles(document, hierarchy)?;
    let (originals, meshes, skins) = (originals(document), HashMap::new(), HashMap::new());
    let mut reader =
        NodeReader { document, hierarchy, accessors, originals, meshes, skins, totals: [0; 2], warnings: Vec::new() };
    for &index in &hierarchy.order {
        let node = reader.node(index).map_err(|problem| problem.in_node(&document.node_name(index)))?;
        graph.add(hierarchy.parents[index].and_then(|parent| hierarchy.places[parent]), node);
    }
    graph.warnings.extend(reader.warnings);
    for index in
        (0..document.nodes.len()).filter(|&it| hierarchy.places[it].is_none() && document.nodes[it].mesh.is_some())
    {
        let message = "its mesh is not read: it is outside the default scene";
        let warning = Warning::on_node(WarningKind::Untested, &document.node_name(index), message);
        graph.warnings.push(warning.mended_by("If it should be hit, move it into the scene that the file opens with."));
    }
    Ok(())
}

/// Refuses a scene whose accessors state too many triangles, before any of them is read or unpacked.
fn check_stated_triangles(document: &Document, hierarchy: &Hierarchy) -> Result<()> {
    // A strip's count is not known until it is read, and a fault in a primitive is reported when that is.
    let of_mesh = |mesh: &Mesh| {
        let exact = mesh.primitives.iter().filter(|primitive| primitive.topology() != Ok(Topology::Strip));
        exact.filter_map(|primitive| primitive.most_triangles(document).ok()).fold(0, usize::saturating_add)
    };
    let (stated, mut total): (Vec<_>, _) = (document.meshes.iter().map(of_mesh).collect(), 0_usize);
    for &index in &hierarchy.order {
        let node = &document.nodes[index];
        let Some(triangles) = node.mesh.and_then(|mesh| stated.get(mesh)) else { continue };
        let copies = instancing(node).and_then(|instancing| instances::count(document, instancing).ok());
        total = total.saturating_add(triangles.saturating_mul(copies.unwrap_or(1).max(1)));
        if total > limits::TRIANGLES {
            let problem = Problem::over_limit("the number of triangles", limits::TRIANGLES);
            return Err(problem.in_node(&document.node_name(index)));
        }
    }
    Ok(())
}

/// The extension does not define instances of a skinned mesh.
fn instancing(node: &Node) -> Option<&Instancing> {
    node.extensions.instancing.as_ref().filter(|_| node.skin.is_none())
}

/// Exporters write a mesh again for each name or material that it has, with the same accessors.
fn originals(document: &Document) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let meshes = document.meshes.iter().enumerate();
    let bits = |weights: &[f32]| weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>();
    meshes.map(|(index, mesh)| *firsts.entry((&mesh.primitives, bits(&mesh.weights))).or_insert(index)).collect()
}

impl NodeReader<'_, '_> {
    fn node(&mut self, index: usize) -> Result<SceneNode> {
        let source = &self.document.nodes[index];
        let node = SceneNode::new(self.document.node_name(index));
        let mut node = match source.matrix {
            Some(matrix) => node.matrix(matrix),
            None => node
                .at(source.translation.map_or(Vec3::ZERO, Vec3::from_array))
                .at(source.rotation.map_or(Quat::IDENTITY, Quat::from_array))
                .scale(source.scale.map_or(Vec3::ONE, Vec3::from_array)),
        };
        node.file_index = Some(index);
        node.extras = extras::read(&source.extras);
        if let Some(mesh) = source.mesh {
            let ReadMesh { mesh, has_bad_weights } = self.mesh(mesh, index)?;
            let instancing = instancing(source);
            let count = instancing.map_or(Ok(1), |instancing| instances::count(self.document, instancing))?;
            self.count_toward_limits(&mesh, count.max(1))?;
            node.instances = instancing.map(|it| instances::read(it, count, self.accessors)).transpose()?;
            node.mesh = Some(mesh);
            node.skin = source.skin.map(|skin| self.skin(skin)).transpose()?;
            if has_bad_weights {
                let message = "some skin weights of its mesh are not finite, and count as zero";
                self.warnings.push(Warning::on_node(WarningKind::BadWeights, &node.name, message));
            }
            // Optimisers move a mesh to a nameless child, whose transform undoes its quantisation.
            node.is_holder = source.name.is_none() && source.children.is_none();
        }
        Ok(node)
    }

    /// Refuses too many instances before any of them is decoded.
    fn count_toward_limits(&mut self, mesh: &SceneMesh, instances: usize) -> Result<()> {
        let counts =
            [("the number of triangles", mesh.triangles.len()), ("the number of vertices", mesh.vertices.len())];
        for (total, (what, count)) in self.totals.iter_mut().zip(counts) {
            *total = total.saturating_add(count.saturating_mul(instances));
            if *total > limits::TRIANGLES {
                return Err(Problem::over_limit(what, limits::TRIANGLES));
            }
        }
        Ok(())
    }

    fn mesh(&mut self, index: usize, node: usize) -> Result<ReadMesh> {
        let source = entry(&self.document.meshes, index, "mesh")?;
        let own_morph = self.document.nodes[node].weights.as_deref();
        let key = (self.originals[index], own_morph.map(|_| node));
        if !self.meshes.contains_key(&key) {
            let (morph, room) = (own_morph.unwrap_or(&source.weights), limits::TRIANGLES - self.totals[1]);
            self.accessors.spend(source.primitives.len())?;
            self.meshes.insert(key, mesh::read(self.document, &source.primitives, morph, room, self.accessors)?);
        }
        let mut read = self.meshes[&key].clone();
        // The name is read for each node that shows the mesh, so a long one is left out.
        read.mesh.name = source.name.as_deref().filter(|name| name.len() <= limits::NAME_BYTES).map(Into::into);
        Ok(read)
    }

    fn skin(&mut self, index: usize) -> Result<Skin> {
        if let Some(skin) = self.skins.get(&index) {
            return Ok(skin.clone());
        }
        let source = entry(&self.document.skins, index, "skin")?;
        let matrices = source.inverse_bind_matrices.map(|accessor| self.accessors.floats(accessor.value(), 16));
        let matrices = matrices.transpose()?;
        let joint = |(number, node): (usize, &json::Index<json::Node>)| {
            let place = *entry(&self.hierarchy.places, node.value(), "node")?;
            let matrix = match &matrices {
                Some(matrices) => matrices.as_chunks().0.get(number).map(Mat4::from_cols_array),
                None => Some(Mat4::IDENTITY),
            };
            let missing = || Problem::malformed(format_args!("joint {number} of its skin has no node or no matrix"));
            place.zip(matrix).ok_or_else(missing)
        };
        let skin: Skin = source.joints.iter().enumerate().map(joint).collect::<Result<_>>()?;
        self.skins.insert(index, skin.clone());
        Ok(skin)
    }
}
