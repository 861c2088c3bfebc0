//! A fighter whose arm a clip turns, for the tests of moves.

use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};

pub use bevy_animation::prelude::*;

use crate::game::*;

pub const RATES: [u32; 4] = [15, 30, 60, 144];

/// Half a turn in a second, as seconds and degrees.
pub const STEADY: &[(f32, f32)] = &[(0.0, 0.0), (0.5, 90.0), (1.0, 180.0)];

/// A game with Bevy's animations, which steps in each frame or at 64 steps a second.
pub fn animated(is_fixed: bool, rate: u32) -> Game {
    let plugin = if is_fixed { HitmaskPlugin::new(FixedPostUpdate) } else { HitmaskPlugin::default() };
    Game::build(plugin.report(WEAPON, ENEMY), MODELS, AnimationPlugin).at_rate(rate)
}

pub fn each_schedule_and_rate() -> impl Iterator<Item = (bool, u32)> {
    [false, true].into_iter().flat_map(|is_fixed| RATES.map(|rate| (is_fixed, rate)))
}

pub fn target(name: &'static str) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(name))
}

pub fn add_turns(clip: &mut AnimationClip, bone: AnimationTargetId, keys: impl IntoIterator<Item = (f32, Quat)>) {
    let curve = AnimatableKeyframeCurve::new(keys).unwrap();
    clip.add_curve_to_target(bone, AnimatableCurve::new(animated_field!(Transform::rotation), curve));
}

/// A clip that turns one bone about Y.
pub fn turning(game: &mut Game, bone: AnimationTargetId, keys: &[(f32, f32)]) -> Handle<AnimationClip> {
    let mut clip = AnimationClip::default();
    add_turns(&mut clip, bone, keys.iter().map(|&(time, degrees)| (time, Quat::from_rotation_y(degrees.to_radians()))));
    game.get_resource_or_init::<Assets<AnimationClip>>().add(clip)
}

/// He stands at the origin, and holds a [`blade`].
pub struct Fencer {
    pub knight: Entity,
    pub arm: Entity,
    pub sword: Entity,
    pub clip: Handle<AnimationClip>,
}

impl Fencer {
    pub fn new(game: &mut Game, keys: &[(f32, f32)]) -> Self {
        let knight = game.add((Transform::IDENTITY, Hurtable::health(100.0)));
        let arm = game.add((Transform::IDENTITY, target("arm"), AnimatedBy(knight), ChildOf(knight)));
        let sword = game.add((blade(), ChildOf(arm)));
        Self { knight, arm, sword, clip: turning(game, target("arm"), keys) }
    }

    /// Gives him an `AnimationPlayer` that can play this clip.
    pub fn add_player(&self, game: &mut Game, clip: &Handle<AnimationClip>) -> AnimationNodeIndex {
        let (graph, node) = AnimationGraph::from_clip(clip.clone());
        let graph = game.resource_mut::<Assets<AnimationGraph>>().add(graph);
        game.insert(self.knight, (AnimationPlayer::default(), AnimationGraphHandle(graph)));
        game.frames(3);
        node
    }

    /// It strikes from 54° to 90° of a [`STEADY`] clip.
    pub fn slash(&self, attack: Attack) -> Move {
        Move::of(self.clip.clone()).window(0.3..0.5, self.sword, attack)
    }

    /// How far about Y his sword is drawn.
    pub fn drawn(&self, game: &Game) -> f32 {
        let along = game.get::<GlobalTransform>(self.sword).unwrap().right();
        (-along.z).atan2(along.x).to_degrees()
    }

    /// Whether his sword hits where it is drawn.
    pub fn is_as_drawn(&self, game: &mut Game) -> bool {
        let tip = game.get::<GlobalTransform>(self.sword).unwrap().transform_point(Vec3::X * 1.99);
        game.ask(move |hits| hits.shape(Sphere::new(1e-3), tip, WEAPON).any().unwrap())
    }
}
