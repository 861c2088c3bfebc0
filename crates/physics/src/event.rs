//! Touches, and the events that tell of them.

use std::sync::Arc;

use std::fmt;
use std::num::NonZeroU32;

use glamx::Vec3;

use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId};
use crate::model::Parts;

/// A touch that began, went on or ended in a step, or the news that the world was restored.
///
/// A step lists the touches that ended, then those that began, earliest first, and last the ends
/// of those that began and ended within it.
///
/// Events tell how one step differs from the last, so disabling and enabling a volume between two steps gives none. The
/// same calls give the same events in the same order, with or without the callback thread and with any number of
/// threads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A touch began. Exactly one `Lost` follows it.
    Found(Touch),
    /// A touch went on through a step. Sent only to those who ask, with [`Filter::persists`](crate::Filter::persists).
    Persists(Touch),
    /// A touch ended.
    Lost(Touch, LostReason),
    /// The world went back to a snapshot. Forget the touches that you knew: `Lost` events now pair up with these.
    #[non_exhaustive]
    Restored {
        /// The step after which the snapshot was taken.
        step: u64,
        /// The touches that held then.
        touches: Arc<[Touch]>,
    },
}

impl Event {
    /// The touch that was found, persists or was lost.
    pub fn touch(&self) -> Option<&Touch> {
        match self {
            Self::Found(touch) | Self::Persists(touch) | Self::Lost(touch, _) => Some(touch),
            Self::Restored { .. } => None,
        }
    }

    /// The touch, if this is a `Found`.
    pub fn found(&self) -> Option<&Touch> {
        match self {
            Self::Found(touch) => Some(touch),
            _ => None,
        }
    }

    /// The touch, if this is a `Lost`.
    pub fn lost(&self) -> Option<&Touch> {
        match self {
            Self::Lost(touch, _) => Some(touch),
            _ => None,
        }
    }
}

/// Why a touch ended: the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LostReason {
    /// An actor or a volume was removed.
    Removed,
    /// A volume was disabled or restarted.
    Disabled,
    /// A volume's groups changed, or ownership or the whitelist now excludes the pair.
    Filtered,
    /// The volumes are apart.
    Separated,
}

/// Two volumes that overlap. It is self-contained, and so still of use after either is removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub(crate) step: u64,
    pub(crate) fraction: f32,
    pub(crate) parted: f32,
    pub(crate) sides: [Side; 2],
    /// The normal points out of the second side.
    pub(crate) contact: Option<Contact>,
}

impl Touch {
    /// The step of the event, counted from 1. For a current touch, the step that found it.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// How far through its first step the touch began, from 0 to 1. It is 1 where nothing was swept.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// For the `Lost` of a swept touch, how far through its step the two parted, from 0 to 1. Otherwise 0.
    pub fn parting_fraction(&self) -> f32 {
        self.parted
    }

    /// Both sides, in an order that is the same in every event of this touch.
    pub fn sides(&self) -> &[Side; 2] {
        &self.sides
    }

    /// The touch from this actor's side, if it has one.
    pub fn seen_by(&self, actor: ActorId) -> Option<TouchView<'_>> {
        self.view(|side| side.actor == actor)
    }

    /// The touch from the side that has any of these groups: the first, if both have.
    pub fn seen_by_group(&self, groups: impl IntoGroups) -> Option<TouchView<'_>> {
        let groups = groups.into_groups();
        self.view(|side| side.groups.intersects(groups))
    }

    fn view(&self, is_mine: impl Fn(&Side) -> bool) -> Option<TouchView<'_>> {
        let mine = self.sides.iter().position(is_mine)?;
        Some(TouchView { touch: self, mine })
    }
}

/// A touch from one of its sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TouchView<'a> {
    pub(crate) touch: &'a Touch,
    pub(crate) mine: usize,
}

