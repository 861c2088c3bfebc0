//! A copy of one volume's motion through a step, which outlasts the step and can be cut to a stretch of it.

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use super::Poses;
use super::keys::Keys;
use super::paths::Frames;
use crate::geometry::{Path, PosedTree, RoughVolume, Sweep, VolumePath, VolumeShape};
use crate::handle::{NodeId, VolumeSlot};
use crate::model::{Role, Shape, VolumeTree};
use crate::store::Store;

/// Its memory is reused when it is filled again.
#[derive(Clone, Default)]
pub(crate) struct Track {
    /// It has one of these two.
    shape: Option<Shape>,
    tree: Option<VolumeTree>,
    /// The tree's nodes that are switched off, and its bones at the start and at the end.
    off: Vec<NodeId>,
    bones: [Vec<Pose3>; 2],
    /// The start and the end of each frame from the world down. The last is the volume's offset.
    links: Vec<[Pose3; 2]>,
    /// The first frame's stated turn.
    spin: Option<Vec3>,
}

/// The frames of a chain, as they are.
struct Links {
    links: SmallVec<[[Pose3; 2]; 16]>,
    spin: Option<Vec3>,
}

impl Frames for Links {
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        Self { links: SmallVec::from_slice(&[[*start, *end]]), spin }
    }

    fn then(&mut self, start: &Pose3, end: &Pose3) {
        self.links.push([*start, *end]);
    }
}

/// A frame's pose at this fraction of its way, as a sweep has it.
pub(super) fn pose_between([start, end]: &[Pose3; 2], fraction: f32) -> Pose3 {
    match fraction {
        _ if start == end => *end,
        0.0 => *start,
        1.0 => *end,
        _ => Path::new(Sweep::between(start, end)).pose_at(fraction),
    }
}

impl Track {
    pub fn tree(&self) -> Option<&VolumeTree> {
        self.tree.as_ref()
    }

    /// Lets go of its shape, until it is filled again.
    pub fn release(&mut self) {
        (self.shape, self.tree) = (None, None);
    }

    pub fn path(&self) -> VolumePath<'_> {
        VolumePath { shape: self.volume_shape(), path: self.frames(self.links.len()) }
    }

    pub fn rough(&self) -> RoughVolume<'_> {
        RoughVolume { shape: self.volume_shape(), path: self.frames(self.links.len()), moves: true }
    }

    /// Where the volume's actor is at this fraction.
    pub fn actor_at(&self, fraction: f32) -> Pose3 {
        self.frames::<Path>(self.links.len() - 1).pose_at(fraction)
    }

    /// Makes it the stretch between these two fractions of what it was.
    pub fn cut(&mut self, span: [f32; 2]) {
        if span == [0.0, 1.0] {
            return;
        }
        let first = self.spin.map(|_| self.frames::<Path>(1));
        self.links.iter_mut().for_each(|link| *link = span.map(|fraction| pose_between(link, fraction)));
        if let Some(first) = first {
            self.links[0] = span.map(|fraction| first.pose_at(fraction));
            self.spin = self.spin.map(|spin| spin * (span[1] - span[0])).filter(|_| span[1] > span[0]);
        }
        let joints = self.tree.iter().flat_map(VolumeTree::items).filter(|item| matches!(item.role, Role::Joint));
        let [starts, ends] = &mut self.bones;
        for node in joints.map(|joint| joint.node.index()) {
            [starts[node], ends[node]] = span.map(|fraction| pose_between(&[starts[node], ends[node]], fraction));
        }
    }

    fn frames<P: Frames>(&self, count: usize) -> P {
        let mut path = P::first(&self.links[0][0], &self.links[0][1], self.spin);
        self.links[1..count].iter().for_each(|[start, end]| path.then(start, end));
        path
    }

    fn volume_shape(&self) -> VolumeShape<'_> {
        let ([start, end], off) = (&self.bones, &self.off[..]);
        let start = if start == end { end } else { start };
        match (&self.shape, &self.tree) {
            (_, Some(tree)) => VolumeShape::Tree(PosedTree { tree, off, start, end, stretch: None, only: None }),
            (Some(shape), None) => VolumeShape::Plain(shape),
            (None, None) => unreachable!("a track is filled before it is read"),
        }
    }
}

impl Poses {
    /// Fills a track with the volume's motion in the coming step, as [`path`](Self::path) has it.
    pub fn track(&self, store: &Store, volume: VolumeSlot, track: &mut Track) {
        if self.has_start(store, volume) {
            self.moving_track(store, volume, track);
        } else {
            self.standing_track(store, volume, track);
        }
    }

    /// Fills a track with the volume where it is, with every edit so far.
    pub fn standing_track(&self, store: &Store, volume: VolumeSlot, track: &mut Track) {
        let (actor, offset) = (self.end(store, store.volume(volume).actor()), *self.offset(volume));
        fill(track, self.shape(store, volume, true), &[[actor; 2], [offset; 2]], None);
    }

    /// Fills a track with a stretch of the volume's motion, in which the bones of keyed trees pass through their keys.
    ///
    /// A volume that was only just enabled moves too, if it is `eager`.
    pub fn keyed_track(
        &self,
        store: &Store,
        volume: VolumeSlot,
        (span, keys): ([f32; 2], &Keys),
        eager: bool,
        track: &mut Track,
    ) {
        if !eager && !self.has_start(store, volume) {
            return self.standing_track(store, volume, track);
        }
        self.moving_track(store, volume, track);
        track.cut(span);
        let keyed = |tree: VolumeSlot, node: NodeId| keys.during(self.bones(tree)?, tree, node, span);
        for (tree, first_link, bone) in self.bones_in_chain(store, store.volume(volume).actor()) {
            let nodes: SmallVec<[NodeId; 16]> =
                store.volume(tree).tree().into_iter().flat_map(|it| it.with_ancestors(bone)).collect();
            for (link, &node) in track.links[first_link..].iter_mut().zip(nodes.iter().rev()) {
                *link = keyed(tree, node).unwrap_or(*link);
            }
        }
        let [starts, ends] = &mut track.bones;
        for joint in track.tree.iter().flat_map(VolumeTree::items).filter(|item| matches!(item.role, Role::Joint)) {
            let Some(poses) = keyed(volume, joint.node) else { break };
            [starts[joint.node.index()], ends[joint.node.index()]] = poses;
        }
    }

    fn moving_track(&self, store: &Store, volume: VolumeSlot, track: &mut Track) {
        let (Links { links, spin }, stands) = self.trace(store, volume);
        fill(track, self.shape(store, volume, stands), &links, spin);
    }
}

fn fill(track: &mut Track, shape: VolumeShape<'_>, links: &[[Pose3; 2]], spin: Option<Vec3>) {
    links.clone_into(&mut track.links);
    track.spin = spin;
    match shape {
        VolumeShape::Plain(shape) => (track.shape, track.tree) = (Some(shape.clone()), None),
        VolumeShape::Tree(PosedTree { tree, off, start, end, .. }) => {
            (track.shape, track.tree) = (None, Some(tree.clone()));
            off.clone_into(&mut track.off);
            start.clone_into(&mut track.bones[0]);
            end.clone_into(&mut track.bones[1]);
        }
    }
}
