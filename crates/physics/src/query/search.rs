//! Runs a query: for all of its hits, the nearest, or any.

use smallvec::SmallVec;

use super::recent::Recent;
use super::{Checked, Query, QueryHit};
use crate::broad::BroadPhase;
use crate::error::Result;
use crate::event::Side;
use crate::geometry::Visitor;
use crate::handle::{ActorId, VolumeSlot};
use crate::model::{Parts, Shape};
use crate::table::Slot;
use crate::view::View;

/// A mesh, a grid or a union that is wider than this, in metres, is taken for terrain.
const VAST: f32 = 100.0;

/// A [`Query`] that is ready to be run, from [`HitWorld::search`](crate::HitWorld::search).
#[must_use]
pub struct Search<'a, F = fn(&Side) -> bool> {
    view: View<'a>,
    broad: &'a BroadPhase,
    recent: &'a Recent,
    query: &'a Query,
    filter: Option<F>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(view: View<'a>, broad: &'a BroadPhase, recent: &'a Recent, query: &'a Query) -> Self {
        Self { view, broad, recent, query, filter: None }
    }

    /// Leaves out the volumes for which `keep` is false. It is asked before the volume is tested, so the side
    /// names no parts yet. It may be asked twice about one volume, and in any order.
    #[doc(alias = "predicate")]
    pub fn filter<F: FnMut(&Side) -> bool>(self, keep: F) -> Search<'a, F> {
        let Self { view, broad, recent, query, .. } = self;
        Search { view, broad, recent, query, filter: Some(keep) }
    }
}

impl<F: FnMut(&Side) -> bool> Search<'_, F> {
    /// The first of the hits that [`all`](Self::all) lists, at a fraction of the cost.
    #[doc(alias = "raycast", alias = "closest")]
    pub fn nearest(self) -> Result<Option<QueryHit>> {
        let mut nearest: Option<QueryHit> = None;
        let view = self.view;
        self.run(|checked, volume, limit| {
            let Some(hit) = checked.hit(view, volume, limit) else { return limit };
            let hit = nearest.take().filter(|nearest| nearest.rank() <= hit.rank()).unwrap_or(hit);
            // A little beyond it, since another may round to the same fraction.
            (f64::from(nearest.insert(hit).fraction) * (1.0 + 1e-6)).min(1.0)
        })?;
        Ok(nearest)
    }

    /// Whether anything is hit.
    #[doc(alias = "line_of_sight", alias = "occluded")]
    pub fn any(self) -> Result<bool> {
        let (view, mut found) = (self.view, false);
        self.run(|checked, volume, limit| {
            found = checked.touches(view, volume);
            if found { -1.0 } else { limit }
        })?;
        Ok(found)
    }

    /// Each volume that is hit, nearest first.
    pub fn all(self) -> Result<Vec<QueryHit>> {
        let (view, mut hits) = (self.view, Vec::new());
        self.run(|checked, volume, limit| {
            hits.extend(checked.hit(view, volume, limit));
            limit
        })?;
        hits.sort_unstable_by_key(QueryHit::rank);
        hits.dedup_by_key(|hit| hit.side.volume);
        Ok(hits)
    }

    /// `test` is given each volume that may be hit and the fraction of the path that is of interest, and may lower that.
    #[inline]
    fn run(self, test: impl FnMut(&Checked<'_>, VolumeSlot, f64) -> f64) -> Result<()> {
        let Self { view, broad, recent, query, filter } = self;
        let checked = query.checked()?;
        let ignored =
            query.ignored.map(|actor| view.store.find_actor(actor).map(|_| view.store.root_owner(actor.slot)));
        let (ignored, put_off) = (ignored.transpose()?, SmallVec::new());
        let mut tester =
            Tester { view, query, checked, ignored, filter, test, limit: 1.0, last: [u32::MAX; 4], put_off };
        let corridor = tester.checked.corridor();
        broad.find_in(view.store, &corridor, query.groups, &mut tester);
        recent.find_in(view, &corridor, &mut tester);
        while let Some(volume) = tester.put_off.pop().filter(|_| tester.limit >= 0.0) {
            tester.limit = (tester.test)(&tester.checked, volume, tester.limit);
        }
        Ok(())
    }
}

/// Tests the volumes that may be on a query's path.
struct Tester<'a, F, T> {
    view: View<'a>,
    query: &'a Query,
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

impl<F: FnMut(&Side) -> bool, T: FnMut(&Checked<'_>, VolumeSlot, f64) -> f64> Visitor<u32> for Tester<'_, F, T> {
    #[inline]
    fn limit(&self) -> f64 {
        self.limit
    }

    fn visit(&mut self, slot: u32) {
        let (volume, store) = (VolumeSlot::new(slot as usize), self.view.store);
        let row = store.volume(volume);
        let is_wanted = self.limit >= 0.0
            && row.is_active()
            && row.groups().intersects(self.query.groups)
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
                self.limit = (self.test)(&self.checked, volume, self.limit);
            }
        }
    }
}
