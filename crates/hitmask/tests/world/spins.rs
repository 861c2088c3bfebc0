//! Sweeps of things that spin through many turns in one step.

use std::f32::consts::TAU;

use hitmask::Event;
use hitmask::prelude::*;

use crate::support::*;

/// When a blade of 1.05 m that spins about Z, while its hub goes from the origin to `to`, first and last
/// touches a post.
fn rotor_meets(turns: f32, to: Vec3, post: Vec3) -> Option<(f32, f32)> {
    let mut world = arena();
    let (rotor, _) = put(&mut world, Vec3::ZERO, Volume::capsule(1.0, 0.05, ATTACK).swept());
    put(&mut world, post, Volume::sphere(0.1, ENEMY));
    world.spin_to(rotor, to, Vec3::Z * TAU * turns).unwrap();
    world.step(DT).unwrap();
    let parted = world.events().iter().find_map(|event| match event {
        Event::Lost(touch, _) => Some(touch.parting_fraction()),
        _ => None,
    });
    Some((world.events().iter().find_map(Event::found)?.fraction(), parted.unwrap_or(1.0)))
}

#[test]
fn a_rotor_hits_a_post_a_millimetre_within_its_reach_and_misses_one_a_millimetre_beyond_at_any_speed() {
    for turns in [1.0, 7.0, 100.0, 1000.0, 100_000.0] {
        for (within, beyond) in
            [(Vec3::X * 1.149, Vec3::X * 1.151), (Vec3::new(0.5, 0.0, 0.149), Vec3::new(0.5, 0.0, 0.151))]
        {
            assert_eq!(rotor_meets(turns, Vec3::ZERO, beyond), None, "{turns} turns, {beyond}");
            let (first, _) = rotor_meets(turns, Vec3::ZERO, within).unwrap();
            assert!((first * turns - 0.25).abs() < 0.02, "{turns} turns: after {} of a turn", first * turns);
        }
    }
}

#[test]
fn a_flying_rotor_touches_a_post_from_when_its_disc_gets_there_until_it_leaves() {
    for turns in [300.0, 5000.0] {
        let (first, last) = rotor_meets(turns, Vec3::X * 10.0, Vec3::X * 6.15).unwrap();
        assert!((0.5..0.5 + 0.6 / turns).contains(&first), "{turns} turns: {first}");
        assert!((0.73 - 0.6 / turns..=0.73).contains(&last), "{turns} turns: {last}");
        assert_eq!(rotor_meets(turns, Vec3::X * 10.0, Vec3::new(6.0, 1.16, 0.0)), None);
    }
}
