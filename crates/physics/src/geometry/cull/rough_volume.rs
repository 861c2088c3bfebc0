//! Whole volumes in [`rough`](super::rough) motion: their boxes, and the one pass that composes a tree's bones.

use glamx::{Pose3, Vec3A};

use super::bounds::Bounds;
use super::corridor::Corridor;
use super::rough::{RoughMotion, RoughPath, RoughShape};
use crate::geometry::volumes::{PosedTree, VolumeShape};
use crate::handle::NodeId;
use crate::model::{Envelope, Item, Role, TreeReach};

/// A tree is boxed by the ball that its limbs can reach, unless that is this many times as wide as its widest shape.
const LOOSEST_BALL: f32 = 16.0;

/// A volume, and roughly how it moves through the step.
pub(crate) struct RoughVolume<'a> {
    pub shape: VolumeShape<'a>,
    pub path: RoughPath,
    /// If not, it stands at its end pose.
    pub moves: bool,
}

/// Is shown a tree's shapes and the joints that act as gates, each by its number among the tree's items, with a set
/// of bits. It returns the bits to hand on to the items within. With none, those are not composed.
pub(crate) trait Visit: FnMut(usize, &Item, &RoughMotion, u64) -> u64 {}

impl<F: FnMut(usize, &Item, &RoughMotion, u64) -> u64> Visit for F {}

impl RoughVolume<'_> {
    /// A box around all that can be hit. `None` for a tree with no shapes.
    ///
    /// A figure's box is that of the ball which its limbs can reach, so only its trunk is composed.
    #[inline(always)]
    pub fn bounds(&self) -> Option<Bounds> {
        match self.as_one_shape() {
            Some(whole) => Some(self.path.bounds_of(&whole)),
            None => self.bounds_of_parts(),
        }
    }

    #[inline(never)]
    fn bounds_of_parts(&self) -> Option<Bounds> {
        let mut all: Option<Bounds> = None;
        self.compose(1, &mut |_, item, motion, _| {
            if let Role::Joint = item.role {
                return 1;
            }
            let bounds = self.path.bounds_of(&motion.shape(&item.envelope));
            all = Some(all.map_or(bounds, |all| all.merged(bounds)));
            0
        });
        all
    }

    /// A corridor that holds it, along its motion or along its longest side. It fits a diagonal far better than a box.
    pub fn corridor(&self, growth: f32) -> Option<Corridor> {
        let RoughShape { ends, half, radius, stray, .. } = self.as_one_shape()?;
        let long = Vec3A::AXES[half.max_position()] * half;
        let turned = |end: usize, half: Vec3A| glamx::Mat3A::from_quat(ends[end].rotation).abs() * half;
        let across = turned(0, half - long).max(turned(1, half - long)) + (radius + stray + growth + self.path.slack());
        let [first_arm, last_arm] = ends.map(|frame| frame.rotation * long);
        let (middle, travel) = (ends[0].position.midpoint(ends[1].position), ends[1].position - ends[0].position);
        let (arm, half) = if travel.length() > 2.0 * long.length() {
            (travel / 2.0, across + first_arm.abs().max(last_arm.abs()))
        } else {
            (first_arm.midpoint(last_arm), across + (travel.abs() + (last_arm - first_arm).abs()) / 2.0)
        };
        let from = self.path.anchor.as_dvec3() + middle.as_dvec3() - arm.as_dvec3();
        (from.is_finite() && half.is_finite()).then(|| Corridor::new(from, 2.0 * arm.as_dvec3(), half.as_dvec3()))
    }

    /// One shape around all of it, unless it is a tree that none would fit well.
    #[inline(always)]
    pub fn as_one_shape(&self) -> Option<RoughShape> {
        match &self.shape {
            VolumeShape::Plain(shape) => Some(match shape.rounded() {
                Some(rounded) => self.path.motion.shape(&Envelope::of_rounded(rounded)),
                None => self.path.motion.shape(&Envelope::new(shape, &Pose3::IDENTITY)),
            }),
            VolumeShape::Tree(posed) => self.tree_as_one_shape(posed),
        }
    }

    #[inline(never)]
    fn tree_as_one_shape(&self, posed: &PosedTree<'_>) -> Option<RoughShape> {
        let TreeReach { trunk, at_rest, widest_ball, .. } = posed.tree.reach();
        let (items, motion) = (posed.tree.items(), posed.end_of_trunk(&self.path.motion, self.moves));
        if !posed.tree.reach().has_limbs()
            && posed.sizes.is_none()
            && items.get(*trunk)?.within == items.len() - trunk - 1
        {
            return Some(motion.shape(&items[*trunk].envelope));
        }
        let reach = (at_rest + posed.known_or_measured_stretch()) * (1.0 + 1e-3);
        (reach <= LOOSEST_BALL * widest_ball).then(|| motion.shape(&Envelope::of_ball(reach)))
    }

    /// Composes a tree's bones, parents first, and visits each shape with the motion of its bone.
    #[inline]
    pub fn compose(&self, bits: u64, visit: &mut impl Visit) {
        let VolumeShape::Tree(posed) = &self.shape else { return };
        let all = 0..posed.tree.items().len();
        if let Some(sizes) = posed.sizes {
            let visit: &mut dyn Visit =
                &mut |number, item: &Item, motion: &RoughMotion, bits| visit(number, &sizes.around(item), motion, bits);
            posed.compose_sized(self.moves, &self.path.motion, bits, visit);
        } else if self.moves {
            posed.compose::<true>(all, posed.only, &self.path.motion, bits, visit);
        } else {
            posed.compose::<false>(all, posed.only, &self.path.motion, bits, visit);
        }
    }
}

