//! Runs a query: for all of its hits, the nearest, or any.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::recall::{PastTarget, Period};
use super::recent::Recent;
use super::target::Present;
use super::{Checked, Query, QueryHit};
use crate::broad::BroadPhase;
use crate::error::Result;
use crate::event::Side;
use crate::geometry::Visitor;
use crate::group::Groups;
use crate::handle::{ActorId, VolumeId, VolumeSlot};
use crate::history::History;
use crate::model::{Parts, Shape};
use crate::tables::Slot;
use crate::tape::Tape;
use crate::view::View;

/// A mesh, a grid or a union that is wider than this, in metres, is taken for terrain.
const VAST: f32 = 100.0;

/// A [`Query`] that is ready to be run, from [`HitWorld::search`](crate::HitWorld::search) or
/// [`Past::search`](crate::Past::search).
#[must_use]
pub struct Search<'a, F = fn(&Side) -> bool> {
    scene: Scene<'a>,
    period: Option<Period<'a>>,
    query: &'a Query,
    filter: Option<F>,
    /// Where it is to be noted, and how many steps it looks back.
    tape: Option<(&'a Tape, f64)>,
}

/// The present, and the two indexes of it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub view: View<'a>,
    pub broad: &'a BroadPhase,
    recent: &'a Recent,
}

/// A volume that a query may hit.
#[derive(Clone, Copy)]
pub(super) enum Candidate<'a> {
    Present(Present<'a>),
    Past(PastTarget<'a>),
}

impl Candidate<'_> {
    #[inline]
    fn hit(&self, checked: &Checked<'_>, wanted: f64) -> Option<QueryHit> {
        match self {
            Self::Present(volume) => checked.hit(volume, wanted),
            Self::Past(target) => target.hit(checked, wanted),
        }
    }

    fn touches(&self, checked: &Checked<'_>) -> bool {
        match self {
            Self::Present(volume) => checked.touches(volume),
            Self::Past(target) => target.touches(checked),
        }
    }
}

impl<'a> Search<'a> {
    pub(crate) fn new(view: View<'a>, broad: &'a BroadPhase, recent: &'a Recent, query: &'a Query) -> Self {
        Self { scene: Scene { view, broad, recent }, period: None, query, filter: None, tape: None }
    }

    /// Has it meet the recorded groups between two times that the history can answer for.
    pub(crate) fn during(self, history: &'a History, times: [f64; 2], tape: Option<(&'a Tape, f64)>) -> Self {
        Self { period: Some(Period { history, times }), tape, ..self }
    }

    /// Leaves out the volumes for which `keep` is false. It is asked before the volume is tested, so the side
    /// names no parts yet. It may be asked twice about one volume, and in any order.
    #[doc(alias = "predicate")]
    pub fn filter<F: FnMut(&Side) -> bool>(self, keep: F) -> Search<'a, F> {
        let Self { scene, period, query, tape, .. } = self;
        Search { scene, period, query, filter: Some(keep), tape }
    }
}

