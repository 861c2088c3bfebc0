//! A clip's keys, laid out so that one bone can be sampled without the others.
//!
//! Exporters key every property of every bone, though most never change, and give all of them the same times. So what
//! never changes is kept as one value, and channels that share their times share the search of them.

use std::sync::OnceLock;

use glamx::{Pose3, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::frames::Frames;
use crate::checksum::{Checksum, Summed};
use crate::handle::NodeId;

/// One node's keys as they are given: checked, and in order of time. Two at one time make a cut.
#[derive(Clone, Debug, Default)]
pub struct NodeKeys {
    /// Relative to its parent.
    pub positions: Vec<(f32, Vec3)>,
    /// Relative to its parent.
    pub rotations: Vec<(f32, Quat)>,
    /// How many times as large its own shapes are.
    pub sizes: Vec<(f32, Vec3)>,
}

pub(super) struct Keys {
    /// Those of the nodes of the tree that they were made for.
    pub parents: Box<[Option<NodeId>]>,
    pub duration: f32,
    /// The time of every key that changes something, in order and each once.
    pub times: Box<[f32]>,
    nodes: Box<[Node]>,
    /// By node: its first size, and its channel. Empty if every node keeps its own size.
    sizes: Box<[(Vec3, Option<Channel>)]>,
    /// How far it has carried its actor: its root motion.
    travel: Option<Channel>,
    timelines: Box<[Box<[f32]>]>,
    /// The values of positions, of sizes and of the travel.
    vectors: Box<[Vec3]>,
    rotations: Box<[RotationKey]>,
    /// For frame data.
    pub frames: Option<Frames>,
    digest: OnceLock<u64>,
}

struct Node {
    /// Gives whatever has no channel.
    still: Pose3,
    position: Option<Channel>,
    rotation: Option<Channel>,
}

/// Which timeline has its times, and where its values start.
#[derive(Clone, Copy)]
struct Channel {
    timeline: u32,
    first: u32,
}

/// A rotation, and the arc to the next key. It is kept unaligned, which saves a quarter of the memory.
#[derive(Clone, Copy)]
struct RotationKey {
    /// Of the two quaternions for it, the one that is nearer to the key before.
    rotation: [f32; 4],
    /// The square of the angle θ between this quaternion and the next, and θ / sin θ.
    angle_squared: f32,
    angle_per_sine: f32,
}

impl Keys {
    /// Each list but the `travel` has an entry for each node of a tree.
    pub fn new(
        parents: &[Option<NodeId>],
        rest: &[Pose3],
        duration: f32,
        given: &[NodeKeys],
        travel: &[(f32, Vec3)],
    ) -> Self {
        let (mut timelines, mut vectors, mut rotations) = (Timelines::default(), Vec::new(), Vec::new());
        let mut node = |(keys, rest): (&NodeKeys, &Pose3)| {
            let position = timelines.channel(&keys.positions, vectors.len());
            if position.is_some() {
                vectors.extend(keys.positions.iter().map(|key| key.1));
            }
            let rotation = timelines.channel(&keys.rotations, rotations.len());
            if rotation.is_some() {
                add_rotations(&keys.rotations, &mut rotations);
            }
            let still = Pose3::from_parts(
                keys.positions.first().map_or(rest.translation, |key| key.1),
                keys.rotations.first().map_or(rest.rotation, |key| key.1),
            );
            Node { still, position, rotation }
        };
        let nodes = given.iter().zip(rest).map(&mut node).collect();
        let is_sized = given.iter().flat_map(|keys| &keys.sizes).any(|key| key.1 != Vec3::ONE);
        let size = |keys: &NodeKeys| {
            let channel = timelines.channel(&keys.sizes, vectors.len());
            vectors.extend(keys.sizes.iter().filter(|_| channel.is_some()).map(|key| key.1));
            (keys.sizes.first().map_or(Vec3::ONE, |key| key.1), channel)
        };
        let sizes = given.iter().filter(|_| is_sized).map(size).collect();
        let travel =
            timelines.channel(travel, vectors.len()).inspect(|_| vectors.extend(travel.iter().map(|key| key.1)));
        let mut times = timelines.list.concat();
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        Self {
            parents: parents.into(),
            sizes,
            travel,
            duration,
            times: times.into(),
            nodes,
            timelines: timelines.list.into(),
            vectors: vectors.into(),
            rotations: rotations.into(),
            frames: None,
            digest: OnceLock::new(),
        }
    }

    pub fn with_frames(self, frames: Option<Frames>) -> Self {
        Self { frames, ..self }
    }

    /// Whether it changes the size of any node.
    #[inline]
    pub fn has_sizes(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// Whether it has root motion.
    #[inline]
    pub fn travels(&self) -> bool {
        self.travel.is_some()
    }

    /// The keys of its root motion between two times, as [`between`](Self::between) gives a node's.
    pub fn travel_between(&self, [from, until]: [f32; 2]) -> Vec<(f32, Vec3)> {
        let Some(channel) = self.travel else { return Vec::new() };
        let at = |time: f32| (time - from, Sampler::at(self, time.into()).vectors(channel)[1]);
        let keys = self.timelines[channel.timeline as usize].iter().zip(&self.vectors[channel.first as usize..]);
        let inner = keys.filter(|&(&time, _)| from < time && time < until).map(|(time, &way)| (time - from, way));
        [at(from)].into_iter().chain(inner).chain([at(until)]).collect()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// A node's keys between two times, with one at each of those, and with the first time as zero.
    pub fn between(&self, node: usize, [from, until]: [f32; 2]) -> NodeKeys {
        let mut at_start = Sampler::at(self, from.into());
        // A cut at the very end belongs to what follows.
        let before_end = f64::from(until.next_down()).midpoint(until.into()).max(from.into());
        let mut at_end = Sampler::within(self, before_end, [until.into(); 2]);
        let (first, last) = (at_start.pose(node), at_end.pose(node));
        let inner = |channel: Option<Channel>| {
            let keys = channel.into_iter().flat_map(|it| self.timelines[it.timeline as usize].iter().zip(it.first..));
            keys.filter(|&(&time, _)| from < time && time < until).map(|(time, key)| (time - from, key as usize))
        };
        let positions = inner(self.nodes[node].position).map(|(time, key)| (time, self.vectors[key]));
        let rotations = inner(self.nodes[node].rotation).map(|(time, key)| (time, self.rotations[key].quat()));
        let sizes = inner(self.sizes.get(node).and_then(|it| it.1)).map(|(time, key)| (time, self.vectors[key]));
        let length = until - from;
        NodeKeys {
            sizes: [(0.0, at_start.sizes(node)[1])]
                .into_iter()
                .chain(sizes)
                .chain([(length, at_end.sizes(node)[1])])
                .collect(),
            positions: [(0.0, first.translation)]
                .into_iter()
                .chain(positions)
                .chain([(length, last.translation)])
                .collect(),
            rotations: [(0.0, first.rotation)].into_iter().chain(rotations).chain([(length, last.rotation)]).collect(),
        }
    }

    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            Checksum::of(|sum| {
                let channel = |channel: Option<Channel>| channel.map(|it| [it.timeline, it.first]);
                sum.add(self.duration).add(self.frames.as_ref());
                sum.add_all(self.nodes.iter().map(|it| (it.still, [it.position, it.rotation].map(channel))));
                self.timelines.iter().for_each(|times| _ = sum.add_all(times));
                sum.add_all(self.sizes.iter().map(|&(first, it)| (first, channel(it)))).add(channel(self.travel));
                sum.add_all(&self.vectors).add_all(self.rotations.iter().map(|key| key.rotation));
            })
        })
    }
}

