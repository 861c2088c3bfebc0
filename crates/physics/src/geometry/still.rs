//! One shape at one instant, for the questions that cover and ties ask of it.

use glamx::{DPose3, DVec3, Pose3};

use super::contact::Nearest;
use super::convex::advance::Window;
use super::cull::bounds::Bounds;
use super::meshes::pieces::{Placed, may_touch};
use super::motion::{Path, Sweep, rounded};
use super::ray::Ray;
use super::ray::cast::RayHit;
use super::volumes::VolumePath;
use crate::event::Contact;
use crate::handle::NodeId;
use crate::model::{Envelope, Shape};

#[derive(Clone)]
pub(crate) struct StillShape {
    pub shape: Shape,
    pub pose: DPose3,
    /// The pose of the bone that carries it, or of its volume if that is no tree.
    bone: DPose3,
}

impl VolumePath<'_> {
    /// Visits the plain shape, or each part of the tree, where it is at this time. Gates are not tested.
    pub fn each_part(&self, time: f64, mut visit: impl FnMut(Option<NodeId>, StillShape)) {
        self.walk(&mut |part| {
            if !part.is_gate {
                let bone = part.motion.at(time);
                visit(part.node, StillShape { shape: part.shape.clone(), pose: bone * part.offset, bone });
            }
            true
        });
    }
}

impl StillShape {
    pub fn bone(&self) -> Pose3 {
        rounded(self.bone)
    }

    pub fn envelope(&self) -> Envelope {
        Envelope::new(&self.shape, &Pose3::IDENTITY)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::along(&self.shape, &self.pose, &Path::new(Sweep::REST).motion())
    }

    /// How far a point is outside it, or the negative of how far inside, and their contact. `None` beyond `limit`.
    pub fn gap_from(&self, point: DVec3, limit: f64) -> Option<(f64, Contact)> {
        let world = Path::new(Sweep::REST);
        let motion = &world.motion();
        let pair = [&Placed::ball(point, 0.0, motion), &Placed::new(&self.shape, self.pose, motion)];
        let nearest = Nearest::between(pair, 1.0, limit)?;
        let contact = nearest.contact();
        Some((if contact.depth > 0.0 { -f64::from(contact.depth) } else { nearest.distance() }, contact))
    }

    /// Its nearest point to this one, which is the point itself if that is inside.
    pub fn nearest_point(&self, point: DVec3) -> Option<DVec3> {
        if let Some(shape) = self.shape.rounded() {
            let (local, half) = (self.pose.inverse_transform_point(point), shape.half.as_dvec3());
            let on_core = local.clamp(-half, half);
            return Some(self.pose.transform_point(on_core + (local - on_core).clamp_length_max(shape.radius.into())));
        }
        let (gap, contact) = self.gap_from(point, f64::INFINITY)?;
        Some(point - contact.normal.as_dvec3() * gap.max(0.0))
    }

    /// Whether a point is in it, or within `margin` of it.
    pub fn holds(&self, point: DVec3, margin: f64) -> bool {
        let world = Path::new(Sweep::REST);
        let motion = &world.motion();
        let pair = [&Placed::ball(point, 0.0, motion), &Placed::new(&self.shape, self.pose, motion)];
        may_touch(pair, Window::at(1.0, margin))
    }

    /// A point that is in both, or between them. `None` if they are further apart than `limit`.
    pub fn shared_point(&self, other: &Self, limit: f64) -> Option<DVec3> {
        let world = Path::new(Sweep::REST);
        let motion = &world.motion();
        let pair = [self, other].map(|it| Placed::new(&it.shape, it.pose, motion));
        Some(Nearest::between(pair.each_ref(), 1.0, limit)?.contact().point.as_dvec3())
    }

    pub fn hit_by(&self, ray: &Ray, length: f64) -> Option<RayHit> {
        ray.hit_shape(&self.shape, &self.pose, length, length)
    }
}
