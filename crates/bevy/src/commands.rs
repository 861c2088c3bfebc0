//! What a game has a fighter do once.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use hitmask::{Groups, IntoGroups, IntoVec3};

use crate::components::{Attack, Commanded, Projectile};
use crate::notices;

/// Shots and freezes, for `commands.entity(fighter)`. Each takes effect as the next step begins.
///
/// Points and directions are in the world, as `Vec3` or `Vec2`. One with a bad number does nothing, with a warning.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*, bevy_math::Vec3};
/// groups! { ENEMY = 0, WALL = 1 }
///
/// fn pull_the_trigger(mut commands: Commands, gunner: Entity, muzzle: Vec3, aim: Vec3) {
///     commands.entity(gunner).shoot(muzzle, aim, 200.0, ENEMY | WALL, Attack::new(30.0));
/// }
/// ```
pub trait HitCommands {
    /// Casts a ray that meets these groups, and deals an attack to its first victim: a hitscan gun.
    ///
    /// It passes the shooter and his team, and ends at anything that is no victim, such as a wall. To have it pierce,
    /// give the attack [`max_targets`](Attack::max_targets). With a [`HitLag`](crate::HitLag), it meets the past.
    #[doc(alias = "hitscan")]
    fn shoot<V: IntoVec3>(
        &mut self,
        from: V,
        direction: V,
        range: f32,
        groups: impl IntoGroups,
        attack: Attack,
    ) -> &mut Self;

    /// Fires a projectile, which never hits this entity.
    fn fire<V: IntoVec3>(&mut self, projectile: Projectile, from: V, direction: V) -> &mut Self;

    /// Freezes its move, that move's animation and its stun for so many seconds.
    fn hit_stop(&mut self, seconds: f32) -> &mut Self;
}

/// One of the [`HitCommands`], which waits for a step.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Shoot { from: Vec3, direction: Vec3, range: f32, groups: Groups, attack: Attack },
    Fire { projectile: Projectile, from: Vec3, direction: Vec3 },
    HitStop(f32),
}

impl HitCommands for EntityCommands<'_> {
    fn shoot<V: IntoVec3>(
        &mut self,
        from: V,
        direction: V,
        range: f32,
        groups: impl IntoGroups,
        attack: Attack,
    ) -> &mut Self {
        let (from, direction, groups) = (from.into_vec3(), direction.into_vec3(), groups.into_groups());
        give(self, Order::Shoot { from, direction, range, groups, attack })
    }

    fn fire<V: IntoVec3>(&mut self, projectile: Projectile, from: V, direction: V) -> &mut Self {
        give(self, Order::Fire { projectile, from: from.into_vec3(), direction: direction.into_vec3() })
    }

    fn hit_stop(&mut self, seconds: f32) -> &mut Self {
        give(self, Order::HitStop(seconds))
    }
}

/// A fighter that has been despawned by then does nothing.
fn give<'a, 'w>(commands: &'a mut EntityCommands<'w>, order: Order) -> &'a mut EntityCommands<'w> {
    commands.queue_silenced(move |mut fighter: EntityWorldMut| {
        let entity = fighter.insert_if_new(Commanded).id();
        notices::note_order(fighter.into_world_mut(), entity, order);
    })
}
