//! The `parallel` feature changes no result.

use hitmask::Event;
use hitmask::prelude::*;

use crate::support::*;

/// The events of a crowd that is large enough to be shared among threads, with sweeps, trees, stops and churn.
fn crowd_events(threads: usize) -> Vec<Event> {
    let (mut dice, mut world, arm) = (Dice::new(3), arena(), arm());
    world.report_contacts(GHOST, ENEMY);
    let spawn = |world: &mut HitWorld, dice: &mut Dice| {
        let volume = match dice.0.u8(..20) {
            0 => Volume::tree(&arm, ENEMY),
            1 => Volume::sphere(0.3, GHOST).stopped_by(ENEMY),
            2..11 => Volume::new(dice.bounded_shape(0.3, 0.6), ENEMY),
            _ => Volume::sphere(0.3, ATTACK).swept(),
        };
        let actor = Actor::kinematic().at(dice.pose(45.0)).velocity(dice.vector(30.0)).volume(volume);
        world.spawn(actor).unwrap()
    };
    let mut actors: Vec<_> = (0..40_000).map(|_| spawn(&mut world, &mut dice)).collect();
    let mut events = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for _ in 0..4 {
        for actor in actors.iter_mut().step_by(100) {
            world.despawn(*actor).unwrap();
            *actor = spawn(&mut world, &mut dice);
        }
        pool.install(|| world.step(DT)).unwrap();
        events.extend_from_slice(world.events());
    }
    events
}

#[test]
fn any_number_of_threads_gives_the_same_events_in_the_same_order() {
    let alone = crowd_events(1);
    assert!(alone.len() > 5000);
    assert!([2, 5].into_iter().all(|threads| crowd_events(threads) == alone));
}
