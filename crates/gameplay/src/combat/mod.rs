//! Attacks on victims, worked out from the encounters that the world keeps of each step.
//!
//! ```text
//! prepare    starts the moves that are due, and has the world play their clips and arm their weapons
//!   the world moves everything, and keeps what those weapons may have met. The step stays open
//! round      plays it in order of time, so that a long step gives what many short ones would
//!   contests            one swing against one victim, and when it is next due
//!   proposals, ties     which weapon strikes which part
//!   spans, landing      guards, the game's verdict, and the damage
//!   turns, directing    a move is frozen, ends or starts. The world moves that figure anew from there
//!   the world reports the touches of the final motion
//! timing     runs the clocks on, and drops what is over
//! chronicle  notes all that, if the world records
//! ```

mod action;
mod agenda;
mod attack;
pub mod chronicle;
mod clock;
mod contests;
mod dealing;
mod directing;
mod edges;
mod fighters;
mod frames;
mod grabs;
mod hit;
mod journal;
mod landing;
mod marks;
mod moves;
mod past;
mod playback;
mod posing;
mod prepare;
mod projectiles;
mod proposals;
mod round;
#[cfg(feature = "serde")]
mod serde;
mod spans;
mod swing;
mod ties;
mod timing;
mod turns;
mod victim;
mod victims;
mod wielders;

use std::collections::BTreeMap;

use hitmask_physics::checksum::Checksum;
use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, Error, HitWorld, Weapon};

use crate::error::Result;
use crate::hit_state::HitState;
use action::{Action, ActionId, Playing};
use agenda::Agenda;
use chronicle::StepNotes;
use edges::Step;
use fighters::Settings;
use journal::Journal;
use projectiles::Spent;
use round::{Board, Stage};
use swing::Strike;
use victims::Victims;

pub use attack::Attack;
pub use chronicle::{Miss, MissCause};
pub use fighters::Reaction;
pub use frames::MoveFrames;
pub use hit::{Hit, HitOutcome, Verdict};
pub use marks::Mark;
pub use moves::{Cue, Move, MoveProgress};
pub use projectiles::Projectile;
#[cfg(feature = "serde")]
pub use serde::SavedFighter;
pub use spans::Guard;
pub use victim::{PartRule, Victim};

/// Turns one world's touches into damage. Have it [`step`](Self::step) the world.
///
/// A *victim* is an actor that can be hit. A *swing* is one use of an [`Attack`], and hits each victim once. Start one
/// with [`queue`](Self::queue) for an animated [`Move`], [`fire`](Self::fire) for a projectile, [`shoot`](Self::shoot)
/// for a hitscan shot, or [`start_attack`](Self::start_attack) for a hazard or a weapon that you move yourself.
///
/// ```
/// # use hitmask_gameplay::*;
/// # use hitmask_physics::*;
/// # groups! { ARROW = 0, ENEMY = 1 }
/// # let mut world = HitWorld::inline();
/// world.report(ARROW, ENEMY);
/// let mut combat = Combat::new(&world);
/// let troll = world.spawn(Actor::fixed().at(Vec3::X).volume(Volume::sphere(0.5, ENEMY)))?;
/// combat.add_victim(&world, troll, HitState::new().with_health(100.0)?)?;
///
/// let arrow = world.spawn(Actor::kinematic().velocity(Vec3::X * 90.0).volume(Volume::sphere(0.02, ARROW)))?;
/// combat.start_attack(&world, arrow, Attack::new(20.0))?;
/// let hits = combat.step(&mut world, 1.0 / 60.0, |_| Verdict::Land)?;
/// assert_eq!((hits[0].victim, hits[0].damage), (troll, 20.0));
/// # Ok::<(), Error>(())
/// ```
///
/// It is plain data, so for rollback a clone is its snapshot. It forgets what is removed from the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Combat {
    step: u64,
    time: f64,
    /// The world's hash of the steps that combat has seen.
    fingerprint: u64,
    victims: Victims,
    /// The attacks come before the moves.
    actions: BTreeMap<ActionId, Action>,
    /// The world's time at the end of the step that has been prepared.
    prepared_until: Option<f64>,
    agendas: BTreeMap<ActorId, Agenda>,
    settings: BTreeMap<ActorId, Settings>,
    /// Each victim that is held, and its grabber.
    grabs: BTreeMap<ActorId, ActorId>,
    spent: BTreeMap<ActorId, Spent>,
    /// Those whom shots have stunned or killed since the last step. At that same instant they can still trade blows.
    just_felled: Vec<ActorId>,
    /// Those of the last step, and those that have been passed since.
    marks: Vec<Mark>,
    passed: Vec<Mark>,
    reports_evasions: bool,
    reports_clashes: bool,
    scratch: Scratch,
}

