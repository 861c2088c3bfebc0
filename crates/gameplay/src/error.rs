//! The checks on the numbers of combat.

use hitmask_physics::Error;

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require(holds: bool, value: f32, what: &'static str, expected: &'static str) -> Result<f32> {
    if holds { Ok(value) } else { Err(Error::BadNumber { what, expected, value }) }
}

pub(crate) fn checked_amount(value: f32, what: &'static str) -> Result<f32> {
    require(value.is_finite() && value >= 0.0, value, what, "finite and not negative")
}
