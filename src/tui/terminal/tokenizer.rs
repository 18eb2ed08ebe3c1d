//! Splits terminal input into characters and whole escape sequences, by the grammar of ECMA-48.
//!
//! A sequence ends where its grammar says, whether or not the program knows it, so none of its bytes can be taken for
//! a key. Input differs from output in that ESC before a character means Alt, and ESC alone is a key; a parser for
//! output, such as vte, would wait for more and consume the next key.

pub const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// Further bytes of a sequence are consumed but not stored. No known sequence is as long.
const MAX_SEQUENCE_BYTES: usize = 256;

#[derive(Debug, PartialEq)]
pub enum Token {
    /// One byte of a character.
    Byte(u8),
    EscapeKey,
    /// A control sequence with its introducer, or a control string without its terminator.
    Sequence {
        bytes: Vec<u8>,
        /// Whether another ESC came just before it, which rxvt sends for Alt.
        has_escape_prefix: bool,
    },
    Paste(Vec<u8>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Ground,
    /// After ESC. The next character has Alt.
    Escape,
    /// After an ESC that is too old to mean Alt, but may still begin a delayed sequence.
    LateEscape,
    /// After an ESC that ended a control string.
    Terminator,
    /// In a CSI or SS3 sequence, before its final byte.
    Parameters,
    /// This many bytes of a sequence follow its final byte.
    Trailer(u8),
    /// In an OSC, DCS, SOS, PM or APC string.
    ControlString,
    /// In a character with Alt, of which this many UTF-8 bytes remain.
    AltCharacter(u8),
    Paste,
}

/// What the tokenizer is waiting for, which decides the timeout.
#[derive(Clone, Copy, PartialEq)]
pub enum Pending {
    Nothing,
    /// The character that ESC modifies.
    AltKey,
    /// The start of a sequence, without which the bytes so far were a key.
    SequenceStart,
    SequenceEnd,
}

#[derive(Default)]
pub struct Tokenizer {
    state: State,
    buffer: Vec<u8>,
    has_escape_prefix: bool,
}

impl Tokenizer {
    pub fn pending(&self) -> Pending {
        match self.state {
            State::Ground => Pending::Nothing,
            State::Escape => Pending::AltKey,
            State::LateEscape | State::Terminator => Pending::SequenceStart,
            // Alt with a key such as ] is also the introducer of a string.
            State::ControlString if self.buffer.len() == 2 => Pending::SequenceStart,
            _ => Pending::SequenceEnd,
        }
    }

    /// No byte has arrived in time. An unfinished sequence is discarded, so that it cannot consume later keys.
    pub fn time_out(&mut self, tokens: &mut Vec<Token>) {
        match self.state {
            State::Escape => self.state = State::LateEscape,
            State::LateEscape => self.finish_escape_key(tokens),
            _ => *self = Self::default(),
        }
    }

    pub fn push(&mut self, byte: u8, tokens: &mut Vec<Token>) {
        match (self.state, byte) {
            (State::Paste, _) => {
                self.buffer.push(byte);
                if let Some(text) = self.buffer.strip_suffix(PASTE_END) {
                    tokens.push(Token::Paste(text.into()));
                    *self = Self::default();
                }
            }
            (State::Ground, ESCAPE) => self.state = State::Escape,
            (State::Ground, _) => tokens.push(Token::Byte(byte)),

            (State::Escape | State::LateEscape | State::Terminator, b'[' | b'O') => {
                self.begin_sequence(State::Parameters, byte)
            }
            (
                State::Escape | State::LateEscape | State::Terminator,
                b']' | b'P' | b'X' | b'^' | b'_',
            ) => self.begin_sequence(State::ControlString, byte),
            (State::Escape, ESCAPE) => self.has_escape_prefix = !self.has_escape_prefix,
            (State::Escape, 0xc0..) => {
                self.state = State::AltCharacter(byte.leading_ones() as u8 - 1)
            }
            (State::AltCharacter(remaining @ 2..), 0x80..0xc0) => {
                self.state = State::AltCharacter(remaining - 1)
            }
            // No key has a binding with Alt.
            (State::Escape, _)
            | (State::AltCharacter(_), 0x80..0xc0)
            | (State::Terminator, b'\\') => *self = Self::default(),
            (State::LateEscape, _) => {
                self.finish_escape_key(tokens);
                self.push(byte, tokens);
            }

            // A string ends with BEL, with ESC and a backslash, or in urxvt with ESC alone.
            (State::ControlString, BELL) => self.finish_sequence(tokens),
            (State::ControlString, ESCAPE) => {
                self.finish_sequence(tokens);
                self.state = State::Terminator;
            }
            // The sequence was cut off, and this byte is not part of it.
            (_, ..0x20)
            | (State::Terminator | State::AltCharacter(_), _)
            | (State::Parameters, 0x7f..) => {
                *self = Self::default();
                self.push(byte, tokens);
            }
            (State::ControlString, _) => self.store(byte),
            (State::Trailer(remaining), _) => {
                self.store(byte);
                self.state = State::Trailer(remaining - 1);
                if remaining == 1 {
                    self.finish_sequence(tokens);
                }
            }
            (State::Parameters, _) => self.push_parameter(byte, tokens),
        }
    }

    fn push_parameter(&mut self, byte: u8, tokens: &mut Vec<Token>) {
        self.store(byte);
        match &self.buffer[..] {
            PASTE_START => {
                self.buffer.clear();
                self.state = State::Paste;
            }
            // An X10 mouse report, and F1 to F5 of the Linux console.
            b"\x1b[M" => self.state = State::Trailer(3),
            b"\x1b[[" => self.state = State::Trailer(1),
            // rxvt ends a shifted key with $, which is otherwise an intermediate byte.
            [_, b'[', digits @ .., b'$'] if digits.iter().all(u8::is_ascii_digit) => {
                self.finish_sequence(tokens)
            }
            _ if byte >= 0x40 => self.finish_sequence(tokens),
            _ => {}
        }
    }

    fn store(&mut self, byte: u8) {
        if self.buffer.len() < MAX_SEQUENCE_BYTES {
            self.buffer.push(byte);
        }
    }

    fn begin_sequence(&mut self, state: State, introducer: u8) {
        self.state = state;
        self.buffer = vec![ESCAPE, introducer];
    }

    fn finish_sequence(&mut self, tokens: &mut Vec<Token>) {
        let Self {
            buffer: bytes,
            has_escape_prefix,
            ..
        } = std::mem::take(self);
        tokens.push(Token::Sequence {
            bytes,
            has_escape_prefix,
        });
    }

    /// ESC ESC is Alt-Esc.
    fn finish_escape_key(&mut self, tokens: &mut Vec<Token>) {
        if !std::mem::take(self).has_escape_prefix {
            tokens.push(Token::EscapeKey);
        }
    }
}
