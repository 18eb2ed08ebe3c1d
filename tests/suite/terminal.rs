//! The real binary on a terminal: it must work there, and leave no trace.

use perceptron::types::Rng;
use rustix::process::Signal;

use crate::driver::build_setup;
use crate::pty::Pty;
use crate::shell::TestDirectory;

#[test]
fn it_plays_to_the_end_and_quitting_prints_the_result_on_a_restored_terminal() {
    let mut pty = Pty::run("exec perceptron textbook --speed 50");
    assert!(
        pty.wait_for_text("converged")
            .press("q")
            .wait_for_exit()
            .success()
    );
    pty.wait_for_text("Converged after 6 epochs and 7 updates")
        .assert_restored();
}

#[test]
fn paused_it_writes_nothing() {
    let mut pty = Pty::run("exec perceptron");
    pty.wait_for_text("update 2")
        .press(" ")
        .wait_for_text("paused")
        .wait_for_text("Space play")
        .wait_until(|pty| pty.is_quiet_for(10));
    assert!(pty.is_quiet_for(30));
    pty.press("\x03").wait_for_exit();
    pty.wait_for_text("Stopped in epoch").assert_restored();
}

#[test]
fn signals_restore_the_terminal_mouse_included() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut pty = Pty::run("exec perceptron");
        pty.wait_for_text("playing")
            .press("e")
            .wait_for_text("editing");
        assert_ne!(
            pty.emulator.screen().mouse_protocol_mode(),
            vt100::MouseProtocolMode::None
        );
        assert!(pty.send_signal(signal).wait_for_exit().signal().is_some());
        pty.assert_restored();
    }
}

#[test]
fn a_dropped_connection_ends_it_even_where_the_signal_is_ignored() {
    for line in [
        "exec perceptron noisy",
        "exec perceptron --paused",
        "trap '' HUP; perceptron --paused; true",
    ] {
        let directory = TestDirectory::new();
        let mut pty = Pty::start(&directory, line);
        pty.wait_for_text("q quit");
        pty.hang_up();
        assert_eq!(directory.run_expecting_success("ls -A"), "");
    }
}

#[test]
fn a_dropped_connection_leaves_unsaved_edits_in_a_new_file() {
    let directory = TestDirectory::with_file("data.csv", "3,3,1\n4,5,1\n1,1,-1\n")
        .add_file("data.save.json", "earlier");
    let mut pty = Pty::start(&directory, "exec perceptron data.csv");
    pty.wait_for_text("playing")
        .press("e")
        .wait_for_text("editing")
        .press("\x1b[<0;6;3M")
        .wait_for_text("4 points");
    pty.hang_up();
    assert_eq!(
        build_setup(directory.path("data.save.2.json"), "")
            .problem
            .points()
            .x(3),
        [-10.0, 10.0]
    );
    assert_eq!(directory.read("data.save.json"), "earlier");
}

#[test]
fn edits_that_cannot_be_written_anywhere_give_exit_status_1() {
    let mut pty = Pty::run(
        "mkdir gone; cd gone; rmdir ../gone; TMPDIR=/nonexistent exec perceptron textbook",
    );
    pty.wait_for_text("playing")
        .press("e+")
        .wait_for_text("4 points")
        .press("\x03")
        .wait_for_text("Save")
        .press("\x03");
    assert_eq!(pty.wait_for_exit().exit_code(), 1);
    assert!(pty.text().contains("edits are lost"), "{}", pty.text());
}

#[test]
fn ctrl_z_restores_and_fg_repaints() {
    let directory = TestDirectory::new();
    let mut pty = Pty::start(&directory, "PS1='ready> ' HISTFILE= exec bash --norc -i");
    pty.wait_for_text("ready>")
        .press("perceptron textbook --paused\r")
        .wait_for_text("paused")
        .press("nn")
        .wait_for_text("update 2");
    pty.press("\x1a").wait_for_text("Stopped");
    assert!(pty.shows_main_screen());
    pty.press("fg\r")
        .wait_for_text("update 2")
        .press("n")
        .wait_for_text("update 3")
        .press("q")
        .wait_for_text("before the end");
    assert!(pty.press("exit\r").wait_for_exit().success());
}

#[test]
fn ctrl_z_with_no_shell_to_return_to_does_not_hang() {
    let mut pty = Pty::run("exec perceptron");
    assert!(
        pty.wait_for_text("playing")
            .press("\x1a")
            .wait_for_text("no shell")
            .press("q")
            .wait_for_exit()
            .success()
    );
}

#[test]
fn a_terminal_that_never_replies_still_works() {
    let mut pty = Pty::run("exec perceptron --speed 10");
    pty.answers = false;
    assert!(
        pty.wait_for_text("converged")
            .press("q")
            .wait_for_exit()
            .success()
    );
    assert_eq!(pty.pending_replies(), 1);
}

#[test]
fn late_replies_delay_frames_and_none_leaks_into_the_shell() {
    let directory = TestDirectory::new();
    let mut pty = Pty::start(
        &directory,
        "perceptron noisy --speed 1000; read -r line; echo \"got ${#line} letters\"",
    );
    pty.wait_for_text("playing").answers = false;
    pty.wait_until(|pty| pty.is_quiet_for(15)).press("q");
    (0..10).for_each(|_| _ = pty.read());
    assert!(pty.pending_replies() > 0);
    pty.answers = true;
    pty.wait_until_idle()
        .wait_for_text("training")
        .press("clean\r")
        .wait_for_text("got 5 letters")
        .wait_for_exit();
}

