//! What comes of a contest or a stop that is due.

use std::cmp::Reverse;

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, NodeId, Pose3, Vec3, VolumeId};

use super::board::{Event, Stop};
use super::{Round, Stage, field};
use crate::combat::action::ActionId;
use crate::combat::contests::Field;
use crate::combat::edges::INSTANT;
use crate::combat::landing::{evade, settle};
use crate::combat::projectiles::Lodged;
use crate::combat::proposals::Proposal;
use crate::combat::victims::Life;
use crate::combat::{Hit, HitOutcome, Reaction, Verdict};
use crate::error::Result;
use crate::hit_state::HitPhase;

impl Round<'_, '_, '_, '_> {
    pub(super) fn land(&mut self, contest: usize, victim: Life, time: f64) -> Result<()> {
        let (field, now) = (field!(self), self.now);
        let Some(proposal) = field.propose(self.board.leads_mut(contest), victim, time, now) else { return Ok(()) };
        let Proposal { hit, open, holder, touched_at, is_evaded, approach, origin } = proposal;
        let ((action, _, &strike), id) = (field.look_up(open), open.swing.action);
        let own_time = action.timeline().map_or(now, |timeline| timeline.at(time));
        if is_evaded {
            evade(hit, self.judge).into_iter().for_each(|hit| self.list(open.swing, hit));
            self.combat.action_mut(id).into_iter().for_each(|it| it.swings[open.swing.place].note_evaded(victim));
            return Ok(());
        }

        let victims_time = self.combat.victims_timeline(victim.actor).at(now.max(touched_at));
        let beat = self.beat(victim.actor);
        let Some(state) = self.combat.state_at(victim.actor, now) else { return Ok(()) };
        state.advance_to(victims_time);
        let was_recovering_later = state.has_recovery_ahead();
        let hit = settle(hit, state, self.judge)?;
        if let Some(beat) = beat.filter(|_| hit.as_ref().is_some_and(|hit| hit.stun.is_some())) {
            state.backdate_stun(beat.elapsed);
        }
        let phase = state.phase();

        let Some(action) = self.combat.action_mut(id) else { return Ok(()) };
        action.swings[open.swing.place].note(&strike.attack, victim, own_time, hit.is_some());
        let Some(hit) = hit else { return Ok(()) };
        let is_spent = action.swings[open.swing.place].is_used_up() || hit.outcome == HitOutcome::Blocked;
        if hit.outcome == HitOutcome::Parried {
            self.parry(id, now, approach.map(|(_, way)| way));
        } else if let Some(playing) = &mut action.playing {
            playing.has_hit = true;
        }
        if let Some(origin) = origin.filter(|_| is_spent || hit.outcome == HitOutcome::Parried) {
            let bone = hit.bone_pose.filter(|_| hit.outcome != HitOutcome::Parried);
            self.end_flight(id, now, origin, bone.map(|bone| (hit.volume, hit.node, bone)));
        }
        if phase == HitPhase::Dead || (phase == HitPhase::Hit && hit.stun.is_some()) {
            self.interrupt(victim.actor, phase);
            self.combat.react_to_fall(&hit, phase, || approach.map(|(turn, way)| (turn, -way)));
        }
        if hit.stun.is_some() && was_recovering_later {
            self.board.schedule_again(field!(self), victim, now);
        }
        self.board.stirred.extend([victim.actor].into_iter().chain(holder).map(|actor| (actor, hit.hit_stop)));
        self.list(open.swing, hit);
        Ok(())
    }

    /// Tells each side of the other, and notes those that the game says are parried.
    pub(super) fn clash(&mut self, contest: usize, time: f64) {
        let clash = field!(self).propose_clash(self.board.leads_mut(contest), time, self.now);
        let Some([(mine, my_hit), (theirs, their_hit)]) = clash else { return };
        for (id, other, hit) in [(mine, theirs, my_hit), (theirs, mine, their_hit)] {
            let verdict = (self.judge)(&mut Hit::clone(&hit));
            self.combat.action_mut(id.action).into_iter().for_each(|it| _ = it.swings[id.place].clashed.insert(other));
            self.board.beaten.extend((verdict == Verdict::Parry).then_some(id.action));
            if verdict != Verdict::Ignore {
                self.list(id, hit);
            }
        }
    }

    /// Once all the clashes of an instant are settled, ends the actions that lost them, before they can hit in it.
    pub(super) fn end_the_beaten(&mut self, instant: f64) {
        while let Some(id) = self.board.beaten.pop() {
            self.parry(id, instant - 2.0 * INSTANT, None);
        }
    }

