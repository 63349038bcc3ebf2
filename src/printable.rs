//! Someone else's text, made safe to show. The command includes this module as source.

/// Whether a character would act on a terminal or on the text round it, instead of showing.
pub(crate) fn is_unprintable(character: char) -> bool {
    let sets_direction = matches!(
        character,
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{206F}'
    );
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    let is_barred_from_xml = matches!(character, '\u{FFFE}' | '\u{FFFF}');
    character.is_control() || sets_direction || breaks_line || is_barred_from_xml
}

/// The text with those characters spelt out, like `\u{1b}`.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
