//! What the oracle keeps of each fighter, and how his moves follow one another.

use hitmask::rapier3d::glamx::{DPose3, DVec3};

use super::parts::Body;
use crate::bodies::Animation;
use crate::plan::{self, Effect, Slash, Tick, seconds};
use crate::solids::Solid;

#[derive(Clone)]
pub struct Fighter<'a> {
    pub plan: &'a plan::Fighter,
    pub health: f32,
    pub stunned_until: Tick,
    pub recovering_until: Tick,
    pub granted_until: Tick,
    pub frozen_until: Tick,
    pub playing: Option<Playing<'a>>,
    pub queued: Option<&'a Slash>,
    pub is_to_flinch: bool,
    /// How far his idle has got. It waits during a move.
    idled: Tick,
    /// The pose that he has died in, if that was in a move.
    corpse: Option<(&'a Animation, f64)>,
    /// All of his root motion so far.
    travelled: DVec3,
}

#[derive(Clone)]
pub struct Playing<'a> {
    pub slash: &'a Slash,
    pub started_at: Tick,
    pub played: Tick,
    /// The last tick at which it goes on, once a stun, a death or a parry has ended it.
    pub last: Tick,
    pub has_hit: bool,
}

/// Makes each of these times that is yet to come one tick later.
pub fn put_off<'t>(times: impl IntoIterator<Item = &'t mut Tick>, now: Tick) {
    times.into_iter().filter(|time| **time > now).for_each(|time| *time = time.saturating_add(1));
}

impl<'a> Fighter<'a> {
    pub fn new(plan: &'a plan::Fighter) -> Self {
        Self {
            plan,
            health: plan.health,
            stunned_until: 0,
            recovering_until: 0,
            granted_until: 0,
            frozen_until: 0,
            playing: None,
            queued: None,
            is_to_flinch: false,
            idled: 0,
            corpse: None,
            travelled: DVec3::ZERO,
        }
    }

    pub fn is_dead(&self) -> bool {
        self.health <= 0.0
    }

    pub fn is_invulnerable(&self, now: Tick) -> bool {
        now < self.granted_until
            || (self.stunned_until..self.recovering_until).contains(&now)
            || self.effects().any(|effect| effect == Effect::Invulnerable)
    }

    /// Those of the spans that his move is in.
    pub fn effects(&self) -> impl Iterator<Item = Effect> {
        let spans = self.playing.iter().flat_map(|it| it.slash.spans.iter().filter(|span| span.0.contains(&it.played)));
        spans.map(|span| span.1)
    }

    pub fn is_free(&self, now: Tick) -> bool {
        let may_cancel = |playing: &Playing<'_>| {
            self.effects().any(|effect| matches!(effect, Effect::Cancel { needs_hit } if playing.has_hit || !needs_hit))
        };
        !self.is_dead()
            && now >= self.stunned_until.max(self.frozen_until)
            && self.playing.as_ref().is_none_or(may_cancel)
    }

    pub fn has_move_that_is_over(&self, now: Tick) -> bool {
        self.playing.as_ref().is_some_and(|it| now > it.last || it.played >= it.slash.length())
    }

    pub fn end_move(&mut self, was_shown: bool) {
        self.corpse = if self.is_dead() && was_shown { Some(self.shown()) } else { self.corpse };
        self.playing = None;
    }

    pub fn pose(&self, now: Tick) -> DPose3 {
        let pose = self.plan.pose(now);
        DPose3::from_parts(pose.translation + self.travelled, pose.rotation)
    }

    pub fn place(&self, now: Tick) -> (Body, Solid) {
        let (animation, time) = self.shown();
        animation.place(self.pose(now), time)
    }

    /// Goes on to the next tick.
    pub fn pass_tick(&mut self, now: Tick) {
        let (animation, before) = self.shown();
        match &mut self.playing {
            _ if now < self.frozen_until => {
                put_off([&mut self.stunned_until, &mut self.recovering_until, &mut self.granted_until], now);
            }
            Some(playing) => playing.played += 1,
            None => self.idled += 1,
        }
        self.travelled += self.plan.pose(now).rotation * (animation.travel(self.shown().1) - animation.travel(before));
    }

    fn shown(&self) -> (&'a Animation, f64) {
        match &self.playing {
            Some(Playing { slash, played, .. }) => (&slash.animation, seconds(played * slash.speed)),
            None => self.corpse.unwrap_or((&self.plan.idle, seconds(self.idled % self.plan.idle.length))),
        }
    }
}
