//! A hit state that is loaded into a world with another clock goes on where it was.

use HitPhase::{Hit as Stunned, Idle, Recovering};

use crate::*;

/// A state that was hit at 100 s of its world's time, and has had 12 steps of its stun's 30.
fn mid_stun() -> HitState {
    let mut duel = Duel::new(healthy());
    duel.world.step(100.0).unwrap();
    duel.combat.update(&duel.world).unwrap();
    duel.combat.state_mut(duel.knight).unwrap().hurt(30.0).unwrap();
    duel.run(12);
    duel.state().clone()
}

/// The phase after each of the next 40 steps of such a state.
fn phases_to_come() -> Vec<HitPhase> {
    [[Stunned; 17].as_slice(), &[Recovering; 15], &[Idle; 8]].concat()
}

#[test]
fn in_combat_a_stun_and_its_recovery_end_on_the_same_steps_whatever_the_clock() {
    for (loaded, clock) in reloaded(&mid_stun()).into_iter().zip([TICK, 100.2, 1e5]) {
        let mut duel = Duel::new(HitState::new());
        duel.world.step(clock).unwrap();
        duel.combat.update(&duel.world).unwrap();
        duel.combat.add_victim(&duel.world, duel.knight, loaded).unwrap();
        assert_eq!((duel.state().health(), duel.state().full_health()), (Some(70.0), Some(100.0)));
        let step = |_| {
            duel.run(1);
            duel.state().phase()
        };
        assert_eq!((0..40).map(step).collect::<Vec<_>>(), phases_to_come(), "from {clock} s");
    }
}

#[test]
fn with_a_poller_they_do_so_too_even_if_it_is_saved_and_loaded_on_every_step() {
    for clock in [TICK, 1e5] {
        let mut world = HitWorld::inline();
        world.step(clock).unwrap();
        let (mut poller, mut state) = (Poller::new(&world), mid_stun());
        // No time passes in a poller's first frame.
        poller.poll();
        let step = |_| {
            [state, ..] = reloaded(&state);
            world.step(TICK).unwrap();
            state.update(poller.poll());
            state.phase()
        };
        assert_eq!((0..40).map(step).collect::<Vec<_>>(), phases_to_come(), "from {clock} s");
    }
}

#[test]
fn a_grant_of_invulnerability_has_as_long_left() {
    let mut duel = Duel::new(healthy());
    duel.combat.state_mut(duel.knight).unwrap().set_invulnerable_for(1.0).unwrap();
    duel.run(45);
    let [loaded, ..] = reloaded(duel.state());
    let mut duel = Duel::new(loaded);
    duel.run(14);
    assert!(duel.state().is_invulnerable());
    duel.run(1);
    assert!(!duel.state().is_invulnerable());
}

#[test]
fn a_blade_that_entered_during_invulnerability_still_lands_when_it_ends() {
    let Duel { mut world, knight, .. } = Duel::new(HitState::new());
    let (mut poller, mut state) = (Poller::new(&world), healthy());
    poller.poll();
    state.set_invulnerable_for(0.1).unwrap();
    let step = |_: &u32| {
        [state, ..] = reloaded(&state);
        world.step(TICK).unwrap();
        state.react(poller.poll().hits(knight), BLADE, 10.0).unwrap()
    };
    assert_eq!((1..30).filter(step).collect::<Vec<_>>(), [6]);
}
