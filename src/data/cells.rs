//! Stores the cells of a column: 2 bytes each for small integers, such as labels and pixels, and otherwise 8.

use std::ops::Range;

#[derive(Clone)]
pub enum Cells {
    /// Used while every cell is an integer in the range of `i16`.
    Integers(Vec<i16>),
    Floats(Vec<f64>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Integers(Vec::new())
    }
}

impl Cells {
    pub fn reserve(&mut self, additional: usize) {
        match self {
            Self::Integers(integers) => integers.reserve_exact(additional),
            Self::Floats(floats) => floats.reserve_exact(additional),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(integers) => integers.len(),
            Self::Floats(floats) => floats.len(),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Integers(integers) => integers[row].into(),
            Self::Floats(floats) => floats[row],
        }
    }

    #[inline]
    pub fn push(&mut self, value: f64) {
        match self {
            Self::Floats(floats) => floats.push(value),
            Self::Integers(integers) if f64::from(value as i16).to_bits() == value.to_bits() => {
                integers.push(value as i16)
            }
            Self::Integers(_) => self.as_floats_mut().push(value),
        }
    }

    #[inline]
    pub fn push_integer(&mut self, integer: i16) {
        match self {
            Self::Integers(integers) => integers.push(integer),
            Self::Floats(floats) => floats.push(integer.into()),
        }
    }

    /// Copies the cells from `first_row` on into `targets`.
    #[inline]
    pub fn copy_to<'a>(&self, first_row: usize, targets: impl Iterator<Item = &'a mut f64>) {
        match self {
            Self::Integers(integers) => {
                for (target, &integer) in targets.zip(&integers[first_row..]) {
                    *target = integer.into();
                }
            }
            Self::Floats(floats) => {
                for (target, &float) in targets.zip(&floats[first_row..]) {
                    *target = float;
                }
            }
        }
    }

    pub fn map<T>(&self, rows: Range<usize>, transform: impl Fn(f64) -> T) -> Vec<T> {
        match self {
            Self::Integers(values) => values[rows]
                .iter()
                .map(|&cell| transform(cell.into()))
                .collect(),
            Self::Floats(values) => values[rows].iter().map(|&cell| transform(cell)).collect(),
        }
    }

    pub fn append(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Integers(integers), Self::Integers(other_values)) => {
                integers.extend(other_values)
            }
            (_, Self::Integers(other_values)) => self
                .as_floats_mut()
                .extend(other_values.iter().map(|&integer| f64::from(integer))),
            (_, Self::Floats(other_values)) => self.as_floats_mut().extend(other_values),
        }
    }

    /// Returns the cells as floats, converting the storage first if it holds integers.
    #[cold]
    pub fn as_floats_mut(&mut self) -> &mut Vec<f64> {
        if let Self::Integers(integers) = self {
            let mut floats = Vec::with_capacity(integers.capacity());
            floats.extend(integers.iter().map(|&integer| f64::from(integer)));
            *self = Self::Floats(floats);
        }
        match self {
            Self::Floats(floats) => floats,
            Self::Integers(_) => unreachable!("they have just been widened"),
        }
    }
}
