//! A query whose numbers have been checked, and its test against one volume.

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use super::QueryHit;
use super::target::Target;
use crate::geometry::{
    Corridor, Detail, Path, Probe, Ray, RayHit, RoughPath, RoughVolume, Sweep, VolumePath, VolumeShape, first_touch,
    fraction_of, last_clear,
};
use crate::model::Shape;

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

/// Parts of a tree, by their numbers among its items.
type Shortlist = SmallVec<[u32; 32]>;

impl<'a> Cast<'a> {
    pub fn new(shape: &'a Shape, ends: [Pose3; 2]) -> Self {
        Self { shape, ends, sweep: Sweep::between(&ends[0], &ends[1]) }
    }

    fn path(&self) -> VolumePath<'_> {
        VolumePath { shape: VolumeShape::Plain(self.shape), path: Path::new(self.sweep) }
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
        let mut parts = Shortlist::new();
        self.culled(target, &mut parts).is_some_and(|it| first_touch(&cast.path(), &it, 0.0, false).is_some())
    }

    /// Its hit on a volume, which for a ray must stand still. One beyond the fraction `wanted` may be left out.
    #[inline]
    pub fn hit(&self, target: &impl Target, wanted: f64) -> Option<QueryHit> {
        let (fraction, distance, contact, parts) = match *self {
            Self::Ray(ray, length) => {
                let RayHit { distance, contact, parts } = match target.shape() {
                    Some(shape) => ray.hit_shape(shape, &target.pose(), length, wanted * length)?,
                    None => ray.hit_tree(&self.culled(target, &mut Shortlist::new())?, length)?,
                };
                (fraction_of(distance, length), distance as f32, contact, parts)
            }
            Self::Shape(ref cast) => {
                let mut shortlist = Shortlist::new();
                let (mover, target) = (&cast.path(), &self.culled(target, &mut shortlist)?);
                let (mut fraction, Detail { parts: [_, parts], contact }) = first_touch(mover, target, 0.0, true)?;
                let mut contact = contact?;
                if !cast.sweep.moves() && target.is_still() {
                    fraction = 0.0;
                } else if fraction > 0.0 {
                    (fraction, contact.depth) = (last_clear(mover, target, fraction, &contact), 0.0);
                }
                (fraction, fraction * self.travel().length(), contact, parts)
            }
        };
        let (side, travel) = (target.side(parts), self.travel());
        Some(QueryHit { side, fraction, distance, contact, is_gone: false, travel, times: None })
    }

    /// The volume. A tree has only the parts that may be hit, and is `None` if none may.
    #[inline(never)]
    fn culled<'a>(&self, target: &'a impl Target, parts: &'a mut Shortlist) -> Option<VolumePath<'a>> {
        if target.shape().is_none() {
            let tree = target.rough();
            let mut cull = |probe: Probe| tree.cull(&[probe], |_, part, _| parts.push(part));
            match self {
                Self::Ray(ray, length) => cull(Probe::of_ray(ray, *length, &tree)?),
                Self::Shape(Cast { shape, ends: [start, end], .. }) => {
                    let path = RoughPath::new(start, end, None);
                    RoughVolume { shape: VolumeShape::Plain(shape), path, moves: true }.probes(&tree, |_, it| cull(it));
                }
            }
            parts.first()?;
        }
        let mut path = target.path();
        path.keep_only(parts);
        Some(path)
    }
}
