//! A panic is reported as an error by whoever catches it. It may have been expected, and the terminal may be
//! in no state to show it.

use std::panic;
use std::sync::Mutex;

use anyhow::anyhow;

static LATEST: Mutex<String> = Mutex::new(String::new());

/// From now on a panic prints nothing, and its message is kept.
pub fn capture_panics() {
    panic::set_hook(Box::new(|panic| {
        if let Ok(mut message) = LATEST.lock() {
            *message = panic.to_string();
        }
    }));
}

pub fn get_latest_panic() -> anyhow::Error {
    let message = LATEST
        .lock()
        .map(|message| message.replace('\n', " "))
        .unwrap_or_default();
    anyhow!("a bug in perceptron, which {message}")
}
