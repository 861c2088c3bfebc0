//! An entity for each projectile that the library flies.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use hitmask::{ActorId, Combat, HitWorld, VolumeId};

use crate::components::InFlight;
use crate::mirror::Outcome;
use crate::mirror::nodes::Nodes;

#[derive(Default)]
pub(super) struct Flights(BTreeMap<ActorId, Flight>);

struct Flight {
    entity: Entity,
    volume: Option<VolumeId>,
    owner: Entity,
    /// Its actor has been removed. The next step tells of the touches that it loses.
    has_ended: bool,
    /// In the step that fires it: its place in the outcome's list.
    launched_as: Option<usize>,
}

impl Flights {
    /// Removes the projectiles whose entities the game has despawned.
    pub fn end_despawned(&self, ecs: &World, world: &mut HitWorld) {
        let despawned = self.0.iter().filter(|(_, flight)| ecs.get_entity(flight.entity).is_err());
        despawned.for_each(|(&actor, _)| _ = world.despawn(actor));
    }

    /// Gives an entity to each new projectile, even one that has ended in the step that fired it.
    pub fn adopt(
        &mut self,
        ecs: &mut World,
        world: &HitWorld,
        nodes: &mut Nodes,
        combat: &Combat,
        hits: &[hitmask::Hit],
        outcome: &mut Outcome,
    ) {
        let flying = combat.projectiles().filter_map(|(actor, tag)| Some((actor, world.owner(actor)?, tag, None)));
        let landed = hits.iter().map(|hit| (hit.attacker, hit.owner, hit.tag, hit.contact.map(|it| it.point)));
        let sides = world.events().iter().filter_map(|event| event.touch()).flat_map(|touch| touch.sides());
        let touched = sides.filter(|side| side.user_data() == 0).map(|side| (side.actor(), side.root_owner(), 0, None));
        for (actor, owner, tag, end) in flying.chain(landed).chain(touched) {
            if nodes.find(actor).is_none() {
                let (entity, owner, volume) =
                    (ecs.spawn_empty().id(), nodes.entity(owner), world.volumes(actor).next());
                let place = transform(world, actor).or(end.map(Transform::from_translation)).unwrap_or_default();
                nodes.hold((actor, volume), entity, owner);
                outcome.launched.push((entity, (InFlight { owner, tag }, place)));
                self.0.insert(
                    actor,
                    Flight { entity, volume, owner, has_ended: false, launched_as: Some(outcome.launched.len() - 1) },
                );
            }
        }
    }

    pub fn conclude(&mut self, ecs: &mut World, world: &HitWorld, nodes: &mut Nodes, outcome: &mut Outcome) {
        self.0.retain(|&actor, flight| {
            if flight.has_ended {
                nodes.let_go((actor, flight.volume), flight.owner);
                return false;
            }
            match (transform(world, actor), ecs.get_mut::<Transform>(flight.entity)) {
                (Some(Transform { translation, rotation, .. }), Some(mut place)) => {
                    // In 2D its z is the game's, for the order of its sprite.
                    let translation =
                        if world.is_2d(actor) { translation.with_z(place.translation.z) } else { translation };
                    outcome.has_flown |= place.set_if_neq(Transform { translation, rotation, ..*place });
                }
                (Some(now), None) => {
                    flight
                        .launched_as
                        .and_then(|place| outcome.launched.get_mut(place))
                        .into_iter()
                        .for_each(|it| it.1.1 = now);
                }
                (None, _) => {
                    flight.has_ended = true;
                    outcome.landed.push(flight.entity);
                }
            }
            flight.launched_as = None;
            true
        });
    }
}

/// The library's projectile flies along its +Z, and Bevy's forward is -Z.
fn transform(world: &HitWorld, actor: ActorId) -> Option<Transform> {
    let pose = world.pose(actor)?;
    let rotation = if world.is_2d(actor) { pose.rotation } else { pose.rotation * Quat::from_rotation_y(PI) };
    Some(Transform::from_translation(pose.translation).with_rotation(rotation))
}
