//! Hensel's letters, which name the arrangements of a cell's live neighbours.

use super::{Neighbourhood, Table};
use crate::geometry::Symmetry;

/// One example of each arrangement of one to four neighbours, top row first. Five to seven are
/// the complements of three to one, under the same letters.
const EXAMPLES: [(char, u16); 31] = [
    ('c', 0b100_000_000),
    ('e', 0b010_000_000),
    ('a', 0b110_000_000),
    ('c', 0b101_000_000),
    ('e', 0b010_100_000),
    ('i', 0b010_000_010),
    ('k', 0b100_001_000),
    ('n', 0b100_000_001),
    ('a', 0b110_100_000),
    ('c', 0b101_000_100),
    ('e', 0b010_101_000),
    ('i', 0b111_000_000),
    ('j', 0b110_001_000),
    ('k', 0b100_001_010),
    ('n', 0b110_000_100),
    ('q', 0b110_000_001),
    ('r', 0b110_000_010),
    ('y', 0b101_000_010),
    ('a', 0b111_100_000),
    ('c', 0b101_000_101),
    ('e', 0b010_101_010),
    ('i', 0b110_000_110),
    ('j', 0b110_001_010),
    ('k', 0b110_001_100),
    ('n', 0b111_000_100),
    ('q', 0b110_100_001),
    ('r', 0b110_101_000),
    ('t', 0b111_000_010),
    ('w', 0b110_001_001),
    ('y', 0b110_000_101),
    ('z', 0b110_000_011),
];

const RING: u16 = 0b111_101_111;

/// The letters of a neighbour count in alphabetical order, each with the neighbourhoods that it
/// stands for, whatever the centre.
pub(super) fn classes(count: u32) -> impl Iterator<Item = (char, Table)> {
    let has_count = move |(_, cells): &(char, u16)| cells.count_ones() == count.min(8 - count);
    EXAMPLES.into_iter().filter(has_count).map(move |(letter, cells)| {
        let example = Neighbourhood(if count > 4 { cells ^ RING } else { cells });
        let mut class = Table::NONE;
        for image in Symmetry::ALL.map(|symmetry| example.transformed(symmetry)) {
            class.insert(image);
            class.insert(Neighbourhood(image.0 | Neighbourhood::CENTRE.0));
        }
        (letter, class)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_of_a_count_partition_it() {
        for count in 1..8 {
            let all = Table::from_fn(|cells| cells.count() == count);
            assert_eq!(classes(count).fold(Table::NONE, |union, (_, class)| union | class), all);
            assert_eq!(classes(count).map(|(_, class)| class.len()).sum::<u32>(), all.len());
        }
    }
}
