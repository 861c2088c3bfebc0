//! Stops the fast bodies that rapier's step has let through something.
//!
//! Rapier sweeps only some shapes against some others, never one bullet against another, and nothing that it already
//! touches. So after its step each fast body is swept again, along the path that it has taken, and that path is cut
//! short at its first `impact`. It keeps its velocity, and rapier's next step finds the contact and answers it.
//!
//! | A dynamic body and | Are swept if | At an impact |
//! |---|---|---|
//! | A fixed or a slow kinematic one | It is fast | It stops, or rides along |
//! | A fast kinematic one | It is fast, or either is a bullet | It rides along |
//! | Another dynamic one | Either is fast, and either is a bullet | Both stop if both are fast, or the fast one rides along |
//!
//! A path that has changed may now cross another, so it is swept again, for a few rounds.

mod blocking;
mod impact;
mod path;

use glamx::{DVec3, Pose3, Quat};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{Shape, ShapeType};
use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderHandle, PairFilterContext, PhysicsHooks, RigidBody, RigidBodyHandle,
    RigidBodyVelocity,
};
use rustc_hash::FxHashMap;

use super::Solids;
use super::hooks::Hooks;
use super::pieces::thickness;
use crate::bvh::{self, AabbItem, AabbTree};
use crate::geometry::{Bounds, Corridor, Visitor};
use crate::poses::Driver;
use crate::view::View;
use blocking::blocks;
use impact::{Impact, Side, first_impact};
use path::Path;

/// A body is fast if a point of it moves by more than this share of its thickness, as in rapier.
const FAST: f32 = 0.5;

/// However thin it is, it is not fast unless that is over this many metres.
const LEAST_FAST: f32 = 0.003;

/// The last of these only stops bodies at what is not dynamic, and so starts nothing new.
const ROUNDS: usize = 4;

/// Whether rapier's own sweep can go wrong with a collider, so that a hook must ask [`is_left_to_us`].
///
/// A heap of dynamic unions is spared the hook: only a bullet is swept against those, and has one itself.
pub(super) fn misleads_rapiers_sweep(body: &RigidBody, collider: &Collider) -> bool {
    if body.is_dynamic() { body.is_ccd_enabled() } else { has_seams(collider.shape()) }
}

/// Whether rapier is about to sweep a fast body against something that it would wrongly stop it at.
///
/// It trips over the joins between a shape's pieces, and takes what moves to stand where it ends the step.
/// It asks the contact filter first, and only then has a dynamic body a next pose that differs from its present one.
pub(super) fn is_left_to_us(context: &PairFilterContext<'_>) -> bool {
    let [body, other] = [context.rigid_body1, context.rigid_body2].map(|it| it.map(|it| &context.bodies[it]));
    let target = &context.colliders[context.collider2];
    body.is_some_and(|body| body.is_dynamic() && body.next_position() != body.position())
        && (has_seams(target.shape()) || other.is_some_and(|other| !other.is_fixed()))
        && !(target.is_sensor() || context.colliders[context.collider1].is_sensor())
}

fn has_seams(shape: &dyn Shape) -> bool {
    matches!(shape.shape_type(), ShapeType::TriMesh | ShapeType::Voxels | ShapeType::Compound)
}

/// Memory that steps reuse.
#[derive(Default)]
pub(super) struct Sweeper {
    /// Where the game's own bodies began the step. An actor's link tells of its body.
    starts: FxHashMap<RigidBodyHandle, Pose3>,
    /// The fast bodies, and the slow ones that they have moved.
    movers: Vec<Mover>,
    places: FxHashMap<RigidBodyHandle, usize>,
    /// Boxes around the movers' paths, if any two of them can meet. Rapier's tree has only where they end.
    ways: AabbTree,
    boxes: Vec<AabbItem>,
}

#[derive(Clone, Copy)]
struct Mover {
    handle: RigidBodyHandle,
    path: Path,
    is_fast: bool,
    /// Whether its path is yet to be swept.
    is_due: bool,
    is_stopped: bool,
}

