//! Immediate queries.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::{Ray, SharedShape};
use hitmask::{Query, Shape};
use proptest::prelude::*;

use crate::support::*;

fn actors(world: &HitWorld, query: &Query) -> Vec<ActorId> {
    world.query(query).unwrap().iter().map(|hit| hit.side.actor()).collect()
}

#[test]
fn an_endless_ray_names_actors_parts_and_places_nearest_first_with_no_whitelist() {
    let mut world = HitWorld::inline();
    let (model, _) = put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ENEMY));
    let (pane, _) =
        put(&mut world, Vec3::X * 3.0, Volume::new(SharedShape::triangle(Vec3::Y, Vec3::Z, -Vec3::Y - Vec3::Z), WALL));
    put(&mut world, Vec3::X * 4.0, Volume::sphere(0.5, GHOST));
    world.step(DT).unwrap();
    let hits = world.query(&Query::ray(Vec3::X * 5.0, Vec3::NEG_X * 3.0, f32::INFINITY, ENEMY | WALL)).unwrap();
    assert_eq!(hits.len(), 2);
    for (hit, (actor, x)) in hits.iter().zip([(pane, 3.0), (model, 2.1)]) {
        assert!(hit.side.actor() == actor && (hit.distance - (5.0 - x)).abs() < 1e-3, "{hit:?}");
        assert!(
            hit.contact.point.abs_diff_eq(Vec3::X * x, 1e-3) && hit.contact.normal.abs_diff_eq(Vec3::X, 1e-3),
            "{hit:?}"
        );
    }
    assert_eq!(hits[1].side.parts().names().collect::<Vec<_>>(), ["Hand", "Elbow"]);
}

#[test]
fn a_query_sees_edits_that_no_step_has_seen() {
    let mut world = HitWorld::inline();
    let [leaving, removed, disabled] = [(); 3].map(|()| put(&mut world, Vec3::ZERO, Volume::sphere(0.2, ENEMY)));
    let arriving = enemy(&mut world, Vec3::X * 50.0);
    world.step(DT).unwrap();
    world.move_all([(leaving.0, Vec3::X * 50.0), (arriving, Vec3::ZERO)]).unwrap();
    world.despawn(removed.0).unwrap();
    world.set_enabled(disabled.1, false).unwrap();
    let new = enemy(&mut world, Vec3::Y);
    assert_eq!(actors(&world, &Query::shape(Shape::sphere(2.0), Vec3::ZERO, ENEMY)), [arriving, new]);
}

#[test]
fn a_turning_shape_hits_its_arc_and_can_ignore_the_shooter_and_kin() {
    let mut world = HitWorld::inline();
    let shooter = enemy(&mut world, Vec3::ZERO);
    world.spawn(Actor::fixed().owner(shooter).volume(Volume::sphere(0.2, ENEMY))).unwrap();
    let [on_the_arc, _off_it] = [45.0, -45.0].map(|degrees| enemy(&mut world, yaw(degrees) * Vec3::X));
    world.step(DT).unwrap();
    let swing = Query::shape(Shape::cuboid(Vec3::new(1.0, 0.01, 0.01)), Vec3::ZERO, ENEMY).moving_to(yaw(90.0));
    assert_eq!(actors(&world, &swing).len(), 3);
    assert_eq!(actors(&world, &swing.ignoring(shooter)), [on_the_arc]);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn rays_through_a_crowd_hit_what_parry_says_one_by_one(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), HitWorld::inline());
        let mut spawn = |_| {
            let (pose, half) = (dice.pose(25.0), dice.vector(0.5).abs() + 0.3);
            (world.spawn(Actor::fixed().at(pose).volume(Volume::cuboid(half, ENEMY))).unwrap(), pose, half)
        };
        let crowd: Vec<_> = (0..2000).map(&mut spawn).collect();
        world.step(DT).unwrap();
        for _ in 0..40 {
            let (ray, length) = (Ray::new(dice.vector(30.0), dice.vector(1.0).normalize()), dice.size(1.0, 200.0));
            let hits = world.query(&Query::ray(ray.origin, ray.dir, length, ENEMY)).unwrap();
            for (actor, pose, half) in &crowd {
                let cast = |half: Vec3| SharedShape::cuboid(half.x, half.y, half.z).cast_ray(pose, &ray, length, true);
                match hits.iter().find(|hit| hit.side.actor() == *actor) {
                    Some(hit) => {
                        let (earliest, latest) = (cast(half + 1e-3), cast(half - 1e-3).unwrap_or(length));
                        prop_assert!(earliest.is_some_and(|earliest| (earliest..=latest).contains(&hit.distance)));
                    }
                    None => prop_assert_eq!(cast(half - 1e-3), None),
                }
            }
        }
    }
}
