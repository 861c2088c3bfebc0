//! The usual weapon: one shape, fixed to a bone of a figure that plays a clip. Its bounds need no chain and no
//! sampling.

use glamx::Vec3A;

use super::Poses;
use crate::animation::{ClipSpan, Stretch};
use crate::geometry::{Bounds, LocalProbe, RoughPath, is_identity};
use crate::handle::VolumeSlot;
use crate::model::Envelope;
use crate::store::Store;
use crate::tracks::Frames;

/// A capsule around such a weapon.
struct CarriedShape {
    /// Its positions are relative to the anchor.
    probe: LocalProbe,
    anchor: Vec3A,
}

impl Poses {
    /// A box around such a weapon. `None` for any other volume.
    #[inline]
    pub(super) fn weapon_bounds(&self, store: &Store, weapon: VolumeSlot, stretch: Stretch) -> Option<Bounds> {
        // Each stretch has its own copy of the code, since half of the work falls away where nothing moves.
        match stretch {
            Stretch::WholeStep => self.carried_shape(store, weapon, Stretch::WholeStep).map(CarriedShape::bounds),
            Stretch::End => self.carried_shape(store, weapon, Stretch::End).map(CarriedShape::bounds),
        }
    }

    /// Whether the clips' own boxes show that such a weapon touches no part of a figure. `None` for any other pair.
    #[inline]
    pub fn weapon_misses(&self, store: &Store, [weapon, figure]: [VolumeSlot; 2], stretch: Stretch) -> Option<bool> {
        let clip = self.clip(figure).filter(|_| !self.hangs_from_clip(store.volume(figure).actor()))?;
        Some(!match stretch {
            Stretch::WholeStep => {
                self.carried_shape(store, weapon, stretch)?.may_touch(clip, &self.rough_path(store, figure), stretch)
            }
            Stretch::End => {
                self.carried_shape(store, weapon, stretch)?.may_touch(clip, &self.rough_end(store, figure), stretch)
            }
        })
    }

    /// `None` for any other volume, and for one whose place on its bone changes in this step.
    #[inline(always)]
    fn carried_shape(&self, store: &Store, volume: VolumeSlot, stretch: Stretch) -> Option<CarriedShape> {
        let row = store.volume(volume);
        let (shape, attachment) = (row.shape()?, self.attachments.of(row.actor())?);
        let ((tree, node), carrier) = (attachment.mount.bone?, attachment.mount.carrier);
        let (clip, span, offset) = (self.clip(tree)?, &self.spans[carrier], &self.offsets[volume]);
        let is_fixed = attachment.start_offset == attachment.offset
            && !self.has_own_motion(volume)
            && self.restart_of(volume).is_none()
            && !self.attachments.is_carried(carrier);
        let on_bone = if is_identity(offset) { attachment.offset } else { attachment.offset * *offset };
        let envelope = Envelope::new(shape, &on_bone);
        if !is_fixed || !envelope.rounded.radius.is_finite() {
            return None;
        }
        // How the figure's volume moves.
        let frame = match stretch {
            Stretch::End => RoughPath::standing_at(&span.end, &self.offsets[tree]),
            Stretch::WholeStep => {
                let mut frame: RoughPath = self.top_frames(carrier, [&span.start, &span.end]);
                let [start, end] = self.offset_ends(tree, false);
                frame.then(start, end);
                frame
            }
        };
        let probe = clip.carried_capsule(stretch, node, &envelope).moving_with(&frame);
        Some(CarriedShape { probe, anchor: frame.anchor })
    }
}

impl CarriedShape {
    #[inline(always)]
    fn bounds(self) -> Bounds {
        self.probe.bounds(self.anchor)
    }

    /// Against a figure that plays this clip, and whose volume has this path.
    #[inline(always)]
    fn may_touch(self, clip: &ClipSpan, figure: &RoughPath, stretch: Stretch) -> bool {
        let probe = self.probe.shifted(self.anchor - figure.anchor, figure.slack()).seen_from(figure);
        clip.may_touch(stretch, &probe)
    }
}
