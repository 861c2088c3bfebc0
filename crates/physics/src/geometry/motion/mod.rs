//! How a frame moves through a step, from time 0 to time 1.
//!
//! A [`Sweep`] is one frame's motion relative to its parent. A [`Path`] is a whole chain of them, from
//! the world down to a volume. A [`Motion`] borrows such a chain, so that a walk can add a bone without copying it.

pub(super) mod blend;
pub(super) mod curve;
pub(super) mod pose_x2;
pub(super) mod rotate;

use glamx::{DPose3, DQuat, DVec3, Pose3};
use smallvec::SmallVec;
use wide::f64x2;

use self::curve::Curve;
use self::pose_x2::{Turn, Turned, TwoPoses};

/// A frame whose origin moves in a line and which turns at a steady rate, relative to its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    start: DPose3,
    shift: DVec3,
    turn: Turn,
}

impl Sweep {
    pub const REST: Self = Self { start: DPose3::IDENTITY, shift: DVec3::ZERO, turn: Turn::NONE };

    #[inline]
    pub fn still(pose: &Pose3) -> Self {
        Self::standing(DPose3::from(*pose))
    }

    #[inline]
    pub fn standing(start: DPose3) -> Self {
        Self { start, ..Self::REST }
    }

    /// A frame that does not turn.
    fn line(from: DVec3, shift: DVec3) -> Self {
        Self { start: DPose3::from_translation(from), shift, ..Self::REST }
    }

    /// Moves from one pose to the other, turning by the shortest arc.
    pub fn between(from: &Pose3, to: &Pose3) -> Self {
        let start = DPose3::from(*from);
        let turn = if from.rotation == to.rotation {
            Turn::NONE
        } else {
            Turn::new(start.rotation, shortest_arc(start.rotation, to.rotation.as_dquat()))
        };
        Self { start, shift: to.translation.as_dvec3() - start.translation, turn }
    }

    /// A turn by exactly `turn`, however large, and within it whatever turn is left to end at `to`.
    pub fn spinning(from: &Pose3, to: &Pose3, turn: DVec3) -> [Self; 2] {
        let (from, to) = (DPose3::from(*from), DPose3::from(*to));
        let rest = shortest_arc(from.rotation, DQuat::from_scaled_axis(-turn) * to.rotation);
        [
            Self {
                turn: Turn::new(DQuat::IDENTITY, turn),
                ..Self::line(from.translation, to.translation - from.translation)
            },
            Self { start: DPose3::from_rotation(from.rotation), turn: Turn::new(from.rotation, rest), ..Self::REST },
        ]
    }

    /// The way that the origin goes, and the motion that is left without it.
    pub fn without_shift(&self) -> (DVec3, Self) {
        (self.shift, Self { shift: DVec3::ZERO, ..*self })
    }

    #[inline]
    pub fn moves(&self) -> bool {
        self.shift != DVec3::ZERO || self.turn.angle != 0.0
    }

    /// The same motion as seen from outside a parent that stays at `pose`. Lines stay straight and turns steady.
    #[inline(always)]
    pub fn within(&self, pose: &DPose3) -> Self {
        let start = *pose * self.start;
        if self.moves() {
            Self { start, shift: pose.rotation * self.shift, turn: self.turn.within(pose.rotation) }
        } else {
            Self { start, ..Self::REST }
        }
    }

    #[inline(always)]
    fn at(&self, times: f64x2, turned: Turned) -> TwoPoses {
        TwoPoses::new(&self.start, self.shift, &self.turn, times, turned)
    }
}

/// A chain of frames, each within the one before. Frames that do not move are folded into their children.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// The frames that the last one is within, outermost first. There is room for a sword on a figure's hand.
    outer: SmallVec<[Sweep; 14]>,
    last: Sweep,
}

impl Path {
    #[inline]
    pub fn new(first: Sweep) -> Self {
        Self { outer: SmallVec::new(), last: first }
    }

    /// Adds a frame within the last one.
    #[inline]
    pub fn push(&mut self, sweep: Sweep) {
        if self.last.moves() {
            self.outer.push(std::mem::replace(&mut self.last, sweep));
        } else {
            self.last = sweep.within(&self.last.start);
        }
    }

    /// The last frame's pose at this fraction of the step.
    pub fn pose_at(&self, fraction: f32) -> Pose3 {
        rounded(self.motion().at(fraction.into()))
    }

    #[inline]
    pub(super) fn motion(&self) -> Motion<'_> {
        Motion { path: &self.outer, parent: None, sweep: self.last, curve: None }
    }
}

/// A frame in motion: the end of a path, or a frame within that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion<'a> {
    path: &'a [Sweep],
    /// The nearest moving frame between this one and `path`.
    parent: Option<&'a Motion<'a>>,
    sweep: Sweep,
    /// It stands in for all of those.
    curve: Option<&'a Curve>,
}

/// Upper bounds, over the whole step, for the points of a moving frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub reach: f64,
    pub speed: f64,
    pub acceleration: f64,
}

impl<'a> Motion<'a> {
    /// The same motion, posed by its curve if it has one.
    #[inline]
    pub fn along(self, curve: Option<&'a Curve>) -> Self {
        Self { curve, ..self }
    }

