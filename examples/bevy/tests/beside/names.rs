//! The plugin's prelude beside all of Bevy's and avian's.

#![expect(unused_imports, reason = "a name that two of these gave would be ambiguous where it is used")]

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_hitmask::prelude::*;

include!("../../../../crates/bevy/tests/plugin/prelude_names.rs");
