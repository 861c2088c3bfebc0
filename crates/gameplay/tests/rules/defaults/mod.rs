//! The rules of a fight under default settings, each at four step rates and with the fighters spawned in either order.

mod fighters;
mod grabs;
mod hit_stops;
mod misses;
mod motion;
mod parts;
mod past;
mod queues;
mod root_motion;
mod shots;
mod spans;
mod time;
mod walls;
mod weapons;

use hitmask_gameplay::{Guard, HitOutcome, Move, PartRule, Projectile, Reaction, Verdict};
use hitmask_physics::{Clip, Error, NodeId, Placement, Propagation, Query, Shape, TreeNode, VolumeTree};

use crate::stage::land;
use crate::*;

/// A fight at one step rate, and in one order of spawning.
struct Bout {
    fight: Fight,
    rate: u32,
    is_reversed: bool,
}

impl std::ops::Deref for Bout {
    type Target = Fight;

    fn deref(&self) -> &Fight {
        &self.fight
    }
}

impl std::ops::DerefMut for Bout {
    fn deref_mut(&mut self) -> &mut Fight {
        &mut self.fight
    }
}

fn bouts() -> impl Iterator<Item = Bout> {
    [15, 30, 60, 144].into_iter().flat_map(|rate| [false, true].map(|order| (rate, order))).map(
        |(rate, is_reversed)| {
            println!("at {rate} steps a second, {}", if is_reversed { "reversed" } else { "in order" });
            Bout { fight: Fight::new(), rate, is_reversed }
        },
    )
}

/// A ball of 0.3 m, with a fist of 0.1 m that walls stop, as an actor on his hand.
#[derive(Clone)]
struct Boxer {
    actor: ActorId,
    fist: ActorId,
    tree: VolumeTree,
    hand: NodeId,
}

impl Boxer {
    /// A move of one second, in which his hand goes through these places along X.
    fn reaching<const N: usize>(&self, keys: [(f32, f32); N]) -> Move {
        let keys = keys.map(|(time, place)| (time, x(place)));
        Move::of(&Clip::builder(&self.tree).keys(self.hand, keys).duration(1.0).build().unwrap())
    }

    /// His fist goes out to `reach` in the 0.2 s from `start`, and strikes all that while.
    fn punch(&self, start: f32, reach: f32, attack: Attack) -> Move {
        self.reaching([(start, 0.0), (start + 0.2, reach)]).window(start..start + 0.2, self.fist, attack)
    }
}

/// A tree of balls, each with its name, its place and its radius.
fn balls<const N: usize>(parts: [(&str, Vec3, f32); N]) -> VolumeTree {
    let mut nodes = VolumeTree::builder();
    for (name, place, radius) in parts {
        nodes.add(None, TreeNode::new(name).at(place).bound(Shape::sphere(radius), Propagation::None));
    }
    nodes.build().unwrap()
}

impl Bout {
    /// Spawns two things, in this bout's order.
    fn both<A, B>(&mut self, a: impl FnOnce(&mut Self) -> A, b: impl FnOnce(&mut Self) -> B) -> (A, B) {
        if self.is_reversed {
            let second = b(self);
            (a(self), second)
        } else {
            (a(self), b(self))
        }
    }

    fn boxer(&mut self, place: impl Placement, state: HitState) -> Boxer {
        let mut nodes = VolumeTree::builder();
        nodes.add(None, TreeNode::new("Torso").bound(Shape::sphere(0.3), Propagation::None));
        let hand = nodes.add(None, TreeNode::new("Hand"));
        let tree = nodes.build().unwrap();
        let actor = self.victim(Actor::kinematic().at(place).volume(Volume::tree(&tree, BODY)), state);
        let (body, fist) = (self.volume(actor, 0), Volume::sphere(0.1, BLADE).stopped_by(WALL));
        let fist = self.world.spawn(Actor::kinematic().volume(fist)).unwrap();
        self.world.attach_to_node(fist, body, hand, Vec3::ZERO).unwrap();
        Boxer { actor, fist, tree, hand }
    }

