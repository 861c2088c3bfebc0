//! A shape on an entity.

use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Isometry3d, Quat};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitmask::IntoGroups;

use super::{HitGroups, HitMasks, HitProgress, HitShape, UNPLACED};

/// A shape that follows its entity's `Transform`, scale included, and reports what it touches. It blocks nothing.
///
/// With an [`Attack`](crate::Attack) it strikes. On or under a [`Hurtable`](crate::Hurtable) entity it is a hurtbox.
/// Alone, it is a zone. Any field can be changed at any time.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*, bevy_math::Vec3, bevy_shape::prelude::*};
/// groups! { PLAYER = 0, ARROW = 1, WALL = 2 }
/// # let mut world = World::new();
///
/// // A character whose origin is at its feet, and an arrow that cannot tunnel.
/// world.spawn(Hitbox::new(Capsule3d::new(0.3, 1.2), PLAYER).at(Vec3::Y * 0.9));
/// world.spawn(Hitbox::new(Sphere::new(0.02), ARROW).stopped_by(WALL));
/// ```
///
/// One with a size that is negative or not finite is switched off, with a warning.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform = UNPLACED, HitMasks, HitProgress)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "hurtbox", alias = "sensor", alias = "trigger")]
#[non_exhaustive]
#[must_use]
pub struct Hitbox {
    /// Its shape.
    pub shape: HitShape,
    /// Its groups. It touches only those that the plugin [reports](crate::HitmaskPlugin::report) with them.
    pub groups: HitGroups,
    /// Where the shape is, relative to the entity.
    pub offset: Isometry3d,
    /// Whether it is tested along its whole motion, and not only where it ends each step.
    pub swept: bool,
    /// The groups that [stop](Self::stopped_by) it.
    pub stopped_by: HitGroups,
    /// Whether it touches anything.
    pub enabled: bool,
}

impl Default for Hitbox {
    fn default() -> Self {
        Self::new(HitShape::default(), HitGroups::empty())
    }
}

impl Hitbox {
    /// An enabled hitbox at its entity's origin.
    pub fn new(shape: impl Into<HitShape>, groups: impl IntoGroups) -> Self {
        Self {
            shape: shape.into(),
            groups: HitGroups::of(groups),
            offset: Isometry3d::IDENTITY,
            swept: false,
            stopped_by: HitGroups::empty(),
            enabled: true,
        }
    }

    /// Moves or turns the shape, relative to the entity. A `Vec3`, a `Quat` or an `Isometry3d` will do.
    pub fn at(self, offset: impl Into<Isometry3d>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// The same in 2D. A `Vec2`, a `Rot2` or an `Isometry2d` will do.
    pub fn at_2d(self, offset: impl Into<Isometry2d>) -> Self {
        let Isometry2d { rotation, translation } = offset.into();
        self.at(Isometry3d::new(translation.extend(0.0), Quat::from_rotation_z(rotation.as_radians())))
    }

    /// Tests it along its whole motion, so that it cannot jump over a target.
    ///
    /// | What happens to it | Its sweep |
    /// |---|---|
    /// | It or an ancestor moves or turns | Follows the arc of each joint above it |
    /// | It is spawned | Starts at the `Transform` that it was spawned with, so its first frame's flight counts |
    /// | It or an ancestor gets a `Teleport`, or loses `Disabled` | Starts at the `Transform` that was set by then |
    /// | It is enabled | Covers that step, unless it was also put somewhere else and no fighter holds it |
    /// | It is flipped by a negative scale | The flip is a cut |
    /// | It gets a new parent | None in that step |
    /// | It leaves its parent, and its `Transform` is set | Starts where it was in the world, as for a thrown spear |
    /// | Its scale or its shape changes | Has the new size for the whole step |
    #[doc(alias = "ccd")]
    pub fn swept(self) -> Self {
        Self { swept: true, ..self }
    }

    /// Sweeps it, and has it find nothing new once it has met one of these groups: an arrow at a wall.
    ///
    /// [`SweepStopped`](crate::SweepStopped) tells of that.
    /// It finds things again after a [`Teleport`](crate::Teleport), or when it is enabled anew.
    pub fn stopped_by(self, groups: impl IntoGroups) -> Self {
        Self { stopped_by: HitGroups::of(groups), ..self.swept() }
    }

    /// Starts it switched off.
    pub fn disabled(self) -> Self {
        Self { enabled: false, ..self }
    }
}
