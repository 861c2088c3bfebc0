//! The stretch of a clip that a tree plays in one step.

use std::ops::Range;
use std::sync::Arc;

use glamx::Pose3;
use smallvec::{Array, SmallVec};

use super::fitted::FittedClip;
use super::keys::Sampler;
use crate::checksum::{Checksum, Summed};
use crate::geometry::{BakedCapsule, Bounds, FrameBounds, LocalProbe};
use crate::handle::NodeId;
use crate::model::{Envelope, Sizes, VolumeTree, scaled_pose};

/// Fractions of a step at which a motion changes its direction, or jumps.
pub(crate) type Bends = SmallVec<[f32; 16]>;

/// How much of a step is asked about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stretch {
    WholeStep,
    End,
}

/// The clip holds its first time until one fraction of the step, and has run to its second time by another.
///
/// ```text
/// clip's time
///   times[1]                 ┌──────
///                       ┌────┘
///   times[0]  ──────────┘
///             0    fractions[0]  [1]   1   of the step
/// ```
#[derive(Clone)]
pub(crate) struct ClipSpan {
    pub(super) clip: Arc<FittedClip>,
    pub(super) loops: bool,
    /// The tree's.
    pub(super) scale: f32,
    /// The first is within the clip. The second goes past its end if it loops in the step.
    pub(super) times: [f64; 2],
    pub(super) fractions: [f32; 2],
}

/// Gives the poses of a tree's nodes at the two ends of a stretch of the step with no bend in it.
pub(crate) struct SpanSampler<'a> {
    span: &'a ClipSpan,
    sampler: Sampler<'a>,
}

impl SpanSampler<'_> {
    #[inline(always)]
    pub fn poses(&mut self, node: NodeId) -> [Pose3; 2] {
        let (poses, scale) = (self.span.clip.poses(&mut self.sampler, node), self.span.scale);
        if scale == 1.0 { poses } else { [scaled_pose(&poses[0], scale), scaled_pose(&poses[1], scale)] }
    }

    /// `None` if the clip changes no size.
    #[inline]
    pub fn sizes(&mut self) -> Option<Sizes> {
        self.span.clip.sizes(&mut self.sampler)
    }

    /// Adds what `keep` makes of the poses of each node from the tree's root down to this one.
    #[inline(always)]
    pub fn add_chain<A: Array>(
        &mut self,
        node: NodeId,
        frames: &mut SmallVec<A>,
        keep: impl Fn([Pose3; 2]) -> A::Item,
    ) {
        let first = frames.len();
        self.span.tree().with_ancestors(node).for_each(|node| frames.push(keep(self.poses(node))));
        frames[first..].reverse();
    }
}

impl ClipSpan {
    /// The tree that it poses, before any scale.
    #[inline]
    pub fn tree(&self) -> &VolumeTree {
        &self.clip.tree
    }

    #[inline]
    pub fn moves(&self) -> bool {
        self.times[0] != self.times[1]
    }

    /// Whether it only holds the pose in which an earlier span has left the tree.
    pub fn rests_at(&self, last: &Self) -> bool {
        Arc::ptr_eq(&self.clip, &last.clip)
            && self.scale == last.scale
            && self.times == [last.times[1] - last.lap_start(last.times[1]); 2]
    }

