//! Takes a fighter out of one fight, and puts it into another that has other handles.

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, Error, HitWorld, Vec3, Weapon};

use super::fighter::{
    SavedFighter, StoredClash, StoredFighter, StoredInput, StoredLiveAttack, StoredMet, StoredPlay, StoredProgress,
    StoredSwing,
};
use crate::combat::action::{Action, ActionId, SwingId};
use crate::combat::agenda::Input;
use crate::combat::clock::Clock;
use crate::combat::projectiles::Flight;
use crate::combat::swing::{Met, Strike, Swing};
use crate::combat::{Combat, Move};
use crate::error::Result;

impl Combat {
    /// What an actor is doing in the fight, for a saved game. Save a sword or an arrow too, if it has a live attack.
    ///
    /// Its health and its stun are in its [`HitState`](crate::HitState), which is stored by itself.
    pub fn save_fighter(&self, world: &HitWorld, actor: ActorId) -> SavedFighter {
        let (saver, agenda) = (Saver { combat: self, world }, self.agendas.get(&actor));
        let input = |input: &Input| Some(StoredInput { delay: input.delay as f32, play: saver.play(&input.action)? });
        SavedFighter(StoredFighter {
            hit_stop_left: self.hit_stop_left(actor),
            time_scale: self.time_scale(actor),
            playing: self.move_of(actor).and_then(|(action, _)| saver.play(action)),
            reaction: agenda.and_then(|agenda| saver.play(agenda.reaction.as_ref()?)),
            queue: agenda.iter().flat_map(|agenda| &agenda.inputs).filter_map(input).collect(),
            attacks: weapons_of(world, actor).filter_map(|(volume, weapon)| saver.attack(volume, weapon)).collect(),
        })
    }

    /// Has an actor go on with what a [saved](Self::save_fighter) one was doing, in place of all that it is doing.
    ///
    /// Add the victims first. `moves` are the game's moves for this actor, with its new weapons: each that is needed is
    /// found by its [tag](Move::tag). `handles` gives the new handle for each old one, or `None` for an actor that is
    /// no more.
    ///
    /// # Errors
    ///
    /// [`Error::WrongMove`] if a move that it needs is missing, has changed its duration or its count of windows, or
    /// cannot be told from another. Otherwise as for [`play`](Self::play) and [`start_attack`](Self::start_attack).
    pub fn load_fighter(
        &mut self,
        world: &HitWorld,
        actor: ActorId,
        SavedFighter(saved): &SavedFighter,
        moves: &[Move],
        handles: impl Fn(ActorId) -> Option<ActorId>,
    ) -> Result<()> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(actor.into())?;
        let loader = Loader { combat: self, world, actor, moves, handles: &handles };
        let [playing, reaction] =
            [&saved.playing, &saved.reaction].map(|it| it.as_ref().map(|it| loader.play(it)).transpose());
        let (playing, reaction) = (playing?, reaction?);
        let input = |input: &StoredInput| Ok(Input { delay: input.delay.into(), action: loader.play(&input.play)? });
        let mut inputs = saved.queue.iter().map(input).collect::<Result<Vec<_>>>()?;
        inputs.sort_by(|a, b| a.delay.total_cmp(&b.delay));
        let attacks = saved.attacks.iter().map(|attack| loader.attack(attack)).collect::<Result<Vec<_>>>()?;

        self.cancel_move(actor);
        weapons_of(world, actor).for_each(|(_, weapon)| _ = self.end_attack(weapon));
        world.watch(attacks.iter().map(|attack| attack.0));
        self.actions.extend(attacks.into_iter().map(|(weapon, action)| (ActionId::Attack(weapon), action)));
        self.actions.extend(playing.map(|action| (ActionId::Move(actor), action)));
        let agenda = self.agenda_mut(actor);
        (agenda.inputs, agenda.reaction, agenda.clock) = (inputs, reaction.map(Box::new), Clock::default());
        (agenda.clock.scale, agenda.clock.frozen_for) = (saved.time_scale, saved.hit_stop_left.into());
        Ok(())
    }
}

/// All of an actor, and then each of its volumes with its place among them.
fn weapons_of(world: &HitWorld, actor: ActorId) -> impl Iterator<Item = (Option<u32>, Weapon)> {
    [(None, actor.into())].into_iter().chain((0..).map(Some).zip(world.volumes(actor).map(Weapon::from)))
}

#[derive(Clone, Copy)]
struct Saver<'a> {
    combat: &'a Combat,
    world: &'a HitWorld,
}

