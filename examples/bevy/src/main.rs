//! A soldier marches on the spot, between a swordsman and a hail of arrows. Each hit is logged and marked.
//!
//! In this folder: `cargo run`. Space switches the gizmos off and on.

use std::f32::consts::FRAC_PI_4;
use std::time::Duration;

use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy::world_serialization::WorldInstanceReady;
use bevy_hitmask::prelude::*;

groups! { WEAPON = 0, ENEMY = 1, WALL = 2 }

/// The soldier has `ABV` proxies. The dummy has none, and so is fitted.
const MODELS: &str = "../../crates/import/tests/models";
const SOLDIER: &str = "soldier.glb";
const DUMMY: &str = "dummy.glb";

/// Metres a second. At 60 frames a second an arrow jumps farther than the soldier is wide.
const ARROW_SPEED: f32 = 40.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: MODELS.into(), ..default() }))
        .add_plugins((HitmaskPlugin::default().report_contacts(WEAPON, ENEMY), HitGizmosPlugin))
        .add_systems(Startup, (spawn_stage, spawn_figures))
        .add_systems(Update, (shoot.run_if(on_timer(Duration::from_millis(300))), fly, slash, expire, switch_gizmos))
        .add_observer(stick_in_the_soldier)
        .add_observer(stick_in_the_wall)
        .run()
}

/// An arrow in flight.
#[derive(Component)]
struct Flying;

/// Despawns its entity when it runs out.
#[derive(Component)]
struct Lifetime(Timer);

/// The one clip of a figure.
#[derive(Component, Clone)]
struct Clip {
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
}

#[derive(Component)]
struct Swordsman {
    sword: Entity,
    /// The entity in his scene that has the `AnimationPlayer`.
    player: Entity,
}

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
        let (graph, node) = AnimationGraph::from_clip(assets.load(GltfAssetLabel::Animation(0).from_asset(file)));
        let scene = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file)));
        (scene, HitModel::new(assets.load(file), ENEMY), Clip { graph: assets.add(graph), node })
    };
    commands.spawn((figure(SOLDIER), Hurtable::default().part("Head", 3.0))).observe(start_marching).observe(mark_hit);
    let place = Transform::from_xyz(-1.3, 0.0, -0.6).looking_to(Vec3::NEG_X, Vec3::Y);
    commands.spawn((figure(DUMMY), place)).observe(take_up_a_sword);
}

fn look(assets: &AssetServer, mesh: impl Into<Mesh>, colour: Srgba) -> impl Bundle {
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(StandardMaterial::from_color(colour))))
}

fn start_marching(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (clips, children): (Query<&Clip>, Query<&Children>),
    mut players: Query<&mut AnimationPlayer>,
) -> Result {
    let clip = clips.get(ready.entity)?;
    let player = children.iter_descendants(ready.entity).find(|&it| players.contains(it)).ok_or("no animations")?;
    players.get_mut(player)?.play(clip.node).repeat();
    commands.entity(player).insert(AnimationGraphHandle(clip.graph.clone()));
    Ok(())
}

/// The sword is a child of the hand. So it follows the arc of each joint above it, and never hits its own wielder.
fn take_up_a_sword(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    assets: Res<AssetServer>,
    (clips, children, names): (Query<&Clip>, Query<&Children>, Query<&Name>),
    players: Query<(), With<AnimationPlayer>>,
) -> Result {
    let blade = Cuboid::new(0.05, 0.9, 0.015);
    let hand = find_bone(ready.entity, "Hand.R", &children, &names).ok_or("no right hand")?;
    let held = (Transform::from_xyz(0.0, 0.38, 0.32).with_rotation(Quat::from_rotation_x(FRAC_PI_4)), ChildOf(hand));
    let sword = commands.spawn((look(&assets, blade, css::SILVER), held, Hitbox::new(blade, WEAPON).swept())).id();

    let player = children.iter_descendants(ready.entity).find(|&it| players.contains(it)).ok_or("no animations")?;
    commands.entity(player).insert(AnimationGraphHandle(clips.get(ready.entity)?.graph.clone()));
    commands.entity(ready.entity).insert(Swordsman { sword, player });
    Ok(())
}

