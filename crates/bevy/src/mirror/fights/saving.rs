//! Keeps each entity's `HitProgress` up to date, and goes on from one that a scene has written.

use bevy_animation::graph::AnimationNodeIndex;
use bevy_ecs::entity::{EntityIndexMap, EntityIndexSet};
use bevy_ecs::prelude::*;
use hitmask::{ActorId, Error, HitPhase, HitWorld};

use super::{Fighter, Fights, Stage};
use crate::animation::{Tie, player_under};
use crate::components::{Attack, HitProgress, Progress};
use crate::mirror::nodes::Nodes;
use crate::mirror::warnings::{Fault, Warnings};

#[derive(Default)]
pub(super) struct Saves {
    /// The entities whose progress may differ from their components'.
    unsaved: EntityIndexSet,
    /// What has been loaded, and waits for the files of its moves and weapons.
    loading: EntityIndexMap<Progress>,
}

impl Saves {
    pub fn note_all(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.unsaved.extend(entities);
    }

    /// An arrow that has never hit has nothing to save, so a hail of them costs nothing.
    pub fn note_if_saved(&mut self, ecs: &World, entity: Entity) {
        self.unsaved.extend(ecs.get::<HitProgress>(entity).and_then(|it| it.0.as_ref()).map(|_| entity));
    }

    pub fn begin_load(&mut self, entity: Entity, progress: &HitProgress) {
        match progress.0.as_deref().filter(|it| it.fighter.is_some()) {
            Some(progress) => self.loading.insert(entity, progress.clone()),
            None => self.loading.swap_remove(&entity),
        };
    }

    pub fn is_loading(&self, entity: Entity) -> bool {
        self.loading.contains_key(&entity)
    }
}

/// The animation that the fighter's move was keeping in time when it was saved.
pub(super) fn saved_tie(ecs: &World, fighter: Entity) -> Option<Tie> {
    let progress = ecs.get::<HitProgress>(fighter)?.0.as_ref().filter(|it| it.fighter.is_some())?;
    let node = AnimationNodeIndex::new(progress.animation? as usize);
    Tie::with(ecs, player_under(ecs, fighter)?, node)
}

impl Fights {
    /// Every victim must have been added, and every move made that can be.
    pub(super) fn finish_loads(&mut self, stage: Stage<'_>, warnings: &mut Warnings) {
        for (entity, progress) in std::mem::take(&mut self.saves.loading) {
            let Some(it) = stage.fighter(entity) else { continue };
            let slots = self.moves.all.get(&entity).into_iter().flat_map(|mover| [&mover.playing, &mover.queued]);
            if slots.into_iter().any(|slot| slot.waits_since().is_some()) || stage.is_loading(entity) {
                self.saves.loading.insert(entity, progress);
            } else if let Err(cause) = self.load(it, &progress) {
                let what = format_args!("its move and its attack start anew, and not as they were saved: {cause}");
                warnings.warn(stage.ecs, entity, Fault::Move, what);
            }
        }
    }

    fn load(&mut self, it: Fighter<'_>, progress: &Progress) -> Result<(), Error> {
        let Some(saved) = &progress.fighter else { return Ok(()) };
        let [playing, queued] = match self.moves.all.get_mut(&it.entity) {
            Some(mover) => [mover.playing.made_mut(), mover.queued.made_mut()],
            None => [None, None],
        };
        // The game has removed a move after the last step, or has left its component out of the scene.
        if (playing.is_some(), queued.is_some()) != (progress.moves.0.is_some(), progress.moves.1.is_some()) {
            return Ok(());
        }
        let mut made: Vec<_> = playing.zip(progress.moves.0).into_iter().chain(queued.zip(progress.moves.1)).collect();
        let moves: Vec<_> = made.iter().map(|(made, number)| made.played.clone().tag(*number)).collect();
        let new_handle = |old: ActorId| {
            let &(_, bits) = progress.entities.iter().find(|it| it.0 == old)?;
            Some(it.stage.nodes.get(Entity::try_from_bits(bits)?)?.actor)
        };
        self.combat.load_fighter(it.stage.world, it.actor, saved, &moves, new_handle)?;
        made.iter_mut().for_each(|(made, number)| made.number = *number);
        self.saves.unsaved.insert(it.entity);
        Ok(())
    }

    pub(super) fn write_progress(&mut self, ecs: &mut World, world: &HitWorld, nodes: &Nodes) {
        let Self { combat, moves, attackers, saves, .. } = self;
        saves.unsaved.retain(|&entity| {
            let Some(actor) = nodes.get(entity).map(|node| node.actor).filter(|_| !saves.loading.contains_key(&entity))
            else {
                return false;
            };
            let [playing, queued] =
                moves.all.get(&entity).map_or([None; 2], |it| [it.playing.made(), it.queued.made()]);
            let is_frozen = combat.hit_stop_left(actor) > 0.0;
            let is_busy = playing.is_some() || queued.is_some() || is_frozen || attackers.contains(&entity);
            let fighter = is_busy.then(|| combat.save_fighter(world, actor));
            let named =
                fighter.iter().flat_map(|it| it.actors()).filter_map(|it| Some((it, nodes.find(it)?.to_bits())));
            let progress = Progress {
                state: combat
                    .state(actor)
                    .filter(|it| matches!(it.phase(), HitPhase::Hit | HitPhase::Recovering))
                    .cloned(),
                entities: named.collect(),
                fighter,
                moves: (playing.map(|it| it.number), queued.map(|it| it.number)),
                animation: playing.and_then(|it| it.tie).map(|tie| tie.node.index() as u32),
            };
            // A hazard counts down to its next hit on each victim.
            let is_counting =
                !progress.entities.is_empty() && ecs.get::<Attack>(entity).is_some_and(|it| it.rehit_every.is_some());
            if let Some(mut saved) = ecs.get_mut::<HitProgress>(entity) {
                saved.bypass_change_detection().0 = (progress != Progress::default()).then(|| Box::new(progress));
            }
            is_frozen || is_counting || playing.is_some() || queued.is_some()
        });
    }
}
