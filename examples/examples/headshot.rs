//! Shots at a walking soldier whose hit volumes an artist made: each hit names the body part.

use hitmask::Query;
use hitmask::import::Model;
use hitmask::prelude::*;

groups! { BODY = 0, BULLET = 1 }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/import/tests/models/soldier.glb"))?;
    let walk = model.clip("Walk").ok_or("the soldier has no walk")?;

    let mut world = HitWorld::new();
    world.report(BULLET, BODY);
    let soldier = world.spawn(Actor::kinematic())?;
    let body = world.add_volume(soldier, Volume::tree(model.tree(), BODY))?;

    // At 300 m/s the bullet moves 5 m a step, and is never inside the head. Being swept, it hits all the same.
    let bullet = Actor::kinematic().at(Vec3::new(0.0, 1.7, 72.0)).volume(Volume::sphere(0.005, BULLET).swept());
    let bullet = world.spawn(bullet)?;

    let (mut poses, mut hit) = (Vec::new(), Vec::new());
    for step in 1..=15 {
        let time = step as f32 / 60.0;
        walk.sample(time, &mut poses);
        world.pose_tree(body, &poses)?;
        world.move_to(bullet, Vec3::new(0.0, 1.7, 72.0 - 300.0 * time))?;
        world.step(1.0 / 60.0)?;
        for touch in world.events().iter().filter_map(|event| event.found()?.seen_by(soldier)) {
            hit.extend(touch.mine().parts().names().map(str::to_owned));
        }
    }
    println!("the bullet hit {hit:?}");
    assert_eq!(hit, ["Head"]);

    // In mid-stride, a shot from the side passes between the legs, where it would hit one capsule around the figure.
    let shot = |height| Query::ray(Vec3::new(5.0, height, 0.0), Vec3::NEG_X, 10.0, BODY);
    assert!(world.query(&shot(0.3))?.is_empty());
    assert!(world.query(&shot(1.0))?[0].side.parts().contains("Pelvis"));
    Ok(())
}
