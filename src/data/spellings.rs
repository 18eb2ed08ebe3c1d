//! Records the original spelling of normalized cells, so that `--classes` can still match it.

use std::collections::HashMap;

/// Further distinct spellings are not recorded.
const MAX_SPELLINGS: usize = 1_024;

/// Markers of a missing value, such as `NA`, and words that were merged with an earlier spelling, such as `A` with `a`.
#[derive(Clone, Default)]
pub struct VariantSpellings {
    /// In order of appearance.
    spellings: Vec<Box<str>>,
    indexes: HashMap<Box<str>, u32>,
    /// A row and an index into `spellings`, sorted by row.
    cells: Vec<(u32, u32)>,
}

impl VariantSpellings {
    /// Rows must be recorded in increasing order.
    pub fn record(&mut self, row: usize, spelling: &str) {
        if !self.indexes.contains_key(spelling) && self.spellings.len() < MAX_SPELLINGS {
            self.indexes
                .insert(spelling.into(), self.spellings.len() as u32);
            self.spellings.push(spelling.into());
        }
        if let Some(&index) = self.indexes.get(spelling) {
            self.cells.push((row as u32, index));
        }
    }

    pub fn get(&self, row: usize) -> Option<&str> {
        let position = self
            .cells
            .binary_search_by_key(&(row as u32), |&(row, _)| row)
            .ok()?;
        Some(&self.spellings[self.cells[position].1 as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.spellings.iter().map(|spelling| &**spelling)
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }
}
