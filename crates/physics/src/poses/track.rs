//! A copy of one volume's motion through a step, which outlasts the step and can be cut to a stretch of it.

use glamx::{DPose3, Pose3, Vec3};
use smallvec::SmallVec;

use super::Poses;
use super::keys::Keys;
use super::paths::Frames;
use crate::geometry::{Impact, Path, PosedTree, RoughVolume, Sweep, VolumePath, VolumeShape, product};
use crate::handle::{NodeId, VolumeSlot};
use crate::model::{Shape, VolumeTree};
use crate::store::{Geometry, Store};

/// Its memory is reused when it is filled again.
#[derive(Clone, Default)]
pub(crate) struct Track {
    /// It has one of these two.
    shape: Option<Shape>,
    tree: Option<VolumeTree>,
    /// The tree's nodes that are switched off.
    off: Vec<NodeId>,
    /// Its nodes at the start and at the end. Only those of its [joints](VolumeTree::joints) mean anything.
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
pub(crate) fn pose_between([start, end]: &[Pose3; 2], fraction: f32) -> Pose3 {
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

    pub fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()
    }

    pub fn links(&self) -> &[[Pose3; 2]] {
        &self.links
    }

    pub fn spin(&self) -> Option<Vec3> {
        self.spin
    }

    /// Where the volume ends. For a track that stands, it is rounded as [`Poses::end_of_volume`] is.
    pub fn end(&self) -> DPose3 {
        self.links[1..].iter().fold(self.links[0][1].into(), |pose: DPose3, [_, end]| pose * DPose3::from(*end))
    }

    /// Fills it from its parts. `list_bones` is asked for a tree's poses at the start, as 0, and at the end.
    pub fn refill(
        &mut self,
        geometry: &Geometry,
        links: impl Iterator<Item = [Pose3; 2]>,
        spin: Option<Vec3>,
        list_bones: impl Fn(usize, &VolumeTree, &mut Vec<Pose3>),
    ) {
        self.links.clear();
        self.links.extend(links);
        self.spin = spin;
        match geometry {
            Geometry::Shape(shape) => (self.shape, self.tree) = (Some(shape.clone()), None),
            Geometry::Tree(switched) => {
                (self.shape, self.tree) = (None, Some(switched.tree.clone()));
                switched.off.clone_into(&mut self.off);
                self.bones.iter_mut().enumerate().for_each(|(end, poses)| list_bones(end, &switched.tree, poses));
            }
        }
    }

    /// Has it stand where it is at this fraction. At 1 that is, to the last bit, where it stands after the step.
    pub fn freeze(&mut self, fraction: f32) {
        let (above, offset) = self.links.split_at(self.links.len() - 1);
        let actor = if fraction == 1.0 { product(above.iter().map(|[_, end]| end)) } else { self.actor_at(fraction) };
        let offset = pose_between(&offset[0], fraction);
        self.links.clear();
        self.links.extend([[actor; 2], [offset; 2]]);
        self.spin = None;
        self.cut_bones([fraction; 2]);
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

    /// How something meets it, or one node of it, at this fraction of a step of `dt`.
    pub fn impact_of(&self, other: &VolumePath<'_>, node: Option<NodeId>, fraction: f32, dt: f32) -> Option<Impact> {
        let (parts, mut mine) = (self.tree().zip(node).map(|(tree, node)| tree.parts_of(node)), self.path());
        if let Some(parts) = &parts {
            mine.keep_only(parts);
        }
        Impact::between(other, &mine, fraction, dt)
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
        self.cut_bones(span);
    }

    fn cut_bones(&mut self, [from, until]: [f32; 2]) {
        let [starts, ends] = &mut self.bones;
        for node in self.tree.iter().flat_map(VolumeTree::joints) {
            let way = [starts[node], ends[node]];
            starts[node] = pose_between(&way, from);
            ends[node] = if until == from { starts[node] } else { pose_between(&way, until) };
        }
    }

    fn frames<P: Frames>(&self, count: usize) -> P {
        let mut path = P::first(&self.links[0][0], &self.links[0][1], self.spin);
        self.links[1..count].iter().for_each(|[start, end]| path.then(start, end));
        path
    }

    pub fn volume_shape(&self) -> VolumeShape<'_> {
        let ([start, end], off) = (&self.bones, &self.off[..]);
        let stands = self.tree.iter().flat_map(VolumeTree::joints).all(|node| start[node] == end[node]);
        let start = if stands { end } else { start };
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
        for node in track.tree.iter().flat_map(VolumeTree::joints) {
            let Some(poses) = keyed(volume, NodeId(node as u16)) else { break };
            [starts[node], ends[node]] = poses;
        }
    }

    fn moving_track(&self, store: &Store, volume: VolumeSlot, track: &mut Track) {
        let (chain, stands) = &self.trace::<Links>(store, volume);
        fill(track, self.shape(store, volume, *stands), &chain.links, chain.spin);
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
            let [starts, ends] = track.bones.each_mut().map(|bones| {
                bones.resize(bones.len().max(end.len()), Pose3::IDENTITY);
                &mut bones[..]
            });
            tree.joints().for_each(|node| (starts[node], ends[node]) = (start[node], end[node]));
        }
    }
}
