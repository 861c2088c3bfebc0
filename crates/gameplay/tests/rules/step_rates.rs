use hitmask_gameplay::Damage;
use hitmask_physics::Quat;

use crate::*;

/// A thin blade turns 170° in 0.2 s through thin posts, some just out of reach or out of its arc.
fn swing(rate: u32, attack: Attack) -> (Vec<usize>, Vec<f64>) {
    let mut fight = Fight::new();
    let posts = [(150.0, 1.0), (20.0, 1.9), (60.0, 2.1), (95.0, 1.99), (175.0, 1.5), (93.0, 0.6), (-8.0, 1.0)];
    let posts = posts.map(|(degrees, reach): (f32, f32)| {
        let place = Quat::from_rotation_y(degrees.to_radians()) * x(reach);
        fight.victim(Actor::fixed().at(place).volume(Volume::capsule(1.0, 0.02, BODY)), healthy())
    });
    let edge = Volume::cuboid(Vec3::new(0.9, 0.02, 0.005), BLADE).at(x(1.1)).swept();
    let sword = fight.weapon(Actor::kinematic().volume(edge), attack);
    let steps = rate / 5;
    let hits = (1..=steps).flat_map(|step| {
        fight.world.move_to(sword, Quat::from_rotation_y(170f32.to_radians() * step as f32 / steps as f32)).unwrap();
        fight.run(1, rate)
    });
    hits.map(|hit| (posts.iter().position(|&post| post == hit.victim).unwrap(), hit.time)).unzip()
}

fn assert_times(found: &[f64], expected: &[f64], rate: u32) {
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(agree, "at {rate} Hz: {found:?} for {expected:?}");
}

#[test]
fn the_same_swing_hits_the_same_targets_at_15_30_60_and_240_steps_a_second() {
    let (_, finest) = swing(240, Attack::new(10.0));
    for rate in RATES {
        let (targets, times) = swing(rate, Attack::new(10.0));
        assert_eq!(targets, [1, 5, 3, 0], "at {rate} Hz");
        assert_times(&times, &finest, rate);
        assert_eq!(swing(rate, Attack::new(10.0).max_targets(2)).0, [1, 5], "at {rate} Hz");
    }
}

/// When a hazard hits a victim that is open to it from 0.11 s to 1 s.
fn hazard_times(rate: u32, mut state: HitState, attack: Attack) -> Vec<f64> {
    let mut fight = Fight::new();
    state.set_invulnerable_for(0.11).unwrap();
    fight.victim(Actor::fixed().volume(Volume::sphere(0.5, BODY)), state);
    fight.blast(attack);
    fight.run(rate, rate).iter().map(|hit| hit.time).collect()
}

#[test]
fn a_hazard_hits_at_the_same_times_at_any_rate_even_several_times_in_a_step() {
    for (rate, interval) in RATES.into_iter().flat_map(|rate| [(rate, 0.25), (rate, 0.02)]) {
        let attack = Attack::new(Damage::new(1.0).without_stun()).rehit_every(interval as f32);
        let expected: Vec<f64> = (0..).map(|n| 0.11 + f64::from(n) * interval).take_while(|&time| time < 1.0).collect();
        assert_times(&hazard_times(rate, healthy(), attack), &expected, rate);
    }
}

#[test]
fn a_hazard_waits_out_each_recovery_at_any_rate() {
    for rate in RATES {
        let state = healthy().with_stun(0.05).unwrap().with_recovery(0.27).unwrap();
        assert_times(&hazard_times(rate, state, Attack::new(1.0).rehit_every(0.1)), &[0.11, 0.43, 0.75], rate);
    }
}

#[test]
fn an_arrow_that_passes_just_before_invulnerability_ends_misses_at_any_rate() {
    for (rate, (seconds, hits)) in RATES.into_iter().flat_map(|rate| [(rate, (0.045, 0)), (rate, (0.02, 1))]) {
        let mut fight = Fight::new();
        let victim = fight.enemy(x(3.0));
        fight.state(victim).set_invulnerable_for(seconds).unwrap();
        let arrow = fight.blade(x(0.0), Attack::new(10.0));
        fight.world.set_velocity(arrow, x(100.0)).unwrap();
        assert_eq!(fight.run(rate / 5, rate).len(), hits, "at {rate} Hz");
    }
}

#[test]
fn invulnerability_that_ends_while_a_blade_passes_through_lets_it_hit_then_at_any_rate() {
    // The blade is inside from 0.2 s to 0.8 s.
    for (seconds, lands) in [(0.4, true), (0.7, true), (0.9, false)] {
        for steps in [1, 2, 10] {
            let mut fight = Fight::new();
            let enemy = fight.enemy(x(1.0));
            fight.combat.state_mut(enemy).unwrap().set_invulnerable_for(seconds).unwrap();
            let blade = fight.blade(x(0.0), Attack::new(10.0));
            fight.world.set_velocity(blade, x(2.0)).unwrap();
            let mut times = Vec::new();
            for _ in 0..steps {
                fight.world.step(1.0 / steps as f32).unwrap();
                times.extend(fight.combat.update(&fight.world).unwrap().iter().map(|hit| (hit.time * 1e3).round()));
            }
            assert_eq!(times, Vec::from_iter(lands.then_some((f64::from(seconds) * 1e3).round())), "{steps} steps");
        }
    }
}
