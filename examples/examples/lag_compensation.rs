//! A client sees a strafing, ducking target 100 ms late, and aims dead at its head. The server judges each shot twice:
//! against the present, and against what the client saw.

use std::collections::VecDeque;

use hitmask::prelude::*;
use hitmask::{Error, Propagation, Query, QueryHit, Shape, TreeNode, Verdict, VolumeTree};

groups! { PLAYER = 0, WALL = 1 }

const RATE: f64 = 60.0;
/// The steps that the server's news takes to reach the client, and that the client then waits, to have two to blend.
const DELAY: f64 = 0.1 * RATE;
const EYE: Vec3 = Vec3::new(0.0, 1.6, -15.0);

/// What the server sends after each step.
#[derive(Clone, Copy)]
struct Update {
    step: u64,
    feet: Vec3,
    /// The torso's turn about the hips.
    lean: Quat,
}

/// What the client sends: its aim, and the time on its screen, in the server's steps.
struct Shot {
    aim: Vec3,
    seen_at: f64,
}

const HIPS: Vec3 = Vec3::new(0.0, 0.9, 0.0);
const NECK: Vec3 = Vec3::new(0.0, 0.75, 0.0);

/// The client draws the target between the two updates around its time, and shoots at the head that it has drawn.
fn shoot(updates: &VecDeque<Update>, seen_at: f64) -> Option<Shot> {
    let after = updates.iter().position(|update| update.step as f64 >= seen_at)?;
    let (from, to) = (updates.get(after.checked_sub(1)?)?, updates[after]);
    let blend = (seen_at - from.step as f64) as f32;
    let head = from.feet.lerp(to.feet, blend) + HIPS + from.lean.slerp(to.lean, blend) * NECK;
    Some(Shot { aim: head - EYE, seen_at })
}

fn main() -> Result<(), Error> {
    let mut world = HitWorld::new();
    world.record_history(PLAYER, RATE as u32);
    let mut combat = Combat::new(&world);
    world.spawn(Actor::fixed().at(Vec3::Z * 3.0).volume(Volume::cuboid(Vec3::new(9.0, 3.0, 0.1), WALL)))?;
    let shooter = world.spawn(Actor::kinematic().at(EYE).volume(Volume::capsule(0.5, 0.3, PLAYER)))?;

    let mut nodes = VolumeTree::builder();
    let chest = TreeNode::new("Torso").at(HIPS).bound(Shape::capsule(0.3, 0.2), Propagation::Continue);
    let torso = nodes.add(None, chest);
    nodes.add(torso, TreeNode::new("Head").at(NECK).bound(Shape::sphere(0.11), Propagation::None));
    let (target, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&nodes.build()?, PLAYER)])?;
    combat.add_victim(&world, target, Victim::new(HitState::new()).part("Head", PartRule::multiplier(4.0)))?;

    let (mut updates, mut shots, mut without, mut with) = (VecDeque::new(), 0u16, 0u16, 0u16);
    for step in 1..=600 {
        let seconds = (step as f64 / RATE) as f32;
        let update = Update {
            step,
            feet: Vec3::X * 2.0 * (2.5 * seconds).sin(),
            lean: Quat::from_rotation_z(0.5 * (7.0 * seconds).sin()),
        };
        world.move_to(target, update.feet)?;
        world.pose_node(body, torso, update.lean)?;
        world.step(RATE.recip() as f32)?;
        combat.update(&world)?;
        updates.push_back(update);
        updates.drain(..updates.len().saturating_sub(10));

        // The client's frames do not line up with the server's steps.
        let Some(shot) = shoot(&updates, step as f64 - DELAY - (step as f64 * 0.37).fract()) else { continue };
        let ray = Query::ray(EYE, shot.aim, 100.0, PLAYER | WALL).ignoring(shooter);
        let is_headshot = |hit: &QueryHit| hit.side.parts().names().next() == Some("Head");
        without += u16::from(world.search(&ray).nearest()?.as_ref().is_some_and(is_headshot));

        // A client can claim any time, so the history's length is also the most that it can gain.
        let hit = world.past(shot.seen_at)?.search(&ray).nearest()?;
        let dealt = combat.deal(&world, shooter, Attack::new(25.0), &hit, |_| Verdict::Land)?;
        with += u16::from(dealt.first().is_some_and(|hit| hit.damage == 100.0));
        shots += 1;
    }

    let share = |landed: u16| 100.0 * f32::from(landed) / f32::from(shots);
    println!(
        "Of {shots} shots, {:.0}% hit the head without rewinding, and {:.0}% with it.",
        share(without),
        share(with)
    );
    assert!(with == shots && without < shots / 2);
    Ok(())
}
