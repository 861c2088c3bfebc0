//! Rapier's state in a checksum: every setting that its API shows, and the impulses that its next step starts from.

use std::sync::LazyLock;

use rapier3d::prelude::{
    Collider, ColliderHandle, ContactPair, GenericJoint, IntegrationParameters, InteractionGroups, MassProperties,
    Multibody, PhysicsWorld, RigidBody, RigidBodyAdditionalMassProps, RigidBodyHandle, SharedShape, SpringCoefficients,
};

use super::Ledger;
use super::links::SavedLinks;
use super::simulation::SavedRows;
use crate::checksum::{Checksum, Summed};

/// The bodies and colliders are read from `rows`, and all else from `rapier`.
pub(super) fn add_solids(
    rapier: &PhysicsWorld,
    rows: &SavedRows,
    links: &SavedLinks,
    ledger: &Ledger,
    sum: &mut Checksum,
) {
    sum.add(rows).add(links).add(rapier.gravity).add(rapier.integration_parameters);
    sum.add_all(&ledger.resolved).add_all(&ledger.bullets).add(&ledger.coast).add(&ledger.repairs).add(ledger.last_dt);
    // Even an edit that changes nothing ends a coast, and has rapier look at the thing again.
    sum.add(ledger.edited).add(ledger.loans.is_whole());
    for (_, joint) in rapier.impulse_joints.iter() {
        sum.add([joint.body1(), joint.body2()]).add(joint.data).add_all(joint.impulses.iter());
    }
    sum.add_all(rapier.multibody_joints.multibodies());
    for (_, soft_body) in rapier.soft_bodies() {
        sum.add_all(soft_body.particle_positions()).add_all(soft_body.particle_velocities());
        sum.add_all(soft_body.particles().iter().map(|it| ((it.force(), it.inv_mass()), it.kinematic_target())));
        // These have dozens of fields, and print alike on every platform.
        let settings = (soft_body.material(), soft_body.particle_settings(), rapier.integration_parameters.soft_bodies);
        sum.add(&*format!("{settings:?}")).add(soft_body.volume_factor()).add(soft_body.topology_version());
    }
    // The solver works through these in order, and so its rounding depends on that.
    sum.add_all(rapier.islands.active_bodies()).add_all(rapier.contact_pairs());
}

/// Rapier keeps a pair's points from step to step while it hardly moves, and starts from their impulses.
impl Summed for ContactPair {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.collider1, self.collider2]);
        for manifold in self.solver_manifolds().iter().filter(|manifold| !manifold.points.is_empty()) {
            sum.add(manifold.local_n1).add_all(manifold.points.iter().map(|point| {
                let impulses = [point.data.warmstart_impulse, point.data.warmstart_twist_impulse];
                ([point.local_p1, point.local_p2, point.data.warmstart_tangent_world], impulses)
            }));
        }
    }
}

impl Summed for RigidBodyHandle {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.into_raw_parts());
    }
}

impl Summed for ColliderHandle {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.into_raw_parts());
    }
}

impl Summed for RigidBody {
    fn add_to(&self, sum: &mut Checksum) {
        let sleep = self.activation();
        sum.add([self.body_type() as u8, self.locked_axes().bits()])
            .add(self.dominance_group())
            .add([self.position(), self.next_position()])
            .add([self.linvel(), self.angvel(), self.user_force(), self.user_torque()])
            .add([self.linear_damping(), self.angular_damping(), self.gravity_scale(), self.soft_ccd_prediction()])
            .add([
                self.is_enabled(),
                self.is_ccd_enabled(),
                self.is_fast_rotation_allowed(),
                self.gyroscopic_forces_enabled(),
            ])
            .add([self.additional_solver_iterations(), self.additional_pgs_iterations()])
            .add([sleep.normalized_linear_threshold, sleep.angular_threshold])
            .add([sleep.time_until_sleep, sleep.time_since_can_sleep])
            .add(sleep.sleeping)
            .add_all(self.colliders())
            .add(self.mass_properties().local_mprops);
        match self.mass_properties().additional_local_mprops.as_deref() {
            Some(RigidBodyAdditionalMassProps::Mass(mass)) => sum.add(true).add(mass),
            Some(RigidBodyAdditionalMassProps::MassProps(mass)) => sum.add(false).add(mass),
            None => sum.add(false).add(MassProperties::default()),
        };
    }
}

