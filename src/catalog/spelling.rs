//! Which spellings of a name count as the same.

/// A name without its case, spaces, hyphens and underscores.
pub(super) fn letters(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', ' '], "")
}
