//! Each actor's own time in combat: its scale, and hit stop.

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, HitWorld};
use smallvec::SmallVec;

use super::action::ActionId;
use super::clock::{Clock, Timeline};
use super::edges::{EDGE, Step};
use super::past::horizon;
use super::{Combat, MissCause};
use crate::damage::Damage;
use crate::error::{Result, checked_amount};
use crate::hit_state::HitPhase;

impl Combat {
    /// How fast the actor's stun, invulnerability and moves run: 1 unless it has been set. A hit stop does not change
    /// it.
    pub fn time_scale(&self, actor: ActorId) -> f32 {
        self.clock(actor).scale
    }

    /// Multiplies the speed of the actor's stun, invulnerability and moves by `scale` from now on. At zero they stand
    /// still.
    ///
    /// Its velocity is not changed, and the re-hit interval of an attack outside a move keeps to the world's time.
    ///
    /// # Errors
    ///
    /// If the scale is negative or not finite, the actor is stale, or a step has had no update yet.
    #[doc(alias = "slow motion", alias = "haste")]
    pub fn set_time_scale(&mut self, world: &HitWorld, actor: ActorId, scale: f32) -> Result<()> {
        let scale = checked_amount(scale, "a time scale")?;
        self.edit_clock(world, actor, |clock| clock.scale = scale)
    }

    /// Freezes the actor's move, clips, stun and invulnerability for this many of the world's seconds. A longer hit
    /// stop that is already running is kept. For one from the instant of a hit, use
    /// [`Attack::hit_stop`](crate::Attack::hit_stop).
    ///
    /// Unlike a time scale of zero, it can end within a step, so it delays the actor by the same time at any step rate.
    /// The actor's velocity is not changed.
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or not finite, the actor has been removed, or the world's last step has had no update.
    /// A hit's [`owner`](crate::Hit::owner) may have been removed, if the hit came from a projectile.
    #[doc(alias = "hitlag", alias = "freeze")]
    pub fn hit_stop(&mut self, world: &HitWorld, actor: ActorId, seconds: f32) -> Result<()> {
        let seconds = f64::from(checked_amount(seconds, "a hit stop")?);
        self.edit_clock(world, actor, |clock| clock.frozen_for = clock.frozen_for.max(seconds))
    }

    /// For how many more of the world's seconds the actor's hit stop lasts.
    pub fn hit_stop_left(&self, actor: ActorId) -> f32 {
        self.clock(actor).frozen_for as f32
    }

