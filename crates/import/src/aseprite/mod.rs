//! Aseprite files as frame data: tags are clips, and slices and the cels of some layers are boxes.

mod cels;
mod chunks;
mod frames;
mod names;
mod tags;

use std::path::Path;

use glamx::DVec2;
use hitmask_physics::{Boxes, Error, FrameData, FrameRate, Vec2};

use crate::error::{ImportError, Problem, ProblemKind, Result};
use crate::importer::Importer;
use crate::limits;
use crate::warning::{Warning, WarningKind};
use chunks::Document;

/// Aseprite gives durations in these.
const MILLISECONDS: FrameRate = FrameRate(1000);

/// The boxes of an Aseprite file, as [`FrameData`]. Its pictures are not read.
///
/// A slice or a layer is for `hurt`, `hit` or `push` boxes if its name has that word, or that word and `box`, in any
/// letter case. Any other slice is a hurtbox. The figure's origin is the middle of the canvas's bottom, unless a slice
/// is called `origin`, and y points up.
///
/// ```no_run
/// # use hitmask_physics::*;
/// # groups! { HURT = 0, HIT = 1, PUSH = 2 }
/// let boxer = hitmask_import::Sprite::load("boxer.aseprite")?;
/// HitWorld::new().spawn_with(Actor::kinematic(), boxer.frame_data().volumes(HURT, HIT, PUSH))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A slice called `pivot` marks the origin too. Each patch of paint on a layer for boxes gives its bounding box. A
/// group names the layers in it, and a hidden layer counts.
#[derive(Clone, Debug)]
#[doc(alias = "aseprite")]
pub struct Sprite {
    data: FrameData,
    size: Vec2,
    frames: Vec<SpriteFrame>,
    warnings: Vec<Warning>,
}

/// One frame of a [`Sprite`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpriteFrame {
    /// How long the file says that it lasts.
    pub milliseconds: u32,
    /// Where the figure's origin is in its picture, in pixels from the top left. Draw that point at the actor.
    pub origin: Vec2,
    /// Its boxes, each with the name of its slice or its layer. A slice's pivot is a point of the same name.
    pub boxes: Boxes,
}

/// A rectangle of the canvas: its top left pixel, and the one past its bottom right.
#[derive(Clone, Copy)]
struct Pixels {
    first: [i64; 2],
    end: [i64; 2],
}

impl Pixels {
    fn corners(self) -> [DVec2; 2] {
        [self.first, self.end].map(|corner| corner.map(|pixels| pixels as f64).into())
    }
}

impl Sprite {
    /// Reads an Aseprite file, with a unit for each pixel. An [`Importer`] can also scale it, time it in whole frames
    /// of a game, or read it from memory.
    ///
    /// # Errors
    ///
    /// As for [`Importer::load_sprite`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Importer::new().load_sprite(path)
    }

    /// A clip for each tag, or one called `all` if there are none. A [sprite](hitmask_physics::HitWorld::sprite)'s
    /// number is that of the file's frame, from 0.
    pub fn frame_data(&self) -> &FrameData {
        &self.data
    }

    /// The width and the height of its canvas, in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Every frame of the file, in order.
    pub fn frames(&self) -> &[SpriteFrame] {
        &self.frames
    }

    /// What loaded, but is probably not what the artist meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn read(bytes: &[u8], scale: f32, rate: Option<FrameRate>) -> Result<Self> {
        let (document, mut warnings) = (Document::read(bytes)?, Vec::new());
        let frames = frames::frames(&document, scale)?;
        if frames.iter().all(|frame| frame.boxes.iter().next().is_none()) {
            warnings.push(Warning::on_model(WarningKind::NoBoxes, "it has no boxes, and so touches nothing"));
        }
        let sequences = tags::sequences(&document.tags, document.header.frames, &mut warnings)?;
        let played = sequences.iter().flat_map(|it| &it.frames).map(|&number| &frames[usize::from(number)]);
        if played.map(|frame| frame.boxes.iter().count()).sum::<usize>() > limits::SPRITE_BOXES {
            return Err(frames::too_many_boxes());
        }
        let rate = rate.unwrap_or(MILLISECONDS);
        let held = |&number: &u16| {
            let SpriteFrame { milliseconds, boxes, .. } = &frames[usize::from(number)];
            (rate.frames(MILLISECONDS.seconds(*milliseconds)).max(1), boxes.clone())
        };
        let data = FrameData::new(rate, sequences.iter().map(|it| (&it.name, it.frames.iter().map(held))));
        let mut played_once = sequences.iter().filter(|it| !it.loops);
        let data = data.and_then(|data| played_once.try_fold(data, |data, it| data.once(&it.name)));
        let size = Vec2::new(document.header.width.into(), document.header.height.into());
        Ok(Self { data: data.map_err(refusal)?, size, frames, warnings })
    }
}

/// A sprite's numbers are all finite, so frame data can only find it too large, or its rate bad.
fn refusal(error: Error) -> Problem {
    Problem::new(
        if matches!(error, Error::InClip { .. }) { ProblemKind::OverLimit } else { ProblemKind::BadOption },
        error,
    )
}
