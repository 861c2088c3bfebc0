//! The rows as Markdown tables, padded so that they read well in a terminal too.

use std::io::{self, Write};

use super::{Row, figure, plain};
use crate::stats::LEAST_FOR_P99;

pub struct Column {
    heading: &'static str,
    width: usize,
    /// Numbers stand to the right, and text to the left.
    is_number: bool,
}

impl Column {
    pub const fn text(heading: &'static str, width: usize) -> Self {
        Self { heading, width, is_number: false }
    }

    pub const fn number(heading: &'static str, width: usize) -> Self {
        Self { heading, width, is_number: true }
    }
}

const COLUMNS: [Column; 8] = [
    Column::text("workload", 13),
    Column::text("engine", 24),
    Column::number("median ms", 9),
    Column::number("p99 ms", 8),
    Column::number("ratio", 6),
    Column::number("events", 9),
    Column::number("bytes/actor", 11),
    Column::number("allocs/step", 11),
];

const TARGET_COLUMNS: [Column; 5] = [
    Column::text("workload", 13),
    Column::text("engine", 24),
    Column::text("target", 48),
    Column::number("measured", 8),
    Column::text("verdict", 7),
];

pub fn line<const N: usize>(
    out: &mut impl Write,
    columns: &[Column; N],
    cells: [impl AsRef<str>; N],
) -> io::Result<()> {
    for (cell, Column { width, is_number, .. }) in cells.iter().map(|cell| plain(cell.as_ref())).zip(columns) {
        if *is_number { write!(out, "| {cell:>width$} ") } else { write!(out, "| {cell:<width$} ") }?;
    }
    writeln!(out, "|")
}

/// The headings of a table, and the rule under them.
pub fn rule<const N: usize>(out: &mut impl Write, columns: &[Column; N]) -> io::Result<()> {
    line(out, columns, columns.each_ref().map(|column| column.heading))?;
    line(out, columns, columns.each_ref().map(|it| "-".repeat(it.width - 1) + if it.is_number { ":" } else { "-" }))
}

pub fn verdict(met: Option<bool>) -> &'static str {
    met.map_or("not run", |met| if met { "met" } else { "MISSED" })
}

/// A line that counts the verdicts of each kind.
pub fn tally(out: &mut impl Write, of: &str, verdicts: &[Option<bool>]) -> io::Result<()> {
    let count = |met| verdicts.iter().filter(|&&verdict| verdict == met).count();
    writeln!(out, "\n{of}: {} met, {} missed, {} not run.", count(Some(true)), count(Some(false)), count(None))
}

pub fn heading(out: &mut impl Write) -> io::Result<()> {
    rule(out, &COLUMNS)
}

pub fn row(out: &mut impl Write, row: &Row) -> io::Result<()> {
    let cells = [
        row.workload.clone(),
        row.engine.clone(),
        figure(row.median_ms),
        row.p99_ms.map(figure).unwrap_or_default(),
        figure(row.ratio),
        if row.events_checked { row.events.to_string() } else { format!("({})", row.events) },
        format!("{:.0}", row.bytes_per_actor),
        figure(row.allocations_per_step),
    ];
    line(out, &COLUMNS, cells)
}

/// The notes under the table, and each target with its verdict.
pub fn footing(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "\nratio: times as long as the workload's first engine, paired by round.")?;
    writeln!(
        out,
        "events: touches found and lost, hits of swings, or the metres to rays' hits. \
         They agree within 0.5%, or 10% for parry-by-hand. Those in brackets need not."
    )?;
    if rows.iter().any(|row| row.p99_ms.is_none()) {
        writeln!(
            out,
            "p99: left out where fewer than {LEAST_FOR_P99} frames were timed, since it would be their maximum."
        )?;
    }
    if rows.iter().any(|row| row.workload == "pile") {
        writeln!(
            out,
            "pile: each engine runs its own default solver and iteration counts, so their accuracy differs."
        )?;
    }
    let verdicts: Vec<_> = rows.iter().flat_map(|row| row.targets.iter().map(move |verdict| (row, verdict))).collect();
    if verdicts.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    rule(out, &TARGET_COLUMNS)?;
    for (row, it) in &verdicts {
        let measured = it.measured.map_or(String::new(), |value| figure(value) + &it.unit);
        line(out, &TARGET_COLUMNS, [&*row.workload, &row.engine, &it.target, &measured, verdict(it.met)])?;
    }
    tally(out, "Targets", &verdicts.iter().map(|(_, it)| it.met).collect::<Vec<_>>())
}