impl Summed for Keys {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.digest());
    }
}

/// The different lists of times among the channels so far.
#[derive(Default)]
struct Timelines {
    list: Vec<Box<[f32]>>,
    places: FxHashMap<Box<[u32]>, u32>,
}

impl Timelines {
    /// The channel for keys whose values will start at `first`. `None` if they never change.
    fn channel<T: PartialEq>(&mut self, keys: &[(f32, T)], first: usize) -> Option<Channel> {
        keys.iter().find(|key| key.1 != keys[0].1)?;
        // Most have the times of the one before.
        if self.list.last().is_some_and(|last| last.iter().eq(keys.iter().map(|key| &key.0))) {
            return Some(Channel { timeline: self.list.len() as u32 - 1, first: first as u32 });
        }
        let timeline = *self.places.entry(keys.iter().map(|key| key.0.to_bits()).collect()).or_insert_with(|| {
            self.list.push(keys.iter().map(|key| key.0).collect());
            self.list.len() as u32 - 1
        });
        Some(Channel { timeline, first: first as u32 })
    }
}

fn add_rotations(keys: &[(f32, Quat)], all: &mut Vec<RotationKey>) {
    let mut rotation = keys[0].1;
    for place in 0..keys.len() {
        let next = keys.get(place + 1).map_or(rotation, |key| if key.1.dot(rotation) < 0.0 { -key.1 } else { key.1 });
        let [from, to] = [rotation, next].map(|it| it.as_dquat().normalize());
        // Simba's arc tangent is the one that `enhanced-determinism` makes the same on every platform.
        let angle = 2.0 * rapier3d::na::RealField::atan2((to - from).length(), (to + from).length());
        let angle_squared = (angle * angle) as f32;
        let angle_per_sine = sine_per_angle(Vec4::splat(angle_squared)).x.recip();
        all.push(RotationKey { rotation: rotation.to_array(), angle_squared, angle_per_sine });
        rotation = next;
    }
}

