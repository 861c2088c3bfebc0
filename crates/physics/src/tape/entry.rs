//! What one volume was, and how it moved, in a step that changed it.

use std::sync::Arc;

use glamx::{Pose3, Quat, Vec3};

use crate::animation::ClipSpan;
use crate::group::Groups;
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::history::PackedPose;
use crate::model::{Complex, Shape, VolumeTree};
use crate::store::Geometry;
use crate::tracks::{KeptAnimation, KeptTrack};

/// Rough sizes, with what is worked out for each: a node's bounds, or a triangle's share of its tree of boxes.
const BYTES_FOR_A_NODE: usize = 400;
const BYTES_FOR_A_PIECE: usize = 64;

/// The volume rests where it ends, until it has another. The commonest motions have forms that allocate nothing.
pub(super) enum Entry {
    /// The volume has been removed.
    Gone,
    /// It stays on its [`Seat`] in the following steps too, however that moves.
    Riding(Arc<Traits>),
    /// Its actor takes one arc.
    Simple {
        traits: Arc<Traits>,
        ends: [SmallPose; 2],
        bones: SimpleBones,
    },
    Whole(Arc<Traits>, Box<KeptTrack>),
}

pub(super) enum SimpleBones {
    /// It is a plain shape.
    None,
    Played(ClipSpan),
    /// As the game has posed them for the two ends.
    Posed([PackedPose; 2]),
}

/// A pose without the padding.
#[derive(Clone, Copy)]
pub(super) struct SmallPose([f32; 3], [f32; 4]);

/// All of a volume but its motion. Entries share these until an edit changes them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Traits {
    /// The volume.
    pub volume: VolumeId,
    /// Its actor.
    pub actor: ActorId,
    /// The top of that actor's chain of owners.
    pub root_owner: ActorId,
    /// Its groups.
    pub groups: Groups,
    /// Whether it can touch.
    pub is_enabled: bool,
    /// Whether it blocks.
    pub is_solid: bool,
    /// The node that it rides on.
    pub seat: Option<Seat>,
    /// Its pose relative to its actor, at the end of the step.
    pub(super) offset: Pose3,
    pub(super) geometry: Geometry,
}

/// Where an actor is fixed to a node of another's tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// The volume that is that tree.
    pub tree: VolumeId,
    /// The node.
    pub node: NodeId,
    /// The actor's pose relative to it.
    pub pose: Pose3,
}

impl Traits {
    /// `None` for a tree.
    pub fn shape(&self) -> Option<&Shape> {
        if let Geometry::Shape(shape) = &self.geometry { Some(shape) } else { None }
    }

    /// Its tree, and the nodes that are switched off.
    pub fn tree(&self) -> Option<(&VolumeTree, &[NodeId])> {
        if let Geometry::Tree(switched) = &self.geometry { Some((&switched.tree, &switched.off)) } else { None }
    }

    /// How many times as large its tree is as the one that the game gave.
    pub fn scale(&self) -> f32 {
        self.tree().map_or(1.0, |(tree, _)| tree.scale())
    }

    /// Whether both have one shape or one tree, whatever is switched off.
    pub(super) fn has_form_of(&self, other: &Self) -> bool {
        self.tree().zip(other.tree()).map_or_else(|| self.geometry.is_same(&other.geometry), |(a, b)| a.0.is_same(b.0))
    }

    /// About how much memory it keeps alive once the world has let go of its shape or its tree.
    pub(super) fn held_bytes(&self) -> usize {
        let of_tree = |(tree, _): (&VolumeTree, _)| tree.nodes().len() * BYTES_FOR_A_NODE;
        self.shape().map_or(0, bytes_of) + self.tree().map_or(0, of_tree)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let plain = |it: &Self| (it.volume, it.root_owner, it.groups, it.is_enabled, it.is_solid, it.seat, it.offset);
        plain(self) == plain(other) && self.geometry.is_same(&other.geometry)
    }
}

fn bytes_of(shape: &Shape) -> usize {
    match shape.as_complex() {
        Some(Complex::Mesh(mesh)) => mesh.triangles().iter().size_hint().0 * BYTES_FOR_A_PIECE,
        Some(Complex::Union(union)) => union.members.iter().map(|(_, it)| BYTES_FOR_A_PIECE + bytes_of(it)).sum(),
        Some(Complex::Figure2d(figure)) => figure.points.len() * BYTES_FOR_A_PIECE,
        Some(Complex::Grid(grid)) => (grid.cells[1] - grid.cells[0]).as_dvec3().element_product() as usize,
        Some(Complex::Convex(convex)) => {
            convex.core.as_convex_polyhedron().map_or(1, |hull| hull.points().len()) * 2 * BYTES_FOR_A_PIECE
        }
        Some(Complex::Rapier { tested, .. }) => bytes_of(tested),
        Some(Complex::Invalid(_)) | None => 0,
    }
}

impl From<&Pose3> for SmallPose {
    #[inline]
    fn from(pose: &Pose3) -> Self {
        Self(pose.translation.to_array(), pose.rotation.to_array())
    }
}

impl From<SmallPose> for Pose3 {
    fn from(SmallPose(position, rotation): SmallPose) -> Self {
        Self::from_parts(Vec3::from_array(position), Quat::from_array(rotation))
    }
}

impl Entry {
    pub fn traits(&self) -> Option<&Traits> {
        match self {
            Self::Gone => None,
            Self::Riding(traits) | Self::Simple { traits, .. } | Self::Whole(traits, _) => Some(traits),
        }
    }

    /// Its motion in its own step. `None` if it has none of its own.
    pub fn track(&self) -> Option<KeptTrack> {
        let mut track = KeptTrack::default();
        match self {
            Self::Gone | Self::Riding(_) => return None,
            Self::Whole(_, whole) => track.fill(&whole.track()),
            Self::Simple { traits, ends, bones } => {
                let arcs = [ends.map(Pose3::from), [traits.offset; 2]].into_iter();
                let clip = if let SimpleBones::Played(clip) = bones { Some(clip.clone()) } else { None };
                track.refill(&traits.geometry, (arcs, None), KeptAnimation::playing(clip), |tree, lists| {
                    let SimpleBones::Posed(ends) = bones else { return };
                    for (packed, list) in ends.iter().zip(lists).skip(usize::from(ends[0] == ends[1])) {
                        packed.unpack_bones(0, (tree, 0..tree.nodes().len()), list);
                    }
                });
            }
        }
        Some(track)
    }
}
