//! The version that goes before a form in a binary format.
//!
//! A text format names its fields, so older data just lacks the new ones. A binary format may only list their values,
//! so there a version comes first, by which a later release can tell how many follow.

use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A form that may gain fields.
pub struct Versioned<Form>(pub Form);

/// A form that has gained some.
pub struct Versioned2<Form>(pub Form);

/// The form of version 2.
pub trait Grown {
    /// That of version 1.
    type First: DeserializeOwned;

    /// Gives each new field its default.
    fn grow(first: Self::First) -> Self;
}

impl<Form: Serialize> Serialize for Versioned<Form> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(1, &self.0, serializer)
    }
}

impl<Form: Serialize> Serialize for Versioned2<Form> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(2, &self.0, serializer)
    }
}

impl<'de, Form: DeserializeOwned> Deserialize<'de> for Versioned<Form> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader::<Form, Form> { latest: 1, grow: |form| form }.read(deserializer).map(Self)
    }
}

impl<'de, Form: DeserializeOwned + Grown> Deserialize<'de> for Versioned2<Form> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader { latest: 2, grow: Form::grow }.read(deserializer).map(Self)
    }
}

fn write<S: Serializer>(version: u8, form: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() { form.serialize(serializer) } else { (version, form).serialize(serializer) }
}

/// Refuses an unknown version before its fields are misread.
struct Reader<First, Form> {
    latest: u8,
    grow: fn(First) -> Form,
}

impl<First: DeserializeOwned, Form: DeserializeOwned> Reader<First, Form> {
    fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<Form, D::Error> {
        if deserializer.is_human_readable() {
            Form::deserialize(deserializer)
        } else {
            deserializer.deserialize_tuple(2, self)
        }
    }
}

impl<'de, First: DeserializeOwned, Form: DeserializeOwned> Visitor<'de> for Reader<First, Form> {
    type Value = Form;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a format version and the data")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut both: A) -> Result<Form, A::Error> {
        let form = match both.next_element::<u8>()?.ok_or_else(|| Error::invalid_length(0, &self))? {
            1 => both.next_element()?.map(self.grow),
            version if version == self.latest => both.next_element()?,
            version => {
                let latest = self.latest;
                let cause =
                    format!("the data has format version {version}, but this release reads up to version {latest}");
                return Err(Error::custom(cause));
            }
        };
        form.ok_or_else(|| Error::invalid_length(1, &self))
    }
}
