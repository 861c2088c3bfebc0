//! Draws every volume with Bevy's gizmos.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::VolumeState;

use crate::mirror::Mirror;
use crate::plugin::HitmaskSystems;

/// Draws each hitbox and each part of a model where the last step left it.
///
/// It draws in the [`HitGizmos`] group, through which `GizmoConfigStore` can switch it off.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitGizmosPlugin;

/// The gizmo group of the [`HitGizmosPlugin`], with its colours.
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[reflect(Clone, Debug, Default)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct HitGizmos {
    /// For what touches nothing. Green by default.
    pub clear: Color,
    /// For what touches something. Red by default.
    pub touching: Color,
    /// For what is switched off. Faint grey by default.
    pub disabled: Color,
}

impl Default for HitGizmos {
    fn default() -> Self {
        Self {
            clear: Color::srgb(0.2, 0.9, 0.3),
            touching: Color::srgb(1.0, 0.15, 0.1),
            disabled: Color::srgba(0.6, 0.6, 0.6, 0.3),
        }
    }
}

impl Plugin for HitGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<HitGizmos>().add_systems(PostUpdate, draw.after(HitmaskSystems));
    }
}

fn draw(mut gizmos: Gizmos<HitGizmos>, mirror: Res<Mirror>) {
    if !gizmos.config.enabled {
        return;
    }
    let HitGizmos { clear, touching, disabled } = *gizmos.config_ext;
    mirror.world.debug_lines(|line| {
        let colour = match line.state {
            VolumeState::Touching => touching,
            VolumeState::Disabled => disabled,
            _ => clear,
        };
        // A gate is never hit itself, and would hide the parts inside it.
        if !line.gate {
            gizmos.line(line.from, line.to, colour);
        }
    });
}
