//! Random pairs of shapes, brought to just inside and just outside of touching.

use hitmask::prelude::*;
use hitmask::{Query, Shape};
use proptest::prelude::*;

use crate::oracle::{gap, tolerance};
use crate::support::*;

/// Moves `b` along a line from overlapping `a`, to where their gap is `tolerances` times the tolerance.
fn place_at_gap(a: &(Shape, Pose3), b: &Shape, from: Pose3, direction: Vec3, tolerances: f64) -> Option<Pose3> {
    let at = |distance: f32| from.append_translation(direction * distance);
    let excess = |pose: Pose3| {
        let (pose_a, pose_b) = (a.1.into(), pose.into());
        gap(&a.0, &pose_a, b, &pose_b) / tolerance(&a.0, &pose_a, b, &pose_b) - tolerances
    };
    let (mut inside, mut outside) = (0.0, 5000.0);
    for _ in 0..32 {
        let middle = (inside + outside) / 2.0;
        *(if excess(at(middle)) < 0.0 { &mut inside } else { &mut outside }) = middle;
    }
    Some(at(inside)).filter(|&pose| excess(pose).abs() < 0.4)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn shapes_from_a_centimetre_to_a_kilometre_touch_within_the_tolerance(seed: u64) {
        let mut dice = Dice::new(seed);
        let a = (dice.shape(0.005, 500.0), dice.pose(2.0));
        let b = dice.bounded_shape(0.005, 500.0);
        let (from, direction) = (Pose3::from_parts(a.1.translation, dice.rotation()), dice.vector(1.0).normalize());
        let mut world = HitWorld::inline();
        if dice.chance(0.5) {
            world.report_contacts(ATTACK, ENEMY);
        }
        world.report(ATTACK, ENEMY);
        let target = world.spawn(Actor::fixed().at(a.1).volume(Volume::new(a.0.clone(), ENEMY))).unwrap();
        let probe = world.spawn(Actor::kinematic().volume(Volume::new(b.clone(), ATTACK))).unwrap();
        for tolerances in [1.5, -1.5] {
            let Some(pose) = place_at_gap(&a, &b, from, direction, tolerances) else { continue };
            world.move_to(probe, pose).unwrap();
            world.step(DT).unwrap();
            let inside = tolerances < 0.0;
            prop_assert_eq!(world.mask(target).touching() == ATTACK, inside, "{:?} and {:?} at {:?}", a, b, pose);
            prop_assert_eq!(world.query(&Query::shape(b.clone(), pose, ENEMY)).unwrap().len(), usize::from(inside));
            if let Some(contact) = world.touches(probe).next().and_then(|touch| touch.contact()) {
                let (point, at) = (Shape::sphere(0.0), Pose3::from_translation(contact.point).into());
                let slack = 4.0 * tolerance(&a.0, &a.1.into(), &b, &pose.into());
                prop_assert!(gap(&point, &at, &a.0, &a.1.into()).max(gap(&point, &at, &b, &pose.into())) <= slack);
                let pushed = pose.append_translation(contact.normal * (slack as f32 * 20.0));
                prop_assert!(gap(&a.0, &a.1.into(), &b, &pushed.into()) > 0.0, "the normal does not part them");
            }
        }
    }
}
