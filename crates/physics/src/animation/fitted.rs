//! A clip on one tree, with boxes around where everything goes. They are worked out once, and spare most sampling.
//!
//! The clip is cut into equal *slices* of time. Each slice has a box around the whole figure and one around each part,
//! in the volume's own space. A bone that carries something gets bounds on its frame when they are first asked for.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glamx::{Pose3, Vec3};

use super::keys::{Keys, Sampler};
use crate::geometry::{Bounds, BoundsX4, FrameBounds, PosedTree, RoughPath, RoughVolume, VolumeShape};
use crate::handle::NodeId;
use crate::model::{Role, Sizes, VolumeTree};

const SLICES_PER_SECOND: f32 = 60.0;

/// Each slice reaches into its neighbours by this share, so that a time is in its slice whichever way it rounds.
const OVERLAP: f64 = 1e-3;

/// A long clip on a large tree gets longer slices, so that its parts have no more boxes than this: 6 MB.
const MOST_BOXES: usize = 1 << 18;

pub(super) struct FittedClip {
    pub keys: Arc<Keys>,
    /// For a recording. It may be empty.
    pub name: Box<str>,
    /// It is not scaled.
    pub tree: VolumeTree,
    /// By node, if the keys are for a larger tree: the node of that tree whose keys it has.
    sources: Option<Box<[NodeId]>>,
    slices: Slices,
    /// The tree's parts, by their numbers among its items.
    pub parts: Box<[u32]>,
    /// By slice, and then by four parts at a time.
    part_bounds: Box<[BoundsX4]>,
    /// By slice. Empty for a tree with no shapes.
    whole: Box<[Bounds]>,
    /// By slice: the most that a shape grows or shrinks in it, in metres. Empty if the clip has no sizes.
    growth: Box<[f32]>,
    /// By node, and then by slice.
    frames: Box<[OnceLock<Box<[FrameBounds]>>]>,
}

#[derive(Clone, Copy)]
struct Slices {
    count: usize,
    per_second: f64,
}

impl FittedClip {
    /// The clip must fit the tree.
    pub fn new(keys: Arc<Keys>, name: &str, tree: VolumeTree, sources: Option<&[NodeId]>) -> Self {
        let numbered = tree.items().iter().zip(0..);
        let parts: Box<[u32]> =
            numbered.filter(|(item, _)| matches!(item.role, Role::Part(..))).map(|it| it.1).collect();
        let wanted = (keys.duration * SLICES_PER_SECOND).ceil() as usize;
        let count = wanted.min(MOST_BOXES / parts.len().max(16)).max(1);
        let slices = Slices { count, per_second: count as f64 / f64::from(keys.duration.max(f32::MIN_POSITIVE)) };
        let frames = tree.nodes().map(|_| OnceLock::new()).collect();
        let sources = sources.map(Box::from);
        let mut fitted = Self {
            keys,
            name: name.into(),
            tree,
            sources,
            slices,
            parts,
            part_bounds: [].into(),
            whole: [].into(),
            growth: [].into(),
            frames,
        };
        if !fitted.parts.is_empty() {
            (fitted.whole, fitted.part_bounds) = fitted.measure_shapes();
        }
        if fitted.keys.has_sizes() {
            let of_slice = |slice| {
                fitted.arcs(slice).filter_map(|mut arc| Some(fitted.sizes(&mut arc)?.change(&fitted.tree))).sum()
            };
            fitted.growth = (0..count).map(of_slice).collect();
        }
        fitted
    }

    /// About how much memory it takes, if each node has a key at each of the clip's times.
    pub fn bytes(&self) -> usize {
        let keys = self.keys.node_count() * (size_of::<Pose3>() * (3 + self.keys.times.len()));
        size_of::<Self>() + size_of::<Keys>() + keys + size_of_val(&*self.part_bounds) + size_of_val(&*self.whole)
    }

    /// One of the tree's nodes at the sampler's two times.
    #[inline(always)]
    pub fn poses(&self, sampler: &mut Sampler<'_>, node: NodeId) -> [Pose3; 2] {
        match &self.sources {
            None => sampler.poses(node.index()),
            Some(_) if node.index() == 0 => [Pose3::IDENTITY; 2],
            Some(sources) => sampler.poses(sources[node.index()].index()),
        }
    }

    /// The sizes of the tree's nodes at the sampler's two times, if the clip has any.
    #[inline]
    pub fn sizes(&self, sampler: &mut Sampler<'_>) -> Option<Sizes> {
        self.keys.has_sizes().then(|| {
            let sources = self.tree.nodes().map(|node| self.sources.as_ref().map_or(node, |all| all[node.index()]));
            let (first, last) = sources.map(|source| <(Vec3, Vec3)>::from(sampler.sizes(source.index()))).unzip();
            Sizes([first, last])
        })
    }

    /// Whether it has root motion. A subtree's root stays at its volume's origin.
    #[inline]
    pub fn travels(&self) -> bool {
        self.keys.travels() && self.sources.is_none()
    }

