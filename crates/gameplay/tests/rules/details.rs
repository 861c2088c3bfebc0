//! What a hit says of its weapon and its part, and the attacks that come from a point or from a query.

use hitmask_gameplay::{HitOutcome::*, Move, PartRule, Verdict};
use hitmask_physics::{Pose3, Propagation, Quat, Query, Shape, TreeNode, VolumeTree};

use crate::stage::*;
use crate::*;

/// Balls of radius 0.1 along X: an arm at 0 and a head at 0.3, which counts three times and has priority.
fn arm_and_head(fight: &mut Fight, actor: Actor) -> ActorId {
    let mut nodes = VolumeTree::builder();
    for (name, at) in [("Arm", 0.0), ("Head", 0.3)] {
        nodes.add(None, TreeNode::new(name).at(x(at)).bound(Shape::sphere(0.1), Propagation::None));
    }
    let victim = Victim::new(healthy()).part("Head", PartRule::multiplier(3.0).priority(1));
    fight.victim(actor.volume(Volume::tree(&nodes.build().unwrap(), BODY)), victim)
}

fn assert_at(found: Option<Vec3>, expected: Vec3, tolerance: f32) {
    assert!(found.is_some_and(|found| found.distance(expected) < tolerance), "{found:?} for {expected}");
}

#[test]
fn the_contact_is_on_the_part_that_decides_at_any_rate() {
    for beat in beats() {
        let mut fight = Fight::new();
        arm_and_head(&mut fight, Actor::fixed());
        fight.weapon(
            Actor::kinematic().at(x(-2.3)).velocity(x(30.0)).volume(Volume::sphere(0.01, BLADE).swept()),
            Attack::new(10.0),
        );
        let hits = fight.fight(beat, 0.3);
        assert_eq!((hits.len(), hits[0].part.as_deref()), (1, Some("Arm")), "{beat:?}");
        assert_at(hits[0].contact.map(|it| it.point), x(-0.1), 1e-3);
        assert_at(hits[0].local_contact.map(|it| it.point), x(-0.1), 1e-3);
        assert_at(hits[0].weapon_velocity, x(30.0), 0.01);
    }
}

#[test]
fn an_arrow_sticks_in_the_same_spot_of_a_swinging_leg_at_any_rate() {
    for beat in beats() {
        let mut fight = Fight::new();
        fight.world.report_contacts(BLADE, BODY);
        let mut nodes = VolumeTree::builder();
        let leg = nodes.add(
            None,
            TreeNode::new("Leg").bound_at(
                Vec3::NEG_Y * 0.5,
                Shape::cuboid(Vec3::new(0.2, 0.5, 0.1)),
                Propagation::None,
            ),
        );
        let runner = fight
            .victim(Actor::kinematic().velocity(x(2.0)).volume(Volume::tree(&nodes.build().unwrap(), BODY)), healthy());
        let body = fight.volume(runner, 0);
        // After 0.1 s the runner is at x = 0.2, and his leg has swung by 0.5 rad.
        let bone = Pose3::from_parts(x(0.2), Quat::from_rotation_z(0.5));
        let spot = Vec3::new(0.05, -0.7, 0.1);
        let arrow = Actor::kinematic().at(bone * spot + Vec3::Z * 5.0).velocity(Vec3::NEG_Z * 50.0);
        let arrow = fight.weapon(arrow.volume(Volume::sphere(0.0, BLADE).swept()), Attack::new(10.0));
        let (mut hits, mut dt) = (Vec::new(), (1.0 - beat.phase) / beat.rate as f32);
        while hits.is_empty() {
            fight.world.pose_node(body, leg, Quat::from_rotation_z(5.0 * (fight.world.time() as f32 + dt))).unwrap();
            (hits, dt) = (fight.step(dt), 1.0 / beat.rate as f32);
        }
        let (hit, local) = (&hits[0], hits[0].local_contact.unwrap());
        assert_eq!((hit.node, hit.weapon_volume), (Some(leg), Some(fight.volume(arrow, 0))));
        assert_at(Some(local.point), spot, 1e-3);
        assert_at(Some(local.normal), Vec3::Z, 1e-3);
        assert_at(hit.bone_pose.map(|pose| pose * spot), bone * spot, 1e-3);
    }
}

#[test]
fn a_move_gives_the_velocity_of_the_blade_where_it_cuts() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        fight.post(90.0);
        let slash = fencer.slash([10.0, 200.0], Attack::new(10.0));
        fight.play(fencer, &slash);
        let hit = &fight.fight(beat, 1.0)[0];
        let speed = 1.5 * (2.0 * 350.0 * time_of(90.0)).to_radians();
        assert_at(hit.weapon_velocity, x(-speed), 0.02 * speed);
        assert_at(hit.contact.map(|it| it.point.with_y(0.0)), at_angle(90.0, 1.5), 3e-3);
    }
}

/// A body at the origin, whose own actor carries a shield at +X.
fn guard(fight: &mut Fight) -> ActorId {
    let volumes = [Volume::sphere(0.4, BODY), Volume::cuboid(Vec3::new(0.02, 0.5, 0.4), BODY).at(x(0.6))];
    let (guard, [_, shield]) = fight.world.spawn_with(Actor::fixed(), volumes).unwrap();
    let rules = Victim::new(healthy()).volume(shield, PartRule::block());
    fight.combat.add_victim(&fight.world, guard, rules).unwrap();
    guard
}

