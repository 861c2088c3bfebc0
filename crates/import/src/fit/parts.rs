//! Decides which bones become parts, and which part holds each bone's skin.
//!
//! A bone with too little of the skin hands it up to its parent, and so does one that must have no volume.
//! A name can make a bone a finger, hair or cloth, but only where the skin on and under it is no limb's.

use hitmask_physics::Propagation;

use super::resting::RestingMesh;
use super::{anatomy, thickness};
use crate::bounds::Draft;
use crate::layout::Layout;

/// The share of the skin's area that earns a bone a volume of its own.
const ENOUGH_SKIN: f64 = 0.005;

/// Whatever their names, this many chains on one bone, each with less than this share, are fingers or the like.
const FINGER_COUNT: usize = 3;
const FINGER_SKIN: f64 = 0.015;

/// A chain of bones with this share of the skin is too large for a finger. If that skin is thick, it is a limb.
const LIMB_SKIN: f64 = 0.02;

/// A bone with this share of the skin on or under it stands for the whole figure.
const WHOLE_SKIN: f64 = 0.9;

/// Whether a bone gets a volume.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    BySize,
    /// Yes, if it has any skin.
    Always,
    Never,
}

/// Its lists have an entry for each place.
pub(super) struct Parts {
    /// The part that holds the bone's skin. `None` if that skin is left out.
    pub holders: Vec<Option<usize>>,
    /// It is the head, or under it.
    pub is_head: Vec<bool>,
    /// It is hair or cloth, which a shot need not hit.
    pub is_loose: Vec<bool>,
}

impl Parts {
    /// Each node is its own part.
    pub fn rigid(count: usize) -> Self {
        Self { holders: (0..count).map(Some).collect(), is_head: vec![false; count], is_loose: vec![false; count] }
    }

    /// `authored` has the bounds that proxies gave. Only a tight fit goes `by_anatomy`.
    pub fn of_skin(
        layout: &Layout,
        skins: &[RestingMesh],
        authored: &[Option<Draft>],
        skipped: &[bool],
        by_anatomy: bool,
    ) -> Self {
        let count = layout.kept.len();
        let mut areas = vec![0.0; count];
        for skin in skins {
            for triangle in skin.triangles() {
                let (area, bones) = (skin.area_of(triangle), triangle.iter().filter_map(|&vertex| skin.bones[vertex]));
                bones.filter(|&bone| !skipped[bone]).for_each(|bone| areas[bone] += area);
            }
        }
        let total: f64 = areas.iter().sum();
        let shares = with_children(layout, areas.iter().map(|area| area / total).collect());
        // Some rigs name their root after the character, so the name of a bone over nearly all the skin says nothing.
        let named =
            |test: &dyn Fn(usize) -> bool| layout.on_or_under(|place| shares[place] < WHOLE_SKIN && test(place));
        let [is_head, is_in_hand] =
            [anatomy::is_head, anatomy::is_hand].map(|test| named(&|place| test(layout.name(place))));
        let is_limb = limbs(layout, skins, &areas);
        let is_loose = named(&|place| {
            let (name, parent) = (layout.name(place), layout.parent(place));
            // A word that was wrong about a bone is wrong about the rest of its chain, as from `Sleeve1` to `Sleeve2`.
            let is_new = |word| parent.is_none_or(|parent| anatomy::hair_or_cloth(layout.name(parent)) != Some(word));
            // However thick it is, hair on a head is no limb.
            let is_on_head = anatomy::is_hair(name) && parent.is_some_and(|parent| is_head[parent]);
            is_on_head || (anatomy::hair_or_cloth(name).is_some_and(is_new) && !is_limb[place])
        });
        let is_one_of_many = one_of_many_small(layout, &areas, &shares);
        let is_finger = named(&|place| {
            let is_named_so = anatomy::is_finger(layout.name(place), is_in_hand[place]);
            is_one_of_many[place] || (is_named_so && shares[place] < LIMB_SKIN)
        });
        let stops =
            |place: usize| authored[place].as_ref().is_some_and(|it| it.flag == Propagation::None && !it.own_mesh_only);
        let is_stopped = layout.on_or_under(|place| layout.parent(place).is_some_and(stops));
        let claim = |place: usize| match &authored[place] {
            _ if is_stopped[place] => Claim::Never,
            Some(draft) if draft.is_gate() => Claim::Never,
            Some(_) => Claim::Always,
            None if !by_anatomy => Claim::BySize,
            None if is_loose[place] => Claim::Never,
            None if is_head[place] && layout.parent(place).is_some_and(|parent| !is_head[parent]) => Claim::Always,
            None if is_finger[place] => Claim::Never,
            None => Claim::BySize,
        };
        let claims: Vec<_> = (0..count).map(claim).collect();
        let mut holders = holders(layout, areas, &claims);
        holders.iter_mut().zip(skipped).filter(|(_, skipped)| **skipped).for_each(|(holder, _)| *holder = None);
        Self { holders, is_head, is_loose }
    }

