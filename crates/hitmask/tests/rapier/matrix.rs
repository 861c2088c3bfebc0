//! Every shape blocks every other: slow and fast, from each side, and whichever was made first.

use crate::kit::*;
use crate::shapes::{Named, bodies, flat_mesh, floors, voxels};

/// A world with a floor, and a body that was made before or after it.
fn stage(floor: &(Named, f32), body: Actor, is_first: bool) -> (HitWorld, ActorId) {
    let (mut world, ((_, shape), height)) = (HitWorld::inline(), floor);
    let floor = Actor::fixed().at(Vec3::Y * *height).volume(Volume::new(shape.clone(), GROUND).solid());
    if !is_first {
        world.spawn(floor.clone()).unwrap();
    }
    let body = world.spawn(body).unwrap();
    if is_first {
        world.spawn(floor).unwrap();
    }
    (world, body)
}

fn dynamic(shape: &Shape, position: Vec3, tilt: f32) -> Actor {
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), tilt);
    Actor::dynamic().at(position).at(rotation).volume(Volume::new(shape.clone(), CRATE).solid())
}

/// Runs a trial of each body of each size on each floor, and lists those that go wrong.
fn faults(trial: impl Fn(&(Named, f32), &Shape, f32) -> Vec<String>) -> String {
    let mut faults = Vec::new();
    for floor in floors() {
        for (half, (name, shape)) in
            [0.05, 0.4].into_iter().flat_map(|half| bodies(half).into_iter().map(move |it| (half, it)))
        {
            let wrong = trial(&floor, &shape, half);
            if !wrong.is_empty() {
                faults.push(format!("{name} of {half} m on {}: {}", floor.0.0, wrong.join("; ")));
            }
        }
    }
    faults.join("\n")
}

