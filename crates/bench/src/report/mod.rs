//! What a run tells: its rows, as a table, as JSON or as charts, and its progress.

pub mod chart;
pub mod table;

use std::fmt::Arguments;
use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::run::Record;
use crate::targets::Verdict;
use crate::workloads::Workload;

/// One engine's results in one workload, and one line of the JSON.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub workload: String,
    pub engine: String,
    pub median_ms: f64,
    /// `None` if too few frames were timed.
    pub p99_ms: Option<f64>,
    /// How many times as long as the workload's first engine it takes, paired by round.
    pub ratio: f64,
    pub frames: usize,
    pub actors: usize,
    pub events: u64,
    /// Whether its events had to agree with the other engines'.
    pub events_checked: bool,
    /// Its whole heap, with the touches and the benchmark's own table of handles.
    pub bytes_per_actor: f64,
    pub allocations_per_step: f64,
    /// Building the scene and running the first frame, once.
    #[serde(default)]
    pub load_ms: f64,
    pub targets: Vec<Verdict>,
}

pub fn rows(workload: &Workload, records: &[Record]) -> Vec<Row> {
    let row = |record: &Record| Row {
        workload: workload.name.into(),
        engine: record.entry.name.into(),
        median_ms: record.median_ms(),
        p99_ms: record.p99_ms(),
        ratio: record.ratio_to(&records[0]),
        frames: workload.frames,
        actors: record.actors,
        events: record.events(),
        events_checked: workload.same_paths && record.entry.kind.finds_all(),
        bytes_per_actor: record.bytes_per_actor(),
        allocations_per_step: record.allocations_per_step(),
        load_ms: record.load_ms,
        targets: workload.targets.iter().filter_map(|target| target.judge(record, records)).collect(),
    };
    records.iter().map(row).collect()
}

/// A number to three significant digits, or to the unit if it has more.
pub fn figure(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    format!("{value:.*}", decimals as usize)
}

/// Text with no control characters, since names may come from a file.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Progress on stderr: one line that is rewritten in a terminal, and elsewhere a line every few seconds.
pub struct Progress {
    terminal: bool,
    shown: Option<Instant>,
}

impl Progress {
    pub fn new() -> Self {
        Self { terminal: stderr().is_terminal(), shown: None }
    }

    pub fn show(&mut self, text: Arguments<'_>) {
        let pause = Duration::from_millis(if self.terminal { 100 } else { 5000 });
        if self.shown.is_none_or(|shown| shown.elapsed() >= pause) {
            self.shown = Some(Instant::now());
            // A run is worth finishing even if nobody is watching.
            let _ = if self.terminal { write!(stderr(), "\r\x1b[K{text}") } else { writeln!(stderr(), "{text}") };
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.terminal {
            let _ = write!(stderr(), "\r\x1b[K");
        }
    }
}
