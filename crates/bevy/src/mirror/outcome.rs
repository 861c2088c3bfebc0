//! What a step leaves to be written and delivered.

use bevy_ecs::entity::Entity;
use hitmask::{Event, HitWorld, Touch};

use super::nodes::Nodes;
use crate::events::{Hit, SweepStopped, TouchFound, TouchLost};

/// All of this can run the game's observers, so it waits until the mirror is back in Bevy's world for them to query.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The ancestors, owners and bones whose changes must be noticed from now on.
    pub to_track: Vec<Entity>,
    /// The entities to hide.
    pub proxies: Vec<Entity>,
    /// The entities whose `Move` is over.
    pub ended_moves: Vec<Entity>,
    pub touches: Vec<TouchEvent>,
    pub hits: Vec<Hit>,
    pub stops: Vec<SweepStopped>,
}

/// One list holds both kinds, so that observers are told in the step's order.
pub(crate) enum TouchEvent {
    Found(TouchFound),
    Lost(TouchLost),
}

impl Outcome {
    /// Adds the touches and the stops of the world's last step.
    pub(super) fn add_touches(&mut self, world: &HitWorld, nodes: &Nodes) {
        let views = |touch: &'_ Touch| {
            let [a, b] = touch.sides().each_ref().map(|side| (side.actor(), nodes.side(world, side)));
            [(a.0, a.1.clone(), b.1.clone()), (b.0, b.1, a.1)]
        };
        self.touches.reserve(2 * world.events().len());
        for event in world.events() {
            match event {
                Event::Found(touch) => self.touches.extend(views(touch).map(|(actor, mine, other)| {
                    let contact = touch.seen_by(actor).and_then(|view| view.contact());
                    TouchEvent::Found(TouchFound {
                        entity: mine.entity,
                        mine,
                        other,
                        contact,
                        fraction: touch.fraction(),
                    })
                })),
                &Event::Lost(ref touch, reason) => {
                    self.touches.extend(views(touch).map(|(_, mine, other)| {
                        TouchEvent::Lost(TouchLost { entity: mine.entity, mine, other, reason })
                    }))
                }
                _ => {}
            }
        }
        self.stops.extend(world.stops().filter_map(|stop| {
            Some(SweepStopped {
                entity: nodes.entity(world, world.actor_of(stop.volume)?),
                by: nodes.side(world, &stop.by),
                contact: stop.contact,
                position: stop.pose.translation,
                time_left: stop.time_left,
            })
        }));
    }
}
