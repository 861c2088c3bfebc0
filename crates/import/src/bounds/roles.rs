//! What each node is to the proxy rules.

use super::bound::Draft;
use super::name::Letters;
use crate::graph::SceneGraph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// A proxy whose letters say how its parent is bounded.
    Proxy(Letters),
    /// A proxy under a union. `head` is the outermost union, whose letters count.
    Member {
        letters: Letters,
        head: usize,
    },
    /// Holds the box of its parent, which is a proxy with no mesh of its own.
    Holder,
    /// By an engine's names, it only stands for a bound.
    Collider,
    /// By an engine's names, its triangles collide but are not drawn.
    HiddenMesh,
}

impl Role {
    /// Whether its mesh is one of the model's, and not the mere outline of a bound.
    pub fn keeps_mesh(self) -> bool {
        matches!(self, Self::Plain | Self::HiddenMesh)
    }
}

/// Why a node's mesh does not collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exclusion {
    /// The file or the node's name says so.
    Marked,
    /// Godot's names are read, and it has none of them.
    Unnamed,
    /// A collider that an engine's name gives takes its place.
    Replaced,
}

/// What each node of a graph is to collision.
pub(crate) struct Found {
    pub roles: Vec<Role>,
    pub drafts: Vec<Option<Draft>>,
    pub exclusions: Vec<Option<Exclusion>>,
}

pub(super) fn roles(graph: &SceneGraph) -> Vec<Role> {
    let mut roles: Vec<Role> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let letters = Letters::of(&node.name);
        let above = node.parent.map(|parent| (parent, roles[parent]));
        let holds_box = above.is_some_and(|(parent, role)| {
            let proxy = &graph.nodes[parent];
            // 3ds Max names the meshes of an object "Name" either "Tri Name" or "Name:0", "Name:1" and so on.
            let is_numbered = node.name.strip_prefix(&proxy.name).is_some_and(|rest| rest.starts_with(':'));
            let is_named_after =
                is_numbered || node.name.strip_prefix("Tri ").is_some_and(|rest| rest.starts_with(&proxy.name));
            let is_boxless = matches!(role, Role::Proxy(_) | Role::Member { .. }) && proxy.mesh.is_none();
            node.is_holder && is_boxless && (letters.is_none() || is_named_after)
        });
        roles.push(match (letters, above) {
            _ if holds_box => Role::Holder,
            (None, _) => Role::Plain,
            (Some(letters), Some((head, Role::Proxy(union)))) if union.is_union() => Role::Member { letters, head },
            (Some(letters), Some((_, Role::Member { head, .. }))) => Role::Member { letters, head },
            (Some(letters), _) => Role::Proxy(letters),
        });
    }
    roles
}
