//! Why a recording could not be read or written.

use std::path::PathBuf;

use crate::file::{MOST_BYTES, VERSION};

/// A recording's file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
#[non_exhaustive]
pub struct RecordingError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a recording's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The system could not read it.
    #[error("cannot read the recording: {0}")]
    Unreadable(std::io::Error),
    /// The system could not write it.
    #[error("cannot write the recording: {0}")]
    Unwritable(std::io::Error),
    /// It is some other kind of file.
    #[error("this is not a hitmask recording")]
    NotARecording,
    /// A later release wrote it.
    #[error("the recording is of version {0}, and this hitmask reads up to version {VERSION}: upgrade hitmask")]
    LaterVersion(u64),
    /// Its end is missing.
    #[error("the recording is cut short")]
    CutShort,
    /// Some of it has been changed.
    #[error("the recording is damaged: {0}")]
    Damaged(String),
    /// It is over the limit.
    #[error("the recording is over the limit of {} MB, unpacked", MOST_BYTES / 1_000_000)]
    TooLarge,
}
