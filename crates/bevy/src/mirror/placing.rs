//! Moves an entity's actor to its `Transform`.

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitmask::{ActorId, Error, HitWorld, Pose3};

use super::nodes::Inherited;
use crate::stretch::{Stretch, is_same_scale};

/// The library chains at most 32 actors. Below this many, each descendant is attached straight to the last of them.
const MOST_CARRIERS: usize = 31;

/// What an entity's children are attached to.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mount {
    pub carrier: ActorId,
    /// How many actors are chained, down to the carrier.
    depth: usize,
    /// Where the entity is on the carrier, if it is too deep to be the carrier itself.
    offset: Option<Pose3>,
}

/// How an actor gets to its pose.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    /// With no sweep.
    Jump,
    Move,
    /// It stays where it is until the second pass.
    Later,
}

/// All that is needed to move an actor while its entity keeps its scale and its parent.
#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    actor: ActorId,
    carrier: Option<ActorId>,
    scale: Vec3,
    parent_scale: f32,
}

/// Kept apart from the nodes, so that moving a crowd reads little memory.
#[derive(Default)]
pub(super) struct Shortcuts(EntityHashMap<Shortcut>);

impl Shortcuts {
    pub fn set(&mut self, entity: Entity, shortcut: Option<Shortcut>) {
        match shortcut {
            Some(shortcut) => self.0.insert(entity, shortcut),
            None => self.0.remove(&entity),
        };
    }

    /// Moves the entity's actor and returns true, unless that takes a refresh.
    #[inline]
    pub fn try_move(&self, world: &mut HitWorld, entity: Entity, transform: &Transform) -> bool {
        self.0.get(&entity).is_some_and(|&Shortcut { actor, carrier, scale, parent_scale }| {
            let pose = Pose3::from_parts(transform.translation * parent_scale, transform.rotation);
            is_same_scale(scale, transform.scale) && move_actor(world, actor, carrier, pose).is_ok()
        })
    }
}

/// Places an actor, and gives what its entity's children inherit of that.
/// An error tells what is wrong with the transform.
pub(super) fn place(
    world: &mut HitWorld,
    actor: ActorId,
    above: &Inherited,
    transform: &Transform,
    arrival: Arrival,
) -> Result<(Inherited, Option<Shortcut>), String> {
    let (pose, stretch) = above.stretch.place(transform);
    if !transform.is_finite() || !stretch.is_finite() {
        let Transform { translation, rotation, scale } = transform;
        return Err(format!(
            "its Transform is not finite (translation {translation}, rotation {rotation}, scale {scale})"
        ));
    }
    let pose = above.mount.and_then(|mount| mount.offset).map_or(pose, |offset| offset * pose);
    let carrier = above.mount.map(|mount| mount.carrier);
    let result = match arrival {
        Arrival::Jump => jump(world, actor, carrier, pose),
        Arrival::Move => move_actor(world, actor, carrier, pose),
        Arrival::Later => Ok(()),
    };
    result.map_err(|cause| format!("its Transform cannot be used: {cause}"))?;

    let mount = mount_below(actor, above, pose);
    let parent_scale = above.stretch.plain_scale(transform.scale).filter(|_| mount.offset.is_none());
    let shortcut = parent_scale.map(|parent_scale| Shortcut { actor, carrier, scale: transform.scale, parent_scale });
    Ok((Inherited { mount: Some(mount), stretch, is_off: above.is_off || stretch.is_zero(), ..*above }, shortcut))
}

/// Switches off an actor whose transform cannot be used, and leaves it at its parent.
pub(super) fn park(world: &mut HitWorld, actor: ActorId, above: &Inherited) -> Inherited {
    _ = jump(world, actor, above.mount.map(|mount| mount.carrier), Pose3::IDENTITY);
    Inherited {
        mount: Some(mount_below(actor, above, Pose3::IDENTITY)),
        stretch: Stretch::NONE,
        is_off: true,
        ..*above
    }
}

fn mount_below(actor: ActorId, above: &Inherited, pose: Pose3) -> Mount {
    match above.mount {
        Some(mount) if mount.depth == MOST_CARRIERS => Mount { offset: Some(pose), ..mount },
        mount => Mount { carrier: actor, depth: mount.map_or(0, |mount| mount.depth) + 1, offset: None },
    }
}

#[inline]
fn move_actor(world: &mut HitWorld, actor: ActorId, carrier: Option<ActorId>, pose: Pose3) -> Result<(), Error> {
    match carrier {
        Some(carrier) => world.attach(actor, carrier, pose),
        None => world.move_to(actor, pose),
    }
}

fn jump(world: &mut HitWorld, actor: ActorId, carrier: Option<ActorId>, pose: Pose3) -> Result<(), Error> {
    // To attach an actor that is free is to teleport it.
    world.detach(actor)?;
    match carrier {
        Some(carrier) => world.attach(actor, carrier, pose),
        None => world.teleport(actor, pose),
    }
}
