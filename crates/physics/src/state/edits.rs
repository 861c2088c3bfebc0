//! Applies edits. Each goes the same way: read what the game has done through rapier, change the store
//! and the poses, and have rapier match them.

use glamx::{Pose3, Vec3};
use rapier3d::prelude::SharedShape;

use super::{State, view};
use crate::edit::{ActorEdit, Edit, VolumeEdit};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{BodyKind, Shape, Target, VolumeTree, flipped};
use crate::poses::Bones;
use crate::rules::PairTable;
use crate::store::Geometry;

impl State {
    pub fn edit_actor(&mut self, actor: ActorSlot, edit: ActorEdit) {
        self.read_user_edits_from_top(actor);
        // Rapier is given moves only as its step begins.
        let syncs =
            !matches!(edit, ActorEdit::Move(_) | ActorEdit::Spin(..) | ActorEdit::Teleport(_) | ActorEdit::Remove);
        self.apply_to_actor(actor, edit);
        if syncs {
            self.solids.sync(view!(self), actor);
        }
    }

    pub fn edit_volume(&mut self, volume: VolumeSlot, edit: VolumeEdit) {
        self.read_user_edits(self.store.volume(volume).actor());
        self.apply_to_volume(volume, edit);
        self.solids.sync_volume(view!(self), volume);
    }

