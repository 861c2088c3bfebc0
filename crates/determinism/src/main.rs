//! Plays one fight, and prints each step's checksums and hits.
//!
//! With `enhanced-determinism` it must print the same on every platform. `.ci/web` compares two.

mod console;
mod fight;

use std::collections::BTreeSet;

use fight::Fight;

const STEPS: u32 = 300;

fn main() {
    std::panic::set_hook(Box::new(|panic| console::print(&panic.to_string())));
    let mut fight = Fight::new().expect("the fight is set up");
    let mut weapons_that_hit = BTreeSet::new();
    for step in 0..STEPS {
        let hits = fight.step().expect("the fight goes on");
        let [world, combat] = fight.checksums();
        console::print(&format!("step {step}: world {world:016x}, combat {combat:016x}"));
        for hit in hits {
            console::print(&format!("{hit:?}"));
            weapons_that_hit.insert(hit.tag);
        }
    }
    assert_eq!(weapons_that_hit, fight::WEAPONS.into(), "a fight in which a weapon never hits says nothing of it");
}