#[test]
fn whatever_is_dropped_lands_on_any_floor() {
    let faults = faults(|floor, shape, half| {
        let drops = [(0.0, 0.0, false), (0.3, 0.5, true), (2.5, 0.0, true), (5.5, 0.9, false)];
        let fault = |(height, tilt, is_first): (f32, f32, bool)| {
            let start = Vec3::new(1.3, height + half * (1.0 + tilt), 0.4);
            let (mut world, body) = stage(floor, dynamic(shape, start, tilt), is_first);
            run(&mut world, 130);
            let end = position(&world, body).y;
            (!(-0.01..1.8 * half + 0.01).contains(&end)).then(|| format!("from {height} m it ends at {end} m"))
        };
        drops.into_iter().filter_map(fault).collect()
    });
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn whatever_is_shot_at_any_floor_stays_on_its_side() {
    let faults = faults(|floor, shape, _| {
        let shots = [(1.0, 15.0, 0.7), (1.0, 100.0, 0.0), (1.0, 900.0, 0.4), (-1.0, 15.0, 0.0), (-1.0, 100.0, 1.1)];
        let fault = |(side, speed, tilt): (f32, f32, f32)| {
            let shot = dynamic(shape, Vec3::new(1.3, 1.7 * side, 0.4), tilt).velocity(Vec3::NEG_Y * side * speed);
            let (mut world, body) = stage(floor, shot, tilt > 0.5);
            world.set_gravity(Vec3::ZERO).unwrap();
            let is_through = |_: &_| {
                run(&mut world, 1);
                let at = position(&world, body);
                at.y * side < -0.01 && at.x.abs().max(at.z.abs()) < 14.0
            };
            (0..20).find(is_through).map(|step| format!("at {} m/s it is through in step {step}", side * speed))
        };
        shots.into_iter().filter(|(side, ..)| *side > 0.0 || floor.0.0 != "half-space").filter_map(fault).collect()
    });
    assert!(faults.is_empty(), "{faults}");
}

/// Bodies that cannot turn, on one line. Flat ones face each other, and an open frame has nothing in its middle.
fn head_on(first: Actor, second: Actor) -> bool {
    let mut world = HitWorld::inline();
    world.set_gravity(Vec3::ZERO).unwrap();
    let [below, above] = [first, second].map(|actor| world.spawn(actor).unwrap());
    [below, above].into_iter().for_each(|actor| world.body_mut(actor).unwrap().lock_rotations(true, true));
    (0..30).all(|_| {
        run(&mut world, 1);
        let apart = position(&world, above) - position(&world, below);
        // Round things may glance off each other.
        apart.y > 0.0 || apart.length() > 0.1 && apart.with_y(0.0).length() > 0.05
    })
}

#[test]
fn a_swept_body_passes_through_no_other_whichever_of_them_moves() {
    let all: Vec<Named> = bodies(0.1).into_iter().filter(|(name, _)| *name != "polyline").collect();
    let mut faults = Vec::new();
    for ((name, shape), (other_name, other)) in all.iter().flat_map(|one| all.iter().map(move |other| (one, other))) {
        for (kind, up, down) in [
            (BodyKind::Dynamic, 10.0, 10.0),
            (BodyKind::Dynamic, 200.0, 0.0),
            (BodyKind::Dynamic, 0.01, 130.0),
            (BodyKind::Dynamic, 90.0, -30.0),
            (BodyKind::Kinematic, 0.0, 40.0),
            (BodyKind::Kinematic, 70.0, 40.0),
        ] {
            let swept = Volume::new(shape.clone(), CRATE).solid().swept();
            let first = Actor::dynamic().at(Vec3::Y * -1.03).velocity(Vec3::Y * up).volume(swept);
            let solid = Volume::new(other.clone(), CRATE).solid();
            let second = Actor::new(kind).at(Vec3::Y * 1.2).velocity(Vec3::NEG_Y * down);
            if !head_on(first, second.volume(if up == down { solid.swept() } else { solid })) {
                faults.push(format!("{name} at {up} m/s and {kind:?} {other_name} at {down} m/s"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn whatever_slides_fast_is_not_held_up_by_the_joins_of_a_floor() {
    let tile =
        |n: i32| (Pose3::from_translation(Vec3::new(n as f32, -0.5, 0.0)), Shape::cuboid(Vec3::new(0.5, 0.5, 9.0)));
    let mut all = floors();
    all.push((("tiles", Shape::union((-20..20).map(tile))), 0.0));
    let mut faults = Vec::new();
    for (((floor_name, floor), height), kind) in
        all.iter().flat_map(|it| [(it, BodyKind::Fixed), (it, BodyKind::Kinematic)])
    {
        for (name, shape) in
            bodies(0.2).into_iter().filter(|(name, _)| ["sphere", "box", "cylinder", "hull"].contains(name))
        {
            let mut world = HitWorld::inline();
            world
                .spawn(Actor::new(kind).at(Vec3::Y * *height).volume(Volume::new(floor.clone(), GROUND).solid()))
                .unwrap();
            let solid = Volume::new(shape, CRATE).solid().swept();
            let puck = world.spawn(Actor::dynamic().at(Vec3::new(-8.0, 0.205, 0.3)).volume(solid)).unwrap();
            let handle = collider(&world, puck);
            let slippery = &mut world.rapier_mut().colliders[handle];
            slippery.set_friction(0.0);
            slippery.set_friction_combine_rule(CoefficientCombineRule::Min);
            run(&mut world, 20);
            world.set_velocity(puck, Vec3::X * 15.0).unwrap();
            run(&mut world, 60);
            let end = position(&world, puck);
            if end.x < 6.8 || end.y < 0.19 {
                faults.push(format!("{name} on {kind:?} {floor_name} ends at {end}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn whatever_is_dropped_rests_on_a_floor_of_a_kilometre() {
    let mut faults = Vec::new();
    for floor in [(("box", Shape::cuboid(Vec3::new(500.0, 0.5, 500.0))), -0.5), (("mesh", flat_mesh(1000.0, 1)), 0.0)] {
        for ((name, shape), x) in bodies(0.3).iter().flat_map(|body| [(body, 1.3), (body, -317.0)]) {
            let (mut world, body) = stage(&floor, dynamic(shape, Vec3::new(x, 1.0, 0.4 * x), 0.0), false);
            run(&mut world, 150);
            if !(-0.01..0.32).contains(&position(&world, body).y) || body_speed(&world, body) > 0.5 {
                faults.push(format!("{name} at {x} on {} ends at {}", floor.0.0, position(&world, body)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn body_speed(world: &HitWorld, actor: ActorId) -> f32 {
    body(world, actor).linvel().length()
}

#[test]
fn voxels_stop_a_shot_whose_way_covers_millions_of_cells() {
    use hitmask::rapier3d::glamx::IVec3;
    let floor = (("voxels", voxels(0.05, IVec3::new(-20, -1, -20), IVec3::new(20, 0, 20))), 0.0);
    let shot = dynamic(&Shape::sphere(0.02), Vec3::splat(300.0), 0.0).velocity(Vec3::splat(-50_000.0));
    let (mut world, shot) = stage(&floor, shot, false);
    run(&mut world, 1);
    assert!(position(&world, shot).distance(Vec3::splat(0.02)) < 0.05, "{}", position(&world, shot));
}

/// Six thin walls of one kind, 3 m from the origin.
fn room(((_, wall), height): &(Named, f32), kind: BodyKind) -> HitWorld {
    let mut world = HitWorld::inline();
    for inward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let pose = Pose3::from_parts(inward * (height - 3.0), Quat::from_rotation_arc(Vec3::Y, inward));
        world.spawn(Actor::new(kind).at(pose).volume(Volume::new(wall.clone(), WALL).solid())).unwrap();
    }
    world
}

#[test]
fn nothing_that_flies_spins_and_bounces_gets_out_of_a_room() {
    let (mut rng, mut faults) = (fastrand::Rng::with_seed(1), Vec::new());
    let rounds = std::env::var("PROPTEST_CASES").map_or(3, |cases| cases.parse().unwrap());
    for (wall, round) in floors().iter().flat_map(|wall| (0..rounds).map(move |round| (wall, round))) {
        let mut world = room(wall, [BodyKind::Fixed, BodyKind::Kinematic][round % 2]);
        let (half, speed, dt) =
            ([0.02, 0.1, 0.3][round % 3], [20.0, 150.0][rng.usize(..2)], [DT, 2.0 * DT][rng.usize(..2)]);
        let mut vector = || Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
        let throw = |(number, (name, shape)): (usize, Named)| {
            let place = Vec3::new((number % 4) as f32 - 1.5, vector().y, (number / 4) as f32 - 1.5);
            let body = world.spawn(dynamic(&shape, place, vector().x * 3.0).velocity(vector() * speed)).unwrap();
            world.set_swept(volume(&world, body), vector().x > 0.0).unwrap();
            world.body_mut(body).unwrap().set_angvel(vector() * 30.0, true);
            let handle = collider(&world, body);
            world.rapier_mut().colliders[handle].set_restitution(vector().x.max(0.0));
            (name, body)
        };
        let mut inside: Vec<_> = bodies(half).into_iter().enumerate().map(throw).collect();
        for step in 0..90 {
            world.step(dt).unwrap();
            let escaped = inside.extract_if(.., |(_, body)| position(&world, *body).abs().max_element() > 3.1 + half);
            faults.extend(
                escaped.map(|(name, _)| format!("{name} of {half} m left {} in round {round}, step {step}", wall.0.0)),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_games_own_bodies_and_multibodies_land_on_a_heightfield_too() {
    let mut world = HitWorld::inline();
    let rapier = world.rapier_mut();
    rapier.insert_collider(ColliderBuilder::new(crate::shapes::flat_heightfield(40.0, 40)), None);
    let [alone, root, link] = [-3.0, 0.0, 0.3].map(|x| {
        let falling = RigidBodyBuilder::dynamic().translation(Vec3::new(x, 30.0, 0.2));
        rapier.insert(falling, ColliderBuilder::cylinder(0.06, 0.03)).0
    });
    rapier.insert_multibody_joint(root, link, SphericalJointBuilder::new().local_anchor1(Vec3::X * 0.3)).unwrap();
    run(&mut world, 240);
    for body in [alone, root, link] {
        assert!((0.0..0.4).contains(&world.rapier().bodies[body].translation().y));
    }
}

#[test]
fn a_custom_shape_that_is_only_a_support_map_is_held_up() {
    let floor = &floors()[4];
    let egg = Shape::from(SharedShape::new(crate::shapes::Egg));
    let (mut world, body) = stage(floor, dynamic(&egg, Vec3::new(1.3, 4.0, 0.4), 0.3), false);
    run(&mut world, 120);
    assert!((0.09..0.21).contains(&position(&world, body).y), "{}", position(&world, body));
}

#[test]
fn a_fast_body_is_let_through_by_all_that_lets_a_slow_one_through() {
    type Opening = fn(&mut HitWorld, [ColliderHandle; 2]);
    let openings: [Opening; 6] = [
        |world, _| world.pass_through(CRATE, GROUND),
        |world, [floor, _]| world.rapier_mut().colliders[floor].set_sensor(true),
        |world, [floor, _]| world.rapier_mut().colliders[floor].set_enabled(false),
        |world, [_, shot]| world.rapier_mut().colliders[shot].set_collision_groups(InteractionGroups::none()),
        |world, [_, shot]| world.rapier_mut().colliders[shot].set_solver_groups(InteractionGroups::none()),
        |world, colliders| {
            let [a, b] = colliders.map(|it| world.rapier().colliders[it].parent().unwrap());
            world.rapier_mut().insert_impulse_joint(a, b, RopeJointBuilder::new(99.0).contacts_enabled(false));
        },
    ];
    for (number, open) in openings.into_iter().enumerate() {
        let shot = dynamic(&Shape::sphere(0.1), Vec3::Y * 2.3, 0.0).velocity(Vec3::NEG_Y * 100.0);
        let (mut world, shot) = stage(&floors()[4], shot, false);
        let colliders = [world.actors().next().unwrap(), shot].map(|actor| collider(&world, actor));
        open(&mut world, colliders);
        run(&mut world, 3);
        assert!(position(&world, shot).y < -2.6, "opening {number}");
    }
}

#[test]
fn a_finely_cut_barrel_rests_on_its_end_and_on_its_side() {
    let corner = |n: usize| {
        Quat::from_rotation_y((n / 2) as f32 * std::f32::consts::TAU / 2048.0)
            * Vec3::new(0.3, (n % 2) as f32 - 0.5, 0.0)
    };
    let barrel = Shape::convex_hull((0..4096).map(corner).collect::<Vec<_>>());
    for (tilt, height) in [(0.0, 0.5), (std::f32::consts::FRAC_PI_2, 0.3)] {
        let (mut world, barrel) = stage(&floors()[4], dynamic(&barrel, Vec3::new(1.3, 2.0, 0.4), tilt), false);
        run(&mut world, 120);
        assert!((position(&world, barrel).y - height).abs() < 0.01, "{}", position(&world, barrel));
        assert!((body(&world, barrel).mass() - 0.283).abs() < 0.005);
    }
}
