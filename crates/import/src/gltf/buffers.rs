//! Fetches buffers when they are first needed: from the binary chunk, from a data URI, or from beside the model.

use std::borrow::Cow;
use std::collections::HashMap;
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
    /// The views that were compressed, by their indices.
    unpacked: HashMap<usize, Vec<u8>>,
    /// The size of the model's file and of the others that have been read.
    pub bytes_read: usize,
    /// The size of all that compressed data has been unpacked to.
    pub bytes_unpacked: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, beside: Beside<'a>, file_size: usize) -> Self {
        let (fetched, unpacked) = (vec![None; document.buffers.len()], HashMap::new());
        Self { document, binary, beside, fetched, unpacked, bytes_read: file_size, bytes_unpacked: 0 }
    }

    /// How many more bytes the model may have.
    pub fn room(&self) -> usize {
        limits::FILE_BYTES.saturating_sub(self.bytes_read + self.bytes_unpacked)
    }

    /// Counts bytes that are about to be unpacked toward the limit on the model's size.
    pub fn count_unpacked(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.room() {
            return Err(Problem::over_limit("the model's unpacked size in bytes", limits::FILE_BYTES));
        }
        self.bytes_unpacked += bytes;
        Ok(())
    }

    /// The bytes of a buffer view, unpacked if they are compressed, and its stride if it has one.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = entry(&self.document.views, index, "buffer view")?;
        let Some(meshopt) = &view.extensions.meshopt else {
            let bytes = self.slice(index, view.buffer, view.byte_offset.unwrap_or(0), view.byte_length)?;
            return Ok((bytes, view.byte_stride));
        };
        if !self.unpacked.contains_key(&index) {
            self.count_unpacked(meshopt.unpacked_size())?;
            let stream = self.slice(index, meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
            let fault = |what| Problem::malformed(format_args!("the meshopt stream of buffer view {index} {what}"));
            let bytes = meshopt.unpack(stream).map_err(fault)?;
            self.unpacked.insert(index, bytes);
        }
        Ok((&self.unpacked[&index], view.byte_stride))
    }

    /// The part of a buffer that a view names.
    fn slice(&mut self, view: usize, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let bytes = self.buffer(buffer)?;
        bytes.get(size(offset)..).and_then(|rest| rest.get(..size(length))).ok_or_else(|| {
            let end = bytes.len();
            Problem::malformed(format_args!("buffer view {view} runs past the end of buffer {buffer}, at byte {end}"))
        })
    }

    pub fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let buffer = entry(&self.document.buffers, index, "buffer")?;
        if self.fetched[index].is_none() {
            let bytes = match (&buffer.uri, self.binary) {
                (Some(uri), _) => Cow::Owned(self.fetch(uri, "buffer")?),
                (None, Some(binary)) if index == 0 => Cow::Borrowed(binary),
                (None, _) => return Err(Problem::malformed(format_args!("buffer {index} has no data"))),
            };
            let (stated, length) = (buffer.byte_length, bytes.len());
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
                if bytes.len() > self.room() {
                    return Err(too_large());
                }
                self.bytes_read += bytes.len();
                return Ok(bytes.clone());
            }
        };
        let unreadable = |error| Problem::new(ProblemKind::Unreadable, format_args!("cannot read {what}: {error}"));
        let folder = folder.canonicalize().map_err(unreadable)?;
        // With its links followed, the path may lead out after all.
        let path = folder.join(relative).canonicalize().map_err(unreadable)?;
        if !path.starts_with(&folder) {
            return Err(outside());
        }
        let bytes = read_file(&path, self.room(), &what)?;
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
