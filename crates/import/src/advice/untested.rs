//! Warns of the meshes, skin and bounds that no test reaches.

use hitmask_physics::Propagation;

use super::survey::Survey;
use crate::bounds::{BoundOrigin, Draft, Exclusion, Primitive, Role, distance};
use crate::error::Quoted;
use crate::layout::Layout;
use crate::warning::{Warning, WarningKind};

const MEND_FITTED: &str =
    "If it should be hit, fit rigid meshes too (--rigid, or Fit::rigid_meshes), or skin it to its bone.";
const MEND_SKIN: &str =
    "If the volumes around it do not hold that skin, link a proxy to the bone, such as \"ABV CnC\".";

/// Meshes that the file or its names keep from colliding.
pub(super) fn excluded_meshes(layout: &Layout, warnings: &mut Vec<Warning>) {
    for (index, node) in layout.graph.nodes.iter().enumerate().filter(|(index, _)| layout.roles[*index] == Role::Plain)
    {
        let Some(mesh) = &node.mesh else { continue };
        let (why, mend) = match layout.exclusions[index] {
            Some(Exclusion::Marked) => ("it is marked as having no collision", "If it should be hit, remove the mark."),
            Some(Exclusion::Unnamed) => ("it has no collision name", "If it should be hit, end its name with -col."),
            None if mesh.triangles.is_empty() => {
                ("it has no triangles", "Points and lines cannot be hit: give it faces.")
            }
            _ => continue,
        };
        let message = format!("its mesh is not tested: {why}");
        warnings.push(Warning::on_node(WarningKind::Untested, &node.name, message).mended_by(mend));
    }
}

/// What goes untested in a model that has bounds.
pub(super) fn beside_bounds(survey: &Survey, warnings: &mut Vec<Warning>) {
    let mut carries_skin = vec![false; survey.drafts.len()];
    for mesh in survey.model.meshes.iter().filter(|mesh| mesh.is_skinned()) {
        (0..mesh.vertices.len()).flat_map(|vertex| mesh.bones(vertex)).for_each(|(bone, _)| carries_skin[bone] = true);
    }
    let is_fitted = survey.drafts.iter().flatten().any(|draft| draft.origin == BoundOrigin::Fitted);
    for (place, above) in survey.above.iter().enumerate() {
        let name = survey.layout.name(place);
        if let (Some(_), Some(stop)) = (&survey.drafts[place], above.stop) {
            let stop = Quoted(survey.layout.name(stop));
            let message = format!("its bound is never tested, because {stop} above it has flag N");
            warnings.push(Warning::on_node(WarningKind::UnderNone, name, message));
            continue;
        }
        let nearest = above.stop.or(survey.drafts[place].as_ref().map(|_| place)).or(above.nearest);
        let nearest = nearest.and_then(|upper| Some((upper, survey.drafts[upper].as_ref()?)));
        if survey.meshes[place].is_some() {
            let warning = untested_mesh(survey, place, nearest);
            warnings.extend(warning.map(|warning| if is_fitted { warning.mended_by(MEND_FITTED) } else { warning }));
        }
        // A fit has given the skin of each light bone to a bone above, unless it was told to skip it.
        if carries_skin[place] && !is_fitted {
            let (kind, message) = match nearest {
                Some((upper, draft)) if upper == place || draft.flag == Propagation::None => continue,
                Some((upper, draft)) if draft.flag == Propagation::Continue => {
                    (WarningKind::Uncovered, format!("a hit on its skin never names it: {}", under_c(survey, upper)))
                }
                Some((upper, _)) if !survey.acts_as_gate[upper] => continue,
                _ => (WarningKind::Untested, "its skin is never hit: no part's bound is on or above it".to_owned()),
            };
            warnings.push(Warning::on_node(kind, name, message).mended_by(MEND_SKIN));
        }
    }
}

fn under_c(survey: &Survey, upper: usize) -> String {
    format!("it has no bound, and {} above it has flag C", Quoted(survey.layout.name(upper)))
}

/// `nearest` is the bound on or above the mesh that decides whether it is tested.
fn untested_mesh(survey: &Survey, place: usize, nearest: Option<(usize, &Draft)>) -> Option<Warning> {
    let (kind, why) = match nearest {
        None => (WarningKind::Untested, "the model has bounds, but none is on or above it".to_owned()),
        Some((_, draft)) if draft.is_gate() => return None,
        Some((upper, draft)) if upper != place && draft.flag == Propagation::Continue => {
            (WarningKind::Uncovered, under_c(survey, upper))
        }
        Some((upper, draft)) if draft.origin != BoundOrigin::Fitted && dwarfs(survey, place, upper, draft) => {
            let upper = Quoted(survey.layout.name(upper));
            (WarningKind::Untested, format!("the bound of {upper} takes its place, and holds little of it"))
        }
        Some(_) => return None,
    };
    Some(Warning::on_node(kind, survey.layout.name(place), format!("its mesh is never hit: {why}")))
}

/// Whether a mesh reaches out of the bound that stands for it by more than that bound's own size.
fn dwarfs(survey: &Survey, place: usize, upper: usize, draft: &Draft) -> bool {
    // A sample of the vertices tells, and keeps the work small under a union of many members.
    const SAMPLE: usize = 256;
    let into_bound = survey.layout.rest(upper).frame.inverse() * survey.layout.rest(place).frame;
    let (vertices, size) = (survey.meshes[place].map_or(&[][..], |mesh| &mesh.vertices), draft.size());
    let mut sample = vertices.iter().step_by(vertices.len().div_ceil(SAMPLE).max(1));
    // A half-space has no size to compare with.
    draft.pieces.len() <= SAMPLE
        && draft.pieces.iter().all(|piece| piece.primitive != Primitive::HalfSpace)
        && sample.any(|vertex| distance(&draft.pieces, into_bound.transform_point(vertex.as_dvec3())) > size)
}
