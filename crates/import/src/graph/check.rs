//! Checks a graph once, so that all later stages can trust its indices and numbers.

use super::{SceneClip, SceneGraph, SceneMesh, SceneNode, Skin};
use crate::error::{Problem, Quoted, Result};
use crate::limits;

impl SceneGraph {
    pub(crate) fn check(&self) -> Result<()> {
        self.check_size()?;
        let mut depths: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let depth = depth_of(node, &depths).and_then(|depth| self.check_node(node).map(|()| depth));
            depths.push(depth.map_err(|problem| problem.in_node(&node.name))?);
        }
        for SceneClip { name: clip, tracks, .. } in &self.clips {
            for track in tracks {
                let fault = |what| Problem::malformed(format_args!("a track of clip {} {what}", Quoted(clip)));
                let missing = || fault(format!("is for node {}, which does not exist", track.node));
                let node = self.nodes.get(track.node).ok_or_else(missing)?;
                track.check().map_err(|problem| fault(problem.to_string()).in_node(&node.name))?;
            }
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let total =
            |count: fn(&SceneNode) -> Option<usize>| self.nodes.iter().filter_map(count).fold(0, usize::saturating_add);
        let counts = [
            ("the number of nodes", self.nodes.len(), limits::NODES),
            (
                "the number of triangles",
                total(|node| Some(node.mesh.as_ref()?.triangles.len().saturating_mul(node.instances().len()))),
                limits::TRIANGLES,
            ),
            (
                "the number of vertices",
                total(|node| Some(node.mesh.as_ref()?.vertices.len().saturating_mul(node.instances().len()))),
                limits::TRIANGLES,
            ),
            ("the number of joints in all skins", total(|node| Some(node.skin.as_ref()?.len())), limits::TRIANGLES),
        ];
        let over = counts.into_iter().find(|(_, count, limit)| count > limit);
        over.map_or(Ok(()), |(what, _, limit)| Err(Problem::over_limit(what, limit)))
    }

    fn check_node(&self, node: &SceneNode) -> Result<()> {
        if node.name.len() > limits::NAME_BYTES {
            return Err(Problem::over_limit("the length of its name", limits::NAME_BYTES));
        }
        if !(node.pose.translation.is_finite() && node.pose.rotation.is_finite() && node.stretch.is_finite()) {
            return Err(Problem::malformed("its position, rotation or scale is not finite"));
        }
        if node.pose.rotation.as_dquat().length_squared() == 0.0 {
            return Err(Problem::malformed("its rotation has length zero"));
        }
        node.mesh.iter().try_for_each(check_mesh)?;
        node.mesh.iter().zip(&node.skin).try_for_each(|(mesh, skin)| self.check_skin(mesh, skin))
    }

    fn check_skin(&self, mesh: &SceneMesh, skin: &Skin) -> Result<()> {
        let weights = || mesh.weights.iter().flatten();
        let fault = if let Some((joint, _)) = skin.iter().find(|(joint, _)| *joint >= self.nodes.len()) {
            format!("its skin names node {joint}, which does not exist")
        } else if !skin.iter().all(|(_, matrix)| matrix.is_finite()) {
            "an inverse bind matrix of its skin is not finite".to_owned()
        } else if !mesh.weights.is_empty() && mesh.weights.len() != mesh.vertices.len() {
            format!("its mesh has {} vertices, but weights for {}", mesh.vertices.len(), mesh.weights.len())
        } else if !weights().all(|(_, weight)| weight.is_finite()) {
            "a skin weight is not finite".to_owned()
        } else if let Some((joint, _)) = weights().find(|&&(joint, w)| w > 0.0 && usize::from(joint) >= skin.len()) {
            format!("a vertex is weighted to joint {joint}, but its skin has {} joints", skin.len())
        } else {
            return Ok(());
        };
        Err(Problem::malformed(fault))
    }
}

fn depth_of(node: &SceneNode, depths: &[usize]) -> Result<usize> {
    let Some(parent) = node.parent else { return Ok(1) };
    match depths.get(parent) {
        None => Err(Problem::malformed(format_args!("its parent, node {parent}, does not come before it"))),
        Some(&limits::DEPTH) => Err(Problem::over_limit("the depth of nodes", limits::DEPTH)),
        Some(above) => Ok(above + 1),
    }
}

fn check_mesh(mesh: &SceneMesh) -> Result<()> {
    let count = mesh.vertices.len();
    if let Some(index) = mesh.triangles.iter().flatten().find(|&&index| index as usize >= count) {
        return Err(Problem::malformed(format_args!("a triangle names vertex {index}, but the mesh has {count}")));
    }
    match mesh.vertices.iter().position(|vertex| !vertex.is_finite()) {
        Some(index) => Err(Problem::malformed(format_args!("vertex {index} of its mesh is not finite"))),
        None => Ok(()),
    }
}
