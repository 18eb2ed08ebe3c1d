//! Adapts serde's `Visitor` to four kinds of JSON value: number, text, list and object.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// Consumes one value as it is parsed. `true` and `false` are passed as text, and `null` as empty text.
pub trait Sink: Sized {
    fn on_number<E: Error>(self, number: f64) -> Result<(), E>;
    fn on_text<E: Error>(self, text: &str) -> Result<(), E>;
    fn on_list<'de, A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error>;
    fn on_object<'de, A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error>;
}

pub struct Seed<S>(pub S);

impl<'de, S: Sink> DeserializeSeed<'de> for Seed<S> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de, S: Sink> Visitor<'de> for Seed<S> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    #[inline]
    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.0.on_number(number)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.0.on_number(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.0.on_number(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.0.on_text(text)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.0.on_text(if value { "true" } else { "false" })
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.0.on_text("")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        self.0.on_list(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        self.0.on_object(object)
    }
}
