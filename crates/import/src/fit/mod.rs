//! Fits a capsule or a box to each bone of a skinned model, and to its unskinned meshes if asked.
//!
//! Each vertex goes to the bone that carries most of it, and `parts` decides which bones get a volume.
//! Then `tight` searches for the shapes that agree best with shots, or `enclosing` wraps each part's vertices.

mod anatomy;
#[cfg(feature = "gltf")]
mod boxes;
mod enclose;
mod enclosing;
mod options;
mod parts;
mod resting;
mod thickness;
mod tight;

use std::collections::HashSet;
use std::slice;

use hitmask_physics::Propagation;

use crate::bounds::{BoundOrigin, Draft, Piece};
use crate::error::{Problem, ProblemKind, Quoted, Result};
use crate::layout::Layout;
use crate::math::narrow;
use crate::model::Model;
#[cfg(feature = "gltf")]
pub(crate) use boxes::{FittedBox, fitted_boxes};
pub use options::Fit;
use parts::Parts;
use resting::RestingMesh;

/// Each rigid mesh is searched for alone, so only this many of the largest are. The others are enclosed.
const TIGHT_RIGID_MESHES: usize = 24;

/// Gives bounds to places that have none. `model` is the model without them.
pub(crate) fn add_bounds(fit: &Fit, layout: &Layout, model: &Model, drafts: &mut [Option<Draft>]) -> Result<()> {
    let skipped = skipped(fit, layout)?;
    let frames: Vec<_> = (0..drafts.len()).map(|place| narrow(&layout.rest(place).frame)).collect();
    let skinned = model.meshes.iter().filter(|mesh| mesh.is_skinned());
    let skins: Vec<_> = skinned.map(|mesh| RestingMesh::new(mesh, &frames)).collect();
    let parts = Parts::of_skin(layout, &skins, drafts, &skipped, fit.is_tight);
    let fitted = match fit.is_tight {
        true => tight::fit(layout, &skins, &parts, drafts, &tight::poses(model)),
        false => enclosing::fit(layout, &skins, &parts),
    };
    adopt(fitted, drafts);
    if !fit.rigid_meshes {
        return Ok(());
    }
    let is_tested_or_stood_for = governed(layout, drafts);
    let rigid = model.meshes.iter().filter(|it| it.collides && !skipped[it.place] && !is_tested_or_stood_for[it.place]);
    let mut rigid: Vec<_> = rigid.map(|mesh| RestingMesh::new(mesh, &frames)).map(|mesh| (mesh.area(), mesh)).collect();
    rigid.sort_by(|a, b| b.0.total_cmp(&a.0));
    let parts = Parts::rigid(drafts.len());
    for (rank, (_, mesh)) in rigid.iter().enumerate() {
        let fitted = match fit.is_tight && rank < TIGHT_RIGID_MESHES {
            true => tight::fit(layout, slice::from_ref(mesh), &parts, &[], slice::from_ref(&frames)),
            false => enclosing::fit(layout, slice::from_ref(mesh), &parts),
        };
        adopt(fitted, drafts);
    }
    Ok(())
}

fn skipped(fit: &Fit, layout: &Layout) -> Result<Vec<bool>> {
    let known: HashSet<_> = (0..layout.kept.len()).map(|place| layout.name(place)).collect();
    if let Some(unknown) = fit.skipped.iter().find(|name| !known.contains(name.as_str())) {
        return Err(Problem::new(ProblemKind::BadOption, format_args!("there is no node {} to skip", Quoted(unknown))));
    }
    Ok(layout.on_or_under(|place| fit.skipped.contains(layout.name(place))))
}

/// For each place, whether a bound already stands for its mesh, or has it tested.
fn governed(layout: &Layout, drafts: &[Option<Draft>]) -> Vec<bool> {
    let mut flags: Vec<Option<Propagation>> = Vec::with_capacity(drafts.len());
    for (place, draft) in drafts.iter().enumerate() {
        let above = layout.parent(place).and_then(|parent| flags[parent]);
        let own = draft.as_ref().filter(|draft| !draft.own_mesh_only && above != Some(Propagation::None));
        flags.push(own.map(|draft| draft.flag).or(above));
    }
    flags
        .iter()
        .zip(drafts)
        .map(|(flag, own)| own.is_some() || flag.is_some_and(|it| it != Propagation::Continue))
        .collect()
}

fn adopt(fitted: Vec<(usize, Piece)>, drafts: &mut [Option<Draft>]) {
    for (place, piece) in fitted {
        drafts[place].get_or_insert_with(|| Draft::new(vec![piece], Propagation::Continue, BoundOrigin::Fitted));
    }
}
