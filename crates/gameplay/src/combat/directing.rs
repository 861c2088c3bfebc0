//! Has the world follow a fight from one instant of a step on: plays each move's clip, and arms its weapons.

use hitmask_physics::encounter::{Arena, Director, Stroke};
use hitmask_physics::{ActorId, Groups, HitWorld, Playback, VolumeId};
use smallvec::SmallVec;

use super::Combat;
use super::action::{Action, ActionId, Plan, Playing};
use super::edges::Step;
use super::swing::Strike;
use crate::error::Result;
use crate::hit_state::HitPhase;

impl Combat {
    /// Does what an actor's agenda holds for the world, and gives the projectiles that it has fired.
    pub(super) fn direct_agenda(
        &mut self,
        director: &mut Director<'_>,
        actor: ActorId,
        now: f64,
    ) -> Result<Vec<ActorId>> {
        let Some(agenda) = self.agendas.get(&actor) else { return Ok(Vec::new()) };
        let frozen_for = self.time + agenda.clock.frozen_for - now;
        let (to_return, shots) = if agenda.to_return.is_some() || !agenda.shots.is_empty() {
            let agenda = self.agenda_mut(actor);
            (agenda.to_return.take(), std::mem::take(&mut agenda.shots))
        } else {
            (None, Vec::new())
        };
        if let Some((figure, fade)) = to_return
            && self.move_of(actor).is_none_or(|(_, playing)| playing.clip.is_none() || playing.figure != figure)
        {
            director.give_back(figure, Some(fade).filter(|_| self.fallen_phase(actor) != Some(HitPhase::Dead)))?;
        }
        if frozen_for > 0.0 {
            director.freeze(actor, (frozen_for as f32).min(f32::MAX))?;
        }
        let pose = director.pose(actor).filter(|_| !shots.is_empty());
        let launches = pose.iter().flat_map(|pose| shots.iter().map(|launch| launch.seen_from(pose)));
        // Its numbers were checked with its move, so only an actor that is absurdly far away can fail to fire.
        Ok(launches.filter_map(|launch| self.launch(director, actor, launch, now).ok()).collect())
    }

    /// Plans the rest of a step for an actor's move, if it has no plan.
    pub(super) fn direct_move(
        &mut self,
        director: &mut Director<'_>,
        actor: ActorId,
        step: Step,
        now: f64,
    ) -> Result<()> {
        let Some((_, playing)) = self.move_of(actor).filter(|(_, playing)| playing.plan.is_none()) else {
            return Ok(());
        };
        let (plan, lag) = (self.plan_from(now, actor, playing), self.lag_of(ActionId::Move(actor)));
        self.action_mut(ActionId::Move(actor)).map_or(Ok(()), |action| action.direct(director, Some(plan), step, lag))
    }
}

impl Action {
    /// Gives a move its plan, and arms the weapons of the swings that are open in the step.
    #[inline]
    pub fn direct(&mut self, director: &mut Director<'_>, plan: Option<Plan>, step: Step, lag: u32) -> Result<()> {
        if let Some((playing, plan)) = self.playing.as_mut().zip(plan) {
            playing.plan = Some(plan);
            playing.play_clip(director, plan, step);
        }
        for swing in &self.swings {
            let Some(opening) = self.opening(swing, step) else { continue };
            let span = step.fractions(opening.from, opening.until);
            // A hitbox that is switched on for its window has been in its place all along.
            let (is_new, is_eager) = (!swing.has_opened, swing.window.is_some());
            for strike in &swing.strikes {
                let mut volumes = SmallVec::<[VolumeId; 8]>::new();
                strike.volumes(director.world()).for_each(|volume| volumes.push(volume));
                for &volume in &volumes {
                    let part = strike.part.map(|node| (node, strike.groups_for_part(director.world(), volume)));
                    director.arm(volume, Stroke { span: span.clone(), is_new, is_eager, part, lag })?;
                }
            }
        }
        Ok(())
    }
}

impl Playing {
    /// Has its trees play the stretch of its clip that falls in the step. They then hold, in case the move is ended.
    #[inline]
    fn play_clip(&mut self, director: &mut Director<'_>, Plan { timeline, since, .. }: Plan, step: Step) {
        let Some((clip, trees)) = &mut self.clip else { return };
        let [from, until] = [timeline.origin, timeline.at(step.end)].map(|time| (time as f32).min(self.duration));
        let (speed, delay) = ((timeline.rate as f32).min(f32::MAX), ((timeline.from - since) as f32).min(f32::MAX));
        let playback = Playback::from(&*clip).starting_at(from).until(until).speed(speed).after(delay);
        let playback = playback.fading_in(if self.is_new { self.fade.min(self.duration) } else { 0.0 });
        // A tree that has been removed, or replaced by one of other nodes, is left out from then on.
        for place in (0..trees.len()).rev() {
            match director.play(trees[place], playback, self.heading) {
                Ok(has_clip_waiting) => self.has_clip_waiting |= has_clip_waiting,
                Err(_) => _ = trees.remove(place),
            }
        }
    }
}

impl Strike {
    /// The groups that a part of this tree strikes.
    pub(super) fn groups_for_part(&self, world: &HitWorld, tree: VolumeId) -> Groups {
        let own = world.groups(tree).unwrap_or_default();
        if self.attack.against == Groups::all() { own | world.reported_with(own) } else { self.attack.against }
    }
}
