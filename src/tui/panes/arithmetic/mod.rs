//! Formats the arithmetic of the current visit and its update, as a student would write it.

mod update;

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use crate::config::Tie;
use crate::learn::{ModelFamily, Run, Visit, find_best_rival};
use crate::report::messages;
use crate::report::visit_table::Detail;
use crate::tui::draw::text::{DETAILS, format_row_name, select_first_fitting};
use crate::tui::palette::{CURRENT, DIM, LINE, TEXT, get_class_colour};
use crate::tui::playback::AnimationPhase;
use crate::types::number::format_short;
use crate::types::{Example, Label, RowSet, pluralize};

/// Builds the arithmetic lines, each with as much detail as fits in `width`.
pub struct WorkedLines<'a> {
    pub run: &'a Run,
    pub phase: AnimationPhase,
    /// The assignment arrow and the result arrow.
    pub arrows: [&'static str; 2],
    pub width: usize,
}

impl WorkedLines<'_> {
    /// Formats the latest visit, or the initial weights if there is none.
    pub fn format_visit(&self) -> Line<'static> {
        let Some(visit) = self.run.last_visit() else {
            return select_first_fitting(
                DETAILS.iter().map(|&item| self.format_initial_state(item)),
                self.width,
            );
        };
        if let Some((mistakes, _)) = self.run.batch_gradient()
            && self.run.has_just_updated()
        {
            return self.format_batch_mistakes(mistakes);
        }
        let result = self.format_updated_score(visit);
        let verdict = [self.format_classification(visit), result.clone()].concat();
        let mut choices = Vec::new();
        if let Some(sum) = self.format_score_terms(visit) {
            choices.push(self.visit_line(visit, Some(DETAILS[0]), &sum, &verdict));
        }
        choices.extend(DETAILS.map(|detail| self.visit_line(visit, Some(detail), "", &verdict)));
        choices.push(self.visit_line(visit, None, "", &verdict));
        // Measure the line with its result, so that the layout does not change when the result appears.
        let mut line = select_first_fitting(choices, self.width);
        if self.phase != AnimationPhase::Complete {
            line.spans.truncate(line.spans.len() - result.len());
        }
        line
    }

    fn format_initial_state(&self, detail: Detail) -> Line<'static> {
        let problem = self.run.problem();
        let unit = self.run.weights().first_unit();

        let start = match problem.family() {
            ModelFamily::Binary => detail.format_unit(unit),
            ModelFamily::Multiclass if self.run.weights().is_zero() => {
                "every class's w = 0, b = 0".into()
            }
            ModelFamily::Multiclass => "each class has its own w and b".into(),
            ModelFamily::Kernel => format!("every α = 0  b = {}", detail.format_number(unit.b)),
        };
        let margin = format_short(problem.options.margin.value);
        let has_margin = problem.options.margin.value > 0.0;
        let rule = match (problem.options.tie, problem.data.classes.is_binary()) {
            (_, true) if has_margin => format!("y·score must exceed {margin}"),
            (_, false) if has_margin => format!("the score difference must exceed {margin}"),
            (tie, true) => format!("a score of 0 {}", tie.describe_rule()),
            (Tie::Mistake, false) => "a tie is a mistake".into(),
            (Tie::Positive, false) => "a tie goes to the later class".into(),
            (Tie::Negative, false) => "a tie goes to the earlier class".into(),
        };
        line![
            "start  ".fg(TEXT).bold(),
            start.fg(LINE).bold(),
            format!("   {rule}").fg(DIM),
        ]
    }

    /// Lists the mistakes that are summed in a batch update.
    fn format_batch_mistakes(&self, mistakes: &RowSet) -> Line<'static> {
        let count = format!("{} in this epoch", pluralize(mistakes.len(), "mistake"));
        let noun = if mistakes.len() == 1 { "row" } else { "rows" };
        let choices = [12, 6, 3].map(|max_count| {
            let rows = messages::format_row_numbers(mistakes.iter(), max_count);
            line![count.clone().fg(CURRENT).bold(), format!(": {noun} {rows}")]
        });
        select_first_fitting(choices, self.width)
    }

    /// Formats the score's terms, such as `3·1 + 3·(-1) + 1 = `, for a binary model with at most 5 features.
    fn format_score_terms(&self, visit: Visit) -> Option<String> {
        let x = self.run.points().x(visit.row);
        if x.len() > 5 || self.run.problem().family() != ModelFamily::Binary {
            return None;
        }
        let weights = self.run.snap_to_zero(self.run.weights_at_visit());
        let unit = weights.first_unit();
        let factors = x.iter().map(|&x| match x {
            ..0.0 => format!("·({})", format_short(x)),
            _ => format!("·{}", format_short(x)),
        });
        let products = unit.w.iter().copied().zip(factors);
        Some(messages::format_sum(products.chain([(unit.b, String::new())]), usize::MAX) + " = ")
    }

    /// Formats the score of `visit` and whether it is a mistake.
    fn format_classification(&self, visit: Visit) -> Vec<Span<'static>> {
        let mut spans = match self.run.problem().family() {
            ModelFamily::Multiclass => self.format_class_scores(visit),
            ModelFamily::Binary | ModelFamily::Kernel => {
                vec![format!("{} ", format_short(visit.score)).into()]
            }
        };
        spans.push(match visit.is_mistake {
            true if self.is_within_margin(visit) => "within margin".fg(CURRENT).bold(),
            true => "mistake".fg(CURRENT).bold(),
            false => "correct".fg(LINE),
        });
        spans.extend(visit.is_near_tie.then(|| ", a near tie".fg(CURRENT)));
        spans
    }

    /// Formats the row's score after the update. Empty if `visit` caused no update.
    fn format_updated_score(&self, visit: Visit) -> Vec<Span<'static>> {
        if !visit.is_mistake || !self.run.has_just_updated() {
            return Vec::new();
        }
        let rescored_visit = self.run.rescore_row(visit.row);
        let mut prefix = format!(" {} ", self.arrows[1]);
        match self.run.problem().family() {
            ModelFamily::Binary | ModelFamily::Kernel => {
                let is_rounding_error =
                    rescored_visit.is_near_tie && self.run.options().margin.value == 0.0;
                prefix += &format!(
                    "{} ",
                    format_short(if is_rounding_error {
                        0.0
                    } else {
                        rescored_visit.score
                    })
                );
            }
            ModelFamily::Multiclass => {}
        }
        let verdict = match rescored_visit.is_mistake {
            true if self.is_within_margin(rescored_visit) => "within margin".fg(CURRENT),
            true => "misclassified".fg(CURRENT),
            false => "now correct".fg(LINE),
        };
        vec![prefix.into(), verdict]
    }

    /// Returns whether the row is classified correctly, but is a mistake because it is within the margin.
    fn is_within_margin(&self, visit: Visit) -> bool {
        let problem = self.run.problem();
        let sign = if problem.data.classes.is_binary() {
            problem.points().y(visit.row).sign()
        } else {
            1.0
        };
        visit.is_mistake && sign * visit.score > 0.0
    }

    /// Formats the scores of the true class and the best other class, such as `3 against 5 for dog `.
    fn format_class_scores(&self, visit: Visit) -> Vec<Span<'static>> {
        let problem = self.run.problem();
        let y = problem.points().y(visit.row);
        let scores = self.run.scores_at_visit();
        let rival = Label(find_best_rival(&scores, y, problem.options.tie) as u8);
        let true_class_score = format_short(scores[y.index()]).fg(get_class_colour(y));
        let name = problem.data.classes.format_label(rival);
        let rival_score = format!("{} for {name} ", format_short(scores[rival.index()]));
        vec![
            true_class_score,
            " against ".into(),
            rival_score.fg(get_class_colour(rival)),
        ]
    }

    fn visit_line(
        &self,
        visit: Visit,
        detail: Option<Detail>,
        sum: &str,
        verdict: &[Span<'static>],
    ) -> Line<'static> {
        let Example { x, y, .. } = self.run.points().example(visit.row);
        let mut line = Line::from(format_row_name(visit.row));
        line.extend(detail.map(|detail| format!("  x = {}", detail.format_vector(x)).into()));
        let name = self.run.problem().data.classes.format_label(y);
        line.push_span(format!("  y = {name}").fg(get_class_colour(y)));
        line.push_span(format!("  score {sum}"));
        line.extend(verdict.iter().cloned());
        line
    }
}
