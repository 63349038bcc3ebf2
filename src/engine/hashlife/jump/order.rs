//! Whether nodes are worked out in batches or one by one.
//!
//! Where much is new at once, batches are wide, their cache misses overlap, and threads can share
//! them. Where little is, they hold a few nodes and cost more than they save. So their width is
//! measured as they go, and while it is small they give way to spells of recursion.

/// Batches pay if they hold so many nodes on average. Those that are shared are about half as wide.
const WIDE: u64 = 10;
const WIDE_IF_SHARED: u64 = 5;

/// Among more branches than this, even narrow batches hide enough cache misses to pay.
const MOST_BRANCHES: usize = 800_000;

/// Their width is taken over so many results, or over one part in so many of all so far.
const SHORTEST_WINDOW: u64 = 4096;
const WINDOW_SHARE: u64 = 16;

/// A spell of recursion lasts so many windows.
const SPELL: u64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    Recursion,
    /// Batches that are not known to be wide.
    Batches,
    WideBatches,
}

#[derive(Default)]
pub(super) struct Gauge {
    pub(super) order: Order,
    /// The results before the present spell or window, and the results and batches in it.
    earlier: u64,
    results: u64,
    batches: u64,
}

impl Gauge {
    #[inline(always)]
    pub(super) fn note_batch(&mut self, results: u64, is_alone: bool, branches: usize) {
        (self.results, self.batches) = (self.results + results, self.batches + 1);
        if self.results >= self.window() {
            let wide = if is_alone { WIDE } else { WIDE_IF_SHARED };
            self.begin(match self.results / self.batches {
                width if width >= wide => Order::WideBatches,
                _ if branches > MOST_BRANCHES => Order::Batches,
                _ => Order::Recursion,
            });
        }
    }

    pub(super) fn note_recursion(&mut self, results: u64) {
        self.results += results;
        if self.results >= SPELL * self.window() {
            self.begin(Order::Batches);
        }
    }

    #[inline(always)]
    fn window(&self) -> u64 {
        SHORTEST_WINDOW.max(self.earlier / WINDOW_SHARE)
    }

    fn begin(&mut self, order: Order) {
        *self = Self { order, earlier: self.earlier + self.results, results: 0, batches: 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of a million results that recursion gets, if batches would be so wide.
    fn share_of_recursion(width: u64, branches: usize) -> f64 {
        let (mut gauge, mut by_recursion) = (Gauge::default(), 0);
        for _ in 0..1_000_000 / width {
            if gauge.order == Order::Recursion {
                gauge.note_recursion(width);
                by_recursion += width;
            } else {
                gauge.note_batch(width, true, branches);
            }
        }
        by_recursion as f64 / 1e6
    }

    #[test]
    fn narrow_batches_give_way_to_recursion_in_a_small_store() {
        assert!(share_of_recursion(WIDE - 1, 0) > 0.75);
        assert!(share_of_recursion(WIDE, 0) < 0.02);
        assert!(share_of_recursion(1, MOST_BRANCHES + 1) < 0.02);
    }
}
