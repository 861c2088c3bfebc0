//! Finds actors and volumes by name.

use std::collections::HashMap;

use super::field::{Field, Result, Table};
use crate::spelling::not_among;

/// The places of the names in a list, which may be long.
#[derive(Default)]
pub(super) struct Names<'a> {
    places: HashMap<&'a str, usize>,
    in_order: Vec<&'a str>,
}

impl<'a> FromIterator<&'a str> for Names<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let in_order = Vec::from_iter(names);
        Self { places: in_order.iter().copied().zip(0..).collect(), in_order }
    }
}

impl<'a> Names<'a> {
    /// Adds the table's `name`, which must be new.
    pub fn add(&mut self, noun: &str, table: &Table<'a>) -> Result<String> {
        let field = table.required("name")?;
        let name = field.name()?;
        if self.places.insert(name, self.in_order.len()).is_some() {
            return Err(field.fault(format_args!("an earlier {noun} has the same name")));
        }
        self.in_order.push(name);
        Ok(name.to_owned())
    }

    /// The place of the name that a field holds.
    pub fn find(&self, noun: &str, field: &Field) -> Result<usize> {
        let name = field.name()?;
        let unknown = || field.fault(not_among(noun, name, self.in_order.iter().copied()));
        self.places.get(name).copied().ok_or_else(unknown)
    }
}
