//! A headless game for the tests to play, and the names that they all use.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::system::RunSystemOnce;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

pub use bevy_app::prelude::*;
pub use bevy_asset::prelude::*;
pub use bevy_ecs::entity_disabling::Disabled;
pub use bevy_ecs::prelude::*;
pub use bevy_hitmask::prelude::*;
pub use bevy_math::prelude::*;
pub use bevy_shape::prelude::*;
pub use bevy_time::prelude::*;
pub use bevy_transform::prelude::*;

groups! { pub WEAPON = 0, pub ENEMY = 1, pub WALL = 2 }

/// The importer's test models.
pub const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/models");

/// It derefs to its world.
pub struct Game {
    pub app: App,
}

/// The messages and the warnings of one frame.
#[derive(Debug, Default, PartialEq)]
pub struct Frame {
    pub found: Vec<TouchFound>,
    pub lost: Vec<TouchLost>,
    pub hits: Vec<Hit>,
    pub stops: Vec<SweepStopped>,
    pub marks: Vec<MarkReached>,
    pub ready: Vec<Entity>,
    pub warnings: Vec<String>,
}

thread_local! {
    /// What the test on this thread has logged.
    static LOG: RefCell<Vec<String>> = RefCell::default();
}

struct LogWriter;

impl std::io::Write for LogWriter {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        LOG.with_borrow_mut(|log| log.push(String::from_utf8_lossy(line).into()));
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Game {
    /// Weapons touch enemies, at 60 frames a second.
    pub fn new() -> Self {
        Self::with(HitmaskPlugin::default().report_contacts(WEAPON, ENEMY))
    }

    pub fn with(plugin: HitmaskPlugin) -> Self {
        Self::build(plugin, MODELS, ())
    }

    /// The first frame of an app takes no time. It has been run.
    pub fn build<M>(plugin: HitmaskPlugin, assets: &str, more: impl bevy_app::Plugins<M>) -> Self {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_ansi(false).without_time();
        _ = tracing::subscriber::set_global_default(log.with_writer(|| LogWriter).finish());

        let mut app = App::new();
        let assets = AssetPlugin { file_path: assets.into(), ..AssetPlugin::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, plugin)).add_plugins(more);
        app.finish();
        let mut game = Self { app }.at_rate(60);
        game.frame();
        game
    }

    pub fn at_rate(mut self, frames_a_second: u32) -> Self {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_a_second));
        self
    }

    pub fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.entity_mut(entity).insert(bundle);
    }

    pub fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.get_mut(entity).unwrap()
    }

    /// Sets its translation, as a game's system does.
    pub fn put(&mut self, entity: Entity, x: f32, y: f32, z: f32) {
        self.edit::<Transform>(entity).translation = Vec3::new(x, y, z);
    }

    pub fn turn(&mut self, entity: Entity, degrees_about_y: f32) {
        self.edit::<Transform>(entity).rotation = Quat::from_rotation_y(degrees_about_y.to_radians());
    }

    pub fn frame(&mut self) -> Frame {
        self.app.update();
        Frame {
            found: self.drain(),
            lost: self.drain(),
            hits: self.drain(),
            stops: self.drain(),
            marks: self.drain(),
            ready: self.drain::<HitModelReady>().iter().map(|it| it.entity).collect(),
            warnings: LOG.take(),
        }
    }

    /// All that comes of so many frames.
    pub fn frames(&mut self, count: u32) -> Frame {
        (0..count).map(|_| self.frame()).fold(Frame::default(), |mut all, frame| {
            all.found.extend(frame.found);
            all.lost.extend(frame.lost);
            all.hits.extend(frame.hits);
            all.stops.extend(frame.stops);
            all.marks.extend(frame.marks);
            all.ready.extend(frame.ready);
            all.warnings.extend(frame.warnings);
            all
        })
    }

    pub fn ask<T: 'static>(&mut self, question: impl Fn(&HitQuery) -> T + Send + Sync + 'static) -> T {
        self.run_system_once(move |query: HitQuery| question(&query)).unwrap()
    }

    /// The enemies that hold this point, in the order of their ids.
    pub fn enemies_at(&mut self, point: Vec3) -> Vec<Entity> {
        let hits = self.ask(move |query| query.shape(Sphere::new(1e-3), point, ENEMY).all().unwrap());
        sorted(hits.iter().map(|hit| hit.side.entity))
    }

    pub fn masks(&self, entity: Entity) -> HitMasks {
        *self.get(entity).unwrap()
    }

    pub fn health(&self, entity: Entity) -> f32 {
        self.get::<Hurtable>(entity).unwrap().health
    }

    fn drain<M: Message>(&mut self) -> Vec<M> {
        self.resource_mut::<Messages<M>>().drain().collect()
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

impl Frame {
    /// What began to touch this entity, in order.
    pub fn found_by(&self, entity: Entity) -> Vec<Entity> {
        self.found.iter().filter(|touch| touch.entity == entity).map(|touch| touch.other.entity).collect()
    }

    pub fn lost_by(&self, entity: Entity) -> Vec<(Entity, LostReason)> {
        self.lost.iter().filter(|touch| touch.entity == entity).map(|it| (it.other.entity, it.reason)).collect()
    }

    pub fn victims(&self) -> Vec<Entity> {
        self.hits.iter().map(|hit| hit.victim).collect()
    }

    #[track_caller]
    pub fn assert_quiet(&self) {
        assert_eq!(*self, Self { ready: self.ready.clone(), ..Self::default() });
    }

    #[track_caller]
    pub fn assert_warns_once(&self, words: &[&str]) {
        let [warning] = &self.warnings[..] else { panic!("expected one warning: {:?}", self.warnings) };
        assert!(words.iter().all(|word| warning.contains(word)), "expected {words:?} in {warning}");
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

/// A ball with a radius of half a metre.
pub fn enemy() -> Hitbox {
    Hitbox::new(Sphere::new(0.5), ENEMY)
}

/// A tiny swept ball.
pub fn arrow() -> Hitbox {
    Hitbox::new(Sphere::new(0.02), WEAPON).swept()
}

/// A swept rod that reaches two metres along X from its entity.
pub fn blade() -> Hitbox {
    Hitbox::new(Cuboid::new(2.0, 0.04, 0.04), WEAPON).at(Vec3::X).swept()
}

/// A thin enemy that a [`blade`] at the origin meets when it has turned so far about Y, with its last tenth.
pub fn post(degrees: f32) -> impl Bundle {
    let place = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X * 1.9;
    (Transform::from_translation(place), Hitbox::new(Capsule3d::new(0.02, 1.0), ENEMY), Hurtable::default())
}

pub fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(entities);
    entities.sort();
    entities
}
