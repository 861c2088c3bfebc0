//! Keeps the inner edges of a mesh from tripping what slides or rolls over them.
//!
//! Parry meets each triangle alone, so the edge of the next triangle of a floor looks like a kerb.
//! Such a contact is known by a neighbouring triangle that goes on from its point in the direction
//! of its normal. That takes no list of neighbours, and holds for any winding and for split vertices.
//!
//! Rapier's manifolds for such pieces are emptied, and hitmask's own contacts skip them.

use glamx::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::{Shape, Triangle};
use rapier3d::prelude::ContactManifold;
use smallvec::SmallVec;

/// A normal is its triangle's own if the cosine between them is above this: about a quarter of a degree.
const FACE_COSINE: f32 = 0.99999;

/// A neighbour goes on in a direction if it rises by this much for each metre.
const LEAST_RISE: f32 = 0.002;

/// An overlap of more than this many metres is no mere resting contact.
const SUNK: f32 = 0.01;

/// A manifold as one of its two shapes sees it.
struct Seen {
    triangle: Triangle,
    /// Out of the triangle.
    normal: Vec3,
    /// The deepest point on the triangle, and the gap there.
    deepest: Option<(Vec3, f32)>,
}

/// Empties the manifolds at the inner edges of `shape`, if it is made of triangles. It is side 0 or 1 of them.
pub(super) fn smooth(shape: &dyn Shape, side: usize, manifolds: &mut [ContactManifold]) {
    let (mesh, field) = (shape.as_trimesh(), shape.as_heightfield());
    if manifolds.len() < 2 || (mesh.is_none() && field.is_none()) {
        return;
    }
    let see = |manifold: &ContactManifold| {
        let number = [manifold.subshape1, manifold.subshape2][side];
        let triangle = mesh.map(|mesh| mesh.triangle(number)).or_else(|| field?.triangle_at_id(number))?;
        let deepest = manifold.find_deepest_contact().map(|it| ([it.local_p1, it.local_p2][side], it.dist));
        Some(Seen { triangle, normal: [manifold.local_n1, manifold.local_n2][side], deepest })
    };
    let Some(seen) = manifolds.iter().map(see).collect::<Option<SmallVec<[Seen; 16]>>>() else { return };
    let ghosts: SmallVec<[bool; 64]> = seen.iter().map(|one| one.is_ghost(&seen)).collect();
    let overlaps = |ghost: bool, depth: f32| {
        seen.iter().zip(&ghosts).any(|(one, &is)| is == ghost && one.deepest.is_some_and(|(_, gap)| gap < -depth))
    };
    // What is sunk so deep that it has only such contacts must keep them, or it would fall through.
    if overlaps(false, 0.0) || !overlaps(true, SUNK) {
        manifolds.iter_mut().zip(ghosts).filter(|(_, ghost)| *ghost).for_each(|(manifold, _)| manifold.points.clear());
    }
}

impl Seen {
    fn is_ghost(&self, all: &[Self]) -> bool {
        let Some((point, _)) = self.deepest else { return false };
        if self.triangle.normal().is_some_and(|face| face.dot(self.normal).abs() > FACE_COSINE) {
            return false;
        }
        // Parry's point can be some tenths of a millimetre from the edge.
        let near = 1e-3 + 1e-6 * point.abs().max_element();
        let rises = |corner: Vec3| (corner - point).dot(self.normal) > near / 4.0 + LEAST_RISE * corner.distance(point);
        all.iter().any(|Self { triangle, .. }| {
            let Triangle { a, b, c } = *triangle;
            (point.max(a.min(b).min(c)).min(a.max(b).max(c)) - point).abs().max_element() <= near
                && [a, b, c].into_iter().any(rises)
                && triangle.distance_to_local_point(point, true) <= near
        })
    }
}
