//! A flip mirrors all of a figure, and sweeps nothing.

use std::f32::consts::{FRAC_PI_2, PI};

use hitmask::prelude::*;
use hitmask::{Boxes, Facing, FrameData, Guard, HitOutcome, Move, Pose2, Projectile, Rot2, Vec2};

use crate::{DT, FPS, HIT, HURT, PUSH, arena, fight, put, xy};

fn found(world: &mut HitWorld, by: ActorId) -> Vec<ActorId> {
    world.step(DT).unwrap();
    world.events().iter().filter_map(|event| Some(event.found()?.seen_by(by)?.other().actor())).collect()
}

#[test]
fn a_flip_takes_a_held_weapon_to_the_other_side_and_sweeps_nothing_on_the_way() {
    for (is_3d, restarts) in [(false, false), (false, true), (true, false)] {
        let mut world = arena();
        let hero = world.spawn(Actor::kinematic()).unwrap();
        let tip = if is_3d { Volume::sphere(2.0, HIT) } else { Volume::circle(2.0, HIT) };
        let (spear, [tip]) = world.spawn_with(Actor::kinematic(), [tip.swept()]).unwrap();
        world.attach(spear, hero, xy(30, 5)).unwrap();
        let behind = put(&mut world, xy(-30, 5), Volume::circle(2.0, HURT));
        for at in [Vec3::new(0.0, 5.0, 30.0), Vec3::new(0.0, 5.0, -30.0), Vec3::Y * 5.0] {
            world.spawn(Actor::fixed().at(at).volume(Volume::sphere(9.0, HURT))).unwrap();
        }
        assert_eq!(found(&mut world, spear), []);
        restarts.then(|| world.restart_here(tip).unwrap());
        world.set_facing(hero, Facing::Left).unwrap();
        assert_eq!(world.position(spear), Some(Vec3::new(-30.0, 5.0, 0.0)));
        assert_eq!((found(&mut world, spear), world.facing(spear)), (vec![behind], Some(Facing::Left)));
    }
}

#[test]
fn a_move_in_the_step_of_a_flip_is_swept_whichever_comes_first() {
    for flips_first in [true, false] {
        let mut world = arena();
        let hero = put(&mut world, Vec2::ZERO, Volume::circle(1.0, HIT).at(xy(10, 0)).swept());
        let [passed, _] = [-50, 5].map(|x| put(&mut world, xy(x, 0), Volume::circle(1.0, HURT)));
        flips_first.then(|| world.set_facing(hero, Facing::Left).unwrap());
        world.move_to(hero, Pose2::new(xy(-100, 0), 0.0)).unwrap();
        world.set_facing(hero, Facing::Left).unwrap();
        assert_eq!(found(&mut world, hero), [passed]);
    }
}

#[test]
fn an_angle_keeps_the_facing_and_two_flips_change_nothing() {
    let mut world = arena();
    let hero = put(&mut world, xy(3, 4), Volume::circle(1.0, HIT));
    for (facing, angle) in
        [Facing::Left, Facing::Right].into_iter().flat_map(|it| [0.0, 0.7, PI, -2.5].map(|angle| (it, angle)))
    {
        world.set_facing(hero, facing).unwrap();
        world.move_to(hero, Rot2::new(angle)).unwrap();
        let (pose, flat) = (world.pose(hero), world.pose_2d(hero).unwrap());
        assert!(world.facing(hero) == Some(facing) && flat.rotation.angle_between(&Rot2::new(angle)).abs() < 1e-6);
        [Facing::Left, Facing::Right, facing].into_iter().for_each(|it| world.set_facing(hero, it).unwrap());
        assert_eq!((world.pose(hero), flat.translation), (pose, xy(3, 4)));
    }
}

#[test]
fn a_rider_faces_its_own_way_and_a_side_on_3d_figure_faces_where_it_looks() {
    let mut world = arena();
    let [horse, rider] = [(); 2].map(|()| world.spawn(Actor::kinematic()).unwrap());
    world.attach(rider, horse, xy(2, 9)).unwrap();
    world.set_facing(rider, Facing::Left).unwrap();
    assert_eq!([horse, rider].map(|it| world.facing(it).unwrap()), [Facing::Right, Facing::Left]);
    assert_eq!(world.position(rider), Some(Vec3::new(2.0, 9.0, 0.0)));

    let body = Volume::capsule(0.5, 0.3, HURT).solid();
    let knight = world.spawn(Actor::kinematic().at(Quat::from_rotation_y(FRAC_PI_2)).volume(body)).unwrap();
    assert_eq!(world.facing(knight), Some(Facing::Right));
    world.set_facing(knight, Facing::Left).unwrap();
    world.step(DT).unwrap();
    assert!((world.pose(knight).unwrap().rotation * Vec3::Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
}

#[test]
fn guards_root_motion_and_shots_are_mirrored() {
    let body = Boxes::new().hurt(xy(-10, 0), xy(10, 40));
    let data = FrameData::new(FPS, [("idle", [(1, body.clone())]), ("dash", [(10, body.moving(xy(20, 5)))])]).unwrap();
    for (facing, sign) in [(Facing::Right, 1.0), (Facing::Left, -1.0)] {
        let mut world = arena();
        let mut combat = Combat::new(&world);
        let [hero, ahead, behind] = [0.0, 200.0, -200.0].map(|x| {
            let (actor, _) =
                world.spawn_with(Actor::kinematic().at(xy(x * sign, 0)), data.volumes(HURT, HIT, PUSH)).unwrap();
            combat.add_victim(&world, actor, HitState::new()).unwrap();
            actor
        });
        world.set_facing(hero, facing).unwrap();
        let fireball = Projectile::new(Attack::new(Damage::new(1.0).without_stun()), HIT, 3000.0).radius(4.0);
        let dash = Move::of(data.clip("dash").unwrap()).guard(FPS.span(0..10), Guard::block(PI));
        combat.play(&world, hero, &dash.fires(0.0, fireball, xy(0, 30), Vec2::X), 1.0).unwrap();
        for (from, way) in [(ahead, -sign), (behind, sign)] {
            let shot = combat.fire(&mut world, from, fireball, xy(-180.0 * way, 20), xy(way, 0)).unwrap();
            assert!(world.is_2d(shot) && world.pose_2d(shot).unwrap().rotation.cos() == way);
        }
        let hits = fight(&mut world, &mut combat, 12);
        let outcome =
            |owner, victim| hits.iter().find(|(_, it)| (it.owner, it.victim) == (owner, victim)).map(|it| it.1.outcome);
        let (hurt, blocked) = (Some(HitOutcome::Hurt), Some(HitOutcome::Blocked));
        assert_eq!([outcome(hero, ahead), outcome(ahead, hero), outcome(behind, hero)], [hurt, blocked, hurt]);
        assert!(world.position(hero).unwrap().abs_diff_eq(Vec3::new(20.0 * sign, 5.0, 0.0), 1e-4));
    }
}
