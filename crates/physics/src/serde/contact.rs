//! The stored form of a contact.

use serde::{Deserialize, Serialize};

use super::{Loaded, Versioned};
use crate::error::Error;
use crate::event::Contact;
use crate::model::checked_vector;
use crate::stored_as;

stored_as!(Contact: StoredContact as Versioned);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contact", deny_unknown_fields)]
struct StoredContact {
    point: [f32; 3],
    normal: [f32; 3],
    #[serde(default)]
    depth: f32,
    /// Of the thing that was hit.
    triangle: Option<u32>,
    /// Of the thing that hit it.
    other_triangle: Option<u32>,
}

impl StoredContact {
    fn of(contact: &Contact) -> Self {
        Self {
            point: contact.point.into(),
            normal: contact.normal.into(),
            depth: contact.depth,
            triangle: contact.triangle(),
            other_triangle: contact.reversed().triangle(),
        }
    }

    fn load(self) -> Loaded<Contact> {
        let Self { point, normal, depth, triangle, other_triangle } = self;
        let (point, normal, triangles) = (point.into(), normal.into(), [other_triangle, triangle]);
        checked_vector(point, "a contact's point")?;
        checked_vector(normal, "a contact's normal")?;
        if !(depth.is_finite() && depth >= 0.0) {
            let (what, expected) = ("a contact's depth", "finite and not negative");
            return Err(Error::BadNumber { what, expected, value: depth }.into());
        }
        if triangles.contains(&Some(u32::MAX)) {
            return Err(format!("a contact's triangle must be below {}", u32::MAX).into());
        }
        Ok(Contact::new(point, normal, depth, triangles))
    }
}
