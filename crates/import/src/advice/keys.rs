//! Warns of keys in clips that are not played.

use std::collections::BTreeMap;

use crate::bounds::Role;
use crate::error::Quoted;
use crate::graph::SceneClip;
use crate::layout::Layout;
use crate::warning::{Warning, WarningKind};

/// One warning for each proxy, however many clips move it.
pub(super) fn ignored(layout: &Layout, warnings: &mut Vec<Warning>) {
    let mut first_clips = BTreeMap::new();
    for SceneClip { name: clip, tracks, .. } in &layout.graph.clips {
        for track in tracks {
            let node = &layout.graph.nodes[track.node];
            let is_linked_proxy = match layout.roles[track.node] {
                Role::Plain | Role::HiddenMesh => false,
                // One that is a part of its own is in the tree, and moves.
                Role::Collider => layout.places[track.node].is_none(),
                Role::Proxy(_) | Role::Member { .. } | Role::Holder => node.parent.is_some(),
            };
            // Exporters key every property of every node, so only keys that change something are worth a warning.
            if is_linked_proxy && track.leaves_rest(node) {
                first_clips.entry(track.node).or_insert(clip);
            }
        }
    }
    warnings.extend(first_clips.into_iter().map(|(node, clip)| {
        let message = format!("clip {} moves or scales the proxy against its parent, which is ignored", Quoted(clip));
        Warning::on_node(WarningKind::AnimatedProxy, &layout.graph.nodes[node].name, message)
    }));
}
