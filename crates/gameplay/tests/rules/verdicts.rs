//! Verdicts, evasions, clashes and interruptions, at every rate and phase.

use hitmask_gameplay::{Damage, HitOutcome::*, HitPhase, Move, PartRule, Verdict};
use hitmask_physics::{Pose3, Quat};

use crate::stage::*;
use crate::*;

#[test]
fn a_judge_sees_the_tag_and_can_change_block_ignore_or_parry_and_a_parry_ends_the_whole_move() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let posts = [110.0, 120.0, 130.0, 140.0, 141.0, 205.0].map(|angle| fight.post(angle));
        let cut = Attack::new(Damage::new(10.0).stunning_for(5.0)).tag(7);
        fight.play(fencer, &fencer.slash([100.0, 200.0], cut).window(time_of(200.0)..1.0, fencer.blade, cut));
        let judge = |hit: &mut Hit| {
            assert_eq!((hit.tag, hit.damage, hit.stun, hit.outcome), (7, 10.0, Some(5.0), Hurt));
            (hit.damage, hit.stun) = (25.0, Some(2.0));
            [Verdict::Land, Verdict::Block, Verdict::Ignore, Verdict::Parry]
                [posts.iter().position(|&it| it == hit.victim).unwrap()]
        };
        let hits = fight.fight_on(beat, 0.9, judge, |_, _| {});
        let told: Vec<_> = hits.iter().map(|hit| (hit.victim, hit.outcome, hit.damage, hit.absorbed)).collect();
        assert_eq!(
            told,
            [(posts[0], Hurt, 25.0, 0.0), (posts[1], Blocked, 0.0, 25.0), (posts[3], Parried, 0.0, 25.0)],
            "{beat:?}"
        );
        assert_eq!(posts.map(|post| fight.health(post)), [75.0, 100.0, 100.0, 100.0, 100.0, 100.0]);
        assert_near(fight.state(posts[0]).stun_left(), time_of(110.0) + 2.0 - 0.9, beat);
        assert_eq!((fight.state(posts[1]).phase(), fight.combat.move_time(fencer.actor, 0.0)), (HitPhase::Idle, None));
    }
}

#[test]
fn a_shield_says_what_it_absorbed_and_a_judge_can_let_some_through_or_make_a_hit_fatal() {
    for (chip, outcome, health) in [(0.0, Blocked, 100.0), (0.25, Blocked, 90.0), (3.0, Killed, 0.0)] {
        let mut fight = Fight::new();
        let (guard, [shield]) = fight.world.spawn_with(Actor::fixed(), [Volume::sphere(1.0, BODY)]).unwrap();
        fight.combat.add_victim(&fight.world, guard, Victim::new(healthy()).volume(shield, PartRule::block())).unwrap();
        fight.blast(Attack::new(40.0));
        let hits = fight.frame(TICK, |hit| {
            hit.damage = hit.absorbed * chip;
            Verdict::Land
        });
        assert_eq!((hits[0].outcome, hits[0].absorbed, fight.health(guard)), (outcome, 40.0, health));
    }
}

#[test]
fn a_verdict_with_a_bad_number_is_an_error_and_no_hit_of_that_step_has_landed() {
    let mut fight = Fight::new();
    let enemies = [0.0, 1.0].map(|at| fight.enemy(x(at)));
    fight.step(TICK);
    fight.blast(Attack::new(10.0));
    fight.world.step(TICK).unwrap();
    let before = fight.combat.clone();
    let spoil = |hit: &mut Hit| {
        hit.damage = if hit.victim == enemies[1] { f32::NAN } else { hit.damage };
        Verdict::Land
    };
    assert!(
        fight.combat.update_judged(&fight.world, spoil).unwrap_err().to_string().contains("the damage that a verdict")
    );
    assert_eq!(fight.combat, before);
    assert_eq!(victims_of(&fight.combat.update(&fight.world).unwrap()), enemies);
}

