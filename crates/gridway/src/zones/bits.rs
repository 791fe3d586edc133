//! Rows of bits, held in words with the lowest bit first.

use std::ops::Range;

/// The bits in a word.
pub(super) const WORD: usize = 64;

/// A word in which just `bits` are set. There must be at least one.
#[inline(always)]
pub(super) fn ones(bits: Range<usize>) -> u64 {
    (u64::MAX << bits.start) & (u64::MAX >> (WORD - bits.end))
}

/// Cuts `range` at the multiples of 64, into each block's number and its own part.
#[inline(always)]
pub(super) fn pieces(range: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let end = if range.is_empty() { 0 } else { range.end.div_ceil(WORD) };
    (range.start / WORD..end).map(move |block| {
        let first = block * WORD;
        (block, range.start.saturating_sub(first)..WORD.min(range.end - first))
    })
}

/// Sets `bits`, of which there must be at least one.
#[inline(always)]
pub(super) fn fill(words: &mut [u64], bits: Range<usize>) {
    change(words, bits, |word, bits| word | bits);
}

/// Clears `bits`, of which there must be at least one.
#[inline(always)]
pub(super) fn clear(words: &mut [u64], bits: Range<usize>) {
    change(words, bits, |word, bits| word & !bits);
}

#[inline(always)]
fn change(words: &mut [u64], bits: Range<usize>, merge: impl Fn(u64, u64) -> u64) {
    let (first, last) = (bits.start / WORD, (bits.end - 1) / WORD);
    let (head, tail) = (ones(bits.start % WORD..WORD), ones(0..bits.end - last * WORD));
    if first == last {
        words[first] = merge(words[first], head & tail);
    } else {
        words[first] = merge(words[first], head);
        words[first + 1..last].iter_mut().for_each(|word| *word = merge(*word, u64::MAX));
        words[last] = merge(words[last], tail);
    }
}

/// Whether all of `bits` are set.
#[inline(always)]
pub(super) fn is_full(words: &[u64], bits: Range<usize>) -> bool {
    pieces(bits).all(|(place, part)| ones(part) & !words[place] == 0)
}

/// The longest runs of set bits, in order.
#[inline(always)]
pub(super) fn runs(words: &[u64]) -> impl Iterator<Item = Range<usize>> {
    // `edges` has a bit wherever the word at hand differs from the bit before.
    let (mut next, mut edges, mut before) = (0, 0u64, 0);
    let mut edge = move || {
        while edges == 0 {
            let word = *words.get(next)?;
            (next, edges, before) = (next + 1, word ^ (word << 1 | before), word >> (WORD - 1));
        }
        let place = (next - 1) * WORD + edges.trailing_zeros() as usize;
        edges &= edges - 1;
        Some(place)
    };
    std::iter::from_fn(move || Some(edge()?..edge().unwrap_or(words.len() * WORD)))
}

/// Writes `value` where `word` has a bit.
#[inline(always)]
pub(super) fn scatter<T: Copy>(word: u64, value: T, out: &mut [T; WORD]) {
    for (half, out) in
        [word as u32, (word >> 32) as u32].into_iter().zip(out.as_chunks_mut::<32>().0)
    {
        for (bit, out) in out.iter_mut().enumerate() {
            *out = if half & (1 << bit) != 0 { value } else { *out };
        }
    }
}

/// Writes `value` where `words` have a bit. They must have none past the end of `out`.
#[inline(always)]
pub(crate) fn scatter_row<T: Copy>(words: &[u64], value: T, out: &mut [T]) {
    let (chunks, rest) = out.as_chunks_mut();
    for (chunk, &word) in chunks.iter_mut().zip(words) {
        if word != 0 {
            scatter(word, value, chunk);
        }
    }
    runs(&words[chunks.len()..]).for_each(|run| rest[run].fill(value));
}
