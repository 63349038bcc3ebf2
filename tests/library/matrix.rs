//! Stepping an array from a file, and getting it back in kind.

use lifeplane::{BigUint, Control, Error, Limit, Matrix, Options, Rect, game_of_life};
use proptest::prelude::*;

use crate::boards::{FRAMED_GLIDERS, npy};
use crate::support::{cells, rule, seeded, soup, ten_to};

fn after(matrix: Result<Matrix, Error>, generations: impl Into<BigUint>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    matrix?.after(&generations.into(), &mut Control::new())?.write(&mut bytes, &Control::new())?;
    Ok(bytes)
}

fn bordered(text: &str, rule_text: &str, generations: impl Into<BigUint>) -> String {
    let matrix =
        Matrix::read(text.as_bytes(), Options::new().rule(rule(rule_text)), &Control::new());
    String::from_utf8(after(matrix, generations).unwrap()).unwrap()
}

fn infinite(text: &str, generations: u32) -> String {
    let matrix = Matrix::read_infinite(text.as_bytes(), Options::new(), &Control::new());
    String::from_utf8(after(matrix, generations).unwrap()).unwrap()
}

#[test]
fn the_answer_is_in_the_dialect_of_the_question() {
    for text in FRAMED_GLIDERS {
        assert_eq!(bordered(text, "Life", 0u8), *text);
        assert_eq!(cells(&bordered(text, "Life", 1u8)), cells("$obo$b2o!"), "{text:?}");
    }
    for text in ["[]\n", "[[]]\n", "[[], []]\n", "0\n", "...\n...\n"] {
        assert_eq!(bordered(text, "Life", 5u8), text);
    }
    assert_eq!(bordered("[[True, True, True]]", "Life", 1u8), "[[False, True, False]]\n");
    let row = |cells: &[u8]| npy(">i2", "False", "1, 3", cells);
    let matrix = Matrix::read(&row(&[0, 1, 0, 1, 0, 1])[..], Options::new(), &Control::new());
    assert_eq!(after(matrix, 1u8).unwrap(), row(&[0, 0, 0, 1, 0, 0]));
}

#[test]
fn any_rule_runs_and_a_torus_must_fit() {
    assert_eq!(bordered("00\n11\n00", "Seeds", 1u8), "11\n00\n11\n");
    let glider = ".#...\n..#..\n###..\n.....\n.....\n.....\n.....\n";
    assert_eq!(
        bordered(glider, "Life:T5,7", ten_to(2000) * 7u8 + 1u8),
        bordered(glider, "Life:T5,7", 1u8)
    );
    let options = Options::new().rule(rule("Life:T5,5"));
    assert!(
        Matrix::read(glider.as_bytes(), options, &Control::new())
            .unwrap_err()
            .to_string()
            .contains(":T5,7")
    );
    assert!(Matrix::read_infinite(glider.as_bytes(), options, &Control::new()).is_err());
}

#[test]
fn an_infinite_matrix_reads_its_own_output() {
    let once = infinite("[[1,1,1]]", 1);
    assert_eq!(once, "{\"x\": 0, \"y\": -1, \"board\": [[0,1,0],[0,1,0],[0,1,0]]}\n");
    assert_eq!(infinite(&once, 1), "{\"x\": 0, \"y\": -1, \"board\": [[0,0,0],[1,1,1],[0,0,0]]}\n");
    assert_eq!(infinite("[]", 1), "{\"x\": 0, \"y\": 0, \"board\": []}\n");
    assert_eq!(infinite("(0, 0), (1, 0), (2, 0)", 1), once);
    assert!(
        Matrix::read(&b"3o!"[..], Options::new(), &Control::new())
            .unwrap_err()
            .to_string()
            .contains("no border")
    );

    let glider =
        Matrix::read_infinite(FRAMED_GLIDERS[0].as_bytes(), Options::new(), &Control::new());
    assert!(matches!(after(glider, ten_to(9)), Err(Error::Limit(Limit::OutputSize))));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_bordered_matrix_steps_as_an_array_does(
        (seed, width, height) in (any::<u64>(), 1..60u64, 1..60u64),
        generations in prop_oneof![0..9u32, 2000..9000u32],
    ) {
        let mut board: Vec<Vec<u8>> = soup(seed, 60).to_grid(Rect::new(0, 0, width, height)).unwrap();
        let answer = bordered(&format!("{board:?}"), "Life", generations);
        (0..generations).for_each(|_| game_of_life(&mut board).unwrap());
        prop_assert_eq!(answer, format!("{board:?}\n"));
    }
}

#[test]
fn a_rule_after_the_board_is_obeyed_or_refused_but_never_passed_over() {
    let step = |rows: usize| {
        let text = format!(r#"{{"board": [{}[1,1]], "rule": "Seeds"}}"#, "[0,0],".repeat(rows));
        let (one, mut answer) = (1u8.into(), Vec::new());
        Matrix::stream_or_read(text.as_bytes(), &mut answer, &one, Options::new(), &Control::new())
            .and_then(|whole| after(Ok(whole.unwrap()), one))
    };
    assert_eq!(step(1).unwrap(), b"{\"board\": [[1,1],[0,0]], \"rule\": \"Seeds\"}\n");
    assert!(step(200_000).unwrap_err().to_string().contains("must come before"));
}
