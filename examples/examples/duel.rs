//! A sword duel with a parry, poise, hit stop and a three-hit combo. It ends the same way at four step rates.
//!
//! A move starts only between steps, so up to one step late. No outcome here hangs on less than 0.2 s.

use hitmask::prelude::*;
use hitmask::{Cue, Error, Hit, HitOutcome, Move, Propagation, Shape, TreeNode, Verdict, VolumeTree};

groups! { BLADE = 0, BODY = 1 }

// The clips. Each move carries its clip's number as its tag.
const PARRY: u64 = 0;
const SLASH: u64 = 1;
const BACKSLASH: u64 = 2;
const CHOP: u64 = 3;

const NAMES: [&str; 2] = ["Red", "Blue"];
/// How much damage a fighter takes before a hit stuns him.
const POISE: f32 = 25.0;

struct Fighter {
    actor: ActorId,
    sword: ActorId,
    poise: f32,
    /// Stands in for a player's input: the clips that he has yet to play.
    plan: &'static [u64],
}

fn spawn(world: &mut HitWorld, combat: &mut Combat, place: Pose3, plan: &'static [u64]) -> Result<Fighter, Error> {
    let mut nodes = VolumeTree::builder();
    let torso = nodes.add(None, TreeNode::new("Torso").bound(Shape::capsule(0.3, 0.2), Propagation::Continue));
    nodes.add(torso, TreeNode::new("Head").at(Vec3::Y * 0.65).bound(Shape::sphere(0.15), Propagation::None));
    let hand = nodes.add(torso, TreeNode::new("Hand"));
    let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(&nodes.build()?, BODY)])?;

    let blade = Volume::cuboid(Vec3::new(0.02, 0.02, 0.5), BLADE);
    let sword = world.spawn(Actor::kinematic().owner(actor).volume(blade))?;
    world.attach_to_node(sword, body, hand, Vec3::Z * 0.5)?;

    let state = HitState::new().with_health(100.0)?.with_stun(0.4)?;
    combat.add_victim(world, actor, Victim::new(state).part("Head", PartRule::multiplier(2.0)))?;
    Ok(Fighter { actor, sword, poise: POISE, plan })
}

fn move_for(clip: u64, sword: ActorId) -> Move {
    // A stun ends the move at once: `interruptible` leaves no time to trade blows.
    let attack = |damage: f32| Attack::new(damage).interruptible(0.0);
    match clip {
        PARRY => Move::new(0.6),
        CHOP => Move::new(1.2).window(0.7..0.9, sword, attack(30.0)),
        _ => Move::new(0.9).window(0.2..0.4, sword, attack(15.0)),
    }
    .tag(clip)
}

/// Gives the poses of the torso, the head and the hand. With a model, sample the cue's clip at the cue's time.
fn animate(cue: Cue, poses: &mut Vec<Pose3>) {
    let progress = |start: f32| ((cue.time - start) / 0.2).clamp(0.0, 1.0);
    let arm = match cue.tag {
        SLASH => Quat::from_rotation_y(3.0 * progress(0.2) - 1.5),
        BACKSLASH => Quat::from_rotation_y(1.5 - 3.0 * progress(0.2)),
        CHOP => Quat::from_rotation_x(1.8 * progress(0.7) - 1.8),
        _ => Quat::from_rotation_x(-1.2),
    };
    let hand = Pose3::from_parts(Vec3::Y * 0.2 + arm * Vec3::Z * 0.5, arm);
    poses.extend([Pose3::IDENTITY, Pose3::from_translation(Vec3::Y * 0.65), hand]);
}

/// The game's own rules: a parry turns blows aside for half a second, and a hit stuns only if it breaks
/// the victim's poise.
fn judge(hit: &mut Hit, victim: &mut Fighter) -> Verdict {
    if hit.victim_move.is_some_and(|played| played.tag == PARRY && played.time < 0.5) {
        return Verdict::Parry;
    }
    victim.poise -= hit.damage;
    if victim.poise > 0.0 {
        hit.stun = None;
    } else {
        victim.poise = POISE;
    }
    Verdict::Land
}

/// Plays six seconds, and tells what happened.
fn fight(rate: u16) -> Result<Vec<String>, Error> {
    let mut world = HitWorld::new();
    world.report(BLADE, BODY);
    let mut combat = Combat::new(&world);
    let opposite = Pose3::from_parts(Vec3::Z * 1.2, Quat::from_rotation_y(std::f32::consts::PI));
    let red = spawn(&mut world, &mut combat, Pose3::IDENTITY, &[SLASH, CHOP, CHOP])?;
    let blue = spawn(&mut world, &mut combat, opposite, &[PARRY, SLASH, SLASH, BACKSLASH, CHOP])?;
    let side = move |actor| usize::from(actor == blue.actor);
    let (mut fighters, mut story, dt) = ([red, blue], Vec::new(), 1.0 / f32::from(rate));

    for _ in 0..6 * rate {
        // A fighter starts his next move once his last has ended, unless he is stunned or dead.
        for fighter in &mut fighters {
            if combat.move_time_left(fighter.actor).is_none()
                && combat.state(fighter.actor).is_some_and(|state| state.phase() == HitPhase::Idle)
                && let Some(&clip) = fighter.plan.split_off_first()
            {
                combat.play(&world, fighter.actor, &move_for(clip, fighter.sword), 1.0)?;
            }
        }
        combat.prepare(&mut world, dt, animate)?;
        world.step(dt)?;
        for hit in combat.update_judged(&world, |hit| judge(hit, &mut fighters[side(hit.victim)]))? {
            // Both freeze for a moment, which gives the blow its weight.
            combat.hit_stop(&world, hit.owner, 0.08)?;
            combat.hit_stop(&world, hit.victim, 0.08)?;

            let (attacker, part) = (NAMES[side(hit.owner)], hit.part.unwrap_or_default());
            let stun = if hit.stun.is_some() { ", stuns" } else { "" };
            let line = format!("{attacker} strikes the {part}: {:?}, {} damage{stun}", hit.outcome, hit.damage);
            println!("{rate:>3} steps a second, {:.2} s: {line}", hit.time);
            story.push(line);
            story.extend((hit.outcome == HitOutcome::Killed).then(|| format!("{attacker} wins")));
        }
    }
    Ok(story)
}

fn main() -> Result<(), Error> {
    let expected = [
        "Red strikes the Torso: Parried, 0 damage",
        "Blue strikes the Torso: Hurt, 15 damage", // Red's poise holds, so his chop goes on.
        "Red strikes the Head: Hurt, 60 damage, stuns",
        "Blue strikes the Torso: Hurt, 15 damage, stuns", // The combo begins, and ends Red's second chop.
        "Blue strikes the Torso: Hurt, 15 damage",
        "Blue strikes the Head: Killed, 60 damage",
        "Blue wins",
    ];
    for rate in [15, 30, 60, 144] {
        assert_eq!(fight(rate)?, expected);
    }
    println!("Blue wins at every rate, by the same hits.");
    Ok(())
}
