//! A window on the input, and the line and column of its first character.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Bytes read at a time: few enough to stay in the first cache.
const WINDOW: usize = 32 << 10;

/// A place in the input, counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
}

/// The input, behind one type so that the reader is compiled once.
pub(super) type Source<'a> = &'a mut (dyn Read + Send);

pub(super) struct Text<'a> {
    input: DecodeReaderBytes<Source<'a>, Vec<u8>>,
    window: Vec<u8>,
    start: usize,
    end: usize,
    /// A terminal gives the end of input only once, so it is remembered.
    ended: bool,
    pub place: Place,
}

impl<'a> Text<'a> {
    pub fn new(input: Source<'a>) -> Self {
        Self {
            input: DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
            window: vec![0; WINDOW],
            start: 0,
            end: 0,
            ended: false,
            place: Place { line: 1, column: 1 },
        }
    }

    /// The bytes that have arrived and are not yet passed.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.window[self.start..self.end]
    }

    /// Passes `bytes` that hold `lines` whole lines and then `columns` characters.
    #[inline]
    pub fn pass(&mut self, bytes: usize, lines: usize, columns: usize) {
        self.start += bytes;
        self.place.line += lines;
        self.place.column = columns + if lines > 0 { 1 } else { self.place.column };
    }

    /// Passes `next`, which [`Text::peek`] gave.
    #[inline]
    pub fn pass_char(&mut self, next: char) -> io::Result<()> {
        if next != '\n' {
            self.pass(next.len_utf8(), 0, 1);
            return Ok(());
        }
        let carriage_return = self.window[self.start] == b'\r';
        self.pass(1, 1, 0);
        if carriage_return && self.peek()?.is_some() && self.window[self.start] == b'\n' {
            self.start += 1;
        }
        Ok(())
    }

    /// The next character. Each kind of line end is given as `\n`, and a byte that is no UTF-8
    /// as the replacement character, which must not be passed.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<char>> {
        match self.buffered().first() {
            Some(b'\r') => Ok(Some('\n')),
            Some(&byte) if byte.is_ascii() => Ok(Some(byte.into())),
            _ => self.peek_further(),
        }
    }

    #[cold]
    fn peek_further(&mut self) -> io::Result<Option<char>> {
        let bytes = &self.buffered()[..self.buffered().len().min(4)];
        let whole = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        if whole.is_none() && bytes.len() < 4 && self.refill()? {
            return self.peek();
        }
        Ok(whole.or((self.start < self.end).then_some(char::REPLACEMENT_CHARACTER)))
    }

    /// The next character of this line that is no space, or its end.
    #[inline]
    pub fn skip_spaces(&mut self) -> io::Result<Option<char>> {
        loop {
            match self.peek()? {
                Some(next) if is_space(next) => self.pass_char(next)?,
                next => return Ok(next),
            }
        }
    }

    /// The next character that is neither a space nor a line end.
    #[inline]
    pub fn skip_blanks(&mut self) -> io::Result<Option<char>> {
        loop {
            match self.skip_spaces()? {
                Some('\n') => self.pass_char('\n')?,
                next => return Ok(next),
            }
        }
    }

    /// Reads more, and says whether there was any.
    fn refill(&mut self) -> io::Result<bool> {
        self.window.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while !self.ended {
            match self.input.read(&mut self.window[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.end += count;
                    return Ok(true);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }
}

/// Text copied from a web page has no-break spaces, and files joined together have inner BOMs.
#[inline]
pub(super) fn is_space(symbol: char) -> bool {
    (symbol.is_whitespace() && symbol != '\n') || symbol == '\u{feff}'
}
