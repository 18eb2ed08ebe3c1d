//! Drives the whole app by keys with no terminal, on a clock of its own.

// The tests, the benchmarks and the demo each use a part.
#![allow(dead_code)]

use std::path::Path;
use std::time::Duration;

use perceptron::config::{Config, Layer, Learning, OptionId, Origin};
use perceptron::data::{Inference, Source};
use perceptron::learn::Run;
use perceptron::setup::{Request, Setup};
use perceptron::tui::keys::Key;
use perceptron::tui::{App, Input, Screen, Start, Theme};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

/// Options written as `rate=0.5 by-hand`.
pub fn parse_flags(options: &str) -> Layer {
    let settings = options.split_whitespace().map(|option| {
        let (name, value) = option.split_once('=').unwrap_or((option, "true"));
        OptionId::from_name(name).unwrap().parse(value).unwrap()
    });
    Layer(settings.collect())
}

/// The arithmetic is f64 unless `options` say otherwise, since the reference implementations use f64.
pub fn parse_learning_options(options: &str) -> Learning {
    let mut config = Config::default();
    config.apply(&parse_flags("by-hand=false"), Origin::Flag);
    config.apply(&parse_flags(options), Origin::Flag);
    config.learning().clone()
}

pub fn build_setup(data: impl AsRef<Path>, options: &str) -> Setup {
    let request = Request {
        flags: parse_flags(options),
        ..Request::from_source(Source::find(data.as_ref()).unwrap())
    };
    load_setup(&request)
}

pub fn load_setup(request: &Request) -> Setup {
    match request.load(&request.read().unwrap()).unwrap() {
        Inference::Resolved(loaded) => Setup::new(loaded).unwrap(),
        Inference::Ambiguous(schema) => panic!("{schema}"),
    }
}

pub const NAMED_KEYS: [Key; 14] = {
    use Key::*;
    [
        Enter, Esc, Tab, BackTab, Backspace, Delete, Up, Down, Left, Right, Home, End, PgUp, PgDn,
    ]
};

/// Keys written as `n n Space Enter Ctrl-u`. Any other word is typed letter by letter.
pub fn parse_keys(script: &str) -> Vec<Key> {
    let word = |word: &str| match (
        NAMED_KEYS.iter().find(|key| format!("{key:?}") == word),
        word.strip_prefix("Ctrl-"),
    ) {
        (Some(&key), _) => vec![key],
        (_, Some(char)) => char.chars().map(Key::Ctrl).collect(),
        _ if word == "Space" => vec![Key::Char(' ')],
        _ => word.chars().map(Key::Char).collect(),
    };
    script.split_whitespace().flat_map(word).collect()
}

pub struct Driver {
    pub app: App,
    pub now: Duration,
    screen: Screen,
    buffer: Buffer,
}

impl Driver {
    pub fn open(data: impl AsRef<Path>, options: &str) -> Self {
        Self::start(
            Start::Playback(Box::new(build_setup(data, options))),
            Theme::default(),
        )
    }

    pub fn start(start: Start, theme: Theme) -> Self {
        let app = App::new(start, &Layer::default(), theme, Size::new(80, 24));
        Self {
            app,
            now: Duration::ZERO,
            screen: Screen::default(),
            buffer: Buffer::default(),
        }
    }

    pub fn run(&self) -> &Run {
        self.app.session().unwrap().run()
    }

    /// Gives the input, and does all the work that it sets off.
    pub fn send_input(&mut self, input: Input) -> &mut Self {
        self.app.handle(input, self.now);
        self.finish_work()
    }

    /// Presses the keys, and unless the run plays, waits until the picture stands.
    pub fn press(&mut self, script: &str) -> &mut Self {
        self.tap(script);
        if self
            .app
            .session()
            .is_some_and(|session| !session.playback.is_playing())
        {
            self.wait(1.0);
        }
        self
    }

    pub fn tap(&mut self, script: &str) -> &mut Self {
        parse_keys(script)
            .into_iter()
            .fold(self, |driver, key| driver.send_input(Input::Key(key)))
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send_input(Input::Paste(text.into()))
    }

    /// Types each of `lines`, followed by Enter.
    pub fn submit_lines(&mut self, lines: &[&str]) -> &mut Self {
        lines
            .iter()
            .fold(self, |driver, line| driver.paste(line).tap("Enter"))
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.send_input(Input::Resize(Size::new(width, height)))
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.now += Duration::from_secs_f64(seconds);
        self.app.tick(self.now);
        self.finish_work()
    }

