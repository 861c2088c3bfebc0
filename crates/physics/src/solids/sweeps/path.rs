//! A body's motion through a step, from time 0 to time 1.

use glamx::{DPose3, DQuat, DVec3, Pose3, Vec3};

/// Its centre of mass goes in a line, and it turns about that by the shortest arc, as in rapier's own sweep.
#[derive(Clone, Copy)]
pub(super) struct Path {
    /// In the body's frame.
    centre: DVec3,
    from: DVec3,
    pub shift: DVec3,
    rotations: [DQuat; 2],
    /// The most that it ever turns by, in radians for a whole step.
    pub turn_rate: f64,
}

impl Path {
    pub fn new(start: &Pose3, end: &Pose3, centre: Vec3) -> Self {
        Self::between((*start).into(), (*end).into(), centre.as_dvec3())
    }

    fn between(start: DPose3, end: DPose3, centre: DVec3) -> Self {
        let (first, last) = (start.rotation.normalize(), end.rotation.normalize());
        let last = if first.dot(last) < 0.0 { -last } else { last };
        let from = start.translation + first * centre;
        // Four times the tangent of a quarter of the angle.
        let turn_rate = 4.0 * (last - first).length() / (last + first).length();
        Self { centre, from, shift: end.translation + last * centre - from, rotations: [first, last], turn_rate }
    }

    #[inline]
    pub fn at(&self, time: f64) -> DPose3 {
        let [first, last] = self.rotations;
        let rotation = if self.turn_rate == 0.0 { first } else { (first + (last - first) * time).normalize() };
        DPose3::from_parts(self.centre_at(time) - rotation * self.centre, rotation)
    }

    pub fn centre_at(&self, time: f64) -> DVec3 {
        self.from + self.shift * time
    }

    pub fn rounded_at(&self, time: f64) -> Pose3 {
        let pose = self.at(time);
        Pose3::from_parts(pose.translation.as_vec3(), pose.rotation.as_quat())
    }

    /// The path that ends where this one is at `time`.
    pub fn cut(&self, time: f64) -> Self {
        Self::between(self.at(0.0), self.at(time), self.centre)
    }

    /// The path that ends where `other` takes this one's centre, if it sticks to it from `time` on.
    pub fn riding(&self, other: &Self, time: f64) -> Self {
        let centre = self.centre_at(time);
        let carried = other.at(1.0).transform_point(other.at(time).inverse_transform_point(centre));
        Self::between(self.at(0.0), self.at(time).append_translation(carried - centre), self.centre)
    }

    /// How far a point of the body's frame is from its centre.
    pub fn arm(&self, point: DVec3) -> f64 {
        point.distance(self.centre)
    }

    /// Bounds the speed of the points within `reach` of its centre.
    pub fn speed(&self, reach: f64) -> f64 {
        self.shift.length() + self.turn_rate * reach
    }

    /// Bounds their acceleration. The rate of turn is not quite steady, which the factor covers.
    pub fn acceleration(&self, reach: f64) -> f64 {
        1.5 * self.turn_rate * self.turn_rate * reach
    }
}
