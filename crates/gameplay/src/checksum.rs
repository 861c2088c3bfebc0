//! A hash that is the same on every platform, which `std::hash` does not promise.

use xxhash_rust::xxh64::Xxh64;

pub(crate) struct Checksum(Xxh64);

impl Checksum {
    pub fn of(write: impl FnOnce(&mut Self)) -> u64 {
        let mut sum = Self(Xxh64::new(0));
        write(&mut sum);
        sum.0.digest()
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        numbers.into_iter().for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = impl Into<f64>>) {
        self.numbers(floats.into_iter().map(|float| float.into().to_bits()));
    }

    pub fn optional(&mut self, float: Option<impl Into<f64>>) {
        self.count(float.is_some().into());
        self.floats(float);
    }

    /// Goes before a list, so that its entries cannot be taken for what follows it.
    pub fn count(&mut self, count: usize) {
        self.numbers([count as u64]);
    }

    pub fn text(&mut self, text: &str) {
        self.count(text.len());
        self.0.update(text.as_bytes());
    }
}
