//! What the gizmos draw.

use bevy_color::LinearRgba;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::{GizmoAsset, GizmoHandles, GizmoPlugin};

use crate::game::*;

/// The ends of the last frame's lines, with their colours.
fn drawn(game: &mut Game) -> Vec<(Vec3, LinearRgba)> {
    game.frame();
    let Some(handle) = &game.resource::<GizmoHandles>().handles()[&std::any::TypeId::of::<HitGizmos>()] else {
        return Vec::new();
    };
    let lines = game.resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer().buffer();
    lines.list_positions.iter().copied().zip(lines.list_colors.iter().copied()).collect()
}

#[test]
fn each_hitbox_is_drawn_in_the_colour_of_its_state_until_the_group_is_switched_off() {
    let mut game = Game::build(HitmaskPlugin::default().report(WEAPON, ENEMY), MODELS, (GizmoPlugin, HitGizmosPlugin));
    game.add((at(0.0, 0.0, 0.0), enemy()));
    game.add((at(9.0, 0.0, 0.0), enemy()));
    game.add((at(9.0, 0.0, 0.0), Hitbox::new(Sphere::new(0.5), WEAPON)));
    game.add((at(18.0, 0.0, 0.0), enemy().disabled()));

    let (ends, colours) = (drawn(&mut game), HitGizmos::default());
    for (x, colour) in [(0.0, colours.clear), (9.0, colours.touching), (18.0, colours.disabled)] {
        let mut ends = ends.iter().filter(|end| end.1 == colour.into()).peekable();
        assert!(ends.peek().is_some() && ends.all(|end| (end.0.distance(Vec3::X * x) - 0.5).abs() < 1e-3));
    }
    game.resource_mut::<GizmoConfigStore>().config_mut::<HitGizmos>().0.enabled = false;
    assert_eq!(drawn(&mut game), []);
}
