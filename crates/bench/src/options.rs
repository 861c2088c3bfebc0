//! The command line, and the workloads that it chooses.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

use crate::workloads::{self, Figure, Workload};
use crate::{Result, growth};

/// The name of the run that checks memory and events over a million steps.
pub const SOAK: &str = "soak";

/// Times hitmask beside rapier and PhysX. Build it with --release.
///
/// The run fails if the engines' events disagree. A missed target is shown, and is no failure.
#[derive(Parser)]
#[command(after_help = catalogue())]
pub struct Options {
    /// Workloads, sets of them, cases of the set `growth`, or `soak`.
    #[arg(default_value = "default")]
    pub workloads: Vec<String>,

    /// Run only these engines, separated by commas.
    #[arg(long, value_delimiter = ',')]
    pub engines: Vec<String>,

    /// Time this many frames of each engine, in place of each workload's own number.
    /// For `soak`, its steps. For `growth`, its repeats.
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000_000))]
    pub frames: Option<usize>,

    /// Make each workload this many times smaller, for a quick check. No target is judged.
    #[arg(long, value_name = "TIMES")]
    pub shrink: Option<NonZeroUsize>,

    /// Run the set `swords` and `rewind` with this model, its volumes fitted, playing its own attack clips.
    #[arg(long, value_name = "FILE")]
    pub figure: Option<PathBuf>,

    /// The node of that model that holds the sword, with the blade along its Y.
    #[arg(long, value_name = "NODE", default_value = "handslot.r", requires = "figure")]
    pub hand: String,

    /// The clip of that model that `duel` and `duel-30` play. The default is a horizontal attack, if it has one.
    #[arg(long, value_name = "NAME", requires = "figure")]
    pub clip: Option<String>,

    /// Print a JSON object a line, in place of the table.
    #[arg(long)]
    pub json: bool,

    /// Run nothing, and take the results from what --json printed.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["workloads", "engines", "frames", "shrink", "figure"])]
    pub from: Option<PathBuf>,

    /// Draw hitmask beside its peers in this SVG file.
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,

    /// Draw the arena's cost against its size in this SVG file.
    #[arg(long, value_name = "FILE")]
    pub scaling_chart: Option<PathBuf>,
}

fn distinct(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

fn workload_names(all: &[Workload]) -> Vec<&'static str> {
    all.iter()
        .map(|workload| workload.name)
        .chain([SOAK])
        .chain(growth::all().into_iter().map(|case| case.name))
        .collect()
}

fn set_names(all: &[Workload]) -> Vec<&'static str> {
    distinct(all.iter().flat_map(|workload| workload.sets).copied().chain([growth::SET]))
}

fn engine_names(all: &[Workload]) -> Vec<&'static str> {
    distinct(all.iter().flat_map(|workload| &workload.entries).map(|entry| entry.name))
}

fn catalogue() -> String {
    let all = workloads::all(&Figure::generated());
    let [workloads, sets, engines] = [workload_names, set_names, engine_names].map(|names| names(&all).join(", "));
    format!(
        "Workloads: {workloads}\n\nSets: {sets}\n\nEngines: {engines}\n\n\
         The PhysX engines need `--features physx`, and the set `parallel` needs `--features parallel`."
    )
}

fn check_names(what: &str, given: &[String], known: &[&str]) -> Result<()> {
    match given.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) if name.starts_with("parallel") && !cfg!(feature = "parallel") => {
            Err(format!("{name:?} needs `--features parallel`").into())
        }
        Some(name) => Err(format!("there is no {what} {name:?}: choose from {}", known.join(", ")).into()),
        None => Ok(()),
    }
}

impl Options {
    pub fn names(&self, workload: &str) -> bool {
        self.workloads.iter().any(|name| name == workload)
    }

    pub fn wants_engine(&self, engine: &str) -> bool {
        self.engines.is_empty() || self.engines.iter().any(|name| name == engine)
    }

    /// The figure that duels in the melee.
    pub fn figure(&self) -> Result<Figure> {
        let load = |path: &PathBuf| Figure::load(path, &self.hand, self.clip.as_deref());
        self.figure.as_ref().map_or_else(|| Ok(Figure::generated()), load)
    }

    pub fn growth_cases(&self) -> Vec<growth::Case> {
        growth::all().into_iter().filter(|case| self.names(growth::SET) || self.names(case.name)).collect()
    }

    /// The chosen workloads, with only the chosen engines.
    pub fn chosen(&self, figure: &Figure) -> Result<Vec<Workload>> {
        let mut all = workloads::all(figure);
        check_names("workload", &self.workloads, &[workload_names(&all), set_names(&all)].concat())?;
        check_names("engine", &self.engines, &engine_names(&all))?;
        let mut entries = all.iter().flat_map(|workload| &workload.entries);
        let lacking = entries.find(|entry| !entry.kind.is_built() && self.engines.iter().any(|it| it == entry.name));
        if let Some(entry) = lacking {
            return Err(format!("the engine {} needs `--features physx`", entry.name).into());
        }

        all.retain(|workload| self.names(workload.name) || workload.sets.iter().any(|set| self.names(set)));
        for workload in &mut all {
            let engines = engine_names(std::slice::from_ref(workload)).join(", ");
            workload.entries.retain(|entry| entry.kind.is_built() && self.wants_engine(entry.name));
            if workload.entries.is_empty() && self.names(workload.name) {
                return Err(format!("none of those engines runs {}: choose from {engines}", workload.name).into());
            }
            workload.frames = self.frames.unwrap_or(workload.frames);
            if let Some(times) = self.shrink {
                workload.size = (workload.size / times).max(100);
                workload.targets.clear();
            }
        }
        all.retain(|workload| !workload.entries.is_empty());
        if all.is_empty() && !self.names(SOAK) && self.growth_cases().is_empty() {
            return Err("none of those engines runs any of those workloads".into());
        }
        Ok(all)
    }
}
