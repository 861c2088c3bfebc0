//! Random arguments. A few of each kind are bad on purpose.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::{Array2, IVector, SharedShape};
use hitmask::{BodyKind, NodeId, Propagation, Shape, TreeNode, VolumeTree};

use crate::flat;
use crate::support::Dice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Range {
    /// A few metres, in which most things meet.
    Ordinary,
    /// The same, but now and then anything from 10⁻³⁰ to the largest `f32`.
    Extreme,
    /// Like those two, but in the XY plane, with mostly 2D shapes and with frame data.
    Flat,
    FlatExtreme,
}

impl Range {
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::Extreme | Self::FlatExtreme)
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::FlatExtreme)
    }
}

#[derive(Clone)]
pub struct Values {
    pub dice: Dice,
    pub range: Range,
}

impl Values {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.dice.0.usize(..choices.len())].clone()
    }

    /// Each call has its name, and how often it is made relative to the others.
    pub fn pick_call<F: Copy + 'static>(
        &mut self,
        calls: impl Iterator<Item = &'static (&'static str, u32, F)>,
    ) -> (&'static str, u32, F) {
        *self.pick(&calls.flat_map(|call| std::iter::repeat_n(call, call.1 as usize)).collect::<Vec<_>>())
    }

    /// A factor for a size, a distance or a time.
    pub fn scale(&mut self) -> f32 {
        if self.range.is_extreme() && self.dice.chance(0.04) {
            return self.pick(&[1e-30, 1e-9, 1e-4, 1e3, 1e6, 1e8, 1e15, 1e25, 2e37]);
        }
        1.0
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        match self.dice.0.u8(..100) {
            0 => Vec3::NAN,
            1..=9 => Vec3::ZERO,
            _ if self.range.is_flat() => self.dice.vector(reach).with_z(0.0) * self.scale(),
            _ => self.dice.vector(reach) * self.scale(),
        }
    }

    pub fn pose(&mut self, reach: f32) -> Pose3 {
        Pose3::from_parts(
            self.vector(reach),
            if self.range.is_flat() { flat::rotation(self) } else { self.dice.rotation() },
        )
    }

    pub fn dt(&mut self) -> f32 {
        match self.dice.0.u8(..100) {
            0 => -1.0,
            1..=12 => 0.0,
            13..=15 => self.pick(&[0.5, 3.0, 20.0, 500.0]),
            _ => self.pick(&[1.0 / 144.0, 1.0 / 60.0, 1.0 / 15.0]) * self.scale(),
        }
    }

    pub fn groups(&mut self) -> Groups {
        Groups::from_bits_retain(self.pick(&[1, 1, 2, 2, 4, 3, 6, 1 << 63, 0]))
    }

    /// Mostly a living actor, and otherwise a handle that may be stale.
    pub fn actor(&mut self, world: &HitWorld) -> ActorId {
        let actors: Vec<_> = world.actors().collect();
        if actors.is_empty() || self.dice.chance(0.02) {
            return ActorId::from_bits(1 << 32 | self.dice.0.u64(..20)).unwrap();
        }
        self.pick(&actors)
    }

    pub fn volume_id(&mut self, world: &HitWorld) -> VolumeId {
        self.volume_that(world, |_| true)
    }

    /// Mostly a tree volume and a node that it has.
    pub fn node(&mut self, world: &HitWorld) -> (VolumeId, NodeId) {
        let volume = self.volume_that(world, |volume| world.tree(volume).is_some());
        let tree = world.tree(volume).filter(|_| self.dice.chance(0.95)).cloned().unwrap_or_else(|| self.tree());
        (volume, self.pick(&tree.nodes().collect::<Vec<_>>()))
    }

    pub fn volume_that(&mut self, world: &HitWorld, suits: impl Fn(VolumeId) -> bool) -> VolumeId {
        let volumes: Vec<_> = world.actors().flat_map(|actor| world.volumes(actor)).filter(|&id| suits(id)).collect();
        if volumes.is_empty() || self.dice.chance(0.02) {
            return VolumeId::from_bits(1 << 32 | self.dice.0.u64(..30)).unwrap();
        }
        self.pick(&volumes)
    }

    pub fn shape(&mut self) -> Shape {
        let size = self.dice.between(0.2, 1.2) * self.scale();
        match self.dice.0.u8(..100) {
            10.. if self.range.is_flat() => flat::shape(self, size),
            0 => Shape::sphere(-1.0),
            1..=3 => Shape::half_space(Vec3::Y + self.dice.vector(0.2)),
            4..=15 => Shape::union(
                (0..self.dice.0.u8(1..5)).map(|_| (self.dice.pose(0.6), self.dice.bounded_shape(0.1, 0.6))),
            ),
            16..=20 => Shape::mesh([(); 4].map(|()| self.dice.vector(2.0 * size)), [[0, 1, 2], [0, 2, 3], [0, 3, 1]]),
            21..=23 => Shape::convex_hull([(); 6].map(|()| self.dice.vector(size))),
            24..=26 => Shape::filled_mesh(
                [(); 4].map(|()| self.dice.vector(3.0 * size)),
                [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]],
            ),
            27..=40 => self.rapier_shape(size).into(),
            _ => self.dice.bounded_shape(size / 4.0, size),
        }
    }

    pub fn rapier_shape(&mut self, size: f32) -> SharedShape {
        match self.dice.0.u8(..7) {
            0 => SharedShape::cylinder(size, size / 2.0),
            1 => SharedShape::cone(size, size / 2.0),
            2 => SharedShape::round_cuboid(size, 0.0, size, 0.1),
            3 => SharedShape::voxels(Vec3::splat(0.5), &[IVector::ZERO, IVector::X, IVector::Y]),
            4 => SharedShape::heightfield(
                Array2::from_fn(4, 4, |row, column| (row * column) as f32 / 9.0),
                Vec3::new(6.0, 1.0, 6.0),
            ),
            5 => SharedShape::compound(
                [-0.4, 0.4].map(|x| (Pose3::from_translation(Vec3::X * x), SharedShape::cuboid(0.3, 0.3, 0.3))).into(),
            ),
            _ => SharedShape::cuboid(size, size, size),
        }
    }

    pub fn tree(&mut self) -> VolumeTree {
        let (mut builder, mut nodes) = (VolumeTree::builder(), vec![None]);
        for number in 0..self.dice.0.u8(1..6) {
            let flag =
                self.pick(&[Propagation::Continue, Propagation::Continue, Propagation::None, Propagation::UseObbs]);
            let node = TreeNode::new(format!("Bone{number}")).at(self.dice.pose(0.8));
            let node = if self.dice.chance(0.8) { node.bound(self.dice.bounded_shape(0.2, 0.8), flag) } else { node };
            nodes.push(Some(builder.add(self.pick(&nodes), node)));
        }
        builder.build().unwrap()
    }

    pub fn volume(&mut self) -> Volume {
        let is_tree = self.dice.chance(0.2);
        let mut volume =
            if is_tree { Volume::tree(&self.tree(), self.groups()) } else { Volume::new(self.shape(), self.groups()) };
        let stopper = self.groups();
        let options: [(f32, &dyn Fn(Volume) -> Volume); 4] = [
            (if is_tree || self.range.is_flat() { 0.02 } else { 0.5 }, &Volume::solid),
            (0.3, &Volume::swept),
            (0.1, &|volume| volume.stopped_by(stopper)),
            (0.1, &Volume::disabled),
        ];
        for (chance, option) in options {
            volume = if self.dice.chance(chance) { option(volume) } else { volume };
        }
        if self.dice.chance(0.4) { volume.at(self.pose(1.0)) } else { volume }
    }

    pub fn new_actor(&mut self, world: &HitWorld) -> Actor {
        let kind = self.pick(&[
            BodyKind::Fixed,
            BodyKind::Kinematic,
            BodyKind::Kinematic,
            BodyKind::Dynamic,
            BodyKind::Dynamic,
        ]);
        let kind = if self.range.is_flat() && self.dice.chance(0.6) { BodyKind::Kinematic } else { kind };
        let mut actor = Actor::new(kind).at(self.pose(2.5)).user_data(self.dice.0.u64(..));
        if self.dice.chance(0.2) {
            actor = actor.velocity(self.vector(8.0));
        }
        if self.dice.chance(0.25) {
            actor = actor.owner(self.actor(world));
        }
        if self.dice.chance(0.1) {
            actor = actor.touches_kin();
        }
        (0..self.pick(&[0, 1, 1, 1, 2, 3])).fold(actor, |actor, _| actor.volume(self.volume()))
    }
}
