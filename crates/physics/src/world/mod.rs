//! The world: a thin front over the store, the solids, detection, the touches and the bus.

mod actors;
mod debug;
mod moves;
mod rapier;
mod snapshot;
mod step;
mod trees;
mod volumes;

use glamx::Vec3;

use crate::bus::{Bus, Clock, Courier};
use crate::detect::{Detector, Query, QueryHit, Workspace};
use crate::error::Result;
use crate::event::{Event, TouchView};
use crate::group::{IntoGroups, PairTable, Rules};
use crate::handle::ActorId;
use crate::mask::Mask;
use crate::model::{checked_size, checked_vector};
use crate::solids::Solids;
use crate::store::Store;
use crate::touches::Touches;

pub use debug::{DebugLine, StepStats, VolumeState};
pub use snapshot::Snapshot;

/// All that a snapshot keeps.
#[derive(Clone, Default)]
struct State {
    clock: Clock,
    rules: Rules,
    /// The whitelist or the skin has changed, so every pair must be tested again.
    rules_changed: bool,
    store: Store,
    solids: Solids,
    detector: Detector,
    touches: Touches,
}

/// Actors with volumes, the tables that say which touch and which block, and the bus that tells of it.
///
/// Edits can be made in any order between two steps; only the difference between the steps is
/// reported. The world is `Send` and `Sync`. Dropping it publishes the batches in flight, joins
/// the callback thread and ends every listener; masks keep their last values.
pub struct HitWorld {
    state: State,
    courier: Courier,
    workspace: Workspace,
}

impl Default for HitWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl HitWorld {
    /// An empty world with a callback thread. Where no thread can be started, it delivers inline.
    pub fn new() -> Self {
        Self::with_courier(Courier::new(true))
    }

    /// An empty world with no thread: each step publishes before it returns. The results are the same.
    pub fn inline() -> Self {
        Self::with_courier(Courier::new(false))
    }

    fn with_courier(courier: Courier) -> Self {
        Self { state: State::default(), courier, workspace: Workspace::default() }
    }

    /// Whitelists touches between any group of `a` and any group of `b`, in either order.
    pub fn report(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        self.state.rules_changed |= self.state.rules.whitelist.set(a.into_groups(), b.into_groups(), true);
    }

    /// Whitelists the pairs as [`report`](Self::report) does, and has their touches carry a point and a normal.
    pub fn report_contacts(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        let (a, b) = (a.into_groups(), b.into_groups());
        self.report(a, b);
        self.state.rules_changed |= self.state.rules.contacts.set(a, b, true);
    }

    /// Takes the pairs off the whitelist. `unreport(Groups::all(), Groups::all())` empties it.
    pub fn unreport(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        let (a, b, rules) = (a.into_groups(), b.into_groups(), &mut self.state.rules);
        self.state.rules_changed |= rules.whitelist.set(a, b, false) | rules.contacts.set(a, b, false);
    }

    /// Lets solids of `a` and solids of `b` pass through each other. This has no bearing on what is reported.
    pub fn pass_through(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        self.edit_pass_through(|table| table.set(a.into_groups(), b.into_groups(), true));
    }

    /// Undoes [`pass_through`](Self::pass_through): the solids block each other again.
    pub fn block(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        self.edit_pass_through(|table| table.set(a.into_groups(), b.into_groups(), false));
    }

    fn edit_pass_through(&mut self, edit: impl FnOnce(&mut PairTable) -> bool) {
        let State { rules, store, solids, .. } = &mut self.state;
        let before = rules.pass_through.clone();
        if edit(&mut rules.pass_through) {
            for volume in store.actors().flat_map(|actor| store.living_volumes(actor)) {
                let groups = store.volume(volume).groups;
                if before.partners(groups) != rules.pass_through.partners(groups) {
                    solids.refresh_blocking(store, rules, volume);
                }
            }
        }
    }

    /// The gap within which two solids touch, in metres. They part a millimetre further out, so that jitter never flickers.
    pub fn skin(&self) -> f32 {
        self.state.rules.skin
    }

    /// Sets the [`skin`](Self::skin). The default, 2.9 cm, spans the gap that rapier's character controller keeps.
    pub fn set_skin(&mut self, skin: f32) -> Result<()> {
        let skin = checked_size(skin, "the skin")?;
        self.state.rules_changed |= std::mem::replace(&mut self.state.rules.skin, skin) != skin;
        Ok(())
    }

    /// Sets the gravity on dynamic actors. The default is 9.81 m/s² down Y.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.state.solids.set_gravity(checked_vector(gravity, "the gravity")?);
        Ok(())
    }

    /// The bus, to listen, subscribe or poll. Clone it for another thread.
    pub fn bus(&self) -> &Bus {
        &self.courier.bus
    }

    /// A handle that reads an actor's mask from any thread. For a stale actor it reads empty.
    pub fn mask(&self, actor: ActorId) -> Mask {
        self.state.store.find_actor(actor).map_or_else(|_| Mask::default(), |row| Mask(row.mask.clone()))
    }

    /// Every `Found` and `Lost` of the last step, in order. Empty after a restore.
    pub fn events(&self) -> &[Event] {
        self.courier.events()
    }

    /// An actor's touches as of the last step, each seen from its side. None for a stale actor.
    pub fn touches(&self, actor: ActorId) -> impl Iterator<Item = TouchView<'_>> {
        self.contains(actor).then(|| self.state.touches.of(actor.slot)).into_iter().flatten()
    }

    /// The enabled volumes that a ray or a shape hits now, triggers and trees included, nearest first.
    ///
    /// It sees every edit so far. It is cheapest right after a step, since it looks at each actor that has changed since.
    pub fn query(&self, query: &Query) -> Result<Vec<QueryHit>> {
        self.state.detector.query(&self.state.store, query)
    }
}

impl AsRef<Bus> for HitWorld {
    fn as_ref(&self) -> &Bus {
        self.bus()
    }
}

impl std::fmt::Debug for HitWorld {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HitWorld")
            .field("step", &self.step_count())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
