//! Costs that must not grow faster than their jobs.
//!
//! Each case measures a base job and a suspect one through the public API. The suspect is either ten times the base,
//! or a variant that is no larger but could defeat an index or a cache. Their ratio is held against a limit.

mod bus;
mod combat;
mod edits;
mod report;
mod searches;
mod stage;

use std::time::Instant;

pub use self::report::{Row, footing, heading};
use crate::{Result, heap, stats};

/// The name of the set of all the cases. Each case's name starts with it.
pub const SET: &str = "growth";

/// How often each job is measured, unless `--frames` says otherwise.
pub const REPEATS: usize = 5;

#[derive(Clone, Copy)]
struct Cost {
    ms: f64,
    allocations: u64,
}

impl Cost {
    fn of(job: impl FnOnce() -> std::result::Result<(), hitmask::Error>) -> Result<Self> {
        let (allocations, start) = (heap::allocations(), Instant::now());
        job()?;
        Ok(Self { ms: start.elapsed().as_secs_f64() * 1e3, allocations: heap::allocations() - allocations })
    }
}

/// Each function sets up a world of the given size, and measures one job in it.
#[derive(Clone, Copy)]
enum Jobs {
    /// The suspect has ten times the size. The text says what the size counts.
    Tenfold(&'static str, fn(usize) -> Result<Cost>),
    /// The texts describe the base and the suspect, and the function is told whether to run the suspect.
    Variants([&'static str; 2], fn(usize, bool) -> Result<Cost>),
}

#[derive(Clone, Copy)]
enum Limit {
    /// The suspect takes at most so many times as long as the base.
    Ratio(f64),
    /// The suspect allocates nothing.
    NoAllocation,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    size: usize,
    jobs: Jobs,
    limit: Limit,
}

impl Case {
    /// Ten times the job. The limit leaves room for a logarithm and for the caches, but not for a square.
    fn linear(name: &'static str, size: usize, counted: &'static str, cost: fn(usize) -> Result<Cost>) -> Self {
        Self { name, size, jobs: Jobs::Tenfold(counted, cost), limit: Limit::Ratio(25.0) }
    }

    /// The same job, in a world with ten times as much that it has nothing to do with.
    fn constant(name: &'static str, size: usize, counted: &'static str, cost: fn(usize) -> Result<Cost>) -> Self {
        Self { limit: Limit::Ratio(3.0), ..Self::linear(name, size, counted, cost) }
    }

    fn variants(
        name: &'static str,
        size: usize,
        labels: [&'static str; 2],
        cost: fn(usize, bool) -> Result<Cost>,
        limit: Limit,
    ) -> Self {
        Self { name, size, jobs: Jobs::Variants(labels, cost), limit }
    }

    /// Measures the two jobs in turn. With `shrink`, the worlds are that many times smaller and no limit is judged.
    pub fn run(&self, repeats: usize, shrink: Option<usize>) -> Result<Row> {
        let size = (self.size / shrink.unwrap_or(1)).max(2);
        let [base, suspect] = match self.jobs {
            Jobs::Tenfold(counted, _) => [size, size * 10].map(|size| format!("{size} {counted}")),
            Jobs::Variants(labels, _) => labels.map(String::from),
        };
        let measure = |is_suspect: bool| match self.jobs {
            Jobs::Tenfold(_, cost) => cost(if is_suspect { size * 10 } else { size }),
            Jobs::Variants(_, cost) => cost(size, is_suspect),
        };
        let turns = (0..repeats).map(|_| Ok([measure(false)?, measure(true)?])).collect::<Result<Vec<[Cost; 2]>>>()?;
        let median = |of: fn(&[Cost; 2]) -> f64| stats::median(turns.iter().map(of));
        let ratio = median(|[base, suspect]| suspect.ms / base.ms.max(1e-6));
        let allocations = median(|[_, suspect]| suspect.allocations as f64) as u64;
        let (limit, met) = match self.limit {
            Limit::Ratio(most) => (format!("{most}×"), ratio <= most),
            Limit::NoAllocation => ("0 allocs".into(), allocations == 0),
        };
        let (base_ms, median_ms) = (median(|[base, _]| base.ms), median(|[_, suspect]| suspect.ms));
        let (workload, engine, met) = (self.name, stage::ENGINE, shrink.is_none().then_some(met));
        Ok(Row { workload, engine, base, base_ms, suspect, median_ms, ratio, allocations, limit, met })
    }
}

/// Every case, in the order in which they run.
pub fn all() -> Vec<Case> {
    [bus::cases(), searches::cases(), edits::cases(), combat::cases()].concat()
}
