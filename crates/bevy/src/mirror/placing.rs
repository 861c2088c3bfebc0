//! Moves an entity's actor to its `Transform`.

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_math::{Quat, Vec3, Vec4};
use bevy_transform::components::Transform;
use hitmask::{ActorId, Error, HitWorld, NodeId, Pose3, VolumeId};

use super::nodes::Inherited;
use crate::flat::{flattened_if, mirroring};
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

impl Mount {
    /// Whether the entity's own actor is the carrier, with room in the chain for more.
    pub fn has_room(&self) -> bool {
        self.offset.is_none() && self.depth < MOST_CARRIERS
    }
}

/// The node of a model's tree that a bone's actor is attached to.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub volume: VolumeId,
    pub node: NodeId,
    /// That of the entity with the model.
    pub mount: Mount,
    /// The node's rotation under its parent.
    pub rotation: Quat,
    pub is_top: bool,
}

/// What an actor is attached to.
#[derive(Clone, Copy)]
enum Carrier {
    None,
    Actor(ActorId),
    Node(VolumeId, NodeId),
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
    /// Whether it follows a tree, and so needs no move of its own.
    is_seated: bool,
    /// For an entity in 2D: how it is mirrored.
    flat: Option<u8>,
}

impl Shortcut {
    pub fn with_flat(self, flat: Option<u8>) -> Self {
        Self { flat, ..self }
    }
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
        self.0.get(&entity).is_some_and(|&Shortcut { actor, carrier, scale, parent_scale, is_seated, flat }| {
            let placed = flattened_if(flat.is_some(), transform);
            let pose = Pose3::from_parts(placed.translation * parent_scale, placed.rotation);
            let carrier = carrier.map_or(Carrier::None, Carrier::Actor);
            is_same_scale(scale, placed.scale)
                && flat.is_none_or(|earlier| earlier == mirroring(transform, Some(&placed)))
                && if is_seated { placed.is_finite() } else { move_actor(world, actor, carrier, pose).is_ok() }
        })
    }
}

/// Places an actor, and gives what its entity's children inherit of that.
/// An error tells what is wrong with the transform.
pub(super) fn place(
    world: &mut HitWorld,
    (actor, seat): (ActorId, Option<Seat>),
    above: &Inherited,
    transform: &Transform,
    (arrival, is_flipped): (Arrival, bool),
) -> Result<(Inherited, Option<Shortcut>), String> {
    let (pose, stretch) = above.stretch.place(transform);
    if !transform.is_finite() || !stretch.is_finite() {
        let Transform { translation, rotation, scale } = transform;
        return Err(format!(
            "its Transform is not finite (translation {translation}, rotation {rotation}, scale {scale})"
        ));
    }
    let twist = seat.map_or(Quat::IDENTITY, |seat| twist(&seat, above, pose.rotation));
    let (carrier, pose) = match (seat, above.mount) {
        (Some(seat), _) => (Carrier::Node(seat.volume, seat.node), Pose3::from_rotation(twist)),
        (None, Some(mount)) => (Carrier::Actor(mount.carrier), mount.offset.map_or(pose, |offset| offset * pose)),
        (None, None) => (Carrier::None, pose),
    };
    let result = match (arrival, carrier) {
        // It turns about where it stood, and any way that it has come is still swept.
        (Arrival::Move | Arrival::Later, Carrier::None) if is_flipped => {
            let turned = world.teleport(actor, pose.rotation);
            turned.and_then(|()| if arrival == Arrival::Move { world.move_to(actor, pose) } else { Ok(()) })
        }
        _ if arrival == Arrival::Jump || is_flipped => jump(world, actor, carrier, pose),
        (Arrival::Move, _) => move_actor(world, actor, carrier, pose),
        _ => Ok(()),
    };
    result.map_err(|cause| format!("its Transform cannot be used: {cause}"))?;

    let mount = mount_below(actor, seat.map(|seat| seat.mount).or(above.mount), pose);
    let parent_scale = above.stretch.plain_scale(transform.scale).filter(|_| mount.offset.is_none());
    let (carrier, is_seated) = (above.mount.map(|mount| mount.carrier), seat.is_some());
    let shortcut = parent_scale.map(|parent_scale| Shortcut {
        actor,
        carrier,
        scale: transform.scale,
        parent_scale,
        is_seated,
        flat: None,
    });
    Ok((
        Inherited { mount: Some(mount), stretch, twist, is_off: above.is_off || stretch.is_zero(), ..*above },
        shortcut,
    ))
}

/// The rotation from a tree's node to its bone's own frame. It is none or half a turn, but for rounding, unless a scale
/// is uneven.
fn twist(seat: &Seat, above: &Inherited, rotation: Quat) -> Quat {
    let twist = seat.rotation.inverse() * if seat.is_top { rotation } else { above.twist * rotation };
    let parts = Vec4::from(twist.normalize());
    Quat::from_vec4(if parts.abs().max_element() > 1.0 - 1e-6 { parts.round().abs() } else { parts })
}

/// Switches off an actor whose transform cannot be used, and leaves it at its parent.
pub(super) fn park(world: &mut HitWorld, actor: ActorId, above: &Inherited) -> Inherited {
    _ = jump(world, actor, above.mount.map_or(Carrier::None, |mount| Carrier::Actor(mount.carrier)), Pose3::IDENTITY);
    let mount = Some(mount_below(actor, above.mount, Pose3::IDENTITY));
    Inherited { mount, stretch: Stretch::NONE, twist: Quat::IDENTITY, is_off: true, ..*above }
}

fn mount_below(actor: ActorId, above: Option<Mount>, pose: Pose3) -> Mount {
    match above {
        Some(mount) if mount.depth == MOST_CARRIERS => Mount { offset: Some(pose), ..mount },
        mount => Mount { carrier: actor, depth: mount.map_or(0, |mount| mount.depth) + 1, offset: None },
    }
}

#[inline]
fn move_actor(world: &mut HitWorld, actor: ActorId, carrier: Carrier, pose: Pose3) -> Result<(), Error> {
    match carrier {
        Carrier::None => world.move_to(actor, pose),
        Carrier::Actor(carrier) => world.attach(actor, carrier, pose),
        // Its entity outlives the tree when a model is reloaded.
        Carrier::Node(volume, node) => world.attach_loosely(actor, volume, node, pose),
    }
}

fn jump(world: &mut HitWorld, actor: ActorId, carrier: Carrier, pose: Pose3) -> Result<(), Error> {
    // To attach an actor that is free is to teleport it.
    world.detach(actor)?;
    match carrier {
        Carrier::None => world.teleport(actor, pose),
        _ => move_actor(world, actor, carrier, pose),
    }
}
