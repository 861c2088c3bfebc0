//! The surface that one part holds, summed up: how much there is, where it lies, and how it spreads.

use std::collections::BTreeMap;

use glamx::{DAffine3, DMat3, DQuat, DVec3};

use super::trial::Trial;
use crate::fit::parts::Parts;
use crate::fit::resting::RestingMesh;
use crate::layout::Layout;
use crate::math::{extent, frame_along};

/// How much hair and cloth count, beside other skin.
pub(super) const LOOSE_WEIGHT: f32 = 0.4;

/// In its part's own frame.
pub(super) struct Patch {
    pub area: f64,
    pub centre: DVec3,
    /// The covariance of the surface's points.
    pub spread: DMat3,
    /// Its vertices, and the middles of the edges that leave it.
    outline: Vec<DVec3>,
    /// The model's own axes.
    upright: DQuat,
}

/// The patch of each part that has any area, by its place.
pub(super) fn patches(layout: &Layout, meshes: &[RestingMesh], parts: &Parts) -> BTreeMap<usize, Patch> {
    let mut patches = BTreeMap::new();
    let empty =
        || Patch { area: 0.0, centre: DVec3::ZERO, spread: DMat3::ZERO, outline: Vec::new(), upright: DQuat::IDENTITY };
    for mesh in meshes {
        let local = |part: usize, point: DVec3| layout.rest(part).frame.inverse_transform_point(point);
        for (vertex, &point) in mesh.points.iter().enumerate() {
            let Some(part) = parts.of_vertex(mesh, vertex) else { continue };
            patches.entry(part).or_insert_with(empty).outline.push(local(part, point));
        }
        for [a, b, c] in mesh.triangles() {
            // The middles of its edges give a triangle's centre and spread exactly. Each end of an edge takes half.
            let share = mesh.area_of([a, b, c]) / 6.0;
            for (from, to) in [(a, b), (b, c), (c, a), (b, a), (c, b), (a, c)] {
                let Some((bone, part)) = mesh.bones[from].zip(parts.of_vertex(mesh, from)) else { continue };
                let weight = if parts.is_loose[bone] { share * f64::from(LOOSE_WEIGHT) } else { share };
                let (patch, middle) = (
                    patches.entry(part).or_insert_with(empty),
                    local(part, mesh.points[from].midpoint(mesh.points[to])),
                );
                patch.area += weight;
                patch.centre += middle * weight;
                patch.spread += outer(middle) * weight;
                patch.outline.extend((parts.of_vertex(mesh, to) != Some(part)).then_some(middle));
            }
        }
    }
    for (&place, patch) in &mut patches {
        patch.upright = layout.rest(place).frame.rotation.inverse();
        patch.centre /= patch.area;
        patch.spread = patch.spread / patch.area - outer(patch.centre);
    }
    patches.retain(|_, patch| (patch.size() as f32).is_normal());
    patches
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Patch {
    /// The root of the mean squared distance from its centre.
    pub fn size(&self) -> f64 {
        self.spread.diagonal().element_sum().sqrt()
    }

    /// Its standard deviation along each axis of a frame.
    pub fn deviations(&self, frame: DQuat) -> DVec3 {
        DVec3::from_array(DVec3::AXES.map(|axis| (frame * axis).dot(self.spread * (frame * axis)).max(0.0).sqrt()))
    }

    /// The frames that a shape may suit it in: along its spread, along its bone, and square to the model.
    pub fn frames(&self) -> [DQuat; 3] {
        [self.principal_frame(), DQuat::IDENTITY, self.upright]
    }

    pub fn box_along(&self, frame: DQuat) -> Trial {
        let (min, max) = extent(self.outline.iter().map(|&point| frame.inverse() * point)).unwrap_or_default();
        let (centre, half) = ((frame * min.midpoint(max)).as_vec3(), ((max - min) / 2.0).as_vec3());
        Trial { is_capsule: false, centre, rotation: frame.as_quat(), half }.squared()
    }

    /// The smallest box around it along any of its frames, grown on each side by a share of its middle side.
    pub fn grown_box(&self, share: f32) -> Trial {
        let [first, others @ ..] = self.frames().map(|frame| self.box_along(frame));
        let smaller = |a: Trial, b: Trial| if b.half.element_product() < a.half.element_product() { b } else { a };
        let smallest @ Trial { half, .. } = others.into_iter().fold(first, smaller);
        let middle = 2.0 * (half.element_sum() - half.min_element() - half.max_element());
        Trial { half: half + share * middle, ..smallest }
    }

    /// The frame whose Y is the way that it spreads most, and whose X is the next.
    fn principal_frame(&self) -> DQuat {
        let widest = |across: DVec3| {
            let again = |way: DVec3, _| (self.spread * way).reject_from_normalized(across).normalize_or(way);
            // Any start will do that is square to no likely axis.
            (0..64).fold(DVec3::new(0.48, 0.64, 0.6), again)
        };
        let long = widest(DVec3::ZERO);
        frame_along(long, widest(long))
    }

    /// How unlike another patch it is once it is moved by `into_other`, as a share of its size.
    pub fn mismatch(&self, other: &Self, into_other: &DAffine3) -> f64 {
        let spread = into_other.matrix3 * self.spread * into_other.matrix3.transpose() - other.spread;
        let spread = spread.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        let size = self.size().max(other.size());
        into_other.transform_point3(self.centre).distance(other.centre) / size + spread / (size * size)
    }
}
