//! The bus: delivery, listeners, subscriptions, mask handles and pollers.
//!
//! Threads are ordered with channels. A timeout only turns what would be a hang into a failure.

mod delivery;
mod listeners;
mod masks;
mod pollers;
mod restore;
mod stress;
mod subscriptions;
mod traces;

/// What all these tests use.
mod kit {
    pub use std::sync::mpsc::{Receiver, Sender, channel};
    pub use std::sync::{Arc, Mutex};
    pub use std::thread;

    pub use hitmask::prelude::*;
    pub use hitmask::{Event, Filter, Listener};

    groups! { pub ARROW = 1, pub SKILL = 5, pub MONSTER = 6 }

    pub const NONE: Groups = Groups::empty();
    pub const DT: f32 = 1.0 / 60.0;
    pub const AWAY: Vec3 = Vec3::new(0.0, 50.0, 0.0);

    /// A monster at the origin, and a skill that is away from it.
    pub struct Rig {
        pub world: HitWorld,
        pub monster: ActorId,
        pub skill: ActorId,
    }

    impl Rig {
        pub fn new(mut world: HitWorld) -> Self {
            world.report(SKILL | ARROW, MONSTER);
            let monster = world.spawn(ball(MONSTER)).unwrap();
            let skill = world.spawn(ball(SKILL).at(AWAY)).unwrap();
            Self { world, monster, skill }
        }

        pub fn threaded() -> Self {
            Self::new(HitWorld::new())
        }

        pub fn both() -> [Self; 2] {
            [Self::threaded(), Self::new(HitWorld::inline())]
        }

        /// Moves the skill in if it is away, and away if it is in.
        pub fn swing(&mut self) -> &mut HitWorld {
            let now = self.world.pose(self.skill).unwrap().translation;
            self.world.move_to(self.skill, AWAY - now).unwrap();
            &mut self.world
        }

        /// Steps with one event in each step: `Found` first, then `Lost`, and so on.
        pub fn swings(&mut self, steps: usize) {
            (0..steps).for_each(|_| self.swing().step(DT).unwrap());
        }
    }

    pub fn ball(groups: Groups) -> Actor {
        Actor::kinematic().volume(Volume::sphere(0.5, groups))
    }

    /// Events as `found 1, lost 2`, with their steps.
    pub fn told(events: impl IntoIterator<Item = Event>) -> String {
        let word = |event: Event| match event {
            Event::Found(touch) => format!("found {}", touch.step()),
            Event::Persists(touch) => format!("persists {}", touch.step()),
            Event::Lost(touch, _) => format!("lost {}", touch.step()),
            Event::Restored { step, touches, .. } => format!("restored {step} with {}", touches.len()),
            other => panic!("{other:?}"),
        };
        events.into_iter().map(word).collect::<Vec<_>>().join(", ")
    }

    pub fn soon<T>(receiver: &Receiver<T>) -> T {
        receiver.recv_timeout(std::time::Duration::from_secs(60)).unwrap()
    }

    pub fn record(world: &HitWorld, filter: Filter) -> (Listener, Receiver<Event>) {
        let (sender, events) = channel();
        (world.bus().listen(filter, move |event| drop(sender.send(event.clone()))), events)
    }

    /// A listener that passes on each event, and then holds up the callback thread until it is let go on.
    pub struct Gate {
        pub listener: Listener,
        pub arrived: Receiver<Event>,
        /// Send to let one event through, or drop to let all.
        pub go_on: Sender<()>,
    }

    pub fn gate(world: &HitWorld) -> Gate {
        let ((sender, arrived), (go_on, permits)) = (channel(), channel());
        let listener = world.bus().listen(Filter::all(), move |event| {
            drop(sender.send(event.clone()));
            let _ = permits.recv_timeout(std::time::Duration::from_secs(60));
        });
        Gate { listener, arrived, go_on }
    }

    /// Runs a closure when it is dropped.
    pub struct OnDrop<F: FnMut()>(pub F);

    impl<F: FnMut()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            (self.0)();
        }
    }
}
