//! Cover for touches: a volume that reaches across a wall touches only what can be seen from its actor's origin.

use super::NarrowPhase;
use crate::broad::BroadPhase;
use crate::cover::{Cover, Viewer};
use crate::event::Contact;
use crate::geometry::{Detail, Impact};
use crate::handle::{Pair, VolumeSlot};
use crate::model::Parts;
use crate::touches::Findings;
use crate::tracks::{Track, TrackPair};
use crate::view::View;

impl NarrowPhase<'_> {
    /// Drops the touches, and the parts of touches, that are behind cover. Call it before the findings are finished.
    pub(super) fn apply_cover(self, broad: &BroadPhase, findings: &mut Findings) {
        let Findings { meetings, details, kept, kept_details, retest, .. } = findings;
        let mut exposes = |pair: Pair, fraction: f32, mut parts: Option<&mut [Parts; 2]>| {
            (0..2).all(|side| {
                let (mut none, volume) = (Parts::default(), pair[side]);
                let parts = parts.as_mut().map_or(&mut none, |parts| &mut parts[1 - side]);
                let before = parts.len();
                let is_seen = keep_in_sight(self.view, broad, [volume, pair[1 - side]], fraction, parts);
                // The wall may be gone by the next step, though neither of the two has changed.
                retest.extend((!is_seen || parts.len() < before).then(|| self.view.store.volume(volume).actor()));
                is_seen
            })
        };
        meetings.retain_mut(|meeting| {
            let mut detail = meeting.details.map(|index| &mut details[index as usize]);
            let first_met = detail.as_ref().and_then(|[met, _]| both_met_at(met));
            if exposes(meeting.pair, meeting.fraction, detail.as_mut().map(|[met, _]| &mut met.parts)) {
                if let Some([met, at_end]) = detail {
                    // It begins with the first part that is in sight.
                    if let Some(fraction) = both_met_at(met).filter(|&it| Some(it) > first_met) {
                        (meeting.fraction, meeting.until) = (fraction, meeting.until.max(fraction));
                        met.contact = met.contact.and_then(|_| first_contact(self.view, meeting.pair, fraction, met));
                    }
                    at_end.parts.iter_mut().zip(&met.parts).for_each(|(at_end, met)| at_end.keep_those_in(met));
                }
                return true;
            }
            // What was hidden as it was met may have come into sight by the end.
            let was_met_earlier = std::mem::replace(&mut meeting.fraction, 1.0) < 1.0 && meeting.lasts;
            let is_seen = was_met_earlier && exposes(meeting.pair, 1.0, detail.as_mut().map(|[_, end]| &mut end.parts));
            if let Some([met, at_end]) = detail {
                met.clone_from(at_end);
            }
            is_seen
        });
        kept_details.sort_unstable_by_key(|it| it.0);
        kept_details.dedup_by_key(|it| it.0);
        kept.sort_unstable();
        kept.dedup();
        kept.retain(|&touch| {
            let detail = kept_details.binary_search_by_key(&touch, |it| it.0).ok().map(|it| &mut kept_details[it].1);
            exposes(self.touches.pair(touch), 1.0, detail.map(|detail| &mut detail.parts))
        });
        kept_details.retain(|it| kept.binary_search(&it.0).is_ok());
    }
}

/// The first fraction by which a part of each side that has parts was met.
fn both_met_at(detail: &Detail) -> Option<f32> {
    detail.parts.iter().filter_map(|parts| Some(parts.iter().next()?.fraction)).reduce(f32::max)
}

/// The contact, at this fraction, of the first of each side's parts.
fn first_contact(View { store, poses, .. }: View<'_>, pair: Pair, fraction: f32, met: &Detail) -> Option<Contact> {
    let tracks = pair.map(|volume| poses.track(store, volume));
    let [mine, theirs] = [0, 1].map(|it| Some(tracks[it].tree()?.parts_of(met.parts[it].iter().next()?.node)));
    let pair = TrackPair { strikes: mine.as_deref(), ..TrackPair::new(tracks.each_ref(), 0.0) };
    pair.at(fraction, theirs.as_deref(), |it| Some(Impact::between(it.paths, it.window.from, 0.0)?.contact))
}

/// Drops the target's parts that were hidden when they were met, and tells whether anything is left.
pub(super) fn keep_in_sight(
    view: View<'_>,
    broad: &BroadPhase,
    [volume, target]: Pair,
    fraction: f32,
    parts: &mut Parts,
) -> bool {
    let (View { store, poses, .. }, row) = (view, view.store.volume(volume));
    if row.stopped_by().is_empty() || row.is_stopped() {
        return true;
    }
    let (tracks, weapon) = ([volume, target].map(|it| poses.track(store, it)), &store.side(volume, Parts::default()));
    let look = |fraction: f32, parts: &mut Parts| {
        let viewer =
            Viewer { eye: tracks[0].actor_at(fraction).translation, weapon, groups: row.stopped_by(), wielder: None };
        let cover = Cover { view, broad, viewer, target: store.volume_id(target) };
        let is_across = |wall: VolumeSlot| overlaps_wall(view, &tracks[0], wall, fraction);
        TrackPair::new(tracks.each_ref(), 0.0)
            .at(fraction, None, |it| cover.keep_in_sight(it.paths, it.window.from, parts, is_across))
    };
    if parts.is_empty() {
        return look(fraction, parts);
    }
    parts.retain_by_fraction(|fraction, together| _ = look(fraction, together));
    !parts.is_empty()
}

fn overlaps_wall<'a>(view: View<'a>, volume: &Track<'a>, wall: VolumeSlot, fraction: f32) -> bool {
    let wall = view.poses.at_end(view.store, wall);
    TrackPair::new([volume, &wall], 0.0).first_time([fraction; 2]).is_some()
}
