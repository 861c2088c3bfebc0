//! Turns proxies into the bounds of the nodes that they are linked to.

use glamx::{DAffine3, DVec3};
use hitmask_physics::Propagation;

use super::bound::{BoundOrigin, Draft};
use super::name::{Letters, Primitive};
use super::piece::Piece;
use super::proxy_box::ProxyBox;
use super::roles::Role;
use crate::error::{Problem, ProblemKind, Quoted};
use crate::graph::{SceneGraph, SceneNode};
use crate::math::affine;
use crate::rig::Rest;
use crate::warning::{Warning, WarningKind};

/// A proxy's connection and flag, on which all the proxies of one parent must agree.
#[derive(Clone, Copy, PartialEq)]
struct Terms {
    own_mesh_only: bool,
    flag: Propagation,
}

struct ProxyReader<'a> {
    graph: &'a SceneGraph,
    rests: &'a [Rest],
    roles: &'a [Role],
    children: Vec<Vec<usize>>,
    /// For each node, its first proxy and that proxy's terms.
    terms: Vec<Option<(usize, Terms)>>,
    problems: Vec<Problem>,
    warnings: &'a mut Vec<Warning>,
}

/// Gives a bound to each node that has proxies and no stored bound. Returns every fault.
pub(super) fn add(
    graph: &SceneGraph,
    rests: &[Rest],
    roles: &[Role],
    drafts: &mut [Option<Draft>],
    warnings: &mut Vec<Warning>,
) -> Vec<Problem> {
    let count = graph.nodes.len();
    let mut children = vec![Vec::new(); count];
    for (place, node) in graph.nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(place);
        }
    }
    let mut reader =
        ProxyReader { graph, rests, roles, children, terms: vec![None; count], problems: Vec::new(), warnings };
    let mut pieces = vec![Vec::new(); count];
    for (proxy, &role) in roles.iter().enumerate() {
        let (letters, head) = match role {
            Role::Proxy(letters) => (letters, proxy),
            Role::Member { letters, head } => (letters, head),
            _ => continue,
        };
        let owner = graph.nodes[head].parent.unwrap_or(head);
        if drafts[owner].is_none() && !graph.nodes[proxy].has_no_collision {
            pieces[owner].extend(reader.pieces(proxy, letters, owner));
            if head == proxy {
                reader.agree(proxy, letters, owner);
            }
        }
    }
    for ((draft, pieces), terms) in drafts.iter_mut().zip(pieces).zip(reader.terms) {
        if let Some((_, Terms { own_mesh_only, flag })) = terms.filter(|_| !pieces.is_empty()) {
            *draft = Some(Draft { own_mesh_only, ..Draft::new(pieces, flag, BoundOrigin::Proxy) });
        }
    }
    reader.problems
}

