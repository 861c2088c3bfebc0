//! Times a frame of 10,000 moving hitboxes through the plugin, beside the same frame through the library alone.
//!
//! `cargo bench -p bevy_hitmask`

use std::hint::black_box;
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_hitmask::hitmask::{Actor, ActorId, Error, HitWorld, Poller, Pose3, Volume};
use bevy_hitmask::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_shape::prelude::Capsule3d;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

groups! { RED = 0, BLUE = 1 }

const WALKERS: usize = 10_000;
const RADIUS: f32 = 0.4;
const HALF_LENGTH: f32 = 0.5;
const DT: f32 = 1.0 / 60.0;
/// The two sides take turns, so that a busy machine slows both alike.
const TURNS: usize = 60;
const FRAMES_A_TURN: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    None,
    Plain,
    Swept,
}

/// A member of one of two teams, who walks in a circle.
struct Walker {
    centre: Vec3,
    start_angle: f32,
    groups: Groups,
}

impl Walker {
    fn pose(&self, frame: usize) -> Pose3 {
        let rotation = Quat::from_rotation_y(self.start_angle + frame as f32 * DT);
        Pose3::from_parts(self.centre + rotation * Vec3::X * 3.0, rotation)
    }
}

/// A way to move every walker, step, and bring the masks up to date.
trait Side {
    /// Returns how many touches began. With no poses, nobody moves.
    fn frame(&mut self, poses: &[Pose3]) -> Result<usize, Error>;
}

struct Library {
    world: HitWorld,
    poller: Poller,
    actors: Vec<ActorId>,
}

impl Library {
    fn new(walkers: &[Walker], is_swept: bool) -> Result<Self, Error> {
        let mut world = HitWorld::inline();
        let poller = Poller::with_event_capacity(&world, 0);
        world.report(RED, BLUE);
        let spawn = |walker: &Walker| {
            let volume = Volume::capsule(HALF_LENGTH, RADIUS, walker.groups);
            world.spawn(Actor::kinematic().at(walker.pose(0)).volume(if is_swept { volume.swept() } else { volume }))
        };
        let actors = walkers.iter().map(spawn).collect::<Result<_, _>>()?;
        Ok(Self { world, poller, actors })
    }
}

impl Side for Library {
    fn frame(&mut self, poses: &[Pose3]) -> Result<usize, Error> {
        self.actors.iter().zip(poses).try_for_each(|(&actor, &pose)| self.world.move_to(actor, pose))?;
        self.world.step(DT)?;
        black_box(self.poller.poll());
        Ok(self.world.stats().found)
    }
}

/// A whole `App::update`, in an app with no transform propagation.
struct Plugin {
    app: App,
    transforms: QueryState<(&'static Index, &'static mut Transform)>,
}

/// Which walker an entity is.
#[derive(Component)]
struct Index(usize);

impl Plugin {
    fn new(walkers: &[Walker], is_swept: bool) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, HitmaskPlugin::default().report(RED, BLUE)));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        for (index, walker) in walkers.iter().enumerate() {
            let mut hitbox = Hitbox::new(Capsule3d::new(RADIUS, 2.0 * HALF_LENGTH), walker.groups);
            hitbox.swept = is_swept;
            app.world_mut().spawn((Index(index), transform(walker.pose(0)), hitbox));
        }
        Self { transforms: app.world_mut().query(), app }
    }
}

impl Side for Plugin {
    fn frame(&mut self, poses: &[Pose3]) -> Result<usize, Error> {
        if !poses.is_empty() {
            self.transforms.iter_mut(self.app.world_mut()).for_each(|(index, mut it)| *it = transform(poses[index.0]));
        }
        self.app.update();
        // Each touch is told from both sides.
        Ok(self.app.world_mut().resource_mut::<Messages<TouchFound>>().drain().count() / 2)
    }
}

fn transform(pose: Pose3) -> Transform {
    Transform::from_translation(pose.translation).with_rotation(pose.rotation)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a row.
fn measure(name: &str, square_metres_each: f32, motion: Motion) -> Result<(), Error> {
    let (mut rng, width) = (fastrand::Rng::with_seed(1), (WALKERS as f32 * square_metres_each).sqrt());
    let walker = |index: usize| Walker {
        centre: Vec3::new(rng.f32(), 0.0, rng.f32()) * width,
        start_angle: rng.f32() * std::f32::consts::TAU,
        groups: [RED, BLUE][index % 2],
    };
    let walkers: Vec<Walker> = (0..WALKERS).map(walker).collect();
    let is_swept = motion == Motion::Swept;
    let mut sides: [&mut dyn Side; 2] = [&mut Library::new(&walkers, is_swept)?, &mut Plugin::new(&walkers, is_swept)];

    let mut turns = [Vec::new(), Vec::new()];
    let mut found = [0; 2];
    for turn in 0..TURNS {
        for (index, side) in sides.iter_mut().enumerate() {
            let mut times = Vec::new();
            for frame in turn * FRAMES_A_TURN..(turn + 1) * FRAMES_A_TURN {
                let poses: Vec<Pose3> =
                    walkers.iter().filter(|_| motion != Motion::None).map(|it| it.pose(frame)).collect();
                let start = Instant::now();
                found[index] += side.frame(&poses)?;
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            turns[index].push(median(times));
        }
    }
    assert_eq!(found[0], found[1], "the two must find the same touches");
    let ratio = median(turns[1].iter().zip(&turns[0]).map(|(plugin, library)| plugin / library).collect());
    let ([library, plugin], touches) = (turns.map(median), found[0] / (TURNS * FRAMES_A_TURN));
    println!("{name:<8} {touches:>17} {library:>12.3} {plugin:>11.3} {ratio:>6.2}");
    Ok(())
}

fn main() -> Result<(), Error> {
    println!("{:<8} {:>17} {:>12} {:>11} {:>6}", "", "touches a frame", "library, ms", "plugin, ms", "ratio");
    measure("crowd", 16.0, Motion::Plain)?;
    measure("dense", 2.0, Motion::Plain)?;
    measure("swept", 16.0, Motion::Swept)?;
    measure("at rest", 16.0, Motion::None)
}
