//! A sword duel with a parry, poise, hit stop and a three-hit combo. It ends the same way at four step rates.
//!
//! A move starts only between steps, so up to one step late. No outcome here hangs on less than 0.2 s.

use hitmask::prelude::*;
use hitmask::{Clip, Error, Hit, HitOutcome, Move, Propagation, Shape, TreeNode, Verdict, VolumeTree};

groups! { BLADE = 0, BODY = 1 }

// The moves. Each carries its number as its tag.
const PARRY: u64 = 0;
const SLASH: u64 = 1;
const BACKSLASH: u64 = 2;
const CHOP: u64 = 3;

const NAMES: [&str; 2] = ["Red", "Blue"];
/// How much damage a fighter takes before a hit stuns him.
const POISE: f32 = 25.0;

struct Fighter {
    actor: ActorId,
    moves: [Move; 4],
    poise: f32,
    /// Stands in for a player's input: the moves that he has yet to play.
    plan: &'static [u64],
}

fn spawn(world: &mut HitWorld, combat: &mut Combat, place: Pose3, plan: &'static [u64]) -> Result<Fighter, Error> {
    let mut nodes = VolumeTree::builder();
    let torso = nodes.add(None, TreeNode::new("Torso").bound(Shape::capsule(0.3, 0.2), Propagation::Continue));
    nodes.add(torso, TreeNode::new("Head").at(Vec3::Y * 0.65).bound(Shape::sphere(0.15), Propagation::None));
    let hand = nodes.add(torso, TreeNode::new("Hand"));
    let tree = nodes.build()?;
    let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(&tree, BODY)])?;

    let blade = Volume::cuboid(Vec3::new(0.02, 0.02, 0.5), BLADE);
    let sword = world.spawn(Actor::kinematic().owner(actor).volume(blade))?;
    world.attach_to_node(sword, body, hand, Vec3::Z * 0.5)?;

    let state = HitState::new().with_health(100.0)?.with_stun(0.4)?;
    combat.add_victim(world, actor, Victim::new(state).part("Head", PartRule::multiplier(2.0)))?;

    // With a model, these clips come from its file. Here the arm swings from one angle to another in 0.2 s.
    let swing = |seconds: f32, at: f32, axis: Vec3, [from, to]: [f32; 2]| {
        let keys = (0..=12u8).map(|key| f32::from(key) / 12.0).map(|share| {
            let arm = Quat::from_axis_angle(axis, from + (to - from) * share);
            (at + 0.2 * share, Pose3::from_parts(Vec3::Y * 0.2 + arm * Vec3::Z * 0.5, arm))
        });
        Clip::builder(&tree).keys(hand, keys).duration(seconds).build().map(|clip| Move::of(&clip))
    };
    let moves = [
        swing(0.6, 0.0, Vec3::X, [-1.2, -1.2])?.tag(PARRY),
        swing(0.9, 0.2, Vec3::Y, [-1.5, 1.5])?.tag(SLASH).window(0.2..0.4, sword, Attack::new(15.0)),
        swing(0.9, 0.2, Vec3::Y, [1.5, -1.5])?.tag(BACKSLASH).window(0.2..0.4, sword, Attack::new(15.0)),
        swing(1.2, 0.7, Vec3::X, [-1.8, 0.0])?.tag(CHOP).window(0.7..0.9, sword, Attack::new(30.0)),
    ];
    Ok(Fighter { actor, moves, poise: POISE, plan })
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
                && let Some(&next) = fighter.plan.split_off_first()
            {
                combat.play(&world, fighter.actor, &fighter.moves[next as usize], 1.0)?;
            }
        }
        for hit in combat.step(&mut world, dt, |hit| judge(hit, &mut fighters[side(hit.victim)]))? {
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
