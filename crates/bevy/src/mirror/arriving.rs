//! Decides how a refreshed entity's actor gets to its place, and what it hangs from there.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::Mirror;
use super::nodes::Inherited;
use super::placing::{self, Arrival, Seat};
use super::refresh::FirstPass;
use super::warnings::Fault;
use crate::flat::{flattened, mirroring};
use crate::notices::is_absent;

impl Mirror {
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
    pub(super) fn place(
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
}
