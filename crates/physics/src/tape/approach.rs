//! Whether and how nearly a weapon met a volume on a tape. The touches are found by the code that found them then.

use glamx::{Pose3, Vec3};

use super::least_gap::{Low, lower_than};
use super::{QueryNote, Replay};
use crate::geometry::{
    Bounds, Detail, Path, Sweep, VolumePath, VolumeShape, Window, distance, first_time, last_time, pose_between,
};
use crate::handle::{NodeId, VolumeId};
use crate::model::{Envelope, Shape};
use crate::tracks::{KeptTrack, Segment, TrackPair};

/// A volume that strikes, or one node of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Striker {
    /// The volume.
    pub volume: VolumeId,
    /// Its only node that strikes.
    pub node: Option<NodeId>,
    /// It meets a target as that was so many steps before.
    pub lag: u32,
}

/// A weapon and a target at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approach {
    /// The weapon's instant.
    pub instant: f64,
    /// The metres between them. Zero if they touch.
    pub gap: f32,
    /// The weapon's point and the target's that are nearest.
    pub points: [Vec3; 2],
    /// The target.
    pub volume: VolumeId,
    /// Its node that is nearest, where it is a tree.
    pub node: Option<NodeId>,
}

/// Both sides during the part of one step that is asked about.
struct Piece {
    step: usize,
    span: [f32; 2],
    tracks: [KeptTrack; 2],
    node: Option<NodeId>,
}

impl Replay<'_> {
    /// The first touch between two instants, whatever their groups are.
    pub fn first_touch(&self, striker: Striker, target: VolumeId, instants: [f64; 2]) -> Option<Approach> {
        self.pieces(striker, target, instants).filter(|piece| piece.gap_of_boxes() <= 0.0).find_map(|piece| {
            let (fraction, Detail { parts, contact }) = piece.with_pair(|pair| pair.first_touch(piece.span, true))?;
            let (instant, node) = (super::instant(piece.step, fraction), parts[1].iter().next().map(|it| it.node));
            Some(Approach { instant, gap: 0.0, points: [contact?.point; 2], volume: target, node })
        })
    }

    /// Where they are nearest between two instants.
    pub fn nearest(&self, striker: Striker, target: VolumeId, instants: [f64; 2]) -> Option<Approach> {
        let mut pieces: Vec<_> = self.pieces(striker, target, instants).map(|it| (it.gap_of_boxes(), it)).collect();
        pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut least, mut nearest) = (f32::INFINITY, None);
        for (gap_of_boxes, piece) in &pieces {
            if let Some(Low { place, gap }) = (*gap_of_boxes < least).then(|| piece.nearer_than(least)).flatten() {
                (least, nearest) = (gap, Some((piece, place)));
            }
        }
        nearest.and_then(|(piece, fraction)| piece.approach(fraction, target))
    }

    /// Where a query's path is nearest to a target as the query saw that. It was asked at this instant.
    pub fn nearest_to_query(&self, query: &QueryNote, target: VolumeId, instant: f64) -> Option<Approach> {
        let then = instant - self.lag_for(target, self.split(instant).0, query.lag);
        let ((step, fraction), point) = (self.split(then), Shape::sphere(0.0));
        let (kept, shape) = (self.track(target, step)?, query.shape.as_ref().unwrap_or(&point));
        let track = kept.track();
        let mut segment = Segment::new(&track);
        let still = segment.cut([fraction; 2]).pose_bones(None).path(None);
        let ends = beside(query.ends, track.bounds()?, Envelope::new(shape, &Pose3::IDENTITY).reach);
        let along = |sweep: Sweep| VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(sweep) };
        let at = |share: f32| along(Sweep::still(&pose_between(&ends, share)));
        let pair = [&along(Sweep::between(&ends[0], &ends[1])), &still];
        let within = |margin: f32| {
            let window = Window { from: 0.0, until: 1.0, margin: margin.into() };
            Some([first_time(pair, window)?, last_time(pair, window)?].map(|share| share as f32))
        };
        let gap = |share: f32| distance([&at(share), &still]).map_or(f32::INFINITY, |it| it.0);
        approach([&at(lower_than(f32::INFINITY, within, gap)?.place), &still], instant, target)
    }

    /// The corners of a box around all of a volume's motion in a step.
    pub fn corners(&self, volume: VolumeId, step: usize) -> Option<[Vec3; 2]> {
        self.track(volume, step)?.track().bounds().map(|Bounds { min, max }| [min.into(), max.into()])
    }

    fn pieces(&self, striker: Striker, target: VolumeId, [from, until]: [f64; 2]) -> impl Iterator<Item = Piece> {
        let last = self.split(until).0;
        ((from.floor() as usize).min(last)..=last).filter_map(move |step| {
            let span = [from, until].map(|instant| (instant - step as f64).clamp(0.0, 1.0) as f32);
            let then = step.saturating_sub(self.lag_for(target, step, striker.lag.into()) as usize);
            let tracks = [self.track(striker.volume, step)?, self.track(target, then)?];
            Some(Piece { step, span, tracks, node: striker.node })
        })
    }
}

