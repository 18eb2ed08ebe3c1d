//! Keeps frames from queueing up on a slow link.
//!
//! SSH buffers about a megabyte, which this process cannot observe, and the response to a key queues behind it. So each
//! frame ends with a status query. The reply acknowledges that the frame was displayed, and a new frame is drawn only
//! while few bytes are unacknowledged.

use std::collections::VecDeque;
use std::time::Duration;

/// The number of unacknowledged bytes that is always allowed.
const MIN_WINDOW: usize = 700;
/// The queueing delay allowed beyond the round-trip time. It also lets the window grow.
const MAX_QUEUEING_DELAY: Duration = Duration::from_millis(30);
/// On a slow link, a frame is sent in chunks of about this duration, so that a key press can preempt it.
const CHUNK_DURATION: Duration = Duration::from_millis(80);
const MIN_CHUNK_BYTES: usize = 500;
/// Extra window bytes for frames that respond to a key.
const KEY_RESERVE_BYTES: usize = 2_000;
/// A reply that has not arrived within this time is considered lost.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The timeout for the first reply, after which the terminal is assumed not to support the query.
const FIRST_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Pacer {
    pending_queries: VecDeque<Query>,
    sent: usize,
    acknowledged: usize,
    /// The minimum observed round-trip time, or `None` before the first reply.
    round_trip: Option<Duration>,
    window: usize,
    /// The chunk size in bytes, or `None` if the link has never been slow.
    chunk_size: Option<usize>,
}

struct Query {
    at: Duration,
    /// The size of the frame that precedes this query.
    bytes: usize,
    /// The pacer's cumulative byte counts when the query was sent.
    sent: usize,
    acknowledged: usize,
}

impl Pacer {
    /// A device status query. A cursor position reply would be indistinguishable from Shift-F3.
    pub const QUERY: &str = "\x1b[5n";

    /// Counts bytes about to be sent, and returns whether a query should follow them.
    pub fn record_send(&mut self, bytes: usize, now: Duration) -> bool {
        let sends_query = self.round_trip.is_some() || self.sent == 0;
        self.sent += bytes + Self::QUERY.len();
        if sends_query {
            self.pending_queries.push_back(Query {
                at: now,
                bytes,
                sent: self.sent,
                acknowledged: self.acknowledged,
            });
        }
        sends_query
    }

    pub fn on_reply(&mut self, now: Duration) {
        let query = self.pending_queries.pop_front();
        let elapsed = now - query.as_ref().map_or(Duration::ZERO, |query| query.at);
        let round_trip = self
            .round_trip
            .map_or(elapsed, |shortest| shortest.min(elapsed));
        self.round_trip = Some(round_trip);
        let Some(query) = query else { return };
        self.acknowledged = query.sent;
        let bytes_per_second = (self.acknowledged - query.acknowledged) as f64
            / elapsed.max(MAX_QUEUEING_DELAY).as_secs_f64();
        self.window = (bytes_per_second * (round_trip + MAX_QUEUEING_DELAY).as_secs_f64()) as usize;

        let delay = (elapsed - round_trip).max(CHUNK_DURATION / 10);
        let chunk_size = (query.bytes as f64 * CHUNK_DURATION.div_duration_f64(delay)) as usize;
        if delay > CHUNK_DURATION || chunk_size > self.chunk_bytes() {
            self.chunk_size = Some(chunk_size.max(MIN_CHUNK_BYTES));
        }
    }

    /// Returns the maximum number of bytes to send at once.
    pub fn chunk_bytes(&self) -> usize {
        self.chunk_size.unwrap_or(usize::MAX)
    }

    /// Returns whether a frame may be sent now. If `is_for_key`, it may also use [`KEY_RESERVE_BYTES`].
    pub fn can_send_frame(&mut self, is_for_key: bool, now: Duration) -> bool {
        if self
            .reply_deadline()
            .is_some_and(|deadline| now >= deadline)
        {
            self.pending_queries.clear();
        }
        if self.pending_queries.is_empty() || self.round_trip.is_none() {
            return true;
        }
        let reserve = if is_for_key { KEY_RESERVE_BYTES } else { 0 };
        self.sent - self.acknowledged < self.window.max(MIN_WINDOW) + reserve
    }

    /// Returns the deadline for the outstanding replies, if there are any.
    pub fn reply_deadline(&self) -> Option<Duration> {
        let timeout = if self.round_trip.is_some() {
            TIMEOUT
        } else {
            FIRST_TIMEOUT
        };
        self.pending_queries.back().map(|query| query.at + timeout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Offers a frame of 500 bytes every 25 ms for ten seconds. Returns the number of frames sent, and the maximum
    /// display latency in the second half.
    fn simulate_link(bytes_per_second: f64, one_way_latency: f64) -> (usize, f64) {
        let mut pacer = Pacer::default();
        let mut reply_times = VecDeque::new();
        let mut link_idle_time = 0.0f64;
        let mut frame_count = 0;
        let mut max_latency = 0.0f64;
        for now in (0..400).map(|tick| f64::from(tick) * 0.025) {
            while reply_times.front().is_some_and(|&arrival| arrival <= now) {
                reply_times.pop_front();
                pacer.on_reply(Duration::from_secs_f64(now));
            }
            if pacer.can_send_frame(false, Duration::from_secs_f64(now)) {
                link_idle_time = link_idle_time.max(now) + 500.0 / bytes_per_second;
                reply_times.extend(
                    pacer
                        .record_send(500, Duration::from_secs_f64(now))
                        .then_some(link_idle_time + 2.0 * one_way_latency),
                );
                frame_count += 1;
                max_latency = if now > 5.0 {
                    max_latency.max(link_idle_time + one_way_latency - now)
                } else {
                    0.0
                };
            }
        }
        (frame_count, max_latency)
    }

    #[test]
    fn a_slow_link_gets_fewer_frames_and_no_stale_ones() {
        let (frame_count, max_latency) = simulate_link(7_000.0, 0.075);
        assert!(
            (100..=145).contains(&frame_count) && max_latency < 0.35,
            "{frame_count} frames, {max_latency} s"
        );
    }

    #[test]
    fn a_fast_link_gets_nearly_every_frame_even_with_high_latency() {
        assert_eq!(simulate_link(1e7, 0.001).0, 400);
        assert!(simulate_link(1e7, 0.1).0 > 340);
    }

    #[test]
    fn frames_are_chunked_only_while_the_link_is_slow() {
        let mut pacer = Pacer::default();
        let mut now = Duration::ZERO;
        let mut measure_chunk_size = |bytes, milliseconds| {
            pacer.record_send(bytes, now);
            now += Duration::from_millis(milliseconds);
            pacer.on_reply(now);
            pacer.chunk_bytes()
        };
        assert_eq!(measure_chunk_size(60, 150), usize::MAX);
        assert_eq!(measure_chunk_size(9_000, 160), usize::MAX);
        // 10,000 bytes a second, for 80 ms.
        assert!((799..=800).contains(&measure_chunk_size(10_000, 1_150)));
        assert!(measure_chunk_size(800, 151) > 7_000);
    }

    #[test]
    fn a_terminal_that_never_replies_is_queried_once_and_never_blocks_frames() {
        let mut pacer = Pacer::default();
        let query_times = (0..100)
            .map(Duration::from_secs)
            .filter(|&now| pacer.can_send_frame(false, now) && pacer.record_send(5_000, now));
        assert_eq!(query_times.count(), 1);
        assert!(pacer.can_send_frame(false, Duration::from_secs(100)));
    }
}
