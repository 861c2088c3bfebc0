//! The cost of editing a world, and of saving it.

use hitmask::{Actor, ActorId, Error, HitWorld, Vec3, Volume, VolumeId};

use super::stage::{self, Crowd};
use super::{Case, Cost, Limit};
use crate::Result;
use crate::scene::{BLUE, DT, RED, ZONE};
use crate::workloads::walk::{in_cube, seeded};

pub fn cases() -> Vec<Case> {
    vec![
        Case::linear("growth-add-solids", 200, "volumes", |count| adding(count, true)),
        Case::linear("growth-add-triggers", 1000, "volumes", |count| adding(count, false)),
        Case::linear("growth-step-solids", 200, "volumes", |count| stepping(count, true)),
        Case::linear("growth-step-triggers", 1000, "volumes", |count| stepping(count, false)),
        Case::linear("growth-remove-solids", 200, "volumes", |count| removing(count, true)),
        Case::linear("growth-remove-triggers", 1000, "volumes", |count| removing(count, false)),
        Case::linear("growth-detach", 10_000, "carried", detaching),
        Case::linear("growth-regroup", 5000, "in a clump", regrouping),
        Case::constant("growth-set-owner", 10_000, "actors", setting_owners),
        Case::variants(
            "growth-snapshot",
            100_000,
            ["after a small level", "after a large level"],
            snapshots,
            Limit::Ratio(30.0),
        ),
        Case::variants(
            "growth-snapshot-history",
            10_000,
            ["no history", "600 steps"],
            recorded_snapshots,
            Limit::Ratio(2.0),
        ),
    ]
}

/// One actor that is built of a row of boxes: a dynamic one if they are solid.
struct Ship {
    world: HitWorld,
    actor: ActorId,
    solid: bool,
}

impl Ship {
    fn new(solid: bool) -> Result<Self> {
        let mut world = stage::world();
        world.set_gravity(Vec3::ZERO)?;
        let actor = world.spawn(if solid { Actor::dynamic() } else { Actor::kinematic() }.velocity(Vec3::Z))?;
        Ok(Self { world, actor, solid })
    }

    fn build(&mut self, count: usize) -> std::result::Result<Vec<VolumeId>, Error> {
        let block = Volume::cuboid(Vec3::splat(0.5), ZONE);
        let block = if self.solid { block.solid() } else { block };
        (0..count).map(|x| self.world.add_volume(self.actor, block.clone().at(Vec3::X * x as f32))).collect()
    }
}

fn adding(count: usize, solid: bool) -> Result<Cost> {
    let mut ship = Ship::new(solid)?;
    Cost::of(|| ship.build(count).map(drop))
}

/// The ship sails into a row of buoys, so that each of its volumes finds a touch and keeps it.
fn stepping(count: usize, solid: bool) -> Result<Cost> {
    let mut ship = Ship::new(solid)?;
    ship.build(count)?;
    for x in 0..count {
        ship.world.spawn(Actor::fixed().at(Vec3::new(x as f32, 0.0, 0.64)).volume(Volume::sphere(0.1, RED)))?;
    }
    ship.world.step(DT)?;
    Cost::of(|| stage::steps(&mut ship.world, 5))
}

fn removing(count: usize, solid: bool) -> Result<Cost> {
    let mut ship = Ship::new(solid)?;
    let volumes = ship.build(count)?;
    ship.world.step(DT)?;
    Cost::of(|| {
        volumes.iter().try_for_each(|&volume| ship.world.remove_volume(volume))?;
        ship.world.step(DT)
    })
}

/// Every actor of a crowd leaves one carrier, in a random order.
fn detaching(count: usize) -> Result<Cost> {
    let Crowd { mut world, mut actors, field, mut rng } = Crowd::new(count)?;
    let carrier = world.spawn(Actor::kinematic())?;
    actors.iter().try_for_each(|&actor| world.attach(actor, carrier, field.point(&mut rng)))?;
    world.step(DT)?;
    rng.shuffle(&mut actors);
    Cost::of(|| actors.iter().try_for_each(|&actor| world.detach(actor)).and_then(|()| world.step(DT)))
}

/// Every other sphere of a clump a metre wide changes its group, inside a zone that is reported with both groups.
fn regrouping(count: usize) -> Result<Cost> {
    let (mut world, mut rng, mut volumes) = (stage::world(), seeded(), Vec::new());
    world.report(ZONE, BLUE);
    world.spawn(Actor::fixed().volume(Volume::sphere(5.0, ZONE)))?;
    for _ in 0..count {
        let actor = world.spawn(Actor::kinematic().at(in_cube(&mut rng, 0.5)).volume(Volume::sphere(0.5, RED)))?;
        volumes.extend(world.volumes(actor));
    }
    world.step(DT)?;
    Cost::of(|| {
        volumes.iter().step_by(2).try_for_each(|&volume| world.set_groups(volume, BLUE))?;
        world.step(DT)
    })
}

/// Up to 1,000 actors, each of which owns another, are given an owner.
fn setting_owners(count: usize) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let families = || actors.chunks_exact(3).take(1000);
    families().try_for_each(|family| world.set_owner(family[2], family[1]))?;
    Cost::of(|| families().try_for_each(|family| world.set_owner(family[1], family[0])))
}

/// Snapshots of a level of 100 actors, in a world that was cleared of an earlier level.
fn snapshots(large: usize, after_large: bool) -> Result<Cost> {
    let mut world = Crowd::new(if after_large { large } else { 100 })?.world;
    world.clear();
    let world = Crowd::join(world, 100)?.world;
    Cost::of(|| {
        (0..10).for_each(|_| drop(world.snapshot()));
        Ok(())
    })
}

/// Snapshots of a crowd of which one walks, with or without a full history of them all.
fn recorded_snapshots(count: usize, has_history: bool) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    world.record_history(RED, if has_history { 600 } else { 0 });
    world.set_velocity(actors[0], Vec3::X)?;
    stage::steps(&mut world, 600)?;
    drop(world.snapshot());
    Cost::of(|| {
        (0..100).for_each(|_| drop(world.snapshot()));
        Ok(())
    })
}
