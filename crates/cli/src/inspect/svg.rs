//! Front, side and top views of a model's volumes, as SVG.

use std::fmt::{self, Display, Write};

use hitmask::{Propagation, Vec3};

use super::picture::{Framing, Pixel, SIDE, View};
use super::report::{ActsAs, Node, Report, letter};
use crate::terminal::Safe;

pub const GAP: f32 = 12.0;
pub const HEADER: f32 = 56.0;
const FOOTER: f32 = 40.0;

/// Each view's title, with the directions that are right and up in it. A glTF figure faces +Z.
const VIEWS: [(&str, Vec3, Vec3); 3] = [
    ("Front, from +Z", Vec3::X, Vec3::Y),
    ("Side, from +X", Vec3::NEG_Z, Vec3::Y),
    ("Top, from +Y", Vec3::X, Vec3::NEG_Z),
];

/// How a volume is drawn. The dashes tell the kinds apart without colour.
pub struct Pen {
    pub meaning: &'static str,
    pub colour: &'static str,
    pub fill: f32,
    pub dashes: &'static str,
}

const STOPS: Pen = Pen { meaning: "N: a part, and the end", colour: "#d55e00", fill: 0.3, dashes: "none" };
const GOES_ON: Pen = Pen { meaning: "C: a part, with more under it", colour: "#0072b2", fill: 0.12, dashes: "none" };
const GATE: Pen = Pen { meaning: "T, O: a gate", colour: "#009e73", fill: 0.03, dashes: "7 4" };
const UNTESTED: Pen = Pen { meaning: "never tested", colour: "#cc79a7", fill: 0.0, dashes: "2 3" };

impl Display for Pen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { colour, fill, dashes, .. } = self;
        write!(
            f,
            r#"stroke="{colour}" stroke-width="1.3" stroke-dasharray="{dashes}" fill="{colour}" fill-opacity="{fill}""#
        )
    }
}

/// A user's text, as XML that says nothing else.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Safe(self.0).to_string().chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            // XML cannot hold these two in any form.
            '\u{fffe}' | '\u{ffff}' => write!(f, "{}", c.escape_default()),
            _ => f.write_char(c),
        })
    }
}

/// The points of a path, after its `M`.
struct Points<'a>(&'a [Pixel]);

impl Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = self.0.iter().map(|pixel| pixel.map(|along| (along * 10.0).round() / 10.0));
        f.write_str(&points.map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(" "))
    }
}

/// The start of a white picture with a title.
pub fn begin(width: f32, height: f32, title: &str) -> Result<String, fmt::Error> {
    let mut svg = String::new();
    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(
        svg,
        r#"viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" stroke-linejoin="round">"#
    )?;
    writeln!(svg, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    writeln!(svg, r#"<text x="{GAP}" y="24" font-size="16">{}</text>"#, Text(title))?;
    Ok(svg)
}

pub fn draw(report: &Report) -> Result<String, fmt::Error> {
    let (width, height) = (3.0 * SIDE + 4.0 * GAP, HEADER + SIDE + FOOTER);
    let file = report.file.file_name().unwrap_or_default().to_string_lossy();
    let pose = report.moment.map_or("at rest".to_owned(), |(clip, time)| format!("at {time} s of {}", clip.name()));
    let mut svg = begin(width, height, &format!("{file}, {pose}"))?;
    let framing = &Framing::new(report);
    for (column, (title, right, up)) in (0_u8..).zip(VIEWS) {
        let x = GAP + f32::from(column) * (SIDE + GAP);
        writeln!(svg, r#"<text x="{x}" y="{}">{title}</text>"#, HEADER - 6.0)?;
        writeln!(svg, r#"<svg x="{x}" y="{HEADER}" width="{SIDE}" height="{SIDE}">"#)?;
        writeln!(svg, r##"<rect width="{SIDE}" height="{SIDE}" fill="#fafafa" stroke="#ccc"/>"##)?;
        let view = View { framing, right, up };
        faces(&mut svg, &view)?;
        report.nodes.iter().try_for_each(|node| volume(&mut svg, &view, report, node))?;
        writeln!(svg, "</svg>")?;
    }
    legend(&mut svg, framing, width)?;
    writeln!(svg, "</svg>")?;
    Ok(svg)
}

fn faces(svg: &mut String, view: &View) -> fmt::Result {
    // The stroke closes the hairline cracks that smoothing leaves between triangles.
    writeln!(svg, r#"<g fill="currentColor" stroke="currentColor" stroke-width="0.4">"#)?;
    for (corners, facing) in view.faces() {
        let grey = (130.0 + 90.0 * facing) as u8;
        writeln!(svg, r##"<path color="#{grey:02x}{grey:02x}{grey:02x}" d="M{}z"/>"##, Points(&corners))?;
    }
    writeln!(svg, "</g>")
}

fn volume<'a>(svg: &mut String, view: &View, report: &Report<'a>, node: &Node<'a>) -> fmt::Result {
    let Some(bound) = node.bound else { return Ok(()) };
    let pen = match node.acts_as {
        ActsAs::Part if bound.flag == Propagation::Continue => GOES_ON,
        ActsAs::Part => STOPS,
        ActsAs::Gate => GATE,
        ActsAs::Untested => UNTESTED,
    };
    writeln!(svg, "<g {pen}><title>{} ({})</title>", Text(node.name), letter(bound.flag))?;
    for (pose, shape) in report.shapes(node) {
        let outline = view.silhouette(&pose, shape);
        if !outline.is_empty() {
            writeln!(svg, r#"<path d="M{}z"/>"#, Points(&outline))?;
        }
        let edges: String = view.edges(&pose, shape).iter().map(|edge| format!("M{}", Points(edge))).collect();
        if !edges.is_empty() {
            writeln!(svg, r#"<path stroke-width="0.5" d="{edges}"/>"#)?;
        }
    }
    writeln!(svg, "</g>")
}

/// One entry of a legend, whose text stands on this point.
pub fn key(svg: &mut String, [x, y]: [f32; 2], pen: &Pen) -> fmt::Result {
    writeln!(svg, r#"<rect x="{x}" y="{}" width="24" height="14" {pen}/>"#, y - 12.0)?;
    writeln!(svg, r#"<text x="{}" y="{y}">{}</text>"#, x + 30.0, pen.meaning)
}

fn legend(svg: &mut String, framing: &Framing, width: f32) -> fmt::Result {
    let y = HEADER + SIDE + 25.0;
    for (x, pen) in [(GAP, STOPS), (220.0, GOES_ON), (470.0, GATE), (620.0, UNTESTED)] {
        key(svg, [x, y], &pen)?;
    }
    // The longest round length that fits in half a view.
    let room = f64::from(SIDE / 2.0 / framing.pixels_per_metre);
    let power = 10_f64.powf(room.log10().floor());
    let metres =
        [5.0, 2.0].map(|digit| digit * power).into_iter().find(|&length| length <= room).unwrap_or(power) as f32;
    let (start, end) = (width - GAP - metres * framing.pixels_per_metre, width - GAP);
    writeln!(svg, r#"<path d="M{start:.1} {}v6H{end}v-6" fill="none" stroke="black"/>"#, y - 8.0)?;
    writeln!(svg, r#"<text x="{:.1}" y="{y}" text-anchor="end">{metres} m</text>"#, start - 6.0)
}
