//! The checks on the numbers of combat.

use hitmask_physics::{Error, Vec3};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require(holds: bool, value: f32, what: &'static str, expected: &'static str) -> Result<f32> {
    if holds { Ok(value) } else { Err(Error::BadNumber { what, expected, value }) }
}

pub(crate) fn checked_amount(value: f32, what: &'static str) -> Result<f32> {
    require(value.is_finite() && value >= 0.0, value, what, "finite and not negative")
}

pub(crate) fn checked_above_zero(value: f32, what: &'static str) -> Result<f32> {
    require(value.is_finite() && value > 0.0, value, what, "finite and above zero")
}

/// The same direction as a unit vector.
pub(crate) fn checked_direction(direction: Vec3, what: &'static str) -> Result<Vec3> {
    let unit = direction.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or(if direction.is_finite() { Error::ZeroLength(what) } else { Error::NotFinite(what) })
}
