//! A comparison as JSON and as CSV, which have the same rows.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use lifeplane::BigUint;
use serde_json::{Map, Value, json};

use super::program::Program;
use super::results::{Case, Row, Status, Summary};
use super::samples::Samples;
use super::setting::Setting;
use crate::text::printable;

type Fields = Vec<(String, Value)>;

fn fields(case: &Case, program: &Program, row: &Row) -> Fields {
    let digits = |number: &Option<BigUint>| json!(number.as_ref().map(BigUint::to_string));
    let timing = row.timing.as_ref();
    let mut fields = Fields::from(
        [
            ("pattern", json!(case.name)),
            ("rule", json!(case.rule)),
            ("generations", digits(&case.generations)),
            ("population", digits(&case.population)),
            ("program", json!(row.program)),
            ("version", json!(program.version)),
            ("algorithm", json!(row.algorithm)),
            ("status", json!(row.status().map_or("finished", Status::name))),
            ("ratio", json!(case.ratio(row))),
            ("runs", json!(timing.map_or(0, |timing| timing.wall.count()))),
        ]
        .map(|(key, value)| (key.into(), value)),
    );
    for (quantity, unit, samples) in [
        ("wall", "seconds", timing.map(|it| &it.wall)),
        ("cpu", "seconds", timing.map(|it| &it.cpu)),
        ("memory", "bytes", timing.map(|it| &it.memory)),
    ] {
        let in_unit = |value: f64| if unit == "bytes" { json!(value as u64) } else { json!(value) };
        for (key, share) in [(unit, 0.5), ("least", 0.0), ("most", 1.0)] {
            let value = samples.map(|it| in_unit(it.quantile(share)));
            fields.push((format!("{quantity}_{key}"), value.into()));
        }
        fields.push((format!("{quantity}_spread"), json!(samples.and_then(Samples::spread))));
    }
    let remarks = Vec::from_iter(row.remarks()).join(". ");
    fields.push(("note".into(), json!(Some(remarks).filter(|it| !it.is_empty()))));
    fields
}

fn rows(setting: &Setting, cases: &[Case]) -> impl Iterator<Item = Fields> {
    cases.iter().flat_map(|case| {
        setting.programs.iter().zip(&case.rows).map(|(program, row)| fields(case, program, row))
    })
}

pub fn json(setting: &Setting, cases: &[Case], summary: &Summary<'_>) -> Value {
    let lead = |(case, lead): (&Case, Option<f64>)| json!({"pattern": case.name, "lead": lead});
    json!({
        "hardware": setting.hardware,
        "rows": Value::from_iter(rows(setting, cases).map(Map::from_iter)),
        "compared": summary.leads.len(),
        "geometric_mean": summary.geometric_mean(),
        "least": summary.leads.first().map(|&(case, least)| lead((case, Some(least)))),
        "losses": Value::from_iter(summary.losses().map(lead)),
        "not_compared": Value::from_iter(summary.uncompared.iter().map(|case| &*case.name)),
    })
}

/// Whether a file is the CSV of an earlier comparison.
pub fn is_csv(path: &Path) -> bool {
    const HEADING: &[u8] = b"pattern,rule,generations,population,program,";
    let mut start = [0; HEADING.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == HEADING
}

pub fn csv(setting: &Setting, cases: &[Case]) -> String {
    let mut text = String::new();
    for mut row in rows(setting, cases) {
        row.push(("hardware".into(), json!(setting.hardware)));
        let (keys, cells): (Vec<_>, Vec<_>) =
            row.into_iter().map(|(key, it)| (key, cell(it))).unzip();
        if text.is_empty() {
            text = keys.join(",") + "\n";
        }
        text += &(cells.join(",") + "\n");
    }
    text
}

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
fn cell(value: Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::String(text) => printable(&text),
        number => return number.to_string(),
    };
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let cells = ["gun.rle", "=1+1", " @a,\"b\"", "a\nb"].map(|name| cell(name.into()));
    assert_eq!(cells, ["gun.rle", "'=1+1", "\"' @a,\"\"b\"\"\"", "a\\nb"]);
}
