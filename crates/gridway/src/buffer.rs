//! Large arrays that are cheap to get and whose refusal is an error.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

use crate::{Error, Result};

/// An array of plain numbers, which dereferences to a slice.
///
/// Unlike a `Vec`, a large one asks for huge pages, which the system hands out several times
/// faster, and running out of memory gives [`Error::OutOfMemory`]. Its address never changes.
pub struct Buffer<T> {
    memory: Memory<T>,
    /// The aligned part of `memory`, in elements.
    used: Range<usize>,
}

enum Memory<T> {
    Heap(Vec<T>),
    #[cfg(target_os = "linux")]
    Mapped(memmap2::MmapMut),
}

const CACHE_LINE: usize = 64;

impl<T: Pod> Buffer<T> {
    /// `len` zeros. The pages of a large buffer cost nothing until they are touched.
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let refused = Error::OutOfMemory { bytes };
        #[cfg(target_os = "linux")]
        {
            const HUGE_PAGE: usize = 2 << 20;
            if bytes >= HUGE_PAGE && size_of::<T>().is_power_of_two() {
                let padded = bytes.saturating_add(2 * HUGE_PAGE) / HUGE_PAGE * HUGE_PAGE;
                let map = memmap2::MmapMut::map_anon(padded).map_err(|_| refused)?;
                // Only a hint: small pages serve as well, more slowly.
                let _ = map.advise(memmap2::Advice::HugePage);
                let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE / size_of::<T>();
                return Ok(Self { memory: Memory::Mapped(map), used: start..start + len });
            }
        }
        let size = size_of::<T>().max(1);
        let heap: Vec<T> = bytemuck::try_zeroed_vec(len.saturating_add(CACHE_LINE / size))
            .map_err(|()| refused)?;
        let start = heap.as_ptr().addr().wrapping_neg() % CACHE_LINE / size;
        Ok(Self { memory: Memory::Heap(heap), used: start..start + len })
    }

    /// `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self> {
        let mut buffer = Self::zeroed(len)?;
        buffer.fill(value);
        Ok(buffer)
    }

    /// Makes room for `len` elements in scratch memory, whose contents do not matter.
    pub(crate) fn reserve(&mut self, len: usize) -> Result<()> {
        if self.used.len() < len {
            *self = Self::default();
            *self = Self::zeroed(len)?;
        }
        Ok(())
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { memory: Memory::Heap(Vec::new()), used: 0..0 }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let all: &[T] = match &self.memory {
            Memory::Heap(heap) => heap,
            #[cfg(target_os = "linux")]
            Memory::Mapped(map) => bytemuck::cast_slice(map),
        };
        &all[self.used.clone()]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let all: &mut [T] = match &mut self.memory {
            Memory::Heap(heap) => heap,
            #[cfg(target_os = "linux")]
            Memory::Mapped(map) => bytemuck::cast_slice_mut(map),
        };
        &mut all[self.used.clone()]
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
