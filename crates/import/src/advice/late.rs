//! Warns of clips whose keys start late, as those that are cut from one long take do.

use crate::error::Quoted;
use crate::graph::{SceneClip, SceneGraph};
use crate::warning::{Warning, WarningKind};

/// A clip may wait this many seconds for its first key: exporters start at frame 1, at as few as 10 a second.
const USUAL_WAIT: f32 = 0.11;

pub(super) fn clips(graph: &SceneGraph, warnings: &mut Vec<Warning>) {
    for clip in &graph.clips {
        let Some(start) = start(clip).filter(|&start| start > USUAL_WAIT) else { continue };
        let (name, end) = (Quoted(&clip.name), clip.duration());
        let message = format!(
            "clip {name} stands still for {start} s before its first key. \
             In code, `clip.trimmed({start:?}..{end:?})` starts there"
        );
        warnings.push(Warning::on_model(WarningKind::LateClip, message));
    }
}

/// The time of the first key that leads to any change. Exporters may key a bone that stays still at time 0.
fn start(clip: &SceneClip) -> Option<f32> {
    let moving = clip.tracks.iter().filter(|track| track.times.len() > 1 && track.constant().is_none());
    let first = moving.map(|track| track.times[0]).reduce(f32::min)?;
    Some(clip.other_keys.as_ref().map_or(first, |keys| first.min(keys.start)))
}
