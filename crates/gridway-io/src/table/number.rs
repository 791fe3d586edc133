//! Numbers as programs and spreadsheets write them.

use crate::error::quote;
use crate::{Error, Result};

const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// What points and commas mean in the numbers of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Notation {
    /// The mark that is decimal where a number alone does not tell, as in 1,234.
    pub decimal: u8,
    /// Whether the file has shown that, so that the other mark parts thousands.
    pub proved: bool,
}

impl Notation {
    /// The number that `text` starts with, and its length, if it is written plainly.
    #[inline(always)]
    pub fn plain(self, text: &[u8]) -> Option<(f64, usize)> {
        if let Some(short) = self.short(text) {
            return Some(short);
        }
        let negative = text.first() == Some(&b'-');
        let start = usize::from(negative);
        let (mut digits, mut end) = (0, start);
        take_digits(text, &mut end, &mut digits);
        let (whole, mut places) = (end - start, 0);
        if text.get(end) == Some(&self.decimal) {
            // Programs print sixteen places or more, which the library takes eight at a time.
            if self.decimal == b'.' && matches!(as_digits(&text[end + 1..]), Some((_, 0))) {
                return parse_start(text);
            }
            end += 1;
            take_digits(text, &mut end, &mut digits);
            places = end - start - whole - 1;
        }
        if !(1..=15).contains(&(whole + places)) || matches!(text.get(end), Some(b'e' | b'E')) {
            return parse_start(text).filter(|_| self.decimal == b'.');
        }
        // Both are exact, so the quotient is correctly rounded.
        let size = if places == 0 { digits as f64 } else { digits as f64 / POWERS[places] };
        Some((if negative { -size } else { size }, end))
    }

    /// The same for up to seven digits and a mark, taken in one step, since numbers of mixed
    /// lengths defeat the branch predictor.
    #[inline(always)]
    fn short(self, text: &[u8]) -> Option<(f64, usize)> {
        let (mut digits, others) = as_digits(text)?;
        let place_of_first = |flags: u64| flags.trailing_zeros() as usize / 8;
        let whole = place_of_first(others);
        if !(1..8).contains(&whole) {
            return None;
        }
        let (mut end, mut count) = (whole, whole);
        if text[whole] == self.decimal {
            end = place_of_first(others & (others - 1));
            count = end - 1;
            let before_mark = (1 << (8 * whole)) - 1;
            digits = (digits & before_mark) | (digits >> 8 & !before_mark);
        }
        if end == 8 || text[end].eq_ignore_ascii_case(&b'e') {
            return None;
        }
        let ones = digits << (64 - 8 * count);
        let hundreds = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_ffff_0000_ffff;
        let value = f64::from((myriads.wrapping_mul(10_000) + (myriads >> 32)) as u32);
        Some((if end == whole { value } else { value / POWERS[count - whole] }, end))
    }

    /// The number that is all of `text`; `None` if it is no number, and an error if it may be two.
    pub fn number(self, text: &[u8]) -> Result<Option<f64>> {
        if let Some((number, _)) = self.plain(text).filter(|&(_, len)| len == text.len()) {
            return Ok(Some(number));
        }
        match (read_with(b'.', text), read_with(b',', text)) {
            (None, None) => Ok(None),
            (Some(point), Some(comma)) if point == comma || point.is_nan() => Ok(Some(point)),
            (Some(number), _) if self.proved && self.decimal == b'.' => Ok(Some(number)),
            (_, Some(number)) if self.proved && self.decimal == b',' => Ok(Some(number)),
            (Some(point), Some(comma)) => Err(Error::content(format!(
                "{} may mean {point} or {comma}; save the table without thousands separators, or \
                 with other than three decimal places",
                quote(text)
            ))),
            (Some(number), None) | (None, Some(number)) if !self.proved => Ok(Some(number)),
            _ => Err(Error::content(format!(
                "{} does not fit the decimal mark {:?} of the numbers before it",
                quote(text),
                char::from(self.decimal)
            ))),
        }
    }

    /// The notation that `text` proves, if it is a number in just one.
    pub fn proved_by(text: &[u8]) -> Option<Self> {
        memchr::memchr2(b'.', b',', text)?;
        match (read_with(b'.', text), read_with(b',', text)) {
            (Some(_), None) => Some(Self { decimal: b'.', proved: true }),
            (None, Some(_)) => Some(Self { decimal: b',', proved: true }),
            _ => None,
        }
    }
}

/// Whether `text` is a number in any notation.
pub(crate) fn is_number(text: &[u8]) -> bool {
    read_with(b'.', text).or_else(|| read_with(b',', text)).is_some()
}

/// Appends the digits at `at` to `digits`, which wraps if they are too many.
#[inline(always)]
fn take_digits(text: &[u8], at: &mut usize, digits: &mut i64) {
    while let Some(&digit @ b'0'..=b'9') = text.get(*at) {
        *digits = digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        *at += 1;
    }
}

/// The values of the first eight bytes as digits, and the top bit of each byte that is no digit.
#[inline(always)]
fn as_digits(text: &[u8]) -> Option<(u64, u64)> {
    const EACH: u64 = u64::MAX / 0xff;
    let values = u64::from_le_bytes(*text.first_chunk()?) ^ (u64::from(b'0') * EACH);
    Some((values, (values | ((values & (0x7f * EACH)) + 0x76 * EACH)) & (0x80 * EACH)))
}

/// Like the library, but digits too large for a float are no number, rather than infinity.
fn parse_start(text: &[u8]) -> Option<(f64, usize)> {
    let (number, len): (f64, _) = fast_float2::parse_partial(text).ok()?;
    (number.is_finite() || text[len - 1].is_ascii_alphabetic()).then_some((number, len))
}

/// Reads `text` with `decimal` as its decimal mark, and any other mark between thousands.
fn read_with(decimal: u8, text: &[u8]) -> Option<f64> {
    let (text, decimal) = (std::str::from_utf8(text).ok()?.trim(), char::from(decimal));
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(size) => ("-", size),
        None => ("", text),
    };
    let (whole, fraction) = text.split_once(decimal).unzip();
    let parts_thousands = |mark| ".,' \u{a0}\u{202f}\u{2009}\u{2019}".contains(mark);
    let groups: Vec<_> = whole.unwrap_or(text).split(parts_thousands).collect();
    if let [first, others @ ..] = &groups[..]
        && !others.is_empty()
    {
        let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
        let grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && others.iter().all(|group| group.len() == 3);
        (grouped && groups.iter().all(is_digits)).then_some(())?;
    }
    let point = if fraction.is_some() { "." } else { "" };
    let clean = [sign, &groups.concat(), point, fraction.unwrap_or_default()].concat();
    parse_start(clean.as_bytes()).filter(|&(_, len)| len == clean.len()).map(|(number, _)| number)
}
