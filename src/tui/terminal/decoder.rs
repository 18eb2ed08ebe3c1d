//! Decodes terminal input into keys, mouse events and replies to queries.
//!
//! termina parses each whole sequence. crossterm's reader would discard the replies.

use ratatui::layout::Position;
use termina::Parser;
use termina::escape::csi::{Csi, Cursor};
use termina::escape::osc::{ColorOrQuery, Osc};
use termina::event::{KeyCode, KeyEvent, Modifiers, MouseButton, MouseEventKind};

use super::event::Event;
use super::event::Reply;
use super::tokenizer::{ESCAPE, Pending, Token, Tokenizer};
use crate::tui::keys::{Input, Key};

#[derive(Default)]
pub struct Decoder {
    tokenizer: Tokenizer,
    /// Holds the bytes of an unfinished UTF-8 character.
    character_parser: Parser,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Event> {
        let mut tokens = Vec::new();
        for &byte in bytes {
            self.tokenizer.push(byte, &mut tokens);
        }
        self.decode_tokens(tokens)
    }

    pub fn pending(&self) -> Pending {
        self.tokenizer.pending()
    }

    /// Call it when no byte has arrived within the timeout for [`Self::pending`].
    pub fn time_out(&mut self) -> Vec<Event> {
        let mut tokens = Vec::new();
        self.tokenizer.time_out(&mut tokens);
        self.decode_tokens(tokens)
    }

    fn decode_tokens(&mut self, tokens: Vec<Token>) -> Vec<Event> {
        let mut events = Vec::new();
        for token in tokens {
            match token {
                Token::Byte(byte) => {
                    self.character_parser.parse(&[byte], false);
                    events.extend(self.character_parser.pop().and_then(convert_event));
                }
                Token::EscapeKey => events.push(Event::Input(Input::Key(Key::Esc))),
                Token::Paste(bytes) => events.push(Event::Input(Input::Paste(
                    String::from_utf8_lossy_owned(bytes),
                ))),
                Token::Sequence {
                    bytes,
                    has_escape_prefix,
                } => match decode_sequence(&bytes) {
                    Some(event) if !has_escape_prefix => events.push(event),
                    // Only a key can have Alt. Before a reply, the ESC was the Esc key.
                    Some(reply @ Event::Reply(_)) => {
                        events.extend([Event::Input(Input::Key(Key::Esc)), reply])
                    }
                    _ => {}
                },
            }
        }
        events
    }
}

/// `None` for a sequence that the program does not use.
fn decode_sequence(sequence: &[u8]) -> Option<Event> {
    let is_parameter = |byte: &u8| byte.is_ascii_digit() || b";:<".contains(byte);
    let mut parser = Parser::default();
    match sequence {
        b"\x1b[0n" => return Some(Event::Reply(Reply::Status)),
        [ESCAPE, b'P', b'1', b'$', b'r', settings @ ..] => {
            let settings = String::from_utf8_lossy(settings).replace(':', ";");
            return settings
                .contains(";1;2;3")
                .then_some(Event::Reply(Reply::TrueColour));
        }
        [ESCAPE, b']', b'1', b'1', b';', colour @ ..] if colour.is_ascii() => {
            parser.parse(&[sequence, b"\x1b\\"].concat(), false)
        }
        [ESCAPE, b'[', b'M', _, _, _] | [ESCAPE, b'O', _] => parser.parse(sequence, false),
        [ESCAPE, b'[', parameters @ .., _] if parameters.iter().all(is_parameter) => {
            parser.parse(sequence, false)
        }
        _ => return None,
    }
    // After a byte that it rejects, termina parses the rest of the sequence as characters.
    parser
        .pop()
        .filter(|event| {
            !matches!(
                event,
                termina::Event::Key(KeyEvent {
                    code: KeyCode::Char(_),
                    ..
                })
            )
        })
        .and_then(convert_event)
}

fn convert_event(event: termina::Event) -> Option<Event> {
    Some(match event {
        termina::Event::Key(event) => Event::Input(Input::Key(convert_key(event)?)),
        termina::Event::Mouse(event) => {
            let at = Position::new(event.column, event.row);
            Event::Input(match event.kind {
                MouseEventKind::Down(button) => Input::Click {
                    at,
                    is_right: button != MouseButton::Left,
                },
                MouseEventKind::Drag(_) => Input::Drag(at),
                _ => return None,
            })
        }
        termina::Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { col, .. })) => {
            Event::Reply(Reply::CursorColumn(col.get()))
        }
        termina::Event::Osc(Osc::ChangeDynamicColors(_, colours)) => {
            let ColorOrQuery::Color(colour) = colours.first()? else {
                return None;
            };
            let brightness = 0.299 * f64::from(colour.red)
                + 0.587 * f64::from(colour.green)
                + 0.114 * f64::from(colour.blue);
            Event::Reply(Reply::Background {
                is_light: brightness > 128.0,
            })
        }
        _ => return None,
    })
}

