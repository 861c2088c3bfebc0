//! Makes the nodes of changed entities match their components, in the two passes of a step.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::{HitWorld, VolumeId};

use super::cuts::Cut;
use super::model::{self, ModelChanges};
use super::nodes::Inherited;
use super::warnings::{Fault, Warnings};
use super::{Mirror, hitbox, owners, sprite};
use crate::components::{
    Attack, Commanded, HitModel, HitProgress, HitSprite, HitTeam, Hitbox, Hurtable, Move, QueuedMove, is_unplaced,
};
use crate::family::{MOST_ANCESTORS, with_ancestors};
use crate::notices::Notices;

/// The first pass of a step, and what it gathers.
pub(super) struct FirstPass<'a> {
    pub notices: &'a Notices,
    /// Where each teleported entity jumped to, if it may have moved on since.
    jumps: EntityHashMap<Transform>,
    /// The nodes that are teleported, or are under one that is.
    pub cuts: EntityHashMap<Cut>,
    /// The swept volumes whose sweeps start where this pass leaves them.
    launched: Vec<VolumeId>,
    /// The entities that the second pass must refresh too.
    unfinished: Vec<Entity>,
}

/// The entity whose node is being refreshed, as the modules that set its volumes see it.
pub(super) struct Refreshed<'a> {
    pub ecs: &'a World,
    pub entity: Entity,
    pub actor: hitmask::ActorId,
    pub inherited: &'a Inherited,
    /// Whether its hitbox or its model is on for this step, though its component is off again.
    pub is_blinking: bool,
    pub world: &'a mut HitWorld,
    pub warnings: &'a mut Warnings,
}

impl Refreshed<'_> {
    pub fn warn(&mut self, fault: Fault, what: impl std::fmt::Display) {
        self.warnings.warn(self.ecs, self.entity, fault, what);
    }
}

impl Mirror {
    /// Refreshes what has changed, and puts what is new or teleported where its sweep starts.
    pub(super) fn first_pass(&mut self, ecs: &World, notices: &Notices, edited: impl Iterator<Item = Entity>) {
        self.queue_changes(ecs, notices, edited);
        self.queue_switches(notices);
        let jumps = notices.teleported_to.iter().filter_map(|(&entity, &place)| {
            Some((entity, place.filter(|place| self.is_the_jump(ecs, notices, entity, place))?))
        });
        let jumps: EntityHashMap<_> = jumps.collect();
        let cuts = self.queue_teleports(ecs, notices, &jumps);
        let mut pass = FirstPass { notices, jumps, cuts, launched: Vec::new(), unfinished: Vec::new() };
        self.refresh_queued(ecs, Some(&mut pass));
        pass.launched.into_iter().for_each(|volume| _ = self.world.restart_here(volume));
        self.to_refresh.extend(pass.unfinished);
    }

    /// Refreshes what is still queued, which moves it to where it is now.
    pub(super) fn second_pass(&mut self, ecs: &World) {
        self.refresh_queued(ecs, None);
    }

    fn queue_changes(&mut self, ecs: &World, notices: &Notices, edited: impl Iterator<Item = Entity>) {
        for entity in notices.changed.iter().copied().chain(edited).chain(std::mem::take(&mut self.in_cycles)) {
            if self.nodes.get(entity).is_some() || has_own_components(ecs, entity) {
                self.to_refresh.push(entity);
            }
        }
        self.to_refresh.extend(notices.changed.iter().filter_map(|&entity| self.bones.model_of(entity)));
        self.to_refresh.extend(notices.grown_models.iter().copied());
        if notices.has_new_assets {
            let has_asset = |&it: &Entity| ecs.get::<HitModel>(it).is_some() || ecs.get::<HitSprite>(it).is_some();
            self.to_refresh.extend(self.nodes.entities().filter(has_asset));
        }
    }

    /// Refreshes each queued entity, after those of its ancestors that are queued or have no node yet.
    fn refresh_queued(&mut self, ecs: &World, mut first: Option<&mut FirstPass<'_>>) {
        let mut lineage: Vec<Entity> = Vec::new();
        while let Some(next) = self.to_refresh.next() {
            lineage.clear();
            lineage.extend(with_ancestors(ecs, next));
            if lineage.len() == MOST_ANCESTORS {
                self.warnings.warn(ecs, next, Fault::Hierarchy, "its ancestors form a cycle, and are ignored");
                self.in_cycles.insert(next);
                lineage.truncate(1);
            }
            let lowest_flat = lineage
                .iter()
                .position(|&entity| is_2d(ecs, entity) || self.nodes.get(entity).is_some_and(|it| it.is_flat));
            for (place, &entity) in lineage.iter().enumerate().rev() {
                let is_due = self.to_refresh.take(entity) | self.nodes.add(&mut self.world, entity);
                let is_flattened = lowest_flat.is_some_and(|lowest| place >= lowest) && !self.nodes[entity].is_flat;
                self.nodes[entity].is_flat |= is_flattened;
                if is_due || is_flattened {
                    self.refresh(ecs, entity, lineage.get(place + 1).copied(), first.as_deref_mut());
                }
            }
        }
    }

