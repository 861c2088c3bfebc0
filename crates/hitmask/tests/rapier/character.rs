//! Rapier's default character controller, on an actor.

use hitmask::rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};

use crate::kit::*;
use crate::shapes::{flat_mesh, floors};

struct Level {
    world: HitWorld,
    hero: ActorId,
    shape: Capsule,
}

impl Level {
    /// A hero of this height at the origin, a monster at x = 3, and a wall whose face is at x = 6.
    fn new(height: f32) -> Self {
        let (mut world, floor) = with_floor();
        world.set_shape(volume(&world, floor), Shape::cuboid(Vec3::new(8.0, 0.5, 8.0))).unwrap();
        world.unreport(Groups::all(), Groups::all());
        world.report(PLAYER, GROUND | WALL | MONSTER);
        let (half_length, standing) = (height / 2.0 - 0.4, Vec3::Y * (height / 2.0 + 0.2));
        let figure = |groups| Volume::capsule(half_length, 0.4, groups).solid();
        world.spawn(Actor::kinematic().at(Vec3::new(3.0, height / 2.0, 0.0)).volume(figure(MONSTER))).unwrap();
        let wall = Volume::cuboid(Vec3::new(0.5, 5.0, 20.0), WALL).solid();
        world.spawn(Actor::fixed().at(Vec3::X * 6.5).volume(wall)).unwrap();
        let hero = world.spawn(Actor::kinematic().at(standing).volume(figure(PLAYER))).unwrap();
        run(&mut world, 1);
        Self { world, hero, shape: Capsule::new_y(half_length, 0.4) }
    }

    /// Moves the hero for the coming step, with a pull downwards.
    fn steer(&mut self, velocity: Vec3) {
        let (pose, wish) = (self.world.pose(self.hero).unwrap(), (velocity + Vec3::NEG_Y) * DT);
        let controller = KinematicCharacterController::default();
        let moved = controller.move_shape(
            DT,
            &self.world.query_filter(self.hero).unwrap().queries(),
            &self.shape,
            &pose,
            wish,
            |_| {},
        );
        self.world.move_to(self.hero, pose.translation + moved.translation).unwrap();
    }

    fn walk(&mut self, velocity: Vec3, steps: usize) -> Vec<Option<LostReason>> {
        let step = |_| {
            self.steer(velocity);
            run(&mut self.world, 1)
        };
        (0..steps).flat_map(step).collect()
    }

    fn touching(&self) -> Groups {
        self.world.mask(self.hero).touching()
    }
}

#[test]
fn the_default_skin_reports_a_floor_a_monster_and_a_wall_with_no_flicker() {
    for height in [1.6, 1.8, 2.0] {
        let mut level = Level::new(height);
        assert_eq!((level.walk(Vec3::ZERO, 60), level.touching()), (vec![FOUND], GROUND), "{height}");
        assert_eq!((level.walk(Vec3::X * 3.0, 60), level.touching()), (vec![FOUND], GROUND | MONSTER), "{height}");
        assert!(position(&level.world, level.hero).x < 2.3);
        assert_eq!(level.walk(Vec3::Z * 3.0, 30), [SEPARATED], "{height}");
        let along_the_wall = level.walk(Vec3::new(3.0, 0.0, 1.0), 240);
        assert_eq!((along_the_wall, level.touching()), (vec![FOUND], GROUND | WALL), "{height}");
    }
}

#[test]
fn a_dodge_roll_goes_through_an_enemy_reports_it_and_is_stopped_by_the_wall() {
    let mut level = Level::new(1.8);
    level.walk(Vec3::ZERO, 60);
    level.world.pass_through(PLAYER, MONSTER);
    assert_eq!(level.walk(Vec3::X * 6.0, 90), [FOUND, SEPARATED, FOUND]);
    assert_eq!(level.touching(), GROUND | WALL);
    level.world.block(PLAYER, MONSTER);
    level.walk(Vec3::X * -6.0, 30);
    assert_eq!(level.touching(), GROUND | MONSTER);
    assert!(position(&level.world, level.hero).x > 3.7);
}

