//! Terminals and links that do not behave like a local xterm.

use std::thread::sleep;
use std::time::Duration;

use unicode_width::UnicodeWidthChar;

use crate::pty::Pty;
use crate::shell::TestDirectory;

/// Sends the ESC of a sequence by itself, and the rest a little later.
fn press_split(pty: &mut Pty, sequence: &str, pause: Duration) {
    pty.press(&sequence[..1]);
    sleep(pause);
    pty.press(&sequence[1..]);
}

#[test]
fn an_arrow_split_after_its_escape_is_still_an_arrow() {
    let mut pty = Pty::run("exec perceptron textbook --paused");
    pty.wait_for_text("paused").wait_until_idle();
    for update in 1..=3 {
        press_split(&mut pty, "\x1b[C", Duration::from_millis(20 * update));
        pty.wait_for_text(&format!("update {update}"))
            .wait_until_idle();
    }
    pty.press("e").wait_for_text("editing").wait_until_idle();
    press_split(&mut pty, "\x1b[A", Duration::from_millis(1));
    pty.press("+")
        .wait_for_text("4 points")
        .wait_for_text("editing");
    pty.press("\x1b")
        .wait_until(|pty| !pty.text().contains("editing"));
}

#[test]
fn alt_keys_and_unknown_sequences_edit_nothing() {
    let mut pty = Pty::run("exec perceptron textbook --paused");
    pty.wait_for_text("paused")
        .press("e+")
        .wait_for_text("4 points");
    pty.press("\x1b[?1;2c\x1bd+").wait_for_text("5 points");
    pty.press("s")
        .wait_for_text("save as")
        .press("\x1b\x7f_")
        .wait_for_text("my-textbook.json_");
}

#[test]
fn a_terminal_with_no_size_gets_that_of_the_environment() {
    let mut pty =
        Pty::run("stty rows 0 cols 0; COLUMNS=60 LINES=20 exec perceptron textbook --paused");
    let text = pty.wait_for_text("paused").wait_until_idle().text();
    // The layout leaves the last column empty.
    let width = text
        .lines()
        .map(|line| line.trim_end().chars().count())
        .max();
    assert_eq!(
        (width, text.trim_end().lines().count()),
        (Some(59), 20),
        "{text}"
    );
}

#[test]
fn gnu_screen_gets_no_device_control_string() {
    for (variables, expected) in [
        ("TERM=screen-256color", false),
        ("STY=1.pts", false),
        ("", true),
    ] {
        let mut pty = Pty::run(&format!(
            "COLORTERM= {variables} exec perceptron textbook --paused"
        ));
        assert_eq!(
            pty.wait_for_text("paused").has_written("\x1bP"),
            expected,
            "{variables}"
        );
    }
}

#[test]
fn a_reply_split_long_after_its_escape_is_no_key() {
    let mut pty = Pty::run("exec perceptron textbook --paused");
    pty.wait_for_text("paused").wait_until_idle().answers = false;
    pty.press("nn").wait_for_text("update 2").wait_until_idle();
    assert!(pty.pending_replies() > 0);
    // As a key, its `[` would step back an epoch, and its `n` forward.
    press_split(&mut pty, "\x1b[0n", Duration::from_millis(150));
    pty.press("n").wait_for_text("update 3");
}

#[test]
fn shift_f3_is_no_reply_and_lets_none_leak_into_the_shell() {
    let mut pty =
        Pty::run("perceptron textbook --paused; read -r line; echo \"got ${#line} letters\"");
    pty.wait_for_text("paused").wait_until_idle().answers = false;
    pty.press("n").wait_for_text("update 1").wait_until_idle();
    assert!(pty.pending_replies() > 0);
    for _ in 0..pty.pending_replies() {
        pty.press("\x1b[1;2R");
    }
    pty.press("q").wait_until_idle().answers = true;
    pty.wait_until_idle()
        .wait_for_text("before the end")
        .press("clean\r")
        .wait_for_text("got 5 letters");
}

