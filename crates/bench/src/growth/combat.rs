//! The cost of combat.

use hitmask::{
    Actor, Attack, Clip, Combat, Damage, HitState, HitWorld, Move, PartRule, Propagation, Shape, TreeNode, Vec3,
    Verdict, Victim, Volume, VolumeTree,
};

use super::stage::{self, Crowd};
use super::{Case, Cost, Limit};
use crate::Result;
use crate::scene::{BLUE, DT, RED, ZONE};

pub fn cases() -> Vec<Case> {
    vec![
        Case::variants("growth-hazards", 10, ["vulnerable", "invulnerable"], hazards, Limit::Ratio(20.0)),
        Case::linear("growth-hazard-victims", 300, "invulnerable", hazard_over_a_crowd),
        Case::constant("growth-idle-combat", 10_000, "victims", idle),
        Case::linear("growth-victims-parts", 1000, "parts", blast_on_parts),
        Case::linear("growth-victims-volumes", 300, "volumes", blast_on_volumes),
        Case::linear("growth-windows", 100, "windows", overlapping_windows),
        Case::linear("growth-hit-stops", 200, "duels", duels_with_hit_stops),
        Case::linear("growth-cover", 60, "victims and walls", blast_among_walls),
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

/// Places a metre apart, in rows of a hundred.
fn spots(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(|number| Vec3::new((number % 100) as f32, 0.0, (number / 100) as f32))
}

/// The step in which a move's blast, which has so many windows, meets these victims.
fn blast(mut world: HitWorld, victims: impl IntoIterator<Item = Actor>, windows: usize) -> Result<Cost> {
    let mut combat = Combat::new(&world);
    for victim in victims {
        let victim = world.spawn(victim)?;
        combat.add_victim(&world, victim, HitState::new())?;
    }
    let blast = world.spawn(Actor::kinematic().volume(Volume::sphere(999.0, ZONE).stopped_by(BLUE)))?;
    let opens = (0..windows).map(|window| DT * window as f32 / windows as f32);
    let played = opens.fold(Move::new(1.0), |played, opens| played.window(opens..1.0, blast, Attack::new(1.0)));
    combat.play(&world, blast, &played, 1.0)?;
    Cost::of(|| combat.step(&mut world, DT, |_| Verdict::Land).map(drop))
}

fn blast_on_parts(count: usize) -> Result<Cost> {
    let mut nodes = VolumeTree::builder();
    for spot in spots(count) {
        nodes.add(None, TreeNode::new("Brick").at(spot).bound(Shape::sphere(0.3), Propagation::None));
    }
    blast(stage::world(), [Actor::fixed().volume(Volume::tree(&nodes.build()?, RED))], 1)
}

fn blast_on_volumes(count: usize) -> Result<Cost> {
    let volumes = spots(count).map(|spot| Volume::sphere(0.3, RED).at(spot));
    blast(stage::world(), [volumes.fold(Actor::fixed(), Actor::volume)], 1)
}

fn overlapping_windows(count: usize) -> Result<Cost> {
    blast(stage::world(), [Actor::fixed().volume(Volume::sphere(0.3, RED))], count)
}

/// The step in which so many boxers each land a punch at an instant of their own, and are frozen by it.
fn duels_with_hit_stops(count: usize) -> Result<Cost> {
    let (mut world, mut nodes) = (stage::world(), VolumeTree::builder());
    let fist = nodes.add(None, TreeNode::new("Fist").bound(Shape::sphere(0.05), Propagation::None));
    let (tree, mut combat) = (nodes.build()?, Combat::new(&world));
    let punch = Move::of(&Clip::builder(&tree).keys(fist, [(0.0, Vec3::ZERO), (0.2, Vec3::Y)]).build()?);
    for (number, spot) in spots(count).enumerate() {
        let victim = world.spawn(Actor::fixed().at(spot + Vec3::Y * 0.5).volume(Volume::sphere(0.1, RED)))?;
        combat.add_victim(&world, victim, HitState::new())?;
        let boxer = world.spawn(Actor::kinematic().at(spot).volume(Volume::tree(&tree, ZONE)))?;
        let punch = punch.clone().window(0.0..0.2, boxer, Attack::new(1.0).hit_stop(0.05));
        combat.queue_after(&world, boxer, &punch, 1.0, 0.5 * number as f32 / count as f32)?;
    }
    Cost::of(|| combat.step(&mut world, 1.0, |_| Verdict::Land).map(drop))
}

fn blast_among_walls(count: usize) -> Result<Cost> {
    let (mut world, mut rng) = (stage::world(), fastrand::Rng::with_seed(1));
    let mut placed =
        |volume| Actor::fixed().at(Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5) * 120.0).volume(volume);
    for _ in 0..count {
        world.spawn(placed(Volume::cuboid(Vec3::new(0.1, 2.0, 0.1), BLUE)))?;
    }
    blast(world, (0..count).map(|_| placed(Volume::sphere(0.3, RED))), 1)
}