#[test]
fn the_filter_leaves_out_the_actor_its_cargo_sensors_and_disabled_solids() {
    let mut world = weightless();
    let ball = |x: f32| Actor::kinematic().at(Vec3::X * x).volume(Volume::sphere(0.4, WALL).solid());
    let [hero, cargo, disabled] = [0.0, 1.0, 2.0].map(|x| world.spawn(ball(x)).unwrap());
    world.attach(cargo, hero, Vec3::X).unwrap();
    let [_, rock] = [(3.0, true), (4.0, false)].map(|(x, sensor)| {
        world.rapier_mut().insert_collider(ColliderBuilder::ball(0.4).translation(Vec3::X * x).sensor(sensor), None)
    });
    run(&mut world, 1);
    world.set_enabled(volume(&world, disabled), false).unwrap();
    let filter = world.query_filter(hero).unwrap();
    let hit = world.rapier().cast_ray(&Ray::new(Vec3::ZERO, Vec3::X), 9.0, true, filter.filter());
    assert_eq!(hit.map(|(collider, _)| collider), Some(rock));
}

#[test]
fn a_kinematic_monster_is_reached_at_any_walking_speed() {
    for tenths in 15..60 {
        let mut level = Level::new(1.8);
        level.walk(Vec3::ZERO, 20);
        let arrival = (2.2 / (0.1 * tenths as f32 * DT)) as usize + 20;
        assert_eq!(level.walk(Vec3::X * 0.1 * tenths as f32, arrival), [FOUND], "{tenths} dm/s");
    }
}

#[test]
fn a_moving_platform_carries_the_character() {
    let mut level = Level::new(1.8);
    let deck = Volume::cuboid(Vec3::new(1.0, 0.05, 1.0), GROUND).solid();
    let platform = level.world.spawn(Actor::kinematic().at(Vec3::Y * 0.1).volume(deck)).unwrap();
    level.walk(Vec3::ZERO, 20);
    level.world.set_velocity(platform, Vec3::Z * 2.0).unwrap();
    assert_eq!(level.walk(Vec3::ZERO, 120), []);
    assert!(position(&level.world, level.hero).z > 3.5);
}

/// Steps a hero and a monster that the game moves along Z: by its velocity, or before or after the hero.
fn with_walker(start: f32, speed: f32, hero_speed: f32, order: usize) -> (Level, ActorId, Vec<Option<LostReason>>) {
    let mut level = Level::new(1.8);
    let floor = level.world.actors().next().unwrap();
    level.world.set_shape(volume(&level.world, floor), Shape::cuboid(Vec3::new(40.0, 0.5, 40.0))).unwrap();
    level.walk(Vec3::ZERO, 20);
    let walker =
        Actor::kinematic().at(Vec3::new(0.0, 0.918, start)).velocity(Vec3::Z * if order == 0 { speed } else { 0.0 });
    let walker = level.world.spawn(walker.volume(Volume::capsule(0.5, 0.4, MONSTER).solid())).unwrap();
    let mut story = Vec::new();
    for _ in 0..100 {
        let next = position(&level.world, walker) + Vec3::Z * speed * DT;
        if order == 1 {
            level.world.move_to(walker, next).unwrap();
        }
        level.steer(Vec3::Z * hero_speed);
        if order == 2 {
            level.world.move_to(walker, next).unwrap();
        }
        story.extend(run(&mut level.world, 1));
    }
    (level, walker, story)
}

#[test]
fn a_monster_that_flees_charges_or_pushes_is_touched_with_no_flicker() {
    let meetings =
        [(1.5, 1.0, 2.0), (1.5, 4.0, 6.0), (1.0, 0.2, 0.5), (2.0, -1.0, 0.0), (3.0, -5.0, 0.0), (3.0, -2.0, 3.0)];
    for ((start, speed, hero_speed), order) in meetings.into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
        let (level, walker, story) = with_walker(start, speed, hero_speed, order);
        let gap = position(&level.world, walker).z - position(&level.world, level.hero).z - 0.8;
        assert_eq!(story, [FOUND], "at {speed} m/s, in order {order}: the gap is {gap} m");
        assert!((0.0..0.021).contains(&gap), "at {speed} m/s, in order {order}: the gap is {gap} m");
    }
}

/// A hero who stands 2 m from the middle of a kinematic deck.
fn on_deck(rotation: Quat) -> (Level, ActorId) {
    let mut world = weightless();
    let deck = Volume::cuboid(Vec3::new(3.0, 0.1, 3.0), GROUND).solid();
    let deck = world.spawn(Actor::kinematic().at(Vec3::Y * -0.1).at(rotation).volume(deck)).unwrap();
    let hero = Actor::kinematic().at(Vec3::new(2.0, 0.93, 0.0)).volume(Volume::capsule(0.5, 0.4, PLAYER).solid());
    let mut level = Level { hero: world.spawn(hero).unwrap(), world, shape: Capsule::new_y(0.5, 0.4) };
    level.world.step(0.0).unwrap();
    assert_eq!(level.walk(Vec3::ZERO, 10), [FOUND]);
    (level, deck)
}

