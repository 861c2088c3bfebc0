//! Whether and how nearly a weapon met a volume on a tape. The touches are found by the code that found them then.

use glamx::{Pose3, Vec3};

use super::{QueryNote, Replay};
use crate::geometry::{Bounds, Detail, Path, Sweep, VolumePath, VolumeShape, distance, pose_between};
use crate::handle::{NodeId, VolumeId};
use crate::model::{Envelope, Shape};
use crate::tracks::{KeptTrack, Segment, Track, TrackPair};

/// The nearest approach is looked for so often, at the fewest and the most places in a segment of a step, and at so many
/// along a shot.
const LOOKS_IN_A_SECOND: f32 = 180.0;
const LOOKS_IN_A_SEGMENT: [u8; 2] = [3, 60];
const LOOKS_ALONG_A_SHOT: u8 = 24;

/// Then so many of the nearest places are narrowed down, each so many times by the golden ratio.
const PLACES_TO_NARROW: usize = 3;
const NARROWINGS: u8 = 16;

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
    /// The length of the whole step.
    seconds: f32,
    span: [f32; 2],
    tracks: [KeptTrack; 2],
    node: Option<NodeId>,
}

impl Replay<'_> {
    /// The first touch between two instants, whatever their groups are.
    pub fn first_touch(&self, striker: Striker, target: VolumeId, instants: [f64; 2]) -> Option<Approach> {
        self.pieces(striker, target, instants).filter(|piece| piece.least_gap() <= 0.0).find_map(|piece| {
            let (fraction, Detail { parts, contact }) = piece.with_pair(|pair| pair.first_touch(piece.span, true))?;
            let (instant, node) = (super::instant(piece.step, fraction), parts[1].iter().next().map(|it| it.node));
            Some(Approach { instant, gap: 0.0, points: [contact?.point; 2], volume: target, node })
        })
    }

    /// Where they are nearest between two instants.
    pub fn nearest(&self, striker: Striker, target: VolumeId, instants: [f64; 2]) -> Option<Approach> {
        let mut pieces: Vec<_> = self.pieces(striker, target, instants).map(|it| (it.least_gap(), it)).collect();
        pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut valleys, mut least) = (Vec::new(), f32::INFINITY);
        for (least_gap, piece) in &pieces {
            if *least_gap < least {
                let found = Valley::among(piece.places(), |fraction| piece.gap(fraction));
                least = found.iter().map(|valley| valley.gap).fold(least, f32::min);
                valleys.extend(found.into_iter().map(|valley| (valley, piece)));
            }
        }
        let (piece, fraction) = lowest(valleys, |piece, fraction| piece.gap(fraction))?;
        piece.approach(fraction, target)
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
        let at = |share: f32| VolumePath {
            shape: VolumeShape::Plain(shape),
            path: Path::new(Sweep::still(&pose_between(&ends, share))),
        };
        let gap = |share: f32| distance([&at(share), &still]).map_or(f32::INFINITY, |it| it.0);
        let places = (0..=LOOKS_ALONG_A_SHOT).map(|look| f32::from(look) / f32::from(LOOKS_ALONG_A_SHOT)).collect();
        let valleys = Valley::among(places, gap).into_iter().map(|valley| (valley, ())).collect();
        let ((), share) = lowest(valleys, |(), share| gap(share))?;
        approach([&at(share), &still], instant, target)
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
            let seconds = (self.seconds(step as f64 + 1.0) - self.seconds(step as f64)) as f32;
            Some(Piece { step, seconds, span, tracks, node: striker.node })
        })
    }
}

impl Piece {
    fn with_pair<T>(&self, ask: impl FnOnce(TrackPair<'_, '_>) -> T) -> T {
        let strikes = self.node.zip(self.tracks[0].tree()).map(|(node, tree)| tree.parts_of(node));
        let [mine, theirs] = self.tracks.each_ref().map(KeptTrack::track);
        ask(TrackPair { strikes: strikes.as_deref(), ..TrackPair::new([&mine, &theirs], 0.0) })
    }

    /// The gap between their boxes.
    fn least_gap(&self) -> f32 {
        let [Some(a), Some(b)] = self.tracks.each_ref().map(|it| it.track().bounds()) else { return f32::INFINITY };
        (a.min - b.max).max(b.min - a.max).max(glamx::Vec3A::ZERO).length()
    }

    /// The fractions at which to look, in order.
    fn places(&self) -> Vec<f32> {
        let [from, until] = self.span;
        let bends = self.with_pair(|pair| Track::edges(&pair.tracks));
        let inner = bends.into_iter().filter(|&bend| from < bend && bend < until);
        let edges: Vec<f32> = [from].into_iter().chain(inner).chain([until]).collect();
        let within = |&[start, end]: &[f32; 2]| {
            let [fewest, most] = LOOKS_IN_A_SEGMENT;
            let looks = (((end - start) * self.seconds * LOOKS_IN_A_SECOND).round() as u8).clamp(fewest, most);
            (0..looks).map(move |look| start + (end - start) * f32::from(look) / f32::from(looks))
        };
        edges.array_windows().flat_map(within).chain([until]).collect()
    }

    fn gap(&self, fraction: f32) -> f32 {
        self.with_pair(|pair| pair.within([fraction; 2], None, distance)).map_or(f32::INFINITY, |it| it.0)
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

/// A place where the gap is no wider than at the places on each side of it.
#[derive(Clone, Copy)]
struct Valley {
    gap: f32,
    place: f32,
    sides: [f32; 2],
}

impl Valley {
    fn among(places: Vec<f32>, gap: impl Fn(f32) -> f32) -> Vec<Self> {
        let gaps: Vec<f32> = places.iter().map(|&place| gap(place)).collect();
        let valley = |index: usize| {
            let [before, after] = [index.saturating_sub(1), (index + 1).min(places.len() - 1)];
            let is_lowest = gaps[index] <= gaps[before] && gaps[index] <= gaps[after] && gaps[index].is_finite();
            is_lowest.then(|| Self { gap: gaps[index], place: places[index], sides: [places[before], places[after]] })
        };
        (0..places.len()).filter_map(valley).collect()
    }

    /// The same, with the lowest place that a golden-section search finds between its sides.
    fn narrowed(mut self, gap: impl Fn(f32) -> f32) -> Self {
        for _ in 0..NARROWINGS {
            let wider = usize::from(self.sides[1] - self.place > self.place - self.sides[0]);
            let place = self.place + (self.sides[wider] - self.place) * 0.382;
            match gap(place) {
                lower if lower < self.gap => (self.sides[1 - wider], self.place, self.gap) = (self.place, place, lower),
                _ => self.sides[wider] = place,
            }
        }
        self
    }
}

/// The lowest place in any of these valleys, and what that valley belongs to.
fn lowest<T: Copy>(mut valleys: Vec<(Valley, T)>, gap: impl Fn(T, f32) -> f32) -> Option<(T, f32)> {
    valleys.sort_by(|a, b| a.0.gap.total_cmp(&b.0.gap));
    let narrow = |(valley, of): (Valley, T)| (valley.narrowed(|place| gap(of, place)), of);
    let narrowed = valleys.into_iter().take(PLACES_TO_NARROW).map(narrow);
    narrowed.min_by(|a, b| a.0.gap.total_cmp(&b.0.gap)).map(|(valley, of)| (of, valley.place))
}
