//! Turns fitted bounds into the proxy boxes that would give them.

use glamx::{DAffine3, DMat3, DPose3, DVec3, Pose3, Vec3};
use hitmask_physics::ShapeView;

use crate::bounds::BoundOrigin;
use crate::math::{affine, box_corners, narrow, nearest_rotation, widen};
use crate::model::Model;

/// A proxy's name repeats at most this many characters of its bone's. Blender cuts names at 63 bytes.
const NAME_CHARS: usize = 48;

/// A proxy, in its parent's own space.
pub(crate) struct FittedBox {
    pub name: String,
    /// The parent's number in the file.
    pub parent: usize,
    pub pose: Pose3,
    pub corners: [Vec3; 8],
}

/// One for each fitted bound. `stretch` gives what takes a node's own space into its rigid frame, by its file's number.
pub(crate) fn fitted_boxes(model: &Model, stretch: impl Fn(usize) -> DMat3) -> Vec<FittedBox> {
    let fitted_box = |node| {
        let bound = model.bound(node).filter(|bound| bound.origin == BoundOrigin::Fitted)?;
        let (letter, half) = match bound.shape.view() {
            ShapeView::Sphere { radius } => ('S', Vec3::splat(radius)),
            ShapeView::Capsule { half_length, radius } => ('C', Vec3::Y * half_length + radius),
            ShapeView::Cuboid { half_sides } => ('B', half_sides),
            _ => return None,
        };
        let parent = model.file_index(node)?;
        // The bone's scale will act on the box again, so it is taken out of the corners here.
        let unscale = Some(stretch(parent).inverse()).filter(DMat3::is_finite)?;
        let placed = DAffine3::from_mat3(unscale) * affine(&widen(&bound.offset));
        let pose = DPose3::from_parts(placed.translation, nearest_rotation(&placed.matrix3));
        let corner = |corner: DVec3| pose.inverse_transform_point(placed.transform_point3(corner)).as_vec3();
        // A mirror would turn the faces inside out. Each corner's opposite undoes that.
        let half = half.as_dvec3() * unscale.determinant().signum();
        let bone: String = model.tree().name(node)?.chars().take(NAME_CHARS).collect();
        let name = format!("ABV {letter}nC {bone}");
        Some(FittedBox { name, parent, pose: narrow(&pose), corners: box_corners(-half, half).map(corner) })
    };
    model.tree().nodes().filter_map(fitted_box).collect()
}
