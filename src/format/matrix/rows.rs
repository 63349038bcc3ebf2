//! Reading a matrix a row at a time, in the memory of one row.
//!
//! The first two cells of a row are read word by word. If they are single digits, the rest is
//! expected to go on alike, and is checked and copied in bulk for as long as it does.

use super::scanner::{ScanLimit, Scanner};
use super::words::{self, closer_of, ends_word, is_closer, is_opener, is_separator};
use super::wrapping::{self, VEC_MACRO};
use crate::error::{Error, Result};
use crate::format::dialect::Dialect;
use crate::platform::Budget;

/// How rows are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowBreak {
    /// There are no brackets, and each line is a row.
    Lines,
    /// `[0 1; 1 0]` or `[0, 1] [1, 0]`: a row ends at a semicolon, a line end or this bracket.
    Flat { closer: u8 },
    /// `[[0, 1], [1, 0]]`: each row has brackets of its own, and may take several lines.
    Nested { closer: u8 },
}

/// What parts the cells of a row. In `0,0;1,0` or `"0,0","1,0"` it varies: those are two floats.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parting {
    Blank,
    Mark { byte: u8, in_quotes: bool },
}

/// What the blanks round bare rows have shown, since blanks could stand for dead cells.
#[derive(Default)]
struct Spacing {
    first_margin: u64,
    /// The blank lines between the first two rows.
    first_break: Option<u64>,
    /// An error for the first row that is indented otherwise, until a 0 shows that blanks are not.
    uneven_margin: Option<Error>,
    has_dead_cell: bool,
}

pub(super) struct RowReader<'r, 's, 'a> {
    scanner: &'r mut Scanner<'s, 'a>,
    budget: Budget,
    /// The separator after the first column, if that is an index.
    index: Option<u8>,
    layout: RowBreak,
    /// How many flat lists have been closed.
    lists: u64,
    spacing: Spacing,
    /// Whether the cells run together, which the first word decides.
    run_together: bool,
    pub(super) dialect: Dialect,
    row: Vec<u8>,
    /// The length of the first row.
    width: Option<usize>,
    height: u64,
}

impl<'r, 's, 'a> RowReader<'r, 's, 'a> {
    /// The most that a column costs while the first row grows.
    pub(super) const BYTES_PER_COLUMN: u64 = 3;

    /// Reads up to the first row, before which `margin` blanks have been consumed.
    pub(super) fn open(
        scanner: &'r mut Scanner<'s, 'a>,
        index: Option<u8>,
        margin: u64,
        budget: Budget,
    ) -> Result<Self> {
        let layout = match wrapping::pass_lead_in(scanner)? {
            None => RowBreak::Lines,
            Some(brackets) => {
                let closer = closer_of(scanner.source.peek(1)?[0]);
                scanner.pass(1)?;
                if brackets.is_nested {
                    RowBreak::Nested { closer }
                } else {
                    RowBreak::Flat { closer }
                }
            }
        };
        Ok(Self {
            scanner,
            budget,
            index,
            layout,
            lists: 0,
            spacing: Spacing { first_margin: margin, ..Spacing::default() },
            run_together: false,
            dialect: Dialect::default(),
            row: Vec::new(),
            width: None,
            height: 0,
        })
    }

    /// The cells of the next row, each 0 or 1, and the dialect so far. After `None`, call
    /// [`close`](Self::close).
    pub(super) fn next_row(&mut self) -> Result<Option<(&[u8], &Dialect)>> {
        self.row.clear();
        let layout = self.layout;
        match layout {
            RowBreak::Lines if self.find_line()? => {
                self.index.map_or(Ok(()), |separator| self.read_label(separator))?;
                self.read_cells(ScanLimit::Line, |next| next.is_none_or(|byte| byte == b'\n'))?;
            }
            RowBreak::Flat { closer } if self.find_flat_row(closer)? => {
                self.read_cells(ScanLimit::Line, |next| {
                    next.is_none_or(|byte| [b'\n', b';', closer].contains(&byte))
                })?;
            }
            RowBreak::Nested { closer } if self.find_nested_row(closer)? => {
                let closer = closer_of(self.scanner.source.peek(1)?[0]);
                self.scanner.pass(1)?;
                if self.scanner.skip(ScanLimit::Text)? != Some(closer) {
                    self.read_cells(ScanLimit::Text, |next| next == Some(closer))?;
                }
                self.scanner.pass(1)?;
            }
            _ => return Ok(None),
        }
        let (found, width) = (self.row.len(), *self.width.get_or_insert(self.row.len()));
        if found != width {
            let fault = format!("row {} has {found} columns, but row 0 has {width}", self.height);
            return Err(self.scanner.source.error(fault));
        }
        self.spacing.has_dead_cell = self.spacing.has_dead_cell || self.row.contains(&0);
        self.height += 1;
        Ok(Some((&self.row, &self.dialect)))
    }

