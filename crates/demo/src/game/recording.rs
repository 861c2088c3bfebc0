//! Saves the last ten seconds, for `hitmask view`.

use std::error::Error;
use std::path::{Path, PathBuf};

use hitmask::Groups;
use hitmask::record::{Names, Recording};

use super::moves::{BACKSLASH, GUARD, KICK, ROLL, SLASH};
use super::player::Player;
use super::{Enemy, Game, groups};

const MOVES: [(u64, &str); 5] =
    [(SLASH, "slash"), (BACKSLASH, "backslash"), (KICK, "kick"), (ROLL, "roll"), (GUARD, "guard")];

pub fn names(player: &Player, enemies: &[Enemy]) -> Names {
    let mut names = Names::default();
    names.actor(player.sword, "sword");
    for body in enemies.iter().map(|enemy| &enemy.body).chain([&player.body]) {
        names.actor(body.actor, &body.name);
    }
    (0..).zip(groups::NAMES).for_each(|(bit, name)| _ = names.group(Groups::from_bits_retain(1 << bit), name));
    MOVES.into_iter().for_each(|(tag, name)| _ = names.move_tag(tag, name));
    names
}

impl Game {
    /// Saves them in a folder, under the first name that is free, and gives that file.
    pub fn save_recording(&self, folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
        let mut paths = (1..u32::MAX).map(|number| folder.join(format!("demo-{number}.hitmask")));
        let path = paths.find(|path| !path.exists()).ok_or("no name is free")?;
        Recording::of(&self.world, &self.names)?.save(&path)?;
        Ok(path)
    }
}
