//! A sword duel with a parry, armour, a lunge, hit stop and a combo. It is the same fight at four step rates.

use std::f32::consts::PI;

use hitmask::prelude::*;
use hitmask::{Clip, Error, Guard, Hit, HitOutcome, Move, Propagation, Shape, TreeNode, Verdict, VolumeTree};

groups! { BLADE = 0, BODY = 1 }

/// A fighter, and his parry, slash and chop.
fn spawn(world: &mut HitWorld, combat: &mut Combat, place: Pose3) -> Result<(ActorId, [Move; 3]), Error> {
    let mut nodes = VolumeTree::builder();
    let torso = nodes.add(None, TreeNode::new("Torso").bound(Shape::capsule(0.3, 0.2), Propagation::Continue));
    nodes.add(torso, TreeNode::new("Head").at(Vec3::Y * 0.65).bound(Shape::sphere(0.15), Propagation::None));
    let hand = nodes.add(torso, TreeNode::new("Hand").at(Vec3::Y * 0.2));
    let tree = nodes.build()?;
    let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(&tree, BODY)])?;
    let sword = world.spawn(Actor::kinematic().volume(Volume::cuboid(Vec3::new(0.02, 0.02, 0.5), BLADE)))?;
    world.attach_to_node(sword, body, hand, Vec3::Z)?;
    let state = HitState::new().with_health(100.0)?.with_stun(0.4)?;
    combat.add_victim(world, actor, Victim::new(state).part("Head", PartRule::multiplier(2.0)))?;

    // With a model, the clips come from its file. Here the arm swings for 0.2 s, as he steps 5 cm forward.
    let swing = |seconds: f32, at: f32, turns: [Vec3; 2]| -> Result<Move, Error> {
        let clip = Clip::builder(&tree).keys(hand, [at, at + 0.2].into_iter().zip(turns.map(Quat::from_scaled_axis)));
        let clip = clip.keys(torso, [(at, Vec3::ZERO), (at + 0.2, Vec3::Z * 0.05)]).duration(seconds).build()?;
        Ok(Move::of(&clip.with_root_motion(torso)?).fade(0.1))
    };
    let hit = |damage: f32| Attack::new(damage).hit_stop(0.08);
    let parry = swing(0.45, 0.0, [Vec3::X * -1.2; 2])?.guard(0.0..0.45, Guard::parry(PI));
    let slash = swing(0.9, 0.2, [Vec3::Y * -1.5, Vec3::Y * 1.5])?.window(0.2..0.4, sword, hit(15.0));
    let chop = swing(1.0, 0.5, [Vec3::X * -1.8, Vec3::ZERO])?.window(0.5..0.7, sword, hit(30.0));
    Ok((actor, [parry, slash.cancellable_after_hit(0.4..0.9), chop.armour(0.0..0.7)]))
}

/// Plays six seconds, and gives the hits.
fn fight(rate: u16) -> Result<Vec<Hit>, Error> {
    let mut world = HitWorld::new();
    world.report(BLADE, BODY);
    let mut combat = Combat::new(&world);
    let (red, [_, slash, chop]) = spawn(&mut world, &mut combat, Pose3::IDENTITY)?;
    // These lists stand in for the players' inputs.
    let reds = [slash.clone(), chop, slash.clone(), slash.clone(), slash];
    let opposite = Pose3::from_parts(Vec3::Z * 1.3, Quat::from_rotation_y(PI));
    let (blue, [parry, slash, chop]) = spawn(&mut world, &mut combat, opposite)?;
    let blues = [parry, slash.clone(), slash.clone(), slash.clone(), chop, slash];

    let (mut plans, mut hits) = ([(red, reds.iter()), (blue, blues.iter())], Vec::new());
    for _ in 0..6 * rate {
        for (fighter, plan) in &mut plans {
            if let Some(next) = (!combat.is_queued(*fighter)).then(|| plan.next()).flatten() {
                combat.queue(&world, *fighter, next, 1.0)?;
            }
        }
        hits.extend(combat.step(&mut world, 1.0 / f32::from(rate), |_| Verdict::Land)?);
    }
    Ok(hits)
}

fn main() -> Result<(), Error> {
    let finest = fight(144)?;
    for Hit { time, victim, part, outcome, damage, .. } in &finest {
        println!(
            "{time:.4} s: {victim} is struck on the {}: {outcome:?}, {damage} damage",
            part.as_deref().unwrap_or_default()
        );
    }
    assert_eq!(
        [finest.first(), finest.last()].map(|hit| Some(hit?.outcome)),
        [HitOutcome::Parried, HitOutcome::Killed].map(Some)
    );
    for rate in [15, 30, 60] {
        let (hits, gist) = (fight(rate)?, |hit: &Hit| (hit.victim, hit.node, hit.outcome));
        assert!(hits.iter().map(gist).eq(finest.iter().map(gist)));
        assert!(hits.iter().zip(&finest).all(|(a, b)| (a.time - b.time).abs() < 1e-4));
    }
    println!("At 15, 30, 60 and 144 steps a second, the same hits land at the same times.");
    Ok(())
}
