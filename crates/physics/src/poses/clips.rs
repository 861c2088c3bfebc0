//! The trees that play clips. A step only moves their time on: bones are sampled when something asks for them.

use glamx::Vec3;

use super::{Bones, Poses};
use crate::animation::{ClipSpan, InStep, Playback, Playhead};
use crate::error::{Error, Result};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::Store;

/// A clip that a tree is to play.
#[derive(Clone, Copy)]
pub(crate) struct Cut<'a> {
    pub playback: Playback<'a>,
    /// Whether it is a move's, so that the game's own clip waits.
    pub is_lent: bool,
    /// The way that its root motion is to go, in the actor's frame.
    pub heading: Option<Vec3>,
}

impl<'a> Cut<'a> {
    /// To the game's own clip.
    pub fn own(playback: Playback<'a>) -> Self {
        Self { playback, is_lent: false, heading: None }
    }
}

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

    /// Cuts a tree to a clip, between steps or at an instant of the running one.
    #[inline]
    pub fn play(&mut self, store: &Store, volume: VolumeSlot, cut: Cut<'_>, at: Option<InStep>) -> Result<()> {
        let not_a_tree = || Error::NotATree(store.volume_id(volume));
        let (tree, fraction) = (store.volume(volume).tree().ok_or_else(not_a_tree)?, self.fraction(store, volume, at));
        let bones = self.volume_motions.value_mut(volume).and_then(|it| it.bones.as_mut()).ok_or_else(not_a_tree)?;
        let is_same_move = cut.is_lent && bones.is_lent() && cut.heading.is_none() && at.is_none();
        if is_same_move && bones.playhead_mut().is_some_and(|playhead| playhead.carry_on(cut.playback, tree)) {
            self.note_playing(volume);
            return Ok(());
        }
        let then = at.and_then(|at| Some(bones.playhead()?.rewound(at)));
        let before = then.as_ref().or(bones.playhead());
        let mut playhead = Playhead::new(cut.playback, tree, before, || bones.figure(fraction, tree.scale()))?;
        if let Some(heading) = cut.heading {
            playhead.head_for(self.offsets[volume].rotation.inverse() * heading);
        }
        bones.set_lent(cut.is_lent, then);
        self.cut_to(store, volume, playhead, at);
        Ok(())
    }

    /// Ends a move's hold on a tree. With a `fade`, the game's own clip goes on from where it was left. Without one, or
    /// if there was none, the tree keeps its pose.
    pub fn give_back(&mut self, store: &Store, volume: VolumeSlot, fade: Option<f32>, at: Option<InStep>) {
        let (tree, fraction) = (store.volume(volume).tree(), self.fraction(store, volume, at));
        let bones = self.volume_motions.value_mut(volume).and_then(|it| it.bones.as_mut()).filter(|it| it.is_lent());
        let Some((tree, bones)) = tree.zip(bones) else { return };
        let Some((mut playhead, fade)) = bones.take_waiting().zip(fade) else {
            return self.retime(store, volume, at, Playhead::stop);
        };
        playhead.set_scale(tree.scale());
        bones.playhead().and_then(|it| it.beat(fraction)).into_iter().for_each(|beat| playhead.keep(beat));
        if fade > 0.0 {
            playhead.fade_from(&bones.figure(fraction, tree.scale()), fade);
        }
        bones.set_lent(false, None);
        self.cut_to(store, volume, playhead, at);
    }

    /// Changes how a tree's clip runs from now on, if it plays one.
    pub fn retime(&mut self, store: &Store, volume: VolumeSlot, at: Option<InStep>, change: impl Fn(&mut Playhead)) {
        let Some(playhead) = self.bones(volume).and_then(Bones::playhead) else { return };
        let mut playhead = at.map_or_else(|| playhead.clone(), |at| playhead.rewound(at));
        change(&mut playhead);
        self.cut_to(store, volume, playhead, at);
    }

    /// The fraction of the step at which a tree's bones are in their present pose.
    #[inline]
    fn fraction(&self, store: &Store, volume: VolumeSlot, at: Option<InStep>) -> f32 {
        at.filter(|_| self.clip(volume).is_some() || !self.has_jumped(store.volume(volume).actor()))
            .map_or(1.0, |at| at.fraction)
    }

    #[inline]
    fn cut_to(&mut self, store: &Store, volume: VolumeSlot, mut playhead: Playhead, at: Option<InStep>) {
        if let Some(at) = at {
            self.take_over(store, volume, &mut playhead, at);
        }
        let Some(bones) = self.volume_motions.value_mut(volume).and_then(|it| it.bones.as_mut()) else { return };
        // A move gives the same clip anew in every step.
        let goes_on = at.is_none() && bones.clip().is_some_and(|before| playhead.span().rests_at(before));
        bones.play(playhead);
        self.note_playing(volume);
        match at {
            Some(_) => _ = self.move_volume(store, volume),
            None if goes_on => {}
            None => self.stand_bones(store, volume),
        }
    }

    /// For a tree whose playhead has been set.
    #[inline]
    fn note_playing(&mut self, volume: VolumeSlot) {
        if self.volume_motions.value_mut(volume).is_some_and(|it| !std::mem::replace(&mut it.is_playing, true)) {
            self.playing.push(volume);
        }
        self.volume_shadow.note(volume);
    }

    /// Has a playhead follow what a tree has done in the running step so far.
    #[cold]
    fn take_over(&self, store: &Store, volume: VolumeSlot, playhead: &mut Playhead, at: InStep) {
        let Some((tree, bones)) = store.volume(volume).tree().zip(self.bones(volume)) else { return };
        if let Some(earlier) = bones.playhead() {
            return playhead.follow(earlier, at);
        }
        let start = self.fraction(store, volume, Some(InStep { fraction: 0.0, ..at }));
        let figures = [start, 1.0].map(|fraction| bones.figure(fraction, tree.scale()));
        playhead.follow(&Playhead::between(tree, figures.each_ref(), at.dt), at);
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

    /// Works out what each clip plays in a step of `dt`, and lists the actors whose clips have root motion in it.
    pub fn advance_clips(&mut self, store: &Store, dt: f32, travellers: &mut Vec<ActorSlot>) {
        let mut playing = std::mem::take(&mut self.playing);
        playing.retain(|&volume| {
            let Some(motion) = self.volume_motions.value_mut(volume) else { return false };
            let playhead = motion.bones.as_mut().and_then(|bones| bones.playhead_mut()).filter(|it| it.is_running());
            let moves = playhead.map(|playhead| {
                let moves = playhead.advance(InStep { fraction: 0.0, dt });
                travellers.extend(playhead.span().travels().then(|| store.volume(volume).actor()));
                moves
            });
            (motion.is_playing, motion.travelled) = (moves.is_some(), Vec3::ZERO);
            match moves {
                Some(true) => _ = self.move_volume(store, volume),
                _ => self.volume_shadow.note(volume),
            }
            moves.is_some()
        });
        self.playing = playing;
    }
}
