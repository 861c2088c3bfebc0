//! Dodges, guards and armour.

use std::f32::consts::PI;

use HitOutcome::{Blocked, Hurt, Parried};

use super::*;

/// A punch from -X that lands at 0.2 s, on one who plays this move. It gives the hits, and the two boxers.
fn punched(bout: &mut Bout, played: &Move, attack: Attack) -> (Vec<Hit>, Boxer, Boxer) {
    let (a, b) = bout.boxers(stunnable());
    bout.begin(a.actor, &a.reaching([(0.1, 0.0), (0.25, 0.9)]).window(0.1..0.4, a.fist, attack));
    bout.begin(b.actor, played);
    (bout.steps(bout.rate / 3 * 2), a, b)
}

#[test]
fn a_dodge_evades_from_its_start_and_a_fist_that_is_still_there_lands_at_its_end() {
    for (span, expected) in [(0.2..0.4, vec![]), (0.19..0.31, vec![310]), (0.21..0.5, vec![200]), (0.0..0.2, vec![200])]
    {
        for mut bout in bouts() {
            // A little early, since a touch has a tolerance.
            let span = span.start - if span.start == 0.2 { 1e-4 } else { 0.0 }..span.end;
            assert_eq!(times(&punched(&mut bout, &Move::new(1.0).invulnerable(span), Attack::new(1.0)).0), expected);
        }
    }
}

#[test]
fn a_dodge_that_is_queued_evades_from_the_instant_at_which_it_starts() {
    for (delay, count) in [(0.198, 0), (0.202, 1)] {
        for mut bout in bouts() {
            let (a, b) = bout.boxers(stunnable());
            bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(1.0)));
            bout.queue(b.actor, &Move::new(0.5).invulnerable(0.0..0.4), delay);
            assert_eq!(bout.second().len(), count);
        }
    }
}

#[test]
fn a_guard_stops_only_what_comes_from_within_its_arc_and_during_its_span() {
    let (front, slant) = (Guard::block(1.0).facing(-Vec3::X), Vec3::new(-1.0, 5.0, 1.0));
    let cases = [
        (0.1..0.3, front, Blocked),
        (0.0..0.19, front, Hurt),
        (0.1..0.3, Guard::parry(1.0).facing(-Vec3::X), Parried),
        (0.1..0.3, Guard::block(PI - 0.1), Hurt),
        (0.1..0.3, Guard::block(PI / 2.0 + 0.1).facing(slant), Blocked),
        (0.1..0.3, Guard::block(PI / 2.0 - 0.1).facing(slant), Hurt),
        (0.1..0.3, Guard::block(2.0 * PI).facing(Vec3::X), Blocked),
    ];
    for (span, guard, outcome) in cases {
        for mut bout in bouts() {
            let (hits, a, b) = punched(&mut bout, &Move::new(1.0).guard(span.clone(), guard), Attack::new(7.0));
            assert_eq!(outcomes(&hits), [(b.actor, outcome)]);
            assert_eq!(
                (bout.health(b.actor), hits[0].absorbed),
                if outcome == Hurt { (93.0, 0.0) } else { (100.0, 7.0) }
            );
            assert_eq!(bout.combat.playing(a.actor).is_none(), outcome == Parried);
        }
    }
}

#[test]
fn a_guard_blocks_an_arrow_that_grazes_it_from_the_front_and_a_shot_but_no_fire() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(healthy());
        bout.begin(b.actor, &Move::new(2.0).guard(0.0..2.0, Guard::block(0.5).facing(-Vec3::X)));
        let shot = bout
            .with(|it, world| it.shoot(world, a.actor, Query::ray(x(0.0), Vec3::X, 9.0, BODY), Attack::new(1.0), land));
        bout.with(|it, world| {
            it.fire(world, a.actor, Projectile::new(Attack::new(1.0), BLADE, 9.0), Vec3::Z * 0.3, Vec3::X)
        });
        bout.ball(x(0.6), Vec3::ZERO, 0.2, Attack::new(1.0).rehit_every(5.0));
        assert_eq!(outcomes(&[shot, bout.second()].concat()), [Blocked, Hurt, Blocked].map(|it| (b.actor, it)));
    }
}

#[test]
fn an_unblockable_attack_passes_a_guard_and_a_shield() {
    for mut bout in bouts() {
        let tree = balls([("Shield", x(-0.5), 0.2), ("Body", x(0.0), 0.2)]);
        let knight = bout.figure(x(2.0), &tree, Victim::new(healthy()).part("Shield", PartRule::block()));
        let (a, attack) = (bout.boxer(x(0.0), healthy()), Attack::new(1.0).unblockable());
        bout.begin(knight, &Move::new(1.0).guard(0.0..1.0, Guard::parry(2.0 * PI)));
        bout.begin(a.actor, &a.punch(0.1, 2.0, attack));
        let shot =
            bout.with(|it, world| it.shoot(world, a.actor, Query::ray(x(0.0), Vec3::X, 9.0, BODY), attack, land));
        let hits = [shot, bout.second()].concat();
        assert_eq!((struck(&hits), bout.health(knight)), (vec![("Body", 0), ("Body", 270)], 98.0));
    }
}

#[test]
fn a_verdict_can_break_a_guard() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(healthy());
        bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(7.0)));
        bout.begin(b.actor, &Move::new(1.0).guard(0.0..1.0, Guard::parry(2.0 * PI)));
        let rate = bout.rate;
        let hits = bout.judged_steps(rate / 3, |hit| {
            (hit.outcome, hit.damage, hit.absorbed) = (Hurt, hit.absorbed, 0.0);
            Verdict::Land
        });
        assert_eq!((outcomes(&hits), bout.health(b.actor)), (vec![(b.actor, Hurt)], 93.0));
        assert!(bout.combat.playing(a.actor).is_some());
    }
}

#[test]
fn armour_takes_the_damage_and_no_stun_so_the_move_goes_on() {
    for (span, goes_on) in [(0.1..0.3, true), (0.21..0.3, false)] {
        for mut bout in bouts() {
            let (hits, _, b) = punched(&mut bout, &Move::new(1.0).armour(span.clone()), Attack::new(7.0));
            assert_eq!((hits[0].stun.is_none(), bout.combat.playing(b.actor).is_some()), (goes_on, goes_on));
            assert_eq!(bout.health(b.actor), 93.0);
        }
    }
}

#[test]
fn one_who_is_parried_plays_his_reaction_from_that_instant() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(healthy());
        bout.with(|it, world| it.set_reaction(world, a.actor, Reaction::Parried, &Move::new(0.3).mark(0.0, 1)));
        bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(1.0)));
        bout.queue(a.actor, &Move::new(0.3).mark(0.0, 2), 0.0);
        bout.begin(b.actor, &Move::new(1.0).guard(0.0..1.0, Guard::parry(2.0 * PI)));
        assert_eq!(bout.marks(), [(1, 200), (2, 500)]);
    }
}

#[test]
fn an_attack_and_a_dodge_that_end_at_one_instant_leave_no_gap_for_a_hit() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(stunnable());
        bout.begin(
            a.actor,
            &a.reaching([(0.0, 1.0)]).window(0.0..0.5, a.fist, Attack::new(1.0)).invulnerable(0.0..0.5),
        );
        bout.ball(x(0.5), Vec3::ZERO, 1.0, Attack::new(1.0));
        let hits = bout.judged_steps(2, |hit| if hit.victim == b.actor { Verdict::Parry } else { Verdict::Land });
        assert_eq!(outcomes(&hits), [(b.actor, Parried); 2]);
    }
}