    /// The part that holds a vertex.
    pub fn of_vertex(&self, skin: &RestingMesh, vertex: usize) -> Option<usize> {
        self.holders[skin.bones[vertex]?]
    }
}

/// For each bone that has the name of hair or cloth, whether the thick skin on and under it is enough for a limb.
fn limbs(layout: &Layout, skins: &[RestingMesh], areas: &[f64]) -> Vec<bool> {
    let in_doubt = layout.on_or_under(|place| anatomy::hair_or_cloth(layout.name(place)).is_some());
    let is_thick = thickness::thick_bones(skins, &in_doubt);
    let thick_areas = areas.iter().zip(is_thick).map(|(&area, is_thick)| if is_thick { area } else { 0.0 });
    let enough = LIMB_SKIN * areas.iter().sum::<f64>();
    with_children(layout, thick_areas.collect()).into_iter().map(|area| area >= enough).collect()
}

/// Adds to each bone's amount those of all the bones under it.
fn with_children(layout: &Layout, mut amounts: Vec<f64>) -> Vec<f64> {
    for (place, parent) in (0..amounts.len()).rev().filter_map(|place| Some((place, layout.parent(place)?))) {
        amounts[parent] += amounts[place];
    }
    amounts
}

/// Whether each bone starts one of several small chains on a bone with skin, as a finger does.
fn one_of_many_small(layout: &Layout, areas: &[f64], shares: &[f64]) -> Vec<bool> {
    let palm = |place: usize| {
        layout.parent(place).filter(|&parent| areas[parent] > 0.0 && 0.0 < shares[place] && shares[place] < FINGER_SKIN)
    };
    let mut counts = vec![0; areas.len()];
    (0..areas.len()).filter_map(palm).for_each(|palm| counts[palm] += 1);
    (0..areas.len()).map(|place| palm(place).is_some_and(|palm| counts[palm] >= FINGER_COUNT)).collect()
}

fn holders(layout: &Layout, mut areas: Vec<f64>, claims: &[Claim]) -> Vec<Option<usize>> {
    let enough = ENOUGH_SKIN * areas.iter().sum::<f64>();
    // Skin is never handed up past the topmost bone that has any: a root on the floor would not follow it.
    let can_take = layout.on_or_under(|place| areas[place] > 0.0 || claims[place] == Claim::Always);
    let mut hands_to = vec![None; areas.len()];
    for place in (0..areas.len()).rev() {
        let hands_up = claims[place] == Claim::Never || (claims[place] == Claim::BySize && areas[place] < enough);
        if let Some(parent) = layout.parent(place).filter(|&parent| hands_up && can_take[parent]) {
            areas[parent] += areas[place];
            hands_to[place] = Some(parent);
        }
    }
    let mut holders: Vec<Option<usize>> = Vec::with_capacity(areas.len());
    for (place, parent) in hands_to.into_iter().enumerate() {
        holders.push(parent.map_or((claims[place] != Claim::Never).then_some(place), |parent| holders[parent]));
    }
    holders
}