    /// For two fractions of the step that have no bend between them.
    #[inline]
    pub fn sampler(&self, fractions: [f32; 2]) -> SpanSampler<'_> {
        let (middle, times) = self.within_lap(fractions);
        SpanSampler { span: self, sampler: Sampler::within(&self.clip.keys, middle, times) }
    }

    /// Adds the fractions at which it starts, stops, passes a key or loops.
    #[inline]
    pub fn add_bends(&self, bends: &mut Bends) {
        if !self.moves() {
            return;
        }
        let ([from, until], [first, last], keys) = (self.times, self.fractions, &*self.clip.keys);
        bends.extend([first, last].into_iter().filter(|&fraction| 0.0 < fraction && fraction < 1.0));
        let (per_second, duration) = (f64::from(last - first) / (until - from), f64::from(keys.duration));
        let mut add = |time: f64| bends.push(first + ((time - from) * per_second) as f32);
        let mut lap = 0.0;
        loop {
            let ahead = &keys.times[keys.times.partition_point(|&time| f64::from(time) <= (from - lap).max(0.0))..];
            let end = until.min(lap + duration);
            ahead.iter().map(|&time| lap + f64::from(time)).take_while(|&time| time < end).for_each(&mut add);
            lap += duration;
            if lap >= until || !self.loops {
                break;
            }
            add(lap);
        }
    }

    /// Around the figure throughout the step, in its volume's space. `None` for a tree with no shapes.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        self.over_step(|slices| self.clip.bounds(slices), |a, b| Some(a?.merged(b?))).map(|it| it.scaled(self.scale))
    }

    /// The most that any of the tree's shapes grows and shrinks in the step, in metres.
    #[inline]
    pub fn growth(&self) -> f32 {
        let is_sized = self.clip.keys.has_sizes() && self.moves();
        if is_sized { self.over_step(|slices| self.clip.growth(slices), |a, b| a + b) * self.scale } else { 0.0 }
    }

    /// Around a box that a node carries, throughout the step, in the volume's space.
    #[inline]
    pub fn carried_bounds(&self, node: NodeId, carried: Bounds) -> Bounds {
        self.over_step(|slices| self.clip.frame_bounds(slices, node).carry(carried, self.scale), Bounds::merged)
    }

    /// Around a shape that a node carries, in the volume's space.
    #[inline(always)]
    pub fn carried_capsule(&self, stretch: Stretch, node: NodeId, shape: &Envelope) -> BakedCapsule {
        self.over(stretch, |slices| self.clip.frame_bounds(slices, node), FrameBounds::merged)
            .carry_capsule(shape, self.scale)
    }

    /// Whether a probe may touch any part. Nothing is sampled.
    #[inline(always)]
    pub fn may_touch(&self, stretch: Stretch, probe: &LocalProbe) -> bool {
        let (probe, groups) = (probe.scaled(self.scale.recip()), 0..self.clip.parts.len().div_ceil(4));
        let is_near = |slices: Range<usize>| {
            // A lane beyond the last part has an empty box, which nothing is near.
            groups.clone().any(|group| probe.near(&self.clip.part_bounds(slices.clone(), group)) != 0)
        };
        self.over(stretch, is_near, |a, b| a || b)
    }

    /// Lists the parts that a probe may touch between two fractions with no bend between them, by their numbers
    /// among the tree's items. Nothing is sampled.
    #[inline]
    pub fn cull(&self, fractions: [f32; 2], probe: &LocalProbe, mut take: impl FnMut(u32)) {
        let (slices, probe) = (self.clip.slices(self.within_lap(fractions).1), probe.scaled(self.scale.recip()));
        for (group, four) in self.clip.parts.chunks(4).enumerate() {
            let near = probe.near(&self.clip.part_bounds(slices.clone(), group));
            if near != 0 {
                four.iter().enumerate().filter(|(lane, _)| near >> lane & 1 == 1).for_each(|(_, &part)| take(part));
            }
        }
    }

    /// The time at which the loop that holds this time began.
    #[inline]
    pub(super) fn lap_start(&self, time: f64) -> f64 {
        let duration = f64::from(self.clip.keys.duration);
        if self.loops && time >= duration { (time / duration).floor() * duration } else { 0.0 }
    }

    #[inline(always)]
    fn over<T>(&self, stretch: Stretch, measure: impl Fn(Range<usize>) -> T, merge: impl Fn(T, T) -> T) -> T {
        match stretch {
            Stretch::WholeStep => self.over_step(measure, merge),
            Stretch::End => measure(self.clip.slices([self.times[1] - self.lap_start(self.times[1]); 2])),
        }
    }

    /// Merges what is measured over the step's slices. A step in which the clip loops has two runs of them.
    #[inline(always)]
    fn over_step<T>(&self, measure: impl Fn(Range<usize>) -> T, merge: impl Fn(T, T) -> T) -> T {
        let (to_end, lap) = (measure(self.clip.slices(self.times)), self.lap_start(self.times[1]));
        if lap == 0.0 {
            return to_end;
        }
        merge(to_end, measure(self.clip.slices([0.0, self.times[1] - f64::from(self.clip.keys.duration)])))
    }

    /// The clip's time halfway between two fractions, and at each, counted from the start of their loop.
    #[inline(always)]
    fn within_lap(&self, fractions: [f32; 2]) -> (f64, [f64; 2]) {
        let ([from, until], [first, last]) = (self.times, self.fractions);
        let mut times = fractions.map(|fraction| match fraction {
            _ if fraction >= last => until,
            _ if fraction <= first => from,
            _ => from + (until - from) * (f64::from(fraction - first) / f64::from(last - first)),
        });
        // A clip that runs so fast that both fractions are one has only jumped.
        if first == last && fractions[0] < last {
            times[1] = from;
        }
        let middle = (times[0] + times[1]) * 0.5;
        let lap = self.lap_start(middle);
        (middle - lap, [times[0] - lap, times[1] - lap])
    }
}

impl Summed for ClipSpan {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&*self.clip.keys).add(self.loops).add(self.times);
    }
}