impl RotationKey {
    #[inline(always)]
    fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }
}

/// sin θ / θ, given θ², to within rounding for angles up to a quarter turn.
#[inline(always)]
fn sine_per_angle(squared: Vec4) -> Vec4 {
    let fourth = squared * squared;
    let high = (1.0 / 362_880.0 - squared * (1.0 / 39_916_800.0)) * fourth + (1.0 / 120.0 - squared * (1.0 / 5040.0));
    (1.0 - squared * (1.0 / 6.0)) + high * fourth
}

/// Samples nodes at two times that have no key between them.
pub(super) struct Sampler<'a> {
    keys: &'a Keys,
    /// A time that tells between which keys the two are. Rounding can put either just across a key, and so a cut.
    middle: f64,
    times: [f64; 2],
    /// For the timeline that was searched last.
    place: Place,
}

/// Where two times lie in one timeline.
#[derive(Clone, Copy)]
struct Place {
    timeline: u32,
    /// The keys before and after them, which beyond the ends are the same.
    keys: [u32; 2],
    /// The shares of those keys at the first time, and then at the second.
    shares: Vec4,
}

impl<'a> Sampler<'a> {
    #[inline]
    pub fn within(keys: &'a Keys, middle: f64, times: [f64; 2]) -> Self {
        Self { keys, middle, times, place: Place { timeline: u32::MAX, keys: [0; 2], shares: Vec4::ZERO } }
    }

    /// At the time of a cut, it gives the poses after the cut.
    #[inline]
    pub fn at(keys: &'a Keys, time: f64) -> Self {
        Self::within(keys, time, [time; 2])
    }

    /// A node's pose at the second time.
    #[inline(always)]
    pub fn pose(&mut self, node: usize) -> Pose3 {
        self.poses(node)[1]
    }

    #[inline(always)]
    pub fn poses(&mut self, node: usize) -> [Pose3; 2] {
        #[cfg(test)]
        super::tests::count_sample();
        let Node { still, position, rotation } = &self.keys.nodes[node];
        let [mut first, mut last] = [*still; 2];
        if let &Some(channel) = position {
            [first.translation, last.translation] = self.vectors(channel);
        }
        if let &Some(channel) = rotation {
            let ([from, to], shares) = self.find(channel);
            let (key, next) = (&self.keys.rotations[from], self.keys.rotations[to].quat());
            // The weight of a key with the share s is sin(sθ) / sin θ.
            let weights = shares * sine_per_angle(shares * shares * key.angle_squared) * key.angle_per_sine;
            first.rotation = key.quat() * weights.x + next * weights.y;
            last.rotation = key.quat() * weights.z + next * weights.w;
        }
        [first, last]
    }

    pub fn sizes(&mut self, node: usize) -> [Vec3; 2] {
        match self.keys.sizes.get(node) {
            Some(&(_, Some(channel))) => self.vectors(channel).map(Vec3::abs),
            Some(&(still, None)) => [still; 2],
            None => [Vec3::ONE; 2],
        }
    }

    /// How far root motion goes from the first time to the second.
    pub fn travel(&mut self) -> Vec3 {
        self.keys.travel.map(|channel| self.vectors(channel)).map_or(Vec3::ZERO, |[from, to]| to - from)
    }

    #[inline(always)]
    fn vectors(&mut self, channel: Channel) -> [Vec3; 2] {
        let ([from, to], shares) = self.find(channel);
        let (from, way) = (self.keys.vectors[from], self.keys.vectors[to] - self.keys.vectors[from]);
        [from + way * shares.y, from + way * shares.w]
    }

    /// The places of a channel's two values, and their shares.
    #[inline(always)]
    fn find(&mut self, Channel { timeline, first }: Channel) -> ([usize; 2], Vec4) {
        if self.place.timeline != timeline {
            self.place = self.search(timeline);
        }
        (self.place.keys.map(|key| (first + key) as usize), self.place.shares)
    }

    #[inline(never)]
    fn search(&self, timeline: u32) -> Place {
        let times = &self.keys.timelines[timeline as usize];
        let next = times.partition_point(|&time| f64::from(time) <= self.middle);
        if next == 0 || next == times.len() {
            return Place { timeline, keys: [next.saturating_sub(1) as u32; 2], shares: Vec4::new(1.0, 0.0, 1.0, 0.0) };
        }
        let (from, per_second) =
            (f64::from(times[next - 1]), (f64::from(times[next]) - f64::from(times[next - 1])).recip());
        // A segment can reach a hair past a key. Carrying the motion on is then nearer the truth than holding it.
        let [first, last] = self.times.map(|time| (((time - from) * per_second) as f32).clamp(-1e-3, 1.001));
        Place {
            timeline,
            keys: [next as u32 - 1, next as u32],
            shares: Vec4::new(1.0 - first, first, 1.0 - last, last),
        }
    }
}
