//! What a volume that starts across a stopper may touch: only what the stopper does not hide from its actor's origin.

use super::NarrowPhase;
use crate::geometry::{Sight, VolumePath};
use crate::handle::{NodeId, VolumeSlot};
use crate::poses::Track;
use crate::touches::{Findings, Meeting};

/// A volume and the stoppers that it is across, as they stand at one instant.
pub(crate) struct Cover<'a> {
    pub volume: &'a Track,
    pub stoppers: &'a [Track],
}

impl Cover<'_> {
    /// Whether a target that stands at the same instant is touched in sight: with this node's parts, if it is a tree.
    pub fn exposes(&self, target: &Track, node: Option<NodeId>) -> bool {
        let walls: Vec<VolumePath<'_>> = self.stoppers.iter().map(Track::path).collect();
        let parts = target.tree().zip(node).map(|(tree, node)| tree.parts_of(node));
        let mut target = target.path();
        if let Some(parts) = &parts {
            target.keep_only(parts);
        }
        Sight::new(self.volume.actor_at(1.0).translation.as_dvec3(), &walls).reaches(&self.volume.path(), &target)
    }
}

impl NarrowPhase<'_> {
    /// Drops the meetings, and the parts of meetings, that are behind cover. Call it before the findings are finished.
    pub(super) fn apply_cover(self, findings: &mut Findings) {
        let is_still = |volume: VolumeSlot| self.view.poses.path(self.view.store, volume).is_still();
        let mut across: Vec<[VolumeSlot; 2]> = Vec::new();
        for stop in findings.stops.iter_mut().filter(|stop| stop.fraction == 0.0 || stop.fraction == 1.0) {
            let stands = is_still(stop.volume);
            if stop.fraction == 0.0 || (stands && is_still(stop.by)) {
                across.push([stop.volume, stop.by]);
                // What stands still meets other such things at 1, and must not lose them because the stopper moves.
                stop.fraction = if stands { 1.0 } else { 0.0 };
            }
        }
        if !across.is_empty() {
            across.sort_unstable();
            across.dedup();
            let mut meetings = std::mem::take(&mut findings.meetings);
            meetings.retain(|meeting| (0..2).all(|side| self.keep_exposed(meeting, side, &across, findings)));
            findings.meetings = meetings;
        }
    }

    /// Drops the parts of the other side that are hidden from this one, and tells whether anything is left.
    fn keep_exposed(self, meeting: &Meeting, side: usize, across: &[[VolumeSlot; 2]], findings: &mut Findings) -> bool {
        let (volume, target) = (meeting.pair[side], meeting.pair[1 - side]);
        let own = across[across.partition_point(|it| it[0] < volume)..].iter().take_while(|it| it[0] == volume);
        // A stopper does not hide itself.
        let stoppers: Vec<VolumeSlot> = own.map(|it| it[1]).filter(|&by| by != target).collect();
        if stoppers.is_empty() {
            return true;
        }
        let exposes = |node: Option<NodeId>, fraction: f32| {
            let frozen = |volume: VolumeSlot| {
                let mut track = Track::default();
                self.view.poses.track(self.view.store, volume, &mut track);
                track.cut([fraction; 2]);
                track
            };
            let stoppers: Vec<Track> = stoppers.iter().copied().map(frozen).collect();
            Cover { volume: &frozen(volume), stoppers: &stoppers }.exposes(&frozen(target), node)
        };
        let details = meeting.details.map(|index| &mut findings.details[index as usize]);
        let Some([met, at_end]) = details.filter(|[met, _]| !met.parts[1 - side].is_empty()) else {
            return exposes(None, meeting.fraction);
        };
        let parts = &mut met.parts[1 - side];
        parts.retain(|node, fraction| exposes(Some(node), fraction));
        at_end.parts[1 - side].retain(|node, _| parts.iter().any(|part| part.node == node));
        !parts.is_empty()
    }
}