impl Saver<'_> {
    fn play(self, action: &Action) -> Option<StoredPlay> {
        let playing = action.playing.as_ref()?;
        Some(StoredPlay {
            tag: playing.tag,
            duration: playing.duration,
            speed: playing.speed,
            time: playing.time,
            is_new: playing.is_new,
            marks_passed: playing.marks_passed as u32,
            has_hit: playing.has_hit,
            is_reaction: playing.reacts_to.is_some(),
            heading: playing.heading.filter(|way| way.is_finite()).map(Into::into),
            progress: self.progress(action, playing.time),
        })
    }

    fn attack(self, volume: Option<u32>, weapon: Weapon) -> Option<StoredLiveAttack> {
        let action = self.combat.actions.get(&ActionId::Attack(weapon))?;
        Some(StoredLiveAttack {
            volume,
            attack: action.swings.first()?.strikes.first()?.attack,
            is_projectile: action.flight.is_some(),
            sticks_for: action.flight.as_ref().and_then(|flight| flight.sticks_for),
            progress: self.progress(action, self.combat.time),
        })
    }

    /// `now` is the present in its swings' own time.
    fn progress(self, action: &Action, now: f64) -> StoredProgress {
        let [interrupted_at, ends_at] =
            [action.interrupted_at, action.ended_at].map(|it| it.map(|time| time - self.combat.time));
        StoredProgress {
            interrupted_at,
            ends_at,
            team: action.team,
            swings: action.swings.iter().map(|it| self.swing(it, now)).collect(),
        }
    }

    fn swing(self, swing: &Swing, now: f64) -> StoredSwing {
        let is_this_life =
            |&(actor, met): &(ActorId, Met)| self.combat.victims.life(actor).is_some_and(|it| it.number == met.life);
        let met = swing.all_met().filter(is_this_life).map(|(victim, Met { again_at, is_target, has_evaded, .. })| {
            StoredMet { victim, wait: again_at.is_finite().then_some((again_at - now).max(0.0)), is_target, has_evaded }
        });
        let clash = |other: &SwingId| match other.action {
            ActionId::Move(actor) => Some(StoredClash { actor, window: Some(other.place as u32), volume: None }),
            ActionId::Attack(weapon) => {
                let actor = self.world.actor_of_weapon(weapon).ok()?;
                Some(StoredClash {
                    actor,
                    window: None,
                    volume: weapons_of(self.world, actor).find(|it| it.1 == weapon)?.0,
                })
            }
        };
        StoredSwing {
            has_opened: swing.has_opened,
            is_closed_by_wall: swing.is_closed_by_wall(),
            targets: swing.targets,
            met: met.collect(),
            clashed: swing.clashed.iter().filter_map(clash).collect(),
        }
    }
}

#[derive(Clone, Copy)]
struct Loader<'a> {
    combat: &'a Combat,
    world: &'a HitWorld,
    actor: ActorId,
    moves: &'a [Move],
    handles: &'a dyn Fn(ActorId) -> Option<ActorId>,
}

impl Loader<'_> {
    fn play(self, saved: &StoredPlay) -> Result<Action> {
        let refuse = |cause| Error::WrongMove { tag: saved.tag, cause };
        let tagged = || self.moves.iter().filter(|it| it.tag == saved.tag);
        let mut alike =
            tagged().filter(|it| it.duration == saved.duration && it.windows.len() == saved.progress.swings.len());
        let found = alike.next().ok_or_else(|| match tagged().next() {
            Some(_) => refuse("had another duration, or another count of windows"),
            None => refuse("is not among the moves that were given"),
        })?;
        if alike.any(|other| other != found) {
            return Err(refuse("cannot be told from another: give each move a tag of its own"));
        }
        let mut action = Action::of_move(self.world, self.actor, found, saved.speed)?;
        if let Some(playing) = &mut action.playing {
            (playing.time, playing.is_new, playing.has_hit) = (saved.time, saved.is_new, saved.has_hit);
            (playing.marks_passed, playing.heading) = (saved.marks_passed as usize, saved.heading.map(Vec3::from));
            playing.reacts_to = self.combat.fallen_phase(self.actor).filter(|_| saved.is_reaction);
        }
        Ok(self.with_progress(action, &saved.progress, saved.time))
    }

    fn attack(self, saved: &StoredLiveAttack) -> Result<(Weapon, Action)> {
        let value = saved.volume.unwrap_or_default() as f32;
        let missing =
            Error::BadNumber { what: "the place of a saved attack's volume", expected: "among the actor's", value };
        let strike = Strike::new(self.weapon(self.actor, saved.volume).ok_or(missing)?, saved.attack);
        strike.check(self.world)?;
        let mut action = Action::attack(strike);
        let flight = Flight { tag: saved.attack.tag, sticks_for: saved.sticks_for, has_landed: false, lodged: None };
        action.flight = saved.is_projectile.then(|| Box::new(flight));
        Ok((strike.weapon, self.with_progress(action, &saved.progress, self.combat.time)))
    }

    /// `now` is the present in its swings' own time.
    fn with_progress(self, mut action: Action, saved: &StoredProgress, now: f64) -> Action {
        [action.interrupted_at, action.ended_at] =
            [saved.interrupted_at, saved.ends_at].map(|it| it.map(|time| self.combat.time + time));
        action.team = saved.team;
        for (swing, saved) in action.swings.iter_mut().zip(&saved.swings) {
            (swing.has_opened, swing.targets) = (saved.has_opened, saved.targets);
            let weapon = swing.strikes.iter().flat_map(|strike| strike.volumes(self.world)).next();
            swing.stopped.extend(weapon.filter(|_| saved.is_closed_by_wall).map(|volume| (volume, None)));
            swing.clashed.extend(saved.clashed.iter().filter_map(|clash| self.clash(clash)));
            for &StoredMet { victim, wait, is_target, has_evaded } in &saved.met {
                let Some(victim) = (self.handles)(victim).and_then(|victim| self.combat.victims.life(victim)) else {
                    continue;
                };
                let again_at = wait.map_or(f64::INFINITY, |wait| now + wait);
                swing.set_met(victim, Met { life: victim.number, again_at, is_target, has_evaded });
            }
        }
        action
    }

    fn clash(self, saved: &StoredClash) -> Option<SwingId> {
        let actor = (self.handles)(saved.actor)?;
        Some(match saved.window {
            Some(window) => SwingId { action: ActionId::Move(actor), place: window as usize },
            None => SwingId { action: ActionId::Attack(self.weapon(actor, saved.volume)?), place: 0 },
        })
    }

    fn weapon(self, actor: ActorId, volume: Option<u32>) -> Option<Weapon> {
        weapons_of(self.world, actor).find(|it| it.0 == volume).map(|it| it.1)
    }
}
