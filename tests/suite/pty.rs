//! The real binary in a pseudo-terminal, seen through a terminal emulator.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::shell::TestDirectory;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(30);
const QUERY: &[u8] = b"\x1b[5n";

pub struct Pty {
    pub emulator: vt100::Parser,
    pub output: Vec<u8>,
    /// Whether status queries are answered as they come. Those that are not remain pending.
    pub answers: bool,
    answered: usize,
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    input_writer: Box<dyn Write + Send>,
    chunks: Receiver<Vec<u8>>,
    first_modes: String,
}

impl Pty {
    /// The same as [`Pty::start`], for a line that touches no file.
    pub fn run(line: &str) -> Self {
        Self::start_in(&std::env::temp_dir(), line)
    }

    /// `line` is a shell line. It begins with `exec` if the program is to have the child's process id.
    pub fn start(directory: &TestDirectory, line: &str) -> Self {
        Self::start_in(directory.0.path(), line)
    }

    fn start_in(directory: &Path, line: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_modes = get_modes(&*pair.master);
        let mut command = CommandBuilder::new("bash");
        command.args(["-c", line]);
        command.cwd(directory);
        command.env_clear();
        [
            ("TERM", "xterm-256color"),
            ("LANG", "C.UTF-8"),
            ("PATH", &TestDirectory::search_path()),
        ]
        .iter()
        .for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, chunks)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while matches!(reader.read(&mut bytes), Ok(count @ 1..) if sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        let input_writer = pair.master.take_writer().unwrap();
        Self {
            emulator: vt100::Parser::default(),
            output: Vec::new(),
            answers: true,
            answered: 0,
            child,
            master: pair.master,
            input_writer,
            chunks,
            first_modes,
        }
    }

    pub fn press(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        let _ = self.input_writer.write_all(keys.as_ref());
        self
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        // The emulator cannot be tiny; what it shows then does not matter.
        self.emulator.screen_mut().set_size(
            rows.max(24).try_into().unwrap(),
            cols.max(80).try_into().unwrap(),
        );
        self
    }

    pub fn send_signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(
            Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(),
            signal,
        )
        .unwrap();
        self
    }

    pub fn pending_replies(&self) -> usize {
        self.output
            .windows(QUERY.len())
            .filter(|window| *window == QUERY)
            .count()
            - self.answered
    }

    /// Takes in what comes within a moment, and returns whether anything did.
    pub fn read(&mut self) -> bool {
        let chunk = self
            .chunks
            .recv_timeout(Duration::from_millis(20))
            .unwrap_or_default();
        self.emulator.process(&chunk);
        self.output.extend(&chunk);
        for _ in 0..if self.answers {
            self.pending_replies()
        } else {
            0
        } {
            self.answered += 1;
            self.press("\x1b[0n");
        }
        !chunk.is_empty()
    }

    /// Whether nothing comes in this many reads.
    pub fn is_quiet_for(&mut self, read_count: usize) -> bool {
        !(0..read_count).any(|_| self.read())
    }

    /// Takes in all that comes, until nothing has for a tenth of a second.
    pub fn wait_until_idle(&mut self) -> &mut Self {
        self.wait_until(|pty| pty.is_quiet_for(5))
    }

    pub fn has_written(&self, codes: &str) -> bool {
        String::from_utf8_lossy(&self.output).contains(codes)
    }

    pub fn text(&self) -> String {
        self.emulator.screen().contents()
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&mut Self) -> bool) -> &mut Self {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < TIMEOUT, "gave up at\n{}", self.text());
            self.read();
        }
        self
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, expected: &str) -> &mut Self {
        self.wait_until(|pty| pty.text().contains(expected))
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_until(|pty| pty.child.try_wait().unwrap().is_some());
        while !self.is_quiet_for(5) {}
        self.child.wait().unwrap()
    }

    pub fn shows_main_screen(&self) -> bool {
        let screen = self.emulator.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        assert!(self.shows_main_screen() && !self.emulator.screen().bracketed_paste());
        assert_eq!(get_modes(&*self.master), self.first_modes);
    }

    /// Closes our end, as a dropped connection does, and waits for the program to end.
    pub fn hang_up(self) {
        let Self {
            mut child,
            master,
            mut input_writer,
            chunks,
            ..
        } = self;
        drop(chunks);
        // A repaint wakes the reading thread, which then lets go of its end too.
        input_writer.write_all(b"\x0c").unwrap();
        drop((master, input_writer));
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() {
            if started.elapsed() > TIMEOUT {
                kill_process(
                    Pid::from_raw(child.process_id().unwrap() as i32).unwrap(),
                    Signal::KILL,
                )
                .unwrap();
                panic!("it outlived its terminal");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

fn get_modes(master: &dyn MasterPty) -> String {
    format!(
        "{:?}",
        master.get_termios().map(|modes| (
            modes.input_flags,
            modes.output_flags,
            modes.local_flags
        ))
    )
}
