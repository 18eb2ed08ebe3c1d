//! Three lists side by side, in which the user resolves an ambiguous schema: the label, the classes and the features.

use std::collections::HashSet;

use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::List;

use super::list::{draw_list, find_by_initial, move_index};
use crate::data::{Ambiguity, AmbiguousSchema, Class, LabelColumns, SchemaOverrides};
use crate::setup::PendingImport;
use crate::tui::draw::Pane;
use crate::tui::draw::text::to_sentence;
use crate::tui::keys::Input;
use crate::tui::palette::{CURRENT, DIM, KEY, TEXT, get_class_colour};
use crate::types::Label;

#[derive(Clone, Copy, PartialEq)]
enum ChooserList {
    Label,
    Classes,
    Features,
}

const CHOOSER_LISTS: [(ChooserList, &str); 3] = [
    (ChooserList::Label, "label"),
    (ChooserList::Classes, "classes"),
    (ChooserList::Features, "features"),
];

pub struct Chooser {
    import: PendingImport,
    ambiguity: Ambiguity,
    /// The nonempty columns.
    columns: Vec<usize>,
    label: LabelColumns,
    /// The value of `--label` that selects `label`. `None` for a one-hot label that is inferred.
    label_flag: Option<String>,
    classes: Vec<Class>,
    /// Indexes into `classes`, in selection order. With two classes, the first is −1.
    selected_classes: Vec<usize>,
    features: Vec<usize>,
    active_list: ChooserList,
    cursors: [usize; 3],
}

impl Chooser {
    /// Preselects the most likely candidate schema, which includes the command-line flags.
    pub fn new(import: PendingImport, schema: &AmbiguousSchema) -> Self {
        let overrides = schema.candidates.first().unwrap_or(&schema.overrides);
        let columns: Vec<usize> = import.table.nonempty_columns().collect();
        let last_column = LabelColumns::from_index(columns.last().copied().unwrap_or(0));
        let label = import
            .build_resolver()
            .find_label(overrides)
            .unwrap_or(last_column);
        let label_cursor = columns.iter().position(|&column| column == label.index);
        let initial_list = match schema.ambiguity {
            Ambiguity::SeveralLabels(_)
            | Ambiguity::NoClearLabel(_)
            | Ambiguity::UnusableLabel(_)
            | Ambiguity::OneHotLabel(_)
            | Ambiguity::AlternativeList(_) => ChooserList::Label,
            Ambiguity::TooManyClasses { .. } | Ambiguity::SingletonClass { .. } => {
                ChooserList::Classes
            }
            _ => ChooserList::Features,
        };
        let mut chooser = Self {
            import,
            ambiguity: schema.ambiguity.clone(),
            cursors: [label_cursor.unwrap_or(0), 0, 0],
            columns,
            label: label.clone(),
            label_flag: None,
            classes: Vec::new(),
            selected_classes: Vec::new(),
            features: Vec::new(),
            active_list: initial_list,
        };
        chooser.set_label(label, overrides);
        chooser
    }

    /// Shows an ambiguity that remains under the current choice.
    pub fn set_ambiguity(&mut self, ambiguity: Ambiguity) {
        self.ambiguity = ambiguity;
    }

    /// Whether accepting the choice also skips the line that the heading names.
    fn skips_line(&self) -> bool {
        matches!(
            self.ambiguity,
            Ambiguity::MalformedRow(_) | Ambiguity::NumberedHeader(_)
        )
    }

    /// Takes the classes and the features from `overrides`, as far as they fit `label`.
    fn set_label(&mut self, label: LabelColumns, overrides: &SchemaOverrides) {
        let table = &self.import.table;
        let resolver = self.import.build_resolver();
        (self.classes, self.selected_classes) = resolver.list_classes(&label, overrides);
        if self.selected_classes.len() < 2 {
            self.selected_classes = (0..self.classes.len().min(self.max_classes())).collect();
        }
        self.features = overrides.find_feature_columns(table).unwrap_or_default();
        if self.features.is_empty() {
            self.features = resolver.default_features(&label);
        }
        self.features.retain(|&column| !label.contains(column));
        self.label_flag = match label.one_hot_columns() {
            [] => overrides.with_label(table, label.index).label,
            _ => overrides.label.clone(),
        };
        self.label = label;
        self.cursors[ChooserList::Classes as usize] = 0;
    }

    fn max_classes(&self) -> usize {
        if self.import.build_resolver().needs_two_classes {
            2
        } else {
            usize::MAX
        }
    }

    fn count_entries(&self, list_kind: ChooserList) -> usize {
        match list_kind {
            ChooserList::Classes => self.classes.len(),
            ChooserList::Label | ChooserList::Features => self.columns.len(),
        }
    }

    fn name(&self, list_kind: ChooserList, index: usize) -> String {
        match list_kind {
            ChooserList::Classes => self.classes[index].name.to_string(),
            ChooserList::Label | ChooserList::Features => {
                self.import.table.title(self.columns[index])
            }
        }
    }

    fn cursor(&self) -> usize {
        self.cursors[self.active_list as usize]
    }

