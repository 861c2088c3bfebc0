//! The description of a volume.

use glamx::{Pose3, Vec3};
use rapier3d::geometry::ColliderHandle;

use super::{Placement, Shape, VolumeTree};
use crate::group::{Groups, IntoGroups};

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Shape(Shape),
    Tree(VolumeTree),
    Collider(ColliderHandle),
}

/// Describes a shape or a volume tree with its groups. It is an enabled trigger unless told otherwise.
///
/// Its numbers are checked when it is added to the world.
#[derive(Clone, Debug)]
#[must_use]
pub struct Volume {
    pub(crate) source: Source,
    pub(crate) node_poses: Option<Box<[Pose3]>>,
    pub(crate) scale: f32,
    pub(crate) groups: Groups,
    pub(crate) stopped_by: Groups,
    pub(crate) offset: Pose3,
    pub(crate) solid: bool,
    pub(crate) swept: bool,
    pub(crate) enabled: bool,
}

impl Volume {
    fn of(source: Source, groups: impl IntoGroups) -> Self {
        Self {
            source,
            node_poses: None,
            scale: 1.0,
            groups: groups.into_groups(),
            stopped_by: Groups::empty(),
            offset: Pose3::IDENTITY,
            solid: false,
            swept: false,
            enabled: true,
        }
    }

    /// Any [`Shape`], or any of rapier's as a `SharedShape`.
    pub fn new(shape: impl Into<Shape>, groups: impl IntoGroups) -> Self {
        Self::of(Source::Shape(shape.into()), groups)
    }

    /// A [`Shape::sphere`].
    pub fn sphere(radius: f32, groups: impl IntoGroups) -> Self {
        Self::new(Shape::sphere(radius), groups)
    }

    /// A [`Shape::capsule`], along Y.
    pub fn capsule(half_length: f32, radius: f32, groups: impl IntoGroups) -> Self {
        Self::new(Shape::capsule(half_length, radius), groups)
    }

    /// A [`Shape::cuboid`]: a box with these half sides.
    pub fn cuboid(half_sides: Vec3, groups: impl IntoGroups) -> Self {
        Self::new(Shape::cuboid(half_sides), groups)
    }

    /// A [`Shape::lozenge`], in the XZ plane.
    pub fn lozenge(half_x: f32, half_z: f32, radius: f32, groups: impl IntoGroups) -> Self {
        Self::new(Shape::lozenge(half_x, half_z, radius), groups)
    }

    /// A [`Shape::half_space`], whose normal points out of the solid side.
    pub fn half_space(normal: Vec3, groups: impl IntoGroups) -> Self {
        Self::new(Shape::half_space(normal), groups)
    }

    /// A volume tree. The definition is shared, and this volume has its own pose. A tree cannot be solid.
    pub fn tree(tree: &VolumeTree, groups: impl IntoGroups) -> Self {
        Self::of(Source::Tree(tree.clone()), groups)
    }

    /// A collider that the actor's rapier body already has.
    ///
    /// The shape, the offset and whether it is enabled are the collider's. It is solid unless it
    /// is a sensor. Removing the volume removes the collider.
    pub fn collider(collider: ColliderHandle, groups: impl IntoGroups) -> Self {
        Self::of(Source::Collider(collider), groups)
    }

    /// Sets the position, the rotation or both, relative to the actor.
    pub fn at(mut self, place: impl Placement) -> Self {
        self.offset = place.applied_to(&self.offset);
        self
    }

    /// Starts a tree in these poses, one for each node, so that its first step does not sweep from the rest pose.
    pub fn posed(mut self, node_poses: &[Pose3]) -> Self {
        self.node_poses = Some(node_poses.into());
        self
    }

    /// Makes a tree so many times as large: a giant. See [`HitWorld::set_scale`](crate::HitWorld::set_scale).
    pub fn scaled(mut self, scale: f32) -> Self {
        self.scale = scale;
        self
    }

    /// Makes it block other solids, as well as report.
    pub fn solid(mut self) -> Self {
        self.solid = true;
        self
    }

    /// Tests it along its whole motion in each step, not only at the end.
    pub fn swept(mut self) -> Self {
        self.swept = true;
        self
    }

    /// Sweeps it, and stops it at the first volume of these groups, whitelisted or not.
    ///
    /// From then on it finds no new touches, in that step or later ones, until it is restarted,
    /// enabled anew or teleported. Its actor moves on: only the reports stop. [`HitWorld::stops`](crate::HitWorld::stops) says where.
    ///
    /// One that starts across such a volume is stopped at once, and touches only what that does not hide from
    /// its actor's origin: a blast behind a wall. So restart a deflected arrow only when it is clear of the shield.
    pub fn stopped_by(mut self, groups: impl IntoGroups) -> Self {
        self.stopped_by = groups.into_groups();
        self.swept()
    }

    /// Starts it disabled, like a blade between swings.
    pub fn disabled(mut self) -> Self {
        self.enabled = false;
        self
    }
}
