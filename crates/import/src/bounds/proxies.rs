//! Turns proxies into the bounds of the nodes that they are linked to.

use glamx::{DAffine3, DVec3};
use hitmask_physics::Propagation;

use super::bound::{BoundOrigin, Draft};
use super::name::Letters;
use super::piece::Piece;
use super::roles::Role;
use crate::error::{Problem, ProblemKind, Quoted};
use crate::graph::{SceneGraph, SceneNode};
use crate::math::{affine, extent};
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
    (0..count).for_each(|node| graph.nodes[node].parent.into_iter().for_each(|parent| children[parent].push(node)));
    let mut reader =
        ProxyReader { graph, rests, roles, children, terms: vec![None; count], problems: Vec::new(), warnings };
    let mut pieces = vec![Vec::new(); count];
    for (proxy, &role) in roles.iter().enumerate() {
        let (letters, head) = match role {
            Role::Proxy(letters) => (letters, proxy),
            Role::Member { letters, head } => (letters, head),
            Role::Plain | Role::Holder => continue,
        };
        let owner = graph.nodes[head].parent.unwrap_or(head);
        if drafts[owner].is_none() {
            pieces[owner].extend(reader.piece(proxy, letters, owner));
            if head == proxy {
                reader.agree(proxy, letters, owner);
            }
        }
    }
    for ((draft, pieces), terms) in drafts.iter_mut().zip(pieces).zip(reader.terms) {
        if let Some((_, Terms { own_mesh_only, flag })) = terms.filter(|_| !pieces.is_empty()) {
            *draft = Some(Draft { pieces, flag, own_mesh_only, origin: BoundOrigin::Proxy });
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

    /// The shape of one proxy in its owner's frame. A union has none of its own.
    fn piece(&mut self, proxy: usize, letters: Letters, owner: usize) -> Option<Piece> {
        let primitive = letters.primitive().map_err(|message| self.fault(proxy, message));
        if primitive == Ok(None) {
            if !self.children[proxy].iter().any(|&child| matches!(self.roles[child], Role::Member { .. })) {
                self.fault(proxy, "the union has no members: link proxies under it");
            }
            return None;
        }
        let Some((transform, min, max)) = self.proxy_box(proxy) else {
            self.fault(proxy, "the proxy has no box: it must be a mesh, not an empty or a dummy");
            return None;
        };
        let transform = affine(&self.rests[owner].frame.inverse()) * transform;
        let piece = Piece::of_box(primitive.ok()??, &transform, min, max);
        if piece.is_none() {
            self.warn(WarningKind::ZeroSized, proxy, "the proxy has no size, and is ignored");
        }
        piece
    }

    /// The bounds of a proxy's mesh, and the transform that takes them into the model.
    fn proxy_box(&mut self, proxy: usize) -> Option<(DAffine3, DVec3, DVec3)> {
        let nodes = &self.graph.nodes;
        let holders = || self.children[proxy].iter().copied().filter(|&child| self.roles[child] == Role::Holder);
        let first = std::iter::once(proxy).chain(holders()).find(|&node| nodes[node].mesh.is_some())?;
        // Further meshes are the same object's other materials, which share its space.
        let meshes = std::iter::once(proxy).chain(holders()).filter_map(|node| nodes[node].mesh.as_ref());
        let (min, max) = extent(meshes.flat_map(|mesh| mesh.vertices.iter().map(|vertex| vertex.as_dvec3())))?;
        if nodes[first].skin.is_some() {
            self.warn(
                WarningKind::SkinnedProxy,
                proxy,
                "the proxy is skinned, but follows its parent and not its weights",
            );
        }
        let transform = self.skin_transform(&nodes[first]).unwrap_or_else(|| self.rests[first].transform());
        Some((transform, min, max))
    }

    /// A skinned mesh stands where its joints put it, whatever its own node says.
    fn skin_transform(&self, node: &SceneNode) -> Option<DAffine3> {
        let weights = node.mesh.as_ref()?.weights.iter().flatten();
        let &(joint, _) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (joint, inverse_bind) = node.skin.as_ref()?.get(usize::from(joint))?;
        Some(self.rests[*joint].transform() * DAffine3::from_mat4(inverse_bind.as_dmat4()))
    }
}
