//! A query whose numbers have been checked, and its test against one volume.

use glamx::{Pose3, Vec3};

use super::target::Target;
use super::{QueryHit, metres_along};
use crate::geometry::{
    Corridor, Detail, Path, Probe, Ray, RayHit, RoughPath, RoughVolume, Sweep, VolumePath, VolumeShape, Window,
    first_time, first_touch, fraction_of, last_clear,
};
use crate::model::Shape;
use crate::tracks::{Segment, Shortlist};

pub(super) enum Checked<'a> {
    /// With its length.
    Ray(Ray, f64),
    Shape(Cast<'a>),
}

/// A shape on its way between two poses, which may be the same.
pub(super) struct Cast<'a> {
    pub shape: &'a Shape,
    pub ends: [Pose3; 2],
    pub sweep: Sweep,
}

impl<'a> Cast<'a> {
    pub fn new(shape: &'a Shape, ends: [Pose3; 2]) -> Self {
        Self { shape, ends, sweep: Sweep::between(&ends[0], &ends[1]) }
    }

    fn path(&self) -> VolumePath<'_> {
        VolumePath { shape: VolumeShape::Plain(self.shape), path: Path::new(self.sweep) }
    }

    /// All of its way, or only its end if neither it nor its target moves.
    fn window(&self, target: &VolumePath<'_>) -> Window {
        Window { from: if !self.sweep.moves() && target.is_still() { 1.0 } else { 0.0 }, until: 1.0, margin: 0.0 }
    }
}

impl Checked<'_> {
    #[inline]
    pub fn corridor(&self) -> Corridor {
        match self {
            Self::Ray(ray, length) => ray.corridor(*length),
            Self::Shape(cast) => Corridor::around(cast.shape, &cast.sweep),
        }
    }

    #[inline]
    pub fn origin(&self) -> Vec3 {
        match self {
            Self::Ray(ray, _) => ray.origin.as_vec3(),
            Self::Shape(cast) => cast.ends[0].translation,
        }
    }

    /// How far it goes in all.
    #[inline]
    pub fn travel(&self) -> Vec3 {
        match self {
            Self::Ray(ray, length) => (ray.direction * *length).as_vec3(),
            Self::Shape(cast) => cast.ends[1].translation - cast.ends[0].translation,
        }
    }

    pub fn touches(&self, target: &impl Target) -> bool {
        let Self::Shape(cast) = self else { return self.hit(target, 1.0).is_some() };
        self.test_culled(target, |it| first_time([&cast.path(), it], cast.window(it))).is_some()
    }

    /// Its hit on a volume, which for a ray must stand still. One beyond the fraction `wanted` may be left out.
    #[inline]
    pub fn hit(&self, target: &impl Target, wanted: f64) -> Option<QueryHit> {
        let (fraction, distance, contact, parts) = match *self {
            Self::Ray(ray, length) => {
                let RayHit { distance, contact, parts } = match target.plain() {
                    Some((shape, pose)) => ray.hit_shape(shape, &pose, length, wanted * length)?,
                    None => self.test_culled(target, |tree| ray.hit_tree(tree, length))?,
                };
                (fraction_of(distance, length), distance as f32, contact, parts)
            }
            Self::Shape(ref cast) => self.test_culled(target, |target| {
                let (pair, window) = ([&cast.path(), target], cast.window(target));
                let (mut time, Detail { parts: [_, parts], contact }) = first_touch(pair, window, true)?;
                let mut contact = contact?;
                if window.from == window.until {
                    time = 0.0;
                } else if time > 0.0 {
                    (time, contact.depth) = (last_clear(pair, time, &contact), 0.0);
                }
                Some((time as f32, metres_along(self.travel(), time as f32), contact, parts))
            })?,
        };
        let (side, contact, origin, travel) =
            (target.side(parts), contact.on_near_side(), self.origin(), self.travel());
        Some(QueryHit { side, fraction, distance, contact, is_gone: false, origin, travel, times: None })
    }

    /// Runs a test on the volume. A tree has only the parts that may be hit, and is not tested if none may.
    #[inline(never)]
    fn test_culled<T>(&self, target: &impl Target, test: impl FnOnce(&VolumePath<'_>) -> Option<T>) -> Option<T> {
        let (track, span) = target.track();
        let (mut segment, mut parts) = (Segment::new(&track), Shortlist::new());
        segment.cut(span);
        if track.tree().is_some() {
            let (frame, mut probe) = (segment.pose_for_cull().frame(), None);
            match self {
                Self::Ray(ray, length) => probe = Probe::of_ray(ray, *length, segment.bounds(&frame)?, &frame),
                Self::Shape(Cast { shape, ends: [start, end], .. }) => {
                    let cast = RoughVolume {
                        shape: VolumeShape::Plain(shape),
                        path: RoughPath::new(start, end, None),
                        moves: true,
                    };
                    cast.probes(&frame, || None, |_, it| probe = Some(it));
                }
            }
            segment.cull(&frame, &[probe?], &mut parts, |_| ());
            parts.first()?;
        }
        test(&segment.path(Some(&parts)))
    }
}
