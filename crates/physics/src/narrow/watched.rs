//! Lists the pairs in which a watched volume may have touched, so that their encounters are kept.
//!
//! Where the step has swept a pair from end to end, its findings tell whether and when. Any other pair is listed whole.

use super::NarrowPhase;
use crate::handle::Pair;
use crate::touches::Findings;
use crate::tracks::WHOLE_STEP;

/// Covers the rounding of a fraction of the step.
const ROUNDING: f32 = 1e-6;

impl NarrowPhase<'_> {
    /// For each pair that is tested.
    #[inline]
    pub(super) fn note_if_unswept(self, pair: Pair, findings: &mut Findings) {
        if !self.is_watched(pair) {
            return;
        }
        let misses_nothing = |&volume| {
            let row = self.view.store.volume(volume);
            !row.is_stopped() && !row.is_regrouped() && (!row.is_armed() || self.armed.stop_span(volume) == WHOLE_STEP)
        };
        if self.swept_span(pair) != Some(WHOLE_STEP) || !pair.iter().all(misses_nothing) {
            findings.watched.push((pair, WHOLE_STEP));
        }
    }

    /// Call it before stops and cover have taken anything from the findings. A swing has its own.
    pub(super) fn note_watched_findings(self, findings: &mut Findings) {
        let Findings { meetings, kept, partings, stops, watched, .. } = findings;
        // Two that stand still are said to meet at the end, though they touch throughout.
        let met = meetings.iter().map(|it| (it.pair, [if it.fraction < 1.0 { it.fraction } else { 0.0 }, it.until]));
        let kept = kept.iter().map(|&touch| (self.touches.pair(touch), WHOLE_STEP));
        let parted = partings.iter().map(|&(touch, until)| (self.touches.pair(touch), [0.0, until]));
        let stopped = stops.iter().map(|stop| (stop.volume.paired_with(stop.by), WHOLE_STEP));
        let all = met.chain(kept).chain(parted).chain(stopped).filter(|&(pair, _)| self.is_watched(pair));
        watched
            .extend(all.map(|(pair, [from, until])| (pair, [(from - ROUNDING).max(0.0), (until + ROUNDING).min(1.0)])));
    }

    #[inline]
    fn is_watched(self, pair: Pair) -> bool {
        pair.iter().any(|&volume| self.view.store.volume(volume).is_watched())
    }
}
