//! Reads case after case.
//!
//! Clean rows are taken many at a time. Whatever else there is, loose spacing or a mistake, is
//! left to a reader that goes character by character and so knows the line and column.

use gridway::{Hazard, MAX_CELLS};

use super::case::{Cases, Cast};
use super::cells::{BLOCK, Cells, Marks, PENDING, Pending};
use super::text::{Place, Source, Text, is_space};
use super::{Error, Problem, Result};

/// Rows up to this wide are copied as one vector each.
const NARROW: usize = 16;

pub(super) struct Reader<'a> {
    parser: Parser<'a>,
    pending: Box<Pending>,
}

struct Parser<'a> {
    problem: Problem,
    text: Text<'a>,
    /// The number of the case being read, from 1.
    case: usize,
}

struct Header {
    place: Place,
    height: usize,
    width: usize,
    /// How many steps a monster takes.
    reach: usize,
}

impl<'a> Reader<'a> {
    pub fn new(problem: Problem, input: Source<'a>) -> Self {
        let parser = Parser { problem, text: Text::new(input), case: 0 };
        Self { parser, pending: Box::new([0; PENDING + BLOCK]) }
    }

    /// Adds the next case to `cases`, and says whether there was one.
    pub fn read_case(&mut self, cases: &mut Cases) -> Result<bool> {
        let parser = &mut self.parser;
        let may_end = parser.problem == Problem::Rescue || parser.case > 0;
        if parser.text.skip_blanks()?.is_none() && may_end {
            return Ok(false);
        }
        parser.case += 1;
        let header @ Header { width, height, .. } = parser.header()?;
        let mut cells = Cells::new(parser.problem, width, height, &mut self.pending)?;
        parser.rows(&header, &mut cells)?;
        let (costs, marks) = cells.finish(height, &mut cases.small)?;
        cases.list.push((costs, parser.cast(&header, marks)?));
        cases.cells += width * height;
        Ok(true)
    }

    /// Whether some of another case has arrived already.
    pub fn has_more(&self) -> bool {
        self.parser.text.buffered().iter().any(|byte| !byte.is_ascii_whitespace())
    }
}

impl Parser<'_> {
    fn header(&mut self) -> Result<Header> {
        let place = self.text.place;
        let height = self.number("the number of rows", 1)?;
        let width = self.number("the number of columns", 1)?;
        if width.saturating_mul(height) > MAX_CELLS {
            let message =
                format!("expected at most {MAX_CELLS} cells, but the header promises more");
            return Err(self.error(place, message));
        }
        let (reach, form) = match self.problem {
            Problem::Rescue => (0, "the end of the line after the header `N M`"),
            Problem::SafePath => (
                self.number("the monsters' reach d", 0)?,
                "the end of the line after the header `n m d`",
            ),
        };
        if !self.end_line()? {
            return Err(self.unexpected(self.text.place, form, String::new())?);
        }
        Ok(Header { place, height, width, reach })
    }

    /// A whole number from `least` up. One too large to hold counts as the largest.
    #[inline]
    fn number(&mut self, what: &str, least: usize) -> Result<usize> {
        let mut next = self.text.skip_blanks()?;
        let (place, mut value) = (self.text.place, None::<usize>);
        while let Some(digit) = next.and_then(|next| next.to_digit(10)) {
            value = Some(value.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
            self.text.pass(1, 0, 1);
            next = self.text.peek()?;
        }
        match value {
            Some(value) if value >= least && next.is_none_or(ends_word) => Ok(value),
            _ => {
                let expected = format!("{what}, a whole number from {least} up");
                let digits = value.map(|value| value.to_string()).unwrap_or_default();
                Err(self.unexpected(place, &expected, digits)?)
            }
        }
    }

    /// Passes the end of the line, if only spaces come before it.
    #[inline]
    fn end_line(&mut self) -> Result<bool> {
        match self.text.skip_spaces()? {
            Some('\n') => self.text.pass_char('\n')?,
            Some(_) => return Ok(false),
            None => {}
        }
        Ok(true)
    }

    fn rows(&mut self, header: &Header, cells: &mut Cells) -> Result<()> {
        let (mut y, mut clean) = (0, true);
        while y < header.height {
            let (mut rows, mut x) = (0, 0);
            if clean {
                let left = header.height - y;
                let (gathered, stride) =
                    gather(self.text.buffered(), header.width, left, cells.room()?);
                let taken = cells.accept(gathered * header.width)?;
                // Blank lines can look like rows. Trying again after each would take quadratic
                // time.
                clean = taken == gathered * header.width;
                (rows, x) = if clean {
                    (gathered, 0)
                } else {
                    (taken / header.width, taken % header.width)
                };
                self.text.pass(rows * stride + x, rows, x);
                y += rows;
            }
            if rows == 0 || x > 0 {
                self.row(header, cells, x, y)?;
                y += 1;
            }
        }
        Ok(())
    }

    /// Reads row `y` from column `x` on, however it is spaced.
    fn row(&mut self, header: &Header, cells: &mut Cells, mut x: usize, y: usize) -> Result<()> {
        let Header { width, height, .. } = *header;
        if x == 0 && self.text.skip_blanks()?.is_none_or(|next| next.is_ascii_digit() && y > 0) {
            let expected = format!("row {} of {height}", y + 1);
            return Err(self.unexpected(self.text.place, &expected, String::new())?);
        }
        if width > NARROW {
            x += self.run(cells, width - x, copy)?;
            x += self.run(cells, width - x, copy_without_spaces)?;
        }
        for x in x..width {
            match self.text.skip_spaces()? {
                None | Some('\n') => {
                    let message = format!("expected {width} cells in row {}, found {x}", y + 1);
                    return Err(self.error(self.text.place, message));
                }
                Some(symbol) if cells.accept_one(symbol)? => self.text.pass(1, 0, 1),
                Some(symbol) => return Err(self.refused(symbol)),
            }
        }
        if !self.end_line()? {
            let expected = format!("the end of row {} after {width} cells", y + 1);
            return Err(self.unexpected(self.text.place, &expected, String::new())?);
        }
        Ok(())
    }

    /// Takes up to `most` cells of a row in pieces, for as long as `copy` gives only cells.
    fn run(&mut self, cells: &mut Cells, most: usize, copy: Copier) -> Result<usize> {
        let mut done = 0;
        while done < most && self.text.peek()?.is_some() {
            let (text, room) = (self.text.buffered(), cells.room()?);
            let wanted = (most - done).min(room.len() - BLOCK);
            let (count, mut used) = copy(text, &mut room[..wanted]);
            let taken = cells.accept(count)?;
            if taken < count {
                // Copying just the good ones again tells where they end.
                used = copy(text, &mut [0; PENDING][..taken]).1;
            }
            self.text.pass(used, 0, used);
            done += taken;
            if taken < count {
                break;
            }
        }
        Ok(done)
    }

    fn cast(&self, header: &Header, Marks { start, goal, crowd }: Marks) -> Result<Cast> {
        if self.problem == Problem::Rescue {
            return Ok(Cast::Rescue { friends: crowd, angel: goal });
        }
        let missing = |what| {
            self.error(header.place, format!("expected one {what} in this case, found none"))
        };
        Ok(Cast::SafePath {
            start: start.ok_or_else(|| missing("start `S`"))?,
            finish: goal.ok_or_else(|| missing("finish `F`"))?,
            monsters: Hazard::new(crowd, header.reach.min(header.width * header.height) as f64),
        })
    }

    /// The error for a symbol that is not allowed where the text stands.
    #[cold]
    fn refused(&self, symbol: char) -> Error {
        let second = |what| format!("expected one {what} in this case, found a second");
        let unknown =
            |known| format!("expected a cell ({known}), found {}", quoted(&symbol.to_string()));
        let message = match (self.problem, symbol.to_ascii_lowercase()) {
            (Problem::Rescue, 'a') => second("Angel `a`"),
            (Problem::Rescue, _) => {
                unknown("`.` road, `#` wall, `x` guard, `a` Angel or `r` friend")
            }
            (Problem::SafePath, 's') => second("start `S`"),
            (Problem::SafePath, 'f') => second("finish `F`"),
            (Problem::SafePath, _) => {
                unknown("`.` floor, `#` wall, `M` monster, `S` start or `F` finish")
            }
        };
        self.error(self.text.place, message)
    }

    /// The error for the word at `place`, of which `word` has been passed already.
    #[cold]
    fn unexpected(&mut self, place: Place, expected: &str, mut word: String) -> Result<Error> {
        while let Some(next) = self.text.peek()?.filter(|&next| !ends_word(next)) {
            word.push(next);
            if next == char::REPLACEMENT_CHARACTER || word.len() > 24 {
                break;
            }
            self.text.pass_char(next)?;
        }
        let found = if word.is_empty() { "the end of the input".into() } else { quoted(&word) };
        Ok(self.error(place, format!("expected {expected}, found {found}")))
    }

    fn error(&self, Place { line, column }: Place, message: String) -> Error {
        Error::Input { case: self.case, line, column, message }
    }
}

