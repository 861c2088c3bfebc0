//! The part of a query that meets the history: which records it is tested against, and over which stretch of its path.

use super::checked::{Cast, Checked};
use super::search::{Candidate, Scene};
use super::target::Recalled;
use super::{Query, QueryHit};
use crate::error::{Error, Result};
use crate::event::Side;
use crate::geometry::Visitor;
use crate::handle::{ActorId, VolumeSlot};
use crate::history::{History, Instant, Record};
use crate::poses::{Track, pose_between};
use crate::tables::Slot;

/// The times, in steps, at which a query starts and ends. The history can answer for both. They may be the same.
#[derive(Clone, Copy)]
pub(super) struct Period<'a> {
    pub history: &'a History,
    pub times: [f64; 2],
}

/// The part of a period that lies in one step.
#[derive(Clone, Copy)]
struct Leg {
    step: u64,
    /// Its fractions of that step, and of the query's path.
    of_step: [f32; 2],
    of_path: [f32; 2],
}

/// A record, as one leg of a query meets it.
#[derive(Clone, Copy)]
pub(super) struct Encounter<'a> {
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
        let (corridor, mut track, mut limit) = (checked.corridor(), Track::default(), 1.0);
        for leg in self.legs() {
            let ignored = query.ignored.map(|actor| self.root_owner(scene, actor, leg.step));
            let mut meet = |record: &Record, limit: f64| {
                let side = record.side();
                let is_wanted = f64::from(leg.of_path[0]) <= limit
                    && side.groups.intersects(query.groups)
                    && ignored != Some(side.root_owner)
                    && keep(side);
                if !is_wanted {
                    return limit;
                }
                record.recall(leg.step, leg.of_step, &mut track);
                let (recalled, is_gone) =
                    (Recalled { record, track: &track }, scene.view.store.find_actor(side.actor).is_err());
                let encounter = Encounter { recalled, of_path: leg.of_path, times: self.times, is_gone };
                test(checked, Candidate::Past(encounter), limit)
            };
            for shelf in self.history.shelves(leg.step) {
                let record = |place: u32| Some(&shelf.records()[place as usize]).filter(|it| it.holds_in(leg.step));
                shelf.find_in(&corridor, &mut Finder { record, meet: &mut meet, limit: &mut limit });
            }
            if self.history.has_resting() {
                let record = |slot: u32| self.history.resting(VolumeSlot::new(slot as usize), leg.step);
                let finder = &mut Finder { record, meet: &mut meet, limit: &mut limit };
                scene.broad.find_in(scene.view.store, &corridor, query.groups, finder);
            }
        }
        limit
    }

    fn legs(self) -> impl Iterator<Item = Leg> {
        let ([from, until], last) = (self.times, self.history.instant(self.times[1]));
        let first = if self.is_instant() { last.step } else { from as u64 + 1 };
        (first..=last.step).map(move |step| {
            if self.is_instant() {
                return Leg { step, of_step: [last.fraction; 2], of_path: [0.0, 1.0] };
            }
            let start = (step - 1) as f64;
            let times = [from.max(start), until.min(start + 1.0)];
            let of_path = times.map(|time| ((time - from) / (until - from)) as f32);
            Leg { step, of_step: times.map(|time| (time - start) as f32), of_path }
        })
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

impl<'r, R: Fn(u32) -> Option<&'r Record>, M: FnMut(&Record, f64) -> f64> Visitor<u32> for Finder<'_, R, M> {
    fn limit(&self) -> f64 {
        *self.limit
    }

    fn visit(&mut self, number: u32) {
        if let Some(record) = (self.record)(number) {
            *self.limit = (self.meet)(record, *self.limit);
        }
    }
}

impl Encounter<'_> {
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
        (hit.fraction, hit.distance, hit.travel) =
            (of_path(hit.fraction), of_path(hit.fraction) * travel.length(), travel);
        Some(self.dated(hit))
    }

    fn dated(&self, hit: QueryHit) -> QueryHit {
        QueryHit { is_gone: self.is_gone, times: Some(self.times), ..hit }
    }

    /// `None` if the leg is the whole path.
    fn leg_of<'a>(&self, checked: &Checked<'a>) -> Option<Checked<'a>> {
        let Checked::Shape(Cast { shape, ends, .. }) = checked else { return None };
        (self.of_path != [0.0, 1.0])
            .then(|| Checked::Shape(Cast::new(shape, self.of_path.map(|it| pose_between(ends, it)))))
    }
}

/// Fills a track with a hit's volume as it stood when the query was at this fraction.
/// `None` if the history has lost that time.
pub(crate) fn recall_hit(history: &History, hit: &QueryHit, fraction: f32, track: &mut Track) -> Option<()> {
    let [from, until] = hit.times?;
    let time = Some(from + (until - from) * f64::from(fraction));
    let Instant { step, fraction } =
        history.instant(time.filter(|&time| history.earliest().is_some_and(|it| it as f64 <= time))?);
    let record = history.find(hit.side.volume.slot, step).filter(|record| record.side().volume == hit.side.volume)?;
    record.recall(step, [fraction; 2], track);
    Some(())
}
