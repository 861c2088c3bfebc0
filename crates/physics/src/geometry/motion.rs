//! How a frame moves through a step, from time 0 to time 1.

use glamx::{DPose3, DQuat, DVec3, Pose3};

/// A frame whose origin moves in a line and which turns at a steady rate, relative to a parent that may move too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion<'a> {
    parent: Option<&'a Motion<'a>>,
    start: DPose3,
    shift: DVec3,
    /// The axis times the angle.
    turn: DVec3,
}

/// Upper bounds, over the whole step, for the points of a moving frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub reach: f64,
    pub speed: f64,
    pub acceleration: f64,
}

impl Motion<'static> {
    /// The world's frame.
    pub const REST: Self = Self { parent: None, start: DPose3::IDENTITY, shift: DVec3::ZERO, turn: DVec3::ZERO };

    pub fn still(pose: &Pose3) -> Self {
        Self { start: DPose3::from(*pose), ..Self::REST }
    }

    /// A frame that does not turn.
    pub fn line(from: DVec3, shift: DVec3) -> Self {
        Self { start: DPose3::from_translation(from), shift, ..Self::REST }
    }

    /// Moves from one pose to the other, turning by the shortest arc.
    pub fn between(from: &Pose3, to: &Pose3) -> Self {
        let start = DPose3::from(*from);
        let turn = if from.rotation == to.rotation {
            DVec3::ZERO
        } else {
            shortest_arc(start.rotation, to.rotation.as_dquat())
        };
        Self { parent: None, start, shift: to.translation.as_dvec3() - start.translation, turn }
    }

    /// The way that the origin goes, and the motion that is left without it.
    pub fn without_shift(&self) -> (DVec3, Self) {
        (self.shift, Self { shift: DVec3::ZERO, ..*self })
    }

    /// A turn by exactly `turn`, however large, and within it whatever turn is left to end at `to`.
    pub fn spinning(from: &Pose3, to: &Pose3, turn: DVec3) -> [Self; 2] {
        let (from, to) = (DPose3::from(*from), DPose3::from(*to));
        let rest = shortest_arc(from.rotation, DQuat::from_scaled_axis(-turn) * to.rotation);
        [
            Self { turn, ..Self::line(from.translation, to.translation - from.translation) },
            Self { start: DPose3::from_rotation(from.rotation), turn: rest, ..Self::REST },
        ]
    }
}

impl Motion<'_> {
    /// The frame that moves by `local` relative to this one.
    #[inline]
    pub fn child(&self, local: &Motion<'static>) -> Motion<'_> {
        if self.moves_itself() {
            return Motion { parent: Some(self), ..*local };
        }
        // A constant pose keeps lines straight and turns steady, so it folds into its child.
        let rotation = self.start.rotation;
        let (shift, turn) = if local.moves_itself() {
            (rotation * local.shift, rotation * local.turn)
        } else {
            (DVec3::ZERO, DVec3::ZERO)
        };
        Motion { parent: self.parent, start: self.start * local.start, shift, turn }
    }

    /// The frame that stays at a pose relative to this one.
    #[inline(always)]
    pub fn fixed_child(&self, pose: &Pose3) -> Motion<'_> {
        let (parent, pose) = if self.moves_itself() {
            (Some(self), DPose3::from(*pose))
        } else {
            (self.parent, self.start * DPose3::from(*pose))
        };
        Motion { parent, start: pose, ..Motion::REST }
    }

    #[inline]
    fn moves_itself(&self) -> bool {
        self.shift != DVec3::ZERO || self.turn != DVec3::ZERO
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.parent.is_none() && !self.moves_itself()
    }

    /// From time -1 to 0 the step is played backwards, so that a search for a first touch finds the last.
    #[inline]
    pub(super) fn at(&self, time: f64) -> DPose3 {
        let time = time.abs();
        let mut pose = self.local_at(time);
        let mut link = self;
        while let Some(parent) = link.parent {
            pose = parent.local_at(time) * pose;
            link = parent;
        }
        pose
    }

    #[inline]
    fn local_at(&self, time: f64) -> DPose3 {
        let mut pose = self.start.append_translation(self.shift * time);
        if self.turn != DVec3::ZERO && time != 0.0 {
            pose.rotation = DQuat::from_scaled_axis(self.turn * time) * pose.rotation;
        }
        pose
    }

    /// The pace of the points within `reach` of the frame's origin.
    pub(super) fn pace(&self, reach: f64) -> Pace {
        self.links().fold(Pace { reach, speed: 0.0, acceleration: 0.0 }, |pace, link| {
            let (origin, pace) = (link.start.translation, pace.turned(link.turn));
            Pace {
                reach: pace.reach + origin.length_squared().max((origin + link.shift).length_squared()).sqrt(),
                speed: pace.speed + link.shift.length(),
                ..pace
            }
        })
    }

    /// The pace of a unit direction in the frame.
    pub(super) fn direction_pace(&self) -> Pace {
        self.links().fold(Pace { reach: 1.0, speed: 0.0, acceleration: 0.0 }, |pace, link| pace.turned(link.turn))
    }

    fn links(&self) -> impl Iterator<Item = &Motion<'_>> {
        std::iter::successors(Some(self), |link| link.parent)
    }
}

impl Pace {
    /// The pace as seen from outside a frame that turns: the centripetal and Coriolis terms are added.
    fn turned(self, turn: DVec3) -> Self {
        let rate = turn.length();
        Self {
            reach: self.reach,
            speed: self.speed + rate * self.reach,
            acceleration: self.acceleration + rate * (rate * self.reach + 2.0 * self.speed),
        }
    }
}

fn shortest_arc(from: DQuat, to: DQuat) -> DVec3 {
    let delta = to * from.conjugate();
    let delta = if delta.w < 0.0 { -delta } else { delta };
    let sine = delta.xyz().length();
    // Simba's arc tangent is the one that `enhanced-determinism` makes the same on every platform.
    let angle = 2.0 * rapier3d::na::RealField::atan2(sine, delta.w);
    if sine > 0.0 { delta.xyz() * (angle / sine) } else { DVec3::ZERO }
}
