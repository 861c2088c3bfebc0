//! Each volume as geometry sees it: standing at its end pose, or along its motion in the step.
//!
//! A motion borrows its parent's, so these functions lend it to a closure instead of returning it.

use glamx::{Pose3, Vec3};

use super::{ActorFlags, Geometry, Store, VolumeFlags, VolumeRow};
use crate::geometry::{Figure, Motion, Slide, Subject};
use crate::handle::NodeId;
use crate::model::BodyKind;

pub(super) type WithMotion<'a> = dyn FnMut(&Motion<'_>) + 'a;

impl Store {
    /// Lends the volume at its end pose.
    #[inline]
    pub fn standing<T>(&self, volume: u32, with: impl FnOnce(&Subject<'_>) -> T) -> T {
        let row = self.volume(volume);
        let actor = Motion::still(&self.pose(row.actor));
        with(&Subject { figure: figure(row, true), motion: &actor.fixed_child(&row.offset) })
    }

    /// Lends the volume along its motion in this step.
    pub fn moving<T: Default>(&self, volume: u32, mut with: impl FnMut(&Subject<'_>) -> T) -> T {
        let row = self.volume(volume);
        let restart = row.extra.as_ref().and_then(|extra| extra.restart.as_deref());
        if restart.is_none() && !row.flags.contains(VolumeFlags::WAS_ENABLED) {
            return self.standing(volume, with);
        }
        let frozen = restart.is_none() && self.is_frozen(row.actor);
        let mut result = T::default();
        let mut within_actor = |actor: &Motion<'_>| {
            result = with(&Subject { figure: figure(row, frozen), motion: &actor.child(&offset_motion(row, frozen)) });
        };
        match restart {
            Some(from) => self.restarted_motion(row.actor, from, &mut within_actor),
            None => self.actor_motion(row.actor, &mut within_actor),
        }
        result
    }

    /// The volume as a sphere, capsule, box or lozenge that slides without turning, if that is all it does in this step.
    #[inline]
    pub fn slide<'a>(&'a self, row: &'a VolumeRow) -> Option<Slide<'a>> {
        let (actor, shape) = (self.actor(row.actor), row.shape()?.rounded()?);
        let plain = !actor.flags.intersects(ActorFlags::EDITED | ActorFlags::ATTACHED);
        let turns = actor.start.rotation != actor.pose.rotation
            && (shape.half != Vec3::ZERO || row.offset.translation != Vec3::ZERO);
        (plain && !turns).then_some(Slide {
            shape,
            offset: &row.offset,
            from: actor.start.translation,
            to: &actor.pose,
        })
    }

    pub(super) fn is_frozen(&self, actor: u32) -> bool {
        self.actor(actor).flags.contains(ActorFlags::TELEPORTED)
    }

    fn actor_motion(&self, slot: u32, with: &mut WithMotion<'_>) {
        let row = self.actor(slot);
        let Some(attachment) = row.attachment() else { return self.free_motion(slot, &row.start, with) };
        if row.kind == BodyKind::Fixed || row.flags.contains(ActorFlags::PICKED_UP) {
            return with(&Motion::still(&row.pose));
        }
        let from = if self.is_frozen(slot) { &attachment.offset } else { &attachment.start_offset };
        let mut held = |base: &Motion<'_>| with(&base.child(&Motion::between(from, &attachment.offset)));
        match attachment.node {
            Some((volume, node)) => self.node_motion(volume, Some(node), &mut held),
            None => self.actor_motion(attachment.carrier, &mut held),
        }
    }

    pub(super) fn free_motion(&self, slot: u32, from: &Pose3, with: &mut WithMotion<'_>) {
        let row = self.actor(slot);
        match row.extra.as_ref().and_then(|extra| extra.spin) {
            Some(turn) => {
                let [spin, rest] = Motion::spinning(from, &row.pose, turn.as_dvec3());
                with(&spin.child(&rest));
            }
            None => with(&Motion::between(from, &row.pose)),
        }
    }

    /// The motion of a node of a tree volume, or with `None` of the volume's own frame.
    fn node_motion(&self, volume: u32, node: Option<NodeId>, with: &mut WithMotion<'_>) {
        let row = self.volume(volume);
        let frozen = self.is_frozen(row.actor);
        match (figure(row, frozen), node) {
            (Figure::Tree(pose, start), Some(node)) => {
                let local = Motion::between(&start[node.index()], &pose.poses[node.index()]);
                self.node_motion(volume, pose.tree.parent(node), &mut |parent| with(&parent.child(&local)));
            }
            _ => self.actor_motion(row.actor, &mut |actor| with(&actor.child(&offset_motion(row, frozen)))),
        }
    }
}

#[inline]
fn figure(row: &VolumeRow, frozen: bool) -> Figure<'_> {
    match &row.geometry {
        Geometry::Shape(shape) => Figure::Shape(shape),
        Geometry::Tree(pose) => Figure::Tree(pose, if frozen { &pose.poses } else { pose.start_poses() }),
    }
}

fn offset_motion(row: &VolumeRow, frozen: bool) -> Motion<'static> {
    Motion::between(&if frozen { row.offset } else { row.start_offset() }, &row.offset)
}
