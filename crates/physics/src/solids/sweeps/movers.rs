//! The bodies that are swept in a step, and the rounds in which their paths are cut short.

use glamx::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{ActiveHooks, Collider, ColliderHandle, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::blocking::blocks;
use super::impact::{Impact, Side, first_impact};
use super::path::Path;
use super::scene::Scene;
use crate::bvh::{self, AabbItem, AabbTree};
use crate::geometry::{Bounds, Corridor, Visitor};

/// In the last of these a body is stopped only by scenery, which starts nothing new.
const ROUNDS: usize = 4;

#[derive(Default)]
pub(super) struct Movers {
    /// The fast bodies, and the slow ones that those may move.
    list: Vec<Mover>,
    places: FxHashMap<RigidBodyHandle, usize>,
    /// Boxes around the paths of the first so many, since rapier's tree has only where they end.
    ways: AabbTree,
    boxes: Vec<AabbItem>,
}

#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub handle: RigidBodyHandle,
    pub path: Path,
    pub is_stopped: bool,
    /// What is to be added to its velocity.
    pub push: DVec3,
    is_fast: bool,
    /// Whether its path is yet to be swept.
    is_due: bool,
}

/// What a mover meets first.
#[derive(Clone, Copy)]
struct Met {
    impact: Impact,
    body: Option<RigidBodyHandle>,
    path: Path,
}

impl Movers {
    pub fn iter(&self) -> impl Iterator<Item = &Mover> {
        self.list.iter()
    }

    pub fn get(&self, handle: RigidBodyHandle) -> Option<&Mover> {
        Some(&self.list[*self.places.get(&handle)?])
    }

    /// Finds the step's fast bodies, and gives each the path that it should have taken.
    pub fn sweep(&mut self, scene: &Scene<'_>) {
        let can_meet = self.gather(scene);
        for round in 1..=ROUNDS {
            if !self.list.iter().any(|mover| mover.is_due) {
                break;
            }
            self.file_ways(scene, if can_meet && round < ROUNDS { self.list.len() } else { 0 });
            for place in 0..self.list.len() {
                if std::mem::take(&mut self.list[place].is_due)
                    && let Some(met) = self.first_met(scene, &self.list[place], round == ROUNDS)
                {
                    self.answer(scene, place, &met);
                }
            }
        }
    }

    /// Returns whether any two movers may have to be swept against each other.
    fn gather(&mut self, scene: &Scene<'_>) -> bool {
        self.list.clear();
        self.places.clear();
        let (mut has_kinematic, mut has_bullets) = (false, !scene.solids.ledger.bullets.is_empty());
        for (handle, body) in scene.rapier().active_bodies() {
            (has_kinematic, has_bullets) = (has_kinematic | body.is_kinematic(), has_bullets | body.is_ccd_enabled());
            if body.is_dynamic() && scene.is_fast(handle, body) && scene.is_free(handle) {
                self.add(scene, handle, true).is_due = true;
            }
        }
        let count = self.list.len();
        if has_kinematic && (has_bullets || count > 0) {
            let kinematic = scene.rapier().active_bodies().filter(|(_, body)| body.is_kinematic());
            for (handle, _) in kinematic.filter(|&(handle, body)| scene.is_fast(handle, body)) {
                self.add(scene, handle, true);
                if has_bullets {
                    self.add_those_in_the_way(scene, handle);
                }
            }
        }
        has_bullets || self.list.len() > count
    }

    /// Nothing stops a kinematic body, so it is those in its way that are swept.
    fn add_those_in_the_way(&mut self, scene: &Scene<'_>, handle: RigidBodyHandle) {
        let body = scene.body(handle);
        let way = scene.way(body, body.colliders(), &scene.path(handle));
        for other in scene.colliders_in(&way).filter_map(|(collider, _)| collider.parent()) {
            if (body.is_ccd_enabled() || scene.body(other).is_ccd_enabled()) && scene.is_free(other) {
                self.add(scene, other, false).is_due = true;
            }
        }
    }

    /// Makes a body a mover, unless it is one.
    fn add(&mut self, scene: &Scene<'_>, handle: RigidBodyHandle, is_fast: bool) -> &mut Mover {
        let place = *self.places.entry(handle).or_insert_with(|| {
            let path = scene.path(handle);
            self.list.push(Mover { handle, path, is_stopped: false, push: DVec3::ZERO, is_fast, is_due: false });
            self.list.len() - 1
        });
        &mut self.list[place]
    }

    fn file_ways(&mut self, scene: &Scene<'_>, count: usize) {
        self.boxes.clear();
        self.boxes.extend((0..).zip(&self.list[..count]).map(|(place, mover)| {
            let body = scene.body(mover.handle);
            let Aabb { mins, maxs } = scene.way(body, body.colliders(), &mover.path);
            AabbItem::new(place, bvh::Aabb { min: mins.into(), max: maxs.into() })
        }));
        self.ways.rebuild(&mut self.boxes, 1);
    }

