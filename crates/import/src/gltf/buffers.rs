//! Fetches buffers when they are first needed: from the binary chunk, from a data URI, or from beside the model.

use std::borrow::Cow;
use std::path::{Component, Path};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::document::{Document, entry};
use crate::error::{Problem, ProblemKind, Quoted, Result};
use crate::file::{Beside, read_file, too_large};
use crate::limits;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary: Option<&'a [u8]>,
    beside: Beside<'a>,
    fetched: Vec<Option<Cow<'a, [u8]>>>,
    /// The size of the model's file and of the others that have been read.
    pub bytes_read: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, beside: Beside<'a>, file_size: usize) -> Self {
        Self { document, binary, beside, fetched: vec![None; document.buffers.len()], bytes_read: file_size }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = entry(&self.document.views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer.value())?;
        let start = size(view.byte_offset.map_or(0, |offset| offset.0));
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..size(view.byte_length.0))).ok_or_else(|| {
            let (number, length) = (view.buffer.value(), buffer.len());
            Problem::malformed(format_args!(
                "buffer view {index} runs past the end of buffer {number}, at byte {length}"
            ))
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    pub fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let buffer = entry(&self.document.buffers, index, "buffer")?;
        if self.fetched[index].is_none() {
            let bytes = match (&buffer.uri, self.binary) {
                (Some(uri), _) => Cow::Owned(self.fetch(uri, "buffer")?),
                (None, Some(binary)) if index == 0 => Cow::Borrowed(binary),
                (None, _) => return Err(Problem::malformed(format_args!("buffer {index} has no data"))),
            };
            let (stated, length) = (buffer.byte_length.0, bytes.len());
            if length < size(stated) {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
                let name = name.map_or_else(|| index.to_string(), |uri| Quoted(uri).to_string());
                let message = format!("buffer {name} is truncated: it ends at byte {length} of {stated}");
                return Err(Problem::malformed(message));
            }
            self.fetched[index] = Some(bytes);
        }
        Ok(self.fetched[index].as_deref().unwrap_or_default())
    }

    /// The bytes that a URI names. Errors call them a `noun`.
    pub fn fetch(&mut self, uri: &str, noun: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            return embedded(data);
        }
        let what = format!("{noun} {}", Quoted(uri));
        let refused = |why: &str| Problem::new(ProblemKind::Unsupported, format_args!("{what} is not read: {why}"));
        let outside = || refused("only files in or under the model's folder are");
        let relative = relative_path(uri).ok_or_else(outside)?;
        let folder = match self.beside {
            Beside::Nothing => return Err(refused("a model that is loaded from bytes must embed its buffers")),
            Beside::Folder(folder) => folder,
            Beside::Given(files) => {
                let bytes = files.get(&relative).ok_or_else(|| refused("it was not given with the model"))?;
                self.bytes_read += bytes.len();
                return if self.bytes_read > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes.clone()) };
            }
        };
        let unreadable = |error| Problem::new(ProblemKind::Unreadable, format_args!("cannot read {what}: {error}"));
        let folder = folder.canonicalize().map_err(unreadable)?;
        // With its links followed, the path may lead out after all.
        let path = folder.join(relative).canonicalize().map_err(unreadable)?;
        if !path.starts_with(&folder) {
            return Err(outside());
        }
        let bytes = read_file(&path, limits::FILE_BYTES.saturating_sub(self.bytes_read), &what)?;
        self.bytes_read += bytes.len();
        Ok(bytes)
    }
}

/// A size from the file. One that this machine cannot address fails every check of bounds.
pub(super) fn size(stated: u64) -> usize {
    usize::try_from(stated).unwrap_or(usize::MAX)
}

/// The path that a URI names, relative to the model's folder. `None` if it has a scheme, or leads out of that folder.
pub(super) fn relative_path(uri: &str) -> Option<String> {
    let decoded = percent_decode_str(uri).decode_utf8().unwrap_or(Cow::Borrowed(uri));
    // Exporters on Windows have been known to write their own separator.
    let relative = decoded.replace('\\', "/");
    let has_scheme = uri.split('/').next().is_some_and(|first| first.contains(':'));
    (!has_scheme && stays_inside(Path::new(&relative))).then_some(relative)
}

fn stays_inside(path: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}

fn embedded(data: &str) -> Result<Vec<u8>> {
    let bad =
        |cause: &dyn std::fmt::Display| Problem::malformed(format_args!("an embedded buffer is damaged: {cause}"));
    let (kind, payload) = data.split_once(',').ok_or_else(|| bad(&"its URI has no comma"))?;
    let payload: Cow<[u8]> = percent_decode_str(payload).into();
    if kind.ends_with(";base64") {
        BASE64.decode(payload).map_err(|error| bad(&error))
    } else {
        Ok(payload.into_owned())
    }
}
