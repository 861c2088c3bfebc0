//! The frames of an Aseprite file side by side, with their boxes, as SVG.

use std::fmt::{self, Write};

use hitmask::import::{Sprite, SpriteFrame};
use hitmask::{BoxKind, Vec2};

use super::sprite::corners;
use super::svg::{GAP, HEADER, Pen, Text, begin, key};

/// The longer side of one frame's panel, and how many there are in a row.
const SIDE: f32 = 176.0;
const COLUMNS: usize = 6;

const HURT: Pen = Pen { meaning: "hurt", colour: "#0072b2", fill: 0.15, dashes: "none" };
const HIT: Pen = Pen { meaning: "hit", colour: "#d55e00", fill: 0.55, dashes: "none" };
const PUSH: Pen = Pen { meaning: "push", colour: "#009e73", fill: 0.0, dashes: "7 4" };

/// Draws the frames with these numbers. `scale` is the one that the sprite was loaded at.
pub fn draw(title: &str, sprite: &Sprite, numbers: &[u32], scale: f32) -> Result<String, fmt::Error> {
    let frames = || numbers.iter().map(|&number| (number, &sprite.frames()[number as usize]));
    let on_canvas = |frame: &SpriteFrame, point: Vec2| frame.origin + point * Vec2::new(1.0, -1.0) / scale;
    let points =
        frames().flat_map(|(_, frame)| frame.boxes.iter().flat_map(corners).map(move |it| on_canvas(frame, it)));
    let [low, high] =
        points.fold([Vec2::ZERO, sprite.size().max(Vec2::ONE)], |[low, high], it| [low.min(it), high.max(it)]);
    let zoom = SIDE / (high - low).max_element();
    let pitch = (high - low) * zoom + Vec2::new(GAP, 3.0 * GAP);
    let pitch = pitch.with_x(pitch.x.max(10.0 * GAP));
    let cells = Vec2::new(numbers.len().min(COLUMNS) as f32, numbers.len().div_ceil(COLUMNS) as f32);
    let size = (pitch * cells + Vec2::new(GAP, HEADER + GAP)).max(Vec2::X * 480.0).ceil();

    let mut svg = begin(size.x, size.y, title)?;
    for (place, (number, frame)) in frames().enumerate() {
        let corner = Vec2::new(GAP, HEADER) + pitch * Vec2::new((place % COLUMNS) as f32, (place / COLUMNS) as f32);
        let in_sheet = |pixel: Vec2| corner + (pixel - low) * zoom;
        writeln!(
            svg,
            r#"<text x="{:.1}" y="{:.1}">{}: {} ms</text>"#,
            corner.x,
            corner.y - 6.0,
            number + 1,
            frame.milliseconds
        )?;
        writeln!(
            svg,
            r##"<path d="{}" fill="#fafafa" stroke="#ccc"/>"##,
            rectangle([Vec2::ZERO, sprite.size()].map(in_sheet))
        )?;
        for frame_box in frame.boxes.iter() {
            let path = rectangle(corners(frame_box).map(|corner| in_sheet(on_canvas(frame, corner))));
            writeln!(
                svg,
                r#"<path d="{path}" {}><title>{}</title></path>"#,
                pen(frame_box.kind),
                Text(&frame_box.name)
            )?;
        }
        for (_, pivot) in frame.boxes.points() {
            let Vec2 { x, y } = in_sheet(on_canvas(frame, pivot.translation.truncate()));
            writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5"/>"#)?;
        }
        let Vec2 { x, y } = in_sheet(frame.origin);
        writeln!(svg, r#"<path d="M{x:.1} {y:.1}m-6 0h12m-6-6v12" stroke="black"/>"#)?;
    }
    let y = size.y - GAP;
    [(GAP, HURT), (100.0, HIT), (180.0, PUSH)].iter().try_for_each(|(x, pen)| key(&mut svg, [*x, y], pen))?;
    writeln!(svg, r#"<text x="280" y="{y}">+ the origin, &#8226; a pivot</text></svg>"#)?;
    Ok(svg)
}

fn pen(kind: BoxKind) -> Pen {
    match kind {
        BoxKind::Hit => HIT,
        BoxKind::Push => PUSH,
        _ => HURT,
    }
}

fn rectangle([a, b]: [Vec2; 2]) -> String {
    format!("M{:.1} {:.1}H{:.1}V{:.1}H{:.1}z", a.x, a.y, b.x, b.y, a.x)
}
