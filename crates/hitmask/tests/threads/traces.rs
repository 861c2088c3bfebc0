//! What the library tells `tracing`.

use std::cell::RefCell;
use std::sync::Once;

use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Metadata, Subscriber};

use crate::kit::*;

thread_local!(static LOG: RefCell<Option<Sender<String>>> = const { RefCell::new(None) });

/// The subscriber of the whole process, since the callback thread has no other. It hears only threads that have a log.
struct Recorder;

fn log(line: String) {
    LOG.with_borrow(|log| log.as_ref().map(|log| log.send(line)));
}

impl Subscriber for Recorder {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, _: &Metadata) -> bool {
        LOG.try_with(|log| log.borrow().is_some()).unwrap_or(false)
    }

    fn new_span(&self, span: &Attributes) -> Id {
        log(span.metadata().name().to_owned());
        Id::from_u64(1)
    }

    fn event(&self, event: &tracing::Event) {
        log(event.metadata().level().to_string());
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

/// Logs span names and event levels, from this thread and from the one that serves the rig's listeners.
fn trace(rig: &mut Rig) -> Receiver<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| tracing::subscriber::set_global_default(Recorder).unwrap());
    let (sender, lines) = channel();
    LOG.set(Some(sender.clone()));
    let _listener = rig.world.bus().listen(Filter::all(), move |_| LOG.set(Some(sender.clone())));
    rig.swings(2);
    // A callsite that another test met just as the subscriber was installed may have been written off.
    tracing::callsite::rebuild_interest_cache();
    lines.try_iter().for_each(drop);
    lines
}

const PHASES: [&str; 4] = ["step", "solids", "detect", "compare"];

#[test]
fn each_phase_has_a_span_and_each_touch_a_trace_event() {
    for mut rig in Rig::both() {
        let lines = trace(&mut rig);
        rig.world.spawn(ball(ARROW)).unwrap();
        rig.swings(1);
        let lines: Vec<_> = lines.try_iter().collect();
        assert!(PHASES.iter().all(|phase| lines.iter().any(|line| line == phase)), "{lines:?}");
        assert_eq!(lines[lines.len() - 3..], ["publish", "TRACE", "TRACE"]);
    }
}

#[test]
fn a_step_with_nothing_to_publish_wakes_no_thread_once_nobody_asks_for_persists() {
    let mut rig = Rig::threaded();
    let lines = trace(&mut rig);
    rig.swings(1);
    let publishes = |world: &mut HitWorld| {
        lines.try_iter().for_each(drop);
        world.step(DT).unwrap();
        lines.try_iter().any(|line| line == "publish")
    };
    assert!(!publishes(&mut rig.world));
    let persists = rig.world.bus().subscribe(Filter::all().persists());
    assert!(publishes(&mut rig.world));
    drop(persists);
    assert!(!publishes(&mut rig.world));
}

#[test]
fn a_listeners_panic_is_traced_as_an_error() {
    let mut rig = Rig::threaded();
    let lines = trace(&mut rig);
    let _faulty = rig.world.bus().listen(Filter::all(), |_| panic!("on purpose"));
    rig.swings(2);
    assert_eq!(lines.try_iter().filter(|line| line == "ERROR").count(), 1);
}
