//! Reads the plain values of a NIF file.
//! Nothing is allocated for a count before the bytes behind it are known to exist.

use std::fmt;

use glamx::Vec3;

use crate::error::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub [u8; 4]);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|part| part.to_string()).join("."))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub file: &'a [u8],
    pub at: usize,
    pub version: Version,
    pub block_count: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.file[self.at..]
    }

    /// A fault in the value of `size` bytes that was just read.
    pub fn fault(&self, size: usize, message: impl fmt::Display) -> Problem {
        Problem::malformed(message).at_byte(self.at - size)
    }

    pub fn take(&mut self, size: usize) -> Result<&'a [u8]> {
        let left = self.rest().len();
        let short =
            || self.fault(0, format_args!("the file is truncated: {size} bytes are needed, and {left} are left"));
        let bytes = self.rest().get(..size).ok_or_else(short)?;
        self.at += size;
        Ok(bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn has_wide_bools(&self) -> bool {
        self.version <= Version([4, 0, 0, 2])
    }

    pub fn bool(&mut self) -> Result<bool> {
        Ok(self.take(if self.has_wide_bools() { 4 } else { 1 })?.iter().any(|&byte| byte != 0))
    }

    pub fn f32(&mut self) -> Result<f32> {
        let number = f32::from_le_bytes(self.array()?);
        if number.is_finite() { Ok(number) } else { Err(self.fault(4, "a number is not finite")) }
    }

    pub fn vec3(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    /// A count of things that take at least `size` bytes each.
    pub fn count(&mut self, size: usize, what: &str) -> Result<usize> {
        let count = self.u32()? as usize;
        if count > self.rest().len() / size {
            return Err(
                self.fault(4, format_args!("{count} {what} do not fit in the file: it is truncated or damaged"))
            );
        }
        Ok(count)
    }

    /// The format states no encoding. What is not UTF-8 is taken as Latin-1, which loses no byte.
    pub fn string(&mut self) -> Result<String> {
        let length = self.count(1, "letters")?;
        let bytes = self.take(length)?;
        let bytes = &bytes[..length - bytes.iter().rev().take_while(|&&byte| byte == 0).count()];
        Ok(str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned))
    }

    /// The index of a block, or none.
    pub fn link(&mut self) -> Result<Option<usize>> {
        match self.u32()? {
            u32::MAX => Ok(None),
            index if (index as usize) < self.block_count => Ok(Some(index as usize)),
            index => Err(self.fault(4, format_args!("there is no block {index}: the file has {}", self.block_count))),
        }
    }

    /// The same, but one that names no block counts as none.
    pub fn lenient_link(&mut self) -> Result<Option<usize>> {
        Ok(Some(self.u32()? as usize).filter(|&index| index < self.block_count))
    }

    /// A counted list of links, some of which may be empty.
    pub fn slots(&mut self, what: &str) -> Result<Vec<Option<usize>>> {
        (0..self.count(4, what)?).map(|_| self.link()).collect()
    }

    /// The same without the empty ones.
    pub fn links(&mut self, what: &str) -> Result<Vec<usize>> {
        Ok(self.slots(what)?.into_iter().flatten().collect())
    }
}
