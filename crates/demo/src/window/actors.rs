//! Draws the player, the enemies and their shots.

use std::f32::consts::{FRAC_PI_2, TAU};

use hitmask::{HitPhase, Pose3, Quat, Vec3};
use macroquad::color::{BLACK, Color, WHITE};

use super::canvas::Paint::{Glow, Lit};
use super::canvas::{Canvas, Paint, at, mix};
use super::scenery::{FIRE, GOLD};
use crate::game::enemy::{CORPSE_SECONDS, SLIME_RADIUS};
use crate::game::fighter::{Fighter, WAIST};
use crate::game::moves::{ARROW, BLADE_SPAN};
use crate::game::{Enemy, EnemyKind, Game};

const STEEL: Color = Color::from_hex(0xdfe7f2);
const LEATHER: Color = Color::from_hex(0x6b4a32);
const SKIN: Color = Color::from_hex(0xf2c59b);
const LEAF: Color = Color::from_hex(0x2f8f4e);
pub const STRUCK: Color = Color::from_hex(0xfff04a);
/// How long a part that was hit stays lit.
const LIT_SECONDS: f32 = 0.9;

pub fn draw(canvas: &mut Canvas, game: &Game) {
    player(canvas, game);
    for enemy in &game.enemies {
        match enemy.kind {
            EnemyKind::Plant => plant(canvas, game, enemy),
            EnemyKind::Slime => slime(canvas, enemy),
            EnemyKind::Soldier if game.figure.is_built_in || game.figure.model.meshes().is_empty() => {
                soldier(canvas, game, enemy)
            }
            EnemyKind::Soldier => guest(canvas, game, enemy),
        }
    }
    game.combat.projectiles().for_each(|(actor, tag)| shot(canvas, game.world.pose(actor).unwrap_or_default(), tag));
}

/// A fighter's colour in its phase: a flash when hit, a blink while it recovers, and grey when dead.
fn tinted(body: &Fighter, color: Color) -> Paint {
    let color = match body.state.phase() {
        HitPhase::Recovering if (body.since_hit * 8.0).fract() < 0.5 => mix(color, Color::from_hex(0xbfe4ff), 0.45),
        HitPhase::Dead => mix(color, Color::from_hex(0x55555c), 1.5 * body.since_hit),
        _ => color,
    };
    Lit(mix(color, WHITE, 0.9 - 7.0 * body.since_hit))
}

pub fn is_lit(body: &Fighter, part: &str) -> bool {
    body.since_hit < LIT_SECONDS && body.struck_part.as_deref() == Some(part)
}

fn part_paint(body: &Fighter, part: &str, color: Color) -> Paint {
    if is_lit(body, part) { Glow(STRUCK) } else { tinted(body, color) }
}

/// Lowers the dead into the ground before they are removed.
fn sinking(body: &Fighter) -> Pose3 {
    at(Vec3::NEG_Y * if body.is_alive() { 0.0 } else { 1.6 * (body.since_hit - CORPSE_SECONDS + 0.5).max(0.0) })
}

fn player(canvas: &mut Canvas, game: &Game) {
    let (body, time) = (&game.player.body, game.frame().time() as f32);
    let stride = (time * 13.0).sin() * game.player.speed * 0.16;
    let [waist, leg] = [game.player.hero.waist, game.player.hero.leg]
        .map(|it| game.world.node_pose(game.player.tree, it).unwrap_or_default());
    let pose = waist * at(Vec3::Y * 0.06 * stride.abs() - WAIST);
    let mut piece = |joint: Pose3, centre: [f32; 3], half: [f32; 3], radius: f32, color: Color| {
        canvas.rounded(pose * joint * at(centre.into()), half.into(), radius, tinted(body, color));
    };
    let (upright, tunic) = (Pose3::IDENTITY, Color::from_hex(0x3f7fe0));
    for side in [-1.0, 1.0] {
        let hip = Pose3::from_parts(Vec3::new(0.13 * side, 0.55, 0.0), Quat::from_rotation_x(stride * side));
        let kick = if side < 0.0 { Pose3::from_rotation(waist.rotation.inverse() * leg.rotation) } else { upright };
        piece(hip * kick, [0.0, -0.27, 0.0], [0.0, 0.18, 0.0], 0.1, LEATHER);
        piece(upright, [0.32 * side, 1.04, 0.0], [0.0; 3], 0.13, STEEL);
        piece(upright, [0.37 * side, 0.85, 0.06], [0.0, 0.1, 0.0], 0.08, SKIN);
    }
    piece(upright, [0.0, 0.84, 0.0], [0.08, 0.14, 0.0], 0.2, tunic);
    piece(upright, [0.0, 0.64, 0.0], [0.22, 0.01, 0.15], 0.04, GOLD);
    piece(upright, [0.0, 1.34, 0.04], [0.0; 3], 0.21, SKIN);
    piece(upright, [0.0, 1.41, -0.02], [0.0; 3], 0.23, STEEL);
    piece(upright, [0.0, 1.64, -0.08], [0.0, 0.0, 0.13], 0.07, Color::from_hex(0xf0503c));
    let cape = Pose3::from_parts(Vec3::new(0.0, 1.12, -0.2), Quat::from_rotation_x(0.15 + 0.12 * game.player.speed));
    piece(cape, [0.0, -0.33, 0.0], [0.22, 0.33, 0.0], 0.02, mix(tunic, BLACK, 0.2));

    if let Some(sword) = game.world.pose(game.player.sword).filter(|_| body.is_alive()) {
        let [hilt, tip] = BLADE_SPAN;
        let ridge = |side: f32| sword * Vec3::new(0.0, 0.05 * side, hilt);
        for (edge, side) in [(0.07, 1.0), (0.07, -1.0), (-0.07, 1.0), (-0.07, -1.0)] {
            let [root, shoulder] = [hilt, tip - 0.2].map(|reach| sword * Vec3::new(edge, 0.0, reach));
            canvas.quad([ridge(side), root, shoulder, sword * (Vec3::Z * tip)], Lit(STEEL));
        }
        canvas.cuboid(sword * at(Vec3::Z * hilt), Vec3::new(0.17, 0.035, 0.035), Lit(GOLD));
        canvas.cuboid(sword * at(Vec3::Z * (hilt - 0.12)), Vec3::new(0.03, 0.03, 0.12), Lit(LEATHER));
    }
}

