//! Shows each move where the library has it, so that what is drawn is what hits.
//!
//! ```text
//! Bevy advances its animations
//!   keep_animations_in_time   an animation that the game started with a move is put at that move's time
//! Bevy poses its figures
//!   pose_bones                the bones of any other move are posed by its clip
//! Bevy propagates transforms
//!   the step, if it is here   a hit stop or a stun may hold a move back, or a new one start
//!   correct_bones             those few are posed again
//! ```

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::VolumeId;

use super::Fights;
use super::making::Cast;
use super::moves::Mover;
use crate::animation::{Tie, blend};
use crate::mirror::bones::{Bones, Posing};
use crate::notices;

/// Times of a clip that are nearer than this look the same.
const UNSEEN: f32 = 1e-4;

pub(super) struct Shown {
    time: f32,
    /// For a fade: the bones as they were before the move.
    before: Vec<Transform>,
}

/// A move that is over.
pub(super) struct Leaving {
    cast: Cast,
    tie: Option<Tie>,
    /// How far it had got, if that is known.
    time: Option<f32>,
    fade: f32,
    shown: Option<Shown>,
    /// The game's time at which its last pose was first drawn.
    drawn_at: Option<f64>,
}

impl Leaving {
    pub fn new(cast: Cast, tie: Option<Tie>, time: Option<f32>, fade: f32, shown: Option<Shown>) -> Self {
        Self { cast, tie, time, fade, shown, drawn_at: None }
    }

    pub fn volume(&self) -> VolumeId {
        self.cast.volume
    }

    pub fn is_drawn(&self) -> bool {
        self.drawn_at.is_some()
    }

    /// Draws its last pose, and after that its fade. Tells whether any of that is left.
    fn draw(&mut self, ecs: &mut World, bones: &mut Bones) -> bool {
        let (now, fades) = (notices::now(ecs), self.fade > 0.0 && self.tie.is_none());
        if let Some((time, since)) = self.time.zip(self.drawn_at) {
            let weight = 1.0 - (now - since) as f32 / self.fade;
            pose(ecs, &self.cast, time, |_, bone| (*bone, weight.max(0.0)));
            return weight > 0.0;
        }
        if let Some(time) = self.time.filter(|_| self.tie.is_none()) {
            show(ecs, &self.cast, (time, self.fade), &mut self.shown);
        }
        // An animation of the game's own goes on from here, and the tree follows that as soon as any bone is written.
        let held = self.tie.is_none().then(|| transforms(ecs, &self.cast));
        // Its model may have been removed since.
        if bones.posing(self.cast.volume).is_some() {
            bones.set_posing(
                self.cast.volume,
                Some(Posing::Held { bones: held, cuts: self.fade == 0.0 && self.tie.is_none() }),
            );
        }
        self.drawn_at = Some(now);
        fades && self.time.is_some()
    }
}

impl Fights {
    pub fn keep_animations_in_time(&mut self, ecs: &mut World) {
        self.moves.follow_animations(ecs, &mut self.combat);
        let ahead = self.seconds_ahead(ecs);
        for mover in self.moves.all.values() {
            let tie = mover.playing.made().and_then(|made| made.tie);
            tie.zip(self.combat.move_time(mover.actor, ahead)).map(|(tie, time)| tie.seek(ecs, time));
        }
    }

    pub fn pose_bones(&mut self, ecs: &mut World, bones: &mut Bones) {
        let ahead = self.seconds_ahead(ecs);
        for Mover { actor, playing, shown, leaving, .. } in self.moves.all.values_mut() {
            leaving.take_if(|leaving| !leaving.draw(ecs, bones));
            if let Some((made, time)) =
                playing.made().filter(|made| made.tie.is_none()).zip(self.combat.move_time(*actor, ahead))
            {
                made.cast.iter().for_each(|cast| show(ecs, cast, (time, made.wanted.fade), shown));
            }
        }
    }

    /// Tells whether it has posed any.
    pub fn correct_bones(&mut self, ecs: &mut World, bones: &mut Bones) -> bool {
        let mut has_posed = false;
        for Mover { actor, playing, shown, leaving, .. } in self.moves.all.values_mut() {
            if leaving.as_ref().is_some_and(|leaving| !leaving.is_drawn()) {
                leaving.take_if(|leaving| !leaving.draw(ecs, bones));
                has_posed = true;
            }
            let Some((made, time)) = playing.made().zip(self.combat.move_time(*actor, 0.0)) else { continue };
            let drawn = made.tie.map_or(shown.as_ref().map(|it| it.time), |tie| tie.seek(ecs, time));
            // A blend of the game's own cannot be posed again, and catches up in the next frame.
            if let Some(cast) = made.cast.as_ref().filter(|_| made.tie.is_none_or(|tie| tie.is_alone(ecs)))
                && drawn.is_none_or(|drawn| (drawn - time).abs() > UNSEEN)
            {
                show(ecs, cast, (time, if made.tie.is_some() { 0.0 } else { made.wanted.fade }), shown);
                has_posed = true;
            }
        }
        has_posed
    }

    /// How far this frame is past the last step.
    fn seconds_ahead(&self, ecs: &World) -> f32 {
        (notices::now(ecs) - self.moves.stepped_to).max(0.0) as f32
    }
}

/// Poses the bones at a time of a move that fades in over so many seconds.
fn show(ecs: &mut World, cast: &Cast, (time, fade): (f32, f32), shown: &mut Option<Shown>) {
    let shown = shown
        .get_or_insert_with(|| Shown { time, before: if fade > 0.0 { transforms(ecs, cast) } else { Vec::new() } });
    shown.time = time;
    pose(ecs, cast, time, |place, bone| shown.before.get(place).map_or((*bone, 1.0), |&before| (before, time / fade)));
}

fn transforms(ecs: &World, cast: &Cast) -> Vec<Transform> {
    cast.bones.iter().map(|bone| bone.and_then(|it| ecs.get::<Transform>(it)).copied().unwrap_or_default()).collect()
}

/// `from` gives what each bone is blended from, and the clip's share of the blend.
fn pose(ecs: &mut World, cast: &Cast, time: f32, from: impl Fn(usize, &Transform) -> (Transform, f32)) {
    let keyed = cast.baked.at(time).zip(&cast.baked.channels);
    for (place, (bone, (keyed, channels))) in cast.bones.iter().zip(keyed).enumerate() {
        if let Some(mut transform) = bone.and_then(|bone| ecs.get_mut::<Transform>(bone)) {
            let (start, share) = from(place, &transform);
            transform.set_if_neq(channels.take(&blend(&start, &keyed, share), &transform));
        }
    }
}
