//! The rows as Markdown tables, padded so that they read well in a terminal too.

use std::io::{self, Write};

use super::{Row, figure, plain};

/// Each column's heading and width. The first two hold names, and the rest numbers.
const COLUMNS: [(&str, usize); 8] = [
    ("workload", 13),
    ("engine", 24),
    ("median ms", 9),
    ("p99 ms", 8),
    ("ratio", 6),
    ("events", 9),
    ("bytes/actor", 11),
    ("allocs/step", 11),
];

fn line(out: &mut impl Write, cells: [impl AsRef<str>; 8]) -> io::Result<()> {
    for (index, (cell, (_, width))) in cells.iter().map(|cell| plain(cell.as_ref())).zip(COLUMNS).enumerate() {
        if index < 2 { write!(out, "| {cell:<width$} ") } else { write!(out, "| {cell:>width$} ") }?;
    }
    writeln!(out, "|")
}

pub fn heading(out: &mut impl Write) -> io::Result<()> {
    line(out, COLUMNS.map(|(name, _)| name))?;
    let rule = |index: usize| "-".repeat(COLUMNS[index].1 - 1) + if index < 2 { "-" } else { ":" };
    line(out, std::array::from_fn(rule))
}

pub fn row(out: &mut impl Write, row: &Row) -> io::Result<()> {
    let cells = [
        row.workload.clone(),
        row.engine.clone(),
        figure(row.median_ms),
        figure(row.p99_ms),
        figure(row.ratio),
        if row.events_checked { row.events.to_string() } else { format!("({})", row.events) },
        format!("{:.0}", row.bytes_per_actor),
        figure(row.allocations_per_step),
    ];
    line(out, cells)
}

/// The notes under the table, and each target with its verdict.
pub fn footing(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "\nratio: times as long as the workload's first engine, paired by round.")?;
    writeln!(
        out,
        "events: touches found and lost, hits of swings, or the metres to rays' hits. \
         They agree within 0.5%, or 5% for parry-by-hand. Those in brackets need not."
    )?;
    let verdicts: Vec<_> = rows.iter().flat_map(|row| row.targets.iter().map(move |verdict| (row, verdict))).collect();
    if verdicts.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let mut line = |cells: [&str; 5]| {
        let [workload, engine, target, measured, verdict] = cells.map(plain);
        writeln!(out, "| {workload:<13} | {engine:<24} | {target:<48} | {measured:>8} | {verdict:<7} |")
    };
    line(["workload", "engine", "target", "measured", "verdict"])?;
    line([13, 24, 48, 8, 7].map(|width| "-".repeat(width)).each_ref().map(String::as_str))?;
    for (row, verdict) in &verdicts {
        let measured = verdict.measured.map_or(String::new(), |value| figure(value) + &verdict.unit);
        let word = verdict.met.map_or("not run", |met| if met { "met" } else { "MISSED" });
        line([&row.workload, &row.engine, &verdict.target, &measured, word])?;
    }
    let count = |met| verdicts.iter().filter(|(_, verdict)| verdict.met == met).count();
    writeln!(out, "\nTargets: {} met, {} missed, {} not run.", count(Some(true)), count(Some(false)), count(None))
}
