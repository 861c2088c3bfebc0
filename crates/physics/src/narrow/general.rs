//! The test of one pair of any shapes, with parts, contacts, the skin, stops and edits.

use super::NarrowPhase;
use crate::geometry::{Chance, Detail, VolumePath, distance, first_touch, last_touch};
use crate::handle::Pair;
use crate::touches::{Findings, Meeting, Stopping, TouchSlot};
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
pub(super) struct Shortlist<'a> {
    pub in_step: [&'a [u32]; 2],
    pub at_end: [&'a [u32]; 2],
}

struct PairTest<'a> {
    narrow: NarrowPhase<'a>,
    shortlist: Shortlist<'a>,
    pair: Pair,
    swept: bool,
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
        } else if a.is_swept() || b.is_swept() {
            let [mine, theirs] = pair.map(|volume| poses.rough(store, volume, true));
            chance = Chance::Never;
            mine.probes(&theirs, |_, probe| theirs.cull(&[probe], |_, _, found| chance = found));
        } else if self.quick_overlap(pair, 0.0) == Some(false) {
            chance = Chance::Never;
        }
        if chance != Chance::Never {
            let at_end: &[u32] = if chance == Chance::Anytime { &[0] } else { &[] };
            self.test_exactly(pair, reported, Shortlist { in_step: [&[0]; 2], at_end: [at_end; 2] }, findings);
        }
    }

    #[inline(never)]
    pub(super) fn test_exactly(self, pair: Pair, reported: bool, shortlist: Shortlist<'_>, findings: &mut Findings) {
        let [a, b] = pair.map(|volume| self.view.store.volume(volume));
        let swept = a.is_swept() || b.is_swept();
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
        let test = PairTest { narrow: self, shortlist, pair, swept, margin, wants_contact, has_detail };

        let at_end = test.at_end();
        let lasts = at_end.is_some();
        let met = match history {
            History::Apart => test.begin(at_end, findings),
            History::Regrouped if lasts => test.begin(at_end, findings),
            History::Touching(touch) => {
                // What has been stopped goes no deeper into a tree.
                test.go_on(touch, at_end, !stopped, findings);
                None
            }
            History::Regrouped | History::Barred => None,
        };

        let stops = self.stops(pair);
        if stops != [false; 2]
            && !stopped
            && let Some(fraction) = met.or_else(|| test.first_touch(lasts).map(|(fraction, _)| fraction))
        {
            let stopped_sides = (0..2).filter(|&side| stops[side]);
            findings.stops.extend(stopped_sides.map(|side| Stopping {
                fraction,
                volume: pair[side],
                by: pair[1 - side],
            }));
        }
    }
}

impl PairTest<'_> {
    /// Writes down a new touch if the pair meets, and gives the fraction at which it does.
    fn begin(&self, at_end: Option<Detail>, findings: &mut Findings) -> Option<f32> {
        let lasts = at_end.is_some();
        let (fraction, mut met) = self.first_touch(lasts)?;
        let details = self.has_detail.then(|| {
            let at_end = at_end.unwrap_or_default();
            met.include(&at_end);
            findings.details.push([met, at_end]);
            findings.details.len() as u32 - 1
        });
        let until = if lasts { 1.0 } else { self.last_touch().map_or(fraction, |until| until.max(fraction)) };
        findings.meetings.push(Meeting { pair: self.pair, fraction, until, lasts, details });
        Some(fraction)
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

    /// What touches at the end of the step, if anything does.
    fn at_end(&self) -> Option<Detail> {
        if self.shortlist.at_end[0].is_empty() {
            return None;
        }
        let View { store, poses, .. } = self.narrow.view;
        let quick = if self.has_detail { None } else { self.narrow.quick_overlap(self.pair, self.margin) };
        let is_resolved = || self.narrow.resolved.binary_search(&self.pair).is_ok();
        if let Some(touching) = quick {
            return (touching || is_resolved()).then(Detail::default);
        }
        let (a, b) = (&mut poses.at_end(store, self.pair[0]), &mut poses.at_end(store, self.pair[1]));
        a.keep_only(self.shortlist.at_end[0]);
        b.keep_only(self.shortlist.at_end[1]);
        first_touch(a, b, self.margin, self.wants_contact).map(|(_, detail)| detail).or_else(|| {
            // They have bounced apart, so the contact is that of their nearest points.
            let nearest = is_resolved().then(|| self.wants_contact.then(|| distance(a, b)).flatten())?;
            Some(Detail { contact: nearest.map(|(_, contact)| contact), ..Detail::default() })
        })
    }

    /// When the pair first touches, and what meets on the way. One that `lasts` to the end has met by then.
    fn first_touch(&self, lasts: bool) -> Option<(f32, Detail)> {
        let on_the_way = self.along_paths(|a, b| first_touch(a, b, self.margin, self.wants_contact));
        on_the_way.or_else(|| lasts.then(|| (1.0, Detail::default())))
    }

    /// When a swept pair last touches.
    fn last_touch(&self) -> Option<f32> {
        self.along_paths(|a, b| last_touch(a, b, self.margin))
    }

    /// Runs a test on the two paths, if the pair is swept.
    fn along_paths<T>(&self, test: impl FnOnce(&VolumePath<'_>, &VolumePath<'_>) -> Option<T>) -> Option<T> {
        let View { store, poses, .. } = self.swept.then_some(self.narrow.view)?;
        let (a, b) = (&mut poses.path(store, self.pair[0]), &mut poses.path(store, self.pair[1]));
        a.keep_only(self.shortlist.in_step[0]);
        b.keep_only(self.shortlist.in_step[1]);
        test(a, b)
    }
}
