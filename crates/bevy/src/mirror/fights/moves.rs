//! Each fighter's `Move` and `QueuedMove`, from their insertion to their removal.

use bevy_ecs::entity::EntityIndexMap;
use bevy_ecs::prelude::*;
use hitmask::{ActorId, Combat, HitPhase, HitWorld, MoveProgress};

use super::drawing::{Leaving, Shown};
use super::making::{self, Made};
use super::{Fighter, Fights, Stage, saving};
use crate::animation::{Bakery, Unkeyed, is_paused};
use crate::components::{HitWeapon, Move, QueuedMove};
use crate::mirror::bones::{Bones, Posing};
use crate::mirror::{MoveChange, Outcome};
use crate::notices::Notices;

#[derive(Default)]
pub(super) struct Moves {
    pub all: EntityIndexMap<Mover>,
    pub bakery: Bakery,
    /// The game's time at the end of the last step.
    pub stepped_to: f64,
}

/// A fighter with a move to play or to finish showing.
pub(super) struct Mover {
    pub actor: ActorId,
    pub playing: Slot,
    pub queued: Slot,
    /// How far the playing move has been drawn.
    pub shown: Option<Shown>,
    /// The move before it, while that is still to be seen.
    pub leaving: Option<Leaving>,
}

#[derive(Default)]
pub(super) enum Slot {
    #[default]
    Empty,
    /// For a file. It was inserted in the frame that began at this time.
    Waiting(f64),
    Made(Box<Made>),
    /// Its component is to be removed.
    Over,
}

impl Slot {
    pub fn made(&self) -> Option<&Made> {
        if let Self::Made(made) = self { Some(made) } else { None }
    }

    pub fn made_mut(&mut self) -> Option<&mut Made> {
        if let Self::Made(made) = self { Some(made) } else { None }
    }

    pub fn waits_since(&self) -> Option<f64> {
        if let Self::Waiting(since) = self { Some(*since) } else { None }
    }

    /// A number for the fighter's other move.
    fn other_number(&self) -> u64 {
        self.made().map_or(0, |made| made.number ^ 1)
    }
}

impl Mover {
    /// Puts something else in the place of the playing move, which had got to this time.
    fn end(&mut self, next: Slot, time: Option<f32>) {
        if let Slot::Made(made) = std::mem::replace(&mut self.playing, next)
            && let Some(cast) = made.cast
        {
            self.leaving = Some(Leaving::new(cast, made.tie, time, made.wanted.fade, self.shown.take()));
        }
        self.shown = None;
    }

    fn cancel(&mut self, combat: &mut Combat, next: Slot) {
        let time = combat.move_time(self.actor, 0.0);
        self.playing.made().map(|_| combat.cancel_move(self.actor));
        self.end(next, time);
    }
}

impl Fights {
    pub fn has_moves(&self) -> bool {
        !self.moves.all.is_empty()
    }

    /// The fighters with a move that has yet to be made, each with the time of the frame that inserted it.
    pub fn with_new_moves(&self, notices: &Notices) -> Vec<(Entity, f64)> {
        let waiting = self
            .moves
            .all
            .iter()
            .filter_map(|(&entity, it)| Some((entity, it.playing.waits_since().or(it.queued.waits_since())?)));
        let queued = notices.queued.iter().map(|&entity| (entity, f64::INFINITY));
        notices.moves.iter().map(|(&entity, &since)| (entity, since)).chain(waiting).chain(queued).collect()
    }