    /// How the rows were written.
    pub(super) fn close(self) -> Result<Dialect> {
        let is_doubtful = !self.spacing.has_dead_cell && self.index.is_none();
        self.spacing.uneven_margin.filter(|_| is_doubtful).map_or(Ok(self.dialect), Err)
    }

    fn read_label(&mut self, separator: u8) -> Result<()> {
        const OVERHEAD: u64 = 96;
        self.scanner.pass_label(separator)?;
        let cost = self.scanner.gap.len() as u64 + OVERHEAD;
        self.budget.check(cost)?;
        self.budget = self.budget.less(cost);
        self.dialect.labels.push(self.scanner.gap.clone());
        self.scanner.gap.clear();
        Ok(())
    }

    /// Goes to the next line that has cells, if there is one.
    fn find_line(&mut self) -> Result<bool> {
        if self.height == 0 {
            return Ok(self.scanner.skip(ScanLimit::Line)?.is_some());
        }
        let (mut blank_lines, mut margin, mut empty_row) = (0, 0, None);
        loop {
            match self.scanner.skip(ScanLimit::Line)? {
                None => return Ok(false),
                Some(b'\n') => self.scanner.source.consume(1),
                Some(_) => break,
            }
            self.scanner.in_quotes = false;
            if !self.scanner.gap.ends_with(b"\n") {
                self.scanner.gap.push(b'\n');
            }
            let line = self.scanner.source.peek_line()?;
            margin = (line.len() - line.trim_ascii_start().len()) as u64;
            let (is_blank, place) = (margin == line.len() as u64, self.scanner.source.place());
            if self.scanner.skip_empty_fields()? && !is_blank {
                empty_row.get_or_insert(place);
            }
            blank_lines += u64::from(is_blank);
        }
        if let Some(place) = empty_row {
            return Err(
                place.error(b"", format!("row {} is empty: write 0 for a dead cell", self.height))
            );
        }
        // numpy and pandas skip blank lines in a table. In a picture they are dead rows.
        if self.run_together && *self.spacing.first_break.get_or_insert(blank_lines) != blank_lines
        {
            return Err(self.scanner.source.error(
                "a blank line could be a dead row or the end of the board: remove it, or fill it with 0",
            ));
        }
        if margin != self.spacing.first_margin && self.spacing.uneven_margin.is_none() {
            let fault = "the blanks before this row could be dead cells: remove them, or write 0";
            self.spacing.uneven_margin = Some(self.scanner.source.error(fault));
        }
        Ok(true)
    }

    /// Goes to the next row of a flat list, or of the list after it, if there is one.
    fn find_flat_row(&mut self, closer: u8) -> Result<bool> {
        if self.skip_row_break()? != Some(closer) {
            return Ok(true);
        }
        self.lists += 1;
        let is_a_row = self.lists == self.height;
        let after = self.scanner.source.peek_ahead()?[1..].trim_ascii_start();
        let after = after.strip_prefix(b",").unwrap_or(after).trim_ascii_start();
        if is_a_row
            && after.first().is_some_and(|&byte| is_opener(byte) && closer_of(byte) == closer)
        {
            self.scanner.pass(1)?;
            self.scanner.skip_separator(ScanLimit::Text)?;
            self.scanner.pass(1)?;
            self.scanner.skip(ScanLimit::Text)?;
            return Ok(true);
        }
        let is_flattened = self.height == 1 || self.width == Some(1);
        if self.lists == 1 && is_flattened && !self.run_together {
            return Err(self.scanner.source.error(
                "a flat list could be a board of any width: give each row brackets of its own, as in \
                 [[0, 1], [1, 0]]",
            ));
        }
        if self.lists > 1 && !is_a_row {
            return Err(self.scanner.source.error("expected one row in each pair of brackets"));
        }
        self.scanner.pass(1)?;
        Ok(false)
    }

