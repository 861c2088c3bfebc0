//! Sword fights as a careful user would write them on parry, with no physics world.
//!
//! Each frame it composes every node in single precision, builds a tree of the figures' boxes, and tests four poses
//! of each blade between the last frame's and this one's. A part is rejected by its sphere before its shape is tested,
//! the first part that is touched ends the search, and a new touch takes one contact.
//!
//! In a duel it also samples each figure's clip once a frame, tests a blade only inside its window, and skips the
//! victims that the swing has hit.
//!
//! It does less than hitmask: victims stand at their end pose, and a graze between two poses of a blade is missed.

use std::hint::black_box;

use hitmask::{NodeId, Pose3, ShapeView, Vec3, VolumeTree};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::details::closest_points_segment_segment_with_locations;
use rapier3d::parry::query::{contact, intersection_test};
use rapier3d::parry::shape::{Capsule, SharedShape};
use smallvec::SmallVec;

use super::{Engine, Outcome};
use crate::Result;
use crate::scene::{DAMAGE, Form, HEALTH, Input, Scene, Slashes};

/// How far through the frame each tested pose of a blade is.
const SAMPLES: [f32; 4] = [0.25, 0.5, 0.75, 1.0];

struct Part {
    node: usize,
    offset: Pose3,
    shape: SharedShape,
    /// The radius of the sphere that holds it.
    reach: f32,
}

/// What all the fighters have in common.
struct Rig {
    parents: Vec<Option<usize>>,
    parts: Vec<Part>,
    hand: usize,
    grip: Pose3,
    blade: Capsule,
}

/// Fighters, by their numbers.
type Victims = SmallVec<[u32; 4]>;

#[derive(Clone)]
struct Fighter {
    /// Its blade at the end of the last frame, and of this one.
    blade: [Pose3; 2],
    touching: Victims,
    /// Those whom this swing has hit. `None` before its first swing.
    struck: Option<Victims>,
    health: f32,
    /// In a duel: the seconds of its slash that it has played, once it has begun one.
    time: Option<f32>,
}

pub struct ByHand {
    rig: Rig,
    fighters: Vec<Fighter>,
    slashes: Option<Slashes>,
    /// The figure's clip as it was last sampled.
    sampled: Vec<Pose3>,
    /// The nodes of the figure that is being composed, in the world.
    nodes: Vec<Pose3>,
    /// The parts in the world, one figure after another.
    parts: Vec<Pose3>,
    bounds: Vec<Aabb>,
    events: u64,
}

/// One tested pose of a blade, with the ends of its segment in the world.
struct Sample {
    pose: Pose3,
    ends: [Vec3; 2],
}

impl Sample {
    fn is_within(&self, distance: f32, of: Vec3) -> bool {
        let (along, to_point) = (self.ends[1] - self.ends[0], of - self.ends[0]);
        let nearest = along * (to_point.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        nearest.distance_squared(to_point) <= distance * distance
    }
}

impl Rig {
    fn new(tree: &VolumeTree, hand: NodeId, grip: Pose3, blade: Capsule) -> Result<Self> {
        let mut parts = Vec::new();
        for (node, &offset, shape) in tree.parts() {
            let shape = match shape.view() {
                ShapeView::Sphere { radius } => SharedShape::ball(radius),
                ShapeView::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
                ShapeView::Cuboid { half_sides } => SharedShape::cuboid(half_sides.x, half_sides.y, half_sides.z),
                _ => return Err("the figure has a part that is not a sphere, a capsule or a box".into()),
            };
            parts.push(Part { node: node.index(), offset, reach: shape.compute_local_bounding_sphere().radius, shape });
        }
        let parents = tree.nodes().map(|node| tree.parent(node).map(NodeId::index)).collect();
        Ok(Self { parents, parts, hand: hand.index(), grip, blade })
    }

