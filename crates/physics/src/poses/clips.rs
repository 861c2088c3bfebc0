//! The trees that play clips. A step only moves their time on: bones are sampled when something asks for them.

use super::Poses;
use crate::animation::{ClipSpan, Playback, Playhead};
use crate::error::{Error, Result};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::Store;

impl Poses {
    /// What a tree plays in the running step. Between steps, the instant that it has reached.
    #[inline]
    pub fn clip(&self, volume: VolumeSlot) -> Option<&ClipSpan> {
        self.bones(volume)?.clip()
    }

    /// Whether a clip moves the volume: its own, or that of a tree which it hangs from.
    #[inline]
    pub fn follows_clip(&self, store: &Store, volume: VolumeSlot) -> bool {
        self.clip(volume).is_some() || self.hangs_from_clip(store.volume(volume).actor())
    }

    #[inline]
    pub(super) fn hangs_from_clip(&self, mut actor: ActorSlot) -> bool {
        while let Some(attachment) = self.attachments.of(actor) {
            if attachment.mount.bone.is_some_and(|(tree, _)| self.clip(tree).is_some()) {
                return true;
            }
            actor = attachment.mount.carrier;
        }
        false
    }

    /// Cuts a tree to a clip.
    pub fn play(&mut self, store: &Store, volume: VolumeSlot, playback: Playback<'_>) -> Result<()> {
        let not_a_tree = || Error::NotATree(store.volume_id(volume));
        let tree = store.volume(volume).tree().ok_or_else(not_a_tree)?;
        let motion = self.volume_motions.value_mut(volume).ok_or_else(not_a_tree)?;
        let bones = motion.bones.as_mut().ok_or_else(not_a_tree)?;
        let playhead = Playhead::new(playback, tree, bones.playhead())?;
        // A move gives the same clip anew in every step.
        let goes_on = bones.clip().is_some_and(|before| playhead.span().rests_at(before));
        bones.play(playhead);
        if !std::mem::replace(&mut motion.is_playing, true) {
            self.playing.push(volume);
        }
        self.volume_shadow.note(volume);
        if !goes_on {
            self.stand_bones(store, volume);
        }
        Ok(())
    }

    /// Has a tree that plays a clip hold its present poses, as if the game had given them.
    #[cold]
    pub(super) fn stop_clip(&mut self, store: &Store, volume: VolumeSlot) {
        self.move_volume(store, volume).bones.iter_mut().for_each(|bones| bones.stop_clip());
        self.stand_bones(store, volume);
    }

    /// Gives a clip that is playing its tree's new scale.
    pub fn rescale_clip(&mut self, store: &Store, volume: VolumeSlot, scale: f32) {
        if let Some(playhead) = self.move_volume(store, volume).bones.as_mut().and_then(|it| it.playhead_mut()) {
            playhead.set_scale(scale);
        }
    }

    /// Works out what each clip plays in a step of `dt`.
    pub fn advance_clips(&mut self, store: &Store, dt: f32) {
        let mut playing = std::mem::take(&mut self.playing);
        playing.retain(|&volume| {
            let Some(motion) = self.volume_motions.value_mut(volume) else { return false };
            let playhead = motion.bones.as_mut().and_then(|bones| bones.playhead_mut()).filter(|it| it.is_running());
            let moves = playhead.map(|playhead| playhead.advance(dt));
            motion.is_playing = moves.is_some();
            match moves {
                Some(true) => _ = self.move_volume(store, volume),
                _ => self.volume_shadow.note(volume),
            }
            moves.is_some()
        });
        self.playing = playing;
    }
}
