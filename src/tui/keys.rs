//! The key bindings, with their actions and help text. The handlers, the footer and the help all read these tables, and
//! a test checks the manual against them.

use std::fmt::{self, Display};

use ratatui::layout::{Position, Size};

use self::Key::*;
use super::playback::StepUnit;
use crate::types::Label;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PgUp,
    PgDn,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    Paste(String),
    Click { at: Position, is_right: bool },
    Drag(Position),
    Resize(Size),
}

impl Input {
    pub fn key(&self) -> Option<Key> {
        if let Self::Key(key) = self {
            Some(*key)
        } else {
            None
        }
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Char(' ') => write!(out, "Space"),
            Char(char) => write!(out, "{char}"),
            Ctrl(char) => write!(out, "Ctrl-{}", char.to_ascii_uppercase()),
            BackTab => write!(out, "Shift-Tab"),
            Up => write!(out, "↑"),
            Down => write!(out, "↓"),
            Left => write!(out, "←"),
            Right => write!(out, "→"),
            named => write!(out, "{named:?}"),
        }
    }
}

/// One line of the help.
pub struct Binding<A: 'static> {
    keys: &'static [(Key, A)],
    /// Alternative keys, omitted from the help and the footer.
    aliases: &'static [(Key, A)],
    help: &'static str,
    /// The footer hint: the number of keys to show, and their label.
    hint: Option<(usize, &'static str)>,
}

const fn bind<A>(keys: &'static [(Key, A)], help: &'static str) -> Binding<A> {
    Binding {
        keys,
        aliases: &[],
        help,
        hint: None,
    }
}

impl<A> Binding<A> {
    const fn with_hint(mut self, key_count: usize, label: &'static str) -> Self {
        self.hint = Some((key_count, label));
        self
    }

    const fn with_aliases(mut self, aliases: &'static [(Key, A)]) -> Self {
        self.aliases = aliases;
        self
    }

    fn format_key_names(&self, max_count: usize, separator: &str) -> String {
        self.keys
            .iter()
            .take(max_count)
            .map(|(key, _)| key.to_string())
            .collect::<Vec<_>>()
            .join(separator)
    }
}

pub struct KeyTable<A: 'static>(&'static [Binding<A>]);

