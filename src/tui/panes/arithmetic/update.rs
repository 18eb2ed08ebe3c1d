//! Formats the arithmetic of an update, for each model family.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::WorkedLines;
use crate::learn::{Dual, ModelFamily, Visit};
use crate::report::visit_table::Detail;
use crate::tui::draw::text::{DETAILS, select_first_fitting};
use crate::tui::palette::{CURRENT, LINE, OLD_LINE, get_class_colour};
use crate::tui::playback::AnimationPhase;
use crate::types::number::{format_short, zero_if_below_tolerance};
use crate::types::{Label, Weights, pluralize};

impl WorkedLines<'_> {
    /// `None` unless the latest visit led to an update, or is part of a batch that has had a mistake.
    pub fn format_update(&self) -> Option<Line<'static>> {
        let visit = self.run.last_visit()?;
        let has_batch = self
            .run
            .batch_gradient()
            .is_some_and(|(rows, _)| !rows.is_empty());
        if !self.run.has_just_updated() && !has_batch {
            return None;
        }
        let family = self.run.problem().family();
        let choices = DETAILS
            .into_iter()
            .flat_map(|detail| [(detail, true), (detail, false)]);
        let lines = choices.map(|(detail, is_full)| match self.run.batch_gradient() {
            Some((rows, sums)) => self.format_batch_update(rows.len(), sums, detail, is_full),
            None => match family {
                ModelFamily::Binary => self.format_linear_update(visit, detail, is_full),
                ModelFamily::Multiclass => self.format_multiclass_update(visit, detail, is_full),
                ModelFamily::Kernel => self.format_kernel_update(visit, detail),
            },
        });
        let line = select_first_fitting(lines, self.width);
        Some(match self.phase {
            AnimationPhase::Mistake => Line::default(),
            AnimationPhase::Transition | AnimationPhase::Complete => line,
        })
    }

    /// Formats the last update's learning rate with the sign of `y`, such as `+ 0.1`.
    fn format_signed_rate(&self, y: Label) -> String {
        let sign = &y.sign_text()[..1];
        let update = self.run.last_update();
        update.map_or_default(|update| format!("{sign} {}", format_short(update.rate)))
    }

    fn format_linear_update(&self, visit: Visit, detail: Detail, shows_x: bool) -> Line<'static> {
        let points = self.run.points();
        let step = self.format_signed_rate(points.y(visit.row));
        let x = if shows_x {
            detail.format_vector(points.x(visit.row))
        } else {
            "x".into()
        };
        let mut line = self.format_weight_update(&format!("{step}·{x}"), detail);
        line.extend(self.format_bias_update(&step, detail));
        line
    }

    fn format_batch_update(
        &self,
        mistake_count: usize,
        sums: &Weights,
        detail: Detail,
        shows_sum: bool,
    ) -> Line<'static> {
        let sums = sums.first_unit();
        if !self.run.has_just_updated() {
            let count = pluralize(mistake_count, "mistake");
            let prefix = format!("{count} so far, for one update at the epoch's end: Σ y·x = ");
            return line![prefix, detail.format_vector(sums.w).fg(CURRENT).bold()];
        }
        let step = self.format_signed_rate(Label::POSITIVE);
        let sum = if shows_sum {
            detail.format_vector(sums.w)
        } else {
            "Σ y·x".into()
        };
        let mut line = self.format_weight_update(&format!("{step}·{sum}"), detail);
        line.extend(self.format_bias_update(&format!("{step}·({})", format_short(sums.b)), detail));
        line
    }

    /// Formats the update of the true class, followed by those of the competing classes.
    fn format_multiclass_update(
        &self,
        visit: Visit,
        detail: Detail,
        shows_result: bool,
    ) -> Line<'static> {
        let problem = self.run.problem();
        let mut line = Line::default();
        for &(index, y) in self
            .run
            .last_update()
            .map_or(&[][..], |update| &update.units)
        {
            let label = Label(index as u8);
            let after = self.run.snap_unit_to_zero(self.run.weights(), index);
            let unit = after.first_unit();
            line.push_span(
                problem
                    .data
                    .classes
                    .format_label(label)
                    .fg(get_class_colour(label)),
            );
            line.push_span(format!(" {}·x", self.format_signed_rate(y)).fg(CURRENT));
            if shows_result {
                let w = detail.format_vector(unit.w);
                let result = format!("w = {w}, b = {}", detail.format_number(unit.b));
                line.extend([": ".into(), result.fg(LINE).bold()]);
            }
            line.push_span("   ");
        }
        if !shows_result {
            let x = detail.format_vector(problem.points().x(visit.row));
            line.push_span(format!("x = {x}"));
        }
        line
    }

    fn format_kernel_update(&self, visit: Visit, detail: Detail) -> Line<'static> {
        let (Some(dual), Some(update)) = (Dual::from_run(self.run), self.run.last_update()) else {
            return Line::default();
        };
        let alpha = dual.row_alpha(visit.row);
        let previous_alpha = zero_if_below_tolerance(alpha - update.rate, alpha);
        let alphas = [previous_alpha, alpha].map(|alpha| detail.format_number(alpha));
        let name = format!("α of row {}", visit.row + 1);
        let mut line =
            self.format_assignment(&name, &self.format_signed_rate(Label::POSITIVE), alphas);
        line.extend(self.format_bias_update(
            &self.format_signed_rate(self.run.points().y(visit.row)),
            detail,
        ));
        line
    }

    fn before_and_after(&self) -> [Weights; 2] {
        [
            self.run.snap_to_zero(self.run.weights_at_visit()),
            self.run.snapped_weights(),
        ]
    }

    fn format_weight_update(&self, update_term: &str, detail: Detail) -> Line<'static> {
        let vectors = self
            .before_and_after()
            .map(|weights| detail.format_vector(weights.first_unit().w));
        self.format_assignment("w", update_term, vectors)
    }

    /// Formats an assignment, such as `w ← (3, 3) - 1·(1, 1) = (2, 2)`.
    fn format_assignment(
        &self,
        name: &str,
        update_term: &str,
        [before, after]: [String; 2],
    ) -> Line<'static> {
        line![
            format!("{name} {} ", self.arrows[0]),
            before.fg(OLD_LINE),
            format!(" {update_term}").fg(CURRENT),
            " = ",
            after.fg(LINE).bold()
        ]
    }

    fn format_bias_update(&self, update_term: &str, detail: Detail) -> Line<'static> {
        let [before, after] = self
            .before_and_after()
            .map(|weights| detail.format_number(weights.first_unit().b));
        let prefix = if self.run.options().learns_bias() {
            format!("   b {} {before} {update_term} = ", self.arrows[0])
        } else {
            "   b stays ".into()
        };
        line![prefix, after.fg(LINE).bold()]
    }
}
