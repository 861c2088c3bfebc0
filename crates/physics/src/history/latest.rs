//! Each recorded volume's last record, in chunks that a snapshot shares until one of their records is replaced.

use std::sync::Arc;

use super::Record;
use crate::handle::VolumeSlot;
use crate::tables::{self, Slot};

const CHUNK: usize = 32;

/// `None` until something is put in it.
type Chunk<T> = Option<Arc<[T; CHUNK]>>;

#[derive(Clone, Default)]
pub(super) struct Latest {
    /// Chunks of chunks, so that replacing a record copies little even in a vast world.
    chunks: Arc<Vec<Chunk<Chunk<Option<Record>>>>>,
    len: usize,
}

/// A volume's place at each level of the chunks.
#[inline]
fn places(volume: VolumeSlot) -> [usize; 3] {
    [volume.index() / (CHUNK * CHUNK), volume.index() / CHUNK % CHUNK, volume.index() % CHUNK]
}

impl Latest {
    #[inline]
    pub fn get(&self, volume: VolumeSlot) -> Option<&Record> {
        let [outer, inner, place] = places(volume);
        self.chunks.get(outer)?.as_ref()?[inner].as_ref()?[place].as_ref()
    }

    pub fn replace(&mut self, volume: VolumeSlot, record: Option<Record>) -> Option<Record> {
        let [outer, inner, place] = places(volume);
        let chunks = Arc::make_mut(tables::row(Arc::make_mut(&mut self.chunks), outer).get_or_insert_default());
        let place = &mut Arc::make_mut(chunks[inner].get_or_insert_default())[place];
        self.len = self.len + usize::from(record.is_some()) - usize::from(place.is_some());
        std::mem::replace(place, record)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.chunks.iter().flatten().flat_map(|chunks| chunks.iter().flatten()).flat_map(|chunk| chunk.iter().flatten())
    }
}
