//! What a step leaves to be written and delivered.

use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use hitmask::{Event, HitWorld, Touch};

use super::nodes::Nodes;
use crate::components::{InFlight, Move};
use crate::events::{Hit, HitModelReady, MarkReached, SweepStopped, TouchFound, TouchLost};

/// All of this can run the game's observers, so it waits until the mirror is back in Bevy's world for them to query.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The ancestors, owners and bones whose changes must be noticed from now on.
    pub to_track: Vec<Entity>,
    /// The entities to hide.
    pub proxies: Vec<Entity>,
    /// The entities that moves have named as weapons.
    pub weapons: Vec<Entity>,
    /// The entities of new projectiles, which are still empty.
    pub launched: Vec<(Entity, (InFlight, Transform))>,
    /// The entities of those that have ended.
    pub landed: Vec<Entity>,
    /// Whether the step has written the `Transform` of any bone, and of any projectile.
    pub has_posed: bool,
    pub has_flown: bool,
    pub moves: Vec<(Entity, MoveChange)>,
    pub ready: Vec<HitModelReady>,
    pub marks: Vec<MarkReached>,
    pub touches: Vec<TouchEvent>,
    pub hits: Vec<Hit>,
    pub stops: Vec<SweepStopped>,
}

pub(crate) enum MoveChange {
    /// The fighter's `Move` is over, or could not be played.
    Ended,
    /// His `QueuedMove` has started or been dropped.
    Dequeued,
    Started(Box<Move>),
}

/// One list holds both kinds, so that observers are told in the step's order.
pub(crate) enum TouchEvent {
    Found(TouchFound),
    Lost(TouchLost),
}

impl Outcome {
    /// Whether the step has written a `Transform`, or tells of anything at which an observer might.
    pub fn may_move_entities(&self) -> bool {
        let Self { launched, moves, ready, marks, touches, hits, stops, .. } = self;
        let counts = [launched.len(), moves.len(), ready.len(), marks.len(), touches.len(), hits.len(), stops.len()];
        self.has_posed || self.has_flown || counts != [0; 7]
    }

    /// Adds the touches and the stops of the world's last step.
    pub(super) fn add_touches(&mut self, world: &HitWorld, nodes: &Nodes) {
        let views = |touch: &'_ Touch| {
            let [a, b] = touch.sides().each_ref().map(|side| (side.actor(), nodes.side(side)));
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
                entity: world
                    .actor_of(stop.volume)
                    .map(|actor| nodes.entity(actor))
                    .or(nodes.projectile_of(stop.volume))?,
                by: nodes.side(&stop.by),
                contact: stop.contact,
                position: stop.pose.translation,
                time_left: stop.time_left,
            })
        }));
    }
}
