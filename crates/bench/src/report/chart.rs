//! Charts of a run's rows, as SVG.

use std::fmt::Write;

use super::{Row, figure, plain};
use crate::Result;

const WIDTH: f64 = 760.0;

/// The engines that are drawn. Where several match, the fastest is drawn.
const SERIES: [Series; 3] = [
    Series { label: "hitmask", colour: "#0072b2", matches: |engine| engine == "hitmask" },
    Series {
        label: "rapier",
        colour: "#e69f00",
        matches: |it| it.starts_with("rapier") && it != "rapier-no-triggers" || it.starts_with("parry"),
    },
    Series { label: "PhysX", colour: "#009e73", matches: |engine| engine.starts_with("physx") },
];

struct Series {
    label: &'static str,
    colour: &'static str,
    matches: fn(&str) -> bool,
}

impl Series {
    fn fastest<'a>(&self, rows: &[&'a Row]) -> Option<&'a Row> {
        let mine = rows.iter().filter(|row| (self.matches)(&row.engine) && row.median_ms > 0.0 && row.ratio > 0.0);
        mine.copied().min_by(|a, b| a.ratio.total_cmp(&b.ratio))
    }
}

/// An SVG under way, on white so that it reads on a dark page too.
struct Canvas(String);

impl Canvas {
    fn new(height: f64, title: &str, subtitle: &str) -> Self {
        let mut canvas = Self(format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' \
             font-family='sans-serif' font-size='12' fill='#222' role='img'>\n<title>{title}</title>\n"
        ));
        canvas.rectangle([0.0, 0.0], [WIDTH, height], "#fff");
        canvas.text([16.0, 26.0], "font-size='16' font-weight='bold'", title);
        canvas.text([16.0, 45.0], "fill='#555'", subtitle);
        canvas
    }

    fn add(&mut self, element: std::fmt::Arguments<'_>) {
        writeln!(self.0, "{element}").expect("a string takes any text");
    }

    fn rectangle(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], colour: &str) {
        self.add(format_args!("<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' fill='{colour}'/>"));
    }

    fn text(&mut self, [x, y]: [f64; 2], style: &str, text: &str) {
        let text = plain(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.add(format_args!("<text x='{x:.1}' y='{y:.1}' {style}>{text}</text>"));
    }

    fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn by_workload(rows: &[Row]) -> Vec<Vec<&Row>> {
    rows.chunk_by(|a, b| a.workload == b.workload).map(|rows| rows.iter().collect()).collect()
}

/// A bar for hitmask and for each peer at its fastest, in every workload that has both.
pub fn bars(rows: &[Row]) -> Result<String> {
    const LEFT: f64 = 110.0;
    const LONGEST: f64 = 400.0;
    const BAR: f64 = 15.0;
    const GAP: f64 = 11.0;
    let bars = |rows: &Vec<_>| SERIES.iter().filter_map(|series| Some((series, series.fastest(rows)?))).collect();
    let mut groups: Vec<Vec<(&Series, &Row)>> = by_workload(rows).iter().map(bars).collect();
    groups.retain(|bars| bars.len() > 1 && bars[0].1.engine == "hitmask");
    if groups.is_empty() {
        return Err("the chart needs a workload with `hitmask` and a peer".into());
    }
    let height = 70.0 + groups.iter().map(|bars| bars.len() as f64 * BAR + GAP).sum::<f64>();
    let subtitle = "Shorter is better. Each peer in its fastest set-up; each workload to its own scale.";
    let (mut canvas, mut top) = (Canvas::new(height, "Median time of a frame", subtitle), 64.0);
    for bars in groups {
        let (ours, slowest) = (bars[0].1, bars.iter().map(|(_, row)| row.median_ms).fold(0.0, f64::max));
        canvas.text([LEFT - 10.0, top + bars.len() as f64 * BAR / 2.0 + 3.0], "text-anchor='end'", &ours.workload);
        for (series, row) in bars {
            let length = (LONGEST * row.median_ms / slowest).max(1.0);
            let mut label = format!("{} {} ms", row.engine, figure(row.median_ms));
            if row.engine != ours.engine {
                write!(label, " ({:.1}×)", row.ratio / ours.ratio)?;
            }
            canvas.rectangle([LEFT, top], [length, BAR - 2.0], series.colour);
            canvas.text([LEFT + length + 6.0, top + 10.5], "font-size='11'", &label);
            top += BAR;
        }
        top += GAP;
    }
    Ok(canvas.finish())
}

/// The cost of the arena against its size, on logarithmic axes.
pub fn scaling(rows: &[Row]) -> Result<String> {
    const PLOT: [[f64; 2]; 2] = [[80.0, 600.0], [380.0, 70.0]];
    let mut arenas = by_workload(rows);
    arenas.retain(|rows| rows[0].workload.starts_with("arena-") && rows[0].actors > 0);
    arenas.sort_by_key(|rows| rows[0].actors);
    let lines = SERIES.each_ref().map(|it| arenas.iter().filter_map(|rows| it.fastest(rows)).collect::<Vec<_>>());
    let range = |of: fn(&Row) -> f64| {
        let logs = || lines.iter().flatten().map(|row| of(row).log10());
        [logs().fold(f64::MAX, f64::min), logs().fold(f64::MIN, f64::max)]
    };
    let (sizes, [least, most]) = (range(|row| row.actors as f64), range(|row| row.median_ms));
    if sizes[0] >= sizes[1] {
        return Err("the scaling chart needs arenas of two sizes or more: run `scaling`".into());
    }
    let times = [least.floor(), most.floor() + 1.0];
    let along = |log: f64, [low, high]: [f64; 2], [from, to]: [f64; 2]| from + (log - low) / (high - low) * (to - from);
    let x = |row: &Row| along((row.actors as f64).log10(), sizes, PLOT[0]);
    let y = |ms: f64| along(ms.log10(), times, PLOT[1]);

    let subtitle = "Both axes are logarithmic. Each peer in its fastest set-up.";
    let mut canvas = Canvas::new(420.0, "Median time of a frame as the arena grows", subtitle);
    for ms in (times[0] as i32..=times[1] as i32).map(|power| 10f64.powi(power)) {
        canvas.rectangle([PLOT[0][0], y(ms)], [PLOT[0][1] - PLOT[0][0], 1.0], "#ddd");
        canvas.text([PLOT[0][0] - 10.0, y(ms) + 4.0], "text-anchor='end' fill='#555'", &format!("{ms} ms"));
    }
    for rows in &arenas {
        canvas.text([x(rows[0]), PLOT[1][0] + 22.0], "text-anchor='middle' fill='#555'", &rows[0].workload);
    }
    let mut ends = Vec::new();
    for (Series { label, colour, .. }, line) in SERIES.iter().zip(&lines) {
        let points: String = line.iter().map(|row| format!("{:.1},{:.1} ", x(row), y(row.median_ms))).collect();
        canvas.add(format_args!("<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2.5'/>"));
        for row in line {
            canvas.add(format_args!("<circle cx='{:.1}' cy='{:.1}' r='4' fill='{colour}'/>", x(row), y(row.median_ms)));
        }
        ends.extend(line.last().map(|&row| (row, label, colour)));
    }
    // From the top down, so that labels of lines that end close together can be pushed apart.
    ends.sort_by(|a, b| b.0.median_ms.total_cmp(&a.0.median_ms));
    let mut top = 0.0;
    for (row, label, colour) in ends {
        top = f64::max(top + 14.0, y(row.median_ms) + 4.0);
        let style = format!("fill='{colour}' font-weight='bold'");
        canvas.text([x(row) + 10.0, top], &style, &format!("{label} {} ms", figure(row.median_ms)));
    }
    Ok(canvas.finish())
}
