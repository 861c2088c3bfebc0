//! Makes the nodes of changed entities match their components, in the two passes of a step.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::{HitWorld, VolumeId};

use super::model::{self, ModelChanges};
use super::nodes::Inherited;
use super::placing::{self, Arrival};
use super::warnings::{Fault, Warnings};
use super::{Mirror, hitbox};
use crate::components::{Attack, HitModel, Hitbox, Hurtable, Move, OwnedBy, Tracked, is_unplaced};
use crate::notices::{MOST_ANCESTORS, Notices, is_absent, with_ancestors};

/// The first pass of a step, and what it gathers.
struct FirstPass<'a> {
    notices: &'a Notices,
    /// The nodes that are teleported, or are under one that is.
    cuts: EntityHashMap<Cut>,
    /// The swept volumes whose sweeps start where this pass leaves them.
    launched: Vec<VolumeId>,
    /// The entities that the second pass must refresh too.
    unfinished: Vec<Entity>,
}

/// How a teleport bears on a node.
#[derive(Clone, Copy, Default)]
struct Cut {
    /// The teleported entity has moved on since.
    has_flown: bool,
    /// The teleported entity has a parent. The library sweeps such an actor in that step only if it is restarted.
    is_carried: bool,
}

/// The entity whose node is being refreshed, as the modules that set its volumes see it.
pub(super) struct Refreshed<'a> {
    pub ecs: &'a World,
    pub entity: Entity,
    pub actor: hitmask::ActorId,
    pub inherited: &'a Inherited,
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
        let cuts = self.queue_teleports(ecs, notices);
        let mut pass = FirstPass { notices, cuts, launched: Vec::new(), unfinished: Vec::new() };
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
            self.to_refresh.extend(self.nodes.entities().filter(|&entity| ecs.get::<HitModel>(entity).is_some()));
        }
    }

    fn queue_teleports(&mut self, ecs: &World, notices: &Notices) -> EntityHashMap<Cut> {
        let mut cuts = EntityHashMap::<Cut>::default();
        for (&top, place) in notices.teleported_to.iter() {
            let has_flown = place.is_some_and(|place| ecs.get::<Transform>(top) != Some(&place));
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
            for (place, &entity) in lineage.iter().enumerate().rev() {
                if self.to_refresh.take(entity) | self.nodes.add(&mut self.world, entity) {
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

        let placed = self.place(ecs, entity, &above, first.as_deref());
        let is_owner = ecs
            .get_entity(entity)
            .is_ok_and(|it| it.contains::<Hurtable>() || it.contains::<HitModel>() || it.contains::<OwnedBy>());
        let owner = if is_owner { Some(entity) } else { above.owner };
        let inherited =
            Inherited { owner, victim: ecs.get::<Hurtable>(entity).map(|_| entity).or(above.victim), ..placed };
        self.nodes.set_inherited(entity, inherited, has_own_components(ecs, entity));
        if inherited != before {
            self.to_refresh.extend(self.nodes.children(entity));
        }

        let has_owner_cycle = self.set_owner(ecs, entity, &above).is_err();
        // In the first pass, another entity's new owner may be yet to break the cycle.
        if has_owner_cycle && first.is_none() {
            self.warnings.warn(ecs, entity, Fault::Owner, "it would be its own owner's owner, and so has none");
            self.in_cycles.insert(entity);
        }
        let volumes_before = self.nodes[entity].volumes();
        self.set_volumes(ecs, entity, is_new, first.as_deref_mut());

        let is_renamed = first.as_ref().is_some_and(|pass| pass.notices.changed.contains(&entity));
        if inherited.victim != before.victim || self.nodes[entity].volumes() != volumes_before || is_renamed {
            [before.victim, inherited.victim].into_iter().flatten().for_each(|it| self.fights.note_hurtboxes(it));
        }
        self.fights.note(entity);
        self.stale_masks.extend(is_new.then_some(entity));
        if ecs.get_entity(entity).is_ok_and(|it| !it.contains::<Tracked>()) {
            self.outcome.to_track.push(entity);
        }
        if let Some(pass) = first
            && (!is_new || has_owner_cycle || pass.start_of(entity, is_new).is_some())
        {
            pass.unfinished.push(entity);
        }
    }

    /// Puts the entity's actor in its place, and gives what its children inherit of that.
    fn place(&mut self, ecs: &World, entity: Entity, above: &Inherited, first: Option<&FirstPass<'_>>) -> Inherited {
        let node = &self.nodes[entity];
        let (actor, before) = (node.actor, node.inherited);
        let start = first.and_then(|pass| pass.start_of(entity, node.is_new));
        let transform = start.or_else(|| ecs.get::<Transform>(entity).copied()).unwrap_or_default();
        // What leaves its parent with a new `Transform` is thrown: it moves on from where it was in the world.
        if above.mount.is_none() && first.is_some_and(|pass| pass.notices.new_transform(ecs, entity).is_some()) {
            _ = self.world.detach(actor);
        }
        let is_remounted = self.world.carrier(actor) != above.mount.map(|mount| mount.carrier);
        let arrival = match first {
            _ if node.is_new || is_remounted => Arrival::Jump,
            Some(pass) if pass.notices.teleported_to.contains_key(&entity) => Arrival::Jump,
            Some(pass) if !pass.cuts.contains_key(&entity) && !before.is_off => Arrival::Later,
            _ => Arrival::Move,
        };
        if is_remounted && !node.is_new {
            // What it carries may be too deep for its new place, or may be its new parent.
            for below in self.nodes.with_descendants(entity, |_| true).into_iter().skip(1).rev() {
                _ = self.world.detach(self.nodes[below].actor);
                self.to_refresh.push(below);
            }
        }

        let (mut placed, shortcut) =
            placing::place(&mut self.world, actor, above, &transform, arrival).unwrap_or_else(|cause| {
                self.warnings.warn(
                    ecs,
                    entity,
                    Fault::Transform,
                    format_args!("{cause}. It touches nothing until that is mended"),
                );
                (placing::park(&mut self.world, actor, above), None)
            });
        placed.is_off |= is_absent(ecs, entity);
        if placed.stretch.is_same(&before.stretch) {
            placed.stretch = before.stretch;
        }
        self.shortcuts.set(entity, shortcut.filter(|_| !placed.is_off));
        placed
    }

    fn set_owner(&mut self, ecs: &World, entity: Entity, above: &Inherited) -> Result<(), hitmask::Error> {
        // A despawned entity keeps its owner, so that what it owned stays on the same side.
        let Ok(found) = ecs.get_entity(entity) else { return Ok(()) };
        let owner = match found.get::<OwnedBy>() {
            Some(&OwnedBy(owner)) => Some(owner).filter(|&owner| owner != entity),
            None => above.owner.filter(|_| !found.contains::<Hurtable>()),
        };
        self.to_refresh.extend(owner.filter(|&owner| self.nodes.add(&mut self.world, owner)));
        self.nodes.set_owner(&mut self.world, entity, owner)
    }

    fn set_volumes(&mut self, ecs: &World, entity: Entity, is_new: bool, first: Option<&mut FirstPass<'_>>) {
        let Self { world, warnings, nodes, bones, outcome, .. } = self;
        let node = &mut nodes[entity];
        let was_on = node.is_on(world);
        let cut = first.as_ref().and_then(|pass| pass.cuts.get(&entity).copied());
        let has_grown = first.as_ref().is_some_and(|pass| pass.notices.grown_models.contains(&entity));

        let refreshed = &mut Refreshed { ecs, entity, actor: node.actor, inherited: &node.inherited, world, warnings };
        hitbox::refresh(&mut node.hitbox, refreshed);
        model::refresh(&mut node.model, refreshed, ModelChanges { has_grown, is_cut: cut.is_some() }, bones, outcome);

        let is_switched_on = !was_on && node.is_on(world);
        if is_switched_on {
            self.fights.note_new_swing(entity);
        }
        if let Some(pass) = first
            && (is_new || cut.is_some_and(|cut| cut.has_flown && (cut.is_carried || is_switched_on)))
        {
            pass.launched.extend(node.swept_volumes());
        }
    }
}

impl FirstPass<'_> {
    /// Where an entity was spawned or teleported to, if that is known.
    fn start_of(&self, entity: Entity, is_new: bool) -> Option<Transform> {
        let spawned_at = || self.notices.spawned_at.get(&entity).copied().filter(|_| is_new);
        self.notices.teleported_to.get(&entity).copied().unwrap_or_else(spawned_at).filter(|it| !is_unplaced(it))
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
    })
}