#[test]
fn where_ambiguous_signs_are_wide_none_is_written_and_chinese_names_stay() {
    let directory = TestDirectory::with_file("西瓜.csv", "密度,含糖率,好瓜\n1,2,是\n3,1,否\n");
    let mut pty = Pty::start(&directory, "exec perceptron *.csv --paused");
    pty.answers = false;
    pty.wait_until(|pty| pty.pending_replies() > 0)
        .press("\x1b[1;3R")
        .answers = true;
    pty.wait_for_text("paused")
        .wait_until_idle()
        .press("\x0c")
        .wait_until_idle();
    let clear = "\x1b[2J";
    for key in "nn2345678?".chars() {
        pty.press(key.to_string()).wait_until_idle();
    }
    pty.press("?1").wait_for_text("含糖率").wait_for_text("是");
    let output = String::from_utf8_lossy(&pty.output);
    let (_, drawn) = output.rsplit_once(clear).unwrap();
    let ambiguous: String = drawn
        .chars()
        .filter(|char| char.width() != char.width_cjk())
        .collect();
    assert_eq!(ambiguous, "");
    assert!(drawn.contains(|char| ('\u{2801}'..='\u{28ff}').contains(&char)));
}

#[test]
fn a_multiplexer_under_a_c_locale_gets_ascii() {
    for variables in [
        "TMUX=/tmp/a,1,0 LANG=C",
        "STY=1.pts LANG=",
        "TMUX=/tmp/a,1,0 LC_ALL=POSIX",
    ] {
        let mut pty = Pty::run(&format!("{variables} exec perceptron"));
        pty.wait_for_text("update 1").press("q").wait_for_exit();
        assert!(pty.output.is_ascii(), "{variables}");
    }
    Pty::run("TMUX=/tmp/a,1,0 exec perceptron").wait_for_text("╭");
}

#[test]
fn with_no_alternate_screen_the_summary_begins_on_a_clean_line() {
    let mut pty = Pty::run("exec perceptron textbook --paused");
    pty.wait_for_text("paused")
        .press("G")
        .wait_for_text("converged")
        .press("q")
        .wait_for_exit();
    let mut emulator = vt100::Parser::default();
    let output = String::from_utf8_lossy(&pty.output)
        .replace("\x1b[?1049h", "")
        .replace("\x1b[?1049l", "");
    emulator.process(output.as_bytes());
    let text = emulator.screen().contents();
    assert!(
        text.starts_with("Converged after 6 epochs") && !text.contains('│'),
        "{text}"
    );
}

#[test]
fn no_line_feed_moves_the_cursor() {
    let mut pty = Pty::run("exec perceptron --speed 50");
    pty.wait_for_text("converged")
        .press("23456")
        .wait_until_idle();
    assert!(pty.has_written("\x1b[B") && !pty.has_written("\n"));
}

#[test]
fn a_window_with_zero_rows_or_columns_uses_the_default_size() {
    for size in ["rows 0", "cols 0", "rows 0 cols 0"] {
        let mut pty = Pty::run(&format!("stty {size}; exec perceptron textbook --paused"));
        pty.wait_for_text("update 0").wait_for_text("q quit");
    }
}

#[test]
fn gnu_screen_gets_tints_only_where_it_has_256_colours() {
    for (variables, has_tints) in [
        ("TERM=screen", false),
        ("TERM=screen.xterm-256color", true),
        ("TERM=screen TMUX=/tmp/a,1,0", true),
    ] {
        let mut pty = Pty::run(&format!("{variables} exec perceptron"));
        pty.wait_for_text("update 2");
        assert_eq!(pty.has_written("48;5;"), has_tints, "{variables}");
        let background = pty.emulator.screen().cell(23, 0).unwrap().bgcolor();
        assert!(
            matches!(background, vt100::Color::Idx(0 | 16)),
            "{variables}"
        );
    }
}

#[test]
fn a_chunked_frame_renders_completely() {
    let capture_final_screen = |is_slow: bool| {
        let mut pty = Pty::run("exec perceptron blobs --paused");
        pty.wait_for_text("paused").wait_until_idle().answers = !is_slow;
        pty.press("\x0c")
            .wait_until_idle()
            .wait_until_idle()
            .answers = true;
        pty.wait_until_idle()
            .press("G2")
            .wait_for_text("converged")
            .wait_for_text("verdict");
        pty.wait_until(|pty| pty.is_quiet_for(40));
        pty.text()
    };
    assert_eq!(capture_final_screen(true), capture_final_screen(false));
}
