//! Numbers as programs and spreadsheets write them.

use crate::error::quote;
use crate::{Error, Result};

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
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let negative = text.first() == Some(&b'-');
        let start = usize::from(negative);
        let (mut digits, mut end) = (0, start);
        take_digits(text, &mut end, &mut digits);
        let (whole, mut places) = (end - start, 0);
        if text.get(end) == Some(&self.decimal) {
            // Programs print sixteen places or more, which the library takes eight at a time.
            if self.decimal == b'.' && matches!(leading_digits(&text[end + 1..]), Some((_, 8))) {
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
    const SCALES: [i64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    // Numbers of mixed lengths defeat the branch predictor, so short ones are taken in one step.
    if let Some((values, count @ 1..8)) = leading_digits(&text[*at..]) {
        let ones = values << (64 - 8 * count);
        let hundreds = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_ffff_0000_ffff;
        let value = (myriads.wrapping_mul(10_000) + (myriads >> 32)) as u32;
        *digits = digits.wrapping_mul(SCALES[count]).wrapping_add(value.into());
        *at += count;
        return;
    }
    while let Some(&digit @ b'0'..=b'9') = text.get(*at) {
        *digits = digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        *at += 1;
    }
}

/// The values of the first eight bytes as digits, and how many digits they start with.
#[inline(always)]
fn leading_digits(text: &[u8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xff;
    let values = u64::from_le_bytes(*text.first_chunk()?) ^ (u64::from(b'0') * EACH);
    let above_nine = (values | values.wrapping_add(6 * EACH)) & (0xf0 * EACH);
    Some((values, above_nine.trailing_zeros() as usize / 8))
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