/// Copies up to `most` lines of just `width` bytes from `text` into `room`, without their ends.
/// Gives their number, and the length of each with its end.
#[inline]
fn gather(text: &[u8], width: usize, most: usize, room: &mut [u8]) -> (usize, usize) {
    #[inline(always)]
    fn lines(
        text: &[u8],
        width: usize,
        most: usize,
        room: &mut [u8],
        end: &[u8],
    ) -> (usize, usize) {
        let (stride, mut count) = (width + end.len(), 0);
        let (mut text, mut room) = (text, room);
        while count < most && text.get(width..stride) == Some(end) && room.len() >= width + BLOCK {
            match text.first_chunk::<NARROW>() {
                Some(vector) if width <= NARROW => room[..NARROW].copy_from_slice(vector),
                _ => room[..width].copy_from_slice(&text[..width]),
            }
            (text, room, count) = (&text[stride..], &mut room[width..], count + 1);
        }
        (count, stride)
    }
    match text.get(width) {
        Some(b'\r') => lines(text, width, most, room, b"\r\n"),
        _ => lines(text, width, most, room, b"\n"),
    }
}

/// Fills as much of the room as the text allows. Gives the bytes written, and the bytes used.
type Copier = fn(text: &[u8], room: &mut [u8]) -> (usize, usize);

fn copy(text: &[u8], room: &mut [u8]) -> (usize, usize) {
    let count = text.len().min(room.len());
    room[..count].copy_from_slice(&text[..count]);
    (count, count)
}

fn copy_without_spaces(text: &[u8], room: &mut [u8]) -> (usize, usize) {
    let (mut count, mut used) = (0, 0);
    while count < room.len() && used < text.len() {
        room[count] = text[used];
        count += usize::from(!matches!(text[used], b' ' | b'\t'));
        used += 1;
    }
    (count, used)
}

fn ends_word(next: char) -> bool {
    next == '\n' || is_space(next)
}

/// A word of the input, safe to print.
fn quoted(word: &str) -> String {
    if word.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return "bytes that are not text; save the file as UTF-8, or as UTF-16 with a BOM".into();
    }
    format!("`{}`", word.escape_debug())
}