/// An impact, with the other body if there is one, and that one's path.
type Found = (Impact, Option<RigidBodyHandle>, Path);

impl Solids {
    /// Call it before rapier's step.
    pub(super) fn note_starts(&mut self) {
        let (bodies, links, strays) = (&self.rapier.bodies, &self.links, &mut self.ledger.strays);
        if self.ledger.loans.is_whole() {
            strays.clear();
            strays.extend(bodies.iter().filter(|(_, body)| body.is_dynamic()).map(|(handle, _)| handle));
        }
        strays.retain(|&handle| bodies.contains(handle) && links.actor(handle).is_none());
        self.sweeper.starts.clear();
        self.sweeper.starts.extend(strays.iter().map(|&handle| (handle, *bodies[handle].position())));
        if self.ledger.loans.is_whole() {
            let bullets = strays.iter().map(|&handle| &bodies[handle]).filter(|body| body.is_ccd_enabled());
            let colliders: Vec<_> = bullets.flat_map(RigidBody::colliders).copied().collect();
            colliders.into_iter().for_each(|collider| self.set_hook(collider, true));
        }
    }

    /// Call it after rapier's step, before its moves are read.
    pub(super) fn stop_fast_bodies(&mut self, view: View<'_>, users: &dyn PhysicsHooks, dt: f32) {
        // The game may have switched rapier's sweeps off.
        if self.rapier.integration_parameters.max_ccd_substeps == 0 {
            return;
        }
        let mut sweeper = std::mem::take(&mut self.sweeper);
        let starts = std::mem::take(&mut sweeper.starts);
        let scene = Scene { solids: self, hooks: Hooks { view, links: &self.links, users }, starts: &starts, dt };
        let pushes = sweeper.run(&scene);
        pushes.into_iter().for_each(|(handle, change)| self.push_back(handle, change));
        sweeper.movers.iter().filter(|mover| mover.is_stopped).for_each(|mover| self.put_at_end(mover, &sweeper));
        self.sweeper = Sweeper { starts, ..sweeper };
    }

    fn push_back(&mut self, handle: RigidBodyHandle, change: DVec3) {
        // A multibody's velocity is its root's.
        let handle = self.links_of(handle).first().copied().unwrap_or(handle);
        let velocity = *self.rapier.bodies[handle].vels();
        self.set_body_velocity(handle, RigidBodyVelocity { linvel: velocity.linvel + change.as_vec3(), ..velocity });
    }

    fn put_at_end(&mut self, mover: &Mover, sweeper: &Sweeper) {
        let links = self.links_of(mover.handle);
        if links.is_empty() {
            return self.place(mover.handle, mover.path.end());
        }
        // A link has no pose of its own, so the one that is held back furthest takes its whole multibody along.
        let setback =
            |mover: &Mover| mover.path.centre_at(1.0).as_vec3() - self.rapier.bodies[mover.handle].center_of_mass();
        let stopped = links
            .iter()
            .filter_map(|link| Some(&sweeper.movers[*sweeper.places.get(link)?]))
            .filter(|it| it.is_stopped);
        if stopped.clone().next().is_some_and(|first| first.handle == mover.handle)
            && let Some(shift) = stopped.map(setback).max_by(|a, b| a.length().total_cmp(&b.length()))
        {
            links
                .into_iter()
                .for_each(|link| self.place(link, self.rapier.bodies[link].position().append_translation(shift)));
        }
    }

    fn place(&mut self, handle: RigidBodyHandle, pose: Pose3) {
        let Some(body) = self.rapier.body_mut(handle).filter(|_| pose.is_finite()) else { return };
        body.set_position(pose, true);
        self.rapier.bring_colliders(handle, &pose, glamx::Vec3::ZERO);
        self.ledger.awake.extend(self.links.actor(handle));
    }

