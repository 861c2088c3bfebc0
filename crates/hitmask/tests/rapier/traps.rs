//! Where rapier or parry alone would give a wrong answer, or none.

use hitmask::rapier3d::parry::utils::Array2;

use crate::kit::*;

/// Whether a shape at this position touches another at the origin.
fn touches(at_origin: &Shape, other: &Shape, position: Vec3) -> bool {
    let mut world = HitWorld::inline();
    world.report(GROUND, PLAYER);
    world.spawn(Actor::fixed().volume(Volume::new(at_origin.clone(), GROUND))).unwrap();
    world.spawn(Actor::fixed().at(position).volume(Volume::new(other.clone(), PLAYER))).unwrap();
    run(&mut world, 1) == [FOUND]
}

#[test]
fn a_capsule_over_a_box_is_exact_to_a_millimetre_at_any_size() {
    for half in [1.0, 50.0, 500.0] {
        let (ground, hero) = (Shape::cuboid(Vec3::new(half, 1.0, half)), Shape::capsule(0.5, 0.25));
        for across in [0.0, 0.13, 0.57, 0.91] {
            let above = |gap: f32| touches(&ground, &hero, Vec3::new(across * half, 1.75 + gap, -0.3 * across * half));
            assert!(above(-0.001) && !above(0.001), "{half} m, {across}");
        }
    }
}

#[test]
fn a_heightfield_touches_capsules_lozenges_and_compounds() {
    let terrain: Shape = SharedShape::heightfield(Array2::new(3, 3, vec![1.0; 9]), Vec3::new(20.0, 1.0, 20.0)).into();
    let pair = [Vec3::X, Vec3::NEG_X].map(|at| (Pose3::from_translation(at), SharedShape::ball(0.5)));
    for shape in [Shape::capsule(0.3, 0.2), Shape::lozenge(1.0, 1.0, 0.5), SharedShape::compound(pair.into()).into()] {
        let above = |gap: f32| touches(&terrain, &shape, Vec3::new(2.0, 1.5 + gap, 3.0));
        assert!(above(-0.01) && !above(0.01), "{:?}", shape.view());
    }
}

#[test]
fn half_spaces_touch_unless_they_face_apart_across_a_gap() {
    let below = Shape::half_space(Vec3::Y);
    assert!(touches(&below, &Shape::half_space(Vec3::X), Vec3::Y * 100.0));
    assert!(touches(&below, &Shape::half_space(Vec3::NEG_Y), Vec3::Y * -0.01));
    assert!(!touches(&below, &Shape::half_space(Vec3::NEG_Y), Vec3::Y * 0.01));
}

#[test]
fn a_swing_dips_into_a_half_space_and_out_again() {
    let mut world = weightless();
    world.spawn(Actor::fixed().at(Vec3::Y * -0.9).volume(Volume::half_space(Vec3::Y, GROUND))).unwrap();
    let tip = Volume::sphere(0.05, PLAYER).at(Vec3::NEG_Y).swept();
    let sword = world.spawn(Actor::kinematic().at(Quat::from_rotation_z(-1.4)).volume(tip)).unwrap();
    assert_eq!(run(&mut world, 1), []);
    world.move_to(sword, Quat::from_rotation_z(1.4)).unwrap();
    assert_eq!(run(&mut world, 1), [FOUND, SEPARATED]);
}

#[test]
fn all_64_groups_pass_through_and_only_their_colliders_are_hooked() {
    groups! { GHOST = 63, VEIL = 40 }
    let (mut world, floor) = with_floor();
    let ball = |groups| Volume::sphere(0.5, groups).solid();
    let ghost = world.spawn(Actor::dynamic().at(Vec3::Y * 5.0).volume(ball(GHOST))).unwrap();
    let veil = world.spawn(Actor::fixed().at(Vec3::Y * 3.0).volume(ball(VEIL))).unwrap();
    let hooked = |world: &HitWorld| {
        [floor, ghost, veil].map(|actor| !world.rapier().colliders[collider(world, actor)].active_hooks().is_empty())
    };
    world.pass_through(GHOST, VEIL);
    run(&mut world, 120);
    assert_eq!((hooked(&world), world.mask(ghost).touching()), ([false, true, true], GROUND));
    world.block(GHOST, VEIL);
    assert_eq!(hooked(&world), [false; 3]);
}

#[test]
fn a_lozenge_weighs_what_its_volume_does() {
    let mass = |shape: Shape| {
        let mut world = weightless();
        let actor = world.spawn(Actor::dynamic().volume(Volume::new(shape, CRATE).solid())).unwrap();
        run(&mut world, 1);
        body(&world, actor).mass()
    };
    assert!((mass(Shape::lozenge(0.0, 0.0, 2.0)) / mass(Shape::sphere(2.0)) - 1.0).abs() < 1e-4);
    assert!((mass(Shape::lozenge(3.0, 0.0, 2.0)) / mass(Shape::capsule(3.0, 2.0)) - 1.0).abs() < 1e-4);
    assert!((mass(Shape::lozenge(100.0, 100.0, 0.01)) / 800.0 - 1.0).abs() < 1e-3);
}

#[test]
fn a_dynamic_actor_always_has_mass() {
    let mut world = HitWorld::new();
    let volumes = [
        Volume::sphere(0.5, PLAYER),
        Volume::sphere(0.0, PLAYER).solid(),
        Volume::sphere(0.5, PLAYER).solid().disabled(),
    ];
    let mut actors = vec![world.spawn(Actor::dynamic()).unwrap()];
    actors.extend(volumes.map(|volume| world.spawn(Actor::dynamic().at(Vec3::X * 9.0).volume(volume)).unwrap()));
    let (stripped, its_collider) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    actors.push(world.spawn(Actor::from_body(stripped)).unwrap());
    run(&mut world, 1);
    world.rapier_mut().remove_collider(its_collider);
    run(&mut world, 59);
    for actor in actors {
        assert!((position(&world, actor).y + 4.9).abs() < 0.1 && body(&world, actor).mass() == 1.0, "{actor}");
    }
}

#[test]
fn the_mass_that_an_actor_is_lent_gives_way_to_real_mass() {
    let mut world = weightless();
    let [solid, weighed] = [0.0, 9.0].map(|x| world.spawn(Actor::dynamic().at(Vec3::X * x)).unwrap());
    world.add_volume(solid, Volume::cuboid(Vec3::ONE, CRATE).solid()).unwrap();
    world.body_mut(weighed).unwrap().set_additional_mass(80.0, true);
    world.add_volume(weighed, Volume::sphere(1.0, PLAYER)).unwrap();
    run(&mut world, 1);
    assert_eq!([solid, weighed].map(|actor| body(&world, actor).mass()), [8.0, 80.0]);
}

#[test]
fn a_solid_too_large_for_parry_is_refused() {
    let (mut world, floor) = with_floor();
    let vast = Shape::lozenge(1e19, 1.0, 1.0);
    let added = world.add_volume(floor, Volume::new(vast.clone(), GROUND).solid()).map(drop);
    for refusal in [added, world.set_shape(volume(&world, floor), vast)] {
        assert!(matches!(refusal, Err(Error::OverLimit { .. })));
    }
}
