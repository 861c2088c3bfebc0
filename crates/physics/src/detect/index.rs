//! The boxes of all active volumes, in layers by what they look for and by size.
//!
//! It is kept from step to step, and a box that moves is updated where it is. So what rests costs
//! nothing, a teleport costs no more than a walk, and there is no rebuild to stall a frame.

use glamx::{Vec3, Vec3A};
use wide::f32x4;

use super::layer::Layer;
use crate::geometry::Bounds;
use crate::group::Groups;
use crate::handle::NONE;
use crate::table;

/// Past this many layers, new kinds of volume share layers, which bounds the pairs of layers.
const MAX_CLASSED_LAYERS: usize = 48;

/// What a search reads of one volume: half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Node {
    min: Vec3,
    /// The next in its bucket.
    pub next: u32,
    max: Vec3,
    /// Equals [`Index::step`] if it has changed in this step.
    pub moved_in: u32,
}

impl Node {
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min.into(), max: self.max.into() }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        // The fourth lane is loaded with the rest, and ignored.
        let lanes = |corner: Vec3, rest: u32| f32x4::from_array([corner.x, corner.y, corner.z, f32::from_bits(rest)]);
        let below = |a: &Self, b: &Self| lanes(a.min, a.next).simd_le(lanes(b.max, b.moved_in));
        (below(self, other) & below(other, self)).to_bitmask() & 0b111 == 0b111
    }
}

/// Where a volume is filed.
#[derive(Clone, Copy)]
struct Place {
    layer: u32,
    member: u32,
    bucket: u32,
    previous: u32,
}

impl Default for Place {
    fn default() -> Self {
        Self { layer: NONE, member: NONE, bucket: NONE, previous: NONE }
    }
}

#[derive(Clone, Default)]
pub(super) struct Index {
    /// By volume slot.
    pub nodes: Vec<Node>,
    places: Vec<Place>,
    pub layers: Vec<Layer>,
    pub step: u32,
}

impl Index {
    /// Moves a filed volume's box. Does nothing and returns false if it is not filed, or has outgrown its layer.
    #[inline]
    pub fn shift(&mut self, slot: u32, bounds: Bounds) -> bool {
        let Some(&place) = self.places.get(slot as usize) else { return false };
        let Some(layer) = self.layers.get_mut(place.layer as usize) else { return false };
        if !layer.suits(bounds.size().max_element()) {
            return false;
        }
        layer.cover(&bounds);
        table::push(&mut layer.moved, slot);
        let node = &mut self.nodes[slot as usize];
        (node.min, node.max, node.moved_in) = (bounds.min.into(), bounds.max.into(), self.step);
        let bucket = layer.bucket(bounds.min);
        if bucket != place.bucket {
            self.unlink(slot);
            self.link(slot, bucket);
        }
        true
    }

    /// Files a volume whose groups may have changed, or that may be new.
    pub fn file(&mut self, slot: u32, bounds: Bounds, groups: Groups, wants: Groups) {
        let filed_in = table::row(&mut self.places, slot as usize).layer;
        let same_kind =
            |layer: &Layer| layer.class == wants && layer.groups.contains(groups) && layer.wants.contains(wants);
        if self.layers.get(filed_in as usize).is_some_and(same_kind) && self.shift(slot, bounds) {
            return;
        }
        self.remove(slot);
        let number = self.layer_for(wants, bounds.size().max_element());
        let layer = &mut self.layers[number];
        layer.groups |= groups;
        layer.wants |= wants;
        layer.cover(&bounds);
        self.places[slot as usize] =
            Place { layer: number as u32, member: layer.members.len() as u32, ..Place::default() };
        table::push(&mut layer.members, slot);
        table::push(&mut layer.moved, slot);
        *table::row(&mut self.nodes, slot as usize) =
            Node { min: bounds.min.into(), next: NONE, max: bounds.max.into(), moved_in: self.step };
        if 3 * layer.members.len() > 2 * layer.buckets.len() {
            self.rehash(number);
        } else {
            let bucket = layer.bucket(bounds.min);
            self.link(slot, bucket);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(&place) = self.places.get(slot as usize).filter(|place| place.layer != NONE) else { return };
        self.unlink(slot);
        let members = &mut self.layers[place.layer as usize].members;
        members.swap_remove(place.member as usize);
        if let Some(&swapped) = members.get(place.member as usize) {
            self.places[swapped as usize].member = place.member;
        }
        self.places[slot as usize] = Place::default();
    }

    pub fn moved_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.moved.len()).sum()
    }

    /// Ends a step: from now on everything counts as at rest.
    pub fn settle(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.moved.clear());
        self.step = self.step.wrapping_add(1);
        if self.step == 0 {
            self.nodes.iter_mut().for_each(|node| node.moved_in = 0);
            self.step = 1;
        }
    }

    fn layer_for(&mut self, wants: Groups, size: f32) -> usize {
        let find = |class: Groups| self.layers.iter().position(|layer| layer.class == class && layer.suits(size));
        if let Some(number) = find(wants) {
            return number;
        }
        if self.layers.len() < MAX_CLASSED_LAYERS {
            self.layers.push(Layer::new(wants, size));
            return self.layers.len() - 1;
        }
        if let Some(number) = self.layers.iter().position(|layer| layer.members.is_empty()) {
            self.layers[number] = Layer::new(wants, size);
            return number;
        }
        find(Groups::all()).unwrap_or_else(|| {
            self.layers.push(Layer::new(Groups::all(), size));
            self.layers.len() - 1
        })
    }

    fn rehash(&mut self, number: usize) {
        let layer = &mut self.layers[number];
        layer.buckets = vec![NONE; 2 * layer.buckets.len()];
        for member in 0..layer.members.len() {
            let layer = &self.layers[number];
            let slot = layer.members[member];
            self.link(slot, layer.bucket(Vec3A::from(self.nodes[slot as usize].min)));
        }
    }

    #[inline]
    fn link(&mut self, slot: u32, bucket: u32) {
        let place = &mut self.places[slot as usize];
        (place.bucket, place.previous) = (bucket, NONE);
        let next = std::mem::replace(&mut self.layers[place.layer as usize].buckets[bucket as usize], slot);
        self.nodes[slot as usize].next = next;
        if let Some(next) = self.places.get_mut(next as usize) {
            next.previous = slot;
        }
    }

    #[inline]
    fn unlink(&mut self, slot: u32) {
        let (place, next) = (self.places[slot as usize], self.nodes[slot as usize].next);
        match self.nodes.get_mut(place.previous as usize) {
            Some(previous) => previous.next = next,
            None => self.layers[place.layer as usize].buckets[place.bucket as usize] = next,
        }
        if let Some(next) = self.places.get_mut(next as usize) {
            next.previous = place.previous;
        }
    }
}
