//! Solid meshes, heightfields and voxels.

use hitmask::prelude::*;
use hitmask::rapier3d::parry::utils::Array2;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Event, Shape, ShapeView};

groups! { BODY = 0, GROUND = 1 }

fn with_ground(shape: impl Into<Shape>) -> (HitWorld, VolumeId) {
    let mut world = HitWorld::inline();
    world.report(BODY, GROUND);
    let ground = world.spawn(Actor::fixed().volume(Volume::new(shape, GROUND).solid())).unwrap();
    let volume = world.volumes(ground).next().unwrap();
    (world, volume)
}

/// Steps, and counts each `Found` and each `Lost`.
fn run(world: &mut HitWorld, steps: u32) -> (usize, usize) {
    (0..steps).fold((0, 0), |(found, lost), _| {
        world.step(1.0 / 60.0).unwrap();
        let events = world.events().iter();
        (found + events.clone().filter_map(Event::found).count(), lost + events.filter_map(Event::lost).count())
    })
}

/// A flat square whose triangles share no vertices and face both ways.
fn careless_floor() -> Shape {
    let corner = |x: i32, z: i32| Vec3::new(x as f32, 0.0, z as f32);
    let cells = (-20..20).flat_map(|x| (-3..3).map(move |z| (x, z)));
    let halves = |(x, z)| [(0, 0), (1, 0), (1, 1), (0, 0), (0, 1), (1, 1)].map(|(dx, dz)| corner(x + dx, z + dz));
    Shape::mesh(
        cells.flat_map(halves).collect::<Vec<_>>(),
        (0..480).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect::<Vec<_>>(),
    )
}

#[test]
fn bodies_slide_over_inner_edges_with_no_hop_and_no_lost() {
    let field = SharedShape::heightfield(Array2::from_fn(7, 41, |_, _| 0.0), Vec3::new(40.0, 1.0, 6.0));
    for floor in [careless_floor(), field.into()] {
        let drum = SharedShape::cylinder(0.3, 0.4).into();
        for body in [Shape::sphere(0.3), Shape::cuboid(Vec3::splat(0.3)), Shape::lozenge(0.3, 0.2, 0.3), drum] {
            let (mut world, _) = with_ground(floor.clone());
            let start = Vec3::new(-15.0, 0.3, 0.37);
            let actor =
                world.spawn(Actor::dynamic().at(start).volume(Volume::new(body.clone(), BODY).solid())).unwrap();
            world.rapier_mut().colliders.iter_mut().for_each(|(_, collider)| collider.set_friction(0.0));
            run(&mut world, 20);
            world.set_velocity(actor, Vec3::X * 8.0).unwrap();
            for _ in 0..180 {
                assert_eq!(run(&mut world, 1), (0, 0), "{body:?}");
                assert!((world.position(actor).unwrap().y - 0.3).abs() < 0.01, "{body:?} hops");
            }
            let end = world.position(actor).unwrap();
            assert!(end.distance(start + Vec3::X * 24.0) < 0.05, "{body:?} ends at {end}");
        }
    }
}

#[test]
fn a_fast_body_is_not_held_up_by_inner_edges_and_still_stops_at_a_wall() {
    let wall = [Vec3::new(18.0, -9.0, -9.0), Vec3::new(18.0, -9.0, 9.0), Vec3::new(18.0, 9.0, 0.0)];
    let floor = careless_floor();
    let ShapeView::Mesh { vertices, triangles } = floor.view() else { panic!("it is a mesh") };
    let level = Shape::mesh([vertices, &wall].concat(), [triangles, &[[1440, 1441, 1442]]].concat());
    for body in [Shape::sphere(0.3), Shape::cuboid(Vec3::splat(0.3))] {
        let (mut world, _) = with_ground(level.clone());
        let start = Vec3::new(-15.0, 0.3, 0.37);
        let actor = world.spawn(Actor::dynamic().at(start).volume(Volume::new(body, BODY).solid())).unwrap();
        world.rapier_mut().colliders.iter_mut().for_each(|(_, collider)| collider.set_friction(0.0));
        run(&mut world, 10);
        world.set_velocity(actor, Vec3::X * 60.0).unwrap();
        assert_eq!(run(&mut world, 30), (0, 0));
        assert!(world.position(actor).unwrap().distance(start + Vec3::X * 30.0) < 0.05);
        run(&mut world, 30);
        assert!(world.position(actor).unwrap().x < 17.75);
    }
}

