//! The game's groups, and the pairs of them that matter.

use hitmask::prelude::*;

groups! {
    pub PLAYER_DYNAMIC = 0,
    pub GROUND = 1,
    pub OBSTACLE = 2,
    pub GROUND_TRIGGER = 3,
    pub LEVER_TRIGGER = 4,
    pub PLAYER_SKILL = 5,
    pub MONSTER_DYNAMIC = 6,
    pub MONSTER_SKILL = 7,
}

/// The name of each group, by bit.
pub const NAMES: [&str; 8] = [
    "PlayerDynamic",
    "Ground",
    "Obstacle",
    "GroundTrigger",
    "LeverTrigger",
    "PlayerSkill",
    "MonsterDynamic",
    "MonsterSkill",
];

pub fn whitelist(world: &mut HitWorld) {
    world.report(PLAYER_DYNAMIC, GROUND | OBSTACLE | GROUND_TRIGGER | LEVER_TRIGGER);
    world.report(PLAYER_DYNAMIC, MONSTER_DYNAMIC | MONSTER_SKILL);
    // A fireball passes the other monsters, since they are a team.
    world.report(PLAYER_SKILL | MONSTER_SKILL, MONSTER_DYNAMIC);
    world.report(PLAYER_SKILL | MONSTER_SKILL, GROUND | OBSTACLE);
    world.report(PLAYER_SKILL, MONSTER_SKILL);
    world.report(MONSTER_DYNAMIC, GROUND);
}

/// A mask as `0b0110_0000`.
pub fn binary(mask: Groups) -> String {
    format!("0b{:04b}_{:04b}", mask.bits() >> 4, mask.bits() & 0xf)
}

/// A mask as `PlayerSkill | MonsterDynamic`.
pub fn names(mask: Groups) -> String {
    mask.indices().filter_map(|bit| NAMES.get(bit).copied()).collect::<Vec<_>>().join(" | ")
}
