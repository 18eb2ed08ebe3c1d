//! Stores a set of row indexes as a bitset.

use std::ops::Range;

use super::parallel;

/// Bit `k` of word `i` represents row `16·i + k`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowSet(pub Vec<u16>);

impl RowSet {
    pub const ROWS_PER_WORD: usize = u16::BITS as usize;

    /// Creates an empty set with capacity for `row_count`.
    pub fn empty(row_count: usize) -> Self {
        Self(vec![0; row_count.div_ceil(Self::ROWS_PER_WORD)])
    }

    /// Returns the set of the indexes in `0..rows` that satisfy `predicate`.
    pub fn from_predicate(row_count: usize, predicate: impl Fn(usize) -> bool + Sync) -> Self {
        let word = |index: usize| {
            let first = index * Self::ROWS_PER_WORD;
            let word_rows = first..row_count.min(first + Self::ROWS_PER_WORD);
            word_rows.fold(0, |word, row| {
                word | u16::from(predicate(row)) << (row - first)
            })
        };
        let word_count = row_count.div_ceil(Self::ROWS_PER_WORD);
        Self(parallel::collect_if(row_count > 100_000, word_count, word))
    }

    /// Clears the bits outside `range` in the two words that contain its endpoints. Other words are unchanged.
    pub fn mask_boundary_words(mut self, range: &Range<usize>) -> Self {
        let build_low_mask = |row: usize| (1 << (row % Self::ROWS_PER_WORD)) - 1;
        if let Some(first) = self.0.get_mut(range.start / Self::ROWS_PER_WORD) {
            *first &= !build_low_mask(range.start);
        }
        if let Some(last) = self.0.get_mut(range.end / Self::ROWS_PER_WORD) {
            *last &= build_low_mask(range.end);
        }
        self
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        self.0[row / Self::ROWS_PER_WORD] |= 1 << (row % Self::ROWS_PER_WORD);
    }

    /// `other` must have the same capacity.
    pub fn insert_all(&mut self, other: &Self) {
        for (word, other_word) in self.0.iter_mut().zip(&other.0) {
            *word |= other_word;
        }
    }

    /// Iterates over the row indexes in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(index, &word)| Self::iter_word_rows(index, word))
    }

    /// The same as `iter().nth(skip)`, but a word at a time.
    pub fn nth(&self, mut skip: usize) -> Option<usize> {
        for (index, &word) in self.0.iter().enumerate() {
            let count = word.count_ones() as usize;
            if skip < count {
                return Self::iter_word_rows(index, word).nth(skip);
            }
            skip -= count;
        }
        None
    }

    fn iter_word_rows(index: usize, mut word: u16) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            if word == 0 {
                return None;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * Self::ROWS_PER_WORD + bit)
        })
    }
}
