//! A long run of a small world with churn, in which the heap must stay flat and each `Found` must have its `Lost`.

use std::io::{self, Write};

use hitmask::{Event, VolumeId};
use serde::Serialize;

use crate::engines::{Delivery, Engine, Hitmask};
use crate::report::{Progress, figure};
use crate::scene::Input;
use crate::workloads::arena;
use crate::{Result, heap, stats};

const WALKERS: usize = 100;

/// The steps are cut into this many stretches, and the heap is compared between them.
const STRETCHES: usize = 10;

/// The share by which the heap may grow after the first stretch, as a rare crowd sets a new record for some buffer.
///
/// That is some tens of kilobytes, so a leak of one byte a step shows long before a million steps.
const ALLOWED_GROWTH: f64 = 0.1;

#[derive(Serialize)]
pub struct Soak {
    workload: &'static str,
    engine: &'static str,
    median_ms: f64,
    steps: usize,
    spawned: usize,
    found: u64,
    lost: u64,
    /// The most that the engine held in each stretch.
    peak_bytes: Vec<i64>,
}

/// The touches that have been found and not yet lost, by what the poller tells.
struct Ledger {
    /// In order. Its room is reserved, so that it takes no part in the heap's growth.
    open: Vec<[VolumeId; 2]>,
    found: u64,
    lost: u64,
}

impl Ledger {
    fn read(&mut self, engine: &mut Hitmask) -> Result<()> {
        let frame = engine.poll();
        if frame.overflowed() {
            return Err("the poller's list of events overflowed".into());
        }
        for (event, touch) in frame.events().iter().filter_map(|event| Some((event, event.touch()?))) {
            let pair = touch.sides().each_ref().map(|side| side.volume());
            match (event, self.open.binary_search(&pair)) {
                (Event::Found(_), Err(place)) => {
                    self.open.insert(place, pair);
                    self.found += 1;
                }
                (Event::Lost(..), Ok(place)) => {
                    self.open.remove(place);
                    self.lost += 1;
                }
                _ => return Err(format!("an event is out of turn: {event:?}").into()),
            }
        }
        Ok(())
    }
}

pub fn soak(steps: usize, engine_name: &'static str, delivery: Delivery, progress: &mut Progress) -> Result<Soak> {
    let mut scene = arena::churn(WALKERS);
    let mut ledger = Ledger { open: Vec::with_capacity(WALKERS * WALKERS), found: 0, lost: 0 };
    let (mut times, mut peak_bytes) = (Vec::with_capacity(steps), vec![0; STRETCHES.min(steps)]);
    let (mut input, mut spawned) = (Input::default(), 0);
    let before = heap::live_bytes();
    let mut engine = Hitmask::new(&scene, delivery)?;
    // Memory must stay bounded for a poller that never polls, too.
    let _idle_poller = hitmask::Poller::with_event_capacity(engine.world(), 64);
    for step in 0..steps {
        progress.show(format_args!("soak: {engine_name}, step {step} of {steps}"));
        input.clear();
        scene.scripts.iter_mut().for_each(|script| script(&mut input));
        spawned += input.spawns.len();
        times.push(engine.timed_frame(&input)?.as_secs_f64() * 1e3);
        ledger.read(&mut engine)?;
        let stretch = step * peak_bytes.len() / steps;
        peak_bytes[stretch] = peak_bytes[stretch].max(heap::live_bytes() - before);
    }
    engine.world().clear();
    ledger.read(&mut engine)?;
    let (median_ms, Ledger { found, lost, .. }) = (stats::median(times), ledger);
    Ok(Soak { workload: "soak", engine: engine_name, median_ms, steps, spawned, found, lost, peak_bytes })
}

impl Soak {
    /// Says which of its promises the run broke.
    pub fn failures(&self) -> Vec<String> {
        let (first, most) = (self.peak_bytes[0], self.peak_bytes.iter().copied().max().unwrap_or(0));
        let grew = most as f64 > first as f64 * (1.0 + ALLOWED_GROWTH);
        let growth = grew.then(|| format!("soak: the heap grew from {first} to {most} bytes"));
        let unpaired = (self.found != self.lost).then(|| format!("soak: {} found, {} lost", self.found, self.lost));
        growth.into_iter().chain(unpaired).collect()
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { engine, steps, spawned, found, lost, peak_bytes, .. } = self;
        writeln!(out, "soak, {engine}: {steps} steps, median {} ms, {spawned} actors spawned", figure(self.median_ms))?;
        writeln!(out, "  {found} found and {lost} lost, each in turn")?;
        writeln!(out, "  peak heap in each tenth of the run, in bytes: {peak_bytes:?}")
    }
}
