//! Part of hitmask.

fn main() {}
