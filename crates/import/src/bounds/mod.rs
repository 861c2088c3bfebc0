//! Finds each node's bound: the one stored on it, the one that its proxies stand for, or one by an engine's names.

mod bound;
mod engine;
mod engine_names;
mod hull;
mod name;
mod owners;
mod piece;
mod proxies;
mod proxy_box;
mod roles;

use glamx::DAffine3;

use crate::error::{Problem, Result};
use crate::graph::{SceneGraph, SceneNode};
use crate::math::{affine, widen};
use crate::rig::Rest;
use crate::warning::{Warning, WarningKind};

pub(crate) use bound::Draft;
pub use bound::{Bound, BoundOrigin};
pub use engine_names::CollisionNames;
#[cfg(feature = "nif")]
pub(crate) use name::Letters;
pub(crate) use name::Primitive;
pub(crate) use name::after_prefix;
pub(crate) use piece::{Piece, distance};
pub(crate) use roles::{Exclusion, Found, Role};

/// Reads a checked graph, or gives every fault in its bounds and proxies.
pub(crate) fn find(
    graph: &SceneGraph,
    rests: &[Rest],
    names: Option<CollisionNames>,
    warnings: &mut Vec<Warning>,
) -> Result<Found, Vec<Problem>> {
    let roles = roles::roles(graph);
    let mut problems = Vec::new();
    let mut drafts = Vec::with_capacity(rests.len());
    for (node, rest) in graph.nodes.iter().zip(rests) {
        if name::is_almost_proxy(&node.name) {
            let message = "it is no proxy, because three letters do not follow ABV";
            warnings.push(Warning::on_node(WarningKind::AlmostProxy, &node.name, message));
        }
        let draft = stored(node, rest, warnings).map_err(|problem| problems.push(problem.in_node(&node.name)));
        drafts.push(draft.unwrap_or(None));
    }
    problems.extend(proxies::add(graph, rests, &roles, &mut drafts, warnings));
    if !problems.is_empty() {
        return Err(problems);
    }
    let exclusions = graph.nodes.iter().map(|node| node.has_no_collision.then_some(Exclusion::Marked)).collect();
    let mut found = Found { roles, drafts, exclusions };
    match names {
        Some(names) => engine::add(graph, rests, names, &mut found, warnings),
        None => engine::warn_of_unread(graph, &found.roles, warnings),
    }
    Ok(found)
}

fn stored(node: &SceneNode, rest: &Rest, warnings: &mut Vec<Warning>) -> Result<Option<Draft>> {
    let Some((pose, shape, flag)) = node.bound.as_ref().filter(|_| !node.has_no_collision) else { return Ok(None) };
    shape.check().map_err(Problem::malformed)?;
    let mut pose = widen(pose);
    pose.rotation = pose.rotation.normalize();
    if !(pose.translation.is_finite() && pose.rotation.is_finite()) {
        return Err(Problem::malformed("the pose of its bound is not finite"));
    }
    let mut pieces = Vec::new();
    Piece::of_shape(shape, &(DAffine3::from_mat3(rest.stretch) * affine(&pose)), &mut pieces)?;
    if pieces.iter().any(Option::is_none) {
        let what = if pieces.len() == 1 { "its bound" } else { "a member of its bound" };
        warnings.push(Warning::on_node(
            WarningKind::ZeroSized,
            &node.name,
            format!("{what} has no size, and is ignored"),
        ));
    }
    let pieces: Vec<_> = pieces.into_iter().flatten().collect();
    Ok((!pieces.is_empty()).then(|| Draft::new(pieces, *flag, BoundOrigin::Stored)))
}
