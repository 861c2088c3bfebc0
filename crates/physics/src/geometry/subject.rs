//! Whole volumes, shapes and trees alike: which of their parts meet, and when.
//!
//! A part of one side hits a part of the other when, at one instant, it and every gate above it
//! overlap that part and every gate above that. A shape is one part with no gates.

use glamx::{DPose3, Pose3};

use super::advance::Window;
use super::bounds::Bounds;
use super::motion::Motion;
use super::pieces::{FirstTouch, Placed};
use super::quick::quick_overlap_precise;
use crate::event::Contact;
use crate::handle::NodeId;
use crate::model::{Item, Parts, Role, Shape, TreePose};

/// Bounds the search for an instant at which a part and its gates all overlap.
const MAX_GATE_ROUNDS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum Figure<'a> {
    Shape(&'a Shape),
    /// A tree, and the poses that its nodes move from.
    Tree(&'a TreePose, &'a [Pose3]),
}

/// A volume and its motion.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub figure: Figure<'a>,
    pub motion: &'a Motion<'a>,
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

/// A gate or a part that a walk has reached, and the gates that it passed on the way.
struct Reached<'a> {
    shape: &'a Shape,
    offset: DPose3,
    motion: &'a Motion<'a>,
    node: Option<NodeId>,
    is_gate: bool,
    gate: Option<&'a Reached<'a>>,
}

impl<'a> Reached<'a> {
    fn placed(&self) -> Placed<'a> {
        Placed::new(self.shape, self.offset, self.motion)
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
        FirstTouch::between(&self.placed(), &other.placed(), instant).is_some()
    }

    fn with_gates(&'a self) -> impl Iterator<Item = &'a Reached<'a>> + Clone {
        std::iter::successors(Some(self), |reached| reached.gate)
    }
}

impl Subject<'_> {
    /// Visits each part and gate, and goes behind the gates for which `visit` returns true.
    fn walk(&self, visit: &mut impl FnMut(&Reached<'_>) -> bool) {
        match self.figure {
            Figure::Shape(shape) => {
                visit(&Reached {
                    shape,
                    offset: DPose3::IDENTITY,
                    motion: self.motion,
                    node: None,
                    is_gate: false,
                    gate: None,
                });
            }
            Figure::Tree(pose, start) => walk_items(pose.tree.items(), pose, start, self.motion, None, visit),
        }
    }

    pub fn is_still(&self) -> bool {
        self.motion.is_still()
            && match self.figure {
                Figure::Shape(_) => true,
                Figure::Tree(pose, start) => std::ptr::eq(start, &pose.poses[..]),
            }
    }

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

    /// The fraction of the step at which the two are first within `margin`: 1 if neither moves.
    ///
    /// The parts that meet at any time are added to `detail`, and the first contact if it is asked for.
    pub fn meet(&self, other: &Subject<'_>, margin: f32, wants_contact: bool, detail: &mut Detail) -> Option<f32> {
        let from = if self.is_still() && other.is_still() { 1.0 } else { 0.0 };
        self.meet_within(other, Window { from, until: 1.0, margin: margin.into() }, wants_contact, detail)
    }

    /// The last fraction of the step at which the two are within `margin`.
    pub fn last_together(&self, other: &Subject<'_>, margin: f32) -> Option<f32> {
        let backwards = Window { from: -1.0, until: 0.0, margin: margin.into() };
        self.meet_within(other, backwards, false, &mut Detail::default()).map(f32::abs)
    }

    fn meet_within(
        &self,
        other: &Subject<'_>,
        window: Window,
        wants_contact: bool,
        detail: &mut Detail,
    ) -> Option<f32> {
        let mut first: Option<f64> = None;
        self.walk(&mut |mine| {
            let mut met = false;
            other.walk(&mut |theirs| {
                if met && mine.is_gate {
                    return false;
                }
                let Some(time) = first_together(mine, theirs, window) else { return false };
                met |= !theirs.is_gate;
                if !mine.is_gate && !theirs.is_gate {
                    for (side, subject, node) in [(0, self.figure, mine.node), (1, other.figure, theirs.node)] {
                        if let (Figure::Tree(pose, _), Some(node)) = (subject, node) {
                            detail.parts[side].add(&pose.tree, node, time as f32);
                        }
                    }
                    if first.is_none_or(|first| time < first) {
                        first = Some(time);
                        if wants_contact {
                            let touch =
                                FirstTouch::between(&mine.placed(), &theirs.placed(), Window { from: time, ..window });
                            let touch = touch.or_else(|| FirstTouch::between(&mine.placed(), &theirs.placed(), window));
                            detail.contact = touch.map(|touch| touch.contact());
                        }
                    }
                }
                true
            });
            met
        });
        first.map(|time| time as f32)
    }
}

fn walk_items(
    items: &[Item],
    pose: &TreePose,
    start: &[Pose3],
    motion: &Motion<'_>,
    gate: Option<&Reached<'_>>,
    visit: &mut impl FnMut(&Reached<'_>) -> bool,
) {
    for (item, within) in Item::outermost(items) {
        match &item.role {
            Role::Joint => {
                let index = item.node.index();
                let end = &pose.poses[index];
                let motion = if std::ptr::eq(&start[index], end) {
                    motion.fixed_child(end)
                } else {
                    motion.child(&Motion::between(&start[index], end))
                };
                walk_items(within, pose, start, &motion, gate, visit);
            }
            _ if pose.is_off(item.node) => {}
            Role::Gate(offset, shape) | Role::Part(offset, shape) => {
                let is_gate = !within.is_empty();
                let reached = Reached { shape, offset: (*offset).into(), motion, node: Some(item.node), is_gate, gate };
                if visit(&reached) && is_gate {
                    walk_items(within, pose, start, motion, Some(&reached), visit);
                }
            }
        }
    }
}

/// The first time at which each of `mine` and its gates overlaps each of `theirs` and its gates.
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
    let pair_count = mine.with_gates().count() * theirs.with_gates().count();
    let pairs = theirs.with_gates().flat_map(|theirs| mine.with_gates().map(move |mine| (mine, theirs)));
    let (mut time, mut agreed) = (window.from, 0);
    for (mine, theirs) in pairs.cycle().take(pair_count * MAX_GATE_ROUNDS) {
        let next = FirstTouch::between(&mine.placed(), &theirs.placed(), Window { from: time, ..window })?.time;
        agreed = if next > time { 1 } else { agreed + 1 };
        time = next;
        if agreed == pair_count {
            return Some(time);
        }
    }
    None
}
