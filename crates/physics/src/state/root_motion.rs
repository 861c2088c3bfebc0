//! Has clips carry their actors, as far as walls let them.

use glamx::Vec3;

use super::State;
use crate::group::Groups;
use crate::handle::ActorSlot;
use crate::model::Shape;
use crate::query::{Query, QueryHit, Recent, Search};

/// A ball that starts in a wall is shrunk until it is this many metres clear of it.
const CLEARANCE: f32 = 1e-3;

/// A way that heads into a wall by less than this share of its length goes along it.
const ALONG: f32 = 1e-2;

impl State {
    /// Works out an actor's root motion for the whole of the running step, in place of any that it had.
    pub(super) fn apply_root_motion(&mut self, actor: ActorSlot, recent: &Recent) {
        self.poses.drop_root_motion(&self.store, actor);
        let cast = |radius, from, way, walls| self.free_share(actor, recent, (radius, walls), [from, way]);
        if let Some((volume, offsets)) = self.poses.root_motion(&self.store, actor, cast) {
            self.poses.carry(&self.store, volume, &offsets);
        }
    }

    /// The share of a way that an actor's ball can go. A wall that it touches already stops it only if it heads in.
    fn free_share(
        &self,
        actor: ActorSlot,
        recent: &Recent,
        (radius, walls): (f32, Groups),
        [from, way]: [Vec3; 2],
    ) -> f32 {
        let cast = |radius: f32| -> Vec<QueryHit> {
            let query = Query::shape(Shape::sphere(radius), from, walls).moving_to(from + way);
            let search = Search::new(self.view(), &self.broad, recent, &query);
            search.filter(|side| self.poses.top_carrier(side.actor.slot) != actor).all().unwrap_or_default()
        };
        let mut hits = cast(radius);
        let touching = || hits.iter().filter(|hit| hit.fraction == 0.0);
        if touching().any(|hit| hit.contact.normal.dot(way) < -ALONG * way.length()) {
            return 0.0;
        }
        // One mesh can hold both the wall that it leaves and another that lies ahead.
        if let Some(room) = touching().map(|hit| hit.contact.point.distance(from)).reduce(f32::min) {
            hits = cast((room.min(radius) - CLEARANCE).max(0.0));
        }
        hits.iter().map(|hit| hit.fraction).find(|&fraction| fraction > 0.0).unwrap_or(1.0)
    }
}
