//! The connection to the terminal while the interface controls it.

use std::io;
use std::sync::mpsc::Sender;
use std::time::Duration;

use crate::tui::terminal::{Event, Guard, Keyboard, Listener, Pacer, Painter};

pub struct Link {
    /// Declared first, so that reading stops before `guard` restores the terminal.
    listener: Listener,
    pub guard: Guard,
    pub pacer: Pacer,
    pub painter: Painter,
}

impl Link {
    pub fn open(keyboard: &Keyboard, events: Sender<Event>) -> io::Result<Self> {
        let guard = Guard::enter()?;
        Ok(Self {
            listener: Listener::start(keyboard, events)?,
            guard,
            pacer: Pacer::default(),
            painter: Painter::default(),
        })
    }

    /// Sends the next chunk of the painter's frame. Returns whether there was anything to send.
    pub fn send_chunk(&mut self, now: Duration) -> io::Result<bool> {
        let codes = self.painter.paint(self.pacer.chunk_bytes());
        if codes.is_empty() {
            return Ok(false);
        }
        self.send(codes, now)?;
        Ok(true)
    }

    pub fn send(&mut self, mut codes: String, now: Duration) -> io::Result<()> {
        if self.pacer.record_send(codes.len(), now) {
            codes += Pacer::QUERY;
            self.update_reply_pending();
        }
        self.guard.send(&codes)
    }

    pub fn on_reply(&mut self, now: Duration) {
        self.pacer.on_reply(now);
        self.update_reply_pending();
    }

    /// Returns whether flow control allows sending a frame now.
    pub fn can_send_frame(&mut self, is_for_key: bool, now: Duration) -> bool {
        let can_send = self.pacer.can_send_frame(is_for_key, now);
        self.update_reply_pending();
        can_send
    }

    /// Extends the listener's ESC timeout while the pacer waits for a reply.
    fn update_reply_pending(&self) {
        self.listener
            .set_reply_pending(self.pacer.reply_deadline().is_some());
    }
}
