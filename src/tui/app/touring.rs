//! Key handling for the tour. A card sets up its state by simulating ordinary key presses.

use anyhow::{Context, Result};

use super::App;
use crate::config::{Layer, Setting};
use crate::exercise::{RuleExercise, TopicSet};
use crate::learn::LoggedVisit;
use crate::setup::{Request, Setup};
use crate::tui::dialogs::Dialog;
use crate::tui::jobs::PendingAction;
use crate::tui::keys::{self, Input, Key, TourAction};
use crate::tui::mode::Mode;
use crate::tui::practice::Practice;
use crate::tui::session::Session;
use crate::tui::tour::{self, Card, Completion, Element, Task, Tour};

/// The rows of a card are framed tightly if they are at most this many.
const MAX_TIGHTLY_FRAMED_ROWS: usize = 8;

impl App {
    /// Shows card `index`. It reloads the card's data, so the result does not depend on earlier cards.
    pub(super) fn show_card(&mut self, index: usize) {
        let Some(card) = tour::get_cards().get(index) else {
            return;
        };
        match self.open_card(card) {
            Ok(session) => self.set_session(session, false),
            Err(error) => return self.set_status_message(&format!("{error:#}")),
        }
        for key in card.keys.chars() {
            self.simulate_key(key);
            self.skip_animations();
        }
        if let Some(session) = &mut self.session {
            if card.shows.contains(&Element::NextRow) {
                let next = LoggedVisit::from_next_visit(&mut session.run().clone());
                session.tour_row = next.map(|next| next.visit.row);
            }
            if card.shows.contains(&Element::Transition) && self.last_card_index + 1 == index {
                session.view_state.projection.transition_start = Some(self.now);
            }
        }
        self.tour = Some(Tour {
            index,
            completion: None,
        });
        self.last_card_index = index;
        card.plays.chars().for_each(|key| self.simulate_key(key));
    }

    fn open_card(&self, card: &Card) -> Result<Session> {
        let mut flags = Layer::from_json(&card.options)?;
        let is_terminal_setting = |setting: &&Setting| matches!(setting, Setting::Fps(_));
        flags.0.extend(
            self.display_flags
                .0
                .iter()
                .filter(is_terminal_setting)
                .cloned(),
        );
        if let Some(Task::Exercise { topic, seed }) = &card.task {
            let topics = TopicSet::find(topic).context("the card names no topic")?;
            return Session::for_exercise(topics.select_first(*seed), flags);
        }
        let mut loaded = Request::open(
            card.find_source().context("the card names no dataset")?,
            flags,
        )?;
        // The card's text replaces the description.
        loaded.data.description = None;
        let mut session = Session::new(Setup::new(loaded)?);
        // The boundary editor takes its coordinates from the ordinary viewport.
        session.view_state.projection.plane.is_tightly_framed =
            session.points().len() <= MAX_TIGHTLY_FRAMED_ROWS && card.keys != "w";
        if let Some(Task::Visits(visit_count)) = card.task {
            let exercise = Box::new(RuleExercise::new(session.problem(), visit_count));
            session.enter_practice(Box::new(Practice::new(exercise, None)));
        }
        Ok(session)
    }

    fn simulate_key(&mut self, letter: char) {
        self.handle_in_mode(Input::Key(Key::Char(letter)));
    }

    /// Completes any pending seek and skips the animations.
    fn skip_animations(&mut self) {
        let Some(session) = &mut self.session else {
            return;
        };
        while session.playback.is_seeking() {
            session.playback.advance_seek();
        }
        session.playback.pause();
        session.view_state.projection.transition_start = None;
    }

    /// Returns whether the tour consumed `key`.
    pub(super) fn handle_in_tour(&mut self, key: Key) -> bool {
        let (Some(tour), Some(session)) = (&mut self.tour, &mut self.session) else {
            return false;
        };
        let is_pending = tour.pending_task().is_some();
        let action = match (&mut session.mode, key) {
            _ if let Some(action) = keys::PAGING.find_action(key) => action,
            _ if self.dialog.is_some() => return false,
            (Mode::Practising(_), _) if is_pending && key != Key::Esc => return false,
            // Once the task is complete, a repeating arrow key must neither undo it nor turn the card.
            (Mode::MovingBoundary(_), Key::Left | Key::Right | Key::Up | Key::Down) => {
                return !is_pending;
            }
            (Mode::MovingBoundary(boundary_editor), Key::Tab) if is_pending => {
                boundary_editor.move_to_best(&session.document.problem);
                tour.completion = Some(Completion::SolutionShown);
                return true;
            }
            (Mode::Playback, Key::Char(char))
                if char == 'a' || tour.card().accepts.contains(char) =>
            {
                return false;
            }
            _ if let Some(action) = keys::CARD.find_action(key) => action,
            _ => {
                self.set_status_message(
                    "That key does nothing on this card. Space goes to the next one.",
                );
                return true;
            }
        };
        self.handle_tour_action(action);
        true
    }

    fn handle_tour_action(&mut self, action: TourAction) {
        let Some(tour) = &self.tour else { return };
        match action {
            TourAction::Go(offset) => match tour.index.checked_add_signed(offset) {
                Some(index) if index < tour::get_cards().len() => {
                    self.close_document(PendingAction::Card(index))
                }
                Some(_) => self.set_status_message("That was the last card. Esc leaves the tour."),
                None => {}
            },
            TourAction::Chapters => self.dialog = Some(Dialog::Chapters(tour.chapter().0)),
            TourAction::Leave => {
                self.tour = None;
                if let Some(session) = &mut self.session {
                    session.tour_row = None;
                    session.leave_practice();
                }
            }
            TourAction::Quit => self.close_document(PendingAction::Quit),
        }
    }

    /// Completes the open task if its goal is met.
    pub(super) fn check_task(&mut self) {
        let (Some(tour), Some(session)) = (&mut self.tour, &self.session) else {
            return;
        };
        let is_solved = match &session.mode {
            _ if tour.pending_task().is_none() => false,
            Mode::MovingBoundary(boundary_editor) => boundary_editor
                .find_misclassified_rows(session.problem())
                .is_empty(),
            Mode::Practising(practice) => practice.is_over(),
            Mode::Playback | Mode::Editing(_) => false,
        };
        if is_solved {
            tour.completion = Some(Completion::Solved);
        }
    }

    /// Whether `element` is visible. Outside the tour, every part of the ordinary screen is.
    pub(in crate::tui) fn shows_element(&self, element: Element) -> bool {
        self.tour
            .as_ref()
            .is_none_or(|tour| tour.card().shows.contains(&element))
    }

    pub fn tour_position(&self) -> Option<String> {
        self.tour.as_ref().map(Tour::format_position)
    }
}
