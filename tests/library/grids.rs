//! Rules with B0, and grids with twisted edges.

use lifeplane::analysis::Identity;
use lifeplane::{
    BigUint, Control, Engine, Error, Format, Options, Pattern, Rule, Universe, Warning, grid,
};

use crate::support::*;

type Board = Vec<Vec<bool>>;

/// What lies at a place on a grid or beyond its edge, written out for each kind of grid.
fn lying_at(grid: &str, (u, v): (i64, i64), (w, h): (i64, i64)) -> (i64, i64) {
    let (beside, beyond) = (!(0..w).contains(&u), !(0..h).contains(&v));
    let (u, v) = match grid {
        "C{w},{h}" | "S{w}" if beside && beyond => (u.clamp(0, w - 1), v.clamp(0, h - 1)),
        "T{w}+3,{h}" if beyond => (if v < 0 { u - 3 } else { u + 3 }, v),
        "T{w},{h}-1" if beside => (u, if u < 0 { v + 1 } else { v - 1 }),
        "K{w}*,{h}" | "C{w},{h}" if beyond => (w - 1 - u, v),
        "K{w},{h}" | "C{w},{h}" if beside => (u, h - 1 - v),
        "K{w}*+1,{h}" if beyond => (w - 2 - u, v),
        "K{w},{h}*+1" if beside => (u, h - 2 - v),
        "S{w}" if beyond => (if v < 0 { 0 } else { w - 1 }, u),
        "S{w}" if beside => (v, if u < 0 { 0 } else { w - 1 }),
        _ => (u, v),
    };
    (u.rem_euclid(w), v.rem_euclid(h))
}

/// One generation of the true cells, background and all.
fn plain_step(board: &Board, rule: Rule, grid: &str) -> Board {
    let (w, h) = (board[0].len() as i64, board.len() as i64);
    let counts = [rule.births().unwrap(), rule.survivals().unwrap()];
    let next = |u: i64, v: i64| {
        let around = (0..9)
            .filter(|&at| at != 4)
            .map(|at| lying_at(grid, (u + at % 3 - 1, v + at / 3 - 1), (w, h)));
        let live = around.filter(|&(u, v)| board[v as usize][u as usize]).count() as u8;
        counts[usize::from(board[v as usize][u as usize])].contains(&live)
    };
    (0..h).map(|v| (0..w).map(|u| next(u, v)).collect()).collect()
}

#[test]
fn both_engines_follow_the_plain_rules_on_every_grid_of_every_size() {
    let grids = [
        "T{w},{h}",
        "T{w}+3,{h}",
        "T{w},{h}-1",
        "K{w}*,{h}",
        "K{w},{h}",
        "K{w}*+1,{h}",
        "K{w},{h}*+1",
        "C{w},{h}",
        "S{w}",
    ];
    // Each rule comes with whether its background is alive in even generations, and in odd ones.
    let rules = [
        ("B34/S34", [false; 2]),
        ("B135/S026", [false; 2]),
        ("B026/S1", [false, true]),
        ("B036/S238", [true; 2]),
    ];
    let mut rng = fastrand::Rng::with_seed(18);
    for (grid, (name, background)) in grids.iter().flat_map(|grid| rules.map(|it| (grid, it))) {
        for (w, h) in [(1, 1), (1, 2), (2, 1), (2, 2), (3, 4), (6, 3), (23, 22), (50, 26)] {
            let h = if grid.starts_with('S') { w } else { h };
            let text = format!("{name}:{grid}")
                .replace("{w}", &w.to_string())
                .replace("{h}", &h.to_string());
            let is_odd_side =
                (grid.contains("{w}*+") && w % 2 == 1) || (grid.contains("{h}*+") && h % 2 == 1);
            let Ok(rule) = text.parse::<Rule>() else {
                assert!(is_odd_side, "{text}");
                continue;
            };
            let mut board: Board = (0..h).map(|_| (0..w).map(|_| rng.bool()).collect()).collect();
            let listed = |board: &Board, time: u64| {
                let differs = |row: &Vec<bool>| {
                    row.iter().map(|&it| it != background[time as usize % 2]).collect()
                };
                let rows: Board = board.iter().map(differs).collect();
                Pattern::from_grid_at(&rows, (-(w / 2), -(h / 2))).unwrap()
            };
            let mut universes = [Engine::Sparse, Engine::Tiles].map(|it| {
                Universe::new_with(listed(&board, 0), rule, Options::new().engine(it)).unwrap()
            });
            let mut time = 0;
            for generations in [1, 4, 1, 4, 9, 2] {
                (0..generations).for_each(|_| board = plain_step(&board, rule, grid));
                time += generations;
                for universe in &mut universes {
                    universe.advance(generations).unwrap();
                    assert_eq!(
                        universe.to_pattern().unwrap(),
                        listed(&board, time),
                        "{text} at {time} on {}",
                        universe.engine()
                    );
                }
            }
        }
    }
}

