//! What the warnings need to know of each node of a finished tree.

use hitmask_physics::Propagation;

use crate::bounds::Draft;
use crate::layout::Layout;
use crate::model::{Model, ModelMesh};

/// The bounds above a node that decide whether it is tested, by their places.
#[derive(Clone, Copy, Default)]
pub(super) struct Above {
    pub nearest: Option<usize>,
    pub gate: Option<usize>,
    /// The topmost with flag `N`.
    pub stop: Option<usize>,
}

/// Its lists have an entry for each place.
pub(super) struct Survey<'a> {
    pub layout: &'a Layout<'a>,
    pub model: &'a Model,
    pub drafts: &'a [Option<Draft>],
    pub above: Vec<Above>,
    /// Only those that may collide.
    pub meshes: Vec<Option<&'a ModelMesh>>,
    /// A gate that guards nothing acts as a part instead.
    pub acts_as_gate: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(layout: &'a Layout<'a>, drafts: &'a [Option<Draft>], model: &'a Model) -> Self {
        let (mut meshes, mut acts_as_gate) = (vec![None; drafts.len()], vec![false; drafts.len()]);
        model.meshes.iter().filter(|mesh| mesh.collides).for_each(|mesh| meshes[mesh.place] = Some(mesh));
        model.tree.gates().for_each(|(node, ..)| acts_as_gate[node.index()] = true);
        Self { layout, model, drafts, above: bounds_above(layout, drafts), meshes, acts_as_gate }
    }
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
