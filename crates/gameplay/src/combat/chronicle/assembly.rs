//! Joins the notes of single steps into whole moves, swings and conditions.

use std::collections::BTreeMap;

use hitmask_physics::tape::{QueryNote, Replay, Striker, instant};
use hitmask_physics::{ActorId, Weapon};

use super::notes::{ActionNote, DealtNote, MoveNote, Refusal, Span, StepNotes, StrikeNote, VictimNote};
use super::{Chronicle, Condition, HAIR, MissCause, PastMove, PastSwing, SwingKind};
use crate::combat::HitOutcome;
use crate::combat::action::{ActionId, SwingId};

struct Assembly<'a> {
    chronicle: Chronicle<'a>,
    /// The places of the moves and of the swings that have not been seen to end. A swing has its last step too.
    moves: BTreeMap<ActorId, usize>,
    swings: BTreeMap<SwingId, (usize, usize)>,
    /// The place of each fighter's latest stretch of each condition.
    conditions: BTreeMap<(ActorId, u8), usize>,
    healths: BTreeMap<ActorId, f32>,
}

impl<'a> Chronicle<'a> {
    /// Reads combat's notes.
    pub fn of(replay: &'a Replay<'a>) -> Self {
        let (moves, swings, conditions, healths, victims, bearers) = Default::default();
        let chronicle = Self { replay, moves, swings, conditions, healths, victims, bearers };
        let (moves, swings, conditions, healths) = Default::default();
        let mut assembly = Assembly { chronicle, moves, swings, conditions, healths };
        for (steps_before, note) in replay.notes() {
            if let Some((notes, step)) = note.downcast_ref().zip(steps_before.checked_sub(1)) {
                assembly.add_step(step, notes);
            } else if let Some(query) = note.downcast_ref() {
                assembly.add_query(steps_before as f64, query);
            } else if let Some(dealt) = note.downcast_ref() {
                assembly.add_dealt(steps_before as f64, dealt);
            }
        }
        assembly.finish()
    }
}

fn instants(step: usize, [from, until]: Span) -> [f64; 2] {
    [step as f64 + f64::from(from), instant(step, until)]
}

impl<'a> PastSwing<'a> {
    fn new(kind: SwingKind, actor: Option<ActorId>, instants: [f64; 2]) -> Self {
        let (strikers, hits, weapons, refusals) = Default::default();
        Self { actor, instants, strikers, hits, query: None, first_met: None, kind, weapons, ending: None, refusals }
    }
}

impl<'a> Assembly<'a> {
    fn add_step(&mut self, step: usize, notes: &'a StepNotes) {
        // A fighter can play two moves in a step, whose swings then have the same name.
        let (mut strikes, mut open) = (notes.strikes.iter(), Vec::<(SwingId, usize)>::new());
        for &ActionNote { id, strikes: count, played, ending } in &notes.actions {
            if let (ActionId::Move(actor), Some(note)) = (id, played) {
                self.add_move(step, actor, note);
            }
            open.extend(strikes.by_ref().take(count as usize).filter_map(|note| self.add_strike(step, id, note)));
            ending.into_iter().for_each(|cause| self.end(id, cause));
        }
        open.sort_unstable();
        open.dedup();
        let named = |id: SwingId| {
            open[open.partition_point(|it| it.0 < id)..].iter().take_while(move |it| it.0 == id).map(|it| it.1)
        };
        let swings = &mut self.chronicle.swings;
        for (id, fraction, hit) in &notes.hits {
            let instant = instant(step, *fraction);
            let place = named(*id).reduce(|first, next| if swings[next].instants[0] <= instant { next } else { first });
            place.into_iter().for_each(|place| swings[place].hits.push((instant, hit)));
        }
        for &Refusal { swing, target, cause, span } in &notes.refusals {
            named(swing).for_each(|place| swings[place].refusals.push((target, cause, instants(step, span))));
        }
        for &(actor, condition, span) in &notes.conditions {
            self.add_condition(actor, condition, instants(step, span));
        }
        self.add_victims(step, notes);
    }

    fn add_move(&mut self, step: usize, actor: ActorId, note: MoveNote) {
        if note.is_new {
            self.end(ActionId::Move(actor), MissCause::Cancelled);
        }
        let (moves, instants) = (&mut self.chronicle.moves, instants(step, note.span));
        let place = *self.moves.entry(actor).or_insert_with(|| {
            moves.push(PastMove { actor, tag: note.tag, tree: note.tree, instants, stretches: Vec::new() });
            moves.len() - 1
        });
        moves[place].instants[1] = instants[1];
        moves[place].stretches.push((step, note));
    }

