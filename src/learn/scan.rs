//! Finds the mistakes of fixed weights.

use std::ops::Range;

use super::events::Visit;
use super::examples::Examples;
use super::models::{LinearUnit, Model, ModelFamily, ModelInputs, Rule, State};
use super::schedule::RowRange;
use crate::types::RowSet;

/// The rows that are mistakes, and the number of near ties among the rows scored.
pub struct Mistakes {
    pub rows: RowSet,
    pub near_tie_count: u64,
}

/// A search of `range` for the rows that are mistakes under `rule`.
pub struct MistakeScan<'a> {
    pub inputs: &'a ModelInputs,
    pub examples: &'a Examples,
    pub rule: Rule,
    pub range: Range<usize>,
}

impl MistakeScan<'_> {
    /// Scores every row in full.
    pub fn find_mistakes(&self, family: ModelFamily, state: &mut State) -> Mistakes {
        let mut rows = RowRange::in_file_order(self.range.clone());
        match family {
            ModelFamily::Binary => {
                let mut unit = LinearUnit::from_state(state, self.examples, self.rule);
                self.score_rows(&mut unit, |_| rows.take_row())
            }
            ModelFamily::Multiclass | ModelFamily::Kernel => {
                let mut model =
                    family
                        .operations()
                        .build_model(state, self.inputs, self.examples, self.rule);
                self.score_rows(&mut *model, |_| rows.take_row())
            }
        }
    }

    /// Scores the rows that `next_row` yields.
    #[inline(always)]
    pub fn score_rows<M: Model + ?Sized>(
        &self,
        model: &mut M,
        mut next_row: impl FnMut(&mut M) -> Option<usize>,
    ) -> Mistakes {
        let mut mistakes = Mistakes {
            rows: RowSet::empty(self.examples.points.len()),
            near_tie_count: 0,
        };
        while let Some(row) = next_row(model) {
            let visit = Visit::new(model, self.examples.points.example(row));
            mistakes.near_tie_count += u64::from(visit.is_near_tie);
            if visit.is_mistake {
                mistakes.rows.insert(row);
            }
        }
        mistakes
    }
}
