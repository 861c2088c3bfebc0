//! Benchmarks of hitmask beside rapier and PhysX.
//!
//! A workload makes a scene from a seed, each engine runs it in turn, and the report sets their times side by side
//! once their events have been seen to agree.

mod engines;
mod growth;
mod heap;
mod options;
mod report;
mod run;
mod scene;
mod soak;
mod stats;
mod targets;
mod workloads;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::engines::{Delivery, Kind};
use crate::options::{Options, SOAK};
use crate::report::{Progress, Row, chart, table};
use crate::workloads::DUELLISTS;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let failures = match bench(&Options::parse(), &mut io::stdout()) {
        Ok(failures) => failures,
        Err(error) if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) => {
            return ExitCode::FAILURE;
        }
        Err(error) => vec![error.to_string()],
    };
    failures.iter().for_each(|failure| eprintln!("error: {failure}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Does all that the options ask, and lists the checks that failed on the way.
fn bench(options: &Options, out: &mut impl Write) -> Result<Vec<String>> {
    let (figure, mut rows, mut failures) = (options.figure()?, Vec::new(), Vec::new());
    let mut add = |row: Row| -> Result<()> {
        if options.json {
            writeln!(out, "{}", serde_json::to_string(&row)?)?;
        } else {
            rows.is_empty().then(|| table::heading(out)).transpose()?;
            table::row(out, &row)?;
        }
        rows.push(row);
        Ok(())
    };
    if let Some(path) = &options.from {
        read_rows(path)?.into_iter().try_for_each(add)?;
    } else {
        let workloads = options.chosen(&figure)?;
        if cfg!(debug_assertions) {
            eprintln!("warning: this build is not optimised, so its times mean nothing: use --release");
        }
        for workload in workloads {
            let records = run::run(&workload, &mut Progress::new())?;
            failures.extend(run::disagreements(&workload, &records));
            report::rows(&workload, &records).into_iter().try_for_each(&mut add)?;
        }
    }
    if !options.json && !rows.is_empty() {
        table::footing(out, &rows)?;
        if options.figure.is_some() {
            let ms = report::figure(figure.sampling_ms(DUELLISTS));
            writeln!(
                out,
                "\nSampling the clips of {DUELLISTS} figures takes {ms} ms a frame, which only the duels include."
            )?;
        }
    }
    run_growth(options, !rows.is_empty(), out)?;
    if options.names(SOAK) {
        failures.extend(run_soak(options, out)?);
    }
    if failures.is_empty() {
        draw(options.chart.as_deref(), || chart::bars(&rows))?;
        draw(options.scaling_chart.as_deref(), || chart::scaling(&rows))?;
    }
    Ok(failures)
}

/// Runs the chosen cases of the growth set, if there are any.
fn run_growth(options: &Options, follows_a_table: bool, out: &mut impl Write) -> Result<()> {
    let (cases, mut rows) = (options.growth_cases(), Vec::new());
    let has_table = !options.json && !cases.is_empty();
    if has_table {
        follows_a_table.then(|| writeln!(out)).transpose()?;
        growth::heading(out)?;
    }
    for case in cases {
        let row = case.run(options.frames.unwrap_or(growth::REPEATS), options.shrink.map(usize::from))?;
        if options.json { writeln!(out, "{}", serde_json::to_string(&row)?) } else { row.print(out) }?;
        rows.push(row);
    }
    has_table.then(|| growth::footing(out, &rows)).transpose()?;
    Ok(())
}

/// Soaks the default world, or the inline one if only that is chosen.
fn run_soak(options: &Options, out: &mut impl Write) -> Result<Vec<String>> {
    let named = [Delivery::Threaded, Delivery::Inline].map(|delivery| (Kind::Hitmask(delivery).name(), delivery));
    let chosen = named.into_iter().find(|(name, _)| options.wants_engine(name));
    let (name, delivery) = chosen.ok_or("none of those engines runs soak: choose hitmask or hitmask-inline")?;
    let soak = soak::soak(options.frames.unwrap_or(1_000_000), name, delivery, &mut Progress::new())?;
    if options.json { writeln!(out, "{}", serde_json::to_string(&soak)?) } else { soak.print(out) }?;
    Ok(soak.failures())
}

fn read_rows(path: &Path) -> Result<Vec<Row>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let bad = |error: serde_json::Error| format!("line {number} of {} is not a result: {error}", path.display());
        if !line.trim().is_empty() {
            let value: serde_json::Value = serde_json::from_str(line).map_err(bad)?;
            let name = value["workload"].as_str().unwrap_or_default();
            let is_row = name != SOAK && !name.starts_with(growth::SET);
            rows.extend(is_row.then(|| serde_json::from_value::<Row>(value)).transpose().map_err(bad)?);
        }
    }
    if rows.is_empty() { Err(format!("{} has no results", path.display()).into()) } else { Ok(rows) }
}

fn draw(path: Option<&Path>, chart: impl FnOnce() -> Result<String>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    Ok(std::fs::write(path, chart()?).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
