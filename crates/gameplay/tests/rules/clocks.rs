//! A victim that no update has visited shows the present all the same, however it is read.

use hitmask_gameplay::{HitPhase, PartRule};

use crate::*;

/// A victim that is stunned for a second from now.
fn stunned() -> HitState {
    let mut state = healthy().with_stun(1.0).unwrap();
    state.hurt(1.0).unwrap();
    state
}

#[test]
fn every_way_to_read_a_victim_shows_the_time_that_has_passed() {
    let readers: [fn(&mut Combat, ActorId) -> HitState; 5] = [
        |combat, actor| combat.state(actor).unwrap().clone(),
        |combat, actor| combat.state_mut(actor).unwrap().clone(),
        |combat, _| combat.victims().next().unwrap().1.clone(),
        |combat, actor| combat.remove_victim(actor).unwrap(),
        |combat, actor| combat.clone().state(actor).unwrap().clone(),
    ];
    for read in readers {
        for (steps, phase) in [(9, HitPhase::Hit), (10, HitPhase::Idle)] {
            let mut fight = Fight::new();
            let victim = fight.victim(Actor::fixed(), stunned());
            fight.run(steps, 10);
            assert_eq!(read(&mut fight.combat, victim).phase(), phase);
        }
    }
}

#[test]
fn reading_a_victim_changes_no_checksum_comparison_or_printout() {
    let mut fight = Fight::new();
    let victim = fight.victim(Actor::fixed(), stunned());
    let mut unread = fight.combat.clone();
    for _ in 0..5 {
        fight.step(0.1);
        unread.update(&fight.world).unwrap();
        assert_eq!(fight.state(victim).phase(), HitPhase::Hit);
    }
    assert_eq!(unread.clone().checksum(), fight.combat.checksum());
    assert_eq!(format!("{:?}", unread.clone()), format!("{:?}", fight.combat));
    assert_eq!(unread, fight.combat);
}

#[test]
fn a_state_that_is_put_in_late_keeps_its_own_time_until_the_next_update() {
    let mut fight = Fight::new();
    let replaced = fight.enemy(x(0.0));
    fight.run(50, 10);
    *fight.state(replaced) = stunned();
    let added = fight.victim(Actor::fixed(), stunned());
    assert!([replaced, added].iter().all(|&actor| fight.combat.state(actor) == Some(&stunned())));
    for (steps, phase) in [(9, HitPhase::Hit), (1, HitPhase::Idle)] {
        fight.run(steps, 10);
        assert_eq!([replaced, added].map(|actor| fight.combat.state(actor).unwrap().phase()), [phase; 2]);
    }
}

#[test]
fn skipping_back_to_a_restored_world_leaves_an_unread_stun_as_long_to_run() {
    let mut fight = Fight::new();
    let victim = fight.victim(Actor::fixed(), stunned());
    let saved = fight.world.snapshot();
    fight.run(6, 10);
    fight.world.restore(&saved);
    fight.combat.skip_to(&fight.world);
    fight.run(3, 10);
    assert_eq!(fight.combat.state(victim).unwrap().phase(), HitPhase::Hit);
    fight.run(1, 10);
    assert_eq!(fight.combat.state(victim).unwrap().phase(), HitPhase::Idle);
}

#[test]
fn the_victims_of_a_cleared_level_or_of_an_abandoned_step_are_forgotten() {
    for clears in [false, true] {
        let mut fight = Fight::new();
        fight.run(3, 60);
        let saved = fight.world.snapshot();
        fight.enemy(x(0.0));
        if clears {
            fight.world.clear()
        } else {
            fight.world.restore(&saved)
        }
        fight.step(TICK);
        assert_eq!(fight.combat.victims().len(), 0);
    }
}

#[test]
fn what_is_removed_before_or_after_a_step_is_forgotten_by_that_steps_update() {
    for after_the_step in [false, true] {
        let mut fight = Fight::new();
        let [kept, gone] = [0.0, 2.0].map(|at| fight.enemy(x(at)));
        let shield = fight.world.add_volume(kept, Volume::sphere(1.0, BODY)).unwrap();
        fight.combat.add_victim(&fight.world, kept, Victim::new(healthy()).volume(shield, PartRule::block())).unwrap();
        let mut expected = Combat::new(&fight.world);
        expected.add_victim(&fight.world, kept, healthy()).unwrap();
        fight.run(3, 60);
        let remove = |world: &mut HitWorld| world.despawn(gone).and_then(|()| world.remove_volume(shield)).unwrap();
        (!after_the_step).then(|| remove(&mut fight.world));
        fight.world.step(TICK).unwrap();
        after_the_step.then(|| remove(&mut fight.world));
        fight.combat.update(&fight.world).unwrap();
        expected.skip_to(&fight.world);
        assert_eq!(fight.combat, expected);
    }
}
