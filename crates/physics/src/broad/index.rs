//! The boxes of all active volumes, in layers by what they look for and by size.
//!
//! It is kept from step to step, so what rests costs nothing. A box that changes cell is moved to
//! its new bucket, until so many have that filling the layer's buckets afresh is the cheaper way.

use glamx::{Vec3, Vec3A};
use wide::f32x4;

use super::NONE;
use super::guests::Guests;
use super::layer::Layer;
use crate::geometry::Bounds;
use crate::group::Groups;
use crate::tables;

/// Past this many layers, new kinds of volume share layers, which bounds the pairs of layers.
const MAX_CLASSED_LAYERS: usize = 48;

/// A kind stops sharing once it has so many volumes for each layer that there is.
const GUESTS_PER_LAYER: usize = 2;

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
    fn lanes(&self) -> [[f32; 4]; 2] {
        // The fourth lane is loaded with the rest, and ignored.
        [(self.min, self.next), (self.max, self.moved_in)].map(|(at, rest)| [at.x, at.y, at.z, f32::from_bits(rest)])
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min.into(), max: self.max.into() }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let ([min, max], [other_min, other_max]) =
            (self.lanes().map(f32x4::from_array), other.lanes().map(f32x4::from_array));
        (min.simd_le(other_max) & other_min.simd_le(max)).to_bitmask() & 0b111 == 0b111
    }
}

/// Where a volume is filed.
#[derive(Clone, Copy)]
struct Place {
    layer: u32,
    member: u32,
}

impl Default for Place {
    fn default() -> Self {
        Self { layer: NONE, member: NONE }
    }
}

/// What a volume asks of its [`Layer`]: this class, and at least these groups and wants.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    class: Groups,
    groups: Groups,
    wants: Groups,
}

#[derive(Default)]
pub(super) struct Index {
    /// By volume slot.
    pub nodes: Vec<Node>,
    places: Vec<Place>,
    pub layers: Vec<Layer>,
    guests: Guests,
    pub step: u32,
}

impl Index {
    /// Moves a filed volume's box. Does nothing and returns false if it is not filed, or has outgrown its layer.
    #[inline(always)]
    pub fn shift(&mut self, slot: u32, bounds: Bounds) -> bool {
        let Some(place) = self.places.get(slot as usize) else { return false };
        let Some(layer) = self.layers.get_mut(place.layer as usize) else { return false };
        if !layer.suits(bounds.size()) {
            return false;
        }
        layer.cover(&bounds);
        tables::push(&mut layer.moved, slot);
        if layer.linked {
            let old = Vec3A::from(self.nodes[slot as usize].min);
            if !layer.same_cell(old, bounds.min) {
                unlink(layer, &mut self.nodes, slot);
                link(layer, &mut self.nodes, slot, bounds.min);
            }
        }
        let node = &mut self.nodes[slot as usize];
        (node.min, node.max, node.moved_in) = (bounds.min.into(), bounds.max.into(), self.step);
        true
    }

    /// Files a volume whose groups may have changed, or that may be new.
    #[inline]
    pub fn file(&mut self, slot: u32, bounds: Bounds, groups: Groups, wants: Groups) {
        self.file_as(slot, bounds, Kind { class: wants, groups, wants });
    }

    /// Files a volume in a layer that covers this kind.
    pub fn file_as(&mut self, slot: u32, bounds: Bounds, Kind { class, groups, wants }: Kind) {
        let filed_in = tables::row(&mut self.places, slot as usize).layer;
        let same_kind =
            |layer: &Layer| layer.class == class && layer.groups.contains(groups) && layer.wants.contains(wants);
        if self.layers.get(filed_in as usize).is_some_and(same_kind) && self.shift(slot, bounds) {
            return;
        }
        self.remove(slot);
        let number = self.layer_for(class, bounds.size());
        *tables::row(&mut self.nodes, slot as usize) =
            Node { min: bounds.min.into(), next: NONE, max: bounds.max.into(), moved_in: self.step };
        self.join(slot, number, groups, wants);
        tables::push(&mut self.layers[number].moved, slot);
    }

    /// A volume's box and its layer's kind, if it is filed.
    pub fn filed(&self, slot: u32) -> Option<(Bounds, Kind)> {
        let &Layer { class, groups, wants, .. } = self.layers.get(self.places.get(slot as usize)?.layer as usize)?;
        Some((self.nodes[slot as usize].bounds(), Kind { class, groups, wants }))
    }

    /// Moves all the members of a layer into a larger one.
    pub fn merge(&mut self, number: usize, host: usize) {
        let emptied = Layer::new(self.layers[number].class, Vec3A::splat(self.layers[number].cell_size / 2.0));
        let old = std::mem::replace(&mut self.layers[number], emptied);
        self.layers[host].make_room_for(&old);
        old.members.iter().for_each(|&slot| self.join(slot, host, old.groups, old.wants));
    }

    /// Moves the members that no longer suit a layer into others.
    pub fn refile_misfits(&mut self, number: usize) {
        let Layer { class, groups, wants, .. } = self.layers[number];
        for place in (0..self.layers[number].members.len()).rev() {
            let slot = self.layers[number].members[place];
            let size = self.nodes[slot as usize].bounds().size();
            if !self.layers[number].suits(size) {
                // The layer is chosen first, while this one is not empty and so cannot be reused.
                let other = self.layer_for(class, size);
                self.remove(slot);
                self.join(slot, other, groups, wants);
            }
        }
    }