impl PosedTree<'_> {
    #[inline(always)]
    pub(super) fn ends_of(&self, node: NodeId) -> (&Pose3, &Pose3) {
        (&self.start[node.index()], &self.end[node.index()])
    }

    /// The motion of the joint that all its limbs are within, given that of the volume's frame.
    #[inline(always)]
    pub(super) fn end_of_trunk(&self, frame: &RoughMotion, moves: bool) -> RoughMotion {
        self.tree.items()[..self.tree.reach().trunk].iter().fold(*frame, |motion, joint| {
            let (start, end) = self.ends_of(joint.node);
            if moves { motion.child::<true>(start, end) } else { motion.child::<false>(start, end) }
        })
    }

    #[inline]
    pub fn known_or_measured_stretch(&self) -> f32 {
        let measure = || self.tree.reach().stretch(self.start).max(self.tree.reach().stretch(self.end));
        self.stretch.unwrap_or_else(measure) + self.sizes.map_or(0.0, |sizes| sizes.excess(self.tree))
    }

    /// Kept apart, so that the code for trees with no sizes stays small.
    #[cold]
    fn compose_sized(&self, moves: bool, motion: &RoughMotion, bits: u64, mut visit: &mut dyn Visit) {
        let posed = Self { start: if moves { self.start } else { self.end }, ..*self };
        posed.compose::<true>(0..self.tree.items().len(), self.only, motion, bits, &mut visit);
    }

    fn compose<const MOVES: bool>(
        &self,
        mut left: std::ops::Range<usize>,
        mut only: Option<&[u32]>,
        motion: &RoughMotion,
        mut bits: u64,
        visit: &mut impl Visit,
    ) {
        let (items, mut motion) = (&self.tree.items()[..left.end], *motion);
        while let Some(item) = items.get(left.start) {
            let within = left.start + 1..left.start + 1 + item.within;
            if let Some(only) = &mut only {
                let Some(wanted) = skip_to(only, left.start).filter(|&wanted| wanted < left.end) else { return };
                if wanted >= within.end {
                    left.start = within.end;
                    continue;
                }
            }
            // The last item's contents are taken on in this call, so a limb costs one call and not one for each joint.
            let is_last = within.end == left.end;
            let number = std::mem::replace(&mut left.start, if is_last { within.start } else { within.end });
            let Role::Joint = item.role else {
                match visit(number, item, &motion, bits) {
                    0 if is_last => return,
                    passed if is_last => bits = passed,
                    passed @ 1.. if item.within > 0 => self.compose::<MOVES>(within, only, &motion, passed, visit),
                    _ => {}
                }
                continue;
            };
            let (start, end) = self.ends_of(item.node);
            let inner = motion.child::<MOVES>(start, end);
            // Where only some parts are wanted, a test of their limb seldom rules any out.
            let is_gate = item.envelope.ball > 0.0 && only.is_none();
            match if is_gate { visit(number, item, &inner, bits) } else { bits } {
                0 if is_last => return,
                0 => {}
                passed if is_last => (motion, bits) = (inner, passed),
                // A joint with one shape is as common as a limb, and needs no call.
                passed if item.within == 1 => _ = visit(within.start, &items[within.start], &inner, passed),
                passed => self.compose::<MOVES>(within, only, &inner, passed, visit),
            }
        }
    }
}

/// Drops the items before `first` from a list that is in order, and gives the next.
#[inline(always)]
fn skip_to(items: &mut &[u32], first: usize) -> Option<usize> {
    while let [item, later @ ..] = *items {
        if *item as usize >= first {
            return Some(*item as usize);
        }
        *items = later;
    }
    None
}