    fn edit_clock(&mut self, world: &HitWorld, actor: ActorId, edit: impl FnOnce(&mut Clock)) -> Result<()> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(actor.into())?;
        edit(&mut self.agenda_mut(actor).clock);
        Ok(())
    }

    #[inline]
    pub(super) fn clock(&self, actor: ActorId) -> Clock {
        self.agendas.get(&actor).map_or_else(Clock::default, |agenda| agenda.clock)
    }

    /// How the time in a victim's state runs through the step. It is the world's when the step begins.
    pub(super) fn victims_timeline(&self, victim: ActorId) -> Timeline {
        let clock = self.clock(victim);
        if clock == Clock::default() { Timeline::WORLD } else { clock.of_state(self.time) }
    }

    /// The world's first time, from `time` on, at which this damage would land on a victim, or why it never would.
    ///
    /// A hit that is so many seconds `late` is evaded by the grants and the dodges of then, and not by those of now.
    pub(super) fn open_to(
        &self,
        victim: ActorId,
        damage: Damage,
        mut time: f64,
        late: Option<f64>,
    ) -> std::result::Result<f64, MissCause> {
        let (timeline, state) = (self.victims_timeline(victim), self.state(victim).ok_or(MissCause::NoVictim)?);
        let past = late.and_then(|late| Some((self.victims.past(victim)?, late)));
        if state.phase() == HitPhase::Dead {
            return Err(MissCause::Dead);
        }
        if past.is_some_and(|(it, late)| it.had_other_life(time - late, state.phase())) {
            return Err(MissCause::Reborn);
        }
        if damage.ignores_invulnerability {
            return Ok(time);
        }
        // One kind of invulnerability can end within another.
        loop {
            let exposed = match past {
                // A hair later, so that it is not rounded back into the span.
                Some((past, late)) => match past.exposed_from(time - late) {
                    then if then > time - late => then + late + EDGE / 100.0,
                    _ => time,
                },
                None => self.dodge_ends(victim, time),
            };
            let own = timeline.at(exposed);
            let own = if past.is_some() {
                state.recovered_from(own)
            } else {
                state.open_to(damage, own).ok_or(MissCause::Dead)?
            };
            let open = timeline.reaches(own, exposed);
            if !open.is_finite() || open - time < EDGE / 1000.0 {
                return Ok(open);
            }
            time = open;
        }
    }

    /// Resets the victims' clocks to the start of a step, and notes their grants and revivals for late hits.
    pub(super) fn begin_victims_step(&mut self, world: &HitWorld) {
        let (agendas, start) = (&self.agendas, self.time);
        self.victims.begin_step(start, |actor, state, past| {
            let timeline = agendas.get(&actor).map_or(Timeline::WORLD, |agenda| agenda.clock.of_state(start));
            past.note_phase(state.phase(), start);
            past.note_grant(start, timeline.reaches(state.granted_until(), start), || horizon(world));
        });
    }

    /// Moves each swing, each move and each victim on to the end of a step, and drops the actions that are over.
    pub(super) fn run_clocks(&mut self, world: &HitWorld, step @ Step { start, end }: Step) {
        let was_prepared = self.prepared_until.take() == Some(end);
        let clock_of = |actor| self.agendas.get(&actor).map(|it| it.clock).filter(|clock| *clock != Clock::default());
        self.victims.end_step(end, |actor| clock_of(actor).map_or(end, |clock| clock.of_state(start).at(end)));
        let scripted: Vec<ActorId> = self.moves().filter(|it| it.2.script.is_some()).map(|it| it.0).collect();
        scripted.into_iter().for_each(|actor| self.note_dodges(world, actor, end));

        let (mut actions, mut ended) = (std::mem::take(&mut self.actions), SmallVec::<[ActionId; 16]>::new());
        for (&id, action) in &mut actions {
            if let (ActionId::Move(actor), Some(playing)) = (id, &mut action.playing) {
                if !was_prepared {
                    // Steps that were skipped had no plan, and the move has gone on through them all the same.
                    playing.plan = Some(self.plan_from(start, actor, playing));
                }
                playing.reacts_to.take_if(|phase| self.fallen_phase(actor) != Some(*phase));
                if let Some(plan) = playing.plan.filter(|_| playing.script.is_some()) {
                    // What is due at the very end is left to the next step, if the move lasts until that.
                    let lasts = plan.reaches(playing.duration).min(action.cut_off()) > end + EDGE;
                    self.pass_marks(actor, action, if lasts { step.last_instant() } else { end + EDGE });
                }
            }
            action.advance(step, end);
            action.swings.iter_mut().for_each(|swing| swing.end_step(world));
            let (is_there, is_over) = (id.is_in(world), action.is_over(end));
            match (id, id.projectile()) {
                (ActionId::Move(actor), _) if is_there && is_over => self.note_ended(actor, action),
                (_, Some(actor)) if is_there && is_over => self.note_spent(actor, action),
                _ => {}
            }
            if !is_there || is_over {
                ended.push(id);
            }
        }
        ended.iter().for_each(|id| _ = actions.remove(id));
        self.actions = actions;
        self.agendas.retain(|&actor, agenda| {
            if self.victims.get(actor).is_some_and(|victim| victim.state.phase() == HitPhase::Dead) {
                agenda.inputs.clear();
            }
            agenda.end_step(step) && world.contains(actor)
        });
        self.marks.clear();
        self.marks.extend(self.passed.drain(..).map(|mark| super::Mark { time: mark.time.min(end), ..mark }));
        self.marks.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.actor.cmp(&b.actor)));
    }
}