#[test]
fn a_character_rides_a_turntable_whose_heading_wraps() {
    let heading = |step: usize| Quat::from_rotation_y(((step as f32 + 320.0) % 360.0 - 180.0).to_radians());
    let (mut level, table) = on_deck(heading(0));
    for step in 1..=90 {
        level.world.move_to(table, heading(step)).unwrap();
        assert_eq!(level.walk(Vec3::ZERO, 1), []);
        let spin = body(&level.world, table).angvel().y;
        assert!((spin - 1f32.to_radians() / DT).abs() < 0.01, "one degree in step {step} gave {spin} rad/s");
    }
    let end = position(&level.world, level.hero);
    assert!(end.distance(Vec3::new(0.0, 0.918, -2.0)) < 0.02, "{end}");
}

#[test]
fn a_character_on_a_lift_touches_it_all_the_way_up_or_down() {
    for velocity in [Vec3::Y * 2.0, Vec3::NEG_Y * 0.5, Vec3::NEG_Y * 3.0, Vec3::new(1.0, -0.7, 0.0), Vec3::ONE] {
        let (mut level, lift) = on_deck(Quat::IDENTITY);
        level.world.set_velocity(lift, velocity).unwrap();
        assert_eq!(level.walk(Vec3::ZERO, 60), [], "{velocity}");
        let offset = position(&level.world, level.hero) - position(&level.world, lift);
        assert!(offset.distance(Vec3::new(2.0, 1.018, 0.0)) < 0.03, "{velocity}: {offset}");
    }
}

#[test]
fn a_cabin_carries_a_character_who_leans_on_its_wall_whether_or_not_he_is_solid() {
    for is_solid in [true, false] {
        let (mut level, cabin) = on_deck(Quat::IDENTITY);
        let wall = (Pose3::from_translation(Vec3::new(2.6, 1.0, 0.0)), Shape::cuboid(Vec3::new(0.1, 1.0, 3.0)));
        let floor = (Pose3::IDENTITY, Shape::cuboid(Vec3::new(3.0, 0.1, 3.0)));
        level.world.set_shape(volume(&level.world, cabin), Shape::union([wall, floor])).unwrap();
        if !is_solid {
            let ghost =
                Actor::kinematic().at(position(&level.world, level.hero)).volume(Volume::capsule(0.5, 0.4, PLAYER));
            level.world.despawn(level.hero).unwrap();
            level.hero = level.world.spawn(ghost).unwrap();
        }
        level.walk(Vec3::X, 20);
        level.world.set_velocity(cabin, Vec3::Z * 2.0).unwrap();
        level.walk(Vec3::X, 60);
        let end = position(&level.world, level.hero);
        assert!((end.z - 2.0).abs() < 0.05 && end.x < 2.1, "{end}");
    }
}

#[test]
fn a_character_keeps_his_height_and_his_pace_on_a_floor_of_any_kind_and_size() {
    let vast =
        [(("vast box", Shape::cuboid(Vec3::new(500.0, 0.5, 500.0))), -0.5), (("vast mesh", flat_mesh(1000.0, 1)), 0.0)];
    for (((name, floor), height), half_length) in floors().iter().chain(&vast).flat_map(|it| [(it, 0.5), (it, 1.0)]) {
        let mut world = weightless();
        world.spawn(Actor::fixed().at(Vec3::Y * *height).volume(Volume::new(floor.clone(), GROUND).solid())).unwrap();
        let hero = Actor::kinematic()
            .at(Vec3::new(-5.0, half_length + 0.5, -3.0))
            .volume(Volume::capsule(half_length, 0.4, PLAYER).solid());
        let mut level = Level { hero: world.spawn(hero).unwrap(), world, shape: Capsule::new_y(half_length, 0.4) };
        level.world.step(0.0).unwrap();
        assert_eq!(level.walk(Vec3::ZERO, 20), [FOUND], "{name}");
        for _ in 0..180 {
            assert_eq!(level.walk(Vec3::new(3.0, 0.0, 2.0), 1), [], "{name}");
            let gap = position(&level.world, level.hero).y - half_length - 0.4;
            assert!((gap - 0.02 * (half_length + 0.4)).abs() < 0.001, "he is {gap} m above the {name}");
        }
        assert!(position(&level.world, level.hero).x > 3.9, "{name}: {}", position(&level.world, level.hero));
    }
}

