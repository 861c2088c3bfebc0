//! The narrow phase: tests the shapes of the pairs whose boxes overlap, and writes down what it finds.
//!
//! Most pairs are two simple shapes with nothing special about them, and are settled here by a closed
//! form. The rest go to the `general` test, those with posed `trees` by way of a cheaper one. In a large world the time
//! goes on waiting for memory, so a batch of pairs goes through short loops, in each of which the processor can wait
//! for many at once.

mod cover;
mod explain;
mod general;
mod trees;
mod watched;

use crate::animation::Stretch;
use crate::broad::{self, BATCH, BroadPhase, PairTester, Sink};
use crate::encounter::Armed;
use crate::geometry::{Verdict, quick_overlap_at_offsets, quick_slide};
use crate::handle::{Pair, VolumeSlot};
use crate::rules::Obstacles;
use crate::tables::Slot;
use crate::touches::{Findings, Meeting, Touches};
use crate::view::View;
use trees::TreePairs;

pub use explain::Explanation;

pub(crate) use explain::explain;

#[derive(Clone, Copy)]
pub(crate) struct NarrowPhase<'a> {
    pub view: View<'a>,
    /// The touches of the last step.
    pub touches: &'a Touches,
    /// The solids that rapier pushed apart in this step, in order. They touch wherever they are now.
    pub resolved: &'a [Pair],
    pub armed: &'a Armed,
}

/// What one thread has found, and the pairs that it has yet to test.
#[derive(Default)]
pub(crate) struct Scratch {
    pub findings: Findings,
    trees: TreePairs,
}

impl Sink for Scratch {
    #[cfg(feature = "parallel")]
    fn absorb(&mut self, other: &mut Self) {
        self.findings.append(&mut other.findings);
    }
}

impl PairTester<Scratch> for NarrowPhase<'_> {
    fn test(&self, pairs: &[Pair], scratch: &mut Scratch) {
        self.test_batch(pairs, scratch);
    }

    fn finish(&self, Scratch { findings, trees }: &mut Scratch) {
        trees.test_all(*self, findings);
    }
}

