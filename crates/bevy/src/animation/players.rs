//! Finds the animation that a game has started together with a move, and keeps the two in time.

use bevy_animation::ActiveAnimation;
use bevy_animation::RepeatAnimation;
use bevy_animation::graph::AnimationNodeType;
use bevy_animation::prelude::*;
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;

use crate::family::own_family;

/// The entity with the fighter's `AnimationPlayer`.
pub(crate) fn player_under(ecs: &World, fighter: Entity) -> Option<Entity> {
    own_family(ecs, fighter).find(|&it| ecs.get::<AnimationPlayer>(it).is_some())
}

/// Whether the game has paused all that a player shows.
pub(crate) fn is_paused(ecs: &World, player: Entity) -> bool {
    ecs.get::<AnimationPlayer>(player).is_some_and(|it| it.playing_animations().next().is_some() && it.all_paused())
}

/// An animation that shows a move.
#[derive(Clone, Copy)]
pub(crate) struct Tie {
    player: Entity,
    pub node: AnimationNodeIndex,
    pub clip: AssetId<AnimationClip>,
    /// Its speed when the move began.
    first_speed: f32,
}

impl Tie {
    /// The player's newest animation that has run for at most `age` seconds: of this clip, or else of any that plays
    /// once.
    pub fn with_newest(ecs: &World, player: Entity, clip: Option<AssetId<AnimationClip>>, age: f32) -> Option<Self> {
        let animations = ecs.get::<AnimationPlayer>(player)?.playing_animations();
        let new =
            animations.filter(|(_, it)| it.elapsed() <= age + 1e-4 && it.speed() >= 0.0).filter_map(|(&node, it)| {
                let tie = Self::with(ecs, player, node)?;
                let suits = clip.map_or(it.repeat_mode() == RepeatAnimation::Never, |clip| clip == tie.clip);
                // One that has been paused since its start has not aged, and is no sign of a move.
                (suits && (clip.is_some() || !it.is_paused())).then_some((it.elapsed(), tie))
            });
        new.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.node.cmp(&b.1.node))).map(|(_, tie)| tie)
    }

    pub fn with(ecs: &World, player: Entity, node: AnimationNodeIndex) -> Option<Self> {
        let graph = ecs.get_resource::<Assets<AnimationGraph>>()?.get(ecs.get::<AnimationGraphHandle>(player)?)?;
        let AnimationNodeType::Clip(clip) = &graph.get(node)?.node_type else { return None };
        let first_speed = ecs.get::<AnimationPlayer>(player)?.animation(node)?.speed();
        Some(Self { player, node, clip: clip.id(), first_speed })
    }

    /// How fast a move runs that was given this speed. `None` if the game has stopped the animation.
    pub fn speed(&self, ecs: &World, of_move: f32) -> Option<f32> {
        let animation = self.animation(ecs)?;
        // A game may give its speed to the move, to the animation or to both.
        let factor = if of_move == 1.0 || self.first_speed <= 0.0 { of_move } else { of_move / self.first_speed };
        Some(if animation.is_paused() { 0.0 } else { (animation.speed() * factor).max(0.0) })
    }

    /// Whether the bones show this animation and no other.
    pub fn is_alone(&self, ecs: &World) -> bool {
        let animations = ecs.get::<AnimationPlayer>(self.player).into_iter().flat_map(|it| it.playing_animations());
        animations.filter(|(_, it)| it.weight() > 0.0).map(|(&node, _)| node).eq([self.node])
    }

    /// Puts the animation at this time, and gives the one that it had. Its events from the last frame on are triggered.
    pub fn seek(&self, ecs: &mut World, time: f32) -> Option<f32> {
        let animation = ecs.get_mut::<AnimationPlayer>(self.player)?.into_inner().animation_mut(self.node)?;
        let (shown, last) = (animation.seek_time(), animation.last_seek_time().unwrap_or(0.0));
        animation.set_seek_time(last.min(time)).seek_to(time);
        Some(shown)
    }

    fn animation<'a>(&self, ecs: &'a World) -> Option<&'a ActiveAnimation> {
        ecs.get::<AnimationPlayer>(self.player)?.animation(self.node)
    }
}
