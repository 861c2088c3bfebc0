//! Each recorded volume's last record, in chunks that a snapshot shares until one of their records is replaced.

use std::sync::Arc;

use super::Record;
use crate::handle::VolumeSlot;
use crate::tables::{self, Slot};

const CHUNK: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Latest {
    chunks: Vec<Option<Arc<[Option<Record>; CHUNK]>>>,
    len: usize,
}

impl Latest {
    #[inline]
    pub fn get(&self, volume: VolumeSlot) -> Option<&Record> {
        self.chunks.get(volume.index() / CHUNK)?.as_ref()?[volume.index() % CHUNK].as_ref()
    }

    pub fn replace(&mut self, volume: VolumeSlot, record: Option<Record>) -> Option<Record> {
        let chunk = tables::row(&mut self.chunks, volume.index() / CHUNK).get_or_insert_default();
        let place = &mut Arc::make_mut(chunk)[volume.index() % CHUNK];
        self.len = self.len + usize::from(record.is_some()) - usize::from(place.is_some());
        std::mem::replace(place, record)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.chunks.iter().flatten().flat_map(|chunk| chunk.iter().flatten())
    }
}
