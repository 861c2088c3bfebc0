//! Projectiles that combat fires, stops, sticks and removes by itself.

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::encounter::{Arena, Director};
use hitmask_physics::{
    Actor, ActorId, Error, Groups, HitWorld, IntoGroups, IntoVec3, NodeId, Pose3, Quat, Rot2, Shape, Vec3, Volume,
    VolumeId,
};

use super::action::{Action, ActionId};
use super::swing::Strike;
use super::{Attack, Combat};
use crate::error::{Result, checked_above_zero, checked_amount, checked_direction};

/// The seconds that a projectile with no range flies. A distance would not suit both metres and pixels.
const USUAL_FLIGHT: f64 = 5.0;

/// A ball that flies straight, for [`Combat::fire`] or [`Move::fires`](crate::Move::fires): an arrow or a fireball.
///
/// It ends at its first victim, at a block, at a wall or at the end of its range, and is then removed. To have it
/// pierce, give its attack [`max_targets`](Attack::max_targets).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias = "arrow", alias = "bullet")]
pub struct Projectile {
    pub(super) attack: Attack,
    pub(super) groups: Groups,
    pub(super) speed: f32,
    pub(super) radius: f32,
    pub(super) walls: Groups,
    pub(super) range: Option<f32>,
    pub(super) sticks_for: Option<f32>,
}

impl Projectile {
    /// One of these groups, which must be reported with its victims'. It flies at `speed` metres a second for five
    /// seconds, and has a radius of 2 cm.
    pub fn new(attack: Attack, groups: impl IntoGroups, speed: f32) -> Self {
        let (groups, walls) = (groups.into_groups(), Groups::empty());
        Self { attack, groups, speed, radius: 0.02, walls, range: None, sticks_for: None }
    }

    /// Sets its radius.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Has the volumes of these groups stop it.
    pub fn stopped_by(self, walls: impl IntoGroups) -> Self {
        Self { walls: walls.into_groups(), ..self }
    }

    /// Sets how many metres it flies.
    pub fn range(self, metres: f32) -> Self {
        Self { range: Some(metres), ..self }
    }

    /// Has it stay in the bone or the wall that it ends in for so many seconds, where it touches nothing.
    pub fn sticks_for(self, seconds: f32) -> Self {
        Self { sticks_for: Some(seconds), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        checked_above_zero(self.speed, "a projectile's speed")?;
        self.range.map(|metres| checked_above_zero(metres, "a projectile's range")).transpose()?;
        checked_amount(self.radius, "a projectile's radius")?;
        self.sticks_for.map(|seconds| checked_amount(seconds, "the time for which a projectile sticks")).transpose()?;
        self.attack.check()
    }

    pub(super) fn check_reported(&self, world: &HitWorld, owner: ActorId) -> Result<()> {
        if world.reported_with(self.groups).is_empty() { Err(Error::ProjectileNotReported(owner)) } else { Ok(()) }
    }
}

/// A projectile, where it starts and which way it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Launch {
    pub projectile: Projectile,
    pub from: Vec3,
    pub direction: Vec3,
}

impl Launch {
    /// Gives its direction as a unit vector.
    pub fn check(&self) -> Result<Vec3> {
        self.projectile.check()?;
        if !self.from.is_finite() {
            return Err(Error::NotFinite("the point that a projectile is fired from"));
        }
        checked_direction(self.direction, "a projectile's direction")
    }

    /// From the frame of an actor into the world's.
    pub fn seen_from(&self, actor: &Pose3) -> Self {
        Self { from: *actor * self.from, direction: actor.rotation * self.direction, ..*self }
    }

    /// Puts its ball in the world, and gives that actor and the attack that is yet to be started.
    fn spawn(self, director: &mut Director<'_>, owner: ActorId, now: f64) -> Result<(ActorId, Action)> {
        let (direction, Projectile { attack, groups, speed, radius, walls, range, sticks_for }) =
            (self.check()?, self.projectile);
        let flying = Actor::kinematic().at(self.from).velocity(direction * speed).owner(owner);
        let (flying, ball) = match direction.truncate().try_normalize().filter(|_| director.world().is_2d(owner)) {
            Some(way) => (flying.at(Rot2::from_cos_sin_unchecked(way.x, way.y)), Shape::circle(radius)),
            None => (flying.at(Quat::from_rotation_arc(Vec3::Z, direction)), Shape::sphere(radius)),
        };
        let actor = director.launch(flying.volume(Volume::new(ball, groups).stopped_by(walls)))?;
        let mut action = Action::attack(Strike::new(actor, attack.as_shot()));
        action.flight = Some(Box::new(Flight { tag: attack.tag, sticks_for, has_landed: false, lodged: None }));
        action.end_at(now + range.map_or(USUAL_FLIGHT, |metres| f64::from(metres) / f64::from(speed)));
        director.world().watch([actor.into()]);
        Ok((actor, action))
    }
}

/// What a live attack has more if it is a projectile's.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Flight {
    pub tag: u64,
    pub sticks_for: Option<f32>,
    pub has_landed: bool,
    pub lodged: Option<Lodged>,
}

/// Where a projectile has ended in something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lodged {
    pub volume: VolumeId,
    pub node: Option<NodeId>,
    /// Relative to that node, or to the volume if it is no tree.
    pub pose: Pose3,
}

