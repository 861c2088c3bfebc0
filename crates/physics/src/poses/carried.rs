//! The usual weapon: one shape, fixed to a bone of a figure that plays a clip. Its bounds need no chain and no
//! sampling.

use super::Poses;
use crate::animation::{ClipSpan, Stretch};
use crate::geometry::{Bounds, LocalProbe, RoughPath};
use crate::handle::{NodeId, VolumeSlot};
use crate::model::Envelope;
use crate::store::Store;
use crate::tracks::Frames;

pub(super) struct CarriedShape<'a> {
    /// How the figure's volume moves.
    frame: RoughPath,
    clip: &'a ClipSpan,
    node: NodeId,
    /// In the node's frame.
    envelope: Envelope,
}

impl CarriedShape<'_> {
    /// Around it throughout the step.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.probe(Stretch::WholeStep).bounds(self.frame.anchor)
    }

    /// Its positions are relative to the frame's anchor.
    #[inline(always)]
    fn probe(&self, stretch: Stretch) -> LocalProbe {
        self.clip.carried_capsule(stretch, self.node, &self.envelope).moving_with(&self.frame)
    }
}

impl Poses {
    /// `None` for any other volume, and for one whose place on its bone changes in this step.
    #[inline(always)]
    pub(super) fn carried_shape<'a>(&'a self, store: &Store, volume: VolumeSlot) -> Option<CarriedShape<'a>> {
        let row = store.volume(volume);
        let (shape, attachment) = (row.shape()?, self.attachments.of(row.actor())?);
        let ((tree, node), carrier) = (attachment.mount.bone?, attachment.mount.carrier);
        let (clip, span) = (self.clip(tree)?, &self.spans[carrier]);
        let is_fixed = attachment.start_offset == attachment.offset
            && !self.has_own_motion(volume)
            && self.restart_of(volume).is_none()
            && !self.attachments.is_carried(carrier);
        let envelope = Envelope::new(shape, &(attachment.offset * self.offsets[volume]));
        (is_fixed && envelope.reach.is_finite()).then(|| {
            let mut frame: RoughPath = self.top_frames(carrier, [&span.start, &span.end]);
            let [start, end] = self.offset_ends(tree, false);
            frame.then(start, end);
            CarriedShape { frame, clip, node, envelope }
        })
    }

    /// Whether the clips' own boxes show that such a weapon touches no part of a figure. `None` for any other pair.
    #[inline]
    pub fn weapon_misses(&self, store: &Store, [weapon, figure]: [VolumeSlot; 2], stretch: Stretch) -> Option<bool> {
        let clip = self.clip(figure).filter(|_| !self.hangs_from_clip(store.volume(figure).actor()))?;
        let (weapon, target) = (self.carried_shape(store, weapon)?, self.rough_path(store, figure));
        let probe = weapon.probe(stretch).shifted(weapon.frame.anchor - target.anchor, target.slack());
        Some(!clip.may_touch(stretch, &probe.seen_from(&target)))
    }
}
