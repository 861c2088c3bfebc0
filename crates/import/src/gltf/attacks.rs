//! Reads the windows in which clips strike, and names the empties that mark them.
//!
//! A window is marked by a node named like `ATTACK 0.2-0.35 Punch`, since a name is all that Blender keeps under its
//! default settings: its importer drops an action's properties, and its exporter all others. A clip with no such node
//! may have its windows in the property `hitmask_attack`.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use xxhash_rust::xxh64::xxh64;

use crate::error::Quoted;
use crate::graph::{SceneClip, SceneGraph, split_copy_number};
use crate::warning::{Warning, WarningKind};

const PROPERTY: &str = "hitmask_attack";
const PREFIX: &str = "ATTACK";

/// Blender cuts a name at this many bytes.
const NAME_BYTES: usize = 63;

/// A clip's name that is too long for a marker is cut to this many bytes, and a hash of it follows.
const SHORT_BYTES: usize = 24;

/// A window may end this many seconds after its clip: Blender cuts a clip at a whole frame, at 24 a second by default.
const END_SLACK: f32 = 0.05;

/// A start and an end, in seconds.
type Window = [f32; 2];

/// Gives each clip its windows.
pub(super) fn read(graph: &mut SceneGraph) {
    let (marked, warnings) = markers(graph);
    graph.warnings.extend(warnings);
    for (clip, marked) in graph.clips.iter_mut().zip(marked) {
        let name = Quoted(&clip.name);
        let in_property = windows_in_property(clip).and_then(|windows| checked(windows, clip.duration()));
        let windows = if marked.is_empty() { in_property.clone() } else { checked(marked, clip.duration()) };
        let warning = match (&windows, &in_property) {
            (Err(fault), _) => {
                let message = format!("the attack windows of clip {name} are ignored: {fault}");
                Some(Warning::on_model(WarningKind::BadAttackWindows, message))
            }
            (Ok(windows), Ok(stated)) if stated.is_empty() || stated == windows => None,
            _ => {
                let message = format!("the {PROPERTY} of clip {name} is ignored: its {PREFIX} empties say otherwise");
                let mend = "Delete the property, and keep the windows in the empties' names.";
                Some(Warning::on_model(WarningKind::BadAttackWindows, message).mended_by(mend))
            }
        };
        graph.warnings.extend(warning);
        clip.attack_windows = windows.unwrap_or_default();
    }
}

/// The names of the empties that would mark the windows which a graph has only in its clips' properties.
pub(crate) fn missing_markers(graph: &SceneGraph) -> Vec<String> {
    let (places, (marked, _)) = (clips_by_name(&graph.clips), markers(graph));
    // A marker can name only the first clip of a name.
    let is_wanted = |&(place, clip): &(usize, &SceneClip)| marked[place].is_empty() && places[&clip.name] == place;
    let clips = graph.clips.iter().enumerate().filter(is_wanted);
    clips.flat_map(|(_, clip)| clip.attack_windows.iter().map(|window| marker_name(&clip.name, window))).collect()
}

fn marker_name(clip: &str, window: &Range<f32>) -> String {
    let named = |clip: &str| format!("{PREFIX} {}-{} {clip}", window.start, window.end);
    Some(named(clip)).filter(|name| name.len() <= NAME_BYTES).unwrap_or_else(|| named(&shortened(clip)))
}

fn shortened(clip: &str) -> String {
    format!("{}~{:06x}", &clip[..clip.floor_char_boundary(SHORT_BYTES)], xxh64(clip.as_bytes(), 0) & 0xff_ffff)
}

/// Each clip's place, by its name and by its shortened one. The first of a name wins, as in `Model::clip`.
fn clips_by_name(clips: &[SceneClip]) -> HashMap<String, usize> {
    let places = clips.iter().enumerate().rev();
    places.flat_map(|(place, clip)| [(shortened(&clip.name), place), (clip.name.clone(), place)]).collect()
}

/// The windows that are marked for each clip, in order, and a warning for each marker that cannot be followed.
fn markers(graph: &SceneGraph) -> (Vec<Vec<Window>>, Vec<Warning>) {
    let places = clips_by_name(&graph.clips);
    let (mut marked, mut warnings) = (vec![Vec::new(); graph.clips.len()], Vec::new());
    for node in &graph.nodes {
        let Some((times, clip)) = split_marker(&node.name) else { continue };
        let place = places.get(clip).or_else(|| places.get(split_copy_number(clip).0));
        let (message, mend) = match (window_in_text(times), place) {
            (Some(window), Some(&place)) => {
                marked[place].push(window);
                continue;
            }
            (None, _) => (
                format!("it marks no attack window, because {} is no start and end", Quoted(times)),
                "Give one window, in seconds with a decimal point, as in \"ATTACK 0.2-0.35 Punch\".",
            ),
            (_, None) => (
                format!("it marks no attack window, because no clip is called {}", Quoted(clip)),
                "End its name with the clip's, as `hitmask inspect` shows that.",
            ),
        };
        warnings.push(Warning::on_node(WarningKind::BadAttackWindows, &node.name, message).mended_by(mend));
    }
    for windows in &mut marked {
        windows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        // A figure that is copied in its scene brings its markers along.
        windows.dedup();
    }
    (marked, warnings)
}

/// The times and the clip of a name that is meant as a marker's.
fn split_marker(name: &str) -> Option<(&str, &str)> {
    let (prefix, rest) = name.split_once([' ', '_'])?;
    let (times, clip) = rest.split_once([' ', '_']).unwrap_or((rest, ""));
    let has_times = times.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    // Other objects have names such as `Attack_01`. One in capitals is surely a marker.
    let is_meant = prefix == PREFIX || times.contains('-');
    (prefix.eq_ignore_ascii_case(PREFIX) && has_times && is_meant).then_some((times, clip))
}

fn windows_in_property(clip: &SceneClip) -> Result<Vec<Window>, String> {
    let all: Value = clip.extras.json().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let windows = match all.get(PROPERTY) {
        None => Some(Vec::new()),
        Some(Value::String(text)) => text.split(',').filter(|it| !it.trim().is_empty()).map(window_in_text).collect(),
        Some(Value::Array(items)) => windows_in_list(items),
        Some(_) => None,
    };
    windows.ok_or_else(|| format!("{PROPERTY} is no list of starts and ends"))
}

/// Reads `0.2-0.35`.
fn window_in_text(text: &str) -> Option<Window> {
    let (start, end) = text.split_once('-')?;
    Some([start.trim().parse().ok()?, end.trim().parse().ok()?])
}

/// Reads `[0.2, 0.35, 0.6, 0.8]`, or the same in pairs.
fn windows_in_list(items: &[Value]) -> Option<Vec<Window>> {
    let flat = items.iter().flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
    let times: Vec<f32> = flat.map(|time| Some(time.as_f64()? as f32)).collect::<Option<_>>()?;
    let (windows, rest) = times.as_chunks();
    rest.is_empty().then(|| windows.to_vec())
}

/// The windows of a clip of this duration, or what is wrong with them.
fn checked(windows: Vec<Window>, duration: f32) -> Result<Vec<Range<f32>>, String> {
    let mut earliest = 0.0;
    for &[start, end] in &windows {
        if !(earliest <= start && start < end) {
            return Err(format!("the window from {start} to {end} is empty, out of order or overlaps another"));
        }
        if end > duration + END_SLACK || start >= duration {
            return Err(format!("the window from {start} to {end} ends after the clip, which lasts {duration:.3} s"));
        }
        earliest = end;
    }
    Ok(windows.into_iter().map(|[start, end]| start..end.min(duration)).collect())
}
