//! Clips, sampled into the poses of a volume tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use glamx::{DMat3, Pose3, Quat};
use hitmask_physics::VolumeTree;

use super::skew::Skewed;
use crate::bounds::Role;
use crate::error::{Quoted, Result};
use crate::graph::{Property, SceneNode, Track};
use crate::layout::Layout;
use crate::math::is_uniform;
use crate::rig::{Link, check_reach};
use crate::warning::{Warning, WarningKind};

/// An animation of a [`Model`](super::Model), for programs that have no engine to play it. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Clip {
    name: Arc<str>,
    duration: f32,
    loops: bool,
    /// In the order of their nodes, which are places in the tree.
    tracks: Arc<[Track]>,
    links: Arc<[Link]>,
    /// Present if the clip turns a node under an uneven scale.
    skewed: Option<Arc<Skewed>>,
}

impl Clip {
    /// Its name. One that has none is called by its number, as in `clip 0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The same clip, but holding its last pose rather than looping.
    #[must_use]
    pub fn once(&self) -> Self {
        Self { loops: false, ..self.clone() }
    }

    /// Replaces `poses` with those of the model's tree at this time, for `HitWorld::pose_tree` or `Volume::posed`.
    ///
    /// The clip loops. A time that is not finite counts as 0.
    pub fn sample(&self, time: f32, poses: &mut Vec<Pose3>) {
        let time = self.time_within(time);
        poses.clear();
        if let Some(skewed) = &self.skewed {
            return skewed.sample(&self.tracks, time, poses);
        }
        poses.extend(self.links.iter().map(|link| link.rest));
        self.tracks.iter().for_each(|track| self.apply(track, time, &mut poses[track.node]));
    }

    /// The same for a [`subtree`](VolumeTree::subtree) of the model's tree, whose root stays at its volume's origin.
    pub fn sample_subtree(&self, subtree: &VolumeTree, time: f32, poses: &mut Vec<Pose3>) {
        let mut whole = Vec::new();
        if self.skewed.is_some() {
            self.sample(time, &mut whole);
        }
        let time = self.time_within(time);
        poses.clear();
        poses.extend_from_slice(subtree.rest_poses());
        for (node, pose) in subtree.nodes().zip(poses).skip(1) {
            let Some(place) = subtree.source(node).map(|source| source.index()) else { continue };
            let first = self.tracks.partition_point(|track| track.node < place);
            let tracks = self.tracks[first..].iter().take_while(|track| track.node == place);
            match whole.get(place) {
                Some(sampled) => *pose = *sampled,
                None => tracks.for_each(|track| self.apply(track, time, pose)),
            }
        }
    }

    fn time_within(&self, time: f32) -> f32 {
        match time.is_finite() {
            true if self.loops && self.duration > 0.0 => time.rem_euclid(self.duration),
            true => time,
            false => 0.0,
        }
    }

    fn apply(&self, track: &Track, time: f32, pose: &mut Pose3) {
        let (link, value) = (&self.links[track.node], track.sample(time));
        match track.property {
            Property::Translation => pose.translation = link.position(value.truncate()),
            Property::Rotation => pose.rotation = link.rotation(Quat::from_vec4(value.normalize())),
            Property::Scale => {}
        }
    }
}

pub(crate) fn make_clips(layout: &Layout, warnings: &mut Vec<Warning>) -> Result<Vec<Clip>> {
    let links: Arc<[Link]> = layout.kept.iter().map(|&node| layout.rests[node].link.clone()).collect();
    let mut skewed = None;
    let mut clips = Vec::new();
    for (name, all_tracks) in &layout.graph.clips {
        let played = all_tracks.iter().filter(|track| track.property != Property::Scale);
        let mut tracks: Vec<_> =
            played.filter_map(|track| Some(Track { node: layout.places[track.node]?, ..track.clone() })).collect();
        tracks.sort_by_key(|track| track.node);
        tracks.iter().try_for_each(|track| check_keys(layout, track, name))?;
        let is_skewed = |track: &Track| {
            track.property == Property::Rotation && !is_uniform(&links[track.node].parent_stretch.as_dmat3())
        };
        clips.push(Clip {
            name: name.as_str().into(),
            duration: all_tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max),
            loops: true,
            skewed: (tracks.iter().any(is_skewed))
                .then(|| Arc::clone(skewed.get_or_insert_with(|| Arc::new(Skewed::new(layout))))),
            tracks: tracks.into(),
            links: links.clone(),
        });
    }
    warn_of_ignored_keys(layout, warnings);
    Ok(clips)
}

fn check_keys(layout: &Layout, track: &Track, clip: &str) -> Result<()> {
    if track.property != Property::Translation {
        return Ok(());
    }
    let link = &layout.rest(track.node).link;
    let lengths = track.keys().map(|key| link.position(key.truncate()).as_dvec3().length());
    let checked = check_reach(lengths, &format!("its position in clip {}", Quoted(clip)));
    checked.map_err(|problem| problem.in_node(layout.name(track.node)))
}

/// One warning for each node and kind, however many clips there are.
fn warn_of_ignored_keys(layout: &Layout, warnings: &mut Vec<Warning>) {
    let mut first_clips = BTreeMap::new();
    for (clip, tracks) in &layout.graph.clips {
        for track in tracks {
            let node = &layout.graph.nodes[track.node];
            let is_scale = track.property == Property::Scale;
            let is_linked_proxy = layout.roles[track.node] != Role::Plain && node.parent.is_some();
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
