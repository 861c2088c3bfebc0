//! Warnings about a finished tree: what can never be hit, and why.

use glamx::{DPose3, DVec3, Pose3};
use hitmask_physics::Propagation;

use crate::bounds::{BoundOrigin, Draft, Piece, Primitive};
use crate::error::Quoted;
use crate::layout::Layout;
use crate::math::widen;
use crate::model::{Model, ModelMesh};
use crate::warning::{Warning, WarningKind};

/// How many poses of each clip are held against the gates.
const POSES_PER_CLIP: u8 = 16;

/// The search for what sticks out of a gate is only advice, so it ends after this many steps.
const GATE_WORK: usize = 30_000_000;

/// The usual advice, to add one proxy, would cost a fitted figure all its other volumes.
const MEND_FITTED: &str = "If it should be hit, skin it to its bone. A single proxy would turn fitting off.";

/// The bounds above a node that decide whether it is tested, by their places.
#[derive(Clone, Copy, Default)]
struct Above {
    nearest: Option<usize>,
    gate: Option<usize>,
    stop: Option<usize>,
}

struct Adviser<'a> {
    layout: &'a Layout<'a>,
    drafts: &'a [Option<Draft>],
    model: &'a Model,
    above: Vec<Above>,
    meshes: Vec<Option<&'a ModelMesh>>,
}

pub(crate) fn check(layout: &Layout, drafts: &[Option<Draft>], model: &Model, warnings: &mut Vec<Warning>) {
    if model.tree.parts().next().is_none() {
        let has_root = layout.graph.nodes.iter().any(|node| node.is_collision_root);
        let place = if has_root { " under its RootCollisionNode" } else { "" };
        let message = format!("the model has no bound and no unskinned mesh{place}, so it touches nothing");
        return warnings.push(Warning::on_model(WarningKind::NothingTestable, message));
    }
    if drafts.iter().all(Option::is_none) {
        let count: usize = model.meshes.iter().filter(|mesh| mesh.collides).map(|mesh| mesh.triangles.len()).sum();
        let skin = if model.meshes.iter().any(ModelMesh::is_skinned) { ", but never its skin" } else { "" };
        let message = format!("the model has no bound, so all triangles are tested ({count}){skin}");
        return warnings.push(Warning::on_model(WarningKind::AllTriangles, message));
    }
    let mut meshes = vec![None; drafts.len()];
    model.meshes.iter().filter(|mesh| mesh.collides).for_each(|mesh| meshes[mesh.place] = Some(mesh));
    let adviser = Adviser { layout, drafts, model, above: bounds_above(layout, drafts), meshes };
    adviser.untested(warnings);
    adviser.outside_gates(warnings);
}

fn bounds_above(layout: &Layout, drafts: &[Option<Draft>]) -> Vec<Above> {
    let mut all: Vec<Above> = Vec::with_capacity(drafts.len());
    for place in 0..drafts.len() {
        let parent = layout.parent(place);
        let mut above = parent.map_or_else(Above::default, |parent| all[parent]);
        if let Some(draft) = parent.and_then(|parent| drafts[parent].as_ref()).filter(|draft| !draft.own_mesh_only) {
            above.nearest = parent;
            above.gate = if draft.is_gate() { parent } else { above.gate };
            above.stop = above.stop.or(parent.filter(|_| draft.flag == Propagation::None));
        }
        all.push(above);
    }
    all
}

impl Adviser<'_> {
    fn untested(&self, warnings: &mut Vec<Warning>) {
        let mut carries_skin = vec![false; self.drafts.len()];
        for mesh in self.model.meshes.iter().filter(|mesh| mesh.is_skinned()) {
            (0..mesh.vertices.len())
                .flat_map(|vertex| mesh.bones(vertex))
                .for_each(|(bone, _)| carries_skin[bone] = true);
        }
        for (place, above) in self.above.iter().enumerate() {
            let warning = |kind, message| Warning::on_node(kind, self.layout.name(place), message);
            let nearest = above.nearest.and_then(|upper| Some((upper, self.drafts[upper].as_ref()?)));
            match (&self.drafts[place], above.stop, nearest) {
                (Some(_), Some(stop), _) => {
                    let stop = Quoted(self.layout.name(stop));
                    let message = format!("its bound is never tested, because {stop} above it has flag N");
                    warnings.push(warning(WarningKind::UnderNone, message));
                }
                (None, None, Some((upper, draft))) if draft.flag == Propagation::Continue => {
                    let is_fitted = draft.origin == BoundOrigin::Fitted;
                    // A fitted bound already holds the skin of the light bones under it.
                    let is_bare_bone = carries_skin[place] && !is_fitted;
                    let what = self.meshes[place].map(|_| "mesh").or(is_bare_bone.then_some("skin"));
                    let upper = Quoted(self.layout.name(upper));
                    if let Some(what) = what {
                        let message =
                            format!("its {what} is never hit: it has no bound, and {upper} above it has flag C");
                        warnings
                            .push(warning(WarningKind::Uncovered, message).mended_by(is_fitted.then_some(MEND_FITTED)));
                    }
                }
                _ => {}
            }
        }
    }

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

    fn outside_gates(&self, warnings: &mut Vec<Warning>) {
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
        let size = walls.iter().map(|wall| wall.half.max_element() + wall.radius).fold(0.0, f64::max);
        (reach > 1e-4 + size * 1e-3).then_some(reach)
    }
}

fn distance(walls: &[Piece], point: DVec3) -> f64 {
    walls.iter().map(|wall| wall.distance(point)).fold(f64::INFINITY, f64::min)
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
