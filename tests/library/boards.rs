//! Boards as people keep them: matrices, pictures, lists and `.npy`.

use std::io::Read;

use lifeplane::{Error, Format, Options, Pattern, Universe};

use crate::support::{built_in, cells, load, moved, rule, soup};

/// The glider with its corner at the origin, in dialects that `Matrix` gives back byte for byte.
pub const FRAMED_GLIDERS: &[&str] = &[
    "010\n001\n111\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "0; 1; 0;\n0; 0; 1;\n1; 1; 1;\n",
    "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
    "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00\n",
    "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n",
    "[[false,true,false],[false,false,true],[true,true,true]]\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
    "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)\n",
    "x = np.array(\n    [[0, 1, 0], [0, 0, 1], [1, 1, 1]]\n)\n",
    "Input: board = [[0,1,0],[0,0,1],[1,1,1]]\n",
    "int b[3][3] = {\n  {0, 1, 0},\n  {0, 0, 1},\n  {1, 1, 1},\n};\n",
    "new int[][]{{0,1,0},{0,0,1},{1,1,1}}\n",
    "let b = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];\n",
    "[(0, 1, 0), (0, 0, 1), (1, 1, 1)]\n",
    "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
    "B = [0 1 0; 0 0 1; 1 1 1];\n",
    "[\"010\", \"001\", \"111\"]\n",
    "{\"board\": [[0,1,0],[0,0,1],[1,1,1]], \"x\": 0, \"y\": 0}\n",
    ".#.\n..#\n###\n",
    "-X-\n--X\nXXX\n",
    ". x .\n. . x\nx x x\n",
    " 1 \n  1\n111\n",
    "{\"name\": \"a \\\"[ship]\\\", # 1\", \"grid\": [[0,1,0],[0,0,1],[1,1,1]], \"more\": {\"tags\": [1]}}\n",
    "{'live board': [[0, 1, 0], [0, 0, 1], [1, 1, 1]], 'by': 'me', 'at': None}\n",
    "3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "3\n010\n001\n111\n",
    "0,1,2\n0,1,0\n0,0,1\n1,1,1\n",
    ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
    "\ta\tb\tc\nrow a\t0\t1\t0\nrow b\t0\t0\t1\nrow c\t1\t1\t1\n",
    "\"\";\"a;\";\"b\";\"c\"\n\"1;\";0;1;0\n\"2\";0;0;1\n\"3\";1;1;1\n",
    "   a  b  c\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
    "P1\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
];

const OTHER_GLIDERS: &[&str] = &[
    "My board\na,b,c\n0,1,0,,\n\n0,0,1,, \n1,1,1 # the base\n,,,\n",
    "#####\n# saved by numpy\n0 1 0\n0 0 1\n1 1 1\n",
    "010\n\n001\n\n111\n",
    "[[False  True\n  False]\n [False False\n   True]\n [ True  True\n   True]]",
    "{ // a glider\n {0,1,0}, // head\n {0,0,1},\n {1,1,1} }",
    "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    "alive = frozenset({(1, 0), (2, 1),\n  (0, 2), (1, 2), (2, 2)})",
    "(1,0) (2,1)\n(0,2)\n(1,2), (2,2)",
    "\"X\";\"Y\"\n1;0\n2;1\n0;2\n1;2\n2;2\n",
    "row,col\n0,1\n1,2\n2,0\n2,1\n2,2\n",
    "# x y\n1.0e+00 0.0e+00\n2 1\n0 2\n1 2\n2 2\n",
    "3 3\n.#.\n..#\n###\n",
    "Glider\n------\n.O\n..O\nOOO\n",
    "# Glider\n#\n.O\n..O\nOOO\n",
    " #\n  #\n###",
    "! dblife\n.O\n2.O\n3O\n",
    "######\n#\n2024\n***\nx = 3, y = 3\nbo$2bo$3o!",
    "###\nbo$2bo$3o!",
    "5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    ",y,x\n0,0,1\n1,1,2\n5,2,0\n6,2,1\n7,2,2\n",
    r#"[{"id":0,"x":1,"y":0},{"y":1,"x":2},{"x":0.0,"y":2},{"X":1,"Y":2,"alive":true},{"col":2,"row":2}]"#,
    "{\"x\":1,\"y\":0}\n{\"x\":2,\"y\":1}\n{\"x\":0,\"y\":2}\n{\"x\":1,\"y\":2}\n{\"x\":2,\"y\":2}\n",
    "let cells = [{x: 1, y: 0}, {x: 2, y: 1}, {x: 0, y: 2}, {x: 1, y: 2}, {x: 2, y: 2}];",
    r#"{"x": 1, "cells": [[0,0],[1,1],[-1,2],[0,2],[1,2]], "y": 0}"#,
    ",Title,,\n0,1,0\n0,0,1\n1,1,1\n",
    "  Two words\n0 1 0\n0 0 1\n1 1 1\n",
    "P2\n010\n001\n111\n",
    "P5\n0 1 0\n0 0 1\n1 1 1\n",
    "10 3\n.*........\n..*.......\n***.......\n",
    "r,c\n0,1\n1,2\n2,0\n2,1\n2,2\n",
    "id,cell_y,cell_x\n0,0,1\n1,1,2\n2,2,0\n3,2,1\n4,2,2\n",
    r#"{"rule": null, "board": [[0,1,0],[0,0,1],[1,1,1]]}"#,
    "P2\n# a comment\n3\n3 9\n0 9 0 0\n0 9 9 9 9\n",
];

