//! Each frame's boxes, from slices and from layers, about the figure's origin and with y pointing up.

use std::collections::HashMap;

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey};
use glamx::DVec2;
use hitmask_physics::{BoxKind, Boxes, Shape, Vec2};

use super::chunks::Document;
use super::names::{is_origin, kind_in};
use super::{Pixels, SpriteFrame, cels};
use crate::error::{Problem, Result};
use crate::limits;

/// The flag of a reference layer, which is a picture to trace. The loader's own constant for it has other bits too.
const REFERENCE: u16 = 64;

pub(super) fn frames(document: &Document<'_>, scale: f32) -> Result<Vec<SpriteFrame>> {
    let (mut painted, mut count) = (Painted { document, patches: HashMap::new(), room: limits::FILE_BYTES }, 0);
    let layers = box_layers(&document.layers);
    if (layers.len() + document.slices.len()).saturating_mul(document.durations.len()) > limits::SPRITE_BOXES {
        return Err(too_many_boxes());
    }
    let frame = |(number, &milliseconds): (u16, &u16)| {
        let slices = || document.slices.iter().filter_map(|slice| Some((slice.name, key_in(slice, number)?)));
        let bottom_middle = DVec2::new(f64::from(document.header.width) / 2.0, document.header.height.into());
        let origin = slices().find(|(name, _)| is_origin(name)).map_or(bottom_middle, |(_, key)| origin_in(key));
        let mut canvas = Canvas { origin, scale: scale.into(), boxes: Boxes::new().sprite(number.into()) };
        for (name, key) in slices().filter(|(name, _)| !is_origin(name)) {
            canvas.add_box(kind_in(name).unwrap_or(BoxKind::Hurt), name, pixels_of(key));
            pivot_of(key).into_iter().for_each(|pivot| canvas.add_point(name, pivot));
        }
        for &(place, layer, kind) in &layers {
            for &patch in painted.in_cel(place, layer, number).map_err(|problem| problem.in_node(layer.name))? {
                count += 1;
                (count <= limits::SPRITE_BOXES)
                    .then(|| canvas.add_box(kind, layer.name, patch))
                    .ok_or_else(too_many_boxes)?;
            }
        }
        Ok(SpriteFrame { milliseconds: milliseconds.into(), origin: origin.as_vec2(), boxes: canvas.boxes })
    };
    (0..).zip(&document.durations).map(|(number, duration): (u32, _)| (number as u16, duration)).map(frame).collect()
}

pub(super) fn too_many_boxes() -> Problem {
    Problem::over_limit("the number of boxes in all frames", limits::SPRITE_BOXES)
}

/// Each layer that is named for a kind of box, or lies in a group that is, with its place among the layers. It counts
/// whether or not it is visible.
fn box_layers<'a, 'f>(layers: &'a [LayerChunk<'f>]) -> Vec<(u16, &'a LayerChunk<'f>, BoxKind)> {
    let (mut found, mut kinds_above) = (Vec::new(), Vec::new());
    for (place, layer) in (0..=u16::MAX).zip(layers) {
        kinds_above.truncate(layer.child_level.into());
        let kind = kind_in(layer.name).or(kinds_above.last().copied().flatten());
        kinds_above.push(kind);
        let has_paint = layer.layer_type != LayerType::Group && layer.flags.bits() & REFERENCE == 0;
        found.extend(kind.filter(|_| has_paint).map(|kind| (place, layer, kind)));
    }
    found
}

/// A slice keeps each key until its next, and is absent where that has no size.
fn key_in<'a>(slice: &'a SliceChunk<'_>, frame: u16) -> Option<&'a SliceKey> {
    let begun = slice.slice_keys.partition_point(|key| key.frame_number <= frame.into());
    slice.slice_keys[..begun].last().filter(|key| key.width > 0 && key.height > 0)
}

fn pixels_of(key: &SliceKey) -> Pixels {
    let first = [key.x, key.y].map(i64::from);
    Pixels { first, end: [first[0] + i64::from(key.width), first[1] + i64::from(key.height)] }
}

/// On the canvas. The file has it from the slice's top left.
fn pivot_of(key: &SliceKey) -> Option<DVec2> {
    key.pivot.map(|pivot| DVec2::new(key.x.into(), key.y.into()) + DVec2::new(pivot.x.into(), pivot.y.into()))
}

/// Its pivot, or else the middle of its bottom.
fn origin_in(key: &SliceKey) -> DVec2 {
    let [first, end] = pixels_of(key).corners();
    pivot_of(key).unwrap_or(end.with_x(first.x.midpoint(end.x)))
}

/// Collects one frame's boxes, which are given in pixels from the top left.
struct Canvas {
    origin: DVec2,
    scale: f64,
    boxes: Boxes,
}

impl Canvas {
    fn in_figure(&self, point: DVec2) -> Vec2 {
        (DVec2::new(point.x - self.origin.x, self.origin.y - point.y) * self.scale).as_vec2()
    }

    fn add_box(&mut self, kind: BoxKind, name: &str, pixels: Pixels) {
        let [first, end] = pixels.corners();
        let (middle, half) = (self.in_figure(first.midpoint(end)), ((end - first) / 2.0 * self.scale).as_vec2());
        self.boxes = std::mem::take(&mut self.boxes).shape(kind, middle, Shape::rectangle(half)).named(name);
    }

    fn add_point(&mut self, name: &str, point: DVec2) {
        self.boxes = std::mem::take(&mut self.boxes).point(name, self.in_figure(point));
    }
}

/// The patches of each cel, which are found once however many frames link to it.
struct Painted<'a, 'f> {
    document: &'a Document<'f>,
    patches: HashMap<(u16, u16), Vec<Pixels>>,
    room: usize,
}

impl Painted<'_, '_> {
    fn in_cel(&mut self, place: u16, layer: &LayerChunk<'_>, frame: u16) -> Result<&[Pixels]> {
        let key = match self.document.cels.get(&(place, frame)).map(|cel| &cel.content) {
            None => return Ok(&[]),
            Some(&CelContent::LinkedCel { frame_position }) => (place, frame_position),
            Some(_) => (place, frame),
        };
        if !self.patches.contains_key(&key) {
            let broken = || Problem::malformed(format_args!("its cel in frame {} links to none", frame + 1));
            let cel = self.document.cels.get(&key).ok_or_else(broken)?;
            self.patches.insert(key, cels::patches(self.document, layer, cel, &mut self.room)?);
        }
        Ok(&self.patches[&key])
    }
}
