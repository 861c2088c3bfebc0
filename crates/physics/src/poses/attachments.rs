//! Actors that are carried by another actor, or by a bone of its tree.

use glamx::Pose3;
use smallvec::SmallVec;

use super::release::Release;
use super::{Placed, Poses, Span};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::geometry::RoughPath;
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::model::flipped;
use crate::store::Store;
use crate::tables::{Children, SavedRow, SavedTable, Shadow, Table, with_descendants};

/// The longest chain of actors that carry one another.
const MAX_CHAIN: usize = 32;

/// What an actor is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mount {
    pub carrier: ActorSlot,
    /// A tree volume of the carrier, and its node.
    pub bone: Option<(VolumeSlot, NodeId)>,
}

#[derive(Clone, Debug)]
pub(super) struct Attachment {
    pub mount: Mount,
    /// The pose relative to the mount, at the two ends of the step.
    pub start_offset: Pose3,
    pub offset: Pose3,
    /// The place of its path among the kept paths, if that has been worked out in the running step.
    path: Option<u32>,
    /// It was given a velocity while carried. It leaves with that one, and not with its carrier's.
    thrown: bool,
    /// It is let go, and not removed, when its mount is.
    is_loose: bool,
    /// Its place among the carrier's children.
    place: usize,
}

/// An actor that is attached, or is a carrier.
#[derive(Clone, Default)]
pub(super) struct Member {
    attachment: Option<Attachment>,
    attached: Children,
    /// If it has been let go since the last step.
    release: Option<Box<Release>>,
}

impl Member {
    /// Whether its actor is no longer attached or a carrier. That is the same as having no member at all.
    fn is_blank(&self) -> bool {
        self.attachment.is_none() && self.release.is_none() && self.attached.as_slice().is_empty()
    }
}

#[derive(Default)]
pub(super) struct Attachments {
    members: Table<ActorSlot, Option<Box<Member>>>,
    /// The paths of the running step. They are kept apart, so that a member is small and they are read in order.
    paths: Vec<RoughPath>,
    shadow: Shadow<ActorSlot, Member>,
}

pub(super) type SavedAttachments = SavedTable<ActorSlot, Member>;

impl Attachments {
    /// Whether no actor has ever been attached.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    #[inline]
    pub fn of(&self, actor: ActorSlot) -> Option<&Attachment> {
        self.members.value(actor)?.attachment.as_ref()
    }

    #[inline]
    pub fn release_of(&self, actor: ActorSlot) -> Option<&Release> {
        self.members.value(actor)?.release.as_deref()
    }

    /// Whether it is attached, or has been in this step.
    #[inline]
    pub fn is_carried(&self, actor: ActorSlot) -> bool {
        self.members.value(actor).is_some_and(|member| member.attachment.is_some() || member.release.is_some())
    }

    fn set_release(&mut self, actor: ActorSlot, release: Option<Release>) {
        if let Some(member) = self.members.value_mut(actor) {
            member.release = release.map(Box::new);
            self.shadow.note(actor);
        }
    }

    pub fn is_thrown(&self, actor: ActorSlot) -> bool {
        self.of(actor).is_some_and(|attachment| attachment.thrown)
    }

    pub fn note_thrown(&mut self, actor: ActorSlot) {
        if let Some(attachment) = self.of_mut(actor) {
            attachment.thrown = true;
        }
    }

    #[inline]
    pub fn end_step(&mut self, actor: ActorSlot) {
        if let Some(attachment) = self.of_mut(actor) {
            (attachment.start_offset, attachment.path) = (attachment.offset, None);
        }
        if self.release_of(actor).is_some() {
            self.set_release(actor, None);
        }
    }

    /// Call it in each step, before any path is kept.
    pub fn clear_paths(&mut self) {
        self.paths.clear();
    }

    #[inline]
    pub fn keep_path(&mut self, actor: ActorSlot, path: RoughPath) {
        let place = self.paths.len() as u32;
        if let Some(attachment) = self.of_mut(actor) {
            attachment.path = Some(place);
            self.paths.push(path);
        }
    }

    #[inline]
    pub fn kept_path(&self, attachment: &Attachment) -> Option<&RoughPath> {
        self.paths.get(attachment.path? as usize)
    }

    /// Has an actor face the other way on its mount. False if it has none.
    pub fn flip(&mut self, actor: ActorSlot) -> bool {
        self.of_mut(actor)
            .map(|it| (it.start_offset, it.offset) = (flipped(&it.start_offset), flipped(&it.offset)))
            .is_some()
    }

