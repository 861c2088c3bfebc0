//! What is stored for one actor and for one volume. What few have is boxed, to keep the rows small.

use std::num::NonZeroU32;

use rapier3d::dynamics::RigidBodyType;

use crate::checksum::Checksum;
use crate::group::Groups;
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::model::{BodyKind, Shape, Volume, VolumeTree};

#[derive(Clone)]
pub(crate) struct ActorRow {
    pub(super) user_data: u64,
    pub(super) generation: NonZeroU32,
    /// The ends of the linked list of its volumes.
    pub(super) first_volume: VolumeSlot,
    pub(super) last_volume: VolumeSlot,
    pub(super) body_type: RigidBodyType,
    pub(super) alive: bool,
    pub(super) touches_kin: bool,
    /// Whether it is in the store's list of edited actors.
    pub(super) edited: bool,
}

impl ActorRow {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.alive
    }

    #[inline]
    pub fn is_edited(&self) -> bool {
        self.edited
    }

    #[inline]
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// The type that its rapier body has while it is not attached, or would have if it had one.
    #[inline]
    pub fn body_type(&self) -> RigidBodyType {
        self.body_type
    }

    #[inline]
    pub fn kind(&self) -> BodyKind {
        match self.body_type {
            RigidBodyType::Fixed => BodyKind::Fixed,
            RigidBodyType::KinematicPositionBased | RigidBodyType::KinematicVelocityBased => BodyKind::Kinematic,
            RigidBodyType::Dynamic | RigidBodyType::SoftFrame => BodyKind::Dynamic,
        }
    }

    /// Whether rapier moves it, when it is neither placed nor attached.
    #[inline]
    pub fn is_simulated(&self) -> bool {
        !matches!(self.body_type, RigidBodyType::Fixed | RigidBodyType::KinematicPositionBased)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct VolumeFlags: u16 {
        const ALIVE = 1;
        const ENABLED = 1 << 1;
        /// Its actor's body is disabled in rapier.
        const BODY_DISABLED = 1 << 2;
        const SOLID = 1 << 3;
        const SWEPT = 1 << 4;
        /// It has met a group that stops it.
        const STOPPED = 1 << 5;
        /// It was active at the start of this step.
        const WAS_ACTIVE = 1 << 6;
        /// It has been restarted since the last step.
        const RESTARTED = 1 << 7;
        /// It has been given groups since the last step, though they may be the old ones again.
        const REGROUPED = 1 << 8;
        /// These two are set only while a step runs. It is swept for a stroke, and its encounters are kept.
        const ARMED = 1 << 9;
        const WATCHED = 1 << 10;
    }
}

#[derive(Clone)]
pub(crate) enum Geometry {
    Shape(Shape),
    Tree(Box<SwitchedTree>),
}

impl Geometry {
    /// A tree with all its nodes switched on.
    pub fn tree(tree: VolumeTree) -> Self {
        Self::Tree(Box::new(SwitchedTree { tree, off: Vec::new() }))
    }

    /// True if one is a clone of the other. Two that were built alike may count as different.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(a), Self::Shape(b)) => a.is_same(b),
            (Self::Tree(a), Self::Tree(b)) => a.tree.is_same(&b.tree) && a.off == b.off,
            _ => false,
        }
    }
}

/// A tree, and the nodes that one volume has switched off.
#[derive(Clone)]
pub(crate) struct SwitchedTree {
    pub tree: VolumeTree,
    /// In order.
    pub off: Vec<NodeId>,
}

#[derive(Clone)]
pub(crate) struct VolumeRow {
    pub(super) geometry: Geometry,
    pub(super) groups: Groups,
    pub(super) rare: Option<Box<RareSettings>>,
    pub(super) actor: ActorSlot,
    /// The actor's next volume.
    pub(super) next: VolumeSlot,
    pub(super) generation: NonZeroU32,
    pub(super) flags: VolumeFlags,
}

#[derive(Clone, Default)]
pub(super) struct RareSettings {
    pub stopped_by: Groups,
    pub contact_skin: f32,
}

impl VolumeRow {
    pub(super) fn new(actor: ActorSlot, volume: &Volume, geometry: Geometry) -> Self {
        let mut flags = VolumeFlags::ALIVE;
        flags.set(VolumeFlags::ENABLED, volume.enabled);
        flags.set(VolumeFlags::SOLID, volume.solid);
        flags.set(VolumeFlags::SWEPT, volume.swept);
        let stopped_by = volume.stopped_by;
        Self {
            geometry,
            groups: volume.groups,
            rare: (!stopped_by.is_empty()).then(|| Box::new(RareSettings { stopped_by, contact_skin: 0.0 })),
            actor,
            next: VolumeSlot::NONE,
            generation: NonZeroU32::MIN,
            flags,
        }
    }

