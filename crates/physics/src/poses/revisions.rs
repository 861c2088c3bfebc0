//! What is asked of the poses while a step is open: where something is at an instant, and a way back from a change.

use glamx::{Pose3, Vec3};

use super::volumes::VolumeMotion;
use super::{Bones, Poses};
use crate::geometry::VolumeShape;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::Shape;
use crate::store::Store;
use crate::tracks::{Frames, Links, Track};

/// How a volume was to move in the running step, before that was changed.
pub(crate) struct Planned {
    volume: VolumeSlot,
    bones: Option<Bones>,
}

impl Poses {
    /// Where an actor is at a fraction of the running step.
    pub fn pose_within(&self, store: &Store, actor: ActorSlot, fraction: f32) -> Pose3 {
        let point = Shape::sphere(0.0);
        let mut chain: Links<'_> = self.carried_path(&self.chain(store, actor));
        chain.then(&Pose3::IDENTITY, &Pose3::IDENTITY);
        Track { shape: VolumeShape::Plain(&point), clip: None, clip_stands: false, chain }.actor_at(fraction)
    }

    /// Whether the game has moved a volume for the coming step, in any other way than by moving this actor as a whole.
    pub fn is_posed_apart_from(&self, store: &Store, volume: VolumeSlot, actor: Option<ActorSlot>) -> bool {
        let shifts = |volume: VolumeSlot| {
            let ([start, end], bones) = (self.offset_ends(volume, false), self.bones(volume));
            start != end || bones.is_some_and(|bones| bones.start() != bones.end())
        };
        let moves = |below: ActorSlot| match self.attachments.of(below) {
            Some(it) => it.start_offset != it.offset || it.mount.bone.is_some_and(|(tree, _)| shifts(tree)),
            None => self.is_placed_elsewhere(below),
        };
        shifts(volume) || self.carriers(store.volume(volume).actor()).take_while(|&it| Some(it) != actor).any(moves)
    }

    /// Whether the game has given an actor that is not attached another pose for the end of the coming step.
    fn is_placed_elsewhere(&self, actor: ActorSlot) -> bool {
        self.is_rotation_placed(actor) && self.spans[actor].start != self.spans[actor].end
    }

    pub fn planned(&self, volume: VolumeSlot) -> Planned {
        Planned { volume, bones: self.bones(volume).cloned() }
    }

    pub fn go_back_to(&mut self, Planned { volume, bones }: Planned) {
        if let Some(VolumeMotion { bones: present, travelled, .. }) =
            self.volume_motions.value_mut(volume).map(|it| &mut **it)
        {
            (*present, *travelled) = (bones, Vec3::ZERO);
        }
    }

    /// Has the running step take an actor for moved, and brings it to where its carrier has it now.
    pub fn note_revised(&mut self, store: &Store, actor: ActorSlot, has_body: impl Fn(ActorSlot) -> bool) {
        self.mark_moved(actor);
        if self.is_attached(actor) {
            self.attachments.drop_path(actor);
            self.follow_carrier(store, actor, has_body);
        }
    }
}