    fn sample(&self, [from, to]: &[Pose3; 2], fraction: f32) -> Sample {
        let translation = from.translation.lerp(to.translation, fraction);
        let pose = Pose3::from_parts(translation, from.rotation.lerp(to.rotation, fraction));
        let half = pose.rotation * self.blade.segment.b;
        Sample { pose, ends: [translation - half, translation + half] }
    }

    /// The first part that the blade touches, of a figure whose parts are at `poses`.
    fn first_part<'a>(&'a self, blade: &Sample, poses: &'a [Pose3]) -> Option<(&'a Part, &'a Pose3)> {
        self.parts.iter().zip(poses).find(|(part, pose)| {
            blade.is_within(part.reach + self.blade.radius, pose.translation) && self.touches(&blade.pose, part, pose)
        })
    }

    fn touches(&self, blade: &Pose3, part: &Part, pose: &Pose3) -> bool {
        let Some(limb) = part.shape.as_capsule() else {
            return intersection_test(blade, &self.blade, pose, &*part.shape).is_ok_and(|it| it.intersecting);
        };
        // parry's general test would run GJK on two capsules, which is slower.
        let (relative, mine, theirs) = (blade.inv_mul(pose), &self.blade.segment, &limb.segment);
        let (on_mine, on_theirs) = closest_points_segment_segment_with_locations(&relative, mine, theirs);
        let gap = mine.point_at(&on_mine).distance_squared(relative * theirs.point_at(&on_theirs));
        gap <= (self.blade.radius + limb.radius).powi(2)
    }
}

impl ByHand {
    /// For a scene of like figures, each followed by its sword.
    pub fn new(scene: &Scene) -> Result<Self> {
        let form = |actor: usize| &scene.kits[scene.actors[actor].kit].volumes[0].form;
        let sword = &scene.actors[1];
        let (Form::Tree(tree), &Form::Capsule { half_length, radius }, Some((_, hand))) =
            (form(0), form(1), sword.held_by)
        else {
            return Err("parry-by-hand runs only figures with swords".into());
        };
        let rig = Rig::new(tree, hand, sword.pose, Capsule::new_y(half_length, radius))?;
        let fighter = |pose: Pose3| Fighter {
            blade: [pose; 2],
            touching: Victims::new(),
            struck: None,
            health: HEALTH,
            time: None,
        };
        let fighters = scene.actors.iter().step_by(2).map(|body| fighter(body.pose)).collect();
        let (nodes, parts, bounds) = (vec![Pose3::IDENTITY; rig.parents.len()], Vec::new(), Vec::new());
        Ok(Self { rig, fighters, slashes: scene.slashes.clone(), sampled: Vec::new(), nodes, parts, bounds, events: 0 })
    }

    /// Puts every part and blade in the world, and a box around each figure.
    fn compose(&mut self, input: &Input) {
        let Self { rig, fighters, slashes, sampled, nodes, parts, bounds, .. } = self;
        parts.clear();
        bounds.clear();
        for (number, (fighter, root)) in fighters.iter_mut().zip(&input.poses).enumerate() {
            let joints = match slashes {
                Some(Slashes { clips, dt }) => {
                    fighter.time = fighter.time.map(|time| time + *dt);
                    clips[number].sample(fighter.time.unwrap_or(0.0), sampled);
                    &sampled[..]
                }
                None => &input.joints[number * nodes.len()..][..nodes.len()],
            };
            for (node, (parent, joint)) in rig.parents.iter().zip(joints).enumerate() {
                nodes[node] = *parent.map_or(root, |parent| &nodes[parent]) * *joint;
            }
            let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
            parts.extend(rig.parts.iter().map(|part| {
                let pose = nodes[part.node] * part.offset;
                (low, high) = (low.min(pose.translation - part.reach), high.max(pose.translation + part.reach));
                pose
            }));
            bounds.push(Aabb::new(low, high));
            fighter.blade = [fighter.blade[1], nodes[rig.hand] * rig.grip];
        }
    }

