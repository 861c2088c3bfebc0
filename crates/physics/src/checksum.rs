//! A hash that is the same on every platform and with every compiler, which `std::hash` does not promise.
//!
//! The world and `Combat` both write their checksums with it.

use glamx::{Pose3, Quat, Vec3};
use xxhash_rust::xxh64::Xxh64;

use crate::group::Groups;
use crate::handle::{ActorId, ActorSlot, NodeId, VolumeId, VolumeSlot, Weapon};
use crate::tables::Slot;

/// A hash that is being written.
pub struct Checksum(Xxh64);

/// Something that can go into a [`Checksum`].
pub trait Summed {
    /// Writes all of it.
    fn add_to(&self, sum: &mut Checksum);
}

impl Checksum {
    /// The hash of what `write` adds.
    pub fn of(write: impl FnOnce(&mut Self)) -> u64 {
        let mut sum = Self(Xxh64::new(0));
        write(&mut sum);
        sum.0.digest()
    }

    /// Adds one value.
    #[inline]
    pub fn add(&mut self, value: impl Summed) -> &mut Self {
        value.add_to(self);
        self
    }

    /// Adds a list and then its length, so that its entries cannot be taken for what follows.
    pub fn add_all(&mut self, values: impl IntoIterator<Item: Summed>) -> &mut Self {
        let count = values.into_iter().map(|value| value.add_to(self)).count();
        self.add(count)
    }
}

macro_rules! summed_as_bytes {
    ($($number:ty),*) => {$(
        impl Summed for $number {
            #[inline]
            fn add_to(&self, sum: &mut Checksum) {
                sum.0.update(&self.to_le_bytes());
            }
        }
    )*};
}

summed_as_bytes!(u8, i8, u16, i32, u32, u64, f32, f64);

/// Sums each type as the simpler value that it converts to.
macro_rules! summed_as {
    ($($type:ty: $convert:expr,)*) => {$(
        impl Summed for $type {
            #[inline]
            fn add_to(&self, sum: &mut Checksum) {
                sum.add($convert(*self));
            }
        }
    )*};
}

summed_as! {
    bool: u8::from,
    usize: |number| number as u64,
    Vec3: <[f32; 3]>::from,
    Quat: <[f32; 4]>::from,
    Pose3: |pose: Pose3| (pose.translation, pose.rotation),
    Groups: |groups: Groups| groups.bits(),
    ActorId: ActorId::to_bits,
    VolumeId: VolumeId::to_bits,
    NodeId: NodeId::index,
    ActorSlot: ActorSlot::index,
    VolumeSlot: VolumeSlot::index,
}

impl Summed for Weapon {
    fn add_to(&self, sum: &mut Checksum) {
        match self {
            Self::Actor(actor) => sum.add(false).add(actor),
            Self::Volume(volume) => sum.add(true).add(volume),
        };
    }
}

impl Summed for str {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.len()).0.update(self.as_bytes());
    }
}

impl<T: Summed + ?Sized> Summed for &T {
    #[inline]
    fn add_to(&self, sum: &mut Checksum) {
        T::add_to(self, sum);
    }
}

impl<T: Summed> Summed for Option<T> {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.is_some());
        self.iter().for_each(|value| value.add_to(sum));
    }
}

impl<T: Summed, const N: usize> Summed for [T; N] {
    #[inline]
    fn add_to(&self, sum: &mut Checksum) {
        self.iter().for_each(|value| value.add_to(sum));
    }
}

impl<A: Summed, B: Summed> Summed for (A, B) {
    #[inline]
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.0).add(&self.1);
    }
}
