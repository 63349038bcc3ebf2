//! Rule strings, without the grid: B/S and S/B, Hensel letters, MAP, and well-known names.

use std::sync::OnceLock;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Neighbourhood, Table, hensel};

/// How a rule is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Notation {
    Moore,
    Hexagonal,
    VonNeumann,
    /// An explicit table, indexed by these bits of a neighbourhood, highest first.
    Map(&'static [u8]),
}

impl Notation {
    pub(super) fn neighbourhood(self) -> Neighbourhood {
        let bits = match self {
            Self::Moore => MAP_ORDERS[0],
            Self::Hexagonal => MAP_ORDERS[1],
            Self::VonNeumann => MAP_ORDERS[2],
            Self::Map(order) => order,
        };
        Neighbourhood(bits.iter().map(|bit| 1 << bit).sum())
    }
}

const MAP_ORDERS: [&[u8]; 3] =
    [&[8, 7, 6, 5, 4, 3, 2, 1, 0], &[1, 0, 5, 4, 3, 8, 7], &[7, 5, 4, 3, 1]];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Names in lower case, without spaces or punctuation.
const NAMES: [(&str, &str); 31] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("fredkin", "B1357/S02468"),
    ("34life", "B34/S34"),
    ("diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("coral", "B3/S45678"),
    ("drylife", "B37/S23"),
    ("dotlife", "B3/S023"),
    ("eightlife", "B3/S238"),
    ("honeylife", "B38/S238"),
    ("pedestrianlife", "B38/S23"),
    ("livefreeordie", "B2/S0"),
    ("gnarl", "B1/S1"),
    ("serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
    ("justfriends", "B2-a/S12"),
];

impl Notation {
    fn neighbours(self) -> u16 {
        match self {
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
            Self::Moore | Self::Map(_) => 0b111_101_111,
        }
    }

    fn with_count(self, count: u32) -> Table {
        // Working one out takes longer than reading a small pattern.
        static KNOWN: [[OnceLock<Table>; 9]; 9] = [const { [const { OnceLock::new() }; 9] }; 9];
        let neighbours = self.neighbours();
        *KNOWN[neighbours.count_ones() as usize][count as usize]
            .get_or_init(|| Table::from_fn(|cells| (cells.0 & neighbours).count_ones() == count))
    }
}

/// Reads a rule string, or says what is wrong with it.
pub(super) fn parse(text: &str) -> Result<(Table, Notation), String> {
    if let Some((prefix, data)) = text.split_at_checked(3)
        && prefix.eq_ignore_ascii_case("map")
    {
        return parse_map(data);
    }
    let text: String = text.to_ascii_lowercase().split_whitespace().collect();
    let name: String = text.chars().filter(|c| !"&-_'’".contains(*c)).collect();
    if let Some((_, rule)) = NAMES.iter().find(|(known, _)| *known == name) {
        return parse(rule);
    }
    if let Some(reason) = other_family(&text) {
        return Err(reason.into());
    }
    let (text, notation) = match text.char_indices().last() {
        Some((end, 'h')) => (&text[..end], Notation::Hexagonal),
        Some((end, 'v')) => (&text[..end], Notation::VonNeumann),
        _ => (&text[..], Notation::Moore),
    };
    let (birth, survival) = birth_and_survival(text).ok_or(
        "it is neither a known name nor in a form such as B3/S23; multi-state rules and rule \
         tables are not supported",
    )?;
    let alive = Table::from_fn(Neighbourhood::is_alive);
    let (birth, survival) = (parse_counts(birth, notation)?, parse_counts(survival, notation)?);
    Ok(((birth & !alive) | (survival & alive), notation))
}

fn other_family(text: &str) -> Option<&'static str> {
    let numbered = |letter| text.strip_prefix(letter).is_some_and(starts_with_digit);
    if numbered('r') {
        Some("Larger than Life rules are not supported")
    } else if numbered('w') {
        Some("one-dimensional rules are not supported")
    } else if text.matches('/').count() > 1 || numbered('g') {
        Some("multi-state Generations rules are not supported")
    } else {
        None
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Splits a rule into its two lists of counts. Without letters, survival comes first.
fn birth_and_survival(text: &str) -> Option<(&str, &str)> {
    let second_letter = || text.get(1..)?.find(['b', 's']).map(|at| text.split_at(at + 1));
    let (first, second) = match text.split_once(['/', '_']).or_else(second_letter) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => (text, ""),
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let is_list = |list: &str| list.is_empty() || starts_with_digit(list);
    (is_list(birth) && is_list(survival)).then_some((birth, survival))
}

/// Reads a list such as `2-a34q`. As in Golly, the letters of a count that is repeated add up,
/// and a minus with no letters leaves nothing out.
fn parse_counts(mut list: &str, notation: Notation) -> Result<Table, String> {
    let most = notation.neighbours().count_ones();
    // For each count that is listed, the arrangements that are kept and those that are left out.
    let mut listed = [None::<(Table, Table)>; 9];
    while let Some(count) = list.chars().next().and_then(|digit| digit.to_digit(10)) {
        let end = list[1..].find(|c: char| c.is_ascii_digit()).map_or(list.len(), |at| at + 1);
        let letters = &list[1..end];
        list = &list[end..];
        if count > most {
            return Err(format!("a cell has only {most} neighbours, so {count} is no count"));
        }
        let (kept, excluded) = listed[count as usize].get_or_insert((Table::NONE, Table::NONE));
        let (named, letters) =
            letters.strip_prefix('-').map_or((kept, letters), |letters| (excluded, letters));
        if !letters.is_empty() && notation != Notation::Moore {
            return Err("hexagonal and von Neumann rules take no letters after a count".into());
        }
        for letter in letters.chars() {
            let class = hensel::classes(count).find(|&(known, _)| known == letter);
            let unknown = || format!("{letter:?} is no Hensel letter for the count {count}");
            *named = *named | class.ok_or_else(unknown)?.1;
        }
    }
    (0..).zip(listed).try_fold(Table::NONE, |table, (count, letters)| match letters {
        None => Ok(table),
        Some((kept, excluded)) if kept.is_empty() => {
            Ok(table | (notation.with_count(count) & !excluded))
        }
        Some((kept, excluded)) if excluded.is_empty() => Ok(table | kept),
        Some(_) => Err(format!("the count {count} has letters both with and without a minus")),
    })
}

fn map_index(order: &[u8], cells: Neighbourhood) -> usize {
    order.iter().fold(0, |index, bit| index << 1 | usize::from(cells.0 >> bit & 1))
}

fn parse_map(data: &str) -> Result<(Table, Notation), String> {
    let malformed = "MAP takes 86, 22 or 6 characters of base64";
    let bytes = BASE64.decode(data).map_err(|_| malformed)?;
    let order = MAP_ORDERS.into_iter().find(|order| bytes.len() * 8 == 1 << order.len());
    let order = order.ok_or(malformed)?;
    let table = Table::from_fn(|cells| {
        let index = map_index(order, cells);
        bytes[index / 8] & (0x80 >> (index % 8)) != 0
    });
    Ok((table, Notation::Map(order)))
}

/// The one way in which a rule is written out.
pub(super) fn canonical(table: &Table, notation: Notation) -> String {
    let suffix = match notation {
        Notation::Map(order) => {
            let mut bytes = vec![0; 1 << (order.len() - 3)];
            for cells in Neighbourhood::all().filter(|&cells| table.lives(cells)) {
                let index = map_index(order, cells);
                bytes[index / 8] |= 0x80 >> (index % 8);
            }
            return format!("MAP{}", BASE64.encode(bytes));
        }
        Notation::Moore => "",
        Notation::Hexagonal => "H",
        Notation::VonNeumann => "V",
    };
    let alive = Table::from_fn(Neighbourhood::is_alive);
    let [birth, survival] = [!alive, alive].map(|centre| list_counts(table, centre, notation));
    format!("B{birth}/S{survival}{suffix}")
}

fn list_counts(table: &Table, centre: Table, notation: Notation) -> String {
    let mut list = String::new();
    for count in 0..=8 {
        let all = notation.with_count(count) & centre;
        let living = all & *table;
        if living.is_empty() {
            continue;
        }
        list += &count.to_string();
        if living != all {
            let letters = |wanted: bool| -> String {
                let classes = hensel::classes(count);
                classes.filter(|(_, c)| (*c & living).is_empty() != wanted).map(|c| c.0).collect()
            };
            let (plain, minus) = (letters(true), format!("-{}", letters(false)));
            list += if plain.len() <= minus.len() { &plain } else { &minus };
        }
    }
    list
}
