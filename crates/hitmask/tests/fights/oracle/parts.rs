//! Which part of a victim a weapon strikes at one tick.

use hitmask::rapier3d::glamx::DVec3;

use super::Lean;
use crate::bodies::{BONES, Rule};
use crate::plan::HALF_WALL;
use crate::solids::Solid;

/// The metres that the fastest weapon goes in a tick, with some to spare. Within that, a tick cannot tell an order.
pub const BLUR: f64 = 0.006;

pub type Body = [Solid; BONES.len()];

/// The middle of the box around all but its shield.
pub fn middle(body: &Body) -> DVec3 {
    let corners = body.iter().zip(&BONES).filter(|(_, bone)| !bone.rule.blocks()).map(|(part, _)| part.corners());
    let [low, high] = corners.fold([DVec3::MAX, DVec3::MIN], |all, [low, high]| [all[0].min(low), all[1].max(high)]);
    low.midpoint(high)
}

/// One weapon against one victim.
pub struct Approach<'a> {
    pub weapon: &'a Solid,
    pub source: DVec3,
    pub body: &'a Body,
    pub passes_shields: bool,
    pub has_wall: bool,
    pub lean: Lean,
}

pub struct Struck {
    /// Any of these may be the one. They all have this rule.
    pub parts: Vec<&'static str>,
    pub rule: Rule,
    /// How far the nearest part that is touched is from the source.
    pub nearness: f64,
    pub is_doubtful: bool,
}

impl Approach<'_> {
    /// `None` if no part that is in sight is touched. `was_clear` tells that none was at the tick before.
    pub fn strike(&self, was_clear: bool) -> Option<Struck> {
        let counts =
            |&bone: &usize| !(self.passes_shields && BONES[bone].rule.blocks()) && self.nearest_side(bone) > -BLUR;
        let gaps = (0..BONES.len()).filter(counts).map(|bone| (bone, self.weapon.gap_to(&self.body[bone])));
        let near: Vec<(usize, f64)> = gaps.filter(|it| it.1 < BLUR).collect();
        let touched: Vec<usize> = near.iter().filter(|it| it.1 <= self.lean.margin()).map(|it| it.0).collect();
        let nearness = touched.iter().map(|&bone| self.distance(bone)).reduce(f64::min)?;
        let is_half_hidden = near.iter().any(|it| self.farthest_side(it.0) < BLUR);
        let (parts, is_close) = if was_clear {
            (near.iter().map(|it| it.0).collect(), false)
        } else {
            (self.break_tie(touched), near.iter().any(|it| it.1 > -BLUR))
        };
        let rule = BONES[parts[0]].rule;
        let is_doubtful = is_close || is_half_hidden || parts.iter().any(|&bone| BONES[bone].rule != rule);
        Some(Struck { parts: parts.iter().map(|&bone| BONES[bone].name).collect(), rule, nearness, is_doubtful })
    }

    /// Of parts that are touched at once: priority, a shield that is in the way, and then nearness to the source.
    fn break_tie(&self, mut touched: Vec<usize>) -> Vec<usize> {
        let blocks = |bone: usize| BONES[bone].rule.blocks();
        if !touched.iter().all(|&bone| blocks(bone)) {
            let met = |&bone: &usize| {
                Some((self.body[bone].met_along(self.source, middle(self.body), self.lean.margin())?, bone))
            };
            let first =
                touched.iter().filter_map(met).min_by(|a, b| a.0.total_cmp(&b.0).then(blocks(b.1).cmp(&blocks(a.1))));
            touched.retain(|&bone| !blocks(bone) || first.is_some_and(|first| first.1 == bone));
        }
        let rank = |&bone: &usize| (BONES[bone].rule.priority, blocks(bone));
        let highest = touched.iter().map(rank).max();
        touched.retain(|bone| Some(rank(bone)) == highest);
        let nearest = touched.iter().map(|&bone| self.distance(bone)).fold(f64::INFINITY, f64::min);
        touched.retain(|&bone| self.distance(bone) < nearest + BLUR);
        touched
    }

    fn distance(&self, bone: usize) -> f64 {
        self.body[bone].distance_to(self.source).max(0.0)
    }

    /// How far a part comes out of the wall on the source's side, at its most and at its least.
    fn sides(&self, bone: usize) -> [f64; 2] {
        let [low, high] = self.body[bone].corners().map(|corner| corner.x);
        match self.source.x {
            _ if !self.has_wall => [f64::INFINITY; 2],
            // From inside the wall, or just beside it, the oracle cannot tell.
            x if x.abs() < HALF_WALL + BLUR => [0.0; 2],
            x if x > 0.0 => [high - HALF_WALL, low - HALF_WALL],
            _ => [-low - HALF_WALL, -high - HALF_WALL],
        }
    }

    fn nearest_side(&self, bone: usize) -> f64 {
        self.sides(bone)[0]
    }

    fn farthest_side(&self, bone: usize) -> f64 {
        self.sides(bone)[1]
    }
}
