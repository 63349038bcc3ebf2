//! A pattern's name, author and comments, and how formats mark them.

use std::io::{self, Write};

use crate::text::{is_unprintable, printable};

/// Golly reads what follows the first few thousand bytes of a comment line as cells.
const LONGEST_COMMENT: usize = 4000;

/// The words that travel with a pattern. They stay comments in every file, whatever they hold.
///
/// In reading and in writing, characters that would command a terminal or turn the direction of
/// the text are spelt out, as in `\u{1b}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Any other comments, a line each.
    pub comments: Vec<String>,
}

/// How a format starts the lines for the name, the author and a comment.
pub(super) type Markers = [&'static str; 3];

pub(super) const HASH_MARKERS: Markers = ["#N ", "#O ", "#C "];

/// Whether a character does something other than show itself. A file may hold tabs.
pub(super) fn is_unruly(character: char) -> bool {
    character != '\t' && is_unprintable(character)
}

fn harmless(text: &str) -> String {
    text.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

impl Metadata {
    /// How the comment starts that records a checkpoint's origin. Saved files depend on it.
    pub(crate) const ORIGIN_MARK: &str = "lifeplane checkpoint 1:";

    pub(crate) fn origin(&self) -> Option<&String> {
        self.comments.iter().find(|comment| comment.starts_with(Self::ORIGIN_MARK))
    }

    pub(crate) fn forget_origin(&mut self) {
        self.comments.retain(|comment| !comment.starts_with(Self::ORIGIN_MARK));
    }

    /// Takes a line that is no directive: a name, an author, a comment or a bare title.
    pub(super) fn read(&mut self, line: &str, [name, author, _]: Markers) {
        let line = harmless(line);
        for (marker, field) in [(name, &mut self.name), (author, &mut self.author)] {
            if let Some(text) = line.strip_prefix(marker).filter(|_| field.is_none()) {
                *field = Some(text.trim().into());
                return;
            }
        }
        let is_marker = |marker: &&str| {
            line.strip_prefix(*marker)
                .is_some_and(|rest| marker.len() == 1 || !rest.starts_with(char::is_lowercase))
        };
        let marker = ["#C", "#c", "#D", "#N", "#O", "#", "!"].into_iter().find(is_marker);
        let text = &line[marker.map_or(0, str::len)..];
        self.comments.push(text.strip_prefix(' ').unwrap_or(text).into());
    }

    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        [name, author, comment]: Markers,
    ) -> io::Result<()> {
        let fields = [(name, &self.name), (author, &self.author)].into_iter();
        let fields = fields.filter_map(|(marker, text)| Some((marker, text.as_ref()?)));
        for (mut marker, text) in fields.chain(self.comments.iter().map(|text| (comment, text))) {
            for line in text.split(['\n', '\r', '\0']).map(harmless) {
                let mut rest = &*line;
                loop {
                    let fits = (0..=LONGEST_COMMENT.min(rest.len()))
                        .rfind(|&at| rest.is_char_boundary(at));
                    let (part, more) = rest.split_at(fits.unwrap_or(0));
                    writeln!(out, "{}", format!("{marker}{part}").trim_ascii_end())?;
                    (marker, rest) = (comment, more);
                    if rest.is_empty() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
