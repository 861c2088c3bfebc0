//! The custom properties that an artist puts on a node or a clip.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A node's or a clip's glTF `extras`, which is where Blender exports custom properties. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Extras(Option<Arc<Properties>>);

#[derive(Debug)]
struct Properties {
    json: String,
    plain: BTreeMap<String, Extra>,
}

/// The value of a custom property that is no list and no table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Extra {
    /// A string.
    Text(String),
    /// An integer or a float.
    Number(f64),
    /// A boolean.
    Flag(bool),
}

impl Extras {
    /// For a loader: all the properties as JSON text, and those that are no list and no table by their names.
    pub fn new(json: String, plain: BTreeMap<String, Extra>) -> Self {
        Self(Some(Arc::new(Properties { json, plain })))
    }

    /// All of them as JSON text, if there are any. Parse it for lists and nested values.
    pub fn json(&self) -> Option<&str> {
        Some(&self.0.as_ref()?.json)
    }

    /// The property of this name, if it is text.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let Extra::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// The property of this name, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        if let Extra::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    /// The property of this name, if it is a boolean or a number: older versions of Blender write 0 and 1.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)? {
            Extra::Flag(flag) => Some(*flag),
            Extra::Number(number) => Some(*number != 0.0),
            Extra::Text(_) => None,
        }
    }

    fn get(&self, key: &str) -> Option<&Extra> {
        self.0.as_ref()?.plain.get(key)
    }
}
