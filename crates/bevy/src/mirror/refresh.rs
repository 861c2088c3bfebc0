//! Makes the nodes of changed entities match their components, in the two passes of a step.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::{HitWorld, VolumeId};

use super::model::{self, ModelChanges};
use super::nodes::Inherited;
use super::placing::{self, Arrival, Seat};
use super::warnings::{Fault, Warnings};
use super::{Mirror, hitbox, owners, sprite};
use crate::components::{
    Attack, Commanded, HitModel, HitProgress, HitSprite, HitTeam, Hitbox, Hurtable, Move, QueuedMove, is_unplaced,
};
use crate::flat::{flattened, mirroring};
use crate::notices::{MOST_ANCESTORS, Notices, is_absent, with_ancestors};

/// The first pass of a step, and what it gathers.
struct FirstPass<'a> {
    notices: &'a Notices,
    /// Where each teleported entity jumped to, if it may have moved on since.
    jumps: EntityHashMap<Transform>,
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

    /// Takes in the hitboxes that have been off or on only between two steps.
    fn queue_switches(&mut self, notices: &Notices) {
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

    /// Whether an entity had jumped already when it was given its `Teleport` at this place. One that had only walked there
    /// has gone much farther since.
    fn is_the_jump(&self, ecs: &World, notices: &Notices, entity: Entity, place: &Transform) -> bool {
        let is_certain = notices.put.contains(&entity) || notices.revived.contains(&entity);
        let (Some(node), Some(now), false) = (self.nodes.get(entity), ecs.get::<Transform>(entity), is_certain) else {
            return true;
        };
        let parent = ecs.get::<ChildOf>(entity).and_then(|it| self.nodes.get(it.parent()));
        let (stretch, above) =
            parent.map_or((Inherited::AT_TOP.stretch, None), |it| (it.inherited.stretch, self.world.pose(it.actor)));
        let in_world = |it: &Transform| {
            above.unwrap_or_default() * stretch.place(&if node.is_flat { flattened(it) } else { *it }).0.translation
        };
        let before = self.world.pose(node.actor).unwrap_or_default().translation;
        before.distance(in_world(place)) >= in_world(place).distance(in_world(now))
    }

    fn queue_teleports(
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

    /// The node of a tree that a bone's actor belongs on.
    fn seat(&self, entity: Entity, parent: Entity, transform: &Transform) -> Option<Seat> {
        let bone = self.bones.get(entity)?;
        let (skeleton, node) = bone.joint.as_ref()?;
        // Its model may be yet to learn that it has left.
        let is_in_model = parent == bone.model_entity || self.bones.model_of(parent) == Some(bone.model_entity);
        let mount =
            self.nodes.get(bone.model_entity)?.inherited.mount.filter(|mount| is_in_model && mount.has_room())?;
        let (rotation, is_top) =
            (skeleton.local(*node, transform)?.0.rotation, skeleton.figure.model.tree().parent(*node).is_none());
        Some(Seat { volume: bone.volume, node: *node, mount, rotation, is_top })
    }

    /// Puts the entity's actor in its place. Gives what its children inherit of that, and whether it has been flipped.
    fn place(
        &mut self,
        ecs: &World,
        entity: Entity,
        parent: Option<Entity>,
        above: &Inherited,
        first: Option<&FirstPass<'_>>,
    ) -> (Inherited, bool) {
        let node = &self.nodes[entity];
        let (actor, before) = (node.actor, node.inherited);
        let start = first.and_then(|pass| pass.start_of(entity, node.is_new));
        let given = start.or_else(|| ecs.get::<Transform>(entity).copied()).unwrap_or_default();
        let (flat, seat) =
            (node.is_flat.then(|| flattened(&given)), parent.and_then(|it| self.seat(entity, it, &given)));
        let own_mirroring = mirroring(&given, flat.as_ref());
        let mirroring = own_mirroring | u8::from(above.stretch.is_mirrored()) << 4;
        let (is_flipped, seat_id) = (!node.is_new && mirroring != node.mirroring, seat.map(|it| (it.volume, it.node)));
        // What leaves its parent with a new `Transform` is thrown: it moves on from where it was in the world.
        if above.mount.is_none() && first.is_some_and(|pass| pass.notices.new_transform(ecs, entity).is_some()) {
            _ = self.world.detach(actor);
        }
        let is_remounted = node.seat != seat_id
            || self.world.carrier(actor) != seat.map(|it| it.mount).or(above.mount).map(|it| it.carrier);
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

        (self.nodes[entity].mirroring, self.nodes[entity].seat) = (mirroring, seat_id);
        let transform = flat.filter(|_| given.is_finite()).unwrap_or(given);
        let (mut placed, shortcut) =
            placing::place(&mut self.world, (actor, seat), above, &transform, (arrival, is_flipped)).unwrap_or_else(
                |cause| {
                    self.warnings.warn(
                        ecs,
                        entity,
                        Fault::Transform,
                        format_args!("{cause}. It touches nothing until that is mended"),
                    );
                    self.nodes[entity].seat = None;
                    (placing::park(&mut self.world, actor, above), None)
                },
            );
        placed.is_off |= is_absent(ecs, entity);
        if placed.stretch.is_same(&before.stretch) {
            placed.stretch = before.stretch;
        }
        let shortcut = shortcut.filter(|_| !placed.is_off).map(|it| it.with_flat(flat.map(|_| own_mirroring)));
        self.shortcuts.set(entity, shortcut);
        (placed, is_flipped)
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

    /// Whether a hitbox that is switched on has been in its place all along, as a held blade has. One that has been put
    /// somewhere else, as from a pool, has not come all that way.
    fn has_stayed(&self, ecs: &World, entity: Entity) -> bool {
        let top =
            with_ancestors(ecs, entity).last().and_then(|top| Some((self.nodes.get(top)?, ecs.get::<Transform>(top)?)));
        self.nodes[entity].inherited.victim.is_some()
            || top.is_some_and(|(node, transform)| {
                let now = if node.is_flat { flattened(transform) } else { *transform };
                self.world.position(node.actor) == Some(now.translation)
            })
    }
}

impl FirstPass<'_> {
    /// Where an entity was spawned or teleported to, if that is known.
    fn start_of(&self, entity: Entity, is_new: bool) -> Option<Transform> {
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