    /// Gives why either of the fighter's moves cannot be played.
    pub(super) fn set_moves(&mut self, it: Fighter<'_>, notices: &Notices) -> Vec<String> {
        let (Stage { ecs, world, .. }, combat) = (it.stage, &mut self.combat);
        let (wanted, next) = (ecs.get::<Move>(it.entity), ecs.get::<QueuedMove>(it.entity));
        if wanted.is_none() && next.is_none() && !self.moves.all.contains_key(&it.entity) {
            return Vec::new();
        }
        let new = Mover { actor: it.actor, playing: Slot::Empty, queued: Slot::Empty, shown: None, leaving: None };
        let (mover, is_loaded) = (self.moves.all.entry(it.entity).or_insert(new), notices.loaded.contains(&it.entity));
        // A scene that is loaded over a living fighter leaves him the components that it lacks.
        let slot = |is_there: bool, since: Option<f64>| match since {
            _ if !is_there => Some(Slot::Empty),
            Some(since) => Some(Slot::Waiting(since)),
            None => is_loaded.then_some(Slot::Over),
        };
        if let Some(slot) = slot(wanted.is_some(), notices.moves.get(&it.entity).copied()) {
            mover.cancel(combat, slot);
        }
        if let Some(slot) = slot(next.is_some(), notices.queued.contains(&it.entity).then_some(0.0)) {
            mover.queued = slot;
            combat.clear_queue(it.actor);
        }

        let mut faults = Vec::new();
        let mut settle = |slot: &mut Slot, result: Result<Option<Made>, String>| match result {
            Ok(None) => {}
            Ok(Some(made)) => {
                let weapons = made.wanted.windows.iter().map(|window| window.weapon);
                self.victims
                    .new_weapons
                    .extend(weapons.filter(|&weapon| weapon != it.entity && ecs.get::<HitWeapon>(weapon).is_none()));
                *slot = Slot::Made(Box::new(made));
            }
            Err(cause) => {
                faults.push(cause);
                *slot = Slot::Over;
            }
        };
        if let Some((wanted, since)) = wanted.zip(mover.playing.waits_since()) {
            let saved = self.saves.is_loading(it.entity).then(|| saving::saved_tie(ecs, it.entity)).flatten();
            let tie = saved.or_else(|| making::tie(ecs, it.entity, wanted, since));
            let made = making::make(it, wanted, (tie, mover.queued.other_number()), &mut self.moves.bakery);
            settle(&mut mover.playing, started(made, |made| combat.play(world, it.actor, &made.played, wanted.speed)));
        }
        if let Some(QueuedMove { next, delay }) =
            next.filter(|_| mover.queued.waits_since().is_some() && mover.playing.waits_since().is_none())
        {
            let made = making::make(it, next, (None, mover.playing.other_number()), &mut self.moves.bakery);
            settle(
                &mut mover.queued,
                started(made, |made| combat.queue_after(world, it.actor, &made.played, next.speed, *delay)),
            );
        }
        faults
    }
}

fn started(
    made: Result<Option<Made>, String>,
    start: impl FnOnce(&Made) -> Result<(), hitmask::Error>,
) -> Result<Option<Made>, String> {
    made?.map(|made| start(&made).map(|()| made).map_err(|cause| cause.to_string())).transpose()
}

impl Moves {
    pub fn fighters(&self) -> impl Iterator<Item = Entity> {
        self.all.keys().copied()
    }

    pub fn with_games_tag(&self, fighter: Entity, mut progress: MoveProgress) -> MoveProgress {
        let mut both =
            self.all.get(&fighter).into_iter().flat_map(|it| [it.playing.made(), it.queued.made()]).flatten();
        progress.tag = both.find(|made| made.number == progress.tag).map_or(0, |made| made.wanted.tag);
        progress
    }

    /// Has each move pause, change its speed or stop with its animation.
    pub fn follow_animations(&mut self, ecs: &World, combat: &mut Combat) {
        for mover in self.all.values_mut() {
            let Some(Made { wanted, tie, player, .. }) = mover.playing.made() else { continue };
            let speed = match (tie, player) {
                (Some(tie), _) => tie.speed(ecs, wanted.speed),
                (None, &Some(player)) => Some(if is_paused(ecs, player) { 0.0 } else { wanted.speed }),
                (None, None) => continue,
            };
            if speed.is_none_or(|speed| combat.set_move_speed(mover.actor, speed).is_err()) {
                mover.cancel(combat, Slot::Over);
            }
        }
    }

