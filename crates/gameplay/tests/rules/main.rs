//! The rules of hit states and combat, each checked through a real world.

mod bookkeeping;
mod clocks;
mod defaults;
mod details;
mod hit_state;
mod moves;
mod own_time;
mod parts;
mod stage;
mod step_rates;
mod swings;
mod timing;
mod verdicts;

use hitmask_gameplay::{Attack, Combat, Hit, HitState, Victim};
use hitmask_physics::{Actor, ActorId, HitWorld, Vec3, Volume, VolumeId, groups};

groups! { WALL = 2, BLADE = 5, BODY = 6, SENSOR = 7 }

const TICK: f32 = 1.0 / 60.0;
const RATES: [u32; 4] = [15, 30, 60, 240];

fn x(x: f32) -> Vec3 {
    Vec3::X * x
}

fn healthy() -> HitState {
    HitState::new().with_health(100.0).unwrap()
}

fn victims_of(hits: &[Hit]) -> Vec<ActorId> {
    hits.iter().map(|hit| hit.victim).collect()
}

struct Fight {
    world: HitWorld,
    combat: Combat,
}

impl Fight {
    fn new() -> Self {
        let mut world = HitWorld::inline();
        world.report(BLADE, BODY);
        Self { combat: Combat::new(&world), world }
    }

    fn victim(&mut self, actor: Actor, victim: impl Into<Victim>) -> ActorId {
        let actor = self.world.spawn(actor).unwrap();
        self.combat.add_victim(&self.world, actor, victim).unwrap();
        actor
    }

    /// A ball of radius 0.5 with 100 health.
    fn enemy(&mut self, place: Vec3) -> ActorId {
        self.victim(Actor::kinematic().at(place).volume(Volume::sphere(0.5, BODY)), healthy())
    }

    fn weapon(&mut self, actor: Actor, attack: Attack) -> ActorId {
        let actor = self.world.spawn(actor).unwrap();
        self.start(actor, attack);
        actor
    }

    /// A swept ball of radius 0.1.
    fn blade(&mut self, place: Vec3, attack: Attack) -> ActorId {
        self.weapon(Actor::kinematic().at(place).volume(Volume::sphere(0.1, BLADE).swept()), attack)
    }

    /// A ball of radius 5 at the origin.
    fn blast(&mut self, attack: Attack) -> ActorId {
        self.weapon(Actor::fixed().volume(Volume::sphere(5.0, BLADE)), attack)
    }

    fn start(&mut self, weapon: ActorId, attack: Attack) {
        self.combat.start_attack(&self.world, weapon, attack).unwrap();
    }

    fn step(&mut self, dt: f32) -> Vec<Hit> {
        self.world.step(dt).unwrap();
        self.combat.update(&self.world).unwrap()
    }

    fn run(&mut self, steps: u32, rate: u32) -> Vec<Hit> {
        (0..steps).flat_map(|_| self.step(1.0 / rate as f32)).collect()
    }

    fn swing_to(&mut self, weapon: ActorId, place: Vec3) -> Vec<Hit> {
        self.world.move_to(weapon, place).unwrap();
        self.step(TICK)
    }

    fn state(&mut self, victim: ActorId) -> &mut HitState {
        self.combat.state_mut(victim).unwrap()
    }

    fn health(&self, victim: ActorId) -> f32 {
        self.combat.state(victim).unwrap().health().unwrap()
    }

    fn volume(&self, actor: ActorId, place: usize) -> VolumeId {
        self.world.volumes(actor).nth(place).unwrap()
    }
}
