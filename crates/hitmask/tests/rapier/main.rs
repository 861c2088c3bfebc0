//! Solids, and rapier's world underneath them.

mod access;
mod adopted;
mod attached;
mod blocking;
mod character;
mod coasting;
mod hooks;
mod joints;
mod levels;
mod matrix;
mod noticed;
mod reshaped;
mod resting;
mod rollback;
mod shapes;
mod sleep;
mod speed;
mod traps;

/// What all these tests use. That it compiles shows that the two preludes go together.
mod kit {
    pub use hitmask::prelude::*;
    pub use hitmask::rapier3d::prelude::*;
    pub use hitmask::{BodyKind, Error, Event, LostReason, Shape};

    groups! { pub PLAYER = 0, pub GROUND = 1, pub WALL = 2, pub ZONE = 3, pub CRATE = 4, pub MONSTER = 6 }

    pub const DT: f32 = 1.0 / 60.0;

    /// A world that reports every pair, and its floor, whose top is at y = 0.
    pub fn with_floor() -> (HitWorld, ActorId) {
        let mut world = weightless();
        world.set_gravity(Vec3::Y * -9.81).unwrap();
        let slab = Volume::cuboid(Vec3::new(50.0, 0.5, 50.0), GROUND).solid();
        let floor = world.spawn(Actor::fixed().at(Vec3::Y * -0.5).volume(slab)).unwrap();
        (world, floor)
    }

    /// An empty world that reports every pair.
    pub fn weightless() -> HitWorld {
        let mut world = HitWorld::new();
        world.report(Groups::all(), Groups::all());
        world.set_gravity(Vec3::ZERO).unwrap();
        world
    }

    /// A dynamic solid cube of 1 m.
    pub fn crate_at(position: Vec3) -> Actor {
        Actor::dynamic().at(position).volume(Volume::cuboid(Vec3::splat(0.5), CRATE).solid())
    }

    pub fn zone_at(position: Vec3) -> Actor {
        Actor::fixed().at(position).volume(Volume::sphere(0.5, ZONE))
    }

    /// Steps, and gives `None` for each `Found` and the reason of each `Lost`.
    pub fn run(world: &mut HitWorld, steps: usize) -> Vec<Option<LostReason>> {
        let mut story = Vec::new();
        for _ in 0..steps {
            world.step(DT).unwrap();
            story.extend(world.events().iter().map(|event| match event {
                Event::Lost(_, reason) => Some(*reason),
                _ => None,
            }));
        }
        story
    }

    pub const FOUND: Option<LostReason> = None;
    pub const SEPARATED: Option<LostReason> = Some(LostReason::Separated);
    pub const REMOVED: Option<LostReason> = Some(LostReason::Removed);
    pub const DISABLED: Option<LostReason> = Some(LostReason::Disabled);

    /// A crate that has fallen asleep on the floor: the world, the floor and the crate.
    pub fn asleep() -> (HitWorld, ActorId, ActorId) {
        let (mut world, floor) = with_floor();
        let sleeper = world.spawn(crate_at(Vec3::Y * 0.5)).unwrap();
        assert_eq!(run(&mut world, 200), [FOUND]);
        assert!(body(&world, sleeper).is_sleeping());
        (world, floor, sleeper)
    }

    pub fn position(world: &HitWorld, actor: ActorId) -> Vec3 {
        world.pose(actor).unwrap().translation
    }

    pub fn body(world: &HitWorld, actor: ActorId) -> &RigidBody {
        &world.rapier().bodies[world.body_handle(actor).unwrap()]
    }

    pub fn volume(world: &HitWorld, actor: ActorId) -> VolumeId {
        world.volumes(actor).next().unwrap()
    }

    pub fn collider(world: &HitWorld, actor: ActorId) -> ColliderHandle {
        world.collider_handle(volume(world, actor)).unwrap()
    }

    /// The actor that rapier's own ray hits first, straight down from 2 m above a point.
    pub fn under(world: &HitWorld, point: Vec3) -> Option<ActorId> {
        let ray = Ray::new(point + Vec3::Y * 2.0, Vec3::NEG_Y);
        let (collider, _) = world.rapier().cast_ray(&ray, 2.0, true, QueryFilter::new())?;
        world.actor_of(world.volume_of_collider(collider)?)
    }
}
