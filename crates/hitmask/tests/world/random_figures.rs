//! Random animated figures, pricked where they only just reach: no cheap test may rule out a part that is hit.

use hitmask::prelude::*;
use hitmask::rapier3d::glamx::{DPose3, DVec3};
use hitmask::{NodeId, Propagation, Query, Shape, TreeNode, VolumeTree};
use proptest::prelude::*;

use crate::oracle::gap;
use crate::random_sweeps::Link;
use crate::support::*;

/// The radius of a pin, which goes this deep into a part, in metres. That is a few times the tolerance at 100 m.
const PIN: f32 = 1e-3;

/// A box or a capsule on a bone.
struct Part {
    node: usize,
    offset: Pose3,
    half: Vec3,
    radius: f32,
}

impl Part {
    fn shape(&self) -> Shape {
        if self.radius > 0.0 { Shape::capsule(self.half.y, self.radius) } else { Shape::cuboid(self.half) }
    }

    /// Its farthest point in a direction, when it is at this pose.
    fn tip(&self, pose: &DPose3, way: DVec3) -> DVec3 {
        pose.transform_point(self.half.as_dvec3().copysign(pose.inverse_transform_vector(way)))
            + way * f64::from(self.radius)
    }
}

struct Figure {
    parents: Vec<Option<usize>>,
    parts: Vec<Part>,
    /// The actor's move, and each node's.
    root: Link,
    links: Vec<Link>,
}