/// Pairs of key names and their description.
pub type Hints = Vec<(String, &'static str)>;

impl<A: Copy> KeyTable<A> {
    pub fn find_action(&self, key: Key) -> Option<A> {
        let mut key_actions = self
            .0
            .iter()
            .flat_map(|binding| binding.keys.iter().chain(binding.aliases));
        key_actions
            .find(|(item, _)| *item == key)
            .map(|&(_, action)| action)
    }

    pub fn help(&self) -> Hints {
        self.0
            .iter()
            .map(|binding| (binding.format_key_names(usize::MAX, " "), binding.help))
            .collect()
    }

    pub fn hints(&self) -> Hints {
        self.0
            .iter()
            .filter_map(|binding| {
                binding
                    .hint
                    .map(|(key_count, label)| (binding.format_key_names(key_count, "/"), label))
            })
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GlobalAction {
    Interrupt,
    Suspend,
    Repaint,
}

pub const GLOBAL_KEYS: KeyTable<GlobalAction> = KeyTable(&[
    bind(
        &[(Ctrl('c'), GlobalAction::Interrupt)],
        "quit, from anywhere",
    ),
    bind(
        &[(Ctrl('z'), GlobalAction::Suspend)],
        "suspend; fg comes back",
    ),
    bind(&[(Ctrl('l'), GlobalAction::Repaint)], "repaint"),
]);

/// A positive step count moves forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaybackAction {
    PlayPause,
    Step(StepUnit, i64),
    ToEnd,
    Reset,
    Faster,
    Slower,
    Scroll(isize),
    Fit,
    /// Selects the view at this index.
    Show(usize),
    NextView(isize),
    OtherWeights(isize),
    Distance,
    Turn {
        axis: usize,
        by: isize,
    },
    Tour,
    Practice,
    MoveBoundary,
    Open,
    Edit,
    Settings,
    About,
    Ascii,
    Help,
    Quit,
}

#[rustfmt::skip]
pub const PLAYBACK_KEYS: KeyTable<PlaybackAction> = {
    use self::PlaybackAction::*;
    KeyTable(&[
        bind(&[(Char(' '), PlayPause)], "pause, play").with_hint(1, "play"),
        bind(&[(Char('n'), Step(StepUnit::Update, 1)), (Right, Step(StepUnit::Update, 1))], "the next update").with_hint(1, "step"),
        bind(&[(Char('p'), Step(StepUnit::Update, -1)), (Left, Step(StepUnit::Update, -1))], "the update before"),
        bind(&[(Char('G'), ToEnd), (End, ToEnd)], "the end of the run"),
        bind(&[(Char('r'), Reset), (Home, Reset)], "back to the initial weights"),
        bind(&[(Char('+'), Faster), (Char('-'), Slower)], "faster, slower").with_aliases(&[(Char('='), Faster)]),
        bind(&[(Tab, NextView(1))], "the next view; also 1 to 6").with_hint(1, "view").with_aliases(&[
            (BackTab, NextView(-1)), (Char('1'), Show(0)), (Char('2'), Show(1)), (Char('3'), Show(2)),
            (Char('4'), Show(3)), (Char('5'), Show(4)), (Char('6'), Show(5))]),
        bind(&[(Char('t'), Tour)], "the tour").with_hint(1, "tour"),
        bind(&[(Char('s'), Settings)], "change the settings").with_hint(1, "settings"),
        bind(&[(Char('o'), Open)], "open a sample or a file").with_hint(1, "open"),
        bind(&[(Char('u'), Practice)], "practise the rule by hand").with_hint(1, "practice"),
        bind(&[(Char('w'), MoveBoundary)], "move the boundary").with_hint(1, "move"),
        bind(&[(Char('e'), Edit)], "edit the points").with_hint(1, "edit"),
        bind(&[(Char('.'), Step(StepUnit::Visit, 1)), (Char(','), Step(StepUnit::Visit, -1))], "one row forward, back"),
        bind(&[(Char(']'), Step(StepUnit::Epoch, 1)), (Char('['), Step(StepUnit::Epoch, -1))], "epoch forward, back"),
        bind(&[(Up, Scroll(-1)), (Down, Scroll(1))], "scroll the log").with_aliases(&[(PgUp, Scroll(-10)), (PgDn, Scroll(10))]),
        bind(&[(Char('<'), OtherWeights(-1)), (Char('>'), OtherWeights(1))], "other weights in the log"),
        bind(&[(Char('i'), About)], "about the data and the run"),
        bind(&[(Char('f'), Fit)], "box, or fit the points"),
        bind(&[(Char('v'), Distance)], "rows by signed distance"),
        bind(&[(Char('x'), Turn { axis: 0, by: 1 }), (Char('y'), Turn { axis: 1, by: 1 }),
               (Char('X'), Turn { axis: 0, by: -1 }), (Char('Y'), Turn { axis: 1, by: -1 })], "plot other features"),
        bind(&[(Char('a'), Ascii)], "ASCII or braille"),
        bind(&[(Char('?'), Help)], "help").with_hint(1, "help"),
        bind(&[(Char('q'), Quit)], "quit").with_hint(1, "quit"),
    ])
};

/// The number of [`PLAYBACK_KEYS`] bindings on the first page of the help.
pub const COMMON_BINDING_COUNT: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoundaryAction {
    Turn(i8),
    Shift(i8),
    Start,
    Cancel,
    Quit,
}

#[rustfmt::skip]
pub const BOUNDARY_KEYS: KeyTable<BoundaryAction> = {
    use self::BoundaryAction::*;
    KeyTable(&[
        bind(&[(Left, Turn(1)), (Right, Turn(-1))], "").with_hint(2, "rotate"),
        bind(&[(Up, Shift(1)), (Down, Shift(-1))], "").with_hint(2, "shift"),
        bind(&[(Enter, Start)], "").with_hint(1, "learn from here"),
        bind(&[(Esc, Cancel)], "").with_hint(1, "cancel").with_aliases(&[(Char('w'), Cancel)]),
        bind(&[(Char('q'), Quit)], "").with_hint(1, "quit"),
    ])
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PracticeAction {
    Submit,
    ShowHelp,
    NextExercise,
    ListTopics,
    Leave,
    Quit,
}

const LEAVE: Binding<PracticeAction> =
    bind(&[(Esc, PracticeAction::Leave)], "").with_hint(1, "leave practice");

const SUBMIT: Binding<PracticeAction> =
    bind(&[(Enter, PracticeAction::Submit)], "").with_hint(1, "answer");
const SHOW_HELP: Binding<PracticeAction> = bind(&[(Tab, PracticeAction::ShowHelp)], "");
const INTERRUPT: Binding<PracticeAction> =
    bind(&[(Ctrl('c'), PracticeAction::Quit)], "").with_hint(1, "quit");

pub const QUESTION_KEYS: KeyTable<PracticeAction> =
    KeyTable(&[SUBMIT, SHOW_HELP.with_hint(1, "hint"), LEAVE, INTERRUPT]);

pub const HINT_KEYS: KeyTable<PracticeAction> =
    KeyTable(&[SUBMIT, SHOW_HELP.with_hint(1, "solution"), LEAVE, INTERRUPT]);

pub const PRACTICE_OVER: KeyTable<PracticeAction> = KeyTable(&[
    bind(&[(Char('n'), PracticeAction::NextExercise)], "")
        .with_hint(1, "next")
        .with_aliases(&[(Char('u'), PracticeAction::NextExercise)]),
    bind(&[(Char('t'), PracticeAction::ListTopics)], "").with_hint(1, "topics"),
    LEAVE,
    bind(&[(Char('q'), PracticeAction::Quit)], "").with_hint(1, "quit"),
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TourAction {
    Go(isize),
    Chapters,
    Leave,
    Quit,
}

/// Tour keys that are active in every mode and dialog.
pub const PAGING: KeyTable<TourAction> = KeyTable(&[bind(
    &[(PgDn, TourAction::Go(1)), (PgUp, TourAction::Go(-1))],
    "",
)]);

pub const CARD: KeyTable<TourAction> = KeyTable(&[
    bind(&[(Char(' '), TourAction::Go(1))], "")
        .with_hint(1, "next")
        .with_aliases(&[(Enter, TourAction::Go(1)), (Right, TourAction::Go(1))]),
    bind(&[(Backspace, TourAction::Go(-1))], "")
        .with_hint(1, "back")
        .with_aliases(&[(Left, TourAction::Go(-1))]),
    bind(&[(Char('t'), TourAction::Chapters)], "").with_hint(1, "chapters"),
    bind(&[(Esc, TourAction::Leave)], "").with_hint(1, "leave the tour"),
    bind(&[(Char('q'), TourAction::Quit)], "").with_hint(1, "quit"),
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Move(i32, i32),
    AddClass(Label),
    Add,
    SelectNextClass,
    Type,
    Flip,
    Remove,
    Clear,
    Undo,
    Fit,
    Save,
    Run,
    Open,
    Help,
    Quit,
}

#[rustfmt::skip]
pub const EDITOR_KEYS: KeyTable<Edit> = {
    use self::Edit::*;
    KeyTable(&[
        bind(&[(Left, Move(-1, 0)), (Down, Move(0, -1)), (Up, Move(0, 1)), (Right, Move(1, 0))], "move the cursor")
            .with_aliases(&[(Char('h'), Move(-1, 0)), (Char('j'), Move(0, -1)), (Char('k'), Move(0, 1)), (Char('l'), Move(1, 0))]),
        bind(&[(Char('+'), AddClass(Label::POSITIVE)), (Char('-'), AddClass(Label::NEGATIVE))], "add a +1, a -1 point").with_hint(2, "add").with_aliases(&[(Char('='), AddClass(Label::POSITIVE))]),
        bind(&[(Char(' '), Add)], "add one of the selected class"),
        bind(&[(Tab, SelectNextClass)], "select another class"),
        bind(&[(Char('t'), Type)], "type a point: x1 x2 y"),
        bind(&[(Char('x'), Flip)], "flip the marked point"),
        bind(&[(Char('d'), Remove), (Delete, Remove)], "delete the marked point").with_aliases(&[(Backspace, Remove)]),
        bind(&[(Char('c'), Clear)], "clear all points"),
        bind(&[(Char('u'), Undo)], "undo").with_hint(1, "undo"),
        bind(&[(Char('f'), Fit)], "box, or fit the points").with_aliases(&[(Char('v'), Fit)]),
        bind(&[(Char('H'), Move(-5, 0)), (Char('J'), Move(0, -5)), (Char('K'), Move(0, 5)), (Char('L'), Move(5, 0))], "move it in larger steps"),
        bind(&[(Char('s'), Save)], "save").with_hint(1, "save").with_aliases(&[(Ctrl('s'), Save)]),
        bind(&[(Enter, Run), (Esc, Run)], "run on these points").with_hint(1, "run").with_aliases(&[(Char('e'), Run)]),
        bind(&[(Char('o'), Open)], "open a sample or a file"),
        bind(&[(Char('?'), Help)], "help").with_hint(1, "help"),
        bind(&[(Char('q'), Quit)], "quit").with_hint(1, "quit"),
    ])
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Menu {
    Move(isize),
    Change(isize),
    Pick,
    Type,
    Accept,
    Decline,
    Cancel,
    Quit,
}

const MOVE: Binding<Menu> = bind(&[(Up, Menu::Move(-1)), (Down, Menu::Move(1))], "")
    .with_hint(2, "move")
    .with_aliases(&[(PgUp, Menu::Move(-10)), (PgDn, Menu::Move(10))]);
const CANCEL: Binding<Menu> = bind(&[(Esc, Menu::Cancel)], "").with_hint(1, "cancel");
const QUIT: Binding<Menu> = bind(&[(Char('q'), Menu::Quit)], "").with_hint(1, "quit");

pub const PAGE: KeyTable<Menu> = KeyTable(&[
    MOVE.with_hint(2, "scroll"),
    CANCEL.with_hint(1, "close").with_aliases(&[
        (Enter, Menu::Cancel),
        (Char('?'), Menu::Accept),
        (Char('i'), Menu::Cancel),
    ]),
    QUIT,
]);

pub const PICKER: KeyTable<Menu> = KeyTable(&[
    MOVE,
    bind(&[(Enter, Menu::Accept)], "").with_hint(1, "open"),
    bind(&[(Char('/'), Menu::Type)], "").with_hint(1, "type a path"),
    CANCEL,
    QUIT,
]);

pub const CHAPTERS: KeyTable<Menu> = KeyTable(&[
    MOVE,
    bind(&[(Enter, Menu::Accept)], "").with_hint(1, "go there"),
    CANCEL,
    QUIT,
]);

pub const CHOOSER: KeyTable<Menu> = KeyTable(&[
    MOVE,
    bind(&[(Tab, Menu::Change(1))], "")
        .with_hint(1, "next list")
        .with_aliases(&[
            (Right, Menu::Change(1)),
            (Left, Menu::Change(-1)),
            (BackTab, Menu::Change(-1)),
        ]),
    bind(&[(Char(' '), Menu::Pick)], "").with_hint(1, "choose"),
    bind(&[(Enter, Menu::Accept)], "").with_hint(1, "run"),
    CANCEL,
    QUIT,
]);

pub const FORM: KeyTable<Menu> = KeyTable(&[
    MOVE,
    bind(&[(Left, Menu::Change(-1)), (Right, Menu::Change(1))], "")
        .with_hint(2, "change, or type")
        .with_aliases(&[
            (Char(' '), Menu::Change(1)),
            (Tab, Menu::Move(1)),
            (BackTab, Menu::Move(-1)),
        ]),
    bind(&[(Enter, Menu::Accept)], "").with_hint(1, "restart the run"),
    CANCEL,
]);

pub const PROMPT: KeyTable<Menu> = KeyTable(&[
    bind(&[(Enter, Menu::Accept)], "").with_hint(1, "accept"),
    CANCEL,
]);

pub const CONFIRMATION: KeyTable<Menu> = KeyTable(&[
    bind(&[(Char('y'), Menu::Accept)], "")
        .with_hint(1, "yes")
        .with_aliases(&[(Char('Y'), Menu::Accept)]),
    bind(&[(Char('n'), Menu::Decline)], "")
        .with_hint(1, "no")
        .with_aliases(&[(Char('N'), Menu::Decline)]),
    CANCEL,
]);
