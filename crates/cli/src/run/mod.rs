//! `hitmask run`: plays a scene as a game would, with a listener for the events and a poller for the masks.

mod output;
mod recording;
mod stage;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::mpsc;

use hitmask::{Filter, HitWorld, Poller};

use crate::page;
use crate::saving::{Destination, PAGE};
use crate::scene::Scene;
use crate::terminal;
use output::{Line, Printer};
use stage::Stage;

/// The command line of `hitmask run`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scene, a TOML file.
    scene: PathBuf,
    /// Prints one JSON object a line.
    #[arg(long)]
    json: bool,
    /// Runs without the callback thread. The output is the same.
    #[arg(long)]
    inline: bool,
    /// Also writes a web page on which to watch the scene.
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> crate::Outcome {
    let page = arguments.html.as_ref().map(|path| Destination::new(path, PAGE, [&arguments.scene])).transpose()?;
    let scene = Scene::load(&arguments.scene)?;
    if page.is_some() && scene.steps == 0 {
        return Err(format!("{}: the scene has no steps for a page to show", arguments.scene.display()).into());
    }
    scene.warnings.iter().for_each(|warning| terminal::warn(warning));
    let mut world = if arguments.inline { HitWorld::inline() } else { HitWorld::new() };
    if page.is_some() {
        world.record(page::recorder())?;
    }
    let (sender, events) = mpsc::channel();
    // The receiver outlives the listener, so a send cannot fail.
    let _listener = world.bus().listen(Filter::all(), move |event| drop(sender.send(event.clone())));
    let mut poller = Poller::with_event_capacity(&world, 0);
    let mut stage = Stage::new(&scene, world)?;
    let out = terminal::Patient { out: std::io::stdout().lock(), outlasts_reader: page.is_some() };
    let mut printer = Printer::new(BufWriter::new(out), arguments.json);
    let mut shots = scene.shots.iter().peekable();

    for step in 1..=scene.steps {
        stage.play(step)?;
        for event in events.try_iter() {
            Line::of_event(&event, &stage).map(|line| printer.print(step, &line)).transpose()?;
        }
        if step % scene.poll_every == 0 {
            let edged = poller.poll().changed().filter(|hits| !(hits.entered_mask() | hits.exited_mask()).is_empty());
            let mut polled: Vec<_> = edged.filter_map(|hits| Some((stage.place_of(hits.actor())?, hits))).collect();
            polled.sort_by_key(|(place, _)| *place);
            for (place, hits) in polled {
                printer.print(step, &Line::of_poll(&scene.actors[place].name, &hits, &scene.groups))?;
            }
        }
        while let Some(shot) = shots.next_if(|shot| shot.step == step) {
            let (hit, clamped) = stage.shoot(shot)?;
            printer.print(step, &Line::of_shot(&shot.name, hit.as_ref(), clamped, &stage))?;
        }
    }
    printer.finish(scene.steps)?.flush()?;
    page.map_or(Ok(()), |page| page.save(&recording::page_of(&arguments.scene, &scene, &stage)?.html()?))
}
