//! The stored forms of a move, and of how far one has got.

use hitmask_physics::serde::{Loaded, Versioned};
use hitmask_physics::{Weapon, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::moves::{PlannedStrike, Window};
use crate::combat::{Attack, Move, MoveProgress};
use crate::error::checked_amount;

stored_as!(Move: StoredMove as Versioned);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Move", deny_unknown_fields)]
struct StoredMove {
    duration: f32,
    #[serde(default)]
    tag: u64,
    #[serde(default)]
    windows: Vec<StoredWindow>,
}

impl StoredMove {
    fn of(&Move { duration, tag, ref windows, clip: _ }: &Move) -> Self {
        Self { duration, tag, windows: windows.iter().map(StoredWindow::of).collect() }
    }

    fn load(self) -> Loaded<Move> {
        let windows = self.windows.into_iter().map(StoredWindow::load).collect::<Loaded<_>>()?;
        let loaded = Move { duration: self.duration, tag: self.tag, windows, clip: None };
        loaded.check_numbers()?;
        Ok(loaded)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Window", deny_unknown_fields)]
struct StoredWindow {
    start: f32,
    end: f32,
    strikes: Vec<StoredStrike>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Strike", deny_unknown_fields)]
struct StoredStrike {
    weapon: Option<Weapon>,
    attack: Attack,
}

impl StoredWindow {
    fn of(Window { span, strikes }: &Window) -> Self {
        let strikes = strikes.iter().map(|&PlannedStrike { weapon, attack }| StoredStrike { weapon, attack });
        Self { start: span.start, end: span.end, strikes: strikes.collect() }
    }

    fn load(self) -> Loaded<Window> {
        if self.strikes.is_empty() {
            return Err("a move's window must have at least one strike".into());
        }
        let strikes = self.strikes.into_iter().map(|StoredStrike { weapon, attack }| PlannedStrike { weapon, attack });
        Ok(Window { span: self.start..self.end, strikes: strikes.collect() })
    }
}

stored_as!(MoveProgress: StoredMoveProgress as Versioned);

#[derive(Serialize, Deserialize)]
#[serde(rename = "MoveProgress", deny_unknown_fields)]
struct StoredMoveProgress {
    #[serde(default)]
    tag: u64,
    time: f32,
}

impl StoredMoveProgress {
    fn of(&MoveProgress { tag, time }: &MoveProgress) -> Self {
        Self { tag, time }
    }

    fn load(self) -> Loaded<MoveProgress> {
        Ok(MoveProgress { tag: self.tag, time: checked_amount(self.time, "the time into a move")? })
    }
}
