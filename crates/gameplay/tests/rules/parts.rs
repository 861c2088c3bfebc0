use hitmask_gameplay::{HitOutcome, HitPhase, PartRule};
use hitmask_physics::{Propagation, Shape, TreeNode, VolumeTree};

use crate::*;

/// Balls of radius 0.3 along X.
fn figure(parts: &[(&str, f32)]) -> Actor {
    let mut nodes = VolumeTree::builder();
    for &(name, at) in parts {
        nodes.add(None, TreeNode::new(name).at(x(at)).bound(Shape::sphere(0.3), Propagation::None));
    }
    Actor::fixed().volume(Volume::tree(&nodes.build().unwrap(), BODY))
}

/// The one hit of an arrow that flies through the origin from this side.
fn shoot_from(fight: &mut Fight, side: f32, rate: u32) -> Hit {
    let arrow = fight.blade(x(3.0 * side), Attack::new(10.0));
    fight.world.set_velocity(arrow, x(-90.0 * side)).unwrap();
    let mut hits = fight.run(rate / 5, rate);
    assert_eq!(hits.len(), 1, "at {rate} Hz: {hits:?}");
    hits.remove(0)
}

fn assert_blocks_from_the_front_only(fight: &mut Fight, knight: ActorId, rate: u32) {
    let front = shoot_from(fight, 1.0, rate);
    assert_eq!((front.victim, front.outcome, front.damage), (knight, HitOutcome::Blocked, 0.0), "at {rate} Hz");
    assert_eq!((fight.health(knight), fight.state(knight).phase()), (100.0, HitPhase::Idle));
    assert_eq!(shoot_from(fight, -1.0, rate).outcome, HitOutcome::Hurt, "at {rate} Hz");
    assert_eq!(fight.health(knight), 90.0);
}

#[test]
fn a_shield_struck_before_the_body_blocks_whatever_their_priorities() {
    for (rate, priority) in RATES.into_iter().flat_map(|rate| [-1, 0, 1].map(|priority| (rate, priority))) {
        let mut fight = Fight::new();
        let rules = Victim::new(healthy().with_stun(9.0).unwrap()).part("Shield", PartRule::block().priority(priority));
        let knight = fight.victim(figure(&[("Torso", 0.0), ("Shield", 0.7)]), rules);
        assert_blocks_from_the_front_only(&mut fight, knight, rate);
    }
}

#[test]
fn a_shield_that_is_an_actor_of_its_own_blocks_for_its_bearer() {
    for rate in RATES {
        let mut fight = Fight::new();
        let knight = fight.enemy(x(0.0));
        let shield = fight.world.spawn(Actor::kinematic().owner(knight).volume(Volume::sphere(0.3, BODY))).unwrap();
        fight.world.attach(shield, knight, x(0.9)).unwrap();
        let rules = Victim::new(healthy()).volume(fight.volume(shield, 0), PartRule::block());
        fight.combat.add_victim(&fight.world, knight, rules).unwrap();
        assert_blocks_from_the_front_only(&mut fight, knight, rate);
    }
}

#[test]
fn of_parts_struck_at_once_the_highest_priority_decides_and_a_shield_in_the_way_wins_a_tie() {
    for (priority, part, damage) in [(2, "Head", 30.0), (1, "Shield", 0.0)] {
        let mut fight = Fight::new();
        let rules = Victim::new(healthy())
            .part("Heart", PartRule::multiplier(5.0))
            .part("Head", PartRule::multiplier(3.0).priority(priority))
            .part("Shield", PartRule::block().priority(1));
        fight.victim(figure(&[("Heart", 0.0), ("Head", 1.0), ("Shield", 4.0), ("Leg", 3.0)]), rules);
        fight.blast(Attack::new(10.0).from_point(x(9.0)));
        let hits = fight.run(3, 60);
        assert_eq!(
            hits.iter().map(|hit| (hit.part.as_deref(), hit.damage)).collect::<Vec<_>>(),
            [(Some(part), damage)]
        );
    }
}

#[test]
fn a_hit_names_attacker_owner_victim_part_point_and_normal_though_the_owner_is_gone() {
    let mut fight = Fight::new();
    fight.world.report_contacts(BLADE, BODY);
    let victim = fight.victim(figure(&[("Head", 0.0)]), healthy());
    let archer = fight.world.spawn(Actor::kinematic()).unwrap();
    let arrow = Actor::kinematic().at(x(2.0)).owner(archer).volume(Volume::sphere(0.1, BLADE).swept());
    let arrow = fight.weapon(arrow, Attack::new(10.0));
    fight.world.despawn(archer).unwrap();

    let hit = fight.swing_to(arrow, x(-2.0)).remove(0);
    assert_eq!((hit.attacker, hit.owner, hit.victim, hit.part.as_deref()), (arrow, archer, victim, Some("Head")));
    let contact = hit.contact.unwrap();
    assert!(contact.point.distance(x(0.3)) < 0.01 && contact.normal.distance(Vec3::X) < 0.01, "{contact:?}");
    assert!((hit.time / f64::from(TICK) - 0.4).abs() < 0.01);
}
