//! How a volume moves through a step, and where two such motions meet.
//!
//! A [`Track`] is one volume's motion: a chain of frames from the world down, and its bones if it is a tree. What the
//! game poses takes one arc in the step. What a clip moves *bends* at each key. Between two bends lies a [`Segment`],
//! in which every frame takes one arc, and that is what `geometry` can sweep exactly.
//!
//! ```text
//!            0          fraction of the step           1
//! sword      |---------------k-------------------------|    k: a key of its wielder's clip
//! victim     |-------k----------------------k----------|
//! the pair   |-------|-------|--------------|----------|    four segments
//! ```
//!
//! A [`TrackPair`] goes through the segments of two tracks. Touches, stops, hits and the past all come from it, so they
//! all see one motion.

mod detour;
mod kept;
mod pair;
mod segment;
mod stop;

use std::sync::Arc;

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use crate::animation::{Bends, ClipSpan};
use crate::geometry::{Bounds, Path, PosedTree, RoughPath, RoughVolume, StillShape, Sweep, VolumeShape};
use crate::handle::NodeId;
use crate::model::{Envelope, Shape, VolumeTree};

pub(crate) use detour::Detour;
pub(crate) use kept::{KeptAnimation, KeptTrack};
pub(crate) use pair::{PartFilter, TrackPair, WHOLE_STEP};
pub(crate) use segment::{Segment, Shortlist};

/// Bends that are closer than this share of a step are one. Keys often fall on a step's end, but for rounding.
const SLIVER: f32 = 1e-5;

/// The same for frame data. Two fighters' cuts are meant to fall together, and between them one would have the boxes of
/// the wrong frame.
const SLIVER_OF_FRAMES: f32 = 1e-3;

/// A shape that changes its size is swept at its middle size in each segment. So a step is cut until no shape grows by
/// more than this many metres in one, up to so many.
const GROWTH_IN_A_SEGMENT: f32 = 2e-3;
const MOST_CUTS_FOR_GROWTH: f32 = 32.0;

/// How one frame moves relative to the frame above it.
#[derive(Clone, Copy)]
pub(crate) enum Link<'a> {
    /// In a line and by the shortest arc, from one pose to another.
    Arc([Pose3; 2]),
    /// It is a node of a tree that plays a clip, and the frame above it is that tree's volume.
    Bone(&'a ClipSpan, NodeId),
}

pub(crate) struct Track<'a> {
    /// A tree that plays a clip has no poses in here.
    pub shape: VolumeShape<'a>,
    pub clip: Option<&'a ClipSpan>,
    /// Whether its own clip stands at the step's end throughout.
    pub clip_stands: bool,
    pub chain: Links<'a>,
}

/// The frames from the world down to a volume. The first is an arc, and the last is the volume's offset.
pub(crate) struct Links<'a> {
    /// There is room for a sword on a figure's hand.
    pub links: SmallVec<[Link<'a>; 14]>,
    /// The first frame's stated turn.
    pub spin: Option<Vec3>,
    /// How the first frame leaves its line.
    pub detour: Option<&'a Arc<Detour>>,
}

/// A chain of moving frames that is built from the world inwards.
pub(crate) trait Frames: Sized {
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self;
    fn then(&mut self, start: &Pose3, end: &Pose3);
}

impl Frames for Path {
    #[inline]
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        let Some(spin) = spin else { return Self::new(Sweep::between(start, end)) };
        let [spun, rest] = Sweep::spinning(start, end, spin.as_dvec3());
        let mut path = Self::new(spun);
        path.push(rest);
        path
    }

    #[inline]
    fn then(&mut self, start: &Pose3, end: &Pose3) {
        if *start != Pose3::IDENTITY || *end != Pose3::IDENTITY {
            self.push(Sweep::between(start, end));
        }
    }
}

impl Frames for RoughPath {
    #[inline]
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        Self::new(start, end, spin)
    }

    #[inline(always)]
    fn then(&mut self, start: &Pose3, end: &Pose3) {
        self.push(start, end);
    }
}

