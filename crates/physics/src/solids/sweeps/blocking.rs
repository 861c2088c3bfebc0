//! Whether rapier would have one collider block another.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, PairFilterContext, PhysicsHooks, PhysicsWorld, RigidBodyHandle, RigidBodyType,
    SolverFlags,
};

/// These are the rules of rapier's narrow phase, which has no call to ask it.
pub(super) fn blocks(rapier: &PhysicsWorld, hooks: &dyn PhysicsHooks, handles: [ColliderHandle; 2]) -> bool {
    let (PhysicsWorld { bodies, colliders, .. }, [collider1, collider2]) = (rapier, handles);
    let (a, b) = (&colliders[collider1], &colliders[collider2]);
    let (rigid_body1, rigid_body2) = (a.parent(), b.parent());
    let [type_a, type_b] =
        [rigid_body1, rigid_body2].map(|it| it.map_or(RigidBodyType::Fixed, |it| bodies[it].body_type()));
    let context = PairFilterContext { bodies, colliders, rigid_body1, rigid_body2, collider1, collider2 };
    rigid_body1 != rigid_body2
        && [a, b].iter().all(|it| it.is_enabled() && !it.is_sensor())
        && [a, b].iter().any(|it| it.active_collision_types().test(type_a, type_b))
        && a.collision_groups().test(b.collision_groups())
        && a.solver_groups().test(b.solver_groups())
        && rigid_body1.zip(rigid_body2).is_none_or(|(a, b)| joints_allow_contact(rapier, a, b))
        && (!(a.active_hooks() | b.active_hooks()).contains(ActiveHooks::FILTER_CONTACT_PAIRS)
            || hooks.filter_contact_pair(&context).is_some_and(|it| it.contains(SolverFlags::COMPUTE_RIGID_IMPULSES)))
}

fn joints_allow_contact(rapier: &PhysicsWorld, a: RigidBodyHandle, b: RigidBodyHandle) -> bool {
    let multibody = |body| rapier.multibody_joints.rigid_body_link(body).map(|link| link.multibody);
    // Shifting a multibody cannot part two of its own links.
    (multibody(a).is_none() || multibody(a) != multibody(b))
        && rapier.impulse_joints.joints_between(a, b).all(|(_, joint)| joint.data.contacts_enabled)
}
