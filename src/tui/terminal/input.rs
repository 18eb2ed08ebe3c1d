//! Reads input on its own thread, so that the main thread waits on one channel for keys, signals and job results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use super::decoder::Decoder;
use super::event::{Event, Signal};
use super::platform::{KeyReader, Keyboard, Received, Stopper};
use super::tokenizer::Pending;

/// A character within this time of ESC has the Alt modifier. A later one follows a press of the Esc key.
const ALT_TIMEOUT: Duration = Duration::from_millis(100);
/// The additional timeout for the rest of an escape sequence. It allows for a retransmission on a remote link.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(200);
/// Replaces [`ESCAPE_TIMEOUT`] while a reply to a query is outstanding.
const REPLY_TIMEOUT: Duration = Duration::from_millis(500);
/// A sequence that is still incomplete after this time is discarded.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(2);

/// Reads keys until it is dropped. Later input is left for the shell.
pub struct Listener {
    is_reply_pending: Arc<AtomicBool>,
    _stopper: Stopper,
}

impl Listener {
    pub fn start(keyboard: &Keyboard, events: Sender<Event>) -> io::Result<Self> {
        let (reader, stopper) = keyboard.reader()?;
        let reply_pending_flag = Arc::new(AtomicBool::new(false));
        let flag = reply_pending_flag.clone();
        thread::Builder::new().spawn(move || {
            // Treat the end of input as a hang-up, even if no signal arrives.
            if read_keys(reader, &flag, &events).is_err() {
                let _ = events.send(Event::Signal(Signal::HangUp));
            }
        })?;
        Ok(Self {
            is_reply_pending: reply_pending_flag,
            _stopper: stopper,
        })
    }

    pub fn set_reply_pending(&self, is_pending: bool) {
        self.is_reply_pending.store(is_pending, Ordering::Relaxed);
    }
}

fn read_keys(
    mut reader: KeyReader,
    is_reply_pending: &AtomicBool,
    events: &Sender<Event>,
) -> io::Result<()> {
    let mut decoder = Decoder::default();
    loop {
        let timeout = match decoder.pending() {
            Pending::Nothing => None,
            Pending::AltKey => Some(ALT_TIMEOUT),
            Pending::SequenceStart if is_reply_pending.load(Ordering::Relaxed) => {
                Some(REPLY_TIMEOUT)
            }
            Pending::SequenceStart => Some(ESCAPE_TIMEOUT),
            Pending::SequenceEnd => Some(SEQUENCE_TIMEOUT),
        };
        let decoded_events = match reader.receive(timeout)? {
            Received::Bytes(bytes) => decoder.feed(&bytes),
            Received::Signal(Signal::HangUp) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Received::Signal(signal) => vec![Event::Signal(signal)],
            Received::Nothing => decoder.time_out(),
            Received::Stopped => return Ok(()),
        };
        for event in decoded_events {
            let _ = events.send(event);
        }
    }
}
