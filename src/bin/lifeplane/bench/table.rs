//! A comparison as text, in pieces that are printed as they are measured.

use bytesize::ByteSize;
use lifeplane::BigUint;

use super::results::{Case, Row, Summary, Timing};
use super::setting::Setting;
use crate::text::{brief, counted, printable};

fn line(program: &str, algorithm: &str, rest: &str) -> String {
    printable(&format!("  {program:11}{algorithm:11}{rest}")).trim_end().to_owned() + "\n"
}

fn figures(cells: [&str; 7]) -> String {
    let widths = [9, 7, 10, 7, 12, 7, 9];
    cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect()
}

pub fn heading(setting: &Setting) -> String {
    let (title, hardware) = (printable(&setting.title(&[])), printable(&setting.hardware));
    let runs = counted(setting.runs as u64, "run");
    let titles = figures(["wall s", "spread", "CPU s", "spread", "memory", "spread", "lead"]);
    let titles = line("program", "algorithm", &titles);
    format!("{title}\n{hardware}\nMedians of {runs}, each a whole process\n\n{titles}")
}

pub fn case(case: &Case) -> String {
    let length = case.generations.as_ref().map(|it| format!(", {}", generations(it)));
    let rows =
        case.rows.iter().enumerate().map(|(at, it)| row(it, case.ratio(it).filter(|_| at > 0)));
    format!("{}{}\n{}", printable(&case.name), length.unwrap_or_default(), String::from_iter(rows))
}

fn generations(count: &BigUint) -> String {
    match count.bits() {
        1 => "1 generation".into(),
        bits @ 11.. if count.count_ones() == 1 => format!("2^{} generations", bits - 1),
        _ => format!("{} generations", brief(count)),
    }
}

fn row(row: &Row, lead: Option<f64>) -> String {
    let measured = row.timing.iter().map(|Timing { wall, cpu, memory }| {
        figures([
            &format!("{:.4}", wall.median()),
            &wall.spread_in_words(),
            &format!("{:.4}", cpu.median()),
            &cpu.spread_in_words(),
            &ByteSize(memory.median() as u64).to_string(),
            &memory.spread_in_words(),
            &lead.map(|lead| format!("{lead:.2}x")).unwrap_or_default(),
        ])
    });
    let marked = row.mark.iter().map(|mark| format!("{}: {}", mark.status.name(), mark.advice));
    let mut names = Some((row.program, row.algorithm.as_deref().unwrap_or_default()));
    let lines = measured.chain(marked).chain(row.notes.iter().cloned()).map(|rest| {
        let (program, algorithm) = names.take().unwrap_or_default();
        line(program, algorithm, &rest)
    });
    lines.collect()
}

pub fn summary(summary: &Summary<'_>) -> String {
    let mut text = String::from("\n");
    let mut list = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            text += &format!("{title}:\n");
            text.extend(items.iter().map(|item| format!("  {}\n", printable(item))));
        }
    };
    list("Not compared", summary.uncompared.iter().map(|case| case.name.clone()).collect());
    let loss = |(case, lead): (&Case, Option<f64>)| match lead {
        Some(lead) => format!("{lead:.2}x on {}", case.name),
        None => format!("did not finish {}, which is not in the mean", case.name),
    };
    list("Losses", summary.losses().map(loss).collect());
    let Some((mean, (case, least))) = summary.geometric_mean().zip(summary.leads.first()) else {
        return text
            + "There is no lead, since no pattern has both lifeplane's time and a rival's.\n";
    };
    let (patterns, name) = (counted(summary.leads.len() as u64, "pattern"), printable(&case.name));
    let none = if summary.losses().next().is_none() { " There is no loss." } else { "" };
    text + &format!("Lead over the fastest rival, on {patterns}: {mean:.2}x in geometric mean.\n")
        + &format!("The least is {least:.2}x, on {name}.{none}\n")
}
