//! A real figure's slash.
//! The model is other people's, and not in the repository: where `../shared` holds it, `--ignored` runs this.

use std::ops::Range;
use std::path::Path;

use hitmask::Move;
use hitmask::import::{Clip, Fit, Importer, Model};
use hitmask::prelude::*;

use crate::support::*;

/// Which of a ring of 100 thin posts the slice hits, by their numbers.
fn sliced(model: &Model, clip: &Clip, window: Range<f32>, rate: f32, phase: f32) -> Vec<u64> {
    let mut world = arena();
    let mut combat = Combat::new(&world);
    for number in 0..100u8 {
        let post = Actor::fixed().at(yaw(f32::from(number) * 3.6) * Vec3::Z).user_data(number.into());
        let post = world.spawn(post.volume(Volume::capsule(2.0, 0.005, ENEMY))).unwrap();
        combat.add_victim(&world, post, HitState::new()).unwrap();
    }
    let (knight, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(model.tree(), GHOST)]).unwrap();
    let sword = world.spawn(Actor::kinematic().volume(Volume::capsule(0.6, 0.01, ATTACK).at(Vec3::Y * 0.7))).unwrap();
    world.attach_to_node(sword, body, model.tree().find("handslot.r").unwrap(), Vec3::ZERO).unwrap();
    combat.play(&world, knight, &Move::new(clip.duration()).window(window, sword, Attack::new(1.0)), 1.0).unwrap();
    let (mut hit, mut dt) = (Vec::new(), (1.0 - phase) / rate);
    while combat.move_time(knight, 0.0).is_some() {
        combat.prepare(&mut world, dt, |cue, poses| clip.sample(cue.time, poses)).unwrap();
        world.step(dt).unwrap();
        hit.extend(combat.update(&world).unwrap().iter().filter_map(|hit| world.user_data(hit.victim)));
        dt = 1.0 / rate;
    }
    hit.sort_unstable();
    hit
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn the_knights_slice_hits_the_same_posts_of_a_ring_at_any_rate_and_phase() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models/public/kaykit/Knight.glb");
    let model = Importer::new().fit(Fit::new()).load(file).unwrap();
    let clip = model.clip("2H_Melee_Attack_Slice").unwrap().once();
    // The blade is at its fastest, 27° in a sixtieth of a second, from 0.37 s to 0.4 s.
    for window in [0.3..0.6, 0.35..0.42, 0.375..0.39, 0.1..1.0] {
        let finest = sliced(&model, &clip, window.clone(), 1000.0, 0.0);
        assert!((5..60).contains(&finest.len()), "{window:?}: {finest:?}");
        for (rate, phase) in
            [15.0, 30.0, 60.0, 144.0].into_iter().flat_map(|rate| [0.0, 0.2, 0.5, 0.7, 0.9].map(|it| (rate, it)))
        {
            let hit = sliced(&model, &clip, window.clone(), rate, phase);
            let differing = (0..100).filter(|post| hit.contains(post) != finest.contains(post)).count();
            assert!(differing <= 1, "{window:?} at {rate} Hz, phase {phase}: {hit:?} for {finest:?}");
        }
    }
}
