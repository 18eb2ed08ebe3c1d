//! The table of views, and the selection among them.

use ratatui::layout::Margin;
use ratatui::style::Stylize;
use ratatui::widgets::Tabs;

use super::view::View;
use super::{dual, loss, orders, proof, step, table};
use crate::learn::{ModelFamily, Problem};
use crate::tui::draw::Pane;
use crate::tui::draw::text::build_frame;
use crate::tui::palette::{BORDER, DIM, KEY, bold};

struct ViewEntry {
    name: &'static str,
    /// If false, Tab skips the view. Its number key still shows it, and it then explains why it does not apply.
    applies_to: fn(&Problem) -> bool,
    create: fn() -> Box<dyn View>,
}

#[rustfmt::skip]
const VIEWS: &[ViewEntry] = &[
    ViewEntry { name: "step", applies_to: step::applies_to, create: || Box::new(step::StepView) },
    ViewEntry { name: "table", applies_to: |_| true, create: || Box::new(table::TableView) },
    ViewEntry { name: "loss", applies_to: |_| true, create: || Box::new(loss::LossView) },
    ViewEntry { name: "proof", applies_to: proof::applies_to, create: || Box::new(proof::ProofView) },
    ViewEntry { name: "dual", applies_to: dual::applies_to, create: || Box::new(dual::DualView::default()) },
    ViewEntry { name: "orders", applies_to: orders::applies_to, create: || Box::new(orders::OrdersView::default()) },
];

pub struct SelectedView {
    index: usize,
    pub view: Box<dyn View>,
}

impl SelectedView {
    fn new(index: usize) -> Self {
        Self {
            index,
            view: (VIEWS[index].create)(),
        }
    }

    pub fn default_for(problem: &Problem) -> Self {
        Self::new(find_default_index(problem))
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn is_default_for(&self, problem: &Problem) -> bool {
        self.index == find_default_index(problem)
    }

    pub fn select(&mut self, index: usize) {
        if index != self.index {
            *self = Self::new(index);
        }
    }

    /// Selects the next view that applies to `problem`, in the direction of `offset`.
    pub fn select_next(&mut self, offset: isize, problem: &Problem) {
        let count = VIEWS.len() as isize;
        let mut indexes =
            (1..count).map(|step| (self.index as isize + step * offset).rem_euclid(count) as usize);
        if let Some(index) = indexes.find(|&index| (VIEWS[index].applies_to)(problem)) {
            self.select(index);
        }
    }

    /// Draws the frame with a tab for each view along its top, and shrinks `pane` to its interior.
    pub fn draw_frame(&self, pane: &mut Pane, problem: &Problem) {
        // In a narrow pane, the names share single spaces so that all of them fit.
        let padded_width: usize = VIEWS.iter().map(|entry| entry.name.len() + 2).sum();
        let (padding, divider, margin) = if padded_width + 2 <= pane.width() {
            (" ", "", 1)
        } else {
            ("", " ", 2)
        };
        let names = VIEWS.iter().enumerate().map(|(index, entry)| {
            let name = format!("{padding}{}{padding}", entry.name);
            if (entry.applies_to)(problem) || index == self.index {
                name.fg(DIM)
            } else {
                name.fg(BORDER).dim()
            }
        });
        let tabs = Tabs::new(names)
            .padding("", "")
            .divider(divider)
            .select(self.index)
            .highlight_style(bold(KEY).reversed());
        let tab_area = pane.area.inner(Margin::new(margin, 0));
        pane.draw_frame(build_frame());
        pane.at(tab_area).draw(tabs);
    }
}

fn find_default_index(problem: &Problem) -> usize {
    let name = match problem.family() {
        ModelFamily::Binary | ModelFamily::Multiclass => "step",
        ModelFamily::Kernel => "dual",
    };
    VIEWS
        .iter()
        .position(|entry| entry.name == name)
        .unwrap_or(0)
}
