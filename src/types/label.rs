//! Defines the class label of a row.

/// A class index. With two classes, index 0 is −1 and index 1 is +1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(pub u8);

impl Label {
    pub const NEGATIVE: Self = Self(0);
    pub const POSITIVE: Self = Self(1);
    pub const BOTH: [Self; 2] = [Self::NEGATIVE, Self::POSITIVE];

    #[inline]
    pub fn from_is_positive(is_positive: bool) -> Self {
        Self(is_positive.into())
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The textbook's y: −1 or +1.
    #[inline]
    pub fn sign(self) -> f64 {
        static SIGNS: [f64; 2] = [-1.0, 1.0];
        SIGNS[self.index() & 1]
    }

    /// Returns y·`number` by flipping the sign bit, since this is on the critical path between updates.
    #[inline]
    pub fn apply_sign(self, number: f64) -> f64 {
        f64::from_bits(number.to_bits() ^ (u64::from(!self.0) << 63))
    }

    /// The other of two classes.
    pub fn opposite(self) -> Self {
        Self::from_is_positive(self == Self::NEGATIVE)
    }

    pub fn sign_text(self) -> &'static str {
        if self == Self::NEGATIVE { "-1" } else { "+1" }
    }
}
