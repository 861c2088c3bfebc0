//! The contacts of every pair of shapes, for rapier's solver. Parry's own are used wherever it has sound ones.

use glamx::{Pose3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::details::{self, NormalConstraints};
use rapier3d::parry::query::{
    ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher, TrackedContact, TypedWorkspaceData,
    Unsupported, WorkspaceData,
};
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, PackedFeatureId, Shape, ShapeType, TypedShape};
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData};

use super::casts;
use super::dispatcher::{Answer, Dispatcher};
use super::pieces::{LEAST_THICKNESS, box_around, padding, size, visit_parts};
use super::seams::smooth;

/// A box with a half side of over this many metres is cut down to the part that is near the other shape.
const LARGE: f32 = 8.0;

/// Tells rapier that a pair's manifolds come and go, which it learns only from the pair's having a workspace.
///
/// Without one, rapier's solver holds on to manifolds that are gone.
struct ManyManifolds;

impl WorkspaceData for ManyManifolds {
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        TypedWorkspaceData::Custom
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(Self)
    }
}

/// Two shapes, of which `b` is at `pose` in the frame of `a`, and the gap within which contacts are wanted.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub pose: &'a Pose3,
    pub a: &'a dyn Shape,
    pub b: &'a dyn Shape,
    pub prediction: f32,
}

impl Pair<'_> {
    #[inline]
    pub fn update(self, manifolds: &mut Vec<ContactManifold>, workspace: &mut Option<ContactManifoldsWorkspace>) {
        if is_plain(self.a) && is_plain(self.b) {
            manifolds.resize_with(1, ContactManifold::new);
            _ = self.ask_parry([None; 2], &mut manifolds[0]);
            return;
        }
        let padding = padding(self.a, self.b);
        if padding > 0.0 {
            // Parry keeps the points of a pair that has hardly moved, and reads their gaps to tell.
            widen(manifolds, padding);
        }
        Self { prediction: self.prediction + padding, ..self }.find(manifolds, workspace);
        if padding > 0.0 {
            widen(manifolds, -padding);
        }
        smooth(self.a, 0, manifolds);
        smooth(self.b, 1, manifolds);
    }

    /// As parry would, but with our dispatcher for the pieces, and by parts where it has no test or no prediction.
    #[inline]
    fn find(self, manifolds: &mut Vec<ContactManifold>, workspace: &mut Option<ContactManifoldsWorkspace>) {
        use ShapeType::{Ball, HalfSpace, HeightField, TriMesh, Voxels};
        let Self { pose, a, b, prediction } = self;
        let ours: &dyn PersistentQueryDispatcher<ContactManifoldData, ContactData> = &Dispatcher;
        match (a.shape_type(), a.as_composite_shape(), b.shape_type(), b.as_composite_shape()) {
            (_, Some(a), _, Some(b)) => details::contact_manifolds_composite_shape_composite_shape(
                ours, pose, a, b, prediction, manifolds, workspace,
            ),
            (Voxels, _, Voxels, _) => {
                details::contact_manifolds_voxels_voxels_shapes(ours, pose, a, b, prediction, manifolds, workspace);
            }
            (Voxels, _, Ball, _) | (Ball, _, Voxels, _) => {
                workspace.get_or_insert_with(|| ManyManifolds.into());
                details::contact_manifolds_voxels_ball_shapes(pose, a, b, prediction, manifolds);
            }
            (_, Some(_), Voxels | HeightField, _)
            | (HeightField, _, Voxels | HeightField, _)
            | (Voxels, _, HalfSpace, _) => {
                self.by_parts(false, manifolds, workspace);
            }
            (Voxels | HeightField, _, _, Some(_)) | (Voxels, _, HeightField, _) | (HalfSpace, _, Voxels, _) => {
                self.by_parts(true, manifolds, workspace);
            }
            (TriMesh, ..) | (_, _, TriMesh, _) => {
                details::contact_manifolds_trimesh_shape_shapes(ours, pose, a, b, prediction, manifolds, workspace);
            }
            (HeightField, ..) | (_, _, HeightField, _) => {
                details::contact_manifolds_heightfield_shape_shapes(ours, pose, a, b, prediction, manifolds, workspace);
            }
            (Voxels, ..) | (_, _, Voxels, _) => {
                details::contact_manifolds_voxels_shape_shapes(ours, pose, a, b, prediction, manifolds, workspace);
            }
            (_, Some(a), ..) => {
                details::contact_manifolds_composite_shape_shape(
                    ours, pose, a, b, prediction, manifolds, workspace, false,
                );
            }
            (.., Some(b)) => {
                let pose = &pose.inverse();
                details::contact_manifolds_composite_shape_shape(
                    ours, pose, b, a, prediction, manifolds, workspace, true,
                );
            }
            _ => {
                manifolds.resize_with(1, ContactManifold::new);
                // Only two half-spaces have no answer, and they have no manifold either.
                _ = self.update_convex([None; 2], &mut manifolds[0]);
            }
        }
    }

    /// Sets each part of `a`, or of `b` if `splits_b`, against the whole of the other.
    fn by_parts(
        self,
        splits_b: bool,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) {
        workspace.get_or_insert_with(|| ManyManifolds.into());
        let earlier = std::mem::take(manifolds);
        let (split, whole, pose_of_whole) =
            if splits_b { (self.b, self.a, self.pose.inverse()) } else { (self.a, self.b, *self.pose) };
        let near = match whole.as_halfspace() {
            Some(_) => split.compute_local_aabb(),
            None => box_around(whole, &pose_of_whole, self.prediction),
        };
        let mut found = Vec::new();
        visit_parts(split, &near, &mut |part| {
            let offset = part.pose();
            if splits_b {
                Pair { pose: &(*self.pose * offset), b: part.shape, ..self }.find(&mut found, &mut None);
            } else {
                Pair { pose: &offset.inv_mul(self.pose), a: part.shape, ..self }.find(&mut found, &mut None);
            }
            for mut manifold in found.drain(..).filter(|manifold| !manifold.points.is_empty()) {
                if splits_b {
                    manifold.subshape2 = part.number;
                    manifold.set_subshape_pos2(part.offset.copied());
                } else {
                    manifold.subshape1 = part.number;
                    manifold.set_subshape_pos1(part.offset.copied());
                }
                manifolds.push(manifold);
            }
        });
        // Where there are several, rapier itself carries the impulses over, by their places.
        if let ([earlier], [only]) = (&earlier[..], &mut manifolds[..]) {
            only.match_contacts(&earlier.points);
        }
    }

    /// For two convex shapes, with the normals that each allows.
    #[inline]
    pub fn update_convex(
        self,
        normals: [Option<&dyn NormalConstraints>; 2],
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        // Parry has exact tests for these against a box of any size.
        let is_exact = |shape: &dyn Shape| {
            matches!(
                shape.shape_type(),
                ShapeType::Ball | ShapeType::Cuboid | ShapeType::Triangle | ShapeType::HalfSpace
            )
        };
        let large = |shape: &dyn Shape| shape.as_cuboid().copied().filter(|it| it.half_extents.max_element() > LARGE);
        if let Some(cuboid) = large(self.a).filter(|_| !is_exact(self.b)) {
            let (centre, near) = near_part(&cuboid, self.b, self.pose, self.prediction);
            let pair = Pair { pose: &self.pose.append_translation(-centre), a: &near, ..self };
            with_points_shifted(manifold, [centre, Vec3::ZERO], |manifold| pair.ask_parry(normals, manifold))
        } else if let Some(cuboid) = large(self.b).filter(|_| !is_exact(self.a)) {
            let (centre, near) = near_part(&cuboid, self.a, &self.pose.inverse(), self.prediction);
            let pair = Pair { pose: &self.pose.prepend_translation(centre), b: &near, ..self };
            with_points_shifted(manifold, [Vec3::ZERO, centre], |manifold| pair.ask_parry(normals, manifold))
        } else {
            self.ask_parry(normals, manifold)
        }
    }

    #[inline]
    fn ask_parry(
        self,
        [of_a, of_b]: [Option<&dyn NormalConstraints>; 2],
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        let Self { pose, a, b, prediction } = self;
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pose, a, b, of_a, of_b, prediction, manifold)
            .or_else(|Unsupported| self.at_one_point(manifold))
    }

    /// For a custom shape that has no faces to give.
    #[cold]
    fn at_one_point(self, manifold: &mut ContactManifold) -> Answer<()> {
        let earlier = std::mem::take(&mut manifold.points);
        if let Some(contact) = casts::contact(self.pose, self.a, self.b, self.prediction)? {
            let feature = PackedFeatureId::face(0);
            manifold.points.push(TrackedContact::new(contact.point1, contact.point2, feature, feature, contact.dist));
            (manifold.local_n1, manifold.local_n2) = (contact.normal1, contact.normal2);
            manifold.match_contacts(&earlier);
        }
        Ok(())
    }
}

