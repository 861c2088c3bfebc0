//! What is left out of a hand-written value.

use hitmask::Weapon;

use crate::*;

const SLASH: &str =
    "{ duration = 1, windows = [{ start = 0.25, end = 0.5, strikes = [{ attack.damage.amount = 10 }] }] }";

#[test]
fn what_is_left_out_is_as_the_constructors_leave_it() {
    assert_eq!(load("{ damage.amount = 10 }"), Ok(Attack::new(10.0)));
    assert_eq!(load("{ duration = 0.5 }"), Ok(Move::new(0.5)));
    assert_eq!(load("{}"), Ok(PartRule::multiplier(1.0)));
    assert_eq!(load("{ blocks = true }"), Ok(PartRule::block()));
    assert_eq!(load("{}"), Ok(Victim::default()));
    assert_eq!(load("{}"), Ok(HitState::new()));
}

#[test]
fn either_health_alone_is_full_health() {
    assert_eq!(load("{ health = 100, stun = 0.5, recovery = 0.25 }"), Ok(healthy()));
    assert_eq!(load("{ full_health = 100, stun = 0.5, recovery = 0.25 }"), Ok(healthy()));
    assert_eq!(load::<HitState>("{ full_health = 100, dead = true }").unwrap().health(), Some(0.0));
}

#[test]
fn a_written_stun_ends_on_the_step_that_was_meant_and_a_whole_recovery_follows() {
    let mut duel = Duel::new(load::<HitState>("{ recovery = 0.25, stun_left = 0.5 }").unwrap());
    let phases = [29, 1, 14, 1].map(|steps| {
        duel.run(steps);
        duel.state().phase()
    });
    assert_eq!(phases, [HitPhase::Hit, HitPhase::Recovering, HitPhase::Recovering, HitPhase::Idle]);
}

#[test]
fn wielding_gives_a_weapon_only_to_the_strikes_that_name_none() {
    let (sword, fist) = (actor(1, 1), volume(2, 1));
    let loaded = load::<Move>(SLASH).unwrap().and(fist, Attack::new(5.0));
    let built = Move::new(1.0).window(0.25..0.5, sword, Attack::new(10.0)).and(fist, Attack::new(5.0));
    assert_eq!(loaded.wielding(sword), built);
}

#[test]
fn with_no_weapon_the_actor_that_plays_a_move_strikes() {
    let mut duel = Duel::new(healthy());
    duel.play(duel.sword, &load(SLASH).unwrap());
    let hits: Vec<_> = duel.run(60).iter().map(|hit| (hit.weapon, hit.damage)).collect();
    assert_eq!(hits, [(Weapon::Actor(duel.sword), 10.0)]);
}
