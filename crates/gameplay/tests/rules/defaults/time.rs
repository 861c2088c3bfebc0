use hitmask_gameplay::HitPhase;

use super::*;

#[test]
fn a_window_of_three_frames_is_live_in_three_steps() {
    for (mut bout, first) in (0..8).flat_map(|first| bouts().map(move |bout| (bout, first))) {
        let (dt, glove) = (bout.dt(), Actor::kinematic().volume(Volume::sphere(0.5, BLADE)));
        let hero = bout.world.spawn(glove).unwrap();
        bout.begin(hero, &Move::new(1.0).window(first as f32 * dt..(first + 3) as f32 * dt, hero, Attack::new(1.0)));
        // Each step has a victim of its own.
        let live = (0..14).filter(|_| {
            let victim = bout.enemy(x(0.0));
            let hits = bout.steps(1);
            bout.world.despawn(victim).unwrap();
            !hits.is_empty()
        });
        assert_eq!(live.collect::<Vec<_>>(), [first, first + 1, first + 2]);
    }
}

#[test]
fn a_stun_of_twelve_frames_lasts_twelve_steps() {
    for (mut bout, wait) in (0..8).flat_map(|wait| bouts().map(move |bout| (bout, wait))) {
        let state = healthy().with_stun(12.0 * bout.dt()).unwrap();
        let victim = bout.victim(Actor::fixed().volume(Volume::sphere(0.5, BODY)), state);
        bout.steps(wait);
        bout.blast(Attack::new(1.0));
        bout.steps(11);
        assert_eq!(bout.combat.state(victim).unwrap().phase(), HitPhase::Hit);
        bout.steps(1);
        assert_eq!(bout.combat.state(victim).unwrap().phase(), HitPhase::Idle);
    }
}

#[test]
fn a_dodge_that_covers_every_active_frame_is_not_hit() {
    for (mut bout, last) in (4..14u8).flat_map(|last| bouts().map(move |bout| (bout, f32::from(last)))) {
        let ((red, blue), dt) = (bout.boxers(healthy()), bout.dt());
        bout.begin(
            red.actor,
            &red.reaching([(0.0, 1.0)]).window((last - 3.0) * dt..last * dt, red.fist, Attack::new(1.0)),
        );
        bout.state(blue.actor).set_invulnerable_for(last * dt).unwrap();
        assert_eq!(bout.second(), []);
    }
}

#[test]
fn a_window_of_no_length_is_one_instant() {
    for (mut bout, (instant, hits)) in
        [(0.51, 1), (0.2, 0)].into_iter().flat_map(|it| bouts().map(move |bout| (bout, it)))
    {
        let (red, _) = bout.boxers(healthy());
        let jab = red.reaching([(0.5, 0.0), (0.51, 1.0), (0.52, 0.0)]);
        bout.begin(red.actor, &jab.window(instant..instant, red.fist, Attack::new(1.0)));
        assert_eq!(struck(&bout.second()), vec![("Torso", 510); hits]);
    }
}

#[test]
fn equal_blows_trade_even_if_they_kill() {
    for mut bout in bouts() {
        let (red, blue) = bout.boxers(stunnable());
        bout.begin(red.actor, &red.punch(0.11, 1.0, Attack::new(100.0)));
        bout.begin(blue.actor, &blue.punch(0.11, -1.0, Attack::new(100.0)));
        assert_eq!(struck(&bout.second()), [("Torso", 230); 2]);
        assert_eq!([bout.health(red.actor), bout.health(blue.actor)], [0.0; 2]);
    }
}

#[test]
fn a_clash_is_settled_before_the_hits_of_its_instant() {
    for (strengths, healths) in [([10.0, 10.0], [100.0, 100.0]), ([20.0, 10.0], [100.0, 80.0])] {
        for mut bout in bouts() {
            bout.world.report(BLADE, BLADE);
            bout.combat.report_clashes(true);
            let (red, blue) = bout.both(|it| it.boxer(x(0.0), stunnable()), |it| it.boxer(x(0.7), stunnable()));
            // Each fist is in the other, and in the other's body, as the windows open.
            for (boxer, reach, damage) in [(&red, 0.35, strengths[0]), (&blue, -0.35, strengths[1])] {
                let attack = Attack::new(damage).tag(damage as u64);
                bout.begin(boxer.actor, &boxer.reaching([(0.0, reach)]).window(0.1..0.2, boxer.fist, attack));
            }
            let loses = |hit: &Hit| hit.outcome == HitOutcome::Clashed && hit.tag == 10;
            bout.judged_steps(bout.rate, |hit| if loses(hit) { Verdict::Parry } else { Verdict::Land });
            assert_eq!([bout.health(red.actor), bout.health(blue.actor)], healths);
        }
    }
}

#[test]
fn of_victims_that_are_met_at_once_the_nearest_comes_first_and_his_parry_spares_nobody() {
    for (mut bout, targets) in [1, 2].into_iter().flat_map(|targets| bouts().map(move |bout| (bout, targets))) {
        let (near, far) = bout.both(|it| it.enemy(x(1.0)), |it| it.enemy(x(-2.0)));
        bout.blast(Attack::new(1.0).max_targets(targets));
        let hits = bout.judged_steps(2, |hit| if hit.victim == near { Verdict::Parry } else { Verdict::Land });
        assert_eq!(outcomes(&hits), [(near, HitOutcome::Parried), (far, HitOutcome::Hurt)][..targets as usize]);
    }
}
