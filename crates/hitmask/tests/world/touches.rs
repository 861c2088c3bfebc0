//! What counts as a touch, and what its events say.

use hitmask::prelude::*;
use hitmask::{BodyKind, LostReason, Shape};

use crate::support::*;

#[test]
fn every_pair_of_body_kinds_reports_as_triggers_and_as_solids() {
    let kinds = [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic];
    for (first, second) in kinds.into_iter().flat_map(|first| kinds.map(|second| (first, second))) {
        for solid in [[false, false], [true, false], [true, true]] {
            let mut world = arena();
            world.set_gravity(Vec3::ZERO).unwrap();
            let [_, b] =
                [(first, ATTACK, solid[0], 0.0), (second, ENEMY, solid[1], 0.999)].map(|(kind, group, solid, x)| {
                    let ball = Volume::sphere(0.5, group);
                    world
                        .spawn(Actor::new(kind).at(Vec3::X * x).volume(if solid { ball.solid() } else { ball }))
                        .unwrap()
                });
            assert_eq!(step(&mut world), [FOUND], "{first:?} {second:?} {solid:?}");
            assert!((0..200).all(|_| step(&mut world).is_empty()), "{first:?} {second:?} {solid:?}");
            world.move_to(b, Vec3::X * 3.0).unwrap();
            assert_eq!(step(&mut world), [SEPARATED], "{first:?} {second:?} {solid:?}");
        }
    }
}

#[test]
fn edits_that_undo_each_other_between_two_steps_are_no_event() {
    let mut world = arena();
    let (sword, blade) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
    enemy(&mut world, Vec3::ZERO);
    assert_eq!(step(&mut world), [FOUND]);
    for undo in [false, true] {
        world.set_enabled(blade, undo).unwrap();
        world.set_groups(blade, if undo { ATTACK } else { GHOST }).unwrap();
        world.move_to(sword, Vec3::X * if undo { 0.0 } else { 9.0 }).unwrap();
    }
    world.unreport(ATTACK, ENEMY);
    world.report(ENEMY, ATTACK);
    let passer = enemy(&mut world, Vec3::ZERO);
    world.despawn(passer).unwrap();
    assert_eq!(step(&mut world), []);
}

#[test]
fn resizing_keeps_the_touches_that_still_hold() {
    let mut world = arena();
    let (_, blast) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
    [0.5, 30.0].into_iter().for_each(|x| _ = enemy(&mut world, Vec3::X * x));
    assert_eq!(step(&mut world), [FOUND]);
    world.set_shape(blast, Shape::cuboid(Vec3::splat(40.0))).unwrap();
    assert_eq!(step(&mut world), [FOUND]);
    world.set_shape(blast, Shape::sphere(0.4)).unwrap();
    assert_eq!(step(&mut world), [SEPARATED]);
}

#[test]
fn kin_never_touch_even_after_their_owners_are_gone_unless_one_opts_in() {
    let mut world = arena();
    let archer = enemy(&mut world, Vec3::ZERO);
    let bow = world.spawn(Actor::kinematic().owner(archer)).unwrap();
    let shield = world.spawn(Actor::kinematic().owner(archer).volume(Volume::sphere(1.0, ENEMY))).unwrap();
    let arrow = Actor::kinematic().owner(bow).user_data(7).volume(Volume::sphere(1.0, ATTACK));
    let (plain, grenade) = (world.spawn(arrow.clone()).unwrap(), world.spawn(arrow.touches_kin()).unwrap());
    world.despawn(bow).unwrap();
    assert_eq!(step_hits(&mut world, grenade), [archer, shield]);
    world.despawn(archer).unwrap();
    world.step(DT).unwrap();

    let stranger = enemy(&mut world, Vec3::ZERO);
    assert_eq!(step_hits(&mut world, plain), [stranger]);
    let arrow = world.touches(plain).next().unwrap().mine();
    assert_eq!((arrow.owner(), arrow.root_owner(), arrow.user_data()), (Some(bow), archer, 7));
}

#[test]
fn a_new_owner_takes_all_that_the_actor_owns_to_its_side() {
    let mut world = arena();
    let (old, new) = (enemy(&mut world, Vec3::ZERO), enemy(&mut world, Vec3::ZERO));
    let turret = world.spawn(Actor::fixed().owner(old)).unwrap();
    let shot = world.spawn(Actor::kinematic().owner(turret).volume(Volume::sphere(1.0, ATTACK))).unwrap();
    assert_eq!(step_hits(&mut world, shot), [new]);
    world.set_owner(turret, new).unwrap();
    assert_eq!(step_hits(&mut world, shot), [old]);
    assert_eq!(kind(&world.events()[0]), Kind::Lost(LostReason::Filtered));
}

#[test]
fn a_lost_event_still_names_a_removed_actor_and_its_latest_user_data() {
    let mut world = arena();
    let (arrow, head) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK | GHOST));
    let victim = enemy(&mut world, Vec3::ZERO);
    world.step(DT).unwrap();
    world.set_user_data(arrow, 42).unwrap();
    world.despawn(arrow).unwrap();
    assert_eq!(step(&mut world), [Kind::Lost(LostReason::Removed)]);
    let touch = world.events()[0].touch().unwrap();
    let other = touch.seen_by(victim).unwrap().other();
    assert_eq!(
        (touch.step(), other.actor(), other.volume(), other.groups(), other.user_data()),
        (2, arrow, head, ATTACK | GHOST, 42)
    );
    assert_eq!(touch.seen_by_group(ATTACK).unwrap().mine(), other);
}