    /// The bodies of the multibody that this one is in, from its root. None if it is in no multibody.
    fn links_of(&self, handle: RigidBodyHandle) -> Vec<RigidBodyHandle> {
        let multibody = self.multibody_link(handle).map(|link| &self.rapier.multibody_joints[link.multibody]);
        multibody.into_iter().flat_map(|it| it.links()).map(|link| link.rigid_body_handle()).collect()
    }
}

/// Rapier's world after its step.
struct Scene<'a> {
    solids: &'a Solids,
    hooks: Hooks<'a>,
    starts: &'a FxHashMap<RigidBodyHandle, Pose3>,
    dt: f32,
}

impl Scene<'_> {
    fn body(&self, handle: RigidBodyHandle) -> &RigidBody {
        &self.solids.rapier.bodies[handle]
    }

    fn start(&self, handle: RigidBodyHandle, body: &RigidBody) -> Pose3 {
        let Solids { links, .. } = self.solids;
        if body.is_kinematic() && body.is_moving() {
            let rotation = Quat::from_scaled_axis(body.angvel() * -self.dt) * *body.rotation();
            let centre = body.center_of_mass() - body.linvel() * self.dt;
            return Pose3::from_parts(centre - rotation * body.local_center_of_mass(), rotation);
        }
        let start = match links.actor(handle) {
            Some(actor) => links.body(actor).map(|link| &link.pose),
            None => self.starts.get(&handle),
        };
        *start.filter(|_| body.is_dynamic()).unwrap_or(body.position())
    }

    fn path(&self, handle: RigidBodyHandle) -> Path {
        let body = self.body(handle);
        Path::new(&self.start(handle, body), body.position(), body.local_center_of_mass())
    }

    #[inline]
    fn is_fast(&self, handle: RigidBodyHandle, body: &RigidBody) -> bool {
        let (start, end, rapier) = (self.start(handle, body), body.position(), &self.solids.rapier);
        let turn = (end.rotation * start.rotation.conjugate()).xyz().length();
        let arm = body.mass_properties().max_extent() + body.local_center_of_mass().length();
        let way = start.translation.distance(end.translation) + 2.0 * turn * arm;
        way > LEAST_FAST
            && way.is_finite()
            && body.colliders().iter().any(|&own| way > FAST * thickness(rapier.colliders[own].shape()))
    }

    /// Whether a body is dynamic, and neither held by the game nor hinged to what is not.
    fn is_free(&self, handle: RigidBodyHandle) -> bool {
        let (View { store, poses, .. }, solids) = (self.hooks.view, self.solids);
        let root = solids.multibody_link(handle).map(|link| solids.rapier.multibody_joints[link.multibody].root());
        let handle = root.map_or(handle, |root| root.rigid_body_handle());
        self.body(handle).is_dynamic()
            && solids.actor_of(handle).is_none_or(|actor| poses.driver(store, actor) == Driver::Rapier)
    }

    /// A box around all the way that a body's collider, or else all its colliders, take.
    fn way_of(&self, mover: &Mover, only: Option<ColliderHandle>) -> Aabb {
        let (body, colliders) = (self.body(mover.handle), &self.solids.rapier.colliders);
        let poses = [0.0, 1.0].map(|time| mover.path.cut(time, DVec3::ZERO).end());
        let own = only.as_ref().map_or(body.colliders(), std::slice::from_ref).iter().map(|&own| &colliders[own]);
        let boxes = own.flat_map(|own| {
            poses.map(|pose| own.shape().compute_aabb(&(pose * own.position_wrt_parent().copied().unwrap_or_default())))
        });
        let stray = mover.path.acceleration(body.mass_properties().max_extent().into()) / 8.0;
        let around = boxes.fold(Aabb::new_invalid(), |all, one| all.merged(&one));
        Aabb::new(around.mins - stray as f32, around.maxs + stray as f32)
    }
}