    /// Goes to the bracket that opens the next row, if there is one.
    fn find_nested_row(&mut self, closer: u8) -> Result<bool> {
        if self.skip_row_break()? == Some(closer) {
            self.scanner.pass(1)?;
            return Ok(false);
        }
        if self.scanner.word()? == VEC_MACRO {
            self.scanner.pass(VEC_MACRO.len())?;
        }
        if self.scanner.skip(ScanLimit::Text)?.is_some_and(is_opener) {
            return Ok(true);
        }
        let (row, closer) = (self.height, char::from(closer));
        Err(self.scanner.expected(format!("a bracket to open row {row}, or {closer}")))
    }

    fn skip_row_break(&mut self) -> Result<Option<u8>> {
        match self.height {
            0 => self.scanner.skip(ScanLimit::Text),
            _ => self.scanner.skip_separator(ScanLimit::Text),
        }
    }

    /// Reads at least one cell, and stops at the byte that `ends_row` accepts.
    fn read_cells(
        &mut self,
        reach: ScanLimit,
        ends_row: impl Fn(Option<u8>) -> bool,
    ) -> Result<()> {
        let mut parting = None;
        loop {
            self.read_word()?;
            let mut next = self.scanner.skip(reach)?;
            let mut found = Parting::Blank;
            if let Some(byte) = next.filter(|&byte| is_separator(byte) && !ends_row(next)) {
                found = Parting::Mark { byte, in_quotes: self.scanner.in_quotes };
                self.scanner.pass(1)?;
                next = self.scanner.skip(reach)?;
            }
            let is_bare = self.layout == RowBreak::Lines;
            if ends_row(next)
                || (is_bare
                    && next.is_some_and(is_separator)
                    && self.scanner.skip_empty_fields()?)
            {
                return Ok(());
            }
            if self.run_together {
                // In `["010", "001"]` each string is a row.
                let is_string =
                    matches!(self.layout, RowBreak::Flat { .. }) && self.scanner.in_quotes;
                return if is_string { Ok(()) } else { Err(self.bad_cell("the end of the row")) };
            }
            if next.is_none_or(is_closer) {
                return Err(self.bad_cell("the bracket that closes the row"));
            }
            if *parting.get_or_insert(found) != found {
                return Err(self.scanner.source.error(format!(
                    "the cells of row {} are parted in two ways: use one separator and a decimal \
                     point, and give each row a line or brackets of its own",
                    self.height
                )));
            }
            let tabs = self.scanner.gap.iter().filter(|&&byte| byte == b'\t').count();
            if is_bare && found == Parting::Blank && tabs > 1 {
                return Err(self.bad_cell("0 or 1 in the empty cell before this one"));
            }
        }
    }

    /// Reads a word, and as many more as come in bulk.
    fn read_word(&mut self) -> Result<()> {
        let is_first = self.dialect.cells[0].is_empty();
        if is_first {
            self.run_together = self.starts_with_a_run()?;
        }
        let word = self.scanner.word()?;
        let word = if self.run_together { &word[..word.len().min(1)] } else { word };
        let known = self.dialect.cells.iter().position(|spelling| !is_first && spelling == word);
        let Some(cell) = known.map(|cell| cell as u8).or_else(|| words::cell(word)) else {
            return Err(self.bad_cell("0 or 1"));
        };
        let length = word.len();
        let example = if is_first {
            self.dialect.cells = words::spellings(word);
            &mut self.dialect.opening
        } else if self.row.is_empty() {
            &mut self.dialect.between_rows
        } else {
            &mut self.dialect.between_cells
        };
        // The shortest gap is the one without padding or a wrapped line.
        if example.is_empty() || self.scanner.gap.len() < example.len() {
            example.clone_from(&self.scanner.gap);
        }
        self.scanner.source.consume(length);
        self.row.push(cell);
        if self.run_together {
            self.read_in_bulk::<1>([0])?;
        } else if length == 1 && self.row.len() > 1 {
            match self.scanner.gap[..] {
                [mark] => self.read_in_bulk([mark, 0])?,
                [mark, b' '] => self.read_in_bulk([mark, b' ', 0])?,
                _ => {}
            }
        }
        self.scanner.gap.clear();
        self.check_length()
    }

