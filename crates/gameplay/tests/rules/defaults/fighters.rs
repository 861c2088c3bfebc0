use hitmask_gameplay::Damage;

use super::*;

#[test]
fn a_death_or_a_stun_ends_a_move_even_a_few_milliseconds_before_it_lands() {
    for (damage, outcome) in [(100.0, HitOutcome::Killed), (1.0, HitOutcome::Hurt)] {
        for mut bout in bouts() {
            let (red, blue) = bout.boxers(stunnable());
            bout.begin(red.actor, &red.punch(0.1, 1.0, Attack::new(damage)));
            bout.begin(blue.actor, &blue.punch(0.103, -1.0, Attack::new(damage)));
            assert_eq!(outcomes(&bout.second()), [(blue.actor, outcome)]);
        }
    }
}

#[test]
fn a_stun_of_no_length_ends_nothing_and_a_time_for_a_trade_delays_the_end() {
    for (state, trade, hits) in [(healthy(), 0.0, 2), (stunnable(), 0.06, 2), (stunnable(), 0.04, 1)] {
        for mut bout in bouts() {
            let (red, blue) = bout.boxers(state.clone());
            bout.begin(red.actor, &red.punch(0.1, 1.0, Attack::new(1.0)));
            bout.begin(blue.actor, &blue.punch(0.15, -1.0, Attack::new(1.0).interruptible(trade)));
            assert_eq!(bout.second().len(), hits);
        }
    }
}

#[test]
fn one_who_is_down_already_has_no_time_for_a_trade_unless_a_shot_felled_him_at_that_instant() {
    for (damage, is_move) in [100.0, 1.0].into_iter().flat_map(|damage| [(damage, true), (damage, false)]) {
        for (steps_since, hits) in [(0, 1), (1, 0)] {
            for mut bout in bouts() {
                let (red, blue) = bout.boxers(stunnable());
                let (shot, Fight { world, combat }) = (Query::ray(x(9.0), Vec3::NEG_X, 9.0, BODY), &mut *bout);
                assert_eq!(
                    victims_of(&combat.shoot(world, red.actor, shot, Attack::new(damage), land).unwrap()),
                    [blue.actor]
                );
                bout.steps(steps_since);
                let blow = Attack::new(1.0).interruptible(0.9);
                if is_move {
                    bout.begin(blue.actor, &blue.punch(0.1, -1.0, blow));
                } else {
                    bout.start(blue.fist, blow);
                    bout.world.set_velocity(blue.actor, x(-3.0)).unwrap();
                }
                assert_eq!(bout.second().len(), hits, "{damage} damage, {steps_since} steps before");
            }
        }
    }
}

#[test]
fn a_stun_ends_a_move_with_no_windows() {
    for mut bout in bouts() {
        let knight = bout.boxer(x(0.0), stunnable());
        bout.begin(knight.actor, &Move::new(0.6));
        let arrow =
            |arrives: f32| move |it: &mut Bout| it.ball(x(0.31 + 10.0 * arrives), x(-10.0), 0.01, Attack::new(1.0));
        bout.both(arrow(0.19), arrow(0.21));
        let guards = |hit: &Hit| hit.victim_move.is_some_and(|played| played.time >= 0.2);
        let hits = bout.judged_steps(bout.rate, |hit| if guards(hit) { Verdict::Parry } else { Verdict::Land });
        assert_eq!(outcomes(&hits), [(knight.actor, HitOutcome::Hurt); 2]);
    }
}

#[test]
fn death_ends_the_attack_of_what_he_holds_and_not_of_what_he_has_thrown() {
    for (damage, hits) in [(Damage::new(100.0), 1), (Damage::new(1.0), 2)] {
        for mut bout in bouts() {
            let (red, blue) = bout.boxers(stunnable());
            bout.start(blue.fist, Attack::new(1.0));
            bout.world.set_velocity(blue.actor, x(-1.0)).unwrap();
            let knife = bout.ball(x(1.0), x(-1.0), 0.01, Attack::new(1.0));
            bout.world.set_owner(knife, blue.actor).unwrap();
            bout.begin(red.actor, &red.punch(0.0, 1.0, Attack::new(damage)));
            bout.second();
            assert_eq!(bout.health(red.actor), 100.0 - hits as f32);
        }
    }
}

#[test]
fn a_weapon_with_no_owner_does_not_hit_its_wielder() {
    for mut bout in bouts() {
        let (red, blue) = bout.boxers(healthy());
        bout.begin(red.actor, &red.punch(0.1, 0.1, Attack::new(1.0)));
        bout.start(blue.fist, Attack::new(1.0));
        assert_eq!(bout.second(), []);
    }
}

#[test]
fn one_who_climbs_a_giant_can_strike_him() {
    for mut bout in bouts() {
        let (climber, giant) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.enemy(x(1.0)));
        bout.world.attach(climber.actor, giant, x(-1.0)).unwrap();
        bout.begin(climber.actor, &climber.punch(0.1, 1.0, Attack::new(1.0)));
        assert_eq!(victims_of(&bout.second()), [giant]);
    }
}

#[test]
fn a_blow_that_the_game_ignores_gives_no_perfect_dodge() {
    for (verdict, evasions) in [(Verdict::Land, 1), (Verdict::Ignore, 0)] {
        for mut bout in bouts() {
            let (red, blue) = bout.boxers(healthy());
            bout.combat.report_evasions(true);
            bout.state(blue.actor).set_invulnerable_for(1.0).unwrap();
            bout.begin(red.actor, &red.punch(0.1, 1.0, Attack::new(1.0)));
            assert_eq!(
                outcomes(&bout.judged_steps(bout.rate, |_| verdict)),
                vec![(blue.actor, HitOutcome::Evaded); evasions]
            );
        }
    }
}
