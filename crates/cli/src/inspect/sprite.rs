//! The report on an Aseprite file, for people and for programs.

use std::io::{self, Write};
use std::path::Path;

use hitmask::import::{Sprite, SpriteFrame};
use hitmask::{Clip, FrameBox, HeldBoxes, ShapeView, Vec2};
use serde_json::{Value, json};

use super::json::{number, numbers, warning};
use super::text::{column, warnings};
use crate::terminal::{Safe, counted, write_json};

/// The lowest and the highest corner of one of a sprite's boxes, which are all rectangles.
pub fn corners(frame_box: &FrameBox) -> [Vec2; 2] {
    let half = if let ShapeView::Rectangle { half_sides } = frame_box.shape.view() { half_sides } else { Vec2::ZERO };
    [-half, half].map(|way| frame_box.pose.translation.truncate() + way)
}

fn pivot(frame: &SpriteFrame, of: &FrameBox) -> Option<Vec2> {
    frame.boxes.points().find(|(name, _)| *name == of.name).map(|(_, pose)| pose.translation.truncate())
}

/// Frames count from 1, as Aseprite shows them.
pub fn write_text(out: &mut impl Write, file: &Path, sprite: &Sprite) -> io::Result<()> {
    let (Vec2 { x: width, y: height }, frames) = (sprite.size(), sprite.frames());
    let boxes = || frames.iter().flat_map(|frame| frame.boxes.iter());
    let counts = [counted(frames.len(), "frame", "frames"), counted(boxes().count(), "box", "boxes")].join(", ");
    writeln!(out, "{}: {width} x {height} pixels, {counts}", Safe(&file.to_string_lossy()))?;
    writeln!(out, "\nBoxes, from the origin, with y up")?;
    let names = column(boxes().map(|it| it.name.as_str()));
    for (frame, number) in frames.iter().zip(1..) {
        let Vec2 { x, y } = frame.origin;
        writeln!(out, "  Frame {number}: {} ms, origin at pixel ({x}, {y})", frame.milliseconds)?;
        for frame_box @ FrameBox { kind, name, .. } in frame.boxes.iter() {
            let ([low, high], name) = (corners(frame_box), Safe(name));
            write!(out, "    {kind:4}  {name:names$}  x {} to {}, y {} to {}", low.x, high.x, low.y, high.y)?;
            writeln!(
                out,
                "{}",
                pivot(frame, frame_box).map(|at| format!(", pivot ({}, {})", at.x, at.y)).unwrap_or_default()
            )?;
        }
    }
    writeln!(out, "\nClips")?;
    let names = column(sprite.frame_data().clips().map(|(clip, _)| clip.name()));
    for (clip, held) in sprite.frame_data().clips() {
        let order: Vec<String> = held.iter().map(|it| (it.sprite + 1).to_string()).collect();
        let (name, end) = (Safe(clip.name()), if clip.loops() { "loops" } else { "plays once" });
        write!(out, "  {name:names$}  {} s, {end}, frames {}", clip.duration(), order.join(" "))?;
        clip.attack_windows().iter().try_for_each(|it| write!(out, ", attacks from {} to {} s", it.start, it.end))?;
        writeln!(out)?;
    }
    warnings(out, sprite.warnings())
}

/// Frames count from 0, as `HitWorld::sprite` gives them.
pub fn write_as_json(out: &mut impl Write, file: &Path, sprite: &Sprite) -> io::Result<()> {
    let whole = json!({
        "file": file.to_string_lossy(),
        "size": numbers(sprite.size().to_array()),
        "frames": sprite.frames().iter().map(frame).collect::<Value>(),
        "clips": sprite.frame_data().clips().map(clip).collect::<Value>(),
        "warnings": sprite.warnings().iter().map(warning).collect::<Value>(),
    });
    write_json(out, &whole)
}

fn frame(frame: &SpriteFrame) -> Value {
    let of_box = |frame_box: &FrameBox| {
        let [min, max] = corners(frame_box).map(|corner| numbers(corner.to_array()));
        let pivot = pivot(frame, frame_box).map(|at| numbers(at.to_array()));
        json!({ "kind": frame_box.kind.to_string(), "name": frame_box.name, "min": min, "max": max, "pivot": pivot })
    };
    json!({
        "duration": f64::from(frame.milliseconds) / 1000.0,
        "origin": numbers(frame.origin.to_array()),
        "boxes": frame.boxes.iter().map(of_box).collect::<Value>(),
    })
}

fn clip((clip, held): (&Clip, &[HeldBoxes])) -> Value {
    json!({
        "name": clip.name(),
        "duration": number(clip.duration()),
        "loops": clip.loops(),
        "frames": held.iter().map(|it| it.sprite).collect::<Value>(),
        "attack_windows": clip.attack_windows().iter().map(|it| numbers([it.start, it.end])).collect::<Value>(),
    })
}
