//! Row scheduling: which row the trainer visits next, and where an epoch ends.

use std::sync::Arc;

use crate::config::Order;
use crate::types::Rng;

/// Supplies row indexes to the trainer.
pub trait RowOrder<M: ?Sized> {
    /// An order that screens rows reads the weights of `model`, and may tell it that the row is a mistake.
    fn next_row(&mut self, model: &mut M) -> Option<usize>;

    /// Returns how many of the epoch's rows have been yielded or skipped.
    fn position(&self) -> usize;

    /// Called after the model is updated on the last row yielded.
    fn on_update(&mut self) {}
}

/// A half-open range of positions in one epoch's row order.
#[derive(Clone, Copy)]
pub struct RowRange<'a> {
    /// The row index at each position. `None` means file order.
    pub rows: Option<&'a [u32]>,
    pub position: usize,
    pub end: usize,
}

impl RowRange<'_> {
    pub fn in_file_order(rows: std::ops::Range<usize>) -> Self {
        Self {
            rows: None,
            position: rows.start,
            end: rows.end,
        }
    }

    #[inline]
    pub fn row_at(&self, position: usize) -> usize {
        self.rows.map_or(position, |rows| rows[position] as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.position == self.end
    }

    #[inline(always)]
    pub fn take_row(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        self.position += 1;
        Some(self.row_at(self.position - 1))
    }
}

impl<M: ?Sized> RowOrder<M> for RowRange<'_> {
    #[inline(always)]
    fn next_row(&mut self, _model: &mut M) -> Option<usize> {
        self.take_row()
    }

    fn position(&self) -> usize {
        self.position
    }
}

/// A position in the sequence of visits that an [`Order`] defines.
///
/// Its random numbers depend only on the seed and the epoch, so a replay reproduces them.
#[derive(Clone)]
pub struct RowSchedule {
    source: RowSource,
    row_count: usize,
    seed: u64,
    ends_epoch_at_update: bool,
    /// The number of epochs started.
    epoch: u64,
    visit_count: u64,
    /// The number of rows visited in this epoch. `None` between epochs.
    position: Option<usize>,
    /// This epoch's row indexes. `None` in file order, and for a shuffle that has not been drawn yet.
    rows: Option<Arc<Vec<u32>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum RowSource {
    /// File order, or a given permutation.
    Fixed,
    ShuffleOnce,
    Shuffle,
    RandomMistake,
}

impl RowSchedule {
    pub fn new(order: &Order, row_count: usize, seed: u64) -> Self {
        let source = match order {
            Order::Cyclic | Order::Restart | Order::Batch | Order::Permutation(_) => {
                RowSource::Fixed
            }
            Order::ShuffleOnce => RowSource::ShuffleOnce,
            Order::Shuffle => RowSource::Shuffle,
            Order::Random => RowSource::RandomMistake,
        };
        let mut rows = None;
        if let Order::Permutation(numbers) = order {
            rows = Some(Arc::new(numbers.iter().map(|number| number - 1).collect()));
        }
        Self {
            source,
            row_count,
            seed,
            ends_epoch_at_update: order.has_one_mistake_an_epoch(),
            epoch: 0,
            visit_count: 0,
            position: None,
            rows,
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of epochs started.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn visit_count(&self) -> u64 {
        self.visit_count
    }

    pub fn is_between_epochs(&self) -> bool {
        self.position.is_none()
    }

    /// The number of updates after which the trainer must return to the schedule.
    pub fn max_updates_per_epoch(&self) -> u64 {
        if self.ends_epoch_at_update {
            1
        } else {
            u64::MAX
        }
    }

    /// Starts the next epoch. Under [`Order::Random`], `draw_row` selects its only row.
    pub fn begin_epoch(&mut self, draw_row: impl FnOnce(Rng) -> usize) {
        self.epoch += 1;
        self.position = Some(0);
        match self.source {
            RowSource::Fixed | RowSource::ShuffleOnce => {}
            RowSource::Shuffle => self.rows = None,
            RowSource::RandomMistake => {
                let row = draw_row(Rng::new(self.seed, self.epoch));
                self.rows = Some(Arc::new(vec![row as u32]));
            }
        }
    }

    /// Returns up to `max_visits` of the rows that remain in the current epoch.
    pub fn peek_rows(&mut self, max_visits: u64) -> RowRange<'_> {
        if let Some(stream) = self.shuffle_stream()
            && self.rows.is_none()
        {
            let permutation = Rng::new(self.seed, stream).next_permutation(self.row_count);
            self.rows = Some(Arc::new(permutation));
        }
        let length = self.epoch_length();
        let position = self.position.unwrap_or(length);
        RowRange {
            rows: self.rows.as_deref().map(Vec::as_slice),
            position,
            end: position + max_visits.min((length - position) as u64) as usize,
        }
    }

    /// Moves to `position` in the current epoch. `has_updated` says whether the visits up to there made an update.
    pub fn advance_to(&mut self, position: usize, has_updated: bool) {
        self.visit_count += (position - self.position.unwrap_or(position)) as u64;
        let is_epoch_over =
            position == self.epoch_length() || has_updated && self.ends_epoch_at_update;
        self.position = (!is_epoch_over).then_some(position);
    }

    /// Frees a shuffled order, which is large and is drawn again on demand.
    pub fn discard_shuffle(&mut self) {
        if self.shuffle_stream().is_some() {
            self.rows = None;
        }
    }

    /// The stream of the random generator that shuffles this epoch, if it is shuffled.
    fn shuffle_stream(&self) -> Option<u64> {
        match self.source {
            RowSource::Fixed | RowSource::RandomMistake => None,
            RowSource::ShuffleOnce => Some(1),
            RowSource::Shuffle => Some(self.epoch),
        }
    }

    fn epoch_length(&self) -> usize {
        if self.source == RowSource::RandomMistake {
            1
        } else {
            self.row_count
        }
    }
}
