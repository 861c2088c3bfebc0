//! A blend from one pose into a clip.
//!
//! A blend does not go from key to key in lines and arcs, as a sweep needs. So it is baked into a short clip of its
//! own, whose keys lie at fixed times of the clip that it leads into. That makes it the same motion at any step rate.

use std::sync::Arc;

use glamx::{Pose3, Vec3};

use super::fitted::FittedClip;
use super::keys::{Keys, NodeKeys};
use super::{Bends, ClipSpan};
use crate::checksum::{Checksum, Summed};
use crate::geometry::pose_between;
use crate::model::{VolumeTree, is_near};

/// A blend has a key so often, but no more than so many, beside those of its clip.
const KEYS_PER_SECOND: f32 = 60.0;
const MOST_KEYS: f32 = 64.0;

/// A looping clip fades for at most so many loops, which bounds the work.
const MOST_LOOPS: f32 = 8.0;

/// A node that differs by more than this on the two sides of a key is cut there.
const CUT: f32 = 1e-3;

/// Each node's pose from its parent and its size at one instant, before any scale of the volume.
pub(crate) struct Figure {
    pub poses: Vec<Pose3>,
    pub sizes: Option<Vec<Vec3>>,
}

#[derive(Clone)]
pub(super) struct Fade {
    blend: Arc<FittedClip>,
    /// The time of the other clip at which it starts.
    start: f64,
    /// What the running step plays: the blend, the other clip, or one and then the other.
    span: ClipSpan,
}

impl Figure {
    /// At the two ends of a stretch of a span that has no bend in it.
    pub fn of(span: &ClipSpan, fractions: [f32; 2]) -> [Self; 2] {
        let mut sampler = span.sampler(fractions);
        let (first, last) = span.tree().nodes().map(|node| <(Pose3, Pose3)>::from(sampler.unscaled(node))).unzip();
        let (first_sizes, last_sizes) = sampler.sizes().map(|sizes| sizes.0.into()).unzip();
        [Self { poses: first, sizes: first_sizes }, Self { poses: last, sizes: last_sizes }]
    }

    /// A step in which each bone takes one arc from one figure to another.
    pub(super) fn span_between([first, last]: [&Self; 2], tree: &VolumeTree, dt: f32) -> ClipSpan {
        let (mut nodes, dt) = (vec![NodeKeys::default(); first.poses.len()], dt.max(f32::MIN_POSITIVE));
        first.add_blend(&mut nodes, 0.0, last, 0.0);
        first.add_blend(&mut nodes, dt, last, 1.0);
        let span = ClipSpan::resting(bake(tree.unscaled(), dt, &nodes, &[]), tree.scale(), 0.0);
        ClipSpan { times: [0.0, dt.into()], ..span }
    }

    /// Gives each node a key that is this share of the way to another figure, unless it has just that key already.
    fn add_blend(&self, nodes: &mut [NodeKeys], time: f32, other: &Self, share: f32) {
        for (node, NodeKeys { positions, rotations, sizes }) in nodes.iter_mut().enumerate() {
            let pose = pose_between(&[self.poses[node], other.poses[node]], share);
            let last = positions.last().zip(rotations.last()).filter(|(last, _)| last.0 == time);
            if !last.is_some_and(|(at, turned)| is_near(&Pose3::from_parts(at.1, turned.1), &pose, CUT)) {
                positions.push((time, pose.translation));
                rotations.push((time, pose.rotation));
            }
            if self.sizes.is_some() || other.sizes.is_some() {
                let [from, to] = [self, other].map(|it| it.sizes.as_ref().map_or(Vec3::ONE, |sizes| sizes[node]));
                sizes.push((time, from.lerp(to, share)));
            }
        }
    }
}

impl Fade {
    /// From a pose into the clip of a span that is at rest.
    pub fn new(present: &Figure, into: &ClipSpan, seconds: f32) -> Self {
        let seconds = if into.loops { seconds.min(MOST_LOOPS * into.clip.keys.duration) } else { seconds };
        let start = into.times[1];
        let whole = ClipSpan {
            loops: into.loops,
            times: [start, start + f64::from(seconds)],
            ..ClipSpan::resting(into.clip.clone(), 1.0, start)
        };
        let count = (seconds * KEYS_PER_SECOND).round().clamp(1.0, MOST_KEYS) as u8;
        let mut edges: Bends = (0..=count).map(|key| f32::from(key) / f32::from(count)).collect();
        whole.add_bends(&mut edges);
        edges.push(((f64::from(into.clip.keys.duration) - start) as f32 / seconds).clamp(0.0, 1.0));
        edges.retain(|edge| *edge == 1.0 || *edge < 1.0 - 1e-3);
        edges.sort_unstable_by(f32::total_cmp);
        edges.dedup_by(|later, earlier| *later - *earlier < 1e-3 && *later < 1.0 || later == earlier);

        let (mut nodes, mut travel) = (vec![NodeKeys::default(); present.poses.len()], vec![(0.0, Vec3::ZERO)]);
        for &shares in edges.array_windows::<2>() {
            for (share, figure) in shares.into_iter().zip(Figure::of(&whole, shares)) {
                present.add_blend(&mut nodes, share * seconds, &figure, share);
            }
            travel.push((shares[1] * seconds, travel[travel.len() - 1].1 + whole.travel(shares)));
        }
        Self { blend: bake(whole.tree(), seconds, &nodes, &travel), start, span: into.clone() }
    }

    #[inline]
    pub fn span(&self) -> &ClipSpan {
        &self.span
    }

    /// The time of the other clip at which it is over.
    pub fn end(&self) -> f64 {
        self.start + f64::from(self.blend.keys.duration)
    }

    /// Follows the other clip's time as that goes back by a loop.
    pub fn shift(&mut self, seconds: f64) {
        self.start += seconds;
    }

    /// Works out what is played while the other clip runs through this span.
    #[cold]
    pub fn show(&mut self, other: &ClipSpan) {
        let ([from, until], [first, last], end) = (other.times, other.fractions, self.end());
        let times = other.times.map(|time| (time - self.start).max(0.0));
        let blend = ClipSpan { clip: self.blend.clone(), loops: false, times, ..other.clone() };
        if until < end {
            self.span = blend;
            return;
        }
        self.span = other.clone();
        if from < end {
            self.span.follow(&blend, first + (last - first) * ((end - from) / (until - from)) as f32);
        }
    }
}

fn bake(tree: &VolumeTree, seconds: f32, nodes: &[NodeKeys], travel: &[(f32, Vec3)]) -> Arc<FittedClip> {
    let keys = Keys::new(tree.parents(), tree.rest_poses(), seconds, nodes, travel);
    Arc::new(FittedClip::new(Arc::new(keys), "", tree.clone(), None))
}

impl Summed for Fade {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&*self.blend.keys).add(self.start);
    }
}
