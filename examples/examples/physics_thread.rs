//! Physics steps at 120 Hz on a thread of its own, while gameplay polls at 30 Hz and misses no coin.
//!
//! The runner is through each coin in less than one gameplay frame. `entered` keeps the touch until it is polled.

use std::thread;
use std::time::Duration;

use hitmask::prelude::*;

groups! { PLAYER = 0, COIN = 1 }

fn main() -> Result<(), hitmask::Error> {
    let mut world = HitWorld::new();
    world.report(PLAYER, COIN);
    for x in 1..=10 {
        world.spawn(Actor::fixed().at(Vec3::X * x as f32).volume(Volume::sphere(0.1, COIN)))?;
    }
    world.spawn(Actor::kinematic().velocity(Vec3::X * 24.0).volume(Volume::sphere(0.1, PLAYER).swept()))?;
    let mut poller = Poller::new(&world);

    let physics = thread::spawn(move || {
        for _ in 0..60 {
            world.step(1.0 / 120.0)?;
            thread::sleep(Duration::from_secs(1) / 120);
        }
        Ok(())
    });

    let mut coins = 0;
    let mut last_frame = false;
    while !last_frame {
        thread::sleep(Duration::from_secs(1) / 30);
        // Asked before the poll, so that the last poll has the last step.
        last_frame = physics.is_finished();
        let frame = poller.poll();
        coins += frame.changed().filter(|coin| coin.entered(PLAYER)).count();
        println!("step {:2}: {coins} coins", frame.step());
    }
    assert_eq!(coins, 10);
    physics.join().expect("the physics thread panicked")
}
