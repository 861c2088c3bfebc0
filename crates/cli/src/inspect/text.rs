//! The report for people. Sizes are overall ones, as an artist's tool shows a box.

use std::io::{self, Write};

use hitmask::import::{BoundOrigin, Extras, Warning};
use hitmask::{Pose3, Propagation, Shape, ShapeView, Vec3};

use super::report::{ActsAs, Node, Report, hull_corners, letter};
use crate::options::mismatches;
use crate::spelling::excerpt;
use crate::terminal::{Safe, counted};

/// Longer names push their own line's details to the right, and not everyone's.
const NAME_COLUMN: usize = 44;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let model = report.model;
    let counts = [
        counted(report.nodes.len(), "node", "nodes"),
        counted(report.nodes.iter().filter(|node| node.bound.is_some()).count(), "bound", "bounds"),
        counted(model.proxies().len(), "proxy", "proxies"),
        counted(report.triangles(), "triangle", "triangles"),
    ];
    writeln!(out, "{}: {}", Safe(&report.file.to_string_lossy()), counts.join(", "))?;
    match report.moment {
        Some((clip, time)) => writeln!(out, "\nTree, in metres, at {time} s of {}", Safe(clip.name())),
        None => writeln!(out, "\nTree, in metres, at rest"),
    }?;
    tree(out, report)?;
    clips(out, report)?;
    warnings(out, report.warnings.iter().copied())
}

pub fn warnings<'a>(out: &mut impl Write, all: impl IntoIterator<Item = &'a Warning>) -> io::Result<()> {
    let mut all = all.into_iter().peekable();
    writeln!(out, "\n{}", if all.peek().is_none() { "No warnings" } else { "Warnings" })?;
    for warning in all {
        writeln!(out, "  warning: {}\n     mend: {}", Safe(&warning.to_string()), warning.mend())?;
    }
    Ok(())
}

fn clips(out: &mut impl Write, report: &Report) -> io::Result<()> {
    if !report.clips.is_empty() {
        writeln!(out, "\nClips")?;
    }
    let width = column(report.clips.iter().map(|clip| clip.name()));
    for clip in report.clips {
        write!(out, "  {:width$}  {} s", Safe(clip.name()), number(clip.duration()))?;
        for window in clip.attack_windows() {
            write!(out, ", attacks from {} to {} s", number(window.start), number(window.end))?;
        }
        writeln!(out, "{}", extras(clip.extras()).map(|extras| format!(", {extras}")).unwrap_or_default())?;
    }
    report.borrowed.iter().flat_map(|it| mismatches(it)).try_for_each(|line| writeln!(out, "  unmatched: {line}"))
}

/// The start of some extras, on one line. The JSON report has them whole.
fn extras(extras: &Extras) -> Option<String> {
    Some(format!("extras {}", excerpt(&extras.json()?.lines().map(str::trim).collect::<String>())))
}

pub fn column<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or(0).min(NAME_COLUMN)
}

fn tree(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let label = |node: &Node| format!("{}{}", "  ".repeat(node.depth), Safe(node.name));
    let labels: Vec<_> = report.nodes.iter().map(label).collect();
    let width = column(labels.iter().map(String::as_str));
    for (node, label) in report.nodes.iter().zip(&labels) {
        let mut lines = details(report, node).into_iter();
        match lines.next() {
            Some(first) => writeln!(out, "  {label:width$}  {first}"),
            None => writeln!(out, "  {label}"),
        }?;
        lines.try_for_each(|line| writeln!(out, "  {:width$}  {line}", ""))?;
    }
    Ok(())
}

fn details(report: &Report, node: &Node) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(bound) = node.bound {
        let is_gate_flag = matches!(bound.flag, Propagation::UseTriangles | Propagation::UseObbs);
        let remarks = [
            (node.acts_as == ActsAs::Gate, ", a gate"),
            (node.acts_as == ActsAs::Part && is_gate_flag, ", guards nothing and acts as N"),
            (node.acts_as == ActsAs::Untested, ", never tested"),
            (bound.own_mesh_only, ", for its own mesh alone"),
            (bound.origin == BoundOrigin::Fitted, ", fitted"),
        ];
        let remarks: String = remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        let shapes: Vec<_> = report.shapes(node).into_iter().map(|(pose, shape)| describe(&pose, shape)).collect();
        match &shapes[..] {
            [only] => lines.push(format!("{}  {only}{remarks}", letter(bound.flag))),
            members => {
                lines.push(format!("{}  union of {}{remarks}", letter(bound.flag), members.len()));
                lines.extend(members.iter().map(|member| format!("     {member}")));
            }
        }
    }
    if let Some(mesh) = node.mesh {
        let kind = if mesh.is_skinned() { "skinned mesh" } else { "mesh" };
        let tested = if node.mesh_is_tested { "tested" } else { "not tested" };
        lines.push(format!("   {kind} of {}, {tested}", counted(mesh.triangles().len(), "triangle", "triangles")));
    }
    lines.extend(report.model.extras(node.id).and_then(extras).map(|extras| format!("   {extras}")));
    lines
}

fn describe(pose: &Pose3, shape: &Shape) -> String {
    let sides = |half: Vec3| (half * 2.0).to_array().map(number).join(" x ");
    let what = match shape.view() {
        ShapeView::Sphere { radius } => format!("sphere {} across", number(2.0 * radius)),
        ShapeView::Capsule { half_length, radius } => {
            format!("capsule {} long, {} across", number(2.0 * (half_length + radius)), number(2.0 * radius))
        }
        ShapeView::Cuboid { half_sides } => format!("box {}", sides(half_sides)),
        ShapeView::Lozenge { half_x, half_z, radius } => {
            format!("lozenge {}", sides(Vec3::new(half_x, 0.0, half_z) + radius))
        }
        ShapeView::HalfSpace { normal } => format!("half-space, open towards {}", point(pose.rotation * normal)),
        _ => {
            let corners = hull_corners(shape).unwrap_or_default();
            let centre = pose.transform_point(corners.iter().sum::<Vec3>() / corners.len() as f32);
            return format!("hull of {} corners at {}", corners.len(), point(centre));
        }
    };
    format!("{what} at {}", point(pose.translation))
}

fn point(point: Vec3) -> String {
    format!("({})", point.to_array().map(number).join(", "))
}

/// To the millimetre, with no trailing zeros and no negative zero.
fn number(value: f32) -> String {
    ((f64::from(value) * 1e3).round() / 1e3 + 0.0).to_string()
}
