//! Counts the nodes that are sampled, which no public call can show.

use std::cell::Cell;

use crate::*;

thread_local! {
    static SAMPLES: Cell<u64> = const { Cell::new(0) };
}

pub(super) fn count_sample() {
    SAMPLES.set(SAMPLES.get() + 1);
}

/// Runs a check that samples every figure, and leaves that out of the count.
#[cfg(feature = "validate")]
pub(crate) fn uncounted(check: impl FnOnce()) {
    let before = SAMPLES.get();
    check();
    SAMPLES.set(before);
}

groups! { BLADE = 0, BODY = 1 }

#[test]
fn a_figure_that_nothing_is_near_is_never_sampled_nor_is_the_sword_in_its_hand() -> Result<(), Error> {
    let mut nodes = VolumeTree::builder();
    let torso = nodes.add(None, TreeNode::new("Torso").bound(Shape::capsule(0.3, 0.2), Propagation::Continue));
    let hand = nodes.add(torso, TreeNode::new("Hand").at(Vec3::X * 0.5));
    let tree = nodes.build()?;
    let spin = Clip::builder(&tree)
        .keys(torso, (0..=3).map(|key| key as f32).map(|it| (it * 0.2, Quat::from_rotation_y(it * 2.0))));
    let spin = spin.build()?;

    let mut world = HitWorld::inline();
    world.report_contacts(BLADE, BODY);
    world.record_history(BLADE | BODY, 10);
    let mut figures = Vec::new();
    for place in [Vec3::ZERO, Vec3::X * 10.0] {
        let (figure, [body]) =
            world.spawn_with(Actor::kinematic().at(place).velocity(Vec3::Z), [Volume::tree(&tree, BODY)])?;
        let sword = world.spawn(Actor::kinematic().owner(figure).volume(Volume::capsule(0.4, 0.02, BLADE).swept()))?;
        world.attach_to_node(sword, body, hand, Vec3::Y * 0.4)?;
        world.play(body, &spin)?;
        figures.push(figure);
    }
    // The clip's boxes are made once.
    world.step(0.1)?;
    let samples_in_a_second = |world: &mut HitWorld| {
        let before = SAMPLES.get();
        for _ in 0..60 {
            world.step(1.0 / 60.0)?;
            let snapshot = world.snapshot();
            world.restore(&snapshot);
            assert!(!world.search(&Query::ray(Vec3::X * 5.0, Vec3::Z, 100.0, BLADE | BODY)).any()?);
        }
        Ok::<_, Error>(SAMPLES.get() - before)
    };
    assert_eq!(samples_in_a_second(&mut world)?, 0);

    let beside = world.position(figures[0]).unwrap() + Vec3::X * 0.6;
    world.teleport(figures[1], beside)?;
    assert!(samples_in_a_second(&mut world)? > 0);
    Ok(())
}
