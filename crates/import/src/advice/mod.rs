//! Warnings about a finished tree: what can never be hit, and why.

mod gates;
mod keys;
mod late;
mod survey;
mod untested;

use crate::bounds::Draft;
use crate::layout::Layout;
use crate::model::{Model, ModelMesh};
use crate::warning::{Warning, WarningKind};
use survey::Survey;

pub(crate) fn check(layout: &Layout, drafts: &[Option<Draft>], model: &Model, warnings: &mut Vec<Warning>) {
    keys::ignored(layout, warnings);
    late::clips(layout.graph, warnings);
    untested::excluded_meshes(layout, warnings);
    let has_root = layout.graph.nodes.iter().any(|node| node.is_collision_root);
    let place = if has_root { " under its RootCollisionNode" } else { "" };
    if model.tree.parts().next().is_none() {
        let message =
            format!("the model has no bound and no unskinned mesh{place} that collides, so it touches nothing");
        warnings.push(Warning::on_model(WarningKind::NothingTestable, message));
    } else if drafts.iter().all(Option::is_none) {
        let count: usize = model.meshes.iter().filter(|mesh| mesh.collides).map(|mesh| mesh.triangles.len()).sum();
        let skin = if model.meshes.iter().any(ModelMesh::is_skinned) { ", but never its skin" } else { "" };
        let message = format!("the model has no bound, so all triangles{place} are tested ({count}){skin}");
        warnings.push(Warning::on_model(WarningKind::AllTriangles, message));
    } else {
        let survey = Survey::new(layout, drafts, model);
        untested::beside_bounds(&survey, warnings);
        survey.outside_gates(warnings);
    }
}
