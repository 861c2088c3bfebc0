use hitmask_gameplay::PartRule;
use hitmask_physics::Error;

use crate::*;

#[test]
fn a_repeated_update_lands_nothing_more() {
    let mut fight = Fight::new();
    fight.enemy(x(0.0));
    fight.blast(Attack::new(10.0).rehit_every(0.001));
    assert!(!fight.run(2, 60).is_empty());
    let before = fight.combat.clone();
    assert_eq!(fight.combat.update(&fight.world), Ok(vec![]));
    assert_eq!(fight.combat, before);
}

#[test]
fn a_missed_update_is_an_error_until_it_is_skipped() {
    let mut fight = Fight::new();
    fight.enemy(x(0.0));
    let blast = fight.blast(Attack::new(10.0));
    fight.world.step(TICK).unwrap();
    let late_start = fight.combat.start_attack(&fight.world, blast, Attack::new(10.0));
    assert_eq!(late_start, Err(Error::CombatBehind { combat: 0, world: 1 }));
    fight.world.step(TICK).unwrap();
    assert_eq!(fight.combat.update(&fight.world), Err(Error::CombatBehind { combat: 0, world: 2 }));
    fight.combat.skip_to(&fight.world);
    assert_eq!(fight.step(TICK).len(), 1);
}

#[test]
fn restoring_the_world_alone_is_an_error_and_restoring_both_replays_the_hits() {
    let mut fight = Fight::new();
    fight.enemy(x(0.0));
    fight.blast(Attack::new(10.0).rehit_every(0.1));
    fight.run(4, 60);
    let saved = (fight.world.snapshot(), fight.combat.clone());
    let first = (fight.run(30, 60), fight.combat.checksum());
    assert_eq!(first.0.len(), 5);

    fight.world.restore(&saved.0);
    assert_eq!(fight.combat.update(&fight.world), Err(Error::CombatAhead { combat: 34, world: 4 }));
    fight.combat = saved.1;
    assert_eq!((fight.run(30, 60), fight.combat.checksum()), first);
}

#[test]
fn restoring_the_world_alone_is_an_error_even_once_other_steps_have_caught_up() {
    for replayed in [1, 2] {
        let mut fight = Fight::new();
        fight.enemy(x(5.0));
        let sword = fight.blade(x(0.0), Attack::new(1.0));
        let saved = fight.world.snapshot();
        fight.step(TICK);
        fight.world.restore(&saved);
        fight.world.move_to(sword, x(5.0)).unwrap();
        (0..replayed).for_each(|_| fight.world.step(TICK).unwrap());
        assert_eq!(fight.combat.update(&fight.world), Err(Error::CombatAhead { combat: 1, world: replayed }));
        fight.combat.skip_to(&fight.world);
        assert_eq!(fight.step(TICK).len(), 1);
    }
}

#[test]
fn the_checksum_ignores_the_order_of_calls_and_notices_each_change() {
    let mut fight = Fight::new();
    let [a, b] = [0.0, 2.0].map(|at| fight.enemy(x(at)));
    let mut reversed = Combat::new(&fight.world);
    [b, a].into_iter().for_each(|actor| reversed.add_victim(&fight.world, actor, healthy()).unwrap());
    assert_eq!(reversed.checksum(), fight.combat.checksum());

    let changes: [&dyn Fn(&mut Fight); 6] = [
        &|fight| assert!(fight.state(a).hurt(1.0).unwrap()),
        &|fight| fight.state(a).set_invulnerable_for(1.0).unwrap(),
        &|fight| fight.start(a, Attack::new(1.0)),
        &|fight| fight.start(a, Attack::new(1.0).max_targets(1)),
        &|fight| fight.combat.add_victim(&fight.world, b, Victim::new(healthy()).part("", PartRule::block())).unwrap(),
        &|fight| drop(fight.step(TICK)),
    ];
    for change in changes {
        let before = fight.combat.checksum();
        change(&mut fight);
        assert_ne!(fight.combat.checksum(), before);
    }
}

#[test]
fn nothing_is_kept_of_removed_victims_and_weapons() {
    let mut fight = Fight::new();
    fight.blast(Attack::new(1.0));
    let entries = |fight: &Fight| format!("{:#?}", fight.combat).lines().count();
    let before = entries(&fight);
    for _ in 0..50 {
        let (enemy, blade) = (fight.enemy(x(0.0)), fight.blade(x(0.0), Attack::new(1.0)));
        let rules = Victim::new(healthy()).volume(fight.volume(enemy, 0), PartRule::multiplier(2.0));
        fight.combat.add_victim(&fight.world, enemy, rules).unwrap();
        assert_eq!(fight.step(TICK).len(), 2);
        [enemy, blade].into_iter().for_each(|actor| fight.world.despawn(actor).unwrap());
    }
    fight.step(TICK);
    assert_eq!(entries(&fight), before);
}

#[test]
fn bad_numbers_and_stale_handles_are_named_and_change_nothing() {
    let mut fight = Fight::new();
    let [enemy, gone] = [0.0, 2.0].map(|at| fight.enemy(x(at)));
    let gone_volume = fight.volume(gone, 0);
    fight.world.despawn(gone).unwrap();
    let Fight { world, combat } = &mut fight;
    let before = combat.clone();
    let results = [
        (combat.start_attack(world, enemy, Attack::new(f32::NAN)), "the damage"),
        (combat.start_attack(world, enemy, Attack::new(1.0).rehit_every(0.0)), "the re-hit interval"),
        (combat.start_attack(world, gone_volume, Attack::new(1.0)), "stale handle"),
        (combat.add_victim(world, enemy, Victim::default().part("Head", PartRule::multiplier(-1.0))), "multiplier"),
        (combat.add_victim(world, enemy, Victim::default().volume(gone_volume, PartRule::block())), "stale handle"),
        (combat.state_mut(enemy).unwrap().set_invulnerable_for(f32::NAN), "the invulnerability"),
        (combat.state_mut(enemy).unwrap().hurt(-1.0).map(drop), "the damage"),
        (combat.state_mut(enemy).unwrap().heal(f32::INFINITY), "the healing"),
        (HitState::new().with_health(0.0).map(drop), "the health"),
        (HitState::new().with_stun(-1.0).map(drop), "the stun"),
        (HitState::new().with_recovery(f32::NAN).map(drop), "the recovery"),
    ];
    for (result, cause) in results {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(combat.add_victim(world, gone, healthy()), Err(Error::StaleActor(gone)));
    assert_eq!(*combat, before);
}
