//! Actors that do not go straight through the running step: those that root motion carries, and projectiles that are
//! launched or halted within it.

use std::sync::Arc;

use glamx::{Pose3, Vec3};

use super::Poses;
use crate::animation::Bends;
use crate::checksum::{Checksum, Summed};
use crate::geometry::pose_between;
use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::BodyKind;
use crate::store::Store;
use crate::tracks::Detour;

/// What becomes of the [root motion](crate::Clip::with_root_motion) of the clips that a tree plays.
///
/// Only a kinematic actor that is not attached is ever carried. For any other it is [`Reported`](Self::Reported).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum RootMotion {
    /// It carries the actor, on top of any move or velocity that the game gives.
    #[default]
    Carries,
    /// The same, but only until a ball at half the figure's height meets a wall. It does not slide along one.
    StoppedBy {
        /// The groups that stop it.
        walls: Groups,
        /// The ball's.
        radius: f32,
    },
    /// It moves nothing. A game with a controller of its own reads [`root_motion`](crate::HitWorld::root_motion).
    Reported,
}

/// A tree's [`RootMotion`], and how far up its volume the ball is that walls stop.
#[derive(Clone, Copy, Default)]
pub(crate) struct RootRule {
    pub motion: RootMotion,
    pub height: f32,
}

#[derive(Clone)]
pub(super) struct Course {
    /// Where it would have ended the step.
    given_end: Vec3,
    detour: Option<Arc<Detour>>,
}

/// How far an actor has been taken from its given way by some fractions of the step, in order. The last is 1.
pub(crate) type Offsets = Vec<(f32, Vec3)>;

/// Gives the share of a way that a ball can go: from its radius, its centre, the way, and the walls' groups.
pub(crate) trait CastBall: Fn(f32, Vec3, Vec3, Groups) -> f32 {}

impl<F: Fn(f32, Vec3, Vec3, Groups) -> f32> CastBall for F {}

impl Poses {
    #[inline]
    pub(super) fn detour(&self, actor: ActorSlot) -> Option<&Arc<Detour>> {
        self.courses.value(actor)?.detour.as_ref()
    }

    pub fn set_root_rule(&mut self, volume: VolumeSlot, rule: RootRule) {
        self.volume_motions.value_mut(volume).into_iter().for_each(|motion| motion.root_rule = rule);
        self.volume_shadow.note(volume);
    }

    /// A tree's root motion in the last step, in the world.
    pub fn travelled(&self, volume: VolumeSlot) -> Vec3 {
        self.volume_motions.value(volume).map_or(Vec3::ZERO, |motion| motion.travelled)
    }

    /// Puts an actor back on the way that it was given.
    pub fn drop_course(&mut self, actor: ActorSlot) {
        if let Some(course) = self.courses.take(actor) {
            self.spans[actor].end.translation = course.given_end;
        }
    }

    /// Takes an actor from the way that it was given.
    pub fn set_course(&mut self, actor: ActorSlot, offsets: &[(f32, Vec3)]) {
        self.drop_course(actor);
        let given_end = self.spans[actor].end.translation;
        if let Some(&(_, whole)) = offsets.last().filter(|last| (given_end + last.1).is_finite()) {
            self.spans[actor].end.translation += whole;
            *self.courses.row(actor) = Some(Course { given_end, detour: Detour::new(offsets).map(Arc::new) });
            self.mark_moved(actor);
        }
    }

    /// Has an actor that is not attached stand from this fraction on.
    pub fn halt(&mut self, actor: ActorSlot, fraction: f32) {
        let (start, end, detour) =
            (self.spans[actor].start.translation, self.spans[actor].end.translation, self.detour(actor).cloned());
        self.drop_course(actor);
        let given = self.spans[actor].end.translation - start;
        let gone = |at: f32| (end - start) * at + detour.as_ref().map_or(Vec3::ZERO, |it| it.at(at));
        let bends = detour.iter().flat_map(|it| it.bends()).filter(|&bend| bend < fraction).chain([fraction, 1.0]);
        self.set_course(actor, &bends.map(|at| (at, gone(at.min(fraction)) - given * at)).collect::<Offsets>());
    }

    /// The first of an actor's trees that has root motion in the running step, and where that takes the actor. The
    /// actor must be on the way that it was given.
    pub fn root_motion(&self, store: &Store, actor: ActorSlot, cast: impl CastBall) -> Option<(VolumeSlot, Offsets)> {
        let travelling = |volume| Some((volume, self.clip(volume).filter(|clip| clip.travels())?));
        let (volume, clip) = store.living_volumes(actor).find_map(travelling)?;
        let (RootRule { motion, height }, offset) =
            (self.volume_motions.value(volume)?.root_rule, self.offsets[volume]);
        let way = match self.is_attached(actor) {
            true => [self.start(store, actor), self.end_of_chain(store, actor)],
            false => [self.spans[actor].start, self.spans[actor].end],
        };
        let mut edges: Bends = [0.0, 1.0].into_iter().collect();
        clip.add_bends(&mut edges);
        edges.sort_unstable_by(f32::total_cmp);
        edges.dedup();

        let (mut offsets, mut gone) = (Offsets::new(), Vec3::ZERO);
        for &[from, until] in edges.array_windows() {
            let frame: Pose3 = pose_between(&way, from.midpoint(until)) * offset;
            let stride = frame.rotation * clip.travel([from, until]);
            let share = match motion {
                RootMotion::StoppedBy { walls, radius } if stride != Vec3::ZERO => {
                    cast(radius, frame * (Vec3::Y * height) + gone, stride, walls)
                }
                _ => 1.0,
            };
            gone += stride * share;
            offsets.extend((0.0 < share && share < 1.0).then_some((from + (until - from) * share, gone)));
            offsets.push((until, gone));
        }
        Some((volume, offsets))
    }

    /// Notes a tree's [root motion](Self::root_motion), and has it carry the actor if it may.
    pub fn carry(&mut self, store: &Store, volume: VolumeSlot, offsets: &[(f32, Vec3)]) {
        let (actor, Some(motion)) = (store.volume(volume).actor(), self.volume_motions.value_mut(volume)) else {
            return;
        };
        motion.travelled = offsets.last().map_or(Vec3::ZERO, |last| last.1);
        let is_free = store.actor(actor).kind() == BodyKind::Kinematic && !store.actor(actor).is_simulated();
        if motion.root_rule.motion != RootMotion::Reported && is_free && !self.is_attached(actor) {
            self.set_course(actor, offsets);
        }
    }

    /// Takes back an actor's root motion in the running step, if it has had any.
    pub fn drop_root_motion(&mut self, store: &Store, actor: ActorSlot) {
        for volume in store.living_volumes(actor).filter(|&volume| store.volume(volume).tree().is_some()) {
            self.volume_motions.value_mut(volume).into_iter().for_each(|motion| motion.travelled = Vec3::ZERO);
            self.drop_course(actor);
        }
    }
}

impl Summed for RootRule {
    fn add_to(&self, sum: &mut Checksum) {
        match self.motion {
            RootMotion::Carries => sum.add(0u8),
            RootMotion::StoppedBy { walls, radius } => sum.add(1u8).add(walls).add([radius, self.height]),
            RootMotion::Reported => sum.add(2u8),
        };
    }
}
