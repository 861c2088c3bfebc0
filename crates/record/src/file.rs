//! The file: one line that gives its version, and then its [content](crate::format) as JSON in gzip.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use hitmask_physics::tape::Replay;
use hitmask_physics::{Error, HitWorld};

use crate::format::Content;
use crate::{Fault, Names, RecordingError, export, write_whole};

/// The first line, before its version.
const HEADING: &[u8] = b"hitmask recording ";

pub(crate) const VERSION: u64 = 1;

/// The most JSON that a recording may hold. A browser can make no longer string.
pub(crate) const MOST_BYTES: usize = 500_000_000;

/// The last seconds of a world and its fights, ready to be saved.
#[derive(Clone, PartialEq, Eq)]
pub struct Recording {
    bytes: Vec<u8>,
    steps: RangeInclusive<u64>,
}

impl Recording {
    /// All that the world has [recorded](HitWorld::record) so far. The world goes on recording.
    ///
    /// This works out why each swing missed those that it came near, so it takes far longer than a step.
    ///
    /// # Errors
    ///
    /// [`Error::NothingRecorded`], or [`Error::OverLimit`] if it comes to over 500 MB before it is packed.
    pub fn of(world: &HitWorld, names: &Names) -> Result<Self, Error> {
        let too_large = Error::OverLimit { what: "the size of a recording in bytes", limit: MOST_BYTES };
        let content = export::content(&Replay::of(world)?, names);
        let json = serde_json::to_vec(&content).ok();
        let packed = json.filter(|json| json.len() <= MOST_BYTES).and_then(|json| pack(&json).ok());
        packed.map(|bytes| Self::new(bytes, &content)).ok_or(too_large)
    }

    /// Reads a file, and checks all of it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is no recording or one of a later version, is cut short, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        read(path).map_err(|fault| RecordingError { path: path.into(), fault })
    }

    /// Writes it to a file, which by custom ends in `.hitmask`.
    ///
    /// # Errors
    ///
    /// If that cannot be written. A file that was there is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), RecordingError> {
        let path = path.as_ref();
        write_whole(path, &self.bytes, true)
            .map_err(|error| RecordingError { path: path.into(), fault: Fault::Unwritable(error) })
    }

    /// The steps that it has, by the world's [numbers](HitWorld::step_count) for them.
    pub fn steps(&self) -> RangeInclusive<u64> {
        self.steps.clone()
    }

    /// The bytes of its file, to send or to offer for download.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn new(bytes: Vec<u8>, Content { first_step, seconds, .. }: &Content) -> Self {
        Self { bytes, steps: *first_step..=first_step.saturating_add(seconds.len() as u64 - 2) }
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recording(steps {:?}, {} bytes)", self.steps, self.bytes.len())
    }
}

fn pack(json: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = GzEncoder::new([HEADING, format!("{VERSION}\n").as_bytes()].concat(), Compression::fast());
    packer.write_all(json)?;
    packer.finish()
}

fn read(path: &Path) -> Result<Recording, Fault> {
    let (mut file, mut bytes) = (BufReader::new(File::open(path).map_err(Fault::Unreadable)?), Vec::new());
    // Another kind of file is refused before the rest of it is read.
    file.by_ref().take(HEADING.len() as u64 + 20).read_until(b'\n', &mut bytes).map_err(Fault::Unreadable)?;
    check_heading(&bytes)?;
    let heading = bytes.len();
    file.take(MOST_BYTES as u64).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;

    let (mut rest, mut json) = (&bytes[heading..], Vec::new());
    GzDecoder::new(&mut rest).take(MOST_BYTES as u64 + 1).read_to_end(&mut json).map_err(|error| {
        match error.kind() {
            ErrorKind::UnexpectedEof => Fault::CutShort,
            _ => Fault::Damaged(error.to_string()),
        }
    })?;
    if json.len() > MOST_BYTES {
        return Err(Fault::TooLarge);
    }
    if !rest.is_empty() {
        return Err(Fault::Damaged("there is more after its end".into()));
    }
    let content: Content = serde_json::from_slice(&json).map_err(|error| Fault::Damaged(error.to_string()))?;
    content.check().map_err(|what| Fault::Damaged(what.into()))?;
    Ok(Recording::new(bytes, &content))
}

fn check_heading(line: &[u8]) -> Result<(), Fault> {
    let Some(rest) = line.strip_prefix(HEADING) else {
        return Err(if HEADING.starts_with(line) { Fault::CutShort } else { Fault::NotARecording });
    };
    let Some(version) = rest.strip_suffix(b"\n") else { return Err(Fault::CutShort) };
    match String::from_utf8_lossy(version).parse() {
        Ok(VERSION) => Ok(()),
        Ok(later) if later > VERSION => Err(Fault::LaterVersion(later)),
        _ if version.ends_with(b"\r") => Err(Fault::Damaged("its line ends were changed, as if it were text".into())),
        _ => Err(Fault::Damaged("its first line gives no version".into())),
    }
}
