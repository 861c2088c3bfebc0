//! Hitboxes on bodies that avian moves.

use avian3d::prelude::*;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitmask::prelude::*;

groups! { SHELL = 0, ENEMY = 1 }

#[test]
fn a_fast_body_hits_a_thin_enemy_and_flies_on() {
    for plugin in [HitmaskPlugin::default(), HitmaskPlugin::new(FixedPostUpdate)] {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), MeshPlugin))
            .add_plugins((PhysicsPlugins::default(), plugin.report(SHELL, ENEMY)))
            .configure_sets(FixedPostUpdate, HitmaskSystems.after(PhysicsSystems::Writeback))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .finish();

        let world = app.world_mut();
        let sheet = Hitbox::new(Cuboid::new(0.01, 2.0, 2.0), ENEMY);
        let enemy = world.spawn((Transform::from_xyz(10.0, 0.0, 0.0), sheet, Hurtable::health(100.0))).id();
        let body = (RigidBody::Dynamic, Collider::sphere(0.05), LinearVelocity(Vec3::X * 300.0));
        let shell = world.spawn((body, Hitbox::new(Sphere::new(0.05), SHELL).swept(), Attack::new(20.0))).id();

        (0..10).for_each(|_| app.update());
        assert_eq!(app.world().get::<Hurtable>(enemy).unwrap().health, 80.0);
        assert!(app.world().get::<Transform>(shell).unwrap().translation.x > 30.0);
    }
}