    pub fn move_by(&mut self, offset: isize) {
        self.cursors[self.active_list as usize] =
            move_index(self.cursor(), offset, self.count_entries(self.active_list));
    }

    pub fn jump_to_initial(&mut self, input: &Input) {
        let get_name = |index| self.name(self.active_list, index);
        self.cursors[self.active_list as usize] = find_by_initial(
            self.cursor(),
            input,
            self.count_entries(self.active_list),
            get_name,
        );
    }

    pub fn switch_list(&mut self, offset: isize) {
        self.active_list =
            CHOOSER_LISTS[(self.active_list as isize + offset).rem_euclid(3) as usize].0;
    }

    pub fn toggle_selection(&mut self) {
        let cursor = self.cursor();
        let flags = self.import.request.overrides.clone();
        match self.active_list {
            _ if cursor >= self.count_entries(self.active_list) => {}
            ChooserList::Label => {
                self.set_label(LabelColumns::from_index(self.columns[cursor]), &flags)
            }
            ChooserList::Classes if self.selected_classes.contains(&cursor) => {
                self.selected_classes.retain(|&class| class != cursor)
            }
            ChooserList::Classes => {
                self.selected_classes.push(cursor);
                let excess_count = self
                    .selected_classes
                    .len()
                    .saturating_sub(self.max_classes());
                self.selected_classes.drain(..excess_count);
            }
            ChooserList::Features => self.toggle_feature(self.columns[cursor]),
        }
    }

    fn toggle_feature(&mut self, column: usize) {
        if self.features.contains(&column) {
            self.features.retain(|&other| other != column);
        } else if !self.label.contains(column) {
            let position = self.features.partition_point(|&other| other < column);
            self.features.insert(position, column);
        }
    }

    /// Returns the import with the selection as schema overrides. The error says what the selection lacks.
    pub fn to_import(&self) -> Result<PendingImport, &'static str> {
        if self.classes.is_empty() {
            return Err("This label has too many different values to be classes; choose another.");
        }
        if self.selected_classes.len() < self.classes.len().min(2) {
            return Err("Choose at least two classes.");
        }
        if self.features.is_empty() {
            return Err("Choose at least one feature.");
        }
        let mut import = self.import.clone();
        let mut overrides = import.request.overrides.with_features(&self.features);
        overrides.label = self.label_flag.clone();
        overrides.skip_invalid |= self.skips_line();
        overrides.classes = None;
        if self.selected_classes.len() >= 2 {
            overrides = overrides.with_classes(
                self.selected_classes
                    .iter()
                    .map(|&class| &self.classes[class]),
            );
        }
        import.request.overrides = overrides;
        Ok(import)
    }

    pub fn title(&self) -> String {
        let name = self.import.request.source.title();
        format!("{name}: choose the label, the classes and the features")
    }

    pub fn draw(&self, mut pane: Pane) {
        let mut text = to_sentence(&self.ambiguity.to_string());
        if self.skips_line() {
            text += " Enter skips that line.";
        }
        let mut heading = pane.wrap(&text, CURRENT);
        heading.truncate(pane.height() / 4);
        pane.write_heading(heading);
        let features: HashSet<usize> = self.features.iter().copied().collect();
        let columns = Layout::horizontal([Constraint::Max(36); 3]).spacing(1);
        for ((list_kind, name), area) in
            CHOOSER_LISTS.into_iter().zip(columns.areas::<3>(pane.area))
        {
            let entries = (0..self.count_entries(list_kind))
                .map(|index| self.format_entry(list_kind, index, &features));
            let mut list = List::new(entries);
            let mut heading = name.fg(DIM).bold();
            if list_kind == self.active_list {
                list = list.highlight_style(Style::new().reversed());
                heading = heading.fg(KEY);
            }
            let mut column = pane.at(area);
            column.take_top(1).draw(heading);
            draw_list(column, list, self.cursors[list_kind as usize]);
        }
    }

    fn format_entry(
        &self,
        list_kind: ChooserList,
        index: usize,
        features: &HashSet<usize>,
    ) -> Line<'static> {
        let name = self.name(list_kind, index);
        let mark = match list_kind {
            ChooserList::Label if self.label.contains(self.columns[index]) => "(*)",
            ChooserList::Label => "( )",
            ChooserList::Features if features.contains(&self.columns[index]) => "[x]",
            ChooserList::Features => "[ ]",
            ChooserList::Classes => return self.format_class_entry(index),
        };
        format!("{mark} {name}").into()
    }

    fn format_class_entry(&self, index: usize) -> Line<'static> {
        let Class { name, rows, .. } = &self.classes[index];
        let position = self.selected_classes.iter().position(|&item| item == index);
        let (mark, colour) = match position.map(|position| Label(position as u8)) {
            Some(label) if self.selected_classes.len() == 2 => {
                (label.sign_text(), get_class_colour(label))
            }
            Some(label) => (" x", get_class_colour(label)),
            None => ("  ", TEXT),
        };
        Line::styled(format!("{mark} {name} ({rows})"), colour)
    }
}
