//! Random calls to most of the world's API and of combat's, from a seed.
//!
//! The library's validator checks its invariants after each step. On top of that, the driver checks that each
//! `Found` has its `Lost`, that touches agree with `explain`, that an error changes nothing and that a replay is exact.
//! A game is first played with a recorder, which must keep up with it and change nothing.
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer run, and `DRIVER_SEED` for one game with
//! its calls printed.

mod calls;
mod combat_calls;
mod fights;
mod flat;
mod futures;
mod game;
mod past;
mod rapier_calls;
mod recorded;
// It is shared with the tests of the world, which use more of it.
#[allow(dead_code)]
#[path = "../world/support.rs"]
mod support;
mod values;
mod war;

use proptest::prelude::*;

use game::Game;
use support::seeded;
use values::Range;

/// The seed of the one game that is to be played, with its calls printed.
fn asked_seed() -> Option<u64> {
    std::env::var("DRIVER_SEED").ok().map(|seed| seed.parse().expect("DRIVER_SEED is a number"))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_calls_keep_every_invariant(seed: u64) {
        Game::play(seed, Range::Ordinary);
    }

    #[test]
    fn a_query_of_a_past_step_answers_as_it_did_then(seed: u64) {
        past::play(seed);
    }

    #[test]
    fn random_calls_with_vast_and_tiny_numbers_neither_panic_nor_hang(seed: u64) {
        Game::play(seed, Range::Extreme);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_combat_keeps_its_invariants_through_a_whole_game(seed: u64) {
        war::play(seed, if seed.is_multiple_of(3) { Range::Flat } else { Range::Ordinary });
    }

    #[test]
    fn a_combat_with_extreme_numbers_neither_panics_nor_hangs(seed: u64) {
        war::play(seed, if seed.is_multiple_of(3) { Range::FlatExtreme } else { Range::Extreme });
    }

    #[test]
    fn random_calls_in_the_plane_keep_each_invariant(seed: u64) {
        Game::play(seed, Range::Flat);
    }

    #[test]
    fn random_calls_in_the_plane_with_extreme_numbers_neither_panic_nor_hang(seed: u64) {
        Game::play(seed, Range::FlatExtreme);
    }
}

#[test]
fn solids_that_touch_by_their_skins_go_on_touching_when_a_fight_retimes_one() {
    Game::play(16_053_652_963_594_052_530, Range::Ordinary);
}

#[test]
fn cover_does_not_depend_on_the_boxes_that_the_index_has_for_walls() {
    Game::play(1_808_017_490_903_223_684, Range::Extreme);
}

#[test]
fn a_snapshot_has_what_rapier_does_to_the_fixed_root_of_a_multibody() {
    Game::play(1_813_561_616_982_841_130, Range::Ordinary);
}

#[test]
fn a_recording_opens_though_a_contact_is_beyond_what_a_float_holds() {
    Game::play(1_282_757_145_100_990_228, Range::Extreme);
}

#[test]
fn a_prepare_changes_nothing_if_a_pose_overflows_at_its_trees_scale() {
    war::play(3_175_107_126_427_061_408, Range::Extreme);
}

#[test]
fn the_queries_of_past_steps_hit_enough_to_show_something() {
    assert!((0..5).map(past::play).sum::<usize>() > 1000);
}

#[test]
fn the_wars_have_hits_enough_to_show_something() {
    let hits: usize = (0..5).map(|seed| war::play(seed, Range::Ordinary)).sum();
    assert!(hits > 100, "{hits}");
}
