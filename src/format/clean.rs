//! Undoing what editors, forums and the clipboard do to a file, once for all formats.
//!
//! Every line end becomes LF. Outside comments, which stay as they are, quotation marks and code
//! tags go, and typographic characters become the plain ones that they stand for.

/// How far ahead of a byte the cleaner may need to see.
pub(super) const LOOKAHEAD: usize = 48;

const REPLACEMENTS: [(&str, &str); 17] = [
    ("[code]", ""),
    ("[/code]", ""),
    ("<pre>", ""),
    ("</pre>", ""),
    ("<code>", ""),
    ("</code>", ""),
    ("`", ""),
    ("\u{1A}", ""),   // the end of a DOS file
    ("\u{FEFF}", ""), // byte-order mark
    ("\u{200B}", ""), // zero-width space
    ("\u{AD}", ""),   // soft hyphen
    ("\u{A0}", " "),
    ("\u{202F}", " "),
    ("\u{2212}", "-"),
    ("\u{2013}", "-"),
    ("\u{2026}", "..."),
    ("\u{2028}", "\n"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Cleaner {
    /// Only blanks have come since the start of the line.
    #[default]
    Indent,
    /// The line starts with `#`, but may yet be a row of a picture.
    Hashes,
    Comment,
    Body,
}

impl Cleaner {
    /// Cleans `input` up to about `end`, and returns exactly how far it went. What follows `end`
    /// is only looked at.
    pub(super) fn clean(&mut self, input: &[u8], end: usize, output: &mut Vec<u8>) -> usize {
        let mut at = 0;
        while at < end {
            let plain = &input[at..at + plain_prefix(&input[at..end])];
            self.copy(plain, output);
            at += plain.len();
            if at < end {
                let (length, replacement) = self.replacement(&input[at..]);
                self.copy(replacement, output);
                at += length;
            }
        }
        at
    }

    fn copy(&mut self, text: &[u8], output: &mut Vec<u8>) {
        output.extend_from_slice(text);
        let last_line = memchr::memrchr(b'\n', text).map_or(text, |end| {
            *self = Self::Indent;
            &text[end + 1..]
        });
        if *self == Self::Indent {
            *self = match last_line.trim_ascii_start().first() {
                None => Self::Indent,
                Some(b'#') => Self::Hashes,
                Some(b'!') => Self::Comment,
                Some(_) => Self::Body,
            };
        }
        if *self == Self::Hashes && !last_line.iter().all(|byte| b"#.-_ \t".contains(byte)) {
            *self = Self::Comment;
        }
    }

    /// How many bytes at the start of `text` to replace, and by what.
    fn replacement(self, text: &[u8]) -> (usize, &[u8]) {
        match text {
            [b'\r', b'\r', b'\n', ..] => return (3, b"\n"),
            [b'\r', b'\n', ..] => return (2, b"\n"),
            [b'\r', ..] => return (1, b"\n"),
            _ if self == Self::Comment => return (1, &text[..1]),
            [b'>', b' ', ..] if self == Self::Indent => return (2, b""),
            [b'>', ..] if self == Self::Indent => return (1, b""),
            [0xA0, ..] => return (1, b" "), // a no-break space in Latin-1
            _ => {}
        }
        let starts_with = |prefix: &str| super::clue::starts_with(text, prefix);
        let ahead = &text[..text.len().min(LOOKAHEAD)];
        if starts_with("```") {
            let language = ahead[3..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            let whole_line = matches!(ahead.get(3 + language), Some(b'\r' | b'\n'));
            return (if whole_line { 3 + language } else { 3 }, b"");
        }
        if starts_with("[code=")
            && let Some(end) = memchr::memchr(b']', ahead)
        {
            return (end + 1, b"");
        }
        if let Some((clutter, plain)) =
            REPLACEMENTS.into_iter().find(|(clutter, _)| starts_with(clutter))
        {
            return (clutter.len(), plain.as_bytes());
        }
        let character = ahead.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let length = character.map_or(1, char::len_utf8);
        (length, &text[..length])
    }
}

/// How many bytes at the start of `text` cannot be the start of any clutter.
fn plain_prefix(text: &[u8]) -> usize {
    let suspect = |&byte: &u8| {
        (byte >= 0x80)
            | (byte == b'\r')
            | (byte == b'[')
            | (byte == b'`')
            | (byte | 2 == b'>')
            | (byte == 0x1A)
    };
    // With no early exit inside a chunk, this vectorises.
    let clean_chunks = text
        .chunks_exact(32)
        .take_while(|chunk| !chunk.iter().fold(false, |any, byte| any | suspect(byte)));
    let skipped = 32 * clean_chunks.count();
    skipped + text[skipped..].iter().take_while(|byte| !suspect(byte)).count()
}