#[test]
fn a_log_rolls_over_inner_edges_with_no_hop() {
    let (mut world, _) = with_ground(careless_floor());
    let lying = Pose3::from_parts(Vec3::new(-18.0, 0.3, 0.37), Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let log = world.spawn(Actor::dynamic().at(lying).volume(Volume::capsule(0.4, 0.3, BODY).solid())).unwrap();
    run(&mut world, 10);
    world.set_velocity(log, Vec3::X * 40.0).unwrap();
    for _ in 0..50 {
        assert_eq!(run(&mut world, 1), (0, 0));
        assert!(world.position(log).unwrap().y < 0.305);
    }
}

#[test]
fn a_real_edge_of_a_mesh_still_blocks() {
    let shelf =
        [Vec3::new(0.0, 0.0, -2.0), Vec3::new(0.0, 0.0, 2.0), Vec3::new(4.0, 0.0, 2.0), Vec3::new(4.0, 0.0, -2.0)];
    for body in [Shape::sphere(0.3), Shape::cuboid(Vec3::splat(0.3))] {
        let (mut world, _) = with_ground(Shape::mesh(shelf, [[0, 1, 2], [0, 2, 3]]));
        world.rapier_mut().gravity = Vec3::ZERO;
        let thrown = Actor::dynamic().at(Vec3::new(-1.0, 0.0, -1.8)).velocity(Vec3::X * 2.0);
        let actor = world.spawn(thrown.volume(Volume::new(body, BODY).solid())).unwrap();
        run(&mut world, 60);
        assert!(world.position(actor).unwrap().x < -0.25);
    }
}

#[test]
fn a_mirrored_heightfield_blocks_and_reports() {
    for scale in [Vec3::new(8.0, -1.0, 8.0), Vec3::new(-8.0, 1.0, 8.0), Vec3::new(8.0, 0.0, -8.0)] {
        let heights = Array2::from_fn(9, 9, |row, column| if row + column == 0 { 1.0 } else { 0.2 });
        let (mut world, _) = with_ground(SharedShape::heightfield(heights, scale));
        let ball = world.spawn(Actor::dynamic().at(Vec3::Y * 2.0).volume(Volume::sphere(0.4, BODY).solid())).unwrap();
        assert_eq!(run(&mut world, 120), (1, 0));
        assert!((world.position(ball).unwrap().y - 0.4 - 0.2 * scale.y).abs() < 0.03, "{scale}");
    }
}

#[test]
fn the_last_voxel_can_be_dug_out_and_put_back() {
    let (mut world, land) = with_ground(SharedShape::voxels_from_points(Vec3::ONE, &[Vec3::splat(0.5)]));
    world.spawn(Actor::fixed().at(Vec3::splat(0.5)).volume(Volume::sphere(0.2, BODY))).unwrap();
    let (collider, mut seen) = (world.collider_handle(land).unwrap(), vec![run(&mut world, 1)]);
    for filled in [false, true] {
        let voxels = world.rapier_mut().colliders[collider].shape_mut().as_voxels_mut().unwrap();
        voxels.set_voxel([0, 0, 0].into(), filled);
        seen.push(run(&mut world, 1));
    }
    assert_eq!(seen, [(1, 0), (0, 1), (1, 0)]);
}

#[test]
fn a_solid_mesh_and_its_collider_share_one_copy() {
    let (world, ground) = with_ground(careless_floor());
    let ShapeView::Mesh { vertices, .. } = world.shape(ground).unwrap().view() else { panic!("it is a mesh") };
    let collider = &world.rapier().colliders[world.collider_handle(ground).unwrap()];
    assert!(std::ptr::eq(vertices, collider.shape().as_trimesh().unwrap().vertices()));
}
