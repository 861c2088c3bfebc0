//! A fencer whose sword speeds up as it turns, and fights that are played at every rate and phase.

use hitmask_gameplay::{Cue, Move, Verdict};
use hitmask_physics::{Pose3, Quat, TreeNode, VolumeTree};

use crate::*;

/// Steps a second, and how much of the first step is cut off.
#[derive(Clone, Copy, Debug)]
pub struct Beat {
    pub rate: u32,
    pub phase: f32,
}

pub fn beats() -> impl Iterator<Item = Beat> {
    [15, 30, 60, 144].into_iter().flat_map(|rate| [0.0, 0.23, 0.5, 0.87].map(|phase| Beat { rate, phase }))
}

/// The sword's turn about Y from +X, in degrees, after so many seconds of a move.
pub fn angle_at(seconds: f32) -> f32 {
    350.0 * seconds * seconds
}

pub fn time_of(degrees: f32) -> f32 {
    (degrees / 350.0).sqrt()
}

pub fn at_angle(degrees: f32, reach: f32) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * x(reach)
}

/// A move with this tag turns the other way.
pub const BACKHAND: u64 = 1;

pub fn animate(cue: Cue, poses: &mut Vec<Pose3>) {
    let sign = if cue.tag == BACKHAND { -1.0 } else { 1.0 };
    poses.push(Pose3::from_rotation(Quat::from_rotation_y(sign * angle_at(cue.time).to_radians())));
}

pub fn land(_: &mut Hit) -> Verdict {
    Verdict::Land
}

pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, beat: Beat) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() < 2e-3, "{beat:?}: {found} for {expected}");
}

#[derive(Clone, Copy)]
pub struct Fencer {
    pub actor: ActorId,
    pub body: VolumeId,
    pub sword: ActorId,
    /// From 0.2 m to 2 m along the arm's X, and 2 mm thick.
    pub blade: VolumeId,
}

impl Fencer {
    /// A move of one second, whose one window is while the sword turns between these angles.
    pub fn slash(&self, degrees: [f32; 2], attack: Attack) -> Move {
        Move::new(1.0).window(time_of(degrees[0])..time_of(degrees[1]), self.blade, attack)
    }
}

impl Fight {
    pub fn fencer(&mut self, place: impl hitmask_physics::Placement) -> Fencer {
        let mut nodes = VolumeTree::builder();
        let arm = nodes.add(None, TreeNode::new("Arm"));
        let volumes = [Volume::tree(&nodes.build().unwrap(), SENSOR), Volume::capsule(0.5, 0.01, BODY)];
        let (actor, [body, _]) = self.world.spawn_with(Actor::kinematic().at(place), volumes).unwrap();
        let edge = Volume::cuboid(Vec3::new(0.9, 0.02, 0.001), BLADE).at(x(1.1)).stopped_by(WALL);
        let (sword, [blade]) = self.world.spawn_with(Actor::kinematic().owner(actor), [edge]).unwrap();
        self.world.attach_to_node(sword, body, arm, Vec3::ZERO).unwrap();
        self.combat.add_victim(&self.world, actor, healthy().with_stun(0.2).unwrap()).unwrap();
        Fencer { actor, body, sword, blade }
    }

    /// A thin victim, at this angle from the origin.
    pub fn post(&mut self, degrees: f32) -> ActorId {
        self.victim(Actor::fixed().at(at_angle(degrees, 1.5)).volume(Volume::capsule(1.0, 0.001, BODY)), healthy())
    }

    pub fn play(&mut self, fencer: Fencer, played: &Move) {
        self.combat.play(&self.world, fencer.actor, played, 1.0).unwrap();
    }

    pub fn frame(&mut self, dt: f32, judge: impl FnMut(&mut Hit) -> Verdict) -> Vec<Hit> {
        self.combat.prepare(&mut self.world, dt, animate).unwrap();
        self.world.step(dt).unwrap();
        self.combat.update_judged(&self.world, judge).unwrap()
    }

    /// Plays for just so long. `after` is given each step's hits.
    pub fn fight_on(
        &mut self,
        beat: Beat,
        seconds: f32,
        mut judge: impl FnMut(&mut Hit) -> Verdict,
        mut after: impl FnMut(&mut Self, &[Hit]),
    ) -> Vec<Hit> {
        let (mut hits, mut left, mut dt) = (Vec::new(), seconds, (1.0 - beat.phase) / beat.rate as f32);
        while left > 1e-6 {
            let new = self.frame(dt.min(left), &mut judge);
            after(self, &new);
            hits.extend(new);
            (left, dt) = (left - dt, 1.0 / beat.rate as f32);
        }
        hits
    }

    pub fn fight(&mut self, beat: Beat, seconds: f32) -> Vec<Hit> {
        self.fight_on(beat, seconds, land, |_, _| {})
    }
}
