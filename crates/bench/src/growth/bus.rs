//! The cost of many listeners.

use hitmask::{Actor, Bus, Filter, Volume};

use super::stage::{self, Crowd};
use super::{Case, Cost};
use crate::Result;
use crate::scene::{DT, ZONE};

pub fn cases() -> Vec<Case> {
    vec![
        Case::linear("growth-listeners", 1000, "listeners", |count| {
            one_for_each_actor(count, |bus, filter| bus.listen(filter, |_| {}))
        }),
        Case::linear("growth-subscriptions", 1000, "subscriptions", |count| one_for_each_actor(count, Bus::subscribe)),
        Case::constant("growth-quiet-listeners", 1000, "listeners", quiet_listeners),
        Case::linear("growth-guards", 2000, "guards", dropping_guards),
    ]
}

/// A step in which each actor has one event, and something of its own that listens for it.
fn one_for_each_actor<Guard>(count: usize, listen: impl Fn(&Bus, Filter) -> Guard) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let _guards: Vec<Guard> = actors.iter().map(|&actor| listen(world.bus(), Filter::all().actor(actor))).collect();
    world.spawn(Actor::fixed().volume(Volume::sphere(1e4, ZONE)))?;
    Cost::of(|| world.step(DT))
}

/// Steps in which one actor has an event, while every actor has a listener.
fn quiet_listeners(count: usize) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let _guards: Vec<_> = actors.iter().map(|&actor| world.bus().listen(Filter::all().actor(actor), |_| {})).collect();
    let place = world.position(actors[0]).ok_or("the crowd is gone")?;
    let zone = world.spawn(Actor::fixed().at(place).volume(Volume::sphere(0.01, ZONE)))?;
    let volume = world.volumes(zone).next().ok_or("the zone has no volume")?;
    world.step(DT)?;
    Cost::of(|| (0..1000).try_for_each(|step| world.set_enabled(volume, step % 2 == 1).and_then(|()| world.step(DT))))
}

fn dropping_guards(count: usize) -> Result<Cost> {
    let world = stage::world();
    let guards: Vec<_> = (0..count).map(|_| world.bus().listen(Filter::all(), |_| {})).collect();
    Cost::of(|| {
        drop(guards);
        Ok(())
    })
}
