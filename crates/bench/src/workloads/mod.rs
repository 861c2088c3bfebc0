//! The list of workloads: each one's scene, the engines that run it, and its targets.

pub mod arena;
mod hitscan;
mod melee;
mod mesh;
mod pile;
mod rollback;
mod soldiers;
mod stress;
mod swarm;
pub mod walk;

use std::rc::Rc;

use hitmask::Propagation;

pub use self::melee::Figure;
use crate::engines::{Delivery, Kind};
use crate::scene::{DT, Netcode, Scene};
use crate::targets::{Rival, Target};

/// Makes a scene of this size.
type Maker = fn(usize) -> Scene;

/// One engine in a workload.
#[derive(Clone)]
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub scene: Rc<dyn Fn(usize) -> Scene>,
}

#[derive(Clone)]
pub struct Workload {
    pub name: &'static str,
    /// The sets that it is run with. `default` is the one that runs when none is named.
    pub sets: &'static [&'static str],
    /// What the scene is made with: its walkers, boxes, spheres or triangles.
    pub size: usize,
    /// The frames that run before any is timed.
    pub warm_up: usize,
    pub frames: usize,
    /// Whether the engines move things alike, so that their events must agree.
    pub same_paths: bool,
    /// False if its variants are hitmask with less to do, whose events are not compared.
    pub same_work: bool,
    pub entries: Vec<Entry>,
    pub targets: Vec<Target>,
}

const THREADED: Kind = Kind::Hitmask(Delivery::Threaded);
const INLINE: Kind = Kind::Hitmask(Delivery::Inline);
const HITMASK: &[Kind] = &[THREADED, INLINE];
const PIPELINES: &[Kind] = &[Kind::RapierSensors, Kind::RapierCollision, Kind::Physx];
const QUERIES: &[Kind] = &[Kind::RapierQueries, Kind::PhysxQueries];

impl Workload {
    fn new(name: &'static str, size: usize, frames: usize) -> Self {
        let (entries, targets) = (Vec::new(), Vec::new());
        Self {
            name,
            sets: &["default"],
            size,
            warm_up: 30,
            frames,
            same_paths: true,
            same_work: true,
            entries,
            targets,
        }
    }

    fn sets(self, sets: &'static [&'static str]) -> Self {
        Self { sets, ..self }
    }

    fn warm_up(self, warm_up: usize) -> Self {
        Self { warm_up, ..self }
    }

    fn run(self, scene: impl Fn(usize) -> Scene + Clone + 'static, kinds: &[&[Kind]]) -> Self {
        kinds.concat().into_iter().fold(self, |workload, kind| workload.variant(kind.name(), kind, scene.clone()))
    }

    fn variant(mut self, name: &'static str, kind: Kind, scene: impl Fn(usize) -> Scene + 'static) -> Self {
        self.entries.push(Entry { name, kind, scene: Rc::new(scene) });
        self
    }

    fn aim(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    fn faster(self, times: f64, rival: Rival) -> Self {
        self.aim(Target::Faster { engine: THREADED.name(), rival, times })
    }

    fn faster_inline(self, times: f64, rival: Rival) -> Self {
        self.aim(Target::Faster { engine: INLINE.name(), rival, times })
    }

    /// The targets of a workload that neither spawns nor has rapier do anything.
    fn steady(self) -> Self {
        self.aim(Target::EvenFrames).aim(Target::NoAllocation)
    }
}

/// Every workload, in the order in which they run. `figure` is the one that duels in the melee.
pub fn all(figure: &Figure) -> Vec<Workload> {
    let mut all = arenas();
    all.extend(games());
    all.extend(swords(figure));
    all.extend(guns());
    all.extend(netcode(figure));
    all.extend(stresses());
    all.extend(promises());
    #[cfg(feature = "parallel")]
    all.extend(parallel());
    all
}

/// The best that rapier does with its own sensors. Triggers made by hand from its queries are shown beside it.
const RAPIER_BEST: Rival = Rival::Engine("rapier-collision");
const RAPIER_QUERIES: Rival = Rival::Engine("rapier-queries");
const PHYSX: Rival = Rival::Engine("physx");

fn arenas() -> Vec<Workload> {
    let arena = |name, size, frames| {
        let workload = Workload::new(name, size, frames).sets(&["default", "scaling"]);
        workload.run(arena::arena, &[HITMASK, PIPELINES, &[Kind::RapierQueries]]).steady()
    };
    vec![
        arena("arena-1k", 1000, 1000).faster(2.0, PHYSX),
        arena("arena-10k", 10_000, 200).warm_up(200).faster(5.0, RAPIER_BEST).faster(3.0, PHYSX),
        arena("arena-100k", 100_000, 100).warm_up(10).faster(5.0, RAPIER_BEST).faster(4.0, PHYSX),
        Workload::new("arena-1m", 1_000_000, 20)
            .sets(&["scaling"])
            .warm_up(3)
            .run(arena::arena, &[HITMASK, &[Kind::RapierCollision, Kind::Physx, Kind::RapierQueries]]),
    ]
}

