//! The cost of `Combat::update`.

use hitmask::{Actor, Attack, Combat, Damage, HitState, PartRule, Victim, Volume};

use super::stage::{self, Crowd};
use super::{Case, Cost, Limit};
use crate::Result;
use crate::scene::{DT, RED, ZONE};

pub fn cases() -> Vec<Case> {
    vec![
        Case::variants("growth-hazards", 10, ["vulnerable", "invulnerable"], hazards, Limit::Ratio(20.0)),
        Case::linear("growth-hazard-victims", 300, "invulnerable", hazard_over_a_crowd),
        Case::constant("growth-idle-combat", 10_000, "victims", idle),
    ]
}

/// A fire that burns through invulnerability.
fn burning(every: f32) -> Attack {
    Attack::new(Damage::new(1.0).ignoring_invulnerability()).rehit_every(every)
}

fn state(invulnerable: bool) -> Result<HitState> {
    let mut state = HitState::new();
    state.set_invulnerable_for(if invulnerable { 100.0 } else { 0.0 })?;
    Ok(state)
}

/// Fires that each hit one victim 300 times in a long step.
fn hazards(fires: usize, invulnerable: bool) -> Result<Cost> {
    let mut world = stage::world();
    let mut combat = Combat::new(&world);
    let victim = world.spawn(Actor::fixed().volume(Volume::sphere(1.0, RED)))?;
    combat.add_victim(&world, victim, state(invulnerable)?)?;
    for _ in 0..fires {
        let fire = world.spawn(Actor::fixed().volume(Volume::sphere(1.0, ZONE)))?;
        combat.start_attack(&world, fire, burning(0.001))?;
    }
    world.step(DT)?;
    combat.update(&world)?;
    world.step(0.3)?;
    Cost::of(|| combat.update(&world).map(drop))
}

/// One fire that hits each victim of an invulnerable crowd once.
fn hazard_over_a_crowd(count: usize) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let mut combat = Combat::new(&world);
    for actor in actors {
        combat.add_victim(&world, actor, state(true)?)?;
    }
    let fire = world.spawn(Actor::fixed().volume(Volume::sphere(1e4, ZONE)))?;
    combat.start_attack(&world, fire, burning(1.0))?;
    world.step(DT)?;
    Cost::of(|| combat.update(&world).map(drop))
}

/// Steps and updates with no attack, where each victim has a rule for its volume.
fn idle(count: usize) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let mut combat = Combat::new(&world);
    for actor in actors {
        let rule = |victim: Victim, volume| victim.volume(volume, PartRule::multiplier(2.0));
        combat.add_victim(&world, actor, world.volumes(actor).fold(Victim::default(), rule))?;
    }
    let mut frames =
        |count: usize| (0..count).try_for_each(|_| world.step(DT).and_then(|()| combat.update(&world).map(drop)));
    frames(2)?;
    Cost::of(|| frames(100))
}