impl ProxyReader<'_> {
    fn fault(&mut self, proxy: usize, message: impl std::fmt::Display) {
        self.problems.push(Problem::new(ProblemKind::Proxy, message).in_node(&self.graph.nodes[proxy].name));
    }

    fn warn(&mut self, kind: WarningKind, proxy: usize, message: &str) {
        self.warnings.push(Warning::on_node(kind, &self.graph.nodes[proxy].name, message));
    }

    /// Reads a proxy's connection and flag, and holds them against its parent and the parent's other proxies.
    fn agree(&mut self, proxy: usize, letters: Letters, owner: usize) {
        let own_mesh_only = letters.own_mesh_only().map_err(|message| self.fault(proxy, message));
        let flag = letters.flag().map_err(|message| self.fault(proxy, message));
        let parent = &self.graph.nodes[owner];
        if own_mesh_only == Ok(true) {
            if flag == Ok(Propagation::Continue) {
                self.fault(proxy, "connection t cannot have flag C, since a mesh has no children: use n, or N, T or O");
            }
            if owner == proxy {
                self.fault(proxy, "connection t needs a parent with a mesh, but it has no parent: use n");
            } else if parent.mesh.is_none() || self.roles[owner] != Role::Plain {
                let parent = Quoted(&parent.name);
                self.fault(
                    proxy,
                    format_args!("connection t needs a parent with a mesh, but {parent} has none: use n"),
                );
            }
        }
        let (Ok(own_mesh_only), Ok(flag)) = (own_mesh_only, flag) else { return };
        let terms = Terms { own_mesh_only, flag };
        let (first, agreed) = *self.terms[owner].get_or_insert((proxy, terms));
        if agreed != terms {
            let (first, parent) = (Quoted(&self.graph.nodes[first].name), Quoted(&parent.name));
            let message = format!("it disagrees with {first} in connection or flag, and both are linked to {parent}");
            self.fault(proxy, message + ": give them the same second and third letters");
        }
    }

    /// The shape of one proxy in its owner's frame, once for each instance. A union has none of its own.
    fn pieces(&mut self, proxy: usize, letters: Letters, owner: usize) -> Vec<Piece> {
        let primitive = letters.primitive().map_err(|message| self.fault(proxy, message));
        if primitive == Ok(None) {
            if !self.children[proxy].iter().any(|&child| matches!(self.roles[child], Role::Member { .. })) {
                self.fault(proxy, "the union has no members: link proxies under it");
            }
            return Vec::new();
        }
        let Some((holder, points, transform)) = self.proxy_mesh(proxy) else {
            self.fault(proxy, "the proxy has no box: it must be a mesh, not an empty or a dummy");
            return Vec::new();
        };
        let Ok(Some(primitive)) = primitive else { return Vec::new() };
        let (holder, into_owner) = (&self.graph.nodes[holder], affine(&self.rests[owner].frame.inverse()) * transform);
        // A mesh with no faces may give just two opposite corners.
        let has_faces = holder.mesh.as_ref().is_some_and(|mesh| !mesh.triangles.is_empty());
        let mut is_loose = false;
        let piece = |instance: DAffine3| {
            let transform = into_owner * instance;
            let found = ProxyBox::of(&points, &transform)?;
            is_loose |=
                has_faces && primitive != Primitive::Sphere && found.much_tighter(&points, &transform).is_some();
            Piece::of_box(primitive, &found)
        };
        let pieces: Vec<_> = holder.instances().filter_map(piece).collect();
        if pieces.len() < holder.instances().len() {
            self.warn(WarningKind::ZeroSized, proxy, "the proxy has no size, and is ignored");
        }
        if is_loose {
            let message = "the proxy is no box, so its bounds count, and they are far larger than its turned mesh";
            self.warn(WarningKind::LooseProxy, proxy, message);
        }
        pieces
    }

    /// The node that holds a proxy's mesh, its vertices, and the transform that takes them into the model.
    fn proxy_mesh(&mut self, proxy: usize) -> Option<(usize, Vec<DVec3>, DAffine3)> {
        let nodes = &self.graph.nodes;
        let holders = || self.children[proxy].iter().copied().filter(|&child| self.roles[child] == Role::Holder);
        let first = std::iter::once(proxy).chain(holders()).find(|&node| nodes[node].mesh.is_some())?;
        // Further meshes are the same object's other materials, which share its space.
        let points: Vec<_> = std::iter::once(proxy).chain(holders()).flat_map(|node| nodes[node].points()).collect();
        if points.is_empty() {
            return None;
        }
        if nodes[first].skin.is_some() {
            self.warn(
                WarningKind::SkinnedProxy,
                proxy,
                "the proxy is skinned, but follows its parent and not its weights",
            );
        }
        let transform = self.skin_transform(&nodes[first]).unwrap_or_else(|| self.rests[first].transform());
        Some((first, points, transform))
    }

    /// A skinned mesh stands where its joints put it, whatever its own node says.
    fn skin_transform(&self, node: &SceneNode) -> Option<DAffine3> {
        let weights = node.mesh.as_ref()?.weights.iter().flatten();
        let &(joint, _) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (joint, inverse_bind) = node.skin.as_ref()?.get(usize::from(joint))?;
        Some(self.rests[*joint].transform() * DAffine3::from_mat4(inverse_bind.as_dmat4()))
    }
}
