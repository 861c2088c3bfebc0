//! A stretch of a track in which every frame takes one arc, or one instant of it.

use glamx::{DPose3, Pose3, Vec3};
use smallvec::SmallVec;

use super::{Frames, Link, Track, envelope_of};
use crate::geometry::{
    Bounds, Path, PosedTree, Probe, RoughPath, RoughVolume, VolumePath, VolumeShape, pose_between, product,
};
use crate::handle::NodeId;
use crate::model::Sizes;

/// Parts of a tree, by their numbers among its items and in order. A plain shape is 0.
pub(crate) type Shortlist = SmallVec<[u32; 32]>;

/// Make one, [`cut`](Self::cut) it, and [pose](Self::pose_bones) the bones that are wanted. It is large, so that a
/// figure's needs no allocation: cut it again rather than making another.
pub(crate) struct Segment<'t, 'a> {
    track: &'t Track<'a>,
    span: [f32; 2],
    /// The start and the end of each frame from the world down. The last is the volume's offset.
    frames: SmallVec<[[Pose3; 2]; 24]>,
    spin: Option<Vec3>,
    /// The nodes at the start and at the end, unless the track's own will do. Only those that were posed mean anything.
    bones: [SmallVec<[Pose3; 128]>; 2],
    /// Posed with the bones, if any node has another size than its own.
    sizes: Option<Sizes>,
}

impl<'t, 'a> Segment<'t, 'a> {
    #[inline(always)]
    pub fn new(track: &'t Track<'a>) -> Self {
        Self {
            track,
            span: [0.0, 1.0],
            frames: SmallVec::new(),
            spin: None,
            bones: [SmallVec::new(), SmallVec::new()],
            sizes: None,
        }
    }

    /// Makes it the stretch between two fractions of the step that have no bend between them.
    ///
    /// At the instant 1 it is, to the last bit, where the volume stands after the step.
    #[inline]
    pub fn cut(&mut self, span: [f32; 2]) -> &mut Self {
        let (chain, frames) = (&self.track.chain, &mut self.frames);
        frames.clear();
        for link in &chain.links {
            match link {
                Link::Arc(ends) if span == [0.0, 1.0] => frames.push(*ends),
                Link::Arc(ends) => frames.push([pose_between(ends, span[0]), pose_between(ends, span[1])]),
                &Link::Bone(clip, node) => clip.sampler(span).add_chain(node, frames, |ends| ends),
            }
        }
        (self.span, self.spin) = (span, None);
        if let (Some(spin), Some(Link::Arc([start, end]))) = (chain.spin, chain.links.first()) {
            let spun = Path::first(start, end, Some(spin));
            let turned = |side: usize| if span[side] % 1.0 == 0.0 { frames[0][side] } else { spun.pose_at(span[side]) };
            frames[0] = [turned(0), turned(1)];
            self.spin = (span[0] < span[1]).then(|| spin * (span[1] - span[0]));
        }
        if let Some(detour) = chain.detour {
            frames[0].iter_mut().zip(span).for_each(|(pose, fraction)| pose.translation += detour.at(fraction));
        }
        if span[0] == span[1] && frames.len() > 2 {
            let offset = frames.len() - 1;
            frames[0] = [product(frames[..offset].iter().map(|[_, end]| end)); 2];
            frames[1] = frames[offset];
            frames.truncate(2);
        }
        self
    }

    /// Poses the bones that these parts hang from, or all that any shape does.
    #[inline]
    pub fn pose_bones(&mut self, only: Option<&[u32]>) -> &mut Self {
        if let VolumeShape::Tree(posed) = self.track.shape {
            if !self.has_tracks_bones() {
                self.fill_bones(posed, only);
            }
            if let Some(Sizes([start, end])) = posed.sizes {
                let at = |fraction: f32| start.iter().zip(end).map(|(from, &to)| from.lerp(to, fraction)).collect();
                self.sizes = Some(Sizes(if self.track.bones_move() { self.span } else { [1.0; 2] }.map(at)));
            }
        }
        self
    }

    /// The volume, with only these of its parts if it is a tree.
    #[inline]
    pub fn path<'s>(&'s self, only: Option<&'s [u32]>) -> VolumePath<'s> {
        VolumePath { shape: self.shape(only), path: self.trace() }
    }

    #[inline]
    pub fn rough<'s>(&'s self, only: Option<&'s [u32]>) -> RoughVolume<'s> {
        RoughVolume { shape: self.shape(only), path: self.frame(), moves: self.span[0] < self.span[1] }
    }

    /// How the volume's own frame moves.
    #[inline]
    pub fn frame(&self) -> RoughPath {
        self.trace()
    }

    /// For an instant: where the volume's actor is.
    pub fn actor(&self) -> Pose3 {
        self.frames[0][1]
    }

    /// Where the volume ends. For an instant, it is rounded as the pose of a volume in the present is.
    pub fn end(&self) -> DPose3 {
        self.frames[1..].iter().fold(self.frames[0][1].into(), |pose: DPose3, [_, end]| pose * DPose3::from(*end))
    }

