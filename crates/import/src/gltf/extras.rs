//! Reads `extras`, the custom properties of nodes and clips.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::extras::{Extras, PlainValue};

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
