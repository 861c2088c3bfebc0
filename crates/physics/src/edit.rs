//! The edits that can bear on rapier's bodies. The game's calls and its changes through rapier both come to these.

use glamx::{Pose3, Vec3};
use rapier3d::dynamics::RigidBodyType;

use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{Shape, Target};
use crate::poses::Mount;

/// An edit that has been checked, and cannot fail.
pub(crate) enum Edit {
    Actor(ActorSlot, ActorEdit),
    Volume(VolumeSlot, VolumeEdit),
}

pub(crate) enum ActorEdit {
    Move(Target),
    /// A move by a stated turn. Where the target gives no rotation, the turn does.
    Spin(Target, Vec3),
    Teleport(Target),
    /// A teleport after which the velocity still acts in the same step, as when a body's position is set in rapier.
    Jump(Target),
    /// A cut to facing the other way.
    Flip,
    Velocity(Vec3),
    BodyType(RigidBodyType),
    BodyEnabled(bool),
    Attach(Mount, Pose3),
    Detach,
    Remove,
}

pub(crate) enum VolumeEdit {
    Shape(Shape),
    Offset(Target),
    Groups(Groups),
    Enabled(bool),
    Solid(bool),
    Swept(bool),
    ContactSkin(f32),
    Remove,
}