    /// Shows each collider whose way may cross a box.
    fn visit_near(&self, scene: &Scene<'_>, way: &Aabb, mut visit: impl FnMut(ColliderHandle)) {
        let is_filed = |body| self.places.get(&body).is_some_and(|&place| place < self.boxes.len());
        scene.colliders_in(way).filter(|(it, _)| !it.parent().is_some_and(is_filed)).for_each(|(_, it)| visit(it));
        let colliders = |place: u32| scene.body(self.list[place as usize].handle).colliders();
        let each = &mut Each(|place| colliders(place).iter().copied().for_each(&mut visit));
        Corridor::standing(Bounds { min: way.mins.into(), max: way.maxs.into() }).walk(&self.ways, each);
    }

    fn first_met(&self, scene: &Scene<'_>, mover: &Mover, only_scenery: bool) -> Option<Met> {
        let (colliders, body, mut first) = (&scene.rapier().colliders, scene.body(mover.handle), None::<Met>);
        for &own in body.colliders() {
            self.visit_near(scene, &scene.way(body, &[own], &mover.path), |other| {
                let (mine, theirs) = (&colliders[own], &colliders[other]);
                let parent = theirs.parent();
                let (free, moving) = (parent.filter(|&it| scene.is_free(it)), parent.and_then(|it| self.get(it)));
                let is_wanted = match free {
                    Some(free) => !only_scenery && (body.is_ccd_enabled() || scene.body(free).is_ccd_enabled()),
                    None => !only_scenery || moving.is_none(),
                };
                if is_wanted && blocks(scene.rapier(), &scene.hooks, [own, other]) {
                    let path = moving.map_or_else(|| scene.path_of(theirs), |moving| moving.path);
                    let sides = [
                        Side { collider: mine, path: &mover.path, is_free: true },
                        Side { collider: theirs, path: &path, is_free: free.is_some() },
                    ];
                    let until = first.map_or(1.0, |first| first.impact.time);
                    let impact = first_impact(sides, until, !(may_yield(mine) || may_yield(theirs)));
                    first = impact.map(|impact| Met { impact, body: parent, path }).or(first);
                }
            });
        }
        first
    }

    /// Changes the paths of two that meet. Of two free bodies, a slow one keeps its path.
    fn answer(&mut self, scene: &Scene<'_>, place: usize, met: &Met) {
        let (mover, time) = (self.list[place], met.impact.time);
        let free = met.body.filter(|&other| scene.is_free(other));
        match free.filter(|&other| self.get(other).is_some_and(|other| other.is_fast)) {
            Some(other) if mover.is_fast => {
                self.list[place].stop(mover.path.cut(time), true);
                self.add(scene, other, true).stop(met.path.cut(time), true);
            }
            Some(other) => self.add(scene, other, true).stop(met.path.riding(&mover.path, time), true),
            None => {
                // A part of a path is as clear of scenery as the whole was.
                let is_due = met.path.speed(1.0) > 0.0 || !self.boxes.is_empty();
                self.list[place].stop(mover.path.riding(&met.path, time), is_due);
            }
        }
        if met.impact.was_touching {
            self.end_approach(scene, place, met, free);
        }
    }

    /// A body that hits with a corner spins off it and goes on, and would creep through. So its centre is stopped too.
    fn end_approach(&mut self, scene: &Scene<'_>, place: usize, met: &Met, free: Option<RigidBodyHandle>) {
        let velocity = |it| scene.body(it).linvel().as_dvec3() + self.get(it).map_or(DVec3::ZERO, |it| it.push);
        let lightness = |it| f64::from(scene.body(it).mass_properties().local_mprops.inv_mass);
        let (handle, normal) = (self.list[place].handle, met.impact.normal);
        let closing = (met.body.map_or(DVec3::ZERO, velocity) - velocity(handle)).dot(normal);
        let impulse = closing / (lightness(handle) + free.map_or(0.0, lightness));
        if impulse > 0.0 && impulse.is_finite() {
            self.list[place].push += normal * impulse * lightness(handle);
            if let Some(other) = free {
                self.add(scene, other, false).push -= normal * impulse * lightness(other);
            }
        }
    }
}

impl Mover {
    fn stop(&mut self, path: Path, is_due: bool) {
        (self.path, self.is_stopped, self.is_due) = (path, true, is_due);
    }
}

/// Whether what touches a collider may be meant to go on: the game's hook may let it through, and a soft body gives
/// way.
fn may_yield(collider: &Collider) -> bool {
    collider.active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS) || collider.deformable_mesh_ref().is_some()
}

/// Visits all that is in a corridor.
struct Each<F>(F);

impl<F: FnMut(u32)> Visitor<u32> for Each<F> {
    fn limit(&self) -> f64 {
        1.0
    }

    fn visit(&mut self, item: u32) {
        self.0(item);
    }
}
