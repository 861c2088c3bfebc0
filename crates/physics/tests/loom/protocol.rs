//! One publisher against readers and mask handles.

use std::sync::Arc;

use hitmask_physics::{ActorId, Groups, groups};
use loom::thread::{self, JoinHandle};

use crate::batch::{Batch, Clock};
use crate::board::{Board, Changes};
use crate::mask::Mask;
use crate::mask_change::MaskChange;

groups! { FIRE = 0, ICE = 1 }
const NONE: Groups = Groups::empty();

fn actor(slot: u64, generation: u64) -> ActorId {
    ActorId::from_bits(generation << 32 | slot).unwrap()
}

fn clock(step: u64) -> Clock {
    Clock { step, time: step as f64 }
}

/// A step in which what touches each of these actors goes from `before` to `after`.
fn step(number: u64, actors: &[(ActorId, &Mask)], before: Groups, after: Groups) -> Batch {
    let change = |&(actor, _): &(ActorId, _)| MaskChange {
        touching: after,
        combined: after,
        entered: after - before,
        exited: before - after,
        ..MaskChange::empty(actor)
    };
    let arriving = actors.iter().filter(|_| before.is_empty());
    Batch {
        clock: clock(number),
        masks: actors.iter().map(change).collect(),
        arrivals: arriving.map(|(actor, mask)| (*actor, Arc::clone(&mask.0))).collect(),
        ..Batch::default()
    }
}

fn publish_on_a_thread<const N: usize>(board: &Arc<Board>, batches: [Batch; N]) -> JoinHandle<()> {
    let board = Arc::clone(board);
    thread::spawn(move || batches.into_iter().for_each(|batch| board.publish(&batch.into())))
}

fn take(board: &Board, inbox: usize) -> Changes {
    let mut changes = Changes::default();
    board.take(inbox, &mut changes);
    changes
}

/// What touches both actors of [`fire_then_ice`] after each step.
const TOUCHING: [Groups; 3] = [NONE, FIRE, ICE];

fn fire_then_ice([a, b]: &[Mask; 2]) -> [Batch; 2] {
    let actors = [(actor(0, 1), a), (actor(1, 1), b)];
    [step(1, &actors, NONE, FIRE), step(2, &actors, FIRE, ICE)]
}

/// Checks that a take holds all of [`fire_then_ice`] since the step that was seen last, and nothing else.
fn assert_follows(seen: u64, changes: &Changes) -> u64 {
    assert!(changes.step() >= seen);
    let steps = || TOUCHING[seen as usize..=changes.step() as usize].windows(2);
    let entered: Groups = steps().map(|step| step[1] - step[0]).collect();
    let exited: Groups = steps().map(|step| step[0] - step[1]).collect();
    let expected = (TOUCHING[changes.step() as usize], entered, exited);
    let masks: Vec<_> = changes.masks().iter().map(|mask| (mask.touching, mask.entered, mask.exited)).collect();
    assert_eq!(masks, vec![expected; if changes.step() == seen { 0 } else { 2 }]);
    changes.step()
}

#[test]
fn each_reader_takes_whole_steps_and_every_edge_once() {
    loom::model(|| {
        let board = Arc::<Board>::default();
        let [mine, theirs] = [board.open(0), board.open(0)];
        let publisher = publish_on_a_thread(&board, fire_then_ice(&Default::default()));
        let other = thread::spawn({
            let board = Arc::clone(&board);
            move || assert_follows(0, &take(&board, theirs))
        });
        let seen = (0..2).fold(0, |seen, _| assert_follows(seen, &take(&board, mine)));
        publisher.join().unwrap();
        assert_eq!(assert_follows(seen, &take(&board, mine)), 2);
        assert_eq!(assert_follows(other.join().unwrap(), &take(&board, theirs)), 2);
    });
}

#[test]
fn a_reader_that_opens_while_steps_are_published_starts_between_two() {
    loom::model(|| {
        let board = Arc::<Board>::default();
        let publisher = publish_on_a_thread(&board, fire_then_ice(&Default::default()));
        let inbox = board.open(0);
        let first = take(&board, inbox);
        let masks: Vec<_> = first.masks().iter().map(|mask| (mask.touching, mask.entered, mask.exited)).collect();
        match (first.step(), &masks[..]) {
            (0, []) => {}
            (1, &[a, b]) if a == b => assert!([(FIRE, FIRE, NONE), (FIRE, NONE, NONE)].contains(&a)),
            (2, &[a, b]) if a == b => {
                assert!([(ICE, FIRE | ICE, FIRE), (ICE, ICE, FIRE), (ICE, NONE, NONE)].contains(&a))
            }
            torn => panic!("{torn:?}"),
        }
        publisher.join().unwrap();
        assert_eq!(assert_follows(first.step(), &take(&board, inbox)), 2);
    });
}

