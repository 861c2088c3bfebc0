//! The test of one pair of any shapes, with parts, contacts, the skin, stops and edits.

use super::NarrowPhase;
use crate::geometry::{Chance, Detail, distance};
use crate::handle::Pair;
use crate::touches::{Findings, Meeting, Stopping, TouchSlot};
use crate::tracks::TrackPair;
use crate::view::View;

/// How a pair stood before this step.
#[derive(Clone, Copy)]
enum History {
    /// It did not touch, or a restart has parted it.
    Apart,
    Touching(TouchSlot),
    /// It touched with other groups. That touch ends, and a new one begins if it still touches at the end.
    Regrouped,
    /// It can begin no touch: it is apart and one side is stopped, or it is not whitelisted.
    Barred,
}

/// For each side of a pair, the shapes that may touch the other, by their numbers among its tree's items.
/// A plain shape is 0.
#[derive(Clone, Copy)]
pub(super) struct Culled<'a> {
    pub in_step: [&'a [u32]; 2],
    pub at_end: [&'a [u32]; 2],
}

struct PairTest<'a> {
    narrow: NarrowPhase<'a>,
    /// `None` for a pair that follows a clip, which is culled one segment at a time.
    culled: Option<Culled<'a>>,
    pair: Pair,
    swept: Option<[f32; 2]>,
    margin: f32,
    wants_contact: bool,
    /// Whether its touch has parts or a contact.
    has_detail: bool,
}

impl NarrowPhase<'_> {
    /// Tests two plain shapes. They are `reported`, or else one only stops the other.
    #[inline(never)]
    pub(super) fn test_shapes(self, pair: Pair, reported: bool, findings: &mut Findings) {
        let View { store, poses, .. } = self.view;
        let [a, b] = pair.map(|volume| store.volume(volume));
        let mut chance = Chance::Anytime;
        if a.is_solid() && b.is_solid() {
            // Rapier may have made them touch, wherever they are.
        } else if self.swept_span(pair).is_some() {
            let [mine, theirs] = pair.map(|volume| poses.rough(store, volume, true));
            chance = Chance::Never;
            mine.probes(&theirs.path, || None, |_, probe| theirs.cull(&[probe], |_, _, found| chance = found));
        } else if self.quick_overlap(pair, 0.0) == Some(false) {
            chance = Chance::Never;
        }
        if chance != Chance::Never {
            let at_end: &[u32] = if chance == Chance::Anytime { &[0] } else { &[] };
            self.test_exactly(pair, reported, Some(Culled { in_step: [&[0]; 2], at_end: [at_end; 2] }), findings);
        }
    }

    #[inline(never)]
    pub(super) fn test_exactly(self, pair: Pair, reported: bool, culled: Option<Culled<'_>>, findings: &mut Findings) {
        let [a, b] = pair.map(|volume| self.view.store.volume(volume));
        let swept = self.swept_span(pair);
        let stopped = a.is_stopped() || b.is_stopped();
        let history = match self.touches.find(pair).filter(|_| !a.is_restarted() && !b.is_restarted()) {
            _ if !reported => History::Barred,
            None if stopped => History::Barred,
            None => History::Apart,
            Some(touch) if self.touches.groups(touch) == [a.groups(), b.groups()] => History::Touching(touch),
            Some(_) => History::Regrouped,
        };
        let margin = self.view.margin(pair, matches!(history, History::Touching(_)));
        let wants_contact = reported && self.view.rules.contacts.lists(a.groups(), b.groups());
        let has_detail = wants_contact || a.tree().is_some() || b.tree().is_some();
        let test = PairTest { narrow: self, culled, pair, swept, margin, wants_contact, has_detail };

        let at_end = test.at_end();
        let lasts = at_end.is_some();
        match history {
            History::Apart => test.begin(at_end, findings),
            History::Regrouped if lasts => test.begin(at_end, findings),
            // What has been stopped goes no deeper into a tree.
            History::Touching(touch) => test.go_on(touch, at_end, !stopped, findings),
            History::Regrouped | History::Barred => {}
        }
        if !(a.stopped_by() | b.stopped_by()).is_empty() && !stopped {
            findings.minds_walls |= reported;
            (0..2).filter(|&side| self.stops(pair)[side]).for_each(|side| test.note_stop(side, findings));
        }
    }
}

