//! The world: the public calls. Each checks its input, and leaves the work to `state`.

mod actors;
mod debug;
mod director;
mod encounters;
mod moves;
mod past;
mod plane;
mod rapier;
mod record;
mod snapshot;
mod step;
mod trees;
mod volumes;

use glamx::Vec3;

use crate::bus::{Bus, Mask, Publisher};
use crate::error::Result;
use crate::event::{Event, TouchView};
use crate::group::IntoGroups;
use crate::handle::ActorId;
use crate::model::{checked_size, checked_vector};
use crate::query::{Query, QueryHit, Recent, Search};
use crate::state::{Scratch, State};
use crate::tape::Tape;
use moves::DeferredMoves;

pub use debug::{DebugLine, StepStats, VolumeState};
pub use director::Director;
pub use encounters::Arena;
pub use past::Past;
pub use snapshot::Snapshot;

/// Holds actors and their volumes, and finds which of them touch in each step.
///
/// Say which groups matter with [`report`](Self::report) and [`spawn`](Self::spawn) some actors. Then in each frame
/// move them, [`step`](Self::step), and read the touches.
///
/// ```
/// # use hitmask_physics::*;
/// groups! { HITBOX = 0, HURTBOX = 1 }
///
/// let mut world = HitWorld::new();
/// world.report(HITBOX, HURTBOX);
/// let troll = world.spawn(Actor::fixed().volume(Volume::capsule(0.5, 0.4, HURTBOX)))?;
/// let fist = world.spawn(Actor::kinematic().at(Vec3::X * 2.0).volume(Volume::sphere(0.1, HITBOX)))?;
///
/// world.move_to(fist, Vec3::X * 0.3)?;
/// world.step(1.0 / 60.0)?;
/// assert!(world.touches(troll).any(|touch| touch.other().actor() == fist));
/// # Ok::<(), Error>(())
/// ```
///
/// Getters and queries see an edit at once. Touches begin and end only in a step, which reports how it
/// differs from the step before. A call that returns an error has changed nothing.
///
/// The world is `Send` and `Sync`. Dropping it publishes any steps that are waiting, joins the callback thread and ends
/// every listener; masks keep their last values.
pub struct HitWorld {
    state: State,
    publisher: Publisher,
    scratch: Scratch,
    recent: Recent,
    deferred_moves: DeferredMoves,
    tape: Option<Box<Tape>>,
}

impl Default for HitWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl HitWorld {
    /// An empty world with a *callback thread*, which writes the masks and runs the listeners.
    ///
    /// Where no thread can be started, as on the web, it is the same as [`inline`](Self::inline).
    pub fn new() -> Self {
        Self::with_publisher(Publisher::new(true))
    }

    /// An empty world with no thread: each step publishes before it returns. The results are the same.
    pub fn inline() -> Self {
        Self::with_publisher(Publisher::new(false))
    }

    fn with_publisher(publisher: Publisher) -> Self {
        Self {
            state: State::default(),
            publisher,
            scratch: Scratch::default(),
            recent: Recent::default(),
            deferred_moves: DeferredMoves::default(),
            tape: None,
        }
    }

    /// Whitelists touches between any group of `a` and any group of `b`, in either order. No other pair is reported.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// groups! { SWORD = 0, ARROW = 1, ENEMY = 2 }
    /// # let mut world = HitWorld::inline();
    /// world.report(SWORD | ARROW, ENEMY); // Both hit enemies, and not each other.
    /// world.report(ENEMY, ENEMY); // Enemies notice each other.
    /// ```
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
        self.state.edit_pass_through(|table| table.set(a.into_groups(), b.into_groups(), true));
    }

    /// Undoes [`pass_through`](Self::pass_through): the solids block each other again.
    pub fn block(&mut self, a: impl IntoGroups, b: impl IntoGroups) {
        self.state.edit_pass_through(|table| table.set(a.into_groups(), b.into_groups(), false));
    }

    /// The *skin width*: two solids touch when the gap between them is within this many metres.
    ///
    /// They part a millimetre further out, so that the touch of a resting body does not flicker.
    pub fn skin(&self) -> f32 {
        self.state.rules.skin
    }

    /// Sets the [`skin`](Self::skin). The default, 2.9 cm, spans the gap that rapier's character controller keeps.
    ///
    /// # Errors
    ///
    /// [`Error::BadNumber`](crate::Error::BadNumber) if it is negative or not finite.
    pub fn set_skin(&mut self, skin: f32) -> Result<()> {
        let skin = checked_size(skin, "the skin")?;
        self.state.rules_changed |= std::mem::replace(&mut self.state.rules.skin, skin) != skin;
        Ok(())
    }

    /// Sets the gravity on dynamic actors. The default is 9.81 m/s² down Y.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`](crate::Error::NotFinite) if it holds an infinity or a NaN.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.state.solids.set_gravity(checked_vector(gravity, "the gravity")?);
        Ok(())
    }

    /// The bus, to listen, subscribe or poll. Clone it for another thread.
    pub fn bus(&self) -> &Bus {
        self.publisher.bus()
    }

    /// A handle that reads an actor's mask from any thread. For a stale actor it reads empty.
    pub fn mask(&self, actor: ActorId) -> Mask {
        if self.contains(actor) { self.publisher.mask(actor.slot) } else { Mask::default() }
    }

    /// Every `Found` and `Lost` of the last step, in order. Empty after a restore.
    pub fn events(&self) -> &[Event] {
        self.publisher.events()
    }

    /// An actor's touches as of the last step, each seen from its side. Empty for an actor that has been removed.
    pub fn touches(&self, actor: ActorId) -> impl Iterator<Item = TouchView<'_>> {
        self.contains(actor).then(|| self.state.touches.of(actor.slot)).into_iter().flatten()
    }

    /// The enabled volumes that a ray or a shape hits now, triggers and trees included, nearest first.
    ///
    /// It sees every edit so far. For the nearest hit alone, [`search`](Self::search) is much faster.
    ///
    /// # Errors
    ///
    /// As for [`Search::nearest`].
    pub fn query(&self, query: &Query) -> Result<Vec<QueryHit>> {
        self.search(query).all()
    }

    /// Starts a query. Ask the result for its [`nearest`](Search::nearest) hit or whether there is
    /// [`any`](Search::any), perhaps through a [`filter`](Search::filter). Those calls report a bad query.
    ///
    /// It needs no step and no whitelist, and sees every edit so far.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { ENEMY = 0, WALL = 1 }
    /// # let mut world = HitWorld::inline();
    /// let enemy = world.spawn(Actor::fixed().at(Vec3::Z * 9.0).volume(Volume::sphere(0.5, ENEMY)))?;
    ///
    /// let shot = Query::ray(Vec3::ZERO, Vec3::Z, 100.0, ENEMY | WALL);
    /// let hit = world.search(&shot).nearest()?.expect("the enemy is in line");
    /// assert_eq!((hit.side.actor(), hit.distance), (enemy, 8.5));
    ///
    /// let is_hidden = world.search(&Query::ray(Vec3::ZERO, Vec3::Z, 9.0, WALL)).any()?;
    /// assert!(!is_hidden);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "raycast", alias = "cast_ray", alias = "cast_shape")]
    pub fn search<'a>(&'a self, query: &'a Query) -> Search<'a> {
        Search::new(self.state.view(), &self.state.broad, &self.recent, query)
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
