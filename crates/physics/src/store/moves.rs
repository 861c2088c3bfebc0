//! Moves, teleports and constant velocities.

use glamx::{Pose3, Vec3};

use super::{ActorFlags, Store, VolumeFlags};
use crate::model::BodyKind;
use crate::table;

impl Store {
    /// Sets where an actor that is not attached ends the coming step.
    #[inline]
    pub fn place(&mut self, slot: u32, pose: Pose3) {
        let row = &mut self.actors[slot as usize];
        // A game may set every pose in every frame: those that stay must still cost nothing.
        if row.pose == pose && row.kind != BodyKind::Dynamic && !row.flags.contains(ActorFlags::DRIFTS) {
            return;
        }
        if row.kind == BodyKind::Fixed {
            return self.teleport(slot, pose);
        }
        row.flags.insert(ActorFlags::PLACED);
        self.advance(slot, pose);
    }

    /// Like `place`, if `undo_places` could take it back. Tells whether it was done.
    #[inline]
    pub fn place_undoably(&mut self, slot: u32, pose: Pose3) -> bool {
        let row = &mut self.actors[slot as usize];
        if row.kind != BodyKind::Kinematic
            || row.flags.intersects(ActorFlags::DIRTY | ActorFlags::CARRIER | ActorFlags::DRIFTS)
        {
            return false;
        }
        if row.pose != pose {
            row.pose = pose;
            row.flags.insert(ActorFlags::PLACED | ActorFlags::DIRTY);
            table::push(&mut self.dirty, slot);
        }
        true
    }

    /// Takes back the undoable moves since there were `before` dirty actors.
    #[cold]
    pub fn undo_places(&mut self, before: usize) {
        for slot in self.dirty.drain(before..) {
            let row = &mut self.actors[slot as usize];
            row.pose = row.start;
            row.flags.remove(ActorFlags::FOR_ONE_STEP);
        }
    }

    /// Moves an actor as its velocity or its body has.
    #[inline]
    pub fn advance(&mut self, slot: u32, pose: Pose3) {
        self.actors[slot as usize].pose = pose;
        self.mark_dirty(slot);
    }

    pub fn teleport(&mut self, slot: u32, pose: Pose3) {
        self.jump(slot, pose);
        self.actors[slot as usize].flags.insert(ActorFlags::PLACED);
    }

    /// Starts the coming step somewhere else, without fixing where it ends.
    pub fn jump(&mut self, slot: u32, pose: Pose3) {
        let row = self.edit_actor(slot);
        (row.start, row.pose) = (pose, pose);
        if let Some(extra) = &mut row.extra {
            extra.spin = None;
        }
        self.mark_teleported(slot);
    }

    pub(super) fn mark_teleported(&mut self, slot: u32) {
        self.edit_actor(slot).flags.insert(ActorFlags::TELEPORTED);
        self.for_each_volume(slot, |store, volume| store.volumes[volume as usize].flags.remove(VolumeFlags::STOPPED));
        for index in 0..self.actor(slot).cargo().len() {
            self.mark_teleported(self.actor(slot).cargo()[index]);
        }
    }

    pub fn set_spin(&mut self, slot: u32, turn: Vec3) {
        self.edit_actor(slot).extra_mut().spin = Some(turn);
    }

    pub fn set_velocity(&mut self, slot: u32, velocity: Vec3) {
        let row = &mut self.actors[slot as usize];
        if row.velocity() == velocity {
            return;
        }
        row.extra_mut().velocity = velocity;
        if !row.flags.contains(ActorFlags::DRIFTS) {
            row.flags.insert(ActorFlags::DRIFTS);
            self.drifting.push(slot);
        }
    }

    /// Moves each kinematic actor by its velocity, unless it has been placed or is carried.
    pub fn drift(&mut self, dt: f32) {
        let mut drifting = std::mem::take(&mut self.drifting);
        drifting.retain(|&slot| {
            let row = self.actor(slot);
            let velocity = row.velocity();
            let pose = row.pose.append_translation(velocity * dt);
            let free = row.is_alive()
                && row.kind == BodyKind::Kinematic
                && !row.flags.intersects(ActorFlags::PLACED | ActorFlags::ATTACHED);
            if free && pose != row.pose && pose.is_finite() {
                self.place(slot, pose);
            }
            self.actors[slot as usize].flags.set(ActorFlags::DRIFTS, velocity != Vec3::ZERO);
            velocity != Vec3::ZERO
        });
        self.drifting = drifting;
    }
}
