//! Whole volumes, shapes and trees alike: which of their parts meet, and when.
//!
//! A part of one side hits a part of the other when, at one instant, it and every gate above it
//! overlap that part and every gate above that. A shape is one part with no gates.

use std::ops::Range;

use glamx::{DPose3, Pose3, Vec3};

use super::contact::{Nearest, convex_contact};
use super::convex::advance::{TOLERANCE, Window};
use super::convex::quick::quick_overlap_precise;
use super::cull::bounds::Bounds;
use super::meshes::pieces::{self, Placed};
use super::motion::curve::Curve;
use super::motion::{Motion, Path, Sweep};
use crate::event::Contact;
use crate::handle::NodeId;
use crate::model::{Envelope, Parts, Role, Shape, Sizes, VolumeTree};

/// Bounds the search for an instant at which a part and its gates all overlap.
pub(super) const MAX_GATE_ROUNDS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum VolumeShape<'a> {
    Plain(&'a Shape),
    Tree(PosedTree<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct PosedTree<'a> {
    pub tree: &'a VolumeTree,
    /// The nodes that are switched off, in order.
    pub off: &'a [NodeId],
    /// Each node's pose relative to its parent at the two ends of the step: the same slice if none moves.
    pub start: &'a [Pose3],
    pub end: &'a [Pose3],
    /// `None` if every node has its own size.
    pub sizes: Option<&'a Sizes>,
    /// The larger [stretch](crate::model::TreeReach::stretch) of those two, if it is known.
    pub stretch: Option<f32>,
    /// The only parts to test, by their numbers among the tree's items and in order. `None` for all.
    pub only: Option<&'a [u32]>,
}

/// A volume, and how it moves through the step. It may stand still.
pub(crate) struct VolumePath<'a> {
    pub shape: VolumeShape<'a>,
    pub path: Path,
}

/// What a test found besides the time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    pub parts: [Parts; 2],
    /// At the first touch. The normal points out of the second side.
    pub contact: Option<Contact>,
}

impl Detail {
    /// Adds what a later test of the same pair found.
    pub fn include(&mut self, later: &Self) {
        self.parts.iter_mut().zip(&later.parts).for_each(|(parts, later)| parts.include(later));
        self.contact = self.contact.or(later.contact);
    }
}

