//! A copy of a track, which outlasts its step.

use std::sync::Arc;

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use super::{Detour, Link, Links, Track};
use crate::animation::ClipSpan;
use crate::geometry::{PosedTree, VolumeShape};
use crate::handle::NodeId;
use crate::model::{Shape, Sizes, VolumeTree};
use crate::store::Geometry;

/// Its memory is reused when it is filled again.
#[derive(Default)]
pub(crate) struct KeptTrack {
    /// It has one of these two.
    shape: Option<Shape>,
    tree: Option<VolumeTree>,
    /// The tree's nodes that are switched off.
    off: Vec<NodeId>,
    /// The poses that the game gave its nodes for the start and for the end. The first is empty if they stand.
    bones: [Vec<Pose3>; 2],
    stretch: Option<f32>,
    /// The links that are arcs.
    arcs: Vec<[Pose3; 2]>,
    spin: Option<Vec3>,
    animation: KeptAnimation,
}

/// All of a track that is not plain poses: what clips move, its detour, and the sizes that the game has given.
#[derive(Clone, Default)]
pub(crate) struct KeptAnimation {
    own: Option<ClipSpan>,
    own_stands: bool,
    sizes: Option<Box<Sizes>>,
    detour: Option<Arc<Detour>>,
    /// The links that are bones, each with its place among all the links.
    bones: SmallVec<[(usize, ClipSpan, NodeId); 1]>,
}

impl KeptAnimation {
    #[inline]
    pub fn of(track: &Track<'_>) -> Self {
        let mut bones = SmallVec::new();
        for (place, link) in track.chain.links.iter().enumerate() {
            if let &Link::Bone(clip, node) = link {
                bones.push((place, clip.clone(), node));
            }
        }
        let sizes = if let VolumeShape::Tree(posed) = track.shape { posed.sizes.cloned().map(Box::new) } else { None };
        Self {
            own: track.clip.cloned(),
            own_stands: track.clip_stands,
            sizes,
            detour: track.chain.detour.cloned(),
            bones,
        }
    }

    /// Of a volume that only plays this clip, if any.
    pub fn playing(own: Option<ClipSpan>) -> Self {
        Self { own, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_none() && self.sizes.is_none() && self.detour.is_none() && self.bones.is_empty()
    }

    pub fn has_sizes(&self) -> bool {
        self.sizes.is_some()
    }

    pub fn poses_own_tree(&self) -> bool {
        self.own.is_some()
    }

    /// Whether they only hold the poses in which earlier ones have left the volume.
    pub fn rest_at(&self, last: &Self) -> bool {
        let same_bone = |(now, last): (&(usize, ClipSpan, NodeId), &(usize, ClipSpan, NodeId))| {
            (now.0, now.2) == (last.0, last.2) && now.1.rests_at(&last.1)
        };
        (self.own.is_some(), self.sizes.is_some(), self.bones.len())
            == (last.own.is_some(), last.sizes.is_some(), last.bones.len())
            && self.detour.is_none()
            && self.sizes.iter().zip(&last.sizes).all(|(now, last)| now.0.iter().all(|sizes| *sizes == last.0[1]))
            && self.own.iter().zip(&last.own).all(|(now, last)| now.rests_at(last))
            && self.bones.iter().zip(&last.bones).all(same_bone)
    }
}

impl Links<'_> {
    pub fn arcs(&self) -> impl Iterator<Item = &[Pose3; 2]> + Clone {
        self.links.iter().filter_map(|link| if let Link::Arc(ends) = link { Some(ends) } else { None })
    }
}

impl KeptTrack {
    pub fn fill(&mut self, track: &Track<'_>) {
        self.arcs.clear();
        self.arcs.extend(track.chain.arcs());
        (self.spin, self.animation) = (track.chain.spin, KeptAnimation::of(track));
        match track.shape {
            VolumeShape::Plain(shape) => (self.shape, self.tree) = (Some(shape.clone()), None),
            VolumeShape::Tree(PosedTree { tree, off, start, end, stretch, .. }) => {
                (self.shape, self.tree, self.stretch) = (None, Some(tree.clone()), stretch);
                off.clone_into(&mut self.off);
                if std::ptr::eq(start, end) { &[] } else { start }.clone_into(&mut self.bones[0]);
                end.clone_into(&mut self.bones[1]);
            }
        }
    }

    /// Fills it from its parts. `list_bones` is given a tree that plays no clip, and the two lists for its poses.
    pub fn refill(
        &mut self,
        geometry: &Geometry,
        (arcs, spin): (impl Iterator<Item = [Pose3; 2]>, Option<Vec3>),
        animation: KeptAnimation,
        list_bones: impl FnOnce(&VolumeTree, &mut [Vec<Pose3>; 2]),
    ) {
        self.arcs.clear();
        self.arcs.extend(arcs);
        (self.spin, self.animation, self.stretch) = (spin, animation, None);
        match geometry {
            Geometry::Shape(shape) => (self.shape, self.tree) = (Some(shape.clone()), None),
            Geometry::Tree(switched) => {
                (self.shape, self.tree) = (None, Some(switched.tree.clone()));
                switched.off.clone_into(&mut self.off);
                self.bones.iter_mut().for_each(Vec::clear);
                if !self.animation.poses_own_tree() {
                    list_bones(&switched.tree, &mut self.bones);
                }
            }
        }
    }

    /// Has it stand where it ends.
    pub fn stand(&mut self) {
        self.arcs.iter_mut().for_each(|ends| ends[0] = ends[1]);
        self.bones[0].clear();
        self.animation.bones.iter_mut().map(|it| &mut it.1).chain(&mut self.animation.own).for_each(ClipSpan::stand);
        (self.spin, self.animation.detour, self.animation.own_stands) = (None, None, true);
    }

    /// Lets go of its shape and its animation, until it is filled again.
    pub fn release(&mut self) {
        (self.shape, self.tree, self.animation) = (None, None, KeptAnimation::default());
    }

    /// The memory that it takes, apart from its shape and its clips.
    pub fn bytes(&self) -> usize {
        let poses = self.bones[0].capacity() + self.bones[1].capacity() + 2 * self.arcs.capacity();
        let sizes = self.animation.sizes.as_ref().map_or(0, |sizes| 2 * size_of_val(&sizes.0[1][..]));
        size_of::<Self>() + poses * size_of::<Pose3>() + sizes
    }

    pub fn tree(&self) -> Option<&VolumeTree> {
        self.tree.as_ref()
    }

    pub fn track(&self) -> Track<'_> {
        let mut links: SmallVec<_> = self.arcs.iter().map(|&ends| Link::Arc(ends)).collect();
        self.animation.bones.iter().for_each(|(place, clip, node)| links.insert(*place, Link::Bone(clip, *node)));
        let ([start, end], off, stretch) = (&self.bones, &self.off[..], self.stretch);
        let start = if start.is_empty() { end } else { start };
        let shape = match (&self.shape, &self.tree) {
            (_, Some(tree)) => VolumeShape::Tree(PosedTree {
                tree,
                off,
                start,
                end,
                sizes: self.animation.sizes.as_deref(),
                stretch,
                only: None,
            }),
            (Some(shape), None) => VolumeShape::Plain(shape),
            (None, None) => unreachable!("a track is filled before it is read"),
        };
        let chain = Links { links, spin: self.spin, detour: self.animation.detour.as_ref() };
        Track { shape, clip: self.animation.own.as_ref(), clip_stands: self.animation.own_stands, chain }
    }
}
