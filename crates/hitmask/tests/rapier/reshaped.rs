//! Solids that change their shape, and the shapes that rapier has trouble with.

use crate::kit::*;

fn two_boxes() -> Shape {
    Shape::union([-0.3, 0.3].map(|x| (Pose3::from_translation(Vec3::X * x), Shape::cuboid(Vec3::new(0.3, 0.5, 0.5)))))
}

#[test]
fn a_resting_solid_that_is_reshaped_comes_to_rest_on_its_new_shape() {
    for (before, through_rapier) in
        [(two_boxes(), false), (two_boxes(), true), (Shape::cuboid(Vec3::splat(0.5)), false)]
    {
        let (mut world, _) = with_floor();
        let thing = world.spawn(Actor::dynamic().at(Vec3::Y * 0.5).volume(Volume::new(before, CRATE).solid())).unwrap();
        run(&mut world, 5);
        let handle = collider(&world, thing);
        match through_rapier {
            true => world.rapier_mut().colliders[handle].set_shape(SharedShape::cuboid(0.2, 0.2, 0.2)),
            false => world.set_shape(volume(&world, thing), Shape::cuboid(Vec3::splat(0.2))).unwrap(),
        }
        assert_eq!((run(&mut world, 60), collider(&world, thing)), (vec![SEPARATED, FOUND], handle));
        assert!((position(&world, thing).y - 0.2).abs() < 0.01);
        world.set_velocity(thing, Vec3::Y * 8.0).unwrap();
        assert_eq!(run(&mut world, 30), [SEPARATED]);
    }
}

#[test]
fn a_reshaped_solid_keeps_the_mass_or_the_density_that_it_was_given() {
    let (capsule, lozenge) = (Shape::capsule(0.5, 0.4), Shape::lozenge(0.5, 0.0, 0.4));
    let capsule_volume = SharedShape::capsule_y(0.5, 0.4).mass_properties(1.0).mass();
    let ball = || ColliderBuilder::ball(0.5);
    let explicit = MassProperties::new(Vec3::ZERO, 7.0, Vec3::ONE);
    for (built, mass) in [
        (ball().mass(80.0), 80.0),
        (ball().density(5.0), 5.0 * capsule_volume),
        (ball().mass_properties(explicit), 7.0),
    ] {
        let mut world = weightless();
        let (its_body, its_collider) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), built);
        let actor = world.spawn(Actor::from_body(its_body).volume(Volume::collider(its_collider, CRATE))).unwrap();
        for shape in [&capsule, &lozenge, &lozenge, &capsule] {
            world.set_shape(volume(&world, actor), shape.clone()).unwrap();
            for _ in 0..2 {
                assert!((body(&world, actor).mass() / mass - 1.0).abs() < 1e-3, "{mass} kg as {:?}", shape.view());
                run(&mut world, 1);
            }
        }
    }
}

#[test]
fn a_lozenge_in_a_union_weighs_what_it_does_alone() {
    let mut world = weightless();
    let lozenge = Shape::lozenge(2.0, 2.0, 0.5);
    let with_a_dot = Shape::union([
        (Pose3::IDENTITY, lozenge.clone()),
        (Pose3::from_translation(Vec3::X * 2.0), Shape::sphere(0.05)),
    ]);
    let [alone, joined] = [lozenge, with_a_dot]
        .map(|shape| world.spawn(Actor::dynamic().volume(Volume::new(shape, CRATE).solid())).unwrap());
    assert!((body(&world, joined).mass() / body(&world, alone).mass() - 1.0).abs() < 1e-3);
    assert!(body(&world, joined).local_center_of_mass().length() < 1e-3);
}

#[test]
fn a_compound_can_be_a_member_of_a_solid_union() {
    let (mut world, _) = with_floor();
    let compound =
        SharedShape::compound(vec![(Pose3::from_translation(Vec3::NEG_Y), SharedShape::cuboid(0.5, 0.5, 0.5))]);
    let union = Shape::union([(Pose3::from_translation(Vec3::NEG_Y), compound.into())]);
    let actor = world.spawn(Actor::dynamic().at(Vec3::Y * 3.0).volume(Volume::new(union, CRATE).solid())).unwrap();
    assert_eq!(run(&mut world, 60), [FOUND]);
    assert!((position(&world, actor).y - 2.5).abs() < 0.01);
}

#[test]
fn voxels_come_to_rest_on_a_half_space_whichever_was_spawned_first() {
    for ground_first in [false, true] {
        let mut world = HitWorld::new();
        let voxels = Volume::new(SharedShape::voxels(Vec3::splat(0.4), &[IVector::ZERO, IVector::X]), CRATE).solid();
        let mut actors = [
            Actor::dynamic().at(Vec3::Y * 0.6).volume(voxels),
            Actor::fixed().volume(Volume::half_space(Vec3::Y, GROUND).solid()),
        ];
        actors.rotate_left(ground_first.into());
        let falling = actors.map(|actor| world.spawn(actor).unwrap())[usize::from(ground_first)];
        run(&mut world, 120);
        assert!(position(&world, falling).abs_diff_eq(Vec3::ZERO, 0.01), "{}", position(&world, falling));
    }
}

#[test]
fn a_ball_bounces_across_voxels() {
    let mut world = HitWorld::new();
    let cells: Vec<_> = (0..400).map(|cell| IVector::new(cell % 40, -1 - cell % 3 / 2, cell / 40 - 5)).collect();
    world
        .spawn(Actor::fixed().volume(Volume::new(SharedShape::voxels(Vec3::splat(0.3), &cells), GROUND).solid()))
        .unwrap();
    let thrown = Actor::dynamic().at(Vec3::ONE.with_z(0.0)).velocity(Vec3::X * 3.0);
    let ball = world.spawn(thrown.volume(Volume::sphere(0.5, CRATE).solid())).unwrap();
    run(&mut world, 120);
    assert!(position(&world, ball).x > 2.0 && position(&world, ball).y > 0.4);
}

#[test]
fn a_ship_of_many_blocks_has_its_new_mass_as_soon_as_it_is_lent_or_stepped() {
    let mut world = weightless();
    let ship = world.spawn(Actor::dynamic()).unwrap();
    let block = |x: usize| Volume::cuboid(Vec3::splat(0.5), CRATE).at(Vec3::X * x as f32).solid();
    let blocks: Vec<VolumeId> = (0..60).map(|x| world.add_volume(ship, block(x)).unwrap()).collect();
    blocks[..10].iter().try_for_each(|&block| world.remove_volume(block)).unwrap();
    assert!((world.body_mut(ship).unwrap().mass() - 50.0).abs() < 1e-3);
    blocks[10..].iter().try_for_each(|&block| world.set_enabled(block, false)).unwrap();
    run(&mut world, 1);
    assert!((body(&world, ship).mass() - 1.0).abs() < 1e-3, "with no enabled block it is lent a kilogram");
}
