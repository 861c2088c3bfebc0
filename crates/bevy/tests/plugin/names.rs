//! The prelude beside Bevy's. The package in `examples/bevy` checks it beside all of Bevy's and avian's.

#![expect(unused_imports, reason = "a name that two of these gave would be ambiguous where it is used")]

use bevy_animation::prelude::*;
use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_camera::prelude::*;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_hitmask::prelude::*;
use bevy_math::prelude::*;
use bevy_reflect::prelude::*;
use bevy_shape::prelude::*;
use bevy_time::prelude::*;
use bevy_transform::prelude::*;
use bevy_world_serialization::prelude::*;

include!("prelude_names.rs");