    #[inline]
    pub fn actor(&self) -> ActorSlot {
        self.actor
    }

    #[inline]
    pub fn groups(&self) -> Groups {
        self.groups
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    #[inline]
    pub fn shape(&self) -> Option<&Shape> {
        match &self.geometry {
            Geometry::Shape(shape) => Some(shape),
            Geometry::Tree(_) => None,
        }
    }

    #[inline]
    pub fn tree(&self) -> Option<&VolumeTree> {
        match &self.geometry {
            Geometry::Tree(switched) => Some(&switched.tree),
            Geometry::Shape(_) => None,
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.flags.contains(VolumeFlags::ALIVE)
    }

    /// Its own switch, whatever its body's is.
    pub fn is_enabled(&self) -> bool {
        self.flags.contains(VolumeFlags::ENABLED)
    }

    #[cfg(feature = "validate")]
    pub fn is_body_disabled(&self) -> bool {
        self.flags.contains(VolumeFlags::BODY_DISABLED)
    }

    /// Whether it can touch: it is alive and enabled, and so is its body.
    #[inline]
    pub fn is_active(&self) -> bool {
        let wanted = VolumeFlags::ALIVE | VolumeFlags::ENABLED;
        self.flags & (wanted | VolumeFlags::BODY_DISABLED) == wanted
    }

    /// Whether it was active when the coming step began. One that was not has no start to be swept from.
    #[inline]
    pub fn was_active(&self) -> bool {
        self.flags.contains(VolumeFlags::WAS_ACTIVE)
    }

    #[inline]
    pub fn is_solid(&self) -> bool {
        self.flags.contains(VolumeFlags::SOLID)
    }

    #[inline]
    pub fn is_swept(&self) -> bool {
        self.flags.contains(VolumeFlags::SWEPT)
    }

    #[inline]
    pub fn is_armed(&self) -> bool {
        self.flags.contains(VolumeFlags::ARMED)
    }

    /// An armed volume is watched too.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.flags.contains(VolumeFlags::WATCHED)
    }

    /// Whether its whole motion matters in this step, and not only where it ends.
    #[inline]
    pub fn needs_path(&self) -> bool {
        self.flags.intersects(VolumeFlags::SWEPT | VolumeFlags::WATCHED)
    }

    #[inline]
    pub fn is_restarted(&self) -> bool {
        self.flags.contains(VolumeFlags::RESTARTED)
    }

    #[inline]
    pub fn is_regrouped(&self) -> bool {
        self.flags.contains(VolumeFlags::REGROUPED)
    }

    /// Whether it has met a group that stops it, and has not been restarted, teleported or enabled anew since.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.flags.contains(VolumeFlags::STOPPED)
    }

    /// Whether its touches begin and end by where it is, and by nothing else: it is not stopped,
    /// restarted, regrouped or armed.
    #[inline]
    pub fn is_undisturbed(&self) -> bool {
        !self
            .flags
            .intersects(VolumeFlags::STOPPED | VolumeFlags::RESTARTED | VolumeFlags::REGROUPED | VolumeFlags::ARMED)
    }

    /// The groups that stop it. Only a swept volume has any.
    #[inline]
    pub fn stopped_by(&self) -> Groups {
        self.rare.as_ref().filter(|_| self.is_swept()).map_or(Groups::empty(), |rare| rare.stopped_by)
    }

    /// How far outside its shape rapier has it block.
    pub fn contact_skin(&self) -> f32 {
        self.rare.as_ref().map_or(0.0, |rare| rare.contact_skin)
    }

    /// Makes its state the one that the next step starts from.
    pub(super) fn end_step(&mut self) {
        self.flags.remove(VolumeFlags::RESTARTED | VolumeFlags::REGROUPED);
        self.flags.set(VolumeFlags::WAS_ACTIVE, self.is_active());
        if !self.is_active() {
            self.flags.remove(VolumeFlags::STOPPED);
        }
    }

    /// Adds its groups, its rare settings and its geometry.
    pub(super) fn add_settings_to(&self, sum: &mut Checksum) {
        let stopped_by = self.rare.as_ref().map_or(Groups::empty(), |rare| rare.stopped_by);
        sum.add([self.groups, stopped_by]).add(self.contact_skin());
        match &self.geometry {
            Geometry::Shape(shape) => sum.add(false).add(shape),
            Geometry::Tree(switched) => sum.add(true).add(&switched.tree).add_all(&switched.off),
        };
    }
}