    /// Makes a move's clip anew if the game has flipped its figure, or has moved a bone that the clip leaves alone.
    pub fn follow_bones(&mut self, Stage { ecs, world, nodes }: Stage<'_>, combat: &mut Combat) {
        for mover in self.all.values_mut() {
            let Some(cast) = mover.playing.made_mut().and_then(|made| made.cast.as_mut()) else { continue };
            let model = nodes.get(cast.figure).and_then(|node| node.skeletons().find(|it| it.volume == cast.volume));
            let Some(model) = model else {
                mover.cancel(combat, Slot::Over);
                continue;
            };
            let unkeyed = Unkeyed::read(ecs, &cast.baked, &model.skeleton, model.bones());
            if !unkeyed.is_same(&cast.unkeyed) {
                // With a bone that is absurdly far away, it goes on as it was.
                let clip = self.bakery.clip(cast.clip, &cast.baked, &model.skeleton, &unkeyed);
                _ = clip.and_then(|clip| combat.set_move_clip(world, mover.actor, &clip));
                cast.unkeyed = unkeyed;
            }
        }
    }

    /// Takes in which moves the step has ended and started.
    pub fn conclude(
        &mut self,
        world: &HitWorld,
        combat: &Combat,
        (bones, now): (&mut Bones, f64),
        outcome: &mut Outcome,
    ) {
        self.stepped_to = now;
        self.all.retain(|&entity, mover| {
            let (actor, had_move) = (mover.actor, !matches!(mover.playing, Slot::Empty));
            let number = combat.playing(actor).map(|it| it.tag);
            let mut has_started = false;
            if mover.queued.made().is_some() && !combat.is_queued(actor) {
                let next = std::mem::replace(&mut mover.queued, Slot::Over);
                // Death drops it. Otherwise it has started, though it may have ended too.
                has_started = number.is_some_and(|it| Some(it) == next.made().map(|it| it.number))
                    || combat.state(actor).is_none_or(|state| state.phase() != HitPhase::Dead);
                let tree = |slot: &Slot| slot.made().and_then(|made| made.cast.as_ref()).map(|cast| cast.volume);
                let time =
                    tree(&mover.playing).filter(|&it| Some(it) != tree(&next)).and_then(|it| world.clip_time(it));
                has_started.then(|| mover.end(next, time));
            }
            if let Some(made) = mover.playing.made().filter(|made| Some(made.number) != number) {
                let time = made.cast.as_ref().and_then(|cast| world.clip_time(cast.volume));
                mover.end(if had_move { Slot::Over } else { Slot::Empty }, time);
            }
            for (slot, change) in [(&mut mover.queued, MoveChange::Dequeued), (&mut mover.playing, MoveChange::Ended)] {
                if matches!(slot, Slot::Over) {
                    *slot = Slot::Empty;
                    outcome.moves.push((entity, change));
                }
            }
            // Until its last pose has been drawn, its bones are behind it.
            let undrawn = mover.leaving.as_ref().filter(|it| !it.is_drawn()).map(Leaving::volume);
            undrawn
                .filter(|&it| world.tree(it).is_some())
                .into_iter()
                .for_each(|it| bones.set_posing(it, Some(Posing::ByMove)));
            if let Some(made) = mover.playing.made() {
                outcome.moves.extend(has_started.then(|| (entity, MoveChange::Started(Box::new(made.wanted.clone())))));
                if let Some(cast) = &made.cast {
                    bones.set_posing(cast.volume, Some(Posing::ByMove));
                    mover.leaving.take_if(|leaving| leaving.volume() == cast.volume);
                }
            }
            world.contains(actor)
                && !matches!((&mover.playing, &mover.queued, &mover.leaving), (Slot::Empty, Slot::Empty, None))
        });
    }
}