fn games() -> Vec<Workload> {
    let solvers: &[Kind] = &[Kind::RapierSensors, Kind::Physx];
    vec![
        Workload::new("mixed", 10_000, 200)
            .warm_up(200)
            .run(arena::mixed, &[HITMASK, PIPELINES, &[Kind::RapierQueries]])
            .faster(3.0, PHYSX)
            .steady(),
        Workload::new("hills", 10_000, 200)
            .warm_up(200)
            .run(arena::hills, &[HITMASK, PIPELINES, &[Kind::RapierQueries]])
            .steady(),
        Workload::new("flat-arena", 10_000, 200)
            .warm_up(200)
            .run(arena::flat, &[HITMASK, &[Kind::Rapier2dSensors, Kind::Rapier2dCollision, Kind::Rapier2dQueries]])
            .faster(3.0, Rival::BestPeer)
            .steady(),
        Workload::new("idle", 100_000, 1000)
            .run(arena::idle, &[HITMASK, PIPELINES, &[Kind::RapierQueries]])
            .faster_inline(10.0, RAPIER_BEST)
            .steady(),
        Workload::new("swarm", 20_000, 100)
            .warm_up(10)
            .run(|size| swarm::swarm(size, false), &[HITMASK, solvers, QUERIES])
            .faster(2.0, RAPIER_QUERIES)
            .faster(4.0, PHYSX)
            .steady(),
        Workload::new("solid-arena", 10_000, 200)
            .run(arena::solid, &[HITMASK, &[Kind::RapierSensors, Kind::PhysxPushing]])
            .faster_inline(1.2, PHYSX)
            .faster(1.2, Rival::Engine("rapier-sensors")),
        Workload { same_paths: false, ..Workload::new("pile", 2000, 200) }
            .warm_up(90)
            .run(pile::pile, &[HITMASK, solvers, &[Kind::RapierNoTriggers]])
            .aim(Target::Within { engine: THREADED.name(), of: "rapier-no-triggers", percent: 6.0 }),
        // Neither peer's sensors sweep, so only their queries can do this work.
        Workload::new("swept-swarm", 20_000, 100)
            .run(|size| swarm::swarm(size, true), &[HITMASK, QUERIES, &[Kind::RapierOneCast]])
            .faster(3.0, Rival::BestPeer)
            .steady(),
        Workload::new("churn", 10_000, 100)
            .run(arena::churn, &[HITMASK, PIPELINES, QUERIES])
            .faster(3.0, Rival::BestPeer)
            .aim(Target::EvenFrames),
        Workload::new("soldiers", 1000, 200)
            .warm_up(600)
            .run(soldiers::as_trees, &[HITMASK])
            .run(soldiers::as_parts, &[PIPELINES, QUERIES])
            .faster_inline(2.5, RAPIER_QUERIES)
            .faster(3.0, Rival::BestPeer)
            .steady(),
    ]
}

/// How many figures a melee has.
pub const DUELLISTS: usize = 200;

fn swords(figure: &Figure) -> Vec<Workload> {
    let peer = Kind::ParryByHand;
    let melee = |name, scene: fn(usize, &Figure) -> Scene, times| {
        let figure = figure.clone();
        Workload::new(name, DUELLISTS, 600)
            .sets(&["default", "swords"])
            .warm_up(120)
            .run(move |size| scene(size, &figure), &[HITMASK, &[peer]])
            .aim(Target::Takes { peer: peer.name(), times })
    };
    let recorded = |records| {
        let figure = figure.clone();
        move |size| Scene { records, ..melee::duel(size, &figure, DT) }
    };
    vec![
        melee("duel", |size, figure| melee::duel(size, figure, 1.0 / 60.0), 1.0),
        melee("duel-30", |size, figure| melee::duel(size, figure, 1.0 / 30.0), 1.5),
        // By the end of its warm-up the recording is full, so each step also drops one.
        Workload::new("duel-recorded", DUELLISTS, 600)
            .sets(&["default", "swords"])
            .warm_up(620)
            .run(recorded(true), &[HITMASK])
            .variant("hitmask-unrecorded", THREADED, recorded(false))
            .variant("hitmask-inline-unrecorded", INLINE, recorded(false))
            .aim(Target::Within { engine: THREADED.name(), of: "hitmask-unrecorded", percent: 25.0 })
            .aim(Target::Takes { peer: "hitmask-inline-unrecorded", times: 1.25 })
            .aim(Target::Records { peer: "hitmask-inline-unrecorded", megabytes: 6.4 }),
        melee("melee", melee::melee, 1.7),
        melee("melee-apart", melee::apart, 1.0),
    ]
}