    pub fn drop_path(&mut self, actor: ActorSlot) {
        self.of_mut(actor).into_iter().for_each(|attachment| attachment.path = None);
    }

    pub fn remove(&mut self, actor: ActorSlot) {
        self.unlink(actor);
        self.members.take(actor);
        self.shadow.note(actor);
    }

    pub fn save(&self) -> SavedAttachments {
        self.shadow.save(self.members.len(), [], |actor| {
            self.members.value(actor).filter(|member| !member.is_blank()).map(|member| Member::clone(member))
        })
    }

    pub fn restore(&mut self, saved: &SavedAttachments) {
        for (actor, member) in self.shadow.restore(saved, self.members.len(), []) {
            self.members.set(actor, member.cloned().map(Box::new));
        }
    }

    #[inline]
    fn of_mut(&mut self, actor: ActorSlot) -> Option<&mut Attachment> {
        let attachment = self.members.value_mut(actor)?.attachment.as_mut()?;
        self.shadow.note(actor);
        Some(attachment)
    }

    fn link(&mut self, actor: ActorSlot, mount: Mount, offset: Pose3, thrown: bool) {
        self.shadow.note_all([actor, mount.carrier]);
        let place = self.members.row(mount.carrier).get_or_insert_default().attached.add(actor);
        self.members.row(actor).get_or_insert_default().attachment =
            Some(Attachment { mount, start_offset: offset, offset, path: None, thrown, is_loose: false, place });
    }

    fn unlink(&mut self, actor: ActorSlot) -> Option<Attachment> {
        let attachment = self.members.value_mut(actor)?.attachment.take()?;
        self.shadow.note_all([actor, attachment.mount.carrier]);
        let moved = self.members.value_mut(attachment.mount.carrier)?.attached.remove(attachment.place);
        if let Some(moved) = moved.and_then(|moved| self.of_mut(moved)) {
            moved.place = attachment.place;
        }
        Some(attachment)
    }

    #[cfg(feature = "validate")]
    pub fn validate(&self, poses: &Poses, store: &Store) {
        for (actor, member) in self.members.values().filter(|(_, member)| !member.is_blank()) {
            assert!(store.actor(actor).is_alive(), "{actor:?} is removed, and still attached or a carrier");
            assert!(member.attached.as_slice().iter().all(|&below| poses.carrier(below) == Some(actor)));
            let Some(Attachment { mount, start_offset, offset, place, .. }) = member.attachment else { continue };
            assert_eq!(poses.attached_to(mount.carrier).get(place), Some(&actor));
            assert!(start_offset == offset && poses.carriers(actor).take(2 * MAX_CHAIN).count() <= MAX_CHAIN);
            if let Some((volume, node)) = mount.bone {
                let row = store.volume(volume);
                assert!(row.is_alive() && row.actor() == mount.carrier, "{actor:?} is on a stranger's bone");
                assert!(row.tree().is_some_and(|tree| tree.check(node).is_ok()), "{actor:?} is on no bone");
            }
        }
    }
}

impl Summed for Attachment {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add((self.mount.carrier, self.mount.bone))
            .add([self.start_offset, self.offset])
            .add([self.thrown, self.is_loose]);
    }
}

impl Summed for Member {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.attachment.as_ref()).add(self.release.as_deref());
    }
}

impl SavedRow for Member {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self).add(self.attachment.as_ref().map(|it| (it.place, it.path.is_some())));
        sum.add_all(self.attached.as_slice());
    }
}

impl Poses {
    #[inline]
    pub fn is_attached(&self, actor: ActorSlot) -> bool {
        self.attachments.of(actor).is_some()
    }

    /// Sets whether an attached actor is let go, and not removed, when what it hangs from is removed.
    pub fn set_loose(&mut self, actor: ActorSlot, is_loose: bool) {
        self.attachments.of_mut(actor).into_iter().for_each(|attachment| attachment.is_loose = is_loose);
    }

    pub fn is_loose(&self, actor: ActorSlot) -> bool {
        self.attachments.of(actor).is_some_and(|attachment| attachment.is_loose)
    }

    /// Of all that an actor carries, those that are let go if it is removed.
    pub fn loose_under(&self, actor: ActorSlot) -> SmallVec<[ActorSlot; 8]> {
        let mut all =
            with_descendants(actor, |it| if it != actor && self.is_loose(it) { &[] } else { self.attached_to(it) });
        all.retain(|it| *it != actor && self.is_loose(*it));
        all
    }

