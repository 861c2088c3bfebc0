//! Worlds with equal checksums have the same future, and a restore gives a world its future back.
//!
//! The stages are those that random calls seldom build: a crowd for which rapier's step is skipped, and things that
//! lie on voxels or hang from joints.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::*;
use proptest::prelude::*;

use crate::calls::Call;
use crate::support::{Dice, seeded};
use crate::values::{Range, Values};
use crate::{calls, rapier_calls};

const DT: f32 = 1.0 / 60.0;
const ALL: Groups = Groups::all();

/// How many single calls are tried on each stage.
const TRIES: usize = 12;

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_checksum_tells_the_future_of_a_crowd_that_coasts(seed: u64) {
        play(seed, crowd);
    }

    #[test]
    fn the_checksum_tells_the_future_of_voxels(seed: u64) {
        play(seed, rubble_on_voxels);
    }

    #[test]
    fn the_checksum_tells_the_future_of_joints(seed: u64) {
        play(seed, chains);
    }
}

fn crowd(world: &mut HitWorld, dice: &mut Dice) {
    for lane in 0..70 {
        let walker = Actor::kinematic().at(Vec3::Z * 2.0 * lane as f32).velocity(dice.vector(2.0));
        world.spawn(walker.volume(Volume::capsule(0.5, 0.4, ALL).solid())).unwrap();
    }
    (0..20).for_each(|_| world.step(2.0 * DT).unwrap());
    world.step(DT).unwrap();
    assert_ne!(world.rapier().integration_parameters.dt, DT, "rapier is still being stepped");
}

fn rubble_on_voxels(world: &mut HitWorld, dice: &mut Dice) {
    let cells = |side: i32| (0..side * side).map(move |n| IVector::new(n % side - side / 2, -1, n / side - side / 2));
    let voxels = |size: f32, side| SharedShape::voxels(Vec3::splat(size), &cells(side).collect::<Vec<_>>());
    world.spawn(Actor::fixed().volume(Volume::new(voxels(0.44, 16), ALL).solid())).unwrap();
    for number in 0..6 {
        let shape = if number % 2 == 0 { voxels(0.2, 2).into() } else { dice.bounded_shape(0.1, 0.4) };
        let stone = Actor::dynamic().at(dice.vector(1.0) + Vec3::Y * 1.6).velocity(dice.vector(5.0));
        world.spawn(stone.volume(Volume::new(shape, ALL).solid().swept())).unwrap();
    }
}

fn chains(world: &mut HitWorld, dice: &mut Dice) {
    for is_multibody in [false, true] {
        let mut link = |actor: Actor| {
            let actor = world.spawn(actor.volume(Volume::sphere(0.2, ALL).solid())).unwrap();
            world.body_handle(actor).unwrap()
        };
        let top = dice.vector(1.0);
        let links = [0.0, 0.5, 1.0]
            .map(|x| link(if x == 0.0 { Actor::fixed() } else { Actor::dynamic() }.at(top + Vec3::X * x)));
        for pair in links.windows(2) {
            let hinge = RevoluteJointBuilder::new(Vec3::Z).local_anchor2(Vec3::X * -0.5);
            if is_multibody {
                world.rapier_mut().insert_multibody_joint(pair[0], pair[1], hinge);
            } else {
                world.rapier_mut().insert_impulse_joint(pair[0], pair[1], hinge);
            }
        }
    }
}

/// Calls that seem to change nothing.
const IDLE_CALLS: &[Call] = &[
    ("stay", 1, |w, v| {
        let actor = v.actor(w);
        w.move_to(actor, w.pose(actor).unwrap_or_default())
    }),
    ("go on", 1, |w, v| {
        let actor = v.actor(w);
        w.set_velocity(actor, w.velocity(actor).unwrap_or_default())
    }),
    ("look at a body", 1, |w, v| Ok(_ = w.body_mut(v.actor(w)))),
    ("look at rapier", 1, |w, _| Ok(_ = w.rapier_mut())),
    ("pass through and block", 1, |w, _| {
        w.pass_through(ALL, ALL);
        w.block(ALL, ALL);
        Ok(())
    }),
    ("switch off and on", 1, |w, v| {
        let volume = v.volume_that(w, |_| true);
        w.set_enabled(volume, false).and_then(|()| w.set_enabled(volume, true))
    }),
];

/// What a game sees of some steps with a few calls between them, as text, in which a NaN equals itself.
fn future(world: &mut HitWorld, mut values: Values) -> Vec<String> {
    let step = |number: usize| {
        if number % 8 == 4 {
            // One that fails changes nothing.
            _ = values.pick(calls::CALLS).2(world, &mut values);
        }
        world.step(DT).unwrap();
        let body =
            |actor| world.rapier().bodies.get(world.body_handle(actor)?).map(|it| (*it.vels(), it.is_sleeping()));
        let actors: Vec<_> = world.actors().map(|actor| (world.pose(actor), body(actor))).collect();
        format!("{:?} {actors:?}", world.events())
    };
    (0..20).map(step).collect()
}

fn play(seed: u64, stage: fn(&mut HitWorld, &mut Dice)) {
    let (mut world, mut values) = (HitWorld::inline(), Values { dice: Dice::new(seed), range: Range::Ordinary });
    world.report(ALL, ALL);
    stage(&mut world, &mut values.dice);
    (0..values.dice.0.u8(..40)).for_each(|_| world.step(DT).unwrap());
    let (snapshot, later) = (world.snapshot(), values.clone());
    let expected = future(&mut world, later.clone());
    for _ in 0..TRIES {
        world.restore(&snapshot);
        let list = values.pick(&[calls::CALLS, rapier_calls::CALLS, IDLE_CALLS, IDLE_CALLS]);
        let (name, _, call) = values.pick(list);
        _ = call(&mut world, &mut values);
        if world.checksum() == snapshot.checksum() {
            assert!(
                future(&mut world, later.clone()) == expected,
                "\"{name}\" changed the future, and not the checksum"
            );
        }
    }
    world.restore(&snapshot);
    assert!(future(&mut world, later) == expected, "the replay differs");
}
