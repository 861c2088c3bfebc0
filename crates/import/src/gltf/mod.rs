//! Reads `.glb` and `.gltf` files into a scene graph.

mod accessors;
mod buffers;
mod clips;
mod document;
mod hierarchy;
mod mesh;

use std::collections::HashMap;
use std::path::Path;

use glamx::{Mat4, Quat, Vec3};
use gltf::json;

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::document::{Document, entry};
use self::hierarchy::Hierarchy;
use crate::error::{Problem, Result};
use crate::graph::{SceneGraph, SceneMesh, SceneNode, Skin};

struct NodeReader<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy,
    accessors: Accessors<'a>,
    /// By the mesh's index, and the node's if that has morph weights of its own.
    meshes: HashMap<(usize, Option<usize>), SceneMesh>,
    skins: HashMap<usize, Skin>,
}

pub(crate) fn read(name: &str, file: &[u8], folder: Option<&Path>) -> Result<SceneGraph> {
    let (text, binary) = document::split(file)?;
    let document = &Document::parse(file, text)?;
    let hierarchy = &Hierarchy::of(document)?;
    let accessors = Accessors::new(document, Buffers::new(document, binary, folder, file.len()));
    let mut reader = NodeReader { document, hierarchy, accessors, meshes: HashMap::new(), skins: HashMap::new() };
    let mut graph = SceneGraph::new(name);
    for &index in &hierarchy.order {
        let node = reader.node(index).map_err(|problem| problem.in_node(&document.node_name(index)))?;
        graph.add(hierarchy.parents[index].and_then(|parent| hierarchy.places[parent]), node);
    }
    clips::read(document, hierarchy, &mut reader.accessors, &mut graph)?;
    Ok(graph)
}

impl NodeReader<'_> {
    fn node(&mut self, index: usize) -> Result<SceneNode> {
        let source = &self.document.nodes[index];
        let node = SceneNode::new(self.document.node_name(index));
        let mut node = match source.matrix {
            Some(matrix) => node.matrix(matrix),
            None => node
                .at(source.translation.map_or(Vec3::ZERO, Vec3::from_array))
                .at(source.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)))
                .scale(source.scale.map_or(Vec3::ONE, Vec3::from_array)),
        };
        node.file_index = Some(index);
        if let Some(mesh) = source.mesh {
            node.mesh = Some(self.mesh(mesh.value(), index)?);
            node.skin = source.skin.map(|skin| self.skin(skin.value())).transpose()?;
            // Optimisers move a mesh to a nameless child, whose transform undoes its quantisation.
            node.is_holder = source.name.is_none() && source.children.is_none();
        }
        Ok(node)
    }

    fn mesh(&mut self, index: usize, node: usize) -> Result<SceneMesh> {
        let own_morph = self.document.nodes[node].weights.as_deref();
        let key = (index, own_morph.map(|_| node));
        if !self.meshes.contains_key(&key) {
            let mesh: &json::Mesh = entry(&self.document.meshes, index, "mesh")?;
            let morph = own_morph.or(mesh.weights.as_deref()).unwrap_or_default();
            self.accessors.spend(mesh.primitives.len())?;
            self.meshes.insert(key, mesh::read(mesh, morph, &mut self.accessors)?);
        }
        Ok(self.meshes[&key].clone())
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
