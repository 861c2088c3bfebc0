//! Parses the top-level keys of a glTF file's JSON, an entry at a time, so that a fault names its entry and its byte.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Problem, Result};

pub(super) struct TopLevel<'a> {
    file: &'a [u8],
    fields: BTreeMap<String, &'a RawValue>,
}

impl<'a> TopLevel<'a> {
    /// `text` lies within `file`.
    pub fn parse(file: &'a [u8], text: &'a [u8]) -> Result<Self> {
        Ok(Self { file, fields: parse_within(file, text, "the JSON")? })
    }

    pub fn value<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.fields.get(key).map(|raw| self.entry(raw, key)).transpose()
    }

    pub fn list<T: DeserializeOwned>(&self, key: &str, limit: usize) -> Result<Vec<T>> {
        let Some(list) = self.fields.get(key) else { return Ok(Vec::new()) };
        let entries: Vec<&RawValue> = parse_within(self.file, list.get().as_bytes(), key)?;
        if entries.len() > limit {
            return Err(Problem::over_limit(&format!("the number of {key}"), limit));
        }
        entries.into_iter().enumerate().map(|(index, raw)| self.entry(raw, format_args!("{key}[{index}]"))).collect()
    }

    /// glTF lets an integer be written `8.0`, which serde refuses.
    /// So an entry that fails is tried again with those mended.
    fn entry<T: DeserializeOwned>(&self, raw: &RawValue, what: impl Display) -> Result<T> {
        parse_within(self.file, raw.get().as_bytes(), what).or_else(|problem| {
            let mended = serde_json::from_str(raw.get()).map(with_integers).and_then(serde_json::from_value);
            mended.map_err(|_| problem)
        })
    }
}

fn with_integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, with_integers(value))).collect(),
        _ => value.as_f64().filter(|&number| f64::from(number as u32) == number).map_or(value, |it| (it as u32).into()),
    }
}

fn parse_within<'a, T: Deserialize<'a>>(file: &[u8], text: &'a [u8], what: impl Display) -> Result<T> {
    serde_json::from_slice(text).map_err(|error| {
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset =
            text.as_ptr().addr() - file.as_ptr().addr() + lines.map(<[u8]>::len).sum::<usize>() + error.column();
        // The error's own line and column count from the start of the entry, which would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is truncated" } else { cause };
        Problem::malformed(format_args!("cannot read {what}: {cause:.300}")).at_byte(offset)
    })
}
