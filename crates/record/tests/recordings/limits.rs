//! How much is kept.

use hitmask_physics::Error;
use hitmask_physics::tape::Tape;

use crate::*;

fn steps_of(content: &Value) -> (u64, usize) {
    (content["firstStep"].as_u64().unwrap(), list(&content["seconds"]).len() - 1)
}

#[test]
fn it_keeps_the_last_seconds_and_what_came_to_rest_before_them() {
    let mut ring = Ring::new(&[0.0, 5.0, 9.0], Recorder::last(1.0));
    ring.steps(3);
    ring.world.move_to(ring.boxers[0][0], Vec3::Y * 7.0).unwrap();
    ring.world.despawn(ring.boxers[1][0]).unwrap();
    ring.world.set_velocity(ring.boxers[2][0], Vec3::Z).unwrap();
    ring.steps(27);
    let content = ring.content();
    assert_eq!((steps_of(&content), list(&content["volumes"]).len()), ((21, 10), 4));
    assert_eq!(floats(&content["volumes"][0]["frame"]["position"]["values"]), [0.0, 7.0, 0.0]);
}

#[test]
fn it_keeps_fewer_steps_to_stay_within_its_memory() {
    let places: Vec<f32> = (0..20).map(|number| number as f32 * 1.1).collect();
    let mut ring = Ring::new(&places, Recorder::last(1000.0).within(100_000));
    for _ in 0..20 {
        (0..20).for_each(|boxer| ring.punch(boxer, Attack::new(0.0)));
        ring.steps(10);
        assert!(Tape::of(&ring.world).unwrap().bytes() <= 100_000);
    }
    let (first, count) = steps_of(&ring.content());
    assert!(first + count as u64 == 201 && (5..50).contains(&count), "{count} from {first}");

    ring.world.record(Recorder::last(1000.0).within(0)).unwrap();
    assert_eq!(steps_of(&ring.content()), (200, 1));
}

#[test]
fn meshes_that_the_world_has_let_go_of_count() {
    let mut ring = Ring::new(&[], Recorder::last(1000.0).within(1_000_000));
    let (_, [cloth]) = ring.world.spawn_with(Actor::kinematic(), [Volume::sphere(1.0, WALL)]).unwrap();
    for _ in 0..50 {
        ring.world.set_shape(cloth, Shape::mesh([Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]; 2000])).unwrap();
        ring.steps(1);
    }
    assert!(steps_of(&ring.content()).1 < 10);
}

#[test]
fn a_restore_to_before_it_and_a_clear_each_begin_it_anew() {
    let mut ring = Ring::new(&[0.0], Recorder::last(0.5));
    ring.steps(2);
    let saved = (ring.world.snapshot(), ring.combat.clone());
    ring.steps(20);
    ring.world.restore(&saved.0);
    ring.combat = saved.1;
    assert_eq!(Recording::of(&ring.world, &ring.names), Err(Error::NothingRecorded));
    ring.steps(2);
    assert_eq!((steps_of(&ring.content()), list(&ring.content()["volumes"]).len()), ((3, 2), 2));

    ring.world.clear();
    ring.steps(1);
    assert_eq!((steps_of(&ring.content()), list(&ring.content()["volumes"]).len()), ((5, 1), 0));
}

#[test]
fn a_bad_time_is_refused_and_changes_nothing() {
    let mut ring = bout();
    for seconds in [0.0, -1.0, f32::NAN] {
        assert!(matches!(ring.world.record(Recorder::last(seconds)), Err(Error::BadNumber { .. })));
    }
    assert_eq!(steps_of(&ring.content()), (1, 12));
    ring.world.record(None).unwrap();
    assert_eq!(Recording::of(&ring.world, &ring.names), Err(Error::NothingRecorded));
}