fn find_bone(figure: Entity, bone: &str, children: &Query<&Children>, names: &Query<&Name>) -> Option<Entity> {
    children.iter_descendants(figure).find(|&it| names.get(it).is_ok_and(|name| name.as_str() == bone))
}

/// The clip and the move start together. The plugin removes the move when it is over, and the next one starts.
fn slash(
    mut commands: Commands,
    idle: Query<(Entity, &Swordsman, &Clip), Without<Move>>,
    mut players: Query<&mut AnimationPlayer>,
) -> Result {
    for (entity, swordsman, clip) in &idle {
        players.get_mut(swordsman.player)?.start(clip.node);
        commands.entity(entity).insert(Move::new(1.2).window(0.3..0.55, swordsman.sword, Attack::new(15.0)));
    }
    Ok(())
}

fn shoot(mut commands: Commands, assets: Res<AssetServer>, mut shots: Local<u32>) {
    *shots += 1;
    let (across, up) = ((*shots as f32 * 2.4).sin(), (*shots as f32 * 1.3).sin());
    let target = Vec3::new(0.45 * across, 1.15 + 0.6 * up, 0.0);
    commands.spawn((
        Transform::from_xyz(0.0, 1.4, 12.0).looking_at(target, Vec3::Y),
        Hitbox::new(Sphere::new(0.02), WEAPON).stopped_by(WALL),
        Attack::new(20.0).max_targets(1),
        Flying,
        Lifetime(Timer::from_seconds(4.0, TimerMode::Once)),
        Visibility::default(),
        children![(look(&assets, Cuboid::new(0.015, 0.015, 0.6), css::GOLD), Transform::from_xyz(0.0, 0.0, 0.25))],
    ));
}

fn fly(time: Res<Time>, arrows: Query<&mut Transform, With<Flying>>) {
    for mut arrow in arrows {
        let step = arrow.forward() * ARROW_SPEED * time.delta_secs();
        arrow.translation += step;
    }
}

fn mark_hit(hit: On<Hit>, mut commands: Commands, assets: Res<AssetServer>) {
    info!("{} to the {:?}", hit.damage, hit.part);
    if let Some(contact) = hit.contact {
        let lifetime = Lifetime(Timer::from_seconds(0.4, TimerMode::Once));
        commands.spawn((
            look(&assets, Sphere::new(0.05), css::RED),
            Transform::from_translation(contact.point),
            lifetime,
        ));
    }
}

/// An arrow that lands becomes a child of the bone that it struck.
fn stick_in_the_soldier(
    hit: On<Hit>,
    mut commands: Commands,
    (children, names, places): (Query<&Children>, Query<&Name>, Query<&GlobalTransform>),
    arrows: Query<&Transform, With<Flying>>,
) -> Result {
    let (Ok(arrow), Some(contact), Some(part)) = (arrows.get(hit.weapon), hit.contact, &hit.part) else {
        return Ok(());
    };
    let bone = find_bone(hit.victim, part, &children, &names).ok_or("no such bone")?;
    let on_bone = GlobalTransform::from(arrow.with_translation(contact.point)).reparented_to(places.get(bone)?);
    commands.entity(hit.weapon).remove::<(Flying, Hitbox, Attack)>().insert((on_bone, ChildOf(bone)));
    Ok(())
}

fn stick_in_the_wall(stop: On<SweepStopped>, mut commands: Commands, mut arrows: Query<&mut Transform, With<Flying>>) {
    if let Ok(mut arrow) = arrows.get_mut(stop.entity) {
        arrow.translation = stop.position;
        commands.entity(stop.entity).remove::<(Flying, Hitbox, Attack)>();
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
