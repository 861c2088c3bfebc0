//! The test of one pair of any shapes, with parts, contacts, the skin, stops and edits.

use super::NarrowPhase;
use crate::geometry::{Detail, distance, first_touch, last_touch};
use crate::handle::Pair;
use crate::touches::{Findings, Meeting, Stop, TouchSlot};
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

struct PairTest<'a> {
    narrow: NarrowPhase<'a>,
    pair: Pair,
    swept: bool,
    margin: f32,
    wants_contact: bool,
    /// Whether its touch has parts or a contact.
    has_detail: bool,
}

impl NarrowPhase<'_> {
    /// Tests a pair that is `reported`, or else only has a stopper in it.
    #[inline(never)]
    pub(super) fn test_in_general(self, pair: Pair, reported: bool, findings: &mut Findings) {
        let [a, b] = pair.map(|volume| self.view.store.volume(volume));
        let swept = a.is_swept() || b.is_swept();
        let has_skin = a.is_solid() && b.is_solid();
        if !swept && !has_skin && self.quick_overlap(pair, 0.0) == Some(false) {
            return;
        }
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
        let test = PairTest { narrow: self, pair, swept, margin, wants_contact, has_detail };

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
            findings.stops.extend(stopped_sides.map(|side| Stop { fraction, volume: pair[side], by: pair[1 - side] }));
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
        let View { store, poses, .. } = self.narrow.view;
        let standing = |side: usize| poses.at_end(store, self.pair[side]);
        let quick = if self.has_detail { None } else { self.narrow.quick_overlap(self.pair, self.margin) };
        let touching = match quick {
            Some(touching) => touching.then(Detail::default),
            None => first_touch(&standing(0), &standing(1), self.margin, self.wants_contact).map(|(_, detail)| detail),
        };
        touching.or_else(|| {
            self.narrow.resolved.binary_search(&self.pair).ok()?;
            // They have bounced apart, so the contact is that of their nearest points.
            let nearest = self.wants_contact.then(|| distance(&standing(0), &standing(1))).flatten();
            Some(Detail { contact: nearest.map(|(_, contact)| contact), ..Detail::default() })
        })
    }

    /// When the pair first touches, and what meets on the way. One that `lasts` to the end has met by then.
    fn first_touch(&self, lasts: bool) -> Option<(f32, Detail)> {
        let View { store, poses, .. } = self.narrow.view;
        let path = |side: usize| poses.path(store, self.pair[side]);
        let on_the_way = self.swept.then(|| first_touch(&path(0), &path(1), self.margin, self.wants_contact));
        on_the_way.flatten().or_else(|| lasts.then(|| (1.0, Detail::default())))
    }

    /// When a swept pair last touches.
    fn last_touch(&self) -> Option<f32> {
        let View { store, poses, .. } = self.narrow.view;
        let path = |side: usize| poses.path(store, self.pair[side]);
        self.swept.then(|| last_touch(&path(0), &path(1), self.margin))?
    }
}
