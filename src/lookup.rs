//! From whatever a user calls a pattern to its cells.

use std::path::{Path, PathBuf};

use crate::catalog;
use crate::error::{Error, Result};
use crate::platform::transfer;
use crate::soup::Soup;
use crate::universe::{Control, Options, Universe};

/// How alike two names must be for one to be suggested for the other.
const NEAR_MISS: f64 = 0.8;

/// The same for objects. They are so many that most words are a little like one of them.
const NEAR_MISS_OF_OBJECT: f64 = 0.9;

impl Universe {
    /// Loads a pattern as the `lifeplane` command does. It is the first of these that fits:
    ///
    /// 1. an existing file;
    /// 2. a [built-in pattern](catalog::all) or a [named object](catalog::objects()), whatever its
    ///    case, spaces, hyphens and underscores;
    /// 3. a [`Soup`];
    /// 4. an apgcode, or the cells themselves, such as RLE.
    ///
    /// On a bounded grid the last three are centred, unless they give a position.
    ///
    /// It opens any file that it is told to, so [`parse`](str::parse) text that you do not trust.
    ///
    /// ```
    /// use lifeplane::{Control, Options, Universe};
    ///
    /// let load = |pattern| Universe::load(pattern, Options::new(), &Control::new());
    /// assert_eq!(load("cis-boat with tail")?.population(), 9u8.into());
    /// assert_eq!(load("soup:10x10:7:100%")?.population(), 100u8.into());
    /// assert!(load("gosper").unwrap_err().to_string().ends_with("did you mean gosper-gun?"));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPattern`], or as for [`open_controlled`](Self::open_controlled) and
    /// [`Soup`].
    pub fn load(
        pattern: impl AsRef<Path>,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Self> {
        let path = pattern.as_ref();
        // It spares a short run the reading of the tables of names.
        if path.is_file() {
            return Self::open_controlled(path, options, control);
        }
        let word = path.to_string_lossy();
        let is_name = || built_in(&word).is_some() || word.starts_with(Soup::PREFIX);
        // A folder holds no cells, so it hides no name.
        if path.exists() && !(path.is_dir() && is_name()) {
            return Self::open_controlled(path, options, control);
        }
        Self::named(&word, options, control)?.ok_or_else(|| Error::UnknownPattern {
            pattern: path.into(),
            suggestion: nearest(path),
        })
    }

    /// Whatever [`load`](Self::load) takes but a file. It never looks at the disk.
    pub(crate) fn named(
        word: &str,
        options: Options,
        control: &Control<'_>,
    ) -> Result<Option<Self>> {
        if let Some((name, cells)) = built_in(word) {
            let mut universe = Self::read_inline(cells, options)?;
            universe.metadata_mut().name = Some(name.into());
            Ok(Some(universe))
        } else if word.starts_with(Soup::PREFIX) {
            word.parse::<Soup>()?.to_universe(options, control).map(Some)
        } else {
            is_inline(word).then(|| Self::read_inline(word, options)).transpose()
        }
    }
}

/// The proper name and the cells of a built-in pattern or a named object.
fn built_in(word: &str) -> Option<(&'static str, &'static str)> {
    // No name has this sign, and inline RLE need not wait for the tables.
    if word.contains('!') {
        return None;
    } else if let Some(entry) = catalog::find(word) {
        return Some((entry.name(), entry.rle()));
    }
    // Other apgcodes spell out their own cells.
    let grower = || catalog::object_with_code(word).filter(|_| word.starts_with("yl"));
    catalog::object_named(word).or_else(grower).map(|object| (object.name(), object.cells()))
}

/// Whether a word is meant as the cells themselves, and not as the name of something.
fn is_inline(word: &str) -> bool {
    let is_apgcode = word.split_once('_').is_some_and(|(prefix, code)| {
        let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        matches!(kind, "xs" | "xp" | "xq" | "yl" | "ov" | "zz") && !code.contains('.')
    });
    is_apgcode || word.contains(['!', '$', '\n']) || word.starts_with("[[")
}

/// The name or neighbouring file that is most like a path that does not exist.
fn nearest(path: &Path) -> Option<PathBuf> {
    let plain = |path: &Path| {
        path.file_name().map(|name| name.to_string_lossy().to_lowercase().replace(' ', "-"))
    };
    let wanted = plain(path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let names = transfer::names_in(folder.unwrap_or(Path::new(".")));
    let files = names.map(|name| path.with_file_name(name)).filter(|file| file.is_file());
    let entries = catalog::all().iter().map(|entry| PathBuf::from(entry.name()));
    // With hyphens, a name can be typed without quotes.
    let objects = catalog::objects().iter().map(|object| object.name().replace(' ', "-").into());
    let candidates = (entries.chain(files).map(|candidate| (candidate, NEAR_MISS)))
        .chain(objects.map(|candidate| (candidate, NEAR_MISS_OF_OBJECT)));
    let scored = candidates.filter_map(|(candidate, least)| {
        let name = plain(&candidate)?;
        let is_a_word_of_it = name.split('-').any(|word| word == wanted);
        let floor = if is_a_word_of_it { NEAR_MISS } else { 0.0 };
        let score = strsim::jaro_winkler(&wanted, &name).max(floor);
        (score >= least).then_some((score, candidate))
    });
    scored.reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|(_, name)| name)
}