fn convert_key(event: KeyEvent) -> Option<Key> {
    if event.modifiers.intersects(
        !(Modifiers::SHIFT | Modifiers::CONTROL | Modifiers::CAPS_LOCK | Modifiers::NUM_LOCK),
    ) {
        return None;
    }
    Some(
        match (event.code, event.modifiers.contains(Modifiers::CONTROL)) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => Key::Enter,
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => Key::Backspace,
            (KeyCode::Char(char), true) => Key::Ctrl(char),
            (KeyCode::Char(char), false) => Key::Char(char),
            (KeyCode::Escape, _) => Key::Esc,
            (KeyCode::Tab, _) => Key::Tab,
            (KeyCode::BackTab, _) => Key::BackTab,
            (KeyCode::Delete, _) => Key::Delete,
            (KeyCode::Up, _) => Key::Up,
            (KeyCode::Down, _) => Key::Down,
            (KeyCode::Left, _) => Key::Left,
            (KeyCode::Right, _) => Key::Right,
            (KeyCode::Home, _) => Key::Home,
            (KeyCode::End, _) => Key::End,
            (KeyCode::PageUp, _) => Key::PgUp,
            (KeyCode::PageDown, _) => Key::PgDn,
            _ => return None,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLIES: [&[u8]; 4] = [
        b"\x1b]11;rgb:ffff/ffff/dddd\x1b\\",
        b"\x1bP1$r0;48:2:1:2:3m\x1b\\",
        b"\x1b[12;3R",
        b"\x1b[0n",
    ];

    /// The keys and the replies in `chunks`, with one timeout after each chunk and two more at the end.
    fn decode_chunks(chunks: &[&[u8]]) -> (Vec<Key>, Vec<Reply>) {
        let mut decoder = Decoder::default();
        let mut events = Vec::new();
        for chunk in chunks.iter().chain(&[&[][..]; 2]) {
            events.extend(decoder.feed(chunk));
            events.extend(decoder.time_out());
        }
        let mut decoded = (Vec::new(), Vec::new());
        for event in events {
            match event {
                Event::Input(Input::Key(key)) => decoded.0.push(key),
                Event::Reply(reply) => decoded.1.push(reply),
                _ => {}
            }
        }
        decoded
    }

    fn decode_keys(text: &str) -> Vec<Key> {
        decode_chunks(&[text.as_bytes()]).0
    }

    #[test]
    fn decodes_colour_reply_with_each_terminator() {
        for terminator in ["\x07", "\x1b\\", "\x1b"] {
            let bytes = format!("\x1b]11;rgb:ffff/ffff/dddd{terminator}n\x1b[C");
            let expected_reply = Reply::Background { is_light: true };
            assert_eq!(
                decode_chunks(&[bytes.as_bytes()]),
                (vec![Key::Char('n'), Key::Right], vec![expected_reply])
            );
        }
    }

    #[test]
    fn a_truncated_reply_consumes_neither_ctrl_c_nor_a_key_after_the_timeout() {
        for reply in REPLIES {
            for length in 2..=reply.len() {
                let truncated = &reply[..length];
                assert_eq!(
                    decode_chunks(&[&[truncated, b"\x03"].concat()]).0,
                    [Key::Ctrl('c')],
                    "{truncated:?}"
                );
                assert_eq!(
                    decode_chunks(&[truncated, b"q"]).0,
                    [Key::Char('q')],
                    "{truncated:?}"
                );
            }
        }
    }

    #[test]
    fn an_unknown_sequence_is_discarded_whole() {
        for sequence in [
            "[[A",
            "[11~",
            "[a",
            "[3$",
            "OP",
            "O2Q",
            "[?1;2c",
            "[>0;276;0c",
            "[=1c",
            "[?2026;2$y",
            "[4;600;800t",
            "[I",
            "[99;5u",
            "[1<2c",
            "]10;rgb:0/0/0\x07",
            "]52;c;cXVpdA==\x1b\\",
            "P>|xterm(390)\x1b\\",
            "_Gi=1;OK\x1b\\",
            "^q\x1b\\",
        ] {
            assert_eq!(
                decode_keys(&format!("\x1b{sequence}n")),
                [Key::Char('n')],
                "{sequence:?}"
            );
        }
    }

    #[test]
    fn a_key_with_alt_is_discarded() {
        for key in [
            "\x7f", "\x08", "\r", "d", " ", "é", "中", "[1;3C", "[3;3~", "\x1b[C", "\x1bOA",
        ] {
            assert_eq!(
                decode_keys(&format!("\x1b{key}n")),
                [Key::Char('n')],
                "{key:?}"
            );
        }
        for key in ["[", "]", "O", "P", "\x1b"] {
            assert_eq!(decode_keys(&format!("\x1b{key}")), [], "{key:?}");
        }
    }

    #[test]
    fn esc_is_a_key_unless_a_sequence_follows_it() {
        assert_eq!(decode_keys("\x1b"), [Key::Esc]);
        assert_eq!(
            decode_chunks(&[b"\x1b", b"q"]).0,
            [Key::Esc, Key::Char('q')]
        );
        assert_eq!(decode_chunks(&[b"\x1b", b"[C"]).0, [Key::Right]);
        assert_eq!(
            decode_chunks(&[b"\x1b\x1b[0n"]),
            (vec![Key::Esc], vec![Reply::Status])
        );
    }
}
