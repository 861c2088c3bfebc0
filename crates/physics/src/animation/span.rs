//! The stretch of a clip that a tree plays in one step.

use std::ops::Range;
use std::sync::Arc;

use glamx::{Pose3, Vec2, Vec3};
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
///
/// A tree whose clip or timing changes within the step has a chain of such *pieces*. This is the last.
#[derive(Clone)]
pub(crate) struct ClipSpan {
    pub(super) clip: Arc<FittedClip>,
    pub(super) loops: bool,
    /// The tree's.
    pub(super) scale: f32,
    /// The first is within the clip. The second goes past its end if it loops in the step.
    pub(super) times: [f64; 2],
    pub(super) fractions: [f32; 2],
    /// The cosine and the sine of the angle by which its root motion is turned, from X towards Z.
    pub(super) veer: Vec2,
    pub(super) before: Option<Arc<Before>>,
}

/// What a tree played earlier in the step, and the fraction at which it was cut from that.
pub(super) struct Before {
    span: ClipSpan,
    until: f32,
}

/// Tells something of a run of a clip's slices.
trait Measure<T>: Fn(&FittedClip, Range<usize>) -> T {}

impl<T, F: Fn(&FittedClip, Range<usize>) -> T> Measure<T> for F {}

/// Gives the poses of a tree's nodes at the two ends of a stretch of the step with no bend in it.
pub(crate) struct SpanSampler<'a> {
    span: &'a ClipSpan,
    sampler: Sampler<'a>,
}

