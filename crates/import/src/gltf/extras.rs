//! Reads `extras`, the custom properties of nodes and clips.

use serde_json::Value;
use serde_json::value::RawValue;

use hitmask_physics::{Extra, Extras};

pub(super) fn read(raw: &Option<Box<RawValue>>) -> Extras {
    let Some(json) = raw.as_deref().map(RawValue::get) else { return Extras::default() };
    let plain = |(key, value)| match value {
        Value::String(text) => Some((key, Extra::Text(text))),
        Value::Number(number) => Some((key, Extra::Number(number.as_f64()?))),
        Value::Bool(flag) => Some((key, Extra::Flag(flag))),
        _ => None,
    };
    // Extras may be any JSON. Only an object has properties.
    let properties: serde_json::Map<_, _> = serde_json::from_str(json).unwrap_or_default();
    Extras::new(json.to_owned(), properties.into_iter().filter_map(plain).collect())
}