/// A projectile whose flight is over, and that is still in the world.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spent {
    tag: u64,
    /// Until it has been attached there.
    lodged: Option<Lodged>,
    /// The world's time at which it is removed.
    until: f64,
}

impl Combat {
    /// Fires a projectile from a point in the world, and gives its actor, whose +Z points the way that it flies. That
    /// of a [2D](HitWorld::is_2d) owner is a circle, whose +X does.
    ///
    /// It never hits its `owner`. Combat removes it once it has ended.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # groups! { ARROW = 0, ENEMY = 1, WALL = 2 }
    /// # let mut world = HitWorld::inline();
    /// # world.report(ARROW, ENEMY);
    /// # let mut combat = Combat::new(&world);
    /// # let archer = world.spawn(Actor::kinematic())?;
    /// # let troll = world.spawn(Actor::fixed().at(Vec3::Z * 3.0).volume(Volume::sphere(0.5, ENEMY)))?;
    /// # combat.add_victim(&world, troll, HitState::new().with_health(100.0)?)?;
    /// let arrow = Projectile::new(Attack::new(20.0), ARROW, 60.0).stopped_by(WALL).sticks_for(5.0);
    /// let fired = combat.fire(&mut world, archer, arrow, Vec3::ZERO, Vec3::Z)?;
    ///
    /// assert_eq!(combat.step(&mut world, 0.1, |_| Verdict::Land)?[0].victim, troll);
    /// assert_eq!(world.carrier(fired), Some(troll));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the owner has been removed, a number is out of range, the direction has no length, no group is reported with
    /// the projectile's, or the world's last step has had no update.
    pub fn fire<V: IntoVec3>(
        &mut self,
        world: &mut HitWorld,
        owner: ActorId,
        projectile: Projectile,
        from: V,
        direction: V,
    ) -> Result<ActorId> {
        let [from, direction] = [from, direction].map(V::into_vec3);
        self.check_lag(world, 0)?;
        projectile.check_reported(world, owner)?;
        let (fired, action) = Launch { projectile, from, direction }.spawn(&mut world.director(), owner, self.time)?;
        self.start(world, ActionId::Attack(fired.into()), action);
        Ok(fired)
    }

    /// Every projectile that flies or sticks, with its attack's [tag](Attack::tag), to draw it by.
    pub fn projectiles(&self) -> impl Iterator<Item = (ActorId, u64)> {
        let flying =
            self.actions.iter().filter_map(|(id, action)| Some((id.projectile()?, action.flight.as_ref()?.tag)));
        flying.chain(self.spent.iter().map(|(&actor, spent)| (actor, spent.tag)))
    }

    /// Fires a move's projectile, at any instant of a step.
    pub(super) fn launch(
        &mut self,
        director: &mut Director<'_>,
        owner: ActorId,
        launch: Launch,
        now: f64,
    ) -> Result<ActorId> {
        let (fired, mut action) = launch.spawn(director, owner, now)?;
        action.team = self.team_of(director.world(), owner);
        self.put_action(ActionId::Attack(fired.into()), action);
        Ok(fired)
    }

    /// For a projectile's action that is over.
    pub(super) fn note_spent(&mut self, actor: ActorId, action: &Action) {
        let Some(Flight { tag, sticks_for, lodged, .. }) = action.flight.as_deref().cloned() else { return };
        let stuck_until = lodged.and(sticks_for).zip(action.ended_at).map(|(seconds, end)| end + f64::from(seconds));
        self.spent.insert(actor, Spent { tag, lodged, until: stuck_until.unwrap_or(f64::NEG_INFINITY) });
    }

    pub(super) fn clear_projectiles(&mut self, world: &mut HitWorld) -> Result<()> {
        let mut result = Ok(());
        self.spent.retain(|&actor, spent| {
            let stays =
                spent.until > self.time && spent.lodged.take().is_none_or(|it| stick(world, actor, it).is_some());
            if !stays && world.contains(actor) {
                result = world.despawn(actor);
            }
            world.contains(actor)
        });
        result
    }
}

/// `None` if what it ended in has gone since.
fn stick(world: &mut HitWorld, projectile: ActorId, Lodged { volume, node, pose }: Lodged) -> Option<()> {
    let (carrier, ball) = (world.actor_of(volume)?, world.volumes(projectile).next()?);
    match node {
        Some(node) => world.attach_to_node(projectile, volume, node, pose).ok()?,
        None => {
            world.attach(projectile, carrier, world.pose(carrier)?.inv_mul(&world.volume_pose(volume)?) * pose).ok()?
        }
    }
    world.set_velocity(projectile, Vec3::ZERO).and_then(|()| world.set_enabled(ball, false)).ok()
}

impl Summed for Launch {
    fn add_to(&self, sum: &mut Checksum) {
        let Projectile { attack, groups, speed, radius, walls, range, sticks_for } = &self.projectile;
        sum.add(attack)
            .add([groups, walls])
            .add([speed, radius])
            .add([range, sticks_for])
            .add([self.from, self.direction]);
    }
}

impl Summed for Flight {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.tag).add(self.sticks_for).add(self.has_landed).add(self.lodged);
    }
}

impl Summed for Lodged {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.volume).add(self.node).add(self.pose);
    }
}

impl Summed for Spent {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.tag).add(self.lodged).add(self.until);
    }
}
