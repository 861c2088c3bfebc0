//! The custom properties that an artist puts on a node or a clip.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A node's or a clip's glTF `extras`, which is where Blender exports custom properties. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Extras(Option<Arc<Properties>>);

#[derive(Debug)]
struct Properties {
    json: String,
    plain: BTreeMap<String, PlainValue>,
}

/// A property's value that is no list and no table.
#[derive(Debug)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code))]
pub(crate) enum PlainValue {
    Text(String),
    Number(f64),
    Flag(bool),
}

impl Extras {
    #[cfg(feature = "gltf")]
    pub(crate) fn new(json: String, plain: BTreeMap<String, PlainValue>) -> Self {
        Self(Some(Arc::new(Properties { json, plain })))
    }

    /// All of them as JSON text, if there are any. Parse it for lists and nested values.
    pub fn json(&self) -> Option<&str> {
        Some(&self.0.as_ref()?.json)
    }

    /// The property of this name, if it is text.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let PlainValue::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// The property of this name, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        if let PlainValue::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    /// The property of this name, if it is a boolean or a number: older versions of Blender write 0 and 1.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)? {
            PlainValue::Flag(flag) => Some(*flag),
            PlainValue::Number(number) => Some(*number != 0.0),
            PlainValue::Text(_) => None,
        }
    }

    fn get(&self, key: &str) -> Option<&PlainValue> {
        self.0.as_ref()?.plain.get(key)
    }
}