#[test]
fn only_a_shield_between_a_blast_and_the_body_blocks_it() {
    for (point, outcome) in [
        (x(3.0), Blocked),
        (Vec3::new(3.0, 0.0, 1.5), Blocked),
        (x(-3.0), Hurt),
        (Vec3::new(1.0, 0.0, 2.0), Hurt),
        (Vec3::ZERO, Hurt),
    ] {
        let mut fight = Fight::new();
        guard(&mut fight);
        let grenade = fight.world.spawn(Actor::fixed()).unwrap();
        let attack = Attack::new(10.0).from_point(point);
        let caught = fight.world.query(&Query::shape(Shape::sphere(5.0), point, BODY)).unwrap();
        let dealt = fight.combat.deal(&fight.world, grenade, attack, &caught, land).unwrap();
        fight.weapon(Actor::fixed().at(point).volume(Volume::sphere(5.0, BLADE)), attack);
        let outcomes: Vec<_> = dealt.iter().chain(&fight.step(TICK)).map(|hit| hit.outcome).collect();
        assert_eq!(outcomes, [outcome; 2], "{point}");
    }
}

#[test]
fn a_dealt_shot_minds_parts_shields_invulnerability_caps_and_verdicts() {
    let mut fight = Fight::new();
    fight.combat.report_evasions(true);
    let shooter = fight.world.spawn(Actor::kinematic()).unwrap();
    let gun = fight.world.spawn(Actor::kinematic().owner(shooter)).unwrap();
    let (guard, figure) = (
        guard(&mut fight),
        arm_and_head(
            &mut fight,
            Actor::fixed().at(Pose3::from_parts(x(-2.0), Quat::from_rotation_y(std::f32::consts::PI))),
        ),
    );
    let [rolling, fourth, fifth] = [-4.0, -6.0, -8.0].map(|at| fight.enemy(x(at)));
    fight.state(rolling).set_invulnerable_for(1.0).unwrap();
    let on_the_line = fight.world.query(&Query::ray(x(5.0), Vec3::NEG_X, 50.0, BODY)).unwrap();
    let mut shoot = |attack: Attack, judge: &dyn Fn(&mut Hit) -> Verdict| {
        fight.combat.deal(&fight.world, gun, attack, &on_the_line, judge)
    };

    let hits = shoot(Attack::new(10.0).max_targets(3), &land).unwrap();
    let told: Vec<_> = hits.iter().map(|hit| (hit.victim, hit.outcome, hit.damage)).collect();
    assert_eq!(told, [(guard, Blocked, 0.0), (figure, Hurt, 10.0), (rolling, Evaded, 0.0), (fourth, Hurt, 10.0)]);
    assert_eq!((hits[1].attacker, hits[1].owner, hits[1].weapon_volume), (gun, shooter, None));
    assert_at(hits[1].contact.map(|it| it.point), x(-1.9), 1e-3);
    assert_at(hits[1].contact.map(|it| it.normal), Vec3::X, 1e-3);
    assert_at(hits[1].local_contact.map(|it| it.point), x(-0.1), 1e-3);

    let parry = |hit: &mut Hit| if hit.victim == fourth { Verdict::Parry } else { Verdict::Land };
    let hits = shoot(Attack::new(10.0), &parry).unwrap();
    assert_eq!((hits[1].part.as_deref(), hits.len(), hits[3].outcome), (Some("Arm"), 4, Parried));
    let spoil = |hit: &mut Hit| {
        hit.stun = (hit.victim == fifth).then_some(-1.0);
        Verdict::Land
    };
    assert!(shoot(Attack::new(10.0), &spoil).is_err());
    assert_eq!([guard, figure, rolling, fourth, fifth].map(|it| fight.health(it)), [100.0, 80.0, 100.0, 90.0, 100.0]);
}

#[test]
fn a_victim_that_is_removed_and_added_again_can_be_hit_by_the_same_swing() {
    let mut fight = Fight::new();
    let (pooled, fencer) = (fight.enemy(x(1.0)), fight.fencer(Vec3::ZERO));
    fight.combat.remove_victim(fencer.actor);
    fight.blast(Attack::new(1.0));
    fight.play(fencer, &Move::new(1.0).and(fencer.blade, Attack::new(1.0)));
    for _ in 0..2 {
        assert_eq!((fight.frame(TICK, land).len(), fight.frame(TICK, land).len()), (2, 0));
        let state = fight.combat.remove_victim(pooled).unwrap();
        fight.combat.add_victim(&fight.world, pooled, state).unwrap();
    }
}

#[test]
fn a_part_rule_that_names_no_part_is_found() {
    let mut fight = Fight::new();
    let figure = arm_and_head(&mut fight, Actor::fixed());
    assert_eq!(fight.combat.unmatched_parts(&fight.world, figure), [""; 0]);
    let rules =
        ["head", "Head", "Leg"].into_iter().fold(Victim::default(), |it, name| it.part(name, PartRule::block()));
    fight.combat.add_victim(&fight.world, figure, rules).unwrap();
    assert_eq!(fight.combat.unmatched_parts(&fight.world, figure), ["Leg", "head"]);
}
