//! Gives bounds to the nodes that carry Godot's or Unreal's collision names.

use std::cell::LazyCell;

use glamx::{DAffine3, DVec3};
use hitmask_physics::Propagation;

use super::bound::{BoundOrigin, Draft};
use super::engine_names::{Collider, CollisionNames, Meaning};
use super::hull;
use super::name::Primitive;
use super::owners::Owners;
use super::piece::Piece;
use super::proxy_box::ProxyBox;
use super::roles::{Exclusion, Found, Role};
use crate::error::Quoted;
use crate::graph::SceneGraph;
use crate::math::{affine, extent};
use crate::rig::Rest;
use crate::warning::{Warning, WarningKind};

struct EngineReader<'a> {
    graph: &'a SceneGraph,
    rests: &'a [Rest],
    found: &'a mut Found,
    warnings: &'a mut Vec<Warning>,
}

/// What a node's name says, or else its mesh's. An exporter may have moved a mesh to a child with no name of its own.
fn meaning(graph: &SceneGraph, node: usize, names: CollisionNames) -> Option<Meaning<'_>> {
    let node = &graph.nodes[node];
    let parent =
        node.parent.map(|parent| &graph.nodes[parent]).filter(|parent| node.is_holder && parent.mesh.is_none());
    let of_mesh = || names.meaning_of_mesh(node.mesh.as_ref()?.name.as_deref()?);
    names.meaning(&node.name).or_else(|| names.meaning(&parent?.name)).or_else(of_mesh)
}

/// Warns of meshes that have an engine's collision names, for an import that was not asked to read them.
pub(super) fn warn_of_unread(graph: &SceneGraph, roles: &[Role], warnings: &mut Vec<Warning>) {
    for (names, engine, mend) in [
        (CollisionNames::Godot, "Godot", "To read such names, use --names godot, or CollisionNames::Godot."),
        (CollisionNames::Unreal, "Unreal", "To read such names, use --names unreal, or CollisionNames::Unreal."),
    ] {
        let meshes = (0..roles.len()).filter(|&node| roles[node] == Role::Plain && graph.nodes[node].mesh.is_some());
        for node in meshes.filter(|&node| meaning(graph, node, names).is_some()) {
            let message = format!("it has one of {engine}'s collision names, but is read as a plain mesh");
            warnings.push(Warning::on_node(WarningKind::EngineName, &graph.nodes[node].name, message).mended_by(mend));
        }
    }
}

/// Adds to what the proxies gave. A node that has a bound already keeps it.
pub(super) fn add(
    graph: &SceneGraph,
    rests: &[Rest],
    names: CollisionNames,
    found: &mut Found,
    warnings: &mut Vec<Warning>,
) {
    let mut is_claimed: Vec<bool> = Vec::with_capacity(rests.len());
    let mut is_left_out: Vec<bool> = Vec::with_capacity(rests.len());
    for (index, node) in graph.nodes.iter().enumerate() {
        let above = |flags: &[bool]| node.parent.is_some_and(|parent| flags[parent]);
        is_claimed.push(found.drafts[index].is_some() || above(&is_claimed));
        is_left_out.push(names.meaning(&node.name) == Some(Meaning::LeftOut) || above(&is_left_out));
    }
    let owners = LazyCell::new(|| Owners::new(graph, rests));
    let mut reader = EngineReader { graph, rests, found, warnings };
    let is_rigid_mesh = |&node: &usize| graph.nodes[node].mesh.is_some() && graph.nodes[node].skin.is_none();
    let mut unnamed = Vec::new();
    for node in (0..rests.len()).filter(is_rigid_mesh) {
        if reader.found.roles[node] != Role::Plain || reader.found.exclusions[node].is_some() {
            continue;
        }
        match if is_left_out[node] { Some(Meaning::LeftOut) } else { meaning(graph, node, names) } {
            Some(Meaning::LeftOut | Meaning::NoCollision) => reader.found.exclusions[node] = Some(Exclusion::Marked),
            Some(Meaning::Triangles { is_hidden }) => {
                reader.found.roles[node] = if is_hidden { Role::HiddenMesh } else { Role::Plain };
                reader.gate(node);
            }
            Some(Meaning::Hull { is_hidden }) => {
                reader.found.roles[node] = if is_hidden { Role::Collider } else { Role::Plain };
                reader.collider(node, Collider::Hull, node);
            }
            Some(Meaning::StandsFor(collider, mesh_name)) => {
                reader.found.roles[node] = Role::Collider;
                let owner = reader.owner(node, mesh_name, &owners);
                reader.collider(node, collider, owner);
            }
            None if is_claimed[node] => {}
            None => unnamed.push(node),
        }
    }
    for node in unnamed {
        let parent = graph.nodes[node].parent.filter(|_| graph.nodes[node].is_holder);
        let is_replaced = |node: usize| reader.found.exclusions[node] == Some(Exclusion::Replaced);
        if is_replaced(node) || parent.is_some_and(is_replaced) {
            reader.found.exclusions[node] = Some(Exclusion::Replaced);
        } else if names == CollisionNames::Godot {
            reader.found.exclusions[node] = Some(Exclusion::Unnamed);
        } else {
            reader.gate(node);
        }
    }
}

