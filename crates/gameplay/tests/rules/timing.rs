use hitmask_gameplay::{Damage, HitPhase};

use crate::*;

#[test]
fn a_victim_invulnerable_for_30_ticks_and_in_a_hazard_from_tick_10_is_hit_in_tick_31() {
    // As `f32`s, some of these steps are a little long and some a little short.
    for (rate, start) in [15, 25, 30, 50, 60, 100, 144, 240].into_iter().flat_map(|rate| [(rate, 0.0), (rate, 9999.9)])
    {
        let mut fight = Fight::new();
        fight.step(start);
        let victim = fight.enemy(x(20.0));
        fight.state(victim).set_invulnerable_for(30.0 / rate as f32).unwrap();
        fight.blast(Attack::new(10.0));
        let hit_at = (1..=60).filter(|&tick| {
            fight.world.move_to(victim, x(if tick < 10 { 20.0 } else { 0.0 })).unwrap();
            !fight.run(1, rate).is_empty()
        });
        assert_eq!(hit_at.collect::<Vec<_>>(), [31], "at {rate} Hz");
    }
}

#[test]
fn a_victim_that_leaves_before_its_invulnerability_ends_is_spared() {
    let mut fight = Fight::new();
    let victim = fight.enemy(x(0.0));
    fight.state(victim).set_invulnerable_for(0.5).unwrap();
    fight.blast(Attack::new(10.0));
    fight.run(20, 60);
    fight.world.move_to(victim, x(20.0)).unwrap();
    assert_eq!(fight.run(60, 60), []);
}

#[test]
fn an_attack_can_ignore_invulnerability() {
    let mut fight = Fight::new();
    let victim = fight.enemy(x(0.0));
    fight.state(victim).set_invulnerable_for(f32::INFINITY).unwrap();
    fight.blast(Attack::new(10.0));
    fight.blast(Attack::new(Damage::new(25.0).ignoring_invulnerability()));
    fight.run(10, 60);
    assert_eq!(fight.health(victim), 75.0);
}

#[test]
fn a_stun_that_cuts_a_recovery_short_lets_a_waiting_attack_land() {
    let mut fight = Fight::new();
    let victim = fight.enemy(x(0.0));
    *fight.state(victim) = healthy().with_stun(0.1).unwrap().with_recovery(9.0).unwrap();
    fight.state(victim).hurt(0.0).unwrap();
    fight.step(0.2);
    let waiting = fight.blast(Attack::new(1.0));
    assert_eq!(fight.step(TICK), []);
    let breaker = fight.blade(x(-2.0), Attack::new(Damage::new(1.0).ignoring_invulnerability()));
    let hits = fight.swing_to(breaker, x(2.0));
    assert_eq!(hits.iter().map(|hit| hit.attacker).collect::<Vec<_>>(), [breaker, waiting]);
}

#[test]
fn each_stun_of_a_long_step_lets_the_waiting_attacks_of_its_own_victim_land() {
    let mut fight = Fight::new();
    let state = healthy().with_stun(0.01).unwrap().with_recovery(9.0).unwrap();
    let victims =
        [0.0, 2.0].map(|at| fight.victim(Actor::fixed().at(x(at)).volume(Volume::sphere(0.5, BODY)), state.clone()));
    let waiting = fight.blast(Attack::new(1.0).rehit_every(0.05));
    let breaker = fight.blade(x(2.0), Attack::new(Damage::new(1.0).ignoring_invulnerability()).rehit_every(0.3));
    fight.step(TICK);
    let hits = fight.step(1.0);
    assert_eq!(victims_of(&hits), [victims[1]; 6]);
    assert_eq!(hits.iter().map(|hit| hit.attacker).collect::<Vec<_>>(), [breaker, waiting].repeat(3));
}

#[test]
fn leaving_a_hazard_and_coming_back_does_not_hurry_its_next_hit() {
    let mut fight = Fight::new();
    let victim = fight.enemy(x(0.0));
    fight.blast(Attack::new(Damage::new(1.0).without_stun()).rehit_every(0.5));
    let hit_at = (1..=61).filter(|&tick| !fight.swing_to(victim, x(if tick % 4 == 0 { 20.0 } else { 0.0 })).is_empty());
    assert_eq!(hit_at.collect::<Vec<_>>(), [1, 31, 61]);
}

#[test]
fn a_pause_runs_no_timer() {
    let mut fight = Fight::new();
    let victim = fight.enemy(x(0.0));
    *fight.state(victim) = healthy().with_stun(0.1).unwrap();
    fight.blast(Attack::new(1.0).rehit_every(0.1));
    assert_eq!((0..100).flat_map(|_| fight.step(0.0)).count(), 1);
    assert_eq!(fight.state(victim).phase(), HitPhase::Hit);
}

#[test]
fn an_absurdly_long_step_in_a_hazard_ends() {
    let mut fight = Fight::new();
    fight.victim(Actor::fixed().volume(Volume::sphere(0.5, BODY)), HitState::new());
    fight.blast(Attack::new(1.0).rehit_every(0.001));
    fight.step(TICK);
    assert_eq!(fight.step(1e30).len(), 1000);
}
