//! A boxer knocks away the balls that avian2d rolls at him. Avian moves things, and hitmask tells what hits them.
//!
//! In this folder: `cargo run --bin flat`. The boxer is drawn by the gizmos of his Aseprite file's boxes.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_hitmask::prelude::*;

groups! { HURT = 0, HIT = 1, PUSH = 2 }

const SPRITES: &str = "../../crates/import/tests/models";

/// In pixels: how near a ball must be for him to strike.
const REACH: f32 = 70.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: SPRITES.into(), ..default() }))
        .add_plugins((PhysicsPlugins::default().with_length_unit(30.0), HitGizmosPlugin))
        .add_plugins(HitmaskPlugin::new(FixedPostUpdate).report(HIT, HURT))
        .configure_sets(FixedPostUpdate, HitmaskSystems.after(PhysicsSystems::Writeback))
        .insert_resource(Gravity(Vec2::NEG_Y * 300.0))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (roll.run_if(on_timer(Duration::from_millis(700))), strike, sweep_up))
        .add_observer(knock_away)
        .run()
}

#[derive(Component)]
struct Ball;

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let zoom = Projection::Orthographic(OrthographicProjection { scale: 0.3, ..OrthographicProjection::default_2d() });
    commands.spawn((Camera2d, zoom, Transform::from_xyz(0.0, 70.0, 0.0)));
    let floor = Sprite::from_color(css::DARK_SLATE_GRAY, Vec2::new(400.0, 40.0));
    commands.spawn((floor, Transform::from_xyz(0.0, -20.0, 0.0), RigidBody::Static, Collider::rectangle(400.0, 40.0)));
    commands
        .spawn((HitSprite::new(assets.load("boxer.aseprite"), HURT, HIT, PUSH), Transform::from_xyz(0.0, 0.0, 5.0)));
}

/// From either side in turn, and every other pair through the air.
fn roll(mut commands: Commands, assets: Res<AssetServer>, mut count: Local<u32>) {
    *count += 1;
    let (side, lift) = (if count.is_multiple_of(2) { 1.0 } else { -1.0 }, if *count % 4 < 2 { 0.0 } else { 205.0 });
    let ball = Circle::new(7.0);
    commands.spawn((
        (Ball, Mesh2d(assets.add(ball.into())), MeshMaterial2d(assets.add(ColorMaterial::from_color(css::GOLD)))),
        // Its z only orders it among the sprites.
        Transform::from_xyz(side * 180.0, 8.0, *count as f32 % 9.0),
        (RigidBody::Dynamic, Collider::from(ball), Friction::ZERO, LinearVelocity(Vec2::new(side * -120.0, lift))),
        (Hitbox::new(ball, HURT), Hurtable::default()),
    ));
}

type FreeBoxer = (With<HitSprite>, Without<Move>, Without<Ball>);

/// He turns to a ball that comes near, and jabs if it is high or sweeps if it is low.
fn strike(
    mut commands: Commands,
    mut boxer: Single<(Entity, &mut Transform), FreeBoxer>,
    balls: Query<(&Transform, &LinearVelocity), With<Ball>>,
) {
    let mut coming = balls.iter().filter(|(place, velocity)| place.translation.x * velocity.x < 0.0);
    if let Some((ball, _)) = coming.find(|(place, _)| place.translation.x.abs() < REACH - place.translation.y / 4.0) {
        boxer.1.scale.x = ball.translation.x.signum();
        let clip = if ball.translation.y > 20.0 { "jab" } else { "sweep" };
        commands.entity(boxer.0).insert(Move::of(clip).striking([Attack::new(1.0).hit_stop(0.15)]));
    }
}

fn knock_away(hit: On<Hit>, mut balls: Query<(&Transform, &mut LinearVelocity)>) -> Result {
    let (place, mut velocity) = balls.get_mut(hit.victim)?;
    info!("a ball is hit at {:.0}", place.translation.truncate());
    velocity.0 = Vec2::new(90f32.copysign(place.translation.x), 220.0);
    Ok(())
}

fn sweep_up(mut commands: Commands, balls: Query<(Entity, &Transform), With<Ball>>) {
    balls.iter().filter(|(_, place)| place.translation.y < -99.0).for_each(|(ball, _)| commands.entity(ball).despawn());
}
