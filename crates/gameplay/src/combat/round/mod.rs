//! Plays one step in order of time, since each hit may use up a cap, kill, freeze, or end a move.
//!
//! Three kinds of thing are due: a contest, a weapon's meeting with a wall, and an actor's turn. All the contests that
//! fall within one instant are taken together: clashes first, and then hits, nearest to their source first. Turns that
//! are due at that instant come before them, and those that they cause come after.

mod board;
mod hits;
mod turns;

use std::cmp::Reverse;

use hitmask_physics::encounter::{Arena, Beat, Director};
use hitmask_physics::{ActorId, HitWorld};

use super::action::SwingId;
use super::contests::{Field, Opponent};
use super::edges::{EDGE, INSTANT, Step};
use super::landing::Judge;
use super::{Combat, Hit};
use crate::error::Result;
use board::Event;

pub(super) use board::Board;

/// The world that a round is played in.
pub(super) enum Stage<'a, 'w> {
    /// Its step is open, so the motion in the rest of it can be changed.
    Open(&'a mut Director<'w>),
    /// Its step is over. Turns wait for the next.
    Closed(&'a HitWorld),
}

impl Stage<'_, '_> {
    #[inline]
    fn world(&self) -> &HitWorld {
        match self {
            Self::Open(director) => director.world(),
            Self::Closed(world) => world,
        }
    }
}

/// The playing of one step.
struct Round<'a, 's, 'w, 'j> {
    combat: &'a mut Combat,
    stage: &'a mut Stage<'s, 'w>,
    step: Step,
    judge: &'a mut Judge<'j>,
    board: &'a mut Board,
    /// The time of the last hit or turn. Those of one instant are listed in their own order, and never go back.
    now: f64,
    hits: Vec<Hit>,
}

/// The [`Field`] of a round, made so that its board can be borrowed beside it.
macro_rules! field {
    ($round:expr) => {
        Field { combat: &*$round.combat, world: $round.stage.world(), step: $round.step }
    };
}

use field;

impl Combat {
    /// If a verdict is refused, neither combat nor an open step has been changed.
    pub(super) fn play_round(
        &mut self,
        mut stage: Stage<'_, '_>,
        step: Step,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<Hit>> {
        self.begin_victims_step(stage.world());
        self.interrupt_the_fallen(stage.world());
        self.scratch.is_open = matches!(stage, Stage::Open(_));
        let mut board = std::mem::take(&mut self.scratch.board);
        let result = self.all_or_nothing(|combat| {
            combat.note_start_of_step(stage.world(), step);
            let mut round =
                Round { combat, stage: &mut stage, step, judge, board: &mut board, now: step.start, hits: Vec::new() };
            round.play()?;
            round.combat.scratch.notes.refusals.append(&mut round.board.refusals);
            Ok(round.hits)
        });
        if let (Err(_), Stage::Open(director)) = (&result, stage) {
            director.undo();
        }
        board.clear();
        (self.scratch.board, self.scratch.is_open) = (board, false);
        result
    }
}

impl Round<'_, '_, '_, '_> {
    /// How far a fighter that plays frame data is into a frame, now.
    fn beat(&self, actor: ActorId) -> Option<Beat> {
        let Stage::Open(director) = &*self.stage else { return None };
        director.beat(actor, self.step.fraction(self.now))
    }

    fn list(&mut self, swing: SwingId, hit: Hit) {
        self.combat.note_hit(self.stage.world(), self.step, swing, &hit);
        self.hits.push(hit);
    }

    fn play(&mut self) -> Result<()> {
        self.schedule_first_turns();
        let encounters = 0..self.stage.world().last_step().encounters().len();
        if encounters.is_empty() && self.board.events.is_empty() {
            return Ok(());
        }
        self.board.list_open_strikes(field!(self));
        self.board.take_in(field!(self), encounters, self.step.start);
        loop {
            let next_contest = self.board.next_contest();
            let is_first = |&&Reverse((bits, _)): &&Reverse<(u64, Event)>| {
                next_contest.is_none_or(|time| f64::from_bits(bits) <= time + EDGE)
            };
            match (self.board.events.peek().filter(is_first).copied(), next_contest) {
                (Some(Reverse((bits, event))), _) => {
                    self.board.events.pop();
                    match event {
                        Event::Stop(stop) => self.stop(stop),
                        Event::Halt(projectile, bits) => self.halt(projectile, f64::from_bits(bits)),
                        Event::Turn(actor) => self.take_turn_if_due(actor, f64::from_bits(bits))?,
                    }
                }
                (None, Some(instant)) => self.play_instant(instant)?,
                (None, None) => return Ok(()),
            }
        }
    }

    /// Plays the contests that are due at this time, or within an instant of it.
    fn play_instant(&mut self, instant: f64) -> Result<()> {
        self.board.gather(field!(self), instant);
        for place in 0..self.board.together.len() {
            let contest = self.board.together[place].1;
            let (opponent, _) = self.board.contests[contest].pairing;
            if matches!(opponent, Opponent::Victim(_)) {
                self.end_the_beaten(instant);
            }
            // An earlier hit may have put this one off.
            let due = self.board.next_time(field!(self), contest, instant).filter(|&time| time <= instant + INSTANT);
            if let Some(time) = due {
                self.now = self.now.max(time);
                self.board.contests[contest].tries += 1;
                match opponent {
                    Opponent::Victim(victim) => self.land(contest, victim, time)?,
                    Opponent::Swing(_) => self.clash(contest, time),
                }
            }
            self.board.schedule(field!(self), contest, due.unwrap_or(instant));
        }
        self.end_the_beaten(instant);
        self.follow_up()
    }
}