impl NarrowPhase<'_> {
    /// Replaces the findings with those of this step. They are not final until it is [concluded](Self::conclude).
    pub fn run(self, broad: &BroadPhase, search: &mut broad::Scratch<Scratch>, scratch: &mut Scratch) {
        scratch.findings.clear();
        broad.find_pairs(self.view, search, scratch, &self);
        self.resolved.chunks(BATCH).for_each(|pairs| self.test_batch(pairs, scratch));
        if !self.armed.volumes.is_empty() {
            self.note_watched_findings(&mut scratch.findings);
        }
        scratch.findings.note_stopped();
    }

    /// Replaces the findings of the pairs that are stale with those of these pairs, which hold all that may touch.
    pub fn revise(self, is_stale: impl Fn(Pair) -> bool, pairs: &mut Vec<Pair>, scratch: &mut Scratch) {
        scratch.findings.forget(self.touches, &is_stale);
        pairs.extend(self.resolved.iter().filter(|&&pair| is_stale(pair)));
        pairs.sort_unstable();
        pairs.dedup();
        pairs.chunks(BATCH).for_each(|pairs| self.test_batch(pairs, scratch));
        self.finish(scratch);
        scratch.findings.note_stopped();
    }

    /// Takes from the findings what walls have hidden or stopped.
    pub fn conclude(self, broad: &BroadPhase, findings: &mut Findings) {
        if findings.minds_walls {
            self.apply_cover(broad, findings);
        }
        findings.finish();
    }

    /// `None` for a pair that is not tested. Otherwise whether it is reported, or else one only stops the other.
    #[inline(always)]
    pub fn is_reported(self, pair: Pair) -> Option<bool> {
        let obstacles = self.view.obstacles(pair);
        // A stopper stops whether or not it is whitelisted.
        let is_tested =
            obstacles.is_empty() || (obstacles == Obstacles::NOT_WHITELISTED && self.stops(pair) != [false; 2]);
        is_tested.then_some(obstacles.is_empty())
    }

    fn test_batch(self, pairs: &[Pair], Scratch { findings, trees }: &mut Scratch) {
        self.prefetch(pairs.as_flattened());
        let mut met = [([VolumeSlot::NONE; 2], Verdict::default()); BATCH];
        let (mut tests, mut minds_walls) = (0, false);
        for (place, &pair) in met.iter_mut().zip(pairs) {
            let Some(reported) = self.is_reported(pair) else { continue };
            tests += 1;
            match if reported { self.quick_verdict(pair, &mut minds_walls) } else { None } {
                // Field by field: a copy of the whole would wait for the stores of its two flags.
                Some(Verdict { meets, lasts, from, until }) => *place = (pair, Verdict { meets, lasts, from, until }),
                None => self.test_fully(pair, reported, findings, trees),
            }
        }
        (findings.tests, findings.minds_walls) = (findings.tests + tests, findings.minds_walls | minds_walls);
        if !self.armed.volumes.is_empty() {
            let settled = met[..pairs.len()].iter().filter(|(pair, _)| pair[0] != VolumeSlot::NONE);
            settled.for_each(|&(pair, _)| self.note_if_unswept(pair, findings));
        }
        let mut len = 0;
        for place in 0..pairs.len() {
            met[len] = met[place];
            len += usize::from(met[place].1.meets);
        }

        let mut known = [None; BATCH];
        known.iter_mut().zip(&met[..len]).for_each(|(known, met)| *known = self.touches.find(met.0));
        for (&(pair, Verdict { lasts, from: fraction, until, .. }), known) in met[..len].iter().zip(known) {
            match known {
                Some(touch) if lasts => findings.kept.push(touch),
                Some(touch) => findings.partings.push((touch, until)),
                None => findings.meetings.push(Meeting { pair, fraction, until, lasts, details: None }),
            }
        }
    }

    /// For a pair that no closed form settles. It is kept out of the loop of those that one does.
    #[inline(never)]
    fn test_fully(&self, pair: Pair, reported: bool, findings: &mut Findings, trees: &mut TreePairs) {
        let follows_clip = self.follows_clip(pair);
        if follows_clip && self.is_ruled_out_by_clips(pair) {
            return;
        }
        if !self.armed.volumes.is_empty() {
            self.note_if_unswept(pair, findings);
        }
        if follows_clip {
            self.test_exactly(pair, reported, None, findings);
        } else if !trees.defer(self.view.store, pair, reported) {
            self.test_shapes(pair, reported, findings);
        }
    }

    /// Brings into the cache what a test of these volumes reads. Safe code cannot prefetch, so it reads them.
    fn prefetch(self, volumes: &[VolumeSlot]) {
        let View { store, poses, .. } = self.view;
        let actors = volumes.iter().map(|&volume| store.volume(volume).actor());
        let rows = volumes.iter().zip(actors.clone());
        let near = rows.fold(0, |sum, (&volume, actor)| {
            sum ^ poses.offset(volume).translation.x.to_bits() as usize ^ actor.index()
        });
        std::hint::black_box(
            actors.fold(near, |sum, actor| sum ^ poses.span(actor).end.translation.x.to_bits() as usize),
        );
    }

    /// What becomes of a pair with no contact, skin, stop or edit to mind, where a closed form tells.
    #[inline(always)]
    fn quick_verdict(self, pair: Pair, minds_walls: &mut bool) -> Option<Verdict> {
        let View { store, poses, rules } = self.view;
        let (a, b) = (store.volume(pair[0]), store.volume(pair[1]));
        let is_plain = a.is_undisturbed()
            && b.is_undisturbed()
            && !(a.is_solid() && b.is_solid())
            && !rules.contacts.lists(a.groups(), b.groups());
        if !is_plain {
            None
        } else if !a.is_swept() && !b.is_swept() {
            self.quick_overlap(pair, 0.0).map(Verdict::at_end)
        } else if self.stops(pair) == [false; 2] {
            *minds_walls |= !(a.stopped_by() | b.stopped_by()).is_empty();
            quick_slide(&poses.slide(store, pair[0])?, &poses.slide(store, pair[1])?)
        } else {
            None
        }
    }

    /// Whether a pair is within `margin` at its end poses, where a closed form tells.
    #[inline(always)]
    fn quick_overlap(self, pair: Pair, margin: f32) -> Option<bool> {
        let View { store, poses, .. } = self.view;
        let ([a, b], [first, second]) = ([store.volume(pair[0]), store.volume(pair[1])], pair);
        quick_overlap_at_offsets(
            (a.shape()?.rounded()?, poses.span(a.actor()).known_end()?, poses.offset(first)),
            (b.shape()?.rounded()?, poses.span(b.actor()).known_end()?, poses.offset(second)),
            margin,
        )
    }

    /// Whether it is a weapon and a figure that both follow clips, and whose boxes in those clips do not meet.
    #[inline(always)]
    pub fn is_ruled_out_by_clips(self, pair: Pair) -> bool {
        let View { store, poses, .. } = self.view;
        let plays = |&volume: &VolumeSlot| store.volume(volume).tree().is_some() && poses.clip(volume).is_some();
        let Some(figure) = pair.iter().position(plays) else { return false };
        let needs_way = pair.iter().any(|&volume| store.volume(volume).needs_path());
        let stretch = if needs_way { Stretch::WholeStep } else { Stretch::End };
        poses.weapon_misses(store, [pair[1 - figure], pair[figure]], stretch) == Some(true)
    }

    #[inline]
    fn follows_clip(self, pair: Pair) -> bool {
        pair.iter().any(|&volume| self.view.poses.follows_clip(self.view.store, volume))
    }

    /// The span of the step in which a pair is swept, if it is at all.
    #[inline]
    fn swept_span(self, pair: Pair) -> Option<[f32; 2]> {
        let spans = pair.into_iter().filter_map(|volume| self.armed.swept_span(self.view.store, volume));
        let [from, until] = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some([from.max(self.armed.launch_of(pair)).min(until), until])
    }

    /// For each volume of a pair, whether the other is of a group that stops it.
    #[inline]
    fn stops(self, pair: Pair) -> [bool; 2] {
        let (a, b) = (self.view.store.volume(pair[0]), self.view.store.volume(pair[1]));
        [a.stopped_by().intersects(b.groups()), b.stopped_by().intersects(a.groups())]
    }
}