/// Draws each part of an enemy's volume tree just where the world tests it.
fn parts(canvas: &mut Canvas, game: &Game, enemy: &Enemy, paint: impl Fn(&str) -> Option<Paint>) {
    let Some(tree) = game.world.tree(enemy.volume) else { return };
    for (node, offset, shape) in tree.parts() {
        if let Some((pose, paint)) = game.world.node_pose(enemy.volume, node).zip(tree.name(node).and_then(&paint)) {
            canvas.shape(sinking(&enemy.body) * pose * *offset, shape, paint);
        }
    }
}

fn plant(canvas: &mut Canvas, game: &Game, enemy: &Enemy) {
    let (body, charge) = (&enemy.body, enemy.charge(&game.combat));
    let head_color = mix(Color::from_hex(0xe23b2e), FIRE, charge.powi(3));
    parts(canvas, game, enemy, |part| Some(part_paint(body, part, if part == "Head" { head_color } else { LEAF })));
    let head = game.world.tree(enemy.volume).and_then(|tree| game.world.node_pose(enemy.volume, tree.find("Head")?));
    let head = sinking(body) * head.unwrap_or(body.pose);
    for turn in (0..8_u8).map(|index| f32::from(index) * TAU / 8.0) {
        let leaf = Pose3::from_parts(body.place(), Quat::from_rotation_y(turn) * Quat::from_rotation_x(1.15));
        canvas.spike(sinking(body) * leaf, 0.17, 0.75, tinted(body, mix(LEAF, GOLD, 0.15 * turn.sin().abs())));
        let petal = Pose3::from_rotation(Quat::from_rotation_z(turn) * Quat::from_rotation_x(0.2)) * at(Vec3::Y * 0.3);
        canvas.spike(head * petal, 0.15, 0.4, tinted(body, mix(FIRE, GOLD, 0.5)));
    }
    let mouth = head * (Vec3::Z * 0.34);
    canvas.ball(mouth, 0.17, tinted(body, Color::from_hex(0x40140f)));
    if body.is_alive() {
        canvas.ball(head * (Vec3::Z * 0.46), 0.2 * charge.powi(2), Glow(GOLD));
    }
}

fn slime(canvas: &mut Canvas, enemy: &Enemy) {
    let body = &enemy.body;
    let centre = sinking(body) * body.place();
    canvas.ball(centre, SLIME_RADIUS, tinted(body, Color::from_hex(0xb06be8)));
    for side in [-0.17, 0.17] {
        canvas.ball(centre + Vec3::new(side, 0.22, 0.36), 0.11, tinted(body, WHITE));
        canvas.ball(centre + Vec3::new(side, 0.25, 0.44), 0.055, Lit(BLACK));
    }
}

fn soldier(canvas: &mut Canvas, game: &Game, enemy: &Enemy) {
    let body = &enemy.body;
    let uniform = |part: &str| match part.split('.').next() {
        Some("Head" | "Hand") => SKIN,
        Some("Foot" | "Pelvis") => LEATHER,
        Some("Thigh" | "Calf") => Color::from_hex(0x454b63),
        _ => Color::from_hex(0xc23b4a),
    };
    parts(canvas, game, enemy, |part| Some(part_paint(body, part, uniform(part))));
}

/// The user's model shows its own meshes, untextured, and a glow around the parts that were hit.
fn guest(canvas: &mut Canvas, game: &Game, enemy: &Enemy) {
    let (body, model) = (&enemy.body, &game.figure.model);
    let pose = sinking(body) * game.world.volume_pose(enemy.volume).unwrap_or(body.pose);
    let mut poses = Vec::new();
    let Ok(()) = game.world.tree_poses(enemy.volume, &mut poses) else { return };
    let frames = model.frames(&poses);
    for (mesh, hex) in model.meshes().iter().zip([0xe08a4a, 0xc9d2e0, 0xc23b4a, 0xe6c58c].into_iter().cycle()) {
        let name = model.node_of(mesh).and_then(|node| model.tree().name(node)).unwrap_or_default();
        let paint = part_paint(body, name, Color::from_hex(hex));
        let vertices: Vec<Vec3> = mesh.vertices(&frames).map(|vertex| pose * vertex).collect();
        mesh.triangles().iter().for_each(|it| canvas.triangle(it.map(|index| vertices[index as usize]), paint));
    }
    parts(canvas, game, enemy, |part| is_lit(body, part).then_some(Glow(STRUCK.with_alpha(0.55))));
}

fn shot(canvas: &mut Canvas, pose: Pose3, tag: u64) {
    if tag == ARROW {
        canvas.cuboid(pose * at(Vec3::Z * -0.35), Vec3::new(0.02, 0.02, 0.45), Lit(GOLD));
        canvas.spike(pose * Pose3::from_rotation(Quat::from_rotation_x(FRAC_PI_2)), 0.07, 0.2, Lit(STEEL));
    } else {
        canvas.ball(pose.translation, 0.15, Glow(GOLD));
        canvas.ball(pose.translation, 0.24, Glow(FIRE.with_alpha(0.45)));
    }
}
