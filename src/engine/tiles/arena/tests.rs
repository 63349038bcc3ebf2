use super::*;
use crate::flight::sorted;
use crate::pattern::Pattern;

const EVERYWHERE: Zone<i32> = Zone { min: (-9, -9), max: (9999, 9999) };

fn cells(arena: &Arena) -> Vec<Cell> {
    let mut cells = Vec::new();
    arena.list_within(EVERYWHERE, &mut cells);
    sorted(cells)
}

fn scatter(rng: &mut fastrand::Rng, side: i64) -> Vec<Cell> {
    let [x, y] = [(); 2].map(|()| Arena::MIDDLE + rng.i64(-30..30));
    (0..side * side / 2)
        .map(|_| Cell::new(x + rng.i64(..).rem_euclid(side), y + rng.i64(0..side)))
        .collect()
}

#[test]
fn a_reused_arena_follows_the_sparse_engine_through_edits_at_every_simd_level() {
    let mut rng = fastrand::Rng::with_seed(15);
    for (level, rule) in crate::platform::simd_levels().into_iter().flat_map(|level| {
        ["B3/S23", "B36/S23", "B2n3/S23-q"].map(|rule| (level, rule.parse::<Rule>().unwrap()))
    }) {
        let mut arena = Arena { simd: level, ..Arena::new(&rule) };
        for _ in 0..4 {
            arena.clear();
            let mut pattern = Pattern::new();
            for turn in 0..12 {
                let (edit, alive) = (scatter(&mut rng, 12), turn % 3 < 2);
                arena.set(edit.iter().copied(), alive);
                let edit: Pattern = edit.into_iter().collect();
                pattern = if alive { &pattern | &edit } else { &pattern - &edit };
                let generations = Arena::ROUND * arena.run(rng.u64(1..6));
                (0..generations).for_each(|_| pattern.step_with(&rule).unwrap());
                assert_eq!(cells(&arena), sorted(&pattern), "{rule} on {level:?}");

                let corner = [(); 2].map(|()| Arena::MIDDLE as i32 + rng.i32(-40..40));
                let zone = Zone::new([0; 2], [rng.i32(0..30), rng.i32(0..30)]).moved(corner);
                let is_inside =
                    |cell| zone.map(i128::from).distance(crate::geometry::Zone::of(cell)) <= 0;
                assert_eq!(arena.is_empty_within(zone), !pattern.iter().any(is_inside));
            }
        }
    }
}

#[test]
fn cells_that_spread_at_the_speed_of_light_overflow_before_they_go_wrong() {
    let rule: Rule = "B2/S".parse().unwrap();
    // A ship of Seeds that moves one cell in each generation.
    for (across, sign) in [(true, 1), (true, -1), (false, 1), (false, -1)] {
        let ship = |time: i64| {
            sorted([(0, 0), (0, 3), (1, 1), (1, 2)].map(|(along, beside)| {
                let (along, beside) =
                    (Arena::MIDDLE + sign * (along + time), Arena::MIDDLE + beside);
                if across { Cell::new(along, beside) } else { Cell::new(beside, along) }
            }))
        };
        let (mut arena, mut time) = (Arena::new(&rule), 0);
        arena.set(ship(0), true);
        while !arena.has_overflowed() {
            assert_eq!(cells(&arena), ship(time));
            time += (Arena::ROUND * arena.run(1)) as i64;
        }
        assert!((600..720).contains(&time), "{time}");
    }
}
