//! The stored format, behind the `serde` feature. The gameplay crate stores its types by the same means.
//!
//! No public type derives serde's traits. Each has a *form*: a private struct whose fields are the format. Released
//! data must load for ever, so never rename, reorder or remove a form's fields or variants. A new field needs a
//! default, for text formats, and a new version, for binary ones.

mod contact;
mod groups;
mod handles;
mod pose;
mod version;

pub use pose::StoredPose;
pub use version::{Grown, Versioned, Versioned2};

/// A value made from its form, or the reason why the form is not valid.
pub type Loaded<T> = Result<T, Box<dyn std::error::Error>>;

/// Implements serde's traits for a type, through a form that has `fn of(&Type) -> Self` and
/// `fn load(self) -> Loaded<Type>`.
///
/// A form that may gain fields is given as `Form as Versioned`, and one that has as `Form as Versioned2`.
#[doc(hidden)]
#[macro_export]
macro_rules! stored_as {
    ($type:ty: $form:ident $(as $wrapper:ident)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                // What would not load is not saved: JSON writes a NaN as `null`, which reads as "left out".
                let _ = $form::of(self).load().map_err(serde::ser::Error::custom)?;
                let form = $form::of(self);
                $(let form = $wrapper(form);)?
                serde::Serialize::serialize(&form, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let form = serde::Deserialize::deserialize(deserializer)?;
                $(let $wrapper(form) = form;)?
                $form::load(form).map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Declares a form that has gained fields, and the form that it had in version 1.
#[doc(hidden)]
#[macro_export]
macro_rules! grown_form {
    (
        struct $form:ident from $first:ident as $name:literal { $($(#[$old_attribute:meta])* $old:ident: $old_type:ty,)* }
        added { $($(#[$new_attribute:meta])* $new:ident: $new_type:ty,)* }
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename = $name, deny_unknown_fields)]
        struct $form {
            $($(#[$old_attribute])* $old: $old_type,)*
            $($(#[$new_attribute])* #[serde(default)] $new: $new_type,)*
        }

        #[derive(serde::Deserialize)]
        #[serde(rename = $name, deny_unknown_fields)]
        struct $first {
            $($(#[$old_attribute])* $old: $old_type,)*
        }

        impl $crate::serde::Grown for $form {
            type First = $first;

            fn grow(first: $first) -> Self {
                Self { $($old: first.$old,)* $($new: Default::default(),)* }
            }
        }
    };
}
