//! Examples of hitmask.
