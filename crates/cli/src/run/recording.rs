//! The page of a scene that has been played.

use std::error::Error;
use std::path::Path;

use hitmask::record::{Names, Recording};

use super::stage::Stage;
use crate::page::Page;
use crate::scene::Scene;
use crate::terminal;

pub fn page_of(file: &Path, scene: &Scene, stage: &Stage) -> Result<Page, Box<dyn Error>> {
    let mut names = Names::default();
    for (actor, name) in stage.actor_names() {
        names.actor(actor, name);
    }
    for (group, name) in scene.groups.iter() {
        names.group(group, name);
    }
    let (recording, mut page) = (Recording::of(stage.world(), &names)?, Page::default());
    page.add(file, &recording);
    let kept = recording.steps().count() as u64;
    if kept < scene.steps {
        let note = format!(
            "The scene is too large for one page, which has only the last {kept} of its {} steps.",
            scene.steps
        );
        terminal::warn(&note);
        page.notes.push(note);
    }
    Ok(page)
}
