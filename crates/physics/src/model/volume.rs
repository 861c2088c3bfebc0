//! The description of a volume.

use glamx::{Pose3, Vec2, Vec3};
use rapier3d::geometry::ColliderHandle;

use super::{IntoVec3, Placement, Shape, VolumeTree};
use crate::animation::Clip;
use crate::group::{Groups, IntoGroups};

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Shape(Shape),
    Tree(VolumeTree),
    Collider(ColliderHandle),
}

/// Describes a hitbox, a hurtbox, a zone or a wall: a shape or a volume tree, with its groups.
///
/// Unless told otherwise it is enabled, and is a *trigger*, which reports touches and blocks nothing. It is checked
/// when it is [added to the world](crate::HitWorld::add_volume).
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { BODY = 0, FIST = 1 }
/// # let mut world = HitWorld::inline();
/// let hurtbox = Volume::capsule(0.5, 0.4, BODY).solid();
/// let hitbox = Volume::sphere(0.1, FIST).at(Vec3::Z * 0.6).swept().disabled();
/// let (_boxer, [_, fist]) = world.spawn_with(Actor::kinematic(), [hurtbox, hitbox])?;
/// world.set_enabled(fist, true)?; // The punch begins.
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "hitbox", alias = "hurtbox", alias = "trigger", alias = "sensor")]
pub struct Volume {
    pub(crate) source: Source,
    pub(crate) node_poses: Option<Box<[Pose3]>>,
    pub(crate) clip: Option<Clip>,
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
            clip: None,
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
    pub fn half_space(normal: impl IntoVec3, groups: impl IntoGroups) -> Self {
        Self::new(Shape::half_space(normal), groups)
    }

    /// A 2D [`Shape::circle`].
    pub fn circle(radius: f32, groups: impl IntoGroups) -> Self {
        Self::new(Shape::circle(radius), groups)
    }

    /// A 2D [`Shape::rectangle`] with these half sides.
    pub fn rectangle(half_sides: Vec2, groups: impl IntoGroups) -> Self {
        Self::new(Shape::rectangle(half_sides), groups)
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

    /// Starts a tree [playing](crate::HitWorld::play) this clip.
    pub fn playing(mut self, clip: &Clip) -> Self {
        self.clip = Some(clip.clone());
        self
    }

    /// Scales a tree about its origin, as for a giant. See [`HitWorld::set_scale`](crate::HitWorld::set_scale).
    pub fn scaled(mut self, scale: f32) -> Self {
        self.scale = scale;
        self
    }

    /// Makes it block other solids, as well as report.
    ///
    /// Rapier leaves a small gap between solids, so two of them touch within the [skin width](crate::HitWorld::skin),
    /// plus any contact skin that you give their colliders. They also touch in a step in which rapier pushed them
    /// apart, wherever they end. Two shapes that are thinner than 8 mm together, such as two meshes, rest up to 8 mm
    /// apart. A solid can reach 10⁹ m from its origin: for an endless floor, use a half-space.
    ///
    /// A kinematic solid that stands still sleeps, and costs a step nothing. Rapier's step is skipped when it has
    /// nothing to solve: the world has no dynamic body and no joint, 64 or more kinematic solids are moving, and no
    /// solid has been edited for 16 steps. Poses, velocities and queries stay right, but no body falls asleep. Rapier
    /// steps again at the next edit of a solid, or once fewer than 64 have moved for 16 steps, and that one step takes
    /// longer.
    ///
    /// Reshaping a solid, or making a body fixed, drops its old contacts. That costs an extra step of zero in rapier,
    /// and rapier's own collision events for those pairs start again. Touches go on unbroken.
    pub fn solid(mut self) -> Self {
        self.solid = true;
        self
    }

    /// Tests it along its whole motion in each step, not only at the end.
    ///
    /// Whatever it meets is swept too. Other volumes cost nothing extra, unless they are whitelisted with a swept one
    /// or stop it. A pair that meets on the way and ends apart gives `Found` and then `Lost` in that step, and there is
    /// no cap on the touches of one sweep. Two half-spaces are not swept against each other.
    ///
    /// | What moves | Its path |
    /// |---|---|
    /// | An actor | Its origin goes in a line, and it turns by the shortest arc or as `spin_to` says |
    /// | A dynamic actor | The same, even if it bounces within the step |
    /// | A node of a tree, or a volume's offset | The same, relative to its parent, so a hand follows its arm's arc |
    /// | A tree that plays a clip | The same, from each key to the next |
    /// | An attached actor, even a fixed one | With its carrier or bone, also in the steps that attach and detach it |
    /// | A new actor | From its spawn pose. Give an animated tree its first pose with [`posed`](Self::posed) |
    /// | A teleported or fixed actor | None: it stands at its end pose |
    /// | A volume in the step that adds or enables it | None |
    ///
    /// A sweep does not sample the motion, so speed opens no gaps in it. It can miss a graze that is shallower than
    /// 0.02 mm, and a turn adds 10⁻⁸ × radius × angle² to that, in metres and radians. In a spin of over two turns the
    /// angle counts as two turns, unless the spin only just misses for over a hundred turns. Two things with no
    /// thickness, such as a point and a triangle, count as meeting within 0.04 mm. So does a convex hull that meets
    /// something with no thickness.
    pub fn swept(mut self) -> Self {
        self.swept = true;
        self
    }

    /// Makes it swept, and stops it at the first volume of these groups, whitelisted or not.
    ///
    /// From then on it finds no new touches, in that step or later ones, until it is restarted, enabled anew or
    /// teleported. Only the reports stop, and its actor moves on. [`HitWorld::stops`](crate::HitWorld::stops) says
    /// where it was stopped.
    ///
    /// A wall that it already overlaps as it starts does not stop it. It then touches only what that wall does not hide
    /// from its actor's origin, which gives cover from a blast.
    ///
    /// Such a wall stops it after all if the volume gets clear and comes back, or if its middle goes in. A wall that it
    /// grows into is cover too.
    ///
    /// Cover is sampled, with 256 lines of sight to a body, so one that shows only through a narrow slit can be missed.
    /// Walls stand where they end the step, and an origin up to 1 cm inside one counts as on its surface. A weapon that
    /// is in a hidden victim looks again every 1/120 s, at most 8 times in a step.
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
