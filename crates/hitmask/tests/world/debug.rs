//! Lines, counts and explanations.

use hitmask::prelude::*;
use hitmask::{Explanation, VolumeState};

use crate::support::*;

#[test]
fn each_reason_for_not_touching_is_told() {
    let mut world = arena();
    let (sword, blade) = put(&mut world, Vec3::ZERO, Volume::sphere(0.3, GHOST).disabled());
    let victim = enemy(&mut world, Vec3::X * 2.0);
    let bare = world.spawn(Actor::fixed()).unwrap();
    let why = |world: &HitWorld| world.explain(sword, victim).unwrap();
    assert_eq!(world.explain(sword, bare), Ok(Explanation::NoVolume(bare)));
    assert_eq!(world.explain(sword, sword), Ok(Explanation::SameActor));
    assert_eq!(why(&world).to_string(), "no pair of groups [63] and [1] is whitelisted");
    world.set_groups(blade, Groups::empty()).unwrap();
    assert_eq!(why(&world), Explanation::NoGroup(blade));
    world.set_groups(blade, ATTACK).unwrap();
    assert_eq!(why(&world), Explanation::Disabled(blade));
    world.set_enabled(blade, true).unwrap();
    world.set_owner(sword, victim).unwrap();
    assert_eq!(why(&world), Explanation::SameOwner(victim));
    world.set_owner(sword, None).unwrap();
    assert_eq!(why(&world).to_string(), "they are 1.5000 m apart");
    world.add_volume(victim, Volume::tree(&arm(), ENEMY).at(yaw(180.0))).unwrap();
    assert_eq!(why(&world), Explanation::Touching);
}

#[test]
fn lines_lie_on_their_shapes_and_carry_the_state_of_their_part() {
    let (mut world, arm) = (arena(), arm());
    let (_, model) = put(&mut world, Vec3::Y, Volume::tree(&arm, ENEMY));
    put(&mut world, Vec3::new(2.0, 1.0, 0.0), Volume::cuboid(Vec3::splat(0.2), ATTACK));
    world.step(DT).unwrap();
    let mut lines = Vec::new();
    world.debug_lines(|line| lines.push(*line));
    for (name, x, state) in [("Elbow", 1.0, VolumeState::Clear), ("Hand", 2.0, VolumeState::Touching)] {
        let part: Vec<_> = lines.iter().filter(|line| line.volume == model && line.node == arm.find(name)).collect();
        assert!(part.len() > 12);
        assert!(
            part.iter()
                .all(|line| line.state == state && (line.from.distance(Vec3::new(x, 1.0, 0.0)) - 0.1).abs() < 1e-5)
        );
    }
    let stats = world.stats();
    assert_eq!((stats.actors, stats.volumes, stats.touches, stats.found, stats.lost), (2, 2, 1, 1, 0));
}