impl Frames for Links<'_> {
    #[inline]
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        let mut links = SmallVec::new();
        links.push(Link::Arc([*start, *end]));
        Self { links, spin, detour: None }
    }

    #[inline]
    fn then(&mut self, start: &Pose3, end: &Pose3) {
        self.links.push(Link::Arc([*start, *end]));
    }
}

impl Track<'_> {
    pub fn is_still(&self) -> bool {
        let is_still = |link: &Link<'_>| match link {
            Link::Arc([start, end]) => start == end,
            Link::Bone(clip, _) => !clip.moves(),
        };
        let is_straight = self.chain.spin.is_none() && self.chain.detour.is_none();
        is_straight && self.chain.links.iter().all(is_still) && !self.bones_move()
    }

    /// The ends of the segments that some tracks have in common, from 0 to 1.
    #[inline]
    pub fn edges(tracks: &[&Self]) -> Bends {
        let mut edges = Bends::new();
        edges.push(0.0);
        for track in tracks {
            track.clip.filter(|_| !track.clip_stands).into_iter().for_each(|clip| clip.add_bends(&mut edges));
            let cuts = (track.growth() / GROWTH_IN_A_SEGMENT).ceil().min(MOST_CUTS_FOR_GROWTH);
            edges.extend((1..cuts as u8).map(|cut| f32::from(cut) / cuts));
            if let Some(detour) = track.chain.detour {
                edges.extend(detour.bends());
            }
            for link in &track.chain.links {
                if let Link::Bone(clip, _) = link {
                    clip.add_bends(&mut edges);
                }
            }
        }
        if edges.len() > 1 {
            let sliver = Self::sliver_of_frames(tracks).max(SLIVER);
            edges.retain(|bend| *bend < 1.0 - sliver);
            edges.sort_unstable_by(f32::total_cmp);
            edges.dedup_by(|later, earlier| *later - *earlier < sliver);
        }
        edges.push(1.0);
        edges
    }

    /// Zero unless one of them plays frame data.
    #[inline]
    fn sliver_of_frames(tracks: &[&Self]) -> f32 {
        if tracks.iter().any(|track| track.clip.is_some_and(ClipSpan::has_frames)) { SLIVER_OF_FRAMES } else { 0.0 }
    }

    pub fn tree(&self) -> Option<&VolumeTree> {
        if let VolumeShape::Tree(posed) = self.shape { Some(posed.tree) } else { None }
    }

    /// Where the volume's actor is at this fraction.
    pub fn actor_at(&self, fraction: f32) -> Pose3 {
        Segment::new(self).cut([fraction; 2]).actor()
    }

    /// Where the first frame is at this fraction.
    pub fn top_at(&self, fraction: f32) -> Pose3 {
        let [start, end] = self.chain.arcs().next().unwrap_or(&[Pose3::IDENTITY; 2]);
        let mut pose = Path::first(start, end, self.chain.spin).pose_at(fraction);
        pose.translation += self.chain.detour.map_or(Vec3::ZERO, |detour| detour.at(fraction));
        pose
    }

    /// Visits the plain shape, or each part of the tree, where it is at this fraction.
    pub fn each_part(&self, fraction: f32, visit: impl FnMut(Option<NodeId>, StillShape)) {
        Segment::new(self).cut([fraction; 2]).pose_bones(None).path(None).each_part(1.0, visit);
    }

    /// The same motion with another shape, which is fixed at `offset` in the volume's frame.
    fn carrying<'b>(&'b self, shape: VolumeShape<'b>, offset: Pose3) -> Track<'b> {
        let links = self.chain.links.iter().copied().chain([Link::Arc([offset; 2])]).collect();
        let clip = self.clip.filter(|_| matches!(shape, VolumeShape::Tree(_)));
        Track { shape, clip, clip_stands: self.clip_stands, chain: Links { links, ..self.chain } }
    }

    /// The track of a shape that rides on a node of this tree. The `offsets` are its actor's and its own.
    pub fn rider<'b>(&'b self, shape: &'b Shape, node: NodeId, offsets: [Pose3; 2]) -> Track<'b> {
        let mut links: SmallVec<[Link<'b>; 14]> = self.chain.links.iter().copied().collect();
        match (self.clip, self.shape) {
            (Some(clip), _) => links.push(Link::Bone(clip, node)),
            (None, VolumeShape::Tree(PosedTree { tree, start, end, .. })) => {
                let first = links.len();
                links.extend(tree.with_ancestors(node).map(|it| Link::Arc([start[it.index()], end[it.index()]])));
                links[first..].reverse();
            }
            (None, VolumeShape::Plain(_)) => {}
        }
        links.extend(offsets.map(|offset| Link::Arc([offset; 2])));
        Track { shape: VolumeShape::Plain(shape), clip: None, clip_stands: false, chain: Links { links, ..self.chain } }
    }

    /// A box around all that can be hit during the step, for which no clip is sampled. `None` for a tree with no
    /// shapes.
    pub fn bounds(&self) -> Option<Bounds> {
        // From the volume outwards, each run of arcs and each bone carries the box of all that is within it.
        let (mut inner, mut links) = (None, &self.chain.links[..]);
        if let Some(clip) = self.clip {
            inner = Some(clip.bounds()?);
        }
        loop {
            let bone = links.iter().enumerate().rev().find_map(|(place, link)| match *link {
                Link::Bone(clip, node) => Some((place, clip, node)),
                Link::Arc(_) => None,
            });
            let mut arcs = links[bone.map_or(0, |(place, ..)| place + 1)..].iter().filter_map(|link| match link {
                Link::Arc(ends) => Some(ends),
                Link::Bone(..) => None,
            });
            let [start, end] = arcs.next().unwrap_or(&[Pose3::IDENTITY; 2]);
            let mut path = RoughPath::new(start, end, self.chain.spin.filter(|_| bone.is_none()));
            self.chain.detour.iter().filter(|_| bone.is_none()).for_each(|detour| path.stray_by(detour.farthest()));
            arcs.for_each(|[start, end]| path.push(start, end));
            let bounds = match inner {
                Some(inner) => path.bounds_of_box(inner),
                None => RoughVolume { shape: self.shape, path, moves: true }.bounds()?,
            };
            let Some((place, clip, node)) = bone else { return Some(bounds) };
            (inner, links) = (Some(clip.carried_bounds(node, bounds)), &links[..place]);
        }
    }

    /// Whether a clip moves it or any of its bones.
    #[inline]
    fn is_played(&self) -> bool {
        self.clip.is_some() || self.chain.links.iter().any(|link| matches!(link, Link::Bone(..)))
    }

    #[inline]
    fn bones_move(&self) -> bool {
        match (self.clip, self.shape) {
            (Some(clip), _) => clip.moves() && !self.clip_stands,
            (None, VolumeShape::Tree(posed)) => !std::ptr::eq(posed.start, posed.end),
            (None, VolumeShape::Plain(_)) => false,
        }
    }

    /// The most that any of its shapes grows and shrinks in the step, in metres.
    #[inline]
    fn growth(&self) -> f32 {
        match (self.clip, self.shape) {
            (Some(clip), _) if !self.clip_stands => clip.growth(),
            (None, VolumeShape::Tree(PosedTree { tree, sizes: Some(sizes), .. })) if self.bones_move() => {
                sizes.change(tree)
            }
            _ => 0.0,
        }
    }

    /// Zero for a plain shape.
    #[inline]
    fn item_count(&self) -> usize {
        self.tree().map_or(0, |tree| tree.items().len())
    }
}

#[inline]
fn envelope_of(Bounds { min, max }: Bounds) -> Envelope {
    Envelope::of_box(min.into(), max.into())
}
