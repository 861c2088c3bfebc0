//! Warns of what sticks out of its gate, at rest or in a clip.

use glamx::{DPose3, DVec3, Pose3};

use super::survey::Survey;
use crate::bounds::{Draft, Piece, Primitive, distance};
use crate::error::Quoted;
use crate::math::widen;
use crate::warning::{Warning, WarningKind};

/// How many poses of each clip are held against the gates.
const POSES_PER_CLIP: u8 = 16;

/// The search for what sticks out of a gate is only advice, so it ends after this many steps.
const GATE_WORK: usize = 30_000_000;

impl Survey<'_> {
    /// Each bound (`false`) and tested mesh (`true`) that a gate guards, with its place and that gate's.
    fn guarded(&self) -> Vec<(usize, bool, usize)> {
        let mut guarded = Vec::new();
        for (place, above) in self.above.iter().enumerate().filter(|(_, above)| above.stop.is_none()) {
            let own = self.drafts[place].as_ref().map(|_| place);
            guarded.extend(own.and(above.gate).map(|gate| (place, false, gate)));
            let gate = own.or(above.nearest).filter(|&gate| self.drafts[gate].as_ref().is_some_and(Draft::is_gate));
            guarded.extend(self.meshes[place].and(gate).map(|gate| (place, true, gate)));
        }
        guarded
    }

    pub fn outside_gates(&self, warnings: &mut Vec<Warning>) {
        let mut guarded = self.guarded();
        let moments = self.model.clips.iter().flat_map(|clip| {
            let time = move |index: u8| clip.duration() * f32::from(index) / f32::from(POSES_PER_CLIP);
            (0..POSES_PER_CLIP).map(move |index| Some((clip, time(index))))
        });
        let (mut poses, mut work) = (Vec::new(), 0);
        for moment in std::iter::once(None).chain(moments) {
            if guarded.is_empty() || work > GATE_WORK {
                return;
            }
            moment.inspect(|(clip, time)| clip.sample(*time, &mut poses));
            let frames = self.model.frames(&poses);
            work += 16 * frames.len();
            guarded.retain(|&(place, is_mesh, gate)| {
                let Some(reach) = self.overhang(&frames, (place, is_mesh, gate), &mut work) else { return true };
                let what = if is_mesh { "mesh" } else { "bound" };
                let far = if reach.is_finite() { format!(" by {reach:.3} m") } else { String::new() };
                let when = moment.map(|(clip, time)| format!(" at {time:.2} s of clip {}", Quoted(clip.name())));
                let (gate, when) = (Quoted(self.layout.name(gate)), when.unwrap_or_default());
                let message =
                    format!("its {what} sticks out of the gate of {gate}{far}{when}, so hits there are missed");
                warnings.push(Warning::on_node(WarningKind::OutsideGate, self.layout.name(place), message));
                false
            });
        }
    }

    /// How far a node's bound or mesh reaches outside a gate, if it does.
    fn overhang(
        &self,
        frames: &[Pose3],
        (place, is_mesh, gate): (usize, bool, usize),
        work: &mut usize,
    ) -> Option<f64> {
        let walls = &self.drafts[gate].as_ref()?.pieces;
        let into_gate: DPose3 = widen(&frames[gate]).inverse() * widen(&frames[place]);
        let points =
            if is_mesh { self.meshes[place]?.vertices.len() } else { 64 * self.drafts[place].as_ref()?.pieces.len() };
        *work = work.saturating_add(points.saturating_mul(walls.len()));
        if *work > GATE_WORK {
            return None;
        }
        let reach = if is_mesh {
            let vertices = self.meshes[place]?.vertices.iter();
            vertices.map(|vertex| distance(walls, into_gate.transform_point(vertex.as_dvec3()))).fold(0.0, f64::max)
        } else {
            let pieces = self.drafts[place].as_ref()?.pieces.iter();
            pieces.map(|piece| piece_overhang(&piece.moved(&into_gate), walls)).fold(0.0, f64::max)
        };
        // A box that was snapped to its contents is out by rounding alone.
        let size = self.drafts[gate].as_ref()?.size();
        (reach > 1e-4 + size * 1e-3).then_some(reach)
    }
}

fn piece_overhang(piece: &Piece, walls: &[Piece]) -> f64 {
    let steps = [-1.0, 0.0, 1.0];
    let directions =
        steps.into_iter().flat_map(|x| steps.into_iter().flat_map(move |y| steps.map(|z| DVec3::new(x, y, z))));
    let reach = |direction: DVec3| match walls {
        // Against one convex wall, the balls at the corners settle it exactly.
        [wall] => wall.distance(piece.pose.transform_point(direction * piece.half)) + piece.radius,
        _ => {
            let surface = direction * piece.half + direction.normalize_or_zero() * piece.radius;
            distance(walls, piece.pose.transform_point(surface))
        }
    };
    let is_parallel = |wall: &Piece| {
        wall.primitive == Primitive::HalfSpace
            && (wall.pose.rotation * DVec3::Y).dot(piece.pose.rotation * DVec3::Y) > 0.999_999
    };
    if piece.primitive == Primitive::HalfSpace && !walls.iter().any(is_parallel) {
        return f64::INFINITY;
    }
    directions.map(reach).fold(0.0, f64::max)
}
