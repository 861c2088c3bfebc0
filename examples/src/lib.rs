//! Examples of hitmask.

#[cfg(doctest)]
#[doc = include_str!("../../docs/combat.md")]
struct Combat;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rollback.md")]
struct Rollback;