    /// One at the origin, and one a metre along X.
    fn boxers(&mut self, state: HitState) -> (Boxer, Boxer) {
        self.both(|it| it.boxer(x(0.0), state.clone()), |it| it.boxer(x(1.0), state.clone()))
    }

    fn figure(&mut self, place: Vec3, tree: &VolumeTree, victim: impl Into<Victim>) -> ActorId {
        self.victim(Actor::kinematic().at(place).volume(Volume::tree(tree, BODY)), victim)
    }

    /// A ball that walls stop, which flies, or stands as a blast or a fire.
    fn ball(&mut self, place: Vec3, velocity: Vec3, radius: f32, attack: Attack) -> ActorId {
        let volume = Volume::sphere(radius, BLADE).stopped_by(WALL);
        self.weapon(Actor::kinematic().at(place).velocity(velocity).volume(volume), attack)
    }

    fn wall(&mut self, middle: Vec3, half_sides: [f32; 3]) -> ActorId {
        self.world.spawn(Actor::fixed().at(middle).volume(Volume::cuboid(half_sides.into(), WALL))).unwrap()
    }

    fn begin(&mut self, actor: ActorId, played: &Move) {
        let Fight { world, combat } = &mut self.fight;
        combat.play(world, actor, played, 1.0).unwrap();
    }

    /// Queues a move that is asked for so many seconds from now.
    fn queue(&mut self, actor: ActorId, played: &Move, delay: f32) {
        let Fight { world, combat } = &mut self.fight;
        combat.queue_after(world, actor, played, 1.0, delay).unwrap();
    }

    /// Calls combat with the world.
    fn with<T>(&mut self, call: impl FnOnce(&mut Combat, &mut HitWorld) -> Result<T, Error>) -> T {
        call(&mut self.fight.combat, &mut self.fight.world).unwrap()
    }

    /// The tag and the time in whole milliseconds of each mark that is reached in the next second.
    fn marks(&mut self) -> Vec<(u64, u32)> {
        let rate = self.rate;
        let step = |_| {
            self.steps(1);
            self.combat.marks().iter().map(|mark| (mark.tag, (mark.time * 1e3).round() as u32)).collect::<Vec<_>>()
        };
        (0..rate).flat_map(step).collect()
    }

    #[track_caller]
    fn assert_at(&self, actor: ActorId, expected: Vec3) {
        let place = self.world.position(actor).unwrap();
        assert!(place.abs_diff_eq(expected, 1e-3), "it is at {place}, and not at {expected}");
    }

    fn dt(&self) -> f32 {
        1.0 / self.rate as f32
    }

    fn judged_steps(&mut self, count: u32, mut judge: impl FnMut(&mut Hit) -> Verdict) -> Vec<Hit> {
        let (dt, Fight { world, combat }) = (self.dt(), &mut self.fight);
        (0..count).flat_map(|_| combat.step(world, dt, &mut judge).unwrap()).collect()
    }

    fn steps(&mut self, count: u32) -> Vec<Hit> {
        self.judged_steps(count, land)
    }

    fn second(&mut self) -> Vec<Hit> {
        self.steps(self.rate)
    }
}

fn outcomes(hits: &[Hit]) -> Vec<(ActorId, HitOutcome)> {
    hits.iter().map(|hit| (hit.victim, hit.outcome)).collect()
}

/// Each hit's part, and its time in whole milliseconds.
fn struck(hits: &[Hit]) -> Vec<(&str, u32)> {
    hits.iter().map(|hit| (hit.part.as_deref().unwrap_or_default(), (hit.time * 1e3).round() as u32)).collect()
}

/// Each hit's time in whole milliseconds.
fn times(hits: &[Hit]) -> Vec<u32> {
    struck(hits).into_iter().map(|(_, time)| time).collect()
}

fn stunnable() -> HitState {
    healthy().with_stun(0.6).unwrap()
}