impl EngineReader<'_> {
    /// The node that an Unreal collider stands for. One that names none stands for itself.
    fn owner(&mut self, node: usize, mesh_name: &str, owners: &Owners) -> usize {
        owners.of(node, mesh_name).unwrap_or_else(|| {
            let message = format!("no node is called {}, so the collider is a part of its own", Quoted(mesh_name));
            let mend = "Put the mesh's exact name after the prefix, as in \"UCX_Crate_00\" for \"Crate\".";
            self.warn(WarningKind::EngineName, node, message, mend);
            node
        })
    }

    /// A node's vertices, and for each instance of them the transform into the owner's frame.
    fn points(&self, node: usize, owner: usize) -> (Vec<DVec3>, Vec<DAffine3>) {
        let source = &self.graph.nodes[node];
        let into_owner = affine(&self.rests[owner].frame.inverse()) * self.rests[node].transform();
        (source.points().collect(), source.instances().map(|instance| into_owner * instance).collect())
    }

    /// Has a node's own triangles tested, by a gate around them.
    fn gate(&mut self, node: usize) {
        let (points, transforms) = self.points(node, node);
        let placed =
            transforms.iter().flat_map(|transform| points.iter().map(|&point| transform.transform_point3(point)));
        let Some((min, max)) = extent(placed) else { return };
        // The margin keeps rounding from shutting out a touch on the mesh's edge.
        let margin = min.distance(max) * 1e-3;
        let around = ProxyBox { transform: DAffine3::IDENTITY, min: min - margin, max: max + margin };
        let Some(piece) = Piece::of_box(Primitive::Box, &around) else { return };
        let gate =
            Draft { own_mesh_only: true, ..Draft::new(vec![piece], Propagation::UseObbs, BoundOrigin::EngineName) };
        self.found.drafts[node].get_or_insert(gate);
    }

    /// Adds a node's mesh, as a hull or a primitive, to the owner's bound.
    fn collider(&mut self, node: usize, collider: Collider, owner: usize) {
        let (points, transforms) = self.points(node, owner);
        let (mut pieces, mut hulls) = (Vec::new(), Vec::new());
        match collider {
            Collider::Hull => hulls.extend(transforms.iter().filter_map(|transform| {
                hull::around(points.iter().map(|&point| transform.transform_point3(point)).collect())
            })),
            Collider::Primitive(primitive) => pieces.extend(transforms.iter().filter_map(|transform| {
                let bounds = ProxyBox::of(&points, transform)?;
                let tighter = bounds.much_tighter(&points, transform).filter(|_| primitive != Primitive::Sphere);
                Piece::of_box(primitive, &tighter.unwrap_or(bounds))
            })),
        }
        if pieces.is_empty() && hulls.is_empty() {
            let message = "its collider is too small or too thin, and is ignored".to_owned();
            return self.warn(WarningKind::ZeroSized, node, message, "Enlarge it, or delete it.");
        }
        let empty = || Draft::new(Vec::new(), Propagation::Continue, BoundOrigin::EngineName);
        let draft = self.found.drafts[owner].get_or_insert_with(empty);
        if draft.origin != BoundOrigin::EngineName {
            let message = format!(
                "its collider is ignored, because {} has a bound already",
                Quoted(&self.graph.nodes[owner].name)
            );
            return self.warn(WarningKind::EngineName, node, message, "Keep either the ABV proxy or the collider.");
        }
        draft.pieces.extend(pieces);
        draft.hulls.extend(hulls);
        self.found.exclusions[owner].get_or_insert(Exclusion::Replaced);
    }

    fn warn(&mut self, kind: WarningKind, node: usize, message: String, mend: &'static str) {
        self.warnings.push(Warning::on_node(kind, &self.graph.nodes[node].name, message).mended_by(mend));
    }
}
