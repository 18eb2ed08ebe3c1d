//! The animation in a pseudo-terminal, beside the plain program. It needs Linux's /proc.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

use crate::{data, print_head, print_row};

const TERMINAL_ROWS: u16 = 40;
const TERMINAL_COLUMNS: u16 = 120;
const PLAYBACK_DURATION: Duration = Duration::from_secs(4);
const QUERY: &[u8] = b"\x1b[5n";

#[derive(Clone, Copy)]
enum Program {
    Ours,
    Plain,
}

#[derive(Clone, Copy)]
struct Link {
    bytes_a_second: f64,
    one_way: Duration,
}

const LOCAL_LINK: Link = Link {
    bytes_a_second: 1e9,
    one_way: Duration::ZERO,
};
const SLOW_LINK: Link = Link {
    bytes_a_second: 7e3,
    one_way: Duration::from_millis(75),
};

pub fn print_table() {
    let directory = TempDir::new().unwrap();
    let small = data::write(&directory, "small.csv", &data::generate_points(100, 2, 0.4));
    let large = data::write(
        &directory,
        "large.csv",
        &data::generate_points(1_000_000, 2, 0.4),
    );
    let ours = measure(Program::Ours, &small, &large);
    let plain = measure(Program::Plain, &small, &large);
    print_head("", ["perceptron", "plain ratatui"].map(String::from));
    for ((name, ours), (_, plain)) in ours.into_iter().zip(plain) {
        print_row(name, [ours, plain]);
    }
}

fn measure(program: Program, small: &Path, large: &Path) -> Vec<(&'static str, String)> {
    let mut measurements = Vec::new();
    let mut session = Session::start(program, small, 2, LOCAL_LINK);
    measurements.push((
        "bytes a second, playing 100 points",
        format!("{:.0}", session.play().bytes),
    ));
    session.pause();
    session.play();
    let paused = session.play();
    measurements.push(("bytes a second, paused", format!("{:.0}", paused.bytes)));
    measurements.push(("CPU, paused", format!("{:.0} ms/s", paused.milliseconds)));
    drop(session);

    let started = Instant::now();
    let mut session = Session::start(program, large, 2, LOCAL_LINK);
    measurements.push((
        "first frame, a million points",
        format!("{:.2} s", started.elapsed().as_secs_f64()),
    ));
    session.play();
    measurements.push((
        "CPU, playing a million points",
        format!("{:.0} ms/s", session.play().milliseconds),
    ));
    measurements.push((
        "peak memory, a million points",
        format!("{:.0} MB", session.peak_megabytes()),
    ));
    drop(session);

    for (name, speed) in [
        ("pause shows on the slow link", 2),
        ("the same at 1,000 updates a second", 1_000),
    ] {
        let mut session = Session::start(program, small, speed, SLOW_LINK);
        session.play();
        measurements.push((name, format!("{:.2} s", session.pause().as_secs_f64())));
    }
    measurements
}

/// For each second.
struct Cost {
    bytes: f64,
    milliseconds: f64,
}

/// A program at the far end of a link with a deep buffer.
struct Session {
    child: Box<dyn Child + Send + Sync>,
    _master: Box<dyn MasterPty + Send>,
    input_writer: Box<dyn Write + Send>,
    link: Link,
    /// What the program writes, and when it will arrive.
    output: Receiver<(Instant, Vec<u8>)>,
    arriving: VecDeque<(Instant, Vec<u8>)>,
    pending_input: VecDeque<(Instant, &'static str)>,
    emulator: vt100::Parser,
    shown: Vec<u8>,
}

impl Session {
    fn start(program: Program, data: &Path, speed: u32, link: Link) -> Self {
        let mut command = match program {
            Program::Ours => {
                let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_perceptron"));
                command.args(["--epochs", "1000000", "--speed", &speed.to_string()]);
                command
            }
            Program::Plain => {
                let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
                command.args(["plain", &speed.to_string()]);
                command
            }
        };
        command.arg(data);
        command.env_clear();
        command.env("TERM", "xterm-256color");
        let pty = native_pty_system()
            .openpty(PtySize {
                rows: TERMINAL_ROWS,
                cols: TERMINAL_COLUMNS,
                ..PtySize::default()
            })
            .unwrap();
        let mut session = Self {
            child: pty.slave.spawn_command(command).unwrap(),
            input_writer: pty.master.take_writer().unwrap(),
            output: relay_output(pty.master.try_clone_reader().unwrap(), link),
            _master: pty.master,
            link,
            arriving: VecDeque::new(),
            pending_input: VecDeque::new(),
            emulator: vt100::Parser::new(
                TERMINAL_ROWS.try_into().unwrap(),
                TERMINAL_COLUMNS.try_into().unwrap(),
                0,
            ),
            shown: Vec::new(),
        };
        session.wait_for("playing");
        session
    }