impl Figure {
    /// A trunk with limbs that get shorter, as a rig's do.
    fn random(dice: &mut Dice) -> Self {
        let (mut parents, mut parts, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for node in 0..dice.0.usize(2..36) {
            parents.push(
                (node > 0).then(|| if dice.chance(0.75) { node - 1 } else { dice.0.usize(node.min(3) - 1..node) }),
            );
            let size = dice.size(0.05, 0.5);
            links.push(Link::standing(if dice.chance(0.1) { Pose3::IDENTITY } else { dice.pose(size) }));
            if node == 1 || (node > 1 && dice.chance(0.7)) {
                let half = dice.vector(size).abs() + 0.01;
                let (half, radius) = if dice.chance(0.5) { (half, 0.0) } else { (half * Vec3::Y, half.x / 2.0) };
                parts.push(Part { node, offset: dice.pose(size / 2.0), half, radius });
            }
        }
        let reach = if dice.chance(0.3) { 50.0 } else { 1.0 };
        Self { parents, parts, root: Link::standing(dice.pose(reach)), links }
    }

    fn tree(&self) -> VolumeTree {
        let (mut builder, mut ids) = (VolumeTree::builder(), Vec::<NodeId>::new());
        for (node, (parent, link)) in self.parents.iter().zip(&self.links).enumerate() {
            let bare = TreeNode::new(node.to_string()).at(link.to);
            let own = self.parts.iter().filter(|part| part.node == node);
            let node = own.fold(bare, |bare, part| bare.bound_at(part.offset, part.shape(), Propagation::Continue));
            ids.push(builder.add(parent.map(|parent| ids[parent]), node));
        }
        builder.build().unwrap()
    }

    /// Moves on by a step: gently or wildly, and sometimes stretching its bones.
    fn animate(&mut self, dice: &mut Dice) {
        let (turn, shift) = (dice.size(0.01, 1.5), if dice.chance(0.5) { dice.size(0.01, 0.5) } else { 0.0 });
        for link in self.links.iter_mut().chain([&mut self.root]) {
            let rotation = (Quat::from_scaled_axis(dice.vector(turn)) * link.to.rotation).normalize();
            let to = Pose3::from_parts(link.to.translation + dice.vector(shift), rotation);
            *link = Link { to: if dice.chance(0.8) { to } else { link.to }, ..Link::standing(link.to) };
        }
    }

    fn pose_of(&self, part: &Part, time: f64) -> DPose3 {
        let upwards = std::iter::successors(Some(part.node), |&node| self.parents[node]);
        self.root.at(time) * upwards.fold(DPose3::from(part.offset), |pose, node| self.links[node].at(time) * pose)
    }

    /// A part, and a point on its surface at this time with the direction out of it there.
    fn prick(&self, dice: &mut Dice, time: f64) -> (&Part, Vec3, Vec3) {
        let part = &self.parts[dice.0.usize(..self.parts.len())];
        let pose = self.pose_of(part, time);
        // Away from the figure, or along an axis of the world, is where a bound is tightest.
        let outwards = (pose.translation - self.root.at(time).translation).as_vec3();
        let way = [outwards, dice.vector(1.0), Vec3::X, Vec3::NEG_Y][dice.0.usize(..4)].normalize_or(Vec3::Z);
        (part, part.tip(&pose, way.as_dvec3()).as_vec3(), way)
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_pin_that_an_animated_part_only_just_reaches_is_hit_by_that_part(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), arena());
        let mut figure = Figure::random(&mut dice);
        let tree = figure.tree();
        let actor = world.spawn(Actor::kinematic().at(figure.root.to)).unwrap();
        let body = world.add_volume(actor, Volume::tree(&tree, ENEMY)).unwrap();
        world.step(DT).unwrap();
        for _ in 0..3 {
            figure.animate(&mut dice);
            world.move_to(actor, figure.root.to).unwrap();
            let poses: Vec<Pose3> = figure.links.iter().map(|link| link.to).collect();
            if dice.chance(0.5) {
                world.pose_tree(body, &poses).unwrap();
            } else {
                tree.nodes().try_for_each(|node| world.pose_node(body, node, poses[node.index()])).unwrap();
            }

            for _ in 0..4 {
                let (part, tip, way) = figure.prick(&mut dice, 1.0);
                for query in [Query::shape(Shape::sphere(PIN), tip, ENEMY), Query::ray(tip + way * 3.0, -way, 3.0 + PIN, ENEMY)]
                    .iter().take(if part.radius > 0.0 { 2 } else { 1 }) {
                    let hit = world.search(query).nearest().unwrap();
                    prop_assert!(hit.is_some_and(|hit| hit.side.parts().contains(&part.node.to_string())), "{query:?}");
                }
            }

            // A few pins are sifted first, and over 64 take more than one pass. Some are trees, and some are long and
            // fly.
            let mut pins = Vec::new();
            for _ in 0..if dice.chance(0.1) { 70 } else { dice.0.usize(1..7) } {
                let time = dice.between(-0.1, 1.1).clamp(0.0, 1.0);
                let (part, tip, way) = figure.prick(&mut dice, time.into());
                let (along, across) = way.any_orthonormal_pair();
                let shape = Shape::capsule(if dice.chance(0.5) { 0.0 } else { 0.6 }, PIN);
                let flight = across * if dice.chance(0.5) { 0.0 } else { dice.size(0.05, 5.0) };
                let from = Pose3::from_parts(tip - flight * time, Quat::from_rotation_arc(Vec3::Y, along).normalize());
                let mut nodes = VolumeTree::builder();
                nodes.add(None, TreeNode::new("Pin").bound(shape.clone(), Propagation::None));
                let as_tree = Volume::tree(&nodes.build().unwrap(), ATTACK);
                let volume = if dice.chance(0.3) { as_tree } else { Volume::new(shape.clone(), ATTACK) };
                let pin = world.spawn(Actor::kinematic().at(from).volume(volume.swept())).unwrap();
                let link = Link { to: from.append_translation(flight), ..Link::standing(from) };
                world.move_to(pin, link.to).unwrap();
                pins.push((pin, shape, link, part.node, time));
            }
            world.step(DT).unwrap();
            for (pin, shape, link, pricked, time) in pins {
                let found = world.events().iter().find_map(|event| event.found()?.seen_by(pin));
                let parts: Vec<_> = found.iter().flat_map(|touch| touch.other().parts().iter()).collect();
                prop_assert!(parts.iter().any(|hit| hit.node.index() == pricked && hit.fraction <= time + 1e-3), "{parts:?}");
                for hit in parts {
                    let (part, time) = (figure.parts.iter().find(|it| it.node == hit.node.index()).unwrap(), hit.fraction.into());
                    prop_assert!(gap(&shape, &link.at(time), &part.shape(), &figure.pose_of(part, time)) < 3e-4, "{hit:?}");
                }
                world.despawn(pin).unwrap();
            }
        }
    }
}