    /// Whether the word ahead is a whole row, like `0110`, and not a number such as ten.
    fn starts_with_a_run(&mut self) -> Result<bool> {
        let in_quotes = self.scanner.in_quotes;
        let line = self.scanner.source.peek_line()?;
        let row =
            line.split(|&byte| is_closer(byte) || b"#/".contains(&byte)).next().unwrap_or(line);
        let mut words = words::words(row);
        let is_run = words.next().is_some_and(words::is_run_of_cells);
        Ok(is_run && (words.next().is_none() || in_quotes))
    }

    /// Reads cells for as long as each is the bytes of `unit`, with a digit in place of the last.
    fn read_in_bulk<const N: usize>(&mut self, unit: [u8; N]) -> Result<()> {
        let fits = |found: &[u8; N]| (found[..N - 1] == unit[..N - 1]) & (found[N - 1] | 1 == b'1');
        loop {
            let text = self.scanner.source.peek(2 * N)?;
            let units = text.as_chunks::<N>().0;
            // With no early exit inside a block, this vectorises.
            let blocks = units
                .chunks_exact(64)
                .take_while(|block| block.iter().fold(true, |all, found| all & fits(found)));
            let mut count = 64 * blocks.count();
            count += units[count..].iter().take_while(|found| fits(found)).count();
            // The last digit may be the start of a longer word.
            if N > 1 && !text.get(count * N).copied().is_some_and(ends_word) {
                count = count.saturating_sub(1);
            }
            if count == 0 {
                return Ok(());
            }
            self.row.extend(units[..count].iter().map(|found| found[N - 1] & 1));
            self.scanner.source.consume(count * N);
            self.check_length()?;
        }
    }

    /// Stops a row from outgrowing the budget. One that is a little too long is measured first.
    fn check_length(&mut self) -> Result<()> {
        const SLACK: usize = 1 << 20;
        match self.width {
            Some(width) if self.row.len() > width + SLACK => {
                let fault =
                    format!("row {} is longer than row 0, which has {width} columns", self.height);
                Err(self.scanner.source.error(fault))
            }
            _ => self.budget.check(Self::BYTES_PER_COLUMN * self.row.len() as u64),
        }
    }

    /// An error about what is ahead, with advice if that suggests another kind of file.
    fn bad_cell(&mut self, expected: &str) -> Error {
        let (row, column, is_bare) = (self.height, self.row.len(), self.layout == RowBreak::Lines);
        let ahead = self.scanner.source.peek_ahead().unwrap_or_default();
        let ends_row = |&byte: &u8| is_closer(byte) || (is_bare && byte == b'\n');
        let rest = ahead.split(ends_row).next().unwrap_or_default();
        let is_number = words::whole_number(words::first_word(rest)).is_some();
        let columns = column + words::words(rest).count();
        let advice = match rest.first() {
            Some(&byte) if is_opener(byte) => "; a board has only two dimensions",
            _ if is_number && columns == 2 && self.width.is_none_or(|width| width == 2) => {
                "; if these are the coordinates of live cells, put the line x,y above them"
            }
            Some(&byte) if is_bare && row == 0 && (is_number || is_separator(byte)) => {
                "; write 0 for a dead cell, and leave out any numbering of rows and columns (in \
                 pandas, header=False and index=False)"
            }
            Some(&byte) if is_separator(byte) => "; write 0 for a dead cell",
            _ => "",
        };
        self.scanner.expected(format!("{expected} in row {row}, column {column}{advice}"))
    }
}