#[test]
fn an_evasion_is_listed_once_if_asked_for_and_the_swing_lands_when_the_roll_ends() {
    for (beat, asks) in beats().flat_map(|beat| [(beat, true), (beat, false)]) {
        let mut fight = Fight::new();
        fight.combat.report_evasions(asks);
        let fencer = fight.fencer(Vec3::ZERO);
        let (roller, giant) =
            (fight.post(120.0), fight.victim(Actor::fixed().volume(Volume::sphere(3.0, BODY)), healthy()));
        [roller, giant].into_iter().for_each(|it| fight.state(it).set_invulnerable_for(0.7).unwrap());
        fight.play(fencer, &fencer.slash([100.0, 200.0], Attack::new(10.0)));
        let hits = fight.fight(beat, 1.0);
        let expected =
            [(giant, Evaded, 10.0, time_of(100.0)), (roller, Evaded, 10.0, time_of(120.0)), (giant, Hurt, 0.0, 0.7)];
        let expected = &expected[if asks { 0 } else { 2 }..];
        assert_eq!(hits.len(), expected.len(), "{beat:?}: {hits:?}");
        for (hit, &(victim, outcome, absorbed, time)) in hits.iter().zip(expected) {
            assert_eq!((hit.victim, hit.outcome, hit.absorbed), (victim, outcome, absorbed), "{beat:?}");
            assert_near(hit.time, time, beat);
        }
        assert_eq!([roller, giant].map(|it| fight.health(it)), [100.0, 90.0]);
    }
}

/// Two fencers, 3 m apart, whose swords swing towards each other and cross after about 0.4 s. Each then reaches a post.
fn crossing_swords(fight: &mut Fight, second_opens: f32) -> [Fencer; 2] {
    fight.world.report_contacts(BLADE, BLADE);
    fight.combat.report_clashes(true);
    let facing = |degrees: f32, at: f32| Pose3::from_parts(x(at), Quat::from_rotation_y(degrees.to_radians()));
    let fencers = [fight.fencer(facing(-100.0, 0.0)), fight.fencer(facing(280.0, 3.0))];
    fight.post(60.0);
    fight.play(fencers[0], &Move::new(1.0).window(0.1..0.8, fencers[0].blade, Attack::new(10.0).tag(1)));
    fight.play(
        fencers[1],
        &Move::new(1.0).tag(BACKHAND).window(second_opens..0.8, fencers[1].sword, Attack::new(10.0).tag(2)),
    );
    fencers
}

#[test]
fn swords_clash_once_and_only_while_both_windows_are_open_and_a_parry_ends_that_side_alone() {
    // The tips meet when each sword is 41.4° from the line between the fencers.
    let meet = time_of(100.0 - (1.5f32 / 2.0).acos().to_degrees());
    for beat in beats() {
        for (second_opens, verdict, outcomes) in [
            (0.1, Verdict::Land, &[Clashed, Clashed, Hurt][..]),
            (0.1, Verdict::Parry, &[Clashed, Clashed]),
            (0.75, Verdict::Land, &[Hurt]),
        ] {
            let mut fight = Fight::new();
            let [first, second] = crossing_swords(&mut fight, second_opens);
            let judge = |hit: &mut Hit| if (hit.outcome, hit.tag) == (Clashed, 1) { verdict } else { Verdict::Land };
            let mut hits = fight.fight_on(beat, 0.9, judge, |_, _| {});
            assert_eq!(hits.iter().map(|hit| hit.outcome).collect::<Vec<_>>(), outcomes, "{beat:?}, {verdict:?}");
            assert!(fight.combat.move_time(second.actor, 0.0).is_some());
            hits.retain(|hit| hit.outcome == Clashed);
            hits.sort_by_key(|hit| hit.tag);
            for (hit, (mine, theirs)) in hits.iter().zip([(first, second), (second, first)]) {
                assert_eq!((hit.owner, hit.victim, hit.volume), (mine.actor, theirs.actor, theirs.blade));
                assert_near(hit.time, meet, beat);
                assert_near(hit.contact.unwrap().point.x, 1.5, beat);
            }
        }
    }
}

#[test]
fn a_sword_clashes_with_an_arrow_that_is_a_live_attack() {
    for beat in beats() {
        let mut fight = Fight::new();
        fight.world.report(BLADE, BLADE);
        fight.combat.report_clashes(true);
        let fencer = fight.fencer(Vec3::ZERO);
        let arrow = fight.blade(at_angle(150.0, 1.0), Attack::new(5.0).tag(9));
        fight.play(fencer, &fencer.slash([100.0, 200.0], Attack::new(10.0)));
        let hits =
            fight.fight_on(beat, 1.0, |hit| if hit.tag == 9 { Verdict::Parry } else { Verdict::Ignore }, |_, _| {});
        assert_eq!((hits.len(), hits[0].attacker, fight.combat.end_attack(arrow)), (1, arrow, false), "{beat:?}");
    }
}

