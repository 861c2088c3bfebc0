//! Writes small NIF files for the tests.

pub const OLD: [u8; 4] = [4, 0, 0, 2];
pub const NEW: [u8; 4] = [4, 2, 2, 0];

pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn list(numbers: &[i32]) -> Vec<u8> {
    [words(&[numbers.len() as i32]), words(numbers)].concat()
}

pub fn string(text: impl AsRef<[u8]>) -> Vec<u8> {
    [&words(&[text.as_ref().len() as i32]), text.as_ref()].concat()
}

pub fn bound(code: i32, numbers: &[f32]) -> Vec<u8> {
    [words(&[code]), floats(numbers)].concat()
}

pub struct Nif {
    version: [u8; 4],
    pub blocks: Vec<Vec<u8>>,
    /// The position of the objects that are added from now on.
    pub at: [f32; 3],
    /// Their first block of extra data.
    pub extra: i32,
}

impl Nif {
    pub fn new(version: [u8; 4]) -> Self {
        Self { version, blocks: Vec::new(), at: [0.0; 3], extra: -1 }
    }

    pub fn block(&mut self, kind: &str, fields: &[Vec<u8>]) -> &mut Self {
        self.blocks.push([string(kind), fields.concat()].concat());
        self
    }

    fn bool(&self, value: bool) -> Vec<u8> {
        vec![u8::from(value) * 0x70; if self.version == OLD { 4 } else { 1 }]
    }

    /// With flag N, and no bound if `bound` is empty.
    fn object(&self, name: &[u8], bound: &[u8]) -> Vec<u8> {
        let rotation_scale_velocity = floats(&[1., 0., 0., 0., 1., 0., 0., 0., 1., 1., 0., 0., 0.]);
        let start = [
            string(name),
            words(&[self.extra, -1]),
            shorts(&[0]),
            floats(&self.at),
            rotation_scale_velocity,
            list(&[]),
        ];
        [start.concat(), self.bool(!bound.is_empty()), bound.to_vec()].concat()
    }

    pub fn node(&mut self, kind: &str, name: impl AsRef<[u8]>, bound: &[u8], children: &[i32]) -> &mut Self {
        self.block(kind, &[self.object(name.as_ref(), bound), list(children), list(&[])])
    }

    pub fn shape(&mut self, name: &str, data: i32, skin: i32) -> &mut Self {
        self.block("NiTriStrips", &[self.object(name.as_bytes(), &[]), words(&[data, skin])])
    }

    /// Strips over the corners of a box with these half sides, with two sets of texture coordinates.
    pub fn strips(&mut self, half: [f32; 3], strip: &[u16]) -> &mut Self {
        let corners: Vec<_> = (0..24).map(|i| half[i % 3] * [-1.0, 1.0][(i / 3) >> (i % 3) & 1]).collect();
        let (yes, no) = (self.bool(true), self.bool(false));
        let has_sets = if self.version == OLD { yes.clone() } else { Vec::new() };
        let vertices = [shorts(&[8]), yes, floats(&corners), no.clone(), vec![0; 16], no, shorts(&[2]), has_sets];
        self.block(
            "NiTriStripsData",
            &[vertices.concat(), vec![0; 128], shorts(&[999, 1, strip.len() as u16]), shorts(strip)],
        )
    }

    pub fn bytes(&self, roots: &[i32]) -> Vec<u8> {
        let line = format!("NetImmerse File Format, Version {}\n", self.version.map(|part| part.to_string()).join("."));
        let numbers = words(&[i32::from_be_bytes(self.version), self.blocks.len() as i32]);
        [line.into_bytes(), numbers, self.blocks.concat(), list(roots)].concat()
    }
}
