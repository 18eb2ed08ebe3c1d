//! The perceptron training loop, shared by the screen and every command.
//!
//! ```text
//! for each row (x, y):
//!     if y·(w·x + b) ≤ 0:
//!         w ← w + rate·y·x
//!         b ← b + rate·y
//! ```

use super::events::{Observer, Update, UpdateSource, Visit};
use super::models::{Model, Rule};
use super::schedule::RowOrder;
use crate::types::Rows;

/// Visits rows until `order` is exhausted or `max_updates` is reached. Returns the number of updates.
#[inline(always)]
pub fn train<M: Model + ?Sized>(
    model: &mut M,
    rule: Rule,
    rows: Rows,
    order: &mut impl RowOrder<M>,
    observer: &mut impl Observer,
    max_updates: u64,
) -> u64 {
    let mut update_count = 0;
    while update_count < max_updates {
        let Some(row) = order.next_row(model) else {
            break;
        };
        let example = rows.get(row);

        let visit = Visit::new(model, example);
        observer.on_visit(visit);

        if visit.is_mistake {
            let rate = rule.rate;
            model.update(example, rate);
            update_count += 1;

            order.on_update();
            let update = Update {
                source: UpdateSource::Row(example),
                rate,
                changes_bias: rule.learns_bias,
                units: model.updated_units(example.y),
                weights_after: model.weights(),
            };
            observer.on_update(update, order.position());
        }
    }
    update_count
}
