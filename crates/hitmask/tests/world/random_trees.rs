//! Random meshes and trees: boxes against every triangle, and trees against brute force.

use std::collections::BTreeSet;

use hitmask::prelude::*;
use hitmask::rapier3d::parry::query::contact;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Propagation, Query, Shape, ShapeView, TreeNode, VolumeTree};
use proptest::prelude::*;

use crate::support::*;

type Triangles = Vec<[Vec3; 3]>;

/// Triangles of mixed sizes, some of them slivers, and sometimes all in one plane.
fn triangles(dice: &mut Dice, count: usize, reach: f32) -> Triangles {
    let squash = if dice.chance(0.2) { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
    let mut triangle = || {
        let (centre, size) = (dice.vector(reach), dice.size(0.05, reach));
        [(); 3].map(|()| (centre + dice.vector(size)) * squash)
    };
    (0..count).map(|_| triangle()).collect()
}

fn with_mesh(node: TreeNode, triangles: &Triangles) -> TreeNode {
    let indices: Vec<[u32; 3]> =
        (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    node.mesh(triangles.as_flattened(), indices)
}

struct Node {
    parent: Option<usize>,
    pose: Pose3,
    bound: Option<(Shape, Propagation)>,
    mesh: Triangles,
}

/// Anything that can be overlapped, as convex pieces in the world.
type Pieces = Vec<(Pose3, SharedShape)>;

/// A part's name, and its pieces followed by those of each gate above it.
type Chain = (String, Vec<Pieces>);

fn random_nodes(dice: &mut Dice) -> Vec<Node> {
    let flags = [
        Propagation::None,
        Propagation::UseTriangles,
        Propagation::UseObbs,
        Propagation::Continue,
        Propagation::Continue,
    ];
    let mut node = |index: usize| {
        let bound = (index == 0 || dice.chance(0.7)).then(|| (dice.bounded_shape(0.2, 1.2), flags[dice.0.usize(..5)]));
        let count = if dice.chance(0.5) { 5 } else { 0 };
        Node {
            parent: (index > 0).then(|| dice.0.usize(..index)),
            pose: dice.pose(0.6),
            bound,
            mesh: triangles(dice, count, 0.6),
        }
    };
    (0..6).map(&mut node).collect()
}

fn build(nodes: &[Node]) -> VolumeTree {
    let (mut builder, mut ids) = (VolumeTree::builder(), Vec::new());
    for (index, node) in nodes.iter().enumerate() {
        let plain = with_mesh(TreeNode::new(index.to_string()).at(node.pose), &node.mesh);
        let bounded = node.bound.clone().into_iter().fold(plain, |plain, (shape, flag)| plain.bound(shape, flag));
        ids.push(builder.add(node.parent.map(|parent| ids[parent]), bounded));
    }
    builder.build().unwrap()
}

fn parry(shape: &Shape) -> SharedShape {
    match shape.view() {
        ShapeView::Sphere { radius } => SharedShape::ball(radius),
        ShapeView::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
        ShapeView::Cuboid { half_sides: half } => SharedShape::cuboid(half.x, half.y, half.z),
        ShapeView::Lozenge { half_x, half_z, radius } => SharedShape::round_cuboid(half_x, 0.0, half_z, radius),
        other => panic!("not a bounded shape: {other:?}"),
    }
}

fn holds_anything(nodes: &[Node], index: usize) -> bool {
    let mut children = (0..nodes.len()).filter(|&child| nodes[child].parent == Some(index));
    !nodes[index].mesh.is_empty() || children.any(|child| nodes[child].bound.is_some() || holds_anything(nodes, child))
}

/// Lists what can be hit, straight from the table of flags.
fn chains(nodes: &[Node], index: usize, above: Pose3, mut gates: Vec<Pieces>, mut in_gate: bool, all: &mut Vec<Chain>) {
    let (node, pose) = (&nodes[index], above * nodes[index].pose);
    let mut add = |pieces: Pieces, gates: &[Pieces]| all.push((index.to_string(), [&[pieces], gates].concat()));
    if let Some((shape, flag)) = &node.bound {
        let pieces = vec![(pose, parry(shape))];
        in_gate = matches!(flag, Propagation::UseTriangles | Propagation::UseObbs) && holds_anything(nodes, index);
        if in_gate {
            gates.push(pieces);
        } else {
            add(pieces, &gates);
            if *flag != Propagation::Continue {
                return;
            }
        }
    }
    if in_gate {
        add(node.mesh.iter().map(|&[a, b, c]| (pose, SharedShape::triangle(a, b, c))).collect(), &gates);
    }
    for child in (0..nodes.len()).filter(|&child| nodes[child].parent == Some(index)) {
        chains(nodes, child, pose, gates.clone(), in_gate, all);
    }
}

/// The parts of each side that hit the other, if overlaps must be at least this deep. By parry's own tests.
fn brute_force(sides: &[Vec<Chain>; 2], depth: f32) -> [BTreeSet<String>; 2] {
    let overlap = |a: &Pieces, b: &Pieces| {
        a.iter().any(|a| {
            b.iter().any(|b| contact(&a.0, &*a.1, &b.0, &*b.1, 0.1).unwrap().is_some_and(|found| found.dist <= -depth))
        })
    };
    let mut hit = [BTreeSet::new(), BTreeSet::new()];
    for (a, b) in sides[0].iter().flat_map(|a| sides[1].iter().map(move |b| (a, b))) {
        if a.1.iter().all(|a| b.1.iter().all(|b| overlap(a, b))) {
            hit[0].insert(a.0.clone());
            hit[1].insert(b.0.clone());
        }
    }
    hit
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_tree_of_boxes_gives_the_same_hits_as_every_triangle(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), HitWorld::inline());
        let count = dice.0.usize(1..120);
        let (mesh, pose) = (triangles(&mut dice, count, 2.0), dice.pose(1.0));
        for (flag, group) in [(Propagation::UseTriangles, ENEMY), (Propagation::UseObbs, WALL)] {
            let mut nodes = VolumeTree::builder();
            nodes.add(None, with_mesh(TreeNode::new("Mesh").bound(Shape::sphere(50.0), flag), &mesh));
            world.spawn(Actor::fixed().at(pose).volume(Volume::tree(&nodes.build().unwrap(), group))).unwrap();
        }
        world.step(DT).unwrap();
        for probe in 0..40 {
            let small = triangles(&mut dice, 4, 0.4);
            let shape = match probe % 8 {
                0 => Shape::mesh(small.as_flattened(), [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]),
                1 => Shape::sphere(0.0),
                _ => dice.shape(0.01, 0.8),
            };
            let standing = Query::shape(shape, dice.pose(3.0), ENEMY | WALL);
            let hits = world.query(&if probe % 3 == 1 { standing.moving_to(dice.pose(3.0)) } else { standing }).unwrap();
            prop_assert!(hits.is_empty() || (hits.len() == 2 && (hits[0].fraction - hits[1].fraction).abs() < 1e-3), "{hits:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_tree_against_a_tree_names_the_parts_that_brute_force_does(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), arena());
        let mut sides = [Vec::new(), Vec::new()];
        let actors = [(0, ATTACK), (1, ENEMY)].map(|(side, group)| {
            let (mut nodes, pose) = (random_nodes(&mut dice), dice.pose(0.8));
            let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&build(&nodes), group));
            nodes.iter_mut().for_each(|node| node.pose = dice.pose(0.6));
            world.pose_tree(volume, &nodes.iter().map(|node| node.pose).collect::<Vec<_>>()).unwrap();
            world.move_to(actor, pose).unwrap();
            chains(&nodes, 0, pose, Vec::new(), false, &mut sides[side]);
            actor
        });
        world.step(DT).unwrap();
        let (surely, possibly) = (brute_force(&sides, 2e-3), brute_force(&sides, -2e-3));
        for side in 0..2 {
            let parts: BTreeSet<String> = touching_parts(&world, actors[side]).into_iter().collect();
            prop_assert!(surely[side].is_subset(&parts) && parts.is_subset(&possibly[side]), "{parts:?}, {surely:?}, {possibly:?}");
        }
    }
}
