//! What can go wrong in combat. A call that returns an error has changed nothing.

/// Bad input to a [`HitState`](crate::HitState) or to [`Combat`](crate::Combat), which is left as it was.
///
/// The world's errors convert to it, so one function can use `?` on both.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CombatError {
    /// A damage, a health, a multiplier or a duration that is out of range.
    #[error("{what} must be {expected}, but is {value}")]
    BadNumber {
        /// The number's name, such as "the damage".
        what: &'static str,
        /// What is allowed.
        expected: &'static str,
        /// What was given.
        value: f32,
    },
    /// The world has run a step that combat has not seen.
    #[error("the world is at step {world} and combat at step {combat}: call Combat::update right after every step")]
    Behind {
        /// The last step that combat has seen.
        combat: u64,
        /// The world's step.
        world: u64,
    },
    /// The world went back to a snapshot, and combat did not.
    #[error("the world is at step {world} and combat at step {combat}: restore both from the same step")]
    Ahead {
        /// The last step that combat has seen.
        combat: u64,
        /// The world's step.
        world: u64,
    },
    /// An error of the world's, such as a stale handle.
    #[error(transparent)]
    World(#[from] hitmask_physics::Error),
}

pub(crate) type Result<T, E = CombatError> = std::result::Result<T, E>;

pub(crate) fn require(holds: bool, value: f32, what: &'static str, expected: &'static str) -> Result<f32> {
    if holds { Ok(value) } else { Err(CombatError::BadNumber { what, expected, value }) }
}

pub(crate) fn checked_amount(value: f32, what: &'static str) -> Result<f32> {
    require(value.is_finite() && value >= 0.0, value, what, "finite and not negative")
}