#[test]
fn a_strobing_rule_keeps_its_parity_through_engines_copies_files_and_uneven_steps() {
    for text in ["B03/S23", "B017/S01", "B013/S02V", "B01e2-a/S1c23", "B026/S1:P40,33"] {
        let (rule, start) = (rule(text), soup(3, 20));
        let mut expected = start.generations(rule).map(Result::unwrap).skip(1);
        let mut universe = Universe::new(start.clone(), rule);
        for (turn, generations) in [4, 1, 4, 1, 4, 3, 8, 1, 1, 5, 16, 1].into_iter().enumerate() {
            universe.advance(generations).unwrap();
            let cells = expected.nth(generations as usize - 1).unwrap();
            assert_eq!(universe.to_pattern().unwrap(), cells, "{text}, turn {turn}");
            match turn {
                6 => universe = load(&written(&universe, Format::Macrocell)),
                7 => universe.set_engine(Engine::Sparse).unwrap(),
                8 => universe = load(&written(&universe, Format::Rle)).translated(0, 0).unwrap(),
                _ => {}
            }
        }
        assert_eq!(start.after_with(49, &rule).unwrap(), universe.to_pattern().unwrap());
        assert!(
            universe
                .write(Vec::new(), Format::Plaintext)
                .unwrap()
                .contains(&Warning::GenerationNotSaved)
        );
    }
}

#[test]
fn what_cannot_know_the_background_refuses_by_name() {
    let (strobing, mut cells) = (rule("B03/S23"), built_in("glider"));
    let refusals = [
        cells.step_with(&strobing).unwrap_err(),
        Universe::new(cells.clone(), strobing).set_engine(Engine::HashLife).unwrap_err(),
        Universe::new(cells.clone(), strobing).set_engine(Engine::Signals).unwrap_err(),
        Universe::new(cells.clone(), rule("B03/S23:T9,9")).set_engine(Engine::Signals).unwrap_err(),
        grid::advance_rows([[1u8]], strobing, 1).next().unwrap().unwrap_err(),
    ];
    assert!(refusals.iter().all(|it| it.to_string().contains("B03/S23")), "{refusals:?}");

    let options = Options::new().engine(Engine::HashLife);
    let antilife = Universe::new_with(cells.clone(), rule("B0123478/S01234678"), options).unwrap();
    assert_eq!(antilife.after(400u32).unwrap().to_pattern().unwrap(), cells.after(400).unwrap());
}

#[test]
fn what_is_proved_under_a_strobing_rule_or_on_a_twisted_grid_comes_true() {
    let rules = [
        "B017/S01",
        "B013568/S01",
        "B0124/S025",
        "B013468/S023",
        "B3/S23:K14*,11",
        "B3/S23:S12",
        "B3/S23:C9,12",
    ];
    for text in rules {
        let mut proved = 0;
        for seed in 0..12 {
            let start = soup(seed, 6).canonical().unwrap();
            let mut universe = Universe::new(start.translated(-3, -3).unwrap(), rule(text));
            universe.advance(seed % 2).unwrap();
            let identity = universe.identify_with(1500, &mut Control::new()).unwrap();
            for ahead in [2000u32, 2001]
                .into_iter()
                .filter(|_| !matches!(identity, Identity::Undecided { .. }))
            {
                let (claim, truth) = (
                    identity.at(&ahead.into(), &mut Control::new()),
                    universe.after(ahead).unwrap(),
                );
                let claim = claim.unwrap().unwrap();
                assert_eq!(
                    (claim.population, claim.bounds),
                    (truth.population(), truth.bounds()),
                    "{text}, {seed}"
                );
                proved += 1;
            }
        }
        assert!(proved > 0, "{text}");
    }
}

#[test]
fn cells_that_come_back_after_an_odd_number_of_generations_have_not_repeated() {
    let cell = Universe::new(cells("o!"), rule("B012345678/S"));
    assert_eq!(cell.after(1u8).unwrap(), cell);
    assert!(matches!(cell.identify().unwrap(), Identity::Oscillator(it) if it.period == 2));
    // Here an even generation leaves a lone cell as it is, and an odd one kills it.
    let cell = Universe::new(cells("o!"), rule("B012345/S"));
    assert_eq!(cell.after(1u8).unwrap(), cell);
    assert!(matches!(cell.identify().unwrap(), Identity::Dies { lifespan: 2, .. }));
}

