//! The handles that read one actor's mask.

use crate::kit::*;

#[test]
fn a_monster_in_a_players_skill_reads_0b0110_0000_and_0_once_it_is_out() {
    for mut rig in Rig::both() {
        let (mask, mut poller) = (rig.world.mask(rig.monster), Poller::new(&rig.world));
        for (combined, touching) in [(0b0110_0000, 0b0010_0000), (0, 0)] {
            rig.swings(1);
            let hits = poller.poll().hits(rig.monster);
            assert_eq!([mask.combined(), hits.combined_mask()].map(|groups| groups.bits()), [combined; 2]);
            assert_eq!([mask.touching(), hits.touching_mask()].map(|groups| groups.bits()), [touching; 2]);
        }
    }
}

#[test]
fn a_mask_is_read_from_any_thread_while_a_step_runs() {
    let mut rig = Rig::threaded();
    let (gate, mask) = (gate(&rig.world), rig.world.mask(rig.monster));
    let stepper = thread::spawn(move || rig.swings(1));
    soon(&gate.arrived);
    assert_eq!(thread::spawn(move || mask.clone().touching()).join().unwrap(), SKILL);
    assert!(!stepper.is_finished());
    drop(gate.go_on);
    stepper.join().unwrap();
}

#[test]
fn from_the_step_that_removes_an_actor_its_mask_is_empty_though_its_slot_is_reused() {
    for mut rig in Rig::both() {
        let mask = rig.world.mask(rig.monster);
        rig.swings(1);
        rig.world.despawn(rig.monster).unwrap();
        assert_eq!(mask.touching(), SKILL);
        for _ in 0..3 {
            rig.world.step(DT).unwrap();
            let heir = rig.world.spawn(ball(MONSTER)).unwrap();
            rig.world.step(DT).unwrap();
            assert_eq!((heir.index(), rig.world.mask(heir).touching()), (rig.monster.index(), SKILL));
            assert_eq!([mask.touching(), mask.combined(), rig.world.mask(rig.monster).touching()], [NONE; 3]);
            rig.world.despawn(heir).unwrap();
        }
    }
}

#[test]
fn the_mask_of_an_actor_that_never_touched_does_not_pass_to_its_heir() {
    let mut rig = Rig::threaded();
    let mask = rig.world.mask(rig.skill);
    rig.world.despawn(rig.skill).unwrap();
    rig.world.step(DT).unwrap();
    let heir = rig.world.spawn(ball(SKILL)).unwrap();
    rig.world.step(DT).unwrap();
    assert_eq!((heir.index(), rig.world.mask(heir).touching(), mask.touching()), (rig.skill.index(), MONSTER, NONE));
}

#[test]
fn masks_and_pollers_keep_their_last_values_after_the_world() {
    let mut rig = Rig::threaded();
    let (mask, mut poller, monster) = (rig.world.mask(rig.monster), Poller::new(&rig.world), rig.monster);
    rig.swings(1);
    drop(rig);
    assert_eq!((mask.touching(), poller.poll().hits(monster).entered_mask()), (SKILL, SKILL));
}
