//! The stored forms of a move, and of how far one has got.

use hitmask_physics::serde::{Grown, Loaded, Versioned, Versioned2};
use hitmask_physics::{Weapon, grown_form, stored_as};
use serde::{Deserialize, Serialize};

use super::script::{StoredMark, StoredShot, StoredSpan};
use crate::combat::moves::{PlannedStrike, Window};
use crate::combat::{Attack, Move, MoveProgress};
use crate::error::checked_amount;

stored_as!(Move: StoredMove as Versioned2);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Move", deny_unknown_fields)]
struct StoredMove {
    duration: f32,
    #[serde(default)]
    tag: u64,
    #[serde(default)]
    windows: Vec<StoredWindow<StoredStrike>>,
    #[serde(default)]
    fade: f32,
    #[serde(default)]
    spans: Vec<StoredSpan>,
    #[serde(default)]
    marks: Vec<StoredMark>,
    #[serde(default)]
    shots: Vec<StoredShot>,
}

#[derive(Deserialize)]
#[serde(rename = "Move", deny_unknown_fields)]
struct FirstMove {
    duration: f32,
    #[serde(default)]
    tag: u64,
    #[serde(default)]
    windows: Vec<StoredWindow<FirstStrike>>,
}

impl Grown for StoredMove {
    type First = FirstMove;

    fn grow(FirstMove { duration, tag, windows }: FirstMove) -> Self {
        let grow = |StoredWindow { start, end, strikes }: StoredWindow<FirstStrike>| StoredWindow {
            start,
            end,
            strikes: strikes.into_iter().map(StoredStrike::grow).collect(),
        };
        Self { windows: windows.into_iter().map(grow).collect(), ..Self::of(&Move::new(duration).tag(tag)) }
    }
}

impl StoredMove {
    fn of(&Move { duration, tag, ref windows, fade, ref script, clip: _, figure: _ }: &Move) -> Self {
        let marks = || script.iter().flat_map(|script| &script.marks);
        Self {
            duration,
            tag,
            windows: windows.iter().map(StoredWindow::of).collect(),
            fade,
            spans: script.iter().flat_map(|script| &script.spans).map(StoredSpan::of).collect(),
            marks: marks().filter_map(StoredMark::of).collect(),
            shots: marks().filter_map(StoredShot::of).collect(),
        }
    }

    fn load(self) -> Loaded<Move> {
        let windows = self.windows.into_iter().map(StoredWindow::load).collect::<Loaded<_>>()?;
        let loaded = Move { windows, ..Move::new(self.duration).tag(self.tag).fade(self.fade) };
        let loaded = self.spans.into_iter().fold(loaded, StoredSpan::add);
        let loaded = self.marks.into_iter().fold(loaded, StoredMark::add);
        let loaded = self.shots.into_iter().fold(loaded, StoredShot::add);
        loaded.check_numbers()?;
        Ok(loaded)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Window", deny_unknown_fields)]
struct StoredWindow<Strike> {
    start: f32,
    end: f32,
    strikes: Vec<Strike>,
}

grown_form! {
    struct StoredStrike from FirstStrike as "Strike" {
        weapon: Option<Weapon>,
        attack: Attack,
    }
    added {
        part: Option<String>,
    }
}

impl StoredWindow<StoredStrike> {
    fn of(Window { span, strikes }: &Window) -> Self {
        let strikes =
            strikes.iter().cloned().map(|PlannedStrike { weapon, part, attack }| StoredStrike { weapon, attack, part });
        Self { start: span.start, end: span.end, strikes: strikes.collect() }
    }

    fn load(self) -> Loaded<Window> {
        if self.strikes.is_empty() {
            return Err("a move's window must have at least one strike".into());
        }
        if self.strikes.iter().any(|strike| strike.weapon.is_some() && strike.part.is_some()) {
            return Err("a strike cannot have both a `weapon` and a `part`".into());
        }
        let strikes = self.strikes.into_iter().map(|StoredStrike { weapon, attack, part }| PlannedStrike {
            weapon,
            part,
            attack,
        });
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