    /// Gives its swing's name and place.
    fn add_strike(&mut self, step: usize, action: ActionId, note: &StrikeNote) -> Option<(SwingId, usize)> {
        let (id, instants) = (SwingId { action, place: note.swing as usize }, instants(step, note.span));
        let kind = match action {
            ActionId::Move(actor) => SwingKind::Window(*self.moves.get(&actor)?),
            ActionId::Attack(_) => SwingKind::LiveAttack,
        };
        if note.is_new && kind == SwingKind::LiveAttack {
            self.end(action, MissCause::Cancelled);
        }
        let Chronicle { swings, replay, .. } = &mut self.chronicle;
        let (place, last_step) = self.swings.entry(id).or_insert_with(|| {
            swings.push(PastSwing::new(kind, Some(note.actor), instants));
            (swings.len() - 1, step)
        });
        let swing = &mut swings[*place];
        *last_step = step;
        swing.instants[1] = swing.instants[1].max(instants[1]);
        swing.ending = swing.ending.or(note.closes);
        swing.weapons.extend((!swing.weapons.contains(&note.weapon)).then_some(note.weapon));
        let (actor, volume) = match note.weapon {
            Weapon::Actor(actor) => (Some(actor), None),
            Weapon::Volume(volume) => (None, Some(volume)),
            _ => (None, None),
        };
        let of_actor = actor.into_iter().flat_map(|it| replay.volumes(it)).filter(|it| it.1.contains(&step));
        for volume in of_actor.map(|it| it.0).chain(volume) {
            let striker = Striker { volume, node: note.part, lag: note.lag };
            let known = swing.strikers.iter_mut().find(|(it, _)| (it.volume, it.node) == (volume, note.part));
            match known {
                Some(known) => *known = (striker, note.against),
                None => swing.strikers.push((striker, note.against)),
            }
        }
        Some((id, *place))
    }

    /// Gives its cause to each of an action's swings that has not closed, and to a window that has not opened.
    fn end(&mut self, action: ActionId, cause: MissCause) {
        let Chronicle { swings, moves, .. } = &mut self.chronicle;
        let its_swings = SwingId { action, place: 0 }..=SwingId { action, place: usize::MAX };
        for (_, (place, _)) in self.swings.extract_if(its_swings, |_, _| true) {
            swings[place].ending.get_or_insert(cause);
        }
        let ActionId::Move(actor) = action else { return };
        let Some(place) = self.moves.remove(&actor) else { return };
        if let Some(weapon) = moves[place].stretches.last().and_then(|(_, note)| note.next_weapon) {
            let unopened = PastSwing::new(SwingKind::Unopened(place), Some(actor), [moves[place].instants[1]; 2]);
            swings.push(PastSwing { weapons: vec![weapon], ending: Some(cause), ..unopened });
        }
    }

    fn add_condition(&mut self, actor: ActorId, condition: Condition, [from, until]: [f64; 2]) {
        let all = &mut self.chronicle.conditions;
        let latest = self.conditions.entry((actor, condition as u8)).or_insert(all.len());
        match all.get_mut(*latest).map(|it| &mut it.2).filter(|it| from <= it[1] + HAIR && it[0] <= until + HAIR) {
            Some(known) => *known = [known[0].min(from), known[1].max(until)],
            None => {
                *latest = all.len();
                all.push((actor, condition, [from, until]));
            }
        }
    }

    fn add_victims(&mut self, step: usize, notes: &StepNotes) {
        let (start, end) = (step as f64, step as f64 + 1.0);
        self.chronicle.bearers.extend(notes.bearers.iter().copied());
        for &VictimNote { actor, health, is_dead } in &*notes.victims {
            self.chronicle.victims.insert(actor);
            if let Some(health) = health.filter(|&health| self.healths.insert(actor, health) != Some(health)) {
                self.chronicle.healths.push((actor, end, health));
            }
            if is_dead {
                let kill = notes.hits.iter().find(|(.., hit)| hit.victim == actor && hit.outcome == HitOutcome::Killed);
                self.add_condition(actor, Condition::Dead, [start + kill.map_or(0.0, |it| it.1.into()), end]);
            }
        }
    }

    fn add_query(&mut self, now: f64, query: &'a QueryNote) {
        let swing = PastSwing::new(SwingKind::Query, query.ignored, [now; 2]);
        let (query, first_met, ending) = (Some(query), query.hit.as_ref(), Some(MissCause::Short));
        self.chronicle.swings.push(PastSwing { query, first_met, ending, ..swing });
    }

    /// It takes over the query that its hits came from, if that was noted.
    fn add_dealt(&mut self, now: f64, DealtNote { attacker, against, first, hits, refusals, ending }: &'a DealtNote) {
        let swings = &mut self.chronicle.swings;
        let is_source = |it: &PastSwing<'_>| {
            it.is_only_query() && it.first_met == first.as_ref() && (first.is_some() || it.actor == Some(*attacker))
        };
        let since_step = swings.iter().enumerate().rev().take_while(|(_, it)| it.instants[0] == now);
        let source = since_step.filter(|(_, it)| is_source(it)).map(|(place, _)| place).next();
        let shot = PastSwing {
            query: source.and_then(|place| swings[place].query),
            first_met: first.as_ref(),
            hits: hits.iter().map(|hit| (now, hit)).collect(),
            refusals: refusals.iter().map(|&(target, cause)| (target, cause, [now; 2])).collect(),
            ending: Some(*ending),
            ..PastSwing::new(SwingKind::Shot(*against), Some(*attacker), [now; 2])
        };
        match source {
            Some(place) => swings[place] = shot,
            None => swings.push(shot),
        }
    }

    /// What the last step has no note of was ended by the game.
    fn finish(mut self) -> Chronicle<'a> {
        let last_step = self.chronicle.replay.step_count() - 1;
        let is_stale = |place: usize| self.chronicle.moves[place].stretches.last().is_some_and(|it| it.0 < last_step);
        let moves = self.moves.iter().filter(|&(_, &place)| is_stale(place)).map(|(&actor, _)| ActionId::Move(actor));
        let attacks =
            self.swings.iter().filter(|(id, it)| matches!(id.action, ActionId::Attack(_)) && it.1 < last_step);
        let ended: Vec<ActionId> = moves.chain(attacks.map(|(id, _)| id.action)).collect();
        ended.into_iter().for_each(|action| self.end(action, MissCause::Cancelled));
        self.chronicle
    }
}