impl<F: FnMut(&Side) -> bool> Search<'_, F> {
    /// The nearest hit: the first that [`all`](Self::all) would list, at a fraction of the cost.
    ///
    /// # Errors
    ///
    /// - The query has a number that is not finite, a direction or rotation of length zero, a negative length, or a
    ///   shape that fails [`Shape::check`].
    /// - It is a ray that was told to move, or that is searched over a [period](crate::Past::until).
    /// - The actor that it [ignores](Query::ignoring) has been removed. A search of the past allows that.
    #[doc(alias = "raycast", alias = "closest")]
    pub fn nearest(self) -> Result<Option<QueryHit>> {
        // The parts of one hit can lie in several steps.
        if self.period.is_some_and(|period| !period.is_instant()) {
            return Ok(self.all()?.into_iter().next());
        }
        let (tape, query, mut nearest) = (self.tape, self.query, None::<QueryHit>);
        self.run(|checked, volume, limit| {
            let Some(hit) = volume.hit(checked, limit) else { return limit };
            let hit = nearest.take().filter(|nearest| nearest.rank() <= hit.rank()).unwrap_or(hit);
            // A little beyond it, since another may round to the same fraction.
            (f64::from(nearest.insert(hit).fraction) * (1.0 + 1e-6)).min(1.0)
        })?;
        tape.inspect(|(tape, lag)| tape.note_query(query, *lag, nearest.as_ref()));
        Ok(nearest)
    }

    /// Whether anything is hit.
    ///
    /// # Errors
    ///
    /// As for [`nearest`](Self::nearest).
    #[doc(alias = "line_of_sight", alias = "occluded")]
    pub fn any(self) -> Result<bool> {
        let mut found = false;
        self.run(|checked, volume, limit| {
            found = volume.touches(checked);
            if found { -1.0 } else { limit }
        })?;
        Ok(found)
    }

    /// Each volume that is hit, nearest first.
    ///
    /// # Errors
    ///
    /// As for [`nearest`](Self::nearest).
    pub fn all(self) -> Result<Vec<QueryHit>> {
        let (period, tape, query, mut hits) = (self.period, self.tape, self.query, Vec::new());
        self.run(|checked, volume, limit| {
            hits.extend(volume.hit(checked, limit));
            limit
        })?;
        if let Some(period) = period {
            // Of a volume's equal hits then and now, the past one stays first, as it does for `nearest`.
            hits.sort_by_key(QueryHit::rank);
            tape.inspect(|(tape, lag)| tape.note_query(query, *lag, hits.first()));
            return Ok(one_for_each_volume(hits, !period.is_instant()));
        }
        hits.sort_unstable_by_key(QueryHit::rank);
        hits.dedup_by_key(|hit| hit.side.volume);
        Ok(hits)
    }

    /// `test` is given each volume that may be hit and the fraction of the path that is of interest, and may lower
    /// that.
    #[inline]
    fn run(self, mut test: impl FnMut(&Checked<'_>, Candidate<'_>, f64) -> f64) -> Result<()> {
        let Self { scene, period, query, mut filter, .. } = self;
        let (Scene { view, broad, recent }, checked) = (scene, query.checked()?);
        let root_of = |actor: ActorId| match view.store.find_actor(actor) {
            Ok(_) => Ok(view.store.root_owner(actor.slot)),
            // A shot can arrive after its shooter has gone.
            Err(error) => period.map(|_| actor).ok_or(error),
        };
        let (ignored, mut limit, mut recorded) = (query.ignored.map(root_of).transpose()?, 1.0, Groups::empty());
        if let Some(period) = period {
            period.check(&checked)?;
            let keep = &mut |side: &Side| filter.as_mut().is_none_or(|keep| keep(side));
            (limit, recorded) = (period.find(scene, (query, &checked), keep, &mut test), period.history.groups());
        }
        let (groups, put_off) = (query.groups - recorded, SmallVec::new());
        if groups.is_empty() {
            return Ok(());
        }
        let mut tester =
            Tester { view, groups, recorded, checked, ignored, filter, test, limit, last: [u32::MAX; 4], put_off };
        let corridor = tester.checked.corridor();
        broad.find_in(view.store, &corridor, groups, &mut tester);
        recent.find_in(view, &corridor, &mut tester);
        while let Some(volume) = tester.put_off.pop().filter(|_| tester.limit >= 0.0) {
            tester.limit = (tester.test)(&tester.checked, Candidate::Present(Present { view, volume }), tester.limit);
        }
        Ok(())
    }
}

/// Keeps the first hit on each volume, and may give it the parts of the later ones.
fn one_for_each_volume(hits: Vec<QueryHit>, merges_parts: bool) -> Vec<QueryHit> {
    let (mut firsts, mut places) = (Vec::<QueryHit>::new(), FxHashMap::<VolumeId, usize>::default());
    for hit in hits {
        let place = *places.entry(hit.side.volume).or_insert(firsts.len());
        match firsts.get_mut(place) {
            Some(first) if merges_parts => first.side.parts.include_of_same_tree(&hit.side.parts),
            Some(_) => {}
            None => firsts.push(hit),
        }
    }
    firsts
}

/// Tests the volumes that may be on a query's path.
struct Tester<'a, F, T> {
    view: View<'a>,
    groups: Groups,
    /// The groups whose volumes are met in the history instead.
    recorded: Groups,
    checked: Checked<'a>,
    /// The root owner whose actors are left out.
    ignored: Option<ActorId>,
    filter: Option<F>,
    test: T,
    limit: f64,
    /// The slots that were tested last. A volume that is found twice is mostly found twice in a row.
    last: [u32; 4],
    /// Terrain and its like, which is tested last: it costs less once something in front has shortened the path.
    put_off: SmallVec<[VolumeSlot; 4]>,
}

impl<F: FnMut(&Side) -> bool, T: FnMut(&Checked<'_>, Candidate<'_>, f64) -> f64> Visitor<u32> for Tester<'_, F, T> {
    #[inline]
    fn limit(&self) -> f64 {
        self.limit
    }

    fn visit(&mut self, slot: u32) {
        let (volume, store) = (VolumeSlot::new(slot as usize), self.view.store);
        let row = store.volume(volume);
        let is_wanted = self.limit >= 0.0
            && row.is_active()
            && row.groups().intersects(self.groups)
            && !row.groups().intersects(self.recorded)
            && !self.last.contains(&slot)
            && self.ignored.is_none_or(|root| root != store.root_owner(row.actor()))
            && self.filter.as_mut().is_none_or(|keep| keep(&store.side(volume, Parts::default())));
        if is_wanted {
            self.last = [slot, self.last[0], self.last[1], self.last[2]];
            let extent = row.shape().filter(|shape| shape.as_complex().is_some()).and_then(Shape::extent);
            let is_vast = extent.is_some_and(|(min, max)| (max - min).max_element() > VAST);
            if is_vast && self.put_off.len() < self.put_off.inline_size() {
                self.put_off.push(volume);
            } else {
                self.limit =
                    (self.test)(&self.checked, Candidate::Present(Present { view: self.view, volume }), self.limit);
            }
        }
    }
}
