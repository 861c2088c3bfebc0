//! The results of the growth cases, as a Markdown table.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::figure;
use crate::report::table::{self, Column};

const COLUMNS: [Column; 9] = [
    Column::text("case", 23),
    Column::text("base", 22),
    Column::number("ms", 8),
    Column::text("suspect", 23),
    Column::number("ms", 8),
    Column::number("ratio", 7),
    Column::number("allocs", 7),
    Column::number("limit", 8),
    Column::text("verdict", 7),
];

/// One case's results, and one line of the JSON.
#[derive(Serialize)]
pub struct Row {
    pub(super) workload: &'static str,
    pub(super) engine: &'static str,
    pub(super) base: String,
    pub(super) base_ms: f64,
    pub(super) suspect: String,
    /// Of the suspect, as are the allocations.
    pub(super) median_ms: f64,
    pub(super) ratio: f64,
    pub(super) allocations: u64,
    pub(super) limit: String,
    /// `None` in a shrunken run.
    pub(super) met: Option<bool>,
}

pub fn heading(out: &mut impl Write) -> io::Result<()> {
    table::rule(out, &COLUMNS)
}

impl Row {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let [base_ms, suspect_ms, ratio] = [self.base_ms, self.median_ms, self.ratio].map(figure);
        let (allocations, verdict) = (self.allocations.to_string(), table::verdict(self.met));
        let cells = [
            self.workload,
            &self.base,
            &base_ms,
            &self.suspect,
            &suspect_ms,
            &ratio,
            &allocations,
            &self.limit,
            verdict,
        ];
        table::line(out, &COLUMNS, cells)
    }
}

pub fn footing(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "\nratio: times as long as the base that the suspect takes, paired by turn. allocs: the suspect's.")?;
    table::tally(out, "Limits", &rows.iter().map(|row| row.met).collect::<Vec<_>>())
}