    /// A box around all that can be hit. A tree that plays no clip must have been posed.
    pub fn bounds(&self, frame: &RoughPath) -> Option<Bounds> {
        match self.track.clip {
            Some(clip) => Some(frame.bounds_of_box(clip.bounds()?)),
            None => self.rough(None).bounds(),
        }
    }

    /// Readies it to be the target of [`cull`](Self::cull). A clip's bones wait until its boxes have had their say.
    #[inline]
    pub fn pose_for_cull(&mut self) -> &mut Self {
        if self.track.clip.is_none() { self.pose_bones(None) } else { self }
    }

    /// Lists its parts that some probes may touch, and poses their bones. `take` is given the place of each such probe.
    #[inline]
    pub fn cull(&mut self, frame: &RoughPath, probes: &[Probe], parts: &mut Shortlist, mut take: impl FnMut(usize)) {
        let (mut near, is_instant) = (Shortlist::new(), self.span[0] == self.span[1]);
        if let Some(clip) = self.track.clip {
            for (place, probe) in probes.iter().enumerate() {
                let before = near.len();
                clip.cull(self.clip_span(), &probe.seen_from(frame), |part| near.push(part));
                if is_instant && near.len() > before {
                    take(place);
                }
            }
            if probes.len() > 1 {
                near.sort_unstable();
                near.dedup();
            }
            if !near.is_empty() {
                self.pose_bones(Some(&near));
            }
            // The exact test of one instant costs no more than a rough one.
            if is_instant || near.is_empty() {
                return parts.extend_from_slice(&near);
            }
        }
        let shape = self.shape(self.track.clip.map(|_| &near[..]));
        RoughVolume { shape, path: *frame, moves: !is_instant }.cull(probes, |place, part, _| {
            parts.push(part);
            take(place);
        });
        parts.dedup();
    }

    /// Gives its shapes, or `only` some, as probes of a target, each with its number among its tree's items.
    #[inline]
    pub fn probes(
        &self,
        only: Option<&[u32]>,
        target: &Segment<'_, '_>,
        frame: &RoughPath,
        take: impl FnMut(u32, Probe),
    ) {
        let around = || match target.track.clip {
            Some(clip) => Some(frame.motion.shape(&envelope_of(clip.bounds()?))),
            None => target.rough(None).as_one_shape(),
        };
        self.rough(only).probes(frame, around, take);
    }

    #[inline]
    pub fn shape<'s>(&'s self, only: Option<&'s [u32]>) -> VolumeShape<'s> {
        let VolumeShape::Tree(posed) = self.track.shape else { return self.track.shape };
        let moves = self.bones_move();
        let (start, end) =
            if self.has_tracks_bones() { (posed.start, posed.end) } else { (&*self.bones[0], &*self.bones[1]) };
        let stretch = if self.track.clip.is_some() && only.is_some() { Some(f32::INFINITY) } else { posed.stretch };
        VolumeShape::Tree(PosedTree {
            start: if moves { start } else { end },
            end,
            sizes: self.sizes.as_ref(),
            stretch,
            only,
            ..posed
        })
    }

    #[inline]
    fn bones_move(&self) -> bool {
        self.span[0] < self.span[1] && self.track.bones_move()
    }

    /// Whether the poses that the game gave are those of this segment's ends.
    #[inline]
    fn has_tracks_bones(&self) -> bool {
        self.track.clip.is_none() && (self.span == [0.0, 1.0] || self.span == [1.0; 2] || !self.track.bones_move())
    }

    #[inline]
    fn clip_span(&self) -> [f32; 2] {
        if self.track.clip_stands { [1.0; 2] } else { self.span }
    }

    #[inline(never)]
    fn fill_bones(&mut self, posed: PosedTree<'_>, only: Option<&[u32]>) {
        let (span, moves, count) = (self.span, self.bones_move(), posed.tree.nodes().len());
        let mut sampler = self.track.clip.map(|clip| clip.sampler(self.clip_span()));
        self.sizes = sampler.as_mut().and_then(|sampler| sampler.sizes());
        let [starts, ends] = &mut self.bones;
        for bones in [moves.then_some(&mut *starts), Some(&mut *ends)].into_iter().flatten() {
            if bones.len() < count {
                bones.extend_from_slice(posed.tree.rest_poses());
            }
        }
        let (starts, ends) = (&mut starts[..], &mut ends[..]);
        posed.tree.joints_of(only, |node: NodeId| {
            let index = node.index();
            let way = || [posed.start[index], posed.end[index]];
            match &mut sampler {
                Some(sampler) if moves => [starts[index], ends[index]] = sampler.poses(node),
                Some(sampler) => ends[index] = sampler.poses(node)[1],
                None if moves => [starts[index], ends[index]] = span.map(|fraction| pose_between(&way(), fraction)),
                None => ends[index] = pose_between(&way(), span[1]),
            }
        });
    }

    #[inline]
    fn trace<P: Frames>(&self) -> P {
        let mut path = P::first(&self.frames[0][0], &self.frames[0][1], self.spin);
        self.frames[1..].iter().for_each(|[start, end]| path.then(start, end));
        path
    }
}
