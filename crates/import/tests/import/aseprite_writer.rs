//! Writes Aseprite files for the tests, chunk by chunk.

use std::io::Write;

use flate2::write::ZlibEncoder;

pub const GROUP: u16 = 1;
pub const TILE_MAP: u16 = 2;

/// A file's frames, each with its milliseconds and its chunks.
pub struct Aseprite {
    size: [u16; 2],
    /// The bits in a pixel. With 8, the index 7 is the transparent one.
    pub depth: u16,
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

/// A slice's first frame, and its x, y, width and height from then on.
pub type Key = (u32, [i32; 4]);

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[i32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// With its length before it.
fn block(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as i32 + 4]), body].concat()
}

impl Aseprite {
    pub fn new(size: [u16; 2], durations: &[u16]) -> Self {
        Self { size, depth: 32, frames: durations.iter().map(|&duration| (duration, Vec::new())).collect() }
    }

    pub fn chunk(mut self, frame: usize, kind: u16, parts: &[Vec<u8>]) -> Self {
        self.frames[frame].1.push(block(&[words(&[kind]), parts.concat()]));
        self
    }

    pub fn slice(self, name: &str, keys: &[Key], pivot: Option<[i32; 2]>) -> Self {
        let key = |(frame, place): &Key| {
            [longs(&[*frame as i32]), longs(place), pivot.map_or(vec![], |it| longs(&it))].concat()
        };
        let head = longs(&[keys.len() as i32, 2 * i32::from(pivot.is_some()), 0]);
        self.chunk(0, 0x2022, &[head, text(name), keys.iter().flat_map(key).collect()])
    }

    /// The directions are forward, reverse, ping-pong and ping-pong in reverse, from 0.
    pub fn tag(self, name: &str, frames: [u16; 2], direction: u8, repeats: u16) -> Self {
        let tag = [words(&frames), vec![direction], words(&[repeats]), vec![0; 10], text(name)].concat();
        self.chunk(0, 0x2018, &[words(&[1]), vec![0; 8], tag])
    }

    /// It is hidden, unless its flags say otherwise. One of tiles has the tile set 0.
    pub fn layer(self, name: &str, [flags, kind, level]: [u16; 3]) -> Self {
        let tiles = if kind == TILE_MAP { longs(&[0]) } else { vec![] };
        self.chunk(0, 0x2004, &[words(&[flags, kind, level, 0, 0, 0]), vec![255, 0, 0, 0], text(name), tiles])
    }

    pub fn tile_set(self, size: [u16; 2]) -> Self {
        self.chunk(0, 0x2023, &[longs(&[0, 4, 2]), words(&size), vec![0; 16], text("tiles")])
    }

    /// Its rows have `#` where there is paint.
    pub fn cel(self, place: [u16; 2], at: [i16; 2], rows: &[&str]) -> Self {
        let pixel = |mark: char| match (self.depth, mark == '#') {
            (8, is_painted) => vec![if is_painted { 0 } else { 7 }],
            (depth, is_painted) => [vec![9; usize::from(depth / 8 - 1)], vec![128 * u8::from(is_painted)]].concat(),
        };
        let pixels: Vec<u8> = rows.concat().chars().flat_map(pixel).collect();
        self.cel_of(place, at, 2, [words(&[rows[0].len() as u16, rows.len() as u16]), packed(&pixels)].concat())
    }

    pub fn tiles(self, place: [u16; 2], at: [i16; 2], rows: &[&str]) -> Self {
        let tiles: Vec<i32> = rows.concat().chars().map(|mark| i32::from(mark == '#') | i32::MIN).collect();
        let head = [words(&[rows[0].len() as u16, rows.len() as u16, 32]), longs(&[0x1FFF_FFFF, 0, 0, 0]), vec![0; 10]];
        self.cel_of(place, at, 3, [head.concat(), packed(&longs(&tiles))].concat())
    }

    pub fn link(self, place: [u16; 2], to_frame: u16) -> Self {
        self.cel_of(place, [0; 2], 1, words(&[to_frame]))
    }

    pub fn cel_of(self, [layer, frame]: [u16; 2], [x, y]: [i16; 2], kind: u16, content: Vec<u8>) -> Self {
        let head = [words(&[layer, x as u16, y as u16]), vec![255], words(&[kind]), vec![0; 7]];
        self.chunk(frame.into(), 0x2005, &[head.concat(), content])
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut header = [words(&[0xA5E0, self.frames.len() as u16]), words(&self.size), words(&[self.depth])].concat();
        header.resize(124, 0);
        header[24] = 7;
        let frame = |(duration, chunks): &(u16, Vec<Vec<u8>>)| {
            block(&[
                words(&[0xF1FA, chunks.len() as u16, *duration, 0]),
                longs(&[chunks.len() as i32]),
                chunks.concat(),
            ])
        };
        block(&[header, self.frames.iter().flat_map(frame).collect()])
    }
}