/// The cells at a far generation, from single steps of the sparse engine up to their first repeat.
fn by_first_repeat(start: &Pattern, rule: Rule, generation: u64) -> Pattern {
    let options = Options::new().engine(Engine::Sparse);
    let mut universe = Universe::new_with(start.clone(), rule, options).unwrap();
    // With its parity, a state under a rule that strobes decides the next.
    let mut seen = Vec::<(usize, Pattern)>::new();
    loop {
        let now = (seen.len() % 2, universe.to_pattern().unwrap());
        if let Some(first) = seen.iter().position(|then| *then == now) {
            let phase = (generation - first as u64) % (seen.len() - first) as u64;
            return seen.swap_remove(first + phase as usize).1;
        }
        seen.push(now);
        universe.advance(1).unwrap();
    }
}

#[test]
fn a_run_that_has_come_round_skips_its_periods_on_every_finite_grid() {
    const FAR: u64 = 10u64.pow(18) + 7;
    let grids = ["P17,13", "T17,13", "T14+3,11", "K12*,13", "K12*+1,13", "C12,13", "S13"];
    for grid in grids {
        for (name, start) in [("B3/S23", built_in("glider")), ("B0123478/S34", soup(5, 6))] {
            let rule = rule(&format!("{name}:{grid}"));
            let expected = by_first_repeat(&start, rule, FAR);
            for engine in [Engine::Auto, Engine::Sparse] {
                let options = Options::new().engine(engine);
                let universe = Universe::new_with(start.clone(), rule, options).unwrap();
                let late = universe.after(3u8).unwrap().after(FAR - 3).unwrap();
                assert_eq!(late.to_pattern().unwrap(), expected, "{rule} on {engine}");
            }
        }
    }
}

#[test]
fn a_ship_skips_its_periods_along_a_cylinder_or_round_a_vast_torus() {
    const FAR: i64 = 10i64.pow(18);
    let after = |name, grid: &str, generations: BigUint| {
        let universe = Universe::new(built_in(name), rule(&format!("B3/S23:{grid}")));
        universe.after(generations).and_then(|late| late.to_pattern())
    };
    let lwss = built_in("lwss").after(4).unwrap().bounds().unwrap().x() / 2;
    for (name, grid, dx, dy) in [
        ("glider", "T100,0", 0, FAR / 4),
        ("glider", "T0,11", FAR / 4, FAR / 4 % 11),
        ("lwss", "P0,20", lwss * FAR / 2, 0),
        ("glider", "T1999999999,1000000", FAR / 4 % 1_999_999_999, 0),
    ] {
        assert_eq!(after(name, grid, ten_to(18)).unwrap(), moved(name, dx, dy), "{grid}");
    }
    assert!(matches!(after("glider", "T100,0", ten_to(20)), Err(Error::CoordinateOverflow)));
}

#[test]
fn an_edit_or_a_new_rule_ends_the_skipping() {
    let changes: [fn(&mut Universe); 3] = [
        |it| it.paste(&built_in("block"), (-8, 3)).unwrap(),
        |it| it.set(it.to_pattern().unwrap().iter().min().unwrap(), false).unwrap(),
        |it| it.set_rule(rule("B3/S23:P23,19")).unwrap(),
    ];
    for change in changes {
        let mut universe = Universe::new(built_in("glider"), rule("B3/S23:T23,19"));
        universe.advance(23 * 19 * 4_000).unwrap();
        change(&mut universe);
        let expected = by_first_repeat(&universe.to_pattern().unwrap(), universe.rule(), 1 << 40);
        assert_eq!(universe.after(1u64 << 40).unwrap().to_pattern().unwrap(), expected);
    }
}

#[test]
fn a_series_skips_periods_too() {
    for engine in [Engine::Auto, Engine::Sparse] {
        let options = Options::new().engine(engine).rule(rule("B3/S23:T100,0"));
        let mut glider = Universe::load("glider", options, &Control::new()).unwrap();
        let rows = glider.series(&ten_to(16), &ten_to(18)).unwrap();
        assert_eq!(rows.filter(|row| row.as_ref().unwrap().population == 5u8.into()).count(), 101);
        assert_eq!(glider.bounds().unwrap().y, (10i64.pow(18) / 4).into());
    }
}
