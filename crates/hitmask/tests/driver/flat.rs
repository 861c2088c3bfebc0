//! The shapes, frame data and calls of a 2D game.

use hitmask::prelude::*;
use hitmask::{BoxKind, Boxes, Error, Facing, FrameData, FrameRate, Move, Pose2, Rot2, Shape, Vec2};

use crate::calls::Call;
use crate::values::Values;

fn point(values: &mut Values, reach: f32) -> Vec2 {
    values.vector(reach).truncate()
}

pub fn rotation(values: &mut Values) -> Quat {
    let angle = values.dice.between(-3.2, 3.2);
    Quat::from_rotation_z(values.pick(&[0.0, angle]))
}

pub fn shape(values: &mut Values, size: f32) -> Shape {
    let points: Vec<Vec2> = (0..values.dice.0.u8(2..7)).map(|_| point(values, 2.0 * size)).collect();
    let mut round = points.clone();
    round.sort_by(|a, b| a.to_angle().total_cmp(&b.to_angle()));
    match values.dice.0.u8(..12) {
        0 | 1 => Shape::circle(size),
        2 => Shape::capsule_2d(size, size / 3.0),
        3 | 4 => Shape::polygon(round),
        5 => Shape::polygon(points),
        6 => Shape::chain(points),
        7 | 8 => Shape::tiles(Vec2::splat(size), [(); 9].map(|()| [(); 2].map(|()| values.dice.0.i32(-2..2)))),
        9 => Shape::half_space(point(values, 1.0)),
        _ => Shape::rectangle(Vec2::new(size, values.dice.between(0.1, 1.0))),
    }
}

fn boxes(values: &mut Values) -> Boxes {
    (0..values.dice.0.u8(..5)).fold(Boxes::new().moving(values.dice.vector(0.1).truncate()), |boxes, _| {
        let [a, b] = [(); 2].map(|()| values.dice.vector(1.5).truncate() * values.scale());
        match values.dice.0.u8(..8) {
            0..=2 => boxes.hurt(a, b),
            3 | 4 => boxes.hit(a, b),
            5 | 6 => boxes.push(a, b),
            _ => boxes.shape(values.pick(&[BoxKind::Hurt, BoxKind::Hit]), a, Shape::circle(0.4)),
        }
    })
}

/// One of a few sets, so that a clip often fits the figure that it is played on.
pub fn frame_data(values: &mut Values) -> Result<FrameData, Error> {
    let own = &mut Values { dice: crate::support::Dice::new(values.dice.0.u64(..2)), range: values.range };
    let mut frames = || (0..own.dice.0.u8(1..5)).map(|_| (own.dice.0.u32(1..3), boxes(own))).collect::<Vec<_>>();
    FrameData::new(FrameRate(60), [("idle", frames()), ("jab", frames())])
}

pub fn jab(values: &mut Values, attack: Attack) -> Result<Move, Error> {
    Ok(Move::of(frame_data(values)?.clip("jab")?).striking([attack]))
}

pub const CALLS: &[Call] = &[
    ("spawn a figure of frame data", 8, |w, v| {
        let volumes = frame_data(v)?.volumes(v.groups(), v.groups(), v.groups());
        if w.actors().count() < 14 {
            w.spawn_with(Actor::kinematic().at(point(v, 2.5)), volumes).map(drop)
        } else {
            Ok(())
        }
    }),
    ("play frame data", 6, |w, v| w.play(v.actor(w), frame_data(v)?.clip(v.pick(&["idle", "jab"]))?)),
    ("set_facing", 12, |w, v| w.set_facing(v.actor(w), v.pick(&[Facing::Left, Facing::Right]))),
    ("move_to in the plane", 8, |w, v| {
        w.move_to(v.actor(w), Pose2::from_parts(point(v, 2.5), Rot2::new(v.dice.between(-4.0, 4.0))))
    }),
    ("spin_to in the plane", 3, |w, v| w.spin_to(v.actor(w), point(v, 2.5), v.dice.between(-9.0, 9.0))),
    ("push_apart", 6, |w, v| {
        let (pair, axis, boxes, walls) = ([v.actor(w), v.actor(w)], point(v, 1.0), v.groups(), v.groups());
        let distances = w.push_apart(pair, axis, boxes, walls)?;
        assert!(distances.iter().all(|it| !it.is_nan()), "{distances:?}");
        Ok(())
    }),
];
