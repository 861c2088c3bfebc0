//! A soldier marches on the spot, between a swordsman and a hail of arrows. Each hit is logged and marked.
//!
//! In this folder: `cargo run`. Space switches the gizmos off and on.

use std::f32::consts::FRAC_PI_4;
use std::time::Duration;

use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_hitmask::prelude::*;

groups! { WEAPON = 0, ENEMY = 1, WALL = 2 }

/// The soldier has `ABV` proxies. The dummy has none, and so is fitted.
const MODELS: &str = "../../crates/import/tests/models";
const SOLDIER: &str = "soldier.glb";
const DUMMY: &str = "dummy.glb";

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: MODELS.into(), ..default() }))
        .add_plugins((HitmaskPlugin::default().report(WEAPON, ENEMY), HitGizmosPlugin))
        .add_systems(Startup, (spawn_stage, spawn_figures))
        .add_systems(Update, (shoot.run_if(on_timer(Duration::from_millis(300))), slash, expire, switch_gizmos))
        .add_observer(dress_arrow)
        .run()
}

/// Despawns its entity when it runs out.
#[derive(Component)]
struct Lifetime(Timer);

/// The move that he plays again and again.
#[derive(Component)]
struct Swordsman(Move);

#[derive(Component)]
struct Archer;

fn spawn_stage(mut commands: Commands, assets: Res<AssetServer>) {
    let eye = Transform::from_xyz(1.3, 1.8, 2.6).looking_at(Vec3::new(-0.4, 0.9, -0.3), Vec3::Y);
    commands.spawn((Camera3d::default(), eye));
    let sun = DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn(look(&assets, Plane3d::new(Vec3::Y, Vec2::splat(20.0)), css::DARK_SLATE_GRAY));

    let wall = Cuboid::new(2.4, 2.2, 0.1);
    commands.spawn((
        look(&assets, wall, css::SADDLE_BROWN),
        Transform::from_xyz(0.0, 1.1, -2.0),
        Hitbox::new(wall, WALL),
    ));
}

fn spawn_figures(mut commands: Commands, assets: Res<AssetServer>) {
    let figure = |file: &'static str| {
        (
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file))),
            HitModel::new(assets.load(file), ENEMY),
        )
    };
    commands.spawn((figure(SOLDIER), Hurtable::default().part("Head", 3.0))).observe(start_marching).observe(mark_hit);
    let place = Transform::from_xyz(-1.3, 0.0, -0.6).looking_to(Vec3::NEG_X, Vec3::Y);
    commands.spawn((figure(DUMMY), place)).observe(take_up_a_sword);
    commands.spawn(Archer);
}

fn look(assets: &AssetServer, mesh: impl Into<Mesh>, colour: Srgba) -> impl Bundle {
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(StandardMaterial::from_color(colour))))
}

fn first_clip(assets: &AssetServer, file: &'static str) -> Handle<AnimationClip> {
    assets.load(GltfAssetLabel::Animation(0).from_asset(file))
}

/// Bevy plays the march, and the soldier's hurtboxes follow his bones.
fn start_marching(
    ready: On<HitModelReady>,
    mut commands: Commands,
    (assets, children): (Res<AssetServer>, Query<&Children>),
    mut players: Query<&mut AnimationPlayer>,
) -> Result {
    let (graph, march) = AnimationGraph::from_clip(first_clip(&assets, SOLDIER));
    let player = children.iter_descendants(ready.entity).find(|&it| players.contains(it)).ok_or("no animations")?;
    players.get_mut(player)?.play(march).repeat();
    commands.entity(player).insert(AnimationGraphHandle(assets.add(graph)));
    Ok(())
}

/// The sword is a child of the hand. So it follows the arc of each joint above it, and never hits its own wielder.
fn take_up_a_sword(
    ready: On<HitModelReady>,
    mut commands: Commands,
    assets: Res<AssetServer>,
    hits: HitQuery,
) -> Result {
    let (blade, hand) = (Cuboid::new(0.05, 0.9, 0.015), hits.bone(ready.entity, "Hand.R").ok_or("no right hand")?);
    let held = (Transform::from_xyz(0.0, 0.38, 0.32).with_rotation(Quat::from_rotation_x(FRAC_PI_4)), ChildOf(hand));
    let sword = commands.spawn((look(&assets, blade, css::SILVER), held, Hitbox::new(blade, WEAPON))).id();
    let slash = Move::of(first_clip(&assets, DUMMY)).window(0.3..0.55, sword, Attack::new(15.0).hit_stop(0.25));
    commands.entity(ready.entity).insert(Swordsman(slash));
    Ok(())
}

/// The plugin plays the clip, freezes it at each hit, and starts the next slash at the instant that this one ends.
fn slash(mut commands: Commands, swordsmen: Query<(Entity, &Swordsman), Without<QueuedMove>>) {
    for (entity, Swordsman(slash)) in &swordsmen {
        commands.entity(entity).insert(QueuedMove::new(slash.clone()));
    }
}

/// At 60 frames a second an arrow jumps farther than the soldier is wide.
fn shoot(mut commands: Commands, archer: Single<Entity, With<Archer>>, mut shots: Local<u32>) {
    *shots += 1;
    let (across, up) = ((*shots as f32 * 2.4).sin(), (*shots as f32 * 1.3).sin());
    let (bow, target) = (Vec3::new(0.0, 1.4, 12.0), Vec3::new(0.45 * across, 1.15 + 0.6 * up, 0.0));
    let arrow = Projectile::new(Attack::new(20.0), WEAPON, 40.0).stopped_by(WALL).sticks_for(4.0);
    commands.entity(*archer).fire(arrow, bow, target - bow);
}

fn dress_arrow(added: On<Add<InFlight>>, mut commands: Commands, assets: Res<AssetServer>) {
    let shaft = look(&assets, Cuboid::new(0.015, 0.015, 0.6), css::GOLD);
    commands.entity(added.entity).with_child((shaft, Transform::from_xyz(0.0, 0.0, 0.25)));
}

fn mark_hit(hit: On<Hit>, mut commands: Commands, assets: Res<AssetServer>) {
    info!("{} to the {:?}", hit.damage, hit.part);
    if let Some(contact) = hit.contact {
        let (spark, lifetime) = (look(&assets, Sphere::new(0.05), css::RED), Timer::from_seconds(0.4, TimerMode::Once));
        commands.spawn((spark, Transform::from_translation(contact.point), Lifetime(lifetime)));
    }
}

fn expire(mut commands: Commands, time: Res<Time>, all: Query<(Entity, &mut Lifetime)>) {
    for (entity, mut lifetime) in all {
        if lifetime.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn switch_gizmos(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<HitGizmos>().0.enabled ^= keys.just_pressed(KeyCode::Space);
}