impl Sweeper {
    /// Leaves the bodies' new paths in `movers`, and returns the changes to their velocities.
    fn run(&mut self, scene: &Scene<'_>) -> Vec<(RigidBodyHandle, DVec3)> {
        let can_meet = self.find_movers(scene);
        let mut pushes = Vec::new();
        for round in 1..=ROUNDS {
            if !self.movers.iter().any(|mover| mover.is_due) {
                break;
            }
            self.file_ways(scene, can_meet && round < ROUNDS);
            for place in 0..self.movers.len() {
                if std::mem::take(&mut self.movers[place].is_due)
                    && let Some(found) = self.first_found(scene, &self.movers[place], round == ROUNDS)
                {
                    self.answer(scene, place, found, &mut pushes);
                }
            }
        }
        pushes
    }

    /// Returns whether any two movers may have to be swept against each other.
    fn find_movers(&mut self, scene: &Scene<'_>) -> bool {
        self.movers.clear();
        self.places.clear();
        let (rapier, mut can_meet) = (&scene.solids.rapier, false);
        let is_fast = |&handle: &RigidBodyHandle| scene.is_fast(handle, &rapier.bodies[handle]);
        let (mut has_kinematic, mut has_bullets) = (false, !scene.solids.ledger.bullets.is_empty());
        for (handle, body) in rapier.active_bodies() {
            (has_kinematic, has_bullets) = (has_kinematic || body.is_kinematic(), has_bullets || body.is_ccd_enabled());
            if body.is_dynamic() && is_fast(&handle) && scene.is_free(handle) {
                self.add(handle, scene.path(handle), true);
                can_meet |= has_bullets;
            }
        }
        if has_kinematic && (has_bullets || !self.movers.is_empty()) {
            let kinematic = rapier.active_bodies().filter(|(_, body)| body.is_kinematic()).map(|(handle, _)| handle);
            for handle in kinematic.filter(is_fast) {
                let place = self.add(handle, scene.path(handle), true);
                (self.movers[place].is_due, can_meet) = (has_bullets, true);
            }
        }
        can_meet || has_bullets
    }

    fn add(&mut self, handle: RigidBodyHandle, path: Path, is_fast: bool) -> usize {
        *self.places.entry(handle).or_insert_with(|| {
            self.movers.push(Mover { handle, path, is_fast, is_due: true, is_stopped: false });
            self.movers.len() - 1
        })
    }

    fn file_ways(&mut self, scene: &Scene<'_>, are_needed: bool) {
        self.boxes.clear();
        self.boxes.extend((0..).zip(self.movers.iter().take_while(|_| are_needed)).map(|(place, mover)| {
            let Aabb { mins, maxs } = scene.way_of(mover, None);
            AabbItem::new(place, bvh::Aabb { min: mins.into(), max: maxs.into() })
        }));
        self.ways.rebuild(&mut self.boxes, 4);
    }

