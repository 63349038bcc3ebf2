//! The one routine that turns cells into dots.

use super::Camera;
use crate::engine::Board;
use crate::error::Result;
use crate::quadtree::{Census, FIRST_ROW, Level, Patch, Window};

/// The shade of a dot that holds anything at all, so that a lone glider shows at any scale.
const FAINTEST: f32 = 96.0;

/// Up to this scale, a window's size in cells fits in an `i128`.
const LARGEST_PATCH_SCALE: u32 = 64;

/// A shade for each dot, row by row: 0 if it is empty, and 255 if it is among the fullest.
pub(super) fn shade(camera: &Camera, board: &Board) -> Result<Vec<u8>> {
    let (columns, rows) = (i128::from(camera.columns), i128::from(camera.rows));
    let mut shades = vec![0; (columns * rows) as usize];
    let index = |x: i128, y: i128| {
        ((0..columns).contains(&x) && (0..rows).contains(&y)).then(|| (y * columns + x) as usize)
    };
    let window = |scale: u32| Window {
        x: camera.x.clone(),
        y: camera.y.clone(),
        width: columns << scale,
        height: rows << scale,
    };
    if camera.scale == 0 {
        board.for_each_patch_in(&window(0), |patch| {
            patch.for_each_cell(|x, y| {
                index(x, y).into_iter().for_each(|dot| shades[dot] = u8::MAX)
            });
            Ok(())
        })?;
        return Ok(shades);
    }

    // Populations can pass any float, so they are kept as shares of a dot's side.
    let mut populations = vec![0f32; shades.len()];
    let mut occupied = Vec::new();
    let mut add = |x: i128, y: i128, population: f32| {
        if let Some(dot) = index(x, y) {
            if populations[dot] == 0.0 {
                occupied.push(dot as u32);
            }
            populations[dot] += population.clamp(f32::MIN_POSITIVE, 1e30);
        }
    };
    let by_patch =
        if matches!(board, Board::Tree(_)) { Level::LEAF.0 } else { LARGEST_PATCH_SCALE };
    if camera.scale <= by_patch {
        board.for_each_patch_in(&window(camera.scale), |patch| {
            count_by_dot(patch, camera.scale, &mut add);
            Ok(())
        })?;
    } else {
        let (tree, mut census) = (board.as_tree()?, Census::default());
        let (x, y) = (&camera.x >> camera.scale, (&camera.y - FIRST_ROW) >> camera.scale);
        let per_side = 0.5f64.powi(camera.scale.min(1000) as i32);
        tree.for_each_strip(
            Level(camera.scale),
            &Window { x, y, width: columns, height: rows },
            &mut |y, strip| {
                strip.iter().for_each(|&(x, node)| {
                    add(x, y, (census.population(&tree.store, node) * per_side) as f32)
                });
                Ok(())
            },
        )?;
    }

    // A few dense spots must not make everything else dim.
    let bright = occupied.len() * 49 / 50;
    if bright < occupied.len() {
        let fuller =
            |a: &u32, b: &u32| populations[*a as usize].total_cmp(&populations[*b as usize]);
        let full = populations[*occupied.select_nth_unstable_by(bright, fuller).1 as usize];
        for dot in occupied.into_iter().map(|dot| dot as usize) {
            shades[dot] = (FAINTEST + (255.0 - FAINTEST) * (populations[dot] / full).sqrt()) as u8;
        }
    }
    Ok(shades)
}

fn count_by_dot(patch: Patch<'_>, scale: u32, add: &mut impl FnMut(i128, i128, f32)) {
    for (y, &row) in (patch.y..).zip(patch.rows) {
        let mut rest = u64::from(row);
        while rest != 0 {
            let column = (patch.x + i128::from(rest.trailing_zeros())) >> scale;
            let dot_ends = (((column + 1) << scale) - patch.x).min(32);
            let later = rest >> dot_ends << dot_ends;
            add(column, y >> scale, (rest ^ later).count_ones() as f32);
            rest = later;
        }
    }
}