impl<'a> TouchView<'a> {
    /// The side that the touch is seen from.
    pub fn mine(self) -> &'a Side {
        &self.touch.sides[self.mine]
    }

    /// The side that it touches.
    pub fn other(self) -> &'a Side {
        &self.touch.sides[1 - self.mine]
    }

    /// The whole touch.
    pub fn touch(self) -> &'a Touch {
        self.touch
    }

    /// Where they touch, with the normal pointing out of the other side.
    ///
    /// `None` unless the pair is listed with [`HitWorld::report_contacts`](crate::HitWorld::report_contacts).
    pub fn contact(self) -> Option<Contact> {
        self.touch.contact.map(|contact| if self.mine == 0 { contact } else { contact.reversed() })
    }
}

/// One volume of a touch or of a query's hit, and its actor.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub(crate) actor: ActorId,
    pub(crate) volume: VolumeId,
    pub(crate) groups: Groups,
    pub(crate) user_data: u64,
    pub(crate) owner: Option<ActorId>,
    pub(crate) root_owner: ActorId,
    pub(crate) parts: Parts,
}

impl Side {
    /// The actor, which may have been removed since.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The volume, which may have been removed since.
    pub fn volume(&self) -> VolumeId {
        self.volume
    }

    /// All the groups that the volume had when the touch was found.
    pub fn groups(&self) -> Groups {
        self.groups
    }

    /// The actor's user data.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// The actor's owner, even one that has been removed.
    pub fn owner(&self) -> Option<ActorId> {
        self.owner
    }

    /// The top of the actor's chain of owners: the archer, for a bow's arrow. The actor itself if it has no owner.
    pub fn root_owner(&self) -> ActorId {
        self.root_owner
    }

    /// The parts of a volume tree that were hit. Empty for a plain shape.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }
}

/// A point and a normal, in world space. Of a mesh or a union, they are those of the nearest or deepest piece.
///
/// For an overlap, the normal is the direction of least penetration. The joins between pieces never give a normal of
/// their own. A ray gets the normal of the face that it hits, on the side that it comes from; exactly on an edge or a
/// corner, it gets that of one of the faces there. From inside a filled mesh, the normal points to the nearest way out.
///
/// On a curved surface the normal is right to about a degree. Where over 500 pieces overlap, the contact is the deepest
/// of the first 500.
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Where the two surfaces meet, or midway between them where they overlap.
    pub point: Vec3,
    /// A unit vector out of the thing that was hit.
    pub normal: Vec3,
    /// How far the two overlap along the normal, in metres. Zero if they do not.
    #[doc(alias = "penetration")]
    pub depth: f32,
    /// The triangle of each side, with the thing that was hit second.
    triangles: [Option<NonZeroU32>; 2],
}

impl fmt::Debug for Contact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Contact");
        fields.field("point", &self.point).field("normal", &self.normal).field("depth", &self.depth);
        fields.field("triangle", &self.triangle()).finish()
    }
}

impl Contact {
    #[inline]
    pub(crate) fn new(point: Vec3, normal: Vec3, depth: f32, triangles: [Option<u32>; 2]) -> Self {
        // Kept with their bits flipped, so that `None` takes no room of its own.
        Self { point, normal, depth, triangles: triangles.map(|triangle| NonZeroU32::new(!triangle?)) }
    }

    /// Moves a point on a triangle out along the normal by more than its rounding. A triangle has no thickness, so the
    /// point could otherwise be behind it, and a blast there would go off on the wrong side.
    #[inline]
    pub(crate) fn on_near_side(self) -> Self {
        let lift = self.triangle().map_or(0.0, |_| 4e-6 + 5e-7 * self.point.abs().max_element());
        Self { point: self.point + self.normal * lift, ..self }
    }

    /// The triangle that was hit: its place in a mesh's list, or its id in a heightfield. In a chain, the segment.
    #[doc(alias = "face", alias = "material")]
    pub fn triangle(&self) -> Option<u32> {
        self.triangles[1].map(|flipped| !flipped.get())
    }

    /// As the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        Self { normal: -self.normal, triangles: [self.triangles[1], self.triangles[0]], ..self }
    }
}