    fn first_found(&self, scene: &Scene<'_>, mover: &Mover, is_last_round: bool) -> Option<Found> {
        let (rapier, body) = (&scene.solids.rapier, scene.body(mover.handle));
        let mut first: Option<Found> = None;
        for &own in body.colliders() {
            let mut test = |other: ColliderHandle| {
                let (colliders, parent) =
                    ([own, other].map(|it| &rapier.colliders[it]), rapier.colliders[other].parent());
                let is_free = parent.is_some_and(|parent| scene.is_free(parent));
                let target = parent.map(|parent| scene.body(parent));
                let has_bullet = body.is_ccd_enabled() || target.is_some_and(RigidBody::is_ccd_enabled);
                let is_wanted = match (body.is_dynamic(), is_free) {
                    (true, false) => !is_last_round || !parent.is_some_and(|it| self.places.contains_key(&it)),
                    (false, false) => false,
                    (_, true) => has_bullet && !is_last_round,
                };
                if !is_wanted || !blocks(rapier, &scene.hooks, [own, other]) {
                    return;
                }
                let path = match parent {
                    Some(parent) => {
                        self.places.get(&parent).map_or_else(|| scene.path(parent), |&it| self.movers[it].path)
                    }
                    None => Path::new(colliders[1].position(), colliders[1].position(), glamx::Vec3::ZERO),
                };
                let sides = [
                    Side { collider: colliders[0], path: &mover.path, is_dynamic: body.is_dynamic() },
                    Side { collider: colliders[1], path: &path, is_dynamic: is_free },
                ];
                // The game's hook may mean to let it through, and a soft body gives way.
                let may_yield = colliders.iter().any(|it| {
                    it.active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS)
                        || it.deformable_mesh_ref().is_some()
                });
                let until = first.map_or(1.0, |(impact, ..)| impact.time);
                first = first_impact(sides, until, !may_yield).map(|impact| (impact, parent, path)).or(first);
            };
            let (way, tree) = (scene.way_of(mover, Some(own)), rapier.query_pipeline().bvh);
            let is_filed = |handle: &ColliderHandle| {
                !self.boxes.is_empty()
                    && rapier.colliders[*handle]
                        .parent()
                        .is_some_and(|it| self.places.get(&it).is_some_and(|&place| place < self.boxes.len()))
            };
            let near = tree.intersect_aabb(&way).filter_map(|slot| Some(rapier.colliders.get_unknown_gen(slot)?.1));
            near.filter(|handle| !is_filed(handle)).for_each(&mut test);
            let mut test_mover = |place: u32| {
                scene.body(self.movers[place as usize].handle).colliders().iter().copied().for_each(&mut test)
            };
            Corridor::standing(Bounds { min: way.mins.into(), max: way.maxs.into() })
                .walk(&self.ways, &mut Each(&mut test_mover));
        }
        first
    }

    /// Changes the paths of the two that meet.
    fn answer(&mut self, scene: &Scene<'_>, place: usize, found: Found, pushes: &mut Vec<(RigidBodyHandle, DVec3)>) {
        let ((Impact { time, normal, was_touching }, other, other_path), mover) = (found, self.movers[place]);
        let free = other.filter(|&other| scene.is_free(other));
        let is_fast = |handle| self.places.get(&handle).is_some_and(|&place| self.movers[place].is_fast);
        let ridden = |path: &Path, by: &Path| path.cut(time, by.carries(path.centre_at(time), time));
        match free {
            Some(other) if scene.body(mover.handle).is_kinematic() || (!mover.is_fast && is_fast(other)) => {
                self.stop(other, ridden(&other_path, &mover.path), true);
                // It may meet others further on.
                self.movers[place].is_due = true;
            }
            Some(other) if is_fast(other) => {
                self.stop(mover.handle, mover.path.cut(time, DVec3::ZERO), true);
                self.stop(other, other_path.cut(time, DVec3::ZERO), true);
            }
            _ => {
                let is_moved = other_path.speed(1.0) > 0.0 || !self.boxes.is_empty();
                self.stop(mover.handle, ridden(&mover.path, &other_path), is_moved);
            }
        }
        if was_touching {
            // A body that hits with a corner spins off and goes on. Its centre is stopped too, or it would creep through.
            let velocity = |handle: RigidBodyHandle| {
                let pushed = pushes.iter().filter(|(it, _)| *it == handle).map(|(_, change)| *change);
                scene.body(handle).linvel().as_dvec3() + pushed.sum::<DVec3>()
            };
            let closing = (other.map_or(DVec3::ZERO, velocity) - velocity(mover.handle)).dot(normal);
            let sides = [(Some(mover.handle).filter(|&it| scene.is_free(it)), normal), (free, -normal)];
            let lightness = |handle| f64::from(scene.body(handle).mass_properties().local_mprops.inv_mass);
            let total: f64 = sides.iter().filter_map(|(handle, _)| handle.map(lightness)).sum();
            if closing > 0.0 && total > 0.0 {
                let push =
                    |(handle, out): (Option<_>, DVec3)| Some((handle?, out * closing * lightness(handle?) / total));
                pushes.extend(sides.into_iter().filter_map(push));
            }
        }
    }

    fn stop(&mut self, handle: RigidBodyHandle, path: Path, is_due: bool) {
        let place = self.add(handle, path, false);
        self.movers[place] = Mover { path, is_due, is_stopped: true, ..self.movers[place] };
    }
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