fn refusal(text: &str) -> String {
    match text.parse::<Universe>() {
        Err(Error::Parse(error)) => error.to_string(),
        other => panic!("{text:?}: {other:?}"),
    }
}

#[test]
fn every_dialect_gives_the_same_cells() {
    for text in FRAMED_GLIDERS.iter().chain(OTHER_GLIDERS) {
        let fenced = format!("```\n{}```", text.trim_end());
        for text in [text.to_string(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")), fenced] {
            assert_eq!(cells(&text), built_in("glider"), "{text:?}");
        }
    }
}

#[test]
fn corners_and_coordinates_are_kept() {
    let object = r#"{"x": -4, "y": 7, "board": [[0,1,0],[0,0,1],[1,1,1]]}"#;
    assert_eq!(cells(object), moved("glider", -4, 7));
    assert_eq!(cells("x,y\n-9223372036854775808,5"), Pattern::from([(i64::MIN, 5)]));
    assert_eq!(cells("[(0, 0), (0, 1), (1, 0), (1, 1)]"), built_in("block"));
}

#[test]
fn a_negative_number_shows_pairs_to_be_coordinates() {
    let expected = Pattern::from([(0, 1), (1, 1), (-5_000_000, 2)]);
    for text in [
        "[[0, 1], [1, 1], [-5000000, 2]]",
        "0 1\n1 1\n-5_000_000 2",
        ",0,1\n0,0,1\n1,1,1\n2,-5e6,2",
        "#Life 1.06\n0 1\n1 1\n-5_000_000 2",
    ] {
        assert_eq!(cells(text), expected, "{text:?}");
    }
    assert_eq!(cells("0 1\n# step -1\n1 1"), cells("bo$2o!"));
    assert_eq!(cells(r#"{"board": [[0,1],[1,1]], "x": -1, "y": -1}"#), cells("#P -1 -1\nbo$2o!"));
}

#[test]
fn an_index_of_two_rows_is_no_cells() {
    for text in [
        ",a,b,c\n0,0,1,1\n1,1,1,0",
        "\ta\tb\tc\n0\t0\t1\t1\n1\t1\t1\t0",
        " a b c\n0 0 1 1\n1 1 1 0",
        ",a,b,c,\n0,0,1,1,\n1,1,1,0,",
        "index,a,b,c\n0,0,1,1\n1,1,1,0",
        "Unnamed: 0,0,1,2\n0,0,1,1\n1,1,1,0",
        "t,c0,c1,c2\n0,0,1,1\n1,1,1,0",
    ] {
        assert_eq!(cells(text), cells("b2o$2o!"), "{text:?}");
    }
    assert_eq!(cells("\tc0\n0\t1\n1\t0"), cells("o!"));
    assert_eq!(cells("0,1\nTrue,False\nTrue,True"), cells("o$2o!"));
    assert_eq!(cells(",0,1\n0,1,1\n1,0,1"), cells("2o$bo!"));
    assert_eq!(cells("a,b,c\n0,1,1\n1,1,0"), cells("b2o$2o!"));
}

#[test]
fn a_size_is_taken_in_either_order_and_blanks_only_if_they_matter() {
    for (text, rle) in [
        ("2 3\n011\n110", "b2o$2o!"),
        ("3,2\n0,1,1\n1,1,0", "b2o$2o!"),
        ("1 2\n1 1", "2o!"),
        ("1 1\n1 1", "2o$2o!"),
        ("11\n\n11", "2o$2o!"),
        ("1 1\n 1", "obo$bo!"),
        (" 1 \n 1 \n 1 ", "bo$bo$bo!"),
        ("   \n111\n   ", "$3o!"),
        ("1   1\n1   1", "o3bo$o3bo!"),
        ("11 11\n11 11", "2ob2o$2ob2o!"),
        ("   1   1\n   1   1", "2o$2o!"),
        (" 1  1\n 1  1", "2o$2o!"),
        (" 1 1 \n 1 1 \n", "2o$2o!"),
        ("# rows cols\n3 2\n0 1\n1 1\n1 0", "bo$2o$o!"),
        ("P1\n1 1\n1", "o!"),
        ("P1\n10\n1\n0100000001", "bo7bo!"),
        ("   \n11\n11\n\n11", "$2o$2o2$2o!"),
    ] {
        assert_eq!(cells(text), cells(rle), "{text:?}");
    }
}

#[test]
fn the_rule_in_an_object_counts_wherever_it_stands() {
    for text in [r#"{"rule": "B2/S", "board": [[1]]}"#, r#"{"cells": [[-1, 1]], "Rule": "B2/S"}"#] {
        assert_eq!(load(text).rule(), rule("Seeds"));
    }
}

#[test]
fn an_array_fills_a_grid_of_its_own_size() {
    let options = Options::new().rule(rule("B3/S23:T4,3"));
    for text in ["0000\n0000\n0001", "[[0,0,0,0],[0,0,0,0],[0,0,0,1]]", "....\n....\n...#"] {
        let read = Universe::read_with(text.as_bytes(), options).unwrap();
        assert_eq!(read.to_pattern().unwrap(), Pattern::from([(1, 1)]), "{text:?}");
    }
}

#[test]
fn a_line_that_could_be_cells_is_read_as_cells() {
    for (text, rle) in [
        ("....\n###.\n....", "$3o!"),
        ("###", "3o!"),
        ("#\n#\n#", "o$o$o!"),
        ("# A blinker\n###\n...", "3o!"),
        ("# #\n # ", "obo$bo!"),
        ("Title\nOOO\n\n.O.", "3o2$bo!"),
        ("Title\n---\nX-X", "$obo!"),
        ("bobo\n$2o!", "bobo$2o!"),
        ("! dblife\n2o\n2o", "2o$2o!"),
        ("70.12O\n.O", "70b12o$bo!"),
    ] {
        assert_eq!(cells(text), cells(rle), "{text:?}");
    }
}

#[test]
fn a_damaged_row_is_reported_and_not_skipped() {
    for (text, line, complaint) in [
        ("#.?.\n.#..", 1, "unexpected character"),
        ("OOO <- a blinker\n...", 1, "unexpected character"),
        ("...\n### here\n...", 2, "unexpected character"),
        ("@@@\n...\n", 1, "title or a row"),
        ("█·█\n000\n", 1, "title or a row"),
        (".11.\n.11.", 2, "counts or live cells"),
        ("#Life 1.05\n#P 0 0\n###\n.*.", 3, "comment or a row"),
        ("#N/A,1,0\n0,1,0", 1, "row 0, column 0"),
        ("0,1,0\n#N/A,1,0", 2, "row 1, column 0"),
        ("O 1 0\n0 1 0", 1, "row 0, column 0"),
        ("01O\n010", 1, "row 0"),
        ("0,1,0\n0,1\n1,1,1", 2, "row 1 has 2 columns"),
        ("0,1,0\n0,2,1", 2, "row 1, column 1"),
        ("0,1,0,1,10\n", 1, "row 0, column 4"),
        ("1,,1\n1,,1", 1, "write 0"),
        ("1\t\t1\n1\t\t1", 1, "empty cell"),
        ("1\n\t1\n\t\t1", 2, "could be dead cells"),
        (",1,0\n0,1,1\n1,1,1", 1, "write 0"),
        ("1,2,3\n0,1,1", 1, "numbering"),
        ("3 3\n0 1 0\n0 0 1", 1, "2 rows of 3 follow"),
        ("3\n1 5\n2 5", 1, "2 follow"),
        ("0,0;1,0\n1,0;1,0", 1, "two ways"),
        ("\"0,0\",\"1,0\"", 1, "two ways"),
        ("[[0 1 ... 1]\n ...\n [1 1 ... 0]]", 1, "abbreviated"),
        ("[[[0,1]],[[1,0]]]", 1, "two dimensions"),
        ("[[0,1],[1,0]", 1, "cut short"),
        ("[[0,1]]\n[[1,0]]", 2, "nothing after"),
        (r#"{"rule": "Wire", "board": [[1]]}"#, 1, "Wire"),
        (r#"{"size": [3, 3], "cells": [[1]]}"#, 1, r#""cells" and "size""#),
        ("{'before': [[1]],\n'after': [[0]]}", 2, r#""before" and "after""#),
        (r#"{"name": "none"}"#, 1, "an array"),
        (r#"[{"x": 1, "y": 2, "alive": false}]"#, 1, "is dead"),
        (r#"[{"x": 1, "y": 2, "dead": true}]"#, 1, "is dead"),
        (r#"[{"x": 1, "y": 2}, {"x": 1}]"#, 1, "both"),
        (r#"[{"x": 1, "y": 2.5}]"#, 1, "whole number"),
        ("[[1, -2], [3, 4, 5]]", 1, "end of the pair"),
        ("[(1, 2), 3, 4]", 1, "a pair such as"),
        ("[(1, 2), (3, 4, 5)]", 1, "end of the pair"),
        ("[(1, 2), (3, 4)", 1, "cut short"),
        ("x,y\n1,2\n3,4.5", 3, "whole number"),
    ] {
        let error = refusal(text);
        assert!(
            error.starts_with(&format!("line {line},")) && error.contains(complaint),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn what_could_be_two_things_is_refused_with_advice_that_works() {
    for (text, advice, mended, rle) in [
        ("1 0\n2 1", "x,y above", "x,y\n1 0\n2 1", "bo$2bo!"),
        ("10,1\n11,1", "x,y above", "x,y\n10,1\n11,1", "$10b2o!"),
        ("c = [[1,0],[2,1]]", "x,y above", "x,y\nc = [[1,0],[2,1]]", "bo$2bo!"),
        ("((0,1),(1,1))", "x,y above", "x,y\n((0,1),(1,1))", "$2o!"),
        ("[(0,1),(0,1)]", "use [ ]", "[[0,1],[0,1]]", "bo$bo!"),
        ("0,1\n-1,1", "x,y above it", "x,y\n0,1\n-1,1", "#P -1 1\n2o!"),
        ("2 2\n-1 1\n0 1", "in its place", "x,y\n-1 1\n0 1", "#P -1 1\n2o!"),
        ("2\n0 1\n1 1", "2 2 in its place", "2 2\n0 1\n1 1", "bo$2o!"),
        ("x;y\n1.000;0", "without one", "x;y\n1000;0", "1000bo!"),
        ("[0,1,1,0]", "brackets of its own", "[[0,1],[1,0]]", "bo$o!"),
        ("01\n10\n\n11", "fill it with 0", "01\n10\n00\n11", "bo$o2$2o!"),
        ("###\n.O.", "same symbol", "OOO\n.O.", "3o$bo!"),
        ("##\n# Hi\n##\n.#", "start comments with !", "!\n! Hi\n!\n.#", "bo!"),
        ("# .#.\n###", "start comments with !", "! .#.\n###", "3o!"),
        ("2o\n2o", "end RLE with !", "2o\n2o!", "4o!"),
        ("2o\n2o", "! above dblife", "!\n2o\n2o", "2o$2o!"),
    ] {
        assert!(refusal(text).contains(advice), "{text:?}: {}", refusal(text));
        assert_eq!(cells(mended), cells(rle), "{mended:?}");
    }
}

#[test]
fn rows_longer_than_any_buffer_are_read() {
    let pattern: Pattern =
        soup(3, 500).iter().map(|cell| (cell.x + cell.y / 2 * 500, cell.y % 2)).collect();
    let rows = pattern.to_grid::<u8>(lifeplane::Rect::new(0, 0, 125_000, 2)).unwrap();
    for separator in ["", ",", ", ", " , "] {
        let line =
            |row: &Vec<u8>| row.iter().map(u8::to_string).collect::<Vec<_>>().join(separator);
        assert!(
            cells(&format!("{}\n{}", line(&rows[0]), line(&rows[1]))) == pattern,
            "{separator:?}"
        );
    }
}

pub fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn npy_is_read_in_every_type_and_order() {
    let by_rows = [0u8, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0];
    let doubles: Vec<u8> = by_rows.iter().flat_map(|&cell| f64::from(cell).to_le_bytes()).collect();
    let shorts: Vec<u8> = by_rows.iter().flat_map(|&cell| [0, cell]).collect();
    for file in [
        npy("|b1", "False", "3, 4", &by_rows),
        npy("|b1", "False", "3, 4", &by_rows.map(|cell| 255 * cell)),
        npy("<f8", "False", "3, 4", &doubles),
        npy(">i2", "False", "3L, 4L", &shorts),
        npy("|u1", "True", "4, 3", &[0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0]),
    ] {
        assert_eq!(Universe::read(&file[..]).unwrap().to_pattern().unwrap(), built_in("glider"));
        assert!((0..file.len()).all(|cut| Universe::read(&file[..cut]).is_err()));
    }
    for (file, complaint) in [
        (npy("|u1", "False", "2, 2", &[0, 1, 255, 0]), "row 1, column 0"),
        (npy("|u1", "False", "4,", &[0; 4]), "two dimensions"),
        (npy("|O", "False", "1, 1", &[0; 8]), "astype"),
        (npy("|u1", "False", "1, 1", &[0; 2]), "nothing after"),
        (npy("|u1", "False", "4294967296, 4294967296", &[]), "4 GiB"),
    ] {
        let error = Universe::read(&file[..]).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn csv_and_npy_are_written_as_their_tools_write_them() {
    let written = |text: &str, name: &str| {
        let mut bytes = Vec::new();
        load(text).write(&mut bytes, Format::from_path(name).unwrap()).unwrap();
        bytes
    };
    assert_eq!(written("bo$3o!", "a.csv"), b"0,1,0\n1,1,1\n");
    assert_eq!(written("bo$3o!", "a.npy"), npy("|u1", "False", "2, 3", &[0, 1, 0, 1, 1, 1]));
    assert_eq!(written("!", "a.csv"), b"0\n");
    assert_eq!(written("!", "a.npy"), npy("|u1", "False", "0, 0", &[]));
}

#[test]
fn every_reader_ends_at_the_budget() {
    let list: String = (0..100_000).map(|at| format!("({at}00, 0)\n")).collect();
    let array = npy("|u1", "False", "1000, 1000000", &[]);
    for (start, rest) in [
        (&b"1"[..], b'1'),
        (b".#", b'#'),
        (&array, 1),
        (list.as_bytes(), b' '),
        (b".9999999999O", b'.'),
    ] {
        let read =
            Universe::read_with(start.chain(std::io::repeat(rest)), Options::new().memory(1 << 20));
        assert!(matches!(read, Err(Error::OutOfMemory { .. })), "{:?}: {read:?}", &start[..1]);
    }
}
