//! The values of a TOML file, each with what an error about it has to say: its line, its actor and its volume.

use std::fmt::Display;

use hitmask::{Quat, Vec3};
use toml::de::{DeTable, DeValue};

/// A fault at one place in a scene's text.
#[derive(Debug)]
pub struct Fault {
    /// In bytes.
    pub offset: usize,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

/// A value of any type.
#[derive(Clone)]
pub struct Field<'a> {
    value: &'a DeValue<'a>,
    offset: usize,
    key: &'a str,
    /// Whose it is, such as `actor "hero": `.
    context: String,
}

/// A table, whose keys are read by name.
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    offset: usize,
    context: String,
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>) -> Self {
        Self { entries, offset: 0, context: String::new() }
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { offset: self.offset, message: format!("{}{message}", self.context) }
    }

    /// Has later faults name this as what they are about.
    pub fn about(&mut self, noun: &str, name: &str) {
        self.context += &format!("{noun} {}: ", quoted(name));
    }

    /// Like [`about`](Self::about), with the table's own `name` if it has one.
    pub fn named(mut self, noun: &str) -> Self {
        if let Some(name) = self.get("name").and_then(|name| name.value.as_str()) {
            self.about(noun, name);
        }
        self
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
        Some(Field { value: value.get_ref(), offset: value.span().start, key, context: self.context.clone() })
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
        field.list()?.iter().map(Field::table).collect()
    }
}

impl<'a> Field<'a> {
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { offset: self.offset, message: format!("{}`{}`: {message}", self.context, self.key) }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.value {
            DeValue::String(text) => format!("the text {}", quoted(text)),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            other => format!("a {}", other.type_str()),
        };
        self.fault(format_args!("expected {what}, but found {found}"))
    }

    fn table(&self) -> Result<Table<'a>> {
        let entries = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { entries, offset: self.offset, context: self.context.clone() })
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn list(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list in brackets"))?;
        Ok(items.iter().map(|item| Self { value: item.get_ref(), offset: item.span().start, ..self.clone() }).collect())
    }

    /// A list of exactly `N`.
    pub fn items<const N: usize>(&self, what: &str) -> Result<[Self; N]> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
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
        let (name, names) = (self.text()?, names.into_iter());
        names.clone().position(|known| known == name).ok_or_else(|| self.fault(not_among(noun, name, names)))
    }
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", crate::terminal::Safe(name))
}

/// Says that a name is unknown, with a near match if there is one, or else with the choices if they are few.
pub fn not_among<'n>(noun: &str, name: &str, known: impl IntoIterator<Item = &'n str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |known: &str| strsim::jaro(&name.to_lowercase(), &known.to_lowercase());
    let nearest = known.iter().rev().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    let help = match nearest {
        Some((likeness, near)) if likeness > 0.75 => format!("; did you mean {}?", quoted(near)),
        Some(_) if known.len() <= 20 => {
            format!("; the choices are {}", known.iter().map(|known| quoted(known)).collect::<Vec<_>>().join(", "))
        }
        Some(_) => String::new(),
        None => "; there are none".to_owned(),
    };
    format!("unknown {noun} {}{help}", quoted(name))
}