    pub fn carrier(&self, actor: ActorSlot) -> Option<ActorSlot> {
        Some(self.attachments.of(actor)?.mount.carrier)
    }

    /// The actor, its carrier, and so on upwards.
    pub fn carriers(&self, actor: ActorSlot) -> impl Iterator<Item = ActorSlot> {
        std::iter::successors(Some(actor), |&below| self.carrier(below))
    }

    /// The last of the actor's [`carriers`](Self::carriers). Actors that share it move as one.
    pub fn top_carrier(&self, actor: ActorSlot) -> ActorSlot {
        self.carriers(actor).last().unwrap_or(actor)
    }

    /// The actors that are attached directly to this one.
    #[inline]
    pub fn attached_to(&self, carrier: ActorSlot) -> &[ActorSlot] {
        self.attachments.members.value(carrier).map_or(&[], |member| member.attached.as_slice())
    }

    /// The actor and all that it carries, each after its carrier.
    pub fn with_attached(&self, actor: ActorSlot) -> SmallVec<[ActorSlot; 8]> {
        with_descendants(actor, |carrier| self.attached_to(carrier))
    }

    /// The actors that are attached to the bones of a volume.
    pub fn attached_to_bones(&self, store: &Store, volume: VolumeSlot) -> Vec<ActorSlot> {
        let attached = store.volume(volume).tree().map_or(&[][..], |_| self.attached_to(store.volume(volume).actor()));
        attached.iter().copied().filter(|&actor| self.tree_that_holds(actor) == Some(volume)).collect()
    }

    pub(super) fn tree_that_holds(&self, actor: ActorSlot) -> Option<VolumeSlot> {
        Some(self.attachments.of(actor)?.mount.bone?.0)
    }

    /// The actor's offset, if it is attached to this mount.
    pub fn offset_on(&self, actor: ActorSlot, mount: Mount) -> Option<Pose3> {
        self.attachments.of(actor).filter(|attachment| attachment.mount == mount).map(|attachment| attachment.offset)
    }

    pub fn check_attach(&self, store: &Store, actor: ActorSlot, carrier: ActorSlot) -> Result<()> {
        if self.carriers(carrier).any(|above| above == actor) {
            return Err(Error::CarriesItself(store.actor_id(actor)));
        }
        // The list ends with one of the deepest.
        let deepest = self.with_attached(actor).last().copied().unwrap_or(actor);
        let below = self.carriers(deepest).take_while(|&above| above != actor).count();
        if self.carriers(carrier).count() + 1 + below > MAX_CHAIN {
            return Err(Error::OverLimit { what: "the chain of attached actors", limit: MAX_CHAIN });
        }
        Ok(())
    }

    /// Attaches an actor, or only moves its offset if it is on this mount already. Returns whether the mount is new.
    pub fn attach(&mut self, store: &Store, actor: ActorSlot, mount: Mount, offset: Pose3) -> bool {
        self.mark_moved(actor);
        if let Some(attachment) = self.attachments.of_mut(actor).filter(|attachment| attachment.mount == mount) {
            attachment.offset = offset;
            return false;
        }
        let thrown = self.attachments.unlink(actor).is_some_and(|earlier| earlier.thrown);
        self.attachments.link(actor, mount, offset, thrown);
        self.statuses[actor].placed = Placed::Nothing;
        self.spins.take(actor);
        self.attachments.set_release(actor, None);
        self.mark_jumped(actor);
        self.renew_restarts(store, actor);
        true
    }

    /// Leaves an attached actor where its carrier has it now.
    pub fn detach(&mut self, store: &Store, actor: ActorSlot) {
        let chain = self.chain(store, actor);
        let span = Span { start: chain.start(), end: chain.end() };
        let release = Release::new([span.start, span.end], &self.carried_path(&chain));
        // If it has been carried somewhere in this step, its velocity acts only from the next.
        let was_carried = release.is_some() || (self.has_jumped(actor) && span.end != self.spans[actor].start);
        drop(chain);
        self.shorten_restarts(store, actor);
        self.attachments.unlink(actor);
        self.attachments.set_release(actor, release);
        self.spans[actor] = span;
        self.statuses[actor].placed = if was_carried { Placed::Pose } else { Placed::Nothing };
        self.mark_moved(actor);
    }
}