    /// Applies an edit that came from rapier's side, unless an earlier one has removed its actor or volume.
    pub(super) fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Actor(actor, edit) if self.store.actor(actor).is_alive() => self.edit_actor(actor, edit),
            Edit::Volume(volume, edit) if self.store.volume(volume).is_alive() => self.edit_volume(volume, edit),
            _ => {}
        }
    }

    /// Gives a volume a shape, and its collider, if it has one, the same as rapier's.
    pub fn set_shape(&mut self, volume: VolumeSlot, shape: Shape, collider: Option<SharedShape>) {
        self.read_user_edits(self.store.volume(volume).actor());
        if let Some(collider) = collider {
            self.solids.set_collider_shape(volume, collider);
        }
        self.edit_volume(volume, VolumeEdit::Shape(shape));
    }

    pub fn set_tree(&mut self, volume: VolumeSlot, tree: VolumeTree, bones: Bones) {
        self.replace_geometry(volume, Geometry::tree(tree), Some(bones));
    }

    /// Gives a tree its definition at another scale, and its poses at that scale.
    pub fn rescale(&mut self, volume: VolumeSlot, tree: VolumeTree, poses: &[Pose3]) {
        self.store.rescale(volume, tree);
        self.poses.put_bones(&self.store, volume, poses);
        self.poses.forget_start_stretch(volume);
    }

    /// Puts a tree in poses that have been made to fit it, with no sweep, and ends the stops of it and
    /// of all on its bones.
    pub fn teleport_tree(&mut self, volume: VolumeSlot, poses: &[Pose3]) {
        self.poses.put_bones(&self.store, volume, poses);
        self.poses.stand_bones(&self.store, volume);
        self.store.resume(volume);
        self.poses.attached_to_bones(&self.store, volume).into_iter().for_each(|actor| self.resume_volumes(actor));
    }

    pub fn restart(&mut self, volume: VolumeSlot, from: Option<&Target>) {
        self.read_user_edits_from_top(self.store.volume(volume).actor());
        self.poses.restart(&self.store, volume, from);
        self.store.restart(volume);
    }

    pub fn edit_pass_through(&mut self, edit: impl FnOnce(&mut PairTable) -> bool) {
        let before = self.rules.pass_through.clone();
        if !edit(&mut self.rules.pass_through) {
            return;
        }
        let (store, after) = (&self.store, &self.rules.pass_through);
        let concerned = store.actors().flat_map(|actor| store.living_volumes(actor)).filter(|&volume| {
            let groups = store.volume(volume).groups();
            self.solids.collider_handle(volume).is_some() && before.partners(groups) != after.partners(groups)
        });
        for volume in concerned.collect::<Vec<_>>() {
            self.read_user_edits(self.store.volume(volume).actor());
            self.solids.sync_volume(view!(self), volume);
        }
    }

    /// Takes in what the game has done to an actor's body since it was last read.
    #[inline]
    pub(super) fn read_user_edits(&mut self, actor: ActorSlot) {
        if self.solids.has_unread_edits(actor) {
            self.read_lent_body(actor);
        }
    }

    /// The same for the actor's carriers too, whose poses are part of its own.
    fn read_user_edits_from_top(&mut self, actor: ActorSlot) {
        if let Some(carrier) = self.poses.carrier(actor) {
            self.read_user_edits_from_top(carrier);
        }
        self.read_user_edits(actor);
    }

    fn read_lent_body(&mut self, actor: ActorSlot) {
        let mut edits = Vec::new();
        self.solids.read_user_edits(view!(self), actor, &mut edits);
        // A sync between two of them would undo the second in rapier.
        for edit in edits {
            match edit {
                Edit::Actor(actor, edit) => self.apply_to_actor(actor, edit),
                Edit::Volume(volume, edit) => self.apply_to_volume(volume, edit),
            }
        }
        self.solids.sync(view!(self), actor);
    }

    fn apply_to_actor(&mut self, actor: ActorSlot, edit: ActorEdit) {
        let Self { store, poses, .. } = self;
        let is_fixed = store.actor(actor).kind() == BodyKind::Fixed;
        match edit {
            ActorEdit::Move(target) if !is_fixed => poses.place(actor, &target),
            ActorEdit::Move(target) => {
                // A game may set every pose in every frame: scenery that stays is not teleported.
                if target.over(&poses.span(actor).end) != poses.span(actor).end {
                    self.apply_to_actor(actor, ActorEdit::Teleport(target));
                }
            }
            ActorEdit::Spin(target, turn) => {
                let pose = target.over(&poses.turned_by(actor, turn));
                self.apply_to_actor(actor, ActorEdit::Move(Target { pose, gives_rotation: true, ..target }));
                if !is_fixed {
                    self.poses.set_spin(actor, turn);
                }
            }
            ActorEdit::Teleport(target) => {
                poses.teleport(store, actor, &target);
                self.resume_volumes(actor);
            }
            ActorEdit::Jump(target) => {
                poses.jump(store, actor, &target);
                if !poses.is_attached(actor) {
                    self.resume_volumes(actor);
                }
            }
            // Rapier would take the half turn for a spin, and fling whatever the body touches.
            ActorEdit::Flip if !poses.is_attached(actor) && self.solids.body_handle(actor).is_some() => {
                let pose = flipped(&poses.span(actor).end);
                self.apply_to_actor(
                    actor,
                    ActorEdit::Teleport(Target { pose, gives_position: false, gives_rotation: true }),
                );
            }
            ActorEdit::Flip => poses.flip(store, actor),
            ActorEdit::Velocity(velocity) => poses.set_velocity(store, actor, velocity),
            ActorEdit::BodyType(body_type) => {
                store.set_body_type(actor, body_type);
                poses.set_velocity(store, actor, Vec3::ZERO);
            }
            ActorEdit::BodyEnabled(enabled) => store.set_body_enabled(actor, enabled),
            ActorEdit::Attach(mount, offset) => {
                self.read_user_edits_from_top(mount.carrier);
                self.read_attached(actor);
                if self.poses.attach(&self.store, actor, mount, offset) {
                    self.resume_volumes(actor);
                    self.sync_attached(actor);
                }
            }
            ActorEdit::Detach => {
                self.read_attached(actor);
                self.poses.detach(&self.store, actor);
                self.sync_attached(actor);
            }
            ActorEdit::Remove => {
                if !poses.attached_to(actor).is_empty() {
                    poses.loose_under(actor).into_iter().for_each(|it| self.apply_to_actor(it, ActorEdit::Detach));
                }
                for &below in self.poses.with_attached(actor).iter().rev() {
                    self.solids.remove_body(view!(self), below);
                    self.store.living_volumes(below).for_each(|volume| self.poses.remove_volume(volume));
                    self.poses.remove_actor(below);
                    self.store.remove_actor(below);
                }
            }
        }
    }

    fn apply_to_volume(&mut self, volume: VolumeSlot, edit: VolumeEdit) {
        let Self { store, poses, .. } = self;
        match edit {
            VolumeEdit::Shape(shape) => self.replace_geometry(volume, Geometry::Shape(shape), None),
            VolumeEdit::Offset(target) => poses.set_offset(store, volume, &target),
            VolumeEdit::Groups(groups) => store.set_groups(volume, groups),
            VolumeEdit::Enabled(enabled) => store.set_enabled(volume, enabled),
            VolumeEdit::Solid(solid) => store.set_solid(volume, solid),
            VolumeEdit::Swept(swept) => store.set_swept(volume, swept),
            VolumeEdit::ContactSkin(skin) => store.set_contact_skin(volume, skin),
            VolumeEdit::Remove => {
                for attached in poses.attached_to_bones(store, volume) {
                    let edit = if self.poses.is_loose(attached) { ActorEdit::Detach } else { ActorEdit::Remove };
                    self.apply_to_actor(attached, edit);
                }
                self.poses.remove_volume(volume);
                self.store.remove_volume(volume);
            }
        }
    }

    fn replace_geometry(&mut self, volume: VolumeSlot, geometry: Geometry, bones: Option<Bones>) {
        for attached in self.poses.attached_to_bones(&self.store, volume) {
            self.edit_actor(attached, ActorEdit::Detach);
        }
        let was_tree = self.store.volume(volume).tree().is_some();
        self.store.set_geometry(volume, geometry);
        self.poses.replace_bones(volume, bones);
        if was_tree {
            self.touches.refresh_sides(&self.store, self.store.volume(volume).actor());
        }
    }

    /// Ends the stops of an actor that has jumped, and of all that it carries.
    fn resume_volumes(&mut self, actor: ActorSlot) {
        self.poses.with_attached(actor).into_iter().for_each(|actor| self.store.resume_volumes(actor));
    }

    fn read_attached(&mut self, actor: ActorSlot) {
        self.poses.with_attached(actor).into_iter().for_each(|actor| self.read_user_edits(actor));
    }

    /// All that an actor carries has another top carrier when the actor is attached or let go.
    fn sync_attached(&mut self, actor: ActorSlot) {
        self.poses.with_attached(actor).into_iter().for_each(|actor| self.solids.sync(view!(self), actor));
    }
}
