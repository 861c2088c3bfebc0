//! Rapier's other shapes, meshes, unions and half-spaces.

use hitmask::Shape;
use hitmask::prelude::*;
use hitmask::rapier3d::parry::utils::Array2;
use hitmask::rapier3d::prelude::{IVector, SharedShape};

use crate::support::*;

/// Shapes whose top is at y = 1, right above the origin.
fn tops() -> Vec<(&'static str, Shape)> {
    let cube = SharedShape::cuboid(1.0, 1.0, 1.0);
    let corners = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    let flat = [Vec3::new(-2.0, 1.0, -2.0), Vec3::new(2.0, 1.0, -2.0), Vec3::new(0.0, 1.0, 2.0)];
    let voxels: Vec<_> = (-3..3).flat_map(|x| (-3..3).map(move |z| IVector::new(x, 0, z))).collect();
    let rapier = [
        ("cylinder", SharedShape::cylinder(1.0, 2.0)),
        ("cone", SharedShape::cone(1.0, 2.0)),
        ("round cylinder", SharedShape::round_cylinder(0.8, 1.0, 0.2)),
        ("round cone", SharedShape::round_cone(0.8, 1.0, 0.2)),
        ("round box", SharedShape::round_cuboid(1.0, 0.75, 1.0, 0.25)),
        ("lying capsule", SharedShape::capsule_x(3.0, 1.0)),
        ("segment", SharedShape::segment(Vec3::ZERO, Vec3::Y)),
        ("triangle", SharedShape::triangle(flat[0], flat[1], flat[2])),
        ("hull", SharedShape::convex_hull(&corners).unwrap()),
        ("polyline", SharedShape::polyline(vec![Vec3::X, Vec3::Y, Vec3::Z], None)),
        ("triangle mesh", SharedShape::trimesh(flat.to_vec(), vec![[0, 1, 2]]).unwrap()),
        ("heightfield", SharedShape::heightfield(Array2::new(4, 4, vec![1.0; 16]), Vec3::new(9.0, 1.0, 9.0))),
        (
            "compound",
            SharedShape::compound(vec![(Pose3::IDENTITY, cube.clone()), (Pose3::translation(5.0, -1.0, 0.0), cube)]),
        ),
        ("voxels", SharedShape::voxels(Vec3::ONE, &voxels)),
    ];
    let own = [
        ("sphere", Shape::sphere(1.0)),
        ("capsule", Shape::capsule(0.5, 0.5)),
        ("lozenge", Shape::lozenge(1.0, 2.0, 1.0)),
        ("union with a half-space", Shape::union([(Pose3::from_translation(Vec3::Y), Shape::half_space(Vec3::Y))])),
    ];
    rapier.into_iter().map(|(name, shape)| (name, shape.into())).chain(own).collect()
}

#[test]
fn every_shape_meets_every_other_at_its_surface_and_not_before() {
    let upside_down = Quat::from_rotation_x(std::f32::consts::PI);
    for (lower_name, lower) in tops() {
        // Two half-spaces that are a rounding error from parallel do meet, somewhere.
        for (upper_name, upper) in tops().into_iter().take(17) {
            let mut world = arena();
            put(&mut world, Vec3::ZERO, Volume::new(lower.clone(), ENEMY));
            let (probe, _) = put(&mut world, Vec3::Y * 2.001, Volume::new(upper, ATTACK).at(upside_down).swept());
            assert_eq!(step(&mut world), [], "{upper_name} over {lower_name}");
            world.move_to(probe, Vec3::Y * 0.001).unwrap();
            assert_eq!(step(&mut world).first(), Some(&FOUND), "{upper_name} into {lower_name}");
            let fraction = world.events()[0].touch().unwrap().fraction();
            assert!((fraction - 0.0005).abs() < 1e-4, "{upper_name} meets {lower_name} at {fraction}");
        }
    }
}

#[test]
fn a_mesh_is_a_surface() {
    let (vertices, triangles) = SharedShape::cuboid(2.0, 2.0, 2.0).as_cuboid().unwrap().to_trimesh();
    let mut world = arena();
    put(&mut world, Vec3::ZERO, Volume::new(Shape::mesh(vertices, triangles), ATTACK));
    let inside = enemy(&mut world, Vec3::ZERO);
    assert_eq!(step(&mut world), []);
    world.move_to(inside, Vec3::X * 1.81).unwrap();
    assert_eq!(step(&mut world), [FOUND]);
}

#[test]
fn half_spaces_touch_unless_they_face_each_other_across_a_gap() {
    let mut world = arena();
    put(&mut world, Vec3::ZERO, Volume::half_space(Vec3::Y, ENEMY));
    let (ceiling, volume) = put(&mut world, Vec3::Y, Volume::half_space(Vec3::NEG_Y, ATTACK));
    assert_eq!(step(&mut world), []);
    world.move_to(ceiling, Vec3::NEG_Y).unwrap();
    assert_eq!(step(&mut world), [FOUND]);
    world.move_to(ceiling, Vec3::Y).unwrap();
    assert_eq!(step(&mut world), [SEPARATED]);
    world.set_shape(volume, Shape::half_space(Vec3::new(0.1, -1.0, 0.0))).unwrap();
    assert_eq!(step(&mut world), [FOUND]);
}

#[test]
fn a_capsule_a_tenth_of_a_millimetre_over_a_kilometre_of_floor_does_not_touch() {
    let mut world = arena();
    put(&mut world, Vec3::NEG_Y, Volume::cuboid(Vec3::new(500.0, 1.0, 500.0), ENEMY));
    let (walker, _) = put(&mut world, Vec3::new(321.0, 1.0001, -123.0), Volume::capsule(0.5, 0.5, ATTACK));
    assert_eq!(step(&mut world), []);
    world.move_to(walker, Vec3::new(321.0, 0.9999, -123.0)).unwrap();
    assert_eq!(step(&mut world), [FOUND]);
}

#[test]
fn touches_are_found_however_far_from_the_origin() {
    for far in [1e4, 1e6, 1e12, 1e30, f32::MAX] {
        let mut world = arena();
        (0..40).for_each(|index| _ = enemy(&mut world, Vec3::Z * index as f32));
        let (sword, _) = put(&mut world, Vec3::X * far, Volume::capsule(0.5, 0.5, ATTACK).swept());
        let victim = enemy(&mut world, Vec3::new(far, 1.1, 0.0));
        assert_eq!(step_hits(&mut world, sword), [victim], "{far}");
        world.move_to(sword, Pose3::new(Vec3::new(-far, far, 0.0), Vec3::ONE)).unwrap();
        assert_eq!(step(&mut world), [SEPARATED], "{far}");
    }
}
