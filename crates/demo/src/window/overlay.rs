//! Shows what hitmask sees: the volumes by group and state, and the nearest enemy's masks.

use hitmask::{DebugLine, Groups, VolumeState};
use macroquad::color::{Color, WHITE};
use macroquad::shapes::{draw_line, draw_rectangle};
use macroquad::window::screen_width;

use super::actors::{STRUCK, is_lit};
use super::canvas::{Canvas, mix};
use super::effects::Effects;
use super::hud::{DIM, LARGE, SMALL, panel, write};
use crate::game::groups::{self, GROUND, NAMES};
use crate::game::{Enemy, Game};

/// The colour of each group, by bit.
const COLORS: [u32; 8] = [0x5cb3ff, 0xb5d98a, 0xd5dbe6, 0x3df5c4, 0xd68cff, 0xffe74a, 0xff9ad5, 0xff9a3d];
const WIDTH: f32 = 336.0;
const ROW: f32 = 18.0;
/// Where the columns of the table begin.
const COLUMNS: [f32; 3] = [150.0, 217.0, 280.0];

fn color_of(groups: Groups) -> Color {
    groups.indices().next().and_then(|bit| COLORS.get(bit)).map_or(DIM, |&hex| Color::from_hex(hex))
}

/// A line's thickness and colour.
fn style(color: Color, state: VolumeState) -> (f32, Color) {
    match state {
        VolumeState::Touching => (2.2, mix(color, WHITE, 0.2)),
        VolumeState::Disabled => (1.0, color.with_alpha(0.3)),
        _ => (1.0, color.with_alpha(0.85)),
    }
}

pub fn draw_volumes(canvas: &Canvas, game: &Game) {
    game.world.debug_lines(|&DebugLine { from, to, volume, node, groups, state, gate, .. }| {
        // The ground is always touched, and gates are never hit: drawn in full, they would hide the rest.
        let state = if gate || groups == GROUND { VolumeState::Disabled } else { state };
        let enemy = game.enemies.iter().find(|enemy| enemy.volume == volume);
        let part = node.and_then(|node| game.world.tree(volume)?.name(node));
        let is_struck = enemy.zip(part).is_some_and(|(enemy, part)| is_lit(&enemy.body, part));
        let (thickness, color) = if is_struck { (2.2, STRUCK) } else { style(color_of(groups), state) };
        if let Some((from, to)) = canvas.project(from).zip(canvas.project(to)) {
            draw_line(from.x, from.y, to.x, to.y, thickness, color);
        }
    });
}

pub fn draw_masks(game: &Game, effects: &Effects, shows_volumes: bool) {
    let left = screen_width() - WIDTH - 16.0;
    let mut top = 16.0;
    if let Some(enemy) = game.nearest_enemy() {
        top += mask_table(game, effects, enemy, left, top);
    }
    if shows_volumes {
        panel(left, top, WIDTH, 26.0);
        let states =
            [("touching", VolumeState::Touching), ("clear", VolumeState::Clear), ("disabled", VolumeState::Disabled)];
        for (x, (name, state)) in [12.0, 128.0, 228.0].map(|x| left + x).into_iter().zip(states) {
            let (thickness, color) = style(WHITE, state);
            draw_line(x, top + 11.5, x + 24.0, top + 11.5, thickness, color);
            write(name, x + 30.0, top + 15.0, SMALL, DIM);
        }
    }
}

/// Draws the table, and gives its height.
fn mask_table(game: &Game, effects: &Effects, enemy: &Enemy, left: f32, top: f32) -> f32 {
    let (body, height) = (&enemy.body, 80.0 + ROW * NAMES.len() as f32);
    let (hits, (entered, exited)) = (game.frame().hits(body.actor), effects.recent_edges(body.actor));
    panel(left, top, WIDTH, height);
    write(&body.name.chars().take(22).collect::<String>(), left + 12.0, top + 28.0, LARGE, WHITE);
    let summary = format!(
        "{:<10} {:>2.0} hp  touching {}",
        body.state.phase(),
        body.health(),
        groups::binary(hits.touching_mask())
    );
    write(&summary, left + 12.0, top + 48.0, SMALL, WHITE);
    for (x, heading) in COLUMNS.into_iter().zip(["touching", "entered", "exited"]) {
        write(heading, left + x, top + 68.0, SMALL, DIM);
    }
    for (bit, name) in NAMES.iter().enumerate() {
        let (y, color) = (top + 68.0 + ROW * (bit + 1) as f32, Color::from_hex(COLORS[bit]));
        write(&format!("{bit} {name}"), left + 12.0, y, SMALL, color);
        for (x, mask) in COLUMNS.into_iter().zip([hits.touching_mask(), entered, exited]) {
            let is_set = mask.bits() >> bit & 1 == 1;
            draw_rectangle(left + x, y - 10.0, 44.0, 12.0, if is_set { color } else { WHITE.with_alpha(0.08) });
        }
    }
    height
}
