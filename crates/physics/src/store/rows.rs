//! What is stored for one actor and for one volume. What few have is boxed, to keep the rows small.

use std::num::NonZeroU32;
use std::sync::Arc;

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use super::attachment::Attachment;
use super::ownership::Ownership;
use crate::group::Groups;
use crate::handle::NONE;
use crate::mask::MaskCell;
use crate::model::{Actor, BodyKind, Shape, TreePose, Volume};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct ActorFlags: u16 {
        const ALIVE = 1;
        const HAS_BODY = 1 << 1;
        const ATTACHED = 1 << 2;
        /// Others are, or were, attached to it.
        const CARRIER = 1 << 3;
        const OWNED = 1 << 4;
        /// Others are, or were, owned by it.
        const OWNER = 1 << 5;
        const TOUCHES_KIN = 1 << 6;
        const DRIFTS = 1 << 7;

        const DIRTY = 1 << 8;
        const EDITED = 1 << 9;
        /// The user said where it is at the end of this step.
        const PLACED = 1 << 10;
        /// Its bones, offsets and attachment stand at their end poses in this step.
        const TELEPORTED = 1 << 11;
        /// It has a new carrier, whose motion in this step it does not share.
        const PICKED_UP = 1 << 12;
        const FOR_ONE_STEP = 0b11111 << 8;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct VolumeFlags: u16 {
        const ALIVE = 1;
        const ENABLED = 1 << 1;
        /// Its body was disabled through rapier.
        const BODY_DISABLED = 1 << 2;
        const SOLID = 1 << 3;
        const SWEPT = 1 << 4;
        /// It has met a group that stops it.
        const STOPPED = 1 << 5;
        /// It was enabled at the start of this step.
        const WAS_ENABLED = 1 << 6;
        const RESTARTED = 1 << 7;
    }
}

/// In the order given, so that what a test reads lies together.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct ActorRow {
    /// Where the coming step sweeps from.
    pub start: Pose3,
    /// At the end of the coming step. For an attached actor, only kept up while a step runs.
    pub pose: Pose3,
    pub flags: ActorFlags,
    pub kind: BodyKind,
    pub(super) generation: NonZeroU32,
    pub(super) first_volume: u32,
    pub user_data: u64,
    pub mask: Arc<MaskCell>,
    pub(super) extra: Option<Box<ActorExtra>>,
}

#[derive(Clone, Default)]
pub(super) struct ActorExtra {
    pub ownership: Option<Ownership>,
    pub attachment: Option<Attachment>,
    pub cargo: SmallVec<[u32; 4]>,
    pub velocity: Vec3,
    /// The rotation that the move of this step states.
    pub spin: Option<Vec3>,
}