#[test]
fn a_standing_turned_monster_is_reached_far_from_the_origin_and_beside_a_crate() {
    for (number, far) in (0..40u8).zip([0.0, 100.0, 300.0, 1000.0].into_iter().cycle()) {
        let (mut world, origin) = (HitWorld::inline(), Vec3::new(far + f32::from(number) * 0.137, 0.0, 0.3));
        world.report(PLAYER, MONSTER);
        let figure = |groups| Volume::capsule(0.5, 0.4, groups).solid();
        world
            .spawn(Actor::fixed().at(origin).volume(Volume::cuboid(Vec3::new(8.0, 0.1, 8.0), GROUND).solid()))
            .unwrap();
        let monster =
            Actor::kinematic().at(origin + Vec3::new(2.0, 1.02, 0.0)).at(Quat::from_rotation_y(number.into()));
        world.spawn(monster.volume(figure(MONSTER))).unwrap();
        world.spawn(crate_at(origin + Vec3::new(1.2, 0.6, if number < 20 { 1.1 } else { 5.0 }))).unwrap();
        let hero = world.spawn(Actor::kinematic().at(origin + Vec3::Y * 1.02).volume(figure(PLAYER))).unwrap();
        world.step(0.0).unwrap();
        let mut level = Level { world, hero, shape: Capsule::new_y(0.5, 0.4) };
        assert_eq!(level.walk(Vec3::X * 2.0, 45).first(), Some(&FOUND), "monster {number}");
    }
}

#[test]
fn the_filter_leaves_out_what_rapiers_groups_keep_from_blocking() {
    let groups = |member, meets| InteractionGroups::new(member, meets, InteractionTestMode::And);
    let mut world = weightless();
    let wall = |x: f32| ColliderBuilder::ball(0.5).translation(Vec3::X * x);
    let (own, other) = (groups(Group::GROUP_1, Group::GROUP_1), groups(Group::GROUP_2, Group::ALL));
    let walls = [wall(2.0).collision_groups(other), wall(4.0).solver_groups(other), wall(6.0)];
    let [.., blocking] = walls.map(|wall| world.rapier_mut().insert_collider(wall, None));
    let capsule = ColliderBuilder::capsule_y(0.5, 0.4).collision_groups(own).solver_groups(own);
    let (its_body, its_collider) = world.rapier_mut().insert(RigidBodyBuilder::kinematic_position_based(), capsule);
    let hero = world.spawn(Actor::from_body(its_body).volume(Volume::collider(its_collider, PLAYER))).unwrap();
    world.step(0.0).unwrap();
    let filter = world.query_filter(hero).unwrap();
    assert_eq!(filter.queries().cast_ray(&Ray::new(Vec3::ZERO, Vec3::X), 9.0, true).map(|hit| hit.0), Some(blocking));
}

#[test]
fn autostep_can_leave_out_dynamic_bodies() {
    let highest = |include_dynamic_bodies: bool| {
        let (mut world, half_sides) = (weightless(), Vec3::new(0.3, 0.9, 0.3));
        let solid = |half_sides: Vec3| Volume::cuboid(half_sides, WALL).at(Vec3::Y * half_sides.y).solid();
        world.spawn(Actor::fixed().at(Vec3::Y * -0.2).volume(solid(Vec3::new(8.0, 0.1, 8.0)))).unwrap();
        world.spawn(Actor::dynamic().at(Vec3::X * 2.0).volume(solid(Vec3::new(1.0, 0.2, 1.0)))).unwrap();
        let hero = world.spawn(Actor::kinematic().at(Vec3::Y * 0.02).volume(solid(half_sides))).unwrap();
        let (max_height, min_width) = (CharacterLength::Absolute(0.5), CharacterLength::Absolute(0.2));
        let autostep = Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies });
        let controller = KinematicCharacterController { autostep, ..Default::default() };
        let mut step = |_| {
            run(&mut world, 1);
            let (pose, wish) = (world.volume_pose(volume(&world, hero)).unwrap(), Vec3::new(3.0, -0.5, 0.0) * DT);
            let moved = controller.move_shape(
                DT,
                &world.query_filter(hero).unwrap().queries(),
                &Cuboid::new(half_sides),
                &pose,
                wish,
                |_| {},
            );
            world.move_to(hero, position(&world, hero) + moved.translation).unwrap();
            position(&world, hero).y
        };
        (0..60).map(&mut step).fold(0.0, f32::max)
    };
    assert!(highest(true) > 0.3 && highest(false) < 0.05);
}