#[test]
fn a_stun_or_a_death_ends_an_interruptible_attack_after_its_time_for_a_trade() {
    for (beat, damage) in beats().flat_map(|beat| [(beat, 10.0), (beat, 500.0)]) {
        // The fencer is struck as his sword passes 110°, which is 0.049 s before it reaches the post.
        for (trade, lands) in [(None, false), (Some(0.06), true), (Some(0.04), false), (Some(0.0), false)] {
            let mut fight = Fight::new();
            let fencer = fight.fencer(Vec3::ZERO);
            let post = fight.post(130.0);
            let bolt =
                Actor::kinematic().at(Vec3::new(0.0, 0.3, 0.02 + 10.0 * time_of(110.0))).velocity(Vec3::NEG_Z * 10.0);
            fight.weapon(bolt.volume(Volume::sphere(0.01, BLADE).swept()), Attack::new(damage));
            let cut = trade.into_iter().fold(Attack::new(10.0), Attack::interruptible);
            fight.play(fencer, &fencer.slash([100.0, 200.0], cut));
            let hits = fight.fight(beat, 0.9);
            assert_eq!(victims_of(&hits), [fencer.actor, post][..1 + usize::from(lands)], "{beat:?}, {trade:?}");
            assert_eq!(fight.combat.move_time(fencer.actor, 0.0), None);
        }
    }
}

#[test]
fn a_live_attack_ends_when_the_owner_of_its_weapon_is_hurt_by_the_game_but_not_if_he_keeps_his_poise() {
    for (damage, ends) in [(Damage::new(1.0), true), (Damage::new(1.0).without_stun(), false)] {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        fight.start(fencer.sword, Attack::new(10.0).interruptible(0.0));
        fight.step(TICK);
        fight.state(fencer.actor).hurt(damage).unwrap();
        fight.step(TICK);
        assert_eq!(fight.combat.end_attack(fencer.sword), !ends);
    }
}

#[test]
fn a_second_stun_puts_the_recovery_off_and_so_lets_a_later_blow_land_at_any_rate() {
    for rate in [1, 15, 144] {
        let mut fight = Fight::new();
        let state = healthy().with_stun(0.3).unwrap().with_recovery(5.0).unwrap();
        fight.victim(Actor::fixed().volume(Volume::sphere(0.5, BODY)), state);
        fight.state(fight.combat.victims().map(|it| it.0).collect::<Vec<_>>()[0]).hurt(1.0).unwrap();
        for arrives in [0.2, 0.45] {
            let bolt = Actor::kinematic().at(x(0.6 + 100.0 * arrives)).velocity(x(-100.0));
            fight.weapon(bolt.volume(Volume::sphere(0.1, BLADE).swept()), Attack::new(10.0));
        }
        assert_eq!(fight.run(rate, rate).len(), 2, "{rate} Hz");
    }
}

#[test]
fn a_hit_tells_how_far_the_victims_move_had_got_at_that_instant_and_a_fatal_one_does_not_stun() {
    let struck_at = time_of(90.0);
    for beat in beats() {
        for (duration, speed, expected) in [
            (2.0, 2.0, Some(2.0 * struck_at)),
            (struck_at + 0.005, 1.0, Some(struck_at)),
            (struck_at - 0.005, 1.0, None),
        ] {
            let mut fight = Fight::new();
            let (fencer, post) = (fight.fencer(Vec3::ZERO), fight.post(90.0));
            fight.play(fencer, &fencer.slash([10.0, 170.0], Attack::new(Damage::new(500.0).stunning_for(1.0))));
            fight.combat.play(&fight.world, post, &Move::new(duration).tag(9), speed).unwrap();
            let [hit] = &fight.fight(beat, 0.8)[..] else { panic!("{beat:?}") };
            assert_eq!(
                (hit.outcome, hit.stun, hit.victim_move.map(|it| it.tag)),
                (Killed, None, expected.and(Some(9)))
            );
            hit.victim_move.zip(expected).into_iter().for_each(|(played, time)| assert_near(played.time, time, beat));
        }
    }
}