impl SpanSampler<'_> {
    #[inline(always)]
    pub fn poses(&mut self, node: NodeId) -> [Pose3; 2] {
        let (poses, scale) = (self.unscaled(node), self.span.scale);
        if scale == 1.0 { poses } else { [scaled_pose(&poses[0], scale), scaled_pose(&poses[1], scale)] }
    }

    /// The same, before the volume's scale.
    #[inline(always)]
    pub(super) fn unscaled(&mut self, node: NodeId) -> [Pose3; 2] {
        self.span.clip.poses(&mut self.sampler, node)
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
    /// It stands at one time of a clip.
    pub(super) fn resting(clip: Arc<FittedClip>, scale: f32, time: f64) -> Self {
        Self { clip, loops: false, scale, times: [time; 2], fractions: [0.0, 1.0], veer: Vec2::X, before: None }
    }

    /// Has it take over from another at this fraction of the step.
    pub(super) fn follow(&mut self, earlier: &Self, until: f32) {
        let span = earlier.piece([until.next_down(); 2]).clone();
        self.before = (until > 0.0).then(|| Arc::new(Before { span, until }));
    }

    /// Has it stand where it ends the step.
    pub fn stand(&mut self) {
        (self.times, self.fractions) = ([self.times[1] - self.lap_start(self.times[1]); 2], [0.0, 1.0]);
        self.before = None;
    }

    /// The tree that it poses, before any scale.
    #[inline]
    pub fn tree(&self) -> &VolumeTree {
        &self.clip.tree
    }

    #[inline]
    pub fn moves(&self) -> bool {
        self.times[0] != self.times[1] || self.before.is_some()
    }

    #[inline]
    pub fn has_frames(&self) -> bool {
        self.clip.keys.frames.is_some()
    }

    /// Whether it only holds the pose in which an earlier span has left the tree.
    pub fn rests_at(&self, last: &Self) -> bool {
        Arc::ptr_eq(&self.clip, &last.clip)
            && self.scale == last.scale
            && self.before.is_none()
            && self.times == [last.times[1] - last.lap_start(last.times[1]); 2]
    }

    /// For two fractions of the step that have no bend between them.
    #[inline]
    pub fn sampler(&self, fractions: [f32; 2]) -> SpanSampler<'_> {
        let span = self.piece(fractions);
        let (middle, times) = span.within_lap(fractions);
        SpanSampler { span, sampler: Sampler::within(&span.clip.keys, middle, times) }
    }

    /// Whether it has root motion in the step.
    #[inline]
    pub fn travels(&self) -> bool {
        let travels = |piece: &Self| piece.clip.travels() && piece.times[0] != piece.times[1];
        travels(self) || self.earlier().any(|before| travels(&before.span))
    }

    /// Its root motion between two fractions that have no bend between them, in the volume's space.
    pub fn travel(&self, fractions: [f32; 2]) -> Vec3 {
        let SpanSampler { span, mut sampler } = self.sampler(fractions);
        let way = if span.clip.travels() { sampler.travel() * span.scale } else { Vec3::ZERO };
        let turned = span.veer.rotate(Vec2::new(way.x, way.z));
        Vec3::new(turned.x, way.y, turned.y)
    }

    /// Adds the fractions at which it starts, stops, passes a key, loops or cuts to another piece.
    #[inline]
    pub fn add_bends(&self, bends: &mut Bends) {
        self.add_own_bends(bends);
        if self.before.is_some() {
            self.add_earlier_bends(bends);
        }
    }

    #[cold]
    fn add_earlier_bends(&self, bends: &mut Bends) {
        for Before { span, until } in self.earlier() {
            let mut own = Bends::new();
            span.add_own_bends(&mut own);
            bends.extend(own.into_iter().filter(|bend| bend < until).chain([*until]));
        }
    }

    #[inline]
    fn add_own_bends(&self, bends: &mut Bends) {
        if self.times[0] == self.times[1] {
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
        self.over_step(FittedClip::bounds, |a, b| Some(a?.merged(b?))).map(|it| it.scaled(self.scale))
    }

    /// The most that any of the tree's shapes grows and shrinks in the step, in metres.
    #[inline]
    pub fn growth(&self) -> f32 {
        let is_sized = (self.clip.keys.has_sizes() || self.before.is_some()) && self.moves();
        if is_sized { self.over_step(FittedClip::growth, |a, b| a + b) * self.scale } else { 0.0 }
    }

    /// Around a box that a node carries, throughout the step, in the volume's space.
    #[inline]
    pub fn carried_bounds(&self, node: NodeId, carried: Bounds) -> Bounds {
        self.over_step(|clip, slices| clip.frame_bounds(slices, node).carry(carried, self.scale), Bounds::merged)
    }

    /// Around a shape that a node carries, in the volume's space.
    #[inline(always)]
    pub fn carried_capsule(&self, stretch: Stretch, node: NodeId, shape: &Envelope) -> BakedCapsule {
        self.over(stretch, |clip, slices| clip.frame_bounds(slices, node), FrameBounds::merged)
            .carry_capsule(shape, self.scale)
    }

    /// Whether a probe may touch any part. Nothing is sampled.
    #[inline(always)]
    pub fn may_touch(&self, stretch: Stretch, probe: &LocalProbe) -> bool {
        let (probe, groups) = (probe.scaled(self.scale.recip()), 0..self.clip.parts.len().div_ceil(4));
        let is_near = |clip: &FittedClip, slices: Range<usize>| {
            // A lane beyond the last part has an empty box, which nothing is near.
            groups.clone().any(|group| probe.near(&clip.part_bounds(slices.clone(), group)) != 0)
        };
        self.over(stretch, is_near, |a, b| a || b)
    }

    /// Lists the parts that a probe may touch between two fractions with no bend between them, by their numbers
    /// among the tree's items. Nothing is sampled.
    #[inline]
    pub fn cull(&self, fractions: [f32; 2], probe: &LocalProbe, mut take: impl FnMut(u32)) {
        let piece @ Self { clip, .. } = self.piece(fractions);
        let (slices, probe) = (clip.slices(piece.within_lap(fractions).1), probe.scaled(self.scale.recip()));
        for (group, four) in clip.parts.chunks(4).enumerate() {
            let near = probe.near(&clip.part_bounds(slices.clone(), group));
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

    /// The time of its last piece's clip at a fraction of the step.
    #[inline(always)]
    pub(super) fn time_at(&self, fraction: f32) -> f64 {
        let ([from, until], [first, last]) = (self.times, self.fractions);
        match fraction {
            _ if fraction >= last => until,
            _ if fraction <= first => from,
            _ => from + (until - from) * (f64::from(fraction - first) / f64::from(last - first)),
        }
    }

    /// The pieces before the last, latest first.
    #[inline]
    fn earlier(&self) -> impl Iterator<Item = &Before> {
        std::iter::successors(self.before.as_deref(), |before| before.span.before.as_deref())
    }

    /// The piece that holds two fractions. At the instant of a cut, it is the later one.
    #[inline(always)]
    pub(super) fn piece(&self, [from, until]: [f32; 2]) -> &Self {
        let mut piece = self;
        while let Some(before) = piece.before.as_deref().filter(|before| (from + until) * 0.5 < before.until) {
            piece = &before.span;
        }
        piece
    }

    #[inline(always)]
    fn over<T>(&self, stretch: Stretch, measure: impl Measure<T>, merge: impl Fn(T, T) -> T) -> T {
        match stretch {
            Stretch::WholeStep => self.over_step(measure, merge),
            Stretch::End => measure(&self.clip, self.clip.slices([self.times[1] - self.lap_start(self.times[1]); 2])),
        }
    }

    /// Merges what is measured over the step's slices.
    #[inline(always)]
    fn over_step<T>(&self, measure: impl Measure<T>, merge: impl Fn(T, T) -> T) -> T {
        let to_end = measure(&self.clip, self.clip.slices(self.times));
        let is_all = self.before.is_none() && self.lap_start(self.times[1]) == 0.0;
        if is_all { to_end } else { self.merge_other_runs(to_end, measure, merge) }
    }

    /// A piece that loops has a second run of slices, and each earlier piece has its own.
    #[cold]
    fn merge_other_runs<T>(&self, mut all: T, measure: impl Measure<T>, merge: impl Fn(T, T) -> T) -> T {
        if self.lap_start(self.times[1]) > 0.0 {
            let second_lap = [0.0, self.times[1] - f64::from(self.clip.keys.duration)];
            all = merge(all, measure(&self.clip, self.clip.slices(second_lap)));
        }
        let Some(Before { span, .. }) = self.before.as_deref() else { return all };
        span.merge_other_runs(merge(all, measure(&span.clip, span.clip.slices(span.times))), measure, merge)
    }

    /// The clip's time halfway between two fractions, and at each, counted from the start of their loop.
    #[inline(always)]
    pub(super) fn within_lap(&self, fractions: [f32; 2]) -> (f64, [f64; 2]) {
        let ([first, last], mut times) = (self.fractions, fractions.map(|fraction| self.time_at(fraction)));
        // A clip that runs so fast that both fractions are one has only jumped.
        if first == last && fractions[0] < last {
            times[1] = self.times[0];
        }
        let middle = (times[0] + times[1]) * 0.5;
        let lap = self.lap_start(middle);
        (middle - lap, [times[0] - lap, times[1] - lap])
    }
}

impl Summed for ClipSpan {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&*self.clip.keys).add(self.loops).add(self.times).add(self.veer.to_array());
    }
}
