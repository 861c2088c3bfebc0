//! Poses as users give them, and the checks on numbers.

use glamx::{Mat4, Pose3, Quat, Vec3, Vec3A, Vec4};

use crate::error::{Error, Result};

/// How far from 1 the squared length of a rotation may be.
const UNIT_TOLERANCE: f32 = 1e-6;

/// A position (`Vec3`), a rotation (`Quat`) or both (`Pose3`). In 2D those are `Vec2`, `Rot2` and `Pose2`. What is not
/// given stays as it was.
///
/// A type of your own counts as giving both, so moving an actor to one overrides its velocity for that step.
pub trait Placement {
    /// The pose that results when this replaces all or part of `current`.
    fn applied_to(self, current: &Pose3) -> Pose3;

    /// Whether this gives a position. A move that gives none leaves the actor's velocity acting.
    #[doc(hidden)]
    #[inline]
    fn gives_position(&self) -> bool {
        true
    }

    /// Whether this gives a rotation. A move that gives none keeps an earlier spin of the same step.
    #[doc(hidden)]
    #[inline]
    fn gives_rotation(&self) -> bool {
        true
    }
}

impl Placement for Pose3 {
    #[inline]
    fn applied_to(self, _: &Pose3) -> Pose3 {
        self
    }
}

impl Placement for Vec3 {
    #[inline]
    fn applied_to(self, current: &Pose3) -> Pose3 {
        Pose3::from_parts(self, current.rotation)
    }

    #[inline]
    fn gives_rotation(&self) -> bool {
        false
    }
}

impl Placement for Quat {
    #[inline]
    fn applied_to(self, current: &Pose3) -> Pose3 {
        Pose3::from_parts(current.translation, self)
    }

    #[inline]
    fn gives_position(&self) -> bool {
        false
    }
}

/// Cross-fades two clips: moves each of `poses` towards the same node's pose in `towards`, by a `weight` from 0 to 1.
///
/// Positions go in a line, and rotations by the shortest arc.
///
/// # Errors
///
/// If the two lists differ in length, or the weight is out of range. The poses are then as they were.
#[doc(alias = "lerp", alias = "crossfade")]
pub fn blend_poses(poses: &mut [Pose3], towards: &[Pose3], weight: f32) -> Result<()> {
    if poses.len() != towards.len() {
        return Err(Error::WrongPoseCount { nodes: poses.len(), poses: towards.len() });
    }
    if !(0.0..=1.0).contains(&weight) {
        return Err(Error::BadNumber { what: "the weight of a blend", expected: "from 0 to 1", value: weight });
    }
    for (pose, other) in poses.iter_mut().zip(towards) {
        *pose = Pose3::from_parts(
            pose.translation.lerp(other.translation, weight),
            pose.rotation.slerp(other.rotation, weight),
        );
    }
    Ok(())
}

/// A [`Placement`] that has been worked out and checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub pose: Pose3,
    pub gives_position: bool,
    pub gives_rotation: bool,
}

impl Target {
    #[inline]
    pub fn new(place: impl Placement, current: &Pose3) -> Result<Self> {
        let (gives_position, gives_rotation) = (place.gives_position(), place.gives_rotation());
        Ok(Self { pose: checked_pose(place.applied_to(current))?, gives_position, gives_rotation })
    }

    /// The target that gives whatever differs in `to`. `None` if nothing does, or if `to` is no valid pose.
    pub fn from_change(from: &Pose3, to: &Pose3) -> Option<Self> {
        let (gives_position, gives_rotation) = (from.translation != to.translation, from.rotation != to.rotation);
        let pose = (gives_position || gives_rotation).then(|| checked_pose(*to).ok())??;
        Some(Self { pose, gives_position, gives_rotation })
    }

    /// `current`, with the parts that this gives replaced.
    #[inline]
    pub fn over(&self, current: &Pose3) -> Pose3 {
        Pose3::from_parts(
            if self.gives_position { self.pose.translation } else { current.translation },
            if self.gives_rotation { self.pose.rotation } else { current.rotation },
        )
    }
}

/// The position, read with the padding after it, so that it takes one load and no shuffles.
#[inline(always)]
pub(crate) fn padded_position(pose: &Pose3) -> Vec3A {
    Vec3A::from_vec4(pose.translation.extend(f32::from_bits(pose.padding)))
}

/// Whether the pose is finite and its rotation has unit length.
#[inline]
pub(crate) fn is_clean(pose: &Pose3) -> bool {
    // Zero times an infinity or a NaN is a NaN, so one comparison checks everything.
    let poisoned = Vec4::from(pose.rotation) + pose.translation.extend(0.0) * 0.0;
    (poisoned.length_squared() - 1.0).abs() <= UNIT_TOLERANCE
}

/// True only if each pose [is clean](is_clean). It checks four at once, and may be false for vast positions.
pub(crate) fn are_clean(poses: &[Pose3]) -> bool {
    let (fours, rest) = poses.as_chunks::<4>();
    let (mut faults, mut sum) = (0, Vec3A::ZERO);
    for four in fours {
        let squares = |place: usize| Vec4::from(four[place].rotation) * Vec4::from(four[place].rotation);
        let terms = Mat4::from_cols(squares(0), squares(1), squares(2), squares(3)).transpose();
        let excess = (terms.x_axis + terms.z_axis) + (terms.y_axis + terms.w_axis) - 1.0;
        faults |= (!excess.abs().cmple(Vec4::splat(UNIT_TOLERANCE))).bitmask();
        sum += padded_position(&four[0])
            + padded_position(&four[1])
            + (padded_position(&four[2]) + padded_position(&four[3]));
    }
    faults == 0 && sum.is_finite() && rest.iter().all(is_clean)
}

/// Whether two poses differ by no more than this, in metres along each axis and in each part of their quaternions.
pub(crate) fn is_near(a: &Pose3, b: &Pose3, tolerance: f32) -> bool {
    a.translation.abs_diff_eq(b.translation, tolerance)
        && (a.rotation.abs_diff_eq(b.rotation, tolerance) || a.rotation.abs_diff_eq(-b.rotation, tolerance))
}

/// The pose with its rotation normalised, since a rotation of another length would scale the shapes.
#[inline]
pub(crate) fn checked_pose(pose: Pose3) -> Result<Pose3> {
    if is_clean(&pose) { Ok(pose) } else { mended(pose) }
}

#[cold]
fn mended(pose: Pose3) -> Result<Pose3> {
    checked_vector(pose.translation, "the pose's position")?;
    let rotation = pose.rotation.as_dquat();
    if !rotation.is_finite() {
        return Err(Error::NotFinite("the pose's rotation"));
    }
    if rotation.length_squared() == 0.0 {
        return Err(Error::ZeroLength("the pose's rotation"));
    }
    Ok(Pose3::from_parts(pose.translation, rotation.normalize().as_quat()))
}

pub(crate) fn checked_vector(vector: Vec3, what: &'static str) -> Result<Vec3> {
    if vector.is_finite() { Ok(vector) } else { Err(Error::NotFinite(what)) }
}

pub(crate) fn checked_size(value: f32, what: &'static str) -> Result<f32> {
    if value.is_finite() && value >= 0.0 {
        Ok(value)
    } else {
        Err(Error::BadNumber { what, expected: "finite and not negative", value })
    }
}
