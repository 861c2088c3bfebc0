//! Health, the goal and the controls.

use hitmask::Vec3;
use macroquad::color::{BLACK, Color, WHITE};
use macroquad::math::Vec2;
use macroquad::shapes::draw_rectangle;
use macroquad::text::{draw_text, measure_text};
use macroquad::window::{screen_height, screen_width};

use super::canvas::Canvas;
use super::effects::{Effects, LABEL_SECONDS};
use super::scenery::GOLD;
use crate::game::fighter::Fighter;
use crate::game::level::LEVER;
use crate::game::{EnemyKind, Game};

/// The built-in font is drawn on a grid of pixels, and is sharp only at multiples of 16.
pub const SMALL: f32 = 16.0;
pub const LARGE: f32 = 32.0;
pub const DIM: Color = Color::from_hex(0xb4bfce);
const PANEL: Color = Color::new(0.06, 0.08, 0.12, 0.85);
const HEALTH: Color = Color::from_hex(0xf0503c);

const CONTROLS: [(&str, &str); 11] = [
    ("WASD", "walk"),
    ("Space", "sword"),
    ("C", "kick"),
    ("F", "arrow"),
    ("X", "roll"),
    ("Q", "guard"),
    ("E", "lever"),
    ("Tab", "volumes"),
    ("P", "save 10 s"),
    ("R", "restart"),
    ("Esc", "quit"),
];

pub fn panel(x: f32, y: f32, width: f32, height: f32) {
    draw_rectangle(x, y, width, height, PANEL);
}

/// Draws text on this baseline, and gives its width.
pub fn write(text: &str, x: f32, y: f32, size: f32, color: Color) -> f32 {
    draw_text(text, x.round(), y.round(), size, color).width
}

fn width_of(text: &str, size: f32) -> f32 {
    measure_text(text, None, size as u16, 1.0).width
}

/// Centred text with an outline, to be read over the scene.
fn caption(text: &str, centre: Vec2, size: f32, color: Color) {
    let x = centre.x - width_of(text, size) / 2.0;
    for (right, down) in [(-2.0, 0.0), (2.0, 0.0), (0.0, -2.0), (0.0, 2.0), (2.0, 2.0)] {
        write(text, x + right, centre.y + down, size, BLACK.with_alpha(0.8 * color.a));
    }
    write(text, x, centre.y, size, color);
}

fn health_bar(body: &Fighter, corner: Vec2, size: Vec2) {
    draw_rectangle(corner.x - 2.0, corner.y - 2.0, size.x + 4.0, size.y + 4.0, Color::from_hex(0x2b2530));
    draw_rectangle(corner.x, corner.y, size.x * body.health_share(), size.y, HEALTH);
}

pub fn draw(canvas: &Canvas, game: &Game, effects: &Effects) {
    for enemy in game.living_enemies().filter(|enemy| enemy.body.health_share() < 1.0) {
        let above = if enemy.kind == EnemyKind::Slime { 0.9 } else { 1.0 };
        if let Some(point) = canvas.project(enemy.target() + Vec3::Y * above) {
            health_bar(&enemy.body, point - Vec2::X * 26.0, Vec2::new(52.0, 5.0));
        }
    }
    for label in &effects.labels {
        if let Some(point) = canvas.project(label.place + Vec3::Y * (1.7 + label.age)) {
            caption(&label.text, point, LARGE, label.color.with_alpha((3.0 * (LABEL_SECONDS - label.age)).min(1.0)));
        }
    }
    if let Some(point) = canvas.project(LEVER + Vec3::Y * 2.0).filter(|_| !game.level.lever_pulled) {
        caption(if game.level.lever_in_reach { "E: pull" } else { "Lever" }, point, LARGE, WHITE);
    }
    status(game);
    controls();
}

/// A line of news above the controls.
pub fn notice(text: &str) {
    caption(text, Vec2::new(screen_width() / 2.0, screen_height() - 2.0 * LARGE), SMALL, GOLD);
}

fn status(game: &Game) {
    let enemies = game.living_enemies().count();
    let goal = match game.level.lever_pulled {
        false => "Pull the lever to open the gate".to_owned(),
        true => format!("Clear the garden: {enemies} left"),
    };
    panel(16.0, 16.0, 264.0, 100.0);
    write("hitmask", 28.0, 44.0, LARGE, WHITE);
    health_bar(&game.player.body, Vec2::new(30.0, 56.0), Vec2::new(236.0, 10.0));
    write(&goal, 28.0, 88.0, SMALL, GOLD);
    write("The green cross heals you", 28.0, 105.0, SMALL, DIM);

    let middle = Vec2::new(screen_width() / 2.0, screen_height() * 0.3);
    if !game.player.body.is_alive() || enemies == 0 {
        caption(if enemies == 0 { "The garden is clear" } else { "You fell" }, middle, 2.0 * LARGE, GOLD);
        caption("R to play again", middle + Vec2::Y * 44.0, LARGE, WHITE);
    }
}

fn controls() {
    let text: String = CONTROLS.iter().map(|(key, action)| format!("{key} {action}  ")).collect();
    let size = if width_of(&text, LARGE) <= screen_width() { LARGE } else { SMALL };
    panel(0.0, screen_height() - size - 10.0, screen_width(), size + 10.0);
    let (mut x, y) = ((screen_width() - width_of(text.trim_end(), size)) / 2.0, screen_height() - size / 4.0 - 6.0);
    for (key, action) in CONTROLS {
        x += write(key, x, y, size, GOLD);
        x += write(&format!(" {action}  "), x, y, size, DIM);
    }
}
