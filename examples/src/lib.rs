//! The programs are in `examples/` and `tutorial/`. This library only has the code in the README and the manual run as
//! tests. The tutorial's code comes in pieces, which `tests/tutorial.rs` puts together.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/touches.md")]
struct Touches;

#[cfg(doctest)]
#[doc = include_str!("../../docs/combat.md")]
struct Combat;

#[cfg(doctest)]
#[doc = include_str!("../../docs/shooting.md")]
struct Shooting;

#[cfg(doctest)]
#[doc = include_str!("../../docs/2d.md")]
struct Flat;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rapier.md")]
struct Rapier;

#[cfg(doctest)]
#[doc = include_str!("../../docs/netcode.md")]
struct Netcode;

#[cfg(doctest)]
#[doc = include_str!("../../docs/saving.md")]
struct Saving;
