//! The largest scene that is read. These keep its memory and time in proportion to its file.

pub const FILE_BYTES: u64 = 64 << 20;

/// For the name of an actor, a volume, a group or a clip.
pub const NAME_BYTES: usize = 1024;

pub const PATH_BYTES: usize = 4096;

/// For a list of names or of pairs. Only the file's size limits an array of tables.
pub const LIST_ITEMS: usize = 65_536;

/// How many volumes all the `do`s may change together, since one short `do` can change every volume of an actor.
pub const VOLUME_EDITS: usize = 10_000_000;
