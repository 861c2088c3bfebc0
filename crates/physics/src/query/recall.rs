//! The part of a query that meets the history: which records it is tested against, and over which stretch of its path.

use super::checked::{Cast, Checked};
use super::search::{Candidate, Scene};
use super::target::Recalled;
use super::{Query, QueryHit, metres_along};
use crate::error::{Error, Result};
use crate::event::Side;
use crate::geometry::{Visitor, pose_between};
use crate::handle::{ActorId, VolumeSlot};
use crate::history::{History, Record};
use crate::tables::Slot;
use crate::tracks::{KeptTrack, Track};

/// The times, in steps, at which a query starts and ends. The history can answer for both. They may be the same.
#[derive(Clone, Copy)]
pub(super) struct Period<'a> {
    pub history: &'a History,
    pub times: [f64; 2],
}

/// A record, as one stretch of a query's path meets it.
#[derive(Clone, Copy)]
pub(super) struct PastTarget<'a> {
    recalled: Recalled<'a>,
    of_path: [f32; 2],
    times: [f64; 2],
    is_gone: bool,
}

impl Period<'_> {
    pub fn is_instant(&self) -> bool {
        self.times[0] == self.times[1]
    }

    pub fn check(&self, checked: &Checked<'_>) -> Result<()> {
        match checked {
            Checked::Ray(..) if !self.is_instant() => {
                Err(Error::UnsupportedShape("a ray takes no time: between two times, move a small sphere instead"))
            }
            _ => Ok(()),
        }
    }

    /// Gives `test` each record that the query may hit, as [`Search`](super::Search) does for the present.
    #[inline(never)]
    pub fn find(
        self,
        scene: Scene<'_>,
        (query, checked): (&Query, &Checked<'_>),
        keep: &mut dyn FnMut(&Side) -> bool,
        test: &mut dyn FnMut(&Checked<'_>, Candidate<'_>, f64) -> f64,
    ) -> f64 {
        let (corridor, mut track, mut limit) = (checked.corridor(), KeptTrack::default(), 1.0);
        let last = self.history.instant(self.times[1]).step;
        let first = if self.is_instant() { last } else { self.times[0] as u64 + 1 };
        let ignored = query.ignored.map(|actor| (actor, self.root_owner(scene, actor, first)));
        // The record holds from one step to another. It moves only in its own, and in the rest it is met at once.
        let mut meet = |record: &Record, [from, until]: [u64; 2], mut limit: f64| {
            let (side, [from, until]) = (record.side(), [from.max(first), until.min(last)]);
            let is_ignored = ignored.is_some_and(|(actor, root)| side.actor == actor || side.root_owner == root);
            if from > until || !side.groups.intersects(query.groups) || is_ignored || !keep(side) {
                return limit;
            }
            let is_gone = scene.view.store.find_actor(side.actor).is_err();
            let asked = self.fractions_in([from, until]);
            let span = record.recall(from, asked, &mut track);
            let edges = if span[0] < span[1] { Track::edges(&[&track.track()]) } else { span.as_slice().into() };
            for &[start, end] in edges.array_windows() {
                let cut = [start.max(span[0]), end.min(span[1])];
                if cut[0] < cut[1] || span[0] == span[1] {
                    let of_path = self.of_path([from, until], if span[0] < span[1] { cut } else { asked });
                    let recalled = Recalled { record, track: &track, span: cut };
                    let target = PastTarget { recalled, of_path, times: self.times, is_gone };
                    limit = if f64::from(of_path[0]) <= limit {
                        test(checked, Candidate::Past(target), limit)
                    } else {
                        limit
                    };
                }
            }
            limit
        };
        for (records, until) in self.history.changed_since(first, last) {
            let record =
                |place: u32| records.records().get(place as usize).map(|it| (it, [until.min(it.step() + 1), until]));
            records.find_in(&corridor, &mut Finder { record, meet: &mut meet, limit: &mut limit });
        }
        if self.history.has_resting() {
            let record = |slot: u32| {
                self.history.resting(VolumeSlot::new(slot as usize), last).map(|it| (it, [it.step() + 1, last]))
            };
            let finder = &mut Finder { record, meet: &mut meet, limit: &mut limit };
            scene.broad.find_in(scene.view.store, &corridor, query.groups, finder);
        }
        limit
    }

    /// The fraction of one step at which the period enters it, and that of another at which it leaves.
    fn fractions_in(self, [first, last]: [u64; 2]) -> [f32; 2] {
        if self.is_instant() {
            return [self.history.instant(self.times[1]).fraction; 2];
        }
        [(self.times[0] - (first - 1) as f64).max(0.0) as f32, (self.times[1] - (last - 1) as f64).min(1.0) as f32]
    }

    /// The fractions of the query's path for a fraction of each of two steps.
    fn of_path(self, steps: [u64; 2], fractions: [f32; 2]) -> [f32; 2] {
        let [from, until] = self.times;
        let of_path = |end: usize| {
            let (step, edge) = ((steps[end] - 1) as f64, self.times[end]);
            // The period's own ends must not be rounded by way of a fraction.
            let time = if (edge - step) as f32 == fractions[end] { edge } else { step + f64::from(fractions[end]) };
            ((time - from) / (until - from)).clamp(0.0, 1.0) as f32
        };
        if self.is_instant() { [0.0, 1.0] } else { [of_path(0), of_path(1)] }
    }

    /// An actor's root owner in a step, if a volume of it has a record there.
    /// If not, its root owner now, or itself if it has gone.
    fn root_owner(&self, Scene { view, .. }: Scene<'_>, actor: ActorId, step: u64) -> ActorId {
        if view.store.find_actor(actor).is_err() {
            return actor;
        }
        let records = view.store.volume_slots(actor.slot).filter_map(|volume| self.history.find(volume, step));
        let side = records.map(Record::side).find(|side| side.actor == actor);
        side.map_or_else(|| view.store.root_owner(actor.slot), |side| side.root_owner)
    }
}

