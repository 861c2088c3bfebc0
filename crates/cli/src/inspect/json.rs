//! The report for programs: one object. Shapes have the keys and sizes that scenes use.

use std::io::{self, Write};

use hitmask::import::{Clip, Extras, Warning};
use hitmask::{Pose3, Shape, ShapeView};
use serde_json::{Value, json};

use super::report::{ActsAs, Node, Report, hull_corners, letter, origin};
use crate::terminal::write_json;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let model = report.model;
    let proxies = model.proxies().iter().map(|proxy| json!({ "name": proxy.name, "file_index": proxy.file_index }));
    let whole = json!({
        "file": report.file.to_string_lossy(),
        "clip": report.moment.map(|(clip, _)| clip.name()),
        "time": report.moment.map(|(_, time)| number(time)),
        "triangles": report.triangles(),
        "nodes": report.nodes.iter().map(|each| node(report, each)).collect::<Value>(),
        "proxies": proxies.collect::<Value>(),
        "clips": report.clips.iter().map(clip).collect::<Value>(),
        "unmatched_bones": report.borrowed.map(|it| it.unmatched()),
        "unmoved_bones": report.borrowed.map(|it| it.unmoved()),
        "warnings": report.warnings.iter().copied().map(warning).collect::<Value>(),
    });
    write_json(out, &whole)
}

fn node<'a>(report: &Report<'a>, node: &Node<'a>) -> Value {
    let bound = node.bound.map(|bound| {
        json!({
            "flag": letter(bound.flag),
            "connection": if bound.own_mesh_only { "t" } else { "n" },
            "origin": origin(bound),
            "acts_as": match node.acts_as { ActsAs::Part => "part", ActsAs::Gate => "gate", ActsAs::Untested => "nothing" },
            "shapes": report.shapes(node).iter().map(|(pose, each)| shape(pose, each)).collect::<Value>(),
        })
    });
    let mesh = node.mesh.map(|mesh| {
        json!({ "triangles": mesh.triangles().len(), "skinned": mesh.is_skinned(), "tested": node.mesh_is_tested })
    });
    let frame = &report.frames[node.id.index()];
    json!({
        "name": node.name,
        "parent": node.parent.map(|parent| parent.index()),
        "file_index": report.model.file_index(node.id),
        "at": numbers(frame.translation.to_array()),
        "turn": turn(frame),
        "bound": bound,
        "mesh": mesh,
        "extras": report.model.extras(node.id).map(extras),
    })
}

fn clip(clip: &Clip) -> Value {
    let windows: Value = clip.attack_windows().iter().map(|window| numbers([window.start, window.end])).collect();
    json!({
        "name": clip.name(),
        "duration": number(clip.duration()),
        "attack_windows": windows,
        "extras": extras(clip.extras()),
    })
}

/// Extras that are nested too deeply to parse, or hold a number that is too large, are given as their text.
fn extras(extras: &Extras) -> Value {
    extras.json().map_or(Value::Null, |json| serde_json::from_str(json).unwrap_or_else(|_| json.into()))
}

fn shape(pose: &Pose3, shape: &Shape) -> Value {
    let (key, sizes) = match shape.view() {
        ShapeView::Sphere { radius } => ("sphere", number(radius)),
        ShapeView::Capsule { half_length, radius } => ("capsule", numbers([half_length, radius])),
        ShapeView::Cuboid { half_sides } => ("box", numbers(half_sides.to_array())),
        ShapeView::Lozenge { half_x, half_z, radius } => ("lozenge", numbers([half_x, half_z, radius])),
        ShapeView::HalfSpace { normal } => ("half_space", numbers(normal.to_array())),
        _ => ("hull", hull_corners(shape).into_iter().flatten().map(|corner| numbers(corner.to_array())).collect()),
    };
    json!({ key: sizes, "at": numbers(pose.translation.to_array()), "turn": turn(pose) })
}

pub fn warning(warning: &Warning) -> Value {
    let kind = format!("{:?}", warning.kind());
    let nodes: Value = warning.nodes().collect();
    json!({ "kind": kind, "node": warning.node(), "nodes": nodes, "message": warning.to_string(), "mend": warning.mend() })
}

/// The axis times the angle in degrees, the short way round.
fn turn(pose: &Pose3) -> Value {
    let rotation = if pose.rotation.w < 0.0 { -pose.rotation } else { pose.rotation };
    numbers(rotation.to_scaled_axis().to_array().map(f32::to_degrees))
}

pub fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.into_iter().map(number).collect()
}

/// Rounded to a millionth, which hides the digits that widening an `f32` makes up.
pub fn number(value: f32) -> Value {
    ((f64::from(value) * 1e6).round() / 1e6 + 0.0).into()
}