    /// The most that a shape grows and shrinks in these slices, in metres.
    #[inline]
    pub fn growth(&self, slices: Range<usize>) -> f32 {
        self.growth.get(slices).map_or(0.0, |growth| growth.iter().sum())
    }

    /// The slices that hold two times of the clip, and those between.
    #[inline]
    pub fn slices(&self, times: [f64; 2]) -> Range<usize> {
        // A time at the edge of a slice is held by both sides, so a step that lines up with one slice needs no other.
        let slice =
            |time: f64, by: f64| ((time * self.slices.per_second + by) as u32 as usize).min(self.slices.count - 1);
        let first = slice(times[0], OVERLAP / 2.0);
        first..slice(times[1], -OVERLAP / 2.0).max(first) + 1
    }

    /// Around all of the figure. `None` for a tree with no shapes.
    #[inline]
    pub fn bounds(&self, slices: Range<usize>) -> Option<Bounds> {
        self.whole.get(slices)?.iter().copied().reduce(Bounds::merged)
    }

    /// Around each of the four parts from the one at `4 * group` on.
    #[inline(always)]
    pub fn part_bounds(&self, slices: Range<usize>, group: usize) -> BoundsX4 {
        let of = |slice: usize| self.part_bounds[slice * self.parts.len().div_ceil(4) + group];
        (slices.start + 1..slices.end).map(of).fold(of(slices.start), BoundsX4::merged)
    }

    #[inline]
    pub fn frame_bounds(&self, slices: Range<usize>, node: NodeId) -> FrameBounds {
        let by_slice = &self.frames[node.index()].get_or_init(|| self.measure_frame(node))[slices];
        by_slice[1..].iter().copied().fold(by_slice[0], FrameBounds::merged)
    }

    fn measure_shapes(&self) -> (Box<[Bounds]>, Box<[BoundsX4]>) {
        let (tree, origin) = (&self.tree, RoughPath::standing(&Pose3::IDENTITY));
        let (mut whole, mut part_bounds) = (Vec::new(), Vec::new());
        let [mut start, mut end] = [(); 2].map(|()| tree.rest_poses().to_vec());
        let mut by_item = vec![Bounds::EMPTY; tree.items().len()];
        for slice in 0..self.slices.count {
            by_item.fill(Bounds::EMPTY);
            for mut sampler in self.arcs(slice) {
                tree.joints().for_each(|node| [start[node], end[node]] = self.poses(&mut sampler, NodeId(node as u16)));
                let sizes = self.sizes(&mut sampler);
                let posed = PosedTree {
                    tree,
                    off: &[],
                    start: &start,
                    end: &end,
                    sizes: sizes.as_ref(),
                    stretch: None,
                    only: None,
                };
                let volume = RoughVolume { shape: VolumeShape::Tree(posed), path: origin, moves: true };
                volume.compose(1, &mut |number, item, motion, _| {
                    if !matches!(item.role, Role::Joint) {
                        by_item[number] = by_item[number].merged(origin.bounds_of(&motion.shape(&item.envelope)));
                    }
                    1
                });
            }
            whole.push(by_item.iter().copied().fold(Bounds::EMPTY, Bounds::merged));
            let fours = self.parts.chunks(4);
            part_bounds.extend(fours.map(|four| BoundsX4::new(four.iter().map(|&part| by_item[part as usize]))));
        }
        (whole.into(), part_bounds.into())
    }

    #[cold]
    fn measure_frame(&self, node: NodeId) -> Box<[FrameBounds]> {
        let chain: Vec<NodeId> = self.tree.with_ancestors(node).collect();
        let of_arc = |mut sampler: Sampler<'_>| {
            let mut path = RoughPath::standing(&Pose3::IDENTITY);
            for [start, end] in chain.iter().rev().map(|&node| self.poses(&mut sampler, node)) {
                path.push(&start, &end);
            }
            FrameBounds::of(&path)
        };
        let of_slice = |slice| self.arcs(slice).map(of_arc).fold(FrameBounds::EMPTY, FrameBounds::merged);
        (0..self.slices.count).map(of_slice).collect()
    }

    /// A slice, cut into stretches in which each bone takes one arc. It is also cut in the middle, for tighter boxes.
    fn arcs(&self, slice: usize) -> impl Iterator<Item = Sampler<'_>> {
        let Keys { times, duration, .. } = &*self.keys;
        let edge = |share: f64| ((slice as f64 + share) / self.slices.per_second).min((*duration).into());
        let [from, until] = [edge(-OVERLAP).max(0.0), edge(1.0 + OVERLAP)];
        let within =
            times[times.partition_point(|&time| f64::from(time) <= from)..].iter().map(|&time| f64::from(time));
        let mut edges: Vec<f64> = within.take_while(|&time| time < until).chain([from, edge(0.5), until]).collect();
        edges.sort_unstable_by(f64::total_cmp);
        // The last is an instant, for the pose after a cut at the very end.
        edges.push(until);
        (1..edges.len()).map(move |end| {
            let times = [edges[end - 1], edges[end]];
            Sampler::within(&self.keys, times[0].midpoint(times[1]), times)
        })
    }
}
