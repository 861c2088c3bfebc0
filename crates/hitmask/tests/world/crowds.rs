//! Crowds that make the index change its layout, against brute force.

use std::collections::BTreeSet;

use hitmask::prelude::*;
use hitmask::{Event, Shape};

use crate::support::*;

/// Spheres, each with its groups.
#[derive(Default)]
struct Crowd(Vec<(ActorId, f32, Groups)>);

impl Crowd {
    fn add(&mut self, world: &mut HitWorld, at: Vec3, radius: f32, groups: Groups) {
        self.0.push((put(world, at, Volume::sphere(radius, groups)).0, radius, groups));
    }

    /// Steps, and checks that attacks and enemies touch just where they overlap. Returns how many do.
    fn step_and_check(&self, world: &mut HitWorld) -> usize {
        world.step(DT).unwrap();
        let of = |groups: Groups| {
            self.0.iter().filter(move |it| it.2 == groups).map(|it| (it.0, it.1, world.position(it.0).unwrap()))
        };
        let enemies: Vec<_> = of(ENEMY).collect();
        for (attack, radius, at) in of(ATTACK) {
            let touched: BTreeSet<ActorId> = world.touches(attack).map(|touch| touch.other().actor()).collect();
            for &(enemy, other_radius, other_at) in &enemies {
                let gap = at.distance(other_at) - radius - other_radius;
                assert!(
                    gap.abs() < 0.01 || touched.contains(&enemy) == (gap < 0.0),
                    "{attack} is {gap} m from {enemy}"
                );
            }
        }
        world.stats().touches
    }
}

#[test]
fn mixed_sizes_on_hills_touch_rightly_as_they_scatter_clump_and_scatter_again() {
    let (mut dice, mut world, mut crowd) = (Dice::new(1), arena(), Crowd::default());
    for index in 0..1200 {
        crowd.add(&mut world, Vec3::ZERO, dice.size(0.02, 2.0), [ATTACK, ENEMY][index % 2]);
    }
    let (mut fewest, mut most) = (usize::MAX, 0);
    // Wide, then a tower that crowds every column, then a heap of the small ones, then wide again.
    for extent in
        [Vec3::new(150.0, 20.0, 150.0), Vec3::new(1.0, 300.0, 1.0), Vec3::splat(2.0), Vec3::new(150.0, 20.0, 150.0)]
    {
        for _ in 0..6 {
            for &(actor, radius, _) in &crowd.0 {
                // A few rest, and must be found in whatever layer they have been moved to.
                if actor.index() % 10 != 0 || world.step_count() == 0 {
                    let extent = if radius > 0.3 && extent.y == 2.0 { Vec3::splat(100.0) } else { extent };
                    world.move_to(actor, dice.vector(1.0) * extent).unwrap();
                }
            }
            let touches = crowd.step_and_check(&mut world);
            (fewest, most) = (fewest.min(touches), most.max(touches));
        }
        crowd.add(&mut world, Vec3::ZERO, 0.02, ATTACK);
    }
    assert!(most > 10 * fewest && most > 100, "{fewest} to {most} touches");
}

#[test]
fn a_kind_that_comes_after_fifty_others_touches_rightly_before_and_after_it_is_common() {
    let (mut dice, mut world, mut crowd) = (Dice::new(2), arena(), Crowd::default());
    for kind in 0..52 {
        let group = Groups::bit(4 + kind % 13).unwrap();
        world.report(group, Groups::bit(20 + kind % 13).unwrap());
        crowd.add(&mut world, Vec3::Y * 500.0, [0.01, 0.1, 2.0, 30.0][kind as usize / 13], group);
    }
    for round in 0..6 {
        for index in 0..100 {
            crowd.add(&mut world, dice.vector(5.0), 0.3, if index % 5 == 0 { ENEMY } else { ATTACK });
        }
        assert!(crowd.step_and_check(&mut world) > round);
        let (gone, ..) = crowd.0.swap_remove(60 + round);
        world.despawn(gone).unwrap();
    }
}

#[test]
fn long_diagonal_beams_and_bullets_find_all_that_lies_on_their_line() {
    let (mut dice, mut world) = (Dice::new(3), arena());
    let targets: Vec<ActorId> =
        (0..3000).map(|_| enemy(&mut world, dice.vector(30.0) * Vec3::new(1.0, 0.02, 1.0))).collect();
    let mut hits = 0;
    for round in 0..30 {
        let (middle, way) = (dice.vector(10.0).with_y(0.0), dice.vector(1.0).with_y(0.002).normalize());
        let (half_length, radius) = (dice.size(10.0, 300.0), 0.05);
        let along = Pose3::from_parts(middle, Quat::from_rotation_arc(Vec3::Y, way).normalize());
        let attack = match round % 3 {
            0 => Actor::fixed().at(along).volume(Volume::capsule(half_length, radius, ATTACK)),
            1 => {
                let members = [(Pose3::IDENTITY, Shape::capsule(half_length, radius))];
                Actor::fixed().at(along).volume(Volume::new(Shape::union(members), ATTACK))
            }
            _ => {
                let bullet = Actor::kinematic().at(middle - way * half_length).velocity(way * half_length * 2.0 / DT);
                bullet.volume(Volume::sphere(radius, ATTACK).swept())
            }
        };
        let attack = world.spawn(attack).unwrap();
        world.step(DT).unwrap();
        let found = world.events().iter().filter_map(Event::found);
        let found: Vec<ActorId> = found.filter_map(|touch| Some(touch.seen_by(attack)?.other().actor())).collect();
        for &target in &targets {
            let from_middle = world.position(target).unwrap() - middle;
            let gap = from_middle.distance(way * from_middle.dot(way).clamp(-half_length, half_length)) - 0.2 - radius;
            let times = found.iter().filter(|&&it| it == target).count();
            assert!(
                gap.abs() < 0.005 || times == usize::from(gap < 0.0),
                "round {round}: found {times} times at {gap} m"
            );
        }
        hits += found.len();
        world.despawn(attack).unwrap();
    }
    assert!(hits > 200, "{hits}");
}
