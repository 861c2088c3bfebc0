//! The poses in a snapshot.

use glamx::{Pose3, Vec3};

use super::attachments::SavedAttachments;
use super::volumes::VolumeMotion;
use super::{Poses, Span, Status, Velocity};
use crate::checksum::{Checksum, Summed};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::Store;
use crate::tables::{SavedRow, SavedTable, Slot};

pub(crate) struct SavedPoses {
    actors: SavedTable<ActorSlot, SavedActor>,
    volumes: SavedTable<VolumeSlot, SavedVolume>,
    attachments: SavedAttachments,
    moved: Vec<ActorSlot>,
    held: Vec<ActorSlot>,
    drifting: Vec<ActorSlot>,
    playing: Vec<VolumeSlot>,
    moved_volumes: Vec<VolumeSlot>,
}

/// An actor's row of each table.
pub(super) struct SavedActor {
    start: Pose3,
    end: Pose3,
    status: Status,
    velocity: Velocity,
    spin: Option<Vec3>,
    /// These two are not restored. They decide how much of the rest is in the checksum.
    is_alive: bool,
    is_attached: bool,
}

/// A volume's row of each table.
pub(super) struct SavedVolume {
    offset: Pose3,
    motion: Option<Box<VolumeMotion>>,
    /// It is not restored. A removed volume is left out of the checksum.
    is_alive: bool,
}

impl Poses {
    pub fn save(&self, store: &Store) -> SavedPoses {
        let (actors, volumes) = store.slot_counts();
        let moved_volumes = self.moved_volumes.iter().copied();
        SavedPoses {
            actors: self.actor_shadow.save(actors, self.moved_or_held(), |actor| self.save_actor(store, actor)),
            volumes: self.volume_shadow.save(volumes, moved_volumes, |volume| self.save_volume(store, volume)),
            attachments: self.attachments.save(),
            moved: self.moved.clone(),
            held: self.held.clone(),
            drifting: self.drifting.clone(),
            playing: self.playing.clone(),
            moved_volumes: self.moved_volumes.clone(),
        }
    }

    /// The store must have been restored first.
    pub fn restore(&mut self, saved: &SavedPoses, store: &Store) {
        self.note_moves();
        for (actor, row) in self.actor_shadow.restore(&saved.actors, self.spans.len(), []) {
            *self.spans.row(actor) = row.map_or_else(Span::default, |row| Span { start: row.start, end: row.end });
            *self.statuses.row(actor) = row.map_or_else(Status::default, |row| row.status);
            *self.velocities.row(actor) = row.map_or_else(Velocity::default, |row| row.velocity);
            self.spins.set(actor, row.and_then(|row| row.spin));
        }
        for (volume, row) in self.volume_shadow.restore(&saved.volumes, self.offsets.len(), []) {
            *self.offsets.row(volume) = row.map_or(Pose3::IDENTITY, |row| row.offset);
            self.volume_motions.set(volume, row.and_then(|row| row.motion.clone()));
        }
        let (actors, volumes) = store.slot_counts();
        self.spans.truncate(ActorSlot::new(actors));
        self.offsets.truncate(VolumeSlot::new(volumes));
        self.attachments.restore(&saved.attachments);
        self.moved.clone_from(&saved.moved);
        self.held.clone_from(&saved.held);
        self.drifting.clone_from(&saved.drifting);
        self.playing.clone_from(&saved.playing);
        self.moved_volumes.clone_from(&saved.moved_volumes);
        self.carried_are_current = false;
        self.repeats.end_watch();
    }

    /// Tells the shadows of all that is in the lists of moves. Call it before those are emptied.
    pub(super) fn note_moves(&mut self) {
        self.actor_shadow.note_all(self.moved.iter().chain(&self.held).copied());
        self.volume_shadow.note_all(self.moved_volumes.iter().copied());
    }

    fn save_actor(&self, store: &Store, actor: ActorSlot) -> Option<SavedActor> {
        let &Span { start, end } = self.spans.get(actor)?;
        Some(SavedActor {
            start,
            end,
            status: self.statuses[actor],
            velocity: self.velocities.get(actor).copied().unwrap_or_default(),
            spin: self.spins.value(actor).copied(),
            is_alive: store.actor(actor).is_alive(),
            is_attached: self.is_attached(actor),
        })
    }

    fn save_volume(&self, store: &Store, volume: VolumeSlot) -> Option<SavedVolume> {
        Some(SavedVolume {
            offset: *self.offsets.get(volume)?,
            motion: self.volume_motions.value(volume).cloned(),
            is_alive: store.volume(volume).is_alive(),
        })
    }
}

impl Summed for SavedPoses {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.actors).add(&self.volumes).add(&self.attachments);
    }
}

impl Summed for SavedActor {
    fn add_to(&self, sum: &mut Checksum) {
        if self.is_alive {
            // An attached actor's poses follow from its carriers, and the stored ones may lag behind them.
            sum.add((!self.is_attached).then_some([self.start, self.end])).add(self.velocity.value);
            sum.add([self.status.placed as u8, self.status.has_jumped.into()]).add(self.spin);
        }
    }
}

impl Summed for SavedVolume {
    fn add_to(&self, sum: &mut Checksum) {
        if self.is_alive {
            self.motion.as_deref().unwrap_or(&VolumeMotion::default()).add_with_offset_to(&self.offset, sum);
        }
    }
}

impl SavedRow for SavedActor {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        let Self { start, end, status, velocity, spin, is_alive, is_attached } = *self;
        sum.add([start, end]).add([status.placed as u8, status.has_jumped.into()]).add(velocity.value).add(spin);
        sum.add([status.moved, velocity.listed, is_alive, is_attached]);
    }
}

impl SavedRow for SavedVolume {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self.offset).add(self.is_alive);
        if let Some(motion) = &self.motion {
            motion.add_every_field_to(&self.offset, sum);
        }
    }
}
