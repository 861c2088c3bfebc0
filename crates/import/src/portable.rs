//! Functions whose last bits the standard library leaves to the platform.
//!
//! These go through simba, as rapier's do, so that `enhanced-determinism` makes them the same everywhere.

use hitmask_physics::rapier3d::na::ComplexField;

pub(crate) fn cbrt(value: f64) -> f64 {
    ComplexField::cbrt(value)
}

pub(crate) fn sin_cos(angle: f64) -> (f64, f64) {
    ComplexField::sin_cos(angle)
}