impl Piece {
    fn with_pair<T>(&self, ask: impl FnOnce(TrackPair<'_, '_>) -> T) -> T {
        let strikes = self.node.zip(self.tracks[0].tree()).map(|(node, tree)| tree.parts_of(node));
        let [mine, theirs] = self.tracks.each_ref().map(KeptTrack::track);
        ask(TrackPair { strikes: strikes.as_deref(), ..TrackPair::new([&mine, &theirs], 0.0) })
    }

    fn gap_of_boxes(&self) -> f32 {
        let [Some(a), Some(b)] = self.tracks.each_ref().map(|it| it.track().bounds()) else { return f32::INFINITY };
        (a.min - b.max).max(b.min - a.max).max(glamx::Vec3A::ZERO).length()
    }

    fn nearer_than(&self, least: f32) -> Option<Low> {
        self.with_pair(|pair| {
            let within = |margin: f32| {
                let pair = TrackPair { margin, ..pair };
                Some([pair.first_time(self.span)?, pair.last_time(self.span)?])
            };
            let gap = |fraction: f32| pair.within([fraction; 2], None, distance).map_or(f32::INFINITY, |it| it.0);
            lower_than(least, within, gap)
        })
    }

    fn approach(&self, fraction: f32, target: VolumeId) -> Option<Approach> {
        let instant = super::instant(self.step, fraction);
        self.with_pair(|pair| pair.within([fraction; 2], None, |paths| approach(paths, instant, target)))
    }
}

/// For two that stand.
fn approach(paths: [&VolumePath<'_>; 2], instant: f64, volume: VolumeId) -> Option<Approach> {
    let (gap, contact) = distance(paths)?;
    let gap = gap.max(0.0);
    let points = [0.5, -0.5].map(|side| contact.point + contact.normal * gap * side);
    let (mut node, mut least) = (None, f64::INFINITY);
    paths[1].each_part(1.0, |part, shape| {
        if let Some((gap, _)) = shape.gap_from(points[1].as_dvec3(), f64::INFINITY).filter(|it| it.0 < least) {
            (node, least) = (part, gap);
        }
    });
    Some(Approach { instant, gap, points, volume, node })
}

/// The stretch of a path that is beside a box, for a shape of this reach. A ray can be ten thousand kilometres long.
fn beside(ends: [Pose3; 2], Bounds { min, max }: Bounds, reach: f32) -> [Pose3; 2] {
    let [from, to] = ends.map(|end| end.translation.as_dvec3());
    let (middle, radius) = (min.midpoint(max).as_dvec3(), f64::from(min.distance(max) / 2.0 + reach));
    let (way, length) = ((to - from).normalize_or_zero(), from.distance(to));
    [-radius, radius].map(|beyond| {
        let gone = ((middle - from).dot(way) + beyond).max(0.0).min(length);
        let turned = pose_between(&ends, if length > 0.0 { (gone / length) as f32 } else { f32::from(beyond > 0.0) });
        Pose3::from_parts((from + way * gone).as_vec3(), turned.rotation)
    })
}