#[test]
fn a_paused_step_applies_edits_and_simulates_nothing() {
    let mut world = arena();
    let ball = Volume::sphere(1.0, ATTACK);
    let movers = [Actor::dynamic(), Actor::kinematic()]
        .map(|actor| world.spawn(actor.velocity(Vec3::X).volume(ball.clone())).unwrap());
    let victim = enemy(&mut world, Vec3::X * 9.0);
    world.move_to(victim, Vec3::ZERO).unwrap();
    world.step(0.0).unwrap();
    assert_eq!((world.events().len(), world.mask(victim).touching(), world.time()), (2, ATTACK, 0.0));
    assert_eq!(movers.map(|actor| world.pose(actor)), [Some(Pose3::IDENTITY); 2]);
}

#[test]
fn unloading_a_level_loses_every_touch_at_once_and_keeps_the_tables() {
    let mut world = arena();
    let mut poller = Poller::new(&world);
    for _level in 0..2 {
        let (sword, _) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK).solid());
        let victim = enemy(&mut world, Vec3::ZERO);
        let mask = world.mask(victim);
        assert_eq!(step(&mut world), [FOUND]);
        assert!(poller.poll().hits(victim).entered(ATTACK));
        world.clear();
        assert_eq!(poller.poll().events().iter().map(kind).collect::<Vec<_>>(), [Kind::Lost(LostReason::Removed)]);
        assert!(mask.touching().is_empty() && !world.contains(sword) && world.rapier().bodies.is_empty());
    }
}

#[test]
fn a_contact_is_computed_only_for_the_pairs_that_ask() {
    let mut world = arena();
    world.report_contacts(ATTACK, WALL);
    let (sword, _) = put(&mut world, Vec3::Y * 1.4, Volume::sphere(0.5, ATTACK));
    let victim = enemy(&mut world, Vec3::Y * 1.5);
    let (wall, _) = put(&mut world, Vec3::ZERO, Volume::cuboid(Vec3::ONE, WALL));
    world.step(DT).unwrap();
    assert_eq!(world.touches(victim).next().unwrap().contact(), None);
    for x in [0.0, 0.5] {
        world.move_to(sword, Vec3::new(x, 1.4, 0.0)).unwrap();
        world.step(DT).unwrap();
        let from_wall = world.touches(wall).next().unwrap();
        let contact = from_wall.touch().seen_by(sword).unwrap().contact().unwrap();
        assert!(contact.point.distance(Vec3::new(x, 0.95, 0.0)) < 0.06 && contact.normal.abs_diff_eq(Vec3::Y, 1e-5));
        assert_eq!(from_wall.contact().unwrap().normal, -contact.normal);
    }
}

#[test]
fn what_rests_is_not_tested_even_if_its_pose_is_set_again() {
    let mut world = arena();
    let mut actors: Vec<_> = (0..100).map(|index| enemy(&mut world, Vec3::X * index as f32)).collect();
    actors.push(put(&mut world, Vec3::ZERO, Volume::sphere(500.0, ATTACK)).0);
    assert_eq!(step(&mut world).len(), 100);
    let poses: Vec<_> = actors.iter().map(|&actor| (actor, world.pose(actor).unwrap())).collect();
    world.move_all(poses).unwrap();
    world.move_to(actors[3], Vec3::Y).unwrap();
    world.step(DT).unwrap();
    let stats = world.stats();
    assert_eq!((stats.changed_volumes, stats.tests, stats.touches), (1, 1, 100));
}

#[test]
fn a_bitflags_type_of_the_users_own_serves_as_groups() {
    bitflags::bitflags! {
        #[derive(Clone, Copy)]
        struct Layer: u8 {
            const ATTACK = 1;
            const ENEMY = 2;
        }
    }
    let mut world = HitWorld::inline();
    let mut poller = Poller::new(&world);
    world.report(Layer::ATTACK, Layer::ENEMY);
    put(&mut world, Vec3::ZERO, Volume::sphere(1.0, Layer::ATTACK));
    let victim = enemy(&mut world, Vec3::ZERO);
    world.step(DT).unwrap();
    assert!(poller.poll().hits(victim).entered(Layer::ATTACK));
    assert_eq!(ActorId::from_bits(victim.to_bits()), Some(victim));
}

#[test]
fn solids_can_come_and_go_in_a_game_that_starts_paused() {
    let mut world = arena();
    let crates = [0.0, 5.0, 10.0]
        .map(|x| world.spawn(Actor::dynamic().at(Vec3::X * x).volume(Volume::sphere(1.0, WALL).solid())).unwrap());
    world.step(0.0).unwrap();
    world.despawn(crates[0]).unwrap();
    world.step(DT).unwrap();
    assert!(world.pose(crates[2]).unwrap().translation.y < 0.0);
}
