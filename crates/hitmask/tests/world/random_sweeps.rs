//! Random swings against dense sampling of the same motion.

use hitmask::prelude::*;
use hitmask::rapier3d::glamx::{DPose3, DQuat};
use hitmask::{Propagation, Shape, TreeNode, VolumeTree};
use proptest::prelude::*;

use crate::oracle::gap;
use crate::support::*;

const SAMPLES: u32 = 200;

/// The stated tolerance, with room for the rounding of poses and of the fraction.
const SLACK: f64 = 1e-4;

/// One frame's move within its parent's.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: Pose3,
    pub to: Pose3,
    pub spin: Option<Vec3>,
}

impl Link {
    pub fn standing(pose: Pose3) -> Self {
        Self { from: pose, to: pose, spin: None }
    }

    fn random(dice: &mut Dice, reach: f32) -> Self {
        let (from, other) = (dice.pose(reach), dice.pose(reach));
        let translation = if dice.chance(0.7) { other.translation } else { from.translation };
        let rotation =
            if dice.chance(0.7) { Quat::from_scaled_axis(dice.vector(1.7)) * from.rotation } else { from.rotation };
        Self { from, to: Pose3::from_parts(translation, rotation), spin: None }
    }

    pub fn at(&self, time: f64) -> DPose3 {
        let (from, to) = (DPose3::from(self.from), DPose3::from(self.to));
        let arc = (to.rotation * from.rotation.inverse()).normalize();
        let turn = self.spin.map_or((if arc.w < 0.0 { -arc } else { arc }).to_scaled_axis(), |spin| spin.as_dvec3());
        DPose3::from_parts(
            from.translation.lerp(to.translation, time),
            DQuat::from_scaled_axis(turn * time) * from.rotation,
        )
    }
}

/// A shape at the end of a chain of moving frames.
#[derive(Debug)]
struct Mover {
    shape: Shape,
    links: Vec<Link>,
}

impl Mover {
    fn at(&self, time: f64) -> DPose3 {
        self.links.iter().fold(DPose3::IDENTITY, |pose, link| pose * link.at(time))
    }

    /// Spawns a plain volume, a spinning one, a bone's, or one that is held by a bone, at its start.
    fn spawn(
        dice: &mut Dice,
        world: &mut HitWorld,
        shape: Shape,
        groups: Groups,
        swept: bool,
    ) -> (Self, impl FnOnce(&mut HitWorld) + use<>) {
        let (mut root, upper, lower) = (Link::random(dice, 2.0), Link::random(dice, 0.7), Link::random(dice, 0.7));
        root.spin = dice.chance(0.2).then(|| dice.vector(6.0));
        let flagged = |volume: Volume| if swept { volume.swept() } else { volume };
        let actor = world.spawn(Actor::kinematic().at(root.from)).unwrap();
        let style = dice.0.u8(..4);
        let mut nodes = VolumeTree::builder();
        let first = nodes.add(None, TreeNode::new("Upper").at(upper.from));
        let second = nodes.add(first, TreeNode::new("Lower").at(lower.from).bound(shape.clone(), Propagation::None));
        let tree = nodes.build().unwrap();
        let volume = match style {
            0 | 1 => flagged(Volume::new(shape.clone(), groups).at(upper.from)),
            2 => flagged(Volume::tree(&tree, groups)),
            _ => Volume::tree(&tree, Groups::empty()),
        };
        let volume = world.add_volume(actor, volume).unwrap();
        if style == 3 {
            let held = world.spawn(Actor::kinematic().volume(flagged(Volume::new(shape.clone(), groups)))).unwrap();
            world.attach_to_node(held, volume, second, Pose3::IDENTITY).unwrap();
        }
        let links = match style {
            0 => vec![root, Link { to: upper.from, ..upper }],
            1 => vec![root, upper],
            _ => vec![root, upper, lower],
        };
        let swing = move |world: &mut HitWorld| {
            root.spin.map_or(Ok(()), |spin| world.spin_to(actor, root.to.translation, spin)).unwrap();
            root.spin.is_none().then(|| world.move_to(actor, root.to).unwrap());
            match style {
                0 => {}
                1 => world.set_offset(volume, upper.to).unwrap(),
                _ => world.pose_tree(volume, &[upper.to, lower.to]).unwrap(),
            }
        };
        (Self { shape, links }, swing)
    }
}

/// Steps through a swing that starts apart, and compares its events with samples of the gap.
fn agrees_with_samples(
    world: &mut HitWorld,
    a: &Mover,
    b: &Mover,
    swing: impl FnOnce(&mut HitWorld),
) -> Result<(), TestCaseError> {
    let gap_at = |time: f64| gap(&a.shape, &a.at(time), &b.shape, &b.at(time));
    if gap_at(0.0) <= SLACK {
        return Ok(());
    }
    prop_assert_eq!(step(world), []);
    swing(world);
    let events = step(world);

    let sampled =
        (1..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES)).find(|&time| gap_at(time) < -SLACK);
    let found = world.events().first().map(|event| f64::from(event.touch().unwrap().fraction()));
    if let Some(sampled) = sampled {
        prop_assert!(found.is_some_and(|found| found <= sampled), "{found:?} is after {sampled}: {a:?} {b:?}");
    }
    if let Some(found) = found {
        prop_assert!(gap_at(found).abs() <= SLACK, "a gap of {} at {found}: {a:?} {b:?}", gap_at(found));
        if gap_at(1.0).abs() > SLACK {
            prop_assert_eq!(events, if gap_at(1.0) < 0.0 { &[FOUND][..] } else { &[FOUND, SEPARATED] });
        }
    }
    if let Some(lost) = world.events().iter().find_map(|event| event.lost()) {
        let parted = f64::from(lost.parting_fraction());
        let mut later =
            (1..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES)).filter(|&time| time > parted);
        prop_assert!(
            gap_at(parted).abs() <= SLACK && later.all(|time| gap_at(time) >= -SLACK),
            "{parted}: {a:?} {b:?}"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_swing_finds_what_dense_sampling_finds_and_nothing_else(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), arena());
        let (blade, body, both) = (dice.bounded_shape(0.01, 1.5), dice.shape(0.05, 2.0), dice.chance(0.3));
        let (a, swing_a) = Mover::spawn(&mut dice, &mut world, blade, ATTACK, true);
        let (b, swing_b) = Mover::spawn(&mut dice, &mut world, body, ENEMY, both);
        agrees_with_samples(&mut world, &a, &b, |world| {
            swing_a(world);
            swing_b(world);
        })?;
    }

    #[test]
    fn a_bullet_finds_what_dense_sampling_finds_and_nothing_else(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), arena());
        let volumes = [(Shape::sphere(dice.size(0.005, 0.5)), ATTACK, 4.0), (dice.bounded_shape(0.05, 2.0), ENEMY, 1.0)];
        let [(bullet, a), (target, b)] = volumes.map(|(shape, group, reach)| {
            let (from, offset) = (dice.pose(reach), dice.pose(0.3));
            let to = Pose3::from_parts(dice.vector(1.0) - from.translation, from.rotation);
            let volume = Volume::new(shape.clone(), group).at(offset);
            let actor = Actor::kinematic().at(from).volume(if group == ATTACK { volume.swept() } else { volume });
            let links = vec![Link { from, to, spin: None }, Link { from: offset, to: offset, spin: None }];
            ((world.spawn(actor).unwrap(), to), Mover { shape, links })
        });
        agrees_with_samples(&mut world, &a, &b, |world| world.move_all([bullet, target]).unwrap())?;
    }
}