impl PairTest<'_> {
    /// Writes down a new touch if the pair meets.
    fn begin(&self, at_end: Option<Detail>, findings: &mut Findings) {
        let lasts = at_end.is_some();
        let Some((fraction, mut met)) = self.first_touch(lasts) else { return };
        let details = self.has_detail.then(|| {
            let at_end = at_end.unwrap_or_default();
            met.include(&at_end);
            findings.details.push([met, at_end]);
            findings.details.len() as u32 - 1
        });
        let until = if lasts { 1.0 } else { self.last_touch().map_or(fraction, |until| until.max(fraction)) };
        findings.meetings.push(Meeting { pair: self.pair, fraction, until, lasts, details });
    }

    /// Writes down that a touch is kept, or when it parted.
    fn go_on(&self, touch: TouchSlot, at_end: Option<Detail>, renews_detail: bool, findings: &mut Findings) {
        let Some(detail) = at_end else {
            return findings.partings.extend(self.last_touch().map(|until| (touch, until)));
        };
        findings.kept.push(touch);
        if self.has_detail && renews_detail {
            findings.kept_details.push((touch, detail));
        }
    }

    /// Writes down when one side is stopped by the other, if it is.
    fn note_stop(&self, side: usize, findings: &mut Findings) {
        let (NarrowPhase { view, touches, armed, .. }, volume, by) =
            (self.narrow, self.pair[side], self.pair[1 - side]);
        let stop =
            self.along_tracks(|pair| if side == 0 { pair } else { pair.reversed() }.stop(armed.stop_span(volume)));
        findings.stops.extend(stop.map(|fraction| Stopping { fraction, volume, by }));
        // A wall that comes to a volume at rest may hide what that touches.
        let actor = view.store.volume(volume).actor();
        findings.retest.extend((!view.has_changed(actor) && touches.of(actor).next().is_some()).then_some(actor));
    }

    /// What touches at the end of the step, if anything does.
    fn at_end(&self) -> Option<Detail> {
        if self.culled.is_some_and(|culled| culled.at_end[0].is_empty()) {
            return None;
        }
        let View { store, poses, .. } = self.narrow.view;
        let quick = if self.has_detail { None } else { self.narrow.quick_overlap(self.pair, self.margin) };
        let is_resolved = || self.narrow.resolved.binary_search(&self.pair).is_ok();
        if let Some(touching) = quick {
            return (touching || is_resolved()).then(Detail::default);
        }
        let tracks = [&poses.at_end(store, self.pair[0]), &poses.at_end(store, self.pair[1])];
        let pair =
            TrackPair { shortlists: self.culled.map(|culled| culled.at_end), ..TrackPair::new(tracks, self.margin) };
        pair.first_touch([1.0; 2], self.wants_contact).map(|(_, detail)| detail).or_else(|| {
            // They have bounced apart, so the contact is that of their nearest points.
            let nearest =
                is_resolved().then(|| self.wants_contact.then(|| pair.within([1.0; 2], None, distance)).flatten())?;
            Some(Detail { contact: nearest.map(|(_, contact)| contact), ..Detail::default() })
        })
    }

    /// When the pair first touches, and what meets on the way. One that `lasts` to the end has met by then.
    fn first_touch(&self, lasts: bool) -> Option<(f32, Detail)> {
        let sweep =
            |span| self.along_tracks(|pair| (!pair.is_still()).then(|| pair.first_touch(span, self.wants_contact))?);
        self.swept.and_then(sweep).or_else(|| lasts.then(|| (1.0, Detail::default())))
    }

    /// When a swept pair last touches.
    fn last_touch(&self) -> Option<f32> {
        self.swept.and_then(|span| self.along_tracks(|pair| pair.last_time(span)))
    }

    #[inline]
    fn along_tracks<T>(&self, test: impl FnOnce(TrackPair<'_, '_>) -> T) -> T {
        let View { store, poses, .. } = self.narrow.view;
        let tracks = [&poses.track(store, self.pair[0]), &poses.track(store, self.pair[1])];
        test(TrackPair { shortlists: self.culled.map(|culled| culled.in_step), ..TrackPair::new(tracks, self.margin) })
    }
}
