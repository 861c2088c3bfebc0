//! Decides what becomes of the pairs of volumes whose boxes overlap.
//!
//! In a large world the time goes on waiting for memory. So a batch of pairs goes through short
//! loops, in each of which the processor can wait for many pairs at once.

use super::Scene;
use super::search::BATCH;
use crate::geometry::{Detail, Subject, Verdict, quick_overlap_at_offsets, quick_slide};
use crate::group::Groups;
use crate::store::{ActorFlags, VolumeFlags, VolumeRow};
use crate::touches::{Findings, Meeting, Pair, Stop};

pub(super) struct Judge<'a>(pub Scene<'a>);

impl Judge<'_> {
    /// Tests up to [`BATCH`] pairs.
    pub fn test(&self, pairs: &[Pair], findings: &mut Findings) {
        let Scene { store, rules, touches, .. } = self.0;
        store.fetch(pairs.as_flattened());

        let mut met = [(Pair::default(), Verdict::default()); BATCH];
        for (place, &pair) in met.iter_mut().zip(pairs) {
            let (a, b) = (store.volume(pair[0]), store.volume(pair[1]));
            let (reported, flags) = (rules.whitelist.lists(a.groups, b.groups), a.flags | b.flags);
            if a.actor == b.actor
                || !(reported || flags.contains(VolumeFlags::SWEPT))
                || store.are_kin(a.actor, b.actor)
            {
                continue;
            }
            findings.tests += 1;
            let edited = (store.actor(a.actor).flags | store.actor(b.actor).flags).contains(ActorFlags::EDITED);
            let special = edited
                || flags.intersects(VolumeFlags::STOPPED)
                || (a.is_solid() && b.is_solid())
                || rules.contacts.lists(a.groups, b.groups);
            let outcome = match flags.contains(VolumeFlags::SWEPT) {
                _ if special || !reported => None,
                false => self.quick(a, b, 0.0).map(Verdict::at_end),
                true => self.quick_swept(a, b),
            };
            let Some(verdict) = outcome else {
                self.test_fully(pair, reported, findings);
                continue;
            };
            *place = (pair, verdict);
        }
        let mut len = 0;
        for place in 0..pairs.len() {
            met[len] = met[place];
            len += usize::from(met[place].1.meets);
        }

        let mut known = [None; BATCH];
        known.iter_mut().zip(&met[..len]).for_each(|(known, met)| *known = touches.find(met.0));
        for (&(pair, Verdict { lasts, from: fraction, until, .. }), known) in met[..len].iter().zip(known) {
            match known {
                Some(index) if lasts => findings.kept.push(index),
                Some(index) => findings.partings.push((index, until)),
                None => findings.meetings.push(Meeting { pair, fraction, until, lasts, details: None }),
            }
        }
    }

    /// Whether and when a sliding sphere meets another shape, and whether they end touching, where a closed form tells.
    #[inline]
    fn quick_swept(&self, a: &VolumeRow, b: &VolumeRow) -> Option<Verdict> {
        if a.stopped_by().intersects(b.groups) || b.stopped_by().intersects(a.groups) {
            return None;
        }
        quick_slide(&self.0.store.slide(a)?, &self.0.store.slide(b)?)
    }

    /// The answer for the end poses, where a closed form has one.
    #[inline]
    fn quick(&self, a: &VolumeRow, b: &VolumeRow, margin: f32) -> Option<bool> {
        let pose = |volume: &VolumeRow| &self.0.store.actor(volume.actor).pose;
        let (shape_a, shape_b) = (a.shape()?.rounded()?, b.shape()?.rounded()?);
        quick_overlap_at_offsets((shape_a, pose(a), &a.offset), (shape_b, pose(b), &b.offset), margin)
    }

    #[inline(never)]
    fn test_fully(&self, pair: Pair, reported: bool, findings: &mut Findings) {
        let Scene { store, rules, touches, resolved } = self.0;
        let [a, b] = pair.map(|slot| store.volume(slot));
        let solids = a.is_solid() && b.is_solid();
        if !solids && !a.is_swept() && !b.is_swept() && self.quick(a, b, 0.0) == Some(false) {
            return;
        }
        let old = touches.find(pair);
        let kept = old.filter(|&index| reported && goes_on(a, b, touches.groups(index)));
        let searching = !a.is_stopped() && !b.is_stopped();
        let stops =
            [(a, b), (b, a)].map(|(me, other)| searching && me.is_swept() && me.stopped_by().intersects(other.groups));
        let margin = if solids { rules.solid_margin(kept.is_some()) } else { 0.0 };
        let wants_contact = reported && rules.contacts.lists(a.groups, b.groups);
        let has_details = wants_contact || a.tree().is_some() || b.tree().is_some();

        let mut at_end = Detail::default();
        let mut touch_at_end = |margin: f32| {
            let quick = if has_details { None } else { self.quick(a, b, margin) };
            quick.unwrap_or_else(|| {
                store
                    .standing(pair[0], |a| store.standing(pair[1], |b| a.meet(b, margin, wants_contact, &mut at_end)))
                    .is_some()
            })
        };
        let mut lasts = touch_at_end(margin);
        if !lasts && solids && resolved.binary_search(&pair).is_ok() {
            // They have bounced apart, so the contact is that of their nearest points.
            lasts = true;
            let _ = wants_contact && (0..32).any(|doubling| touch_at_end(0.01 * (1u32 << doubling) as f32));
        }

        // Only a pair that was apart can meet on the way, and a restart parts every pair.
        let was_apart = old.is_none() || a.is_restarted() || b.is_restarted();
        let may_meet = reported && kept.is_none() && if was_apart { searching } else { lasts };
        let swept = a.is_swept() || b.is_swept();
        let sweep = |test: &mut dyn FnMut(&Subject<'_>, &Subject<'_>) -> Option<f32>| {
            store.moving(pair[0], |a| store.moving(pair[1], |b| test(a, b)))
        };
        if let Some(index) = kept.filter(|_| swept && !lasts) {
            findings.partings.extend(sweep(&mut |a, b| a.last_together(b, margin)).map(|until| (index, until)));
        }
        let mut met = Detail::default();
        let on_the_way = swept && (may_meet || stops[0] || stops[1]);
        let fraction = on_the_way.then(|| sweep(&mut |a, b| a.meet(b, margin, wants_contact, &mut met))).flatten();
        let Some(fraction) = fraction.or(lasts.then_some(1.0)) else { return };
        for side in (0..2).filter(|&side| stops[side]) {
            findings.stops.push(Stop { fraction, volume: pair[side], by: pair[1 - side] });
        }

        if let Some(index) = kept.filter(|_| lasts) {
            findings.kept.push(index);
            // What has been stopped goes no deeper into a tree.
            if has_details && searching {
                findings.kept_details.push((index, at_end));
            }
        } else if may_meet {
            let details = has_details.then(|| {
                met.include(&at_end);
                findings.details.push([met, at_end]);
                findings.details.len() as u32 - 1
            });
            let until = if lasts {
                1.0
            } else {
                sweep(&mut |a, b| a.last_together(b, margin)).map_or(fraction, |until| until.max(fraction))
            };
            findings.meetings.push(Meeting { pair, fraction, until, lasts, details });
        }
    }
}

/// Whether a touch that was found with these groups is still the same touch.
#[inline]
fn goes_on(a: &VolumeRow, b: &VolumeRow, groups: [Groups; 2]) -> bool {
    groups == [a.groups, b.groups] && !a.is_restarted() && !b.is_restarted()
}
