//! The version that goes before a form in a binary format.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const VERSION: u8 = 1;

/// A form that may gain fields.
///
/// A text format names its fields, so older data just lacks the new ones. A binary format may only list their values,
/// so there a version comes first, by which a later release can tell how many follow.
pub struct Versioned<Form>(pub Form);

impl<Form: Serialize> Serialize for Versioned<Form> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            (VERSION, &self.0).serialize(serializer)
        }
    }
}

impl<'de, Form: Deserialize<'de>> Deserialize<'de> for Versioned<Form> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Form::deserialize(deserializer).map(Self)
        } else {
            Deserialize::deserialize(deserializer).map(|(KnownVersion, form)| Self(form))
        }
    }
}

/// Refuses another version before its fields are misread.
#[derive(Deserialize)]
#[serde(try_from = "u8")]
struct KnownVersion;

impl TryFrom<u8> for KnownVersion {
    type Error = String;

    fn try_from(version: u8) -> Result<Self, String> {
        match version {
            VERSION => Ok(Self),
            _ => Err(format!("the data has format version {version}, but this release reads version {VERSION}")),
        }
    }
}
