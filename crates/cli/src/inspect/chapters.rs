//! The page of a model or a sprite: its clips, played one after another in a recorded world.

use std::error::Error;
use std::ops::Range;

use hitmask::import::{Sprite, Warning};
use hitmask::record::{Names, Recording};
use hitmask::{Actor, Attack, Clip, FrameRate, Groups, HeldBoxes, HitWorld, Move, Volume, VolumeId};

use super::Arguments;
use super::report::Report;
use crate::page::{self, Chapter, Page, Phases, Picture, Span};

/// The most frames of all clips together: over an hour at 60 a second.
const MOST_FRAMES: u64 = 250_000;

/// Nothing is reported, so the figure's groups do not matter.
const GROUP: Groups = Groups::from_bits_retain(1);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Its first chapter is the model at rest.
pub fn page_of_model(arguments: &Arguments, report: &Report) -> Result<Page> {
    let tree = report.model.tree();
    let rest = Clip::builder(tree).name("At rest").build()?.once();
    let mut studio = Studio::new(arguments, [Volume::tree(tree, GROUP)])?;
    [&rest].into_iter().chain(report.clips).try_for_each(|clip| studio.play(clip, &[]))?;
    studio.finish(report.warnings.iter().copied(), usize::from(!report.clips.is_empty()))
}

pub fn page_of_sprite(arguments: &Arguments, sprite: &Sprite) -> Result<Page> {
    let mut studio = Studio::new(arguments, sprite.frame_data().volumes(GROUP, GROUP, GROUP))?;
    sprite.frame_data().clips().try_for_each(|(clip, held)| studio.play(clip, held))?;
    studio.finish(sprite.warnings(), 0)
}

/// A recorded world with one figure in it.
struct Studio<'a> {
    arguments: &'a Arguments,
    world: HitWorld,
    volumes: Vec<VolumeId>,
    page: Page,
}

impl<'a> Studio<'a> {
    fn new<const N: usize>(arguments: &'a Arguments, volumes: [Volume; N]) -> Result<Self> {
        let mut world = HitWorld::inline();
        world.record(page::recorder())?;
        let (_, volumes) = world.spawn_with(Actor::kinematic(), volumes)?;
        Ok(Self { arguments, world, volumes: volumes.into(), page: Page::default() })
    }

    /// Plays a clip once, as a new chapter.
    fn play(&mut self, clip: &Clip, pictures: &[HeldBoxes]) -> Result<()> {
        let rate = FrameRate(self.arguments.fps);
        let (start, frames) = (self.world.step_count(), u64::from(rate.frames(clip.duration()).max(1)));
        if start + frames > MOST_FRAMES {
            return Err(self.too_long());
        }
        self.volumes.iter().try_for_each(|&volume| self.world.play(volume, &clip.once()))?;
        (0..frames).try_for_each(|_| self.world.step(rate.seconds(1)))?;

        // An edge that is on a frame, but for the rounding of its seconds, goes exactly on it.
        let instant = |seconds: f32| start as f64 + (f64::from(seconds) * f64::from(rate.0) * 100.0).round() / 100.0;
        let span = |seconds: &Range<f32>| Span { from: instant(seconds.start), until: instant(seconds.end) };
        let phases = Move::of(clip).striking([Attack::new(0.0)]).frames(rate);
        self.page.chapters.push(Chapter {
            name: clip.name().to_owned(),
            span: Span { from: start as f64, until: (start + frames) as f64 },
            seconds: clip.duration(),
            loops: clip.loops(),
            frames_per_second: rate.0,
            windows: clip.attack_windows().iter().map(span).collect(),
            frames: phases.map(|it| Phases { startup: it.startup, active: it.active, recovery: it.recovery }),
            pictures: pictures.iter().map(|it| Picture { span: span(&it.seconds), number: it.sprite + 1 }).collect(),
        });
        Ok(())
    }

    /// The page opens on the clip that is asked for, or else on the first that strikes, or else on `usual_chapter`.
    fn finish<'w>(mut self, warnings: impl IntoIterator<Item = &'w Warning>, usual_chapter: usize) -> Result<Page> {
        let recording = Recording::of(&self.world, &Names::default())?;
        if !recording.steps().contains(&1) {
            return Err(self.too_long());
        }
        let chapters = &self.page.chapters;
        let asked = chapters.iter().rposition(|it| Some(&it.name) == self.arguments.clip.as_ref());
        self.page.first_chapter =
            asked.or_else(|| chapters.iter().position(|it| it.frames.is_some())).unwrap_or(usual_chapter);
        self.page.notes = warnings.into_iter().map(|it| format!("Warning: {it}. {}", it.mend())).collect();
        self.page.add(&self.arguments.model, &recording);
        Ok(self.page)
    }

    fn too_long(&self) -> Box<dyn Error> {
        format!("{}: its clips have too many frames for one page. Try a lower --fps", self.arguments.model.display())
            .into()
    }
}
