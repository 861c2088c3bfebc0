//! A stored sample of each type, which every later release must read.
//! Never change the files in `samples/`: add new ones.

use hitmask::{HitOutcome, Weapon};

use crate::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Samples {
    groups: Groups,
    actor: ActorId,
    volume: VolumeId,
    node: NodeId,
    states: [HitState; 3],
    attack: Attack,
    combo: Move,
    victim: Victim,
    hit: Hit,
    outcomes: [HitOutcome; 6],
}

/// The first version's samples, from a text format and from a binary one.
fn samples() -> [Samples; 2] {
    [
        serde_json::from_str(include_str!("samples/v1.json")).unwrap(),
        bincode::deserialize(include_bytes!("samples/v1.bincode")).unwrap(),
    ]
}

#[test]
fn stored_groups_and_handles_load() {
    for sample in samples() {
        assert_eq!(sample.groups, BLADE | BODY | LAST);
        assert_eq!((sample.actor, sample.volume, sample.node.index()), (actor(3, 2), volume(5, 4), 1));
    }
}

#[test]
fn stored_hit_states_load() {
    for Samples { states: [stunned, invulnerable, dead], .. } in samples() {
        assert_eq!((stunned.health(), stunned.full_health()), (Some(70.0), Some(100.0)));
        let saved = serde_json::to_value(&stunned).unwrap();
        let times =
            ["stun", "recovery", "stun_left", "recovery_left", "invulnerable_for"].map(|key| saved[key].clone());
        assert_eq!(times, [0.5, 0.25, 0.375, 0.125, 0.0625]);
        assert_eq!(saved["waiting"], serde_json::json!([0]));
        assert_eq!((stunned.phase(), stunned.is_invulnerable()), (HitPhase::Hit, true));
        assert_eq!((invulnerable.health(), invulnerable.invulnerability_left()), (None, f32::INFINITY));
        assert_eq!((dead.phase(), dead.health()), (HitPhase::Dead, Some(0.0)));
    }
}

#[test]
fn a_stored_attack_loads() {
    let attack = Attack::new(Damage::new(12.5).stunning_for(0.75).ignoring_invulnerability())
        .against(BODY | LAST)
        .max_targets(3)
        .rehit_every(0.5)
        .tag(u64::MAX)
        .priority(-2)
        .interruptible(0.125)
        .from_point(Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(samples().map(|sample| sample.attack), [attack; 2]);
}

#[test]
fn a_stored_move_loads() {
    let combo = Move::new(1.5)
        .tag(9)
        .window(0.25..0.5, actor(3, 2), Attack::new(10.0))
        .and(volume(5, 4), Attack::new(20.0))
        .window(0.75..1.0, actor(1, 1), Attack::new(Damage::new(1.0).without_stun()));
    for sample in samples() {
        assert_eq!(sample.combo.wielding(actor(1, 1)), combo);
    }
}

#[test]
fn a_stored_victim_loads() {
    let head = PartRule::multiplier(2.5).priority(1);
    for sample in samples() {
        assert_eq!(sample.victim, Victim::new(healthy()).part("Head", head).volume(volume(5, 4), PartRule::block()));
    }
}

#[test]
fn a_stored_hit_loads() {
    use HitOutcome::{Blocked, Clashed, Evaded, Hurt, Killed, Parried};
    for Samples { hit, outcomes, node, .. } in samples() {
        assert_eq!((hit.weapon, hit.weapon_volume), (Weapon::Actor(actor(3, 2)), Some(volume(5, 4))));
        assert_eq!((hit.weapon_velocity, hit.tag), (Some(Vec3::new(4.0, 5.0, 6.0)), 7));
        assert_eq!([hit.attacker, hit.owner, hit.victim], [6, 7, 8].map(|index| actor(index, 1)));
        assert_eq!(hit.victim_move.map(|played| (played.tag, played.time)), Some((9, 0.25)));
        assert_eq!((hit.volume, hit.node, hit.part.as_deref()), (volume(9, 1), Some(node), Some("Head")));
        let [contact, local] =
            [hit.contact, hit.local_contact].map(|it| it.map(|it| (it.point, it.normal, it.depth, it.triangle())));
        assert_eq!(contact, Some((Vec3::new(1.0, 2.0, 3.0), Vec3::Y, 0.125, Some(11))));
        assert_eq!(local, Some((Vec3::X * 0.5, Vec3::X, 0.0, None)));
        let half_turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        assert_eq!(hit.bone_pose, Some(Pose3::from_parts(Vec3::new(7.0, 8.0, 9.0), half_turn)));
        assert_eq!((hit.damage, hit.absorbed, hit.stun, hit.outcome, hit.time), (25.0, 5.0, Some(0.5), Hurt, 12.5));
        assert_eq!(outcomes, [Hurt, Blocked, Killed, Parried, Evaded, Clashed]);
    }
}