#[test]
fn resizes_pastes_and_random_bytes_break_nothing_in_any_mode() {
    let (directory, mut rng) = (TestDirectory::new(), Rng::new(4, 0));
    let mut pty = Pty::start(&directory, "exec perceptron textbook --paused");
    pty.wait_for_text("paused")
        .press("\x1b[200~q n G \x03\x1b[201~n")
        .wait_for_text("update 1");
    for (open, close) in [
        ("?", "i"),
        ("5", "4"),
        ("w", "w"),
        ("s", "\r"),
        ("o", "\r"),
        ("e", "e"),
    ] {
        pty.press(open);
        for size in (0..3)
            .map(|side| (side, side))
            .chain((0..25).map(|_| (rng.next_index(140) as u16, rng.next_index(50) as u16)))
        {
            pty.resize(size.0, size.1).read();
        }
        pty.press(close);
    }
    // All but the keys that quit, suspend or open a dialog or a mode.
    let noise: Vec<u8> = (0..3_000)
        .map(|_| rng.next_index(256) as u8)
        .filter(|byte| !b"q\x03\x1aesowtu".contains(byte))
        .collect();
    pty.resize(100, 30)
        .press(noise)
        // A control character ends any sequence that the noise has begun.
        .press("\x0c\x0cr")
        .wait_for_text("update 0");
    assert!(pty.press("q").wait_for_exit().success());
    pty.assert_restored();
}

#[test]
fn ascii_is_all_that_is_written_when_asked_or_where_braille_cannot_show() {
    let directory = TestDirectory::with_file("瓜.csv", "密度,含糖率,好瓜\n1,2,是\n3,1,否\n");
    for line in [
        "exec perceptron --ascii",
        "TERM=linux exec perceptron",
        "LANG=en_US.ISO-8859-1 exec perceptron",
    ] {
        let mut pty = Pty::start(&directory, &format!("{line} *.csv"));
        pty.wait_for_text("playing")
            .press("G4")
            .wait_for_text("at most")
            .press("5")
            .wait_for_text("w = S a*y*x")
            .press("??")
            .wait_for_text("repaint")
            .press("q")
            .wait_for_exit();
        assert!(pty.output.is_ascii(), "{line}");
    }
    Pty::start(&directory, "exec perceptron --ascii")
        .wait_for_text("playing")
        .press("a")
        .wait_for_text("╭")
        .press("q")
        .wait_for_exit();
}

#[test]
fn no_color_writes_no_colour_and_a_dumb_terminal_gets_text() {
    let mut pty = Pty::run("NO_COLOR=1 exec perceptron");
    pty.wait_for_text("update 2").press("q").wait_for_exit();
    let output = String::from_utf8_lossy(&pty.output);
    assert!(
        (31..=36).all(|colour| !output.contains(&format!("{colour}m"))) && output.contains("7m")
    );
    let mut pty = Pty::run("TERM=dumb exec perceptron textbook");
    pty.wait_for_text("Converged").wait_for_exit();
    assert!(!pty.output.contains(&0x1b));
}

#[test]
fn typed_rows_are_checked_one_by_one_and_then_played() {
    let mut pty = Pty::run("exec perceptron -");
    pty.wait_for_text("row 1>")
        .press("3 3 1\r4 x 1\r")
        .wait_for_text("begins with two numbers")
        .press("4 3\r")
        .wait_for_text("and a class");
    pty.press("(4,3) +1\r1 1 -1\r1 1 2\r")
        .wait_for_text("y must be 1 or -1")
        .press("q\r")
        .wait_for_text("playing")
        .press("G")
        .wait_for_text("epoch 6  update 7");
    assert!(pty.press("q").wait_for_exit().success());
}

#[test]
fn keys_work_when_stdin_is_a_pipe() {
    let mut pty = Pty::run("perceptron generate separable | perceptron -");
    assert!(
        pty.wait_for_text("playing")
            .press("G")
            .wait_for_text("converged")
            .press("q")
            .wait_for_exit()
            .success()
    );
    pty.assert_restored();
}

#[test]
fn an_endless_seek_answers_keys_and_a_long_train_shows_a_bar() {
    let mut pty = Pty::run("exec perceptron noisy --epochs 1000000000");
    pty.wait_for_text("playing")
        .press("G")
        .wait_for_text("working")
        .press("r")
        .wait_for_text("update 0")
        .press("q")
        .wait_for_exit();
    let mut pty = Pty::run("exec perceptron train noisy --epochs 1000000000 --log none");
    pty.wait_for_text("of 1000000000 [")
        .send_signal(Signal::TERM)
        .wait_for_exit();
}

#[test]
fn a_bad_file_is_refused_before_the_screen_opens() {
    let directory = TestDirectory::with_file("bad.json", "{");
    let mut pty = Pty::start(&directory, "exec perceptron bad.json");
    assert_eq!(pty.wait_for_exit().exit_code(), 1);
    assert!(pty.text().contains("bad.json: line 1") && !pty.output.contains(&0x1b));
}

#[test]
fn chinese_names_keep_the_columns_aligned_as_dialogs_come_and_go() {
    let directory = TestDirectory::with_file("西瓜.csv", "密度,含糖率,好瓜\n1,2,是\n3,1,否\n");
    let mut pty = Pty::start(&directory, "exec perceptron *.csv --paused");
    pty.wait_for_text("含糖率")
        .press("i")
        .wait_for_text("Esc close")
        .press("i")
        .wait_for_text("q quit")
        .wait_for_text("Space play");
    let is_frame = |row, column| {
        pty.emulator
            .screen()
            .cell(row, column)
            .is_some_and(|cell| ["╮", "│", "╯"].contains(&cell.contents()))
    };
    assert!(
        (1..18).all(|row| is_frame(row, 39) && is_frame(row, 79)),
        "{}",
        pty.text()
    );
    pty.press("q").wait_for_exit();
}