/// The first time in a window at which two volumes touch.
///
/// The detail has the parts that meet at any time in it, and the first contact if that is asked for.
pub(crate) fn first_touch([a, b]: [&VolumePath<'_>; 2], window: Window, wants_contact: bool) -> Option<(f64, Detail)> {
    first_touch_within(a, b, window, if wants_contact { Wanted::PartsAndContact } else { Wanted::Parts })
}

/// The same time alone, which costs less.
pub(crate) fn first_time([a, b]: [&VolumePath<'_>; 2], window: Window) -> Option<f64> {
    first_touch_within(a, b, window, Wanted::Nothing).map(|(time, _)| time)
}

/// The last time in a window at which two volumes touch.
pub(crate) fn last_time(pair: [&VolumePath<'_>; 2], window: Window) -> Option<f64> {
    first_time(pair, Window { from: -window.until, until: -window.from, ..window }).map(f64::abs)
}

/// The second side's parts that touch at a time that a sweep has found: those that are touched at once.
pub(crate) fn parts_touching(pair: [&VolumePath<'_>; 2], time: f64, margin: f64) -> Parts {
    let detail = first_touch(pair, Window::at(time, margin + 4.0 * TOLERANCE), false).map(|(_, detail)| detail);
    let [_, parts] = detail.unwrap_or_default().parts;
    parts
}

/// What a search has to find besides the first time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Nothing,
    Parts,
    PartsAndContact,
}

/// For a volume that moves and first touches another at `time`: a little earlier, when they are still apart.
///
/// The gap is then wide enough to survive the rounding of its pose, so that a sweep away from there touches nothing.
pub(crate) fn last_clear(pair: [&VolumePath<'_>; 2], time: f64, contact: &Contact) -> f64 {
    let (motion, point) = (pair[0].path.motion(), contact.point.as_dvec3());
    let magnitude = point.abs().max(motion.at(0.0).translation.abs()).max_element();
    let margin = 3.25 * TOLERANCE + 3e-7 * magnitude;
    // How fast the point of contact was closing in tells how far back to look.
    let just_before = motion.at(time * 0.999).transform_point(motion.at(time).inverse_transform_point(point));
    let closing = (just_before - point).dot(contact.normal.as_dvec3()) / (time * 0.001);
    let from = if closing > 0.0 { (time - (margin + TOLERANCE) / closing).max(0.0) } else { 0.0 };
    first_time(pair, Window { from, until: time, margin }).unwrap_or(time)
}

/// The least margin within which two volumes touch at the end of the step, and their contact then.
///
/// `None` if one is a tree with no part that can be hit.
pub(crate) fn distance([a, b]: [&VolumePath<'_>; 2]) -> Option<(f32, Contact)> {
    let mut least: Option<(f64, Contact)> = None;
    a.walk(&mut |mine| {
        b.walk(&mut |theirs| {
            let limit = least.map_or(f64::INFINITY, |(distance, _)| distance);
            let nearest = |a: &Reached<'_>, b: &Reached<'_>| {
                Nearest::between([&a.placed(), &b.placed()], 1.0, limit).map(|nearest| nearest.distance())
            };
            if mine.is_gate || theirs.is_gate {
                return nearest(mine, theirs).is_some();
            }
            let farthest = mine.pairs_with(theirs).try_fold(0.0f64, |most, (a, b)| Some(most.max(nearest(a, b)?)));
            let contact = || Some(Nearest::between([&mine.placed(), &theirs.placed()], 1.0, limit)?.contact());
            least = farthest.and_then(|farthest| Some((farthest, contact()?))).or(least);
            true
        });
        true
    });
    least.map(|(distance, contact)| (distance as f32, contact))
}

fn first_touch_within(
    a: &VolumePath<'_>,
    b: &VolumePath<'_>,
    mut window: Window,
    wanted: Wanted,
) -> Option<(f64, Detail)> {
    let (mut first, mut detail): (Option<f64>, _) = (None, Detail::default());
    let my_curve = a.curve_against(b, window);
    let their_curve = b.curve_against(a, window);
    a.walk_along(my_curve.as_ref(), &mut |mine| {
        let mut met = false;
        b.walk_along(their_curve.as_ref(), &mut |theirs| {
            if (met && mine.is_gate) || (wanted == Wanted::Nothing && first == Some(window.from)) {
                return false;
            }
            let Some(time) = first_together(mine, theirs, window) else { return false };
            met |= !theirs.is_gate;
            if mine.is_gate || theirs.is_gate {
                return true;
            }
            if wanted == Wanted::Nothing {
                (first, window.until) = (Some(time), time);
                return true;
            }
            for (side, shape, node) in [(0, a.shape, mine.node), (1, b.shape, theirs.node)] {
                if let (VolumeShape::Tree(posed), Some(node)) = (shape, node) {
                    detail.parts[side].add(posed.tree, node, time as f32);
                }
            }
            if wanted == Wanted::PartsAndContact && first.is_none_or(|first| time <= first) {
                // Of the parts that meet at the same time, the deepest gives the contact.
                let rival = detail.contact.filter(|_| first == Some(time));
                let contact = mine.contact_with(theirs, time, window.margin);
                detail.contact = rival.filter(|rival| contact.is_none_or(|it| it.depth <= rival.depth)).or(contact);
            }
            first = Some(first.map_or(time, |first| first.min(time)));
            true
        });
        met
    });
    detail.parts.iter_mut().for_each(Parts::settle);
    first.map(|time| (time, detail))
}

/// A gate or a part that a walk has reached, and the gates that it passed on the way.
pub(super) struct Reached<'a> {
    pub shape: &'a Shape,
    pub offset: DPose3,
    pub motion: &'a Motion<'a>,
    pub node: Option<NodeId>,
    pub is_gate: bool,
    gate: Option<&'a Reached<'a>>,
}

impl<'a> Reached<'a> {
    pub fn placed(&self) -> Placed<'a> {
        Placed::new(self.shape, self.offset, self.motion)
    }

    /// For two that were found to be within `margin` at this time, which holds only to within a tolerance.
    #[inline(never)]
    fn contact_with(&self, other: &Reached<'_>, time: f64, margin: f64) -> Option<Contact> {
        let pair = [&self.placed(), &other.placed()];
        let within = |limit: f64| Some(Nearest::between(pair, time, limit)?.contact());
        convex_contact(pair, time).or_else(|| within(margin + 4.0 * TOLERANCE)).or_else(|| within(f64::INFINITY))
    }

    #[inline]
    fn overlaps(&self, other: &Reached<'_>, instant: Window) -> bool {
        let quick = self.shape.rounded().zip(other.shape.rounded()).and_then(|(mine, theirs)| {
            let (frame, other_frame) = (self.motion.at(instant.from), other.motion.at(instant.from));
            // Most parts of a figure are nowhere near, which their centres tell.
            let apart =
                frame.transform_point(self.offset.translation) - other_frame.transform_point(other.offset.translation);
            let reach = f64::from(mine.half.element_sum() + mine.radius + theirs.half.element_sum() + theirs.radius)
                + instant.margin;
            if apart.length_squared() > reach * reach * 1.001 {
                return Some(false);
            }
            quick_overlap_precise(mine, &(frame * self.offset), theirs, &(other_frame * other.offset), instant.margin)
        });
        quick.unwrap_or_else(|| self.overlaps_in_general(other, instant))
    }

    #[inline(never)]
    fn overlaps_in_general(&self, other: &Reached<'_>, instant: Window) -> bool {
        pieces::first_time([&self.placed(), &other.placed()], instant).is_some()
    }

    pub fn with_gates(&'a self) -> impl Iterator<Item = &'a Reached<'a>> + Clone {
        std::iter::successors(Some(self), |reached| reached.gate)
    }

    /// This and each of its gates, with the other and each of its gates.
    fn pairs_with<'b>(&'a self, other: &'b Reached<'b>) -> impl Iterator<Item = (&'a Self, &'b Reached<'b>)> + Clone {
        other.with_gates().flat_map(move |theirs| self.with_gates().map(move |mine| (mine, theirs)))
    }
}

impl<'a> VolumePath<'a> {
    /// A box around all that can be hit during the step. Nothing behind a gate is posed for it.
    pub fn bounds(&self) -> Option<Bounds> {
        let mut all: Option<Bounds> = None;
        self.walk(&mut |reached| {
            let bounds = Bounds::along(reached.shape, &reached.offset, reached.motion);
            all = Some(all.map_or(bounds, |all| all.merged(bounds)));
            false
        });
        all
    }

    pub fn is_still(&self) -> bool {
        self.path.motion().is_still()
            && match self.shape {
                VolumeShape::Plain(_) => true,
                VolumeShape::Tree(posed) => std::ptr::eq(posed.start, posed.end),
            }
    }

    /// Visits each part and gate, and goes behind the gates for which `visit` returns true.
    #[inline]
    pub(super) fn walk(&self, visit: &mut impl FnMut(&Reached<'_>) -> bool) {
        self.walk_along(None, visit);
    }

    /// For a plain shape that is to be swept against several parts, if a curve will save time.
    #[inline]
    fn curve_against(&self, other: &VolumePath<'_>, window: Window) -> Option<Curve> {
        match (self.shape, other.shape) {
            (VolumeShape::Plain(shape), VolumeShape::Tree(PosedTree { only: Some([_, _, ..]), .. }))
                if window.from < window.until =>
            {
                Curve::of(&self.path.motion(), || Envelope::new(shape, &Pose3::IDENTITY).reach.into())
            }
            _ => None,
        }
    }

    #[inline]
    fn walk_along(&self, curve: Option<&Curve>, visit: &mut impl FnMut(&Reached<'_>) -> bool) {
        let motion = &self.path.motion().along(curve);
        match &self.shape {
            VolumeShape::Plain(shape) => {
                visit(&Reached { shape, offset: DPose3::IDENTITY, motion, node: None, is_gate: false, gate: None });
            }
            VolumeShape::Tree(posed) => posed.walk(0..posed.tree.items().len(), posed.only, motion, None, visit),
        }
    }
}

impl<'a> PosedTree<'a> {
    fn walk(
        &self,
        mut left: Range<usize>,
        mut only: Option<&'a [u32]>,
        motion: &Motion<'_>,
        gate: Option<&Reached<'_>>,
        visit: &mut impl FnMut(&Reached<'_>) -> bool,
    ) {
        while !left.is_empty() && only.is_none_or(|only| !only.is_empty()) {
            let item = &self.tree.items()[left.start];
            let within = left.start + 1..left.start + 1 + item.within;
            let split =
                |only: &'a [u32]| only.split_at(only.iter().take_while(|&&it| (it as usize) < within.end).count());
            let (only_within, only_after) = only.map(split).unzip();
            (left.start, only) = (within.end, only_after);
            match &item.role {
                _ if only_within.is_some_and(<[u32]>::is_empty) => {}
                Role::Joint => {
                    let (start, end) = (&self.start[item.node.index()], &self.end[item.node.index()]);
                    let motion = if std::ptr::eq(start, end) {
                        motion.fixed_child(end)
                    } else {
                        motion.child(Sweep::between(start, end))
                    };
                    self.walk(within, only_within, &motion, gate, visit);
                }
                _ if self.off.binary_search(&item.node).is_ok() => {}
                Role::Gate(offset, shape) | Role::Part(offset, shape) => {
                    let sized;
                    let (offset, shape) = match self.sizes.map(|sizes| sizes.of(item.node)) {
                        None | Some(Some(Vec3::ONE)) => (offset, shape),
                        Some(None) => continue,
                        Some(Some(size)) => {
                            sized = shape.on_node_of_size(offset, size);
                            (&sized.0, &sized.1)
                        }
                    };
                    let (node, is_gate) = (Some(item.node), !within.is_empty());
                    let reached = Reached { shape, offset: (*offset).into(), motion, node, is_gate, gate };
                    if visit(&reached) && is_gate {
                        self.walk(within, only_within, motion, Some(&reached), visit);
                    }
                }
            }
        }
    }
}

/// The first time at which each of `mine` and its gates overlaps each of `theirs` and its gates.
///
/// Where one is a gate, the answer only decides whether to look behind it, and may be too early.
#[inline]
fn first_together(mine: &Reached<'_>, theirs: &Reached<'_>, window: Window) -> Option<f64> {
    if window.from >= window.until {
        // At a single instant, the walk has already tested their gates against all of mine.
        return mine.with_gates().all(|mine| mine.overlaps(theirs, window)).then_some(window.from);
    }
    first_together_in_motion(mine, theirs, window)
}

#[inline(never)]
fn first_together_in_motion(mine: &Reached<'_>, theirs: &Reached<'_>, window: Window) -> Option<f64> {
    let with_gates = !mine.is_gate && !theirs.is_gate;
    let pair_count = if with_gates { mine.with_gates().count() * theirs.with_gates().count() } else { 1 };
    let (mut time, mut agreed) = (window.from, 0);
    for (mine, theirs) in mine.pairs_with(theirs).cycle().take(pair_count * MAX_GATE_ROUNDS) {
        let next = pieces::first_time([&mine.placed(), &theirs.placed()], Window { from: time, ..window })?;
        agreed = if next > time { 1 } else { agreed + 1 };
        time = next;
        if agreed == pair_count {
            return Some(time);
        }
    }
    None
}
