//! Warns of keys in clips that are not played.

use std::collections::BTreeMap;

use glamx::{DMat3, Quat};

use crate::bounds::Role;
use crate::error::Quoted;
use crate::graph::{Property, SceneClip, SceneNode, Track};
use crate::layout::Layout;
use crate::warning::{Warning, WarningKind};

/// One warning for each node and kind, however many clips there are.
pub(super) fn ignored(layout: &Layout, warnings: &mut Vec<Warning>) {
    let mut first_clips = BTreeMap::new();
    for SceneClip { name: clip, tracks, .. } in &layout.graph.clips {
        for track in tracks {
            let node = &layout.graph.nodes[track.node];
            let is_scale = track.property == Property::Scale;
            let is_linked_proxy = match layout.roles[track.node] {
                Role::Plain | Role::HiddenMesh => false,
                // One that is a part of its own is in the tree, and moves.
                Role::Collider => layout.places[track.node].is_none(),
                Role::Proxy(_) | Role::Member { .. } | Role::Holder => node.parent.is_some(),
            };
            if (is_scale || is_linked_proxy) && leaves_rest(track, node) {
                first_clips.entry((track.node, is_scale)).or_insert(clip);
            }
        }
    }
    warnings.extend(first_clips.into_iter().map(|((node, is_scale), clip)| {
        let (kind, change) = match is_scale {
            true => (WarningKind::AnimatedScale, "animates its scale"),
            false => (WarningKind::AnimatedProxy, "moves the proxy against its parent"),
        };
        let message = format!("clip {} {change}, which is ignored", Quoted(clip));
        Warning::on_node(kind, &layout.graph.nodes[node].name, message)
    }));
}

/// Exporters key every property of every bone, so only keys that change something are worth a warning.
fn leaves_rest(track: &Track, node: &SceneNode) -> bool {
    track.keys().any(|key| {
        let vector = key.truncate().as_dvec3();
        let slack = 1e-3 * vector.abs().max_element();
        match track.property {
            Property::Scale => !DMat3::from_diagonal(vector).abs_diff_eq(node.stretch, slack),
            Property::Translation => !vector.abs_diff_eq(node.pose.translation.as_dvec3(), slack + 1e-5),
            Property::Rotation => Quat::from_vec4(key.normalize()).as_dquat().dot(node.rotation()).abs() < 1.0 - 1e-6,
        }
    })
}