/// Memory that the steps reuse, and what holds only while one is played. It is no part of a combat's state.
#[derive(Default)]
struct Scratch {
    board: Board,
    journal: Journal,
    notes: StepNotes,
    /// Whether a step is open, and whether the game prepared it with a callback of its own.
    is_open: bool,
    has_callback: bool,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self { has_callback: self.has_callback, ..Self::default() }
    }
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Combat {
    /// Combat with no victims or attacks, from the world's present step on.
    pub fn new(world: &HitWorld) -> Self {
        Self {
            step: world.step_count(),
            time: world.time(),
            fingerprint: world.last_step().fingerprints()[1],
            victims: Victims::default(),
            actions: BTreeMap::new(),
            prepared_until: None,
            agendas: BTreeMap::new(),
            settings: BTreeMap::new(),
            grabs: BTreeMap::new(),
            spent: BTreeMap::new(),
            just_felled: Vec::new(),
            marks: Vec::new(),
            passed: Vec::new(),
            reports_evasions: false,
            reports_clashes: false,
            scratch: Scratch::default(),
        }
    }

    /// Lets attacks hit this actor, or replaces its state and rules. Attacks pass over actors that are not victims.
    ///
    /// # Errors
    ///
    /// If the actor or a volume with a rule has been removed, or a rule's multiplier is negative or not finite.
    pub fn add_victim(&mut self, world: &HitWorld, actor: ActorId, victim: impl Into<Victim>) -> Result<()> {
        let victim = victim.into();
        if !world.contains(actor) {
            return Err(Error::StaleActor(actor));
        }
        victim.check(world)?;
        self.victims.insert(actor, victim, self.time);
        Ok(())
    }

    /// Takes an actor out of combat, and gives back its state. A despawned actor needs no such call.
    ///
    /// If it is added again it starts afresh: the swings that have hit it can hit it again, and it has no hit stop or
    /// time scale.
    pub fn remove_victim(&mut self, actor: ActorId) -> Option<HitState> {
        let victim = self.victims.remove(actor)?;
        self.agendas.get_mut(&actor).into_iter().for_each(|agenda| agenda.clock = Default::default());
        Some(victim.state)
    }

    /// The names in a victim's [part rules](Victim::part) that match no part of its trees. Use it to catch typing
    /// mistakes.
    pub fn unmatched_parts<'a>(&'a self, world: &HitWorld, actor: ActorId) -> Vec<&'a str> {
        let Some(victim) = self.victims.get(actor) else { return Vec::new() };
        let trees =
            || world.volumes(actor).chain(victim.volumes.keys().copied()).filter_map(|volume| world.tree(volume));
        let is_part = |name: &str| trees().any(|tree| tree.parts().any(|(node, ..)| tree.name(node) == Some(name)));
        victim.part_names().filter(|name| !is_part(name)).collect()
    }

    /// Sets whether a swing that meets an invulnerable victim lists a [`HitOutcome::Evaded`]: a perfect dodge.
    ///
    /// It is listed once, unless its verdict is [`Verdict::Ignore`]. The swing still lands if it touches when the
    /// invulnerability ends.
    pub fn report_evasions(&mut self, report: bool) {
        self.reports_evasions = report;
    }

    /// Sets whether two swings whose weapons touch each list a [`HitOutcome::Clashed`], once.
    ///
    /// The weapons' groups must be whitelisted with each other. Each swing goes on, unless its verdict is
    /// [`Verdict::Parry`].
    pub fn report_clashes(&mut self, report: bool) {
        self.reports_clashes = report;
    }

    /// A victim's phase and health.
    pub fn state(&self, actor: ActorId) -> Option<&HitState> {
        Some(&self.victims.get(actor)?.state)
    }

    /// A victim's state, to heal it, hurt it or grant it invulnerability.
    pub fn state_mut(&mut self, actor: ActorId) -> Option<&mut HitState> {
        self.victims.lend(actor, self.time)
    }

    /// Every victim, in the order of their handles.
    pub fn victims(&self) -> impl ExactSizeIterator<Item = (ActorId, &HitState)> {
        self.victims.iter().map(|(actor, victim)| (actor, &victim.state))
    }

    /// Starts a swing with the next step, in place of any that this weapon has. It lasts until
    /// [`end_attack`](Self::end_attack) or the weapon's removal.
    ///
    /// It hits what the weapon already overlaps, and what it meets along its whole motion, whether or not its volumes
    /// are swept. The death of one who holds the weapon ends it.
    ///
    /// # Errors
    ///
    /// If the weapon has been removed or no group is reported with its own, a number of the attack is out of range, or
    /// the world's last step has had no [`update`](Self::update).
    pub fn start_attack(&mut self, world: &HitWorld, weapon: impl Into<Weapon>, attack: Attack) -> Result<()> {
        let strike = Strike::new(weapon, attack);
        // The new swing would take an unseen step's touches for its own.
        self.check_lag(world, 0)?;
        strike.check(world)?;
        world.watch([strike.weapon]);
        self.start(world, ActionId::Attack(strike.weapon), Action::attack(strike));
        Ok(())
    }

    /// Ends this weapon's swing, and tells whether it had one.
    pub fn end_attack(&mut self, weapon: impl Into<Weapon>) -> bool {
        self.actions.remove(&ActionId::Attack(weapon.into())).is_some()
    }

    /// A whole frame: [prepares](Self::prepare) and steps the world, and lists the hits, earliest first.
    ///
    /// A hit stop, a stun, a death and the start of a queued move each take effect at their own instant, and the rest
    /// of the step is played with the new timing. So moves that play clips give the same fight at any step rate, if
    /// their inputs come at the same times.
    ///
    /// `judge` is shown each hit before it lands, as in [`update_judged`](Self::update_judged). Give it
    /// `|_| Verdict::Land` to let them all.
    ///
    /// # Errors
    ///
    /// If `dt` is negative or not finite, or the world's last step has had no update. If `judge` leaves a bad number,
    /// the world has stepped and no hit has landed: call `update_judged`.
    pub fn step(
        &mut self,
        world: &mut HitWorld,
        dt: f32,
        mut judge: impl FnMut(&mut Hit) -> Verdict,
    ) -> Result<Vec<Hit>> {
        self.check_lag(world, 0)?;
        let step = Step { start: self.time, end: self.time + f64::from(dt) };
        if self.prepared_until != Some(step.end) {
            self.prepare(world, dt, |_, _| {})?;
            self.scratch.has_callback = false;
        }
        let hits = world.step_directed(dt, |director| self.play_round(Stage::Open(director), step, &mut judge))??;
        self.finish(world);
        self.tidy(world)?;
        Ok(hits)
    }

    /// Lands the hits of the world's last step, and lists them, earliest first. A second call for one step lists none.
    ///
    /// It is for a game that must step the world itself. That step is over, so its motion cannot change: a hit stop, a
    /// reaction and a queued move begin with the next. [`step`](Self::step) has no such delay.
    ///
    /// # Errors
    ///
    /// - [`Error::CombatBehind`] if an earlier step had no update.
    /// - [`Error::MovesNotPrepared`] if a move is playing, and the step had no [`prepare`](Self::prepare) with its
    ///   `dt`.
    /// - [`Error::CombatAhead`] if the world was restored and this combat was not.
    ///
    /// Call [`skip_to`](Self::skip_to) to carry on after any of them.
    pub fn update(&mut self, world: &HitWorld) -> Result<Vec<Hit>> {
        self.update_judged(world, |_| Verdict::Land)
    }

    /// Like [`update`](Self::update), but shows each hit to `judge` before it lands, in order of time.
    ///
    /// The closure may change the hit's [`damage`](Hit::damage), [`stun`](Hit::stun) and [`hit_stop`](Hit::hit_stop),
    /// and gives a [`Verdict`].
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # let mut world = hitmask_physics::HitWorld::inline();
    /// # let mut combat = Combat::new(&world);
    /// # let (is_parrying, has_poise) = (|_| false, |_| true);
    /// const FIRE: u64 = 1;
    /// world.step(1.0 / 60.0)?;
    /// let hits = combat.update_judged(&world, |hit| {
    ///     if hit.tag == FIRE {
    ///         hit.damage *= 0.5;
    ///     }
    ///     if has_poise(hit.victim) {
    ///         hit.stun = None;
    ///     }
    ///     if is_parrying(hit.victim) { Verdict::Parry } else { Verdict::Land }
    /// })?;
    /// # Ok::<(), hitmask_physics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `update`, and if `judge` leaves a damage or a stun that is negative or not finite. No hit has then
    /// landed.
    pub fn update_judged(&mut self, world: &HitWorld, mut judge: impl FnMut(&mut Hit) -> Verdict) -> Result<Vec<Hit>> {
        self.check_lag(world, 1)?;
        if world.step_count() == self.step {
            return Ok(Vec::new());
        }
        self.check_prepared(world)?;
        self.check_watched(world)?;
        let step = Step { start: self.time, end: world.time() };
        let hits = self.play_round(Stage::Closed(world), step, &mut judge)?;
        self.finish(world);
        Ok(hits)
    }

    /// Goes on from the world's present step, and gives up the hits of the steps that were missed.
    pub fn skip_to(&mut self, world: &HitWorld) {
        self.time = self.time.min(world.time());
        self.begin_victims_step(world);
        self.interrupt_the_fallen(world);
        self.victims.check_all_handles(world);
        self.settings.retain(|&actor, _| world.contains(actor));
        self.finish(world);
    }

    /// A hash of the whole state, the same on every platform, to compare peers by.
    pub fn checksum(&self) -> u64 {
        Checksum::of(|sum| {
            sum.add(self.step).add(self.time).add(&self.victims).add_all(&self.actions).add_all(&self.agendas);
            sum.add_all(&self.settings).add_all(&self.grabs).add_all(&self.spent).add_all(&self.passed);
            sum.add([self.reports_evasions, self.reports_clashes]).add(self.prepared_until).add_all(&self.just_felled);
        })
    }

    fn check_lag(&self, world: &HitWorld, most: u64) -> Result<()> {
        let ([before_last, all], (combat, world)) = (world.last_step().fingerprints(), (self.step, world.step_count()));
        match world.checked_sub(combat) {
            Some(lag) if lag > most => Err(Error::CombatBehind { combat, world }),
            Some(0) if self.fingerprint == all => Ok(()),
            Some(1) if self.fingerprint == before_last => Ok(()),
            // The world has gone back, and may have come as far again by other steps.
            _ => Err(Error::CombatAhead { combat, world }),
        }
    }

    /// The weapons of the live attacks.
    fn live_weapons(&self) -> impl Iterator<Item = Weapon> {
        self.actions.keys().map_while(|id| if let ActionId::Attack(weapon) = id { Some(*weapon) } else { None })
    }

    /// An error if the world went back to a snapshot from before one of these attacks was started.
    fn check_watched(&self, world: &HitWorld) -> Result<()> {
        let is_unseen =
            |weapon: Weapon| !world.last_step().was_watching(weapon) && world.actor_of_weapon(weapon).is_ok();
        if self.prepared_until.is_none() && self.live_weapons().any(is_unseen) {
            return Err(Error::CombatAhead { combat: self.step, world: world.step_count() });
        }
        Ok(())
    }

    fn start(&mut self, world: &HitWorld, id: ActionId, mut action: Action) {
        (action.interrupted_at, action.team) =
            (self.fall_before_start(world, id, &action), self.team_of_action(world, id));
        self.actions.insert(id, action);
    }

    /// Each move that is playing, the highest handle first.
    fn moves(&self) -> impl Iterator<Item = (ActorId, &Action, &Playing)> {
        self.actions.iter().rev().map_while(|(&id, action)| match id {
            ActionId::Move(actor) => Some((actor, action, action.playing.as_ref()?)),
            ActionId::Attack(_) => None,
        })
    }

    fn finish(&mut self, world: &HitWorld) {
        let step = Step { start: self.time, end: world.time() };
        self.note_end_of_step(world, step);
        self.run_clocks(world, step);
        (self.step, self.time, self.fingerprint) =
            (world.step_count(), world.time(), world.last_step().fingerprints()[1]);
        self.just_felled.clear();
        self.victims.forget_removed(world);
        if !self.settings.is_empty() {
            world.last_step().removals().1.for_each(|actor| _ = self.settings.remove(&actor));
        }
        world.watch(self.live_weapons());
    }
}
