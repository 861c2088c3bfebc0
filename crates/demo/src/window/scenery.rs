//! Draws the level.

use hitmask::{Pose3, Quat, Vec3};
use macroquad::color::{BLACK, Color, WHITE};

use super::canvas::Paint::{Decal, Glow, Ground, Lit};
use super::canvas::{Canvas, at, mix, noise};
use crate::game::Game;
use crate::game::level::{BLOCKS, BOUNDS, Block, GATE, GATE_HALF, LEVER, Level, Material, PLATE, PLATE_HALF};

const STONE: Color = Color::from_hex(0xb9b4ab);
const WOOD: Color = Color::from_hex(0xc58d52);
const IRON: Color = Color::from_hex(0x4d5566);
pub const FIRE: Color = Color::from_hex(0xff8a2a);
pub const GOLD: Color = Color::from_hex(0xffd75e);

pub fn draw(canvas: &mut Canvas, game: &Game) {
    let time = game.frame().time() as f32;
    ground(canvas);
    forest(canvas);
    for block in BLOCKS {
        match block.material {
            Material::Wall => wall(canvas, block),
            Material::Pillar => pillar(canvas, block, time),
            Material::Crate => wooden_crate(canvas, block),
        }
    }
    plate(canvas, game.level.plate_pressed);
    lever(canvas, &game.level);
    gate(canvas, game.level.gate_centre());
}

fn ground(canvas: &mut Canvas) {
    let [far, near] = BOUNDS;
    canvas.tile(Vec3::new(-40.0, -0.02, -45.0), Vec3::new(40.0, -0.02, 20.0), Ground(Color::from_hex(0x4f7d4c)));
    canvas.tile(far, near, Ground(Color::from_hex(0x6fa559)));
    for (x, z) in (far.x as i32..near.x as i32).flat_map(|x| (far.z as i32..near.z as i32).map(move |z| (x, z))) {
        let (corner, chance) = (Vec3::new(x as f32, 0.0, z as f32), noise(x * 131 + z));
        let is_paved = (-1..1).contains(&x) && z > -10 || z >= GATE.z as i32 && z < 0 && (-5..5).contains(&x);
        if is_paved {
            let stone = Color::from_hex(0xe6d5b5).with_alpha(0.5 + 0.16 * chance);
            canvas.tile(corner + Vec3::new(0.04, 0.0, 0.04), corner + Vec3::new(0.96, 0.0, 0.96), Decal(stone));
            continue;
        }
        let tint = Color::from_hex(0xd8f07a).with_alpha(0.02 + 0.06 * chance + 0.04 * ((x + z) & 1) as f32);
        canvas.tile(corner, corner + Vec3::new(1.0, 0.0, 1.0), Decal(tint));
        if chance < 0.22 {
            let root = corner + Vec3::new(noise(x + z * 57), 0.0, noise(x * 13 - z));
            for lean in [-0.5, 0.0, 0.5] {
                let blade = Pose3::from_parts(root + Vec3::X * lean * -0.1, Quat::from_rotation_z(lean));
                canvas.spike(blade, 0.04, 0.15, Lit(if chance < 0.05 { WHITE } else { Color::from_hex(0x9bd46b) }));
            }
        }
    }
}

fn forest(canvas: &mut Canvas) {
    let sides = (0..11).flat_map(|row| [-13.5, -10.6, 10.6, 13.5].map(|x| (x, 8.0 - 2.5 * row as f32)));
    let back = (0..8).flat_map(|column| [-17.5, -20.5].map(|z| (2.5 * column as f32 - 8.7, z)));
    for (seed, (x, z)) in (0..).step_by(3).zip(sides.chain(back)) {
        let (root, size) = (Vec3::new(x + noise(seed) - 0.5, 0.0, z + noise(seed + 1)), 0.8 + 0.5 * noise(seed + 2));
        let green = mix(Color::from_hex(0x2f7352), Color::from_hex(0x5d9c4e), noise(seed));
        canvas.cuboid(at(root), Vec3::new(0.14, 0.7, 0.14), Lit(Color::from_hex(0x74502f)));
        for (height, radius) in [(0.6, 1.15), (1.4, 0.85)] {
            let pose = Pose3::from_parts(root + Vec3::Y * height * size, Quat::from_rotation_y(x + z + height));
            canvas.spike(pose, radius * size, 1.6 * size, Lit(green));
        }
    }
}

