//! Runs a workload. The engines take turns, a few frames each, so that a change in the machine's speed hits them alike.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use crate::engines::{Engine, Kind, Outcome};
use crate::report::Progress;
use crate::scene::{Input, Script};
use crate::workloads::{Entry, Workload};
use crate::{Result, heap};

/// The most frames that are timed in one turn.
const TURN: usize = 10;

/// What one engine did in a workload.
pub struct Record {
    pub entry: Entry,
    pub actors: usize,
    /// The milliseconds of each timed frame, by round.
    pub rounds: Vec<Vec<f64>>,
    /// The allocations of each timed frame, and of reading its results.
    pub allocations: Vec<u64>,
    /// The milliseconds that it took to build the scene and run the first frame.
    pub load_ms: f64,
    /// The heap that the engine holds at the end.
    pub bytes: i64,
    /// Of every frame since the warm-up, timed or not.
    outcomes: Vec<Outcome>,
}

impl Record {
    /// The outcomes for the same poses in every engine, whatever its lag.
    fn aligned(&self) -> &[Outcome] {
        &self.outcomes[self.entry.kind.lag()..][..self.outcomes.len() - 1]
    }

    pub fn events(&self) -> u64 {
        self.aligned().iter().map(|outcome| outcome.events).sum()
    }

    /// A hash of all its events in order, if it is hitmask.
    pub fn digest(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        for outcome in &self.outcomes {
            outcome.digest?.hash(&mut hasher);
        }
        Some(hasher.finish())
    }
}

/// An engine with its own copy of the scripts, so that each frame's poses are as fresh in the cache as a game's.
struct Runner {
    engine: Box<dyn Engine>,
    scripts: Vec<Script>,
    input: Input,
    record: Record,
}

impl Runner {
    fn new(entry: &Entry, size: usize) -> Result<Self> {
        let scene = (entry.scene)(size);
        let (before, start) = (heap::live_bytes(), Instant::now());
        let engine = entry.kind.start(&scene)?;
        let (bytes, load_ms) = (heap::live_bytes() - before, start.elapsed().as_secs_f64() * 1e3);
        // A figure counts once, however the engine has it.
        let actors = scene.present().filter(|(index, actor)| actor.whole == *index && actor.held_by.is_none()).count();
        let (rounds, allocations, outcomes) = Default::default();
        let record = Record { entry: entry.clone(), actors, rounds, allocations, load_ms, bytes, outcomes };
        Ok(Self { engine, scripts: scene.scripts, input: Input::default(), record })
    }

    /// Runs a frame, and gives its milliseconds and allocations.
    fn frame(&mut self) -> Result<(f64, u64)> {
        self.input.clear();
        self.scripts.iter_mut().for_each(|script| script(&mut self.input));
        let (bytes, allocations) = (heap::live_bytes(), heap::allocations());
        let time = self.engine.timed_frame(&self.input)?;
        let outcome = self.engine.read();
        let allocations = heap::allocations() - allocations;
        self.record.bytes += heap::live_bytes() - bytes;
        self.record.outcomes.push(outcome);
        Ok((time.as_secs_f64() * 1e3, allocations))
    }

    fn turn(&mut self, frames: usize) -> Result<()> {
        // The other engines have emptied the cache, which is no fault of this one.
        self.frame()?;
        let (times, allocations): (Vec<_>, Vec<_>) = (0..frames).map(|_| self.frame()).collect::<Result<_>>()?;
        self.record.rounds.push(times);
        self.record.allocations.extend(allocations);
        Ok(())
    }
}

pub fn run(workload: &Workload, progress: &mut Progress) -> Result<Vec<Record>> {
    let mut runners = Vec::new();
    for entry in &workload.entries {
        progress.show(format_args!("{}: warming up {}", workload.name, entry.name));
        let mut runner = Runner::new(entry, workload.size)?;
        runner.record.load_ms += runner.frame()?.0;
        (1..workload.warm_up).try_for_each(|_| runner.frame().map(drop))?;
        runner.record.outcomes.clear();
        runners.push(runner);
    }
    let rounds = workload.frames.div_ceil(TURN);
    for round in 0..rounds {
        progress.show(format_args!("{}: round {} of {rounds}", workload.name, round + 1));
        // A different engine starts each round.
        for turn in 0..runners.len() {
            let next = (round + turn) % runners.len();
            runners[next].turn(TURN.min(workload.frames - round * TURN))?;
        }
    }
    Ok(runners.into_iter().map(|runner| runner.record).collect())
}

/// Says where the engines did not do the same work, which makes their times worthless.
pub fn disagreements(workload: &Workload, records: &[Record]) -> Vec<String> {
    let is_compared = |record: &&Record| workload.same_work || record.entry.name == record.entry.kind.name();
    let mut complete = records.iter().filter(|record| record.entry.kind.finds_all()).filter(is_compared);
    let Some(first) = complete.next() else { return Vec::new() };
    let describe = |other: &Record| {
        let (names, counts) = ([first, other].map(|it| it.entry.name), [first, other].map(Record::events));
        if first.digest().zip(other.digest()).is_some_and(|(a, b)| a != b) {
            return Some(format!("{}: the events of {} and {} are not identical", workload.name, names[0], names[1]));
        }
        (workload.same_paths && !counts_agree(counts[0], counts[1], other.entry.kind)).then(|| {
            format!("{}: {} has {} events, and {} has {}", workload.name, names[0], counts[0], names[1], counts[1])
        })
    };
    complete.filter_map(describe).collect()
}

fn counts_agree(a: u64, b: u64, kind: Kind) -> bool {
    a.abs_diff(b) as f64 <= kind.tolerance() * a.max(b) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workloads::{self, Figure, arena};

    fn disagreements_with(engine: &str, scene: fn(usize) -> crate::scene::Scene) -> Vec<String> {
        let mut workload = Workload { size: 300, frames: 20, ..workloads::all(&Figure::generated()).remove(0) };
        workload.entries.retain(|entry| ["hitmask", engine].contains(&entry.name));
        workload.entries[1].scene = std::rc::Rc::new(scene);
        disagreements(&workload, &run(&workload, &mut Progress::new()).unwrap())
    }

    #[test]
    fn an_engine_that_does_other_work_fails_the_run() {
        assert_eq!(disagreements_with("rapier-collision", arena::arena), [""; 0]);
        assert!(disagreements_with("rapier-collision", arena::churn)[0].contains("and rapier-collision has"));
        assert!(disagreements_with("hitmask-inline", arena::churn)[0].contains("not identical"));
    }

    #[test]
    fn counts_may_differ_by_half_a_percent_or_by_ten_for_sampled_blades() {
        let agree = |a, b| counts_agree(a, b, Kind::RapierQueries);
        assert!(agree(0, 0) && agree(1000, 995));
        assert!(!agree(994, 1000) && !agree(0, 1));
        assert!(counts_agree(1000, 900, Kind::ParryByHand) && !counts_agree(1000, 899, Kind::ParryByHand));
    }
}