impl ActorRow {
    pub(super) fn new(actor: &Actor) -> Self {
        let mut flags = ActorFlags::ALIVE;
        flags.set(ActorFlags::TOUCHES_KIN, actor.touches_kin);
        Self {
            pose: actor.pose,
            start: actor.pose,
            user_data: actor.user_data,
            mask: Arc::default(),
            extra: None,
            generation: NonZeroU32::MIN,
            first_volume: NONE,
            flags,
            kind: actor.kind,
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.flags.contains(ActorFlags::ALIVE)
    }

    #[inline]
    pub fn is_dirty(&self) -> bool {
        self.flags.contains(ActorFlags::DIRTY)
    }

    pub(super) fn extra_mut(&mut self) -> &mut ActorExtra {
        self.extra.get_or_insert_default()
    }

    #[inline]
    pub(super) fn ownership(&self) -> Option<Ownership> {
        self.extra.as_ref()?.ownership
    }

    pub fn attachment(&self) -> Option<&Attachment> {
        self.extra.as_ref()?.attachment.as_ref()
    }

    /// The slots of the actors that are attached to this one.
    pub fn cargo(&self) -> &[u32] {
        self.extra.as_ref().map_or(&[], |extra| &extra.cargo)
    }

    /// The constant velocity of a kinematic actor.
    pub fn velocity(&self) -> Vec3 {
        self.extra.as_ref().map_or(Vec3::ZERO, |extra| extra.velocity)
    }

    pub(super) fn settle(&mut self) {
        if !self.is_alive() {
            self.extra = None;
        } else if let Some(extra) = &mut self.extra {
            extra.spin = None;
            if let Some(attachment) = &mut extra.attachment {
                attachment.start_offset = attachment.offset;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) enum Geometry {
    Shape(Shape),
    Tree(Box<TreePose>),
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct VolumeRow {
    pub offset: Pose3,
    pub geometry: Geometry,
    pub groups: Groups,
    pub(super) extra: Option<Box<VolumeExtra>>,
    pub actor: u32,
    pub(super) next: u32,
    pub(super) generation: NonZeroU32,
    pub flags: VolumeFlags,
}

#[derive(Clone, Default)]
pub(super) struct VolumeExtra {
    pub stopped_by: Groups,
    /// The offset at the start of this step, if it has changed since.
    pub start_offset: Option<Pose3>,
    /// The links of the actor's pose that this step sweeps the volume from.
    pub restart: Option<Vec<Pose3>>,
}

impl VolumeRow {
    /// A row for a description that has been checked.
    pub fn new(volume: &Volume, geometry: Geometry) -> Self {
        let mut flags = VolumeFlags::ALIVE;
        flags.set(VolumeFlags::ENABLED, volume.enabled);
        flags.set(VolumeFlags::SOLID, volume.solid);
        flags.set(VolumeFlags::SWEPT, volume.swept);
        let stopped_by = volume.stopped_by;
        Self {
            offset: volume.offset,
            geometry,
            groups: volume.groups,
            extra: (!stopped_by.is_empty()).then(|| Box::new(VolumeExtra { stopped_by, ..VolumeExtra::default() })),
            actor: NONE,
            next: NONE,
            generation: NonZeroU32::MIN,
            flags,
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.flags.contains(VolumeFlags::ALIVE)
    }

    /// Whether it is alive and enabled.
    #[inline]
    pub fn is_active(&self) -> bool {
        let wanted = VolumeFlags::ALIVE | VolumeFlags::ENABLED;
        self.flags & (wanted | VolumeFlags::BODY_DISABLED) == wanted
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
    pub fn is_restarted(&self) -> bool {
        self.flags.contains(VolumeFlags::RESTARTED)
    }

    /// Whether it has met a group that stops it, and has not been enabled anew since.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.flags.contains(VolumeFlags::STOPPED)
    }

    #[inline]
    pub fn stopped_by(&self) -> Groups {
        self.extra.as_ref().map_or(Groups::empty(), |extra| extra.stopped_by)
    }

    #[inline]
    pub fn shape(&self) -> Option<&Shape> {
        match &self.geometry {
            Geometry::Shape(shape) => Some(shape),
            Geometry::Tree(_) => None,
        }
    }

    pub fn tree(&self) -> Option<&TreePose> {
        match &self.geometry {
            Geometry::Tree(tree) => Some(tree),
            Geometry::Shape(_) => None,
        }
    }

    pub fn tree_mut(&mut self) -> Option<&mut TreePose> {
        match &mut self.geometry {
            Geometry::Tree(tree) => Some(tree),
            Geometry::Shape(_) => None,
        }
    }

    pub(super) fn start_offset(&self) -> Pose3 {
        self.extra.as_ref().and_then(|extra| extra.start_offset).unwrap_or(self.offset)
    }

    pub fn set_offset(&mut self, offset: Pose3) {
        self.extra.get_or_insert_default().start_offset.get_or_insert(self.offset);
        self.offset = offset;
    }

    pub(super) fn restart(&mut self, from: Vec<Pose3>) {
        self.forget_motion();
        self.extra.get_or_insert_default().restart = Some(from);
        self.flags.insert(VolumeFlags::RESTARTED);
        self.flags.remove(VolumeFlags::STOPPED);
    }

    fn forget_motion(&mut self) {
        if let Some(extra) = &mut self.extra {
            (extra.start_offset, extra.restart) = (None, None);
        }
        if let Some(tree) = self.tree_mut() {
            tree.settle();
        }
    }

    /// Makes its state the one that the next step starts from.
    pub fn settle(&mut self) {
        self.forget_motion();
        self.flags.remove(VolumeFlags::RESTARTED);
        self.flags.set(VolumeFlags::WAS_ENABLED, self.is_active());
        if !self.is_active() {
            self.flags.remove(VolumeFlags::STOPPED);
        }
    }

    /// Lets go of any mesh or tree, once the slot is free.
    pub(super) fn release(&mut self) {
        self.geometry = Geometry::Shape(Shape::sphere(0.0));
        self.extra = None;
    }
}
