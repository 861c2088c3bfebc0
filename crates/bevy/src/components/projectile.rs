//! Projectiles that the plugin flies itself.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitmask::IntoGroups;

use super::{Attack, HitGroups};

/// A ball that flies straight, for [`HitCommands::fire`](crate::HitCommands::fire) or
/// [`Move::fires`](crate::Move::fires).
///
/// It ends at its first victim, at a block, at a wall or at the end of its range. To have it pierce, give its attack
/// [`max_targets`](Attack::max_targets). The plugin spawns an entity with [`InFlight`] for each.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
#[must_use]
pub struct Projectile {
    /// What it does.
    pub attack: Attack,
    /// Its groups, which must be reported with its victims'.
    pub groups: HitGroups,
    /// How far it flies in a second.
    pub speed: f32,
    /// Its radius. `None` for 2 cm.
    pub radius: Option<f32>,
    /// The groups of the walls that end it.
    pub stopped_by: HitGroups,
    /// How far it flies. `None` for five seconds' flight.
    pub range: Option<f32>,
    /// For how many seconds it stays in the bone or the wall that it ends in.
    pub sticks_for: Option<f32>,
}

impl Projectile {
    /// One that no wall stops.
    pub fn new(attack: Attack, groups: impl IntoGroups, speed: f32) -> Self {
        let (groups, stopped_by) = (HitGroups::of(groups), HitGroups::empty());
        Self { attack, groups, speed, radius: None, stopped_by, range: None, sticks_for: None }
    }

    /// Sets its radius.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Has the hitboxes of these groups end it, which a [`SweepStopped`](crate::SweepStopped) tells of.
    pub fn stopped_by(self, walls: impl IntoGroups) -> Self {
        Self { stopped_by: HitGroups::of(walls), ..self }
    }

    /// Sets how far it flies.
    pub fn range(self, distance: f32) -> Self {
        Self { range: Some(distance), ..self }
    }

    /// Has it stay in the bone or the wall that it ends in for so many seconds.
    pub fn sticks_for(self, seconds: f32) -> Self {
        Self { sticks_for: Some(seconds), ..self }
    }

    pub(crate) fn for_combat(&self) -> hitmask::Projectile {
        let made =
            hitmask::Projectile::new(self.attack.for_combat(), self.groups, self.speed).stopped_by(self.stopped_by);
        let made = self.radius.map_or(made, |radius| made.radius(radius));
        let made = self.range.map_or(made, |distance| made.range(distance));
        self.sticks_for.map_or(made, |seconds| made.sticks_for(seconds))
    }
}

/// Marks the entity of a [`Projectile`]. Give it a look when this is added.
///
/// The plugin spawns it, keeps its `Transform` facing forward along its flight, or along +X in 2D, and despawns it when
/// it has ended. Despawning it yourself ends it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct InFlight {
    /// The entity that fired it.
    pub owner: Entity,
    /// Its attack's [`tag`](Attack::tag).
    pub tag: u64,
}
