//! Which changes are jumps that sweep nothing, and which start a new swing.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::Mirror;
use super::nodes::Inherited;
use crate::family::with_ancestors;
use crate::flat::flattened_if;
use crate::notices::Notices;

/// How a teleport bears on a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Cut {
    /// The teleported entity has moved on since.
    pub has_flown: bool,
    /// The teleported entity has a parent. The library sweeps such an actor in that step only if it is restarted.
    pub is_carried: bool,
}

impl Mirror {
    /// Takes in the hitboxes that have been off or on only between two steps.
    pub(super) fn queue_switches(&mut self, notices: &Notices) {
        self.to_refresh.extend(self.blinking.drain(..).filter(|&entity| self.nodes.get(entity).is_some()));
        for (&entity, &[has_been_off, has_been_on]) in &notices.switched {
            match self.nodes.get(entity).map(|node| node.is_on(&self.world)) {
                Some(true) if has_been_off => self.fights.note_new_swing(entity),
                Some(false) if has_been_on => _ = self.blinking.insert(entity),
                _ => {}
            }
        }
        for &top in &notices.revived {
            self.nodes
                .with_descendants(top, |_| true)
                .into_iter()
                .for_each(|entity| self.fights.note_new_swing(entity));
        }
    }

    /// Whether an entity had jumped already when it was given its `Teleport` at this place. One that had only walked
    /// there has gone much farther since.
    pub(super) fn is_the_jump(&self, ecs: &World, notices: &Notices, entity: Entity, place: &Transform) -> bool {
        let is_certain = notices.put.contains(&entity) || notices.revived.contains(&entity);
        let (Some(node), Some(now), false) = (self.nodes.get(entity), ecs.get::<Transform>(entity), is_certain) else {
            return true;
        };
        let parent = ecs.get::<ChildOf>(entity).and_then(|it| self.nodes.get(it.parent()));
        let (stretch, above) =
            parent.map_or((Inherited::AT_TOP.stretch, None), |it| (it.inherited.stretch, self.world.pose(it.actor)));
        let in_world =
            |it: &Transform| above.unwrap_or_default() * stretch.place(&flattened_if(node.is_flat, it)).0.translation;
        let before = self.world.pose(node.actor).unwrap_or_default().translation;
        before.distance(in_world(place)) >= in_world(place).distance(in_world(now))
    }

    pub(super) fn queue_teleports(
        &mut self,
        ecs: &World,
        notices: &Notices,
        jumps: &EntityHashMap<Transform>,
    ) -> EntityHashMap<Cut> {
        let mut cuts = EntityHashMap::<Cut>::default();
        for &top in notices.teleported_to.keys() {
            let has_flown = jumps.get(&top).is_some_and(|place| ecs.get::<Transform>(top) != Some(place));
            let is_carried = has_flown && ecs.get::<ChildOf>(top).is_some();
            for entity in self.nodes.with_descendants(top, |_| true) {
                let cut = cuts.entry(entity).or_default();
                *cut = Cut { has_flown: cut.has_flown | has_flown, is_carried: cut.is_carried | is_carried };
                self.to_refresh.push(entity);
            }
            // A teleported bone cuts the animation of its model.
            if let Some(model) = self.bones.model_of(top) {
                cuts.entry(model).or_default();
                self.to_refresh.push(model);
            }
        }
        cuts
    }

    /// Whether a hitbox that is switched on has been in its place all along, as a held blade has. One that has been put
    /// somewhere else, as from a pool, has not come all that way.
    pub(super) fn has_stayed(&self, ecs: &World, entity: Entity) -> bool {
        let top =
            with_ancestors(ecs, entity).last().and_then(|top| Some((self.nodes.get(top)?, ecs.get::<Transform>(top)?)));
        self.nodes[entity].inherited.victim.is_some()
            || top.is_some_and(|(node, transform)| {
                let now = flattened_if(node.is_flat, transform);
                self.world.position(node.actor) == Some(now.translation)
            })
    }
}
