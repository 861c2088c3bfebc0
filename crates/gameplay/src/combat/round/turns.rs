//! Takes the turns that fall within an open step, and has the world and the board follow each.

use std::cmp::Reverse;

use hitmask_physics::ActorId;
use hitmask_physics::encounter::{Arena, Director};

use super::board::Event;
use super::{Round, Stage, field};
use crate::combat::Combat;
use crate::combat::action::ActionId;
use crate::combat::contests::Field;
use crate::combat::edges::Step;
use crate::error::Result;

impl Round<'_, '_, '_, '_> {
    pub(super) fn schedule_first_turns(&mut self) {
        let Stage::Open(_) = self.stage else { return };
        let combat = &*self.combat;
        let eventful = combat.moves().filter(|(_, action, playing)| {
            playing.has_clip_waiting || playing.script.is_some() || action.cut_off().is_finite()
        });
        for actor in eventful.map(|it| it.0).chain(combat.agendas.keys().copied()) {
            self.board.events.extend(next_turn(combat, actor, self.step, self.step.start));
        }
    }

    /// For a turn that was scheduled for this time. A hit may have put it off since.
    pub(super) fn take_turn_if_due(&mut self, actor: ActorId, time: f64) -> Result<()> {
        let now = self.now.max(time);
        if self.combat.next_turn(actor, now).is_some_and(|due| due <= now) {
            if !self.board.allows_turn(actor) {
                return Ok(());
            }
            self.now = now;
            self.take_turn(actor)?;
        }
        self.board.events.extend(next_turn(self.combat, actor, self.step, now));
        Ok(())
    }

    /// Once the hits of an instant have landed: begins their hit stops, and schedules the turns that they lead to.
    pub(super) fn follow_up(&mut self) -> Result<()> {
        while let Some((actor, hit_stop)) = self.board.stirred.pop() {
            let is_open = matches!(self.stage, Stage::Open(_));
            let is_fixed =
                || self.combat.move_of(actor).is_some_and(|(_, it)| it.plan.is_some_and(|plan| plan.is_fixed));
            if hit_stop > 0.0 && is_open && !is_fixed() && self.board.allows_turn(actor) {
                let on_beat =
                    self.beat(actor).map(|beat| self.combat.hit_stop_on_beat(actor, beat, self.now, hit_stop));
                let seconds = on_beat.unwrap_or(hit_stop);
                self.combat.agenda_mut(actor).clock.freeze(self.step.start, self.now, seconds);
                self.combat.note_hit_stop(self.stage.world(), actor, (self.step, self.now), seconds);
                self.take_turn(actor)?;
            } else if hit_stop > 0.0 {
                let owed = &mut self.combat.agenda_mut(actor).clock.owed;
                *owed = owed.max(hit_stop);
            }
            self.board.events.extend(is_open.then(|| next_turn(self.combat, actor, self.step, self.now)).flatten());
        }
        Ok(())
    }

    /// Keeps a projectile that has ended from touching anything further on.
    pub(super) fn halt(&mut self, projectile: ActorId, time: f64) {
        let Stage::Open(director) = self.stage else { return };
        director.seek(self.step.fraction(time));
        director.halt(projectile);
        director.seek(self.step.fraction(self.now.max(time)));
        let places = director.renew_encounters();
        self.board.take_in(field!(self), places, self.now.max(time));
    }

    fn take_turn(&mut self, actor: ActorId) -> Result<()> {
        let (step, now) = (self.step, self.now);
        let Self { combat, stage: Stage::Open(director), board, .. } = self else { return Ok(()) };
        let id = ActionId::Move(actor);
        director.seek(step.fraction(now));
        revisit(combat, director, actor);
        combat.actions.get(&id).into_iter().for_each(|action| board.remove_open_strikes(id, action, step));

        combat.take_turn(director.world(), actor, step, now, director.beat(actor, step.fraction(now)));
        let fired = combat.direct_agenda(director, actor, now)?;
        combat.direct_move(director, actor, step, now)?;
        combat.actions.get(&id).into_iter().for_each(|action| board.add_open_strikes(id, action, step));
        let rest = Step { start: now, ..step };
        for id in fired.into_iter().map(|projectile| ActionId::Attack(projectile.into())) {
            let Some(action) = combat.action_mut(id) else { continue };
            action.direct(director, None, step, 0)?;
            board.add_open_strikes(id, action, rest);
        }
        let places = director.renew_encounters();
        self.board.take_in(field!(self), places, now);
        Ok(())
    }
}

/// Has all the encounters found anew that a turn of this actor bears on: his own, his weapons' and his shields'.
fn revisit(combat: &Combat, director: &mut Director<'_>, actor: ActorId) {
    let weapons = combat.move_of(actor).into_iter().flat_map(|(action, _)| &action.swings).flat_map(|it| &it.strikes);
    let shields = combat.victims.get(actor).into_iter().flat_map(|victim| victim.volumes.keys());
    for thing in weapons.map(|strike| strike.weapon).chain(shields.map(|&volume| volume.into())).chain([actor.into()]) {
        director.world().actor_of_weapon(thing).into_iter().for_each(|actor| director.revisit(actor));
    }
}

/// The actor's next turn, if it falls within the step.
fn next_turn(combat: &Combat, actor: ActorId, step: Step, now: f64) -> Option<Reverse<(u64, Event)>> {
    let time = combat.next_turn(actor, now).filter(|&time| time <= step.last_instant())?;
    Some(Reverse((time.to_bits(), Event::Turn(actor))))
}
