//! What a game may do through rapier.

use hitmask::Error;
use hitmask::prelude::*;
use hitmask::rapier3d::prelude::*;

use crate::calls::Call;
use crate::values::Values;

const TYPES: [RigidBodyType; 4] = [
    RigidBodyType::Dynamic,
    RigidBodyType::Fixed,
    RigidBodyType::KinematicPositionBased,
    RigidBodyType::KinematicVelocityBased,
];

/// The body of some actor, if it has one that is still in rapier.
fn some_body(world: &HitWorld, values: &mut Values) -> Option<RigidBodyHandle> {
    world.body_handle(values.actor(world)).filter(|&body| world.rapier().bodies.contains(body))
}

/// Changes some body, borrowed alone or with the whole world.
fn with_body(world: &mut HitWorld, values: &mut Values, change: fn(&mut RigidBody, &mut Values)) -> Result<(), Error> {
    let Some(handle) = some_body(world, values) else { return Ok(()) };
    match world.actor_of_body(handle).filter(|_| values.dice.chance(0.6)) {
        Some(actor) => change(world.body_mut(actor).unwrap(), values),
        None => change(&mut world.rapier_mut().bodies[handle], values),
    }
    Ok(())
}

fn with_collider(
    world: &mut HitWorld,
    values: &mut Values,
    change: fn(&mut PhysicsWorld, ColliderHandle, &mut Values),
) -> Result<(), Error> {
    let volume = values.volume_that(world, |volume| world.collider_handle(volume).is_some());
    if let Some(handle) = world.collider_handle(volume).filter(|&handle| world.rapier().colliders.contains(handle)) {
        change(world.rapier_mut(), handle, values);
    }
    Ok(())
}

fn with_two_bodies(
    world: &mut HitWorld,
    values: &mut Values,
    change: fn(&mut PhysicsWorld, [RigidBodyHandle; 2], &mut Values),
) -> Result<(), Error> {
    if let Some((a, b)) = some_body(world, values).zip(some_body(world, values)).filter(|(a, b)| a != b) {
        change(world.rapier_mut(), [a, b], values);
    }
    Ok(())
}

fn new_collider(values: &mut Values) -> ColliderBuilder {
    let collider = ColliderBuilder::new(values.rapier_shape(0.5)).position(values.dice.pose(0.5));
    collider.sensor(values.dice.chance(0.1)).contact_skin(values.pick(&[0.0, 0.0, 0.05]))
}

fn new_joint(values: &mut Values) -> GenericJoint {
    let axes = values.pick(&[JointAxesMask::LOCKED_SPHERICAL_AXES, JointAxesMask::LOCKED_REVOLUTE_AXES]);
    GenericJointBuilder::new(axes).local_anchor1(values.dice.vector(1.0)).build()
}

pub const CALLS: &[Call] = &[
    ("adopt", 4, |w, v| {
        let body = RigidBodyBuilder::new(v.pick(&TYPES)).pose(v.dice.pose(2.5)).linvel(v.dice.vector(2.0));
        let (body, collider) = w.rapier_mut().insert(body.enabled(v.dice.chance(0.9)), new_collider(v));
        let volume = if v.dice.chance(0.7) { Volume::collider(collider, v.groups()) } else { v.volume() };
        // The body is new either way, so the call as a whole has changed something.
        _ = w.spawn(Actor::from_body(body).volume(volume));
        Ok(())
    }),
    ("add a collider", 2, |w, v| {
        let body = some_body(w, v);
        let collider = w.rapier_mut().insert_collider(new_collider(v), body);
        if let Some(actor) = body.and_then(|body| w.actor_of_body(body)).filter(|_| v.dice.chance(0.5)) {
            w.add_volume(actor, Volume::collider(collider, v.groups())).unwrap();
        }
        Ok(())
    }),
    ("look at rapier", 1, |w, _| {
        w.rapier_mut();
        Ok(())
    }),
    ("set a body's position", 2, |w, v| with_body(w, v, |body, v| body.set_position(v.dice.pose(2.5), true))),
    ("turn a body", 1, |w, v| with_body(w, v, |body, v| body.set_rotation(v.dice.rotation(), false))),
    ("set a next position", 2, |w, v| with_body(w, v, |body, v| body.set_next_kinematic_position(v.dice.pose(2.5)))),
    ("push a body", 2, |w, v| with_body(w, v, |body, v| body.apply_impulse(v.vector(5.0), true))),
    ("set a body's spin", 1, |w, v| with_body(w, v, |body, v| body.set_angvel(v.dice.vector(9.0), true))),
    ("set a body's type", 2, |w, v| with_body(w, v, |body, v| body.set_body_type(v.pick(&TYPES), true))),
    ("switch a body", 3, |w, v| with_body(w, v, |body, v| body.set_enabled(v.dice.chance(0.6)))),
    ("add mass", 1, |w, v| with_body(w, v, |body, v| body.set_additional_mass(v.pick(&[0.0, 20.0]), true))),
    ("remove a body", 1, |w, v| {
        let keeps_colliders = v.dice.chance(0.5);
        some_body(w, v).and_then(|body| w.rapier_mut().remove_body_with_colliders(body, !keeps_colliders));
        Ok(())
    }),
    ("reshape a collider", 2, |w, v| with_collider(w, v, |r, c, v| r.colliders[c].set_shape(v.rapier_shape(0.6)))),
    ("shift a collider", 1, |w, v| {
        with_collider(w, v, |r, c, v| r.colliders[c].set_position_wrt_parent(v.dice.pose(1.0)))
    }),
    ("switch a collider", 2, |w, v| with_collider(w, v, |r, c, v| r.colliders[c].set_enabled(v.dice.chance(0.6)))),
    ("make a sensor", 1, |w, v| with_collider(w, v, |r, c, v| r.colliders[c].set_sensor(v.dice.chance(0.5)))),
    ("set a density", 1, |w, v| with_collider(w, v, |r, c, v| r.colliders[c].set_density(v.pick(&[0.0, 5.0])))),
    ("set a contact skin", 1, |w, v| {
        with_collider(w, v, |r, c, v| r.colliders[c].set_contact_skin(v.pick(&[0.0, 0.1])))
    }),
    ("remove a collider", 1, |w, v| with_collider(w, v, |r, c, _| drop(r.remove_collider(c)))),
    ("join two bodies", 2, |w, v| with_two_bodies(w, v, |r, [a, b], v| _ = r.insert_impulse_joint(a, b, new_joint(v)))),
    ("link two bodies", 2, |w, v| {
        with_two_bodies(w, v, |rapier, [parent, child], v| {
            _ = rapier.insert_multibody_joint(parent, child, new_joint(v))
        })
    }),
];