/// Turns the numbers that an index finds into records, and has those met.
struct Finder<'a, R, M> {
    record: R,
    meet: &'a mut M,
    limit: &'a mut f64,
}

impl<'r, R: Fn(u32) -> Option<(&'r Record, [u64; 2])>, M: FnMut(&Record, [u64; 2], f64) -> f64> Visitor<u32>
    for Finder<'_, R, M>
{
    fn limit(&self) -> f64 {
        *self.limit
    }

    fn visit(&mut self, number: u32) {
        if let Some((record, steps)) = (self.record)(number) {
            *self.limit = (self.meet)(record, steps, *self.limit);
        }
    }
}

impl PastTarget<'_> {
    pub fn touches(&self, checked: &Checked<'_>) -> bool {
        self.leg_of(checked).as_ref().unwrap_or(checked).touches(&self.recalled)
    }

    /// The hit, with its fractions as those of the query's whole path.
    pub fn hit(&self, checked: &Checked<'_>, wanted: f64) -> Option<QueryHit> {
        let Some(leg) = self.leg_of(checked) else {
            return checked.hit(&self.recalled, wanted).map(|it| self.dated(it));
        };
        let ([from, until], mut hit) = (self.of_path, leg.hit(&self.recalled, 1.0)?);
        let (of_path, travel) = (|fraction: f32| (from + fraction * (until - from)).min(until), checked.travel());
        hit.side.parts.map_fractions(of_path);
        (hit.fraction, hit.distance) = (of_path(hit.fraction), metres_along(travel, of_path(hit.fraction)));
        (hit.origin, hit.travel) = (checked.origin(), travel);
        Some(self.dated(hit))
    }

    fn dated(&self, hit: QueryHit) -> QueryHit {
        QueryHit { is_gone: self.is_gone, times: Some(self.times), ..hit }
    }

    /// `None` if its stretch is the whole path.
    fn leg_of<'a>(&self, checked: &Checked<'a>) -> Option<Checked<'a>> {
        let Checked::Shape(Cast { shape, ends, .. }) = checked else { return None };
        (self.of_path != [0.0, 1.0])
            .then(|| Checked::Shape(Cast::new(shape, self.of_path.map(|it| pose_between(ends, it)))))
    }
}