#[test]
fn a_mask_handle_is_never_behind_a_frame_or_a_handle_read_before() {
    loom::model(|| {
        let (board, masks) = (Arc::<Board>::default(), <[Mask; 2]>::default());
        let inbox = board.open(0);
        let publisher = publish_on_a_thread(&board, fire_then_ice(&masks));
        let step_of = |mask: &Mask| TOUCHING.iter().position(|&groups| groups == mask.touching()).unwrap();
        let framed = take(&board, inbox).step() as usize;
        // The publisher writes the second actor's mask after the first one's.
        let (second, first) = (step_of(&masks[1]), step_of(&masks[0]));
        assert!(framed <= second && second <= first);
        publisher.join().unwrap();
    });
}

#[test]
fn a_removed_actors_mask_never_shows_the_heir_of_its_slot() {
    loom::model(|| {
        let (board, [old, heir]) = (Arc::<Board>::default(), <[Mask; 2]>::default());
        let inbox = board.open(0);
        board.publish(&step(1, &[(actor(0, 1), &old)], NONE, FIRE).into());
        let removal = Batch { departures: vec![actor(0, 1)], ..step(2, &[(actor(0, 1), &old)], FIRE, NONE) };
        let publisher = publish_on_a_thread(&board, [removal, step(3, &[(actor(0, 2), &heir)], NONE, ICE)]);
        let (heirs, olds) = (heir.touching(), old.touching());
        assert!([(NONE, FIRE), (NONE, NONE), (ICE, NONE)].contains(&(heirs, olds)));
        let changes = take(&board, inbox);
        let masks: Vec<_> = changes.masks().iter().map(|mask| (mask.actor, mask.entered, mask.exited)).collect();
        let expected = [(actor(0, 1), FIRE, NONE), (actor(0, 1), NONE, NONE), (actor(0, 2), ICE, NONE)];
        assert_eq!(masks, [expected[changes.step() as usize - 1]]);
        publisher.join().unwrap();
        assert_eq!((old.touching(), heir.touching()), (NONE, ICE));
    });
}

#[test]
fn a_quiet_step_never_overtakes_the_batches_before_it_nor_falls_behind_those_after() {
    loom::model(|| {
        let (board, mask) = (Arc::<Board>::default(), Mask::default());
        let (inbox, actors) = (board.open(0), [(actor(0, 1), &mask)]);
        let publisher = publish_on_a_thread(&board, [step(1, &actors, NONE, FIRE)]);
        board.tick(1, clock(2));
        let early = take(&board, inbox);
        assert!([(0, 0), (2, 1)].contains(&(early.step(), early.masks().len())));
        publisher.join().unwrap();
        assert_eq!(take(&board, inbox).step(), 2);
        board.publish(&step(3, &actors, FIRE, ICE).into());
        assert_eq!(take(&board, inbox).step(), 3);
    });
}

#[test]
fn a_restore_is_one_whole_step_and_never_passes_through_empty() {
    loom::model(|| {
        let (board, masks) = (Arc::<Board>::default(), <[Mask; 2]>::default());
        let inbox = board.open(0);
        fire_then_ice(&masks).into_iter().for_each(|batch| board.publish(&batch.into()));
        let mut restore =
            Batch { restores: true, replaced: vec![0, 1], ..step(1, &[(actor(0, 1), &masks[0])], NONE, FIRE) };
        restore.masks[0].entered = NONE;
        let publisher = publish_on_a_thread(&board, [restore]);
        assert!([ICE, FIRE].contains(&masks[0].touching()));
        let changes = take(&board, inbox);
        if changes.restored() {
            let seen: Vec<_> = changes.masks().iter().map(|mask| (mask.touching, mask.entered | mask.exited)).collect();
            assert_eq!((changes.step(), seen), (1, vec![(FIRE, NONE), (NONE, NONE)]));
        } else {
            assert_eq!(assert_follows(0, &changes), 2);
        }
        publisher.join().unwrap();
        assert_eq!(masks.each_ref().map(Mask::touching), [FIRE, NONE]);
    });
}