    /// Makes an entity's node match it. A despawned entity has no components, and so is left with a bare actor.
    fn refresh(&mut self, ecs: &World, entity: Entity, parent: Option<Entity>, mut first: Option<&mut FirstPass<'_>>) {
        self.nodes.set_parent(entity, parent);
        let above = parent.map_or(Inherited::AT_TOP, |parent| self.nodes[parent].inherited);
        let (before, is_new) = (self.nodes[entity].inherited, self.nodes[entity].is_new);

        let (placed, is_flipped) = self.place(ecs, entity, parent, &above, first.as_deref());
        let owner = if owners::is_owner(ecs, entity) { Some(entity) } else { above.owner };
        let inherited =
            Inherited { owner, victim: ecs.get::<Hurtable>(entity).map(|_| entity).or(above.victim), ..placed };
        self.nodes.set_inherited(entity, inherited, has_own_components(ecs, entity));
        if inherited != before {
            self.to_refresh.extend(self.nodes.children(entity));
        }

        let is_teleported = first.as_ref().is_some_and(|pass| pass.notices.teleported_to.contains_key(&entity));
        let has_owner_cycle = self.set_owner(ecs, entity, &above, is_teleported).is_err();
        // In the first pass, another entity's new owner may be yet to break the cycle.
        if has_owner_cycle && first.is_none() {
            self.warnings.warn(ecs, entity, Fault::Owner, "it would be its own owner's owner, and so has none");
            self.in_cycles.insert(entity);
        }
        let volumes_before = self.nodes[entity].volumes();
        self.set_volumes(ecs, entity, (is_new, before.is_off, is_flipped), first.as_deref_mut());

        let is_renamed = first.as_ref().is_some_and(|pass| pass.notices.changed.contains(&entity));
        if inherited.victim != before.victim || self.nodes[entity].volumes() != volumes_before || is_renamed {
            [before.victim, inherited.victim].into_iter().flatten().for_each(|it| self.fights.note_hurtboxes(it));
        }
        self.fights.note(entity);
        self.stale_masks.extend(is_new.then_some(entity));
        if ecs.get_entity(entity).is_ok_and(|it| !it.contains::<HitProgress>()) {
            self.outcome.to_track.push(entity);
        }
        if let Some(pass) = first
            && (!is_new || has_owner_cycle || pass.start_of(entity, is_new).is_some())
        {
            pass.unfinished.push(entity);
        }
    }

    fn set_volumes(
        &mut self,
        ecs: &World,
        entity: Entity,
        (is_new, was_absent, is_flipped): (bool, bool, bool),
        first: Option<&mut FirstPass<'_>>,
    ) {
        let Self { world, warnings, nodes, bones, outcome, .. } = self;
        let node = &mut nodes[entity];
        let (was_on, is_blinking) = (node.is_on(world), self.blinking.contains(&entity));
        let cut = first.as_ref().and_then(|pass| pass.cuts.get(&entity).copied());
        let has_grown = first.as_ref().is_some_and(|pass| pass.notices.grown_models.contains(&entity));
        let changes = ModelChanges { has_grown, is_cut: cut.is_some() || is_flipped };

        let it =
            &mut Refreshed { ecs, entity, actor: node.actor, inherited: &node.inherited, is_blinking, world, warnings };
        hitbox::refresh(&mut node.hitbox, it);
        model::refresh(&mut node.model, it, changes, bones, outcome);
        sprite::refresh(&mut node.sprite, it);
        if let Some(rig) = node.rig.take_if(|_| ecs.get_entity(entity).is_err()) {
            rig.remove(it, bones);
        }
        if let Some(rig) = &mut node.rig {
            rig.follow(&HitModel::default(), it, ModelChanges { has_grown: false, ..changes }, bones, outcome);
        }
        self.sprites.extend(node.sprite.is_some().then_some(entity));
        self.to_refresh.extend(bones.reseated.drain(..).filter(|&bone| nodes.get(bone).is_some()));

        let node = &self.nodes[entity];
        let is_switched_on = !was_on && node.is_on(&self.world);
        if is_switched_on {
            self.fights.note_new_swing(entity);
        }
        let is_launched = match cut {
            Some(cut) => cut.has_flown && (cut.is_carried || is_switched_on),
            None => is_switched_on && !was_absent && self.has_stayed(ecs, entity),
        };
        if let Some(pass) = first.filter(|_| is_new || is_launched) {
            pass.launched.extend(node.swept_volumes());
        }
    }
}

impl FirstPass<'_> {
    /// Where an entity was spawned or teleported to, if that is known.
    pub fn start_of(&self, entity: Entity, is_new: bool) -> Option<Transform> {
        let spawned_at = || self.notices.spawned_at.get(&entity).copied().filter(|_| is_new);
        let is_teleported = self.notices.teleported_to.contains_key(&entity);
        (if is_teleported { self.jumps.get(&entity).copied() } else { spawned_at() }).filter(|it| !is_unplaced(it))
    }
}

/// Whether the entity needs a node for its own sake, and not only as an ancestor or an owner.
fn has_own_components(ecs: &World, entity: Entity) -> bool {
    ecs.get_entity(entity).is_ok_and(|it| {
        it.contains::<Hitbox>()
            || it.contains::<HitModel>()
            || it.contains::<Hurtable>()
            || it.contains::<Attack>()
            || it.contains::<Move>()
            || it.contains::<HitSprite>()
            || it.contains::<QueuedMove>()
            || it.contains::<HitTeam>()
            || it.contains::<Commanded>()
    })
}

fn is_2d(ecs: &World, entity: Entity) -> bool {
    ecs.get_entity(entity)
        .is_ok_and(|it| it.contains::<HitSprite>() || it.get::<Hitbox>().is_some_and(|it| it.shape.is_2d()))
}
