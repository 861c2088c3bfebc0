//! Every valid value comes back, in each format.

use hitmask::{HitOutcome, Weapon};

use crate::*;

fn comes_back<T: Stored>(value: T) {
    for loaded in reloaded(&value) {
        assert_eq!(loaded, value);
    }
}

#[test]
fn any_set_of_groups_comes_back() {
    [Groups::empty(), LAST, BLADE | LAST, Groups::all()].into_iter().for_each(comes_back);
}

#[test]
fn the_largest_handles_come_back() {
    comes_back(Weapon::Actor(actor(u32::MAX, u32::MAX)));
    comes_back(Weapon::Volume(volume(u32::MAX, u32::MAX)));
}

#[test]
fn attacks_come_back_with_the_least_and_the_greatest_numbers() {
    comes_back(Attack::new(0.0).against(Groups::empty()).max_targets(0).priority(i32::MIN).interruptible(0.0));
    comes_back(Attack::new(f32::MAX).against(!LAST).max_targets(u32::MAX - 1).priority(i32::MAX).tag(u64::MAX));
    comes_back(Attack::new(Damage::new(f32::MIN_POSITIVE).without_stun()).rehit_every(1e-3));
}

#[test]
fn moves_and_victims_come_back_empty_or_full() {
    comes_back(Move::new(0.0));
    comes_back(Move::new(0.1).tag(u64::MAX).and(actor(1, 1), Attack::new(0.1)).and(volume(2, 1), Attack::new(0.2)));
    comes_back(
        load::<Move>("{ duration = 1, windows = [{ start = 0, end = 1, strikes = [{ attack.damage.amount = 1 }] }] }")
            .unwrap(),
    );
    comes_back(Victim::default());
    comes_back(Victim::default().part("Hand.L", PartRule::multiplier(0.0)).volume(volume(3, 2), PartRule::block()));
}

#[test]
fn a_hit_comes_back_with_its_contacts_its_part_and_the_victims_move() {
    let mut duel = Duel::new(healthy());
    duel.play(duel.knight, &Move::new(1.0).tag(7));
    duel.play(duel.sword, &Move::new(1.0).window(0.25..0.5, duel.sword, Attack::new(10.0).tag(u64::MAX)));
    let [hit] = <[Hit; 1]>::try_from(duel.run(30)).unwrap();
    assert_eq!(hit.node, Some(duel.head));
    assert!(hit.local_contact.is_some() && hit.victim_move.is_some() && hit.stun.is_some());

    use HitOutcome::{Blocked, Clashed, Evaded, Hurt, Killed, Parried};
    for outcome in [Hurt, Blocked, Killed, Parried, Evaded, Clashed] {
        let mut hit = hit.clone();
        hit.outcome = outcome;
        comes_back(hit);
    }
}

#[test]
fn invulnerability_with_no_end_comes_back() {
    let mut state = healthy();
    state.set_invulnerable_for(f32::INFINITY).unwrap();
    for loaded in reloaded(&state) {
        assert_eq!(loaded.invulnerability_left(), f32::INFINITY);
    }
}

#[test]
fn the_dead_stay_dead_with_or_without_health() {
    for mut state in [healthy(), HitState::new()] {
        state.kill();
        for loaded in reloaded(&state) {
            assert_eq!(loaded.phase(), HitPhase::Dead);
            assert_eq!((loaded.health(), loaded.full_health()), (state.health(), state.full_health()));
        }
    }
}
