//! Records the fights on which `.ci/page` tests the viewer, and saves them in the folder that it is given.

mod boxing;
mod duel;
mod shots;
mod sizes;
mod swordsman;

use std::path::PathBuf;

use boxing::Bout;
use duel::Duel;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--{{embedded}}";

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: fights FOLDER")?);
    let unruly = format!("line\nbreak\u{202e}{}", "W".repeat(5000));
    let usual = Duel::default();
    let recordings = [
        ("duel", usual.record()?),
        ("duel-end", Duel { kept: 3.0, names: ["One", "Two"], ..usual }.record()?),
        ("duel-start", Duel { steps: 30, ..usual }.record()?),
        ("duel-nudged", Duel { kept: 3.0, nudge_in: Some(130), ..usual }.record()?),
        ("duel-stronger", Duel { chop_damage: 31.0, ..usual }.record()?),
        ("duel-lagged", Duel { lag: 2, ..usual }.record()?),
        ("markup", Duel { names: [MARKUP, &unruly], ..usual }.record()?),
        ("crowd", Duel { pairs: 100, steps: 600, ..usual }.record()?),
        ("boxing", boxing::record(Bout::Scripted, 10.0)?),
        ("brawl", boxing::record(Bout::Brawl, 30.0)?),
        ("brawl-end", boxing::record(Bout::Brawl, 17.3)?),
        ("shots", shots::record()?),
        ("sizes", sizes::record()?),
    ];
    Ok(recordings.iter().try_for_each(|(name, it)| it.save(folder.join(format!("{name}.hitmask"))))?)
}