    /// Notes that a wall has stopped a weapon, if it still does.
    pub(super) fn stop(&mut self, place: usize) {
        let (Stop { strike, encounter, time }, field) = (self.board.stops[place], field!(self));
        let Some(encounter) = field.world.last_step().encounter(encounter).filter(|it| !it.is_out_of_date()) else {
            return;
        };
        let ((action, swing, _), id) = (field.look_up(strike), strike.swing.action);
        if time >= swing.free_until(encounter) {
            return;
        }
        let (volume, wall, fraction) =
            (encounter.mine().volume(), encounter.other().volume(), self.step.fraction(time));
        let landing = action.flight.as_ref().filter(|_| time <= action.cut_off()).map(|_| {
            let meeting = encounter.first_meeting(fraction..=1.0);
            let node = meeting.as_ref().and_then(|meeting| Some(meeting.parts.iter().next()?.node));
            let impact = meeting.and_then(|meeting| encounter.impact(&meeting, node));
            (encounter.origin(fraction), impact.map(|impact| (wall, node, impact.frames[1])))
        });
        // Nor does a wall end anything at the very instant at which it is met.
        let last = time + (self.step.end - self.step.start) * f64::from(f32::EPSILON);
        self.combat.action_mut(id).into_iter().for_each(|it| it.swings[strike.swing.place].note_stop(volume, last));
        if let Some((origin, bone)) = landing {
            self.end_flight(id, time, origin, bone);
        }
    }

    /// Ends an action at this time. `away` is the direction that its wielder is thrown back in.
    fn parry(&mut self, id: ActionId, time: f64, away: Option<Vec3>) {
        self.combat.action_mut(id).into_iter().for_each(|action| action.end_at(time));
        if let ActionId::Move(actor) = id {
            let turn =
                self.stage.world().last_step().at(self.step.fraction(time)).pose(actor).map(|pose| pose.rotation);
            // A stun or a death of the same instant comes first.
            if self.combat.actions.get(&id).is_some_and(|action| action.interrupted_at.is_none()) {
                self.combat.react(actor, &[Reaction::Parried], None, || turn.zip(away));
            }
            self.board.stirred.push((actor, 0.0));
        }
    }

    /// Ends a projectile at `origin`. It may stick in a node or a volume, which has this pose.
    fn end_flight(
        &mut self,
        id: ActionId,
        time: f64,
        origin: Vec3,
        stuck_in: Option<(VolumeId, Option<NodeId>, Pose3)>,
    ) {
        let Some((actor, pose)) = id.projectile().and_then(|actor| Some((actor, self.stage.world().pose(actor)?)))
        else {
            return;
        };
        let Some(action) =
            self.combat.action_mut(id).filter(|action| action.ended_at.is_none_or(|end| time <= end + INSTANT))
        else {
            return;
        };
        action.end_at(time);
        let pose = Pose3::from_parts(origin, pose.rotation);
        let Some(flight) = &mut action.flight else { return };
        flight.lodged = stuck_in.map(|(volume, node, frame)| Lodged { volume, node, pose: frame.inv_mul(&pose) });
        if !std::mem::replace(&mut flight.has_landed, true) {
            // What it touches in the same instant is still hit.
            self.board.events.push(Reverse(((time + 2.0 * INSTANT).to_bits(), Event::Halt(actor, time.to_bits()))));
        }
    }

    /// Ends what a victim's coming into this phase does, and has it drop those whom it holds.
    fn interrupt(&mut self, victim: ActorId, phase: HitPhase) {
        let ends_at = self.beat(victim).map_or(self.now, |beat| self.combat.end_of_frame(victim, beat, self.now));
        let (combat, world, now) = (&mut *self.combat, self.stage.world(), self.now);
        let wielded = self.board.wielded.get_or_insert_with(|| {
            let attacks = combat.actions.iter().take_while(|(id, _)| matches!(id, ActionId::Attack(_)));
            let mut all: Vec<_> = attacks.filter_map(|(&id, it)| Some((combat.wielder(world, id, it)?, id))).collect();
            all.sort_unstable();
            all
        });
        let attacks = wielded[wielded.partition_point(|it| it.0 < victim)..].iter().take_while(|it| it.0 == victim);
        for id in attacks.map(|it| it.1).chain([ActionId::Move(victim)]) {
            if combat.actions.get(&id).is_some_and(|action| action.is_ended_by(phase)) {
                combat.action_mut(id).into_iter().for_each(|action| _ = action.interrupted_at.get_or_insert(ends_at));
            }
        }
        for held in combat.held_by(victim) {
            let pose = match self.stage {
                Stage::Open(director) => {
                    director.seek(self.step.fraction(now));
                    director.pose(held)
                }
                Stage::Closed(_) => None,
            };
            self.combat.agenda_mut(held).dropped_at.get_or_insert(pose);
        }
    }
}
