//! `lifeplane grid`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use lifeplane::{BigUint, Pattern, Rect, Universe, game_of_life};
use serde_json::Value;

use crate::{count, output};

/// Advance a JSON matrix of 0 and 1, with everything outside it dead
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane grid")]
pub struct Args {
    /// The matrix [default: standard input]
    file: Option<PathBuf>,

    /// Advance by N generations
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = count::parse, allow_hyphen_values = true)]
    generations: BigUint,

    /// Let the matrix grow, and say where its corner lies
    #[arg(long)]
    infinite: bool,
}

type Board = Vec<Vec<u8>>;

pub fn run(args: &Args) -> Result<()> {
    let text = match args.file.as_ref().filter(|file| !output::is_standard_stream(file)) {
        Some(file) => fs::read_to_string(file).with_context(|| file.display().to_string())?,
        None => io::read_to_string(io::stdin())?,
    };
    let board = parse(text.trim_start_matches('\u{FEFF}'))?;
    let line = if args.infinite {
        let mut universe = Universe::from(Pattern::from_grid(&board)?);
        universe.advance_big(&args.generations)?;
        let original =
            Rect::new(0, 0, board.first().map_or(0, Vec::len) as u64, board.len() as u64);
        let grown = universe.to_pattern()?.to_grid_covering::<u8>(original)?;
        format!(
            r#"{{"x": {}, "y": {}, "board": {}}}"#,
            grown.origin.x,
            grown.origin.y,
            serde_json::to_string(&grown.board)?
        )
    } else {
        serde_json::to_string(&advance(board, args.generations.clone())?)?
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn parse(text: &str) -> Result<Board> {
    if let Ok(board) = serde_json::from_str(text) {
        return Ok(board);
    }
    // The slower reading takes `1.0` too, and can say where a fault is.
    let expected = "expected a JSON array of rows of 0 and 1";
    let Value::Array(rows) = serde_json::from_str(text).context(expected)? else { bail!(expected) };
    let read_row = |(row, cells): (usize, &Value)| {
        let Value::Array(cells) = cells else { bail!("row {row} is not an array: {expected}") };
        let read_cell = |(column, cell): (usize, &Value)| match cell.as_f64() {
            Some(0.0) => Ok(0),
            Some(1.0) => Ok(1),
            _ => bail!(
                "row {row}, column {column} holds {:.40}, but a cell must be 0 or 1",
                cell.to_string()
            ),
        };
        cells.iter().enumerate().map(read_cell).collect()
    };
    rows.iter().enumerate().map(read_row).collect()
}

/// A finite board must repeat in the end, and from then on whole cycles are skipped.
fn advance(mut board: Board, mut remaining: BigUint) -> Result<Board> {
    game_of_life(&mut board.clone()).context("invalid board")?;
    let (mut anchor, mut since_anchor, mut patience) = (board.clone(), 0u64, 1);
    while remaining != BigUint::ZERO {
        game_of_life(&mut board)?;
        remaining -= 1u8;
        since_anchor += 1;
        if board == anchor {
            remaining %= std::mem::take(&mut since_anchor);
        } else if since_anchor == patience {
            (anchor, since_anchor, patience) = (board.clone(), 0, 2 * patience);
        }
    }
    Ok(board)
}