impl Summed for Collider {
    fn add_to(&self, sum: &mut Checksum) {
        // Weighing a mesh is slow, but what a ball would weigh in its place tells of its density or mass as well.
        static BALL: LazyLock<SharedShape> = LazyLock::new(|| SharedShape::ball(1.0));
        let mut as_ball = self.clone();
        as_ball.set_shape(BALL.clone());
        sum.add(self.parent())
            .add(self.position_wrt_parent().unwrap_or(self.position()))
            .add([self.is_enabled(), self.is_sensor()])
            .add([self.friction(), self.restitution(), self.contact_skin(), self.contact_force_event_threshold()])
            .add([self.friction_combine_rule() as u8, self.restitution_combine_rule() as u8])
            .add([self.collision_groups(), self.solver_groups()])
            .add((self.active_collision_types().bits(), self.active_events().bits()))
            .add(as_ball.mass_properties());
    }
}

impl Summed for MassProperties {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.inv_mass)
            .add([self.local_com, self.inv_principal_inertia])
            .add(self.principal_inertia_local_frame);
    }
}

impl Summed for InteractionGroups {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.memberships.bits(), self.filter.bits()]).add(self.test_mode as u8);
    }
}

impl Summed for SpringCoefficients<f32> {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.natural_frequency, self.damping_ratio]);
    }
}

impl Summed for GenericJoint {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.local_frame1, self.local_frame2])
            .add([self.locked_axes, self.limit_axes, self.motor_axes, self.coupled_axes].map(|axes| axes.bits()))
            .add(self.limits.map(|limit| [limit.min, limit.max]))
            .add(
                self.motors.map(|m| ([m.target_vel, m.target_pos, m.stiffness, m.damping, m.max_force], m.model as u8)),
            )
            .add(self.softness)
            .add((self.contacts_enabled, self.enabled as u8));
    }
}

impl Summed for Multibody {
    fn add_to(&self, sum: &mut Checksum) {
        for link in self.links() {
            let joint = link.joint();
            sum.add((link.rigid_body_handle(), link.parent_id())).add(joint.data).add(joint.body_to_parent());
            sum.add(joint.kinematic).add_all((0..6).map(|axis| joint.spring(axis)));
            // A limit or a motor counts whole turns, which the pose does not show.
            sum.add_all((0..6).map(|axis| joint.coords()[axis]));
        }
        sum.add_all(
            self.couplings()
                .iter()
                .map(|it| ([it.link1, it.dof1, it.axis1, it.link2, it.dof2, it.axis2], [it.coeff, it.offset])),
        );
        sum.add(self.self_contacts_enabled()).add_all(self.generalized_velocity().iter());
        sum.add_all(self.damping().iter()).add_all(self.armature().iter()).add_all(self.frictions().iter());
    }
}

impl Summed for IntegrationParameters {
    /// All but `dt`, which each step sets.
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.contact_softness, self.static_contact_softness])
            .add([self.min_ccd_dt, self.warmstart_coefficient, self.length_unit, self.normalized_allowed_linear_error])
            .add([self.normalized_max_corrective_velocity, self.normalized_prediction_distance])
            .add([self.normalized_max_linear_velocity, self.normalized_contact_recycle_distance])
            .add([self.num_solver_iterations, self.num_internal_pgs_iterations])
            .add([self.num_internal_stabilization_iterations, self.max_ccd_substeps])
            .add([self.contact_clustering, self.contact_recycling, self.friction_in_bias_pass, self.warmstart_joints])
            .add(self.friction_model as u8);
    }
}