/// Two courses of stones, each a little different.
fn wall(canvas: &mut Canvas, Block { centre, half, .. }: Block) {
    let along = if half.x > half.z { Vec3::X } else { Vec3::Z };
    let length = 2.0 * half.dot(along);
    for course in [0, 1] {
        let count = length.round() as i32 + course;
        let stone = (half * (Vec3::ONE - along) + along * length / count as f32 / 2.0).with_y(half.y / 2.0);
        for index in 0..count {
            let offset = along * length * ((index as f32 + 0.5) / count as f32 - 0.5);
            let shade = mix(STONE, IRON, 0.3 * noise(index * 7 + course + centre.x as i32 * 100));
            canvas.cuboid(at((centre + offset).with_y(stone.y * (1 + 2 * course) as f32)), stone - 0.008, Lit(shade));
        }
    }
}

fn pillar(canvas: &mut Canvas, Block { centre, half, .. }: Block, time: f32) {
    let top = centre + Vec3::Y * half.y;
    canvas.cuboid(at(centre), half, Lit(STONE));
    canvas.cuboid(at(top), (half + 0.08).with_y(0.08), Lit(mix(STONE, WHITE, 0.25)));
    canvas.cuboid(at(top + Vec3::Y * 0.12), Vec3::new(0.22, 0.06, 0.22), Lit(IRON));
    let flame = Pose3::from_parts(top + Vec3::Y * 0.18, Quat::from_rotation_y(3.0 * time));
    let height = 0.55 + 0.08 * (13.0 * time + centre.x).sin();
    canvas.spike(flame, 0.12, 0.7 * height, Glow(GOLD));
    canvas.spike(flame, 0.22, height, Glow(FIRE.with_alpha(0.6)));
}

fn wooden_crate(canvas: &mut Canvas, Block { centre, half, .. }: Block) {
    canvas.cuboid(at(centre), half - 0.03, Lit(WOOD));
    for (axis, corner) in
        (0..3).flat_map(|axis| [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|it| (axis, it)))
    {
        let [along, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let edge = centre + (u * corner.0 + v * corner.1) * (half - 0.06);
        canvas.cuboid(at(edge), along * (half - 0.06) + 0.06, Lit(mix(WOOD, BLACK, 0.3)));
    }
}

fn plate(canvas: &mut Canvas, is_pressed: bool) {
    let (height, cross) =
        if is_pressed { (0.04, Color::from_hex(0x9dffd0)) } else { (0.09, Color::from_hex(0x2fbf9b)) };
    canvas.cuboid(at(PLATE), (PLATE_HALF + 0.1).with_y(0.03), Lit(IRON));
    canvas.cuboid(at(PLATE), PLATE_HALF.with_y(height), Lit(mix(STONE, WHITE, 0.4)));
    for arm in [Vec3::new(0.5, 0.01, 0.16), Vec3::new(0.16, 0.01, 0.5)] {
        canvas.cuboid(at(PLATE + Vec3::Y * height), arm, Glow(cross));
    }
}

fn lever(canvas: &mut Canvas, level: &Level) {
    let handle =
        Pose3::from_parts(LEVER + Vec3::Y * 0.25, Quat::from_rotation_z(1.3 * (level.opening * 4.0).min(1.0) - 0.65));
    canvas.rounded(at(LEVER + Vec3::Y * 0.12), Vec3::new(0.35, 0.12, 0.2), 0.05, Lit(IRON));
    canvas.cuboid(handle * at(Vec3::Y * 0.4), Vec3::new(0.04, 0.4, 0.04), Lit(WOOD));
    canvas.ball(
        handle * (Vec3::Y * 0.85),
        0.14,
        Lit(Color::from_hex(if level.lever_pulled { 0x58d67a } else { 0xf0503c })),
    );
}

fn gate(canvas: &mut Canvas, centre: Vec3) {
    for bar in -4..=4_i8 {
        let bar = centre + Vec3::X * f32::from(bar) * GATE_HALF.x / 4.5;
        canvas.cuboid(at(bar), Vec3::new(0.045, GATE_HALF.y, 0.045), Lit(IRON));
    }
    for height in [-0.5, 0.6] {
        canvas.cuboid(at(centre + Vec3::Y * height), GATE_HALF.with_y(0.07), Lit(mix(WOOD, BLACK, 0.3)));
    }
}