/// Whether a shape is a ball, a capsule or a box that is neither thin nor large. Most are, and need nothing of ours.
#[inline]
fn is_plain(shape: &dyn Shape) -> bool {
    match shape.as_typed_shape() {
        TypedShape::Ball(&Ball { radius }) | TypedShape::Capsule(&Capsule { radius, .. }) => radius >= LEAST_THICKNESS,
        TypedShape::Cuboid(Cuboid { half_extents: half }) => {
            half.min_element() >= LEAST_THICKNESS && half.max_element() <= LARGE
        }
        _ => false,
    }
}

fn widen(manifolds: &mut [ContactManifold], by: f32) {
    manifolds.iter_mut().flat_map(|manifold| &mut manifold.points).for_each(|point| point.dist += by);
}

/// The centre and the shape of the part of a box that is near another shape. Parry's error grows with the box.
///
/// The cuts are so far from the other shape that it is never soonest left through one.
fn near_part(cuboid: &Cuboid, other: &dyn Shape, pose: &Pose3, prediction: f32) -> (Vec3, Cuboid) {
    let (around, half) = (box_around(other, pose, prediction), cuboid.half_extents);
    let depth = (half - around.center().abs()).min_element().max(0.0);
    let reach = around.half_extents() + size(other) + 2.0 * depth;
    let nearest = around.center().max(-half).min(half);
    let near = Aabb::new((nearest - reach).max(-half), (nearest + reach).min(half));
    (near.center(), Cuboid::new(near.half_extents()))
}

/// Runs `update` with each side's points measured from another origin.
fn with_points_shifted<T>(
    manifold: &mut ContactManifold,
    [of_a, of_b]: [Vec3; 2],
    update: impl FnOnce(&mut ContactManifold) -> T,
) -> T {
    let shift = |manifold: &mut ContactManifold, sign: f32| {
        for point in &mut manifold.points {
            (point.local_p1, point.local_p2) = (point.local_p1 + of_a * sign, point.local_p2 + of_b * sign);
        }
    };
    shift(manifold, -1.0);
    let result = update(manifold);
    shift(manifold, 1.0);
    result
}
