//! Samples one of Bevy's clips into straight keys.
//!
//! Bevy's curves do not tell where their keys are. So a clip is sampled on a grid that holds the usual frame rates,
//! each stretch is halved until it is straight, and the keys that add nothing are dropped.

use bevy_animation::prelude::*;
use bevy_animation::{AnimationTargetId, animated_field};
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

/// Samples in a second. Keys at 24, 30, 40 or 60 a second all lie on them.
const RATE: f32 = 120.0;

/// How far a key's line may stray from the curve: as a share of a bone's length or scale, and in radians.
const TOLERANCE: f32 = 1e-4;

/// A stretch of the grid is halved so many times at most, which is to 8 µs. What still jumps there is a cut.
const MOST_HALVINGS: u32 = 10;
const JUMP: f32 = 0.02;

/// These bound the work for a clip that is very long, or is noise.
const LONGEST: f32 = 600.0;
const MOST_KEYS: usize = 200_000;

/// Which parts of a bone's `Transform` a clip animates.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Channels {
    pub translation: bool,
    pub rotation: bool,
    pub scale: bool,
}

impl Channels {
    /// `rest`, with these parts taken from `keyed`.
    pub fn take(self, keyed: &Transform, rest: &Transform) -> Transform {
        Transform {
            translation: if self.translation { keyed.translation } else { rest.translation },
            rotation: if self.rotation { keyed.rotation } else { rest.rotation },
            scale: if self.scale { keyed.scale } else { rest.scale },
        }
    }
}

/// A time, and the `Transform` of each bone then. Its parts that are not animated mean nothing.
type Key = (f32, Vec<Transform>);

/// A clip as it moves some bones, with straight lines and arcs between its keys. Two at one time are a cut.
pub(crate) struct Baked {
    /// What a recording calls its moves.
    pub name: String,
    pub duration: f32,
    /// For each bone.
    pub channels: Vec<Channels>,
    /// There is at least one.
    pub keys: Vec<Key>,
}

impl Baked {
    pub fn new(clip: &AnimationClip, name: String, targets: &[Option<AnimationTargetId>]) -> Result<Self, String> {
        let duration = clip.duration();
        if !(0.0..=LONGEST).contains(&duration) {
            return Err(format!("its clip must last from 0 to {LONGEST} s, but lasts {duration}"));
        }
        let key_at = |time: f32| -> Key {
            let of_bone = |&target| {
                let (translation, rotation, scale) = sample(clip, target, time);
                let (translation, rotation) = (translation.unwrap_or_default(), rotation.unwrap_or_default());
                Transform { translation, rotation: rotation.normalize(), scale: scale.unwrap_or(Vec3::ONE) }
            };
            (time, targets.iter().map(of_bone).collect())
        };
        let mut keys = vec![key_at(0.0)];
        for number in 1..=(duration * RATE).ceil() as u32 {
            add_straight_keys(&mut keys, key_at((number as f32 / RATE).min(duration)), 0, &key_at);
            if keys.len() > MOST_KEYS {
                return Err(format!("its clip needs over {MOST_KEYS} keys"));
            }
        }
        if let Some((time, _)) = keys.iter().find(|(_, bones)| !bones.iter().all(Transform::is_finite)) {
            return Err(format!("its clip is not finite at {time} s"));
        }
        let channels = targets.iter().map(|&target| sample(clip, target, 0.0)).map(|(translation, rotation, scale)| {
            Channels { translation: translation.is_some(), rotation: rotation.is_some(), scale: scale.is_some() }
        });
        Ok(Self { name, duration, channels: channels.collect(), keys: without_needless(keys) })
    }

    /// Each bone's `Transform` at this time.
    pub fn at(&self, time: f32) -> impl Iterator<Item = Transform> {
        let next = self.keys.partition_point(|key| key.0 <= time);
        between(&self.keys[next.saturating_sub(1)], &self.keys[next.min(self.keys.len() - 1)], time)
    }
}

fn sample(
    clip: &AnimationClip,
    target: Option<AnimationTargetId>,
    time: f32,
) -> (Option<Vec3>, Option<Quat>, Option<Vec3>) {
    let Some(target) = target else { return (None, None, None) };
    (
        clip.sample_clamped(animated_field!(Transform::translation), target, time),
        clip.sample_clamped(animated_field!(Transform::rotation), target, time),
        clip.sample_clamped(animated_field!(Transform::scale), target, time),
    )
}

/// Adds `end`, and before it the keys that make the way there straight.
fn add_straight_keys(keys: &mut Vec<Key>, end: Key, halvings: u32, key_at: &impl Fn(f32) -> Key) {
    let start = &keys[keys.len() - 1];
    let middle = key_at(start.0.midpoint(end.0));
    if is_between(&middle, start, &end) {
        keys.push(end);
    } else if halvings < MOST_HALVINGS {
        add_straight_keys(keys, middle, halvings + 1, key_at);
        add_straight_keys(keys, end, halvings + 1, key_at);
    } else {
        let is_cut = start.1.iter().zip(&end.1).any(|(a, b)| !is_near(a, b, JUMP));
        let held = is_cut.then(|| (end.0, start.1.clone()));
        keys.extend(held.into_iter().chain([end]));
    }
}

fn without_needless(keys: Vec<Key>) -> Vec<Key> {
    let (mut is_kept, mut last) = (vec![true; keys.len()], 0);
    for place in 1..keys.len() - 1 {
        // A corner shows in the key itself, and a slow bend halfway back to the last that was kept.
        let is_on_the_way = |checked: usize| is_between(&keys[checked], &keys[last], &keys[place + 1]);
        is_kept[place] = !(is_on_the_way(place) && is_on_the_way((last + place).div_ceil(2)));
        last = if is_kept[place] { place } else { last };
    }
    keys.into_iter().zip(is_kept).filter_map(|(key, is_kept)| is_kept.then_some(key)).collect()
}

/// What is not finite counts as straight, and is refused later.
fn is_between(key: &Key, start: &Key, end: &Key) -> bool {
    between(start, end, key.0).zip(&key.1).all(|(line, curve)| is_near(&line, curve, TOLERANCE) || !line.is_finite())
}

fn between<'a>(start: &'a Key, end: &'a Key, time: f32) -> impl Iterator<Item = Transform> + 'a {
    let share = if end.0 > start.0 { (time - start.0) / (end.0 - start.0) } else { 0.0 };
    start.1.iter().zip(&end.1).map(move |(a, b)| blend(a, b, share))
}

pub(crate) fn blend(from: &Transform, to: &Transform, share: f32) -> Transform {
    if from == to || share >= 1.0 {
        return *to;
    }
    Transform {
        translation: from.translation.lerp(to.translation, share),
        rotation: from.rotation.slerp(to.rotation, share),
        scale: from.scale.lerp(to.scale, share),
    }
}

pub(crate) fn is_near(a: &Transform, b: &Transform, tolerance: f32) -> bool {
    let is_close = |a: Vec3, b: Vec3| a.distance(b) <= tolerance * a.length().max(1.0);
    // A quaternion moves by half of the angle, and its negative is the same rotation.
    let turn = (a.rotation - b.rotation).length().min((a.rotation + b.rotation).length()) * 2.0;
    is_close(a.translation, b.translation) && is_close(a.scale, b.scale) && turn <= tolerance
}
