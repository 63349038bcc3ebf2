//! An array for large tables.
//!
//! Unlike a `Vec`, a large buffer is a mapping of its own. It grows without a second copy, costs
//! nothing where it has not been written, goes back to the system when dropped, and asks for huge
//! pages, which spare both page faults and address translations.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Below this size, clearing a huge page costs more than the faults of small ones.
const SMALLEST_MAPPING: usize = HUGE_PAGE / 2;

pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    Mapped { pages: MmapMut, len: usize },
}

impl<T: Pod> Buffer<T> {
    pub(crate) const fn new() -> Self {
        Self::Heap(Vec::new())
    }

    pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
        let bytes = len * size_of::<T>();
        if bytes < SMALLEST_MAPPING {
            let items = bytemuck::try_zeroed_vec(len).map_err(|()| io::ErrorKind::OutOfMemory)?;
            return Ok(Self::Heap(items));
        }
        let pages = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))?;
        // Only advice: a system without huge pages refuses it, and all still works.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped { pages, len })
    }

    /// Changes the length, keeping the items that fit. New items are zero, unless the buffer was
    /// once longer.
    pub(crate) fn resize(&mut self, new_len: usize) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let Self::Mapped { pages, len } = self
            && new_len * size_of::<T>() >= SMALLEST_MAPPING
        {
            remap(pages, (new_len * size_of::<T>()).next_multiple_of(HUGE_PAGE))?;
            *len = new_len;
            return Ok(());
        }
        let mut resized = Self::zeroed(new_len)?;
        let kept = new_len.min(self.len());
        resized[..kept].copy_from_slice(&self[..kept]);
        *self = resized;
        Ok(())
    }

    /// Leaves what follows the last whole huge page to small ones, for a buffer that may never fill.
    pub(crate) fn trim(&mut self) {
        #[cfg(target_os = "linux")]
        if let Self::Mapped { pages, len } = self
            && *len * size_of::<T>() > HUGE_PAGE
        {
            // If it fails, the mapping is as it was.
            _ = remap(pages, *len * size_of::<T>());
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&**self) as u64
    }
}

#[cfg(target_os = "linux")]
fn remap(pages: &mut MmapMut, bytes: usize) -> io::Result<()> {
    // SAFETY: a buffer's mapping is anonymous, so it cannot outgrow a file behind it, and
    // `&mut` proves that nothing points into it.
    #[allow(unsafe_code)]
    unsafe {
        pages.remap(bytes, memmap2::RemapOptions::new().may_move(true))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { pages, len } => bytemuck::cast_slice(&pages[..len * size_of::<T>()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { pages, len } => {
                bytemuck::cast_slice_mut(&mut pages[..*len * size_of::<T>()])
            }
        }
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        match Self::zeroed(self.len()) {
            Ok(mut copy) => {
                copy.copy_from_slice(self);
                copy
            }
            Err(_) => Self::Heap(self.to_vec()),
        }
    }
}

/// Starts to bring `items[index]` into the cache. Any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
pub(crate) fn prefetch_at<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    #[allow(unsafe_code)]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
