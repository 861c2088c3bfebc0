//! A crowd of kinematic solids with nothing to push, for which rapier's step is left out.

use crate::kit::*;

const WALKERS: usize = 100;

struct Street {
    world: HitWorld,
    walkers: Vec<ActorId>,
}

impl Street {
    /// With a dynamic body far away, rapier has to be stepped.
    fn new(has_dynamic_body: bool) -> Self {
        let mut world = weightless();
        let slab = Volume::cuboid(Vec3::new(0.5, 0.5, 0.3), MONSTER).at(Vec3::X * 0.2).solid();
        let walkers =
            (0..WALKERS).map(|lane| world.spawn(Actor::kinematic().at(place(lane, 0)).volume(slab.clone())).unwrap());
        let walkers = walkers.collect();
        if has_dynamic_body {
            world.spawn(crate_at(Vec3::Y * 500.0)).unwrap();
        }
        Self { world, walkers }
    }

    /// Everyone walks and turns, but for those who pause for a while. Now and then one is teleported.
    fn walk(&mut self, steps: usize) {
        for _ in 0..steps {
            let step = self.world.step_count() as usize + 1;
            for (lane, &walker) in self.walkers.iter().enumerate() {
                if lane == step % 70 && lane > 0 {
                    self.world.teleport(walker, place(lane, step + 8)).unwrap();
                } else if lane == 0 || !(lane + step / 8).is_multiple_of(7) {
                    self.world.move_to(walker, place(lane, step)).unwrap();
                }
            }
            self.world.step(DT).unwrap();
        }
    }

    /// Rapier takes its `dt` only in a step of its own.
    fn steps_rapier(&mut self) -> bool {
        self.world.step(DT * 0.5).unwrap();
        self.world.rapier().integration_parameters.dt == DT * 0.5
    }
}

fn place(lane: usize, step: usize) -> Pose3 {
    let turn = Quat::from_rotation_y(step as f32 * lane as f32 * 0.002);
    Pose3::from_parts(Vec3::new(step as f32 * 0.1, 0.0, lane as f32 * 3.0), turn)
}

#[test]
fn rapier_shows_the_same_poses_velocities_and_ray_hits_whether_or_not_it_is_stepped() {
    let (mut coasting, mut stepped) = (Street::new(false), Street::new(true));
    for _ in 0..90 {
        coasting.walk(1);
        stepped.walk(1);
        for &walker in &coasting.walkers {
            let (mine, theirs) = (body(&coasting.world, walker), body(&stepped.world, walker));
            assert_eq!((mine.position(), mine.body_type()), (theirs.position(), theirs.body_type()));
            let error = mine.linvel().distance(theirs.linvel()) + mine.angvel().distance(theirs.angvel());
            assert!(error < 0.02 + 1e-3 * theirs.linvel().length(), "{:?} is not {:?}", mine.vels(), theirs.vels());
            assert_eq!(under(&coasting.world, mine.translation()), Some(walker));
        }
    }
    assert_eq!((coasting.steps_rapier(), stepped.steps_rapier()), (false, true));
}

#[test]
fn a_crate_that_comes_later_is_pushed_and_a_snapshot_replays_that() {
    let mut street = Street::new(false);
    street.walk(40);
    assert!(!street.steps_rapier());
    let snapshot = street.world.snapshot();
    let mut play = || {
        street.world.restore(&snapshot);
        street.walk(7);
        let ahead = position(&street.world, street.walkers[0]) + Vec3::X * 1.5;
        let pushed = street.world.spawn(crate_at(ahead)).unwrap();
        street.walk(30);
        assert!(position(&street.world, pushed).x > position(&street.world, street.walkers[0]).x + 1.0);
        street.world.checksum()
    };
    assert_eq!(play(), play());
}

#[test]
fn a_game_that_asks_rapier_for_kinematic_contacts_gets_them() {
    let mut street = Street::new(false);
    let wall = ColliderBuilder::cuboid(0.5, 5.0, 0.5)
        .translation(Vec3::X * 6.0)
        .active_collision_types(ActiveCollisionTypes::all());
    let wall = street.world.rapier_mut().insert_collider(wall, None);
    street.walk(55);
    assert!(street.world.rapier().narrow_phase.contact_pairs_with(wall).any(|pair| pair.has_any_active_contact()));
}

#[test]
fn a_crowd_that_stands_falls_asleep_whether_or_not_it_has_walked() {
    for steps in [0, 40] {
        let mut street = Street::new(false);
        street.walk(steps);
        (0..250).for_each(|_| street.world.step(DT).unwrap());
        assert_eq!(street.world.rapier().islands.num_active_bodies(), 0);
        assert!(street.walkers.iter().all(|&walker| body(&street.world, walker).linvel() == Vec3::ZERO));
    }
}

#[test]
fn rapiers_rays_hit_the_very_edges_of_a_crowd_at_any_pace() {
    let mut world = weightless();
    let solid = Volume::cuboid(Vec3::splat(0.4), MONSTER).solid();
    let walker =
        |lane: usize| Actor::kinematic().at(Vec3::Z * 3.0 * lane as f32).velocity(Vec3::X * (lane as f32 - 30.5) * 0.1);
    let walkers: Vec<_> = (0..WALKERS).map(|lane| world.spawn(walker(lane).volume(solid.clone())).unwrap()).collect();
    for step in 0..60 {
        run(&mut world, 1);
        for (&walker, edge) in walkers.iter().flat_map(|walker| [(walker, 0.399), (walker, -0.399)]) {
            assert_eq!(under(&world, position(&world, walker) + Vec3::X * edge), Some(walker), "step {step}");
        }
    }
    assert!(!Street { world, walkers }.steps_rapier());
}