    /// Makes a volume that has its box a member of a layer.
    #[inline]
    fn join(&mut self, slot: u32, number: usize, groups: Groups, wants: Groups) {
        let (layer, bounds) = (&mut self.layers[number], self.nodes[slot as usize].bounds());
        layer.groups |= groups;
        layer.wants |= wants;
        layer.cover(&bounds);
        self.places[slot as usize] = Place { layer: number as u32, member: layer.members.len() as u32 };
        tables::push(&mut layer.members, slot);
        link(layer, &mut self.nodes, slot, bounds.min);
        if layer.is_shared() {
            self.guests.add(slot, wants);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(&place) = self.places.get(slot as usize).filter(|place| place.layer != NONE) else { return };
        let layer = &mut self.layers[place.layer as usize];
        if layer.is_shared() {
            self.guests.remove(slot);
        }
        unlink(layer, &mut self.nodes, slot);
        layer.members.swap_remove(place.member as usize);
        if let Some(&swapped) = layer.members.get(place.member as usize) {
            self.places[swapped as usize].member = place.member;
        }
        self.places[slot as usize] = Place::default();
    }

    /// Begins a step in which nothing has moved yet.
    pub fn begin(&mut self) {
        self.layers.iter_mut().for_each(Layer::begin);
        self.step = self.step.wrapping_add(1);
        if self.step == 0 {
            self.nodes.iter_mut().for_each(|node| node.moved_in = 0);
            self.step = 1;
        }
    }

    /// Makes the index fit to search, once every change is in.
    pub fn finish(&mut self) {
        for layer in &mut self.layers {
            if layer.empty_buckets_if_due() {
                for member in 0..layer.members.len() {
                    let slot = layer.members[member];
                    let node = &mut self.nodes[slot as usize];
                    node.next = std::mem::replace(layer.bucket_mut(node.min.into()), slot);
                }
            }
        }
    }

    pub fn moved_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.moved.len()).sum()
    }

    #[cfg(feature = "validate")]
    pub fn has(&self, volume: crate::handle::VolumeSlot) -> bool {
        self.places.get(tables::Slot::index(volume)).is_some_and(|place| place.layer != NONE)
    }

    /// Checks that a volume with these bounds is filed as it should be.
    #[cfg(feature = "validate")]
    pub fn validate_volume(
        &self,
        volume: crate::handle::VolumeSlot,
        bounds: Option<Bounds>,
        groups: Groups,
        wants: Groups,
    ) {
        let Some(bounds) = bounds else { return };
        assert!(self.has(volume), "{volume:?} can touch, and is not filed");
        let slot = tables::Slot::index(volume);
        let place = self.places[slot];
        let (layer, filed) = (&self.layers[place.layer as usize], self.nodes[slot].bounds());
        assert_eq!(layer.members[place.member as usize] as usize, slot);
        assert!(layer.groups.contains(groups) && layer.wants.contains(wants), "{volume:?} is in the wrong layer");
        // The two boxes are padded and rounded in different ways.
        let slack = 1e-3 + 1e-4 * filed.min.abs().max(filed.max.abs()).max_element();
        let covers = (filed.min - slack).cmple(bounds.min).all() && (filed.max + slack).cmpge(bounds.max).all();
        assert!(covers, "{volume:?} is at {bounds:?}, and filed at {filed:?}");
    }

    /// Checks that the layers hold so many volumes, and that their buckets hold each once.
    #[cfg(feature = "validate")]
    pub fn validate(&self, filed: usize) {
        assert_eq!(self.layers.iter().map(|layer| layer.members.len()).sum::<usize>(), filed);
        for layer in &self.layers {
            let chained = layer.buckets().iter().flat_map(|&first| self.chain(first));
            assert_eq!(chained.take(filed + 1).count(), layer.members.len(), "a layer's buckets are out of date");
        }
    }

    /// The members of a bucket, from its first.
    #[inline]
    pub fn chain(&self, first: u32) -> impl Iterator<Item = u32> {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        std::iter::successors(some(first), move |&slot| some(self.nodes[slot as usize].next))
    }

    fn layer_for(&mut self, wants: Groups, size: Vec3A) -> usize {
        let find = |class: Groups| self.layers.iter().position(|layer| layer.class == class && layer.admits(size));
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
        let class =
            if self.guests.count(wants) >= GUESTS_PER_LAYER * self.layers.len() { wants } else { Groups::all() };
        find(class).unwrap_or_else(|| {
            self.layers.push(Layer::new(class, size));
            self.layers.len() - 1
        })
    }
}

fn link(layer: &mut Layer, nodes: &mut [Node], slot: u32, corner: Vec3A) {
    if layer.linked {
        nodes[slot as usize].next = std::mem::replace(layer.bucket_mut(corner), slot);
    }
}

fn unlink(layer: &mut Layer, nodes: &mut [Node], slot: u32) {
    if !layer.linked {
        return;
    }
    let Node { min, next, .. } = nodes[slot as usize];
    let (mut link, mut walked) = (layer.bucket_mut(min.into()), 0);
    while *link != slot {
        let passed = *link as usize;
        link = &mut nodes[passed].next;
        walked += 1;
    }
    *link = next;
    layer.count_unlink(walked);
}
