//! The values of a TOML file, each with what an error about it has to say: its line, its actor and its volume.

use std::fmt::{self, Display};

use hitmask::{Quat, Vec3};
use toml::de::{DeTable, DeValue};

use super::limits;
use crate::spelling::{excerpt, not_among, quoted};

/// A fault at one place in a scene's text.
#[derive(Debug)]
pub struct Fault {
    /// In bytes.
    pub offset: usize,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

/// Whose a value is. It displays as the start of an error, such as `actor "hero": `.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub actor: Option<&'a str>,
    pub volume: Option<&'a str>,
}

impl Display for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.actor.iter().try_for_each(|name| write!(f, "actor {}: ", quoted(name)))?;
        self.volume.iter().try_for_each(|name| write!(f, "volume {}: ", quoted(name)))
    }
}

/// A value of any type.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    value: &'a DeValue<'a>,
    offset: usize,
    key: &'a str,
    context: Context<'a>,
}

/// A table, whose keys are read by name.
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    offset: usize,
    pub context: Context<'a>,
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>) -> Self {
        Self { entries, offset: 0, context: Context::default() }
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { offset: self.offset, message: format!("{}{message}", self.context) }
    }

    /// The table's `name` before it is checked, for faults to say whose they are.
    pub fn stated_name(&self) -> Option<&'a str> {
        self.get("name")?.value.as_str()
    }

    /// Refuses any other key.
    pub fn allow(&self, lists: &[&[&str]]) -> Result<()> {
        let known = lists.concat();
        let unknown = self.entries.keys().filter(|key| !known.contains(&&**key.get_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        Err(Fault { offset: key.span().start, ..self.fault(not_among("key", key.get_ref(), known)) })
    }

    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        let value = self.entries.get(key)?;
        Some(Field { value: value.get_ref(), offset: value.span().start, key, context: self.context })
    }

    pub fn required(&self, key: &'a str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| self.fault(format_args!("`{key}` is missing")))
    }

    pub fn optional<T>(&self, key: &'a str, read: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The tables of an array that may be absent.
    pub fn tables(&self, key: &'a str) -> Result<Vec<Table<'a>>> {
        let Some(field) = self.get(key) else { return Ok(Vec::new()) };
        if field.value.is_table() {
            return Err(field.fault("must be an array of tables: write [[double brackets]], or [{ ... }]"));
        }
        field.elements()?.map(|item| item.table()).collect()
    }
}

impl<'a> Field<'a> {
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { offset: self.offset, message: format!("{}`{}`: {message}", self.context, self.key) }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.value {
            DeValue::String(text) => format!("the text {}", quoted(text)),
            DeValue::Integer(number) => excerpt(&number.to_string()),
            DeValue::Float(number) => excerpt(&number.to_string()),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            other => format!("a {}", other.type_str()),
        };
        self.fault(format_args!("expected {what}, but found {found}"))
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let entries = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { entries, offset: self.offset, context: self.context })
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// Text that is not empty, and no longer than `most_bytes`.
    fn text(&self, what: &str, most_bytes: usize) -> Result<&'a str> {
        let text = self.value.as_str().ok_or_else(|| self.expected("text in quotes"))?;
        match text.len() {
            0 => Err(self.fault(format_args!("{what} cannot be empty"))),
            bytes if bytes > most_bytes => {
                Err(self.fault(format_args!("{what} of {bytes} bytes is over the limit of {most_bytes}")))
            }
            _ => Ok(text),
        }
    }

    pub fn name(&self) -> Result<&'a str> {
        self.text("a name", limits::NAME_BYTES)
    }

    /// Either separator works on any system, so that a scene can be sent to anyone.
    pub fn path(&self) -> Result<String> {
        Ok(self.text("a path", limits::PATH_BYTES)?.replace('\\', "/"))
    }

    fn elements(&self) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let (list, items) = (*self, self.value.as_array().ok_or_else(|| self.expected("a list in brackets"))?);
        Ok(items.iter().map(move |item| Self { value: item.get_ref(), offset: item.span().start, ..list }))
    }

    pub fn list(&self) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let items = self.elements()?;
        if items.len() > limits::LIST_ITEMS {
            let (count, limit) = (items.len(), limits::LIST_ITEMS);
            return Err(self.fault(format_args!("a list of {count} is over the limit of {limit}")));
        }
        Ok(items)
    }

    /// A list of exactly `N`.
    pub fn items<const N: usize>(&self, what: &str) -> Result<[Self; N]> {
        let items = self.list().ok().and_then(|items| Vec::from_iter(items).try_into().ok());
        items.ok_or_else(|| self.expected(&format!("a list of {N} {what}")))
    }

    /// A number that is finite in the single precision that the world works in.
    pub fn number(&self) -> Result<f64> {
        let number = match self.value {
            DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(real) => real.as_str().parse().ok(),
            _ => return Err(self.expected("a number")),
        };
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    /// A number that is not negative.
    pub fn amount(&self) -> Result<f64> {
        Some(self.number()?).filter(|&number| number >= 0.0).ok_or_else(|| self.expected("zero or more"))
    }

    /// A whole number, which may be written `6.0`.
    pub fn count(&self, least: u32) -> Result<u64> {
        let range = f64::from(least)..=f64::from(u32::MAX);
        let count = self.number().ok().filter(|number| number.fract() == 0.0 && range.contains(number));
        count
            .map(|count| count as u64)
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {}", u32::MAX)))
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items::<N>("numbers")?) {
            *number = item.number()? as f32;
        }
        Ok(numbers)
    }

    pub fn vector(&self) -> Result<Vec3> {
        self.numbers().map(Vec3::from_array)
    }

    /// An axis times an angle in degrees.
    pub fn rotation(&self) -> Result<Quat> {
        let turn = self.vector()?.as_dvec3();
        // Whole turns come off in double precision, so that the last of many is as exact as the first.
        let angle = (turn.length() % 360.0).to_radians();
        Ok(turn.try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis.as_vec3(), angle as f32)))
    }

    /// The place of this name in a list.
    pub fn one_of<'n>(&self, noun: &str, names: impl IntoIterator<Item = &'n str, IntoIter: Clone>) -> Result<usize> {
        let (name, names) = (self.name()?, names.into_iter());
        names.clone().position(|known| known == name).ok_or_else(|| self.fault(not_among(noun, name, names)))
    }
}