    /// Delivers what is due at either end, and answers status queries.
    fn tick(&mut self) {
        thread::sleep(Duration::from_millis(1));
        let now = Instant::now();
        self.arriving.extend(self.output.try_iter());
        for (_, bytes) in take_due(&mut self.arriving, now) {
            self.emulator.process(&bytes);
            for byte in bytes {
                self.shown.push(byte);
                if self.shown.ends_with(QUERY) {
                    self.press("\x1b[0n");
                }
            }
        }
        for (_, keys) in take_due(&mut self.pending_input, now) {
            self.input_writer.write_all(keys.as_bytes()).unwrap();
        }
    }

    fn press(&mut self, keys: &'static str) {
        self.pending_input
            .push_back((Instant::now() + self.link.one_way, keys));
    }

    fn wait_for(&mut self, word: &str) {
        while !self.emulator.screen().contents().contains(word) {
            self.tick();
        }
    }

    fn play(&mut self) -> Cost {
        let bytes = self.shown.len();
        let milliseconds = self.cpu_milliseconds();
        let started = Instant::now();
        while started.elapsed() < PLAYBACK_DURATION {
            self.tick();
        }
        Cost {
            bytes: (self.shown.len() - bytes) as f64 / PLAYBACK_DURATION.as_secs_f64(),
            milliseconds: (self.cpu_milliseconds() - milliseconds)
                / PLAYBACK_DURATION.as_secs_f64(),
        }
    }

    /// The time from Space until the screen says so.
    fn pause(&mut self) -> Duration {
        let started = Instant::now();
        self.press(" ");
        self.wait_for("paused");
        started.elapsed()
    }

    fn read_proc_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.child.process_id().unwrap()))
            .unwrap()
    }

    /// The user's and the system's time are the 14th and 15th fields, in hundredths of a second.
    fn cpu_milliseconds(&self) -> f64 {
        let stat = self.read_proc_file("stat");
        let times = stat.split(' ').skip(13).take(2);
        times.map(|time| 10.0 * time.parse::<f64>().unwrap()).sum()
    }

    fn peak_megabytes(&self) -> f64 {
        let status = self.read_proc_file("status");
        let (_, after) = status.split_once("VmHWM:").unwrap();
        after
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<f64>()
            .unwrap()
            / 1024.0
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Reads the program's output at once, and works out when each piece arrives.
fn relay_output(mut reader: Box<dyn Read + Send>, link: Link) -> Receiver<(Instant, Vec<u8>)> {
    let (sender, output) = mpsc::channel();
    thread::spawn(move || {
        let mut free_at = Instant::now();
        let mut bytes = [0; 256];
        while let Ok(count @ 1..) = reader.read(&mut bytes) {
            free_at = free_at.max(Instant::now())
                + Duration::from_secs_f64(count as f64 / link.bytes_a_second);
            let _ = sender.send((free_at + link.one_way, bytes[..count].to_vec()));
        }
    });
    output
}

fn take_due<T>(queue: &mut VecDeque<(Instant, T)>, now: Instant) -> Vec<(Instant, T)> {
    let due_count = queue.partition_point(|(due_time, _)| *due_time <= now);
    queue.drain(..due_count).collect()
}