    pub fn finish_work(&mut self) -> &mut Self {
        while self.app.run_time_slice(self.now) || self.finish_jobs() {}
        self
    }

    /// Does here what the app has handed out for other threads. Returns whether there was any.
    pub fn finish_jobs(&mut self) -> bool {
        let jobs = self.app.take_jobs();
        let had_any = !jobs.is_empty();
        for job in jobs {
            job.run(|| ());
        }
        if had_any {
            self.app.collect_job_results(self.now);
        }
        had_any
    }

    pub fn frame(&mut self) -> &Buffer {
        self.draw_frame(true)
    }

    /// With `is_after_key` false, the screen may reuse parts of an earlier frame, as it does during playback.
    pub fn draw_frame(&mut self, is_after_key: bool) -> &Buffer {
        self.buffer = Buffer::empty(Rect::from(self.app.size()));
        self.screen.draw(&self.app, is_after_key, &mut self.buffer);
        &self.buffer
    }

    pub fn text(&mut self) -> String {
        format_frame(self.frame())
    }

    /// Parses the number after `name` in the header line.
    pub fn read_counter(&mut self, name: &str) -> Option<u64> {
        parse_counter(&self.text(), name)
    }

    #[track_caller]
    pub fn assert_counter(&mut self, name: &str, expected: u64) -> &mut Self {
        assert_eq!(
            self.read_counter(name),
            Some(expected),
            "{name} in\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn assert_position(&mut self, epoch: u64, update: u64) -> &mut Self {
        self.assert_counter("epoch", epoch)
            .assert_counter("update", update)
    }

    /// The state is the header's word before the epoch counter.
    #[track_caller]
    pub fn assert_state(&mut self, expected: &str) -> &mut Self {
        let text = self.text();
        let words = text.lines().next().unwrap().split_whitespace();
        assert_eq!(
            words.take_while(|&word| word != "epoch").last(),
            Some(expected),
            "{text}"
        );
        self
    }

    /// The text, then the same cells with a letter for each style, then what the letters stand for.
    pub fn text_and_colours(&mut self) -> String {
        let mut snapshot = self.text();
        let frame = self.frame();
        let mut styles = vec![(Color::Reset, Color::Reset)];
        for row in frame.content.chunks(frame.area.width.into()) {
            let mut line = String::new();
            for cell in row {
                let style = (
                    if cell.symbol() == " " {
                        Color::Reset
                    } else {
                        cell.fg
                    },
                    cell.bg,
                );
                if !styles.contains(&style) {
                    styles.push(style);
                }
                line.push(get_style_letter(
                    styles.iter().position(|&known| known == style).unwrap(),
                ));
            }
            snapshot += line.trim_end();
            snapshot.push('\n');
        }
        for (index, (foreground, background)) in styles.iter().enumerate().skip(1) {
            snapshot += &format!(
                "{} = {foreground} on {background}\n",
                get_style_letter(index)
            );
        }
        snapshot
    }

    /// A number at either end of `expected` must be a whole number on the screen: "row 1" does not match "row 12".
    #[track_caller]
    pub fn assert_contains(&mut self, expected: &str) -> &mut Self {
        let text = self.text();
        let is_digit = |char: char| char.is_ascii_digit();
        let is_found = text.match_indices(expected).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + expected.len()..]);
            let extends_left =
                expected.starts_with(is_digit) && before.trim_end_matches('.').ends_with(is_digit);
            let extends_right =
                expected.ends_with(is_digit) && after.trim_start_matches('.').starts_with(is_digit);
            !extends_left && !extends_right
        });
        assert!(is_found, "no {expected:?} in\n{text}");
        self
    }
}

pub fn format_frame(frame: &Buffer) -> String {
    let format_line = |y| {
        let (mut line, mut x) = (String::new(), 0);
        while x < frame.area.width {
            line.push_str(frame[(x, y)].symbol());
            x += frame[(x, y)].symbol().width().max(1) as u16;
        }
        line.trim_end().to_owned() + "\n"
    };
    (0..frame.area.height).map(format_line).collect()
}

/// Parses the number after `name` in the first line of `screen`.
pub fn parse_counter(screen: &str, name: &str) -> Option<u64> {
    let words = screen.lines().next()?.split_whitespace();
    words.skip_while(|&word| word != name).nth(1)?.parse().ok()
}

fn get_style_letter(index: usize) -> char {
    [' ']
        .into_iter()
        .chain('a'..='z')
        .chain('A'..='Z')
        .nth(index)
        .unwrap_or('?')
}
