//! The whole program of `docs/tutorial.md`. Run it in a folder that has `knight.glb`: here, `cargo run --bin tutorial`.

use hitmask::prelude::*;

groups! { WALKER = 0, RING = 1, BODY = 2, BLADE = 3, ARROW = 4 }

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = HitWorld::new();
    world.record(hitmask::Recorder::last(10.0))?; // Keeps the last ten seconds, to look at later.
    world.report(WALKER, RING);

    world.spawn(Actor::fixed().volume(Volume::sphere(3.0, RING)))?;
    let capsule = Volume::capsule(0.5, 0.4, WALKER).at(Vec3::Y * 0.9);
    let knight = world.spawn(Actor::kinematic().at(Vec3::Z * -4.0).volume(capsule))?;

    let mut poller = Poller::new(&world);
    for step in 1..=80 {
        world.move_to(knight, Vec3::Z * (0.05 * step as f32 - 4.0))?;
        world.step(DT)?;
        if poller.poll().hits(knight).entered(RING) {
            println!("The knight enters the ring in step {step}");
        }
    }
    println!("Still in it: {}", poller.poll().hits(knight).touching(RING));

    let model = hitmask::import::Importer::new().load("knight.glb")?;
    let clip = |name| model.clip(name).ok_or("no such clip");
    let figure = Volume::tree(model.tree(), BODY).playing(clip("Idle")?);
    let body = world.add_volume(knight, figure.clone())?;

    let opposite = Pose3::from_parts(Vec3::Z * 1.2, Quat::from_rotation_y(180f32.to_radians()));
    let bandit = world.spawn(Actor::kinematic().at(opposite).volume(figure))?;

    let eyes = Vec3::Y * 1.65;
    let look = hitmask::Query::ray(eyes, Vec3::Z, 10.0, BODY).ignoring(knight);
    if let Some(seen) = world.search(&look).nearest()? {
        println!("He sees {:?}, {:.1} m away", Vec::from_iter(seen.side.parts().names()), seen.distance);
    }

    let mut combat = Combat::new(&world);
    let state = HitState::new().with_health(60.0)?.with_stun(0.4)?;
    combat.add_victim(&world, bandit, Victim::new(state).part("Head", PartRule::multiplier(2.0)))?;

    world.report(BLADE, BODY);
    let sword = world.spawn(Actor::kinematic().owner(knight).volume(Volume::capsule(0.45, 0.02, BLADE)))?;
    let hand = model.tree().find("Hand.R").ok_or("no such bone")?;
    world.attach_to_node(sword, body, hand, Vec3::Y * 0.55)?; // This model's bones point along their own Y.

    let swing = clip("Slash")?;
    let blow = Attack::new(25.0).hit_stop(0.08);
    let slash = hitmask::Move::of(swing).fade(0.1).windows(swing.attack_windows(), sword, blow);
    combat.queue(&world, knight, &slash, 1.0)?;
    play_a_second(&mut world, &mut combat)?;

    let hips = model.tree().find("Hips").ok_or("no such bone")?;
    let hop = clip("Dodge")?.with_root_motion(hips)?;
    let dodge = hitmask::Move::of(&hop).fade(0.05).invulnerable(0.0..0.4);

    combat.queue(&world, knight, &slash, 1.0)?;
    combat.queue_after(&world, bandit, &dodge, 1.0, 0.25)?;
    play_a_second(&mut world, &mut combat)?;
    println!("Missed: {}", combat.why_missed(&world, knight, bandit)?);

    combat.queue(&world, knight, &slash, 1.0)?;
    play_a_second(&mut world, &mut combat)?;
    println!("Missed: {}", combat.why_missed(&world, knight, bandit)?);

    world.report(ARROW, BODY);
    let arrow = hitmask::Projectile::new(Attack::new(20.0), ARROW, 60.0).sticks_for(5.0);
    combat.fire(&mut world, knight, arrow, eyes, Vec3::Z)?;
    play_a_second(&mut world, &mut combat)?;

    let mut names = hitmask::record::Names::default();
    names.actor(knight, "Knight");
    names.actor(bandit, "Bandit");
    names.actor(sword, "Sword");
    hitmask::record::Recording::of(&world, &names)?.save("fight.hitmask")?;

    Ok(())
}

fn play_a_second(world: &mut HitWorld, combat: &mut Combat) -> Result<(), hitmask::Error> {
    for _ in 0..60 {
        for hit in combat.step(world, DT, |_hit| hitmask::Verdict::Land)? {
            let part = hit.part.as_deref().unwrap_or_default();
            println!("{:.2} s: {:?} at the {part}, for {} damage", hit.time, hit.outcome, hit.damage);
        }
    }
    Ok(())
}
