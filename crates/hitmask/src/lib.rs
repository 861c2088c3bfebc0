//! Part of hitmask.
