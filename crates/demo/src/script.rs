//! A scripted player, who plays the game in the terminal and prints each change with the mask that caused it.

use std::error::Error;
use std::io::Write;

use hitmask::prelude::*;

use crate::game::groups::{self, MONSTER_DYNAMIC, OBSTACLE};
use crate::game::level::{CRATE, GATE, LEVER};
use crate::game::{Blow, Cause, Change, Deed, Enemy, EnemyKind, Game, Input, Report};

/// A task that takes longer than this has gone wrong.
const MOST_TICKS: u32 = 1800;

/// What to press now, or `None` once the task is over.
type Task = fn(&Game) -> Option<Input>;

const TASKS: [(&str, Task); 8] = [
    ("land", |game| until_entered(game, groups::GROUND, Input::default())),
    ("cross the plate", |game| until_entered(game, OBSTACLE, towards(game, CRATE))),
    ("go round the crate", |game| walk_to(game, Vec3::new(2.0, 0.0, 1.6))),
    ("pull the lever", |game| (!game.level.lever_pulled).then(|| Input { pull: true, ..towards(game, LEVER) })),
    ("bump the slime", |game| {
        until_entered(game, MONSTER_DYNAMIC, towards(game, first(game, EnemyKind::Slime)?.body.place()))
    }),
    ("go to the gate", |game| walk_to(game, GATE + Vec3::Z)),
    ("go through the gate", |game| walk_to(game, GATE - Vec3::Z * 1.2)),
    ("cut down the fire plant", attack_plant),
];

pub fn play(mut game: Game, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    writeln!(out, "{:>8}  {:<11} {:<40} caused by", "time", "who", "change")?;
    for (aim, task) in TASKS {
        let last_tick = game.frame().step() + u64::from(MOST_TICKS);
        while let Some(input) = task(&game) {
            if game.frame().step() > last_tick {
                return Err(format!("the scripted player could not {aim}").into());
            }
            for report in game.tick(input)? {
                writeln!(out, "{}", line(game.frame().time(), &report))?;
            }
        }
    }
    Ok(writeln!(out, "\nThe fire plant is dead, after {} steps.", game.frame().step())?)
}

fn first(game: &Game, kind: EnemyKind) -> Option<&Enemy> {
    game.enemies.iter().find(|enemy| enemy.kind == kind)
}

fn way_to(game: &Game, place: Vec3) -> Vec3 {
    (place - game.player.body.place()).with_y(0.0)
}

fn towards(game: &Game, place: Vec3) -> Input {
    Input { walk: way_to(game, place).normalize_or_zero(), ..Input::default() }
}

fn walk_to(game: &Game, place: Vec3) -> Option<Input> {
    (way_to(game, place).length() > 0.2).then(|| towards(game, place))
}

fn until_entered(game: &Game, group: Groups, input: Input) -> Option<Input> {
    (!game.frame().hits(game.player.body.actor).entered(group)).then_some(input)
}

/// Waits out each recovery, so that every phase shows.
fn attack_plant(game: &Game) -> Option<Input> {
    let plant = &first(game, EnemyKind::Plant).filter(|plant| plant.body.is_alive())?.body;
    let is_in_reach = way_to(game, plant.place()).length() < 1.4;
    let is_ready = plant.state.phase() == HitPhase::Idle && game.combat.playing(game.player.body.actor).is_none();
    Some(if is_in_reach {
        Input { deed: is_ready.then_some(Deed::Slash), ..Input::default() }
    } else {
        towards(game, plant.place())
    })
}

fn line(time: f64, Report { who, change, cause }: &Report) -> String {
    let change = match change {
        Change::Did(what) => (*what).to_owned(),
        Change::Phase { from, to, blow: None } => format!("{from} -> {to}"),
        Change::Phase { from, to, blow: Some(Blow { part, health, .. }), .. } => {
            let part = part.as_ref().map(|part| format!("{}, ", part.escape_debug())).unwrap_or_default();
            format!("{from} -> {to} ({part}{health:.0} health left)")
        }
    };
    let (how, mask) = match *cause {
        Cause::Entered(mask) => ("entered", mask),
        Cause::Exited(mask) => ("exited", mask),
        Cause::Touching(mask) => ("touching", mask),
        Cause::Timer(mask) => ("time up, touching", mask),
    };
    let (bits, names) = (groups::binary(mask), groups::names(mask));
    format!("{time:6.2} s  {who:<11} {change:<40} {how:<8} {bits} {names}").trim_end().to_owned()
}