    /// Finds and loses the touches of one fighter's blade.
    fn swing(&mut self, attacker: usize, figures: &Bvh) {
        let Self { rig, fighters, parts, events, .. } = self;
        let samples = SAMPLES.map(|fraction| rig.sample(&fighters[attacker].blade, fraction));
        let swept = Aabb::from_points(samples.iter().flat_map(|sample| sample.ends)).loosened(rig.blade.radius);
        let (before, mut touching) = (std::mem::take(&mut fighters[attacker].touching), Victims::new());
        let mut ended = before.len();
        for victim in figures.intersect_aabb(&swept).filter(|&victim| victim as usize != attacker) {
            let poses = &parts[victim as usize * rig.parts.len()..][..rig.parts.len()];
            let touches_at_end = || rig.first_part(&samples[SAMPLES.len() - 1], poses).is_some();
            let lasts = if before.contains(&victim) {
                let lasts = touches_at_end();
                ended -= usize::from(lasts);
                lasts
            } else {
                let touched = |(index, sample)| Some((index, rig.first_part(sample, poses)?));
                let Some((index, (part, pose))) = samples.iter().enumerate().find_map(touched) else { continue };
                black_box(contact(&samples[index].pose, &rig.blade, pose, &*part.shape, 0.0).ok());
                let lasts = index == SAMPLES.len() - 1 || touches_at_end();
                ended += usize::from(!lasts);
                *events += 1;
                lasts
            };
            if lasts {
                touching.push(victim);
            }
            if let Some(struck) = fighters[attacker].struck.as_mut().filter(|struck| !struck.contains(&victim)) {
                struck.push(victim);
                fighters[victim as usize].health -= DAMAGE;
                *events += 1;
            }
        }
        *events += ended as u64;
        fighters[attacker].touching = touching;
    }

    /// Lands the hits of one fighter's slash, if this frame has some of its window.
    fn slash(&mut self, attacker: usize, figures: &Bvh) {
        let Self { rig, fighters, slashes: Some(Slashes { clips, dt }), parts, events, .. } = self else { return };
        let (Some(time), window) = (fighters[attacker].time, Slashes::window(&clips[attacker])) else { return };
        // The part of the frame that is in the window.
        let [from, to] = [window.start, window.end].map(|edge| (1.0 - (time - edge) / *dt).clamp(0.0, 1.0));
        if from >= to {
            return;
        }
        let samples = SAMPLES.map(|fraction| rig.sample(&fighters[attacker].blade, from + (to - from) * fraction));
        let swept = Aabb::from_points(samples.iter().flat_map(|sample| sample.ends)).loosened(rig.blade.radius);
        for victim in figures.intersect_aabb(&swept).filter(|&victim| victim as usize != attacker) {
            let Some(struck) = fighters[attacker].struck.as_mut().filter(|it| !it.contains(&victim)) else { continue };
            let poses = &parts[victim as usize * rig.parts.len()..][..rig.parts.len()];
            let touched = samples.iter().find_map(|sample| Some((sample, rig.first_part(sample, poses)?)));
            let Some((sample, (part, pose))) = touched else { continue };
            black_box(contact(&sample.pose, &rig.blade, pose, &*part.shape, 0.0).ok());
            struck.push(victim);
            fighters[victim as usize].health -= DAMAGE;
            *events += 1;
        }
    }
}

impl Engine for ByHand {
    fn frame(&mut self, input: &Input) -> Result<()> {
        for sword in &input.swings {
            let fighter = &mut self.fighters[sword / 2];
            (fighter.struck, fighter.time) = (Some(Victims::new()), Some(0.0));
        }
        self.compose(input);
        let figures = Bvh::from_leaves(BvhBuildStrategy::Binned, &self.bounds);
        let strike = if self.slashes.is_some() { Self::slash } else { Self::swing };
        (0..self.fighters.len()).for_each(|attacker| strike(self, attacker, &figures));
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        Outcome { events: std::mem::take(&mut self.events), digest: None }
    }
}
