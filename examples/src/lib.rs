//! The programs are in `examples/`. This library only has the code in the README and the manual run as tests.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/combat.md")]
struct Combat;

#[cfg(doctest)]
#[doc = include_str!("../../docs/moves.md")]
struct Moves;

#[cfg(doctest)]
#[doc = include_str!("../../docs/attacks.md")]
struct Attacks;

#[cfg(doctest)]
#[doc = include_str!("../../docs/netcode.md")]
struct Netcode;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rollback.md")]
struct Rollback;

#[cfg(doctest)]
#[doc = include_str!("../../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../../docs/touches.md")]
struct Touches;

#[cfg(doctest)]
#[doc = include_str!("../../docs/shapes.md")]
struct Shapes;

#[cfg(doctest)]
#[doc = include_str!("../../docs/sweeps.md")]
struct Sweeps;

#[cfg(doctest)]
#[doc = include_str!("../../docs/trees.md")]
struct Trees;

#[cfg(doctest)]
#[doc = include_str!("../../docs/threads.md")]
struct Threads;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rapier.md")]
struct Rapier;

#[cfg(doctest)]
#[doc = include_str!("../../docs/authoring.md")]
struct Authoring;

#[cfg(doctest)]
#[doc = include_str!("../../docs/2d.md")]
struct Flat;