    /// The frame that moves by `sweep` relative to this one.
    #[inline(always)]
    pub fn child(&self, sweep: Sweep) -> Motion<'_> {
        if self.sweep.moves() {
            Motion { path: self.path, parent: Some(self), sweep, curve: None }
        } else {
            Motion { sweep: sweep.within(&self.sweep.start), curve: None, ..*self }
        }
    }

    /// The frame that stays at a pose relative to this one.
    #[inline(always)]
    pub fn fixed_child(&self, pose: &Pose3) -> Motion<'_> {
        if self.sweep.moves() {
            Motion { path: self.path, parent: Some(self), sweep: Sweep::still(pose), curve: None }
        } else {
            Motion {
                sweep: Sweep { start: self.sweep.start * DPose3::from(*pose), ..Sweep::REST },
                curve: None,
                ..*self
            }
        }
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.parent.is_none() && self.path.is_empty() && !self.sweep.moves()
    }

    /// From time -1 to 0 the step is played backwards, so that a search for a first touch finds the last.
    #[inline]
    pub fn at(&self, time: f64) -> DPose3 {
        if self.is_still() { self.sweep.start } else { self.moving_at([time; 2])[0] }
    }

    /// Two poses for the price of one.
    #[inline]
    pub fn at_both(&self, times: [f64; 2]) -> [DPose3; 2] {
        if self.is_still() { [self.sweep.start; 2] } else { self.moving_at(times) }
    }

    fn moving_at(&self, times: [f64; 2]) -> [DPose3; 2] {
        let times = f64x2::from(times).abs();
        if let Some(curve) = self.curve {
            return curve.at_both(times);
        }
        // A sine is slow to arrive, so each frame's is begun before the frame within it is composed.
        let (mut outers, turned) = (self.outer_frames(), self.sweep.turn.at(times));
        let mut next = outers.next();
        let mut next_turned = next.map_or(turned, |next| next.turn.at(times));
        let mut poses = self.sweep.at(times, turned);
        while let Some(outer) = next {
            let turned = next_turned;
            next = outers.next();
            next_turned = next.map_or(turned, |next| next.turn.at(times));
            poses = poses.within(&outer.at(times, turned));
        }
        poses.poses()
    }

    /// The pace of the points within `reach` of the frame's origin.
    pub fn pace(&self, reach: f64) -> Pace {
        let still = Pace { reach, speed: 0.0, acceleration: 0.0 };
        self.frames().fold(still, |pace, frame| pace.turned(frame.turn.angle).moved(frame))
    }

    /// The pace of a unit direction in the frame.
    pub fn direction_pace(&self) -> Pace {
        self.frames()
            .fold(Pace { reach: 1.0, speed: 0.0, acceleration: 0.0 }, |pace, frame| pace.turned(frame.turn.angle))
    }

    /// The square of the angle by which the outermost frame that moves turns. Only that one can spin.
    #[inline]
    pub fn first_turn_squared(&self) -> f64 {
        self.path.first().or_else(|| self.frames().last()).map_or(0.0, |frame| frame.turn.angle * frame.turn.angle)
    }

    /// The speed that the points within `reach` of the frame's origin would have without that turn.
    pub fn speed_without_first_turn(&self, reach: f64) -> f64 {
        let (mut pace, mut frames) = (Pace { reach, speed: 0.0, acceleration: 0.0 }, self.frames().peekable());
        while let Some(frame) = frames.next() {
            pace = pace.turned(if frames.peek().is_some() { frame.turn.angle } else { 0.0 }).moved(frame);
        }
        pace.speed
    }

    /// This frame and those that it is within, innermost first.
    fn frames(&self) -> impl Iterator<Item = &Sweep> {
        std::iter::once(&self.sweep).chain(self.outer_frames())
    }

    #[inline]
    fn outer_frames(&self) -> impl Iterator<Item = &Sweep> {
        let parents = std::iter::successors(self.parent, |motion| motion.parent);
        parents.map(|motion| &motion.sweep).chain(self.path.iter().rev())
    }
}

impl Pace {
    /// The pace as seen from the parent of a frame, once the frame's turn has been counted.
    fn moved(self, frame: &Sweep) -> Self {
        let origin = frame.start.translation;
        if frame.shift == DVec3::ZERO {
            return Self { reach: self.reach + origin.length(), ..self };
        }
        Self {
            reach: self.reach + origin.length_squared().max((origin + frame.shift).length_squared()).sqrt(),
            speed: self.speed + frame.shift.length(),
            ..self
        }
    }

    /// The pace as seen from outside a frame that turns: the centripetal and Coriolis terms are added.
    fn turned(self, rate: f64) -> Self {
        Self {
            reach: self.reach,
            speed: self.speed + rate * self.reach,
            acceleration: self.acceleration + rate * (rate * self.reach + 2.0 * self.speed),
        }
    }
}

/// In single precision.
pub(super) fn rounded(pose: DPose3) -> Pose3 {
    Pose3::from_parts(pose.translation.as_vec3(), pose.rotation.normalize().as_quat())
}

fn shortest_arc(from: DQuat, to: DQuat) -> DVec3 {
    let delta = to * from.conjugate();
    let delta = if delta.w < 0.0 { -delta } else { delta };
    let sine = delta.xyz().length();
    // Simba's arc tangent is the one that `enhanced-determinism` makes the same on every platform.
    let angle = 2.0 * rapier3d::na::RealField::atan2(sine, delta.w);
    if sine > 0.0 { delta.xyz() * (angle / sine) } else { DVec3::ZERO }
}
