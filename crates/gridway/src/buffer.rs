//! Large arrays that are cheap to get and whose refusal is an error.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range, RangeInclusive};

use bytemuck::Pod;

use crate::{Error, Result};

/// An array of plain numbers, which dereferences to a slice.
///
/// Unlike a `Vec`, a large one asks for huge pages, which the system hands out several times
/// faster, and running out of memory gives [`Error::OutOfMemory`]. Its address never changes.
pub struct Buffer<T> {
    memory: Memory,
    /// The bytes of `memory` that are in use. They start on a cache line.
    used: Range<usize>,
    element: PhantomData<T>,
}

enum Memory {
    Heap(Vec<u8>),
    #[cfg(target_os = "linux")]
    Mapped(memmap2::MmapMut),
}

/// A thread keeps its last few freed buffers of these sizes. Fresh pages would cost a program
/// that makes a field in each frame more than the search does.
const SPARE_BYTES: RangeInclusive<usize> = 32 << 10..=12 << 20;
const SPARE_COUNT: usize = 8;
const SPARE_TOTAL: usize = 32 << 20;
const HUGE_PAGE: usize = 2 << 20;

thread_local!(static SPARES: RefCell<Vec<Buffer<u8>>> = const { RefCell::new(Vec::new()) });

impl<T: Pod> Buffer<T> {
    /// `len` zeros. The pages of a large buffer cost nothing until they are touched.
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let Some(mut spare) = (bytes < HUGE_PAGE).then(|| Self::spare(bytes)).flatten() else {
            return Self::fresh(bytes);
        };
        spare.fill(T::zeroed());
        Ok(spare)
    }

    /// `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self> {
        let mut buffer = Self::to_overwrite(len)?;
        buffer.fill(value);
        Ok(buffer)
    }

    /// `len` elements that may hold anything.
    pub(crate) fn to_overwrite(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        Self::spare(bytes).map_or_else(|| Self::fresh(bytes), Ok)
    }

    fn spare(bytes: usize) -> Option<Self> {
        let take = |spares: &RefCell<Vec<Buffer<u8>>>| {
            let mut spares = spares.borrow_mut();
            let place = spares.iter().rposition(|spare| spare.used.len() == bytes)?;
            Some(spares.remove(place).recast())
        };
        if SPARE_BYTES.contains(&bytes) { SPARES.try_with(take).ok()? } else { None }
    }

    fn fresh(bytes: usize) -> Result<Self> {
        let (memory, start) = Memory::zeroed(bytes).ok_or(Error::OutOfMemory { bytes })?;
        Ok(Self { memory, used: start..start + bytes, element: PhantomData })
    }

    /// Makes room for `len` elements in scratch memory. If it has to grow, it is all zeros.
    pub(crate) fn reserve(&mut self, len: usize) -> Result<()> {
        if self.used.len() < len.saturating_mul(size_of::<T>()) {
            *self = Self::default();
            *self = Self::zeroed(len)?;
        }
        Ok(())
    }
}

impl<T> Buffer<T> {
    /// Moves the memory into a buffer of another type, leaving this one empty.
    fn recast<U>(&mut self) -> Buffer<U> {
        let memory = std::mem::replace(&mut self.memory, Memory::Heap(Vec::new()));
        Buffer { memory, used: std::mem::take(&mut self.used), element: PhantomData }
    }
}

impl Memory {
    /// Room for `bytes`, and the offset at which they are aligned.
    fn zeroed(bytes: usize) -> Option<(Self, usize)> {
        #[cfg(target_os = "linux")]
        {
            if bytes >= HUGE_PAGE {
                let padded = bytes.checked_next_multiple_of(HUGE_PAGE)?.checked_add(HUGE_PAGE)?;
                let map = memmap2::MmapMut::map_anon(padded).ok()?;
                // Only a hint: small pages serve as well, more slowly.
                let _ = map.advise(memmap2::Advice::HugePage);
                let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
                return Some((Self::Mapped(map), start));
            }
            if bytes >= 64 << 10 {
                // Small pages cost a fraction as much when they come all at once.
                let map = memmap2::MmapOptions::new().len(bytes).populate().map_anon().ok()?;
                return Some((Self::Mapped(map), 0));
            }
        }
        const CACHE_LINE: usize = 64;
        let heap: Vec<u8> = bytemuck::try_zeroed_vec(bytes.checked_add(CACHE_LINE)?).ok()?;
        let start = heap.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Some((Self::Heap(heap), start))
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if SPARE_BYTES.contains(&self.used.len()) {
            let _ = SPARES.try_with(|spares| {
                // A spare that is itself being dropped finds the list borrowed, and is freed.
                if let Ok(mut spares) = spares.try_borrow_mut() {
                    spares.push(self.recast());
                    while spares.len() > SPARE_COUNT
                        || spares.iter().map(|spare| spare.used.len()).sum::<usize>() > SPARE_TOTAL
                    {
                        spares.remove(0);
                    }
                }
            });
        }
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { memory: Memory::Heap(Vec::new()), used: 0..0, element: PhantomData }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let bytes: &[u8] = match &self.memory {
            Memory::Heap(heap) => heap,
            #[cfg(target_os = "linux")]
            Memory::Mapped(map) => map,
        };
        // Only an empty buffer can be unaligned.
        bytemuck::try_cast_slice(&bytes[self.used.clone()]).unwrap_or_default()
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = match &mut self.memory {
            Memory::Heap(heap) => heap,
            #[cfg(target_os = "linux")]
            Memory::Mapped(map) => map,
        };
        bytemuck::try_cast_slice_mut(&mut bytes[self.used.clone()]).unwrap_or_default()
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// Makes room for `more` items, or fails without ending the process.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let bytes = more.max(items.len()).saturating_mul(size_of::<T>());
    items.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes })
}
