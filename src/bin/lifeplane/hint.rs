//! The command that resumes a run, spelt for a shell.

use std::ffi::{OsStr, OsString};

use crate::printable::is_unprintable;

/// This very command, with `--resume`.
pub fn resume_command(has_resume: bool) -> String {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if !has_resume {
        let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_options, "--resume".into());
    }
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// A word as it would be typed: bare if it can be, and otherwise in one pair of quotes.
fn quoted(word: &OsStr) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "%+,-./:=@^_".contains(c);
    match word.to_str().filter(|text| !text.contains(is_unprintable)) {
        Some(text)
            if text.starts_with(|c| !matches!(c, '=' | '^')) && text.chars().all(is_plain) =>
        {
            text.into()
        }
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

#[test]
fn words_are_quoted_only_as_needed() {
    assert_eq!(
        ["2^20", "--every=1,000", "", "bo$3o!", "it's", "a\u{1b}'\u{202E}"]
            .map(|word| quoted(word.as_ref())),
        ["2^20", "--every=1,000", "''", "'bo$3o!'", r"'it'\''s'", r"$'a\x1b\'\xe2\x80\xae'"]
    );
}
