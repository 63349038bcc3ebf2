//! The in-place steps never touch the heap. This is a program of its own, for its allocator.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use lifeplane::{game_of_life, grid};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller upholds the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(step: impl FnOnce() -> Result<(), lifeplane::Error>) -> usize {
    let before = ALLOCATIONS.get();
    step().unwrap();
    ALLOCATIONS.get() - before
}

#[test]
fn stepping_in_place_allocates_nothing() {
    let mut wide: Vec<Vec<i32>> =
        (0..40).map(|y| (0..3000).map(|x| (x * y % 7) & 1).collect()).collect();
    assert_eq!(allocations_in(|| game_of_life(&mut wide)), 0);
    assert_eq!(allocations_in(|| game_of_life(&mut [[1u8; 9]; 9])), 0);
    assert_eq!(allocations_in(|| grid::step_one_pass(&mut wide)), 0);
    assert_ne!(allocations_in(|| grid::step_sparse(&mut wide)), 0, "the counter works");
}
