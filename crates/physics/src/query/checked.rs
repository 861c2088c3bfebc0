//! A query whose numbers have been checked, and its test against one volume.

use glamx::Pose3;
use smallvec::SmallVec;

use super::QueryHit;
use crate::geometry::{
    Corridor, Detail, Path, Probe, Ray, RayHit, RoughPath, RoughVolume, Sweep, VolumePath, VolumeShape, first_touch,
    fraction_of, last_clear,
};
use crate::handle::VolumeSlot;
use crate::model::Shape;
use crate::view::View;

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

impl Cast<'_> {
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

    pub fn touches(&self, view: View<'_>, volume: VolumeSlot) -> bool {
        let Self::Shape(cast) = self else { return self.hit(view, volume, 1.0).is_some() };
        let mut parts = Shortlist::new();
        self.target(view, volume, &mut parts).is_some_and(|it| first_touch(&cast.path(), &it, 0.0, false).is_some())
    }

    /// Its hit on a volume. One beyond the fraction `wanted` may be left out.
    #[inline]
    pub fn hit(&self, view: View<'_>, volume: VolumeSlot, wanted: f64) -> Option<QueryHit> {
        let View { store, poses, .. } = view;
        let (fraction, distance, contact, parts) = match *self {
            Self::Ray(ray, length) => {
                let RayHit { distance, contact, parts } = match store.volume(volume).shape() {
                    Some(shape) => {
                        ray.hit_shape(shape, &poses.end_of_volume(store, volume), length, wanted * length)?
                    }
                    None => ray.hit_tree(&self.target(view, volume, &mut Shortlist::new())?, length)?,
                };
                (fraction_of(distance, length), distance as f32, contact, parts)
            }
            Self::Shape(ref cast) => {
                let mut shortlist = Shortlist::new();
                let (mover, target) = (&cast.path(), &self.target(view, volume, &mut shortlist)?);
                let (mut fraction, Detail { parts: [_, parts], contact }) = first_touch(mover, target, 0.0, true)?;
                let mut contact = contact?;
                if !cast.sweep.moves() {
                    fraction = 0.0;
                } else if fraction > 0.0 {
                    (fraction, contact.depth) = (last_clear(mover, target, fraction, &contact), 0.0);
                }
                (fraction, fraction * cast.ends[0].translation.distance(cast.ends[1].translation), contact, parts)
            }
        };
        let travel = match self {
            Self::Ray(ray, length) => (ray.direction * *length).as_vec3(),
            Self::Shape(cast) => cast.ends[1].translation - cast.ends[0].translation,
        };
        Some(QueryHit { side: store.side(volume, parts), fraction, distance, contact, travel })
    }

    /// The volume where it is now. A tree has only the parts that may be hit, and is `None` if none may.
    #[inline(never)]
    fn target<'a>(&self, view: View<'a>, volume: VolumeSlot, parts: &'a mut Shortlist) -> Option<VolumePath<'a>> {
        let View { store, poses, .. } = view;
        if store.volume(volume).tree().is_some() {
            let tree = poses.rough(store, volume, false);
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
        let mut target = poses.at_end(store, volume);
        target.keep_only(parts);
        Some(target)
    }
}
