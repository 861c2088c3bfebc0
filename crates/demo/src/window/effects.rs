//! What makes a hit felt: sparks, numbers, the blade's trail and a shake. None of it affects the game.

use std::collections::VecDeque;

use hitmask::{ActorId, Groups, Pose3, Quat, Vec3};
use macroquad::color::{Color, WHITE};

use super::canvas::Paint::Glow;
use super::canvas::{Canvas, noise};
use super::scenery::{FIRE, GOLD};
use crate::game::moves::{ARROW, BLADE_SPAN, DUST};
use crate::game::{Blow, Change, Game, Report, TICK};

const TRAIL_TICKS: usize = 8;
const SPARK_SECONDS: f32 = 0.45;
/// An edge lasts one poll, which is too short to see.
const EDGE_SECONDS: f32 = 0.6;
pub const LABEL_SECONDS: f32 = 1.2;

struct Spark {
    place: Vec3,
    velocity: Vec3,
    color: Color,
    age: f32,
}

/// Words that rise from a hit.
pub struct Label {
    pub text: String,
    pub place: Vec3,
    pub color: Color,
    pub age: f32,
}

struct Edges {
    actor: ActorId,
    entered: Groups,
    exited: Groups,
    age: f32,
}

#[derive(Default)]
pub struct Effects {
    focus: Vec3,
    shake: f32,
    seed: i32,
    sparks: Vec<Spark>,
    pub labels: Vec<Label>,
    /// The sword's pose in each of the last ticks, newest first, where it was swinging.
    trail: VecDeque<Option<Pose3>>,
    edges: Vec<Edges>,
}

fn wanted_focus(game: &Game) -> Vec3 {
    let place = game.player.body.place();
    // Near the walls, look at the arena rather than at what lies outside it.
    Vec3::new(0.75 * place.x, 0.6, (place.z - 1.4 - 0.3 * (place.z - 2.0).max(0.0)).max(-11.5))
}

impl Effects {
    pub fn new(game: &Game) -> Self {
        Self { focus: wanted_focus(game), ..Self::default() }
    }

    /// Where the camera looks.
    pub fn focus(&self) -> Vec3 {
        self.focus + Vec3::new(noise(self.seed) - 0.5, noise(!self.seed) - 0.5, 0.0) * self.shake
    }

    /// The groups that have lately entered an actor, and those that have exited.
    pub fn recent_edges(&self, actor: ActorId) -> (Groups, Groups) {
        let edges = || self.edges.iter().filter(|edges| edges.actor == actor);
        (edges().map(|it| it.entered).collect(), edges().map(|it| it.exited).collect())
    }

    pub fn tick(&mut self, game: &Game, reports: &[Report]) {
        self.age();
        self.focus = self.focus.lerp(wanted_focus(game), 0.1);
        self.trail.push_front(game.world.pose(game.player.sword).filter(|_| game.player.is_striking(&game.world)));
        self.trail.truncate(TRAIL_TICKS);
        self.edges.extend(game.frame().changed().map(|hits| Edges {
            actor: hits.actor(),
            entered: hits.entered_mask(),
            exited: hits.exited_mask(),
            age: 0.0,
        }));
        for (shot, tag) in game.combat.projectiles().filter(|&(shot, _)| game.world.carrier(shot).is_none()) {
            self.burst(game.world.position(shot).unwrap_or_default(), 1, 0.8, if tag == ARROW { WHITE } else { FIRE });
        }
        for mark in game.combat.marks().iter().filter(|mark| mark.tag == DUST) {
            self.burst(game.world.position(mark.actor).unwrap_or_default(), 10, 3.0, Color::from_hex(0xcdbf9f));
        }
        for report in reports {
            if let Change::Phase { blow: Some(blow), .. } = &report.change {
                self.land(blow, blow.victim == game.player.body.actor);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for Spark { place, color, age, .. } in &self.sparks {
            let pose = Pose3::from_parts(*place, Quat::from_scaled_axis(*place * 3.0));
            canvas.cuboid(pose, Vec3::splat(0.05 * (1.0 - age / SPARK_SECONDS)), Glow(*color));
        }
        let [hilt, tip] = [0.5 * BLADE_SPAN[1], BLADE_SPAN[1]].map(|reach| Vec3::Z * reach);
        for (age, poses) in self.trail.iter().zip(self.trail.iter().skip(1)).enumerate() {
            if let (Some(new), Some(old)) = poses {
                let color = Color::from_hex(0xe4f6ff).with_alpha(0.75 * (1.0 - age as f32 / TRAIL_TICKS as f32));
                canvas.quad([*new * hilt, *new * tip, *old * tip, *old * hilt], Glow(color));
            }
        }
    }

    fn age(&mut self) {
        self.shake *= 0.85;
        self.seed = self.seed.wrapping_add(1);
        for spark in &mut self.sparks {
            spark.velocity.y -= 6.0 * TICK;
            spark.place += spark.velocity * TICK;
        }
        let outlives = |age: &mut f32, seconds: f32| {
            *age += TICK;
            *age < seconds
        };
        self.sparks.retain_mut(|spark| outlives(&mut spark.age, SPARK_SECONDS));
        self.labels.retain_mut(|label| outlives(&mut label.age, LABEL_SECONDS));
        self.edges.retain_mut(|edges| outlives(&mut edges.age, EDGE_SECONDS));
    }

    fn land(&mut self, blow: &Blow, on_player: bool) {
        if blow.damage == 0.0 {
            self.burst(blow.point, 10, 4.0, WHITE);
            return self.labels.push(Label {
                text: format!("{:?}", blow.outcome),
                place: blow.point,
                color: WHITE,
                age: 0.0,
            });
        }
        let color = if on_player { Color::from_hex(0xff6a5e) } else { GOLD };
        self.shake = if on_player { 0.4 } else { 0.2 };
        self.burst(blow.point, if blow.health > 0.0 { 16 } else { 40 }, 6.0, color);
        let text = format!("{} -{:.0}", blow.part.as_deref().unwrap_or("").escape_debug(), blow.damage);
        self.labels.push(Label { text, place: blow.point, color, age: 0.0 });
    }

    fn burst(&mut self, place: Vec3, count: u32, speed: f32, color: Color) {
        for _ in 0..count {
            self.seed = self.seed.wrapping_add(3);
            let way = Vec3::from_array([0, 1, 2].map(|axis| noise(self.seed.wrapping_add(axis)) - 0.5));
            self.sparks.push(Spark { place, velocity: (way + Vec3::Y * 0.3) * speed, color, age: 0.0 });
        }
    }
}
