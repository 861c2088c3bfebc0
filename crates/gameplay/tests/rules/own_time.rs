//! Each actor's own time: scales and hit stop, at every rate and phase.

use hitmask_gameplay::{HitPhase, Move};

use crate::stage::*;
use crate::*;

#[test]
fn hit_stop_delays_a_move_by_just_its_length_and_loses_no_hit() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let posts = [40.0, 160.0, 330.0].map(|angle| fight.post(angle));
        fight.play(fencer, &fencer.slash([10.0, 340.0], Attack::new(10.0)));
        let stop = |fight: &mut Fight, hits: &[Hit]| {
            hits.iter().for_each(|hit| fight.combat.hit_stop(&fight.world, hit.owner, 0.11).unwrap())
        };
        let hits = fight.fight_on(beat, 1.25, land, stop);
        assert_eq!(victims_of(&hits), posts, "{beat:?}");
        assert_near(hits[1].time, time_of(160.0) + 0.11, beat);
        assert_near(hits[2].time, time_of(330.0) + 0.22, beat);
    }
}

#[test]
fn a_time_scale_stretches_stun_recovery_grants_and_moves_and_zero_holds_them() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let state = healthy().with_stun(0.1).unwrap().with_recovery(0.2).unwrap();
        let [slow, held, granted] = [9.0, 11.0, 13.0]
            .map(|at| fight.victim(Actor::fixed().at(x(at)).volume(Volume::sphere(0.5, BODY)), state.clone()));
        [slow, held].into_iter().for_each(|victim| assert!(fight.state(victim).hurt(1.0).unwrap()));
        fight.state(granted).set_invulnerable_for(1.0).unwrap();
        for (actor, scale) in [(slow, 0.5), (held, 0.0), (granted, 2.5), (fencer.actor, 0.25)] {
            fight.combat.set_time_scale(&fight.world, actor, scale).unwrap();
        }
        fight.play(fencer, &Move::new(1.0));
        fight.fight(beat, 0.3);
        assert_eq!([slow, held].map(|it| fight.state(it).phase()), [HitPhase::Recovering, HitPhase::Hit]);
        assert_near(fight.state(slow).invulnerability_left(), 0.15, beat);
        assert_near(fight.state(held).stun_left(), 0.1, beat);
        assert_near(fight.state(granted).invulnerability_left(), 0.25, beat);
        assert_near(fight.combat.move_time(fencer.actor, 0.1).unwrap(), 0.1, beat);

        // A hazard that waits for them lands as each one's own invulnerability ends.
        fight.combat.remove_victim(held);
        fight.weapon(Actor::fixed().at(x(11.0)).volume(Volume::sphere(3.0, BLADE).swept()), Attack::new(1.0));
        let hits = fight.fight(beat, 0.5);
        assert_eq!(victims_of(&hits), [granted, slow], "{beat:?}");
        hits.iter().zip([0.4, 0.6]).for_each(|(hit, time)| assert_near(hit.time, time, beat));
        assert_eq!((fight.combat.time_scale(held), fight.state(slow).full_health()), (1.0, Some(100.0)));
    }
}

#[test]
fn a_drill_in_a_window_hits_as_often_whatever_its_hit_stop() {
    for (beat, stop) in beats().flat_map(|beat| [(beat, 0.0), (beat, 0.07)]) {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        fight.victim(Actor::fixed().volume(Volume::sphere(3.0, BODY)), healthy());
        fight.play(fencer, &Move::new(1.0).window(0.2..0.65, fencer.blade, Attack::new(1.0).rehit_every(0.1)));
        let stop = |fight: &mut Fight, hits: &[Hit]| {
            hits.iter().for_each(|hit| fight.combat.hit_stop(&fight.world, hit.owner, stop).unwrap())
        };
        assert_eq!(fight.fight_on(beat, 1.5, land, stop).len(), 5, "{beat:?}");
    }
}

#[test]
fn a_bad_scale_or_hit_stop_is_refused_and_a_shorter_stop_does_not_cut_a_longer_one() {
    let mut fight = Fight::new();
    let enemy = fight.enemy(x(0.0));
    fight.step(TICK);
    let before = fight.combat.clone();
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert!(
            fight.combat.set_time_scale(&fight.world, enemy, bad).unwrap_err().to_string().contains("a time scale")
        );
        assert!(fight.combat.hit_stop(&fight.world, enemy, bad).is_err() && fight.combat == before);
    }
    [0.05, 0.01].into_iter().for_each(|seconds| fight.combat.hit_stop(&fight.world, enemy, seconds).unwrap());
    assert_ne!(fight.combat.checksum(), before.checksum());
    assert_eq!(fight.combat.hit_stop_left(enemy), 0.05);
    fight.run(3, 60);
    assert_eq!(fight.combat.hit_stop_left(enemy), 0.0);
}
