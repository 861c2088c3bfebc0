//! Shots at a walking soldier whose hit volumes an artist made: each hit names the body part, and a
//! headshot does triple damage.

use hitmask::import::Model;
use hitmask::prelude::*;
use hitmask::{Query, Verdict};

groups! { BODY = 0, BULLET = 1 }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/import/tests/models/soldier.glb"))?;
    let walk = model.clip("Walk").ok_or("the soldier has no walk")?;

    let mut world = HitWorld::new();
    world.report(BULLET, BODY);
    let (soldier, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(model.tree(), BODY)])?;

    let mut combat = Combat::new(&world);
    let victim = Victim::new(HitState::new().with_health(100.0)?).part("Head", PartRule::multiplier(3.0));
    combat.add_victim(&world, soldier, victim)?;
    assert!(combat.unmatched_parts(&world, soldier).is_empty(), "the model has no part called Head");
    // The part where a shot enters decides its damage, however far it goes on in that step.
    let attack = Attack::new(20.0);

    // At 300 m/s the bullet moves 5 m a step, and is never inside the head. Being swept, it hits all the same.
    let bullet = Actor::kinematic().at(Vec3::new(0.0, 1.7, 72.0)).volume(Volume::sphere(0.005, BULLET).swept());
    let bullet = world.spawn(bullet)?;
    combat.start_attack(&world, bullet, attack)?;

    let (mut poses, mut hits) = (Vec::new(), Vec::new());
    for step in 1..=15 {
        let time = step as f32 / 60.0;
        walk.sample(time, &mut poses);
        world.pose_tree(body, &poses)?;
        world.move_to(bullet, Vec3::new(0.0, 1.7, 72.0 - 300.0 * time))?;
        world.step(1.0 / 60.0)?;
        hits.extend(combat.update(&world)?.into_iter().filter_map(|hit| Some((hit.part?, hit.damage))));
    }
    println!("the bullet hit {hits:?}");
    assert_eq!(hits, [("Head".to_owned(), 60.0)]);

    // In mid-stride, a shot from the side passes between the legs, where it would hit one capsule around the figure.
    let shot = |height| Query::ray(Vec3::new(5.0, height, 0.0), Vec3::NEG_X, 10.0, BODY);
    assert!(world.query(&shot(0.3))?.is_empty());

    // A hitscan shot has no bullet: a ray finds the hit, and `deal` applies the same rules to it.
    let shooter = world.spawn(Actor::kinematic().at(Vec3::X * 5.0))?;
    let hits = combat.deal(&world, shooter, attack, &world.query(&shot(1.0))?, |_| Verdict::Land)?;
    println!("the ray hit {:?}, for {} damage", hits[0].part, hits[0].damage);
    assert_eq!(combat.state(soldier).and_then(HitState::health), Some(20.0));
    Ok(())
}
