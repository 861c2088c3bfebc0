//! Clips, sampled into the poses of a volume tree.

use std::ops::Range;
use std::sync::Arc;

use glamx::Pose3;
use hitmask_physics::VolumeTree;

use super::Model;
use super::channels::Channels;
use super::skeleton::Skeleton;
use crate::error::{Quoted, Result};
use crate::extras::Extras;
use crate::graph::{Property, SceneClip, Track};
use crate::layout::Layout;
use crate::rig::check_reach;

/// An animation of a [`Model`], for programs that have no engine to play it. Cloning is cheap.
///
/// ```
/// # use hitmask_import::*;
/// # use hitmask_physics::*;
/// # groups! { BODY = 0 }
/// # #[cfg(feature = "gltf")] {
/// # let mut world = HitWorld::inline();
/// # let model = Importer::new().load("tests/models/soldier.glb")?;
/// # let (_, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(model.tree(), BODY)])?;
/// let walk = model.clip("Walk").ok_or("no such clip")?;
/// let mut poses = Vec::new();
/// for frame in 1..=60 {
///     walk.sample(frame as f32 / 60.0, &mut poses);
///     world.pose_tree(body, &poses)?;
///     world.step(1.0 / 60.0)?;
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clip {
    name: Arc<str>,
    duration: f32,
    loops: bool,
    extras: Extras,
    attack_windows: Arc<[Range<f32>]>,
    /// In the order of their nodes, which are places in the tree.
    tracks: Arc<[Track]>,
    channels: Channels,
    /// It keeps `skewed` only if the clip turns a node under an uneven scale.
    skeleton: Skeleton,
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

    /// Its custom properties.
    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    /// The spans of time in which it strikes, in seconds and in order, from its `hitmask_attack` property.
    #[doc(alias = "active frames")]
    pub fn attack_windows(&self) -> &[Range<f32>] {
        &self.attack_windows
    }

    /// The same clip, but holding its last pose rather than looping.
    #[must_use]
    pub fn once(&self) -> Self {
        Self { loops: false, ..self.clone() }
    }

    /// Replaces `poses` with those of the model's tree at this time, for `HitWorld::pose_tree` or `Volume::posed`.
    ///
    /// The clip loops, unless it came from [`once`](Self::once). A time that is not finite counts as 0.
    pub fn sample(&self, time: f32, poses: &mut Vec<Pose3>) {
        let time = self.time_within(time);
        poses.clear();
        if let Some(skewed) = &self.skeleton.skewed {
            return skewed.sample(&self.tracks, time, poses);
        }
        poses.extend(self.skeleton.links.iter().map(|link| link.rest));
        self.channels.apply(&self.skeleton.links, time, poses);
    }

    /// The same for a [`subtree`](VolumeTree::subtree) of the model's tree, whose root stays at its volume's origin.
    pub fn sample_subtree(&self, subtree: &VolumeTree, time: f32, poses: &mut Vec<Pose3>) {
        let mut whole = Vec::new();
        if self.skeleton.skewed.is_some() {
            self.sample(time, &mut whole);
        }
        let time = self.time_within(time);
        poses.clear();
        poses.extend_from_slice(subtree.rest_poses());
        for (node, pose) in subtree.nodes().zip(poses).skip(1) {
            let Some(place) = subtree.source(node).map(|source| source.index()) else { continue };
            match whole.get(place) {
                Some(sampled) => *pose = *sampled,
                None => self.channels.apply_to_node(&self.skeleton.links, time, place, pose),
            }
        }
    }

    pub(crate) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The same clip with these tracks, whose nodes are places in the model's tree.
    pub(super) fn played_on(&self, model: &Model, mut tracks: Vec<Track>) -> Result<Self> {
        let Skeleton { links, skewed } = model.skeleton.clone();
        tracks.sort_by_key(|track| track.node);
        for track in tracks.iter().filter(|track| track.property == Property::Translation) {
            let lengths = track.keys().map(|key| links[track.node].position(key.truncate()).as_dvec3().length());
            let checked = check_reach(lengths, &format!("its position in clip {}", Quoted(&self.name)));
            checked.map_err(|problem| problem.in_node(model.name_at(track.node)))?;
        }
        let is_skewed = |track: &Track| track.property == Property::Rotation && links[track.node].is_uneven();
        let skewed = skewed.filter(|_| tracks.iter().any(is_skewed));
        let channels = Channels::new(&tracks, &links);
        Ok(Self { tracks: tracks.into(), channels, skeleton: Skeleton { links, skewed }, ..self.clone() })
    }

    fn time_within(&self, time: f32) -> f32 {
        match time.is_finite() {
            true if self.loops && self.duration > 0.0 => time.rem_euclid(self.duration),
            true => time,
            false => 0.0,
        }
    }
}

/// The graph's clips, made to pose the model.
pub(crate) fn make_clips(layout: &Layout, model: &Model) -> Result<Vec<Clip>> {
    let make = |clip: &SceneClip| {
        let still = Clip {
            name: clip.name.as_str().into(),
            duration: clip.duration(),
            loops: true,
            extras: clip.extras.clone(),
            attack_windows: clip.attack_windows.as_slice().into(),
            tracks: Arc::new([]),
            channels: Channels::default(),
            skeleton: Skeleton::default(),
        };
        let played = clip.tracks.iter().filter(|track| track.property != Property::Scale);
        let placed = played.filter_map(|track| Some(Track { node: layout.places[track.node]?, ..track.clone() }));
        still.played_on(model, placed.collect())
    };
    layout.graph.clips.iter().map(make).collect()
}
