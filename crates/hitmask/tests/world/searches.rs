//! The nearest hit, any hit and filters, also between moves and with the trees that many queries bring.

use hitmask::prelude::*;
use hitmask::{Query, Shape};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a_search_gives_the_nearest_hit_that_its_filter_keeps() {
    let mut world = arena();
    let row = [6.0, 2.0, 4.0].map(|x| enemy(&mut world, Vec3::X * x));
    let shot = Query::ray(Vec3::ZERO, Vec3::X, 9.0, ENEMY);
    let victim = |hit: Option<hitmask::QueryHit>| hit.map(|hit| hit.side.actor());
    assert_eq!(victim(world.search(&shot).nearest().unwrap()), Some(row[1]));
    assert_eq!(victim(world.search(&shot).filter(|side| side.actor() != row[1]).nearest().unwrap()), Some(row[2]));
    assert!(world.search(&shot).any().unwrap() && !world.search(&shot).filter(|_| false).any().unwrap());
    for direction in [Vec3::ZERO, Vec3::NAN] {
        let error = world.search(&Query::ray(Vec3::ZERO, direction, 9.0, ENEMY)).any().unwrap_err();
        assert!(error.to_string().contains("the ray's direction"), "{error}");
    }
}

#[test]
fn a_filter_may_ask_a_query_of_its_own() {
    let mut world = arena();
    (1..100).for_each(|x| _ = enemy(&mut world, Vec3::X * x as f32));
    let shot = Query::ray(Vec3::ZERO, Vec3::X, 3.0, ENEMY);
    assert_eq!(world.search(&shot).filter(|_| world.search(&shot).any().unwrap()).all().unwrap().len(), 3);
}

/// Compares a query with a test of each ball, wherever it is by now.
fn check(world: &HitWorld, balls: &[(ActorId, VolumeId)], dice: &mut Dice) {
    let (origin, direction) = (dice.vector(9.0), dice.vector(1.0).normalize());
    let query = Query::ray(origin, direction, 12.0, ENEMY);
    let hits = world.query(&query).unwrap();
    for &(actor, volume) in balls.iter().filter(|(actor, _)| world.contains(*actor)) {
        let hitmask::ShapeView::Sphere { radius } = world.shape(volume).unwrap().view() else { unreachable!() };
        let offset = world.position(actor).unwrap() - origin;
        let gap = offset.distance(direction * offset.dot(direction).clamp(0.0, 12.0)) - radius;
        let count = hits.iter().filter(|hit| hit.side.volume() == volume).count();
        assert!(gap.abs() < 1e-4 || count == usize::from(gap < 0.0), "{count} hits at a gap of {gap}");
    }
    assert!(hits.iter().all(|hit| world.contains(hit.side.actor())));
    assert_eq!(world.search(&query).nearest().unwrap().as_ref(), hits.first());
    assert_eq!(world.search(&query).any().unwrap(), !hits.is_empty());
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn queries_see_every_edit_however_many_are_asked(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), HitWorld::inline());
        let (mut balls, mut saved) = (Vec::new(), None);
        for _ in 0..12 {
            let share_of_queries = dice.size(0.002, 0.9);
            for _ in 0..dice.size(1.0, 3000.0) as u32 {
                if balls.len() < 150 || dice.chance(0.03) {
                    let actor = if dice.chance(0.6) { Actor::fixed() } else { Actor::kinematic() };
                    let actor = world.spawn(actor.at(dice.vector(9.0)).volume(Volume::sphere(0.8, ENEMY))).unwrap();
                    balls.push((actor, world.volumes(actor).next().unwrap()));
                }
                let [(actor, volume), (other, _)] = [(); 2].map(|()| balls[dice.0.usize(..balls.len())]);
                // Stale and attached actors refuse some of these.
                let _ = match dice.0.u8(..40) {
                    0 => world.despawn(actor),
                    1 | 2 => world.attach(actor, other, dice.vector(2.0)),
                    3 | 4 => world.detach(actor),
                    5..10 => world.set_shape(volume, Shape::sphere(dice.size(0.1, 3.0))),
                    10..15 => world.teleport(actor, dice.pose(9.0)),
                    _ => world.move_to(actor, dice.pose(9.0)),
                };
                if dice.chance(share_of_queries) {
                    check(&world, &balls, &mut dice);
                }
            }
            match saved.take() {
                Some((snapshot, earlier)) if dice.chance(0.3) => (_, balls) = (world.restore(&snapshot), earlier),
                _ => saved = Some((world.snapshot(), balls.clone())),
            }
            check(&world, &balls, &mut dice);
            world.step(DT).unwrap();
            (0..dice.size(1.0, 100.0) as u32).for_each(|_| check(&world, &balls, &mut dice));
        }
    }
}
