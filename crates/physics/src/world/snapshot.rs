//! Snapshots for rollback, and a checksum to compare peers by.

use std::sync::Arc;

use glamx::{Pose3, Vec3};
use xxhash_rust::xxh64::Xxh64;

use super::{HitWorld, State};
use crate::bus::BusIdentity;
use crate::group::Groups;
use crate::handle::ActorId;
use crate::model::Shape;
use crate::store::Geometry;

/// A world's whole state, in memory. Cloning is cheap.
#[derive(Clone)]
pub struct Snapshot {
    state: Arc<State>,
    taken_from: BusIdentity,
}

impl Snapshot {
    /// How many steps had run.
    pub fn step_count(&self) -> u64 {
        self.state.clock.step
    }

    /// The [`HitWorld::checksum`] of the state that it holds.
    pub fn checksum(&self) -> u64 {
        self.state.checksum()
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.step_count()).finish_non_exhaustive()
    }
}

impl HitWorld {
    /// Copies everything that decides later steps: actors, rapier, touches, tables, handles, the clock and pending edits.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: Arc::new(self.state.clone()), taken_from: self.bus().identity() }
    }

    /// Goes back to a snapshot, from this world or another. The same calls then give the same events again.
    ///
    /// The bus is drained first. Pending edges are dropped, masks show the restored touches, and
    /// listeners are given [`Event::Restored`](crate::Event::Restored). Handles issued since may
    /// be issued again, but their old [`Mask`](crate::Mask)s stay empty.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.wait();
        self.state = State::clone(&snapshot.state);
        if snapshot.taken_from != self.bus().identity() {
            self.state.store.renew_masks();
        }
        let State { clock, store, touches, .. } = &self.state;
        self.courier.send(*clock, |batch| touches.restate(store, batch));
        self.wait();
    }

    /// A hash of the clock, tables, actors, volumes, rapier's bodies and the touches.
    ///
    /// It owes nothing to addresses, threads or the run, so peers on one version of hitmask can compare it.
    pub fn checksum(&self) -> u64 {
        self.state.checksum()
    }
}

struct Sum(Xxh64);

impl Sum {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        numbers.into_iter().for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        floats.into_iter().for_each(|float| self.0.update(&float.to_le_bytes()));
    }

    fn pose(&mut self, pose: &Pose3) {
        self.floats(pose.translation.to_array().into_iter().chain(pose.rotation.to_array()));
    }

    fn shape(&mut self, shape: &Shape) {
        let (min, max) = shape.extent().unwrap_or((shape.plane_normal().unwrap_or(Vec3::ZERO), Vec3::ZERO));
        self.floats(
            [min.to_array(), max.to_array()].into_iter().flatten().chain(shape.rounded().map(|rounded| rounded.radius)),
        );
    }
}

impl State {
    fn checksum(&self) -> u64 {
        let Self { clock, rules, store, solids, touches, .. } = self;
        let mut sum = Sum(Xxh64::new(0));
        sum.numbers([clock.step, clock.time.to_bits()]);
        sum.floats(solids.rapier().gravity.to_array().into_iter().chain([rules.skin]));
        for table in [&rules.whitelist, &rules.pass_through, &rules.contacts] {
            sum.numbers(Groups::all().indices().map(|bit| table.partners(Groups::from_bits_retain(1 << bit)).bits()));
        }
        for actor in store.actors() {
            let row = store.actor(actor);
            let carrier = row.attachment().map(|held| store.actor_id(held.carrier));
            sum.numbers(
                [Some(store.actor_id(actor)), store.owner(actor), carrier].map(|id| id.map_or(0, ActorId::to_bits)),
            );
            sum.numbers([row.user_data, row.kind as u64]);
            sum.pose(&store.pose(actor));
            sum.pose(&row.start);
            sum.floats(row.velocity().to_array());
            for slot in store.living_volumes(actor) {
                let volume = store.volume(slot);
                sum.numbers([
                    store.volume_id(slot).to_bits(),
                    volume.groups.bits(),
                    volume.stopped_by().bits(),
                    volume.flags.bits().into(),
                ]);
                sum.pose(&volume.offset);
                match &volume.geometry {
                    Geometry::Shape(shape) => sum.shape(shape),
                    Geometry::Tree(tree) => {
                        tree.poses.iter().for_each(|pose| sum.pose(pose));
                        sum.numbers(tree.off.iter().map(|node| node.index() as u64));
                    }
                }
            }
        }
        for (_, body) in solids.rapier().bodies.iter() {
            sum.pose(body.position());
            sum.floats([body.linvel().to_array(), body.angvel().to_array()].into_iter().flatten());
            sum.numbers([body.is_sleeping().into()]);
        }
        for touch in touches.iter() {
            sum.numbers(touch.sides.iter().map(|side| side.volume.to_bits()).chain([touch.step]));
        }
        sum.0.digest()
    }
}