fn guns() -> Vec<Workload> {
    let peer = Kind::RapierRays.name();
    let hitscan = |name, scene, load, heap| {
        Workload::new(name, 500_000, 100)
            .warm_up(10)
            .run(scene, &[HITMASK, &[Kind::RapierRays]])
            .faster(1.8, Rival::Engine(peer))
            .aim(Target::Loads { peer, times: load })
            .aim(Target::Holds { peer, times: heap })
            .aim(Target::NoAllocation)
    };
    vec![
        hitscan("hitscan", (|size| hitscan::hitscan(size, false)) as Maker, 1.5, 1.0),
        hitscan("hitscan-solid", |size| hitscan::hitscan(size, true), 2.0, 1.3),
    ]
}

fn netcode(figure: &Figure) -> Vec<Workload> {
    let workload = |name, size, frames| Workload {
        same_work: false,
        ..Workload::new(name, size, frames).sets(&["default", "netcode"])
    };
    let rollback = |name, solid| {
        let workload = workload(name, 10_000, 600).run(move |boxes| rollback::rollback(boxes, solid), &[HITMASK]);
        workload.variant("hitmask-no-level", INLINE, move |_| rollback::rollback(0, solid))
    };
    let rays = |netcode| {
        let figure = figure.clone();
        move |size| hitscan::among_figures(size, &figure, netcode)
    };
    vec![
        rollback("rollback", false).aim(Target::Takes { peer: "hitmask-no-level", times: 3.0 }),
        rollback("rollback-solid", true).aim(Target::Takes { peer: "hitmask-no-level", times: 10.0 }),
        // A tenth of a second, and a little more, so that the figures are between two steps.
        workload("rewind", 500_000, 100)
            .warm_up(70)
            .run(rays(Netcode::Rewinds(6.3)), &[HITMASK])
            .variant("hitmask-present", INLINE, rays(Netcode::None))
            .aim(Target::Takes { peer: "hitmask-present", times: 2.0 })
            .aim(Target::HoldsMore { peer: "hitmask-present", megabytes: 4.0 }),
    ]
}

fn stresses() -> Vec<Workload> {
    let stress = |name, size, frames, scene| {
        let workload = Workload::new(name, size, frames).sets(&["default", "stress"]).warm_up(10);
        workload.run(scene, &[HITMASK, &[Kind::RapierCollision, Kind::RapierQueries]])
    };
    vec![
        stress("clump", 5000, 100, stress::clump as Maker),
        stress("sparse", 10_000, 100, stress::sparse),
        // Rapier's sensors take over a third of a second for each frame.
        stress("teleport", 10_000, 30, stress::teleport),
        stress("sizes", 10_000, 100, stress::sizes).faster_inline(1.2, RAPIER_QUERIES),
    ]
}

/// The workloads that set hitmask beside itself.
fn promises() -> Vec<Workload> {
    let bytes = |name, size| {
        let workload = Workload::new(name, size, 20).sets(&["default", "bytes"]);
        workload.run(arena::apart, &[&[THREADED]]).aim(Target::BytesPerActor(400.0))
    };
    vec![
        Workload::new("mesh", 50_000, 20)
            .warm_up(2)
            .variant("hitmask-obbs", INLINE, |size| mesh::mesh(size, Propagation::UseObbs))
            .variant("hitmask-triangles", INLINE, |size| mesh::mesh(size, Propagation::UseTriangles))
            .aim(Target::Faster { engine: "hitmask-obbs", rival: Rival::Engine("hitmask-triangles"), times: 50.0 }),
        Workload::new("still", 100_000, 2000)
            .variant("hitmask-100k", THREADED, arena::still)
            .variant("hitmask-1k", THREADED, |size| arena::still(size / 100))
            .aim(Target::Within { engine: "hitmask-100k", of: "hitmask-1k", percent: 25.0 }),
        bytes("bytes-10k", 10_000),
        // Just past a power of two, where tables that double have most to spare.
        bytes("bytes-66k", 66_000),
        bytes("bytes-100k", 100_000),
    ]
}

#[cfg(feature = "parallel")]
fn parallel() -> Vec<Workload> {
    let pairs = [
        (Delivery::Threaded, "hitmask-2-threads", "hitmask-1-thread"),
        (Delivery::Inline, "hitmask-inline-2-threads", "hitmask-inline-1-thread"),
    ];
    let workload = |name, size, frames, target: fn(&'static str, &'static str) -> Target| {
        let workload = Workload::new(name, size, frames).sets(&["default", "parallel"]);
        pairs.into_iter().fold(workload, |workload, (delivery, two, one)| {
            let workload = workload.variant(two, Kind::HitmaskInPool(delivery, 2), arena::arena);
            workload.variant(one, Kind::HitmaskInPool(delivery, 1), arena::arena).aim(target(two, one))
        })
    };
    // The allowance is for noise: the two run the same code on a small world.
    let no_slower = |engine, of| Target::Within { engine, of, percent: 5.0 };
    let faster = |engine, one| Target::Faster { engine, rival: Rival::Engine(one), times: 1.4 };
    vec![
        workload("parallel-100", 100, 1000, no_slower),
        workload("parallel-1k", 1000, 1000, no_slower),
        workload("parallel-10k", 10_000, 200, no_slower),
        workload("parallel-100k", 100_000, 100, faster),
    ]
}
