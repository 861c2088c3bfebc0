//! Distances between capsules and boxes, in double precision. It shares no code with the library.

use hitmask::rapier3d::glamx::{DPose3, DVec3};

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Along Y. With no length it is a ball.
    Capsule {
        half_length: f64,
        radius: f64,
    },
    Box {
        half_sides: DVec3,
    },
}

impl Form {
    pub fn ball(radius: f64) -> Self {
        Self::Capsule { half_length: 0.0, radius }
    }

    fn reach(self) -> f64 {
        match self {
            Self::Capsule { half_length, radius } => half_length + radius,
            Self::Box { half_sides } => half_sides.length(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Solid {
    pub form: Form,
    pub pose: DPose3,
}

/// Gaps that are larger than this are given only roughly.
const FAR: f64 = 0.02;

impl Solid {
    /// How far a point is from it. Negative inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        let point = self.pose.inverse_transform_point(point);
        match self.form {
            Form::Capsule { half_length, radius } => {
                point.distance(DVec3::Y * point.y.clamp(-half_length, half_length)) - radius
            }
            Form::Box { half_sides } => {
                let beyond = point.abs() - half_sides;
                beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
            }
        }
    }

    /// How far this capsule is from another solid. Negative where they overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let Form::Capsule { half_length, radius } = self.form else { panic!("every weapon is a capsule") };
        let at_least = self.distance_to(other.pose.translation) - other.form.reach();
        if at_least > FAR {
            return at_least;
        }
        let arm = self.pose.rotation * DVec3::Y * half_length;
        minimum(|along| other.distance_to(self.pose.translation + arm * along)) - radius
    }

    /// The lowest and the highest corner of the box around it.
    pub fn corners(&self) -> [DVec3; 2] {
        let along = |axis: DVec3| (self.pose.rotation * axis).abs();
        let half = match self.form {
            Form::Capsule { half_length, radius } => along(DVec3::Y) * half_length + radius,
            Form::Box { half_sides } => DVec3::AXES.iter().map(|&axis| along(axis * half_sides)).sum(),
        };
        [self.pose.translation - half, self.pose.translation + half]
    }

    /// How far the line from one point to another goes before it comes within `margin` of it.
    pub fn met_along(&self, from: DVec3, to: DVec3, margin: f64) -> Option<f64> {
        let (direction, mut gone) = ((to - from).normalize_or_zero(), 0.0);
        while gone <= from.distance(to) {
            let gap = self.distance_to(from + direction * gone) - margin;
            if gap <= 0.0 {
                return Some(gone);
            }
            gone += gap.max(1e-5);
        }
        None
    }
}

/// The minimum of a convex function from -1 to 1.
fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (-1.0, 1.0);
    for _ in 0..24 {
        let (left, right) = (low + (high - low) * 0.49, low + (high - low) * 0.51);
        if function(left) < function(right) {
            high = right;
        } else {
            low = left;
        }
    }
    function(low)
}
