//! Reads `extras`, and the attack windows that an animator marks in a clip's.

use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::extras::{Extras, PlainValue};

const ATTACK_KEY: &str = "hitmask_attack";

/// A window may end this many seconds after its clip, since an animator rounds the time of the last frame.
const END_SLACK: f32 = 0.01;

pub(super) fn read(raw: &Option<Box<RawValue>>) -> Extras {
    let Some(json) = raw.as_deref().map(RawValue::get) else { return Extras::default() };
    let plain = |(key, value)| match value {
        Value::String(text) => Some((key, PlainValue::Text(text))),
        Value::Number(number) => Some((key, PlainValue::Number(number.as_f64()?))),
        Value::Bool(flag) => Some((key, PlainValue::Flag(flag))),
        _ => None,
    };
    // Extras may be any JSON. Only an object has properties.
    let properties: serde_json::Map<_, _> = serde_json::from_str(json).unwrap_or_default();
    Extras::new(json.to_owned(), properties.into_iter().filter_map(plain).collect())
}

/// The windows of a clip of this duration, or what is wrong with them.
pub(super) fn attack_windows(extras: &Extras, duration: f32) -> Result<Vec<Range<f32>>, String> {
    let all: Value = extras.json().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let Some(value) = all.get(ATTACK_KEY) else { return Ok(Vec::new()) };
    let windows = match value {
        Value::String(text) => windows_in_text(text),
        Value::Array(items) => windows_in_list(items),
        _ => None,
    };
    let windows = windows.ok_or_else(|| format!("{ATTACK_KEY} is no list of starts and ends"))?;
    let mut earliest = 0.0;
    for &[start, end] in &windows {
        if !(earliest <= start && start < end) {
            return Err(format!("the window from {start} to {end} is empty or out of order"));
        }
        if end > duration + END_SLACK || start >= duration {
            return Err(format!("the window from {start} to {end} ends after the clip, which lasts {duration:.3} s"));
        }
        earliest = end;
    }
    Ok(windows.into_iter().map(|[start, end]| start..end.min(duration)).collect())
}

/// Reads `0.2-0.35, 0.6-0.8`.
fn windows_in_text(text: &str) -> Option<Vec<[f32; 2]>> {
    let window = |window: &str| {
        let (start, end) = window.split_once('-')?;
        Some([start.trim().parse().ok()?, end.trim().parse().ok()?])
    };
    text.split(',').filter(|window| !window.trim().is_empty()).map(window).collect()
}

/// Reads `[0.2, 0.35, 0.6, 0.8]`, or the same in pairs.
fn windows_in_list(items: &[Value]) -> Option<Vec<[f32; 2]>> {
    let flat = items.iter().flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
    let times: Vec<f32> = flat.map(|time| Some(time.as_f64()? as f32)).collect::<Option<_>>()?;
    let (windows, rest) = times.as_chunks();
    rest.is_empty().then(|| windows.to_vec())
}
